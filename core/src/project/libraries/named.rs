//! The assemblies and shared frameworks that a project file names, or that the SDK adds to it.

use super::{AssemblyFile, Dependencies, packs};
use crate::base::FilePath;
use crate::project::Files;
use crate::project::framework::{Framework, Version};
use crate::project::msbuild::{Evaluated, Item, Items};
use crate::vfs::{Poll, all_ready};

/// What the SDK references for .NET Framework, each from the version on that has it.
const IMPLICIT_ASSEMBLIES: [(Version, &str); 4] = [
    (Version::of(2, 0, 0), "System System.Data System.Drawing System.Xml"),
    (Version::of(3, 5, 0), "System.Core System.Runtime.Serialization System.Xml.Linq"),
    (Version::of(4, 0, 0), "System.Numerics"),
    (Version::of(4, 5, 0), "System.IO.Compression.FileSystem"),
];
const WPF_ASSEMBLIES: &str = "PresentationCore PresentationFramework System.Xaml UIAutomationClient \
    UIAutomationProvider UIAutomationTypes WindowsBase";

pub fn named_by(files: &mut Files, evaluated: &Evaluated, items: &Items, folder: &FilePath) -> Poll<Dependencies> {
    let mut named = Dependencies {
        framework_assemblies: implicit_assemblies(evaluated),
        shared_frameworks: shared_frameworks(evaluated, items),
        ..Dependencies::default()
    };
    let mut with_path = Vec::new();
    for item in items.of("Reference") {
        match item.metadata("HintPath") {
            "" if item.path.has_extension(&["dll", "exe"]) => with_path.push((item, item.path.clone())),
            "" => named.framework_assemblies.push(simple_name(item).to_owned()),
            hint => with_path.push((item, folder.join(hint))),
        }
    }
    let found = all_ready(with_path.iter().map(|(_, path)| files.vfs.find_file(path)))?;
    for ((item, path), file) in with_path.into_iter().zip(found) {
        match file {
            Some(file) => named.assemblies.push(AssemblyFile { aliases: aliases(item), ..AssemblyFile::new(file) }),
            None => named.missing.push(path.stem().to_owned()),
        }
    }
    for item in items.of("PackageReference").iter().filter(|item| !item.metadata("Aliases").is_empty()) {
        named.package_aliases.insert(item.spec.to_ascii_lowercase(), aliases(item));
    }
    Ok(named)
}

/// `System.Web` of `System.Web, Version=4.0.0.0`.
fn simple_name(item: &Item) -> &str {
    item.spec.split(',').next().unwrap_or_default().trim()
}

fn aliases(item: &Item) -> Vec<String> {
    let names = item.metadata("Aliases").split([';', ',']).map(str::trim);
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn implicit_assemblies(evaluated: &Evaluated) -> Vec<String> {
    let mut lists = vec!["mscorlib"];
    if !evaluated.uses_sdk() {
        let is_declined = evaluated.property("AddAdditionalExplicitAssemblyReferences").eq_ignore_ascii_case("false");
        let version = Version::parse(&evaluated.property("TargetFrameworkVersion"));
        if !is_declined && version.is_none_or(|version| version >= Version::of(3, 5, 0)) {
            lists.push("System.Core");
        }
    } else if !evaluated.is_true("DisableImplicitFrameworkReferences") {
        let version = Framework::parse(&evaluated.property("TargetFramework")).version;
        lists.extend(IMPLICIT_ASSEMBLIES.iter().filter(|(since, _)| version >= *since).map(|(_, names)| names));
        if evaluated.is_true("UseWPF") {
            lists.push(WPF_ASSEMBLIES);
        }
        if evaluated.is_true("UseWindowsForms") {
            lists.push("System.Windows.Forms");
        }
    }
    lists.into_iter().flat_map(str::split_whitespace).map(str::to_owned).collect()
}

fn shared_frameworks(evaluated: &Evaluated, items: &Items) -> Vec<String> {
    let mut names = Vec::from_iter(items.of("FrameworkReference").iter().map(|item| item.spec.clone()));
    if evaluated.is_true("UsingMicrosoftNETSdkWeb") {
        names.push(packs::ASP_NET_CORE.to_owned());
    }
    if evaluated.is_true("UseWPF") || evaluated.is_true("UseWindowsForms") {
        names.push(packs::WINDOWS_DESKTOP.to_owned());
    }
    names
}
