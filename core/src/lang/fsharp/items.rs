//! What an F# file says beyond the shared shape of its declarations.

use crate::base::{Name, Span};
use crate::decl::{TypePath, TypeRef};
use crate::model::summary::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Module,
    Record,
    Union,
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
    Abbreviation,
    Exception,
    /// The class by which other languages know a union's case.
    CaseClass,
    Value,
    Function,
    Literal,
    /// One case of an active pattern.
    ActivePattern,
    Case,
    EnumCase,
    RecordField,
    Field,
    Property,
    Method,
    Constructor,
    /// A `let` in a class.
    Binding,
}

impl Form {
    pub fn is_type(self) -> bool {
        self as u8 <= Form::CaseClass as u8
    }

    pub fn name(self) -> &'static str {
        match self {
            Form::Module => "module",
            Form::Record => "record",
            Form::Union => "union",
            Form::Class | Form::CaseClass => "class",
            Form::Struct => "struct",
            Form::Interface => "interface",
            Form::Enum => "enum",
            Form::Delegate => "delegate",
            Form::Abbreviation => "abbreviation",
            Form::Exception => "exception",
            Form::Value | Form::Literal | Form::Binding => "value",
            Form::Function => "function",
            Form::ActivePattern => "active pattern",
            Form::Case => "union case",
            Form::EnumCase => "enum member",
            Form::RecordField | Form::Field => "field",
            Form::Property => "property",
            Form::Method => "method",
            Form::Constructor => "constructor",
        }
    }
}

/// One type or member.
#[derive(Clone, Debug)]
pub struct Item {
    pub name_at: u32,
    pub form: Form,
    /// On one line, as it is written.
    pub signature: Box<str>,
    /// Where its name comes into scope in its own file.
    pub visible_from: u32,
    pub is_auto_opened: bool,
    pub requires_qualifier: bool,
    /// How other languages spell it, if differently.
    pub compiled_name: Option<Name>,
    /// The keyword that a `CustomOperation` has in a computation expression.
    pub operation: Option<Name>,
    /// What an abbreviation stands for.
    pub target: Option<TypeRef>,
    /// How many groups of arguments a function takes.
    pub curried: u8,
}

#[derive(Debug)]
pub enum Opening {
    /// A `namespace` declaration, or the namespace around a top-level module.
    Namespace(Name),
    /// The inside of a module or a class, by its index among the file's types.
    Inside(u32),
    Open(TypePath),
    OpenType(TypePath),
    Alias(Name, TypePath),
}

/// Something that brings names into scope.
#[derive(Debug)]
pub struct Directive {
    pub opening: Opening,
    pub scope: Span,
}

/// A stretch of a declaration that holds names.
#[derive(Clone, Copy, Debug)]
pub enum Fragment {
    /// The name of a module or a namespace.
    Container(Span),
    Attributes(Span),
    Types(Span),
    /// What a `let` takes apart. Its variables are members.
    Pattern(Span),
    /// They are in scope in the second span.
    Parameters(Span, Span),
    /// The name that a member has for its object, likewise.
    This(Span, Span),
    Code(Span),
}

/// What binds on its own.
#[derive(Debug)]
pub struct Piece {
    /// Where the comments before it begin.
    pub lead: u32,
    pub span: Span,
    /// The index of the type around it, and of its own member there.
    pub ty: Option<u32>,
    pub member: Option<u32>,
    pub fragments: Vec<Fragment>,
}

#[derive(Default)]
pub struct File {
    /// An `.fsi`.
    pub is_signature: bool,
    /// What its `[<assembly: AutoOpen("...")>]` open in the projects that refer to this one.
    pub auto_opens: Vec<TypePath>,
    /// Sorted by where their names are, members first.
    pub items: Vec<Item>,
    /// Sorted by where their scopes start.
    pub directives: Vec<Directive>,
    /// Sorted by position.
    pub pieces: Vec<Piece>,
}

impl Summary {
    /// `None` for a file in another language.
    pub(super) fn fsharp(&self) -> Option<&File> {
        self.details.as_ref()?.downcast_ref()
    }
}

impl File {
    pub fn piece_at(&self, at: u32) -> Option<&Piece> {
        self.pieces.get(self.pieces.partition_point(|piece| piece.span.end <= at)).filter(|piece| piece.span.holds(at))
    }

    pub fn item(&self, name_at: u32, is_type: bool) -> Option<&Item> {
        let at = self.items.binary_search_by_key(&(name_at, is_type), |item| (item.name_at, item.form.is_type()));
        at.ok().map(|at| &self.items[at])
    }
}
