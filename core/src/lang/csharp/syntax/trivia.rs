//! Documentation comments.

use super::lexer::{Code, comment_end};
use crate::base::{Span, is_line_break};

/// The `///` and `/** */` comments among the trivia before a declaration.
pub fn documentation_comments(code: Code, trivia: Span) -> Vec<Span> {
    let (mut comments, mut at) = (Vec::new(), trivia.start as usize);
    while let Some(distance) = code.text.get(at..trivia.end as usize).and_then(|rest| rest.find(['/', '#'])) {
        let start = at + distance;
        let rest = &code.text[start..];
        if rest.starts_with('#') {
            let mut lexer = code.lexer_in(Span::new(start as u32, trivia.end));
            lexer.skip_directive();
            at = lexer.offset() as usize;
            continue;
        }
        at = comment_end(code.text, start).unwrap_or(start + 1);
        let is_lines = rest.starts_with("///") && !rest.starts_with("////");
        if is_lines || rest.starts_with("/**") && !rest[3..].starts_with(['*', '/']) {
            comments.push(Span::new(start as u32, at as u32));
        }
    }
    comments
}

/// The XML, without the slashes and the indentation that its lines share.
pub fn documentation(code: Code, trivia: Span) -> String {
    let mut lines = Vec::new();
    for comment in documentation_comments(code, trivia) {
        let comment = comment.of(code.text);
        match comment.strip_prefix("/**") {
            None => lines.push(comment[3..].to_owned()),
            Some(block) => lines.extend(
                block
                    .replace("\r\n", "\n")
                    .trim_end_matches("*/")
                    .split(is_line_break)
                    .map(|line| line.trim_start().strip_prefix('*').unwrap_or(line).to_owned()),
            ),
        }
    }
    crate::base::dedent(&lines.join("\n"))
}
