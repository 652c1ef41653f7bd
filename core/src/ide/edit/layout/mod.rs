//! Lines, comments and directives: the text around code, which an edit has to respect.

mod style;

pub use style::Style;

pub use crate::base::line_end_of;
use crate::base::{SourceText, Span, is_line_break};
use crate::lang::csharp::syntax::{Code, Token};

const BLANKS: [char; 2] = [' ', '\t'];

pub fn with_line_ends(text: &str, line_end: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', line_end)
}

fn blanks_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

pub fn line_start(text: &str, at: u32) -> u32 {
    text[..at as usize].trim_end_matches(|c| !is_line_break(c)).len() as u32
}

/// Of the line that holds `at`.
pub fn indentation_at(text: &str, at: u32) -> &str {
    blanks_of(&text[line_start(text, at) as usize..])
}

pub fn starts_line(text: &str, at: u32) -> bool {
    line_start(text, at) as usize + indentation_at(text, at).len() == at as usize
}

/// Past any blanks and comments after `at`, if the line ends there. Documentation belongs to what follows.
pub fn end_of_line(text: &str, at: u32) -> Option<u32> {
    let line = text[at as usize..].split(is_line_break).next().unwrap_or("");
    let mut rest = line.trim_start();
    while let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
        rest = after.trim_start();
    }
    let is_remark = rest.starts_with("//") && !rest.starts_with("///");
    if rest.is_empty() || is_remark { Some(at + line.len() as u32) } else { None }
}

/// Where the white space before `at` begins.
pub fn filled_up_to(text: &str, at: u32) -> u32 {
    text[..at as usize].trim_end().len() as u32
}

pub fn line_breaks_in(text: &str) -> usize {
    text.matches(is_line_break).count() - text.matches("\r\n").count()
}

/// Whether or not `#if` switches it off.
pub fn last_token(text: &str, span: Span) -> Option<Token> {
    Code::plain(text).lexer_in(span).last()
}

pub fn end_of_code(text: &str) -> u32 {
    last_token(text, Span::new(0, text.len() as u32)).map_or(0, |token| token.span.end)
}

/// Whether what follows the code on its last line would become a part of a comment.
pub fn ends_in_comment(code: &str) -> bool {
    let after_code = &code[end_of_code(code) as usize..];
    after_code.rsplit(is_line_break).next().is_some_and(|line| line.contains("//"))
}

/// Whether the first mark of the code would join the one before it, as in `a-` and `-b`.
pub fn would_fuse(before: &str, code: &str) -> bool {
    matches!(
        (before.chars().next_back(), code.chars().next()),
        (Some('+'), Some('+')) | (Some('-'), Some('-')) | (Some('/'), Some('*'))
    )
}

/// `span` with its lines, if it has them to itself, and with a blank line that would otherwise be one too many.
pub fn with_its_lines(source: &SourceText, span: Span) -> Span {
    let text = source.as_str();
    let line_end = if starts_line(text, span.start) { end_of_line(text, span.end) } else { None };
    let Some(end) = line_end else {
        let end = span.end + blanks_of(&text[span.end as usize..]).len() as u32;
        let ends_line = text[end as usize..].starts_with(is_line_break);
        return Span::new(if ends_line { filled_up_to(text, span.start) } else { span.start }, end);
    };
    let mut first = source.line_of(span.start);
    let mut next = source.line_of(end) + 1;
    let line = |number| source.line_span(number).map(|line| line.of(text).trim());
    let opens = line(first - 1).is_none_or(|above| above.is_empty() || above.ends_with('{'));
    if opens && line(next) == Some("") && line(next + 1).is_some() {
        next += 1;
    } else if line(first - 1) == Some("") && line(next).is_none_or(|below| below.is_empty() || below.starts_with('}')) {
        first -= 1;
    }
    let start_of = |number| source.line_span(number).map_or(text.len() as u32, |line| line.start);
    Span::new(start_of(first), start_of(next))
}

/// Where the comments begin that touch `gap.end` from above. `gap` has no code.
pub fn start_of_comments_above(text: &str, gap: Span) -> u32 {
    let mut start = gap.end;
    loop {
        let end = filled_up_to(text, start);
        let above = Span::new(gap.start, end).of(text);
        let comment = match above.strip_suffix("*/") {
            Some(open) => {
                let earliest = open.rfind("*/").unwrap_or(0);
                open[earliest..].find("/*").map(|at| gap.start + (earliest + at) as u32)
            }
            None => Some(line_start(text, end) + indentation_at(text, end).len() as u32)
                .filter(|&at| at >= gap.start && Span::new(at, end).of(text).starts_with("//")),
        };
        match comment.filter(|&at| starts_line(text, at) && line_breaks_in(Span::new(end, start).of(text)) < 2) {
            Some(comment) => start = comment,
            None => return start,
        }
    }
}

/// The lines of the preprocessor, without their `#`. A line of a literal is none.
pub fn directives(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut end = 0;
    let starts = Code::plain(text).lexer().map(|token| token.span);
    for token in starts.chain([Span::new(text.len() as u32, 0)]) {
        let lines = Span::new(end, token.start).of(text).split(is_line_break);
        found.extend(lines.filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim));
        end = token.end;
    }
    found
}

fn keyword(directive: &str) -> &str {
    directive.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("")
}

/// Whether every `#if` and `#region` in it also ends in it, and the reverse.
pub fn has_whole_directives(text: &str) -> bool {
    let mut depth = 0usize;
    for directive in directives(text) {
        match keyword(directive) {
            "if" | "region" => depth += 1,
            "else" | "elif" | "endif" | "endregion" if depth == 0 => return false,
            "endif" | "endregion" => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

/// The `#if`, `#elif` and `#else` lines that decide whether the code at `at` is compiled.
pub fn conditions_at(text: &str, at: u32) -> Vec<&str> {
    let mut open = Vec::new();
    for directive in directives(&text[..at as usize]) {
        match keyword(directive) {
            "if" | "elif" | "else" => open.push(directive),
            "endif" => open.truncate(open.iter().rposition(|it| keyword(it) == "if").unwrap_or(0)),
            _ => {}
        }
    }
    open
}

pub fn is_conditional(text: &str, at: u32) -> bool {
    !conditions_at(text, at).is_empty()
}
