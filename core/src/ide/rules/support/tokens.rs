//! Cancellation tokens.

use super::prelude::*;
use crate::decl::Access;
use crate::model::{MemberId, Model};

pub fn is_token(model: &Model, ty: &Ty) -> bool {
    is_type(model, ty, &["System.Threading.CancellationToken"])
}

/// Whether a call gives no token, though its method or an overload of it takes one.
pub fn omits_token(body: &BoundBody, call: Node) -> bool {
    let model = body.model;
    if call.kind() != NodeKind::Call {
        return false;
    }
    let Some(method) = body.member(call) else { return false };
    let Some(position) = model.signature(method).parameters.iter().position(|(_, ty)| is_token(model, ty)) else {
        // The overload with a token may well be built on the one without.
        let mut overloads = model.members_named(method.owner, model.member_name(method));
        return overloads.any(|overload| Some(overload) != body.own_member() && adds_token(model, method, overload));
    };
    let parameter = model.member_decl(method).parameters.get(position);
    let positional =
        arguments(call).filter(|&it| name(it).is_empty()).count() + receiver_parameters(body, call, method);
    parameter.is_some_and(|parameter| {
        parameter.default.is_some() && positional <= position && arguments(call).all(|it| parameter.name != name(it))
    })
}

/// What gives `token` to a call that [omits one](omits_token), after its other arguments.
pub fn argument_for(body: &BoundBody, call: Node, token: &str) -> Option<String> {
    let model = body.model;
    let called = body.member(call)?;
    let position_in = |method| model.signature(method).parameters.iter().position(|(_, ty)| is_token(model, ty));
    let mut overloads = model.members_named(called.owner, model.member_name(called));
    let method = match position_in(called) {
        Some(_) => called,
        None => overloads.find(|&overload| adds_token(model, called, overload))?,
    };
    let position = position_in(method)?;
    let is_next = arguments(call).all(|it| name(it).is_empty())
        && arguments(call).count() + receiver_parameters(body, call, called) == position;
    if is_next {
        return Some(token.to_owned());
    }
    Some(format!("{}: {token}", model.member_decl(method).parameters.get(position)?.name))
}

fn adds_token(model: &Model, method: MemberId, overload: MemberId) -> bool {
    let short = model.signature(method);
    let long = model.signature(overload);
    let Some(((_, last), others)) = long.parameters.split_last() else { return false };
    // Each method has type parameters of its own, so only their spellings can agree.
    let show = |(passing, ty): &(_, Ty)| (*passing, model.show(ty));
    is_token(model, last)
        && others.iter().map(show).eq(short.parameters.iter().map(show))
        && model.show(&short.ty) == model.show(&long.ty)
        && model.is_static(method) == model.is_static(overload)
        && [Access::Public, model.member_access(method)].contains(&model.member_access(overload))
        && model.member_decl(overload).attributes.iter().all(|attribute| attribute.name != "Obsolete")
}
