//! What a type offers to code in other assemblies, in an order that does not follow the source's.

use serde::Serialize;

use super::describe::{listed_signature, type_signature};
use super::distinct_types;
use super::selector::is_in_source;
use super::substitution::Substitution;
use crate::base::{HashSet, Name};
use crate::decl::{Access, Attribute, MemberKind, Modifiers, Passing, TypeKind};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Position, Role, Symbol, Ty};

/// A member, a nested type, or the heading of what one base adds.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ApiLine {
    /// 1 for the type's own members.
    pub depth: usize,
    pub text: String,
}

/// Whether it and each type around it can be seen from another assembly.
pub fn is_type_exposed(model: &Model, id: TypeId) -> bool {
    model.index.enclosing(id).all(|id| is_exposed_by_owner(model, Symbol::Type(id)))
}

/// Whether whoever sees what holds it sees it too. A signature file hides what it leaves out.
pub fn is_exposed_by_owner(model: &Model, symbol: Symbol) -> bool {
    let access = match symbol {
        Symbol::Namespace(_) => Access::Public,
        Symbol::Type(id) => model.index.ty(id).access,
        Symbol::Member(id) => model.member_access(id),
    };
    matches!(access, Access::Public | Access::Protected | Access::ProtectedInternal)
        && !model.is_left_out_of_signature(symbol)
}

/// The public types that are not nested and that `accepts`, by full name. Those in source, if there are any.
pub fn public_types(model: &Model, accepts: impl Fn(TypeId) -> bool) -> Vec<TypeId> {
    let is_wanted = |&id: &TypeId| model.index.ty(id).parent.is_none() && is_type_exposed(model, id) && accepts(id);
    let mut types = distinct_types(model, super::declared_types(model).filter(is_wanted));
    if types.is_empty() {
        types.extend(model.index.type_ids().filter(|&id| !is_in_source(model, id)).filter(is_wanted));
    }
    sort_by_name(model, &mut types);
    types
}

fn sort_by_name(model: &Model, types: &mut [TypeId]) {
    types.sort_by_cached_key(|&id| {
        let entry = model.index.ty(id);
        (entry.namespace.as_str(), entry.name.as_str(), entry.arity)
    });
}

/// Such as `[Obsolete] `: the attributes that a caller must know of.
pub(super) fn warnings<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> String {
    let shown = attributes.filter(|attribute| matches!(attribute.name.as_str(), "Obsolete" | "Flags"));
    shown.map(|attribute| format!("[{}] ", attribute.name)).collect()
}

/// Nearly all of an API is `public`, and `async` is no part of it.
pub(super) fn compact(signature: &str) -> String {
    let mut rest = signature;
    let mut modifiers = String::new();
    while let Some((word, after)) = rest.split_once(' ').filter(|(word, _)| Modifiers::of_keyword(word).is_some()) {
        modifiers.extend((!matches!(word, "public" | "async" | "partial")).then(|| format!("{word} ")));
        rest = after;
    }
    modifiers + rest
}

pub fn type_warnings(model: &Model, id: TypeId) -> String {
    warnings(model.declarations(id, Position::Inside).flat_map(|(decl, _)| &decl.attributes))
}

pub fn type_line(model: &Model, id: TypeId) -> String {
    type_warnings(model, id) + &compact(&type_signature(model, id).to_string())
}

/// `owner` is their type, with the arguments that it is seen with.
fn member_lines(model: &Model, owner: &Ty, members: impl Iterator<Item = MemberId>, depth: usize) -> Vec<ApiLine> {
    let line = |id| {
        let decl = model.member_decl(id);
        let signature = Substitution::new(model, id, owner).apply(&listed_signature(model, id));
        (decl.kind, decl.name.as_str(), warnings(decl.attributes.iter()) + &compact(&signature))
    };
    let mut lines: Vec<_> = members.map(line).collect();
    // The order of an enum's members gives their values.
    if lines.iter().all(|(kind, ..)| *kind != MemberKind::EnumMember) {
        lines.sort();
    }
    // The cases of an active pattern differ only in name.
    let mut seen = HashSet::default();
    lines.retain(|(.., text)| seen.insert(text.clone()));
    lines.into_iter().map(|(.., text)| ApiLine { depth, text }).collect()
}

fn is_offered(model: &Model, symbol: Symbol) -> bool {
    is_exposed_by_owner(model, symbol) && model.as_written(symbol) == symbol
}

fn exposed_members(model: &Model, id: TypeId) -> impl Iterator<Item = MemberId> {
    model.members_of(id).filter(move |&member| {
        model.role(member) != Some(Role::Implicit)
            && model.member_decl(member).explicit_interface.is_none()
            && model.canonical(member) == member
            && is_offered(model, Symbol::Member(member))
    })
}

/// The type's members, then its nested types with theirs. What its own signature shows is not repeated.
pub fn declared_lines(model: &Model, id: TypeId) -> Vec<ApiLine> {
    let (mut lines, mut pending) = (Vec::new(), vec![(id, 0)]);
    while let Some((id, depth)) = pending.pop() {
        lines.extend((depth > 0).then(|| ApiLine { depth, text: type_line(model, id) }));
        let is_in_header = |member| matches!(model.role(member), Some(Role::PrimaryConstructor | Role::Positional));
        let members = exposed_members(model, id).filter(|&it| !is_in_header(it));
        lines.extend(member_lines(model, &model.self_type(id), members, depth + 1));
        let mut nested = model.index.ty(id).nested.clone();
        nested.retain(|&nested| is_offered(model, Symbol::Type(nested)));
        sort_by_name(model, &mut nested);
        pending.extend(nested.into_iter().rev().map(|nested| (nested, depth + 1)));
    }
    lines
}

/// Under a heading for each base, nearest first, its members that nothing nearer overrides or hides. The members that
/// every object, struct, enum or delegate has are left out.
pub fn inherited_lines(model: &Model, id: TypeId) -> Vec<ApiLine> {
    let ancestry = model.ancestry(id);
    let bases = match model.index.ty(id).kind {
        TypeKind::Interface => &ancestry.interfaces[..],
        kind if kind.is_class() => ancestry.classes.split_last().map_or(&[][..], |(_object, classes)| classes),
        _ => &[],
    };
    let this = model.self_type(id);
    let mut hidden: HashSet<_> = exposed_members(model, id).map(|member| shape(model, member, &this)).collect();
    let mut lines = Vec::new();
    for (base, owner) in bases.iter().filter_map(|base| Some((base, base.id()?))) {
        let shapes: Vec<_> = exposed_members(model, owner).map(|member| (member, shape(model, member, base))).collect();
        let is_inherited = |(member, shape): &&(MemberId, Shape)| {
            !matches!(model.member_kind(*member), MemberKind::Constructor | MemberKind::Finalizer)
                && !hidden.contains(shape)
        };
        let members = member_lines(model, base, shapes.iter().filter(is_inherited).map(|(member, _)| *member), 2);
        lines.extend((!members.is_empty()).then(|| ApiLine { depth: 1, text: format!("from {} :", model.show(base)) }));
        lines.extend(members);
        hidden.extend(shapes.into_iter().map(|(_, shape)| shape));
    }
    lines
}

/// A name, the number of type parameters, and the parameters: what makes one member hide another.
type Shape = (Name, usize, Vec<(Passing, Ty)>);

fn shape(model: &Model, id: MemberId, owner: &Ty) -> Shape {
    let by_position = |ty: &Ty| if let Ty::MethodParameter(_, at) = ty { Some(Ty::Variable(*at)) } else { None };
    let parameters = model.signature(id).parameters.iter();
    let parameters = parameters.map(|(passing, ty)| (*passing, ty.seen_through(owner).substitute(&by_position)));
    (model.member_name(id), model.member_decl(id).type_parameters.len(), parameters.collect())
}
