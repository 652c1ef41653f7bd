//! The command line of the F# compiler, which takes no quotes and has no server.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::{Project, Request, Snippet};

use super::dialect::Dialect;
use super::invocation::Invocation;
use super::staged::Copies;

const SOURCE_EXTENSIONS: [&str; 6] = ["fs", "fsi", "fsx", "fsscript", "ml", "mli"];
/// Options that name outputs, which we choose ourselves, or that change how diagnostics are printed.
const REPLACED: [&str; 16] = [
    "o",
    "out",
    "refout",
    "pdb",
    "doc",
    "xml",
    "sig",
    "allsigs",
    "times",
    "pathmap",
    "sourcelink",
    "embed",
    "preferreduilang",
    "vserrors",
    "gnu-style-errors",
    "richerrors",
];
/// Options that make sense only for the project's own sources.
const NOT_FOR_SNIPPETS: [&str; 13] = [
    "target",
    "a",
    "resource",
    "linkresource",
    "keyfile",
    "publicsign",
    "delaysign",
    "win32icon",
    "win32res",
    "win32manifest",
    "refonly",
    "standalone",
    "staticlink",
];
/// With the SDK's own framework and FSharp.Core, and nothing from the folders above it or from the network.
const EMPTY_PROJECT: [(&str, &str); 5] = [
    (
        "Alone.fsproj",
        "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup>\
         <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>",
    ),
    ("nuget.config", "<configuration><packageSources><clear /></packageSources></configuration>"),
    (
        "Directory.Build.props",
        "<Project><PropertyGroup><ImportDirectoryPackagesProps>false</ImportDirectoryPackagesProps></PropertyGroup></Project>",
    ),
    ("Directory.Build.targets", "<Project />"),
    ("global.json", "{}"),
];

pub struct Fsc;

/// The name and the value of an option, which starts with dashes or, as a source file may too, with a slash.
fn option(argument: &str) -> Option<(&str, &str)> {
    let text = argument.strip_prefix(['-', '/'])?.trim_start_matches('-');
    let (name, value) = text.split_once(':').unwrap_or((text, ""));
    let name = name.trim_end_matches(['+', '-']);
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-').then_some((name, value))
}

fn is_source(argument: &str) -> bool {
    let is_known = |found: &std::ffi::OsStr| SOURCE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known));
    option(argument).is_none() && Path::new(argument).extension().is_some_and(is_known)
}

/// For a snippet that has no project, one that has no files.
pub fn request_for(snippet: &Snippet, scratch: &Path, wants_info: bool) -> io::Result<Request> {
    let folder = scratch.join("alone");
    fs::create_dir_all(&folder)?;
    EMPTY_PROJECT.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    let path = folder.join(EMPTY_PROJECT[0].0).to_string_lossy().into_owned();
    Ok(Request {
        folder: folder.to_string_lossy().into_owned(),
        properties: Vec::new(),
        projects: vec![Project { path, framework: None }],
        snippet: Some(snippet.clone()),
        wants_info,
        project_folders: Vec::new(),
        build_files: Vec::new(),
        sources: 0,
        staged: Vec::new(),
    })
}

impl Dialect for Fsc {
    fn project_extension(&self) -> &'static str {
        "fsproj"
    }

    /// Those of FsLex and FsYacc.
    fn generator_extensions(&self) -> &'static [&'static str] {
        &["fsl", "fsy"]
    }

    fn solution_property(&self) -> Option<&'static str> {
        Some("SharpscopeHasFSharp=true")
    }

    fn runtime_prefixes(&self) -> &'static [&'static str] {
        &["Microsoft.FSharp.", "<StartupCode$FSharp-Core>"]
    }

    fn source_extensions(&self) -> &'static [&'static str] {
        &["fs", "fsx"]
    }

    fn compiler(&self, near: &Path) -> PathBuf {
        near.with_file_name("fsc.dll")
    }

    fn adopt(&self, argument: &str, folder: &Path) -> Option<String> {
        match option(argument) {
            Some((name, _)) if REPLACED.contains(&name) => None,
            // A line that starts with `#` would be a comment.
            _ if is_source(argument) => Some(self.spell(&folder.join(argument))),
            _ => Some(argument.to_owned()),
        }
    }

    fn input<'a>(&self, argument: &'a str) -> Option<&'a str> {
        match option(argument) {
            Some(("r" | "reference" | "keyfile", file)) => Some(file),
            Some(("resource", value)) => value.split(',').next(),
            _ => is_source(argument).then_some(argument),
        }
    }

    /// A type provider reads whatever it likes.
    fn names_all_inputs(&self) -> bool {
        false
    }

    fn source<'a>(&self, argument: &'a str) -> Option<(&'static str, &'a str)> {
        is_source(argument).then_some(("", argument))
    }

    fn spell(&self, file: &Path) -> String {
        file.display().to_string()
    }

    /// `__SOURCE_DIRECTORY__` must stay the real folder, where type providers find their samples.
    fn for_copies(&self, _: &Invocation, copies: &Copies) -> io::Result<Vec<String>> {
        let folders = BTreeSet::from_iter(copies.staged.iter().filter_map(|it| Some(it.path.rsplit_once('/')?.0)));
        let mappable = folders.into_iter().filter(|folder| !folder.is_empty() && !folder.contains([',', ';', '=']));
        Ok(mappable.map(|folder| format!("--pathmap:{}={folder}", copies.copy_of(folder).display())).collect())
    }

    fn outputs(&self, invocation: &Invocation) -> Vec<String> {
        vec![format!("--out:{}", invocation.assembly.display())]
    }

    /// The whole assembly serves as its reference assembly, which would lack the code that other projects inline.
    fn finish(&self, invocation: &Invocation) -> io::Result<()> {
        invocation.surface.iter().try_for_each(|surface| fs::copy(&invocation.assembly, surface).map(drop))
    }

    fn snippet_name(&self) -> &'static str {
        "Snippet.fs"
    }

    fn for_snippet(&self, invocation: &Invocation, source: &Path, _: &Snippet) -> io::Result<Vec<String>> {
        let is_kept = |argument: &&String| {
            !is_source(argument) && option(argument).is_none_or(|(name, _)| !NOT_FOR_SNIPPETS.contains(&name))
        };
        let own = [
            // Only a program's file may do without a namespace or a module. It need not do anything.
            "--target:exe".to_owned(),
            "--nowarn:988".to_owned(),
            format!("-r:{}", invocation.assembly.display()),
            format!("--out:{}", source.with_file_name("Sharpscope.Snippet.dll").display()),
            self.spell(source),
        ];
        Ok(invocation.arguments.iter().filter(is_kept).cloned().chain(own).collect())
    }

    fn reporting(&self, _: &Path, _: bool) -> Vec<String> {
        ["--nologo", "--fullpaths", "--flaterrors", "--utf8output", "--consolecolors-"].map(str::to_owned).into()
    }
}
