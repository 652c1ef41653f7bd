//! The order of reads and writes in an expression, and its paths when true and when false.

use super::builder::Builder;
use super::statements::matches_everything;
use super::{Access, Effect, StepId};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constant, Known};

/// The steps after a condition.
#[derive(Clone, Copy)]
pub struct Branches {
    pub if_true: StepId,
    pub if_false: StepId,
}

impl<'t> Builder<'t> {
    /// Also whatever else is no statement.
    pub fn expression(&mut self, node: Node<'t>) {
        use NodeKind::*;
        match node.kind() {
            Identifier | GenericName => self.name(node),
            This | Base => self.touch_this(node),
            ConstructorInitializer => {
                self.touch_this(node.token("this").or(node.token("base")).unwrap_or(node));
                self.visit_children(node);
            }
            AttributeList | TypeOf => {}
            Parameter => self.parameter(node),
            Declarator => self.declarator(node),
            Accessor => self.apart(|this| this.returning(None, |this| this.visit_children(node))),
            Assignment => self.assignment(node),
            // To take an address reads nothing.
            Prefix if node.operator() == "&" && node.first().kind() == Identifier => self.store(node.first()),
            Prefix | Postfix if matches!(node.operator(), "++" | "--" | "&") => {
                self.visit(node.first());
                self.store(node.first());
            }
            Is | Binary => {
                let branches = self.test(node);
                self.merge(branches);
            }
            Conditional => {
                let Branches { if_true, if_false } = self.test(node.part(Role::Condition));
                let consequence = self.visit_from(if_true, node.part(Role::Consequence));
                let alternative = self.visit_from(if_false, node.part(Role::Alternative));
                self.at = self.join(&[consequence, alternative]);
            }
            IfNotNull => {
                self.visit(node.first());
                self.optional(|this| this.visit(node.last()));
            }
            SwitchExpression => self.switch_expression(node),
            Call => self.call(node),
            ArgumentList => self.arguments(node),
            Throw => {
                self.visit_children(node);
                self.at = self.after(self.at, Effect::Bypass);
            }
            // It may run at any later time, or never.
            Lambda => self.optional(|this| this.enclosed(node.span(), |this| this.visit_children(node))),
            Query => self.query(node),
            // Top-level statements have no block of their own.
            Root => self.block(node),
            _ => self.visit_children(node),
        }
    }

    fn name(&mut self, name: Node<'t>) {
        if let Some(function) = self.local_function(name) {
            self.optional(|this| this.call_local_function(function, name));
        } else if self.implies_this(name) {
            self.touch_this(name);
        } else {
            self.touch_name(name, if self.is_declaration(name) { Access::Write } else { Access::Read });
        }
    }

    fn declarator(&mut self, node: Node<'t>) {
        let name = node.part(Role::Name);
        // It is one of the variables even if nothing ever touches it.
        self.variable(name);
        if let Some(value) = node.initial_value() {
            self.visit(value);
            self.store(name);
        }
    }

    /// Evaluates what has to be known before a value can be stored in `target`.
    fn locate(&mut self, target: Node<'t>) {
        match target.kind() {
            NodeKind::Tuple => {
                for element in target.children() {
                    self.locate(element.last());
                }
            }
            _ if target.is_wrapper() => self.locate(target.first()),
            NodeKind::Declaration => {}
            _ if self.struct_holding(target).is_some() => {}
            _ => self.visit(target),
        }
    }

    pub fn store(&mut self, target: Node<'t>) {
        match target.kind() {
            NodeKind::Identifier => self.touch_name(target, Access::Write),
            NodeKind::Tuple => {
                for element in target.children() {
                    self.store(element.last());
                }
            }
            _ if target.is_wrapper() => self.store(target.first()),
            NodeKind::Member | NodeKind::Element if self.sets_in_place(target) => {
                self.change_part(target.part(Role::Subject));
            }
            NodeKind::Member => self.change_part(target),
            NodeKind::Declaration => self.match_pattern(target, true),
            _ => {}
        }
    }

    fn change_part(&mut self, part: Node<'t>) {
        if let Some((variable, name)) = self.struct_holding(part) {
            self.touch(variable, Access::PartialWrite, name.start());
        }
    }

    fn assignment(&mut self, node: Node<'t>) {
        let target = node.part(Role::Left);
        let assign = |this: &mut Self| {
            this.visit(node.part(Role::Right));
            this.store(target);
        };
        match node.operator() {
            // In `a?.b = c`, the value too is evaluated only if there is an `a`.
            _ if target.kind() == NodeKind::IfNotNull => {
                self.visit(target.first());
                self.optional(|this| {
                    this.visit(target.last());
                    assign(this);
                });
            }
            "=" => {
                self.locate(target);
                assign(self);
            }
            "??=" => {
                self.visit(target);
                self.optional(assign);
            }
            _ => {
                self.visit(target);
                assign(self);
            }
        }
    }

    /// The callee writes `ref` and `out` arguments after all have been evaluated.
    fn arguments(&mut self, list: Node<'t>) {
        for argument in list.children() {
            if argument.has_token("out") {
                self.locate(argument.last());
            } else {
                self.visit(argument.last());
            }
        }
        for argument in list.children() {
            if argument.has_token("out") || argument.has_token("ref") {
                self.store(argument.last());
            }
        }
    }

    fn call(&mut self, node: Node<'t>) {
        let callee = node.part(Role::Callee);
        let arguments = node.part(Role::Arguments);
        if let Some(function) = self.local_function(callee) {
            self.visit(arguments);
            // An async one or an iterator returns before its end, so what it assigns is not certain.
            let is_deferred =
                function.has_token("async") || function.descendants().any(|it| it.kind() == NodeKind::Yield);
            let past = self.after(self.at, if is_deferred { Effect::None } else { Effect::Bypass });
            self.call_local_function(function, callee);
            self.at = self.join(&[past, self.at]);
        } else if self.body.constant(node).is_some() {
            // `nameof` mentions its operand without running or capturing it.
            let before = self.at;
            let closure = self.closure.take();
            self.stop();
            self.visit(arguments);
            self.at = before;
            self.closure = closure;
        } else {
            self.visit(callee);
            self.visit(arguments);
            if self.may_change_receiver(node) {
                self.change_part(callee.part(Role::Subject));
            }
        }
    }

    fn switch_expression(&mut self, node: Node<'t>) {
        self.visit(node.first());
        let mut ends = Vec::new();
        for arm in node.children_of_kind(NodeKind::SwitchArm) {
            let matched = self.try_case(arm, node.first());
            let missed = self.at;
            ends.push(self.visit_from(matched, arm.last()));
            self.at = missed;
        }
        // With no match, it throws.
        ends.push(self.after(self.at, Effect::Bypass));
        self.at = self.join(&ends);
    }

    /// All but the first source stands for lambdas.
    fn query(&mut self, node: Node<'t>) {
        let from = node.first();
        self.visit(from.last());
        self.optional(|this| {
            this.enclosed(node.span(), |this| {
                this.visit(from.part(Role::Name));
                for clause in node.children().skip(1) {
                    this.visit(clause);
                }
            });
        });
    }

    /// Assigns the variables that a pattern declares when it matches, or under `not` when it does not.
    pub fn match_pattern(&mut self, pattern: Node<'t>, matches: bool) {
        for name in pattern.descendants().filter(|node| node.kind() == NodeKind::Identifier) {
            if self.is_declaration(name) {
                let within = name.ancestors().take_while(|&outer| Some(outer) != pattern.parent());
                let is_negated = within.filter(|outer| outer.kind() == NodeKind::NotPattern).count() % 2 == 1;
                if matches != is_negated {
                    self.touch_name(name, Access::Write);
                }
            } else if matches {
                self.touch_name(name, Access::Read);
            }
        }
    }

    /// Both start here, but for the one that a known outcome rules out.
    pub fn branch_on(&mut self, outcome: Option<bool>) -> Branches {
        match outcome {
            Some(true) => Branches { if_true: self.at, if_false: self.fresh() },
            Some(false) => Branches { if_true: self.fresh(), if_false: self.at },
            None => Branches { if_true: self.at, if_false: self.at },
        }
    }

    fn merge(&mut self, Branches { if_true, if_false }: Branches) {
        self.at = if if_true == if_false { if_true } else { self.join(&[if_true, if_false]) };
    }

    /// Walks the condition of a statement. Only if all of it is a constant is a branch unreachable (13.2).
    pub fn test_for_statement(&mut self, condition: Node<'t>) -> Branches {
        let branches = self.test(condition);
        match self.body.constant(condition) {
            None => return branches,
            Some(Constant::Boolean(value)) => {
                self.merge(branches);
                return self.branch_on(Some(*value));
            }
            Some(_) => self.merge(branches),
        }
        self.at = self.after(self.at, Effect::Doubtful);
        self.branch_on(None)
    }

    /// Walks a condition within an expression.
    fn test(&mut self, node: Node<'t>) -> Branches {
        match node.kind() {
            _ if node.is_wrapper() => self.test(node.first()),
            NodeKind::Prefix if node.operator() == "!" => {
                let operand = self.test(node.first());
                Branches { if_true: operand.if_false, if_false: operand.if_true }
            }
            NodeKind::Binary => self.test_chain(node),
            NodeKind::Is => self.test_pattern(node),
            NodeKind::Conditional => {
                let condition = self.test(node.part(Role::Condition));
                self.at = condition.if_true;
                let first = self.test(node.part(Role::Consequence));
                self.at = condition.if_false;
                let second = self.test(node.part(Role::Alternative));
                Branches {
                    if_true: self.join(&[first.if_true, second.if_true]),
                    if_false: self.join(&[first.if_false, second.if_false]),
                }
            }
            _ => {
                self.visit(node);
                self.branch_on_value(node)
            }
        }
    }

    /// Walks an operand that may be `a?.M(out x)`. Gives the branches of its value where it got to its end, and the step
    /// from which it was skipped.
    fn test_unless_null(&mut self, node: Node<'t>) -> (Branches, Option<StepId>) {
        let access = node.unwrapped();
        if access.kind() == NodeKind::Cast && access.part(Role::Value).unwrapped().kind() == NodeKind::IfNotNull {
            return self.test_unless_null(access.part(Role::Value));
        }
        if access.kind() != NodeKind::IfNotNull {
            return (self.test(node), None);
        }
        let (receiver, earlier) = self.test_unless_null(access.first());
        self.merge(receiver);
        let here = self.at;
        let (branches, later) = self.test_unless_null(access.last());
        let skipped = Vec::from_iter([Some(here), earlier, later].into_iter().flatten());
        (branches, Some(self.join(&skipped)))
    }

    /// The branches of a comparison of such an operand with something, of which `is_null` tells if that is known.
    fn test_equality(
        &mut self,
        (own, skipped): (Branches, Option<StepId>),
        truth: Option<bool>,
        is_null: Option<bool>,
    ) -> Branches {
        let (mut equal, mut unequal) = match truth {
            Some(true) => (vec![own.if_true], vec![own.if_false]),
            Some(false) => (vec![own.if_false], vec![own.if_true]),
            None => (vec![own.if_true, own.if_false], vec![own.if_true, own.if_false]),
        };
        if is_null != Some(false) {
            equal.extend(skipped);
        }
        if is_null != Some(true) {
            unequal.extend(skipped);
        }
        Branches { if_true: self.join(&equal), if_false: self.join(&unequal) }
    }

    /// Whether a value is `true` or `false`, and whether it is null, as far as the language counts that as known.
    fn facts(&self, value: Node) -> (Option<bool>, Option<bool>) {
        let ty = self.body.type_of(value);
        let model = self.body.model;
        let is_struct = ty.is_opaque()
            || ty.id().is_some_and(|id| model.index.ty(id).kind.is_value_type())
                && !model.is_known(&ty, Known::Nullable);
        match self.body.constant(value) {
            Some(&Constant::Boolean(truth)) => (Some(truth), Some(false)),
            Some(constant) => (None, Some(*constant == Constant::Null)),
            None => (None, is_struct.then_some(false)),
        }
    }

    fn test_pattern(&mut self, node: Node<'t>) -> Branches {
        let pattern = node.child(Role::Pattern).unwrap_or(node.part(Role::Right));
        let mut core = pattern;
        let mut is_negated = false;
        while matches!(core.kind(), NodeKind::NotPattern | NodeKind::ParenthesizedPattern | NodeKind::ConstantPattern) {
            is_negated ^= core.kind() == NodeKind::NotPattern;
            core = core.first();
        }
        let subject = self.test_unless_null(node.first());
        let (truth, is_null) = match core.kind() {
            _ if matches_everything(core) => (None, None),
            NodeKind::OrPattern => {
                let (nulls, others): (Vec<_>, Vec<_>) =
                    core.children().partition(|it| it.text().starts_with("null") || it.text().ends_with(" null"));
                let truth = if let [only] = others[..] { self.facts(only.first()).0 } else { None };
                (truth, Some(!nulls.is_empty()))
            }
            NodeKind::AndPattern => (None, Some(core.text().starts_with("null"))),
            _ => (self.facts(core).0, Some(self.body.constant(core) == Some(&Constant::Null))),
        };
        let Branches { if_true: matched, if_false: mut missed } = self.test_equality(subject, truth, is_null);
        // The language knows that some patterns always match: `var x`, and `int n` for an `int`.
        let ty = self.body.type_of(node.first());
        let takes_own_type =
            core.child(Role::Type).is_some_and(|it| self.body.type_of(it) == ty) && core.children().count() == 2;
        let takes_any = core.first().kind() == NodeKind::PropertyClause && core.first().children().next().is_none();
        let is_certain = self.facts(node.first()).1 == Some(false) && (takes_own_type || takes_any);
        if matches_everything(core) || is_certain || core.text().starts_with("var") {
            missed = self.after(missed, Effect::Bypass);
        }
        let (if_true, if_false) = if is_negated { (missed, matched) } else { (matched, missed) };
        self.at = if_true;
        self.match_pattern(pattern, true);
        let if_true = std::mem::replace(&mut self.at, if_false);
        self.match_pattern(pattern, false);
        Branches { if_true, if_false: self.at }
    }

    fn branch_on_value(&mut self, node: Node) -> Branches {
        let taken = self.at;
        match self.body.constant(node) {
            Some(Constant::Boolean(true)) => Branches { if_true: taken, if_false: self.after(taken, Effect::Bypass) },
            Some(Constant::Boolean(false)) => Branches { if_true: self.after(taken, Effect::Bypass), if_false: taken },
            _ => Branches { if_true: taken, if_false: taken },
        }
    }

    /// The right operand of `==` or `!=`, after the left. Gives the branches for equal and for unequal.
    fn compare(&mut self, (left, skipped): (Branches, Option<StepId>), link: Node<'t>) -> Branches {
        let right = link.part(Role::Right);
        let (truth, is_null) = self.facts(right);
        if self.body.constant(right).is_some() {
            return self.test_equality((left, skipped), truth, is_null);
        }
        // The right operand runs after either path through the left, so it is in the graph once for each.
        let skipped = skipped.map(|step| self.visit_from(step, right));
        self.merge(left);
        let own = self.test_unless_null(right);
        if skipped.is_some() {
            let end = self.join(&[own.0.if_true, own.0.if_false, own.1.unwrap_or(own.0.if_true)]);
            return self.test_equality((Branches { if_true: end, if_false: end }, skipped), None, is_null);
        }
        let (truth, is_null) = self.facts(link.part(Role::Left));
        self.test_equality(own, truth, is_null)
    }

    /// `a && b && c` can be thousands long, so it is walked from the left without recursion.
    fn test_chain(&mut self, node: Node<'t>) -> Branches {
        let links = node.chain(Role::Left);
        let (mut left, mut skipped) = self.test_unless_null(links[links.len() - 1].part(Role::Left));
        for &link in links.iter().rev() {
            let right = link.part(Role::Right);
            let skipped = skipped.take();
            left = match link.operator() {
                operator @ ("==" | "!=") => {
                    let equal = self.compare((left, skipped), link);
                    match self.body.constant(link) {
                        Some(_) => {
                            self.merge(equal);
                            self.branch_on_value(link)
                        }
                        None if operator == "==" => equal,
                        None => Branches { if_true: equal.if_false, if_false: equal.if_true },
                    }
                }
                "??" if let Some(skipped) = skipped => {
                    self.at = self.join(&[left.if_true, left.if_false, skipped]);
                    let other = self.test(right);
                    Branches {
                        if_true: self.join(&[left.if_true, other.if_true]),
                        if_false: self.join(&[left.if_false, other.if_false]),
                    }
                }
                "&&" => {
                    self.at = left.if_true;
                    let right = self.test(right);
                    Branches { if_true: right.if_true, if_false: self.join(&[left.if_false, right.if_false]) }
                }
                "||" => {
                    self.at = left.if_false;
                    let right = self.test(right);
                    Branches { if_true: self.join(&[left.if_true, right.if_true]), if_false: right.if_false }
                }
                "??" => {
                    self.merge(left);
                    self.optional(|this| this.visit(right));
                    self.branch_on(None)
                }
                _ => {
                    self.at = self.join(&[left.if_true, left.if_false, skipped.unwrap_or(left.if_true)]);
                    self.visit(right);
                    self.branch_on_value(link)
                }
            };
        }
        left
    }
}
