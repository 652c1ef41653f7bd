//! What a node of a syntax tree is, and what it is to its parent.

/// The examples are C#. A comment gives the children where their roles are not the obvious ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// Stands for the whole span. Its children are one declaration, or a file's top-level statements.
    Root,
    /// Stands in for a child that broken code lacks.
    Missing,
    /// What the parser could not read, or what lies past a limit.
    Error,
    /// A keyword or a mark.
    Token,
    Modifier,

    TypeDeclaration,
    MemberDeclaration,
    UsingDirective,
    AttributeList,
    Attribute,
    BaseList,
    /// `Base(x)` in a base list.
    BaseCall,
    ExplicitInterface,
    TypeParameterList,
    TypeParameter,
    ConstraintClause,
    Constraint,
    ParameterList,
    Parameter,
    ConstructorInitializer,
    AccessorList,
    Accessor,
    /// `=> value`, as the body of a member or a local function.
    Arrow,

    Identifier,
    GenericName,
    TypeArguments,
    /// `global::System`.
    AliasQualified,
    PredefinedType,
    ArrayType,
    /// `[,]` or `[size]`.
    Rank,
    NullableType,
    PointerType,
    TupleType,
    TupleElement,
    FunctionPointerType,
    FunctionPointerParameter,
    /// `ref T` or `scoped T`.
    RefType,

    This,
    Base,
    Discard,
    String,
    /// A number, a character, `true`, `false` or `null`.
    Literal,
    /// Its holes, and their alignments, are in an argument list.
    Interpolated,
    /// What another language means at this place. Like a call, it has the C# that is written there as arguments.
    Island,
    /// `a.b` or `a->b`.
    Member,
    /// `a?.b`: the condition `a`, then an expression that starts from a binding.
    IfNotNull,
    /// The `.b` of `a?.b`.
    MemberBinding,
    /// `a[i]`. The `[i]` of `a?[i]` has no subject, and holds its arguments itself.
    Element,
    Call,
    ArgumentList,
    Argument,
    /// `new T(...)`, or `new(...)` with no type.
    New,
    NewArray,
    StackAlloc,
    Anonymous,
    /// `{ a, b }` after `new`, or for an array.
    Initializer,
    Collection,
    /// `..items` in a collection.
    Spread,
    Tuple,
    Assignment,
    Binary,
    Prefix,
    Postfix,
    Range,
    Conditional,
    Cast,
    As,
    /// The value, then a pattern or a type.
    Is,
    Await,
    Parenthesized,
    /// `checked(x)` or `unchecked(x)`.
    Checked,
    /// `ref x` or `unsafe(x)`, which have the value of `x`.
    Ref,
    /// `__makeref(x)`, `__reftype(x)` or `__refvalue(x, T)`.
    TypedReference,
    /// Also `delegate { }`.
    Lambda,
    TypeOf,
    SizeOf,
    Default,
    With,
    WithMember,
    /// `out int x`, or `var (a, b)`.
    Declaration,
    /// The `(a, b)` of `var (a, b)`.
    Designation,
    SwitchExpression,
    SwitchArm,
    When,

    /// The variable of an `into` stands between its clauses.
    Query,
    From,
    Join,
    JoinInto,
    Let,
    Where,
    OrderBy,
    Select,
    Group,

    /// A constant or a type: only binding can tell.
    ConstantPattern,
    RelationalPattern,
    /// `T x`, `var x`, `T(a, b)` or `T { P: a } x`.
    ObjectPattern,
    PositionalClause,
    PropertyClause,
    Subpattern,
    ListPattern,
    SlicePattern,
    ParenthesizedPattern,
    NotPattern,
    AndPattern,
    OrPattern,

    Block,
    Empty,
    ExpressionStatement,
    LocalDeclaration,
    /// A type and its declarators, in a statement or a field.
    Variables,
    Declarator,
    LocalFunction,
    If,
    Switch,
    SwitchBody,
    /// One label. If it has no statements, it shares those of the next section.
    SwitchSection,
    For,
    ForEach,
    While,
    Do,
    Break,
    Continue,
    Goto,
    Labeled,
    Return,
    Yield,
    /// A statement if it has a semicolon, else an expression.
    Throw,
    Try,
    Catch,
    CatchDeclaration,
    CatchFilter,
    Finally,
    Using,
    Lock,
    Fixed,
    /// `checked { }`, `unchecked { }` or `unsafe { }`.
    ModifiedBlock,

    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Alias,
    Alternative,
    Arguments,
    Body,
    Callee,
    Condition,
    Consequence,
    Initializer,
    Label,
    Left,
    Name,
    Operator,
    Parameters,
    Pattern,
    Right,
    /// What stands before a dot, a bracket or `is`.
    Subject,
    Type,
    Update,
    Value,
    Other,
}
