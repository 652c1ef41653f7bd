//! `#if` and `#define`. The grammar would parse the first branch whatever the symbols, so we decide before it runs.

use super::lexer::{Code, Kind, Lexer, line_end};
use crate::base::{HashSet, Span, limits};

/// False only if the text surely has no `#if`, so that its meaning does not depend on any symbol.
pub fn has_conditionals(text: &str) -> bool {
    memchr::memchr_iter(b'#', text.as_bytes())
        .any(|at| text[at + 1..].trim_start_matches([' ', '\t']).starts_with("if"))
}

/// The keyword of the directive at `hash`, what follows it, and the end of its line.
fn directive(text: &str, hash: usize) -> (&str, &str, usize) {
    let end = line_end(text, hash);
    let line = text[hash + 1..end].trim_start();
    let (keyword, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    (keyword, rest, end)
}

/// Each span runs from the end of a directive's line to the line break before the directive that ends the branch.
pub fn inactive_spans(text: &str, defines: &[String]) -> Vec<Span> {
    let mut symbols: HashSet<&str> = defines.iter().map(String::as_str).collect();
    let mut spans = Vec::new();
    // For each open `#if`, whether one of its branches was taken.
    let mut taken: Vec<bool> = Vec::new();
    let mut lexer = Code::plain(text).lexer();
    while let Some(byte) = lexer.next_structural() {
        if byte != b'#' {
            lexer.seek(lexer.offset() + 1);
            continue;
        }
        let (keyword, rest, mut end) = directive(text, lexer.offset() as usize);
        let mut operands = Code::plain(rest).lexer();
        match keyword {
            "if" => taken.push(false),
            "endif" => drop(taken.pop()),
            "define" => drop(symbols.insert(operands.text_of(operands.peek()))),
            "undef" => drop(symbols.remove(operands.text_of(operands.peek()))),
            _ => {}
        }
        if let ("if" | "elif" | "else", Some(was_taken)) = (keyword, taken.last_mut()) {
            if !*was_taken && (keyword == "else" || any(&mut operands, &symbols, 0)) {
                *was_taken = true;
            } else {
                let branch_end = end_of_branch(text, end);
                spans.push(Span::new(end as u32, branch_end as u32));
                end = branch_end;
            }
        }
        lexer.seek(end as u32);
    }
    spans
}

pub fn condition_holds(condition: &str, defines: &[String]) -> bool {
    any(&mut Code::plain(condition).lexer(), &defines.iter().map(String::as_str).collect(), 0)
}

/// Switched-off text is not lexed: only a `#` that starts a line counts.
pub fn end_of_branch(text: &str, mut at: usize) -> usize {
    let mut depth = 0usize;
    while let Some(line_break) = text[at..].chars().next() {
        let start = at + line_break.len_utf8();
        let end = line_end(text, start);
        let line = text[start..end].trim_start();
        match line.starts_with('#').then(|| directive(text, end - line.len()).0) {
            Some("if") => depth += 1,
            Some("elif" | "else" | "endif") if depth == 0 => break,
            Some("endif") => depth -= 1,
            _ => {}
        }
        at = end;
    }
    at
}

fn eat_double(lexer: &mut Lexer, mark: u8) -> bool {
    lexer.peek().is(mark) && lexer.bump().is(mark) && lexer.bump().is(mark)
}

fn any(lexer: &mut Lexer, symbols: &HashSet<&str>, depth: usize) -> bool {
    let mut any = false;
    loop {
        let mut all = equality(lexer, symbols, depth);
        while eat_double(lexer, b'&') {
            all &= equality(lexer, symbols, depth);
        }
        any |= all;
        if !eat_double(lexer, b'|') {
            return any;
        }
    }
}

fn equality(lexer: &mut Lexer, symbols: &HashSet<&str>, depth: usize) -> bool {
    let mut value = operand(lexer, symbols, depth);
    while matches!(lexer.peek().kind, Kind::Equals | Kind::Mark(b'!')) {
        let is_negated = lexer.bump().is(b'!') && lexer.bump().is(b'=');
        value = (value == operand(lexer, symbols, depth)) != is_negated;
    }
    value
}

fn operand(lexer: &mut Lexer, symbols: &HashSet<&str>, depth: usize) -> bool {
    let token = lexer.bump();
    match token.kind {
        _ if depth > limits::NESTING => false,
        Kind::Mark(b'!') => !operand(lexer, symbols, depth + 1),
        Kind::Mark(b'(') => {
            let value = any(lexer, symbols, depth + 1);
            lexer.bump();
            value
        }
        _ => lexer.text_of(token).eq_ignore_ascii_case("true") || symbols.contains(lexer.text_of(token)),
    }
}
