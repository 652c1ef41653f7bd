//! The built-in check of F#. It proves only syntax errors, and warns of names that are likely out of scope.

mod cause;
mod elsewhere;
mod interop;
mod names;
mod written;

use self::cause::Reason;
use self::elsewhere::Declared;
use super::FSharp;
use super::syntax::{Rules, first_error};
use crate::base::{Name, parallel};
use crate::model::frontend::{Checking, CompilerError};
use crate::model::index::{Document, DocumentId};
use crate::model::summary::Summary;
use crate::model::{Checked, Checker, Model, SyntaxError, Unit};

const NOT_DEFINED: &str = "FS0039";

impl Checking for FSharp {
    fn check_file(&self, checker: &Checker, id: DocumentId) -> Checked {
        let document = checker.model.document(id);
        let gaps = checker.gaps_of(id);
        let needs_header = !gaps.files && is_followed(checker.model, document);
        let rules = Rules { is_layout_strict: !gaps.has_loose_layout, needs_header };
        Checked::in_part(id, first_error(document.summary.code(), rules), "F#")
    }

    fn syntax_error_alone(&self, summary: &Summary) -> Option<SyntaxError> {
        first_error(summary.code(), Rules { is_layout_strict: true, needs_header: false })
    }

    fn check_units(&self, checker: &Checker, units: Vec<&Unit>) -> Checked {
        let declared = Declared::new(checker.model);
        let warnings =
            parallel::map(units, |unit| names::likely_undefined(&declared, checker.gaps_of(unit.scope.document), unit));
        Checked { findings: warnings.into_iter().flatten().collect(), ..Checked::default() }
    }

    fn may_supply(&self, model: &Model, user: &Document, name: Name) -> bool {
        interop::may_supply(model, user, name)
    }

    fn undefined_name_id(&self) -> Option<&'static str> {
        Some(NOT_DEFINED)
    }

    /// The compiler says only that a name is not defined. The index knows whether it is declared elsewhere.
    fn fixes_for_undefined(&self, model: &Model, errors: &[CompilerError]) -> Vec<Option<String>> {
        let declared = Declared::new(model);
        let fix = |error: &CompilerError| {
            let is_type = error.message.starts_with("The type '") && error.message.contains("' is not defined");
            let cause = declared.fix_at(error.document, error.at, is_type)?;
            let needs_project = !matches!(cause.reason, Reason::OrderInFile | Reason::OpenSystem);
            if error.is_alone && needs_project { None } else { Some(cause.fix) }
        };
        errors.iter().map(fix).collect()
    }
}

/// Whether its project compiles another file after it. Only the last, and its signature, may do without a `module` or
/// a `namespace` line.
fn is_followed(model: &Model, document: &Document) -> bool {
    let order = &model.index.assembly(document.assembly).compile_order;
    let Some(last) = order.last() else { return false };
    let is_last = *last == document.path || last.as_str() == document.path.as_str().trim_end_matches('i');
    order.contains(&document.path) && !is_last
}
