//! Compares the tree of a pattern with that of code. Layout and comments are in neither.
//!
//! The pairs of lists that are still to be compared lie on a stack. Only a `$$$run` branches: it tries each length on a
//! copy of that stack, so a later mismatch anywhere, or a constraint that fails, makes it try the next.

use super::template::Placeholder;
use crate::base::Span;
use crate::lang::csharp::syntax::Code;
use crate::model::tree::{Node, NodeKind};

/// What a placeholder has matched.
#[derive(Clone)]
pub struct Captured<'p, 'c> {
    pub name: &'p str,
    /// One, except for a run.
    pub nodes: Vec<Node<'c>>,
}

#[derive(Clone)]
struct Goal<'p, 'c> {
    /// Both are reversed, so that the next is the last.
    pattern: Vec<Node<'p>>,
    code: Vec<Node<'c>>,
}

pub struct Matcher<'a, 'p, 'c> {
    pub code: Code<'c>,
    /// Whether the constraints allow it.
    pub accepts: &'a dyn Fn(&[Captured<'p, 'c>]) -> bool,
    /// Once it is 0, nothing matches any more.
    pub steps_left: usize,
}

/// The commas of a list, which a run takes along, are left out.
fn parts(node: Node) -> Vec<Node> {
    use NodeKind::*;
    let is_list = matches!(
        node.kind(),
        ArgumentList | Initializer | Collection | TypeArguments | ParameterList | Tuple | SwitchExpression | Element
    );
    let mut parts = Vec::from_iter(node.children_and_tokens().filter(|it| !is_list || it.name() != ","));
    parts.reverse();
    parts
}

pub fn span_of(nodes: &[Node]) -> Option<Span> {
    Some(Span::new(nodes.first()?.start(), nodes.last()?.span().end))
}

/// The text of an interpolated string between its holes.
fn literal_pieces(string: Node<'_>) -> Vec<&str> {
    let holes = string.children().flat_map(Node::children).map(Node::span);
    let mut pieces = Vec::new();
    let mut start = string.start();
    for hole in holes.chain([Span::new(string.span().end, 0)]) {
        pieces.push(string.source().get(start as usize..hole.start as usize).unwrap_or("").trim_start_matches('$'));
        start = hole.end;
    }
    pieces
}

/// Apart from their children.
fn are_alike(pattern: Node, code: Node) -> bool {
    pattern.kind() == code.kind()
        && match pattern.kind() {
            NodeKind::String | NodeKind::Literal => pattern.text() == code.text(),
            NodeKind::Interpolated => literal_pieces(pattern) == literal_pieces(code),
            _ => pattern.name() == code.name(),
        }
}

impl<'p, 'c> Matcher<'_, 'p, 'c> {
    /// Matches all of `code` with all of `pattern`.
    pub fn matches(&mut self, pattern: &[Node<'p>], code: &[Node<'c>]) -> Option<Vec<Captured<'p, 'c>>> {
        let goal =
            Goal { pattern: pattern.iter().rev().copied().collect(), code: code.iter().rev().copied().collect() };
        self.solve(vec![goal], Vec::new())
    }

    /// If not, no longer piece of code that starts there can match.
    pub fn starts_alike(&mut self, pattern: Node<'p>, code: Node<'c>) -> bool {
        let mut by_shape = Matcher { code: self.code, accepts: &|_| true, steps_left: self.steps_left };
        let is_alike = by_shape.matches(&[pattern], &[code]).is_some();
        self.steps_left = by_shape.steps_left;
        is_alike
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        (self.steps_left > 0).then_some(())
    }

    fn solve(
        &mut self,
        mut goals: Vec<Goal<'p, 'c>>,
        mut captured: Vec<Captured<'p, 'c>>,
    ) -> Option<Vec<Captured<'p, 'c>>> {
        while let Some(goal) = goals.last_mut() {
            self.spend(1)?;
            let Some(wanted) = goal.pattern.pop() else {
                if !goal.code.is_empty() {
                    return None;
                }
                goals.pop();
                continue;
            };
            let placeholder = Placeholder::filling(wanted);
            if let Some(run) = placeholder.filter(|it| it.is_run) {
                return self.solve_run(run, &goals, &captured);
            }
            let found = goal.code.pop()?;
            // An argument with a name or a `ref` has to be spelled so, or a replacement could misplace it.
            match placeholder.filter(|_| wanted.kind() != NodeKind::Argument) {
                Some(_) if matches!(found.kind(), NodeKind::Token | NodeKind::Modifier) => return None,
                Some(_) if found.is_statement() != wanted.is_statement() => return None,
                Some(placeholder) => self.capture(placeholder, vec![found], &mut captured)?,
                None if are_alike(wanted, found) => goals.push(Goal { pattern: parts(wanted), code: parts(found) }),
                None => return None,
            }
        }
        (self.accepts)(&captured).then_some(captured)
    }

    /// The shortest that fits.
    fn solve_run(
        &mut self,
        run: Placeholder<'p>,
        goals: &[Goal<'p, 'c>],
        captured: &[Captured<'p, 'c>],
    ) -> Option<Vec<Captured<'p, 'c>>> {
        let Goal { pattern, code } = goals.last()?;
        let is_run = |node: &&Node| Placeholder::filling(**node).is_some_and(|it| it.is_run);
        let later_runs = pattern.iter().filter(is_run).count();
        let longest = code.len().checked_sub(pattern.len() - later_runs)?;
        let shortest = if later_runs == 0 { longest } else { 0 };
        for length in shortest..=longest {
            self.spend(code.len())?;
            let mut goals = goals.to_vec();
            let mut captured = captured.to_vec();
            let nodes = Vec::from_iter(goals.last_mut()?.code.drain(code.len() - length..).rev());
            if nodes.iter().any(|node| node.kind() == NodeKind::Token) {
                return None;
            }
            if self.capture(run, nodes, &mut captured).is_some()
                && let Some(solution) = self.solve(goals, captured)
            {
                return Some(solution);
            }
        }
        None
    }

    /// A placeholder that comes again has to match the same tokens.
    fn capture(
        &self,
        placeholder: Placeholder<'p>,
        nodes: Vec<Node<'c>>,
        all: &mut Vec<Captured<'p, 'c>>,
    ) -> Option<()> {
        let code = self.code;
        let tokens = |nodes: &[Node]| code.lexer_in(span_of(nodes).unwrap_or_default()).map(|it| it.span.of(code.text));
        match all.iter().find(|it| it.name == placeholder.name) {
            Some(earlier) if !tokens(&earlier.nodes).eq(tokens(&nodes)) => return None,
            None if !placeholder.is_wildcard() => all.push(Captured { name: placeholder.name, nodes }),
            _ => {}
        }
        Some(())
    }
}
