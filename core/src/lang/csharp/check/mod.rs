//! The errors in C# that are certain. What a missing package or a generator could explain is withheld.

mod interop;
pub mod suggest;

use super::syntax::errors;
use super::{CSharp, generators, is_csharp};
use crate::base::{Span, parallel};
use crate::decl::Modifiers;
use crate::model::Diagnostic;
use crate::model::frontend::Checking;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Checked, Checker, Finding, Model, Severity, SyntaxError, Ty, Unit, Unread};

impl Checking for CSharp {
    fn syntax_error(&self, checker: &Checker, document: DocumentId) -> Option<SyntaxError> {
        errors::first_token_error(checker.model.document(document).summary.code())
    }

    fn check_units(&self, checker: &Checker, units: Vec<&Unit>) -> Checked {
        let mut all = Checked::default();
        for checked in parallel::map(units, |unit| check_unit(checker, unit)) {
            all.add(checked);
        }
        all
    }
}

fn check_unit(checker: &Checker, unit: &Unit) -> Checked {
    let model = checker.model;
    let document = unit.scope.document;
    let body = unit.body(model);
    if let Some(limit) = body.exceeded {
        let at = body.tree.unreadable.first().unwrap_or(&unit.span).start;
        return Checked { unread: vec![Unread { document, at, limit: Some(limit) }], ..Checked::default() };
    }
    if let Some(&first) = body.tree.unreadable.iter().min_by_key(|span| span.start) {
        return explain(model, unit, first);
    }
    let mut checked = Checked::default();
    for diagnostic in body.diagnostics {
        let is_error = is_certain(checker, document, &diagnostic) && !interop::may_explain(model, unit, &diagnostic);
        let Diagnostic { at, id, message, missing, .. } = diagnostic;
        if is_error {
            let fix = missing.and_then(|missing| suggest::fix(model, unit.scope, &missing));
            checked.findings.push(Finding { document, at, severity: Severity::Error, id, message, fix });
        } else {
            checked.withheld.push(Finding { document, at, severity: Severity::Warning, id, message, fix: None });
        }
    }
    checked
}

/// The grammar has gaps, so a place that the parser cannot read is an error only if we can name the cause.
fn explain(model: &Model, unit: &Unit, doubtful: Span) -> Checked {
    let document = unit.scope.document;
    let summary = &model.document(document).summary;
    let mut error = None;
    if is_csharp(summary) {
        error = errors::missing_semicolon(summary.code(), unit.shape, unit.span, doubtful);
    }
    match error {
        Some(error) => Checked { findings: vec![error.in_document(document)], ..Checked::default() },
        None => Checked { unread: vec![Unread { document, at: doubtful.start, limit: None }], ..Checked::default() },
    }
}

fn is_certain(checker: &Checker, document: DocumentId, diagnostic: &Diagnostic) -> bool {
    let model = checker.model;
    let gaps = checker.gaps_of(document);
    let is_whole = |id: TypeId| match model.index.ty(id).in_library {
        Some(_) if has_twin(model, id) => false,
        Some(_) => gaps.names.is_none() || model.primitive(crate::decl::Primitive::Object).id() == Some(id),
        None => !may_gain_members(checker, id) && !interop::is_known_in_part(model, id),
    };
    let with_ancestors = |id: TypeId| {
        let ancestry = model.ancestry(id);
        let of_source = |&above: &TypeId| model.index.ty(above).in_library.is_none();
        let interfaces =
            ancestry.interfaces.iter().filter_map(Ty::id).filter(move |it| diagnostic.id == "CS0535" || of_source(it));
        std::iter::once(id).chain(ancestry.classes.iter().filter_map(Ty::id)).chain(interfaces)
    };
    let is_of_library = |ty: &Ty| ty.id().is_some_and(|id| model.index.ty(id).in_library.is_some());
    let is_doubtful = match diagnostic.id {
        "CS0101" | "CS0102" | "CS0111" | "CS0260" => gaps.files,
        "CS0104" => gaps.has_other_library && diagnostic.rests_on.iter().any(is_of_library),
        _ => diagnostic.needs_all_names && gaps.names.is_some(),
    };
    !is_doubtful
        && !diagnostic
            .rests_on
            .iter()
            .any(|ty| ty.mentions(&|ty| ty.id().is_some_and(|id| !with_ancestors(id).all(is_whole))))
}

/// Whether another library has a type of the same full name that we keep apart from it, because some project references
/// both. To the other projects they may be one.
fn has_twin(model: &Model, id: TypeId) -> bool {
    let own = model.index.ty(id);
    let is_twin = |&other: &TypeId| {
        let entry = model.index.ty(other);
        other != id
            && entry.in_library.is_some()
            && (entry.namespace, entry.parent, entry.arity, entry.access)
                == (own.namespace, own.parent, own.arity, own.access)
    };
    model.index.types_named(own.name).iter().any(is_twin)
}

fn may_gain_members(checker: &Checker, id: TypeId) -> bool {
    let model = checker.model;
    let entry = model.index.ty(id);
    let gaps = &checker.gaps[entry.assembly.index()];
    if entry.modifiers.contains(Modifiers::PARTIAL) {
        return gaps.members || !gaps.is_all_generated && generators::may_add_more(model, id);
    }
    // What an earlier build generated may come out differently in the next.
    gaps.members && entry.parts.iter().any(|part| model.document(part.document).is_generated)
}
