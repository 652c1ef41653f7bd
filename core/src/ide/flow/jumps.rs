//! Where `break`, `continue`, `goto`, `return` and exceptions lead, and the `finally` blocks on the way.

use super::graph::{Builder, ENTRY, StepId};
use super::region;
use crate::base::Span;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump<'t> {
    Break,
    Continue,
    Return,
    Label(&'t str),
    Case(&'t str),
    Default,
}

pub struct Destination<'t> {
    pub jump: Jump<'t>,
    pub step: StepId,
    /// The statement, label or function that it belongs to; `None` for the member.
    pub owner: Option<Span>,
}

pub enum Frame<'t> {
    Destinations(Vec<Destination<'t>>),
    /// With the handler that is in force around its `try`.
    Finally(Node<'t>, Option<StepId>),
}

impl<'t> Builder<'t> {
    pub fn with_destinations(&mut self, destinations: Vec<Destination<'t>>, walk: impl FnOnce(&mut Self)) {
        self.frames.push(Frame::Destinations(destinations));
        walk(self);
        self.frames.pop();
    }

    /// Walks code whose `return` leads to its end.
    pub fn returning(&mut self, owner: Option<Span>, walk: impl FnOnce(&mut Self)) {
        let end = self.fresh();
        self.with_destinations(vec![Destination { jump: Jump::Return, step: end, owner }], walk);
        self.flow_to(end);
    }

    /// Walks a lambda, a local function or the clauses of a query.
    pub fn enclosed(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        let (closure, frames) = (self.closure.replace(span), std::mem::take(&mut self.frames));
        self.returning(Some(span), walk);
        (self.closure, self.frames) = (closure, frames);
    }

    /// Walks code that does not run where it stands.
    pub fn apart(&mut self, walk: impl FnOnce(&mut Self)) {
        let (at, handler) = (std::mem::replace(&mut self.at, ENTRY), self.handler.take());
        walk(self);
        (self.at, self.handler) = (at, handler);
    }

    pub fn run_local_function(&mut self, function: Node<'t>) {
        if !self.running.contains(&function) {
            self.running.push(function);
            let parts = function.children().filter(|part| matches!(part.role(), Role::Parameters | Role::Body));
            self.enclosed(function.span(), |this| parts.for_each(|part| this.visit(part)));
            self.running.pop();
        }
    }

    /// What a local function reads and writes counts at the place that calls it.
    pub fn call_local_function(&mut self, function: Node<'t>, name: Node) {
        let outer = self.is_called_from_inside;
        self.is_called_from_inside |= region::holds(self.region, name.span().start);
        self.run_local_function(function);
        self.is_called_from_inside = outer;
    }

    pub fn jump(&mut self, statement: Node<'t>, jump: Jump<'t>) {
        let found = self.frames.iter().enumerate().rev().find_map(|(level, frame)| match frame {
            Frame::Destinations(all) => all.iter().find(|it| it.jump == jump).map(|it| (level, it.step, it.owner)),
            Frame::Finally(..) => None,
        });
        let Some((level, step, owner)) = found else { return self.stop() };
        let (region, handler) = (self.region, self.handler);
        let starts_inside = region::covers(region, statement.span());
        let ends_inside = owner.is_some_and(|owner| region::covers(region, owner));
        let mut has_to_leave = starts_inside && !ends_inside;
        self.graph.exits.extend(has_to_leave.then_some(statement.span()));
        let mut passed = Vec::new();
        while let Some(frame) = (self.frames.len() > level + 1).then(|| self.frames.pop()).flatten() {
            if let Frame::Finally(block, outer) = frame {
                if !region::covers(region, block.span()) && std::mem::take(&mut has_to_leave) {
                    self.graph.side_exits.push(self.at);
                }
                self.handler = outer;
                self.visit(block);
            }
            passed.push(frame);
        }
        self.frames.extend(passed.into_iter().rev());
        self.handler = handler;
        let last = self.advance();
        self.graph.side_exits.extend(has_to_leave.then_some(last));
        if ends_inside && !starts_inside {
            self.graph.entries.push(statement.span());
            self.graph.side_entries.push(last);
        }
        self.link(last, step);
        self.stop();
    }

    pub fn goto(&mut self, statement: Node<'t>) {
        let target = statement.children().next().map_or("", Node::text);
        let jump = match target {
            _ if statement.has_token("case") => Jump::Case(target),
            _ if statement.has_token("default") => Jump::Default,
            label => Jump::Label(label),
        };
        self.jump(statement, jump);
    }

    /// The labels among the statements of a block or a section.
    pub fn labels(&mut self, parent: Node<'t>) -> Vec<Destination<'t>> {
        let chains = parent.children().flat_map(|first| std::iter::successors(Some(first), labelled));
        let labels = chains.filter(|node| node.kind() == NodeKind::Labeled);
        let destination = |label: Node<'t>| {
            let name = label.children().next().map_or("", Node::text);
            Destination { jump: Jump::Label(name), step: self.fresh(), owner: Some(label.span()) }
        };
        labels.map(destination).collect()
    }

    pub fn pass_label(&mut self, label: Node<'t>) {
        let step = self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Destinations(all) => all.iter().find(|it| it.owner == Some(label.span())).map(|it| it.step),
            Frame::Finally(..) => None,
        });
        step.into_iter().for_each(|step| self.flow_to(step));
        labelled(&label).into_iter().for_each(|statement| self.visit(statement));
    }

    pub fn try_statement(&mut self, node: Node<'t>) {
        let outer = self.handler;
        let finally = node.children().find(|part| part.kind() == NodeKind::Finally).and_then(|it| it.children().next());
        let thrown = self.join(&[self.at]);
        let uncaught = self.join(&[thrown]);
        self.frames.extend(finally.map(|block| Frame::Finally(block, outer)));
        self.handler = Some(thrown);
        let mut ends = vec![self.branch(self.at, node.child(Role::Body))];
        self.handler = Some(uncaught);
        let mut tried = thrown;
        for clause in node.children().filter(|part| part.kind() == NodeKind::Catch) {
            let part = |kind| clause.children().find(|part| part.kind() == kind);
            self.branch(tried, part(NodeKind::CatchDeclaration));
            let (caught, declined) = self.test(part(NodeKind::CatchFilter).and_then(|it| it.children().next()));
            tried = self.join(&[tried, declined]);
            ends.push(self.branch(caught, clause.child(Role::Body)));
        }
        self.handler = outer;
        if finally.is_some() {
            self.frames.pop();
        }
        let rethrown = self.branch(uncaught, finally);
        outer.into_iter().for_each(|outer| self.link(rethrown, outer));
        let completed = self.join(&ends);
        self.branch(completed, finally);
    }
}

fn labelled<'t>(node: &Node<'t>) -> Option<Node<'t>> {
    (node.kind() == NodeKind::Labeled).then(|| node.children().nth(1)).flatten()
}
