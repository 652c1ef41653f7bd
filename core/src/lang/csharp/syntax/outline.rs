//! What the skim finds: where each declaration lies, and its name.

use crate::base::{Name, Span};
use crate::decl::{TypeKind, Written};
pub use crate::model::{Body, Extent, MemberOutline, NamespaceOutline};

#[derive(Default)]
pub struct Outline {
    /// The file itself comes first. `namespace A.B` makes two.
    pub namespaces: Vec<NamespaceOutline>,
    /// An enclosing type comes before its nested ones.
    pub types: Vec<TypeOutline>,
    /// `[assembly: ...]` and `[module: ...]`.
    pub global_attributes: Vec<Span>,
    /// From the first top-level statement to the last.
    pub statements: Option<Span>,
    /// The braces do not pair up, so indentation decided where declarations end.
    pub is_unbalanced: bool,
    /// Declarations that nest past the limit were left out.
    pub is_too_deep: bool,
}

#[derive(Clone)]
pub struct TypeOutline {
    pub kind: TypeKind,
    pub name: Name,
    pub name_at: u32,
    pub modifiers: Written,
    pub extent: Extent,
    pub namespace: u32,
    pub parent: Option<u32>,
    pub members: Vec<MemberOutline>,
    pub extensions: Vec<Extent>,
}
