//! F# declarations as they are written, and as they are compiled, which is how other languages name them.

use super::items::{Form, Item};
use super::{FSharp, syntax};
use crate::base::{Code, Name, Span, dedent, line_end};
use crate::decl::{MemberDecl, MemberKind, Modifiers, Primitive, TypePath, TypeRef, Written};
use crate::model::frontend::{Declaring, Spelling};
use crate::model::index::TypeId;
use crate::model::summary::Summary;
use crate::model::synthesized::Synthesized;
use crate::model::{Extent, MemberId, Model, Place, Role, Scope, Symbol, Ty};

// What is in scope depends on positions, and inferred types on bodies. So `change` keeps its default, the widest.
impl Declaring for FSharp {
    fn attributes(&self, summary: &Summary, extent: &Extent) -> Vec<String> {
        syntax::attributes(summary.code(), Span::new(extent.span.start, extent.after_attributes))
    }

    fn documentation(&self, code: Code, trivia: Span) -> String {
        let mut lines = Vec::new();
        let mut at = trivia.start as usize;
        while let Some(distance) = code.text.get(at..trivia.end as usize).and_then(|rest| rest.find("//")) {
            let start = at + distance;
            at = line_end(code.text, start);
            if let Some(line) = code.text[start..at].strip_prefix("///")
                && !line.starts_with('/')
                && code.is_active(start as u32)
            {
                lines.push(line);
            }
        }
        dedent(&lines.join("\n"))
    }

    fn type_spelling<'a>(&self, summary: &'a Summary, name_at: u32) -> Option<Spelling<'a>> {
        summary.fsharp()?.item(name_at, true).map(spelling)
    }

    fn member_spelling<'a>(&self, summary: &'a Summary, name_at: u32) -> Option<Spelling<'a>> {
        summary.fsharp()?.item(name_at, false).map(spelling)
    }

    fn resolve_type(&self, model: &Model, scope: Scope, path: &TypePath) -> Option<Ty> {
        Some(model.fsharp_type(scope, path))
    }

    fn synthesize(&self, model: &Model, owner: TypeId, _is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        let mut made = Vec::new();
        let Some(&part) = model.index.ty(owner).parts.first() else { return made };
        let summary = &model.document(part.document).summary;
        let Some(file) = summary.fsharp() else { return made };
        let ty = model.part(part);
        for member in &ty.members {
            let Some(item) = file.item(member.outline.name_at, false) else { continue };
            let place = Some(Place::of_member(part, &member.outline));
            for decl in compiled_members(item, summary.member_decl(ty, member)) {
                made.push(Synthesized { decl, role: Role::Generated, place });
            }
        }
        made
    }

    fn compiled_forms(&self, model: &Model, id: MemberId) -> Vec<Symbol> {
        let Some(item) = model.item(Symbol::Member(id)) else { return Vec::new() };
        let members =
            model.members_of(id.owner).filter(|&it| model.role(it) == Some(Role::Generated)).map(Symbol::Member);
        let classes = model.index.nested_types(id.owner, model.member_name(id)).iter().copied().map(Symbol::Type);
        let has_its_place = |&form: &Symbol| model.place(form).is_some_and(|place| place.name_at == item.name_at);
        members.chain(classes).filter(has_its_place).collect()
    }

    /// The implementation of what a signature file declares, or the abstract member that a `default` fills.
    fn repeated_member(&self, model: &Model, id: MemberId) -> Option<MemberId> {
        let in_signature = is_in_signature(model, id)?;
        let decl = model.member_decl(id);
        if !in_signature && !decl.is(Modifiers::OVERRIDE) {
            return None;
        }
        let namesakes = |in_signature: bool| -> Vec<MemberId> {
            let is_alike = |&it: &MemberId| {
                is_in_signature(model, it) == Some(in_signature) && model.member_decl(it).explicit_interface.is_none()
            };
            model.members_named(id.owner, decl.name).filter(is_alike).collect()
        };
        let is_abstract = |it| model.member_decl(it).is(Modifiers::ABSTRACT);
        let mut candidates = namesakes(false);
        if in_signature {
            candidates.retain(|&it| !is_default(model, it));
        } else {
            candidates.retain(|&it| is_abstract(it));
        }
        // Overloads are matched by their number of parameters, and then by their order.
        let has_as_many = |it| model.member_decl(it).parameters.len() == decl.parameters.len();
        if candidates.len() != 1 {
            candidates.retain(|&it| has_as_many(it));
        }
        let earlier = namesakes(in_signature).into_iter().take_while(|&it| it != id);
        let rank = earlier.filter(|&it| has_as_many(it) && is_abstract(it) == is_abstract(id)).count();
        candidates.get(rank).or(candidates.last()).copied()
    }
}

fn spelling(item: &Item) -> Spelling<'_> {
    Spelling { kind: item.form.name(), signature: &item.signature }
}

/// The member under its `CompiledName`, an indexer for `Item`, and `IsCircle` and `NewCircle` for the case `Circle`.
fn compiled_members(item: &Item, decl: &MemberDecl) -> Vec<MemberDecl> {
    let mut made = Vec::new();
    if let Some(name) = item.compiled_name
        && name != decl.name
    {
        made.push(MemberDecl { name, ..decl.clone() });
    }
    if item.form == Form::Property && decl.name == "Item" && !decl.parameters.is_empty() {
        made.push(MemberDecl { kind: MemberKind::Indexer, name: Name::new("this[]"), ..decl.clone() });
    }
    if item.form == Form::Case {
        let prefixed = |prefix: &str| Name::new(&format!("{prefix}{}", decl.name));
        let public = Written { flags: Modifiers::PUBLIC, text: Name::new("public ") };
        made.push(MemberDecl {
            ty: TypeRef::Primitive(Primitive::Boolean),
            accessors: decl.accessors.clone(),
            ..MemberDecl::new(MemberKind::Property, prefixed("Is"), public)
        });
        if decl.kind == MemberKind::Method {
            made.push(MemberDecl { name: prefixed("New"), ..decl.clone() });
        }
    }
    made
}

/// `None` for a member that nobody wrote.
fn is_in_signature(model: &Model, id: MemberId) -> Option<bool> {
    if model.role(id).is_some() {
        return None;
    }
    Some(model.is_signature(model.member_place(id)?.part))
}

/// An override whose own type declares an abstract member of its name.
fn is_default(model: &Model, id: MemberId) -> bool {
    model.member_decl(id).is(Modifiers::OVERRIDE)
        && model.members_named(id.owner, model.member_name(id)).any(|it| model.member_decl(it).is(Modifiers::ABSTRACT))
}
