//! How one project is compiled under one framework, as `describe.targets` wrote it down.

use std::path::{Path, PathBuf};

use sharpscope_core::compiler::Project;

use super::dialect::{self, Dialect};

#[derive(Clone)]
pub struct Invocation {
    pub project: PathBuf,
    framework: String,
    pub assembly: PathBuf,
    /// Its reference assembly, which an edit to a body leaves as it was.
    pub surface: Option<PathBuf>,
    pub compiler: PathBuf,
    /// As a response file spells them. Empty if the project is in none of the dialects' languages.
    pub arguments: Vec<String>,
}

impl Invocation {
    pub fn parse(description: &str) -> Option<Invocation> {
        let mut lines = description.trim_start_matches('\u{FEFF}').lines();
        let mut field = |name: &str| lines.next()?.strip_prefix(name)?.strip_prefix('=');
        let (project, framework, assembly) = (field("project")?, field("framework")?, field("assembly")?);
        let (surface, targets) = (field("surface")?, field("targets")?);
        let (dialect, folder) = (dialect::of_project(Path::new(project)), Path::new(project).parent()?);
        let adopted = Vec::from_iter(lines.filter_map(|argument| dialect.adopt(argument, folder)));
        Some(Invocation {
            project: project.into(),
            framework: framework.to_owned(),
            assembly: assembly.into(),
            surface: (!surface.is_empty()).then(|| surface.into()),
            compiler: dialect.compiler(Path::new(targets)),
            arguments: adopted.iter().flat_map(|argument| argument.lines()).map(str::to_owned).collect(),
        })
    }

    pub fn dialect(&self) -> &'static dyn Dialect {
        dialect::of_project(&self.project)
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
        self.arguments.iter().filter_map(|it| self.dialect().input(it)).map(|file| self.folder().join(file))
    }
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

    #[test]
    fn so_they_are_for_fsharp() {
        let description = "project=/w/A.fsproj\nframework=net10.0\nassembly=/t/A.dll\nsurface=\ntargets=/r/F.targets\n\
            -o:obj/A.dll\n--sig:api.fsi\n/allsigs\n--optimize-\n-r:/p/a b.dll\n--resource:r.txt,A.r\n/x/a.fsi\n#b c.fs";
        let invocation = Invocation::parse(description).unwrap();
        assert_eq!(invocation.arguments[0], "--optimize-");
        assert_eq!(invocation.arguments.last().map(Path::new), Some(Path::new("/w/#b c.fs")));
        assert_eq!(
            Vec::from_iter(invocation.inputs()),
            ["/p/a b.dll", "/w/r.txt", "/x/a.fsi", "/w/#b c.fs"].map(PathBuf::from)
        );
    }
}
