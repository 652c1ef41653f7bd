//! The errors in Razor that are certain: its own of syntax, and those of its C#.

use super::Razor;
use super::summary::Details;
use crate::lang::csharp::CSharp;
use crate::model::frontend::Checking;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{Checked, Checker, SyntaxError, Unit};

impl Checking for Razor {
    fn check_file(&self, checker: &Checker, document: DocumentId) -> Checked {
        Checked::in_part(document, self.syntax_error_alone(&checker.model.document(document).summary), "Razor")
    }

    fn syntax_error_alone(&self, summary: &Summary) -> Option<SyntaxError> {
        let syntax = &Details::of(summary).source.syntax;
        // Past the limit, brackets and tags were not paired.
        syntax.error.clone().filter(|_| syntax.too_deep_at.is_none())
    }

    fn unread_part(&self, summary: &Summary) -> Option<String> {
        let error = self.syntax_error_alone(summary)?;
        let line = summary.text.line_of(error.at);
        Some(format!("on line {line}, {}, so the uses in the markup after that are marked ?", error.message))
    }

    fn check_units(&self, checker: &Checker, units: Vec<&Unit>) -> Checked {
        CSharp.check_units(checker, units)
    }
}
