//! The paths through each kind of statement.

use super::graph::{Access, Builder, StepId};
use super::jumps::{Destination, Jump};
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};

impl<'t> Builder<'t> {
    pub fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            NodeKind::Block => self.block(node),
            NodeKind::If => self.either(node),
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
            NodeKind::Throw => self.expression(node),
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
        let declarations =
            node.children().filter(|it| it.kind() == NodeKind::LocalDeclaration && it.has_token("using"));
        declarations.for_each(|declaration| self.dispose(declaration, node));
    }

    /// The end of `scope` reads the variables of a `using`.
    fn dispose(&mut self, using: Node<'t>, scope: Node<'t>) {
        let declarators = using.children().filter(|it| it.kind() == NodeKind::Variables).flat_map(Node::children);
        for name in declarators.filter(|it| it.kind() == NodeKind::Declarator).filter_map(|it| it.child(Role::Name)) {
            let at = if using == scope { name.span().start } else { scope.span().end.saturating_sub(1) };
            self.variable(name).into_iter().for_each(|key| self.touch(key, Access::Read, at));
        }
    }

    /// An `if` or a `?:`.
    pub fn either(&mut self, node: Node<'t>) {
        let (yes, no) = self.test(node.child(Role::Condition));
        let ends = [self.branch(yes, node.child(Role::Consequence)), self.branch(no, node.child(Role::Alternative))];
        self.at = self.join(&ends);
    }

    fn visit_all(&mut self, node: Node<'t>, role: Role) {
        node.children_and_tokens().filter(|part| part.role() == role).for_each(|part| self.visit(part));
    }

    fn repeat(&mut self, node: Node<'t>) {
        self.visit_all(node, Role::Initializer);
        self.visit_all(node, Role::Right);
        let (top, again, after) = (self.advance(), self.fresh(), self.fresh());
        let check = |this: &mut Self| {
            let (yes, no) = this.test(node.child(Role::Condition));
            this.link(no, after);
            this.at = yes;
        };
        match node.kind() {
            NodeKind::ForEach => {
                self.link(top, after);
                node.child(Role::Left).into_iter().for_each(|variable| self.store(variable));
            }
            NodeKind::Do => {}
            _ => check(self),
        }
        let destinations = [(Jump::Break, after), (Jump::Continue, again)];
        let destinations = destinations.map(|(jump, step)| Destination { jump, step, owner: Some(node.span()) });
        self.with_destinations(destinations.into(), |this| this.visit_all(node, Role::Body));
        self.flow_to(again);
        self.visit_all(node, Role::Update);
        if node.kind() == NodeKind::Do {
            check(self);
        }
        self.link(self.at, top);
        self.at = after;
    }

    /// Tries the pattern and the guard of a section or an arm. Gives the step after a match, and stands after a miss.
    pub fn try_case(&mut self, case: Node<'t>) -> StepId {
        let Some(pattern) = case.children().next() else { return self.fresh() };
        let matches_all = pattern.text() == "_" || pattern.text().starts_with("var ") && !pattern.text().contains('(');
        let missed = if matches_all { self.fresh() } else { self.at };
        self.match_pattern(pattern, true);
        let guard = case.children().find(|part| part.kind() == NodeKind::When);
        let (matched, declined) = self.test(guard.and_then(|guard| guard.children().next()));
        self.at = self.join(&[missed, declined]);
        matched
    }

    /// The grammar gives each label a section of its own, so an empty one falls into the next.
    fn switch(&mut self, node: Node<'t>) {
        self.visit_all(node, Role::Value);
        let sections = Vec::from_iter(node.child(Role::Body).into_iter().flat_map(Node::children));
        let (after, mut firsts, mut default) = (self.fresh(), Vec::new(), None);
        let mut destinations = vec![Destination { jump: Jump::Break, step: after, owner: Some(node.span()) }];
        for &section in &sections {
            let (step, jump) = if section.has_token("case") {
                let matched = self.try_case(section);
                (self.join(&[matched]), Jump::Case(section.children().next().map_or("", Node::text)))
            } else {
                (*default.insert(self.fresh()), Jump::Default)
            };
            firsts.push(step);
            destinations.push(Destination { jump, step, owner: Some(section.span()) });
            destinations.extend(self.labels(section));
        }
        self.link(self.at, default.unwrap_or(after));
        self.stop();
        self.with_destinations(destinations, |this| {
            for (section, first) in sections.into_iter().zip(firsts) {
                this.flow_to(first);
                section.children().filter(|&it| super::region::is_statement(it)).for_each(|it| this.visit(it));
            }
        });
        self.flow_to(after);
    }
}
