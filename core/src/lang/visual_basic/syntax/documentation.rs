//! The `'''` comments before a declaration.

use crate::base::{Code, Span, line_end};

/// An attribute's value that names code.
pub struct DocumentedName {
    pub span: Span,
    /// It is the `name` of a `param` or a `paramref`, and no `cref`.
    pub is_parameter: bool,
}

/// What follows the marks on each line.
pub fn comment_lines(code: Code, trivia: Span) -> Vec<Span> {
    let text = &code.text[..trivia.end as usize];
    let mut lines = Vec::new();
    let mut at = trivia.start as usize;
    while let Some(distance) = text[at..].find('\'') {
        let start = at + distance;
        at = line_end(text, start);
        let line = &text[start..at];
        if line.starts_with("'''") && !line.starts_with("''''") && code.is_active(start as u32) {
            lines.push(Span::new(start as u32 + 3, at as u32));
        }
    }
    lines
}

pub fn documented_names(code: Code, trivia: Span) -> Vec<DocumentedName> {
    let mut names = Vec::new();
    for line in comment_lines(code, trivia) {
        let text = line.of(code.text);
        for (equals, _) in text.match_indices('=') {
            let (before, after) = (text[..equals].trim_end(), text[equals + 1..].trim_start());
            let element = before.strip_suffix("name").map_or("", str::trim_end);
            let is_parameter = element.ends_with("<param") || element.ends_with("<paramref");
            let Some(quote) = after.chars().next().filter(|c| matches!(c, '"' | '\'')) else { continue };
            let Some((value, _)) = after[1..].split_once(quote) else { continue };
            // An id such as `T:System.String` is not bound.
            if (is_parameter || before.ends_with("cref")) && value.as_bytes().get(1) != Some(&b':') {
                let start = line.end - after.len() as u32 + 1;
                names.push(DocumentedName { span: Span::new(start, start + value.len() as u32), is_parameter });
            }
        }
    }
    names
}
