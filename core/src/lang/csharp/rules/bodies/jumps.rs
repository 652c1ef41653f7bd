//! `break`, `continue`, `goto` and labels (C# specification 13.5, 13.10).

use crate::base::{HashMap, HashSet, Name};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::ancestors_in_function;
use crate::model::Constant;
use crate::model::tree::NodeKind::{
    Block, Break, ConstantPattern, Do, Finally, For, ForEach, Goto, Labeled, LocalDeclaration, Root, Switch,
    SwitchBody, SwitchSection, While,
};
use crate::model::tree::{Node, NodeId, Role};

/// What a `goto` may lead to, gathered once for a member that has any.
#[derive(Default)]
pub struct JumpTargets<'a> {
    /// The labeled statements in source order, by their names.
    labeled: HashMap<Name, Vec<Node<'a>>>,
    /// The labels of a block, or of all sections of a switch, by that scope and their names.
    labels: HashMap<(NodeId, Name), Vec<Node<'a>>>,
    /// Where the `using` declarations of each block start.
    usings: HashMap<NodeId, Vec<u32>>,
    switches: HashMap<NodeId, Cases<'a>>,
}

#[derive(Default)]
struct Cases<'a> {
    values: HashSet<&'a Constant>,
    has_case: bool,
    /// The value of some case is not known, or cannot be compared exactly.
    has_unknown: bool,
    has_default: bool,
}

impl<'a> JumpTargets<'a> {
    fn labels(&self, scope: Node, name: Name) -> &[Node<'a>] {
        self.labels.get(&(scope.id(), name)).map_or(&[], Vec::as_slice)
    }

    /// The first statement with that label anywhere in the function.
    pub fn labeled_in(&self, function: Node, name: Name) -> Option<Node<'a>> {
        let all = self.labeled.get(&name)?;
        let first = *all.get(all.partition_point(|it| it.id() < function.id()))?;
        first.surroundings().any(|it| it == function).then_some(first)
    }
}

/// The node that has the statement as a child, but for the labels before it.
fn holder_of(statement: Node<'_>) -> Option<Node<'_>> {
    statement.ancestors().find(|it| it.kind() != Labeled)
}

fn is_scope(node: &Node) -> bool {
    matches!(node.kind(), Block | SwitchBody | Root)
}

impl<'a> Rules<'a> {
    pub(in super::super) fn jump_targets(&self) -> &JumpTargets<'a> {
        self.jump_targets.get_or_init(|| {
            let mut targets = JumpTargets::default();
            for node in self.body.tree.root().descendants() {
                self.add_jump_target(node, &mut targets);
            }
            targets
        })
    }

    fn add_jump_target(&self, node: Node<'a>, targets: &mut JumpTargets<'a>) {
        match node.kind() {
            Labeled => {
                let label = node.first();
                targets.labeled.entry(label.name()).or_default().push(node);
                let scope =
                    holder_of(node).and_then(|it| if it.kind() == SwitchSection { it.parent() } else { Some(it) });
                if let Some(scope) = scope {
                    targets.labels.entry((scope.id(), label.name())).or_default().push(label);
                }
            }
            LocalDeclaration if node.has_token("using") => {
                if let Some(holder) = holder_of(node) {
                    targets.usings.entry(holder.id()).or_default().push(node.start());
                }
            }
            Switch => _ = targets.switches.insert(node.id(), self.cases_of(node)),
            _ => {}
        }
    }

    fn cases_of(&self, switch: Node<'a>) -> Cases<'a> {
        let mut cases = Cases::default();
        for section in switch.part(Role::Body).children() {
            if !section.has_token("case") {
                cases.has_default = true;
                continue;
            }
            let label = section.first();
            let value = self.body.constant(if label.kind() == ConstantPattern { label.first() } else { label });
            cases.has_case = true;
            cases.has_unknown |=
                matches!(value, Some(Constant::Unknown | Constant::Real(_))) || !self.is_understood(label);
            cases.values.extend(value);
        }
        cases
    }

    pub(super) fn jump(&mut self, node: Node<'a>) {
        let is_to_case = node.has_token("case") || node.has_token("default");
        let is_target = |outer: &Node| match node.kind() {
            Goto if is_to_case => outer.kind() == Switch,
            Goto => is_scope(outer) && !self.jump_targets().labels(*outer, node.first().name()).is_empty(),
            _ => matches!(outer.kind(), For | ForEach | While | Do) || outer.kind() == Switch && node.kind() == Break,
        };
        let Some(target) = ancestors_in_function(node).find(is_target) else {
            return match node.kind() {
                Goto if is_to_case => self.error(node, "CS0153", "this goto is in no switch"),
                Goto => self.error(node.first(), "CS0159", "there is no label {} in scope"),
                _ if node.surroundings().any(|it| is_target(&it)) => {
                    self.error(node, "CS1632", "control cannot leave a function")
                }
                _ => self.error(node, "CS0139", "there is no loop around this"),
            };
        };
        if node.surroundings().take_while(|&it| it != target).any(|it| it.kind() == Finally) {
            self.error(node, "CS0157", "control cannot leave a finally");
        }
        if is_to_case {
            self.goto_case(node, target);
        } else if node.kind() == Goto {
            self.goto_past_using(node, target);
        }
    }

    /// `scope` has the label.
    fn goto_past_using(&mut self, goto: Node, scope: Node) {
        let targets = self.jump_targets();
        let Some(label) = targets.labels(scope, goto.first().name()).first() else { return };
        let Some(usings) = targets.usings.get(&scope.id()) else { return };
        let has_using_between = |from: Node, to: Node| {
            usings.get(usings.partition_point(|&at| at < from.start())).is_some_and(|&at| at < to.start())
        };
        if has_using_between(goto, *label) {
            self.error(goto, "CS8648", "a goto cannot jump past a using declaration");
        } else if has_using_between(*label, goto) {
            self.error(goto, "CS8649", "a goto cannot jump back before a using declaration");
        }
    }

    fn goto_case(&mut self, node: Node<'a>, switch: Node<'a>) {
        let Some(cases) = self.jump_targets().switches.get(&switch.id()) else { return };
        if node.has_token("default") {
            if !cases.has_default {
                self.error(node, "CS0159", "this switch has no default");
            }
            return;
        }
        let may_have = |wanted: &Constant| match wanted {
            Constant::Unknown => true,
            Constant::Real(_) => cases.has_case,
            _ => cases.has_unknown || cases.values.contains(wanted),
        };
        if self.is_not_constant(node.first()) {
            self.error(node, "CS0150", "goto case needs a constant");
        } else if !self.body.constant(node.first()).is_none_or(may_have) {
            self.error(node, "CS0159", "this switch has no such case");
        }
    }

    pub(super) fn label(&mut self, node: Node<'a>) {
        let name = node.first();
        for (depth, scope) in ancestors_in_function(node).filter(is_scope).enumerate() {
            match self.jump_targets().labels(scope, name.name()).iter().find(|other| **other != name) {
                Some(other) if depth == 0 && other.start() < name.start() => {
                    return self.error(name, "CS0140", "the label {} is declared twice");
                }
                Some(_) if depth > 0 => return self.error(name, "CS0158", "the label {} hides one around it"),
                _ => {}
            }
        }
    }
}
