//! Rewrites a list of parameters or arguments. Its layout stays in place, and each comment goes with its item.

use super::draft::Draft;
use super::snippet::{Snippet, snippet};
use crate::base::{Span, is_line_break};
use crate::ide::edit::layout;
use crate::lang::csharp::syntax::Code;
use crate::model::index::Document;
use crate::model::tree::{Node, NodeKind};

#[derive(Clone, Default)]
pub struct Item<'a> {
    /// The comments before it, with the white space that follows them.
    lead: &'a str,
    pub code: Snippet<'a>,
    /// The comments after it, before its comma or at the end of its line.
    remark: &'a str,
}

pub struct List<'a> {
    document: &'a Document,
    /// Between its brackets.
    span: Span,
    pub items: Vec<Item<'a>>,
    /// The white space before each item, and after the last.
    gaps: Vec<&'a str>,
}

impl<'a> Item<'a> {
    pub fn new(code: Snippet<'a>) -> Item<'a> {
        Item { code, ..Item::default() }
    }
}

impl<'a> List<'a> {
    /// `brackets` includes both. `None` if a directive stands in the list, or a comment where no item can keep it.
    pub fn read(draft: &Draft<'a>, document: &'a Document, brackets: Span, items: &[Span]) -> Option<List<'a>> {
        let text = document.summary.text.as_str();
        let span = Span::new(brackets.start + 1, brackets.end - 1);
        let mut list = List { document, span, items: Vec::new(), gaps: Vec::new() };
        let mut end = span.start;
        for next in items.iter().map(Some).chain([None]) {
            let mut between = Span::new(end, next.map_or(span.end, |item| item.start));
            if between.of(text).lines().any(|line| line.trim_start().starts_with('#')) {
                return None;
            }
            if let Some(previous) = list.items.last_mut() {
                let comma = Code::plain(text).lexer_in(between).next().map(|token| token.span);
                let before = Span::new(between.start, comma.map_or(between.end, |comma| comma.start)).of(text);
                previous.remark = before.trim_end();
                between.start = comma.map_or(between.start + previous.remark.len() as u32, |comma| comma.end);
                let line_end =
                    layout::end_of_line(text, between.start).filter(|&at| comma.is_some() && at <= between.end);
                if let Some(at) = line_end.filter(|_| previous.remark.is_empty()) {
                    previous.remark = Span::new(between.start, at).of(text).trim_end();
                    between.start = at;
                }
            }
            let lead = between.of(text).trim_start();
            list.gaps.push(&between.of(text)[..between.len() as usize - lead.len()]);
            match next {
                Some(&item) => {
                    list.items.push(Item { lead, code: draft.copy(document, item), remark: "" });
                    end = item.end;
                }
                None if !lead.is_empty() => return None,
                None => {}
            }
        }
        Some(list)
    }

    /// Of a parameter list or an argument list.
    pub fn of(draft: &Draft<'a>, document: &'a Document, list: Node) -> Option<List<'a>> {
        let is_item = |node: &Node| matches!(node.kind(), NodeKind::Parameter | NodeKind::Argument);
        // The attributes of a `params` parameter stand before its node.
        let mut items: Vec<Span> = Vec::new();
        let mut start = None;
        for child in list.children() {
            let first = *start.get_or_insert(child.start());
            if is_item(&child) {
                items.push(Span::new(first, child.span().end));
                start = None;
            }
        }
        List::read(draft, document, list.span(), &items)
    }

    pub fn write(&self, draft: &mut Draft<'a>, items: &[Item<'a>]) {
        let text = self.document.summary.text.as_str();
        let (last_gap, gaps) = self.gaps.split_last().map_or(("", &[][..]), |(last, gaps)| (*last, gaps));
        let broken = gaps.iter().copied().rfind(|gap| gap.contains(is_line_break));
        let new_line = format!("{}{}    ", layout::line_end_of(text), layout::indentation_at(text, self.span.start));
        let further = if gaps.len() > 1 { gaps[gaps.len() - 1] } else { broken.unwrap_or(" ") };
        let mut written = Snippet::default();
        let mut is_in_comment = false;
        for (index, item) in items.iter().enumerate() {
            let mut gap = gaps.get(index).copied().unwrap_or(if index == 0 { "" } else { further });
            if is_in_comment && !gap.contains(is_line_break) {
                gap = broken.unwrap_or(&new_line);
            }
            let comma = if index + 1 < items.len() { "," } else { "" };
            is_in_comment = item.remark.contains("//");
            let (before, after) = if is_in_comment { (comma, "") } else { ("", comma) };
            written.push(&snippet![gap, item.lead, item.code, before, item.remark, after]);
        }
        if is_in_comment && !last_gap.contains(is_line_break) {
            written.push(&broken.unwrap_or(&new_line));
        } else if !items.is_empty() {
            written.push(&last_gap);
        }
        if written.text() != self.span.of(text) {
            draft.replace(self.document, self.span, written);
        }
    }
}

/// What goes with one variable of a local declaration. `None` if it is not in a statement of its own.
pub fn removal_of_variable(document: &Document, declarator: Node) -> Option<Span> {
    let variables = declarator.parent()?;
    let statement = variables.parent().filter(|it| it.kind() == NodeKind::LocalDeclaration)?;
    let all = Vec::from_iter(variables.children_of_kind(NodeKind::Declarator));
    let index = all.iter().position(|&it| it == declarator)?;
    if let Some(next) = all.get(index + 1) {
        return Some(Span::new(declarator.start(), next.start()));
    }
    if index > 0 {
        return Some(Span::new(all[index - 1].span().end, declarator.span().end));
    }
    let text = document.summary.text.as_str();
    // A comment at the end of its line stays.
    let rest = Span::new(
        statement.span().end,
        layout::end_of_line(text, statement.span().end).unwrap_or(statement.span().end),
    );
    match rest.of(text).trim_start() {
        "" => Some(layout::with_its_lines(&document.summary.text, statement.span())),
        remark => Some(Span::new(statement.start(), rest.end - remark.len() as u32)),
    }
}
