//! `#if` and `#define`. The grammar would parse the first branch whatever the symbols, so we decide before it runs.

use super::lexer::Code;
use crate::base::{HashSet, Span};
use crate::lang::directives::{condition_holds, directive, end_of_branch};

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
        let operands = Code::plain(rest).lexer();
        match keyword {
            "if" => taken.push(false),
            "endif" => drop(taken.pop()),
            "define" => drop(symbols.insert(operands.text_of(operands.peek()))),
            "undef" => drop(symbols.remove(operands.text_of(operands.peek()))),
            _ => {}
        }
        if let ("if" | "elif" | "else", Some(was_taken)) = (keyword, taken.last_mut()) {
            if !*was_taken && (keyword == "else" || condition_holds(rest, &|name| symbols.contains(name))) {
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
