//! File-based apps: one `.cs` file that `dotnet run` builds without a project file.
//!
//! The SDK makes a project in memory from the `#:` directives at the top of the file. We make the same one, and evaluate
//! it like any other, so `Directory.Build.props` and central package versions apply.

mod directives;

use sha2::{Digest, Sha256};

use self::directives::Directive;
use super::discover::PROJECT_EXTENSIONS;
use super::glob::{Glob, has_wildcard};
use super::msbuild::{Stop, escape, matching_files};
use super::xml::Element;
use super::{Files, Problem, ProblemKind, Settings, Target, framework};
use crate::base::{FilePath, limits};
use crate::vfs::{EntryKind, Found, Poll, all_ready};

/// What `dotnet new console` would have, and what keeps the files around the app out of it.
const DEFAULTS: [(&str, &str); 8] = [
    ("FileBasedProgram", "true"),
    ("IncludeProjectNameInArtifactsPaths", "false"),
    ("EnableDefaultCompileItems", "false"),
    ("OutputType", "Exe"),
    ("TargetFramework", framework::NEWEST),
    ("ImplicitUsings", "enable"),
    ("Nullable", "enable"),
    ("PublishAot", "true"),
];

pub fn is_app(path: &FilePath) -> bool {
    path.has_extension(&["cs"])
}

/// The apps to load along with what was found in `folder`. A solution, or an app that was named, is all that is wanted.
pub fn apps_beside(files: &mut Files, target: &Target, folder: &FilePath) -> Poll<Vec<FilePath>> {
    match target {
        Target::Solution(_) => Ok(Vec::new()),
        Target::Projects(projects) if projects.iter().any(|project| is_app(&project.path)) => Ok(Vec::new()),
        Target::Projects(_) | Target::Sources(_) => apps_in(files, folder),
    }
}

/// The files directly in a folder that say, by a shebang or a directive, that they are apps.
pub fn apps_in(files: &mut Files, folder: &FilePath) -> Poll<Vec<FilePath>> {
    let Some(folder) = files.vfs.find_folder(folder)? else { return Ok(Vec::new()) };
    let entries = files.vfs.list(&folder.real)?.unwrap_or_default();
    let children: Vec<Found> = entries.iter().map(|entry| folder.child(entry)).collect();
    // A project takes the sources beside it.
    if children.iter().any(|child| child.path.has_extension(PROJECT_EXTENSIONS)) {
        return Ok(Vec::new());
    }
    let sources = children.iter().filter(|child| child.kind == EntryKind::File && is_app(&child.path));
    // Each has to be read again after any change to one, which a large flat folder should not pay for.
    if sources.clone().count() > limits::APPS_IN_FOLDER {
        return Ok(Vec::new());
    }
    let marked = all_ready(sources.map(|file| {
        let is_marked = files.text(file)?.is_ok_and(|text| directives::marks_an_app(&text));
        Ok(is_marked.then(|| file.path.clone()))
    }))?;
    Ok(marked.into_iter().flatten().collect())
}

pub struct ImpliedProject {
    /// Where MSBuild takes it to be.
    pub path: FilePath,
    pub root: Element,
    pub problems: Vec<Problem>,
}

pub fn project_of(files: &mut Files, app: &Found, settings: &Settings) -> Result<ImpliedProject, Stop> {
    let mut builder = Builder { sources: vec![app.clone()], ..Builder::default() };
    // An included file may have directives of its own.
    let mut next = 0;
    while let Some(file) = builder.sources.get(next).cloned() {
        match files.text(&file)? {
            Ok(text) => builder.read(files, &file.path, &text)?,
            Err(reason) if next == 0 => return Err(Stop::Failed(reason)),
            // It is reported when it is indexed.
            Err(_) => {}
        }
        next += 1;
    }
    let Builder { mut sdks, properties, mut items, problems, .. } = builder;
    if sdks.is_empty() {
        sdks.push("Microsoft.NET.Sdk".to_owned());
    }
    items.push(Element::new("Compile").with("Include", escape(app.path.as_str())));

    let sdk_imports = |file: &str| -> Vec<Element> {
        sdks.iter().map(|sdk| Element::new("Import").with("Project", file).with("Sdk", sdk)).collect()
    };
    let mut children = vec![Element::new("PropertyGroup").holding(default_properties(&app.path, settings))];
    children.extend(sdk_imports("Sdk.props"));
    children.push(Element::new("PropertyGroup").holding(properties));
    children.push(Element::new("ItemGroup").holding(items));
    children.extend(sdk_imports("Sdk.targets"));
    let path = app.path.folder().child(&format!("{}.csproj", app.path.name()));
    Ok(ImpliedProject { path, root: Element::new("Project").holding(children), problems })
}

fn default_properties(app: &FilePath, settings: &Settings) -> Vec<Element> {
    let mut properties: Vec<Element> = DEFAULTS.iter().map(|(name, value)| Element::property(name, value)).collect();
    properties.push(Element::property("AssemblyName", &escape(app.stem())));
    properties.push(Element::property("RootNamespace", &escape(app.stem())));
    properties.push(Element::property("EntryPointFilePath", &escape(app.as_str())));
    // Where that folder is unknown, any other keeps the app from taking a project's `obj` for its own.
    let base = settings.app_artifacts.clone().unwrap_or_else(|| app.folder().child(".runfile"));
    let artifacts = base.child(&artifacts_name(app, &settings.os));
    properties.push(Element::property("ArtifactsPath", &escape(artifacts.as_str())));
    properties
}

/// The SDK restores and builds an app in a folder that is named for the file and a hash of its path.
fn artifacts_name(app: &FilePath, os: &str) -> String {
    let path = if os == "windows" { app.as_str().replace('/', "\\") } else { app.to_string() };
    let hash: String = Sha256::digest(path.to_uppercase()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}", app.stem())
}

#[derive(Default)]
struct Builder {
    /// The app, and the sources that it includes.
    sources: Vec<Found>,
    sdks: Vec<String>,
    properties: Vec<Element>,
    items: Vec<Element>,
    problems: Vec<Problem>,
}

impl Builder {
    fn read(&mut self, files: &mut Files, file: &FilePath, text: &str) -> Result<(), Stop> {
        let folder = file.folder();
        // A path is from the file that has the directive, unless a property gives its start.
        let from_here = |path: &str| {
            if path.starts_with("$(") { path.to_owned() } else { folder.join(path).to_string() }
        };
        for directive in directives::of(text) {
            match directive {
                Ok(Directive::Sdk { name, version: None }) => self.sdks.push(name.to_owned()),
                Ok(Directive::Sdk { name, version: Some(version) }) => self.sdks.push(format!("{name}/{version}")),
                Ok(Directive::Property { name, value }) => self.properties.push(Element::property(name, value)),
                Ok(Directive::Package { name, version }) => {
                    let item = Element::new("PackageReference").with("Include", name);
                    self.items.push(item.with("Version", version.unwrap_or("")));
                }
                Ok(Directive::Project(path)) => {
                    let project = project_in(files, &folder.join(path))?.map(|file| escape(file.as_str()));
                    let include = project.unwrap_or_else(|| from_here(path));
                    self.items.push(Element::new("ProjectReference").with("Include", include));
                }
                Ok(Directive::Include(path)) => self.include(files, &folder, from_here(path))?,
                Ok(Directive::Exclude(path)) => {
                    self.items.push(Element::new(item_type(path)).with("Remove", from_here(path)));
                }
                Err(reason) => self.problems.push(Problem::new(ProblemKind::Warning, file, reason)),
            }
        }
        Ok(())
    }

    fn include(&mut self, files: &mut Files, folder: &FilePath, spec: String) -> Result<(), Stop> {
        if item_type(&spec) == "Compile" {
            let found = if has_wildcard(&spec) {
                matching_files(files, &Glob::new(folder, &spec, str::to_owned), &[])?.files
            } else {
                Vec::from_iter(files.vfs.find_file(&folder.join(&spec))?)
            };
            for file in found {
                if self.sources.iter().all(|known| known.real != file.real) {
                    self.sources.push(file);
                }
            }
        }
        self.items.push(Element::new(item_type(&spec)).with("Include", spec));
        Ok(())
    }
}

fn item_type(path: &str) -> &'static str {
    match &*FilePath::new(path).extension().to_ascii_lowercase() {
        "cs" => "Compile",
        "resx" => "EmbeddedResource",
        "razor" => "Content",
        "dll" => "Reference",
        _ => "None",
    }
}

/// `#:project` may name a folder that has one project.
fn project_in(files: &mut Files, path: &FilePath) -> Poll<Option<FilePath>> {
    let Some(folder) = files.vfs.find_folder(path)? else { return Ok(None) };
    let entries = files.vfs.list(&folder.real)?.unwrap_or_default();
    let paths = entries.iter().map(|entry| folder.child(entry).path);
    let mut projects: Vec<FilePath> = paths.filter(|path| path.has_extension(PROJECT_EXTENSIONS)).collect();
    Ok(if projects.len() == 1 { projects.pop() } else { None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_artifacts_folder_is_the_one_that_the_sdk_uses() {
        let expected = "t-8a8d675d88b8b1afaa40f5da1f42af527718b2faad22195c2e34ba14cb5ff883";
        assert_eq!(artifacts_name(&FilePath::new("/w/t.cs"), "linux"), expected);
    }
}
