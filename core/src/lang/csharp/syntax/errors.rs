//! What the tokens alone show to be wrong in a fragment of any shape, such as the new text of a member.

use super::lexer::{Code, Kind, Token};
use crate::model::SyntaxError;

fn error(at: u32, id: &'static str, message: &str) -> SyntaxError {
    SyntaxError { at, id, message: message.to_owned() }
}

fn is_unterminated(literal: &str) -> bool {
    let text = literal.trim_start_matches(['$', '@']).trim_end_matches("u8").trim_end_matches("U8");
    text.len() < 2 || !text.ends_with(&text[..1])
}

fn unclosed(opener: Token, at: u32) -> SyntaxError {
    match opener.kind {
        Kind::Mark(b'{') => error(at, "CS1513", "a } is missing"),
        Kind::Mark(b'(') => error(at, "CS1026", "a ) is missing"),
        _ => error(at, "CS1003", "a ] is missing"),
    }
}

/// The first that the tokens alone show. Whatever follows it cannot be judged.
pub fn first_token_error(code: Code) -> Option<SyntaxError> {
    let (mut open, mut previous) = (Vec::<Token>::new(), None::<Token>);
    for token in code.lexer() {
        let (at, end_before) = (token.span.start, previous.map_or(0, |previous| previous.span.end));
        match token.kind {
            Kind::Quoted if is_unterminated(token.span.of(code.text)) => {
                return Some(error(at, "CS1010", "the literal does not end"));
            }
            Kind::Mark(b'{' | b'(' | b'[') => open.push(token),
            Kind::Mark(closer @ (b'}' | b')' | b']')) => {
                let wanted = if closer == b')' { b'(' } else { closer - 2 };
                match open.pop() {
                    Some(opener) if opener.is(wanted) => {}
                    Some(opener) if !opener.is(b'{') => return Some(unclosed(opener, end_before)),
                    _ if closer == b'}' => return Some(error(at, "CS1022", "this } closes nothing")),
                    _ => return Some(error(at, "CS1525", &format!("this {} closes nothing", char::from(closer)))),
                }
            }
            _ => {}
        }
        let lacks_operand = previous
            .is_some_and(|it| matches!(it.kind, Kind::Arrow | Kind::Equals | Kind::Mark(b'=' | b'/' | b'%' | b'|')));
        let is_operators_name = || {
            code.text[..end_before as usize]
                .trim_end_matches(['=', '/', '%', '|', '<', '>', '!'])
                .trim_end()
                .ends_with("operator")
        };
        if lacks_operand && matches!(token.kind, Kind::Mark(b';' | b')' | b']' | b'}' | b',')) && !is_operators_name() {
            return Some(error(at, "CS1525", "an expression is missing"));
        }
        if previous.is_some_and(|it| it.is(b'.') && !code.text[..it.span.start as usize].ends_with('.'))
            && matches!(token.kind, Kind::Mark(b';' | b')' | b'}'))
        {
            return Some(error(end_before, "CS1001", "a name is missing after the dot"));
        }
        previous = Some(token);
    }
    open.pop().map(|opener| unclosed(opener, previous.map_or(0, |last| last.span.end)))
}
