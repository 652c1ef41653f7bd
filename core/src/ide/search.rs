//! Finds declarations by a name that may be partial or misspelled.

use wildmatch::WildMatch;

use super::describe::name_of;
use super::parameter_match::without_arguments;
use super::selector::{container_name, is_in_source, last_word};
use crate::base::{HashMap, Name};
use crate::decl::{Access, MemberKind};
use crate::model::index::TypeId;
use crate::model::{Model, Role, Symbol};

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    AnyCase,
    Glob,
    Prefix,
    Humps,
    Substring,
    Typos(usize),
    LowerHumps,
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
        let name = last_word(text).trim_start_matches('@');
        let head = without_arguments(text.split('(').next().unwrap_or(text).trim());
        let container = head.rsplit_once('.').and_then(|(container, _)| container.rsplit([':', ' ']).next());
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
        let found_at = if self.lower.is_empty() { None } else { lower.find(&self.lower) };
        match found_at {
            Some(_) if lower.len() == self.lower.len() => Some(Rank::AnyCase),
            Some(0) => Some(Rank::Prefix),
            _ if fits_humps(&self.name, name) => Some(Rank::Humps),
            // One or two letters are part of too many names to mean anything.
            Some(_) if self.lower.len() >= 3 => Some(Rank::Substring),
            _ => self.guess(name, &lower),
        }
    }

    fn guess(&self, name: &str, lower: &str) -> Option<Rank> {
        let allowed = (self.lower.len() / 4).min(3);
        if allowed > 0 && lower.len().abs_diff(self.lower.len()) <= allowed {
            let typos = strsim::osa_distance(&self.lower, lower);
            if typos <= allowed {
                return Some(Rank::Typos(typos));
            }
        }
        let may_be_humps = self.name == self.lower && self.name.len() >= 4;
        if may_be_humps && fits_lower_humps(&self.name, name) { Some(Rank::LowerHumps) } else { None }
    }

    fn fits_container(&self, model: &Model, symbol: Symbol) -> bool {
        self.container
            .as_ref()
            .is_none_or(|container| container.matches(&format!(".{}", container_name(model, symbol))))
    }

    /// The matches among `types`, their members and `namespaces`, best first. Guesses count only if nothing else does.
    pub fn search(
        &self,
        model: &Model,
        types: &[TypeId],
        namespaces: &[Name],
        accepts: impl Fn(Symbol) -> bool,
    ) -> Vec<Symbol> {
        let mut ranks: HashMap<Name, Option<Rank>> = HashMap::default();
        let symbols = types.iter().flat_map(|&id| std::iter::once(Symbol::Type(id)).chain(listed_members(model, id)));
        let mut found = Vec::new();
        for symbol in symbols.chain(namespaces.iter().copied().map(Symbol::Namespace)) {
            let name = name_of(model, symbol);
            let rank = *ranks.entry(name).or_insert_with(|| self.rank(name.rsplit('.').next().unwrap_or(&name)));
            if let Some(rank) = rank
                && accepts(symbol)
                && self.fits_container(model, symbol)
            {
                found.push((rank, symbol));
            }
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
        found.into_iter().map(|(_, symbol)| symbol).collect()
    }
}

/// Those that someone wrote, or that a library offers.
pub fn listed_members(model: &Model, owner: TypeId) -> impl Iterator<Item = Symbol> {
    let is_listed = move |&id: &_| match model.role(id) {
        Some(role) => role != Role::Implicit && !model.is_generated_for_type(id) && model.canonical(id) == id,
        None if is_in_source(model, owner) => model.is_authored(id) && model.canonical(id) == id,
        None => !matches!(model.member_access(id), Access::Private | Access::Internal | Access::PrivateProtected),
    };
    model.members_of(owner).filter(is_listed).map(Symbol::Member).filter(|&member| model.as_written(member) == member)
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
        if hump.is_empty() { None } else { Some(hump) }
    })
}

/// `ordser` fits `OrderService`: it is made of the starts of the first humps.
fn fits_lower_humps(query: &str, name: &str) -> bool {
    let query = query.as_bytes();
    // The lengths of the query that the humps so far can spell.
    let mut reached = vec![0];
    humps(name).any(|hump| {
        let shared = |at: usize| hump.bytes().zip(&query[at..]).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        reached = reached.iter().flat_map(|&at| at + 1..=at + shared(at)).collect();
        reached.sort();
        reached.dedup();
        reached.last() == Some(&query.len())
    })
}

/// `OrdSer` and `OS` both fit `OrderService`.
fn fits_humps(query: &str, name: &str) -> bool {
    let mut available = humps(name);
    let starts = |hump: &str, start: &str| hump.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    humps(query).nth(1).is_some() && humps(query).all(|start| available.any(|hump| starts(hump, start)))
}
