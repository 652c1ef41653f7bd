//! Bodies as the binder reads them: plain data, with only what decides the meaning of names.

use crate::base::{Name, Span};
use crate::decl::{Parameter, Passing, Primitive, TypeParameter, TypeRef};

/// A name, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub at: u32,
}

impl Ident {
    pub const NONE: Ident = Ident { name: Name::EMPTY, at: u32::MAX };
}

/// One declaration with its bodies, a using directive, an attribute list, or a file's top-level statements.
#[derive(Default)]
pub struct Unit {
    pub function: Function,
    /// Bases, an explicit interface, or the target of a using directive.
    pub types: Vec<TypeRef>,
    pub chained: Option<Chained>,
    /// With whether each has a `value` parameter.
    pub accessors: Vec<(bool, Function)>,
    pub initializers: Vec<Expr>,
    /// Every identifier that may refer to something, so that one which is never bound is still known as possible.
    pub words: Vec<Span>,
    /// Statements that hold something the parser could not read.
    pub doubtful: Vec<Span>,
}

/// `: base(...)`, `: this(...)`, or the arguments in a base list.
pub struct Chained {
    pub keyword: Ident,
    pub arguments: Vec<Argument>,
}

/// A member, an accessor, a local function or a lambda.
#[derive(Default)]
pub struct Function {
    /// Its own, and those of its parameters and type parameters.
    pub attributes: Vec<Attribute>,
    pub type_parameters: Box<[TypeParameter]>,
    /// `None` for `delegate { }`. An implicitly typed one has an unreadable type.
    pub parameters: Option<Box<[Parameter]>>,
    /// Default values, by the index of their parameter.
    pub defaults: Vec<(usize, Expr)>,
    /// In a query, the range variables that the first parameter carries.
    pub ranges: Vec<Ident>,
    pub returns: Option<TypeRef>,
    pub is_async: bool,
    pub body: FunctionBody,
}

#[derive(Default)]
pub enum FunctionBody {
    #[default]
    None,
    Expression(Box<Expr>),
    Block(Vec<Stmt>),
}

pub struct Attribute {
    pub ty: TypeRef,
    pub arguments: Vec<Argument>,
    pub assignments: Vec<(Ident, Expr)>,
}

pub struct Argument {
    pub name: Option<Ident>,
    pub passing: Passing,
    pub value: Expr,
}

impl From<Expr> for Argument {
    fn from(value: Expr) -> Argument {
        Argument { name: None, passing: Passing::Value, value }
    }
}

pub struct SimpleName {
    pub ident: Ident,
    pub arguments: Box<[TypeRef]>,
}

#[derive(Clone, Copy)]
pub enum Literal {
    Null,
    Integer(Primitive, i128),
    Utf8,
    Other(Primitive),
}

/// A variable, a discard (an empty name), or several in parentheses.
pub enum Designation {
    One(Ident),
    Many(Vec<Designation>),
}

pub enum Expr {
    Unreadable,
    Literal(Literal),
    Interpolated(Vec<Expr>),
    Name(SimpleName),
    Type(TypeRef),
    This,
    Base,
    Member {
        receiver: Box<Expr>,
        name: SimpleName,
        is_through_pointer: bool,
    },
    /// `receiver?.rest`, where `rest` starts from [`Expr::NotNull`].
    IfNotNull {
        receiver: Box<Expr>,
        rest: Box<Expr>,
    },
    NotNull,
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    /// A call that the language makes on its own, such as a query's `Select`. The name stands at the keyword.
    ImplicitCall {
        receiver: Box<Expr>,
        name: SimpleName,
        arguments: Vec<Argument>,
    },
    Index {
        receiver: Box<Expr>,
        arguments: Vec<Argument>,
        at: u32,
    },
    Unary {
        operator: Ident,
        operand: Box<Expr>,
    },
    /// A chain of operators from left to right, kept flat since it can be thousands long.
    Binary {
        first: Box<Expr>,
        rest: Vec<(Ident, Expr)>,
    },
    /// The operator of a compound assignment has no `=`; that of a plain one is empty.
    Assign {
        target: Box<Expr>,
        operator: Ident,
        value: Box<Expr>,
    },
    Choice {
        condition: Box<Expr>,
        branches: Box<[Expr; 2]>,
    },
    Cast {
        ty: TypeRef,
        value: Box<Expr>,
        at: u32,
    },
    As {
        value: Box<Expr>,
        ty: TypeRef,
    },
    Is {
        value: Box<Expr>,
        pattern: Box<Pattern>,
    },
    Switch {
        value: Box<Expr>,
        arms: Vec<(Label, Expr)>,
    },
    New(Box<New>),
    NewArray(Box<NewArray>),
    /// An initializer's `{ ... }`.
    Braces(Vec<Expr>),
    Anonymous(Vec<(Name, Expr)>),
    /// Each element, with whether it is spread.
    Collection(Vec<(bool, Expr)>, u32),
    Tuple(Vec<Argument>),
    Declaration {
        ty: TypeRef,
        designation: Designation,
    },
    Lambda(Box<Function>),
    Await {
        value: Box<Expr>,
        at: u32,
    },
    Throw(Box<Expr>),
    Default(Option<TypeRef>),
    TypeOf(TypeRef),
    SizeOf(TypeRef),
    Range(Vec<Expr>),
    With {
        value: Box<Expr>,
        assignments: Vec<(Ident, Expr)>,
    },
    /// `checked(...)`, or `unchecked(...)`.
    Checked(bool, Box<Expr>),
    /// Parentheses, `ref` and `!`.
    Same(Box<Expr>),
}

pub struct New {
    /// `None` for `new(...)`.
    pub ty: Option<TypeRef>,
    /// The type's last name, or the keyword.
    pub ident: Ident,
    pub arguments: Vec<Argument>,
    pub initializer: Option<Expr>,
}

pub struct NewArray {
    /// The array's type; `None` where the elements decide.
    pub ty: Option<TypeRef>,
    pub rank: u8,
    pub sizes: Vec<Expr>,
    pub initializer: Option<Expr>,
    pub is_on_stack: bool,
}

pub enum Pattern {
    Any,
    /// A constant or a type: only binding can tell.
    Constant(Expr),
    Object(Box<ObjectPattern>),
    /// Each element, with whether it is a slice.
    List {
        elements: Vec<(bool, Pattern)>,
        designation: Option<Designation>,
    },
    /// Each sees the type that the one before narrowed to.
    All(Vec<Pattern>),
    /// `or` and `not`, which narrow nothing.
    Either(Vec<Pattern>),
}

#[derive(Default)]
pub struct ObjectPattern {
    pub ty: Option<TypeRef>,
    /// With the place of its parenthesis.
    pub positional: Option<(u32, Vec<Pattern>)>,
    pub properties: Vec<(Vec<Ident>, Pattern)>,
    pub designation: Option<Designation>,
}

pub struct Label {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
}

pub struct Variables {
    pub ty: TypeRef,
    pub is_constant: bool,
    pub declarators: Vec<(Ident, Option<Expr>)>,
}

pub enum Stmt {
    /// A scope. Loops, `using`, `try` and the like are blocks of their parts, since flow does not matter to names.
    Block(Vec<Stmt>),
    /// Statements whose variables stay in the scope around them.
    Sequence(Vec<Stmt>),
    Checked(bool, Vec<Stmt>),
    Expression(Expr),
    Condition(Expr),
    Variables(Variables),
    /// The resources of a `using`.
    Dispose {
        resource: Box<Stmt>,
        is_async: bool,
        at: u32,
    },
    Fixed(Variables),
    Function(Ident, Box<Function>),
    ForEach {
        variable: Expr,
        collection: Expr,
        is_async: bool,
        at: u32,
    },
    Switch {
        value: Expr,
        sections: Vec<(Vec<Label>, Vec<Stmt>)>,
    },
    Return(Option<Expr>),
    Yield(Expr),
}
