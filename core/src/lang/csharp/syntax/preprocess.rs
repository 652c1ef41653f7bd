//! `#if` and `#define`. The grammar would parse the first branch whatever the symbols, so we decide before it runs.

use std::borrow::Cow;

use super::lexer::Code;
use crate::base::{HashSet, Span};
use crate::lang::directives::{condition_holds, directive, end_of_branch};

/// The compiler compares only this many characters of a symbol.
const SYMBOL_LENGTH: usize = 128;

/// The names in a directive may hold escapes, like any identifier.
fn unescaped(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\\') {
        return text.into();
    }
    Code::plain(text).name(Span::new(0, text.len() as u32)).to_string().into()
}

fn symbol(word: &str) -> Cow<'_, str> {
    let name = unescaped(word);
    if name.len() > SYMBOL_LENGTH { name.chars().take(SYMBOL_LENGTH).collect() } else { name }
}

/// Each span runs from the end of a directive's line to the line break before the directive that ends the branch.
pub fn inactive_spans(text: &str, defines: &[String]) -> Vec<Span> {
    let mut symbols: HashSet<Cow<str>> = defines.iter().map(|define| symbol(define)).collect();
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
            "define" => drop(symbols.insert(symbol(operands.text_of(operands.peek())))),
            "undef" => drop(symbols.remove(&symbol(operands.text_of(operands.peek())))),
            _ => {}
        }
        let is_defined = |word: &str| symbols.contains(&*symbol(word));
        if let ("if" | "elif" | "else", Some(was_taken)) = (keyword, taken.last_mut()) {
            if !*was_taken && (keyword == "else" || condition_holds(&unescaped(rest), &is_defined)) {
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

#[cfg(test)]
mod tests {
    use super::inactive_spans;

    #[test]
    fn symbols_are_compared_as_identifiers() {
        let long = "A".repeat(128);
        for (defined, tested) in [("AB", "A\\u0042"), ("A\\uFFFBB", "AB"), (&format!("{long}B"), &long)] {
            let text = format!("#define {defined}\n#if {tested}\nclass A {{ }}\n#endif");
            assert!(inactive_spans(&text, &[]).is_empty(), "{text}");
        }
        assert_eq!(inactive_spans("#define A\n#if A\\u0042\nclass A { }\n#endif", &[]).len(), 1);
    }
}
