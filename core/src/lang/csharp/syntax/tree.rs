//! One unit's syntax with its control flow and its spans, as plain data. The analyses read this; the binder reads the
//! smaller [`super::ast`].

use super::excerpt::Excerpt;
use super::lexer::Code;
use super::lower::Shape;
use crate::base::{Span, limits};

macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($variant:ident = $($name:literal)|+,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum { $($variant,)* Other }

        impl $enum {
            fn of(name: &str) -> $enum {
                match name { $($($name)|+ => $enum::$variant,)* _ => $enum::Other }
            }
        }
    };
}

named!(
    /// `Token` is a keyword or a mark, and `Interpolated` has its holes in an argument list.
    NodeKind {
        Token = "#token",
        Interpolated = "#interpolated",
        Identifier = "identifier" | "implicit_parameter",
        GenericName = "generic_name",
        Discard = "discard",
        String = "string_literal" | "verbatim_string_literal" | "raw_string_literal",
        Literal = "integer_literal" | "real_literal" | "boolean_literal" | "character_literal" | "null_literal",
        Modifier = "modifier",
        Attribute = "attribute",
        AttributeList = "attribute_list",
        Parameter = "parameter",
        ParameterList = "parameter_list" | "bracketed_parameter_list",
        Accessor = "accessor_declaration",
        Arrow = "arrow_expression_clause",
        ConstructorInitializer = "constructor_initializer",
        Argument = "argument" | "attribute_argument",
        ArgumentList = "argument_list" | "attribute_argument_list" | "bracketed_argument_list",
        Call = "invocation_expression",
        Member = "member_access_expression" | "qualified_name",
        IfNotNull = "conditional_access_expression",
        MemberBinding = "member_binding_expression",
        Element = "element_access_expression" | "element_binding_expression",
        New = "object_creation_expression" | "implicit_object_creation_expression",
        NewArray = "array_creation_expression" | "implicit_array_creation_expression",
        Anonymous = "anonymous_object_creation_expression",
        Collection = "collection_expression",
        Initializer = "initializer_expression",
        Tuple = "tuple_expression",
        Assignment = "assignment_expression",
        Binary = "binary_expression",
        Prefix = "prefix_unary_expression",
        Postfix = "postfix_unary_expression",
        Conditional = "conditional_expression",
        Cast = "cast_expression",
        As = "as_expression",
        Is = "is_expression" | "is_pattern_expression",
        Await = "await_expression",
        Parenthesized = "parenthesized_expression",
        Lambda = "lambda_expression" | "anonymous_method_expression",
        Query = "query_expression",
        TypeOf = "typeof_expression",
        Default = "default_expression",
        Declaration = "declaration_expression",
        SwitchExpression = "switch_expression",
        SwitchArm = "switch_expression_arm",
        When = "when_clause",
        AndPattern = "and_pattern",
        OrPattern = "or_pattern",
        Block = "block",
        ExpressionStatement = "expression_statement",
        LocalDeclaration = "local_declaration_statement",
        Variables = "variable_declaration",
        Declarator = "variable_declarator",
        LocalFunction = "local_function_statement",
        If = "if_statement",
        Switch = "switch_statement",
        SwitchSection = "switch_section",
        For = "for_statement",
        ForEach = "foreach_statement",
        While = "while_statement",
        Do = "do_statement",
        Break = "break_statement",
        Continue = "continue_statement",
        Goto = "goto_statement",
        Labeled = "labeled_statement",
        Return = "return_statement",
        Yield = "yield_statement",
        Throw = "throw_statement" | "throw_expression",
        Try = "try_statement",
        Catch = "catch_clause",
        CatchDeclaration = "catch_declaration",
        CatchFilter = "catch_filter_clause",
        Finally = "finally_clause",
        Using = "using_statement",
        Lock = "lock_statement",
        OtherStatement = "checked_statement" | "unsafe_statement" | "fixed_statement" | "empty_statement",
    }
);

named!(
    /// What a node is to its parent.
    Role {
        Alternative = "alternative",
        Arguments = "arguments" | "subscript",
        Body = "body",
        Callee = "function",
        Condition = "condition",
        Consequence = "consequence",
        Initializer = "initializer",
        Left = "left",
        Name = "name",
        Operator = "operator",
        Parameters = "parameters",
        Pattern = "pattern",
        Subject = "expression" | "qualifier",
        Right = "right",
        Type = "type" | "returns",
        Update = "update",
        Value = "value",
    }
);

struct Data {
    kind: NodeKind,
    role: Role,
    span: Span,
    parent: u32,
    /// The index after its last descendant.
    end: u32,
}

/// The nodes are in source order, parents first, so no walk needs recursion.
pub struct Tree<'a> {
    text: &'a str,
    nodes: Vec<Data>,
    /// The parser could not read all of it.
    pub has_errors: bool,
}

impl<'a> Tree<'a> {
    /// The root stands for the whole span. Between it and the declaration lie nodes of the kind `Other`.
    pub fn parse(code: Code<'a>, shape: Shape, span: Span) -> Tree<'a> {
        let (before, after) = shape.wrapping();
        let excerpt = Excerpt::new(code, before, span, after);
        let mut nodes = vec![Data { kind: NodeKind::Other, role: Role::Other, span, parent: 0, end: 1 }];
        let Some(parsed) = (span.len() <= limits::BODY_BYTES).then(|| excerpt.parse()).flatten() else {
            return Tree { text: code.text, nodes, has_errors: true };
        };
        let (mut cursor, mut open) = (parsed.walk(), vec![0]);
        'walk: loop {
            let (node, index) = (cursor.node(), nodes.len() as u32);
            let is_ours = excerpt.holds(node);
            let kind = match node.kind() {
                _ if !is_ours => NodeKind::Other,
                "invocation_expression" if excerpt.is_interpolation(node) => NodeKind::Interpolated,
                _ if !node.is_named() => NodeKind::Token,
                kind => NodeKind::of(kind),
            };
            let role = cursor.field_name().filter(|_| is_ours).map_or(Role::Other, Role::of);
            let is_leaf = matches!(kind, NodeKind::Identifier | NodeKind::String | NodeKind::Literal);
            let (parent, own) = (open.last().copied().unwrap_or(0), excerpt.span(node));
            if is_ours || node.child_count() > 0 {
                nodes.push(Data { kind, role, span: own, parent, end: index + 1 });
            }
            if !is_leaf && cursor.goto_first_child() {
                open.push(index);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(closed) = open.pop() else { break 'walk };
                nodes[closed as usize].end = nodes.len() as u32;
                if !cursor.goto_parent() {
                    break 'walk;
                }
            }
        }
        Tree { text: code.text, nodes, has_errors: parsed.root_node().has_error() }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> Node<'t> {
    fn data(self) -> &'t Data {
        &self.tree.nodes[self.index as usize]
    }

    pub fn kind(self) -> NodeKind {
        self.data().kind
    }

    pub fn role(self) -> Role {
        self.data().role
    }

    pub fn span(self) -> Span {
        self.data().span
    }

    pub fn text(self) -> &'t str {
        self.span().of(self.tree.text)
    }

    pub fn parent(self) -> Option<Node<'t>> {
        (self.index > 0).then(|| Node { index: self.data().parent, ..self })
    }

    /// Its parent first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Itself first, then in source order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Node<'t>> {
        (self.index..self.data().end).map(move |index| Node { index, ..self })
    }

    pub fn children_and_tokens(self) -> impl Iterator<Item = Node<'t>> {
        let within = move |index| (index < self.data().end).then_some(Node { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.data().end))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        self.children_and_tokens().filter(|child| child.kind() != NodeKind::Token)
    }

    pub fn child(self, role: Role) -> Option<Node<'t>> {
        self.children_and_tokens().find(|child| child.role() == role)
    }

    /// Whether a keyword, a mark or a modifier is directly in it. `static` never shows.
    pub fn has_token(self, text: &str) -> bool {
        let is_token = |child: &Node| matches!(child.kind(), NodeKind::Token | NodeKind::Modifier);
        self.children_and_tokens().filter(is_token).any(|token| token.text() == text)
    }
}
