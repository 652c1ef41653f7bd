//! Strings, comments, tabs and directives.

use super::error;
use crate::base::{Code, line_end};
use crate::lang::fsharp::syntax::lexer::{Aside, Kind, Tokens};
use crate::model::SyntaxError;

/// Each directive's place, its keyword, and the rest of its line.
fn directives<'a>(tokens: &'a Tokens) -> impl Iterator<Item = (u32, &'a str, &'a str)> {
    tokens.asides.iter().filter(|it| it.1 == Aside::Directive).map(|&(at, _)| {
        let line = &tokens.text[at as usize + 1..line_end(tokens.text, at as usize)];
        let (keyword, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        (at, keyword, rest)
    })
}

/// Not if layout is switched off, or if the preprocessor took a line of a string or a comment for a directive.
pub fn is_judgeable(tokens: &Tokens, code: Code) -> bool {
    let ends = Vec::from_iter(directives(tokens).map(|(at, ..)| line_end(tokens.text, at as usize) as u32));
    let endless = tokens.asides.iter().find(|it| matches!(it.1, Aside::EndlessString | Aside::EndlessComment));
    let is_real = |start: u32| ends.binary_search(&start).is_ok() || endless.is_some_and(|it| it.0 < start);
    code.inactive.iter().all(|span| is_real(span.start))
        && !directives(tokens).any(|(_, keyword, rest)| matches!(keyword, "light" | "indent") && rest.contains("off"))
}

pub fn first_error(tokens: &Tokens) -> Option<SyntaxError> {
    let of_aside = |&(at, aside): &(u32, Aside)| match aside {
        Aside::EndlessString => Some(endless_string(tokens, at)),
        Aside::EndlessComment => Some(error(at, "FS0516", "this comment, or a string in it, does not end")),
        _ => None,
    };
    // One quote too few turns the text of later strings into code, so tabs are judged only after that.
    tokens.asides.iter().find_map(of_aside).or_else(|| tab(tokens)).or_else(|| unbalanced_directive(tokens))
}

/// A string may span lines, so a lost quote shows only at the last one. The first that does is the likely cause.
fn endless_string(tokens: &Tokens, at: u32) -> SyntaxError {
    let spans_lines = |text: &str| !text.starts_with("\"\"\"") && text.contains('\n');
    let strings = tokens.all().map(|it| tokens.get(it)).filter(|it| it.kind == Kind::Text && it.span.start < at);
    match strings.into_iter().find(|token| spans_lines(token.span.of(tokens.text))) {
        Some(first) => {
            error(first.span.start, "FS0514", "a string does not end; this is the first that leaves its line")
        }
        None => error(at, "FS0514", "this string does not end"),
    }
}

fn tab(tokens: &Tokens) -> Option<SyntaxError> {
    let mut followers = tokens.asides.iter().skip(1);
    let mut run_start = None;
    for &(at, aside) in &tokens.asides {
        let next = followers.next();
        if aside != Aside::Tab {
            continue;
        }
        let start = *run_start.get_or_insert(at);
        // The blanks before a directive are part of it.
        match next.filter(|next| tokens.text[at as usize + 1..next.0.max(at + 1) as usize].bytes().all(|it| it == b' '))
        {
            Some((_, Aside::Tab)) => {}
            Some((_, Aside::Directive)) => run_start = None,
            _ => return Some(error(start, "FS1161", "F# allows no tabs here: use spaces")),
        }
    }
    None
}

fn unbalanced_directive(tokens: &Tokens) -> Option<SyntaxError> {
    let mut open = Vec::new();
    for (at, keyword, _) in directives(tokens) {
        match keyword {
            "if" => open.push(at),
            "else" | "endif" if open.is_empty() => {
                return Some(error(at, "FS0010", format!("this #{keyword} has no #if")));
            }
            "endif" => drop(open.pop()),
            _ => {}
        }
    }
    open.pop().map(|at| error(at, "FS0513", "this #if has no #endif"))
}
