//! Patterns, designations and the sections of a switch.
//!
//! The grammar reads `(1, x)`, `Point(1, _)` and `var (a, b)` as expressions, which no constant can be. So these views
//! take an expression wherever they take a pattern.

use super::{Ident, is_keyword};
use crate::model::tree::{Node, NodeKind, Role};

pub enum Pattern<'t> {
    Any,
    /// Only binding can tell which.
    ConstantOrType(Node<'t>),
    /// `> 5`, with its constant.
    Relational(Node<'t>),
    /// `var x` or `var (a, b)`, with its designation.
    Var(Node<'t>),
    Object(ObjectPattern<'t>),
    List {
        elements: Vec<Node<'t>>,
        designation: Option<Node<'t>>,
    },
    Not(Node<'t>),
    And(Vec<Node<'t>>),
    Or(Vec<Node<'t>>),
}

/// `T(a, b) { P: c } x`, with any of its parts left out.
#[derive(Default)]
pub struct ObjectPattern<'t> {
    pub ty: Option<Node<'t>>,
    pub positional: Option<Positional<'t>>,
    pub properties: Vec<PropertyPattern<'t>>,
    pub designation: Option<Node<'t>>,
}

pub struct Positional<'t> {
    /// Where its parenthesis stands.
    pub at: u32,
    pub parts: Vec<Node<'t>>,
}

/// `A.B: pattern`.
pub struct PropertyPattern<'t> {
    pub path: Vec<Ident>,
    pub pattern: Node<'t>,
}

impl<'t> Pattern<'t> {
    pub fn of(node: Node<'t>) -> Pattern<'t> {
        use NodeKind::*;
        match node.kind() {
            Missing | Error | Discard => Pattern::Any,
            Identifier if is_keyword(node, "_") => Pattern::Any,
            ConstantPattern | ParenthesizedPattern | Parenthesized => Pattern::of(node.first()),
            RelationalPattern => Pattern::Relational(node.first()),
            NotPattern => Pattern::Not(node.first()),
            AndPattern => Pattern::And(operands(node)),
            OrPattern => Pattern::Or(operands(node)),
            ListPattern => {
                let designation = designation_in(node);
                Pattern::List { elements: node.children().filter(|&it| Some(it) != designation).collect(), designation }
            }
            ObjectPattern | Declaration => object(node),
            Tuple => deconstructing(None, node),
            Call if is_deconstruction(node) => deconstructing(node.child(Role::Callee), node.part(Role::Arguments)),
            _ => Pattern::ConstantOrType(node),
        }
    }
}

/// Those of a chain of `and` or of `or`, from left to right.
fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let links = node.chain(Role::Left);
    let mut operands = vec![links[links.len() - 1].part(Role::Left)];
    operands.extend(links.iter().rev().map(|link| link.part(Role::Right)));
    operands
}

fn is_deconstruction(call: Node) -> bool {
    let callee = call.part(Role::Callee);
    Ident::last_of(callee).is_some() && !is_keyword(callee, "nameof")
}

/// The parts of a list in parentheses, without their names.
fn parts(list: Node<'_>) -> Vec<Node<'_>> {
    list.children().map(Node::last).collect()
}

fn deconstructing<'t>(ty: Option<Node<'t>>, list: Node<'t>) -> Pattern<'t> {
    if ty.is_some_and(|ty| is_keyword(ty, "var")) {
        return Pattern::Var(list);
    }
    let positional = Some(Positional { at: list.start(), parts: parts(list) });
    Pattern::Object(ObjectPattern { ty, positional, ..ObjectPattern::default() })
}

fn designation_in(pattern: Node<'_>) -> Option<Node<'_>> {
    let last = pattern.children_and_tokens().last()?;
    let is_designation = last.role() == Role::Name || matches!(last.kind(), NodeKind::Designation | NodeKind::Discard);
    if is_designation { Some(last) } else { None }
}

fn object(node: Node<'_>) -> Pattern<'_> {
    let ty = node.child(Role::Type);
    let designation = designation_in(node);
    let list = node.child_of_kind(NodeKind::PositionalClause);
    let is_var = node.has_token("var") || ty.is_some_and(|ty| is_keyword(ty, "var"));
    if is_var && let Some(designation) = list.or(designation) {
        return Pattern::Var(designation);
    }
    let positional = match list {
        Some(list) => Some(Positional { at: list.start(), parts: parts(list) }),
        // `(pattern) x` has no clause of its own.
        None if node.has_token("(") => Some(Positional { at: node.start(), parts: vec![node.first()] }),
        None => None,
    };
    let subpatterns = node.children_of_kind(NodeKind::PropertyClause).flat_map(Node::children);
    Pattern::Object(ObjectPattern { ty, positional, properties: subpatterns.map(property).collect(), designation })
}

fn property(subpattern: Node<'_>) -> PropertyPattern<'_> {
    let mut path = Vec::new();
    if subpattern.has_token(":") {
        let mut name = subpattern.first();
        while name.kind() == NodeKind::Member {
            path.push(Ident::of(name.part(Role::Name)));
            name = name.part(Role::Subject);
        }
        path.push(Ident::of(name));
        path.reverse();
    }
    PropertyPattern { path, pattern: subpattern.last() }
}

/// What a pattern or a declaration gives its value to.
pub enum Designation<'t> {
    Discard,
    Variable(Ident),
    /// `(a, b)`.
    Parts(Vec<Node<'t>>),
}

impl<'t> Designation<'t> {
    pub fn of(node: Node<'t>) -> Designation<'t> {
        use NodeKind::*;
        match node.kind() {
            Identifier if !is_keyword(node, "_") => Self::Variable(Ident::of(node)),
            Designation => Self::Parts(node.children().collect()),
            Tuple | ArgumentList | PositionalClause => Self::Parts(parts(node)),
            ConstantPattern | ObjectPattern => Self::of(node.first()),
            _ => Self::Discard,
        }
    }
}

/// The grammar gives each label a section, but labels in a row share the statements after them.
pub struct SwitchSection<'t> {
    pub labels: Vec<Node<'t>>,
    pub statements: Vec<Node<'t>>,
}

impl<'t> SwitchSection<'t> {
    pub fn all_of(switch: Node<'t>) -> Vec<SwitchSection<'t>> {
        let mut sections = Vec::new();
        let mut labels = Vec::new();
        for label in switch.part(Role::Body).children_of_kind(NodeKind::SwitchSection) {
            labels.push(label);
            let statements = Vec::from_iter(label.children().filter(|part| part.is_statement()));
            if !statements.is_empty() {
                sections.push(SwitchSection { labels: std::mem::take(&mut labels), statements });
            }
        }
        sections.push(SwitchSection { labels, statements: Vec::new() });
        sections
    }
}
