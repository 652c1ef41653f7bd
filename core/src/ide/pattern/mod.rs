//! Structural search: code that has the shape of a piece of C# with placeholders.
//!
//! `$list.Count() > 0` matches `orders.Where(IsOpen).Count() > 0`, however that is laid out. A unit is parsed only if it
//! spells the pattern's names, and bound only if its tree matches and a [`Constraint`] asks what a placeholder means.

mod constraint;
mod matching;
mod template;

pub use self::constraint::Constraint;
use self::constraint::Verdict;
use self::matching::{Captured, Matcher, span_of};
pub use self::template::{Placeholder, Template, placeholders_in};
use super::precedence::Precedence;
use crate::base::{Span, parallel};
use crate::lang::csharp::syntax::Code;
use crate::model::index::DocumentId;
use crate::model::tree::{Node, NodeKind, Role, Tree};
use crate::model::{BoundBody, Model, Unit, is_compiled};
use crate::workspace::Snapshot;

/// For one unit. Several runs in a long block have very many ways to share it.
const MOST_STEPS: usize = 2_000_000;

pub struct Pattern {
    pub template: Template,
    pub constraints: Vec<Constraint>,
}

pub struct Match {
    pub document: DocumentId,
    pub span: Span,
    pub captures: Vec<Capture>,
    /// False where a missing type leaves a constraint open.
    pub is_proved: bool,
    /// What an expression in its place needs, to do without parentheses.
    pub needs: Precedence,
    /// It is the body of an `if` or a loop, where exactly one statement has to stand.
    pub is_embedded: bool,
}

pub struct Capture {
    pub name: String,
    /// Empty for a run of nothing.
    pub span: Span,
    pub precedence: Precedence,
    /// How many it holds. An expression holds none.
    pub statements: usize,
}

#[derive(Default)]
pub struct Matches {
    /// By path and place, an outer one first, and once where several compilations have it.
    pub all: Vec<Match>,
    /// Declarations that could hold one, but do not parse or are past a limit.
    pub unsearched: usize,
    /// Stretches of code that could hold one, but that no framework compiles.
    pub switched_off: usize,
}

pub fn search(snapshot: &Snapshot, documents: &[DocumentId], pattern: &Pattern) -> Matches {
    let model = &snapshot.model;
    let tree = pattern.template.tree();
    let words = pattern.template.words();
    let spells_all = |text: &str| words.iter().all(|word| text.contains(word));
    let mut units = Vec::new();
    for (index, &id) in documents.iter().enumerate() {
        let document = model.document(id);
        let text = document.summary.text.as_str();
        // Another framework's copy has the same trees, though its names may mean something else.
        let is_repeat = pattern.constraints.is_empty()
            && documents[..index].last().map(|&it| model.document(it)).is_some_and(|previous| {
                previous.path == document.path && previous.summary.inactive == document.summary.inactive
            });
        if !is_repeat && spells_all(text) {
            units.extend(snapshot.bindings.units(model, id).iter().filter(|unit| spells_all(unit.span.of(text))));
        }
    }
    let mut all = Vec::new();
    let mut unsearched = Vec::new();
    for (unit, found) in parallel::map(units, |unit| (unit, in_unit(model, unit, pattern, &tree))) {
        all.extend(found.all);
        if found.unsearched > 0 {
            unsearched.push((&model.document(unit.scope.document).path, unit.span.start));
        }
    }
    unsearched.sort();
    unsearched.dedup();
    let key = |it: &Match| (&model.document(it.document).path, it.span.start, u32::MAX - it.span.end);
    all.sort_by_key(|it| (key(it), it.is_proved));
    all.dedup_by_key(|it| key(it));
    let mut switched_off = 0;
    for copies in documents.chunk_by(|&a, &b| model.document(a).path == model.document(b).path) {
        let document = model.document(copies[0]);
        let is_dormant = |span: &&Span| {
            spells_all(span.of(document.summary.text.as_str()))
                && !is_compiled(model, &document.path, span.start + span.len() / 2)
        };
        switched_off += document.summary.inactive.iter().filter(is_dormant).count();
    }
    Matches { all, unsearched: unsearched.len(), switched_off }
}

fn in_unit(model: &Model, unit: &Unit, pattern: &Pattern, wanted: &Tree) -> Matches {
    let document = unit.scope.document;
    let search = Search { document, code: model.document(document).summary.code(), pattern, wanted };
    let tree = unit.tree(model);
    let by_shape = search.run(&tree, None);
    if pattern.constraints.is_empty() || by_shape.all.is_empty() {
        return by_shape;
    }
    let body = unit.body_of(model, tree);
    search.run(&body.tree, Some(&body))
}

struct Search<'a> {
    document: DocumentId,
    code: Code<'a>,
    pattern: &'a Pattern,
    wanted: &'a Tree<'a>,
}

impl Search<'_> {
    /// Without a body, the constraints are not asked.
    fn run(&self, tree: &Tree, body: Option<&BoundBody>) -> Matches {
        let verdict = |captured: &[Captured]| body.map_or(Verdict::Yes, |body| self.verdict(body, captured));
        let accepts = |captured: &[Captured]| verdict(captured) != Verdict::No;
        let mut matcher = Matcher { code: self.code, accepts: &accepts, steps_left: MOST_STEPS };
        let wanted = Vec::from_iter(self.wanted.root().children());
        let runs = wanted.iter().filter(|&&it| Placeholder::filling(it).is_some_and(|it| it.is_run)).count();
        let mut all = Vec::new();
        for parent in tree.root().descendants() {
            let is_list = matches!(parent.kind(), NodeKind::Root | NodeKind::Block | NodeKind::SwitchSection);
            let children = Vec::from_iter(parent.children().filter(|&child| self.may_match(child)));
            let mut start = 0;
            while start < children.len() && matcher.steps_left > 0 {
                let available = if is_list { children.len() - start } else { 1 };
                let longest = if runs > 0 { available } else { wanted.len().min(available) };
                let mut taken = 1;
                for length in (wanted.len() - runs).max(1)..=longest {
                    let nodes = &children[start..start + length];
                    if let Some(captured) = matcher.matches(&wanted, nodes) {
                        all.push(self.describe(nodes, &captured, verdict(&captured) == Verdict::Yes, !is_list));
                        taken = length;
                        break;
                    }
                    if !matcher.starts_alike(wanted[0], nodes[0]) {
                        break;
                    }
                }
                start += taken;
            }
        }
        all.retain(|it| !tree.unreadable.iter().any(|span| span.start < it.span.end && it.span.start < span.end));
        let is_cut = tree.has_errors() || tree.exceeded.is_some() || matcher.steps_left == 0;
        Matches { all, unsearched: usize::from(is_cut), switched_off: 0 }
    }

    /// A name after a dot, or one that is being declared, is no expression by itself.
    fn may_match(&self, node: Node) -> bool {
        use NodeKind::*;
        if !self.pattern.template.is_expression {
            return node.is_statement();
        }
        let is_callee_name = node.parent().is_some_and(|parent| parent.kind() == GenericName);
        Precedence::is_expression(node) && node.role() != Role::Name && !is_callee_name
    }

    fn verdict(&self, body: &BoundBody, captured: &[Captured]) -> Verdict {
        let mut verdict = Verdict::Yes;
        for constraint in &self.pattern.constraints {
            let nodes = captured.iter().filter(|it| it.name == constraint.placeholder).flat_map(|it| &it.nodes);
            verdict = nodes.fold(verdict, |verdict, &node| verdict.min(constraint.judge(body, node)));
        }
        verdict
    }

    fn describe(&self, nodes: &[Node], captured: &[Captured], is_proved: bool, is_alone: bool) -> Match {
        let span = span_of(nodes).unwrap_or_default();
        let capture = |Captured { name, nodes }: &Captured| Capture {
            name: (*name).to_owned(),
            span: with_comments(nodes, span),
            precedence: if let [only] = nodes[..] { Precedence::of(only) } else { Precedence::PRIMARY },
            statements: nodes.iter().filter(|node| node.is_statement()).count(),
        };
        let captures = captured.iter().map(capture).collect();
        let is_embedded = is_alone && nodes[0].is_statement();
        Match {
            document: self.document,
            span,
            captures,
            is_proved,
            needs: Precedence::needed_at(nodes[0]),
            is_embedded,
        }
    }
}

/// The span of a capture. All the statements of a block within the match take its comments along.
fn with_comments(nodes: &[Node], within: Span) -> Span {
    let span = span_of(nodes).unwrap_or_default();
    let block = nodes.first().and_then(|first| first.parent()).filter(|it| it.kind() == NodeKind::Block);
    let Some(block) = block.filter(|it| within.holds(it.start()) && it.children().count() == nodes.len()) else {
        return span;
    };
    let Some(inside) = block.text().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else { return span };
    let start = block.start() + 1;
    Span::new(start + (inside.len() - inside.trim_start().len()) as u32, start + inside.trim_end().len() as u32)
}
