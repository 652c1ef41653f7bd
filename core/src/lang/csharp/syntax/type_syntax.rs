//! Reads types, parameters and type parameters from a tree. Declarations and bodies share them.

use super::lexer::{Code, Kind};
use crate::base::{Name, limits};
use crate::decl::{
    Annotations, Constraint, Parameter, Passing, Primitive, Segment, TypeParameter, TypePath, TypeRef, Variance,
};
use crate::model::tree::{Node, NodeKind, Role};

/// .NET's limit on the dimensions of an array.
const MOST_DIMENSIONS: usize = 32;

pub fn type_ref(node: Node) -> TypeRef {
    nested_type(node, 0).unwrap_or_default()
}

/// A return or variable type may start with `ref` or `ref readonly`, and before that with `scoped`.
pub fn passing_of(ty: Node) -> Passing {
    if ty.kind() != NodeKind::RefType {
        Passing::Value
    } else if !ty.has_token("ref") {
        passing_of(ty.last())
    } else if ty.has_token("readonly") {
        Passing::RefReadonly
    } else {
        Passing::Ref
    }
}

/// A type without the `scoped`, `ref` and `readonly` before it.
pub fn bare_type(ty: Node<'_>) -> Node<'_> {
    if ty.kind() == NodeKind::RefType { bare_type(ty.last()) } else { ty }
}

/// The number of dimensions that the commas directly in `node` separate.
pub fn rank(node: Node) -> u8 {
    let commas = node.children_of_kind(NodeKind::Token).filter(|token| token.name() == ",").count();
    (commas + 1).min(MOST_DIMENSIONS) as u8
}

fn one_line(node: Node) -> String {
    Code::plain(node.source()).one_line(node.span())
}

fn nested_type(node: Node, depth: usize) -> Option<TypeRef> {
    if depth > limits::NESTING {
        return None;
    }
    let inner = |node: Node| nested_type(node.part(Role::Type), depth + 1).unwrap_or_default();
    Some(match node.kind() {
        NodeKind::PredefinedType => TypeRef::Primitive(Primitive::of_keyword(&node.name())?),
        // In a few places the grammar takes a keyword for a name.
        NodeKind::Identifier
            if let Some(primitive) =
                Primitive::of_keyword(node.text()).filter(|_| crate::decl::render::is_keyword(node.text())) =>
        {
            TypeRef::Primitive(primitive)
        }
        NodeKind::RefType => inner(node),
        NodeKind::NullableType => TypeRef::Nullable(inner(node).into()),
        NodeKind::PointerType => TypeRef::Pointer(inner(node).into()),
        NodeKind::ArrayType => {
            // The grammar nests ranks from the right, but the leftmost is the outermost array.
            let levels = node.chain(Role::Type);
            let mut ty = nested_type(levels.last()?.part(Role::Type), depth + levels.len())?;
            for level in levels {
                ty = TypeRef::Array(ty.into(), rank(level.child_of_kind(NodeKind::Rank)?));
            }
            ty
        }
        NodeKind::TupleType => {
            TypeRef::Tuple(node.children().map(|element| (inner(element), element.part(Role::Name).name())).collect())
        }
        NodeKind::FunctionPointerType => {
            let mut types = Vec::from_iter(node.children_of_kind(NodeKind::FunctionPointerParameter).map(inner));
            types.extend(nested_type(node.part(Role::Type), depth + 1));
            TypeRef::FunctionPointer(Name::new(&one_line(node)), types.into())
        }
        NodeKind::GenericName if node.text().starts_with('(') => respelled_tuple(node, depth)?,
        _ => TypeRef::Path(path(node, depth)?.into()),
    })
}

/// A tuple type that a repair spelled as `Tuple<...>`, without the names of its elements.
fn respelled_tuple(node: Node, depth: usize) -> Option<TypeRef> {
    let code = Code::plain(node.source());
    let mut elements = Vec::new();
    for argument in node.child_of_kind(NodeKind::TypeArguments)?.children() {
        let next = code.token_at(argument.span().end);
        let name = if next.kind == Kind::Word { code.name(next.span) } else { Name::EMPTY };
        elements.push((nested_type(argument, depth + 1).unwrap_or_default(), name));
    }
    Some(TypeRef::Tuple(elements.into()))
}

fn path(mut node: Node, depth: usize) -> Option<TypePath> {
    let mut path = TypePath::default();
    while node.kind() == NodeKind::Member {
        path.segments.push(segment(node.part(Role::Name), depth)?);
        node = node.part(Role::Subject);
    }
    if node.kind() == NodeKind::AliasQualified {
        path.qualifier = Some(node.part(Role::Alias).name());
        node = node.part(Role::Name);
    }
    // Most names have one segment, and `push` would make room for four.
    path.segments.reserve_exact(1);
    path.segments.push(segment(node, depth)?);
    path.segments.reverse();
    Some(path)
}

fn segment(node: Node, depth: usize) -> Option<Segment> {
    match node.kind() {
        NodeKind::Identifier => Some(Segment { name: node.name(), at: node.start(), arguments: Box::default() }),
        NodeKind::GenericName => {
            Some(Segment { name: node.first().name(), at: node.start(), arguments: type_arguments(node, depth) })
        }
        _ => None,
    }
}

/// Those of a generic name. The ones left out of `Dictionary<,>` are unreadable.
pub fn type_arguments(name: Node, depth: usize) -> Box<[TypeRef]> {
    let Some(list) = name.child_of_kind(NodeKind::TypeArguments) else { return Box::default() };
    let mut arguments = Vec::new();
    let mut current = TypeRef::Unreadable;
    for part in list.children_and_tokens() {
        if part.kind() != NodeKind::Token {
            current = nested_type(part, depth + 1).unwrap_or_default();
        } else if part.name() == "," {
            arguments.push(std::mem::take(&mut current));
        }
    }
    arguments.push(current);
    arguments.into()
}

pub fn parameters(list: Node) -> Box<[Parameter]> {
    list.children_of_kind(NodeKind::Parameter).map(parameter).collect()
}

pub fn parameter(node: Node) -> Parameter {
    let ty = node.part(Role::Type);
    let name = super::ast::Ident::of(node.part(Role::Name));
    let mut parameter =
        Parameter { name: name.name, at: name.at, ty: type_ref(ty), passing: passing_of(ty), ..Parameter::default() };
    for part in node.children_and_tokens() {
        for attribute in part.children_of_kind(NodeKind::Attribute) {
            let name = type_ref(attribute.part(Role::Name)).last_name().unwrap_or_default();
            let is_true = attribute.last().text().contains("true");
            parameter.annotations |= Annotations::of_attribute(name.trim_end_matches("Attribute"), is_true);
        }
        match part.kind() {
            NodeKind::AttributeList if has_optional_attribute(part) => parameter.default = Some("default".into()),
            NodeKind::Modifier | NodeKind::Token => apply_modifier(&mut parameter, &part.name()),
            _ => {}
        }
    }
    // Before a plain type, the grammar takes it for a part of that.
    parameter.is_scoped |= node.part(Role::Type).has_token("scoped");
    if let Some(value) = node.initial_value() {
        parameter.default = Some(one_line(value).into());
    }
    parameter
}

/// That of [`parameter`], without the work of reading its type.
pub fn parameter_passing(node: Node) -> Passing {
    let mut parameter = Parameter { passing: passing_of(node.part(Role::Type)), ..Parameter::default() };
    for part in node.children_and_tokens().filter(|part| matches!(part.kind(), NodeKind::Modifier | NodeKind::Token)) {
        apply_modifier(&mut parameter, &part.name());
    }
    parameter.passing
}

pub fn apply_modifier(parameter: &mut Parameter, modifier: &str) {
    match modifier {
        "this" => parameter.is_this = true,
        "params" => parameter.is_params = true,
        "scoped" => parameter.is_scoped = true,
        "ref" => parameter.passing = Passing::Ref,
        "readonly" => parameter.passing = Passing::RefReadonly,
        "out" => parameter.passing = Passing::Out,
        "in" => parameter.passing = Passing::In,
        _ => {}
    }
}

fn has_optional_attribute(list: Node) -> bool {
    let attributes = list.children_of_kind(NodeKind::Attribute);
    let mut names = attributes.filter_map(|attribute| type_ref(attribute.part(Role::Name)).last_name());
    names.any(|name| matches!(name.as_str(), "Optional" | "OptionalAttribute"))
}

/// Those of a declaration, with their constraints.
pub fn type_parameters(declaration: Node) -> Box<[TypeParameter]> {
    let Some(list) = declaration.child_of_kind(NodeKind::TypeParameterList) else { return Box::default() };
    let mut parameters: Box<[TypeParameter]> = list.children().filter_map(type_parameter).collect();
    for clause in declaration.children_of_kind(NodeKind::ConstraintClause) {
        if let Some(parameter) = parameters.iter_mut().find(|parameter| parameter.name == clause.first().name()) {
            parameter.constraints.extend(clause.children_of_kind(NodeKind::Constraint).map(constraint));
        }
    }
    parameters
}

fn type_parameter(node: Node) -> Option<TypeParameter> {
    let name = node.child(Role::Name)?;
    let variance = if node.has_token("in") {
        Variance::In
    } else if node.has_token("out") {
        Variance::Out
    } else {
        Variance::None
    };
    Some(TypeParameter { name: name.name(), at: name.start(), variance, constraints: Vec::new() })
}

fn constraint(node: Node) -> Constraint {
    let first_word = node.descendants().map(Node::name).find(|name| !name.is_empty()).unwrap_or_default();
    match first_word.as_str() {
        "class" if node.has_token("?") => Constraint::NullableClass,
        "class" => Constraint::Class,
        "struct" => Constraint::Struct,
        "unmanaged" => Constraint::Unmanaged,
        "notnull" => Constraint::NotNull,
        "default" => Constraint::Default,
        "new" => Constraint::New,
        "allows" => Constraint::AllowsRefStruct,
        _ => Constraint::Type(type_ref(node.part(Role::Type))),
    }
}
