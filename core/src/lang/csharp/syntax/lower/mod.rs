//! Parses one unit with its bodies, and lowers the tree to [`super::ast`].

mod expression;
mod pattern;
mod query;
mod statement;

use std::cell::Cell;

use tree_sitter::Node;

pub use self::expression::number;
use super::ast::{Argument, Attribute, Chained, Expr, Function, FunctionBody, Ident, Unit};
use super::excerpt::{Excerpt, child_of_kind, children, named_children};
use super::lexer::Code;
use crate::base::{Span, limits};
use crate::decl::{Passing, TypeRef};
pub use crate::model::Shape;

impl Shape {
    /// What stands before it, and after it.
    pub(super) fn wrapping(self) -> (&'static str, &'static str) {
        match self {
            Shape::Member => ("class C{", "}"),
            Shape::EnumMember => ("enum E{", "}"),
            Shape::Type => ("", "{}"),
            Shape::Delegate => ("", ";"),
            Shape::Extension => ("class C{", "{}}"),
            Shape::Directive => ("", ""),
            Shape::Statements => ("class C{void M(){", "}}"),
        }
    }
}

pub fn lower(code: Code, shape: Shape, span: Span) -> Unit {
    let (before, after) = shape.wrapping();
    let excerpt = Excerpt::new(code, before, span, after);
    let tree = (span.len() <= limits::BODY_BYTES).then(|| excerpt.parse()).flatten();
    let mut unit = Unit::default();
    if let Some(root) = tree.as_ref().map(|tree| tree.root_node()) {
        let lowering = Lowering { source: &excerpt, depth: Cell::new(0) };
        let first_in = |parent| named_children(parent).into_iter().find(|child| !child.is_error());
        let node = first_in(root)
            .and_then(|node| if before.is_empty() { Some(node) } else { first_in(node.child_by_field_name("body")?) });
        node.into_iter().for_each(|node| lowering.declaration(node, &mut unit));
        unit.doubtful = doubtful(&excerpt, root);
    }
    unit.words = excerpt.words(tree.is_none() || !unit.doubtful.is_empty());
    unit
}

/// The innermost statement or member around each thing that the parser could not read.
fn doubtful(excerpt: &Excerpt, root: Node) -> Vec<Span> {
    let (mut spans, mut stack) = (Vec::new(), vec![(root, root)]);
    while let Some((node, around)) = stack.pop() {
        if node.is_error() || node.is_missing() {
            spans.push(excerpt.span(around));
        } else if node.has_error() {
            let around = if node.kind().ends_with("_statement") { node } else { around };
            // A stray piece between statements says nothing about its neighbours.
            let within = |child: Node<'_>| if node.kind() == "block" && child.is_error() { None } else { Some(around) };
            stack.extend(
                children(node).into_iter().filter(Node::has_error).map(|child| (child, within(child).unwrap_or(child))),
            );
        }
    }
    spans
}

struct Lowering<'e, 'a> {
    source: &'e Excerpt<'a>,
    depth: Cell<usize>,
}

impl Lowering<'_, '_> {
    /// `None` past the limit. Names in what is left out stay merely possible.
    fn nested<T>(&self, lower: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.replace(self.depth.get() + 1);
        let lowered = (depth < limits::EXPRESSION_NESTING).then(lower).flatten();
        self.depth.set(depth);
        lowered
    }

    fn type_in(&self, node: Node, field: &str) -> TypeRef {
        self.source.type_ref(node.child_by_field_name(field))
    }

    /// The expression after a declarator's or a parameter's `=`.
    fn value_after_equals(&self, node: Node) -> Option<Expr> {
        let mut parts = children(node).into_iter().skip_while(|part| part.kind() != "=");
        parts.nth(1).map(|value| self.expression(value))
    }

    fn declaration(&self, node: Node, unit: &mut Unit) {
        let source = self.source;
        if let Some(name) = node.child_by_field_name("name") {
            source.declare(Some(name));
        }
        unit.function = self.function(node);
        for child in named_children(node) {
            match child.kind() {
                "attribute" => unit.function.attributes.push(self.attribute(child)),
                "explicit_interface_specifier" => unit.types.push(source.type_ref(child.named_child(0))),
                "base_list" => self.bases(child, unit),
                "constructor_initializer" => {
                    unit.chained =
                        Some(Chained { keyword: source.ident(child.child(1)), arguments: self.arguments_in(child) });
                }
                "accessor_list" => {
                    let has_value = |accessor: Node| {
                        accessor.child_by_field_name("name").is_some_and(|name| source.word(name) != "get")
                    };
                    unit.accessors.extend(
                        named_children(child)
                            .into_iter()
                            .map(|accessor| (has_value(accessor), self.function(accessor))),
                    );
                }
                "variable_declaration" => {
                    let variables = self.variables(child, false);
                    unit.function.returns = Some(variables.ty);
                    for (name, value) in variables.declarators {
                        source.declare_at(name.at);
                        unit.initializers.extend(value);
                    }
                    let sizes = named_children(child)
                        .into_iter()
                        .filter_map(|variable| child_of_kind(variable, "bracketed_argument_list"));
                    unit.function
                        .defaults
                        .extend(sizes.flat_map(|list| self.arguments(list)).map(|size| (usize::MAX, size.value)));
                }
                _ => {}
            }
        }
        match node.kind() {
            "using_directive" => unit.types.push(source.type_ref(named_children(node).pop())),
            "property_declaration" | "enum_member_declaration" => {
                unit.initializers.extend(self.value_after_equals(node))
            }
            _ => {}
        }
    }

    fn bases(&self, list: Node, unit: &mut Unit) {
        for base in named_children(list) {
            if base.kind() != "argument_list" {
                unit.types.push(self.source.type_ref(if base.kind() == "primary_constructor_base_type" {
                    base.named_child(0)
                } else {
                    Some(base)
                }));
            }
            if let Some(arguments) =
                Some(base).filter(|base| base.kind() == "argument_list").or(child_of_kind(base, "argument_list"))
            {
                let keyword = unit.types.last().map_or(Ident::NONE, last_ident);
                unit.chained = Some(Chained { keyword, arguments: self.arguments(arguments) });
            }
        }
    }

    /// Whatever of a function the node has. It serves lambdas, accessors, members and type headers alike.
    fn function(&self, node: Node) -> Function {
        let source = self.source;
        let mut function = Function::default();
        for child in children(node) {
            match child.kind() {
                "attribute_list" => self.attributes(child, &mut function),
                "modifier" => function.is_async |= source.word(child) == "async",
                "type_parameter_list" => {
                    function.type_parameters = source.type_parameters(node);
                    named_children(child)
                        .into_iter()
                        .flat_map(named_children)
                        .for_each(|list| self.attributes(list, &mut function));
                }
                "parameter_list" | "bracketed_parameter_list" => {
                    function.parameters = Some(source.parameters(child));
                    let parameters =
                        named_children(child).into_iter().filter(|parameter| parameter.kind() == "parameter");
                    for (index, parameter) in parameters.enumerate() {
                        named_children(parameter).into_iter().for_each(|list| self.attributes(list, &mut function));
                        function.defaults.extend(self.value_after_equals(parameter).map(|value| (index, value)));
                    }
                    named_children(child).into_iter().for_each(|list| self.attributes(list, &mut function));
                }
                "receiver_parameter" => {
                    function.parameters = Some([source.parameter(child)].into());
                    named_children(child).into_iter().for_each(|list| self.attributes(list, &mut function));
                }
                "implicit_parameter" => function.parameters = Some([source.untyped_parameter(child)].into()),
                "block" => function.body = FunctionBody::Block(self.statements(child)),
                "arrow_expression_clause" => {
                    function.body = FunctionBody::Expression(self.operand(child.named_child(0)))
                }
                _ => {}
            }
        }
        if let (FunctionBody::None, "lambda_expression") = (&function.body, node.kind()) {
            function.body = FunctionBody::Expression(self.operand(node.child_by_field_name("body")));
        }
        function.returns = node
            .child_by_field_name("type")
            .or(node.child_by_field_name("returns"))
            .map(|ty| source.type_ref(Some(ty)));
        function
    }

    fn attributes(&self, list: Node, function: &mut Function) {
        if list.kind() == "attribute_list" {
            let attributes = named_children(list).into_iter().filter(|node| node.kind() == "attribute");
            function.attributes.extend(attributes.map(|attribute| self.attribute(attribute)));
        }
    }

    fn attribute(&self, node: Node) -> Attribute {
        let mut attribute =
            Attribute { ty: self.type_in(node, "name"), arguments: Vec::new(), assignments: Vec::new() };
        for argument in child_of_kind(node, "attribute_argument_list").map(named_children).unwrap_or_default() {
            let Argument { name, value, .. } = self.argument(argument);
            match (name, value) {
                (Some(name), value) if child_of_kind(argument, "=").is_some() => {
                    attribute.assignments.push((name, value))
                }
                (None, Expr::Assign { target, value, .. }) => {
                    if let Expr::Name(name) = *target {
                        attribute.assignments.push((name.ident, *value));
                    }
                }
                (name, value) => attribute.arguments.push(Argument { name, passing: Passing::Value, value }),
            }
        }
        attribute
    }

    fn arguments_in(&self, node: Node) -> Vec<Argument> {
        child_of_kind(node, "argument_list").map(|list| self.arguments(list)).unwrap_or_default()
    }

    fn arguments(&self, list: Node) -> Vec<Argument> {
        named_children(list)
            .into_iter()
            .filter(|node| node.kind() == "argument")
            .map(|node| self.argument(node))
            .collect()
    }

    fn argument(&self, node: Node) -> Argument {
        let parts = children(node);
        let passing = parts.iter().find_map(|part| match part.kind() {
            "ref" => Some(Passing::Ref),
            "out" => Some(Passing::Out),
            "in" => Some(Passing::In),
            _ => None,
        });
        let name = node.child_by_field_name("name").map(|name| self.source.ident(Some(name)));
        match parts.last().filter(|value| value.kind() == "ref_expression") {
            Some(value) => Argument { name, passing: Passing::Ref, value: *self.operand(value.named_child(0)) },
            None => {
                Argument { name, passing: passing.unwrap_or_default(), value: *self.operand(parts.last().copied()) }
            }
        }
    }
}

fn last_ident(ty: &TypeRef) -> Ident {
    match ty {
        TypeRef::Path(path) => {
            path.segments.last().map_or(Ident::NONE, |segment| Ident { name: segment.name, at: segment.at })
        }
        TypeRef::Nullable(inner) => last_ident(inner),
        _ => Ident::NONE,
    }
}
