//! The built-in check of Visual Basic. It proves only that a string or a declaration has no end.

use super::items::file_of;
use super::{LANGUAGE, VisualBasic};
use crate::base::Name;
use crate::model::frontend::Checking;
use crate::model::index::{Document, DocumentId};
use crate::model::{Checked, Checker, Model, Unit};

impl Checking for VisualBasic {
    fn check_file(&self, checker: &Checker, id: DocumentId) -> Checked {
        let error = file_of(&checker.model.document(id).summary).and_then(|file| file.error.clone());
        Checked::in_part(id, error, LANGUAGE.name)
    }

    fn check_units(&self, _checker: &Checker, _units: Vec<&Unit>) -> Checked {
        Checked::default()
    }

    /// The compiler fills the namespace `My`, and a build adds a class for the resources to it.
    fn may_supply(&self, _model: &Model, _user: &Document, name: Name) -> bool {
        name.starts_with("My") || name == "Resources"
    }
}
