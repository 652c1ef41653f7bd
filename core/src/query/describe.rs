//! Brief lines and detail sections.

use serde::Serialize;

use crate::base::{FilePath, HashSet, Name, Span, dedent};
use crate::decl::render::{self, TypeSignature};
use crate::decl::{Modifiers, TypeKind};
use crate::index::{Part, TypeId};
use crate::syntax::{self, Body, Extent};
use crate::types::{MemberId, Model};

/// Where a declaration is, and its signature.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Brief {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    /// Empty for the global namespace.
    pub namespace: String,
    pub name: String,
    /// A kind of type, or `method`.
    pub kind: String,
    pub signature: String,
    /// More than one for a partial type.
    pub parts: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TypeSection {
    #[serde(flatten)]
    pub brief: Brief,
    pub documentation: String,
    /// One signature a member.
    pub members: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MethodSection {
    #[serde(flatten)]
    pub brief: Brief,
    pub documentation: String,
    pub type_name: String,
    pub body: String,
}

pub fn kind_of(model: &Model, id: TypeId) -> &'static str {
    let entry = model.index.ty(id);
    if entry.kind == TypeKind::Class && entry.modifiers.contains(Modifiers::STATIC) {
        "static class"
    } else {
        entry.kind.keyword()
    }
}

/// What all of a type's parts say together.
pub fn type_signature(model: &Model, id: TypeId) -> TypeSignature {
    let entry = model.index.ty(id);
    let first = model.authored_parts(id).next().unwrap_or(entry.parts[0]);
    if entry.parts.len() == 1 {
        return TypeSignature::of(&model.part(first).decl);
    }
    let mut merged = model.part(first).decl.clone();
    let mut bases = indexmap::IndexMap::new();
    let base_class = model.bases(id).class.as_ref().and_then(|base| base.id()).map(|base| model.index.ty(base).name);
    for decl in std::iter::once(first).chain(model.authored_parts(id)).map(|part| &model.part(part).decl) {
        merged.modifiers = merged.modifiers.merged(decl.modifiers);
        merged.parameters = merged.parameters.or_else(|| decl.parameters.clone());
        for (parameter, other) in merged.type_parameters.iter_mut().zip(&decl.type_parameters) {
            if parameter.constraints.is_empty() {
                parameter.constraints = other.constraints.clone();
            }
        }
        bases.extend(decl.bases.iter().map(|base| (base.to_string(), base.clone())));
    }
    merged.bases = bases.into_values().collect();
    merged.bases.sort_by_key(|base| base_class.is_none() || base.last_name() != base_class);
    TypeSignature::of(&merged)
}

pub fn member_signature(model: &Model, id: MemberId) -> String {
    render::member(model.member_decl(id), model.index.ty(id.owner).name)
}

/// Describes declarations, with paths relative to `base`.
#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub model: &'a Model,
    pub base: &'a FilePath,
}

impl Describer<'_> {
    fn brief(&self, owner: TypeId, part: Part, span: Span, name: Name, kind: &str, signature: String) -> Brief {
        let document = self.model.document(part.document);
        Brief {
            path: document.path.relative_to(self.base),
            start_line: document.summary.text.line_of(span.start),
            end_line: document.summary.text.line_of(span.end),
            namespace: self.model.index.ty(owner).namespace.to_string(),
            name: name.to_string(),
            kind: kind.to_owned(),
            signature,
            parts: 1,
        }
    }

    pub fn type_brief(&self, id: TypeId) -> Brief {
        let (model, entry) = (self.model, self.model.index.ty(id));
        let part = model.authored_parts(id).next().unwrap_or(entry.parts[0]);
        let signature = type_signature(model, id).to_string();
        let brief = self.brief(id, part, model.part(part).extent.span, entry.name, kind_of(model, id), signature);
        Brief { parts: model.authored_parts(id).count().max(1), ..brief }
    }

    pub fn method_brief(&self, id: MemberId) -> Brief {
        let (model, outline) = (self.model, self.model.member_outline(id));
        self.brief(
            id.owner,
            model.member_part(id),
            outline.extent.span,
            outline.name,
            "method",
            member_signature(model, id),
        )
    }

    fn documentation(&self, part: Part, extent: &Extent) -> String {
        syntax::documentation(self.model.document(part.document).summary.code(), extent.trivia())
    }

    pub fn type_section(&self, id: TypeId) -> TypeSection {
        let model = self.model;
        let documentation = model.authored_parts(id).map(|part| self.documentation(part, &model.part(part).extent));
        let mut members: Vec<MemberId> = model.members_of(id).filter(|&member| model.is_authored(member)).collect();
        members.sort_by_key(|&member| model.member_outline(member).kind);
        let mut members = crate::base::parallel::map(members, |member| member_signature(model, member));
        // The two halves of a partial member are one member.
        let mut halves = HashSet::default();
        members.retain(|line| !line.contains("partial ") || halves.insert(line.replace("async ", "")));
        let nested = model.index.ty(id).nested.iter().filter(|&&nested| model.authored_parts(nested).next().is_some());
        let nested = nested.map(|&nested| type_signature(model, nested).to_string());
        TypeSection {
            brief: self.type_brief(id),
            documentation: documentation.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n"),
            members: members.into_iter().chain(nested).collect(),
        }
    }

    pub fn method_section(&self, id: MemberId) -> MethodSection {
        let (part, outline) = (self.model.member_part(id), self.model.member_outline(id));
        let text = self.model.document(part.document).summary.text.as_str();
        let code = match outline.body {
            Body::None => "",
            Body::Expression(span) => span.of(text),
            Body::Block(span) => Span::new(span.start + 1, span.end).of(text),
        };
        let code = if matches!(outline.body, Body::Block(_)) { code.strip_suffix('}').unwrap_or(code) } else { code };
        MethodSection {
            brief: self.method_brief(id),
            documentation: self.documentation(part, &outline.extent),
            type_name: self.model.index.ty(id.owner).name.to_string(),
            body: body_text(code),
        }
    }
}

/// Code that starts on the line of its `{` or `=>` has no indentation of its own to share with the rest.
fn body_text(code: &str) -> String {
    let (first, rest) = code.split_at(code.find(crate::base::is_line_break).unwrap_or(code.len()));
    [first.trim().to_owned(), dedent(rest)].join("\n").trim_matches('\n').to_owned()
}
