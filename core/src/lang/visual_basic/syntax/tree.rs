//! What the parser makes. It keeps only what decides the meaning of names.

use crate::base::{Name, Span};
use crate::decl::{Segment, TypeParameter, TypePath, TypeRef};

#[derive(Clone, Copy, Default)]
pub struct Identifier {
    pub name: Name,
    pub at: u32,
}

/// An operator or a keyword, which may stand for a member.
#[derive(Clone, Copy)]
pub struct Sign {
    pub word: &'static str,
    pub at: u32,
}

#[derive(Default)]
pub enum Expr {
    /// It is omitted, or could not be read.
    #[default]
    Missing,
    Literal(TypeRef, Span),
    Nothing,
    Me,
    MyBase,
    Global,
    /// What a leading dot stands for.
    WithTarget,
    /// The keyword in `Integer.MaxValue`.
    Type(TypeRef),
    Name(Segment),
    Member(Box<Expr>, Segment),
    /// A call, an index or a default property: they all look alike. `row!Name` is one too.
    Apply(Box<Expr>, u32, Vec<Argument>),
    /// The receiver before a `?`.
    IfPresent(Box<Expr>),
    /// A chain that has a `?` in it.
    Lifted(Box<Expr>),
    Parenthesized(Box<Expr>),
    Tuple(Vec<Argument>),
    Array(Vec<Expr>),
    New(Box<Creation>),
    Anonymous(Vec<Variable>),
    Cast {
        at: u32,
        operand: Box<Expr>,
        ty: TypeRef,
    },
    /// Its parts do not decide its type, as with `GetType`, `TypeOf`, an array creation or an XML literal.
    Fixed {
        ty: TypeRef,
        parts: Vec<Expr>,
    },
    Interpolated(Vec<Expr>),
    NameOf(Box<Expr>),
    AddressOf(Box<Expr>),
    Unary(Sign, Box<Expr>),
    /// The operators apply from left to right. A long concatenation is no deep tree.
    Binary(Box<Expr>, Vec<(Sign, Expr)>),
    If(Vec<Argument>),
    Lambda(Box<Lambda>),
    Query(Vec<Clause>),
}

pub struct Argument {
    pub label: Option<Identifier>,
    pub at: u32,
    pub value: Expr,
}

#[derive(Default)]
pub struct Creation {
    pub ty: TypeRef,
    pub arguments: Vec<Argument>,
    /// After `With`.
    pub members: Vec<Variable>,
    /// After `From`.
    pub elements: Vec<Argument>,
}

pub struct Lambda {
    pub at: u32,
    pub is_function: bool,
    pub is_async: bool,
    pub is_iterator: bool,
    pub parameters: Vec<Variable>,
    pub returns: Option<TypeRef>,
    pub body: Vec<Statement>,
}

/// A local, a field, a parameter, a range variable, or a member in an initializer.
#[derive(Default)]
pub struct Variable {
    pub attributes: Vec<Attribute>,
    pub modifiers: Vec<&'static str>,
    pub name: Identifier,
    /// The name with the marks after it, as in `sizes(3)`.
    pub name_span: Span,
    /// It takes its name from its value, as in `Select order.Total`.
    pub is_name_inferred: bool,
    pub ty: Option<TypeRef>,
    pub type_span: Span,
    pub bounds: Vec<Expr>,
    pub value: Option<Expr>,
    pub value_span: Span,
}

pub enum Clause {
    /// `x In source`.
    Range(Variable),
    Let(Variable),
    /// A condition, a key or a count.
    Operand(Expr),
    Select(Vec<Variable>),
    /// A `Group Join` or an `Aggregate` starts. Its variables last until the next `Into`.
    Nest,
    GroupBy {
        items: Vec<Variable>,
        keys: Vec<Variable>,
    },
    Into(Vec<Variable>),
    /// The method that the clause which starts here calls.
    Method(Sign),
}

/// A body is a flat list, in which `Open` and `Close` stand around each block.
pub enum Statement {
    Open(u32),
    Close,
    Declare(Variable),
    Evaluate(Expr),
    Call(Expr),
    /// The sign is the operator of a compound assignment.
    Assign(Expr, Option<Sign>, Argument),
    Return(Argument),
    Yield(Argument),
    With(Expr),
    /// Of a `For` or a `Catch`, which declares it only if nothing has the name yet, or it has a type.
    Control(Variable),
    /// The same, with the collection as its value.
    Each(u32, Variable),
    Using(u32, Variable),
    Raise(Segment, Vec<Argument>),
}

pub struct Attribute {
    pub span: Span,
    /// It is one of the assembly or of its module.
    pub is_global: bool,
    pub name: TypePath,
    pub arguments: Vec<Argument>,
}

/// The first statement of a declaration, and for a type those that name its bases.
#[derive(Default)]
pub struct Header {
    pub attributes: Vec<Attribute>,
    pub after_attributes: u32,
    pub modifiers: Vec<&'static str>,
    /// Such as `Class`, `Sub` or `Get`. Empty for fields and for a member of an enum.
    pub keyword: &'static str,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Variable>,
    /// Several only for fields. Anything else is one, with its name, its type or result, and its initializer.
    pub variables: Vec<Variable>,
    pub bases: Vec<TypeRef>,
    /// The members of interfaces.
    pub implements: Vec<TypePath>,
    pub handles: Vec<Expr>,
}

impl Header {
    pub fn is(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.is(name))
    }
}

impl Attribute {
    /// `name` lacks its suffix.
    pub fn is(&self, name: &str) -> bool {
        let written = self.name.segments.last().and_then(|last| last.name.as_str().split_at_checked(name.len()));
        written.is_some_and(|(stem, suffix)| {
            stem.eq_ignore_ascii_case(name) && (suffix.is_empty() || suffix.eq_ignore_ascii_case("Attribute"))
        })
    }
}

impl Identifier {
    pub fn segment(self) -> Segment {
        Segment { name: self.name, at: self.at, arguments: Box::default() }
    }
}

impl Expr {
    /// The name that an anonymous type's member or a range variable takes from it.
    pub fn inferred_name(&self) -> Option<Identifier> {
        match self {
            Expr::Name(name) | Expr::Member(_, name) => Some(Identifier { name: name.name, at: name.at }),
            Expr::Apply(target, _, arguments) if arguments.is_empty() => target.inferred_name(),
            Expr::Lifted(chain) => chain.inferred_name(),
            _ => None,
        }
    }
}
