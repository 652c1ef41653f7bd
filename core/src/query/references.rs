//! Finds the uses of a symbol: a text search says where to look, and binding says what is there.

use indexmap::IndexSet;
use memchr::memmem::Finder;

use super::position::Local;
use crate::base::{Name, Span, parallel};
use crate::bind::{Bindings, Owner, Target, Unit, Use, UseKind};
use crate::decl::{Access, MemberKind};
use crate::index::{Document, DocumentId};
use crate::syntax;
use crate::types::{MemberId, Model, Role, Symbol};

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
    let source = super::source_of(model, Symbol::Member(member));
    let generated = model
        .members_of(member.owner)
        .filter(|&id| model.role(id) == Some(Role::Generated) && super::source_of(model, Symbol::Member(id)) == source);
    above.extend(below.into_iter().chain(generated));
    above.into_iter().skip(1).collect()
}

/// How the uses of one symbol look.
struct Query {
    symbol: Symbol,
    /// The identifiers that may stand for it.
    names: Vec<Name>,
    /// Text that every use without a name has in its member. An empty one matches every member.
    signs: &'static [&'static str],
    is_constructor: bool,
    is_extension: bool,
}

fn signs_of(kind: MemberKind, name: &str) -> &'static [&'static str] {
    match (kind, name) {
        (MemberKind::Constructor, _) => &["new(", "new (", "base(", "base (", "this(", "this ("],
        (MemberKind::Operator | MemberKind::Conversion, _) | (_, "Deconstruct") => &[""],
        (MemberKind::Indexer, _) => &["["],
        (_, "GetEnumerator" | "GetAsyncEnumerator" | "MoveNext" | "MoveNextAsync" | "Current") => &["foreach", ".."],
        (_, "Dispose" | "DisposeAsync") => &["using", "foreach"],
        (_, "GetAwaiter" | "GetResult" | "IsCompleted") => &["await"],
        (_, "Add") => &["new", "["],
        (_, "Length" | "Count" | "Slice") => &["^", "..", "is [", "case [", "or [", "not [", "] =>"],
        (_, "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Cast") => &["from "],
        (_, "OrderBy" | "OrderByDescending" | "ThenBy" | "ThenByDescending") => &["orderby"],
        _ => &[],
    }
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
        let mut query = Query { symbol, names: Vec::new(), signs: &[], is_constructor: false, is_extension: false };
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
                query.signs = signs_of(decl.kind, &decl.name);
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

/// Where `finder`'s word stands on its own in `text`.
pub fn whole_words<'t>(text: &'t str, finder: &'t Finder) -> impl Iterator<Item = u32> + 't {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = move |&at: &usize| {
        !text[..at].ends_with(is_in_word) && !text[at + finder.needle().len()..].starts_with(is_in_word)
    };
    finder.find_iter(text.as_bytes()).filter(is_whole).map(|at| at as u32)
}

fn has_escaped_name(text: &str) -> bool {
    let mut escapes = memchr::memchr_iter(b'\\', text.as_bytes())
        .filter(|&at| matches!(text.as_bytes().get(at + 1), Some(b'u' | b'U')));
    // One in a literal has a quote before it on its line.
    escapes.any(|at| !text[..at].rsplit(['\n', '\r']).next().is_some_and(|line| line.contains(['"', '\''])))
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
    /// Sorted by document and place. Only the documents that `is_wanted` accepts are searched.
    pub fn references(&self, symbols: &[Symbol], is_wanted: impl Fn(&Document) -> bool + Sync) -> Vec<Reference> {
        let model = self.model;
        let queries: Vec<Query> = symbols.iter().map(|&symbol| Query::new(model, symbol)).collect();
        let names: IndexSet<Name> = queries.iter().flat_map(|query| &query.names).copied().collect();
        let signs: IndexSet<&str> = queries.iter().flat_map(|query| query.signs).copied().collect();
        let words: Vec<(Name, Finder)> = names.iter().map(|&name| (name, Finder::new(name.as_str()))).collect();
        let signs: Vec<Finder> = signs.iter().map(Finder::new).collect();
        let documents = model.documents.iter().enumerate().map(|(at, document)| (DocumentId::new(at), document));
        let documents = documents.filter(|(_, document)| !document.is_generated && is_wanted(document));
        let documents = documents
            .filter(|&(id, document)| queries.iter().any(|query| query.can_occur_in(model, id, document)))
            .map(|(id, _)| id);
        let scanned = parallel::map(documents.collect(), |id| (id, self.scan(id, &queries, &words, &signs)));

        let (mut references, mut units) = (Vec::new(), self.implicit_base_calls(&queries));
        units.retain(|(id, _)| is_wanted(model.document(*id)));
        for (id, (switched_off, found)) in scanned {
            references.extend(switched_off);
            units.extend(found.into_iter().map(|unit| (id, unit)));
        }
        let bound = parallel::map(units, |(document, unit)| {
            let judge = |found: &Use| {
                let verdicts = queries.iter().filter_map(|query| Some((query.judge(found)?, query.symbol)));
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

    /// The possible uses in code that `#if` switches off, and the units that have to be bound.
    fn scan(
        &self,
        id: DocumentId,
        queries: &[Query],
        words: &[(Name, Finder)],
        signs: &[Finder],
    ) -> (Vec<Reference>, Vec<&'a Unit>) {
        let (model, summary) = (self.model, &self.model.document(id).summary);
        let (code, mut switched_off, mut units) = (summary.code(), Vec::new(), Vec::<&Unit>::new());
        let unit_at = |at| self.bindings.unit_at(model, id, at);
        for (name, finder) in words {
            let mut last_seen = 0;
            for at in whole_words(code.text, finder) {
                if let Some(&span) = summary.inactive.iter().find(|span| span.start <= at && at < span.end) {
                    let line = summary.text.line_span(summary.text.line_of(at)).unwrap_or(span);
                    let is_code = syntax::words_in(syntax::Code::plain(code.text), line)
                        .iter()
                        .any(|word| word.start <= at && at < word.end);
                    let symbol = queries.iter().find(|query| query.names.contains(name)).map(|query| query.symbol);
                    let owner = unit_at(at).map(|unit| unit.owner);
                    switched_off.extend(is_code.then_some(Reference {
                        document: id,
                        at,
                        kind: UseKind::Other,
                        is_proved: false,
                        owner,
                        symbol,
                    }));
                } else if let Some(unit) = unit_at(at).filter(|_| at >= last_seen) {
                    last_seen = unit.span.end;
                    // Lexing costs far less than parsing, and most words in comments and strings are no uses.
                    let is_mentioned = || {
                        syntax::words_in(code, unit.span)
                            .iter()
                            .any(|word| word.of(code.text).trim_start_matches('@') == name.as_str())
                    };
                    let in_cref = || {
                        syntax::crefs(code, unit.trivia).iter().any(|cref| cref.of(code.text).contains(name.as_str()))
                    };
                    units.extend((unit.is_bound() || is_mentioned() || in_cref()).then_some(unit));
                }
            }
        }
        // An identifier may be spelled with escapes, which no text search finds.
        let has_escapes = has_escaped_name(code.text);
        if !signs.is_empty() || has_escapes {
            let has_sign = |unit: &&Unit| {
                let text = Span::new(unit.trivia.start, unit.span.end).of(code.text);
                signs.iter().any(|sign| sign.find(text.as_bytes()).is_some()) || has_escapes && has_escaped_name(text)
            };
            units.extend(self.bindings.units(model, id).iter().filter(has_sign));
        }
        units.sort_by_key(|unit| unit.span.start);
        units.dedup_by_key(|unit| unit.span);
        (switched_off, units)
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
