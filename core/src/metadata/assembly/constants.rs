//! Constants (II.22.9) as C# writes them.

use std::fmt::{Debug, Write};

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::schema::*;
use super::signature::element;
use super::tables::{Tables, Token};
use crate::decl::{Primitive, TypeRef};

/// A constant may hold pages of text, but a member is listed on one line.
const SHOWN_CHARACTERS: usize = 120;

impl Tables {
    /// The value of a field or a parameter. With `ty`, an enum's value is cast.
    pub fn constant(&self, owner: Token, attributes: &Attributes, ty: Option<&TypeRef>) -> Option<Box<str>> {
        let Some(row) = self.owned_by(CONSTANT_PARENT, owner).next() else {
            return decimal(attributes.arguments("DecimalConstant")?).map(Into::into);
        };
        let mut value = self.blob(CONSTANT_VALUE, row);
        let text = match (self.get(CONSTANT_TYPE, row) as u8, ty) {
            (element::STRING, _) => {
                let units = char::decode_utf16(std::iter::from_fn(|| value.u16()));
                quoted(units.map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)))
            }
            (element::CLASS, _) => "null".into(),
            (kind, Some(ty)) if ty.last_name().is_some() => match literal(kind, &mut value)? {
                negative if negative.starts_with('-') => format!("({ty})({negative})"),
                number => format!("({ty}){number}"),
            },
            (kind, _) => literal(kind, &mut value)?,
        };
        Some(text.into())
    }
}

pub fn literal(kind: u8, value: &mut Cursor) -> Option<String> {
    Some(match element::primitive(kind)? {
        Primitive::Boolean => (value.u8()? != 0).to_string(),
        Primitive::Char => match value.u16()? {
            unit @ 0x20..0x7F if !b"'\\".contains(&(unit as u8)) => format!("'{}'", unit as u8 as char),
            unit => format!("'\\u{unit:04X}'"),
        },
        Primitive::SByte => i8::from_le_bytes(value.array()?).to_string(),
        Primitive::Byte => value.u8()?.to_string(),
        Primitive::Int16 => i16::from_le_bytes(value.array()?).to_string(),
        Primitive::UInt16 => value.u16()?.to_string(),
        Primitive::Int32 => i32::from_le_bytes(value.array()?).to_string(),
        Primitive::UInt32 => value.u32()?.to_string(),
        Primitive::Int64 => i64::from_le_bytes(value.array()?).to_string(),
        Primitive::UInt64 => u64::from_le_bytes(value.array()?).to_string(),
        Primitive::Single => real(f32::from_le_bytes(value.array()?), "float", "f"),
        Primitive::Double => real(f64::from_le_bytes(value.array()?), "double", ""),
        _ => return None,
    })
}

fn real(value: impl Debug, keyword: &str, suffix: &str) -> String {
    match format!("{value:?}").as_str() {
        "NaN" => format!("{keyword}.NaN"),
        "inf" => format!("{keyword}.PositiveInfinity"),
        "-inf" => format!("{keyword}.NegativeInfinity"),
        digits => format!("{digits}{suffix}"),
    }
}

fn decimal(mut arguments: Cursor) -> Option<String> {
    let scale = usize::from(arguments.u8()?);
    let is_negative = arguments.u8()? != 0;
    let magnitude = (0..3).try_fold(0, |high, _| Some(high << 32 | u128::from(arguments.u32()?)))?;
    let digits = format!("{magnitude:0width$}", width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    Some(format!("{}{whole}{}{fraction}m", if is_negative { "-" } else { "" }, if scale == 0 { "" } else { "." }))
}

pub fn quoted(mut characters: impl Iterator<Item = char>) -> String {
    let mut text = String::from('"');
    for character in characters.by_ref().take(SHOWN_CHARACTERS) {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(character.escape_default()),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                let _ = write!(text, "\\u{:04X}", u32::from(character));
            }
            _ => text.push(character),
        }
    }
    text + if characters.next().is_some() { "...\"" } else { "\"" }
}
