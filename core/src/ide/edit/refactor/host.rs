//! The statement, or the expression body, that holds an expression: the place before which statements can go.

use super::draft::Draft;
use super::effects::is_conditional_in;
use super::site::Site;
use super::snippet::{Snippet, snippet};
use super::style::Braces;
use crate::base::Span;
use crate::ide::edit::layout;
use crate::lang::csharp::function_around;
use crate::model::Known;
use crate::model::tree::{Node, NodeKind, Role};

/// A statement, or the expression after a `=>`.
#[derive(Clone, Copy, PartialEq)]
pub struct Host<'t>(pub Node<'t>);

impl<'t> Host<'t> {
    /// The error says what stands in the way, after "it".
    pub fn of(site: &Site, node: Node<'t>) -> Result<Host<'t>, &'static str> {
        let mut inner = node;
        for outer in node.ancestors() {
            match outer.kind() {
                NodeKind::Arrow => return Ok(Host(inner)),
                NodeKind::Lambda if site.model.is_known(&site.body.type_of(outer), Known::Expression) => {
                    return Err("is in an expression tree, which can have no statements");
                }
                NodeKind::Lambda => return Ok(Host(inner)),
                NodeKind::Island => break,
                _ if outer.is_statement() && !site.unit.shape.is_markup() => return Ok(Host(outer)),
                _ => inner = outer,
            }
        }
        Err("is not in a statement or an expression body")
    }

    /// Whether `node` runs exactly once each time that the host does.
    pub fn always_runs(self, site: &Site, node: Node) -> bool {
        let mut inner = node;
        for outer in node.ancestors() {
            if inner == self.0 {
                break;
            }
            if is_conditional_in(&site.body, outer, inner) {
                return false;
            }
            inner = outer;
        }
        true
    }

    /// Whether its value, if it is an expression body, is given to a caller.
    pub fn returns_value(self, site: &Site) -> bool {
        !self.0.is_statement() && !site.is_void(&site.result_of(function_around(self.0)))
    }

    /// With its edits, at the left margin.
    pub fn as_statement<'a>(self, draft: &Draft<'a>, site: &Site<'a>) -> Snippet<'a> {
        let style = site.refactoring.style(site.document);
        let code = style.unindented(site.document, self.0.start(), &draft.copy(site.document, self.0.span()));
        if self.0.is_statement() {
            code
        } else if self.returns_value(site) && self.0.kind() != NodeKind::Throw {
            snippet!["return ", code, ";"]
        } else {
            snippet![code, ";"]
        }
    }

    /// Puts statements, which are at the left margin, before it.
    pub fn prepend<'a>(self, draft: &mut Draft<'a>, site: &Site<'a>, statements: &Snippet<'a>) {
        if is_in_list(self.0) {
            let style = site.refactoring.style(site.document);
            let indentation = layout::indentation_at(site.text(), self.0.start());
            let is_alone = layout::starts_line(site.text(), self.0.start());
            let needs_line = is_alone || layout::ends_in_comment(statements.text());
            let gap = if needs_line { format!("{}{indentation}", style.layout.line_end) } else { " ".to_owned() };
            draft.insert(site.document, self.0.start(), snippet![style.fit(statements, indentation), gap]);
        } else {
            self.replace(draft, site, &snippet![*statements, "\n", self.as_statement(draft, site)], true);
        }
    }

    /// The statements are at the left margin. `needs_block` is false if they are just one that declares nothing.
    pub fn replace<'a>(self, draft: &mut Draft<'a>, site: &Site<'a>, statements: &Snippet<'a>, needs_block: bool) {
        let (node, text) = (self.0, site.text());
        let style = site.refactoring.style(site.document);
        let Some(parent) = node.parent() else { return };
        if is_in_list(node) && statements.is_empty() {
            return draft.remove(site.document, layout::with_its_lines(&site.document.summary.text, node.span()));
        }
        if is_in_list(node) || node.is_statement() && !needs_block {
            let indentation = layout::indentation_at(text, node.start());
            let mut code = style.fit(statements, indentation);
            let mut replaced = node.span();
            if layout::ends_in_comment(code.text()) && layout::end_of_line(text, replaced.end).is_none() {
                code = snippet![code, style.layout.line_end, indentation];
                let rest = &text[replaced.end as usize..];
                replaced.end += (rest.len() - rest.trim_start().len()) as u32;
            }
            return draft.replace(site.document, replaced, code);
        }
        // The block follows the token before what it replaces, and lines up with the line on which its owner starts.
        let (owner, replaced, braces) = match parent.kind() {
            NodeKind::Arrow => {
                let owner = parent.parent().unwrap_or(parent);
                (owner, Span::new(parent.start(), owner.span().end), Braces::Methods)
            }
            NodeKind::Lambda => (parent, node.span(), Braces::Lambdas),
            _ if node.role() == Role::Alternative => {
                (parent.token("else").unwrap_or(parent), node.span(), Braces::ControlBlocks)
            }
            _ => (parent, node.span(), Braces::ControlBlocks),
        };
        let previous =
            site.root().descendants().filter(|it| it.span().end <= replaced.start).map(|it| it.span().end).max();
        let gap = Span::new(previous.unwrap_or(replaced.start), replaced.start);
        let before_value = if parent.kind() == NodeKind::Arrow {
            Span::new(parent.start() + 2, node.start())
        } else {
            Span::default()
        };
        let comments = [gap, before_value].map(|span| span.of(text).trim()).join("\n");
        let lines =
            if comments.trim().is_empty() { statements.clone() } else { snippet![comments.trim(), "\n", *statements] };
        let is_property = owner.kind() == NodeKind::MemberDeclaration
            && owner.child_of_kind(NodeKind::ParameterList).is_none_or(|list| list.text().starts_with('['));
        let lines = if is_property { snippet!["get", style.block(braces, &lines)] } else { lines };
        // Something has to stand before the block, or its line break would be trimmed.
        let block = style.fit(&snippet!["_", style.block(braces, &lines)], layout::indentation_at(text, owner.start()));
        let mut rest = Snippet::default();
        rest.push_part(&block, Span::new(1, block.len()));
        draft.replace(site.document, Span::new(gap.start, replaced.end), rest);
    }
}

/// Whether it is a statement that may have neighbours.
pub fn is_in_list(node: Node) -> bool {
    let is_list = |parent: Node| matches!(parent.kind(), NodeKind::Block | NodeKind::SwitchSection | NodeKind::Root);
    node.is_statement() && node.parent().is_some_and(is_list)
}
