use crate::base::Name;
use crate::ide::rules::support::prelude::*;
use crate::ide::rules::support::tasks;

const BAD: &str = "class Orders
{
    async Task Copy(string from, string to)
    {
        var text = File.ReadAllText(from);
        await File.WriteAllTextAsync(to, text);
    }
}";

const GOOD: &str = "class Orders
{
    async Task Copy(string from, string to)
    {
        var text = await File.ReadAllTextAsync(from);
        await File.WriteAllTextAsync(to, text);
    }
}";

const WAITING: &[&str] = &[
    "System.IO.File",
    "System.IO.Stream",
    "System.IO.StreamReader",
    "System.IO.StreamWriter",
    "System.Net.Http.HttpClient",
    "System.Net.Sockets.Socket",
    "System.Data.Common.DbCommand",
    "System.Data.Common.DbConnection",
    "System.Diagnostics.Process",
    "System.Threading.SemaphoreSlim",
];

pub struct BlockingInAsync;

impl Rule for BlockingInAsync {
    fn about(&self) -> About {
        About {
            id: "SSC2002",
            name: "blocking-in-async",
            severity: Severity::Warning,
            aliases: &["CA1849", "VSTHRD103", "AsyncFixer02"],
            applies_to_tests: true,
            summary: "An `async` function that blocks on a task, sleeps, or does input or output that has an asynchronous form.",
            fix: "await the task, Task.Delay or the Async method",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("async")
    }

    fn suspects(&self, node: Node) -> bool {
        (node.kind() == NodeKind::Call || tasks::may_block(node)) && is_in_async(node)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let called = name(node);
        if tasks::blocks(body, node) || tasks::sleeps(body, node) {
            return hit(node, format!("{called} blocks the thread of an async function"));
        }
        if !has_async_twin(body, node)? {
            return None;
        }
        hit(node, format!("{called} blocks, where {called}Async could be awaited"))
    }

    fn repair(&self, body: &BoundBody, node: Node) -> Option<Repair> {
        let access = node.child(Role::Callee).unwrap_or(node);
        if !tasks::may_await(node) || access.kind() != NodeKind::Member || tasks::is_conditional(node) {
            return None;
        }
        if tasks::holds_thread_lock(body, node) || tasks::expects_aggregate(node) {
            return None;
        }
        let cut_after = |task: Node| TextEdit::new(Span::new(task.span().end, node.span().end), "");
        let subject = access.child(Role::Subject)?;
        // A time-out, or a token, has no place in a plain await.
        let (title, edit) = match name(node) {
            "Sleep" => {
                let task = subject.text().strip_suffix("Thread")?;
                let qualifier = if task.is_empty() { "" } else { "System.Threading.Tasks." };
                ("await Task.Delay".to_owned(), TextEdit::new(access.span(), format!("{qualifier}Task.Delay")))
            }
            "Result" | "Wait" if tasks::blocks(body, node) && arguments(node).count() == 0 => {
                ("await the task".to_owned(), cut_after(subject))
            }
            "GetResult" => ("await the task".to_owned(), cut_after(subject.child(Role::Callee)?.child(Role::Subject)?)),
            _ if tasks::blocks(body, node) => return None,
            called => (
                format!("await {called}Async"),
                TextEdit::insert(access.part(Role::Name).start() + called.len() as u32, "Async"),
            ),
        };
        let mut edits = vec![edit];
        edits.extend(tasks::awaiting(node));
        Repair::new(title, edits)
    }
}

fn has_async_twin(body: &BoundBody, call: Node) -> Option<bool> {
    let model = body.model;
    let method = body.member(call)?;
    let subject = receiver_type(body, call);
    let waits = is_kind_of(model, &subject, WAITING) && !is_kind_of(model, &subject, &["System.IO.MemoryStream"]);
    if !waits
        || has_only_zero(call)
        || matches!(name(call), "Dispose" | "Close")
        || surroundings(call).any(|it| it.kind() == NodeKind::Lock)
    {
        return None;
    }
    let wanted = &model.signature(method).parameters;
    let twin_name = Name::new(&format!("{}Async", name(call)));
    let mut twins = lineage(model, subject.id()?).flat_map(|owner| model.members_named(owner, twin_name));
    Some(twins.any(|twin| Some(twin) != body.own_member() && model.signature(twin).parameters.starts_with(wanted)))
}
