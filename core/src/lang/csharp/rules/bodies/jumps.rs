//! `break`, `continue`, `goto` and labels (C# specification 13.5, 13.10).

use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::ancestors_in_function;
use crate::model::Constant;
use crate::model::tree::NodeKind::{
    Block, Break, ConstantPattern, Do, Finally, For, ForEach, Goto, Labeled, LocalDeclaration, Root, Switch,
    SwitchBody, While,
};
use crate::model::tree::{Node, Role};

/// Those among the statements of a block, or of all sections of a switch.
pub fn labels_in(scope: Node<'_>) -> Vec<Node<'_>> {
    let mut labels = Vec::new();
    let holders = if scope.kind() == SwitchBody { Vec::from_iter(scope.children()) } else { vec![scope] };
    for mut statement in holders.into_iter().flat_map(Node::children) {
        while statement.kind() == Labeled {
            labels.push(statement.first());
            statement = statement.last();
        }
    }
    labels
}

fn is_scope(node: &Node) -> bool {
    matches!(node.kind(), Block | SwitchBody | Root)
}

impl<'a> Rules<'a> {
    pub(super) fn jump(&mut self, node: Node<'a>) {
        let is_to_case = node.has_token("case") || node.has_token("default");
        let is_target = |outer: &Node| match node.kind() {
            Goto if is_to_case => outer.kind() == Switch,
            Goto => is_scope(outer) && labels_in(*outer).iter().any(|label| label.name() == node.first().name()),
            _ => matches!(outer.kind(), For | ForEach | While | Do) || outer.kind() == Switch && node.kind() == Break,
        };
        let Some(target) = ancestors_in_function(node).find(is_target) else {
            return match node.kind() {
                Goto if is_to_case => self.error(node, "CS0153", "this goto is in no switch"),
                Goto => self.error(node.first(), "CS0159", "there is no label {} in scope"),
                _ if node.ancestors().any(|it| is_target(&it)) => {
                    self.error(node, "CS1632", "control cannot leave a function")
                }
                _ => self.error(node, "CS0139", "there is no loop around this"),
            };
        };
        if node.ancestors().take_while(|&it| it != target).any(|it| it.kind() == Finally) {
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
        let Some(label) = labels_in(scope).into_iter().find(|it| it.name() == goto.first().name()) else { return };
        for mut statement in scope.children() {
            while statement.kind() == Labeled {
                statement = statement.last();
            }
            if statement.kind() != LocalDeclaration || !statement.has_token("using") {
                continue;
            }
            if (goto.start()..label.start()).contains(&statement.start()) {
                return self.error(goto, "CS8648", "a goto cannot jump past a using declaration");
            } else if (label.start()..goto.start()).contains(&statement.start()) {
                return self.error(goto, "CS8649", "a goto cannot jump back before a using declaration");
            }
        }
    }

    fn goto_case(&mut self, node: Node<'a>, switch: Node<'a>) {
        let mut sections = switch.part(Role::Body).children();
        if node.has_token("default") {
            if !sections.any(|it| !it.has_token("case")) {
                self.error(node, "CS0159", "this switch has no default");
            }
            return;
        }
        let wanted = self.body.constant(node.first());
        let may_be_it = |section: Node| {
            let label = section.first();
            let value = self.body.constant(if label.kind() == ConstantPattern { label.first() } else { label });
            section.has_token("case")
                && (value == wanted
                    || value == Some(&Constant::Unknown)
                    || !self.is_understood(label)
                    || matches!((value, wanted), (Some(Constant::Real(_)), _) | (_, Some(Constant::Real(_)))))
        };
        if self.is_not_constant(node.first()) {
            self.error(node, "CS0150", "goto case needs a constant");
        } else if wanted.is_some_and(|it| *it != Constant::Unknown) && !sections.any(may_be_it) {
            self.error(node, "CS0159", "this switch has no such case");
        }
    }

    pub(super) fn label(&mut self, node: Node<'a>) {
        let name = node.first();
        let is_namesake = |other: &Node| other.name() == name.name() && *other != name;
        for (depth, scope) in ancestors_in_function(node).filter(is_scope).enumerate() {
            match labels_in(scope).into_iter().find(is_namesake) {
                Some(other) if depth == 0 && other.start() < name.start() => {
                    return self.error(name, "CS0140", "the label {} is declared twice");
                }
                Some(_) if depth > 0 => return self.error(name, "CS0158", "the label {} hides one around it"),
                _ => {}
            }
        }
    }
}
