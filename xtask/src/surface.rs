//! Regenerates the built-in surface of the class libraries.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::process::{Run, cargo};
use crate::{dotnet, packs, paths};

const NET: &str = "Microsoft.NETCore.App.Ref";
const ASP_NET_CORE: &str = "Microsoft.AspNetCore.App.Ref";
const NET_STANDARD: &str = "NETStandard.Library.Ref";
const NET_FRAMEWORK: &str = "Microsoft.NETFramework.ReferenceAssemblies";

/// Newest first.
const NET_VERSIONS: [&str; 7] = ["10.0", "9.0", "8.0", "7.0", "6.0", "5.0", "3.1"];
const ASP_NET_CORE_VERSIONS: [&str; 3] = ["10.0", "9.0", "8.0"];
const NET_FRAMEWORK_VERSIONS: [&str; 13] =
    ["4.8", "4.7.2", "4.7.1", "4.7", "4.6.2", "4.6.1", "4.6", "4.5.2", "4.5.1", "4.5", "4.0", "3.5", "2.0"];

/// Those that the SDK references by itself, and the few others that most projects name.
const NET_FRAMEWORK_ASSEMBLIES: [&str; 17] = [
    "mscorlib",
    "Microsoft.CSharp",
    "System",
    "System.ComponentModel.DataAnnotations",
    "System.Configuration",
    "System.Core",
    "System.Data",
    "System.Data.DataSetExtensions",
    "System.Drawing",
    "System.IO.Compression",
    "System.IO.Compression.FileSystem",
    "System.Net.Http",
    "System.Numerics",
    "System.Runtime.Serialization",
    "System.Transactions",
    "System.Xml",
    "System.Xml.Linq",
];

/// Packages for older frameworks. The SDK carries their assemblies for its own tasks.
const BACKPORTS: [&str; 7] = [
    "Microsoft.Bcl.AsyncInterfaces",
    "System.Buffers",
    "System.Diagnostics.DiagnosticSource",
    "System.Memory",
    "System.Numerics.Vectors",
    "System.Runtime.CompilerServices.Unsafe",
    "System.Threading.Tasks.Extensions",
];

pub fn run() -> Result<()> {
    let mut writer = cargo();
    writer.args(["run", "--package", "sharpscope-core", "--features", "surface", "--example", "surface"]);
    writer.arg(paths::root().join("core/data/surface.bin"));
    let mut add = |pack: &str, version: &str, folder: PathBuf| _ = writer.args([pack, version]).arg(folder);

    for version in NET_VERSIONS {
        let root = if version == NET_VERSIONS[0] { dotnet::root()? } else { older_sdk(version)? };
        add(NET, version, assemblies_of(&root, NET)?);
        if ASP_NET_CORE_VERSIONS.contains(&version) {
            add(ASP_NET_CORE, version, assemblies_of(&root, ASP_NET_CORE)?);
        }
    }

    let stage = tempfile::tempdir()?;
    add(NET_STANDARD, "2.1", assemblies_of(&older_sdk("8.0")?, NET_STANDARD)?);
    let sdk = only_child(&dotnet::root()?.join("sdk"))?;
    add(NET_STANDARD, "2.0", copy_some(&sdk.join("ref"), &["netstandard"], stage.path().join("standard"))?);

    let mono = packs::mono()?;
    for version in NET_FRAMEWORK_VERSIONS {
        // Mono keeps what came with 3.5 in its folder for 2.0.
        let source = mono.join(format!("{}-api", if version == "3.5" { "2.0" } else { version }));
        add(NET_FRAMEWORK, version, copy_some(&source, &NET_FRAMEWORK_ASSEMBLIES, stage.path().join(version))?);
    }
    let tasks = sdk.join("Sdks/Microsoft.NET.Sdk.StaticWebAssets/tasks/net472");
    add("Backports", "4.6.2", copy_some(&tasks, &BACKPORTS, stage.path().join("backports"))?);
    writer.run()
}

fn older_sdk(version: &str) -> Result<PathBuf> {
    packs::older_sdk(version.trim_end_matches(".0"))
}

/// `packs/PACK/RELEASE/ref/FRAMEWORK`
fn assemblies_of(dotnet_root: &Path, pack: &str) -> Result<PathBuf> {
    let release = only_child(&dotnet_root.join("packs").join(pack))?;
    only_child(&release.join("ref"))
}

fn only_child(folder: &Path) -> Result<PathBuf> {
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let children = entries.collect::<Result<Vec<_>, _>>()?;
    let [child] = children.as_slice() else { bail!("{} must hold exactly one version", folder.display()) };
    Ok(child.path())
}

/// Copies those of the assemblies that `source` has into a new folder.
fn copy_some(source: &Path, assemblies: &[&str], folder: PathBuf) -> Result<PathBuf> {
    fs::create_dir(&folder)?;
    for assembly in assemblies {
        let name = format!("{assembly}.dll");
        if source.join(&name).exists() {
            fs::copy(source.join(&name), folder.join(&name))?;
        }
    }
    Ok(folder)
}
