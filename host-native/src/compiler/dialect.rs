//! What differs between the compilers. An argument is one line of a response file.

use std::io;
use std::path::{Path, PathBuf};

use sharpscope_core::compiler::Snippet;

use super::csc::Csc;
use super::fsc::Fsc;
use super::invocation::Invocation;
use super::staged::Copies;
use super::vbc::Vbc;

/// The first is for a project that no other claims.
pub static ALL: [&dyn Dialect; 3] = [&Csc, &Fsc, &Vbc];

pub fn of_project(project: &Path) -> &'static dyn Dialect {
    ALL.into_iter().find(|dialect| dialect.compiles(project)).unwrap_or(ALL[0])
}

pub trait Dialect: Sync {
    fn project_extension(&self) -> &'static str;

    fn source_extensions(&self) -> &'static [&'static str];

    fn compiles(&self, project: &Path) -> bool {
        project.extension().is_some_and(|it| it.eq_ignore_ascii_case(self.project_extension()))
    }

    /// Of the files from which a build step of its own generates code.
    fn generator_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// An MSBuild property for `describe.targets`, set on all projects of a solution that has one in this language.
    fn solution_property(&self) -> Option<&'static str> {
        None
    }

    /// How the names of methods in its runtime library start, if that has symbols inside which name files that nobody has.
    fn runtime_prefixes(&self) -> &'static [&'static str] {
        &[]
    }

    /// From a file that MSBuild knows to lie near it.
    fn compiler(&self, near: &Path) -> PathBuf;

    /// One of MSBuild's arguments as we pass it on, perhaps as several lines. `None` if it names an output, or changes how diagnostics are printed.
    fn adopt(&self, argument: &str, folder: &Path) -> Option<String>;

    /// The file that an argument makes the compiler read.
    fn input<'a>(&self, argument: &'a str) -> Option<&'a str>;

    /// Whether the arguments name all that the compiler reads, so that its last verdict on the same inputs holds.
    fn names_all_inputs(&self) -> bool;

    /// For an argument that names a file which a transaction can change: what precedes the file, and the file.
    fn source<'a>(&self, argument: &'a str) -> Option<(&'static str, &'a str)>;

    fn spell(&self, file: &Path) -> String;

    /// The arguments that make staged copies compile as their files would.
    fn for_copies(&self, invocation: &Invocation, copies: &Copies) -> io::Result<Vec<String>>;

    /// The arguments that name the assemblies to write.
    fn outputs(&self, invocation: &Invocation) -> Vec<String>;

    /// After a run without errors, makes whichever of them the compiler did not.
    fn finish(&self, _: &Invocation) -> io::Result<()> {
        Ok(())
    }

    fn snippet_name(&self) -> &'static str;

    /// All the arguments for a snippet in `source`, from those of its project.
    fn for_snippet(&self, invocation: &Invocation, source: &Path, snippet: &Snippet) -> io::Result<Vec<String>>;

    /// The arguments that print each diagnostic on one line, with its full path.
    fn reporting(&self, scratch: &Path, wants_info: bool) -> Vec<String>;

    /// What it printed, with each diagnostic as `path(line,column): level ID: message`.
    fn diagnostic_lines(&self, output: &str) -> Vec<String> {
        output.lines().map(str::to_owned).collect()
    }

    /// Those that must stand on the command line, before the response file.
    fn leading(&self, _scratch: &Path, _compiler: &Path) -> Vec<String> {
        Vec::new()
    }
}
