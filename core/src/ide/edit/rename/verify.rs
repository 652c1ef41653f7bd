//! Binds the renamed code again. Only words have changed, so every id is the same as before, and so must every use be.

use super::family::{Family, Thing};
use super::foreign::is_csharp;
use super::name::Names;
use super::tokens::{Tokens, describe};
use super::{collisions, foreign, hiding, locals};
use crate::base::{Name, SourceText, Span, TextEdits, parallel};
use crate::decl::MemberKind;
use crate::error::{Error, ErrorCode};
use crate::ide::consult::is_served;
use crate::ide::edit::{Build, FileChange, NewText, Solution, under, under_framework};
use crate::ide::mentions::Spellings;
use crate::lang;
use crate::lang::csharp::signs_of;
use crate::model::index::{AssemblyId, DocumentId};
use crate::model::{Bindings, Model, Symbol, Target, Unit, Use, UseKind};

pub struct Proof<'a> {
    pub solution: Solution<'a>,
    pub family: &'a Family,
    pub names: &'a Names,
    /// The old and the new names of what generators derive from the family.
    pub derived: &'a [Name],
    /// Sorted by path.
    pub changes: &'a [FileChange],
    pub tokens: &'a Tokens<'a>,
    /// Whether a language server has judged its own files.
    pub is_foreign_proved: bool,
}

impl Proof<'_> {
    pub fn run(&self) -> Result<(), Error> {
        let in_place = |change: &FileChange| NewText {
            path: change.path.clone(),
            text: Some(SourceText::new(change.text()).into()),
            like: change.path.clone(),
            renamed_to: change.destination.clone(),
        };
        let texts: Vec<NewText> = self.changes.iter().map(in_place).collect();
        for &build in self.solution.builds {
            let units = self.units(build);
            if !units.is_empty() || build.label().is_empty() || self.family.namespace.is_some() {
                self.in_build(build, units, build.edited(&texts))?;
            }
        }
        Ok(())
    }

    fn refusal(&self, build: &dyn Build, compilation: Option<AssemblyId>, cause: String, next: &str) -> Error {
        let (old, new) = (self.names.old, self.names.new);
        let under = compilation.map_or_else(|| under(build), |compilation| under_framework(build, compilation));
        Error::new(ErrorCode::Conflict, format!("{old} cannot be renamed to {new}{under}: {cause}"), next)
    }

    /// Those that the rename could affect, each with its index. What the main build shares needs no second proof.
    fn units<'b>(&self, build: &'b dyn Build) -> Vec<(DocumentId, usize, &'b Unit)> {
        let (model, bindings) = (build.model(), build.bindings());
        let (reach, things) = (self.family.reach(model), self.family.things(model));
        let is_member = things.iter().any(|thing| matches!(thing, Thing::Member(_)));
        let signs = [self.names.old, self.names.new]
            .map(|name| if is_member { signs_of(MemberKind::Method, &name) } else { &[] });
        let spellings = Spellings::new(&[&self.names.all_spellings(), self.derived].concat(), &signs.concat());
        let is_primary = |thing: &Thing| matches!(thing, Thing::Parameter(id, ..) if model.role(*id).is_some());
        let has_wide_scope = reach.units.is_none() || things.iter().any(is_primary);
        let scan = |(id, document): (DocumentId, &crate::model::index::Document)| {
            let edits = self.edits_of(model, id);
            let is_edited =
                |unit: &&Unit| edits.is_some_and(|edits| edits.all().iter().any(|edit| unit.holds(edit.span.start)));
            let mut found =
                if has_wide_scope || edits.is_some() { spellings.scan(model, bindings, id).units } else { Vec::new() };
            let is_ours = !document.is_generated && (!is_served(document) || !self.is_foreign_proved);
            found.retain(|unit| is_ours && (has_wide_scope || is_edited(unit)));
            let all = if found.is_empty() { &[] } else { bindings.units(model, id) };
            // The markup of a file starts where its first directive does.
            let index = |unit: &Unit| {
                let first = all.partition_point(|other| other.span.start < unit.span.start);
                first + usize::from(!std::ptr::eq(&all[first], unit))
            };
            Vec::from_iter(found.into_iter().map(|unit| (id, index(unit), unit)))
        };
        let units = Vec::from_iter(parallel::map(reach.documents(model), scan).into_iter().flatten());
        let main = self.solution.builds[0];
        let is_shared = |&(id, index, unit): &(DocumentId, usize, &Unit)| {
            id.index() < main.model().documents.len()
                && main.model().document(id).path == model.document(id).path
                && main.bindings().units(main.model(), id).get(index).is_some_and(|own| std::ptr::eq(own, unit))
        };
        units.into_iter().filter(|unit| build.label().is_empty() || !is_shared(unit)).collect()
    }

    fn edits_of(&self, model: &Model, id: DocumentId) -> Option<&TextEdits> {
        let at = self.changes.binary_search_by(|change| change.path.cmp(&model.document(id).path)).ok()?;
        Some(&self.changes[at].edits)
    }

    fn in_build(
        &self,
        build: &dyn Build,
        units: Vec<(DocumentId, usize, &Unit)>,
        (after, bindings): (Model, Bindings),
    ) -> Result<(), Error> {
        const ANOTHER: &str = "choose another name";
        let model = build.model();
        let refuse_in = |id, cause, next| self.refusal(build, Some(model.document(id).assembly), cause, next);
        // These are the rules of C#.
        let is_declared_here = self
            .family
            .places
            .first()
            .and_then(|(path, _)| lang::language_of(path))
            .is_none_or(|it| *it.of_code() == lang::csharp::LANGUAGE);
        if is_declared_here {
            collisions::check(self.solution, model, &after, self.family, self.names.new)
                .map_err(|found| self.refusal(build, found.compilation, found.cause, ANOTHER))?;
            hiding::check(build, &after, self.family).map_err(|found| {
                self.refusal(
                    build,
                    found.compilation,
                    found.cause,
                    "allow that warning while you rename, then remove the `new`",
                )
            })?;
        }
        foreign::check_rivals(self.solution, model, &after, self.family)
            .map_err(|found| self.refusal(build, found.compilation, found.cause, ANOTHER))?;
        for thing in self.family.things(model) {
            if let Thing::Parameter(_, id, at) | Thing::Local(id, at) = thing
                && is_csharp(model.document(id))
            {
                locals::check(self.solution, build, (id, at), self.names.new)
                    .map_err(|cause| refuse_in(id, cause, ANOTHER))?;
            }
        }
        let compare = |(id, index, unit): (DocumentId, usize, &Unit)| {
            let place = || self.solution.place(model.document(id), unit.span.start);
            let renamed = bindings.units(&after, id).get(index).filter(|it| it.owner == unit.owner);
            let renamed = renamed.ok_or_else(|| {
                refuse_in(id, format!("the declaration at {} would be read differently", place()), ANOTHER)
            })?;
            self.compare(model, (id, unit), (&after, renamed)).map_err(|cause| refuse_in(id, cause, ANOTHER))
        };
        parallel::map(units, compare).into_iter().collect()
    }

    fn renamed_namespace(&self, name: Name) -> Name {
        let renamed = self.family.namespace.and_then(|old| {
            let rest = name.strip_prefix(old.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
            Some(Name::new(&format!("{}{}{rest}", old.strip_suffix(self.names.old.as_str())?, self.names.new)))
        });
        renamed.unwrap_or(name)
    }

    fn compare(
        &self,
        model: &Model,
        (id, unit): (DocumentId, &Unit),
        (after, renamed): (&Model, &Unit),
    ) -> Result<(), String> {
        let (document, no_edits) = (model.document(id), TextEdits::default());
        let edits = self.edits_of(model, id).unwrap_or(&no_edits);
        let expected = |found: &Use| match found.target {
            Target::Local(at) => Target::Local(edits.moved(at)),
            Target::Symbol(Symbol::Namespace(name)) => Target::Symbol(Symbol::Namespace(self.renamed_namespace(name))),
            other => other,
        };
        // The type parameters that a cref declares have made-up places.
        let counts =
            |found: &&Use| found.is_proved && !(found.kind == UseKind::Doc && matches!(found.target, Target::Local(_)));
        let (before, now) = (unit.uses(model), renamed.uses(after));
        let moved = Vec::from_iter(before.iter().map(|found| edits.moved(found.at)));
        let is_forced = self.tokens.has_possible_in(document, Span::new(unit.trivia.start, unit.span.end));
        let change = |found: &Use, to: Target| {
            let (place, from) = (self.solution.place(document, found.at), describe(model, document, found.target));
            match found.kind {
                UseKind::Implicit => format!("the code at {place} uses {from} without naming it, and no longer would"),
                _ => format!(
                    "{} at {place} would mean {} instead of {from}",
                    found.name,
                    describe(after, after.document(id), to)
                ),
            }
        };
        for (found, &at) in before.iter().zip(&moved).filter(|(found, _)| counts(found)) {
            let there = &now[now.partition_point(|it| it.at < at)..now.partition_point(|it| it.at <= at)];
            let rival = there.iter().find(|it| it.kind == found.kind).or(there.first());
            let is_kept = there.iter().any(|it| it.is_proved && it.target == expected(found));
            // What rests on a word that is left as it was is lost with it.
            let is_excused = is_forced && rival.is_none_or(|it| !it.is_proved);
            if !is_kept && !is_excused {
                // Two names that differ only in case still bind, though to nothing certain.
                let is_ambiguous = found.kind == UseKind::Declaration || there.len() > 1;
                if document.summary.language().ignores_case && is_ambiguous && there.iter().all(|it| !it.is_proved) {
                    let place = self.solution.place(document, found.at);
                    return Err(format!("{} at {place} would collide with another name in its scope", found.name));
                }
                return Err(change(found, rival.map_or(Target::Unknown, |it| it.target)));
            }
        }
        for found in now.iter().filter(counts).filter(|found| found.target != Target::Other) {
            let there =
                &before[moved.partition_point(|&at| at < found.at)..moved.partition_point(|&at| at <= found.at)];
            let is_new_name = document.summary.language().is_same_name(&found.name, &self.names.new)
                && !there.iter().any(|it| edits.starts_at(it.at));
            if (is_new_name || found.kind == UseKind::Implicit && !is_forced)
                && !there.iter().any(|it| it.is_proved && expected(it) == found.target)
            {
                let place = self.solution.place(after.document(id), found.at);
                return Err(format!(
                    "the code at {place} would come to mean {}",
                    describe(after, after.document(id), found.target)
                ));
            }
        }
        Ok(())
    }
}
