//! The labels of record expressions and patterns.

use super::Binder;
use crate::bind::{Target, UseKind};
use crate::decl::TypePath;
use crate::decl::fsharp::Form;
use crate::index::TypeId;
use crate::syntax::fsharp::Kind;
use crate::types::fsharp::Wanted;
use crate::types::{Symbol, Ty};

impl Binder<'_> {
    /// Each dotted name before an `=` that starts an element of the braces, the first of which is at `first`.
    fn labels_from(&mut self, first: usize, closer: usize) -> Vec<TypePath> {
        let (tokens, column) = (self.tokens, self.tokens.column(first));
        let starts_element = |&at: &usize| {
            at == first || tokens.is(at - 1, b';') || tokens.get(at).indent.is_some_and(|indent| indent <= column)
        };
        let mut labels = Vec::new();
        for at in tokens.outer(first..closer).filter(starts_element) {
            let end = tokens.path_end(at);
            match tokens.path(at..end, 0).filter(|_| tokens.is(end, b'=')) {
                Some((path, _)) => {
                    labels.push(path);
                    self.labels.insert(at, end + 1);
                }
                // It is a computation expression.
                None if at == first => break,
                None => {}
            }
        }
        labels
    }

    pub(super) fn record_expression(&mut self, opener: usize) {
        let (tokens, closer) = (self.tokens, self.tokens.after(opener) - 1);
        let is_anonymous = tokens.is(opener + 1, b'|');
        let first = opener + 1 + usize::from(is_anonymous);
        let is_value =
            |&at: &usize| tokens.kind(at) != Kind::Keyword && !tokens.is(at, b'=') || tokens.keyword(at) == "with";
        let with = tokens.outer(first..closer).take_while(is_value).find(|&at| tokens.keyword(at) == "with");
        let labels = self.labels_from(with.map_or(first, |with| with + 1), closer);
        if is_anonymous || labels.is_empty() {
            return;
        }
        let source =
            with.filter(|&with| with == first + 1).and_then(|_| self.local(tokens.name(first), tokens.start(first)));
        let known = source.and_then(|local| local.ty.id());
        if let Some(id) = self
            .record_labels(&labels, known, with.is_none(), UseKind::Write)
            .filter(|&id| self.model.index.ty(id).arity == 0)
        {
            self.note_type(opener..closer + 1, Ty::plain(id));
        }
    }

    pub(super) fn record_pattern(&mut self, opener: usize) {
        let labels = self.labels_from(opener + 1, self.tokens.after(opener) - 1);
        self.record_labels(&labels, None, false, UseKind::Read);
    }

    /// The record is proved by a qualified label, or by being the only one that has them all.
    fn record_labels(
        &mut self,
        labels: &[TypePath],
        mut known: Option<TypeId>,
        is_complete: bool,
        kind: UseKind,
    ) -> Option<TypeId> {
        let (model, mut fields) = (self.model, Vec::new());
        for path in labels {
            let here = self.here(path.segments[0].at);
            let found = if path.segments.len() > 1 { here.resolve(path, Wanted::Field) } else { Vec::new() };
            let qualifiers = found
                .iter()
                .take_while(|symbol| !matches!(symbol, Symbol::Member(_)))
                .count()
                .min(path.segments.len() - 1);
            path.segments
                .iter()
                .zip(&found[..qualifiers])
                .for_each(|(segment, &symbol)| self.record_symbol(segment, symbol, kind, &Ty::Unknown));
            known = match found.last() {
                Some(Symbol::Member(field)) => Some(field.owner),
                Some(&Symbol::Type(id)) => model.expanded(Ty::plain(id)).id(),
                _ => known,
            };
            fields.push(&path.segments[qualifiers]);
            // `Address.City = ...` updates a record within the record.
            path.segments[qualifiers + 1..].iter().for_each(|segment| self.record_unknown(segment, kind));
        }
        let field_of = |id, name| {
            model.members_named(id, name).find(|&it| model.form(Symbol::Member(it)) == Some(Form::RecordField))
        };
        let fits = |&id: &TypeId| {
            let count = model.type_decl(id).parameters.as_ref().map_or(0, |all| all.len());
            fields.iter().all(|field| field_of(id, field.name).is_some()) && (!is_complete || count == fields.len())
        };
        let first = fields.first()?;
        let all = self.here(first.at).record_fields(first.name).into_iter().map(|field| field.owner);
        let records = known.filter(fits).map_or_else(|| Vec::from_iter(all.filter(fits)), |id| vec![id]);
        for field in &fields {
            for member in records.iter().filter_map(|&id| field_of(id, field.name)) {
                self.record(
                    (field.name, field.at),
                    Target::Symbol(Symbol::Member(member)),
                    kind,
                    records.len() == 1,
                    &model.signature(member).ty,
                );
            }
            if records.is_empty() {
                self.record_unknown(field, kind);
            }
        }
        records.first().copied().filter(|_| records.len() == 1)
    }
}
