//! The command line of the Visual Basic compiler, where it differs from that of C#.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::Snippet;

use super::csc::Csc;
use super::dialect::Dialect;
use super::invocation::Invocation;
use super::staged::Copies;

/// How many columns a tab takes in the line that a diagnostic quotes.
const TAB_WIDTH: usize = 4;

pub struct Vbc;

impl Dialect for Vbc {
    fn project_extension(&self) -> &'static str {
        "vbproj"
    }

    fn source_extensions(&self) -> &'static [&'static str] {
        &["vb"]
    }

    fn compiler(&self, targets: &Path) -> PathBuf {
        targets.with_file_name("bincore").join("vbc.dll")
    }

    fn adopt(&self, argument: &str, folder: &Path) -> Option<String> {
        if let Some(list) = argument.strip_prefix("/reference:") {
            let mut is_quoted = false;
            let files = list.split(|letter| {
                is_quoted ^= letter == '"';
                letter == ',' && !is_quoted
            });
            return Some(Vec::from_iter(files.map(|file| format!("/reference:{file}"))).join("\n"));
        }
        if argument.starts_with("/define:") {
            // MSBuild takes each argument for a path, and turns the backslash before a quote into a slash.
            return Some(argument.replace("/\"", "\\\""));
        }
        Csc.adopt(argument, folder)
    }

    fn input<'a>(&self, argument: &'a str) -> Option<&'a str> {
        Csc.input(argument)
    }

    fn names_all_inputs(&self) -> bool {
        true
    }

    fn source<'a>(&self, argument: &'a str) -> Option<(&'static str, &'a str)> {
        Csc.source(argument)
    }

    fn spell(&self, file: &Path) -> String {
        Csc.spell(file)
    }

    fn for_copies(&self, invocation: &Invocation, copies: &Copies) -> io::Result<Vec<String>> {
        Csc.for_copies(invocation, copies)
    }

    fn outputs(&self, invocation: &Invocation) -> Vec<String> {
        Csc.outputs(invocation)
    }

    fn snippet_name(&self) -> &'static str {
        "snippet.vb"
    }

    /// Its imports are among the project's arguments.
    fn for_snippet(&self, invocation: &Invocation, source: &Path, snippet: &Snippet) -> io::Result<Vec<String>> {
        let mut arguments = Csc.for_snippet(invocation, source, snippet)?;
        arguments.retain(|argument| argument != "/nowarn:CS0436" && !argument.ends_with(".cs\""));
        Ok(arguments)
    }

    fn reporting(&self, scratch: &Path, wants_info: bool) -> Vec<String> {
        let mut arguments = Csc.reporting(scratch, wants_info);
        arguments.retain(|argument| argument != "/fullpaths");
        arguments
    }

    /// It prints `path(line) : message`, an empty line, the source line, and tildes under the place.
    fn diagnostic_lines(&self, output: &str) -> Vec<String> {
        let lines = Vec::from_iter(output.lines());
        let mut found = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            let is_marks = |line: &&&str| line.trim_start().starts_with('~');
            if lines.get(at + 1).is_some_and(|next| is_marks(&next)) {
                continue;
            }
            let marks = lines.get(at + 3).filter(is_marks).and_then(|marks| marks.find('~'));
            found.push(match line.split_once(") : ") {
                Some((place, message)) => format!("{place},{}): {message}", column(place, marks.unwrap_or(0))),
                None => (*line).to_owned(),
            });
        }
        found
    }

    fn leading(&self, scratch: &Path, compiler: &Path) -> Vec<String> {
        Csc.leading(scratch, compiler)
    }
}

/// `place` is `path(line`, and `indent` the width of what stands before the tildes.
fn column(place: &str, indent: usize) -> usize {
    let source = || {
        let (path, number) = place.rsplit_once('(')?;
        let bytes = fs::read(path).ok()?;
        Some(String::from_utf8_lossy(&bytes).lines().nth(number.parse::<usize>().ok()?.checked_sub(1)?)?.to_owned())
    };
    let mut width = 0;
    let mut saved_by_tabs = 0;
    for letter in source().unwrap_or_default().chars() {
        if width >= indent {
            break;
        }
        width += if letter == '\t' { TAB_WIDTH } else { letter.len_utf16() };
        saved_by_tabs += if letter == '\t' { TAB_WIDTH - 1 } else { 0 };
    }
    indent.saturating_sub(saved_by_tabs) + 1
}
