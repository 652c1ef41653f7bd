//! Nullable annotations, which the compiler keeps in attributes (Roslyn's `nullable-metadata.md`).
//!
//! `Nullable` has one flag for each type within a signature, outermost first, or a single one for all. Where it is left
//! out, the nearest `NullableContext` gives that single flag. `Dictionary<string, object?>?` has the flags 2, 1, 2.

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::schema::Table;
use super::tables::{Tables, Token};
use crate::base::limits;

/// What code that was compiled without annotations has.
pub const OBLIVIOUS: u8 = 0;
pub const NOT_ANNOTATED: u8 = 1;
pub const ANNOTATED: u8 = 2;

pub enum NullableFlags<'a> {
    Same(u8),
    Each(Cursor<'a>),
}

impl<'a> NullableFlags<'a> {
    pub fn new(attributes: &Attributes<'a>, context: u8) -> NullableFlags<'a> {
        match attributes.arguments("Nullable").map(|arguments| arguments.0) {
            // The last two bytes count the named arguments.
            Some(&[flag, _, _]) => NullableFlags::Same(flag),
            Some([_, _, _, _, flags @ .., _, _]) => NullableFlags::Each(Cursor(flags)),
            _ => NullableFlags::Same(context),
        }
    }

    pub fn take(&mut self) -> u8 {
        match self {
            NullableFlags::Same(flag) => *flag,
            NullableFlags::Each(flags) => flags.u8().unwrap_or(OBLIVIOUS),
        }
    }
}

impl Tables {
    /// The one that a method or a type states itself.
    pub fn nullable_context(&self, owner: Token) -> Option<u8> {
        self.attributes(owner).arguments("NullableContext")?.u8()
    }

    /// Its own, or that of the nearest type around it that has one.
    pub fn nullable_context_of_type(&self, row: u32) -> u8 {
        let mut ty = Token(Table::TypeDef, row);
        for _ in 0..limits::NESTING {
            if let Some(context) = self.nullable_context(ty) {
                return context;
            }
            ty = self.container(ty);
            if ty == Token::NONE {
                break;
            }
        }
        OBLIVIOUS
    }
}
