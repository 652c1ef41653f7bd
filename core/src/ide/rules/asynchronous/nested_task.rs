use crate::ide::rules::support::prelude::*;
use crate::ide::rules::support::{locals, tasks};
use crate::model::{ConversionKind, Known};

const BAD: &str = "class Orders
{
    Task Start(Func<Task> work) => Task.Factory.StartNew(work);
}";

const GOOD: &str = "class Orders
{
    Task Start(Func<Task> work) => Task.Factory.StartNew(work).Unwrap();
}";

const NESTERS: &[&str] = &["StartNew", "ContinueWith", "FromResult"];

pub struct NestedTask;

impl Rule for NestedTask {
    fn about(&self) -> About {
        About {
            id: "SSC2005",
            name: "nested-task",
            severity: Severity::Warning,
            aliases: &["AsyncFixer05"],
            applies_to_tests: true,
            summary: "A `Task<Task>` that is awaited or kept as if it were the inner task. It ends when that one has only begun.",
            fix: "use Task.Run, or call Unwrap",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has_any(NESTERS)
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, NESTERS)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let ty = body.type_of(node);
        let is_nested = model.argument_of(&ty, Known::TaskOf).is_some_and(|inner| is_type(model, inner, tasks::TASKS));
        if !is_nested || !loses_inner_task(body, node)? {
            return None;
        }
        hit(node, format!("{} gives a {}, and only the outer task is waited for", name(node), model.show(&ty)))
    }
}

fn loses_inner_task(body: &BoundBody, call: Node) -> Option<bool> {
    let value = match locals::accessed_member(call) {
        Some("ConfigureAwait") => consumer(call)?.parent()?,
        Some(member) => return Some(member == "Wait"),
        None => call,
    };
    let taker = consumer(value)?;
    if taker.kind() != NodeKind::Await {
        // As a plain `Task`, it no longer shows that there is another inside.
        let conversion = body.conversion(value)?;
        return Some(conversion.kind == ConversionKind::Reference && tasks::is_plain_task(body.model, &conversion.to));
    }
    Some(match consumer(taker)?.kind() {
        NodeKind::Arrow => tasks::is_plain_task(body.model, &return_type(body, function_of(call)?)),
        kind => kind == NodeKind::ExpressionStatement,
    })
}
