//! Parses one declaration's header at a time, so that a broken one cannot spoil its neighbours.

use tree_sitter::Node;

use super::excerpt::{Excerpt, child_of_kind, named_children};
use super::lexer::{Code, Kind};
use super::outline::{Body, Extent, MemberOutline, TypeOutline};
use crate::base::{Name, Span, limits};
use crate::decl::{
    AccessorKind, Attribute, Extension, MemberDecl, MemberKind, Modifiers, Primitive, Segment, TypeDecl, TypeKind,
    TypePath, TypeRef, Using, Written,
};

/// Calls `read` with the declaration that `span` holds, if the parser finds one.
fn with_declaration<T>(
    code: Code,
    span: Span,
    in_type: bool,
    after: &str,
    read: impl FnOnce(&Excerpt, Node) -> T,
) -> Option<T> {
    if span.len() > limits::HEADER_BYTES {
        return None;
    }
    let excerpt = Excerpt::new(code, if in_type { "class C{" } else { "" }, span, after);
    let tree = excerpt.parse()?;
    let first_in = |parent| named_children(parent).into_iter().find(|child| !child.is_error());
    let mut node = first_in(tree.root_node())?;
    if in_type {
        node = first_in(node.child_by_field_name("body")?)?;
    }
    Some(read(&excerpt, node))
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
    with_declaration(code, outline.extent.header, false, if is_delegate { ";" } else { "{}" }, |excerpt, node| {
        decl.type_parameters = excerpt.type_parameters(node);
        decl.parameters = child_of_kind(node, "parameter_list").map(|list| excerpt.parameters(list));
        decl.returns = is_delegate.then(|| excerpt.passed_type(node.child_by_field_name("type")));
        let bases = child_of_kind(node, "base_list").map(named_children).unwrap_or_default().into_iter();
        let bases = bases
            .map(|base| if base.kind() == "primary_constructor_base_type" { base.named_child(0) } else { Some(base) });
        decl.bases =
            bases.map(|base| excerpt.type_ref(base)).filter(|base| !matches!(base, TypeRef::Unreadable)).collect();
    });
    decl
}

pub fn parse_extension(code: Code, extent: &Extent) -> Extension {
    let read = |excerpt: &Excerpt, node: Node| Extension {
        type_parameters: excerpt.type_parameters(node),
        receiver: child_of_kind(node, "receiver_parameter").map(|node| excerpt.parameter(node)).unwrap_or_default(),
    };
    with_declaration(code, extent.header, true, "{}}", read).unwrap_or_default()
}

pub fn parse_member(code: Code, outline: &MemberOutline) -> MemberDecl {
    let mut decl = MemberDecl::new(outline.kind, outline.name, outline.modifiers);
    decl.attributes = kept_attributes(code, &outline.extent);
    if let Body::Expression(value) = outline.body
        && (outline.kind == MemberKind::EnumMember || decl.is(Modifiers::CONST))
    {
        decl.value = Some(shortened(code.one_line(value)).into());
    }
    let after = match (outline.kind, outline.body) {
        (MemberKind::EnumMember, _) => return decl,
        (MemberKind::Property | MemberKind::Indexer, body) => {
            decl.accessors = accessors(code, body);
            "{get;}}"
        }
        (MemberKind::Event, Body::Block(_)) => "{add;}}",
        _ => ";}",
    };
    let header = outline.extent.header;
    let mut read = |excerpt: &Excerpt, node: Node| {
        let typed = child_of_kind(node, "variable_declaration").unwrap_or(node);
        (decl.passing, decl.ty) =
            excerpt.passed_type(typed.child_by_field_name("type").or(typed.child_by_field_name("returns")));
        let interface = child_of_kind(node, "explicit_interface_specifier");
        decl.explicit_interface = interface.map(|specifier| excerpt.type_ref(specifier.named_child(0)));
        decl.type_parameters = excerpt.type_parameters(node);
        decl.parameters =
            node.child_by_field_name("parameters").map(|list| excerpt.parameters(list)).unwrap_or_default();
        !matches!(decl.ty, TypeRef::Unreadable)
    };
    let is_read = with_declaration(code, header, true, after, &mut read) == Some(true);
    if !is_read && outline.kind == MemberKind::Method {
        // A half-typed parameter list: what comes before it still tells the return type.
        let open = code.lexer_in(header).filter(|token| token.is(b'(')).last();
        with_declaration(
            code,
            Span::new(header.start, open.map_or(header.end, |open| open.span.end)),
            true,
            ");}",
            read,
        );
    }
    if matches!(outline.kind, MemberKind::Constructor | MemberKind::Finalizer) {
        decl.ty = TypeRef::Primitive(Primitive::Void);
    }
    decl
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

fn kept_attributes(code: Code, extent: &Extent) -> Box<[Attribute]> {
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
    let mut eat = |word: &str| lexer.text_of(lexer.peek()) == word && lexer.next().is_some();
    let is_global = eat("global");
    let is_static = eat("using").then(|| eat("static"))?;
    let start = lexer.offset();
    // Nearly all are plain dotted names, and there are many more of them than there are types.
    let mut segments = Vec::new();
    while lexer.peek().kind == Kind::Word {
        let word = lexer.bump().span;
        segments.push(Segment { name: code.name(word), at: word.start, arguments: Box::default() });
        match lexer.bump().kind {
            Kind::Mark(b'.') => {}
            Kind::Mark(b';') | Kind::End => {
                let target = TypeRef::Path(TypePath { qualifier: None, segments }.into());
                return Some(Using { span, is_global, is_static, alias: None, target });
            }
            _ => break,
        }
    }
    let excerpt = Excerpt::new(code, "using ", Span::new(start, span.end), ";");
    let tree = excerpt.parse()?;
    let directive = child_of_kind(tree.root_node(), "using_directive")?;
    let alias = child_of_kind(directive, "=").and(directive.child_by_field_name("name")).map(|name| excerpt.name(name));
    Some(Using { span, is_global, is_static, alias, target: excerpt.type_ref(named_children(directive).pop()) })
}
