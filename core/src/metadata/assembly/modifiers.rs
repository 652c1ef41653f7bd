//! From the flags of rows (II.23.1) to the modifiers of C#.

use crate::base::Name;
use crate::decl::{Modifiers, Written};

pub const STATIC: u32 = 0x10;
pub const SPECIAL_NAME: u32 = 0x800;
const FINAL: u32 = 0x20;
const VIRTUAL: u32 = 0x40;
const NEW_SLOT: u32 = 0x100;
const ABSTRACT: u32 = 0x400;

/// In the customary order.
const KEYWORDS: [(Modifiers, &str); 14] = [
    (Modifiers::PUBLIC, "public "),
    (Modifiers::PRIVATE, "private "),
    (Modifiers::PROTECTED, "protected "),
    (Modifiers::INTERNAL, "internal "),
    (Modifiers::CONST, "const "),
    (Modifiers::STATIC, "static "),
    (Modifiers::ABSTRACT, "abstract "),
    (Modifiers::VIRTUAL, "virtual "),
    (Modifiers::SEALED, "sealed "),
    (Modifiers::OVERRIDE, "override "),
    (Modifiers::READONLY, "readonly "),
    (Modifiers::REQUIRED, "required "),
    (Modifiers::VOLATILE, "volatile "),
    (Modifiers::REF, "ref "),
];

pub fn written(flags: Modifiers) -> Written {
    written_without(flags, Modifiers::empty())
}

/// The `implied` flags hold but are not spelled.
pub fn written_without(flags: Modifiers, implied: Modifiers) -> Written {
    let spelled = KEYWORDS.iter().filter(|(flag, _)| (flags - implied).contains(*flag));
    let text: String = spelled.map(|(_, word)| *word).collect();
    Written { flags, text: Name::new(&text) }
}

pub fn type_access(flags: u32) -> Modifiers {
    match flags & 7 {
        1 | 2 => Modifiers::PUBLIC,
        3 => Modifiers::PRIVATE,
        4 => Modifiers::PROTECTED,
        6 => Modifiers::PRIVATE | Modifiers::PROTECTED,
        7 => Modifiers::PROTECTED | Modifiers::INTERNAL,
        _ => Modifiers::INTERNAL,
    }
}

pub fn member_access(flags: u32) -> Modifiers {
    match flags & 7 {
        2 => Modifiers::PRIVATE | Modifiers::PROTECTED,
        3 => Modifiers::INTERNAL,
        4 => Modifiers::PROTECTED,
        5 => Modifiers::PROTECTED | Modifiers::INTERNAL,
        6 => Modifiers::PUBLIC,
        _ => Modifiers::PRIVATE,
    }
}

/// Whether another assembly could use something with this access.
pub fn is_visible(access: Modifiers, has_friends: bool) -> bool {
    let access = access & Modifiers::ACCESS;
    let needs_friend = access == Modifiers::INTERNAL || access == Modifiers::PRIVATE | Modifiers::PROTECTED;
    access != Modifiers::PRIVATE && (has_friends || !needs_friend)
}

/// An override with a covariant return type takes a new slot, so the flags alone do not show it.
pub fn of_method(flags: u32, in_interface: bool, is_covariant_override: impl FnOnce() -> bool) -> Modifiers {
    let has = |flag| flags & flag != 0;
    let mut modifiers = member_access(flags);
    modifiers.set(Modifiers::STATIC, has(STATIC));
    if has(VIRTUAL) {
        let is_override = !in_interface && (!has(NEW_SLOT) || is_covariant_override());
        modifiers.set(Modifiers::OVERRIDE, is_override);
        modifiers.set(Modifiers::SEALED, is_override && has(FINAL));
        modifiers.set(Modifiers::ABSTRACT, has(ABSTRACT));
        modifiers.set(Modifiers::VIRTUAL, !is_override && !has(ABSTRACT | FINAL));
    }
    modifiers
}
