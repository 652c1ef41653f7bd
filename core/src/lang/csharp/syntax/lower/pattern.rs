//! Lowers patterns.

use tree_sitter::Node;

use super::Lowering;
use super::expression::operands;
use crate::decl::{Segment, TypePath, TypeRef};
use crate::lang::csharp::syntax::ast::{Argument, Designation, Expr, Ident, ObjectPattern, Pattern};
use crate::lang::csharp::syntax::excerpt::{child_of_kind, named_children};

impl Lowering<'_, '_> {
    pub(super) fn pattern(&self, node: Option<Node>) -> Pattern {
        self.nested(|| self.pattern_of(node?)).unwrap_or(Pattern::Any)
    }

    fn pattern_of(&self, node: Node) -> Option<Pattern> {
        let designation = || {
            let is_designation = |last: &Node| matches!(last.kind(), "parenthesized_variable_designation" | "discard");
            let node = node.child_by_field_name("name").or(named_children(node).pop().filter(is_designation));
            node.map(|node| self.designation(node))
        };
        Some(match node.kind() {
            "discard" => Pattern::Any,
            "parenthesized_pattern" => self.pattern(node.named_child(0)),
            "negated_pattern" => Pattern::Either(vec![self.pattern(node.named_child(0))]),
            kind @ ("and_pattern" | "or_pattern") => {
                let (mut left, mut parts) = (node, Vec::new());
                while left.kind() == kind {
                    parts.push(self.pattern(left.child_by_field_name("right")));
                    left = left.child_by_field_name("left")?;
                }
                parts.push(self.pattern(Some(left)));
                parts.reverse();
                if kind == "and_pattern" { Pattern::All(parts) } else { Pattern::Either(parts) }
            }
            "constant_pattern" | "relational_pattern" => {
                misread_as_constant(self.expression(*operands(node).first()?), self.source.token(node).start)
            }
            "type_pattern" => match self.expression(node.child_by_field_name("type")?) {
                Expr::Unreadable => {
                    Pattern::Object(ObjectPattern { ty: Some(self.type_in(node, "type")), ..Default::default() }.into())
                }
                name => Pattern::Constant(name),
            },
            "list_pattern" => {
                let name = node.child_by_field_name("name");
                let element = |node: Node| match node.kind() {
                    "slice_pattern" => (true, self.pattern(node.named_child(0))),
                    _ => (false, self.pattern(Some(node))),
                };
                let elements =
                    named_children(node).into_iter().filter(|&child| Some(child) != name).map(element).collect();
                Pattern::List { elements, designation: name.map(|name| self.designation(name)) }
            }
            "declaration_pattern" | "recursive_pattern" | "var_pattern" => {
                let subpatterns =
                    |clause| named_children(clause).into_iter().map(|subpattern| self.subpattern(subpattern));
                let positional = child_of_kind(node, "positional_pattern_clause").map(|clause| {
                    let unnamed = subpatterns(clause).map(|(names, pattern)| {
                        names.iter().for_each(|name| self.source.declare_at(name.at));
                        pattern
                    });
                    (self.source.token(clause).start, unnamed.collect())
                });
                let properties =
                    child_of_kind(node, "property_pattern_clause").map(|clause| subpatterns(clause).collect());
                let mut properties: Vec<(Vec<Ident>, Pattern)> = properties.unwrap_or_default();
                if self.source.word(node) == "is" {
                    return properties.pop().map(|(_, fenced)| fenced);
                }
                let ty = node.child_by_field_name("type").map(|ty| self.source.type_ref(Some(ty)));
                let mut object = ObjectPattern { ty, positional, properties, designation: designation() };
                if let Some((at, parts)) =
                    object.positional.take_if(|_| object.ty.as_ref().is_some_and(TypeRef::is_var))
                {
                    object.positional = Some((at, parts.into_iter().map(as_variable).collect()));
                }
                Pattern::Object(object.into())
            }
            _ => Pattern::Constant(self.expression(node)),
        })
    }

    fn subpattern(&self, node: Node) -> (Vec<Ident>, Pattern) {
        let mut parts = named_children(node);
        let pattern = self.pattern(parts.pop());
        let (mut names, mut path) = (Vec::new(), parts.pop());
        while let Some(node) = path {
            names.push(self.source.ident(node.child_by_field_name("name").or(Some(node))));
            path = node.child_by_field_name("expression");
        }
        names.reverse();
        (names, pattern)
    }
}

/// The grammar reads `(1, x)`, `Point(1, _)` and `var (a, b)` as expressions, which no constant can be.
fn misread_as_constant(expression: Expr, at: u32) -> Pattern {
    let (ty, arguments) = match expression {
        Expr::Tuple(arguments) => (None, arguments),
        Expr::Call { callee, arguments } if callee.last_name().is_some_and(|name| name.name != "nameof") => {
            (as_type(*callee), arguments)
        }
        Expr::Name(name) if name.ident.name == "_" => return Pattern::Any,
        Expr::Declaration { ty, designation } => {
            return Pattern::Object(
                ObjectPattern { ty: Some(ty), designation: Some(designation), ..Default::default() }.into(),
            );
        }
        constant => return Pattern::Constant(constant),
    };
    let is_var = ty.as_ref().is_some_and(TypeRef::is_var);
    let parts = arguments.into_iter().map(|Argument { value, .. }| misread_as_constant(value, at));
    let parts = parts.map(|part| if is_var { as_variable(part) } else { part }).collect();
    Pattern::Object(ObjectPattern { ty, positional: Some((at, parts)), ..Default::default() }.into())
}

/// Inside `var (...)`, a name declares a variable.
fn as_variable(pattern: Pattern) -> Pattern {
    match pattern {
        Pattern::Constant(Expr::Name(name)) => Pattern::Object(
            ObjectPattern { designation: Some(Designation::One(name.ident)), ..Default::default() }.into(),
        ),
        Pattern::Object(mut object) => {
            object.positional = object.positional.map(|(at, parts)| (at, parts.into_iter().map(as_variable).collect()));
            Pattern::Object(object)
        }
        other => other,
    }
}

fn as_type(mut expression: Expr) -> Option<TypeRef> {
    let mut segments = Vec::new();
    loop {
        let (name, receiver) = match expression {
            Expr::Name(name) => (name, None),
            Expr::Member { receiver, name, .. } => (name, Some(*receiver)),
            _ => return None,
        };
        segments.insert(0, Segment { name: name.ident.name, at: name.ident.at, arguments: name.arguments });
        let Some(receiver) = receiver else {
            return Some(TypeRef::Path(TypePath { qualifier: None, segments }.into()));
        };
        expression = receiver;
    }
}
