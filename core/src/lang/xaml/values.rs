//! The value of an attribute: text, or a markup extension such as `{Binding Name, Converter={StaticResource Upper}}`.

use super::xml::{split, trimmed};
use crate::base::Span;
use crate::lang::markup::is_identifier;

/// Extensions within one another. A deeper one is taken for text.
const MOST_NESTED: usize = 16;

pub enum Value {
    Text(Span),
    Extension(Extension),
}

pub struct Extension {
    /// With its prefix.
    pub name: Span,
    pub arguments: Vec<Argument>,
}

pub struct Argument {
    pub name: Option<Span>,
    pub value: Value,
}

impl Value {
    pub fn parse(text: &str, span: Span) -> Value {
        parse(text, span, 0)
    }

    pub fn text(&self) -> Option<Span> {
        if let Value::Text(span) = self { Some(*span) } else { None }
    }
}

impl Extension {
    pub fn named(&self, text: &str, name: &str) -> Option<&Value> {
        self.arguments.iter().find(|it| it.name.is_some_and(|own| own.of(text) == name)).map(|it| &it.value)
    }

    /// The argument that may be written without its name.
    pub fn first(&self, text: &str, name: &str) -> Option<&Value> {
        self.named(text, name).or(self.arguments.first().filter(|it| it.name.is_none()).map(|it| &it.value))
    }
}

fn parse(text: &str, span: Span, depth: usize) -> Value {
    let span = trimmed(text, span);
    let written = span.of(text);
    if written.len() > 1 && written.starts_with('\'') && written.ends_with('\'') && depth < MOST_NESTED {
        return parse(text, Span::new(span.start + 1, span.end - 1), depth + 1);
    }
    // `{}` escapes a text that starts with a brace.
    if !written.starts_with('{') || !written.ends_with('}') || written.starts_with("{}") || depth >= MOST_NESTED {
        return Value::Text(span);
    }
    let inside = trimmed(text, Span::new(span.start + 1, span.end - 1));
    let length = inside.of(text).find(char::is_whitespace).map_or(inside.len(), |length| length as u32);
    let name = Span::new(inside.start, inside.start + length);
    let mut arguments = Vec::new();
    for piece in between_commas(text, Span::new(name.end, inside.end)) {
        let is_name = |name: Span| name.of(text).trim().split([':', '.']).all(is_identifier);
        arguments.push(match split(text, piece, '=') {
            Some((name, value)) if is_name(name) => {
                Argument { name: Some(trimmed(text, name)), value: parse(text, value, depth + 1) }
            }
            _ => Argument { name: None, value: parse(text, piece, depth + 1) },
        });
    }
    Value::Extension(Extension { name, arguments })
}

/// Blank pieces are left out.
fn between_commas(text: &str, span: Span) -> Vec<Span> {
    let mut pieces = Vec::new();
    let mut start = span.start;
    let mut depth = 0usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (at, byte) in (span.start..).zip(span.of(text).bytes()) {
        match byte {
            _ if is_escaped => {}
            b'\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                pieces.push(Span::new(start, at));
                start = at + 1;
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    pieces.push(Span::new(start, span.end));
    pieces.retain(|piece| !piece.of(text).trim().is_empty());
    pieces
}
