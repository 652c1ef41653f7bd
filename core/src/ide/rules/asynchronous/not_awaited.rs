use crate::decl::Modifiers;
use crate::ide::rules::support::prelude::*;
use crate::ide::rules::support::tasks;

const BAD: &str = r#"class Orders
{
    async Task Save()
    {
        File.WriteAllTextAsync("orders.json", "[]");
        await Task.Yield();
    }
}"#;

const GOOD: &str = r#"class Orders
{
    async Task Save()
    {
        await File.WriteAllTextAsync("orders.json", "[]");
        await Task.Yield();
    }
}"#;

const POOL: &[&str] = &[tasks::TASK, "System.Threading.Tasks.TaskFactory"];

pub struct NotAwaited;

impl Rule for NotAwaited {
    fn about(&self) -> About {
        About {
            id: "CS4014",
            name: "not-awaited",
            severity: Severity::Warning,
            aliases: &["VSTHRD110"],
            applies_to_tests: true,
            summary: "A task that is dropped in an `async` function, or that comes from an `async` method. Its failure goes unseen.",
            fix: "await it, or write _ = before it if it is meant to run on its own",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has_any(&["async", "await"]) || unit.names_async_method()
    }

    fn suspects(&self, node: Node) -> bool {
        dropped_call(node).is_some()
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let call = dropped_call(node).filter(|&call| tasks::is_task(body, call))?;
        let calls_async = body.member(call).is_some_and(|method| body.model.member_decl(method).is(Modifiers::ASYNC));
        let top_level_awaits =
            || function_of(node).is_none() && own_nodes(body.tree.root()).any(|it| it.kind() == NodeKind::Await);
        if !calls_async && !is_in_async(node) && !top_level_awaits() {
            return None;
        }
        hit(call, format!("the task of {} is not awaited", name(call)))
    }

    fn repair(&self, body: &BoundBody, node: Node) -> Option<Repair> {
        // Awaiting `task?.Run()` would throw where the receiver is null.
        if !tasks::may_await(node) || operand(node)?.kind() == NodeKind::IfNotNull {
            return None;
        }
        // Work that is started on the pool is often meant to go on by itself.
        if is_call_of(dropped_call(node)?, &["Run", "StartNew"]) && is_member_of(body, dropped_call(node)?, POOL) {
            return None;
        }
        Repair::new("await it", vec![TextEdit::insert(node.start(), "await ")])
    }
}

fn dropped_call(statement: Node) -> Option<Node> {
    let mut value = operand(Some(statement).filter(|it| it.kind() == NodeKind::ExpressionStatement)?)?;
    while value.kind() == NodeKind::IfNotNull {
        value = operand(value)?;
    }
    Some(tasks::unconfigured(value)).filter(|it| it.kind() == NodeKind::Call)
}
