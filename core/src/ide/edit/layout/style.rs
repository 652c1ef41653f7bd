//! Fits code to the indentation and the line ends of the file that takes it.

use super::{blanks_of, line_end_of, line_start, with_line_ends};
use crate::lang::csharp::syntax::Code;

const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub line_end: &'static str,
    /// One level of indentation.
    pub unit: &'a str,
}

struct Line<'a> {
    /// `None` if the line has to stay as it is.
    margin: Option<&'a str>,
    rest: &'a str,
}

/// The blanks in a literal are part of its value, except for the margin that ends a raw one.
fn lines_of(code: &str) -> Vec<Line<'_>> {
    let tokens = Code::plain(code).lexer().map(|token| token.span);
    let literals = Vec::from_iter(tokens.filter(|span| span.of(code).contains('\n')));
    let mut start = 0;
    let mut lines = Vec::new();
    for line in code.split('\n') {
        let (margin, line) = match literals.iter().find(|literal| literal.start < start && start < literal.end) {
            Some(_) if line.is_empty() => (None, line),
            Some(literal) => (margin_of_raw(literal.of(code)), line),
            None if line.trim().is_empty() => (None, ""),
            None if line.starts_with('#') => (None, line),
            None => (Some(blanks_of(line)), line),
        };
        lines.push(Line { margin, rest: &line[margin.map_or(0, str::len)..] });
        start += code[start as usize..].find('\n').map_or(0, |length| length as u32 + 1);
    }
    lines
}

fn margin_of_raw(literal: &str) -> Option<&str> {
    let mut lines = literal.split('\n').skip(1);
    let margin = blanks_of(literal.rsplit('\n').next()?);
    let may_hold_verbatim = literal.starts_with('$') && (literal.contains("@\"") || literal.contains("@$"));
    let is_raw = literal.trim_start_matches('$').starts_with("\"\"\"") && !may_hold_verbatim;
    if is_raw && lines.all(|line| line.is_empty() || line.starts_with(margin)) { Some(margin) } else { None }
}

/// The margin of the outermost level. Code that was copied from a file often lacks it on its first line.
fn base_of<'a>(lines: &[(&'a str, &str)]) -> &'a str {
    match *lines {
        [("", first), (margin, _), ..] if first.starts_with("//") || first.trim_end().ends_with([';', ']']) => margin,
        [("", _), .., (margin, last)] if last.starts_with('}') => margin,
        [(margin, _), ..] => margin,
        [] => "",
    }
}

fn width(blanks: &str) -> usize {
    blanks.chars().map(|blank| if blank == '\t' { TAB_WIDTH } else { 1 }).sum()
}

/// By how much the first line after an opening brace is indented further.
fn step_in<'a>(lines: &[(&'a str, &str)]) -> Option<&'a str> {
    let opening = lines.windows(2).filter(|pair| pair[0].1.trim_end().ends_with('{'));
    opening.filter_map(|pair| pair[1].0.strip_prefix(pair[0].0)).find(|step| !step.is_empty())
}

fn indented<'a>(lines: &[Line<'a>]) -> Vec<(&'a str, &'a str)> {
    lines.iter().filter_map(|line| Some((line.margin?, line.rest))).collect()
}

impl<'a> Style<'a> {
    pub fn of(text: &'a str) -> Style<'a> {
        Style { line_end: line_end_of(text), unit: step_in(&indented(&lines_of(text))).unwrap_or("    ") }
    }

    /// The code at `indentation`, which its first line is left without.
    pub fn fit(self, code: &str, indentation: &str) -> String {
        let code = with_line_ends(code, "\n");
        let first = code.len() - code.trim_start().len();
        let lines = lines_of(code[line_start(&code, first as u32) as usize..].trim_end());
        let mut levels = indented(&lines);
        let base = base_of(&levels);
        levels.iter_mut().take(1).for_each(|first| first.0 = base);
        let step = step_in(&levels).unwrap_or(self.unit);
        let convert = |margin: &str| match margin.strip_prefix(base) {
            Some(deeper) if step == self.unit => deeper.to_owned(),
            _ => {
                let depth = width(margin).saturating_sub(width(base));
                self.unit.repeat(depth / width(step)) + &" ".repeat(depth % width(step))
            }
        };
        let lay_out = |line: &Line| match line.margin {
            Some(margin) => format!("{indentation}{}{}", convert(margin), line.rest),
            None => line.rest.to_owned(),
        };
        Vec::from_iter(lines.iter().map(lay_out)).join(self.line_end).trim_start().to_owned()
    }
}
