//! The value of a constant expression. Its type is kept beside it.

use std::hash::{Hash, Hasher};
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

/// A NaN equals nothing, so a map never finds it, just as a comparison would not.
impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Constant::Null | Constant::Unknown => {}
            Constant::Boolean(value) => value.hash(state),
            Constant::Integer(value) => value.hash(state),
            // Adding zero makes the two zeros one.
            Constant::Real(value) => (value + 0.0).to_bits().hash(state),
            Constant::Text(value) => value.hash(state),
        }
    }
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
