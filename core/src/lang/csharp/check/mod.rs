//! The errors in C# that are certain. What a missing package or a generator could explain is withheld.

mod entry_point;
mod fixes;
mod interop;
mod stray_comments;
pub mod suggest;

use super::rules::{self, FieldUses, Judged};
use super::{CSharp, generators, is_csharp, syntax};
use crate::base::{HashMap, HashSet, interrupt, parallel};
use crate::decl::Modifiers;
use crate::model::Diagnostic;
use crate::model::frontend::Checking;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Checked, Checker, Doubt, Finding, Model, Severity, Ty, Unit, Unread};

impl Checking for CSharp {
    fn check_file(&self, checker: &Checker, document: DocumentId) -> Checked {
        let mut checked = Checked::default();
        match syntax::syntax_errors(checker.model.document(document).summary.code()) {
            Some(errors) => {
                checked.findings.extend(errors.into_iter().map(|error| fixes::of_syntax(error.in_document(document))))
            }
            None => checked.doubts.push(Doubt {
                document,
                at: 0,
                construct: "a file that nests too deep for its syntax to be judged",
            }),
        }
        // Which symbols are defined may depend on a build file that we lack.
        if checker.gaps_of(document).files {
            let (chosen, others) = checked.findings.into_iter().partition(|it| it.id == "CS1029");
            (checked.withheld, checked.findings) = (chosen, others);
        }
        let settings = checker.model.index.assembly(checker.model.document(document).assembly).settings;
        if checked.findings.is_empty() && checker.wants_warnings && settings.checks_documentation {
            checked.warnings = stray_comments::warnings(checker.model, document);
            drop_disabled(checker.model, &mut checked.warnings);
        }
        if checked.findings.is_empty() && !checker.gaps_of(document).files {
            checked
                .findings
                .extend(entry_point::error(checker.model, document).map(|error| error.in_document(document)));
        }
        checked
    }

    fn check_units(&self, checker: &Checker, units: Vec<&Unit>) -> Checked {
        let mut all = Checked::default();
        let field_uses = FieldUses::default();
        for checked in parallel::map(units, |unit| check_unit(checker, unit, &field_uses)) {
            all.add(checked);
        }
        drop_disabled(checker.model, &mut all.warnings);
        all
    }
}

/// Those that a `#pragma` has switched off.
fn drop_disabled(model: &Model, warnings: &mut Vec<Finding>) {
    let mut by_document = HashMap::default();
    warnings.retain(|warning| {
        let code = model.document(warning.document).summary.code();
        let pragmas = by_document.entry(warning.document).or_insert_with(|| syntax::warning_pragmas(code));
        let names_it = |ids: &[String]| ids.is_empty() || ids.iter().any(|id| id.eq_ignore_ascii_case(warning.id));
        !pragmas.iter().rfind(|it| it.at <= warning.at && names_it(&it.ids)).is_some_and(|it| it.disables)
    });
}

fn check_unit(checker: &Checker, unit: &Unit, field_uses: &FieldUses) -> Checked {
    let model = checker.model;
    let document = unit.scope.document;
    let body = unit.body(model);
    if let Some(limit) = body.exceeded {
        let at = body.tree.unreadable.first().unwrap_or(&unit.span).start;
        return Checked { unread: vec![Unread { document, at, limit: Some(limit) }], ..Checked::default() };
    }
    if let Some(first) = body.tree.unreadable.iter().min_by_key(|span| span.start) {
        return Checked { unread: vec![Unread { document, at: first.start, limit: None }], ..Checked::default() };
    }
    // In markup, the C# is only a part of what the compiler sees.
    let judged = match is_csharp(&model.document(document).summary) {
        true => rules::judge(&body, unit, checker.bindings, field_uses, checker.wants_warnings),
        false => Judged { errors: body.diagnostics.clone(), ..Judged::default() },
    };
    let mut checked = Checked::default();
    let is_sure =
        |it: &Diagnostic| !it.is_guess && is_certain(checker, unit, it) && !interop::may_explain(model, unit, it);
    let nodes = fixes::NodesByStart::new(&body);
    let mut seen = HashSet::default();
    for diagnostic in judged.errors.into_iter().filter(|it| seen.insert((it.at, it.id, it.message.clone()))) {
        interrupt::check();
        let is_error = is_sure(&diagnostic);
        if is_error {
            checked.findings.push(fixes::with_fix(&body, &nodes, unit, diagnostic, Severity::Error));
        } else {
            let Diagnostic { at, id, message, is_guess, .. } = diagnostic;
            let list = if is_guess { &mut checked.guesses } else { &mut checked.withheld };
            list.push(Finding { document, at, severity: Severity::Warning, id, message, fix: None, edit: None });
        }
    }
    let warnings = judged.warnings.into_iter().filter(is_sure);
    checked.warnings.extend(warnings.map(|it| fixes::with_fix(&body, &nodes, unit, it, Severity::Warning)));
    let suppressible = judged.suppressible_errors.into_iter().filter(is_sure);
    checked.warnings.extend(suppressible.map(|it| fixes::with_fix(&body, &nodes, unit, it, Severity::Error)));
    // The last build has those bodies, if nothing has changed since.
    let is_open = |(_, construct): &(u32, &str)| {
        *construct != rules::GENERATED_BODY || !checker.gaps_of(document).is_all_generated
    };
    checked.doubts.extend(judged.doubts.into_iter().filter(is_open).map(|(at, construct)| Doubt {
        document,
        at,
        construct,
    }));
    checked
}

fn is_certain(checker: &Checker, unit: &Unit, diagnostic: &Diagnostic) -> bool {
    let model = checker.model;
    let document = unit.scope.document;
    let gaps = checker.gaps_of(document);
    let is_whole = |id: TypeId| match model.index.ty(id).in_library {
        Some(_) if has_twin(model, id) => false,
        // No package replaces the core of the class library.
        Some(_) if !gaps.has_other_library && is_in_core(model, id) => true,
        Some(_) => gaps.names.is_none() || model.primitive(crate::decl::Primitive::Object).id() == Some(id),
        None => !may_gain_members(checker, id) && !interop::is_known_in_part(model, id),
    };
    let with_ancestors = |id: TypeId| {
        let ancestry = model.ancestry(id);
        let of_source = |&above: &TypeId| model.index.ty(above).in_library.is_none();
        let interfaces = ancestry
            .interfaces
            .iter()
            .filter_map(Ty::id)
            .filter(move |it| matches!(diagnostic.id, "CS0535" | "CS0736" | "CS0737" | "CS0738") || of_source(it));
        std::iter::once(id).chain(ancestry.classes.iter().filter_map(Ty::id)).chain(interfaces)
    };
    let is_of_library = |ty: &Ty| ty.id().is_some_and(|id| model.index.ty(id).in_library.is_some());
    let is_doubtful = match diagnostic.id {
        "CS0101" | "CS0102" | "CS0111" | "CS0260" => gaps.files,
        "CS0104" => gaps.has_other_library && diagnostic.rests_on.iter().any(is_of_library),
        _ => diagnostic.needs_all_names && gaps.names.is_some(),
    };
    !is_doubtful
        && !may_be_shadowed(checker, unit, diagnostic)
        && !diagnostic
            .rests_on
            .iter()
            .any(|ty| ty.mentions(&|ty| ty.id().is_some_and(|id| !with_ancestors(id).all(is_whole))))
}

/// Whether a name that we took for a type may mean something nearer that we cannot see.
fn may_be_shadowed(checker: &Checker, unit: &Unit, diagnostic: &Diagnostic) -> bool {
    let model = checker.model;
    if !matches!(diagnostic.id, "CS0117" | "CS0119" | "CS0120" | "CS0144" | "CS0426" | "CS1729") {
        return false;
    }
    // A generator may give a partial type members and a base.
    let mut enclosing = unit.scope.ty.into_iter().flat_map(|id| model.index.enclosing(id));
    // What a `using` within a namespace imports comes before the types of the namespaces around it.
    let namespaces = &model.document(unit.scope.document).summary.namespaces;
    let has_inner_usings = namespaces.iter().skip(1).any(|it| !it.usings.is_empty());
    enclosing.any(|id| may_gain_members(checker, id))
        || has_inner_usings && checker.gaps_of(unit.scope.document).names.is_some()
}

fn is_in_core(model: &Model, id: TypeId) -> bool {
    let assembly = model.index.assembly(model.index.ty(id).assembly);
    matches!(
        assembly.name.as_str(),
        "System.Runtime" | "System.Collections" | "System.Console" | "System.Linq" | "mscorlib" | "netstandard"
    )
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
