//! The languages that are read.

use crate::base::FilePath;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    CSharp,
    FSharp,
}

impl Language {
    /// Of a source file or a project. A build without the `fsharp` feature has none for F#, so all its code for F# is
    /// left out by the optimiser.
    pub fn of(path: &FilePath) -> Option<Language> {
        match () {
            _ if path.has_extension(&["cs", "csproj"]) => Some(Language::CSharp),
            _ if cfg!(feature = "fsharp") && path.has_extension(&["fs", "fsi", "fsproj"]) => Some(Language::FSharp),
            _ => None,
        }
    }
}
