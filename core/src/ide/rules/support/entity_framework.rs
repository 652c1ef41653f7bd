//! Entity Framework, whether or not its package is restored.

use super::prelude::*;
use super::{locals, tasks};

const CONTEXTS: &[&str] = &[
    "Microsoft.EntityFrameworkCore.DbContext",
    "Microsoft.AspNetCore.Identity.EntityFrameworkCore.IdentityDbContext",
    "System.Data.Entity.DbContext",
];

/// The type of the database context that a member is accessed on.
pub fn context_of(body: &BoundBody, access: Node) -> Option<Ty> {
    let written = Some(receiver_type(body, access)).filter(|ty| is_kind_of(body.model, ty, CONTEXTS));
    written.or_else(|| made_by_factory(body, receiver(access)?))
}

/// Without the package the binder cannot type `factory.CreateDbContext()`, but the factory's type argument does.
fn made_by_factory(body: &BoundBody, local: Node) -> Option<Ty> {
    let value = initializer(locals::declarator(body, local)?)?;
    let call = tasks::unconfigured(if value.kind() == NodeKind::Await { operand(value)? } else { value });
    let factory = receiver_type(body, call);
    let is_made = is_call_of(call, &["CreateDbContext", "CreateDbContextAsync"])
        && missing_name(&factory) == Some("IDbContextFactory");
    if is_made { factory.parts().first().cloned() } else { None }
}

pub fn is_entity_set(body: &BoundBody, node: Node) -> bool {
    let model = body.model;
    let is_set = |ty: &Ty| is_kind_of(model, ty, &["Microsoft.EntityFrameworkCore.DbSet"]);
    let declares_set = |context| {
        let mut members =
            crate::base::Name::existing(name(node)).into_iter().flat_map(|it| model.members_named(context, it));
        members.any(|member| is_set(&model.signature(member).ty))
    };
    is_set(&body.type_of(node))
        || node.kind() == NodeKind::Member && context_of(body, node).and_then(|ty| ty.id()).is_some_and(declares_set)
}
