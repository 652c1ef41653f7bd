//! The places that declare a symbol, and what is written there.

use super::position::Local;
use crate::base::{Code, Span};
use crate::decl::{Attribute, Parameter};
use crate::lang::csharp::has_csharp;
use crate::lang::csharp::syntax::Kind;
use crate::model::index::DocumentId;
use crate::model::{Bindings, Model, Owner, Place, Role, Symbol};

/// Each part of a type, or each half of a partial member. Generated parts count only where there are no others.
pub fn places(model: &Model, symbol: Symbol) -> Vec<Place> {
    let places: Vec<Place> = match symbol {
        Symbol::Namespace(_) => Vec::new(),
        Symbol::Type(id) => model.authored_parts(id).map(|part| model.part_place(part)).collect(),
        Symbol::Member(id) => (model.members_named(id.owner, model.member_name(id)))
            .filter(|&half| model.is_authored(half) && model.canonical(half) == id)
            .filter_map(|half| model.member_place(half))
            .collect(),
    };
    if places.is_empty() { Vec::from_iter(model.place(symbol)) } else { places }
}

/// Without brackets. Of a compiled symbol, only those that change how it may be used are known.
pub fn attributes(model: &Model, symbol: Symbol) -> Vec<String> {
    let compiled: &[Attribute] = match symbol {
        Symbol::Member(id) if model.role(id).is_some() => return Vec::new(),
        _ if model.place(symbol).is_some() => &[],
        Symbol::Namespace(_) => &[],
        Symbol::Type(id) => &model.type_decl(id).attributes,
        Symbol::Member(id) => &model.member_decl(id).attributes,
    };
    let written = places(model, symbol)
        .into_iter()
        .flat_map(|place| model.document(place.part.document).summary.attributes(&place.extent));
    written.chain(compiled.iter().map(|attribute| Attribute::spelled(&attribute.name, &attribute.arguments))).collect()
}

/// The code of each part. A record's parameter is shown in its type.
pub fn source_spans(model: &Model, symbol: Symbol) -> Vec<(DocumentId, Span)> {
    let is_positional = matches!(symbol, Symbol::Member(id) if model.role(id) == Some(Role::Positional));
    let span = |place: Place| if is_positional { model.part(place.part).extent.span } else { place.extent.span };
    places(model, symbol).into_iter().map(|place| (place.part.document, span(place))).collect()
}

/// Without the indentation that its lines share.
pub fn source_text(model: &Model, document: DocumentId, span: Span) -> String {
    model.document(document).summary.text.unindented(span)
}

/// The member or type whose declaration holds the local.
pub fn holder(model: &Model, bindings: &Bindings, local: &Local) -> Option<Symbol> {
    match bindings.unit_at(model, local.document, local.at)?.owner {
        Owner::Member(id) => Some(Symbol::Member(id)),
        Owner::Type(id) | Owner::Extension(id) => Some(Symbol::Type(id)),
        Owner::Directive | Owner::Statements => None,
    }
}

/// The local's declaration, if it is a parameter of `holder`.
pub fn as_parameter<'a>(model: &'a Model, holder: Symbol, local: &Local) -> Option<&'a Parameter> {
    let is_it = |parameter: &&Parameter| parameter.at == local.at;
    match holder {
        Symbol::Namespace(_) => None,
        Symbol::Member(id) => model.member_decl(id).parameters.iter().find(is_it),
        Symbol::Type(id) => {
            let parts = model.index.ty(id).parts.iter().filter(|part| part.document == local.document);
            parts.flat_map(|&part| model.part(part).decl.parameters.iter().flatten()).find(is_it)
        }
    }
}

/// The line that declares a variable, or all of a local function.
pub fn local_span(model: &Model, local: &Local) -> Span {
    let text = &model.document(local.document).summary.text;
    let line = text.line_span(text.line_of(local.at)).unwrap_or_default();
    let indentation = line.len() - line.of(text.as_str()).trim_start().len() as u32;
    let end = local_function(model, local).map_or(line.end, |(_, end)| end);
    Span::new(line.start + indentation, end)
}

/// For a local function: from its name to the end of its parameters, and where its body ends.
pub fn local_function(model: &Model, local: &Local) -> Option<(Span, u32)> {
    let summary = &model.document(local.document).summary;
    if !has_csharp(summary) {
        return None;
    }
    let code = summary.code();
    let mut lexer = code.lexer_in(Span::new(local.at, code.text.len() as u32));
    lexer.bump();
    let mut opening = lexer.bump();
    if opening.is(b'<') && lexer.skip_type_arguments() {
        opening = lexer.bump();
    }
    if !opening.is(b'(') || !lexer.skip_brackets() {
        return None;
    }
    let header = Span::new(local.at, lexer.offset());
    let mut is_expression = false;
    loop {
        match lexer.next()?.kind {
            Kind::Arrow => is_expression = true,
            Kind::Mark(b'{') if lexer.skip_braces() && !is_expression => return Some((header, lexer.offset())),
            Kind::Mark(b';') => return Some((header, lexer.offset())),
            _ => {}
        }
    }
}

/// Of a header such as `Add(int count, (int, int) size)`.
pub fn parameters_in(header: &str) -> Vec<String> {
    let mut lexer = Code::plain(header).lexer();
    lexer.find(|token| token.is(b'('));
    let mut start = lexer.offset();
    let mut parameters = Vec::new();
    while let Some(token) = lexer.next() {
        match token.kind {
            Kind::Mark(b'(' | b'[') => _ = lexer.skip_brackets(),
            Kind::Mark(b'<') => _ = lexer.skip_type_arguments(),
            Kind::Mark(b',' | b')') => {
                parameters.push(Span::new(start, token.span.start).of(header).trim().to_owned());
                start = token.span.end;
            }
            _ => {}
        }
    }
    parameters.retain(|parameter| !parameter.is_empty());
    parameters
}
