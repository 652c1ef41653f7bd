//! How the skim and the parser read a file, for `tests/roslyn/grammar` to compare with Roslyn's tree.

use serde::Serialize;

use super::{Code, Extent, TypeOutline, inactive_spans, parse, parse_member, parse_type, skim};
use crate::base::Span;
use crate::decl::{MemberKind, Parameter, TypeKind, TypeRef};
use crate::model::tree::NodeKind;
use crate::model::{MemberOutline, Shape};

/// Offsets count UTF-16 units, as Roslyn's do.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// Where `check` finds the first syntax error.
    token_error: Option<u32>,
    units: Vec<Unit>,
}

#[derive(Serialize)]
struct Unit {
    start: u32,
    end: u32,
    /// Where the first statement starts that the parser could not read.
    error: Option<u32>,
    /// Its kind and name, and how many type parameters and readable parameters or bases it has.
    header: Option<String>,
    kinds: Vec<String>,
    /// A start and an end for each of `kinds`.
    spans: Vec<u32>,
}

pub fn read(text: &str, defines: &[String]) -> Reading {
    let inactive = inactive_spans(text, defines);
    let code = Code { text, inactive: &inactive };
    let reader = Reader::new(code);
    let outline = skim(code);
    let mut units = Vec::new();
    let usings = outline.namespaces.iter().flat_map(|namespace| &namespace.usings);
    for &span in usings.chain(&outline.global_attributes) {
        units.push(reader.unit(Shape::Directive, span, None));
    }
    if let Some(span) = outline.statements {
        units.push(reader.unit(Shape::Statements, span, None));
    }
    let through_header = |extent: &Extent| Span::new(extent.span.start, extent.header.end);
    for ty in &outline.types {
        let shape = if ty.kind == TypeKind::Delegate { Shape::Delegate } else { Shape::Type };
        units.push(reader.unit(shape, through_header(&ty.extent), Some(type_header(code, ty))));
        for extent in &ty.extensions {
            units.push(reader.unit(Shape::Extension, through_header(extent), None));
        }
        for member in &ty.members {
            let shape = if member.kind == MemberKind::EnumMember { Shape::EnumMember } else { Shape::Member };
            units.push(reader.unit(shape, member.extent.span, Some(member_header(code, member))));
        }
    }
    let errors = super::syntax_errors(code).unwrap_or_default();
    Reading { token_error: errors.first().map(|error| reader.offset(error.at)), units }
}

fn readable(parameters: &[Parameter]) -> usize {
    parameters.iter().filter(|parameter| !matches!(parameter.ty, TypeRef::Unreadable)).count()
}

fn type_header(code: Code, outline: &TypeOutline) -> String {
    let decl = parse_type(code, outline);
    let count = decl.parameters.as_deref().map_or(0, readable) + decl.bases.len();
    format!("Type {} {} {count}", decl.name, decl.type_parameters.len())
}

fn member_header(code: Code, outline: &MemberOutline) -> String {
    let decl = parse_member(code, outline);
    if matches!(decl.ty, TypeRef::Unreadable) {
        return "unreadable".to_owned();
    }
    format!("{:?} {} {} {}", decl.kind, decl.name, decl.type_parameters.len(), readable(&decl.parameters))
}

struct Reader<'a> {
    code: Code<'a>,
    /// The UTF-16 offset of each byte.
    offsets: Vec<u32>,
}

impl<'a> Reader<'a> {
    fn new(code: Code<'a>) -> Reader<'a> {
        let mut offsets = Vec::with_capacity(code.text.len() + 1);
        let mut offset = 0;
        for character in code.text.chars() {
            offsets.resize(offsets.len() + character.len_utf8(), offset);
            offset += character.len_utf16() as u32;
        }
        offsets.push(offset);
        Reader { code, offsets }
    }

    fn offset(&self, byte: u32) -> u32 {
        self.offsets[byte as usize]
    }

    fn unit(&self, shape: Shape, span: Span, header: Option<String>) -> Unit {
        let tree = parse(self.code, shape, span);
        let error = tree.unreadable.iter().map(|span| self.offset(span.start)).min();
        let mut kinds = Vec::new();
        let mut spans = Vec::new();
        for node in tree.root().descendants().filter(|node| !matches!(node.kind(), NodeKind::Token | NodeKind::Root)) {
            kinds.push(format!("{:?}", node.kind()));
            spans.extend([self.offset(node.span().start), self.offset(node.span().end)]);
        }
        Unit { start: self.offset(span.start), end: self.offset(span.end), error, header, kinds, spans }
    }
}
