//! What the directives of one file say about its class.

use std::sync::Arc;

use super::syntax::{self, Dialect, Directive, DirectiveKind, File};
use crate::base::{Code, Name, SourceText, Span};
use crate::decl::{Attribute, TypeParameter, TypeRef, Using};
use crate::lang::csharp::syntax::{self as csharp, Fragment, Kind, Spliced, ast};
use crate::model::{Extent, Shape};

/// One file, as far as it can be read alone.
pub struct Source {
    pub text: Arc<SourceText>,
    pub dialect: Dialect,
    pub syntax: File,
    pub header: Header,
}

#[derive(Default)]
pub struct Header {
    pub usings: Vec<Using>,
    pub namespace: Option<Span>,
    pub base: Option<TypeRef>,
    pub interfaces: Vec<TypeRef>,
    pub model: Option<TypeRef>,
    pub type_parameters: Vec<TypeParameter>,
    pub injected: Vec<Injected>,
    /// Those that binding needs.
    pub attributes: Vec<Attribute>,
}

pub struct Injected {
    pub directive: Span,
    pub ty: TypeRef,
    pub name: Name,
    pub name_at: u32,
}

impl Source {
    pub fn new(text: Arc<SourceText>, dialect: Dialect) -> Source {
        let syntax = syntax::parse(text.as_str(), dialect);
        let mut header = Header::default();
        for directive in &syntax.directives {
            header.add(Code::plain(text.as_str()), directive);
        }
        Source { text, dialect, syntax, header }
    }

    pub fn is_page(&self) -> bool {
        self.syntax.directives_of(DirectiveKind::Page).next().is_some()
    }
}

impl Header {
    fn add(&mut self, code: Code, directive: &Directive) {
        let argument = directive.argument;
        match directive.kind {
            DirectiveKind::Using => self.usings.extend(using_of(code, directive)),
            DirectiveKind::Namespace => self.namespace = Some(argument),
            DirectiveKind::Inherits => self.base = Some(type_in(code, argument)),
            DirectiveKind::Implements => self.interfaces.push(type_in(code, argument)),
            DirectiveKind::Model => self.model = Some(type_in(code, argument)),
            DirectiveKind::TypeParameter => self.type_parameters.extend(type_parameter_in(code, argument)),
            DirectiveKind::Inject => self.injected.extend(injected_by(code, directive)),
            DirectiveKind::Attribute => {
                self.attributes.extend(csharp::kept_attributes(code, &attribute_list(argument)))
            }
            _ => {}
        }
    }
}

/// As if it stood before a declaration.
pub fn attribute_list(span: Span) -> Extent {
    Extent { lead: span.start, span, after_attributes: span.end, header: Span::new(span.end, span.end) }
}

pub fn using_of(code: Code, directive: &Directive) -> Option<Using> {
    csharp::parse_using(code, Span::new(directive.span.start + 1, directive.span.end))
}

pub fn type_in(code: Code, span: Span) -> TypeRef {
    let tree = csharp::parse_fragment(code, Fragment::Type, span);
    csharp::type_ref(tree.root().first())
}

/// `T where T : class`
pub fn type_parameter_in(code: Code, span: Span) -> Option<TypeParameter> {
    let name = code.lexer_in(span).next().filter(|token| token.kind == Kind::Word)?.span;
    let mut header = Spliced::new(code);
    header.add(&["class", "A", "<"], name.start);
    header.copy(name);
    header.add(&[">"], name.end);
    header.copy(Span::new(name.end, span.end));
    let tree = header.parse(Shape::Type, span);
    ast::Function(ast::declaration(tree.root())?).type_parameters().into_iter().next()
}

pub fn injected_by(code: Code, directive: &Directive) -> Option<Injected> {
    let name = code.lexer_in(directive.argument).skip(1).last().filter(|token| token.kind == Kind::Word)?.span;
    let ty = type_in(code, Span::new(directive.argument.start, name.start));
    Some(Injected { directive: directive.span, ty, name: code.name(name), name_at: name.start })
}

/// A view's `@inherits` and `@inject` may write `TModel` for the type that `@model` names.
pub fn with_model(written: &TypeRef, model: &TypeRef) -> TypeRef {
    let TypeRef::Path(path) = written else { return written.clone() };
    if matches!(&path.segments[..], [only] if only.name == "TModel") {
        return model.clone();
    }
    let mut path = path.clone();
    for argument in path.segments.iter_mut().flat_map(|segment| &mut segment.arguments) {
        *argument = with_model(argument, model);
    }
    TypeRef::Path(path)
}

/// The type in the `typeof` among an attribute's arguments.
pub fn type_of_argument(arguments: &str) -> TypeRef {
    let Some(start) = arguments.find("typeof(").map(|at| at + "typeof(".len()) else { return TypeRef::Unreadable };
    let end = arguments[start..].find(')').map_or(arguments.len(), |length| start + length);
    type_in(Code::plain(arguments), Span::new(start as u32, end as u32))
}
