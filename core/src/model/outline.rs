//! Where a declaration lies in its file, and its name. A front end finds this much without parsing the declaration.

use crate::base::{Name, Span};
use crate::decl::{MemberKind, Written};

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
