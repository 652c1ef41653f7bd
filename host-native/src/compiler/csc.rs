//! The command line of the C# compiler.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::Snippet;

use super::dialect::Dialect;
use super::inputs;
use super::invocation::Invocation;
use super::staged::Copies;

/// Options that name outputs, which we choose ourselves, or that change how diagnostics are printed.
const REPLACED: [&str; 12] = [
    "out",
    "refout",
    "pdb",
    "errorlog",
    "generatedfilesout",
    "touchedfiles",
    "noconfig",
    "pathmap",
    "errorendlocation",
    "preferreduilang",
    "reportanalyzer",
    "sourcelink",
];
/// Options whose value is a file that is read.
const READ: [&str; 9] = [
    "reference",
    "link",
    "analyzer",
    "analyzerconfig",
    "additionalfile",
    "ruleset",
    "keyfile",
    "resource",
    "addmodule",
];
/// Options that make sense only for the project's own sources.
const NOT_FOR_SNIPPETS: [&str; 14] = [
    "target",
    "main",
    "doc",
    "embed",
    "resource",
    "linkresource",
    "additionalfile",
    "keyfile",
    "keycontainer",
    "publicsign",
    "delaysign",
    "win32icon",
    "win32manifest",
    "refonly",
];

pub struct Csc;

/// The name and the value of an option; `None` for a source file, whose path may start with a slash too.
pub fn option(argument: &str) -> Option<(&str, &str)> {
    let text = argument.strip_prefix('/')?;
    let (name, value) = text.split_once(':').unwrap_or((text, ""));
    let name = name.trim_end_matches(['+', '-']);
    name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((name, value))
}

fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.display())
}

fn without_alias(reference: &str) -> &str {
    let is_alias = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    reference.split_once('=').filter(|(alias, _)| is_alias(alias)).map_or(reference, |(_, file)| file)
}

/// The client starts a server of this name if there is none. No other build knows the name.
fn server_option(scratch: &Path, compiler: &Path) -> String {
    format!("/shared:{}.{:x}", scratch.file_name().unwrap_or_default().display(), inputs::hash(compiler))
}

impl Dialect for Csc {
    fn project_extension(&self) -> &'static str {
        "csproj"
    }

    fn source_extensions(&self) -> &'static [&'static str] {
        &["cs"]
    }

    fn compiler(&self, targets: &Path) -> PathBuf {
        targets.with_file_name("bincore").join("csc.dll")
    }

    fn adopt(&self, argument: &str, _: &Path) -> Option<String> {
        option(argument).is_none_or(|(name, _)| !REPLACED.contains(&name)).then(|| argument.to_owned())
    }

    fn input<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let file = match option(argument) {
            None => argument,
            Some(("reference", value)) => without_alias(value),
            Some(("resource", value)) => value.split(',').next()?,
            Some((name, value)) => READ.contains(&name).then_some(value)?,
        };
        Some(file.trim_matches('"'))
    }

    fn names_all_inputs(&self) -> bool {
        true
    }

    fn source<'a>(&self, argument: &'a str) -> Option<(&'static str, &'a str)> {
        match option(argument) {
            Some(("additionalfile", file)) => Some(("/additionalfile:", file.trim_matches('"'))),
            other => other.is_none().then(|| ("", argument.trim_matches('"'))),
        }
    }

    fn spell(&self, file: &Path) -> String {
        quoted(file)
    }

    /// The settings of a folder apply by path, so the copies need theirs.
    fn for_copies(&self, invocation: &Invocation, copies: &Copies) -> io::Result<Vec<String>> {
        let settings = invocation.arguments.iter().filter_map(|it| option(it)).filter(|it| it.0 == "analyzerconfig");
        let files = settings.map(|it| invocation.folder().join(it.1.trim_matches('"')));
        let copy = |file: PathBuf| {
            let copy = copies.write(&file.to_string_lossy(), &fs::read(&file)?)?;
            Ok(format!("/analyzerconfig:{}", quoted(&copy)))
        };
        files.filter(|file| file.ends_with(".editorconfig")).map(copy).collect()
    }

    fn outputs(&self, invocation: &Invocation) -> Vec<String> {
        let generated = super::generated::folder(invocation);
        let outputs = [
            ("out", Some(&invocation.assembly)),
            ("refout", invocation.surface.as_ref()),
            ("generatedfilesout", Some(&generated)),
        ];
        outputs.into_iter().filter_map(|(name, file)| Some(format!("/{name}:{}", quoted(file?)))).collect()
    }

    fn snippet_name(&self) -> &'static str {
        "snippet.cs"
    }

    fn for_snippet(&self, invocation: &Invocation, source: &Path, snippet: &Snippet) -> io::Result<Vec<String>> {
        let usings = source.with_file_name("usings.g.cs");
        fs::write(&usings, &snippet.usings)?;
        let is_kept = |argument: &&String| option(argument).is_some_and(|(name, _)| !NOT_FOR_SNIPPETS.contains(&name));
        let own = [
            format!("/target:{}", if snippet.has_statements { "exe" } else { "library" }),
            format!("/reference:{}", quoted(&invocation.assembly)),
            format!("/out:{}", quoted(&source.with_extension("dll"))),
            // It may well restate a type of the project.
            "/nowarn:CS0436".to_owned(),
            quoted(source),
            quoted(&usings),
        ];
        Ok(invocation.arguments.iter().filter(is_kept).cloned().chain(own).collect())
    }

    fn reporting(&self, scratch: &Path, wants_info: bool) -> Vec<String> {
        // Analyzers that only inform run only when there is a log.
        let log = wants_info.then(|| format!("/errorlog:{}", quoted(&scratch.join("log.sarif"))));
        ["/nologo", "/fullpaths", "/utf8output"].map(str::to_owned).into_iter().chain(log).collect()
    }

    fn leading(&self, scratch: &Path, compiler: &Path) -> Vec<String> {
        vec!["/noconfig".to_owned(), server_option(scratch, compiler)]
    }
}
