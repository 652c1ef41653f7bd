//! Tasks, and the ways to block on them.

use super::locals;
use super::prelude::*;
use crate::model::{Known, Model};

pub const TASK: &str = "System.Threading.Tasks.Task";
pub const TASKS: &[&str] = &[TASK, "System.Threading.Tasks.ValueTask"];
pub const BLOCKING_WORDS: &[&str] = &["Result", "GetResult", "Wait", "WaitAll", "WaitAny"];

pub fn is_task(body: &BoundBody, node: Node) -> bool {
    is_type(body.model, &body.type_of(node), TASKS)
}

pub fn is_plain_task(model: &Model, ty: &Ty) -> bool {
    model.is_known(ty, Known::Task)
}

/// `task` in `task.ConfigureAwait(false)`.
pub fn unconfigured(node: Node) -> Node {
    if is_call_of(node, &["ConfigureAwait"]) { receiver(node).unwrap_or(node) } else { node }
}

pub fn may_block(node: Node) -> bool {
    match node.kind() {
        NodeKind::Member | NodeKind::MemberBinding => name(node) == "Result",
        _ => is_call_of(node, BLOCKING_WORDS),
    }
}

/// Whether it waits for a task that may still be running.
pub fn blocks(body: &BoundBody, node: Node) -> bool {
    let task = match name(node) {
        _ if !may_block(node) || has_only_zero(node) => None,
        "WaitAll" | "WaitAny" => return is_member_of(body, node, TASKS),
        "GetResult" => {
            receiver(node).filter(|&it| is_call_of(it, &["GetAwaiter"])).and_then(receiver).map(unconfigured)
        }
        _ => receiver(node),
    };
    task.is_some_and(|task| is_task(body, task) && !may_be_complete(body, task))
}

/// Whether earlier code waits for it, or asks whether it is done.
fn may_be_complete(body: &BoundBody, task: Node) -> bool {
    const GATHERERS: &[&str] = &["WhenAll", "WhenAny", "WhenEach", "WaitAll", "WaitAny", "ContinueWith"];
    const PROBES: &[&str] =
        &["IsCompleted", "IsCompletedSuccessfully", "IsFaulted", "Status", "Wait", "ConfigureAwait"];
    if task.kind() == NodeKind::Call {
        return name(task) == "FromResult";
    }
    let settles = |node: Node| {
        node.text() == task.text()
            && (consumer(node).is_some_and(|it| matches!(it.kind(), NodeKind::Await | NodeKind::Is))
                || locals::accessed_member(node).is_some_and(|member| PROBES.contains(&member)))
    };
    let mut earlier = body.tree.root().descendants().take_while(|it| it.span().start < task.span().start);
    earlier.any(|node| is_call_of(node, GATHERERS) || settles(node))
}

pub fn sleeps(body: &BoundBody, call: Node) -> bool {
    is_call_of(call, &["Sleep"]) && is_member_of(body, call, &["System.Threading.Thread"]) && !has_only_zero(call)
}

pub fn may_await(node: Node) -> bool {
    is_in_async(node) && surroundings(node).all(|it| it.kind() != NodeKind::Lock)
}

/// Whether the next thing that its function does with a thread's lock is to release it. After an `await`, that may be another thread.
pub fn holds_thread_lock(body: &BoundBody, node: Node) -> bool {
    const RELEASES: &[&str] = &["Exit", "ExitReadLock", "ExitWriteLock", "ExitUpgradeableReadLock", "ReleaseMutex"];
    const LOCKS: &[&str] = &[
        "System.Threading.Monitor",
        "System.Threading.Lock",
        "System.Threading.ReaderWriterLockSlim",
        "System.Threading.Mutex",
    ];
    let Some(function) = function_of(node) else { return false };
    let mut later = own_nodes(function).filter(|it| it.start() > node.start());
    let acquires = |call: Node| name(call).contains("Enter") || name(call) == "WaitOne";
    let is_of_lock = |call: Node| is_member_of(body, call, LOCKS) || name(call) == "WaitOne";
    let next = later.find(|&call| {
        call.kind() == NodeKind::Call && (acquires(call) || is_call_of(call, RELEASES)) && is_of_lock(call)
    });
    next.is_some_and(|call| !acquires(call))
}

/// The `catch` clauses of its function that guard it.
pub fn handlers_around(node: Node) -> impl Iterator<Item = Node> {
    let guards =
        surroundings(node).filter(move |it| it.kind() == NodeKind::Try && it.first().span().holds(node.start()));
    guards.flat_map(|guard| guard.children_of_kind(NodeKind::Catch))
}

/// Whether a `catch` around it expects the `AggregateException` that `Wait()` throws, and `await` does not.
pub fn expects_aggregate(node: Node) -> bool {
    handlers_around(node).any(|clause| clause.descendants().any(|it| it.name() == "AggregateException"))
}

/// Whether a `?.` decides if it runs at all.
pub fn is_conditional(node: Node) -> bool {
    let mut chain = std::iter::successors(Some(node), |it| it.child(Role::Callee).or(it.child(Role::Subject)));
    chain.any(|it| matches!(it.kind(), NodeKind::IfNotNull | NodeKind::MemberBinding))
}

/// Puts `await` before an expression, in parentheses where a member of its result is taken.
pub fn awaiting(node: Node) -> Vec<TextEdit> {
    let is_receiver = node.parent().is_some_and(|parent| {
        use NodeKind::*;
        matches!(parent.kind(), Member | Element | Call | IfNotNull | Postfix) && parent.start() == node.start()
    });
    if is_receiver {
        return vec![TextEdit::insert(node.start(), "(await "), TextEdit::insert(node.span().end, ")")];
    }
    vec![TextEdit::insert(node.start(), "await ")]
}
