//! Asks MSBuild, in one run, how some projects and those that they reference are compiled.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sharpscope_core::compiler::{Failure, Project, Request};
use sharpscope_core::host_tools::FilePath;

use super::dialect::{self, Dialect};
use super::dotnet::{Deadline, Dotnet, broken};
use super::invocation::Invocation;

const FILES: [(&str, &str); 3] = [
    ("plan.proj", include_str!("plan.proj")),
    ("redirect.props", include_str!("redirect.props")),
    ("describe.targets", include_str!("describe.targets")),
];
/// Global properties that would send outputs elsewhere.
const IGNORED: [&str; 13] = [
    "ArtifactsPath",
    "BaseIntermediateOutputPath",
    "BaseOutputPath",
    "CompilerGeneratedFilesOutputPath",
    "DocumentationFile",
    "IntermediateOutputPath",
    "MSBuildProjectExtensionsPath",
    "NuGetLockFilePath",
    "OutDir",
    "OutputPath",
    "ProjectAssetsFile",
    "RestoreOutputPath",
    "SharpscopeOutput",
];
const SPECIAL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// Text that means nothing to MSBuild or to XML. MSBuild decodes `%XX` as one character, so only ASCII is encoded.
pub fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter.is_ascii() {
        true => utf8_percent_encode(letter.encode_utf8(&mut [0; 4]), SPECIAL).to_string(),
        false => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// What MSBuild printed, or why it did not finish.
pub struct Report(Result<String, Failure>);

impl Report {
    /// For a project that it did not describe.
    pub fn failure_of(&self, project: &Project) -> Failure {
        let output = match &self.0 {
            Ok(output) => output,
            Err(failure) => return failure.clone(),
        };
        let lines = || output.lines().map(str::trim).filter(|line| !line.is_empty());
        let errors = || lines().filter(|line| line.contains(": error "));
        let path = FilePath::verbatim(&project.path).to_native();
        let own = errors().find(|line| line.contains(&path));
        let message = match own.or(errors().next()).and_then(|line| line.split_once(": error ")) {
            Some((_, message)) => {
                message.rsplit_once(" [").filter(|_| message.ends_with(']')).map_or(message, |it| it.0)
            }
            None => &Vec::from_iter(lines().take(8)).join(" "),
        };
        let message = message.trim_start_matches([':', ' ']).to_owned();
        if message.starts_with("NU") { Failure::Restore(message) } else { Failure::Project(message) }
    }
}

/// Adds what it learns to `known`.
pub fn describe(
    dotnet: &mut Dotnet,
    folder: &Path,
    request: &Request,
    projects: &[&Project],
    deadline: &Deadline,
    known: &mut Vec<Invocation>,
) -> Report {
    if projects.is_empty() {
        return Report(Ok(String::new()));
    }
    let descriptions = match prepare(folder, request, projects) {
        Ok(descriptions) => descriptions,
        Err(error) => return Report(Err(broken(error))),
    };
    let plan = folder.join(FILES[0].0);
    let flags =
        ["msbuild", "-nologo", "-noAutoResponse", "-nodeReuse:false", "-verbosity:quiet", "-terminalLogger:off"];
    let arguments = Vec::from_iter(flags.map(OsStr::new).into_iter().chain([plan.as_os_str()]));
    // The working folder decides which `global.json` chooses the SDK.
    let finished = dotnet.run(Path::new(&request.folder), &arguments, deadline);
    let files = fs::read_dir(descriptions.path()).into_iter().flatten().flatten();
    let described = files.filter_map(|file| Invocation::parse(&fs::read_to_string(file.path()).ok()?));
    // A description that was cut short by the kill would look whole, so a run that was stopped gives none.
    for invocation in described.filter(|_| finished.is_ok()) {
        known.retain(|other| other.assembly != invocation.assembly);
        known.push(invocation);
    }
    known.sort_by(|a, b| a.assembly.cmp(&b.assembly));
    Report(finished.map(|finished| finished.output))
}

/// The user's global properties, and those that send all outputs to `folder`.
pub fn properties(folder: &Path, request: &Request) -> Vec<(String, String)> {
    let ours = [("CustomAfterDirectoryBuildProps", FILES[1].0), ("CustomBeforeMicrosoftCommonTargets", FILES[2].0)];
    let ours = ours.map(|(name, file)| (name.to_owned(), folder.join(file).to_string_lossy().into_owned()));
    let is_honoured = |(name, _): &&(String, String)| !IGNORED.iter().any(|ignored| ignored.eq_ignore_ascii_case(name));
    request.properties.iter().filter(is_honoured).cloned().chain(ours).collect()
}

/// Names and values reach MSBuild in a file, escaped, and never on its command line.
fn prepare(folder: &Path, request: &Request, projects: &[&Project]) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(folder)?;
    // MSBuild redoes its steps when an import is newer than their outputs.
    for (name, text) in FILES.iter().filter(|(name, _)| !folder.join(name).exists()) {
        fs::write(folder.join(name), text)?;
    }
    let descriptions = tempfile::tempdir_in(folder)?;
    let mut properties = properties(folder, request);
    properties.push(("SharpscopeDescriptions".to_owned(), descriptions.path().to_string_lossy().into_owned()));
    let pair = |(name, value): &(String, String)| format!("{}={}", escaped(name), escaped(value));
    // An audit would ask the network about every package, and decides nothing about compiling.
    let shared = properties.iter().map(pair).chain(["NuGetAudit=false".into()]);
    let is_used = |dialect: &&dyn Dialect| request.build_files.iter().any(|file| dialect.compiles(Path::new(file)));
    let of_dialects = dialect::ALL.into_iter().filter(is_used).filter_map(Dialect::solution_property);
    let shared = shared.chain(of_dialects.map(Into::into));
    let root = |(number, project): (usize, &&Project)| {
        let framework = project.framework.as_ref().map(|name| format!("TargetFramework={}", escaped(name)));
        let (path, framework) = (escaped(&project.path), framework.unwrap_or_default());
        format!("<Root Include=\"{path}\" Number=\"{number}\" Framework=\"{framework}\" />\n")
    };
    let (shared, roots) = (Vec::from_iter(shared).join(";"), String::from_iter(projects.iter().enumerate().map(root)));
    let text = format!(
        "<Project><PropertyGroup><Shared>{shared}</Shared></PropertyGroup><ItemGroup>\n{roots}</ItemGroup></Project>"
    );
    fs::write(folder.join("roots.props"), text)?;
    Ok(descriptions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_can_add_a_property_or_call_a_function() {
        assert_eq!(escaped("é;B=$(C) <\"/a.b"), "é%3BB%3D%24%28C%29%20%3C%22/a.b");
    }
}
