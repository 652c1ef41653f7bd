//! Brief lines and detail sections.

use serde::Serialize;

use super::parts;
use super::position::Local;
use super::selector::container_name;
use crate::base::{FilePath, HashSet, Name, Span, dedent};
use crate::decl::render::{self, TypeSignature};
use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::{Body, Extent, MemberId, Model, Symbol};

/// Where a declaration is, and its signature.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Brief {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    /// Empty for the global namespace. For what an assembly holds, it goes on with the enclosing types.
    pub namespace: String,
    /// For a nested type in source, the types around it, as in `Order.Line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub outer: Option<String>,
    pub name: String,
    /// A kind of type or of member, or `namespace`.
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

fn kind_of(model: &Model, id: TypeId) -> &'static str {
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
    if let Some(spelling) = model.spelling(Symbol::Type(id)) {
        return TypeSignature {
            head: spelling.signature.to_string(),
            bases: String::new(),
            constraints: String::new(),
        };
    }
    let Some(first) = model.authored_parts(id).next().filter(|_| entry.parts.len() > 1) else {
        return TypeSignature::of(model.type_decl(id));
    };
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
    merged.bases.sort_by_cached_key(|base| base_class.is_none() || base.last_name() != base_class);
    TypeSignature::of(&merged)
}

/// What one part says by itself.
pub fn part_signature(model: &Model, part: Part) -> String {
    let (summary, ty) = (&model.document(part.document).summary, model.part(part));
    let as_written = summary.frontend.type_spelling(summary, ty.name_at);
    as_written.map_or_else(|| TypeSignature::of(&ty.decl).to_string(), |it| it.signature.to_string())
}

pub fn member_kind_name(kind: MemberKind) -> &'static str {
    match kind {
        MemberKind::EnumMember => "enum member",
        MemberKind::Field => "field",
        MemberKind::Property => "property",
        MemberKind::Indexer => "indexer",
        MemberKind::Constructor => "constructor",
        MemberKind::Method | MemberKind::Finalizer => "method",
        MemberKind::Operator | MemberKind::Conversion => "operator",
        MemberKind::Event => "event",
    }
}

pub fn kind_name(model: &Model, symbol: Symbol) -> &'static str {
    model.spelling(symbol).map_or_else(|| compiled_kind(model, symbol), |it| it.kind)
}

/// Whether the symbol is of one of the kinds, as it is written or as C# sees it.
pub fn is_of_kind(model: &Model, symbol: Symbol, kinds: &[&str]) -> bool {
    kinds.contains(&compiled_kind(model, symbol)) || model.spelling(symbol).is_some_and(|it| kinds.contains(&it.kind))
}

fn compiled_kind(model: &Model, symbol: Symbol) -> &'static str {
    match symbol {
        Symbol::Namespace(_) => "namespace",
        Symbol::Type(id) => kind_of(model, id),
        Symbol::Member(id) => member_kind_name(model.member_kind(id)),
    }
}

/// A constructor goes by its type's name.
pub fn name_of(model: &Model, symbol: Symbol) -> Name {
    match symbol {
        Symbol::Namespace(name) => name,
        Symbol::Type(id) => model.index.ty(id).name,
        Symbol::Member(id) if model.member_kind(id) == MemberKind::Constructor => model.index.ty(id.owner).name,
        Symbol::Member(id) => model.member_name(id),
    }
}

/// `Type.Member`, or a type's own name.
pub fn short_name(model: &Model, symbol: Symbol) -> String {
    match symbol {
        Symbol::Member(id) => format!("{}.{}", model.index.ty(id.owner).name, name_of(model, symbol)),
        _ => name_of(model, symbol).to_string(),
    }
}

/// Outermost first, and without type parameters, so that a selector can start with it.
fn outer_types(model: &Model, id: TypeId) -> Option<String> {
    let parent = model.index.ty(id).parent?;
    let mut names: Vec<&str> = model.index.enclosing(parent).map(|id| model.index.ty(id).name.as_str()).collect();
    names.reverse();
    Some(names.join("."))
}

pub fn member_signature(model: &Model, id: MemberId) -> String {
    let as_written = model.spelling(Symbol::Member(id)).map(|it| it.signature.to_string());
    as_written.unwrap_or_else(|| render::member(model.member_decl(id), model.index.ty(id.owner).name))
}

/// With its constraints, and the header of its extension block.
pub fn listed_signature(model: &Model, id: MemberId) -> String {
    if let Some(spelling) = model.spelling(Symbol::Member(id)) {
        return spelling.signature.to_string();
    }
    let decl = model.member_decl(id);
    let signature = format!("{}{}", member_signature(model, id), render::constraints(&decl.type_parameters));
    let Some(block) = &decl.extension else { return signature };
    let names: Vec<_> = block.type_parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let names = if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) };
    format!("{signature} in extension{names}({}){}", block.receiver, render::constraints(&block.type_parameters))
}

/// Whether someone wrote it, and not merely to repeat it in a signature file.
pub fn is_listed(model: &Model, id: MemberId) -> bool {
    let is_repeat =
        || model.member_place(id).is_some_and(|it| model.is_signature(it.part)) && model.canonical(id) != id;
    model.is_authored(id) && !is_repeat()
}

/// Describes declarations, with paths relative to `base`.
#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub model: &'a Model,
    pub base: &'a FilePath,
}

impl Describer<'_> {
    /// What an assembly holds has the assembly's file name for its path, and 0 for its lines.
    pub fn brief(&self, symbol: Symbol) -> Brief {
        let model = self.model;
        let (owner, signature) = match symbol {
            Symbol::Namespace(name) => (None, format!("namespace {name}")),
            Symbol::Type(id) => (Some(id), type_signature(model, id).to_string()),
            Symbol::Member(id) => (Some(id.owner), member_signature(model, id)),
        };
        let owner = owner.map(|id| model.index.ty(id));
        let place = model.place(symbol).map(|place| (model.document(place.part.document), place.extent.span));
        let library =
            || owner.map(|entry| format!("{}.dll", model.index.assembly(entry.assembly).name)).unwrap_or_default();
        Brief {
            path: place.map_or_else(library, |(document, _)| document.path.relative_to(self.base)),
            start_line: place.map_or(0, |(document, span)| document.summary.text.line_of(span.start)),
            end_line: place.map_or(0, |(document, span)| document.summary.text.line_of(span.end)),
            namespace: match place {
                None if owner.is_some() => container_name(model, symbol),
                _ => owner.map(|entry| entry.namespace.to_string()).unwrap_or_default(),
            },
            outer: match symbol {
                Symbol::Type(id) if place.is_some() => outer_types(model, id),
                _ => None,
            },
            name: name_of(model, symbol).to_string(),
            kind: kind_name(model, symbol).to_owned(),
            signature,
            parts: match symbol {
                Symbol::Type(id) => model.authored_parts(id).filter(|&part| !model.is_signature(part)).count().max(1),
                _ => 1,
            },
        }
    }

    pub fn local_brief(&self, local: &Local, ty: Option<&str>) -> Brief {
        let document = self.model.document(local.document);
        let line = document.summary.text.line_of(local.at);
        Brief {
            path: document.path.relative_to(self.base),
            start_line: line,
            end_line: line,
            namespace: String::new(),
            outer: None,
            name: local.name.to_string(),
            kind: "local".to_owned(),
            signature: format!("{} {}", ty.unwrap_or("?"), local.name),
            parts: 1,
        }
    }

    pub fn top_level_brief(&self, document: DocumentId, span: Span) -> Brief {
        let document = self.model.document(document);
        Brief {
            path: document.path.relative_to(self.base),
            start_line: document.summary.text.line_of(span.start),
            end_line: document.summary.text.line_of(span.end),
            namespace: String::new(),
            outer: None,
            name: String::new(),
            kind: "top level".to_owned(),
            signature: "(top level)".to_owned(),
            parts: 1,
        }
    }

    pub fn type_brief(&self, id: TypeId) -> Brief {
        self.brief(Symbol::Type(id))
    }

    pub fn method_brief(&self, id: MemberId) -> Brief {
        self.brief(Symbol::Member(id))
    }

    fn documentation(&self, part: Part, extent: &Extent) -> String {
        self.model.document(part.document).summary.documentation(extent)
    }

    pub fn type_section(&self, id: TypeId) -> TypeSection {
        let model = self.model;
        let documentation = model.authored_parts(id).map(|part| self.documentation(part, &model.part(part).extent));
        let mut members: Vec<MemberId> = model.members_of(id).filter(|&member| is_listed(model, member)).collect();
        members.sort_by_cached_key(|&member| model.member_kind(member));
        let mut members = crate::base::parallel::map(members, |member| member_signature(model, member));
        // The two halves of a partial member are one member.
        let mut halves = HashSet::default();
        members.retain(|line| !line.contains("partial ") || halves.insert(line.replace("async ", "")));
        // So are the cases of an active pattern.
        members.dedup();
        let nested = model.index.ty(id).nested.iter().filter(|&&nested| model.authored_parts(nested).next().is_some());
        let nested = nested.map(|&nested| type_signature(model, nested).to_string());
        TypeSection {
            brief: self.type_brief(id),
            documentation: documentation.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n"),
            members: members.into_iter().chain(nested).collect(),
        }
    }

    pub fn method_section(&self, id: MemberId) -> MethodSection {
        let place = self.model.member_place(id);
        let text = place.map_or("", |place| self.model.document(place.part.document).summary.text.as_str());
        let code = match place.map_or(Body::None, |place| place.body) {
            Body::None => "",
            Body::Expression(span) => span.of(text),
            Body::Block(span) => {
                let inside = Span::new(span.start + 1, span.end).of(text);
                inside.strip_suffix('}').unwrap_or(inside)
            }
        };
        let signatures = parts::places(self.model, Symbol::Member(id)).into_iter();
        let signatures = signatures.filter(|place| self.model.is_signature(place.part));
        let mut documented = place.into_iter().chain(signatures).map(|it| self.documentation(it.part, &it.extent));
        MethodSection {
            brief: self.method_brief(id),
            documentation: documented.find(|text| !text.is_empty()).unwrap_or_default(),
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
