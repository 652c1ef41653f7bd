//! The first half of the proof: each name means what it meant where it came from.

use super::{Comparison, Verdict};
use crate::base::Span;
use crate::decl::MemberKind;
use crate::ide::documentation_id;
use crate::ide::edit::refactor::identity::{Identities, Identity};
use crate::ide::edit::refactor::repair::Lost;
use crate::ide::edit::refactor::snippet::Origin;
use crate::ide::selector::qualified_name;
use crate::model::index::Document;
use crate::model::{Model, Position, Symbol, Target, Unit, Use, UseKind};

/// A use as it was, at the place that it has now.
struct Expected<'a> {
    at: u32,
    model: &'a Model,
    target: Target,
    /// `None` if it only must not come to mean some symbol.
    identity: Option<Identity>,
    is_nameless: bool,
}

fn describe(model: &Model, target: Target) -> String {
    match target {
        // Its parameters tell it from its overloads.
        Target::Symbol(symbol @ Symbol::Member(_)) => documentation_id(model, symbol).split_off("M:".len()),
        Target::Symbol(symbol) => qualified_name(model, symbol),
        Target::Local(_) | Target::Parameter(..) => "a variable".to_owned(),
        _ => "nothing that is known".to_owned(),
    }
}

impl<'a> Comparison<'a, '_> {
    pub(super) fn compare_names(&self, unit: &Unit) -> Verdict<'a> {
        let mut verdict = Verdict::default();
        let document = self.after.document(unit.scope.document);
        let expected = self.expected_in(unit, &mut verdict);
        let uses = unit.uses(self.after);
        let identity = |found: &Use| self.identities().of_use(document, found);
        for old in &expected {
            let there = &uses[uses.partition_point(|it| it.at < old.at)..uses.partition_point(|it| it.at <= old.at)];
            let is_it = |found: &Use| found.is_proved && identity(found) == old.identity;
            let rival = there.iter().find(|it| it.kind != UseKind::Implicit).map_or(Target::Unknown, |it| it.target);
            let holds = match &old.identity {
                None => !matches!(rival, Target::Symbol(_)) || expected.iter().filter(|it| it.at == old.at).count() > 1,
                // A conversion stands at the start of its expression, and follows the value to where it is used.
                Some(_) if old.is_nameless => !is_operator(old.model, old.target) || self.is_still_used(unit, old),
                Some(_) => there.iter().any(is_it),
            };
            if holds {
                continue;
            }
            let (was, place) = (describe(old.model, old.target), self.place(document, old.at));
            verdict.faults.push(match (old.is_nameless, rival) {
                (true, _) => format!("the code at {place} uses {was} without naming it, and no longer would"),
                (false, Target::Symbol(_) | Target::Local(_)) => {
                    format!("the name at {place} would mean {} instead of {was}", describe(self.after, rival))
                }
                (false, _) => format!("the name at {place} would no longer mean {was}"),
            });
            if let (Target::Symbol(symbol), false) = (old.target, old.is_nameless) {
                let is_taken = matches!(rival, Target::Symbol(_) | Target::Local(_));
                self.mend_name(unit, Lost { at: old.at, model: old.model, symbol, is_taken }, &mut verdict.mends);
            }
        }
        for found in uses.iter().filter(|it| it.is_proved && it.kind == UseKind::Implicit) {
            let is_copied = self.identities().origin(&document.path, found.at) != Identity::New;
            let is_known = || expected.iter().any(|old| old.identity == identity(found));
            let is_named = found.target.member().is_some_and(|id| self.after.member_kind(id) == MemberKind::Operator);
            if is_copied && is_named && !is_known() {
                let (now, place) = (describe(self.after, found.target), self.place(document, found.at));
                verdict.faults.push(format!("the code at {place} would come to use {now}"));
            }
        }
        verdict
    }

    /// In the unit, or in another of its file that the edit has made.
    fn is_still_used(&self, unit: &Unit, old: &Expected) -> bool {
        let document = self.after.document(unit.scope.document);
        let uses_it = |unit: &Unit| {
            let is_it = |found: &Use| self.identities().of_use(document, found) == old.identity;
            unit.uses(self.after).iter().any(|found| found.kind == UseKind::Implicit && is_it(found))
        };
        uses_it(unit) || self.bindings.units(self.after, unit.scope.document).iter().any(uses_it)
    }

    fn expected_in(&self, unit: &Unit, verdict: &mut Verdict<'a>) -> Vec<Expected<'a>> {
        let model = self.build.model();
        let document = self.after.document(unit.scope.document);
        let mut expected = Vec::new();
        for run in self.runs_of(unit) {
            let (path, start) = match run.origin {
                Origin::Source { path, at, .. } => (path, at),
                Origin::Names(model, symbol) => {
                    let identity = Some(Identities::unedited(model).of_symbol(symbol));
                    let target = Target::Symbol(symbol);
                    expected.push(Expected { at: run.span.start, model, target, identity, is_nameless: false });
                    continue;
                }
            };
            let Some(id) = self.old_document(path, document.assembly) else { continue };
            let source = Span::new(start, start + run.span.len());
            for old_unit in self.old_units(id, source) {
                for found in old_unit.uses(model).iter().filter(|found| source.holds(found.at)) {
                    let identity = Identities::unedited(model).of_use(model.document(id), found);
                    if (!found.is_proved || identity.is_none()) && *path != document.path {
                        self.carry_unknown_imports(id, unit, &mut verdict.mends);
                    }
                    if found.is_proved {
                        let (at, is_nameless) = (run.span.start + found.at - start, found.kind == UseKind::Implicit);
                        expected.push(Expected { at, model, target: found.target, identity, is_nameless });
                    }
                }
            }
        }
        expected.retain(|old| self.is_judged_in(unit, document, old));
        expected
    }

    fn is_judged_in(&self, unit: &Unit, document: &Document, old: &Expected) -> bool {
        // The markup of a file spans its members, which are units of their own.
        let holder = self.bindings.unit_at(self.after, unit.scope.document, old.at);
        // An import of a namespace that is gone is an error, and dropped as one.
        let is_import = unit.scope.position == Position::Using;
        document.summary.code().is_active(old.at)
            && holder.is_some_and(|holder| std::ptr::eq(holder, unit))
            && !(is_import && matches!(old.target, Target::Symbol(Symbol::Namespace(_))))
    }
}

/// The other nameless uses, such as `GetEnumerator`, follow from types and names that are compared anyway.
fn is_operator(model: &Model, target: Target) -> bool {
    target.member().is_some_and(|id| matches!(model.member_kind(id), MemberKind::Operator | MemberKind::Conversion))
}
