//! Finds declarations by a name that may be partial or misspelled.

use wildmatch::WildMatch;

use super::describe::name_of;
use super::selector::{is_in_source, last_word, qualified_name};
use crate::base::{HashMap, Name};
use crate::decl::{Access, MemberKind};
use crate::index::TypeId;
use crate::types::{Model, Role, Symbol};

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    AnyCase,
    Glob,
    Prefix,
    Humps,
    Substring,
    Typos(usize),
}

pub struct Query {
    name: String,
    lower: String,
    glob: Option<WildMatch>,
    /// What stands before the last dot, to be matched against the end of the container's name.
    container: Option<WildMatch>,
}

impl Query {
    pub fn new(text: &str) -> Query {
        let head = text.split('(').next().unwrap_or(text).trim();
        let name = last_word(head).trim_start_matches('@');
        let container = head.rsplit_once('.').map(|(container, _)| container.split('<').next().unwrap_or(container));
        Query {
            name: name.to_owned(),
            lower: name.to_lowercase(),
            glob: name.contains(['*', '?']).then(|| WildMatch::new_case_insensitive(name)),
            container: container.map(|container| WildMatch::new_case_insensitive(&format!("*.{container}"))),
        }
    }

    fn rank(&self, name: &str) -> Option<Rank> {
        if name == self.name {
            return Some(Rank::Exact);
        }
        if let Some(glob) = &self.glob {
            return glob.matches(name).then_some(Rank::Glob);
        }
        let lower = name.to_lowercase();
        let allowed = (self.lower.len() / 4).min(3);
        match lower.find(&self.lower).filter(|_| !self.lower.is_empty()) {
            Some(_) if lower.len() == self.lower.len() => Some(Rank::AnyCase),
            Some(0) => Some(Rank::Prefix),
            _ if fits_humps(&self.name, name) => Some(Rank::Humps),
            Some(_) if self.lower.len() >= 3 => Some(Rank::Substring),
            _ if allowed == 0 || lower.len().abs_diff(self.lower.len()) > allowed => None,
            _ => Some(strsim::osa_distance(&self.lower, &lower)).filter(|&typos| typos <= allowed).map(Rank::Typos),
        }
    }

    fn fits_container(&self, model: &Model, symbol: Symbol) -> bool {
        self.container.as_ref().is_none_or(|container| {
            let name = qualified_name(model, symbol);
            container.matches(&format!(".{}", name.rsplit_once('.').map_or("", |(container, _)| container)))
        })
    }

    /// The matches among `types`, their members and `namespaces`, best first. Typos count only if nothing else does.
    pub fn search(
        &self,
        model: &Model,
        types: &[TypeId],
        namespaces: &[Name],
        accepts: impl Fn(Symbol) -> bool,
    ) -> Vec<(Rank, Symbol)> {
        let mut ranks: HashMap<Name, Option<Rank>> = HashMap::default();
        let symbols = types.iter().flat_map(|&id| std::iter::once(Symbol::Type(id)).chain(listed_members(model, id)));
        let mut found = Vec::new();
        for symbol in symbols.chain(namespaces.iter().copied().map(Symbol::Namespace)) {
            let name = name_of(model, symbol);
            let rank = *ranks.entry(name).or_insert_with(|| self.rank(name.rsplit('.').next().unwrap_or(&name)));
            found.extend(rank.filter(|_| accepts(symbol) && self.fits_container(model, symbol)).map(|it| (it, symbol)));
        }
        if found.iter().any(|(rank, _)| *rank < Rank::Typos(0)) {
            found.retain(|(rank, _)| *rank < Rank::Typos(0));
        }
        found.sort_by_cached_key(|&(rank, symbol)| {
            let (is_external, order) = match symbol {
                Symbol::Type(id) => (!is_in_source(model, id), 0),
                Symbol::Member(id) => (!is_in_source(model, id.owner), 1),
                Symbol::Namespace(_) => (false, 2),
            };
            (rank, is_external, order, name_of(model, symbol).len())
        });
        found
    }
}

/// Those that someone wrote, or that a library offers.
fn listed_members(model: &Model, owner: TypeId) -> impl Iterator<Item = Symbol> {
    let is_listed = move |&id: &_| match model.role(id) {
        Some(role) => role != Role::Implicit,
        None if is_in_source(model, owner) => model.is_authored(id),
        None => !matches!(model.member_access(id), Access::Private | Access::Internal | Access::PrivateProtected),
    };
    model.members_of(owner).filter(is_listed).map(Symbol::Member)
}

pub fn is_constructor(model: &Model, symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Member(id) if model.member_kind(id) == MemberKind::Constructor)
}

/// Each capital starts a hump.
fn humps(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name.trim_start_matches('_');
    std::iter::from_fn(move || {
        let next = rest.char_indices().skip(1).find(|(_, c)| c.is_uppercase()).map_or(rest.len(), |(at, _)| at);
        let hump;
        (hump, rest) = rest.split_at(next);
        (!hump.is_empty()).then_some(hump)
    })
}

/// `OrdSer` and `OS` both fit `OrderService`.
fn fits_humps(query: &str, name: &str) -> bool {
    let mut available = humps(name);
    let starts = |hump: &str, start: &str| hump.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    humps(query).nth(1).is_some() && humps(query).all(|start| available.any(|hump| starts(hump, start)))
}
