//! Brackets, and keywords that need a partner.

use super::{error, is_closer, is_opener, margins, starts_declaration};
use crate::lang::fsharp::syntax::lexer::{Kind, Tokens};
use crate::model::SyntaxError;

/// Each of the first needs one of the second after it, within the same brackets. A partner that belongs to something
/// else can only hide an error.
const FOLLOWED: [(&[&str], &[&str]); 7] = [
    (&["if", "elif"], &["then"]),
    (&["match"], &["with"]),
    (&["try"], &["with", "finally"]),
    (&["while"], &["do"]),
    (&["for"], &["do", "->"]),
    (&["for"], &["in", "="]),
    (&["match", "function", "fun"], &["->"]),
];
/// Each of the first needs one of the second before it.
const PRECEDED: [(&[&str], &[&str]); 3] =
    [(&["then"], &["if", "elif", "new"]), (&["else", "elif"], &["then"]), (&["finally"], &["try"])];

/// With the bar of an array or an anonymous record.
fn spelling<'a>(tokens: &Tokens, opener: usize) -> (&'a str, &'a str) {
    let has_bar = tokens.is(opener + 1, b'|') && tokens.is_attached(opener + 1);
    match tokens.kind(opener) {
        Kind::Mark(b'[') if has_bar => ("[|", "|]"),
        Kind::Mark(b'{') if has_bar => ("{|", "|}"),
        Kind::Mark(b'[') if tokens.is(opener + 1, b'<') && tokens.is_attached(opener + 1) => ("[<", ">]"),
        Kind::Mark(b'[') => ("[", "]"),
        Kind::Mark(b'{') => ("{", "}"),
        _ => ("(", ")"),
    }
}

fn unclosed(tokens: &Tokens, opener: usize) -> SyntaxError {
    let (opening, closing) = spelling(tokens, opener);
    let id = match opening {
        "(" => "FS0583",
        "[" => "FS0598",
        "[|" => "FS0603",
        "{" => "FS0604",
        "{|" => "FS0605",
        _ => "FS0010",
    };
    error(tokens.start(opener), id, format!("this {opening} has no {closing}"))
}

pub fn first_unbalanced(tokens: &Tokens) -> Option<SyntaxError> {
    let mut open = Vec::new();
    for at in tokens.all() {
        if is_opener(tokens, at) {
            open.push(at);
        } else if let (Kind::Mark(mark), true) = (tokens.kind(at), is_closer(tokens, at)) {
            let fits = |&opener: &usize| spelling(tokens, opener).1.ends_with(char::from(mark));
            let is_whole = |opener: usize| match spelling(tokens, opener).1.as_bytes() {
                // `[<@ x @>; y]` is a list of quotations.
                [b'>', _] if tokens.is(opener + 2, b'@') => true,
                &[first, _] => tokens.is(at - 1, first) && tokens.is_attached(at),
                _ => true,
            };
            match open.pop() {
                Some(opener) if fits(&opener) && is_whole(opener) => {}
                Some(opener) if fits(&opener) || open.iter().any(fits) => return Some(unclosed(tokens, opener)),
                _ => {
                    return Some(error(
                        tokens.start(at),
                        "FS0010",
                        format!("this {} closes nothing", char::from(mark)),
                    ));
                }
            }
        }
    }
    open.pop().map(|opener| unclosed(tokens, opener))
}

/// What stands within one pair of brackets.
#[derive(Default)]
struct Level {
    /// By row of `FOLLOWED`, the tokens that still need their partners.
    waiting: [Vec<usize>; FOLLOWED.len()],
    /// By row of `PRECEDED`, how many partners are on offer.
    offered: [usize; PRECEDED.len()],
}

impl Level {
    /// The first that still waits, if the latest of its row `is_over`.
    fn unpaired(&self, tokens: &Tokens, is_over: impl Fn(usize) -> bool) -> Option<SyntaxError> {
        let rows = self.waiting.iter().zip(FOLLOWED).filter_map(|(waiting, row)| Some((*waiting.last()?, row.1)));
        let (at, partners) = rows.filter(|it| is_over(it.0)).min_by_key(|it| it.0)?;
        Some(error(tokens.start(at), "FS0010", format!("this {} has no {}", tokens.keyword(at), partners.join(" or "))))
    }
}

/// The brackets must be balanced.
pub fn first_unpaired(tokens: &Tokens) -> Option<SyntaxError> {
    let (margins, mut outer, mut level) = (margins(tokens), Vec::new(), Level::default());
    for at in 0..=tokens.all().end {
        let word = match tokens.kind(at) {
            Kind::Mark(b'-') if tokens.is(at + 1, b'>') => "->",
            Kind::Mark(b'=') => "=",
            _ => tokens.keyword(at),
        };
        let ends_all = is_closer(tokens, at) || starts_declaration(tokens, at);
        let dedent = tokens.get(at).indent.filter(|_| word == "let");
        if ends_all || dedent.is_some() {
            let found = level.unpaired(tokens, |other| ends_all || dedent.is_some_and(|it| it < margins[other]));
            if found.is_some() {
                return found;
            }
        }
        if is_opener(tokens, at) {
            outer.push(std::mem::take(&mut level));
        } else if is_closer(tokens, at) {
            level = outer.pop().unwrap_or_default();
        } else if !word.is_empty() {
            for (waiting, (needy, partners)) in level.waiting.iter_mut().zip(FOLLOWED) {
                waiting.truncate(waiting.len().saturating_sub(usize::from(partners.contains(&word))));
                waiting.extend(needy.contains(&word).then_some(at));
            }
            for (offered, (needy, partners)) in level.offered.iter_mut().zip(PRECEDED) {
                let Some(left) = offered.checked_sub(usize::from(needy.contains(&word))) else {
                    return Some(error(tokens.start(at), "FS0010", format!("this {word} has no {}", partners[0])));
                };
                *offered = left + usize::from(partners.contains(&word));
            }
        }
    }
    None
}
