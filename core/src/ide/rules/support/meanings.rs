//! What the binder tells. Types go by their full names, whatever their arity.

use super::locals;
use super::shapes::*;
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers, Primitive, TypeKind};
use crate::ide::Body;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Owner, Symbol, Target, Ty, UseKind};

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

/// The members that a name may stand for.
fn candidates(body: &Body, node: Node) -> Vec<MemberId> {
    let targets = body.uses_of(node).map(|found| found.target);
    targets.filter_map(|it| if let Target::Symbol(Symbol::Member(id)) = it { Some(id) } else { None }).collect()
}

/// Whether it names a member of one of the types, even if the overload is open.
pub fn is_member_of(body: &Body, node: Node, full_names: &[&str]) -> bool {
    let members = candidates(body, node);
    !members.is_empty() && members.iter().all(|member| is_one_of(body.model, member.owner, full_names))
}

/// Whether nothing that we can see has this name.
pub fn is_unbound(body: &Body, node: Node) -> bool {
    candidates(body, node).is_empty() && body.local(node).is_none()
}

/// Unlike [`Body::type_of`], it knows strings and casts too.
pub fn value_type(body: &Body, node: Node) -> Ty {
    let is_text = |piece: &Node| piece.kind() == NodeKind::String || is_string(body.model, &body.type_of(*piece));
    match node.kind() {
        NodeKind::String | NodeKind::Interpolated => body.model.primitive(Primitive::String),
        NodeKind::Binary if is_joined(node) && pieces(node).iter().any(is_text) => {
            body.model.primitive(Primitive::String)
        }
        NodeKind::Cast => node.child(Role::Type).map(|ty| body.type_of(ty)).unwrap_or_default(),
        _ => body.type_of(node),
    }
}

/// That of the enclosing type, where no receiver is written.
pub fn receiver_type(body: &Body, node: Node) -> Ty {
    match receiver(node).filter(|it| !matches!(it.text(), "this" | "base")) {
        Some(receiver) => value_type(body, receiver),
        None => own_member(body).map(|member| body.model.self_type(member.owner)).unwrap_or_default(),
    }
}

pub fn is_constant(body: &Body, node: Node) -> bool {
    pieces(node).into_iter().all(|piece| match piece.kind() {
        NodeKind::String | NodeKind::Literal => true,
        NodeKind::Call => name(piece) == "nameof",
        _ => {
            let statement = locals::declarator(body, piece).and_then(locals::statement_of);
            statement.is_some_and(|it| it.has_token("const"))
                || body.member(piece).is_some_and(|member| body.model.member_decl(member).is(Modifiers::CONST))
        }
    })
}

pub fn own_member(body: &Body) -> Option<MemberId> {
    if let Owner::Member(member) = body.unit.owner { Some(member) } else { None }
}

/// The member that a function declares, unless it is a local one.
pub fn declared_member(body: &Body, function: Node) -> Option<MemberId> {
    own_member(body).filter(|_| function.kind() == NodeKind::Other)
}

pub fn return_type(body: &Body, function: Node) -> Ty {
    function.child(Role::Type).map(|ty| body.type_of(ty)).unwrap_or_default()
}

pub fn parameter_types(body: &Body, function: Node) -> Vec<Ty> {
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

pub fn is_in_entry_point(body: &Body, node: Node) -> bool {
    let is_main = |member| body.model.is_static(member) && body.model.member_name(member) == "Main";
    surroundings(node).all(|it| it.kind() != NodeKind::Query)
        && function_of(node).is_none_or(|function| function.kind() == NodeKind::Other)
        && (body.unit.owner == Owner::Statements || own_member(body).is_some_and(is_main))
}

/// Constructors, initializers and the entry point run once for their object or their process.
pub fn runs_on_each_call(body: &Body, node: Node) -> bool {
    match own_member(body).map(|member| body.model.member_kind(member)) {
        Some(MemberKind::Field | MemberKind::Constructor) => false,
        Some(MemberKind::Property) => {
            node.ancestors().any(|it| matches!(it.kind(), NodeKind::Arrow | NodeKind::Accessor))
        }
        _ => function_of(node).is_some() && !is_in_entry_point(body, node),
    }
}

/// 1 if the call's receiver fills the method's first parameter, else 0.
pub fn receiver_parameters(body: &Body, call: Node, method: MemberId) -> usize {
    let is_type_name = |node| body.uses_of(node).any(|found| found.kind == UseKind::Type);
    let is_extension = body.model.member_decl(method).parameters.first().is_some_and(|first| first.is_this);
    usize::from(is_extension && receiver(call).is_some_and(|receiver| !is_type_name(receiver)))
}

/// The type that a value is passed, assigned or initialised as. A method's own type parameters stay open.
pub fn target_type(body: &Body, value: Node) -> Option<Ty> {
    let (model, taker) = (body.model, consumer(value)?);
    match taker.kind() {
        NodeKind::Assignment if taker.has_token("=") => Some(body.type_of(taker.child(Role::Left)?)),
        NodeKind::Declarator => Some(body.type_of(taker.parent()?.child(Role::Type)?)),
        NodeKind::Argument => {
            let call = taker.parent()?.parent()?;
            let created = Some(body.type_of(call)).filter(|_| call.kind() == NodeKind::New);
            if let Some(delegate) = created.filter(|ty| delegate_result(model, ty).is_some()) {
                return Some(delegate);
            }
            let method = body.member(call)?;
            let position = match name(taker) {
                "" => arguments(call).position(|it| it == taker)? + receiver_parameters(body, call, method),
                label => model.member_decl(method).parameters.iter().position(|it| it.name == label)?,
            };
            Some(model.signature(method).parameters.get(position)?.1.clone())
        }
        _ => None,
    }
}

/// What a delegate returns; `None` for any other type.
pub fn delegate_result(model: &Model, ty: &Ty) -> Option<Ty> {
    let id = ty.id().filter(|&id| model.index.ty(id).kind == TypeKind::Delegate)?;
    Some(model.signature(model.members_named(id, Name::new("Invoke")).next()?).ty.seen_through(ty))
}
