//! Modifiers and accessibility.

use crate::base::Name;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        const PUBLIC = 1 << 0;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const INTERNAL = 1 << 3;
        const FILE = 1 << 4;
        const STATIC = 1 << 5;
        const EXTERN = 1 << 6;
        const NEW = 1 << 7;
        const VIRTUAL = 1 << 8;
        const ABSTRACT = 1 << 9;
        const SEALED = 1 << 10;
        const OVERRIDE = 1 << 11;
        const READONLY = 1 << 12;
        const UNSAFE = 1 << 13;
        const REQUIRED = 1 << 14;
        const VOLATILE = 1 << 15;
        const ASYNC = 1 << 16;
        const CONST = 1 << 17;
        const FIXED = 1 << 18;
        const REF = 1 << 19;
        const PARTIAL = 1 << 20;
        /// A `checked` operator.
        const CHECKED = 1 << 21;
    }
}

impl Modifiers {
    pub const ACCESS: Modifiers = Self::PUBLIC.union(Self::PRIVATE).union(Self::PROTECTED).union(Self::INTERNAL);

    pub fn of_keyword(word: &str) -> Option<Modifiers> {
        Some(match word {
            "public" => Self::PUBLIC,
            "private" => Self::PRIVATE,
            "protected" => Self::PROTECTED,
            "internal" => Self::INTERNAL,
            "file" => Self::FILE,
            "static" => Self::STATIC,
            "extern" => Self::EXTERN,
            "new" => Self::NEW,
            "virtual" => Self::VIRTUAL,
            "abstract" => Self::ABSTRACT,
            "sealed" => Self::SEALED,
            "override" => Self::OVERRIDE,
            "readonly" => Self::READONLY,
            "unsafe" => Self::UNSAFE,
            "required" => Self::REQUIRED,
            "volatile" => Self::VOLATILE,
            "async" => Self::ASYNC,
            "const" => Self::CONST,
            "fixed" => Self::FIXED,
            "ref" => Self::REF,
            "partial" => Self::PARTIAL,
            _ => return None,
        })
    }

    /// `None` where no accessibility is written.
    pub fn access(self) -> Option<Access> {
        Some(match self {
            _ if self.contains(Self::PUBLIC) => Access::Public,
            _ if self.contains(Self::PROTECTED | Self::INTERNAL) => Access::ProtectedInternal,
            _ if self.contains(Self::PROTECTED | Self::PRIVATE) => Access::PrivateProtected,
            _ if self.contains(Self::PROTECTED) => Access::Protected,
            _ if self.contains(Self::INTERNAL) => Access::Internal,
            _ if self.contains(Self::PRIVATE) => Access::Private,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Private,
    PrivateProtected,
    Protected,
    Internal,
    ProtectedInternal,
    Public,
}

/// Modifiers together with their spelling, since a signature keeps the author's order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Written {
    pub flags: Modifiers,
    /// Each keyword is followed by a space.
    pub text: Name,
}

impl Written {
    /// Adds what another part of a partial type declares: accessibility first, the rest before `ref` and `partial`.
    pub fn merged(self, other: Written) -> Written {
        if self.flags.contains(other.flags) {
            return self;
        }
        let flag = |word: &&str| Modifiers::of_keyword(word).unwrap_or_default();
        let added = other.text.split_whitespace().filter(|word| !self.flags.contains(flag(word)));
        let mut words: Vec<&str> = self.text.split_whitespace().chain(added).collect();
        words.sort_by_cached_key(|word| (!Modifiers::ACCESS.contains(flag(word)), *word == "partial", *word == "ref"));
        Written { flags: self.flags | other.flags, text: Name::new(&(words.join(" ") + " ")) }
    }
}
