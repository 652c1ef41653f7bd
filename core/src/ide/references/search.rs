//! Finds the uses of a symbol: a text search says where to look, and binding says what is there.

use indexmap::IndexSet;

use super::query::{Query, Verdict};
use crate::base::{Name, parallel};
use crate::ide::frameworks::frameworks_if_they_differ;
use crate::ide::mentions::Spellings;
use crate::ide::position::Local;
use crate::ide::source_of;
use crate::model::index::{Document, DocumentId};
use crate::model::{
    Bindings, MemberId, Model, Owner, Role, Symbol, Target, Unit, Use, UseKind, copies_of, is_compiled,
};
use crate::workspace::Snapshot;

/// A use in code, as binding finds it.
#[derive(Clone, Copy)]
pub struct Reference {
    pub document: DocumentId,
    pub at: u32,
    pub kind: UseKind,
    pub is_proved: bool,
    /// `None` between declarations.
    pub owner: Option<Owner>,
    /// Which of the symbols searched for it is a use of.
    pub symbol: Option<Symbol>,
    /// The frameworks under which it is a use, unless those are all that its project has. They are joined by `;`, so
    /// that a long list of references is quick to copy.
    pub frameworks: Name,
}

/// What a member overrides or implements, what overrides or implements it, and what a generator makes of it.
pub fn related(model: &Model, member: MemberId) -> Vec<MemberId> {
    let mut above = IndexSet::from([member]);
    above.extend(model.override_chain(member));
    above.extend(above.iter().flat_map(|&id| model.implemented(id)).collect::<Vec<_>>());
    let mut below = IndexSet::from([member]);
    let mut next = 0;
    while let Some(&id) = below.get_index(next) {
        below.extend(model.overriders(id));
        next += 1;
    }
    let source = source_of(model, Symbol::Member(member));
    let is_of_member = !model.is_generated_for_type(member) && model.role(member) != Some(Role::Implicit);
    let generated = model.members_of(member.owner).filter(|&id| {
        is_of_member
            && !model.is_generated_for_type(id)
            && model.role(id) == Some(Role::Generated)
            && source_of(model, Symbol::Member(id)) == source
    });
    let generated = generated.chain(crate::ide::generated::made_from(model, member));
    above.extend(below.into_iter().chain(generated));
    above.into_iter().skip(1).collect()
}

/// The identifiers by which markup could mention the symbol.
pub fn names_of(model: &Model, symbol: Symbol) -> Vec<Name> {
    Query::new(model, symbol).names
}

pub struct Search<'a> {
    pub model: &'a Model,
    pub bindings: &'a Bindings,
}

impl<'a> Search<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Search<'a> {
        Search { model: &snapshot.model, bindings: &snapshot.bindings }
    }

    /// Sorted by document and place. Only the documents that `is_wanted` accepts are searched.
    pub fn references(&self, symbols: &[Symbol], is_wanted: impl Fn(&Document) -> bool + Sync) -> Vec<Reference> {
        let all = (0..self.model.documents.len()).map(DocumentId::new);
        self.references_among(symbols, all.filter(|&id| is_wanted(self.model.document(id))))
    }

    /// The same, for documents that come in order.
    pub fn references_among(&self, symbols: &[Symbol], documents: impl Iterator<Item = DocumentId>) -> Vec<Reference> {
        if symbols.is_empty() {
            return Vec::new();
        }
        let model = self.model;
        let queries: Vec<Query> = symbols.iter().flat_map(|&symbol| Query::all_for(model, symbol)).collect();
        let names: Vec<Name> = queries.iter().flat_map(|query| &query.names).copied().collect();
        let signs: Vec<&str> = queries.iter().flat_map(|query| &query.signs).copied().collect();
        let spellings = Spellings::new(&names, &signs).hastily();

        // First the text says which units are worth binding.
        let mut documents = Vec::from_iter(documents);
        let mut units = self.implicit_base_calls(&queries);
        units.retain(|(id, _)| documents.binary_search(id).is_ok());
        documents.retain(|&id| !model.document(id).is_generated && queries.iter().any(|it| it.can_occur_in(model, id)));
        let scanned = parallel::map(documents, |id| (id, spellings.scan(model, self.bindings, id)));
        let mut references = Vec::new();
        for (document, mentions) in scanned {
            units.extend(mentions.units.into_iter().map(|unit| (document, unit)));
            // Code that `#if` switches off under every framework is never bound, so a word there is a possible use.
            let path = &model.document(document).path;
            let unbound = mentions.switched_off.into_iter().filter(|&(at, _)| !is_compiled(model, path, at));
            references.extend(unbound.map(|(at, name)| Reference {
                document,
                at,
                kind: UseKind::Other,
                is_proved: false,
                owner: self.bindings.unit_at(model, document, at).map(|unit| unit.owner),
                symbol: queries.iter().find(|query| query.names.contains(&name)).map(|query| query.asked),
                frameworks: Name::EMPTY,
            }));
        }

        // Then binding says what is there.
        let bound = parallel::map(units, |(document, unit)| self.references_in(document, unit, &queries));
        references.extend(bound.into_iter().flatten());
        self.one_for_each_place(references)
    }

    /// A file that several projects or frameworks compile is listed once, with the best that any of them can say.
    fn one_for_each_place(&self, mut references: Vec<Reference>) -> Vec<Reference> {
        let model = self.model;
        let place = |it: &Reference| (&model.document(it.document).path, it.at);
        references.sort_by_key(|it| (place(it), it.kind == UseKind::Implicit, !it.is_proved, it.document));
        let best = |alike: &[Reference]| {
            let mut best = alike[0];
            if is_compiled(model, place(&best).0, best.at) {
                let found_in = alike.iter().map(|it| model.document(it.document).assembly);
                best.frameworks = Name::new(&frameworks_if_they_differ(model, found_in).join(";"));
            }
            best
        };
        references.chunk_by(|a, b| place(a) == place(b)).map(best).collect()
    }

    fn references_in(&self, document: DocumentId, unit: &Unit, queries: &[Query]) -> Vec<Reference> {
        let mut references = Vec::new();
        for found in unit.uses(self.model).iter() {
            let verdicts = queries.iter().map(|query| (query.judge(self.model, document, found), query.asked));
            if let Some((verdict, symbol)) = verdicts.min_by_key(|(verdict, _)| *verdict)
                && verdict != Verdict::No
            {
                references.push(Reference {
                    document,
                    at: found.at,
                    kind: found.kind,
                    is_proved: verdict == Verdict::Proved,
                    owner: Some(unit.owner),
                    symbol: Some(symbol),
                    frameworks: Name::EMPTY,
                });
            }
        }
        references
    }

    /// The headers and constructors of derived types, which call a base's constructor without a word.
    fn implicit_base_calls(&self, queries: &[Query]) -> Vec<(DocumentId, &'a Unit)> {
        let model = self.model;
        let mut places = Vec::new();
        for query in queries.iter().filter(|query| query.is_constructor) {
            let Symbol::Member(constructor) = query.symbol else { continue };
            for id in model.derived_types(constructor.owner).into_iter().chain([constructor.owner]) {
                places.extend(model.authored_parts(id).map(|part| model.part_place(part)));
                let constructors = model.members_named(id, Name::new(".ctor")).filter(|&it| model.is_authored(it));
                places.extend(constructors.filter_map(|it| model.member_place(it)));
            }
        }
        let mut units = Vec::new();
        for place in places {
            let document = place.part.document;
            units.extend(self.bindings.unit_at(model, document, place.name_at).map(|unit| (document, unit)));
        }
        units
    }

    /// The uses of a local or a parameter, named arguments aside.
    pub fn local_references(&self, local: &Local) -> Vec<Reference> {
        let copies = copies_of(self.model, &self.model.document(local.document).path);
        self.one_for_each_place(copies.flat_map(|document| self.local_references_in(document, local)).collect())
    }

    fn local_references_in(&self, document: DocumentId, local: &Local) -> Vec<Reference> {
        let model = self.model;
        let is_it = |found: &Use| match found.target {
            Target::Local(at) => at == local.at && found.kind != UseKind::Declaration,
            Target::Parameter(member, position) => {
                model.member_decl(member).parameters.get(usize::from(position)).is_some_and(|p| p.at == local.at)
            }
            _ => false,
        };
        let text = model.document(document).summary.text.as_str();
        let units =
            self.bindings.units(model, document).iter().filter(|unit| unit.span.of(text).contains(local.name.as_str()));
        let of_unit = |unit: &'a Unit| {
            unit.uses(model).into_each().filter(is_it).map(move |found| Reference {
                document,
                at: found.at,
                kind: found.kind,
                is_proved: found.is_proved,
                owner: Some(unit.owner),
                symbol: None,
                frameworks: Name::EMPTY,
            })
        };
        units.flat_map(of_unit).collect()
    }
}
