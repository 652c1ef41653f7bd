//! How one project is compiled under one framework, as `describe.targets` wrote it down.

use std::path::{Path, PathBuf};

use sharpscope_core::compiler::Project;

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

#[derive(Clone)]
pub struct Invocation {
    pub project: PathBuf,
    framework: String,
    pub assembly: PathBuf,
    /// Its reference assembly, which an edit to a body leaves as it was.
    pub surface: Option<PathBuf>,
    pub compiler: PathBuf,
    /// As a response file spells them. Empty if the project is not C#.
    pub arguments: Vec<String>,
}

/// The name and the value of an option; `None` for a source file, whose path may start with a slash too.
pub fn option(argument: &str) -> Option<(&str, &str)> {
    let text = argument.strip_prefix('/')?;
    let (name, value) = text.split_once(':').unwrap_or((text, ""));
    let name = name.trim_end_matches(['+', '-']);
    name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((name, value))
}

pub fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.display())
}

impl Invocation {
    pub fn parse(description: &str) -> Option<Invocation> {
        let mut lines = description.trim_start_matches('\u{FEFF}').lines();
        let mut field = |name: &str| lines.next()?.strip_prefix(name)?.strip_prefix('=');
        let (project, framework, assembly) = (field("project")?, field("framework")?, field("assembly")?);
        let (surface, targets) = (field("surface")?, field("targets")?);
        let is_kept = |argument: &&str| option(argument).is_none_or(|(name, _)| !REPLACED.contains(&name));
        Some(Invocation {
            project: project.into(),
            framework: framework.to_owned(),
            assembly: assembly.into(),
            surface: (!surface.is_empty()).then(|| surface.into()),
            compiler: Path::new(targets).with_file_name("bincore").join("csc.dll"),
            arguments: lines.filter(is_kept).map(str::to_owned).collect(),
        })
    }

    pub fn is_for(&self, project: &Project) -> bool {
        self.project == Path::new(&project.path)
            && project.framework.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(&self.framework))
    }

    pub fn name(&self) -> String {
        self.project.file_stem().unwrap_or_default().display().to_string()
    }

    pub fn folder(&self) -> &Path {
        self.project.parent().unwrap_or(&self.project)
    }

    pub fn writes(&self, file: &Path) -> bool {
        self.assembly == file || self.surface.as_deref() == Some(file)
    }

    /// The files that the compiler reads.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.arguments.iter().filter_map(|argument| {
            let file = match option(argument) {
                None => argument,
                Some(("reference", value)) => without_alias(value),
                Some(("resource", value)) => value.split(',').next()?,
                Some((name, value)) => READ.contains(&name).then_some(value)?,
            };
            Some(self.folder().join(file.trim_matches('"')))
        })
    }
}

fn without_alias(reference: &str) -> &str {
    let is_alias = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    reference.split_once('=').filter(|(alias, _)| is_alias(alias)).map_or(reference, |(_, file)| file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_are_dropped_and_inputs_are_found() {
        let description = "project=/w/A.csproj\nframework=net10.0\nassembly=/t/A.dll\nsurface=\ntargets=/r/C.targets\n\
            /out:obj/A.dll\n/optimize-\n/reference:old=\"/p/a b=c.dll\"\n/tmp-x/a.cs\n\"b c.cs\"";
        let invocation = Invocation::parse(description).unwrap();
        assert_eq!(invocation.arguments[0], "/optimize-");
        assert_eq!(
            Vec::from_iter(invocation.inputs()),
            ["/p/a b=c.dll", "/tmp-x/a.cs", "/w/b c.cs"].map(PathBuf::from)
        );
    }
}
