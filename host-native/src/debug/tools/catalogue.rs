//! The list of the tools. Each handler's argument struct gives the tool its description and its schema.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sharpscope_core::ToolInfo;
use sharpscope_core::host_tools::{CheckedArguments, Effect, Signature};

use super::{Call, Lines, breakpoints, control, inspect, reports, start, tracing};

pub static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    vec![
        Tool::new("debug_launch", Effect::Destructive, start::launch),
        Tool::new("debug_attach", Effect::Step, start::attach),
        Tool::new("debug_state", Effect::None, start::state),
        Tool::new("debug_disconnect", Effect::Destructive, start::disconnect),
        Tool::new("debug_continue", Effect::Step, control::resume),
        Tool::new("debug_pause", Effect::Setting, control::pause),
        Tool::new("debug_step", Effect::Step, control::step),
        Tool::new("threads_list", Effect::None, inspect::list_threads),
        Tool::new("breakpoint_set", Effect::Setting, breakpoints::set_line),
        Tool::new("breakpoint_set_function", Effect::Setting, breakpoints::set_function),
        Tool::new("breakpoint_set_exception", Effect::Setting, breakpoints::set_exception),
        Tool::new("breakpoint_set_data", Effect::Step, breakpoints::set_data),
        Tool::new("breakpoint_remove", Effect::Setting, breakpoints::remove),
        Tool::new("breakpoint_list", Effect::None, breakpoints::list),
        Tool::new("breakpoint_wait", Effect::None, control::wait),
        Tool::new("stacktrace_get", Effect::None, inspect::stack),
        Tool::new("variables_get", Effect::None, inspect::get_variables),
        Tool::new("variables_set", Effect::Destructive, inspect::set_variable),
        Tool::new("evaluate", Effect::Destructive, inspect::evaluate),
        Tool::new("stack_explore", Effect::None, reports::explore),
        Tool::new("exception_autopsy", Effect::None, reports::autopsy),
        Tool::new("hang_analyze", Effect::Setting, reports::hang),
        Tool::new("trace_start", Effect::Step, tracing::start),
        Tool::new("trace_get", Effect::Step, tracing::get),
        Tool::new("trace_stop", Effect::Setting, tracing::stop),
        Tool::new("process_read_output", Effect::Step, inspect::read_output),
    ]
});

type Handler = dyn Fn(&Call, &CheckedArguments) -> Lines + Send + Sync;

pub struct Tool {
    pub name: &'static str,
    effect: Effect,
    signature: LazyLock<Signature>,
    handler: Box<Handler>,
}

impl Tool {
    fn new<A: DeserializeOwned + JsonSchema + 'static>(
        name: &'static str,
        effect: Effect,
        handler: fn(&Call, A) -> Lines,
    ) -> Tool {
        let handler: Box<Handler> = Box::new(move |call, arguments| handler(call, arguments.parse()?));
        Tool { name, effect, signature: LazyLock::new(Signature::of::<A>), handler }
    }

    pub fn info(&self) -> ToolInfo {
        ToolInfo::new(self.name, &self.signature, self.effect)
    }

    pub fn run(&self, call: &Call, given: &Value) -> Lines {
        (self.handler)(call, &CheckedArguments::read(self.name, &self.signature, given)?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn hosts_without_a_debugger_know_every_name() {
        let names: Vec<&str> = super::TOOLS.iter().map(|tool| tool.name).collect();
        assert_eq!(names.join(" "), sharpscope_core::host_tools::DEBUG_NAMES);
    }
}
