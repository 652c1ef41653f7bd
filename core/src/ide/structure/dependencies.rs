//! Which types and namespaces use which, from proved uses alone.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::sites::{Site, listed_documents, sites_in};
use crate::base::{HashMap, HashSet, Name, parallel};
use crate::ide::references::Search;
use crate::ide::selector::type_of;
use crate::ide::{declared_types, frameworks, source_of};
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Model, Owner, Symbol, Target, UseKind};

/// All the uses that one node makes of another.
#[derive(Clone, Copy)]
pub struct Link {
    pub uses: usize,
    /// The first of them, within the scope if any is.
    pub document: DocumentId,
    pub at: u32,
    pub is_in_scope: bool,
}

pub type Links<N> = IndexMap<(N, N), Link>;

fn add<N: Hash + Eq>(links: &mut Links<N>, ends: (N, N), link: Link) {
    let known = links.entry(ends).or_insert(Link { uses: 0, ..link });
    let shown = if link.is_in_scope && !known.is_in_scope { link } else { *known };
    *known = Link { uses: known.uses + link.uses, ..shown };
}

/// A nested type counts as the outermost type around it, and a file that several projects compile counts once.
pub struct TypeGraph {
    /// Those with a part within the scope.
    pub types: IndexSet<TypeId>,
    pub links: Links<TypeId>,
    /// What top-level statements use, and what is used without proof.
    pub otherwise_used: HashSet<TypeId>,
}

impl TypeGraph {
    pub fn new(search: &Search, scope: &[DocumentId]) -> TypeGraph {
        let model = search.model;
        let nodes = nodes(search.model);
        let is_in_scope = |document: DocumentId| scope.binary_search(&document).is_ok();
        let of_site = |site: Site| {
            let uses = site.unit.uses(model);
            let in_code = uses.iter().filter(|found| found.kind != UseKind::Doc);
            let used = in_code.filter_map(|found| {
                let Target::Symbol(symbol) = found.target else { return None };
                Some((*nodes.get(&type_of(symbol)?)?, found.at, found.is_proved))
            });
            let mut used: Vec<_> = used.collect();
            used.dedup();
            (site.document, site.ty().and_then(|id| nodes.get(&id).copied()), used)
        };
        let mut sites = sites_in(search, &listed_documents(model));
        sites.retain(|site| site.unit.owner != Owner::Directive);
        let mut links = Links::new();
        let mut otherwise_used = HashSet::default();
        let mut seen = HashSet::default();
        for (document, from, used) in parallel::map(sites, of_site) {
            for (to, at, is_proved) in used.into_iter().filter(|&(to, ..)| Some(to) != from) {
                let (Some(from), true) = (from, is_proved) else {
                    otherwise_used.insert(to);
                    continue;
                };
                let uses = usize::from(seen.insert((&model.document(document).path, at, to)));
                add(&mut links, (from, to), Link { uses, document, at, is_in_scope: is_in_scope(document) });
            }
        }
        let in_scope = declared_types(model).filter(|&id| model.authored_parts(id).any(|it| is_in_scope(it.document)));
        TypeGraph { types: in_scope.filter_map(|id| nodes.get(&id).copied()).collect(), links, otherwise_used }
    }
}

/// The links between types, summed by namespace. Those within one namespace link it to itself.
pub fn by_namespace(model: &Model, links: impl IntoIterator<Item = ((TypeId, TypeId), Link)>) -> Links<Name> {
    let mut summed = Links::new();
    for ((from, to), link) in links {
        add(&mut summed, (model.index.ty(from).namespace, model.index.ty(to).namespace), link);
    }
    summed
}

/// For each type in source, the one that stands for it.
fn nodes(model: &Model) -> HashMap<TypeId, TypeId> {
    let mut first_at = HashMap::default();
    let node_of = |id| {
        let outermost = model.index.enclosing(id).last().unwrap_or(id);
        (id, *first_at.entry(source_of(model, Symbol::Type(outermost))).or_insert(outermost))
    };
    let mut nodes: HashMap<TypeId, TypeId> = declared_types(model).map(node_of).collect();
    // A project may reference another under a further framework of that one.
    for id in model.index.type_ids().filter(|&id| !frameworks::is_main(model, Symbol::Type(id))) {
        let main = type_of(frameworks::under_main_framework(model, Symbol::Type(id)));
        if let Some(&node) = main.and_then(|main| nodes.get(&main)) {
            nodes.insert(id, node);
        }
    }
    nodes
}
