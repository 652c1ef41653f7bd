use crate::ide::rules::support::{tasks, tokens};

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    public async Task Pause() { await Task.Delay(100); }
}";

const GOOD: &str = "class Orders
{
    public async Task Pause(CancellationToken token) { await Task.Delay(100, token); }
}";

pub struct MissingTokenParameter;

impl Rule for MissingTokenParameter {
    fn about(&self) -> About {
        About {
            id: "SSC3004",
            name: "missing-token-parameter",
            severity: Severity::Info,
            aliases: &[],
            applies_to_tests: false,
            summary: "A public `async` method that takes no `CancellationToken`, though it awaits a call that would.",
            fix: "add a CancellationToken parameter, and pass it on",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("async") && unit.has("public")
    }

    fn suspects(&self, node: Node) -> bool {
        is_method(node) && is_async(node) && node.has_token("public")
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let member = declared_member(body, node)?;
        // A request carries its own token.
        let brings_token =
            |ty: &Ty| tokens::is_token(model, ty) || is_kind_of(model, ty, &["Microsoft.AspNetCore.Http.HttpContext"]);
        // It may implement an interface of a missing package.
        let is_fixed = is_dictated(model, member) || model.ancestry(member.owner).is_incomplete || name(node) == "Main";
        if is_fixed
            || !is_type(model, &return_type(body, node), tasks::TASKS)
            || parameter_types(body, node).iter().any(brings_token)
        {
            return None;
        }
        let mut awaited =
            own_nodes(node).filter(|it| it.kind() == NodeKind::Await).filter_map(operand).map(tasks::unconfigured);
        let call = awaited.find(|&call| tokens::omits_token(body, call))?;
        hit(node, format!("{} has no token to pass to {}", name(node), name(call)))
    }
}
