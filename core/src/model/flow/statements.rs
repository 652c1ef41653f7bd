//! The paths through each kind of statement.

use super::builder::Builder;
use super::expressions::Branches;
use super::jumps::{Destination, Jump};
use super::{Access, Effect, StepId};
use crate::model::Constant;
use crate::model::tree::{Node, NodeKind, Role};

/// `_` and `var x`.
pub fn matches_everything(pattern: Node) -> bool {
    let is_var = pattern.has_token("var") || pattern.part(Role::Type).text() == "var";
    pattern.text() == "_" || is_var && !pattern.text().contains('(')
}

impl<'t> Builder<'t> {
    pub fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            NodeKind::Block => self.block(node),
            NodeKind::If => self.if_statement(node),
            NodeKind::While | NodeKind::For | NodeKind::Do | NodeKind::ForEach => self.repeat(node),
            NodeKind::Switch => self.switch(node),
            NodeKind::Try => self.try_statement(node),
            NodeKind::Break => self.jump(node, Jump::Break),
            NodeKind::Continue => self.jump(node, Jump::Continue),
            NodeKind::Goto => self.goto(node),
            NodeKind::Labeled => self.pass_label(node),
            NodeKind::Yield if node.has_token("break") => self.jump(node, Jump::Return),
            NodeKind::Return => {
                self.visit_children(node);
                self.jump(node, Jump::Return);
            }
            NodeKind::Throw => {
                self.visit_children(node);
                self.stop();
            }
            NodeKind::LocalFunction => self.apart(|this| this.run_local_function(node)),
            NodeKind::Using => {
                self.visit_children(node);
                self.dispose(node, node);
            }
            _ => self.visit_children(node),
        }
    }

    pub fn block(&mut self, node: Node<'t>) {
        let labels = self.labels(node);
        self.with_destinations(labels, |this| this.visit_children(node));
        for declaration in node.children_of_kind(NodeKind::LocalDeclaration).filter(|it| it.has_token("using")) {
            self.dispose(declaration, node);
        }
    }

    /// The end of `scope` reads the variables of a `using`.
    fn dispose(&mut self, using: Node<'t>, scope: Node<'t>) {
        let lists = using.children_of_kind(NodeKind::Variables);
        for declarator in lists.flat_map(|list| list.children_of_kind(NodeKind::Declarator)) {
            let name = declarator.part(Role::Name);
            let at = if using == scope { name.start() } else { scope.span().end.saturating_sub(1) };
            if let Some(variable) = self.variable(name) {
                self.touch(variable, Access::Read, at);
            }
        }
    }

    /// A chain of `else if` can be thousands long, so this does not recurse along it.
    fn if_statement(&mut self, node: Node<'t>) {
        let links = node.chain(Role::Alternative);
        let mut open = Vec::new();
        for &link in &links {
            let start = self.advance();
            let Branches { if_true, if_false } = self.test_for_statement(link.part(Role::Condition));
            open.push((start, self.visit_from(if_true, link.part(Role::Consequence))));
            self.at = if_false;
        }
        self.visit(links[links.len() - 1].part(Role::Alternative));
        for (&link, (start, consequence_end)) in links.iter().zip(open).rev() {
            self.at = self.join(&[consequence_end, self.at]);
            if link != node {
                self.end_statement(link, start);
            }
        }
    }

    fn visit_all(&mut self, node: Node<'t>, role: Role) {
        for part in node.children().filter(|part| part.role() == role) {
            self.visit(part);
        }
    }

    /// Any of the four loops.
    fn repeat(&mut self, node: Node<'t>) {
        self.visit_all(node, Role::Initializer);
        self.visit_all(node, Role::Right);
        let top = self.advance();
        let again = self.fresh();
        let after = self.fresh();
        match node.kind() {
            NodeKind::ForEach => {
                self.link(top, after);
                self.store(node.part(Role::Left));
            }
            NodeKind::Do => {}
            _ => self.loop_condition(node, after),
        }
        let destination = |jump, step| Destination { jump, step, owner: Some(node.span()) };
        let destinations = vec![destination(Jump::Break, after), destination(Jump::Continue, again)];
        self.with_destinations(destinations, |this| this.visit_all(node, Role::Body));
        self.flow_to(again);
        self.visit_all(node, Role::Update);
        if node.kind() == NodeKind::Do {
            self.loop_condition(node, after);
        }
        self.link(self.at, top);
        self.at = after;
    }

    /// Leads to `after` if it is false. One that is left out never is.
    fn loop_condition(&mut self, node: Node<'t>, after: StepId) {
        let Some(condition) = node.child(Role::Condition) else { return };
        let Branches { if_true, mut if_false } = self.test_for_statement(condition);
        if self.may_be_unseen_constant(condition) {
            if_false = self.after(if_false, Effect::Doubtful);
        }
        self.link(if_false, after);
        self.at = if_true;
    }

    /// Whether it is a dotted name of which not even the first part is known.
    fn may_be_unseen_constant(&self, condition: Node) -> bool {
        let mut first = condition.unwrapped();
        while first.kind() == NodeKind::Member {
            first = first.part(Role::Subject);
        }
        first.kind() == NodeKind::Identifier
            && self.body.member(condition).is_none()
            && self.body.member(first).is_none()
            && self.body.local(first).is_none()
    }

    /// The value that a pattern such as `3` or `Color.Red` matches, if it is known.
    fn pattern_constant(&self, pattern: Node) -> Option<&'t Constant> {
        let value = if pattern.kind() == NodeKind::ConstantPattern { pattern.first() } else { pattern };
        self.body.constant(value).filter(|constant| **constant != Constant::Unknown)
    }

    /// Tries the pattern and the guard of a section or an arm. Gives the step after a match, and stands after a miss.
    pub fn try_case(&mut self, case: Node<'t>, subject: Node<'t>) -> StepId {
        let pattern = case.first();
        let is_match = match (self.pattern_constant(subject), self.pattern_constant(pattern)) {
            _ if matches_everything(pattern) => Some(true),
            (Some(subject), Some(constant)) => Some(subject == constant),
            _ => None,
        };
        let Branches { if_true: matched, if_false: missed } = self.branch_on(is_match);
        self.at = matched;
        self.match_pattern(pattern, true);
        let guard = match case.child_of_kind(NodeKind::When) {
            Some(guard) => self.test_for_statement(guard.first()),
            None => self.branch_on(Some(true)),
        };
        self.at = self.join(&[missed, guard.if_false]);
        guard.if_true
    }

    /// What a `case` label and a `goto case` have in common.
    pub fn case_jump(&self, value: Node<'t>) -> Jump<'t> {
        self.pattern_constant(value).map_or(Jump::CaseSpelled(value.text()), Jump::Case)
    }

    /// Then the cases surely do not match everything, as in most switches over types.
    fn leaves_null_unmatched(&self, subject: Node<'t>, sections: &[Node<'t>]) -> bool {
        let index = &self.body.model.index;
        let is_reference = self.body.type_of(subject).id().is_some_and(|id| !index.ty(id).kind.is_value_type());
        let may_match_null = |pattern: Node<'t>| match pattern.kind() {
            _ if pattern.text() == "_" || pattern.text().starts_with("var") => true,
            NodeKind::ObjectPattern | NodeKind::RelationalPattern | NodeKind::ListPattern => false,
            NodeKind::AndPattern | NodeKind::OrPattern | NodeKind::NotPattern | NodeKind::ParenthesizedPattern => true,
            _ => matches!(self.pattern_constant(pattern), Some(Constant::Null | Constant::Unknown)),
        };
        is_reference
            && self.body.constant(subject).is_none()
            && !sections.iter().any(|section| section.has_token("case") && may_match_null(section.first()))
    }

    /// The grammar gives each label a section of its own, so an empty one falls into the next.
    fn switch(&mut self, node: Node<'t>) {
        let subject = node.part(Role::Value);
        self.visit(subject);
        let sections = Vec::from_iter(node.part(Role::Body).children());
        let after = self.fresh();
        let mut destinations = vec![Destination { jump: Jump::Break, step: after, owner: Some(node.span()) }];
        let mut firsts = Vec::new();
        let mut unmatched = after;
        let mut may_be_exhaustive = false;
        for &section in &sections {
            let first = self.fresh();
            let jump = if section.has_token("case") {
                let matched = self.try_case(section, subject);
                self.link(matched, first);
                may_be_exhaustive |=
                    matches!(self.pattern_constant(section.first()), None | Some(Constant::Boolean(_)));
                self.case_jump(section.first())
            } else {
                unmatched = first;
                Jump::Default
            };
            firsts.push(first);
            destinations.push(Destination { jump, step: first, owner: Some(section.span()) });
            destinations.extend(self.labels(section));
        }
        if may_be_exhaustive && !self.leaves_null_unmatched(subject, &sections) {
            self.at = self.after(self.at, Effect::Doubtful);
        }
        self.link(self.at, unmatched);
        self.stop();
        self.with_destinations(destinations, |this| {
            for (section, first) in sections.into_iter().zip(firsts) {
                this.flow_to(first);
                for statement in section.children().filter(|part| part.is_statement()) {
                    this.visit(statement);
                }
            }
        });
        self.flow_to(after);
    }
}
