//! Our names for the nodes and the fields of tree-sitter's C# grammar.

use std::sync::LazyLock;

use tree_sitter::{Language, Node, TreeCursor};

use crate::base::Name;
use crate::model::tree::{NodeKind, Role};

/// What becomes of one kind of the grammar's nodes.
#[derive(Clone, Copy)]
pub enum Mapped {
    Node(NodeKind),
    Token(Name),
    /// `var` as a type.
    Var,
    /// It says nothing, so its children take its place.
    Wrapper,
}

/// By the grammar's ids, which spares comparing strings at every node.
struct Tables {
    nodes: Vec<Mapped>,
    roles: Vec<Role>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_c_sharp::LANGUAGE);
    let map_node = |id: u16| {
        let name = language.node_kind_for_id(id).unwrap_or("");
        match name {
            _ if !language.node_kind_is_named(id) => Mapped::Token(Name::new(name)),
            "implicit_type" => Mapped::Var,
            "compilation_unit" | "collection_element" | "expression_element" => Mapped::Wrapper,
            _ => Mapped::Node(kind_named(name)),
        }
    };
    let map_field = |id: u16| language.field_name_for_id(id).map_or(Role::Other, role_named);
    Tables {
        nodes: (0..language.node_kind_count() as u16).map(map_node).collect(),
        roles: (0..=language.field_count() as u16).map(map_field).collect(),
    }
});

pub fn mapped(node: Node) -> Mapped {
    // The id of an error lies past those of the grammar.
    TABLES.nodes.get(usize::from(node.kind_id())).copied().unwrap_or(Mapped::Node(NodeKind::Error))
}

pub fn role_at(cursor: &TreeCursor) -> Role {
    cursor.field_id().map_or(Role::Other, |id| TABLES.roles[usize::from(id.get())])
}

fn kind_named(name: &str) -> NodeKind {
    use NodeKind::*;
    match name {
        "modifier" => Modifier,

        "class_declaration" | "struct_declaration" | "interface_declaration" | "record_declaration" => TypeDeclaration,
        "enum_declaration" | "union_declaration" | "delegate_declaration" | "extension_declaration" => TypeDeclaration,
        "method_declaration" | "constructor_declaration" | "destructor_declaration" => MemberDeclaration,
        "operator_declaration" | "conversion_operator_declaration" | "indexer_declaration" => MemberDeclaration,
        "property_declaration" | "event_declaration" | "event_field_declaration" => MemberDeclaration,
        "field_declaration" | "enum_member_declaration" => MemberDeclaration,
        "using_directive" => UsingDirective,
        "attribute_list" | "global_attribute" => AttributeList,
        "attribute" => Attribute,
        "base_list" => BaseList,
        "primary_constructor_base_type" => BaseCall,
        "explicit_interface_specifier" => ExplicitInterface,
        "type_parameter_list" => TypeParameterList,
        "type_parameter" => TypeParameter,
        "type_parameter_constraints_clause" => ConstraintClause,
        "type_parameter_constraint" => Constraint,
        "parameter_list" | "bracketed_parameter_list" => ParameterList,
        "parameter" | "receiver_parameter" => Parameter,
        "constructor_initializer" => ConstructorInitializer,
        "accessor_list" => AccessorList,
        "accessor_declaration" => Accessor,
        "arrow_expression_clause" => Arrow,

        "identifier" | "implicit_parameter" => Identifier,
        "generic_name" => GenericName,
        "type_argument_list" => TypeArguments,
        "alias_qualified_name" => AliasQualified,
        "predefined_type" => PredefinedType,
        "array_type" => ArrayType,
        "array_rank_specifier" => Rank,
        "nullable_type" => NullableType,
        "pointer_type" => PointerType,
        "tuple_type" => TupleType,
        "tuple_element" => TupleElement,
        "function_pointer_type" => FunctionPointerType,
        "function_pointer_parameter" => FunctionPointerParameter,
        "ref_type" | "scoped_type" => RefType,

        "discard" => Discard,
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => String,
        "integer_literal" | "real_literal" | "boolean_literal" | "character_literal" | "null_literal" => Literal,
        "member_access_expression" | "qualified_name" => Member,
        "conditional_access_expression" => IfNotNull,
        "member_binding_expression" => MemberBinding,
        "element_access_expression" | "element_binding_expression" => Element,
        "invocation_expression" => Call,
        "argument_list" | "attribute_argument_list" | "bracketed_argument_list" => ArgumentList,
        "argument" | "attribute_argument" => Argument,
        "object_creation_expression" | "implicit_object_creation_expression" => New,
        "array_creation_expression" | "implicit_array_creation_expression" => NewArray,
        "stackalloc_expression" | "implicit_stackalloc_expression" => StackAlloc,
        "anonymous_object_creation_expression" => Anonymous,
        "initializer_expression" => Initializer,
        "collection_expression" => Collection,
        "spread_element" => Spread,
        "tuple_expression" => Tuple,
        "assignment_expression" => Assignment,
        "binary_expression" => Binary,
        "prefix_unary_expression" => Prefix,
        "postfix_unary_expression" => Postfix,
        "range_expression" => Range,
        "conditional_expression" => Conditional,
        "cast_expression" => Cast,
        "as_expression" => As,
        "is_expression" | "is_pattern_expression" => Is,
        "await_expression" => Await,
        "parenthesized_expression" => Parenthesized,
        "checked_expression" => Checked,
        "ref_expression" | "unsafe_expression" => Ref,
        "makeref_expression" | "reftype_expression" | "refvalue_expression" => TypedReference,
        "lambda_expression" | "anonymous_method_expression" => Lambda,
        "typeof_expression" => TypeOf,
        "sizeof_expression" => SizeOf,
        "default_expression" => Default,
        "with_expression" => With,
        "with_initializer" => WithMember,
        "declaration_expression" => Declaration,
        "parenthesized_variable_designation" => Designation,
        "switch_expression" => SwitchExpression,
        "switch_expression_arm" => SwitchArm,
        "when_clause" => When,

        "query_expression" => Query,
        "from_clause" => From,
        "join_clause" => Join,
        "join_into_clause" => JoinInto,
        "let_clause" => Let,
        "where_clause" => Where,
        "order_by_clause" => OrderBy,
        "select_clause" => Select,
        "group_clause" => Group,

        "constant_pattern" | "type_pattern" => ConstantPattern,
        "relational_pattern" => RelationalPattern,
        "declaration_pattern" | "recursive_pattern" | "var_pattern" => ObjectPattern,
        "positional_pattern_clause" => PositionalClause,
        "property_pattern_clause" => PropertyClause,
        "subpattern" => Subpattern,
        "list_pattern" => ListPattern,
        "slice_pattern" => SlicePattern,
        "parenthesized_pattern" => ParenthesizedPattern,
        "negated_pattern" => NotPattern,
        "and_pattern" => AndPattern,
        "or_pattern" => OrPattern,

        "block" => Block,
        "empty_statement" => Empty,
        "expression_statement" => ExpressionStatement,
        "local_declaration_statement" => LocalDeclaration,
        "variable_declaration" => Variables,
        "variable_declarator" => Declarator,
        "local_function_statement" => LocalFunction,
        "if_statement" => If,
        "switch_statement" => Switch,
        "switch_body" => SwitchBody,
        "switch_section" => SwitchSection,
        "for_statement" => For,
        "foreach_statement" => ForEach,
        "while_statement" => While,
        "do_statement" => Do,
        "break_statement" => Break,
        "continue_statement" => Continue,
        "goto_statement" => Goto,
        "labeled_statement" => Labeled,
        "return_statement" => Return,
        "yield_statement" => Yield,
        "throw_statement" | "throw_expression" => Throw,
        "try_statement" => Try,
        "catch_clause" => Catch,
        "catch_declaration" => CatchDeclaration,
        "catch_filter_clause" => CatchFilter,
        "finally_clause" => Finally,
        "using_statement" => Using,
        "lock_statement" => Lock,
        "fixed_statement" => Fixed,
        "checked_statement" | "unsafe_statement" => ModifiedBlock,
        _ => Other,
    }
}

fn role_named(field: &str) -> Role {
    match field {
        "alias" => Role::Alias,
        "alternative" => Role::Alternative,
        "arguments" | "subscript" => Role::Arguments,
        "body" => Role::Body,
        "function" => Role::Callee,
        "condition" => Role::Condition,
        "consequence" => Role::Consequence,
        "initializer" => Role::Initializer,
        "label" => Role::Label,
        "left" => Role::Left,
        "name" => Role::Name,
        "operator" => Role::Operator,
        "parameters" => Role::Parameters,
        "pattern" => Role::Pattern,
        "right" => Role::Right,
        "expression" | "qualifier" => Role::Subject,
        "type" | "returns" => Role::Type,
        "update" => Role::Update,
        "value" => Role::Value,
        _ => Role::Other,
    }
}
