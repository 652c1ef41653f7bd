//! Who uses each symbol of a solution, and walks from a symbol to its users and on to theirs.

use indexmap::IndexMap;

use super::sites::{Site, authored_documents, sees, sites_in};
use crate::base::{HashMap, HashSet, Name, parallel};
use crate::decl::MemberKind;
use crate::ide::call_graph::Node;
use crate::ide::conventions::{Application, Link};
use crate::ide::selector::{is_in_source, type_of};
use crate::model::index::DocumentId;
use crate::model::{Model, Owner, Symbol, Target, Ty, UseKind};

#[derive(Clone, Copy)]
pub struct User {
    pub node: Node,
    pub document: DocumentId,
    pub at: u32,
    pub is_proved: bool,
    pub convention: Option<&'static str>,
}

#[derive(Default)]
pub struct Users {
    of_symbol: HashMap<Symbol, Vec<User>>,
    of_unbound_name: HashMap<Name, Vec<User>>,
}

impl Users {
    pub fn gather(app: &Application, changed: &HashSet<Node>) -> Users {
        let (model, search) = (app.model, &app.search);
        let is_followed = |symbol| {
            type_of(symbol).is_some_and(|id| is_in_source(model, id)) || changed.contains(&Node::Symbol(symbol))
        };
        let of_site = |site: Site| {
            let node = site.node();
            let uses = site.unit.uses(model);
            let used = uses.iter().filter(|found| found.kind != UseKind::Doc).filter_map(|found| {
                let used = match found.target {
                    Target::Symbol(symbol) if is_followed(symbol) => Ok(symbol),
                    Target::Unknown => Err(found.name),
                    _ => return None,
                };
                Some((
                    used,
                    User { node, document: site.document, at: found.at, is_proved: found.is_proved, convention: None },
                ))
            });
            let linked = app.links_from(site, &Ty::Unknown).into_iter().map(|link| {
                let Link { at, is_proved, convention, .. } = link;
                (Ok(link.to), User { node, document: site.document, at, is_proved, convention: Some(convention) })
            });
            used.chain(linked).collect::<Vec<_>>()
        };
        let mut sites = sites_in(search, &authored_documents(model));
        sites.retain(|site| site.unit.owner != Owner::Directive);
        let mut users = Users::default();
        for (used, user) in parallel::map(sites, of_site).into_iter().flatten() {
            match used {
                Ok(symbol) => users.of_symbol.entry(symbol).or_default().push(user),
                Err(name) => users.of_unbound_name.entry(name).or_default().push(user),
            }
        }
        users
    }

    /// A name that did not bind counts only for what is changed itself: further out, namesakes would reach everything.
    pub fn of(&self, model: &Model, node: Node, is_changed: bool) -> Vec<User> {
        let Node::Symbol(symbol) = node else { return Vec::new() };
        let mut users: Vec<User> =
            entrances(model, symbol, is_changed).into_iter().flat_map(|it| self.naming(it)).collect();
        if is_changed {
            users.extend(self.namesakes(model, symbol));
        }
        users
    }

    /// Those that use this very symbol.
    pub fn naming(&self, symbol: Symbol) -> impl Iterator<Item = User> {
        self.of_symbol.get(&symbol).into_iter().flatten().copied()
    }

    /// Those with a name that did not bind, and that could be this symbol's.
    pub fn namesakes(&self, model: &Model, symbol: Symbol) -> Vec<User> {
        let Some(owner) = type_of(symbol) else { return Vec::new() };
        let home = model.index.ty(owner).assembly;
        let namesakes = self.of_unbound_name.get(&crate::ide::name_of(model, symbol)).into_iter().flatten();
        namesakes.filter(|it| sees(model, model.document(it.document).assembly, home)).copied().collect()
    }
}

/// The symbols whose use may run this one. A library's `Dispose` or `ToString` would lead to much of the solution.
fn entrances(model: &Model, symbol: Symbol, is_changed: bool) -> Vec<Symbol> {
    match symbol {
        Symbol::Member(id) => {
            let own = || std::iter::once(id).chain(model.override_chain(id));
            let above = own().chain(own().flat_map(|it| model.implemented(it))).skip(1);
            let above = above.filter(|it| is_in_source(model, it.owner));
            // Each variable of a field declaration has the first one's unit.
            let start = |it| model.member_place(it).map(|place| (place.part, place.extent.span.start));
            let is_shared = !is_changed && model.member_kind(id) == MemberKind::Field;
            let beside = is_shared.then(|| model.members_of(id.owner).filter(|&it| start(it) == start(id)));
            [id, model.canonical(id)]
                .into_iter()
                .chain(above)
                .chain(beside.into_iter().flatten())
                .map(Symbol::Member)
                .collect()
        }
        // Markup runs wherever its class is named.
        Symbol::Type(id)
            if model
                .index
                .ty(id)
                .parts
                .iter()
                .any(|part| model.frontend(part.document).language().embeds.is_some()) =>
        {
            vec![symbol]
        }
        // Only its header uses the change, and the header's code runs in the primary or the default constructor.
        Symbol::Type(id) if !is_changed => model
            .members_named(id, Name::new(".ctor"))
            .filter(|&it| model.role(it).is_some())
            .map(Symbol::Member)
            .collect(),
        _ => vec![symbol],
    }
}

/// One breadth-first walk.
#[derive(Default)]
pub struct Walk {
    /// Nearest first.
    pub depths: IndexMap<Node, usize>,
    /// The places of the uses that it passed.
    pub places: HashMap<DocumentId, Vec<u32>>,
    /// For each node but those of the start: the one that first led to it, and the convention that did, if any.
    pub ways: HashMap<Node, (Node, Option<&'static str>)>,
}

impl Walk {
    /// `users_of` gets a node and its depth.
    pub fn new(start: &[(Node, usize)], mut users_of: impl FnMut(Node, usize) -> Vec<User>) -> Walk {
        let mut walk = Walk::default();
        start.iter().for_each(|&(node, depth)| _ = walk.depths.entry(node).or_insert(depth));
        let mut next = 0;
        while let Some((&node, &depth)) = walk.depths.get_index(next) {
            next += 1;
            for user in users_of(node, depth) {
                if !walk.depths.contains_key(&user.node) {
                    walk.depths.insert(user.node, depth + 1);
                    walk.ways.insert(user.node, (node, user.convention));
                }
                walk.places.entry(user.document).or_default().push(user.at);
            }
        }
        walk
    }

    /// Through the uses that are proved, and no others.
    pub fn proved(model: &Model, users: &Users, start: &[(Node, usize)]) -> Walk {
        Walk::new(start, |node, depth| {
            users.of(model, node, depth == 0).into_iter().filter(|it| it.is_proved).collect()
        })
    }
}
