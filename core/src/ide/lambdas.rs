//! The lambdas on a line, and the handlers of routes, for a debugger.

use serde::Serialize;

use super::entries::Entry;
use super::position::documents_at;
use super::references::Search;
use super::structure::endpoints::{self, Endpoint, Handler};
use crate::base::{FilePath, SourceText, Span};
use crate::lang::csharp::has_csharp;
use crate::model::Unit;
use crate::model::tree::{Node, NodeKind, Role};
use crate::workspace::Snapshot;

/// The line and the column of its start and of its end.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LambdaBody {
    start: (u32, u32),
    end: (u32, u32),
}

impl LambdaBody {
    fn of(text: &SourceText, body: Span) -> LambdaBody {
        LambdaBody { start: text.position(body.start), end: text.position(body.end) }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LambdaOnLine {
    body: LambdaBody,
    /// A breakpoint on the line most likely means it: it handles a route, or no statement begins on the line.
    is_meant: bool,
}

fn body_of(function: Node) -> Node {
    function.child(Role::Body).unwrap_or(function.last())
}

/// Those that begin on the line, or whose bodies do, from left to right.
pub fn on_line(snapshot: &Snapshot, path: &FilePath, line: u32) -> Vec<LambdaOnLine> {
    let model = &snapshot.model;
    // Under the first framework that compiles the line.
    for document in documents_at(model, path) {
        let summary = &model.document(document).summary;
        let Some(span) = summary.text.line_span(line).filter(|_| has_csharp(summary)) else { continue };
        let units = snapshot.bindings.units(model, document).iter();
        let mut lambdas = Vec::new();
        for unit in units.filter(|unit| unit.span.start <= span.end && span.start < unit.span.end) {
            add_lambdas(snapshot, unit, span, &mut lambdas);
        }
        if !lambdas.is_empty() {
            return lambdas;
        }
    }
    Vec::new()
}

fn add_lambdas(snapshot: &Snapshot, unit: &Unit, line: Span, lambdas: &mut Vec<LambdaOnLine>) {
    let model = &snapshot.model;
    let document = model.document(unit.scope.document);
    let tree = unit.tree(model);
    let is_here = |node: &Node| {
        node.kind() == NodeKind::Lambda && (line.holds(node.start()) || line.holds(body_of(*node).start()))
    };
    let here = Vec::from_iter(tree.root().descendants().filter(is_here));
    let Some(first) = here.first() else { return };
    let is_in_lambda = |node: Node| here.iter().any(|lambda| lambda.span().holds(node.start()));
    let is_step =
        |node: Node| node.is_statement() || matches!(node.kind(), NodeKind::Arrow | NodeKind::MemberDeclaration);
    let has_statement =
        tree.root().descendants().any(|node| is_step(node) && line.holds(node.start()) && !is_in_lambda(node));
    // Finding the endpoints binds much, so the text must speak for it.
    let may_be_mapped = has_statement
        && first.ancestors().find(|it| it.kind() == NodeKind::Call).is_some_and(|call| call.text().contains("Map"));
    let all = if may_be_mapped { all_endpoints(snapshot) } else { Vec::new() };
    for lambda in &here {
        let is_handler = |endpoint: &Endpoint| {
            matches!(endpoint.handler, Handler::Code(_, span) if span == lambda.span())
                && model.document(endpoint.document).path == document.path
        };
        let is_outermost = !lambda.ancestors().any(|outer| here.contains(&outer));
        let is_meant = if has_statement { all.iter().any(is_handler) } else { is_outermost };
        lambdas.push(LambdaOnLine { body: LambdaBody::of(&document.summary.text, body_of(*lambda).span()), is_meant });
    }
}

pub fn all_endpoints(snapshot: &Snapshot) -> Vec<Endpoint> {
    endpoints::find(&Search::of(snapshot)).endpoints
}

/// `None` unless the handler is a lambda or a local function.
pub fn entry_of(snapshot: &Snapshot, endpoint: &Endpoint) -> Option<Entry> {
    let Handler::Code(_, span) = endpoint.handler else { return None };
    let model = &snapshot.model;
    let document = model.document(endpoint.document);
    let tree = snapshot.bindings.unit_at(model, endpoint.document, span.start)?.tree(model);
    let is_it = |node: &Node| node.span() == span && matches!(node.kind(), NodeKind::Lambda | NodeKind::LocalFunction);
    let body = LambdaBody::of(&document.summary.text, body_of(tree.root().descendants().find(is_it)?).span());
    Some(Entry {
        name: format!("{} {}", endpoint.verb, endpoint.route),
        path: document.path.to_string(),
        line: body.start.0,
        end_line: body.end.0,
        lambda: Some(body),
        ..Entry::default()
    })
}
