//! The rules of `analyze_async`. They are on by default.

mod async_void_lambda;
mod blocking_in_async;
mod needless_async;
mod nested_task;
mod not_awaited;
mod task_outlives_using;
mod task_result_dropped;

pub const RULES: &[&dyn super::Rule] = &[
    &needless_async::NeedlessAsync,
    &blocking_in_async::BlockingInAsync,
    &async_void_lambda::AsyncVoidLambda,
    &task_outlives_using::TaskOutlivesUsing,
    &nested_task::NestedTask,
    &task_result_dropped::TaskResultDropped,
    &not_awaited::NotAwaited,
];
