//! The order of reads and writes in an expression, and its paths when true and when false.

use super::graph::{Access, Builder, StepId};
use super::region;
use super::variables::Key;
use crate::decl::Modifiers;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};

fn operator(node: Node<'_>) -> &str {
    node.child(Role::Operator).map_or("", Node::text)
}

fn operand(node: Node<'_>) -> Option<Node<'_>> {
    node.children().last()
}

impl<'t> Builder<'t> {
    /// Also whatever else is no statement.
    pub fn expression(&mut self, node: Node<'t>) {
        use NodeKind::*;
        match node.kind() {
            Identifier | GenericName => self.name(node),
            Token if matches!(node.text(), "this" | "base") => self.touch(Key::This, Access::Read, node.span().start),
            Token | AttributeList | TypeOf => {}
            Parameter => self.parameter(node),
            Declarator => self.declarator(node),
            Accessor => self.apart(|this| this.returning(None, |this| this.visit_children(node))),
            Assignment => self.assignment(node),
            Prefix | Postfix if ["++", "--", "&"].iter().any(|mark| node.has_token(mark)) => {
                self.visit_children(node);
                operand(node).into_iter().for_each(|target| self.store(target));
            }
            Binary if operator(node) == "??" => {
                self.branch(self.at, node.child(Role::Left));
                self.optional(|this| _ = this.branch(this.at, node.child(Role::Right)));
            }
            Is | Binary if node.kind() == Is || matches!(operator(node), "&&" | "||") => {
                let (yes, no) = self.test(Some(node));
                self.at = self.join(&[yes, no]);
            }
            Conditional => self.either(node),
            IfNotNull => {
                let mut parts = node.children_and_tokens();
                self.branch(self.at, parts.next());
                self.optional(|this| parts.for_each(|part| this.visit(part)));
            }
            SwitchExpression => self.switch_expression(node),
            Call => self.call(node),
            ArgumentList => self.arguments(node),
            Throw => {
                self.visit_children(node);
                self.stop();
            }
            // It may run at any later time, or never.
            Lambda => self.optional(|this| this.enclosed(node.span(), |this| this.visit_children(node))),
            Query => self.query(node),
            // Top-level statements have no block of their own.
            Other if node.children().any(region::is_statement) => self.block(node),
            _ => self.visit_children(node),
        }
    }

    fn name(&mut self, name: Node<'t>) {
        if let Some(function) = self.local_function(name) {
            self.optional(|this| this.call_local_function(function, name));
        } else if self.implies_this(name) {
            self.touch(Key::This, Access::Read, name.span().start);
        } else {
            self.touch_name(name, if self.is_declaration(name) { Access::Write } else { Access::Read });
        }
    }

    fn declarator(&mut self, node: Node<'t>) {
        let Some(target) = node.children().next() else { return };
        self.variable(target);
        node.children_and_tokens().skip(1).for_each(|value| self.visit(value));
        if node.has_token("=") {
            self.store(target);
        }
    }

    /// Evaluates what has to be known before a value can be stored in `target`.
    fn locate(&mut self, target: Node<'t>) {
        self.bounded(|this| match target.kind() {
            NodeKind::Tuple => target.children().filter_map(operand).for_each(|part| this.locate(part)),
            NodeKind::Parenthesized => target.children().for_each(|inner| this.locate(inner)),
            NodeKind::Declaration => {}
            _ if this.struct_holding(target).is_some() => {}
            _ => this.visit(target),
        });
    }

    pub fn store(&mut self, target: Node<'t>) {
        self.bounded(|this| match target.kind() {
            NodeKind::Identifier => this.touch_name(target, Access::Write),
            NodeKind::Tuple => target.children().filter_map(operand).for_each(|part| this.store(part)),
            NodeKind::Parenthesized => target.children().for_each(|inner| this.store(inner)),
            NodeKind::Member => this.change_part(target),
            NodeKind::Declaration | NodeKind::Other => this.match_pattern(target, true),
            _ => {}
        });
    }

    fn change_part(&mut self, part: Node<'t>) {
        if let Some((key, name)) = self.struct_holding(part) {
            self.touch(key, Access::PartialWrite, name.span().start);
        }
    }

    fn assignment(&mut self, node: Node<'t>) {
        let Some(target) = node.child(Role::Left) else { return self.visit_children(node) };
        let assign = |this: &mut Self| {
            this.branch(this.at, node.child(Role::Right));
            this.store(target);
        };
        if operator(node) == "=" {
            self.locate(target)
        } else {
            self.visit(target)
        }
        if operator(node) == "??=" { self.optional(assign) } else { assign(self) }
    }

    /// The callee writes `ref` and `out` arguments after all have been evaluated.
    fn arguments(&mut self, list: Node<'t>) {
        for argument in list.children() {
            match operand(argument).filter(|_| argument.has_token("out")) {
                Some(target) => self.locate(target),
                None => self.visit(argument),
            }
        }
        let written = list.children().filter(|argument| argument.has_token("out") || argument.has_token("ref"));
        written.filter_map(operand).for_each(|target| self.store(target));
    }

    fn call(&mut self, node: Node<'t>) {
        let (Some(callee), arguments) = (node.child(Role::Callee), node.child(Role::Arguments)) else {
            return self.visit_children(node);
        };
        if let Some(function) = self.local_function(callee) {
            self.branch(self.at, arguments);
            let run = |this: &mut Self| this.call_local_function(function, callee);
            // The caller goes on whether or not it ends, and an async one or an iterator returns before its end.
            let is_deferred =
                function.has_token("async") || function.descendants().any(|it| it.kind() == NodeKind::Yield);
            let can_end = function.child(Role::Body).and_then(operand).is_none_or(|it| it.kind() != NodeKind::Throw);
            if can_end && !is_deferred { run(self) } else { self.optional(run) }
        } else if callee.text() == "nameof" && self.body.member(callee).is_none() {
            let (before, dead) = (self.at, self.fresh());
            let closure = self.closure.take();
            self.branch(dead, arguments);
            (self.at, self.closure) = (before, closure);
        } else {
            self.visit_children(node);
            let receiver = callee.child(Role::Subject).filter(|_| self.may_change_receiver(node));
            receiver.into_iter().for_each(|receiver| self.change_part(receiver));
        }
    }

    fn switch_expression(&mut self, node: Node<'t>) {
        self.branch(self.at, node.children_and_tokens().next());
        let mut ends = Vec::new();
        for arm in node.children().filter(|part| part.kind() == NodeKind::SwitchArm) {
            let matched = self.try_case(arm);
            let missed = self.at;
            ends.push(self.branch(matched, arm.children_and_tokens().last()));
            self.at = missed;
        }
        self.at = self.join(&ends);
    }

    /// All but the first source stands for lambdas.
    fn query(&mut self, node: Node<'t>) {
        let Some(from) = node.children().next() else { return };
        self.branch(self.at, from.children_and_tokens().last());
        let rest = from.child(Role::Name).into_iter().chain(node.children().skip(1));
        self.optional(|this| this.enclosed(node.span(), |this| rest.for_each(|part| this.visit(part))));
    }

    /// Assigns the variables that a pattern declares when it matches, or under `not` when it does not.
    pub fn match_pattern(&mut self, pattern: Node<'t>, matches: bool) {
        for name in pattern.descendants().filter(|node| node.kind() == NodeKind::Identifier) {
            if self.is_declaration(name) {
                let within = name.ancestors().take_while(|&outer| Some(outer) != pattern.parent());
                if (within.filter(|outer| outer.has_token("not")).count() % 2 == 0) == matches {
                    self.touch_name(name, Access::Write);
                }
            } else if matches {
                self.touch_name(name, Access::Read);
            }
        }
    }

    /// The steps after a condition that is true and one that is false. An absent one is true.
    pub fn test(&mut self, condition: Option<Node<'t>>) -> (StepId, StepId) {
        let paths = condition.and_then(|condition| self.bounded(|this| this.paths_of(condition)));
        paths.unwrap_or_else(|| (self.at, self.fresh()))
    }

    fn paths_of(&mut self, node: Node<'t>) -> (StepId, StepId) {
        match (node.kind(), operator(node)) {
            (NodeKind::Parenthesized, _) if operand(node).is_some() => self.test(operand(node)),
            (NodeKind::Prefix, _) if node.has_token("!") => {
                let (yes, no) = self.test(operand(node));
                (no, yes)
            }
            (NodeKind::Binary, logical @ ("&&" | "||")) => {
                let (yes, no) = self.test(node.child(Role::Left));
                self.at = if logical == "&&" { yes } else { no };
                let (then_yes, then_no) = self.test(node.child(Role::Right));
                if logical == "&&" {
                    (then_yes, self.join(&[no, then_no]))
                } else {
                    (self.join(&[yes, then_yes]), then_no)
                }
            }
            (NodeKind::Is, _) => {
                let subject = self.branch(self.at, node.children_and_tokens().next());
                let [yes, no] = [true, false].map(|matches| {
                    self.at = subject;
                    node.child(Role::Pattern).into_iter().for_each(|pattern| self.match_pattern(pattern, matches));
                    self.at
                });
                (yes, no)
            }
            _ => {
                self.visit(node);
                match self.constant(node) {
                    Some(true) => (self.at, self.fresh()),
                    Some(false) => (self.fresh(), self.at),
                    None => (self.at, self.at),
                }
            }
        }
    }

    /// A literal, or a constant field that is one.
    fn constant(&self, node: Node) -> Option<bool> {
        let field = self.body.member(node).map(|member| self.body.model.member_decl(member));
        let value = field.filter(|field| field.is(Modifiers::CONST)).and_then(|field| field.value.as_deref());
        value.unwrap_or(node.text()).parse().ok()
    }
}
