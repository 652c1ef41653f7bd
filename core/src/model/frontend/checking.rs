//! What `check` asks of a front end.

use crate::base::Name;
use crate::model::index::{Document, DocumentId};
use crate::model::summary::Summary;
use crate::model::{Checked, Checker, Model, SyntaxError, Unit};

/// What the language's real compiler reported.
pub struct CompilerError<'a> {
    pub document: DocumentId,
    pub at: u32,
    pub message: &'a str,
    /// The compiler saw the code without the project that the model has it in.
    pub is_alone: bool,
}

pub trait Checking {
    /// What is wrong with the file as a whole. Its findings are its syntax errors.
    fn check_file(&self, checker: &Checker, document: DocumentId) -> Checked;

    /// The first syntax error of a snippet that has no project. See [`super::Language::compiles_snippets_alone`].
    fn syntax_error_alone(&self, _summary: &Summary) -> Option<SyntaxError> {
        None
    }

    /// Why a part of a markup file could not be read, and what follows from that.
    fn unread_part(&self, _summary: &Summary) -> Option<String> {
        None
    }

    /// All the units are in this language.
    fn check_units(&self, checker: &Checker, units: Vec<&Unit>) -> Checked;

    /// Whether a project in this language may give `user`, which is in another, a name that no summary has. See
    /// [`super::Language::has_partial_summaries`].
    fn may_supply(&self, _model: &Model, _user: &Document, _name: Name) -> bool {
        false
    }

    /// The id of the compiler's error for a name that is not defined, if the model can say more about one.
    fn undefined_name_id(&self) -> Option<&'static str> {
        None
    }

    /// For each such error, what would bring the name into scope.
    fn fixes_for_undefined(&self, _model: &Model, errors: &[CompilerError]) -> Vec<Option<String>> {
        vec![None; errors.len()]
    }
}
