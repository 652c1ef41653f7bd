//! What the skim finds: where each declaration lies, and its name.

use crate::base::{Name, Span};
use crate::decl::{MemberKind, TypeKind, Written};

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

#[derive(Default)]
pub struct NamespaceOutline {
    pub parent: Option<u32>,
    pub full_name: Name,
    pub name_at: u32,
    /// Between its braces, or from its semicolon to the end of the file. `None` for the `A` of `namespace A.B`.
    pub body: Option<Span>,
    /// From `using`, `global` or `extern`, to the semicolon.
    pub usings: Vec<Span>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Where the comments before it begin.
    pub lead: u32,
    /// From its attributes to its last token.
    pub span: Span,
    /// The first token after its attributes.
    pub after_attributes: u32,
    /// What the parser has to read: from after the modifiers up to any body or initializer.
    pub header: Span,
}

impl Extent {
    pub fn trivia(&self) -> Span {
        Span::new(self.lead, self.span.start)
    }
}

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

#[derive(Clone, Copy, Debug)]
pub enum Body {
    None,
    /// With its braces.
    Block(Span),
    /// After `=>`, or the `=` of a field or an enum member.
    Expression(Span),
}

/// Each variable of a field declaration has its own, with the same extent.
#[derive(Clone, Debug)]
pub struct MemberOutline {
    pub kind: MemberKind,
    pub name: Name,
    pub name_at: u32,
    pub modifiers: Written,
    pub extent: Extent,
    pub body: Body,
    /// Which of the type's extension blocks holds it.
    pub extension: Option<u16>,
}
