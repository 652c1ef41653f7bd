//! Which files we may look at.

use super::{EntryKind, Found};
use crate::base::FilePath;

/// What a solution may name outside the workspace. Anything else could be a secret dressed as source.
const LOADABLE: &[&str] = &[
    "cs",
    "fs",
    "fsi",
    "vb",
    "csproj",
    "fsproj",
    "vbproj",
    "shproj",
    "proj",
    "projitems",
    "props",
    "targets",
    "tasks",
    "nuspec",
    "sln",
    "slnx",
    "dll",
    "exe",
];

/// Sources too, so a project may name them wherever it lies.
pub const MARKUP_EXTENSIONS: &[&str] = &["razor", "cshtml", "xaml", "axaml", "aspx", "ascx", "master", "asax"];

/// What may be read among the installed packs and packages: assemblies with their documentation and PDBs, manifests,
/// build files and sources.
const LIBRARY_FILES: &[&str] = &["dll", "xml", "pdb", "nuspec", "props", "targets", "tasks", "cs", "fs", "fsi", "vb"];

/// Whether a file of this name may be read among the installed packs and packages, and where file-based apps are restored.
pub fn is_library_file(name: &str) -> bool {
    name == "project.assets.json" || FilePath::verbatim(name).has_extension(LIBRARY_FILES)
}

/// A project may have moved its assets file anywhere.
fn is_loadable(file: &FilePath) -> bool {
    file.has_extension(LOADABLE) || file.has_extension(MARKUP_EXTENSIONS) || file.name() == "project.assets.json"
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The workspace root, then each allowed path; all with links resolved.
    folders: Vec<FilePath>,
    /// Those of the installed packs and packages, with links resolved.
    libraries: Vec<FilePath>,
    /// Those that the repository chose. It could name any folder, so they open nothing but documentation and PDBs.
    named_libraries: Vec<FilePath>,
    /// Whether loading, too, must stay inside `folders`.
    confined: bool,
}

impl Reach {
    pub fn new(root: FilePath, allowed: Vec<FilePath>, libraries: Vec<FilePath>, confined: bool) -> Reach {
        Reach {
            folders: std::iter::once(root).chain(allowed).collect(),
            libraries,
            named_libraries: Vec::new(),
            confined,
        }
    }

    pub fn add_named_libraries(&mut self, folders: impl IntoIterator<Item = FilePath>) {
        if !self.confined {
            self.named_libraries.extend(folders);
        }
    }

    pub fn root(&self) -> &FilePath {
        &self.folders[0]
    }

    /// The workspace root, then each allowed path.
    pub fn folders(&self) -> &[FilePath] {
        &self.folders
    }

    pub fn holds(&self, real: &FilePath) -> bool {
        self.folders.iter().any(|folder| real.is_within(folder))
    }

    /// Whether the names in a folder may go into an answer.
    pub fn shows(&self, real: &FilePath) -> bool {
        self.holds(real) || self.is_among_libraries(real)
    }

    /// Whether even its existence is unknown to us.
    pub fn hides(&self, found: &Found) -> bool {
        self.confined && !self.shows(&found.real)
    }

    fn is_among_libraries(&self, real: &FilePath) -> bool {
        self.libraries.iter().any(|folder| real.is_within(folder))
    }

    /// In a pack and in a package, that is `name/version/ref/framework/Name.xml`, or the same with `lib`.
    fn is_named_documentation(&self, real: &FilePath) -> bool {
        let mut places = self.named_libraries.iter().filter_map(|folder| real.under(folder));
        real.has_extension(&["xml", "pdb"])
            && places.any(|place| matches!(place.split('/').nth(2), Some("ref" | "lib")))
    }

    pub fn leads_out(&self, found: &Found) -> bool {
        found.path != found.real && self.holds(&found.path) && !self.holds(&found.real)
    }

    /// Whether loading may read a file that the solution names. The error is the reason why not.
    pub fn may_load(&self, file: &Found) -> Result<(), &'static str> {
        let real = &file.real;
        let is_allowed = self.holds(real)
            || self.is_among_libraries(real) && is_library_file(real.name())
            || !self.confined && (is_loadable(real) || self.is_named_documentation(real));
        if self.leads_out(file) {
            Err("a symbolic link leads out of the workspace; pass --allow-path to read it")
        } else if !is_allowed {
            Err("it lies outside the workspace; pass --allow-path to read it")
        } else if file.kind != EntryKind::File {
            Err("it is not a regular file")
        } else {
            Ok(())
        }
    }
}
