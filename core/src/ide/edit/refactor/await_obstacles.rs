//! Places where an `await` would not compile, or would break what the code holds meanwhile.

use super::effects::is_loop;
use super::site::Site;
use crate::ide::precedence::Precedence;
use crate::ide::rules::support::tasks;
use crate::lang::csharp::{function_around, own_nodes};
use crate::model::tree::{Node, NodeKind, Role};

/// The reason follows "it".
pub fn why_no_await(site: &Site, node: Node) -> Option<&'static str> {
    let mut inner = node;
    for outer in node.ancestors().take_while(|&outer| outer != function_around(node)) {
        match outer.kind() {
            NodeKind::Lock if inner.is_statement() => return Some("is under a lock"),
            NodeKind::CatchFilter | NodeKind::Query | NodeKind::Fixed => return Some("is where C# allows no await"),
            NodeKind::ModifiedBlock if outer.has_token("unsafe") => return Some("is in unsafe code"),
            _ => inner = outer,
        }
    }
    if tasks::holds_thread_lock(&site.body, node) {
        return Some("is under a lock");
    }
    if own_nodes(function_around(node)).any(|other| binds_to_thread(site, other, node)) {
        return Some("is in a TransactionScope without TransactionScopeAsyncFlowOption");
    }
    if own_nodes(function_around(node)).any(|other| keeps_on_stack(site, other, node)) {
        return Some("is where a reference or a ref struct is alive");
    }
    let is_conditional = node.kind() == NodeKind::Call && Precedence::of(node) != Precedence::PRIMARY;
    (is_conditional || node.parent().is_some_and(|it| it.kind() == NodeKind::IfNotNull && it.first() != node))
        .then_some("follows a `?.`")
}

/// Whether `holder` has something that can live only on the stack, and still needs it after `node`.
fn keeps_on_stack(site: &Site, holder: Node, node: Node) -> bool {
    let is_ref_struct = |value: Node| site.types().is_ref_struct(&site.body.type_of(value));
    let is_in_body = || holder.last().span().holds(node.start());
    match holder.kind() {
        NodeKind::ForEach => is_in_body() && is_ref_struct(holder.part(Role::Right)),
        NodeKind::Using => is_in_body() && is_ref_struct(holder.first()),
        NodeKind::Declarator if holder.span().end <= node.start() => {
            let (Some(variables), name) = (holder.parent(), holder.first()) else { return false };
            if !is_ref_struct(name) && !variables.part(Role::Type).has_token("ref") {
                return false;
            }
            let statement = variables.parent().unwrap_or(variables);
            let scope =
                if statement.kind() == NodeKind::LocalDeclaration { statement.parent() } else { Some(statement) };
            let is_disposed = statement.has_token("using") && scope.is_some_and(|it| it.span().holds(node.start()));
            // A loop comes back to what stands before the node.
            let outermost_loop = node.ancestors().filter(|&it| is_loop(it) && it.start() > holder.start()).last();
            let after = outermost_loop.map_or(node.span().end, Node::start);
            is_disposed || site.names_of(name.start()).iter().any(|usage| usage.start() >= after)
        }
        _ => false,
    }
}

fn binds_to_thread(site: &Site, creation: Node, node: Node) -> bool {
    let lasts = || {
        let statement = creation.ancestors().find(|outer| outer.is_statement());
        let scope = statement.and_then(|it| if it.kind() == NodeKind::Using { Some(it) } else { it.parent() });
        scope.is_some_and(|scope| scope.span().holds(node.start()))
    };
    creation.kind() == NodeKind::New
        && creation.start() < node.start()
        && lasts()
        && site.model.last_name(&site.body.type_of(creation)) == "TransactionScope"
        && !creation.text().contains("TransactionScopeAsyncFlowOption.Enabled")
}
