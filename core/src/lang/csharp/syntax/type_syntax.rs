//! Lowers types, parameters and type parameters, which declarations and bodies share.

use tree_sitter::Node;

use super::ast::Ident;
use super::excerpt::{Excerpt, child_of_kind, children, named_children};
use super::lexer::Kind;
use crate::base::{Name, limits};
use crate::decl::{Constraint, Parameter, Passing, Primitive, Segment, TypeParameter, TypePath, TypeRef, Variance};

impl Excerpt<'_> {
    pub fn type_ref(&self, node: Option<Node>) -> TypeRef {
        self.nested_type(node, 0).unwrap_or_default()
    }

    /// A return or variable type, which may start with `ref`.
    pub fn passed_type(&self, node: Option<Node>) -> (Passing, TypeRef) {
        let passing = match node.filter(|node| node.kind() == "ref_type") {
            Some(node) if child_of_kind(node, "readonly").is_some() => Passing::RefReadonly,
            Some(_) => Passing::Ref,
            None => Passing::Value,
        };
        (passing, self.type_ref(node))
    }

    fn nested_type(&self, node: Option<Node>, depth: usize) -> Option<TypeRef> {
        let node = node.filter(|_| depth <= limits::NESTING)?;
        let inner = |node: Node| self.nested_type(node.child_by_field_name("type"), depth + 1).unwrap_or_default();
        Some(match node.kind() {
            "predefined_type" => TypeRef::Primitive(Primitive::of_keyword(self.word(node))?),
            "ref_type" | "scoped_type" => inner(node),
            // A repair added this `?` to a pointer's star.
            "nullable_type" if node.child(1).is_some_and(|mark| self.word(mark) == "*") => inner(node),
            "nullable_type" => TypeRef::Nullable(inner(node).into()),
            "pointer_type" => TypeRef::Pointer(inner(node).into()),
            "array_type" => {
                // The grammar nests ranks from the right, but the leftmost is the outermost array.
                let (mut element, mut ranks) = (node, Vec::new());
                while element.kind() == "array_type" && ranks.len() <= limits::NESTING {
                    let commas =
                        children(element.child_by_field_name("rank")?).iter().filter(|c| c.kind() == ",").count();
                    ranks.push(commas.min(31) as u8 + 1);
                    element = element.child_by_field_name("type")?;
                }
                let element = self.nested_type(Some(element), depth + ranks.len())?;
                ranks.into_iter().fold(element, |element, rank| TypeRef::Array(element.into(), rank))
            }
            "tuple_type" => {
                let name = |element: Node| self.declare(element.child_by_field_name("name")).name;
                TypeRef::Tuple(
                    named_children(node).into_iter().map(|element| (inner(element), name(element))).collect(),
                )
            }
            "function_pointer_type" => {
                let parameters = named_children(node).into_iter().filter(|c| c.kind() == "function_pointer_parameter");
                let returns = self.nested_type(node.child_by_field_name("returns"), depth + 1);
                let text = Name::new(&self.code.one_line(self.span(node)));
                TypeRef::FunctionPointer(text, parameters.map(inner).chain(returns).collect())
            }
            "generic_name" if self.word(node) == "(" => self.respelled_tuple(node, depth)?,
            // A repair may have put this `var` on the name that it declares.
            "implicit_type" if self.word(node) != "var" => TypeRef::named(Name::new("var"), Box::default()),
            _ => TypeRef::Path(self.path(node, depth)?.into()),
        })
    }

    /// A tuple type that a repair spelled as `Tuple<...>`, without the names of its elements.
    fn respelled_tuple(&self, node: Node, depth: usize) -> Option<TypeRef> {
        let mut elements = Vec::new();
        for argument in named_children(child_of_kind(node, "type_argument_list")?) {
            let next = self.code.token_at(self.span(argument).end);
            let mut name = Name::EMPTY;
            if next.kind == Kind::Word {
                self.declare_at(next.span.start);
                name = self.code.name(next.span);
            }
            elements.push((self.nested_type(Some(argument), depth + 1).unwrap_or_default(), name));
        }
        Some(TypeRef::Tuple(elements.into()))
    }

    fn path(&self, mut node: Node, depth: usize) -> Option<TypePath> {
        let mut path = TypePath::default();
        while node.kind() == "qualified_name" {
            path.segments.push(self.segment(node.child_by_field_name("name")?, depth)?);
            node = node.child_by_field_name("qualifier")?;
        }
        if node.kind() == "alias_qualified_name" {
            path.qualifier = Some(self.declare(node.child_by_field_name("alias")).name);
            node = node.child_by_field_name("name")?;
        }
        path.segments.push(self.segment(node, depth)?);
        path.segments.reverse();
        Some(path)
    }

    fn segment(&self, node: Node, depth: usize) -> Option<Segment> {
        let arguments = match node.kind() {
            "identifier" | "implicit_type" if !node.is_missing() => Box::default(),
            "generic_name" => self.type_arguments(node, depth),
            _ => return None,
        };
        Some(Segment { name: self.name(node), at: self.token(node).start, arguments })
    }

    /// Those left out of `Dictionary<,>` are unreadable.
    pub fn type_arguments(&self, generic_name: Node, depth: usize) -> Box<[TypeRef]> {
        let parts = child_of_kind(generic_name, "type_argument_list").map(children).unwrap_or_default();
        let arguments = parts.split(|part| part.kind() == ",").map(|parts| parts.iter().copied().find(Node::is_named));
        arguments.map(|argument| self.nested_type(argument, depth + 1).unwrap_or_default()).collect()
    }

    pub fn untyped_parameter(&self, node: Node) -> Parameter {
        let Ident { name, at } = self.declare(Some(node));
        Parameter { name, at, ..Parameter::default() }
    }

    pub fn parameters(&self, list: Node) -> Box<[Parameter]> {
        let mut parameters = Vec::new();
        let mut nodes = children(list).into_iter();
        while let Some(node) = nodes.next() {
            match node.kind() {
                "parameter" => parameters.push(self.parameter(node)),
                // The grammar gives a `params` parameter no node of its own.
                "params" => {
                    let mut parts = nodes.by_ref().filter(|part| part.is_named() && part.kind() != "modifier");
                    let (ty, Ident { name, at }) = (self.type_ref(parts.next()), self.declare(parts.next()));
                    parameters.push(Parameter { name, at, ty, is_params: true, ..Parameter::default() });
                }
                _ => {}
            }
        }
        parameters.into()
    }

    pub fn parameter(&self, node: Node) -> Parameter {
        let (passing, ty) = self.passed_type(node.child_by_field_name("type"));
        let Ident { name, at } = self.declare(node.child_by_field_name("name"));
        let mut parameter = Parameter { name, at, ty, passing, ..Parameter::default() };
        let mut parts = children(node).into_iter();
        while let Some(part) = parts.next() {
            match (part.kind(), self.word(part)) {
                ("=", _) => parameter.default = parts.next().map(|value| self.code.one_line(self.span(value)).into()),
                ("attribute_list", _) => {
                    let names =
                        named_children(part).into_iter().filter_map(|attribute| attribute.child_by_field_name("name"));
                    if names
                        .filter_map(|name| self.type_ref(Some(name)).last_name())
                        .any(|name| matches!(&*name, "Optional" | "OptionalAttribute"))
                    {
                        parameter.default = Some("default".into());
                    }
                }
                ("identifier", _) => {}
                (_, "this") => parameter.is_this = true,
                (_, "params") => parameter.is_params = true,
                (_, "scoped") => parameter.is_scoped = true,
                ("modifier", "ref") => parameter.passing = Passing::Ref,
                (_, "readonly") => parameter.passing = Passing::RefReadonly,
                (_, "out") => parameter.passing = Passing::Out,
                (_, "in") => parameter.passing = Passing::In,
                _ => {}
            }
        }
        parameter
    }

    /// Those of a declaration, with their constraints.
    pub fn type_parameters(&self, declaration: Node) -> Box<[TypeParameter]> {
        let Some(list) = child_of_kind(declaration, "type_parameter_list") else { return Box::default() };
        let read = |node: Node| {
            let variances = [("in", Variance::In), ("out", Variance::Out)];
            let variance = variances.into_iter().find(|(keyword, _)| child_of_kind(node, keyword).is_some());
            let Ident { name, at } = self.declare(Some(node.child_by_field_name("name")?));
            Some(TypeParameter {
                at,
                name,
                variance: variance.map_or(Variance::None, |(_, v)| v),
                constraints: Vec::new(),
            })
        };
        let mut parameters: Box<[_]> = named_children(list).into_iter().filter_map(read).collect();
        for clause in
            named_children(declaration).into_iter().filter(|c| c.kind() == "type_parameter_constraints_clause")
        {
            let mut parts = named_children(clause).into_iter();
            let name = Some(self.declare(parts.next()).name);
            if let Some(parameter) = parameters.iter_mut().find(|parameter| Some(parameter.name) == name) {
                parameter.constraints.extend(parts.map(|constraint| self.constraint(constraint)));
            }
        }
        parameters
    }

    fn constraint(&self, node: Node) -> Constraint {
        match self.word(node) {
            "class" if node.child_count() > 1 => Constraint::NullableClass,
            "class" => Constraint::Class,
            "struct" => Constraint::Struct,
            "unmanaged" => Constraint::Unmanaged,
            "notnull" => Constraint::NotNull,
            "default" => Constraint::Default,
            "new" => Constraint::New,
            "allows" => Constraint::AllowsRefStruct,
            _ => Constraint::Type(self.type_ref(node.child_by_field_name("type"))),
        }
    }
}
