//! The type and the value of a literal (C# specification 6.4.5).

use super::ast;
use crate::base::Span;
use crate::decl::Primitive;
use crate::model::Constant;
use crate::model::tree::Node;

pub enum Literal {
    Null,
    /// `"text"u8`, which is a span of bytes and no constant.
    Utf8,
    Typed(Primitive, Constant),
}

impl Literal {
    /// `None` if `text` is no literal.
    pub fn of(text: &str) -> Option<Literal> {
        Some(match text.as_bytes().first()? {
            b'0'..=b'9' | b'.' => number(text)?,
            b'\'' => Literal::Typed(Primitive::Char, character(text).unwrap_or(Constant::Unknown)),
            b'"' | b'@' if text.ends_with('8') => Literal::Utf8,
            b'"' | b'@' => Literal::Typed(Primitive::String, Constant::of_text(string(text))),
            _ if text == "null" => Literal::Null,
            _ => Literal::Typed(Primitive::Boolean, Constant::Boolean(text.parse().ok()?)),
        })
    }
}

fn number(text: &str) -> Option<Literal> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text.as_str()),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'l']).len());
    let Ok(value) = i128::from_str_radix(digits, radix) else { return real(digits) };
    let is_unsigned = suffix.contains('u');
    let is_long = suffix.contains('l');
    let primitive = if !is_unsigned && !is_long && i32::try_from(value).is_ok() {
        Primitive::Int32
    } else if !is_long && u32::try_from(value).is_ok() {
        Primitive::UInt32
    } else if !is_unsigned && i64::try_from(value).is_ok() {
        Primitive::Int64
    } else {
        Primitive::UInt64
    };
    Some(Literal::Typed(primitive, Constant::Integer(value)))
}

fn real(text: &str) -> Option<Literal> {
    Some(if let Some(digits) = text.strip_suffix('m') {
        // No type of ours holds a decimal's fraction exactly.
        Literal::Typed(Primitive::Decimal, digits.parse().map_or(Constant::Unknown, Constant::Integer))
    } else if let Some(digits) = text.strip_suffix('f') {
        Literal::Typed(Primitive::Single, Constant::Real(digits.parse::<f32>().ok()?.into()))
    } else {
        Literal::Typed(Primitive::Double, Constant::Real(text.trim_end_matches('d').parse().ok()?))
    })
}

fn character(text: &str) -> Option<Constant> {
    match code_units(text.strip_prefix('\'')?.strip_suffix('\'')?)?[..] {
        [unit] => Some(Constant::Integer(unit.into())),
        _ => None,
    }
}

/// How a string is written, which decides what its text means.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Regular,
    Verbatim,
    Raw,
}

impl Quoting {
    /// With what stands between the quotes. The literal may be interpolated.
    pub fn of(literal: &str) -> Option<(Quoting, &str)> {
        let quoted = literal.trim_start_matches(['$', '@']);
        let is_verbatim = literal[..literal.len() - quoted.len()].contains('@');
        if !is_verbatim && quoted.starts_with("\"\"\"") {
            return Some((Quoting::Raw, quoted.trim_matches('"')));
        }
        let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
        Some((if is_verbatim { Quoting::Verbatim } else { Quoting::Regular }, inside))
    }

    /// `None` for a wrong escape, and for half of a surrogate pair, which Rust's strings cannot hold.
    pub fn decode(self, inside: &str) -> Option<String> {
        match self {
            Quoting::Regular if inside.contains('\\') => String::from_utf16(&code_units(inside)?).ok(),
            Quoting::Regular => Some(inside.to_owned()),
            Quoting::Verbatim => Some(inside.replace("\"\"", "\"")),
            Quoting::Raw => without_indentation(inside),
        }
    }
}

fn string(literal: &str) -> Option<String> {
    let (quoting, inside) = Quoting::of(literal)?;
    quoting.decode(inside)
}

/// A raw string of several lines loses its first and last line, and the last one's indentation from each other.
fn without_indentation(inside: &str) -> Option<String> {
    let Some((_, lines)) = inside.split_once('\n') else { return Some(inside.to_owned()) };
    let (lines, indentation) = lines.rsplit_once('\n')?;
    let mut text = String::new();
    for line in lines.strip_suffix('\r').unwrap_or(lines).split_inclusive('\n') {
        text.push_str(line.strip_prefix(indentation).unwrap_or(line.trim_start_matches([' ', '\t'])));
    }
    Some(text)
}

pub(super) fn code_units(escaped: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    let mut rest = escaped;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (letter, after) = escape.split_at_checked(1)?;
        let digit_count = match letter {
            "u" => 4,
            "U" => 8,
            "x" => after.bytes().take(4).take_while(u8::is_ascii_hexdigit).count(),
            _ => 0,
        };
        let (digits, after) = after.split_at_checked(digit_count)?;
        let value = if digit_count == 0 { simple_escape(letter)? } else { u32::from_str_radix(digits, 16).ok()? };
        match u16::try_from(value) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend_from_slice(char::from_u32(value)?.encode_utf16(&mut [0; 2])),
        }
        rest = after;
    }
    units.extend(rest.encode_utf16());
    Some(units)
}

fn simple_escape(letter: &str) -> Option<u32> {
    Some(match letter {
        "'" | "\"" | "\\" => letter.as_bytes()[0].into(),
        "0" => 0x00,
        "a" => 0x07,
        "b" => 0x08,
        "t" => 0x09,
        "n" => 0x0A,
        "v" => 0x0B,
        "f" => 0x0C,
        "r" => 0x0D,
        "e" => 0x1B,
        _ => return None,
    })
}

/// The text of an interpolated string before, between and after its holes.
pub struct InterpolationPieces {
    /// `None` for one that is not decoded.
    pub texts: Vec<Option<String>>,
    /// The code of each hole, with its alignment.
    pub holes: Vec<Span>,
    /// A hole has an alignment or a format.
    pub has_format: bool,
}

pub fn interpolation_pieces(node: Node) -> InterpolationPieces {
    let source = node.source();
    let holes = super::literal::holes(source, node.span());
    let has_alignment = holes.len() != ast::arguments(node).count();
    let mut pieces = InterpolationPieces { texts: Vec::new(), holes: holes.clone(), has_format: has_alignment };
    let Some((quoting, inside)) = Quoting::of(node.text()) else {
        pieces.texts.resize(holes.len() + 1, None);
        return pieces;
    };
    // `$$"""` takes two braces for a hole.
    let braces = node.text().bytes().take_while(|&byte| byte != b'"').filter(|&byte| byte == b'$').count();
    let decode = |text: &str| match quoting {
        Quoting::Raw if inside.contains('\n') && !holes.is_empty() => None,
        Quoting::Raw => quoting.decode(text),
        _ => quoting.decode(&text.replace("{{", "{").replace("}}", "}")),
    };
    let mut start = inside.as_ptr().addr() - source.as_ptr().addr();
    let end = start + inside.len();
    for hole in &holes {
        pieces.texts.push(source.get(start..(hole.start as usize).saturating_sub(braces)).and_then(decode));
        let after = source.get(hole.end as usize..end).unwrap_or("");
        pieces.has_format |= after.starts_with(':');
        start = hole.end as usize + after.find('}').unwrap_or(0) + braces;
    }
    pieces.texts.push(source.get(start..end).and_then(decode));
    pieces
}
