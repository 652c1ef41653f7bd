//! Where `break`, `continue`, `goto`, `return`, calls and exceptions lead, and the `finally` blocks on the way.

use super::builder::Builder;
use super::{CallSite, ENTRY, JumpSteps, StepId};
use crate::base::{HashMap, Name, Span};
use crate::model::Constant;
use crate::model::tree::{Node, NodeKind, Role};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Jump<'t> {
    Break,
    Continue,
    Return,
    Label(Name),
    Case(&'t Constant),
    /// A case whose value is unknown, by its text.
    CaseSpelled(&'t str),
    Default,
}

pub struct Destination<'t> {
    pub jump: Jump<'t>,
    pub step: StepId,
    /// The statement, label or function that it belongs to; `None` for the member.
    pub owner: Option<Span>,
}

pub enum Frame<'t> {
    Destinations(HashMap<Jump<'t>, Destination<'t>>),
    Finally {
        block: Node<'t>,
        /// The one that is in force around its `try`.
        handler: Option<StepId>,
    },
}

impl<'t> Builder<'t> {
    pub fn with_destinations(&mut self, destinations: Vec<Destination<'t>>, walk: impl FnOnce(&mut Self)) {
        // Of two labels with one name, the first counts.
        self.frames.push(Frame::Destinations(destinations.into_iter().rev().map(|it| (it.jump, it)).collect()));
        walk(self);
        self.frames.pop();
    }

    /// Walks code whose `return` leads to its end.
    pub fn returning(&mut self, owner: Option<Span>, walk: impl FnOnce(&mut Self)) {
        let end = self.fresh();
        self.with_destinations(vec![Destination { jump: Jump::Return, step: end, owner }], walk);
        self.flow_to(end);
    }

    /// Walks a lambda, a local function or the clauses of a query, out of which nothing jumps.
    pub fn enclosed(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        let outer_closure = self.closure.replace(span);
        let outer_frames = std::mem::take(&mut self.frames);
        self.returning(Some(span), walk);
        self.closure = outer_closure;
        self.frames = outer_frames;
    }

    /// Walks code that does not run where it stands.
    pub fn apart(&mut self, walk: impl FnOnce(&mut Self)) {
        let at = std::mem::replace(&mut self.at, ENTRY);
        let handler = self.handler.take();
        walk(self);
        self.at = at;
        self.handler = handler;
    }

    pub fn run_local_function(&mut self, function: Node<'t>) {
        if self.running.contains(&function) {
            return;
        }
        self.running.push(function);
        self.enclosed(function.span(), |this| {
            this.visit(function.part(Role::Parameters));
            this.visit(function.part(Role::Body));
        });
        self.running.pop();
    }

    /// What a local function reads and writes counts at the place that calls it.
    pub fn call_local_function(&mut self, function: Node<'t>, name: Node) {
        let outer = self.call.replace(self.graph.calls.len());
        self.graph.calls.push(CallSite { at: name.start(), outer });
        self.run_local_function(function);
        self.call = outer;
    }

    /// The innermost that the jump may lead to, with the index of its frame.
    fn destination(&self, jump: Jump<'t>) -> Option<(usize, &Destination<'t>)> {
        self.frames.iter().enumerate().rev().find_map(|(level, frame)| match frame {
            Frame::Destinations(all) => Some((level, all.get(&jump)?)),
            Frame::Finally { .. } => None,
        })
    }

    pub fn jump(&mut self, statement: Node<'t>, jump: Jump<'t>) {
        let Some((level, &Destination { step, owner, .. })) = self.destination(jump) else {
            return self.stop();
        };
        let own_handler = self.handler;
        let mut finally_blocks = Vec::new();
        // Each `finally` on the way runs outside the frames that the jump has left by then.
        let mut left = Vec::new();
        while self.frames.len() > level + 1
            && let Some(frame) = self.frames.pop()
        {
            if let Frame::Finally { block, handler } = frame {
                finally_blocks.push((block.span(), self.at));
                self.handler = handler;
                self.visit(block);
            }
            left.push(frame);
        }
        self.frames.extend(left.into_iter().rev());
        self.handler = own_handler;
        let last = self.advance();
        self.graph.jumps.push(JumpSteps { span: statement.span(), destination: owner, finally_blocks, last });
        self.link(last, step);
        self.stop();
    }

    pub fn goto(&mut self, statement: Node<'t>) {
        let jump = if statement.has_token("case") {
            self.case_jump(statement.first())
        } else if statement.has_token("default") {
            Jump::Default
        } else {
            Jump::Label(statement.first().name())
        };
        self.jump(statement, jump);
    }

    /// The labels among the statements of a block or a section.
    pub fn labels(&mut self, parent: Node<'t>) -> Vec<Destination<'t>> {
        let mut labels = Vec::new();
        for mut statement in parent.children() {
            while statement.kind() == NodeKind::Labeled {
                let jump = Jump::Label(statement.first().name());
                let step = self.fresh();
                self.label_steps.insert(statement.id(), step);
                labels.push(Destination { jump, step, owner: Some(statement.span()) });
                statement = statement.last();
            }
        }
        labels
    }

    pub fn pass_label(&mut self, label: Node<'t>) {
        if let Some(&step) = self.label_steps.get(&label.id()) {
            self.flow_to(step);
        }
        self.visit(label.last());
    }

    pub fn try_statement(&mut self, node: Node<'t>) {
        let outer = self.handler;
        let finally = node.child_of_kind(NodeKind::Finally).map(Node::last);
        // An exception may come before anything is done, and after each write; `touch` adds those edges.
        let thrown = self.join(&[self.at]);
        let uncaught = self.join(&[thrown]);
        if let Some(block) = finally {
            self.frames.push(Frame::Finally { block, handler: outer });
        }
        self.handler = Some(thrown);
        let mut ends = vec![self.visit_from(self.at, node.part(Role::Body))];

        self.handler = Some(uncaught);
        let mut tried = thrown;
        for clause in node.children_of_kind(NodeKind::Catch) {
            self.at = tried;
            if let Some(declaration) = clause.child_of_kind(NodeKind::CatchDeclaration) {
                self.visit(declaration);
            }
            let filter = match clause.child_of_kind(NodeKind::CatchFilter) {
                Some(filter) => self.test_for_statement(filter.first()),
                None => self.branch_on(Some(true)),
            };
            tried = self.join(&[tried, filter.if_false]);
            ends.push(self.visit_from(filter.if_true, clause.part(Role::Body)));
        }
        self.handler = outer;

        let mut rethrown = uncaught;
        let mut completed = self.join(&ends);
        if let Some(block) = finally {
            self.frames.pop();
            rethrown = self.visit_from(uncaught, block);
            completed = self.visit_from(completed, block);
        }
        if let Some(outer) = outer {
            self.link(rethrown, outer);
        }
        self.at = completed;
    }
}
