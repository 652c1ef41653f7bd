//! Trees of bases, of derived types and of overrides.

use std::hash::Hash;

use indexmap::IndexMap;

use super::selector::type_of;
use super::{Declaration, frameworks};
use crate::base::{HashSet, Name};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol, Ty};
use crate::workspace::Snapshot;

/// A tree is a list of these, depth first. A line's parent is the nearest line above with a smaller depth.
#[derive(Clone, Copy)]
pub struct TreeLine<T> {
    pub depth: usize,
    pub item: T,
}

impl<T> TreeLine<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> TreeLine<U> {
        TreeLine { depth: self.depth, item: convert(self.item) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Known(Symbol),
    /// By its position among the missing bases of that type.
    Missing(TypeId, usize),
}

impl Base {
    pub fn known(self) -> Option<Symbol> {
        match self {
            Base::Known(symbol) => Some(symbol),
            Base::Missing(..) => None,
        }
    }
}

/// What lies above and below one declaration. Neither tree has the declaration itself, so their depths start at 1.
pub struct Hierarchy {
    pub symbol: Symbol,
    /// Base types, or the members that it overrides or implements.
    pub above: Vec<TreeLine<Base>>,
    /// Derived types, or the members that override or implement it.
    pub below: Vec<TreeLine<Symbol>>,
    /// It is a member of a type with a missing base, so more may lie above.
    pub is_incomplete: bool,
    /// Why more may lie above or below, if that is a limit.
    pub past_limit: Option<String>,
}

/// One for each type or member among the symbols, though several projects compile it.
pub fn hierarchies(snapshot: &Snapshot, symbols: &[Symbol]) -> Vec<Hierarchy> {
    let model = &snapshot.model;
    let mut declarations: IndexMap<Declaration, Vec<Symbol>> = IndexMap::new();
    for &symbol in symbols.iter().filter(|symbol| !matches!(symbol, Symbol::Namespace(_))) {
        declarations.entry(declaration(model, symbol)).or_default().push(symbol);
    }
    let hierarchy = |copies: &Vec<Symbol>| Hierarchy {
        symbol: copies[0],
        above: base_tree(model, copies[0]).split_off(1),
        below: descendant_trees(model, copies).split_off(1),
        is_incomplete: matches!(copies[0], Symbol::Member(id) if model.ancestry(id.owner).is_incomplete),
        past_limit: past_limit(model, copies[0]),
    };
    declarations.values().map(hierarchy).collect()
}

/// Says which limit keeps us from knowing all that a member overrides or implements, or the reverse.
pub fn past_limit(model: &Model, symbol: Symbol) -> Option<String> {
    let Symbol::Member(member) = symbol else { return None };
    Some(model.describe_cut(&model.cut_ancestry_around(member)?))
}

/// The name of a missing base whose member this one may implement or override. Calls through that base are not seen.
pub fn missing_base_above(model: &Model, member: MemberId) -> Option<Name> {
    let ancestry = model.ancestry(member.owner);
    if !ancestry.is_incomplete || model.is_static(member) || model.member_kind(member) == MemberKind::Constructor {
        return None;
    }
    if let Some(interface) = &model.signature(member).explicit_interface {
        return if interface.is_opaque() { Some(model.last_name(interface)) } else { None };
    }
    let topmost = model.override_chain(member).last().unwrap_or(member);
    let overrides_unseen = model.modifiers(topmost).contains(Modifiers::OVERRIDE);
    let may_implement = model.member_access(member) == Access::Public && model.member_kind(member) != MemberKind::Field;
    let above = ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id);
    for id in [member.owner].into_iter().chain(above) {
        for missing in &model.bases(id).missing {
            let name = model.last_name(missing);
            // Nothing but its name says whether a missing base is an interface.
            let is_interface = name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase));
            if is_interface && may_implement || !is_interface && overrides_unseen {
                return Some(name);
            }
        }
    }
    None
}

fn descendant_trees(model: &Model, roots: &[Symbol]) -> Vec<TreeLine<Symbol>> {
    let mut types = Vec::new();
    let mut members = Vec::new();
    for &root in roots {
        match root {
            Symbol::Type(id) => types.push(id),
            Symbol::Member(id) => members.push(id),
            Symbol::Namespace(_) => {}
        }
    }
    let derived = inheritance_tree(model, &types).into_iter().map(|line| line.map(Symbol::Type));
    derived.chain(override_tree(model, &members).into_iter().map(|line| line.map(Symbol::Member))).collect()
}

/// Each root, then the types that derive from it or implement it.
pub fn inheritance_tree(model: &Model, roots: &[TypeId]) -> Vec<TreeLine<TypeId>> {
    let children_of = |id| {
        let below = below_any_framework(model, Symbol::Type(id), |symbol| {
            type_of(symbol).into_iter().flat_map(|id| model.derived_types(id)).map(Symbol::Type).collect()
        });
        let mut derived = Vec::from_iter(below.into_iter().filter_map(type_of));
        // A library's type is shown only as a step towards others.
        derived.retain(|&child| model.authored_parts(child).next().is_some() || !model.derived_types(child).is_empty());
        derived
    };
    trees(roots, children_of, |id| declaration(model, Symbol::Type(id)))
}

/// Each root, then the members that override or implement it.
pub fn override_tree(model: &Model, roots: &[MemberId]) -> Vec<TreeLine<MemberId>> {
    let children_of = |id| {
        let below = below_any_framework(model, Symbol::Member(id), |symbol| {
            symbol.member().into_iter().flat_map(|id| model.overriders(id)).map(Symbol::Member).collect()
        });
        below.into_iter().filter_map(Symbol::member).collect()
    };
    trees(roots, children_of, |id| declaration(model, Symbol::Member(id)))
}

fn declaration(model: &Model, symbol: Symbol) -> Declaration<'_> {
    Declaration::of(model, frameworks::under_main_framework(model, symbol))
}

/// A project may derive from another's type under any framework of that one. What is listed is of the main frameworks,
/// unless the parent itself exists only under others.
fn below_any_framework(model: &Model, parent: Symbol, children_of: impl Fn(Symbol) -> Vec<Symbol>) -> Vec<Symbol> {
    let parents = frameworks::under_all_frameworks(model, &[parent]);
    let mut children = Vec::from_iter(parents.iter().flat_map(|&it| children_of(it)));
    if frameworks::is_main(model, parents[0]) {
        children.retain(|&child| frameworks::is_main(model, child));
    }
    if parents.len() > 1 {
        children.sort_by_key(|&child| (type_of(child), child.member()));
    }
    children
}

/// The types that a type lists, or the members that a member directly overrides or implements.
pub fn direct_bases(model: &Model, symbol: Symbol) -> Vec<Symbol> {
    match symbol {
        Symbol::Namespace(_) => Vec::new(),
        Symbol::Type(id) => {
            let bases = model.bases(id);
            bases.class.iter().chain(&bases.interfaces).filter_map(|base| base.id()).map(Symbol::Type).collect()
        }
        Symbol::Member(id) => {
            model.overridden(id).into_iter().chain(model.implemented(id)).map(Symbol::Member).collect()
        }
    }
}

/// The symbol, then everything above it.
pub fn base_tree(model: &Model, root: Symbol) -> Vec<TreeLine<Base>> {
    tree(Base::Known(root), |node| {
        let Base::Known(symbol) = node else { return Vec::new() };
        let mut bases: Vec<Base> = direct_bases(model, symbol).into_iter().map(Base::Known).collect();
        if let Symbol::Type(id) = symbol {
            bases.extend((0..model.bases(id).missing.len()).map(|at| Base::Missing(id, at)));
        }
        bases
    })
}

/// One tree for each declaration among the roots. Its copies in other projects bring their children to it.
fn trees<'a, T: Copy + Eq + Hash>(
    roots: &[T],
    children_of: impl Fn(T) -> Vec<T>,
    declaration: impl Fn(T) -> Declaration<'a>,
) -> Vec<TreeLine<T>> {
    let mut declarations: IndexMap<Declaration, Vec<T>> = IndexMap::new();
    for &root in roots {
        declarations.entry(declaration(root)).or_default().push(root);
    }
    let mut lines = Vec::new();
    for copies in declarations.values() {
        let children = |node| {
            if node == copies[0] {
                copies.iter().flat_map(|&copy| children_of(copy)).collect()
            } else {
                children_of(node)
            }
        };
        lines.extend(without_repeats(&tree(copies[0], children), &declaration));
    }
    lines
}

/// A node that several routes reach stands only on the shortest.
fn tree<T: Copy + Eq + Hash>(root: T, children_of: impl Fn(T) -> Vec<T>) -> Vec<TreeLine<T>> {
    // Breadth first, so that the shortest route wins, and each node's children are a run of the map.
    let mut nodes = IndexMap::from([(root, 0..0)]);
    let mut next = 0;
    while let Some((&node, _)) = nodes.get_index(next) {
        let first = nodes.len();
        for child in children_of(node) {
            nodes.entry(child).or_insert(0..0);
        }
        nodes[next] = first..nodes.len();
        next += 1;
    }
    let mut stack = vec![TreeLine { depth: 0, item: root }];
    let mut lines = Vec::new();
    while let Some(line) = stack.pop() {
        let children = &nodes[nodes[&line.item].clone()];
        stack.extend(children.keys().rev().map(|&item| TreeLine { depth: line.depth + 1, item }));
        lines.push(line);
    }
    lines
}

/// A file that two projects compile gives two nodes in one place. The second stays only to hold its children.
fn without_repeats<'a, T: Copy>(lines: &[TreeLine<T>], declaration: impl Fn(T) -> Declaration<'a>) -> Vec<TreeLine<T>> {
    let mut seen = HashSet::default();
    let mut kept = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let is_first = seen.insert(declaration(line.item));
        let has_children = lines.get(at + 1).is_some_and(|next| next.depth > line.depth);
        if is_first || has_children {
            kept.push(*line);
        }
    }
    kept
}
