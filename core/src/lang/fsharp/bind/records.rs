//! The labels of record expressions and patterns.

use std::ops::Range;

use super::Binder;
use super::typing::{Expected, closed};
use crate::base::{Name, Span};
use crate::decl::{Segment, TypePath};
use crate::lang::fsharp::items::Form;
use crate::lang::fsharp::scope::Wanted;
use crate::lang::fsharp::syntax::Kind;
use crate::model::index::TypeId;
use crate::model::{MemberId, Symbol, Target, Ty, UseKind};

/// `Label = value`
struct Entry {
    first: usize,
    label: TypePath,
    value: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Site {
    Construction,
    Copy,
    Pattern,
}

impl Binder<'_> {
    /// Empty if the range does not start with one.
    fn record_entries(&self, range: Range<usize>) -> Vec<Entry> {
        let (tokens, mut entries) = (self.tokens, Vec::<Entry>::new());
        for entry in tokens.entries(range) {
            let end = tokens.path_end(entry.start);
            let label = tokens.path(entry.start..end, 0).filter(|_| tokens.is(end, b'=') && end < entry.end);
            match (label, entries.last_mut()) {
                (Some((label, _)), _) => entries.push(Entry { first: entry.start, label, value: end + 1..entry.end }),
                (None, Some(last)) => last.value.end = entry.end,
                (None, None) if tokens.keyword(entry.start) == "inherit" => {}
                (None, None) => break,
            }
        }
        entries
    }

    /// Where `with` stands in `{ source with ... }`.
    fn copy_keyword(&self, inside: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let is_in_source = |&at: &usize| tokens.kind(at) != Kind::Keyword && !tokens.is(at, b'=');
        tokens.outer(inside).find(|at| !is_in_source(at)).filter(|&at| tokens.keyword(at) == "with")
    }

    /// False if the braces hold something else.
    pub(super) fn record_expression(&mut self, opener: usize) -> bool {
        let (tokens, inside) = (self.tokens, self.tokens.inside(opener));
        let is_anonymous = tokens.is(opener + 1, b'|');
        let with = self.copy_keyword(inside.clone());
        let entries =
            self.record_entries(with.map_or(inside.start + usize::from(is_anonymous), |at| at + 1)..inside.end);
        self.labels.extend(entries.iter().map(|entry| (entry.first, entry.value.start)));
        if with.is_none() && !is_anonymous {
            self.construction(opener, &entries, None);
        }
        !entries.is_empty()
    }

    /// The labels of a copy are bound at its `with`, when the type of its source is known.
    pub(super) fn record_copy(&mut self, with: usize) {
        let (tokens, Some(&(opener, _))) = (self.tokens, self.brackets.last()) else { return };
        let inside = tokens.inside(opener);
        if tokens.is(opener, b'{') && !tokens.is(opener + 1, b'|') && self.copy_keyword(inside.clone()) == Some(with) {
            let entries = self.record_entries(with + 1..inside.end);
            self.construction(opener, &entries, Some(self.type_of(inside.start..with)));
        }
    }

    fn construction(&mut self, opener: usize, entries: &[Entry], source: Option<Ty>) {
        let range = opener..self.tokens.after(opener);
        let expected = self.types.expected_at(opener).filter(|it| it.0 == range.end).map(|it| it.1);
        let (site, context) = match source {
            None => (Site::Construction, expected),
            Some(Ty::Unknown) => (Site::Copy, expected.filter(|it| matches!(it, Expected::Type(_)))),
            Some(source) => (Site::Copy, Some(Expected::Type(source))),
        };
        let (record, types) = self.record_labels(entries, site, context);
        if let Some(id) = record.id() {
            let place = (self.model.index.ty(id).name, self.tokens.start(opener));
            self.record(place, Target::Symbol(Symbol::Type(id)), UseKind::Implicit, true, &record);
        }
        entries.iter().zip(types).for_each(|(entry, ty)| self.expect(entry.value.clone(), Expected::Type(ty)));
        self.types.note(range, record);
    }

    pub(super) fn record_pattern(&mut self, inside: Range<usize>, scope: Span, ty: &Ty) {
        let entries = self.record_entries(inside);
        let types = self.record_labels(&entries, Site::Pattern, Some(Expected::Type(ty.clone()))).1;
        entries.into_iter().zip(types).for_each(|(entry, ty)| self.pattern(entry.value, scope, &ty));
    }

    fn field_of(&self, id: TypeId, name: Name) -> Option<MemberId> {
        let model = self.model;
        let is_field = |&it: &MemberId| matches!(model.form(Symbol::Member(it)), Some(Form::RecordField | Form::Field));
        model.members_named(id, name).find(is_field).map(|it| model.canonical(it))
    }

    /// Records the qualifiers of a label. Returns the record that they name, and the segments after them.
    fn qualified<'p>(&mut self, label: &'p TypePath) -> (Option<TypeId>, &'p [Segment]) {
        let here = self.here(label.segments[0].at);
        let found = if label.segments.len() > 1 { here.resolve(label, Wanted::Field) } else { Vec::new() };
        let count =
            found.iter().take_while(|it| !matches!(it, Symbol::Member(_))).count().min(label.segments.len() - 1);
        let record = match found.last() {
            Some(Symbol::Member(field)) => Some(field.owner),
            Some(&Symbol::Type(id)) => self.model.expanded(Ty::plain(id)).id(),
            _ => None,
        };
        // In `Address.City = ...` the field comes before a type of its name, unless that has the rest.
        let Some(record) = record.filter(|&id| self.field_of(id, label.segments[count].name).is_some()) else {
            return (None, &label.segments);
        };
        let qualifiers = label.segments.iter().zip(&found[..count]);
        qualifiers.for_each(|(segment, &symbol)| self.record_symbol(segment, symbol, UseKind::Type, &Ty::Unknown));
        (Some(record), &label.segments[count..])
    }

    /// The record is proved by its context, by a qualified label, or by being the only one that has them all. Returns its
    /// type and those of the entries.
    fn record_labels(&mut self, entries: &[Entry], site: Site, context: Option<Expected>) -> (Ty, Vec<Ty>) {
        let (model, kind) = (self.model, if site == Site::Pattern { UseKind::Read } else { UseKind::Write });
        let (named, paths): (Vec<_>, Vec<_>) = entries.iter().map(|entry| self.qualified(&entry.label)).unzip();
        let Some(first) = paths.first().map(|path| &path[0]) else { return (Ty::Unknown, Vec::new()) };
        let has_all = |&id: &TypeId| paths.iter().all(|path| self.field_of(id, path[0].name).is_some());
        let fits = |id: &TypeId| {
            let count = model.type_decl(*id).parameters.as_ref().map_or(0, |all| all.len());
            has_all(id) && (site != Site::Construction || count == paths.len())
        };
        let expected = if let Some(Expected::Type(ty)) = &context { ty.clone() } else { Ty::Unknown };
        // A constructor sets the `val` fields of its own class in the same way.
        let is_constructor =
            self.scope.member.is_some_and(|it| model.form(Symbol::Member(it)) == Some(Form::Constructor));
        let own = self.scope.ty.filter(|_| is_constructor);
        let here = self.here(first.at);
        let latest = here.records_in_scope(first.name).into_iter().find(fits);
        let by_scope = latest.filter(|_| matches!(context, Some(Expected::Anything)));
        let known = named.into_iter().flatten().chain(expected.id()).chain(own).chain(by_scope).find(has_all);
        let all = here.record_fields(first.name).into_iter().map(|field| field.owner);
        let records = known.map_or_else(|| Vec::from_iter(all.filter(fits)), |id| vec![id]);
        // One that is not in scope may as well be a package's.
        let proved = known.or(latest.filter(|_| records.len() == 1));
        let record = match proved {
            Some(_) if expected.id() == proved => expected,
            Some(id) => Ty::Named(id, vec![Ty::Unknown; model.index.ty(id).arity].into()),
            None => Ty::Unknown,
        };
        let types = paths.iter().map(|path| {
            let mut owners =
                Vec::from_iter(records.iter().map(|&id| if proved.is_some() { record.clone() } else { Ty::plain(id) }));
            for segment in *path {
                let field = |owner: &Ty| Some((self.field_of(owner.id()?, segment.name)?, owner.clone()));
                let fields = Vec::from_iter(owners.iter().filter_map(field));
                owners =
                    fields.iter().map(|(id, owner)| closed(&model.signature(*id).ty.seen_through(owner))).collect();
                for (&(id, _), ty) in fields.iter().zip(&owners) {
                    self.record(
                        (segment.name, segment.at),
                        Target::Symbol(Symbol::Member(id)),
                        kind,
                        proved.is_some(),
                        ty,
                    );
                }
                if fields.is_empty() {
                    self.record_unknown(segment, kind);
                }
            }
            owners.pop().filter(|_| proved.is_some()).unwrap_or_default()
        });
        let types = types.collect();
        (record, types)
    }
}
