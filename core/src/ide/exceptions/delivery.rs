//! Where the exception of a task or of a lazy sequence comes out.
//!
//! `try { return LoadAsync(); } catch { }` catches nothing that `LoadAsync` throws: the exception is in the task, and
//! comes out where that is awaited. An iterator's comes out where it is enumerated.

use crate::ide::rules::support::{locals, shapes, tasks};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, UseKind};

/// How many variables a value is followed through.
const MOST_VARIABLES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    At(u32),
    /// `Wait()` and `Result` throw an `AggregateException` around it.
    Wrapped(u32),
    /// The caller gets the task or the sequence.
    Returned,
    /// Nothing waits for the task.
    Dropped,
    /// It is stored or passed on.
    Unknown,
}

/// Whether the value is a task or a sequence, whose code may run later.
pub fn is_lazy(body: &BoundBody, value: Node) -> bool {
    let name = body.model.last_name(&body.type_of(value));
    name.ends_with("Task") || name.ends_with("Awaitable") || (name.starts_with('I') && name.contains("Enumera"))
}

/// Whether it is a task that is waited for here, but that no call here has made.
pub fn is_foreign_task(body: &BoundBody, value: Node) -> bool {
    let is_name = value.role() == Role::Name || value.role() == Role::Callee;
    let is_type = body.uses_of(value).any(|found| found.kind == UseKind::Type);
    if is_name
        || is_type
        || !tasks::is_task(body, value)
        || !matches!(follow(body, value, 0), Delivery::At(_) | Delivery::Wrapped(_))
    {
        return false;
    }
    let made = locals::declarator(body, value).and_then(shapes::initializer);
    made.is_none_or(|made| made.kind() != NodeKind::Call)
}

pub fn delivery(body: &BoundBody, value: Node) -> Delivery {
    follow(body, value, MOST_VARIABLES)
}

fn follow<'t>(body: &'t BoundBody, mut value: Node<'t>, variables_left: usize) -> Delivery {
    use NodeKind::*;
    while let Some(consumer) = shapes::consumer(value) {
        value = match consumer.kind() {
            Await | ForEach | Spread => return Delivery::At(value.start()),
            Return | Arrow | Lambda => return Delivery::Returned,
            ExpressionStatement => return Delivery::Dropped,
            Assignment if consumer.first().text() == "_" => return Delivery::Dropped,
            Conditional | IfNotNull | Cast | SwitchArm | SwitchExpression => consumer,
            Declarator if variables_left > 0 && is_lazy(body, value) => {
                let mut mentions = locals::mentions(body, consumer).peekable();
                if mentions.peek().is_none() {
                    return Delivery::Dropped;
                }
                let mut all = mentions.map(|mention| follow(body, mention, variables_left - 1));
                return all.find(|it| *it != Delivery::Unknown).unwrap_or(Delivery::Unknown);
            }
            Argument => match consumer.parent().and_then(Node::parent) {
                Some(call) if shapes::is_call_of(call, &["WaitAll"]) => return Delivery::Wrapped(call.start()),
                Some(call) if shapes::is_call_of(call, &["WhenAll"]) => call,
                _ => break,
            },
            Member => {
                let call = consumer.parent().filter(|it| it.kind() == Call).unwrap_or(consumer);
                let is_task = tasks::is_task(body, value);
                match shapes::name(consumer) {
                    "Wait" | "Result" if body.model.last_name(&body.type_of(value)) == "Task" => {
                        return Delivery::Wrapped(value.start());
                    }
                    "GetResult" | "Result" => return Delivery::At(value.start()),
                    "ConfigureAwait" if call.last().text().contains("SuppressThrowing") => return Delivery::Dropped,
                    "ConfigureAwait" | "GetAwaiter" | "AsTask" | "WaitAsync" | "WithCancellation" => call,
                    _ if is_task || !is_lazy(body, value) => break,
                    // `Where` puts it off, and `ToList` does not.
                    _ if is_lazy(body, call) => call,
                    _ => return Delivery::At(value.start()),
                }
            }
            _ => break,
        };
    }
    Delivery::Unknown
}
