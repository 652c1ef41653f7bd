//! How hard one member is to test and to read. `docs/measures.md` gives the rules.

use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Model, Owner, Symbol, Target, Unit, UseKind};

#[derive(Clone, Copy, Default)]
pub struct Complexity {
    pub cyclomatic: u32,
    pub cognitive: u32,
    pub nesting: u32,
    /// The parser could not read all of it.
    pub is_partial: bool,
}

pub fn measure(model: &Model, unit: &Unit) -> Complexity {
    let tree = unit.tree(model);
    let mut total = Complexity { cyclomatic: 1, is_partial: tree.has_errors(), ..Complexity::default() };
    let mut pending = vec![(tree.root(), 0)];
    while let Some((node, depth)) = pending.pop() {
        total.cyclomatic += u32::from(is_decision(node));
        total.cognitive += reading_cost(node, depth);
        for child in node.children() {
            let depth = depth + u32::from(nests(node, child));
            total.nesting = total.nesting.max(depth);
            pending.push((child, depth));
        }
    }
    total.cognitive += u32::from(calls_itself(model, unit, tree.root()));
    total
}

fn is_decision(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        If | Conditional | For | ForEach | While | Do | Catch | CatchFilter | When | IfNotNull => true,
        AndPattern | OrPattern => true,
        SwitchSection => node.has_token("case"),
        SwitchArm => node.children().next().is_some_and(|pattern| pattern.text() != "_"),
        Binary | Assignment => matches!(node.operator(), "&&" | "||" | "??" | "??="),
        _ => false,
    }
}

fn is_else_if(node: Node) -> bool {
    node.kind() == NodeKind::If && node.role() == Role::Alternative
}

fn reading_cost(node: Node, depth: u32) -> u32 {
    use NodeKind::*;
    match node.kind() {
        If => {
            let has_plain_else = node.child(Role::Alternative).is_some_and(|other| !is_else_if(other));
            1 + if is_else_if(node) { 0 } else { depth } + u32::from(has_plain_else)
        }
        Conditional | Switch | SwitchExpression | For | ForEach | While | Do | Catch => 1 + depth,
        Goto => 1,
        Binary if matches!(node.operator(), "&&" | "||") => u32::from(starts_run(node)),
        AndPattern | OrPattern => u32::from(starts_run(node)),
        _ => 0,
    }
}

/// A run of one logical operator is read as a whole.
fn starts_run(node: Node) -> bool {
    let outer = node.ancestors().find(|outer| outer.kind() != NodeKind::Parenthesized);
    outer.is_none_or(|outer| outer.kind() != node.kind() || outer.operator() != node.operator())
}

fn nests(parent: Node, child: Node) -> bool {
    use NodeKind::*;
    match parent.kind() {
        If | Conditional => child.role() != Role::Condition && !is_else_if(child),
        Switch | For | ForEach | While | Do | Catch | LocalFunction => child.role() == Role::Body,
        Lambda => child.role() == Role::Body || child.kind() == Block,
        SwitchExpression => child.kind() == SwitchArm,
        _ => false,
    }
}

/// Only a body that spells its own name is worth binding, and an overload of that name does not count.
fn calls_itself(model: &Model, unit: &Unit, root: Node) -> bool {
    let Owner::Member(member) = unit.owner else { return false };
    let name = model.member_name(member);
    let itself = Target::Symbol(Symbol::Member(member));
    let mut callees = root.descendants().filter(|node| node.role() == Role::Callee);
    callees.any(|callee| callee.text().contains(name.as_str()))
        && unit.uses(model).iter().any(|found| found.is_proved && found.kind == UseKind::Call && found.target == itself)
}
