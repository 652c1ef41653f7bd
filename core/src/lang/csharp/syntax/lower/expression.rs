//! Lowers expressions.

use tree_sitter::Node;

use super::{Lowering, last_ident};
use crate::base::Name;
use crate::decl::{Primitive, TypeRef};
use crate::lang::csharp::syntax::ast::{
    Designation, Expr, Ident, Label, Literal, New, NewArray, ObjectPattern, Pattern, SimpleName,
};
use crate::lang::csharp::syntax::excerpt::{child_of_kind, children, named_children};

impl Lowering<'_, '_> {
    pub(super) fn operand(&self, node: Option<Node>) -> Box<Expr> {
        Box::new(node.map_or(Expr::Unreadable, |node| self.expression(node)))
    }

    pub(super) fn expression(&self, node: Node) -> Expr {
        self.nested(|| self.primary(node).or_else(|| self.operation(node)).or_else(|| self.creation(node)))
            .unwrap_or(Expr::Unreadable)
    }

    fn expressions(&self, parent: Node) -> Vec<Expr> {
        operands(parent).into_iter().map(|node| self.expression(node)).collect()
    }

    fn field(&self, node: Node, field: &str) -> Box<Expr> {
        self.operand(node.child_by_field_name(field))
    }

    fn first(&self, node: Node) -> Box<Expr> {
        self.operand(operands(node).first().copied())
    }

    fn operator(&self, node: Node) -> Ident {
        Ident { name: Name::new(node.kind()), at: self.source.token(node).start }
    }

    pub(super) fn simple_name(&self, node: Node) -> SimpleName {
        let arguments =
            if node.kind() == "generic_name" { self.source.type_arguments(node, 0) } else { Box::default() };
        SimpleName { ident: self.source.ident(Some(node)), arguments }
    }

    fn primary(&self, node: Node) -> Option<Expr> {
        let source = self.source;
        let name = || node.child_by_field_name("name").map(|name| self.simple_name(name));
        let at = || source.token(node).start;
        Some(match node.kind() {
            "identifier" | "generic_name" | "implicit_type" | "discard" => Expr::Name(self.simple_name(node)),
            "member_access_expression" => Expr::Member {
                receiver: self.field(node, "expression"),
                name: name()?,
                is_through_pointer: node.child(1).is_some_and(|dot| dot.kind() == "->"),
            },
            "qualified_name" => {
                Expr::Member { receiver: self.field(node, "qualifier"), name: name()?, is_through_pointer: false }
            }
            "invocation_expression" => {
                let (callee, arguments) =
                    (node.child_by_field_name("function")?, self.arguments(node.child_by_field_name("arguments")?));
                match source.is_interpolation(node) {
                    true => Expr::Interpolated(arguments.into_iter().map(|hole| hole.value).collect()),
                    false => Expr::Call { callee: self.operand(Some(callee)), arguments },
                }
            }
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
                Expr::Literal(if child_of_kind(node, "string_literal_encoding").is_some() {
                    Literal::Utf8
                } else {
                    Literal::Other(Primitive::String)
                })
            }
            "integer_literal" | "real_literal" => Expr::Literal(number(source.span(node).of(source.code.text))),
            "boolean_literal" => Expr::Literal(Literal::Other(Primitive::Boolean)),
            "character_literal" => Expr::Literal(Literal::Other(Primitive::Char)),
            "null_literal" => Expr::Literal(Literal::Null),
            "this" => Expr::This,
            "base" => Expr::Base,
            "predefined_type"
            | "alias_qualified_name"
            | "array_type"
            | "nullable_type"
            | "tuple_type"
            | "pointer_type" => Expr::Type(source.type_ref(Some(node))),
            "checked_expression" => Expr::Checked(child_of_kind(node, "checked").is_some(), self.first(node)),
            "parenthesized_expression" | "ref_expression" => Expr::Same(self.first(node)),
            "conditional_access_expression" => Expr::IfNotNull {
                receiver: self.field(node, "condition"),
                rest: self.operand(operands(node).last().copied()),
            },
            "member_binding_expression" => {
                Expr::Member { receiver: Expr::NotNull.into(), name: name()?, is_through_pointer: false }
            }
            "element_binding_expression" => {
                Expr::Index { receiver: Expr::NotNull.into(), arguments: self.arguments(node), at: at() }
            }
            "element_access_expression" => {
                let subscript = node.child_by_field_name("subscript")?;
                Expr::Index {
                    receiver: self.field(node, "expression"),
                    arguments: self.arguments(subscript),
                    at: source.token(subscript).start,
                }
            }
            "lambda_expression" | "anonymous_method_expression" => Expr::Lambda(self.function(node).into()),
            "tuple_expression" => {
                let elements = self.arguments(node);
                elements.iter().filter_map(|element| element.name).for_each(|name| source.declare_at(name.at));
                Expr::Tuple(elements)
            }
            "declaration_expression" => Expr::Declaration {
                ty: self.type_in(node, "type"),
                designation: self.designation(named_children(node).pop()?),
            },
            "default_expression" => Expr::Default(node.child_by_field_name("type").map(|ty| source.type_ref(Some(ty)))),
            "typeof_expression" => Expr::TypeOf(self.type_in(node, "type")),
            "sizeof_expression" => Expr::SizeOf(self.type_in(node, "type")),
            "query_expression" => self.query(node)?,
            _ => return None,
        })
    }

    fn operation(&self, node: Node) -> Option<Expr> {
        let source = self.source;
        let at = || source.token(node).start;
        Some(match node.kind() {
            "binary_expression" => {
                let (mut left, mut rest) = (node, Vec::new());
                while left.kind() == "binary_expression" {
                    rest.push((self.operator(left.child_by_field_name("operator")?), *self.field(left, "right")));
                    left = left.child_by_field_name("left")?;
                }
                rest.reverse();
                Expr::Binary { first: self.operand(Some(left)), rest }
            }
            "assignment_expression" => {
                let operator = node.child_by_field_name("operator")?;
                let operator =
                    Ident { name: Name::new(operator.kind().trim_end_matches('=')), at: source.token(operator).start };
                Expr::Assign { target: self.field(node, "left"), operator, value: self.field(node, "right") }
            }
            "prefix_unary_expression" => {
                Expr::Unary { operator: self.operator(node.child(0)?), operand: self.operand(node.child(1)) }
            }
            "postfix_unary_expression" if node.child(1)?.kind() == "!" => Expr::Same(self.operand(node.child(0))),
            "postfix_unary_expression" => {
                Expr::Unary { operator: self.operator(node.child(1)?), operand: self.operand(node.child(0)) }
            }
            "conditional_expression" => Expr::Choice {
                condition: self.field(node, "condition"),
                branches: [*self.field(node, "consequence"), *self.field(node, "alternative")].into(),
            },
            "cast_expression" => {
                Expr::Cast { ty: self.type_in(node, "type"), value: self.field(node, "value"), at: at() }
            }
            "as_expression" => Expr::As { value: self.field(node, "left"), ty: self.type_in(node, "right") },
            "is_expression" => {
                let right = node.child_by_field_name("right")?;
                let pattern = match self.expression(right) {
                    Expr::Unreadable => Pattern::Object(
                        ObjectPattern { ty: Some(source.type_ref(Some(right))), ..Default::default() }.into(),
                    ),
                    name => Pattern::Constant(name),
                };
                Expr::Is { value: self.field(node, "left"), pattern: pattern.into() }
            }
            "is_pattern_expression" => Expr::Is {
                value: self.field(node, "expression"),
                pattern: self.pattern(node.child_by_field_name("pattern")).into(),
            },
            "switch_expression" => {
                let arm = |arm: Node| {
                    let guard = child_of_kind(arm, "when_clause").map(|clause| *self.first(clause));
                    (
                        Label { pattern: self.pattern(arm.named_child(0)), guard },
                        *self.operand(operands(arm).last().copied()),
                    )
                };
                let arms = named_children(node).into_iter().filter(|child| child.kind() == "switch_expression_arm");
                Expr::Switch { value: self.first(node), arms: arms.map(arm).collect() }
            }
            "await_expression" => Expr::Await { value: self.first(node), at: at() },
            "throw_expression" => Expr::Throw(self.first(node)),
            "range_expression" => Expr::Range(self.expressions(node)),
            "with_expression" => {
                let assignment =
                    |node: Node| (source.ident(node.named_child(0)), *self.operand(operands(node).last().copied()));
                let assignments = named_children(node).into_iter().filter(|child| child.kind() == "with_initializer");
                Expr::With { value: self.first(node), assignments: assignments.map(assignment).collect() }
            }
            _ => return None,
        })
    }

    fn creation(&self, node: Node) -> Option<Expr> {
        let source = self.source;
        let initializer = || child_of_kind(node, "initializer_expression").map(|braces| self.expression(braces));
        Some(match node.kind() {
            "object_creation_expression" | "implicit_object_creation_expression" => {
                let ty = node.child_by_field_name("type").map(|ty| source.type_ref(Some(ty)));
                let ident = ty.as_ref().map_or_else(|| source.ident(Some(node)), last_ident);
                Expr::New(New { ty, ident, arguments: self.arguments_in(node), initializer: initializer() }.into())
            }
            "array_creation_expression"
            | "implicit_array_creation_expression"
            | "stackalloc_expression"
            | "implicit_stackalloc_expression" => {
                let written = node.child_by_field_name("type");
                let levels = std::iter::successors(written, |ty| ty.child_by_field_name("type"));
                let sizes = levels
                    .filter_map(|ty| ty.child_by_field_name("rank"))
                    .flat_map(|rank| self.expressions(rank))
                    .collect();
                let rank = children(node).iter().filter(|child| child.kind() == ",").count().min(31) as u8 + 1;
                let (ty, is_on_stack) =
                    (written.map(|ty| source.type_ref(Some(ty))), node.kind().contains("stackalloc"));
                Expr::NewArray(NewArray { ty, rank, sizes, initializer: initializer(), is_on_stack }.into())
            }
            "initializer_expression" => Expr::Braces(self.expressions(node)),
            "collection_expression" => {
                let elements = named_children(node).into_iter().filter_map(|element| element.named_child(0));
                let element = |node: Node| match *self.first(node) {
                    // The grammar may take `..items` for a range.
                    Expr::Range(mut bounds) if bounds.len() == 1 && source.word(node) == "." => {
                        (true, bounds.remove(0))
                    }
                    value => (node.kind() == "spread_element", value),
                };
                Expr::Collection(elements.map(element).collect(), source.token(node).start)
            }
            "anonymous_object_creation_expression" => {
                let parts = children(node);
                let members = parts.split(|part| matches!(part.kind(), "{" | "," | "}")).skip(1);
                Expr::Anonymous(members.filter_map(|parts| self.anonymous_member(parts)).collect())
            }
            _ => return None,
        })
    }

    fn anonymous_member(&self, parts: &[Node]) -> Option<(Name, Expr)> {
        let (name, value) = match (parts, self.expression(*parts.last()?)) {
            ([name, _, _], value) => (self.source.ident(Some(*name)), value),
            (_, Expr::Assign { target, value, .. }) => (target.last_name()?, *value),
            (_, value) => return Some((value.last_name().map_or(Name::EMPTY, |ident| ident.name), value)),
        };
        self.source.declare_at(name.at);
        Some((name.name, value))
    }

    pub(super) fn designation(&self, node: Node) -> Designation {
        match node.kind() {
            "parenthesized_variable_designation" | "tuple_pattern" => {
                let parts =
                    self.nested(|| Some(named_children(node).into_iter().map(|part| self.designation(part)).collect()));
                Designation::Many(parts.unwrap_or_default())
            }
            _ if self.source.word(node) == "_" => Designation::One(Ident::NONE),
            _ => Designation::One(self.source.ident(Some(node))),
        }
    }
}

/// The children that are expressions. The grammar leaves `this` and `base` unnamed.
pub(super) fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk())
        .filter(|child| child.is_named() || matches!(child.kind(), "this" | "base"))
        .collect()
}

impl Expr {
    /// The name that a tuple element or an anonymous type's member takes from it.
    pub fn last_name(&self) -> Option<Ident> {
        match self {
            Expr::Name(name) | Expr::Member { name, .. } => Some(name.ident),
            Expr::IfNotNull { rest, .. } => rest.last_name(),
            Expr::Declaration { designation: Designation::One(ident), .. } => Some(*ident),
            _ => None,
        }
    }
}

impl TypeRef {
    pub fn is_var(&self) -> bool {
        matches!(self, TypeRef::Path(path) if path.segments.len() == 1 && path.segments[0].name == "var" && path.segments[0].arguments.is_empty())
    }
}

/// The type of a numeric literal (C# specification 6.4.5.3 and 6.4.5.4).
pub fn number(text: &str) -> Literal {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = [(16, "0x"), (2, "0b")]
        .into_iter()
        .find_map(|(radix, prefix)| Some((radix, text.strip_prefix(prefix)?)))
        .unwrap_or((10, &text));
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'l']).len());
    let Ok(value) = i128::from_str_radix(digits, radix) else {
        return Literal::Other(match digits.chars().last() {
            Some('f') => Primitive::Single,
            Some('m') => Primitive::Decimal,
            _ => Primitive::Double,
        });
    };
    let (is_unsigned, is_long) = (suffix.contains('u'), suffix.contains('l'));
    let primitive = match value {
        _ if !is_unsigned && !is_long && i32::try_from(value).is_ok() => Primitive::Int32,
        _ if !is_long && u32::try_from(value).is_ok() => Primitive::UInt32,
        _ if !is_unsigned && i64::try_from(value).is_ok() => Primitive::Int64,
        _ => Primitive::UInt64,
    };
    Literal::Integer(primitive, value)
}
