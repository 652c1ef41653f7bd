//! Runs `dotnet format` where it can do no harm. It writes the files that it formats, so it gets a project of our own:
//! copies of all the sources and their settings, and the compiler's arguments as MSBuild gave them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::{Failure, Fixers, FormatRequest};

use super::build::Build;
use super::csc::option;
use super::dotnet::{Deadline, broken};
use super::invocation::Invocation;
use super::staged::Copies;
use super::{Compiler, State, escaped, find};
use crate::engine::Limit;

/// Windows limits a command line to 32,767 characters. For more files than fit, all of the project's copies are formatted.
const MOST_NAMED_BYTES: usize = 16_000;

impl Compiler {
    pub fn format(&self, request: &FormatRequest, limit: &Limit) -> Result<Vec<Vec<u8>>, Failure> {
        let (root, deadline) = (self.root.as_deref().ok_or(Failure::NoSdk)?, Deadline::within(limit));
        let mut slot = self.turn(&deadline)?;
        let state = State::usable(&mut slot, root)?;
        let (folder, report) = state.describe(&request.build, &deadline);
        let State { dotnet, solutions } = state;
        let solution = solutions.entry(folder).or_default();
        let project = &request.build.projects[0];
        let at = find(&solution.invocations, project).ok_or_else(|| report.failure_of(project))?;
        if request.fixers != Fixers::Whitespace {
            Build::new(dotnet, &solution.invocations, &mut solution.results, &request.build, &deadline)
                .require_references(at)?;
        }

        let scratch = tempfile::tempdir_in(dotnet.scratch()).map_err(broken)?;
        let copies = Copies { staged: &request.build.staged, scratch: scratch.path().to_owned() };
        let stand_in = write_project(&solution.invocations[at], &copies).map_err(broken)?;
        let files: Vec<PathBuf> = request.files.iter().map(|file| copies.copy_of(file)).collect();
        // It finds the files only below the working folder, so what chooses the SDK has to be there too.
        let mut choosers = Path::new(&request.build.folder).ancestors().map(|folder| folder.join("global.json"));
        if let Some(chooser) = choosers.find(|file| file.is_file()) {
            fs::copy(chooser, scratch.path().join("global.json")).map_err(broken)?;
        }
        let below = Vec::from_iter(files.iter().filter_map(|file| file.strip_prefix(scratch.path()).ok()));
        let finished = dotnet.run(scratch.path(), &arguments(request, &stand_in, &below), &deadline)?;
        if !finished.has_succeeded {
            return Err(Failure::Broken(Vec::from_iter(finished.output.lines().take(3)).join(" ")));
        }
        let read = |(copy, file): (&PathBuf, &String)| {
            fs::read(copy).map_err(|_| Failure::Project(format!("it does not give {file} to the compiler")))
        };
        files.iter().zip(&request.files).map(read).collect()
    }
}

fn arguments<'a>(request: &'a FormatRequest, project: &'a Path, files: &[&'a Path]) -> Vec<&'a OsStr> {
    let verb: &[&str] = match request.fixers {
        Fixers::Whitespace => &["format", "whitespace"],
        Fixers::Style => &["format", "style"],
        Fixers::Analyzers => &["format", "analyzers"],
        Fixers::All => &["format"],
    };
    let mut arguments: Vec<&OsStr> = verb.iter().map(OsStr::new).collect();
    arguments.extend([project.as_os_str(), "--no-restore".as_ref()]);
    if !request.ids.is_empty() {
        arguments.extend(["--severity", "hidden", "--diagnostics"].map(OsStr::new));
        arguments.extend(request.ids.iter().map(OsStr::new));
    }
    if files.iter().map(|file| file.as_os_str().len() + 3).sum::<usize>() <= MOST_NAMED_BYTES {
        arguments.push("--include".as_ref());
        arguments.extend(files.iter().map(|file| file.as_os_str()));
    }
    arguments
}

/// It imports nothing, and has only what Roslyn's project loader asks for. Without a `TargetFramework` element, that
/// would look for the MSBuild of .NET Framework.
fn write_project(invocation: &Invocation, copies: &Copies) -> io::Result<PathBuf> {
    let item = |kind: &str, value: &str| format!("<{kind} Include=\"{}\" />\n", escaped(value));
    let mut items = item("CscCommandLineArgs", &format!("/out:\"{}\"", invocation.assembly.display()));
    for argument in &copies.substitute(invocation)?.arguments {
        let (kind, file) = match option(argument) {
            None => ("Compile", argument.as_str()),
            Some(("analyzerconfig", file)) => ("EditorConfigFiles", file),
            Some(("additionalfile", file)) => ("AdditionalFiles", file),
            Some(_) => {
                items += &item("CscCommandLineArgs", argument);
                continue;
            }
        };
        let mut file = PathBuf::from(crate::disk::absolute(&invocation.folder().join(file.trim_matches('"'))));
        if !file.starts_with(&copies.scratch) {
            file = copies.write(&file.to_string_lossy(), &fs::read(&file)?)?;
        }
        let item = item(kind, &file.to_string_lossy());
        if !items.contains(&item) {
            items += &item;
        }
    }
    let name = escaped(&invocation.assembly.file_stem().unwrap_or_default().to_string_lossy());
    let text = format!(
        "<Project><PropertyGroup><AssemblyName>{name}</AssemblyName><TargetFramework /></PropertyGroup>\
         <ItemGroup>\n{items}</ItemGroup>\
         <Target Name=\"Compile\" /><Target Name=\"CoreCompile\" /></Project>"
    );
    copies.write(&invocation.project.to_string_lossy(), text.as_bytes())
}
