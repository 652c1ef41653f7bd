//! The list of the tools.

use sharpscope_core::host_tools::{Effect, Parameter, Shape};

use super::{Call, Lines, breakpoints, control, inspect, reports, start, tracing};

pub struct Tool {
    pub name: &'static str,
    pub effect: Effect,
    pub handler: fn(&Call) -> Lines,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
}

const fn tool(
    name: &'static str,
    effect: Effect,
    handler: fn(&Call) -> Lines,
    description: &'static str,
    parameters: &'static [Parameter],
) -> Tool {
    Tool { name, effect, handler, description, parameters }
}

const fn text(name: &'static str, description: &'static str) -> Parameter {
    Parameter::optional(name, Shape::Text, description)
}

const fn count(name: &'static str, description: &'static str) -> Parameter {
    Parameter::optional(name, Shape::Count, description)
}

const fn flag(name: &'static str, description: &'static str) -> Parameter {
    Parameter::optional(name, Shape::Flag, description)
}

const fn required(parameter: Parameter) -> Parameter {
    Parameter { is_required: true, ..parameter }
}

const THREAD: Parameter = count("threadId", "Default: the thread that stopped.");
const FRAME: Parameter = count("frameId", "From this stop. Default: the innermost frame with source.");
const CONDITION: Parameter = text("condition", "Only when this C# expression is true.");
const HITS: Parameter = text("hitCondition", "Only on these hits: 5, >5, >=5, <5, <=5 or %5.");

#[rustfmt::skip]
pub static TOOLS: [Tool; 26] = [
    tool("debug_launch", Effect::Destructive, start::launch,
        "Starts a .NET program under the debugger. Set breakpoints first to catch its start. Then breakpoint_wait, or trace_start and trace_get.",
        &[required(text("program", "A project, by name or path, which is built first; or a built .dll.")),
            Parameter::optional("args", Shape::List, "The program's arguments."),
            text("cwd", "Default: the folder of the project or program."),
            Parameter::optional("env", Shape::Map, "Environment variables, over those of launchSettings.json."),
            flag("stopAtEntry", "Stop at the first line of Main.")]),
    tool("debug_attach", Effect::Step, start::attach,
        "Attaches to a running .NET process, which is left running afterwards.",
        &[required(count("processId", "Of a process of this user."))]),
    tool("debug_state", Effect::None, start::state,
        "Whether a program is running, stopped or gone, and what to call next.", &[]),
    tool("debug_disconnect", Effect::Destructive, start::disconnect,
        "Ends a launched program, or detaches from an attached one. Breakpoints are kept.", &[]),
    tool("debug_continue", Effect::Step, control::resume,
        "Lets all threads run, and returns at once. Then call breakpoint_wait.", &[THREAD]),
    tool("debug_pause", Effect::Setting, control::pause,
        "Stops all threads, and shows one.", &[count("threadId", "Default: the first.")]),
    tool("debug_step", Effect::Step, control::step,
        "Takes one step, and shows where it ended, with the locals.",
        &[required(text("kind", "in, over or out.")), THREAD, count("waitTimeoutSeconds", "Default 10.")]),
    tool("threads_list", Effect::None, inspect::list_threads, "The program's threads, with their ids.", &[]),
    tool("breakpoint_set", Effect::Setting, breakpoints::set_line,
        "Sets a breakpoint on a line, before or during a run. It replaces one on the same line.",
        &[required(text("sourcePath", "A source file.")), required(count("line", "1-based.")), CONDITION, HITS,
            text("logMessage", "Print this instead of stopping. {x} is the value of x.")]),
    tool("breakpoint_set_function", Effect::Setting, breakpoints::set_function,
        "Sets a breakpoint at the start of a method, async or not. An interface method means all its implementations.",
        &[required(text("functionName", "Any symbol selector, such as Type.Method or Type.Method(int).")), CONDITION, HITS]),
    tool("breakpoint_set_exception", Effect::Setting, breakpoints::set_exception,
        "Chooses which exceptions stop the program. An unhandled one always does.",
        &[Parameter::required("filters", Shape::List, "all, user-unhandled, both, or empty for neither.")]),
    tool("breakpoint_set_data", Effect::Step, breakpoints::set_data,
        "Stops when a variable is accessed, if the adapter can. netcoredbg cannot: use a condition.",
        &[required(count("variablesReference", "Of its container, from variables_get.")), required(text("name", "The variable's.")),
            text("accessType", "read, write (default) or readWrite.")]),
    tool("breakpoint_remove", Effect::Setting, breakpoints::remove,
        "Removes a breakpoint.", &[required(text("id", "From breakpoint_list, or all."))]),
    tool("breakpoint_list", Effect::None, breakpoints::list,
        "Each breakpoint, whether it is bound, and its hits.", &[]),
    tool("breakpoint_wait", Effect::None, control::wait,
        "Waits until the program stops or exits. Shows the reason, top frame, source, locals and recent output.",
        &[count("timeoutSeconds", "Default 30.")]),
    tool("stacktrace_get", Effect::None, inspect::stack,
        "A thread's frames with their ids, innermost first. Async methods go by their own names.",
        &[THREAD, count("startFrame", "How many to skip."), count("levels", "Default 50; 0 for all."),
            flag("raw", "Every frame, as the runtime names it.")]),
    tool("variables_get", Effect::None, inspect::get_variables,
        "A frame's arguments and locals. Going deeper runs property getters.",
        &[FRAME, count("depth", "Default 1."), count("maxChildren", "For each object. Default 50.")]),
    tool("variables_set", Effect::Destructive, inspect::set_variable,
        "Assigns a variable, field or property, and shows its new value.",
        &[required(text("expression", "What to assign.")), required(text("value", "A C# expression; quote a string.")), FRAME]),
    tool("evaluate", Effect::Destructive, inspect::evaluate,
        "Evaluates a C# expression in the program, and shows its members. No lambdas, casts, new or ?:.",
        &[required(text("expression", "It may call methods.")), FRAME]),
    tool("stack_explore", Effect::None, reports::explore,
        "The call chain as a tree, outermost first, with each frame's locals.",
        &[THREAD, count("maxFrames", "Default 10."), count("maxLocalsPerFrame", "Default 10.")]),
    tool("exception_autopsy", Effect::None, reports::autopsy,
        "At a stop for an exception: its type, inner exceptions, frames, and the locals and source at the throw.",
        &[THREAD, count("frameCount", "Default 10.")]),
    tool("hang_analyze", Effect::Setting, reports::hang,
        "Pauses, and classes each thread by what it waits on: monitor, wait handle, semaphore, task, join, sleep or await.",
        &[count("topFramesPerThread", "Default 5.")]),
    tool("trace_start", Effect::Step, tracing::start,
        "Records each call of some methods with its arguments, and lets the program run on. Read it with trace_get.",
        &[Parameter::required("methods", Shape::List, "Symbol selectors. A type means all its methods."),
            count("depth", "Also trace their callees, this many calls down. Default 0."),
            flag("captureStack", "Indent each call under its traced callers. Default true."),
            flag("captureLocals", "Show arguments. Default true."),
            flag("includeExceptions", "Record each throw. Default true.")]),
    tool("trace_get", Effect::Step, tracing::get,
        "The trace's events since the last read: → is a call, ⚠ an exception, and each -- a traced caller.",
        &[count("maxEvents", "Default: a page; 0 for all.")]),
    tool("trace_stop", Effect::Setting, tracing::stop,
        "Stops tracing. Unread events and your breakpoints stay.", &[]),
    tool("process_read_output", Effect::Step, inspect::read_output,
        "What the program has printed since the last read.",
        &[text("category", "stdout, stderr, or console for log messages. Default: all."),
            count("maxLines", "Default: a page; 0 for all.")]),
];

#[cfg(test)]
mod tests {
    #[test]
    fn hosts_without_a_debugger_know_every_name() {
        assert_eq!(super::TOOLS.each_ref().map(|tool| tool.name).join(" "), sharpscope_core::host_tools::DEBUG_NAMES);
    }
}
