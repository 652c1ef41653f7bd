//! Fits new code to the indentation and the line ends of the file that takes it.

use crate::base::{SourceText, Span, is_line_break};
use crate::syntax::{self, Code};

const BLANKS: [char; 2] = [' ', '\t'];
const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub line_end: &'static str,
    /// One level of indentation.
    pub unit: &'a str,
}

/// The commonest; `\n` for a text of one line.
pub fn line_end_of(text: &str) -> &'static str {
    let (feeds, returns, pairs) =
        (text.matches('\n').count(), text.matches('\r').count(), text.matches("\r\n").count());
    [(returns - pairs, "\r"), (pairs, "\r\n"), (feeds - pairs, "\n")]
        .into_iter()
        .max_by_key(|it| it.0)
        .map_or("\n", |it| it.1)
}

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

/// Past any blanks and any `//` comment after `at`, if the line ends there.
pub fn end_of_line(text: &str, at: u32) -> Option<u32> {
    let rest = text[at as usize..].trim_start_matches(BLANKS);
    let rest = if rest.starts_with("//") && !rest.starts_with("///") {
        rest.trim_start_matches(|c| !is_line_break(c))
    } else {
        rest
    };
    (rest.is_empty() || rest.starts_with(is_line_break)).then_some((text.len() - rest.len()) as u32)
}

/// `span` with its lines, if it has them to itself, and with a blank line that would otherwise be one too many.
pub fn with_its_lines(source: &SourceText, span: Span) -> Span {
    let text = source.as_str();
    let Some(end) = end_of_line(text, span.end).filter(|_| starts_line(text, span.start)) else {
        let blanks = blanks_of(&text[span.end as usize..]).len() as u32;
        return Span::new(span.start, span.end + blanks);
    };
    let (mut first, mut next) = (source.line_of(span.start), source.line_of(end) + 1);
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

/// Each line, with whether it goes on with a literal, whose blanks are part of its value.
fn lines_of(code: &str) -> Vec<(&str, bool)> {
    let is_literal = |span: &Span| span.of(code).contains('\n');
    let literals = Vec::from_iter(Code::plain(code).lexer().map(|token| token.span).filter(is_literal));
    let mut start = 0;
    let describe = |line: &str| {
        let at = std::mem::replace(&mut start, 0);
        start = at + line.len() as u32 + 1;
        literals.iter().any(|literal| literal.start < at && at < literal.end)
    };
    code.split('\n').zip(code.split('\n').map(describe)).collect()
}

fn width(blanks: &str) -> usize {
    blanks.chars().map(|blank| if blank == '\t' { TAB_WIDTH } else { 1 }).sum()
}

/// By how much the first line after an opening brace is indented further.
fn step_in(text: &str) -> Option<&str> {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let mut pairs = lines.clone().zip(lines.skip(1)).filter(|(above, _)| above.trim_end().ends_with('{'));
    pairs.find_map(|(above, below)| blanks_of(below).strip_prefix(blanks_of(above)).filter(|step| !step.is_empty()))
}

impl<'a> Style<'a> {
    pub fn of(text: &'a str) -> Style<'a> {
        Style { line_end: line_end_of(text), unit: step_in(text).unwrap_or("    ") }
    }

    /// The code at `indentation`, which its first line is left without.
    pub fn fit(self, code: &str, indentation: &str) -> String {
        let code = with_line_ends(code, "\n");
        let first = code.len() - code.trim_start().len();
        let code = code[line_start(&code, first as u32) as usize..].trim_end();
        let lines = lines_of(code);
        let is_laid_out =
            |(line, is_literal): &&(&str, bool)| !is_literal && !line.trim().is_empty() && !line.starts_with('#');
        let indents = Vec::from_iter(lines.iter().filter(is_laid_out).map(|(line, _)| width(blanks_of(line))));
        // Code that was cut from a file often lacks only its first line's indentation.
        let closes = lines.last().is_some_and(|(line, _)| line.trim_start().starts_with('}'));
        let base = indents
            .iter()
            .skip(usize::from(closes && indents.len() > 1 && indents[0] == 0))
            .copied()
            .min()
            .unwrap_or(0);
        let aligned = format!("{}{}", " ".repeat(base.saturating_sub(width(blanks_of(code)))), code);
        let step = step_in(&aligned).map_or(width(self.unit), width).max(1);
        let lay_out = |(number, entry): (usize, &(&str, bool))| {
            let (line, depth) = (entry.0, width(blanks_of(entry.0)).saturating_sub(base));
            match is_laid_out(&entry) {
                true if number == 0 => line.trim_start().to_owned(),
                true => format!(
                    "{indentation}{}{}{}",
                    self.unit.repeat(depth / step),
                    " ".repeat(depth % step),
                    line.trim_start_matches(BLANKS)
                ),
                false if entry.1 => line.to_owned(),
                false => line.trim().to_owned(),
            }
        };
        Vec::from_iter(lines.iter().enumerate().map(lay_out)).join(self.line_end)
    }
}

/// Where a declaration's own comments begin: its documentation, and the comments that touch it from above.
pub fn start_with_comments(source: &SourceText, code: Code, trivia: Span) -> u32 {
    let text = source.as_str();
    let documentation = syntax::documentation_comments(code, trivia).first().map(|comment| comment.start);
    let mut start = documentation
        .filter(|&start| has_whole_directives(Span::new(start, trivia.end).of(text)))
        .unwrap_or(trivia.end);
    while let Some(line) = source.line_span(source.line_of(start) - 1).filter(|line| line.start >= trivia.start) {
        if !starts_line(text, start) || !line.of(text).trim_start().starts_with("//") {
            break;
        }
        start = line.start + indentation_at(text, line.start).len() as u32;
    }
    start
}

/// Whether every `#if` and `#region` in it also ends in it, and the reverse.
pub fn has_whole_directives(text: &str) -> bool {
    let mut depth = 0usize;
    for directive in text.split(is_line_break).filter_map(|line| line.trim_start().strip_prefix('#')) {
        match directive.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next() {
            Some("if" | "region") => depth += 1,
            Some("else" | "elif" | "endif" | "endregion") if depth == 0 => return false,
            Some("endif" | "endregion") => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}
