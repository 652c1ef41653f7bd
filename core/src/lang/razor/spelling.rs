//! How edits are written in markup, which has its own spellings and has some names twice.

use super::header::Source;
use super::lower::BIND;
use super::routes;
use super::summary::Details;
use super::syntax::{Dialect, DirectiveKind, Element, is_in_name};
use super::tag_helpers::{in_markup, tag_of_class};
use crate::base::{Span, TextEdit};
use crate::model::summary::Summary;

/// For the use of `old` at `at`. `None` if it is in C#.
pub fn respell(source: &Source, at: u32, old: &str, new: &str) -> Option<Vec<TextEdit>> {
    let text = source.text.as_str();
    for page in source.syntax.directives_of(DirectiveKind::Page) {
        if let Some(name) = routes::parameters(text, page.argument).into_iter().find(|name| name.start == at) {
            return Some(vec![TextEdit::new(name, in_case_of(name.of(text), old, new))]);
        }
    }
    let is_there = |element: &&Element| element.name.holds(at) || element.attributes.iter().any(|it| it.name.holds(at));
    let element = source.syntax.elements().into_iter().find(is_there)?;
    let rest = &text[at as usize..];
    let (length, spelled) = match source.dialect {
        Dialect::Component => {
            let length = rest.len() - rest.trim_start_matches(is_in_name).len();
            (length, in_case_of(&rest[..length], old, new))
        }
        Dialect::View => {
            let spell = if element.name.holds(at) { tag_of_class } else { in_markup };
            let old = spell(old);
            let is_spelled = rest.get(..old.len()).is_some_and(|written| written.eq_ignore_ascii_case(&old));
            if !is_spelled || rest[old.len()..].starts_with(is_in_name) {
                // An attribute of the class gives it another name, which stays.
                return Some(Vec::new());
            }
            (old.len(), spell(new))
        }
    };
    let mut places = vec![at];
    if element.name.holds(at) {
        places.extend(element.name_in_end_tag.map(|name| name.start + at - element.name.start));
    } else if text[..at as usize].ends_with(BIND) {
        let with_modifier = format!("{BIND}{}:", &rest[..length]);
        let siblings = element.attributes.iter().filter(|it| it.name.of(text).starts_with(&with_modifier));
        places.extend(siblings.map(|it| it.name.start + BIND.len() as u32).filter(|&other| other != at));
    }
    Some(places.into_iter().map(|at| TextEdit::new(Span::new(at, at + length as u32), spelled.clone())).collect())
}

/// Where `Id` was written as `id`, `Number` is written as `number`.
fn in_case_of(written: &str, old: &str, new: &str) -> String {
    if written == old || !written.starts_with(char::is_lowercase) {
        return new.to_owned();
    }
    let mut letters = new.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// `dropped` has the spans of usings, and `added` has directives as C# writes them.
pub fn edit_usings(summary: &Summary, dropped: &[Span], added: &[String]) -> Vec<TextEdit> {
    let text = summary.text.as_str();
    let directives = &Details::of(summary).source.syntax.directives;
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let next_line =
        |at: u32| summary.text.line_span(summary.text.line_of(at) + 1).map_or(text.len() as u32, |line| line.start);
    let mut edits = Vec::new();
    for using in directives.iter().filter(|it| dropped.iter().any(|span| span.len() > 0 && it.span.holds(span.start))) {
        edits.push(TextEdit::new(Span::new(using.span.start, next_line(using.span.end)), ""));
    }
    // `@page` has to stay first.
    let before = directives.iter().rfind(|it| matches!(it.kind, DirectiveKind::Page | DirectiveKind::Using));
    let at = before.map_or(0, |directive| next_line(directive.span.end));
    let lead = if at == 0 || text[..at as usize].ends_with(['\n', '\r']) { "" } else { line_break };
    for directive in added {
        edits.push(TextEdit::insert(at, format!("{lead}@{}{line_break}", directive.trim_end_matches(';'))));
    }
    edits
}
