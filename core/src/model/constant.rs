//! The value of a constant expression. Its type is kept beside it.

use std::sync::Arc;

/// Longer strings are not worked out, since a chain of `+` would copy them over and over.
const TEXT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Null,
    Boolean(bool),
    /// Of any integral type, a `char` or an enum, or a whole `decimal`.
    Integer(i128),
    Real(f64),
    Text(Arc<str>),
    /// It is a constant, but its value rests on something that we cannot see or do not work out.
    Unknown,
}

impl Constant {
    pub fn of_text(text: Option<String>) -> Constant {
        match text {
            Some(text) if text.len() <= TEXT_BYTES => Constant::Text(text.into()),
            _ => Constant::Unknown,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Constant::Text(text) = self { Some(text) } else { None }
    }
}
