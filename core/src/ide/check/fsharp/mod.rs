//! The built-in check of F#, which proves only syntax errors, and of C# that uses F#.

pub mod cause;
pub mod elsewhere;
pub mod interop;
mod names;
mod written;

use self::elsewhere::Declared;
use super::{Checker, of_syntax};
use crate::base::parallel;
use crate::ide::Finding;
use crate::lang::fsharp::syntax::{Rules, first_error};
use crate::model::Unit;
use crate::model::index::DocumentId;

impl Checker<'_> {
    pub(super) fn check_fsharp<'u>(
        &'u self,
        documents: Vec<DocumentId>,
        mut units: Vec<(DocumentId, &'u Unit)>,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (id, error) in parallel::map(documents, |id| (id, self.fsharp_syntax_error(id))) {
            match error {
                Some(error) => findings.push(error),
                None => units.extend(self.bindings.units(self.model, id).iter().map(|unit| (id, unit))),
            }
        }
        let declared = Declared::new(self.model);
        let warnings = parallel::map(units, |(id, unit)| {
            names::likely_undefined(&declared, &self.gaps[self.model.document(id).assembly.index()], unit)
        });
        findings.extend(warnings.into_iter().flatten());
        findings
    }

    fn fsharp_syntax_error(&self, id: DocumentId) -> Option<Finding> {
        let document = self.model.document(id);
        let (gaps, order) =
            (&self.gaps[document.assembly.index()], &self.model.index.assembly(document.assembly).compile_order);
        // The signature of the last file is as free as that file.
        let is_last = |last: &str| last == document.path.as_str().trim_end_matches('i');
        let needs_header = !gaps.files
            && order.contains(&document.path)
            && order.last().is_some_and(|last| !is_last(last.as_str()) && *last != document.path);
        let rules = Rules { is_layout_strict: !gaps.has_loose_layout, needs_header };
        first_error(document.summary.code(), rules).map(|error| of_syntax(id, error))
    }
}
