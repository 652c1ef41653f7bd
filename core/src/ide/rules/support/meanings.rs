//! What the binder tells. Types go by their full names, whatever their arity.

use super::shapes::*;
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers, Primitive, TypeKind};
use crate::model::BoundBody;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Model, Owner, Ty, UseKind};

pub fn is_one_of(model: &Model, id: TypeId, full_names: &[&str]) -> bool {
    let entry = model.index.ty(id);
    let own = Some((entry.namespace.as_str(), entry.name.as_str()));
    entry.parent.is_none() && full_names.iter().any(|full_name| full_name.rsplit_once('.') == own)
}

pub fn is_type(model: &Model, ty: &Ty, full_names: &[&str]) -> bool {
    ty.id().is_some_and(|id| is_one_of(model, id, full_names))
}

/// The type, then every class and interface above it.
pub fn lineage(model: &Model, id: TypeId) -> impl Iterator<Item = TypeId> {
    let ancestry = model.ancestry(id);
    std::iter::once(id).chain(ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id))
}

/// The last name of a type that a missing package has.
pub fn missing_name(ty: &Ty) -> Option<&'static str> {
    match (ty, ty.parts()) {
        (Ty::Missing(name, _), _) | (Ty::MaybeNullable(_), [Ty::Missing(name, _)]) => Some(name.as_str()),
        _ => None,
    }
}

/// Whether it is, or derives from, one of the types. One whose package is missing is known by its last name.
pub fn is_kind_of(model: &Model, ty: &Ty, full_names: &[&str]) -> bool {
    let is_missing_one =
        |ty: &Ty| missing_name(ty).is_some_and(|name| full_names.iter().any(|it| it.rsplit('.').next() == Some(name)));
    let is_wanted = |id| is_one_of(model, id, full_names) || model.bases(id).missing.iter().any(is_missing_one);
    is_missing_one(ty) || ty.id().is_some_and(|id| lineage(model, id).any(is_wanted))
}

pub fn is_string(model: &Model, ty: &Ty) -> bool {
    model.primitive_of(ty) == Some(Primitive::String)
}

/// Whether it names a member of one of the types, even if the overload is open.
pub fn is_member_of(body: &BoundBody, node: Node, full_names: &[&str]) -> bool {
    let members = body.candidates(node);
    !members.is_empty() && members.iter().all(|member| is_one_of(body.model, member.owner, full_names))
}

/// Whether nothing that we can see has this name.
pub fn is_unbound(body: &BoundBody, node: Node) -> bool {
    body.candidates(node).is_empty() && body.local(node).is_none()
}

/// That of the enclosing type, where no receiver is written.
pub fn receiver_type(body: &BoundBody, node: Node) -> Ty {
    match receiver(node) {
        Some(receiver) => body.type_of(receiver),
        None => body.own_member().map(|member| body.model.self_type(member.owner)).unwrap_or_default(),
    }
}

/// The member that a function declares, unless it is a local one.
pub fn declared_member(body: &BoundBody, function: Node) -> Option<MemberId> {
    if function.kind() == NodeKind::MemberDeclaration { body.own_member() } else { None }
}

pub fn return_type(body: &BoundBody, function: Node) -> Ty {
    function.child(Role::Type).map(|ty| body.type_of(ty)).unwrap_or_default()
}

pub fn parameter_types(body: &BoundBody, function: Node) -> Vec<Ty> {
    let type_of = |parameter: Node| parameter.child(Role::Name).map(|name| body.type_of(name)).unwrap_or_default();
    parameters(function).map(type_of).collect()
}

/// Whether a base or an interface decides its signature.
pub fn is_dictated(model: &Model, member: MemberId) -> bool {
    let decl = model.member_decl(member);
    decl.is(Modifiers::OVERRIDE | Modifiers::PARTIAL)
        || decl.explicit_interface.is_some()
        || !model.implemented(member).is_empty()
}

pub fn is_in_entry_point(body: &BoundBody, node: Node) -> bool {
    let is_main = |member| body.model.is_static(member) && body.model.member_name(member) == "Main";
    surroundings(node).all(|it| it.kind() != NodeKind::Query)
        && function_of(node).is_none_or(|function| function.kind() == NodeKind::MemberDeclaration)
        && (body.owner == Owner::Statements || body.own_member().is_some_and(is_main))
}

/// Constructors, initializers and the entry point run once for their object or their process.
pub fn runs_on_each_call(body: &BoundBody, node: Node) -> bool {
    match body.own_member().map(|member| body.model.member_kind(member)) {
        Some(MemberKind::Field | MemberKind::Constructor) => false,
        Some(MemberKind::Property) => {
            node.ancestors().any(|it| matches!(it.kind(), NodeKind::Arrow | NodeKind::Accessor))
        }
        _ => function_of(node).is_some() && !is_in_entry_point(body, node),
    }
}

/// 1 if the call's receiver fills the method's first parameter, else 0.
pub fn receiver_parameters(body: &BoundBody, call: Node, method: MemberId) -> usize {
    let is_type_name = |node| body.uses_of(node).any(|found| found.kind == UseKind::Type);
    let is_extension = body.model.member_decl(method).parameters.first().is_some_and(|first| first.is_this);
    usize::from(is_extension && receiver(call).is_some_and(|receiver| !is_type_name(receiver)))
}

/// The type that a value is passed, assigned or returned as.
pub fn target_type(body: &BoundBody, value: Node) -> Option<Ty> {
    Some(body.conversion(value)?.to.clone())
}

/// What a delegate returns; `None` for any other type.
pub fn delegate_result(model: &Model, ty: &Ty) -> Option<Ty> {
    let id = ty.id().filter(|&id| model.index.ty(id).kind == TypeKind::Delegate)?;
    Some(model.signature(model.members_named(id, Name::new("Invoke")).next()?).ty.seen_through(ty))
}
