//! Which files we may look at.

use super::{EntryKind, Found};
use crate::base::FilePath;

/// What a solution may name outside the workspace. Anything else could be a secret dressed as source.
const LOADABLE: &[&str] = &[
    "cs",
    "fs",
    "fsi",
    "csproj",
    "fsproj",
    "vbproj",
    "shproj",
    "proj",
    "projitems",
    "props",
    "targets",
    "sln",
    "slnx",
    "dll",
    "exe",
];

/// What may be read among the installed packs and packages.
const LIBRARY_FILES: &[&str] = &["dll", "xml", "nuspec"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The workspace root, then each allowed path; all with links resolved.
    folders: Vec<FilePath>,
    /// Those of the installed packs and packages, with links resolved.
    libraries: Vec<FilePath>,
    /// Whether loading, too, must stay inside `folders`.
    confined: bool,
}

impl Reach {
    pub fn new(root: FilePath, allowed: Vec<FilePath>, libraries: Vec<FilePath>, confined: bool) -> Reach {
        Reach { folders: std::iter::once(root).chain(allowed).collect(), libraries, confined }
    }

    pub fn root(&self) -> &FilePath {
        &self.folders[0]
    }

    pub fn holds(&self, real: &FilePath) -> bool {
        self.folders.iter().any(|folder| real.is_within(folder))
    }

    /// Whether even its existence is unknown to us.
    pub fn hides(&self, found: &Found) -> bool {
        self.confined && !self.holds(&found.real)
    }

    pub fn leads_out(&self, found: &Found) -> bool {
        found.path != found.real && self.holds(&found.path) && !self.holds(&found.real)
    }

    /// Whether loading may read a file that the solution names. The error is the reason why not.
    pub fn may_load(&self, file: &Found) -> Result<(), &'static str> {
        let is_library =
            file.real.has_extension(LIBRARY_FILES) && self.libraries.iter().any(|f| file.real.is_within(f));
        if self.leads_out(file) {
            Err("a symbolic link leads out of the workspace; pass --allow-path to read it")
        } else if !is_library && (self.hides(file) || !self.holds(&file.real) && !file.real.has_extension(LOADABLE)) {
            Err("it lies outside the workspace; pass --allow-path to read it")
        } else if file.kind != EntryKind::File {
            Err("it is not a regular file")
        } else {
            Ok(())
        }
    }
}
