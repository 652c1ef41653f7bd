//! Parses one declaration's header at a time, so that a broken one cannot spoil its neighbours.

use smallvec::SmallVec;

use super::ast::{self, Function};
use super::lexer::{Code, Kind};
use super::outline::{Body, Extent, MemberOutline, TypeOutline};
use super::parse::{Fragment, Header, parse_fragment};
use super::type_syntax::{self, passing_of, type_ref};
use crate::base::{Name, Span, limits};
use crate::decl::{
    AccessorKind, Annotations, Attribute, Extension, MemberDecl, MemberKind, Modifiers, Primitive, Segment, TypeDecl,
    TypeKind, TypePath, TypeRef, Using, Written,
};
use crate::model::tree::{Node, NodeKind, Role};

/// Calls `read` with the declaration that `span` holds, if the parser finds one.
fn with_declaration<T>(code: Code, span: Span, header: Header, read: impl FnOnce(Node) -> T) -> Option<T> {
    if span.len() > limits::HEADER_BYTES {
        return None;
    }
    let tree = parse_fragment(code, Fragment::Header(header), span);
    Some(read(ast::declaration(tree.root())?))
}

pub fn parse_type(code: Code, outline: &TypeOutline) -> TypeDecl {
    let mut decl = TypeDecl {
        kind: outline.kind,
        name: outline.name,
        modifiers: outline.modifiers,
        type_parameters: Box::default(),
        bases: Box::default(),
        parameters: None,
        returns: None,
        attributes: kept_attributes(code, &outline.extent),
    };
    // With only a keyword and a name, there is nothing left for the parser to say.
    if code.lexer_in(outline.extent.header).all(|token| token.kind == Kind::Word) {
        return decl;
    }
    let is_delegate = outline.kind == TypeKind::Delegate;
    let header = if is_delegate { Header::Delegate } else { Header::Type };
    with_declaration(code, outline.extent.header, header, |node| {
        decl.type_parameters = Function(node).type_parameters();
        decl.parameters = Function(node).parameters();
        if is_delegate {
            decl.returns = Some((passing_of(node.part(Role::Type)), type_ref(node.part(Role::Type))));
        }
        let bases = ast::bases(node).types.into_iter().map(type_ref);
        decl.bases = bases.filter(|base| !matches!(base, TypeRef::Unreadable)).collect();
    });
    decl
}

pub fn parse_extension(code: Code, extent: &Extent) -> Extension {
    let read = |node: Node| Extension {
        type_parameters: Function(node).type_parameters(),
        receiver: node.child_of_kind(NodeKind::Parameter).map(type_syntax::parameter).unwrap_or_default(),
    };
    with_declaration(code, extent.header, Header::Extension, read).unwrap_or_default()
}

pub fn parse_member(code: Code, outline: &MemberOutline) -> MemberDecl {
    let mut decl = MemberDecl::new(outline.kind, outline.name, outline.modifiers);
    decl.attributes = kept_attributes(code, &outline.extent);
    if let Body::Expression(value) = outline.body
        && (outline.kind == MemberKind::EnumMember || decl.is(Modifiers::CONST))
    {
        decl.value = Some(shortened(code.one_line(value)).into());
    }
    let kind = match (outline.kind, outline.body) {
        (MemberKind::EnumMember, _) => return decl,
        (MemberKind::Property | MemberKind::Indexer, body) => {
            decl.accessors = accessors(code, body);
            Header::Property
        }
        (MemberKind::Event, Body::Block(_)) => Header::EventWithAccessors,
        _ => Header::OtherMember,
    };
    let header = outline.extent.header;
    with_declaration(code, header, kind, |node| read_signature(node, &mut decl));
    if matches!(decl.ty, TypeRef::Unreadable) && outline.kind == MemberKind::Method {
        // A half-typed parameter list: what comes before it still tells the return type.
        let open = code.lexer_in(header).filter(|token| token.is(b'(')).last();
        let before_parameters = Span::new(header.start, open.map_or(header.end, |open| open.span.end));
        with_declaration(code, before_parameters, Header::UnfinishedMethod, |node| read_signature(node, &mut decl));
    }
    if matches!(outline.kind, MemberKind::Constructor | MemberKind::Finalizer) {
        decl.ty = TypeRef::Primitive(Primitive::Void);
    }
    annotate(code, outline, &mut decl);
    decl
}

/// Reads the attributes about null and about references, also from before a property's accessors.
fn annotate(code: Code, outline: &MemberOutline, decl: &mut MemberDecl) {
    for (name, arguments) in attributes(code, &outline.extent) {
        let before = &code.text[..name.as_ptr().addr() - code.text.as_ptr().addr()];
        if before.rsplit('[').next().is_some_and(|list| list.starts_with("field:")) {
            continue;
        }
        let arguments = arguments.of(code.text);
        decl.annotations |= Annotations::of_attribute(name, arguments.contains("true"));
        if name == "NotNullIfNotNull" {
            let named = arguments.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty());
            if let Some(parameter) = decl.parameters.iter_mut().find(|it| Some(it.name.as_str()) == named) {
                parameter.annotations |= Annotations::DECIDES_RESULT;
            }
        }
    }
    if let (MemberKind::Property | MemberKind::Indexer, Body::Block(block)) = (outline.kind, outline.body) {
        let mut lexer = code.lexer_in(Span::new(block.start + 1, block.end));
        while let Some(token) = lexer.next() {
            match token.kind {
                Kind::Mark(b'{') => drop(lexer.skip_braces()),
                Kind::Word => decl.annotations |= Annotations::of_attribute(lexer.text_of(token), false),
                _ => {}
            }
        }
    }
}

fn read_signature(node: Node, decl: &mut MemberDecl) {
    let function = Function(node);
    decl.passing = function.returns().map(passing_of).unwrap_or_default();
    decl.ty = function.returns().map(type_ref).unwrap_or_default();
    decl.explicit_interface = node.child_of_kind(NodeKind::ExplicitInterface).map(|name| type_ref(name.first()));
    decl.type_parameters = function.type_parameters();
    decl.parameters = function.parameters().unwrap_or_default();
}

/// The type and the method's name in the arguments of `[CollectionBuilder(typeof(Bags), nameof(Bags.Create))]`.
pub fn collection_builder(arguments: &str) -> Option<(TypeRef, Name)> {
    let text = format!("({arguments})");
    let tree = parse_fragment(Code::plain(&text), Fragment::Expression, Span::new(0, text.len() as u32));
    let pair = tree.root().first();
    let builder = type_ref(pair.first().last().child(Role::Type)?);
    let method = pair.last().last();
    let name = match method.kind() {
        NodeKind::String => Name::new(method.text().trim_matches('"')),
        _ => ast::Ident::last_of(ast::arguments(method).next()?.value)?.name,
    };
    Some((builder, name))
}

/// All that [`parse_member`] takes from a member's body, in a form to compare.
pub fn declared_by_body(code: Code, outline: &MemberOutline) -> impl PartialEq {
    let is_constant = outline.kind == MemberKind::EnumMember || outline.modifiers.flags.contains(Modifiers::CONST);
    let value = if let (Body::Expression(value), true) = (outline.body, is_constant) { Some(value) } else { None };
    let has_accessors = matches!(outline.kind, MemberKind::Property | MemberKind::Indexer);
    let accessors = if has_accessors { accessors(code, outline.body) } else { Box::default() };
    let accessors: Vec<_> = accessors.iter().map(|(kind, written)| (*kind, written.text)).collect();
    (std::mem::discriminant(&outline.body), value.map(|value| code.one_line(value)), accessors)
}

/// Each attribute's last name without its suffix, and what stands between its parentheses.
pub fn attributes<'a>(code: Code<'a>, extent: &Extent) -> Vec<(&'a str, Span)> {
    let mut lexer = code.lexer_in(Span::new(extent.span.start, extent.after_attributes));
    let (mut found, mut current) = (Vec::new(), None);
    while let Some(token) = lexer.next() {
        match token.kind {
            Kind::Word => {
                let word = lexer.text_of(token);
                current = Some((word.strip_suffix("Attribute").unwrap_or(word), Span::default()));
            }
            Kind::Mark(b'<') => drop(lexer.skip_type_arguments()),
            Kind::Mark(b'(') if lexer.skip_brackets() => {
                current = current.map(|(name, _)| (name, Span::new(token.span.end, lexer.offset() - 1)));
            }
            Kind::Mark(b',' | b']') => found.extend(current.take()),
            _ => {}
        }
    }
    found
}

pub fn kept_attributes(code: Code, extent: &Extent) -> Box<[Attribute]> {
    let kept = attributes(code, extent).into_iter().filter(|(name, _)| Attribute::KEPT.contains(name));
    kept.map(|(name, arguments)| Attribute { name: Name::new(name), arguments: code.one_line(arguments).into() })
        .collect()
}

/// A constant may hold pages of text, but a member is listed on one line.
fn shortened(value: String) -> String {
    value.char_indices().nth(120).map(|(end, _)| format!("{}...", &value[..end])).unwrap_or(value)
}

fn accessors(code: Code, body: Body) -> Box<[(AccessorKind, Written)]> {
    let Body::Block(block) = body else { return [(AccessorKind::Get, Written::default())].into() };
    let mut lexer = code.lexer_in(Span::new(block.start + 1, block.end));
    let (mut accessors, mut modifiers, mut in_expression) = (Vec::new(), Written::default(), false);
    while let Some(token) = lexer.next() {
        let word = lexer.text_of(token);
        let kind = match word {
            "get" => Some(AccessorKind::Get),
            "set" => Some(AccessorKind::Set),
            "init" => Some(AccessorKind::Init),
            _ => None,
        };
        match (token.kind, kind, Modifiers::of_keyword(word)) {
            (Kind::Mark(b'{'), ..) => drop(lexer.skip_braces()),
            (Kind::Mark(b'[' | b'('), ..) => drop(lexer.skip_brackets()),
            (Kind::Arrow | Kind::Mark(b';'), ..) => in_expression = token.kind == Kind::Arrow,
            _ if in_expression => {}
            (_, Some(kind), _) => accessors.push((kind, std::mem::take(&mut modifiers))),
            (_, _, Some(flag)) if !modifiers.flags.contains(flag) => {
                modifiers =
                    Written { flags: modifiers.flags | flag, text: Name::new(&format!("{}{word} ", modifiers.text)) };
            }
            _ => {}
        }
    }
    accessors.into()
}

/// `None` for an `extern alias`, and for a directive that cannot be read.
pub fn parse_using(code: Code, span: Span) -> Option<Using> {
    let mut lexer = code.lexer_in(span);
    let mut token = lexer.bump();
    let is_global = lexer.text_of(token) == "global";
    if is_global {
        token = lexer.bump();
    }
    if lexer.text_of(token) != "using" {
        return None;
    }
    let mut start = lexer.offset();
    token = lexer.bump();
    let is_static = lexer.text_of(token) == "static";
    if is_static {
        start = lexer.offset();
        token = lexer.bump();
    }
    // Nearly all are plain dotted names, and there are many more of them than there are types.
    let mut segments = SmallVec::<[Segment; 8]>::new();
    while token.kind == Kind::Word {
        segments.push(Segment { name: code.name(token.span), at: token.span.start, arguments: Box::default() });
        match lexer.bump().kind {
            Kind::Mark(b'.') => token = lexer.bump(),
            Kind::Mark(b';') | Kind::End => {
                let target = TypeRef::Path(TypePath { qualifier: None, segments: segments.to_vec() }.into());
                return Some(Using { span, is_global, is_static, alias: None, target });
            }
            _ => break,
        }
    }
    let tree = parse_fragment(code, Fragment::UsingTarget, Span::new(start, span.end));
    let directive = tree.root();
    let alias = if directive.has_token("=") { Some(directive.child(Role::Name)?.name()) } else { None };
    Some(Using { span, is_global, is_static, alias, target: type_ref(directive.children().last()?) })
}
