//! The tokens of the grammar (C# specification 6.4), made from the lexer's coarser ones, and the errors within them.

use super::super::lexer::{Code, Kind};
use super::super::literal_value::{Literal, Quoting};
use super::error;
use crate::base::{Span, limits};
use crate::decl::Primitive;
use crate::decl::render::is_keyword;
use crate::model::{Constant, SyntaxError};

/// The longest first. A `>` always stands alone, since it may close a list of type arguments.
const COMPOUND_MARKS: [&str; 19] = [
    "<<=", "??=", "<<", "??", "<=", "!=", "++", "--", "&&", "||", "->", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// An identifier, or a keyword that is one only in context.
    Name,
    Keyword,
    Literal,
    Mark,
    End,
}

pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: u32,
    pub starts_line: bool,
    /// It has an error of its own, which may explain what follows.
    pub is_faulty: bool,
    /// For an opening bracket, the index of its partner.
    pub closer: Option<u32>,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }
}

pub fn read<'a>(code: Code<'a>, span: Span, errors: &mut Vec<SyntaxError>) -> Vec<Token<'a>> {
    let mut lexer = code.lexer_in(span);
    let mut tokens: Vec<Token> = Vec::with_capacity(span.len().min(limits::BODY_BYTES) as usize / 6 + 8);
    let mut open = Vec::new();
    loop {
        let gap_start = lexer.offset();
        let coarse = lexer.bump();
        let start = coarse.span.start;
        let rest = Span::new(start, span.end).of(code.text);
        let word = lexer.text_of(coarse);
        let (class, length) = match coarse.kind {
            Kind::End => (Class::End, 0),
            Kind::Word if is_keyword(word) || is_undocumented_keyword(word) => (Class::Keyword, word.len()),
            Kind::Word => (Class::Name, word.len()),
            Kind::Quoted if rest[word.len()..].starts_with("u8") || rest[word.len()..].starts_with("U8") => {
                (Class::Literal, word.len() + 2)
            }
            Kind::Quoted => (Class::Literal, word.len()),
            Kind::Number => (Class::Literal, number_length(rest)),
            Kind::Mark(b'.') if rest.starts_with("..") => (Class::Mark, 2),
            Kind::Mark(b'.') if rest[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                (Class::Literal, number_length(rest))
            }
            Kind::Mark(b'(' | b')' | b';' | b',' | b'.' | b'{' | b'}' | b'[' | b']' | b'=' | b':' | b'>') => {
                (Class::Mark, 1)
            }
            _ => (
                Class::Mark,
                COMPOUND_MARKS.iter().find(|mark| rest.starts_with(**mark)).map_or(word.len(), |it| it.len()),
            ),
        };
        let text = &rest[..length];
        lexer.seek(start + length as u32);
        let mut fault = None;
        if coarse.kind == Kind::Quoted {
            fault = super::strings::fault(code.text, coarse.span);
        } else if coarse.starts_line && CONFLICT_MARKERS.iter().any(|marker| rest.starts_with(marker)) {
            fault = Some(error(start, "CS8300", "a merge conflict is left here"));
        }
        let fault = fault.or_else(|| fault_in(class, text).map(|(id, message)| error(start, id, message)));
        let is_faulty = fault.is_some();
        errors.extend(fault);
        let index = tokens.len();
        match text {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => close(&mut tokens, &mut open, text, index),
            _ => {}
        }
        let starts_line = coarse.starts_line;
        tokens.push(Token { class, text, start, starts_line, is_faulty, closer: None });
        if class == Class::End {
            errors.extend(unended_comment(code, Span::new(gap_start, span.end)));
            return tokens;
        }
    }
}

fn is_undocumented_keyword(word: &str) -> bool {
    matches!(word, "__arglist" | "__makeref" | "__reftype" | "__refvalue")
}

/// A brace closes all that is open within it, so that one missing `)` does not unpair the rest of the file.
fn close(tokens: &mut [Token], open: &mut Vec<usize>, closer: &str, index: usize) {
    while let Some(&opener) = open.last() {
        if matches!((tokens[opener].text, closer), ("(", ")") | ("[", "]") | ("{", "}")) {
            tokens[opener].closer = Some(index as u32);
            open.pop();
            return;
        }
        if closer != "}" {
            return;
        }
        open.pop();
    }
}

/// `tail` is all that follows the last token.
fn unended_comment(code: Code, tail: Span) -> Option<SyntaxError> {
    let text = tail.of(code.text);
    let opener = text.rfind("/*")?;
    // With a `;` after it on a line of its own, only a comment that is still open hides the `;`.
    let probe = format!("{text}\n;");
    let is_hidden = code.inactive.is_empty() && Code::plain(&probe).lexer().next().is_none();
    is_hidden.then(|| error(tail.start + opener as u32, "CS1035", "the comment does not end"))
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let run = |from: usize, is_in: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|b| is_in(b) || **b == b'_').count()
    };
    let mut end;
    let mut is_real = false;
    if matches!(bytes, [b'0', b'x' | b'X' | b'b' | b'B', ..]) {
        end = run(2, u8::is_ascii_hexdigit);
    } else {
        end = run(0, u8::is_ascii_digit);
        if bytes.get(end) == Some(&b'.') && is_digit(end + 1) {
            end = run(end + 1, u8::is_ascii_digit);
            is_real = true;
        }
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            end += 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
            end = run(end, u8::is_ascii_digit);
            is_real = true;
        }
        if matches!(bytes.get(end), Some(b'f' | b'F' | b'd' | b'D' | b'm' | b'M')) {
            return end + 1;
        }
    }
    match &bytes[end..] {
        _ if is_real => end,
        [b'u' | b'U', b'l' | b'L', ..] | [b'l' | b'L', b'u' | b'U', ..] => end + 2,
        [b'u' | b'U' | b'l' | b'L', ..] => end + 1,
        _ => end,
    }
}

fn fault_in(class: Class, text: &str) -> Option<(&'static str, &'static str)> {
    match class {
        Class::Literal if text.starts_with(['"', '\'', '$', '@']) => fault_in_quoted(text),
        Class::Literal => fault_in_number(text),
        Class::Name if text == "@" => Some(("CS1646", "a name or a string is missing after the @")),
        Class::Name if text.bytes().all(|byte| byte.is_ascii() && byte != b'\\') => None,
        Class::Name if has_broken_escape(text) => Some(("CS1009", "this has an escape that means nothing")),
        Class::Name if !is_identifier(text) => Some(("CS1056", "this character cannot stand here")),
        Class::Mark if text.starts_with(|c: char| c.is_control() || matches!(c, '$' | '`')) => {
            Some(("CS1056", "this character cannot stand here"))
        }
        _ => None,
    }
}

/// Only what is surely no part of a name counts against it: a stray backslash, typographic marks and pictures.
fn is_identifier(text: &str) -> bool {
    let is_symbol = |c: char| matches!(c as u32, 0xA1..=0xA9 | 0xAB | 0xBB | 0xD7 | 0xF7 | 0x2010..=0x2027 | 0x2190..=0x2BFF | 0xFFFD | 0x10000..);
    let is_escaped_letter = |escape| {
        escaped(escape).is_some_and(|c| if c.is_ascii() { c.is_alphanumeric() || c == '_' } else { !is_symbol(c) })
    };
    text.split('\\').skip(1).all(is_escaped_letter) && !text.contains(is_symbol)
}

/// The character that the text after a backslash starts with.
fn escaped(escape: &str) -> Option<char> {
    let digits = match escape.strip_prefix('u') {
        Some(rest) => rest.get(..4)?,
        None => escape.strip_prefix('U')?.get(..8)?,
    };
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

fn has_broken_escape(name: &str) -> bool {
    name.split('\\').skip(1).any(|escape| escape.starts_with(['u', 'U']) && escaped(escape).is_none())
}

fn fault_in_number(text: &str) -> Option<(&'static str, &'static str)> {
    if text.len() == 1 {
        return None;
    }
    match Literal::of(text) {
        _ if text.ends_with('_') => Some(("CS1013", "this is no valid number")),
        Some(Literal::Typed(Primitive::UInt64, Constant::Integer(value))) if u64::try_from(value).is_err() => {
            Some(("CS1021", "this integer is too large"))
        }
        Some(Literal::Typed(_, Constant::Real(value))) if value.is_infinite() => {
            Some(("CS0594", "this number is outside the range of its type"))
        }
        Some(Literal::Typed(Primitive::Decimal, _)) if is_past_largest_decimal(text) => {
            Some(("CS0594", "this number is outside the range of its type"))
        }
        Some(_) => None,
        None => Some(("CS1013", "this is no valid number")),
    }
}

fn is_past_largest_decimal(literal: &str) -> bool {
    let digits = literal.trim_end_matches(['m', 'M']).replace('_', "");
    match digits.parse::<u128>() {
        Ok(whole) => whole >> 96 != 0,
        Err(_) => digits.parse::<f64>().is_ok_and(|value| value > 2f64.powi(96)),
    }
}

fn fault_in_quoted(text: &str) -> Option<(&'static str, &'static str)> {
    let literal = text.trim_end_matches("u8").trim_end_matches("U8");
    let quoted = literal.trim_start_matches(['$', '@']);
    let is_verbatim = literal[..literal.len() - quoted.len()].contains('@');
    if quoted.len() < 2 || !quoted.ends_with(&quoted[..1]) {
        return Some((if is_verbatim { "CS1039" } else { "CS1010" }, "the literal does not end"));
    }
    let inside = &quoted[1..quoted.len() - 1];
    if is_verbatim || literal.starts_with('$') || matches!(Quoting::of(literal), Some((Quoting::Raw, _))) {
        return None;
    }
    if inside.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
        return Some(("CS1010", "the literal does not end"));
    }
    if !literal.starts_with('\'') && !inside.contains('\\') {
        return None;
    }
    match super::super::literal_value::code_units(inside).map(|units| units.len()) {
        None => Some(("CS1009", "this has an escape that means nothing")),
        Some(0) if literal.starts_with('\'') => Some(("CS1011", "this character literal is empty")),
        Some(2..) if literal.starts_with('\'') => Some(("CS1012", "this character literal has several characters")),
        Some(_) => None,
    }
}
