//! Finds the uses of a symbol: a text search says where to look, and binding says what is there.

use indexmap::IndexSet;

use crate::base::{Name, parallel};
use crate::decl::{Access, MemberKind};
use crate::ide::mentions::{Mentions, Spellings};
use crate::ide::position::Local;
use crate::ide::source_of;
use crate::lang;
use crate::model::index::{Document, DocumentId};
use crate::model::{Bindings, MemberId, Model, Owner, Role, Symbol, Target, Unit, Use, UseKind};
use crate::workspace::Snapshot;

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
}

/// What a member overrides or implements, what overrides or implements it, and what a generator makes of it.
pub fn related(model: &Model, member: MemberId) -> Vec<MemberId> {
    let mut above = IndexSet::from([member]);
    above.extend(model.override_chain(member));
    above.extend(above.iter().flat_map(|&id| model.implemented(id)).collect::<Vec<_>>());
    let (mut below, mut next) = (IndexSet::from([member]), 0);
    while let Some(&id) = below.get_index(next) {
        below.extend(model.overriders(id));
        next += 1;
    }
    let source = source_of(model, Symbol::Member(member));
    let generated = model
        .members_of(member.owner)
        .filter(|&id| model.role(id) == Some(Role::Generated) && source_of(model, Symbol::Member(id)) == source);
    above.extend(below.into_iter().chain(generated));
    above.into_iter().skip(1).collect()
}

/// How the uses of one symbol look.
struct Query {
    symbol: Symbol,
    /// What its uses are reported as: itself, or what it is compiled from.
    asked: Symbol,
    /// The identifiers that may stand for it.
    names: Vec<Name>,
    /// Text that every use without a name has in its member. An empty one matches every member.
    signs: Vec<&'static str>,
    is_constructor: bool,
    is_extension: bool,
}

impl Query {
    fn new(model: &Model, symbol: Symbol) -> Query {
        let spellings = |name: Name| {
            let all = model.index.spellings(name);
            all.iter()
                .copied()
                .chain(
                    all.iter()
                        .filter_map(|name| name.strip_suffix("Attribute").filter(|short| !short.is_empty()))
                        .map(Name::new),
                )
                .collect()
        };
        let mut query = Query {
            symbol,
            asked: symbol,
            names: Vec::new(),
            signs: Vec::new(),
            is_constructor: false,
            is_extension: false,
        };
        match symbol {
            Symbol::Namespace(name) => query.names = spellings(Name::new(name.rsplit('.').next().unwrap_or(""))),
            Symbol::Type(id) => query.names = spellings(model.index.ty(id).name),
            Symbol::Member(id) => {
                let decl = model.member_decl(id);
                query.is_constructor = decl.kind == MemberKind::Constructor;
                query.is_extension =
                    decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this);
                query.names =
                    if query.is_constructor { spellings(model.index.ty(id.owner).name) } else { vec![decl.name] };
                for frontend in lang::ALL {
                    query.signs.extend(frontend.signs(model, id));
                    query.names.extend(frontend.other_name(model, id));
                }
            }
        }
        query
    }

    /// `Some(true)` if the use is proved to be of the symbol, `Some(false)` if it may be.
    fn judge(&self, found: &Use) -> Option<bool> {
        let is_member = matches!(self.symbol, Symbol::Member(_));
        let could_be = match (found.target, found.kind) {
            (Target::Symbol(symbol), _) => return (symbol == self.symbol).then_some(found.is_proved),
            (Target::Unknown, _) if self.is_constructor && found.name == ".ctor" => return Some(false),
            (Target::Unknown, UseKind::Type) => !is_member || self.is_constructor,
            (Target::Unknown, UseKind::Other | UseKind::Doc) => true,
            (Target::Unknown, _) => is_member,
            (Target::UnknownExtension, _) => self.is_extension,
            _ => false,
        };
        (could_be && self.names.contains(&found.name)).then_some(false)
    }

    /// Whether code in the document could name the symbol at all.
    fn can_occur_in(&self, model: &Model, id: DocumentId, document: &Document) -> bool {
        let (owner, is_private) = match self.symbol {
            Symbol::Namespace(_) => return true,
            Symbol::Type(id) => (id, model.index.ty(id).access == Access::Private),
            Symbol::Member(member) => (member.owner, model.member_access(member) == Access::Private),
        };
        let (entry, user) = (model.index.ty(owner), model.index.assembly(document.assembly));
        let is_visible = user.sees[entry.assembly.index()]
            || user.extern_aliases.iter().any(|(_, assembly)| *assembly == entry.assembly);
        // A documentation comment may name what code cannot.
        let is_inside =
            || model.index.enclosing(owner).any(|ty| model.index.ty(ty).parts.iter().any(|part| part.document == id));
        is_visible && (!is_private || is_inside() || document.assembly == entry.assembly && self.signs.is_empty())
    }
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
        let model = self.model;
        let queries: Vec<Query> = symbols
            .iter()
            .flat_map(|&asked| {
                std::iter::once(asked)
                    .chain(model.compiled_forms(asked))
                    .map(move |form| Query { asked, ..Query::new(model, form) })
            })
            .collect();
        let spellings = Spellings::new(
            &Vec::from_iter(queries.iter().flat_map(|query| &query.names).copied()),
            &Vec::from_iter(queries.iter().flat_map(|query| &query.signs).copied()),
        )
        .hastily();
        let documents = model.documents.iter().enumerate().map(|(at, document)| (DocumentId::new(at), document));
        let documents = documents.filter(|(_, document)| !document.is_generated && is_wanted(document));
        let documents = documents
            .filter(|&(id, document)| queries.iter().any(|query| query.can_occur_in(model, id, document)))
            .map(|(id, _)| id);
        let scanned = parallel::map(documents.collect(), |id| (id, spellings.scan(model, self.bindings, id)));

        let (mut references, mut units) = (Vec::new(), self.implicit_base_calls(&queries));
        units.retain(|(id, _)| is_wanted(model.document(*id)));
        for (id, Mentions { switched_off, units: found }) in scanned {
            references.extend(switched_off.into_iter().map(|(at, name)| Reference {
                document: id,
                at,
                kind: UseKind::Other,
                is_proved: false,
                owner: self.bindings.unit_at(model, id, at).map(|unit| unit.owner),
                symbol: queries.iter().find(|query| query.names.contains(&name)).map(|query| query.asked),
            }));
            units.extend(found.into_iter().map(|unit| (id, unit)));
        }
        let bound = parallel::map(units, |(document, unit)| {
            let judge = |found: &Use| {
                let is_guess = matches!(found.target, Target::Unknown | Target::UnknownExtension);
                let verdicts = queries.iter().filter_map(|query| {
                    let is_proved = query.judge(found)?;
                    (!is_guess || model.frontend(document).may_mean(model, document, found, query.symbol))
                        .then_some((is_proved, query.asked))
                });
                let (is_proved, symbol) = verdicts.min_by_key(|&(is_proved, _)| !is_proved)?;
                Some(Reference {
                    document,
                    at: found.at,
                    kind: found.kind,
                    is_proved,
                    owner: Some(unit.owner),
                    symbol: Some(symbol),
                })
            };
            unit.uses(model).iter().filter_map(judge).collect::<Vec<_>>()
        });
        references.extend(bound.into_iter().flatten());
        // A file that several projects compile is listed once, with the best that any of them can say.
        references.sort_by_key(|r| (&model.document(r.document).path, r.at, r.kind == UseKind::Implicit, !r.is_proved));
        references.dedup_by_key(|r| (&model.document(r.document).path, r.at));
        references
    }

    /// The headers and constructors of derived types, which call a base's constructor without a word.
    fn implicit_base_calls(&self, queries: &[Query]) -> Vec<(DocumentId, &'a Unit)> {
        let model = self.model;
        let owners = queries.iter().filter_map(|query| {
            if let (Symbol::Member(id), true) = (query.symbol, query.is_constructor) { Some(id.owner) } else { None }
        });
        let derived = owners.flat_map(|owner| model.derived_types(owner).into_iter().chain([owner]));
        let places = derived.flat_map(|id| {
            let headers = model.authored_parts(id).map(|part| model.part_place(part));
            headers.chain(
                model
                    .members_named(id, Name::new(".ctor"))
                    .filter(|&member| model.is_authored(member))
                    .filter_map(|member| model.member_place(member)),
            )
        });
        places
            .filter_map(|place| {
                Some((place.part.document, self.bindings.unit_at(model, place.part.document, place.name_at)?))
            })
            .collect()
    }

    /// The uses of a local or a parameter, named arguments aside.
    pub fn local_references(&self, local: &Local) -> Vec<Reference> {
        let (model, document) = (self.model, local.document);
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
            })
        };
        units.flat_map(of_unit).collect()
    }
}
