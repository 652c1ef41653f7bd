//! Keeps documentation comments true to the declarations that they name.

use super::draft::Draft;
use super::mentions::Mention;
use super::snippet::{Snippet, snippet};
use crate::base::{Name, Span};
use crate::ide::edit::layout;
use crate::lang::csharp::syntax::{self, Code, Kind};
use crate::model::index::Document;

/// An element of a comment's XML.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub tag: &'a str,
    /// From its `<` to the end of its closing tag.
    pub span: Span,
    /// Empty if it closes itself.
    pub content: Span,
}

/// The element whose opening tag holds `at`, within `comments`.
pub fn element_around(text: &str, comments: Span, at: u32) -> Option<Element<'_>> {
    let start = comments.start as usize + Span::new(comments.start, at + 1).of(text).rfind('<')?;
    let rest = &text[start..comments.end as usize];
    let tag = rest[1..].split(|c: char| !c.is_alphanumeric()).next()?;
    let opened = rest.find('>')? + 1;
    let span_of = |from: usize, to: usize| Span::new((start + from) as u32, (start + to) as u32);
    if rest[..opened].ends_with("/>") {
        return Some(Element { tag, span: span_of(0, opened), content: span_of(opened, opened) });
    }
    let closing = rest.find(&format!("</{tag}>"))?;
    Some(Element { tag, span: span_of(0, closing + tag.len() + 3), content: span_of(opened, closing.max(opened)) })
}

/// With its line, if nothing else is on it.
fn removal(text: &str, element: Span) -> Span {
    let line = layout::line_start(text, element.start);
    let is_alone = Span::new(line, element.start).of(text).trim() == "///";
    let rest = text[element.end as usize..].split_inclusive('\n').next().unwrap_or("");
    if is_alone && rest.trim().is_empty() { Span::new(line, element.end + rest.len() as u32) } else { element }
}

/// Gives the `param` elements the order of `names`. A comment that has none gets none.
pub fn rewrite_parameters<'a>(draft: &mut Draft<'a>, document: &'a Document, comments: Span, names: &[Name]) {
    let code = document.summary.code();
    let mut documented = Vec::new();
    for name in syntax::documented_parameters(code, comments) {
        let Some(element) = element_around(code.text, comments, name.start) else { continue };
        let name = name.of(code.text).trim_start_matches('@');
        if element.tag == "param" {
            documented.push((name, element.span));
        } else if !names.iter().any(|kept| *kept == name) {
            draft.replace(document, element.span, snippet!["<c>", name, "</c>"]);
        }
    }
    let Some(&(_, first)) = documented.first() else { return };
    let mut elements = Vec::new();
    for name in names {
        elements.push(match documented.iter().find(|(documented, _)| *name == *documented) {
            Some(&(_, span)) => draft.copy(document, span),
            None => snippet![format!("<param name=\"{name}\"></param>")],
        });
    }
    for &(_, span) in documented.iter().skip(usize::from(!elements.is_empty())) {
        draft.remove(document, removal(code.text, span));
    }
    if !elements.is_empty() {
        let indentation = layout::indentation_at(code.text, first.start);
        let marker = if code.text[layout::line_start(code.text, first.start) as usize..].trim_start().starts_with("///")
        {
            "/// "
        } else {
            "* "
        };
        let separator = format!("{}{indentation}{marker}", layout::line_end_of(code.text));
        draft.replace(document, first, Snippet::join(&elements, &separator));
    }
}

/// The comments of the declaration that a cref is in, and the cref's value.
fn cref_at(mention: &Mention) -> Option<(Span, Span)> {
    let unit = mention.build.bindings().unit_at(mention.build.model(), mention.id, mention.at)?;
    let crefs = syntax::crefs(mention.document.summary.code(), unit.trivia);
    Some((unit.trivia, crefs.into_iter().find(|cref| cref.holds(mention.at))?))
}

/// The brackets of the parameters in `cref="M(int, string)"`, and each parameter.
pub fn cref_parameters(mention: &Mention) -> Option<(Span, Vec<Span>)> {
    let text = mention.document.summary.text.as_str();
    let (_, cref) = cref_at(mention)?;
    let open = mention.at + Span::new(mention.at, cref.end).of(text).find(['(', '['])? as u32;
    let brackets = Span::new(open, cref.start + cref.of(text).trim_end().len() as u32);
    let mut parameters: Vec<Span> = Vec::new();
    let mut depth = 0usize;
    let mut starts_next = true;
    for token in Code::plain(text).lexer_in(Span::new(open + 1, brackets.end.checked_sub(1)?.max(open + 1))) {
        match (token.kind, token.span.of(text)) {
            (Kind::Mark(b','), _) if depth == 0 => {
                starts_next = true;
                continue;
            }
            (Kind::Mark(b'(' | b'[' | b'{'), _) => depth += 1,
            (Kind::Mark(b')' | b']' | b'}'), _) => depth = depth.saturating_sub(1),
            (_, "lt") if text[..token.span.start as usize].ends_with('&') => depth += 1,
            (_, "gt") if text[..token.span.start as usize].ends_with('&') => depth = depth.saturating_sub(1),
            _ => {}
        }
        match parameters.last_mut() {
            Some(last) if !starts_next => last.end = token.span.end,
            _ => parameters.push(token.span),
        }
        starts_next = false;
    }
    Some((brackets, parameters))
}

/// Makes plain text of a link to something that is deleted.
pub fn unlink<'a>(draft: &mut Draft<'a>, mention: &Mention<'a>) {
    let text = mention.document.summary.text.as_str();
    let Some((comments, cref)) = cref_at(mention) else { return };
    let Some(element) = element_around(text, comments, cref.start) else { return };
    let plain = match element.tag {
        "see" if element.content.len() > 0 => draft.copy(mention.document, element.content),
        "see" => snippet!["<c>", cref.of(text), "</c>"],
        _ => return draft.remove(mention.document, removal(text, element.span)),
    };
    draft.replace(mention.document, element.span, plain);
}
