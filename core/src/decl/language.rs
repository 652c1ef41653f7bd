//! The languages that are read.

use crate::base::FilePath;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    CSharp,
    FSharp,
}

impl Language {
    /// Of a source file or a project.
    pub fn of(path: &FilePath) -> Option<Language> {
        if path.has_extension(&["cs", "csproj"]) {
            Some(Language::CSharp)
        } else if path.has_extension(&["fs", "fsi", "fsproj"]) {
            Some(Language::FSharp)
        } else {
            None
        }
    }
}
