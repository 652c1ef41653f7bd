//! What the tools ask of a host that may run a language server. Places are byte offsets, so no protocol's way of
//! counting lines and columns gets past the host.

use std::ops::Range;
use std::sync::Arc;

use crate::base::SourceText;
use crate::{Error, compiler};

/// For the length of one call.
pub trait LanguageServer: Send {
    /// Where it is, or how to get it.
    fn describe(&self) -> String;

    /// Starts it if need be, and brings it in step with `solution`. While it loads, a caller that does not ask to wait
    /// may get `not_ready`. Conversations take turns, so a caller must end one before it begins the next.
    fn converse(&self, solution: Solution, waits: bool) -> Result<Box<dyn Conversation + '_>, Error>;
}

#[derive(Clone)]
pub struct Solution {
    /// Its projects are those that the server is to load.
    pub build: compiler::Request,
    /// For each of those, the paths of the projects in other languages that it sees, which the server reads as assemblies.
    pub compiled_references: Vec<Vec<String>>,
    /// A hash of the sources that those assemblies are made from.
    pub compiled_sources: u64,
    /// Each after all that it depends on.
    pub files: Vec<File>,
}

#[derive(Clone)]
pub struct File {
    /// Absolute.
    pub path: String,
    /// Indices into the projects of the build.
    pub projects: Vec<usize>,
    pub(crate) text: Arc<SourceText>,
}

impl File {
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    pub fn hash(&self) -> u64 {
        self.text.hash()
    }
}

/// `file` is always an index into [`Solution::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub at: u32,
}

/// A question about a file that has a [`Conversation::gap`] fails with that.
pub trait Conversation {
    /// Why the server knows nothing of the file.
    fn gap(&self, file: usize) -> Option<Error>;
    /// Where each name ends that means what is declared at the place. It may leave some out without saying so.
    fn references(&mut self, place: Place) -> Result<Vec<Place>, Error>;
    /// The documentation id of what a name means: empty for a local, and `None` if the compiler does not know.
    fn identify(&mut self, place: Place) -> Result<Option<String>, Error>;
    fn signature(&mut self, place: Place) -> Result<Option<String>, Error>;
    fn errors(&mut self, file: usize) -> Result<Vec<CompileError>, Error>;
    fn completions(&mut self, place: Place) -> Result<Vec<Completion>, Error>;
    /// Of the call around the place.
    fn overloads(&mut self, place: Place) -> Result<Vec<Overload>, Error>;
    /// For the place, and for the diagnostics of its line.
    fn code_actions(&mut self, place: Place) -> Result<Vec<CodeAction>, Error>;
    fn format(&mut self, file: usize) -> Result<Vec<Edit>, Error>;
}

pub struct CompileError {
    pub at: u32,
    pub id: String,
    pub message: String,
}

pub struct Completion {
    pub name: String,
    pub kind: String,
    /// Or the signature of a member, or the type of a variable.
    pub full_name: Option<String>,
}

pub struct Overload {
    pub signature: String,
    pub documentation: String,
    /// Each as the signature has it.
    pub parameters: Vec<String>,
    /// The one whose argument holds the place.
    pub parameter: Option<String>,
    pub fits_best: bool,
}

pub struct CodeAction {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(PartialEq, Eq)]
pub struct Edit {
    pub file: usize,
    pub range: Range<u32>,
    pub text: String,
}
