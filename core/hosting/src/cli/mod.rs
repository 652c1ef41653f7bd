//! The command line: from words and environment variables to what a host has to do.

mod config;
mod flags;
mod grammar;
mod installed;
mod launcher;
mod machine;
mod numbers;
#[cfg(test)]
mod tests;
mod words;

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches};
use serde::Serialize;
use serde_json::{Value, json};
use sharpscope_core::host_tools::{ReportKind, reporter};
use sharpscope_core::{Error, ErrorCode, Phase, Progress, ToolInfo};

pub use self::config::{Client, Configuration};
pub use self::flags::Flags;
pub use self::grammar::{Agent, Init};
use self::grammar::{Cli, Command, ReportArguments};
pub use self::launcher::Launcher;
pub use self::machine::Machine;
use self::words::Words;

/// The values with which a switch's variable leaves it off.
const FALSE_WORDS: [&str; 6] = ["0", "f", "false", "n", "no", "off"];

pub struct Invocation {
    pub task: Task,
    pub flags: Flags,
}

#[derive(Debug, PartialEq)]
pub enum Task {
    Serve,
    Lsp,
    Hook,
    Init(Init),
    Call {
        tool: String,
        arguments: Value,
        json: bool,
    },
    /// A call whose typed result is `{ text, passed }`. The host prints the text, and exits with 1 unless it has passed.
    Report {
        tool: &'static str,
        arguments: Value,
    },
    Tools {
        json: bool,
    },
    Doctor {
        json: bool,
    },
    Config(Client),
    Index {
        output: OsString,
    },
    Limits {
        passes: Vec<String>,
    },
}

/// The process ends at once.
#[derive(Debug)]
pub enum Exit {
    /// Help, the version, or a mistake in the words. It knows its stream and its exit code.
    Usage(clap::Error),
    /// Printed to stderr with its code, like a failed call. The exit code is 1.
    Failed(Error),
}

/// `words` are those after the program's name.
pub fn parse(words: Vec<OsString>, machine: &dyn Machine) -> Result<Invocation, Exit> {
    let Cli { command, mut flags, .. } = read(words, machine).map_err(Exit::Usage)?;
    let task = match command {
        None => Task::Serve,
        Some(Command::Call { tool, arguments, json }) => {
            Task::Call { tool, arguments: call_arguments(arguments.as_deref()).map_err(Exit::Failed)?, json }
        }
        Some(Command::Tools { json }) => Task::Tools { json },
        Some(Command::Doctor { json }) => Task::Doctor { json },
        Some(Command::Check(given)) => {
            report(ReportKind::Check, &given, json!({ "severity": "error" }), &mut flags, machine)
        }
        Some(Command::Lint { report: given, rules }) => {
            report(ReportKind::Lint, &given, json!({ "rules": rules }), &mut flags, machine)
        }
        Some(Command::Review { range, format }) => {
            report_of(ReportKind::Review, json!({ "range": range }), &format, &mut flags)
        }
        Some(Command::Lsp { .. }) => Task::Lsp,
        Some(Command::Hook) => Task::Hook,
        Some(Command::Init(init)) => {
            if flags.toolsets.is_empty() {
                flags.toolsets.push("lean".to_owned());
            }
            Task::Init(init)
        }
        Some(Command::Config { client, path, .. }) => {
            flags.workspace = path.or(flags.workspace);
            Task::Config(client)
        }
        Some(Command::Index { output, .. }) => Task::Index { output },
        Some(Command::Limits { passes }) => Task::Limits { passes },
    };
    Ok(Invocation { task, flags })
}

/// The hook exits with 0 whatever goes wrong, even in its words: a client takes any other code for a veto.
pub fn is_hook(words: &[OsString]) -> bool {
    words.first().is_some_and(|command| command == "hook")
}

/// For an error that ends the process before any call, where a code would mean nothing.
pub fn start_failure(error: Error) -> String {
    format!("{}\nnext: {}", error.cause, error.next)
}

/// What a progress bar or a notification calls the phase.
pub fn describe(phase: Phase) -> &'static str {
    match phase {
        Phase::Solution => "Reading the solution",
        Phase::Projects => "Evaluating projects",
        _ => "Indexing files",
    }
}

/// What an MCP client is told of a load.
#[derive(Serialize)]
pub struct Notice {
    pub phase: Phase,
    pub percent: u32,
    pub message: String,
}

impl Notice {
    pub fn of(progress: Progress) -> Notice {
        let message = format!("{} ({} of {})", describe(progress.phase), progress.done, progress.total);
        Notice { phase: progress.phase, percent: progress.percent(), message }
    }
}

/// The lines of `sharpscope tools`.
pub fn catalogue(tools: &[ToolInfo], json: bool) -> Vec<String> {
    if json {
        vec![format!("{:#}", json!({ "tools": tools }))]
    } else {
        tools.iter().map(ToolInfo::to_string).collect()
    }
}

fn read(words: Vec<OsString>, machine: &dyn Machine) -> Result<Cli, clap::Error> {
    let variables = variables(machine);
    let mut grammar = Cli::command().mut_args(|flag| with_variable_in_help(flag, &variables));
    let mut words = Words::arrange(words, &grammar);
    let mut matches = match grammar.try_get_matches_from_mut(words.to_vec()) {
        Ok(matches) => matches,
        Err(error) if words.asks_for_help && error.kind() != ErrorKind::DisplayHelp => {
            grammar.try_get_matches_from_mut(["sharpscope", "--help"])?
        }
        Err(error) => return Err(error),
    };
    // clap can read variables only from the process, which a WebAssembly module lacks. So they become flags, which also
    // gives them the same checks.
    let stand_ins: Vec<OsString> = variables.iter().filter_map(|variable| variable.stand_in(&matches)).collect();
    if !stand_ins.is_empty() {
        words.add_flags(stand_ins);
        matches = grammar.try_get_matches_from_mut(words.to_vec())?;
    }
    Cli::from_arg_matches(&matches)
}

/// The environment variable of a flag: that of `--max-chars` is `SHARPSCOPE_MAX_CHARS`.
struct Variable {
    flag: Arg,
    name: String,
    value: Option<OsString>,
}

fn variables(machine: &dyn Machine) -> Vec<Variable> {
    let flags = Flags::augment_args(clap::Command::new(""));
    let variable = |flag: &Arg| {
        let name = format!("SHARPSCOPE_{}", flag.get_id().as_str().to_ascii_uppercase());
        Variable { flag: flag.clone(), value: machine.variable(&name), name }
    };
    flags.get_arguments().map(variable).collect()
}

impl Variable {
    /// The word that says the same, unless the command line has the flag itself.
    fn stand_in(&self, given: &ArgMatches) -> Option<OsString> {
        let value = self.value.as_ref()?;
        if given.value_source(self.flag.get_id().as_str()) == Some(ValueSource::CommandLine) {
            return None;
        }
        // Clients' configurations often hold empty variables. Only a list of words means something when it is empty.
        if value.is_empty() && !self.flag.is_allow_hyphen_values_set() {
            return None;
        }
        let mut word = OsString::from(format!("--{}", self.flag.get_long()?));
        if self.flag.get_action().takes_values() {
            word.push("=");
            word.push(value);
        } else if FALSE_WORDS.iter().any(|no| value.eq_ignore_ascii_case(no)) {
            return None;
        }
        Some(word)
    }
}

fn with_variable_in_help(flag: Arg, variables: &[Variable]) -> Arg {
    let Some(variable) = variables.iter().find(|variable| variable.flag.get_id() == flag.get_id()) else { return flag };
    let help = flag.get_help().cloned().unwrap_or_default();
    let value = variable.value.as_deref().unwrap_or_default();
    flag.help(format!("{help} [env: {}={}]", variable.name, value.display()))
}

fn call_arguments(json: Option<&str>) -> Result<Value, Error> {
    serde_json::from_str(json.unwrap_or("{}")).map_err(|error| {
        let next = "pass one JSON object in quotes, such as '{\"folderPath\": \"src\"}'";
        Error::new(ErrorCode::InvalidArgs, format!("the arguments are not valid JSON: {error}"), next)
    })
}

fn report(
    kind: ReportKind,
    given: &ReportArguments,
    mut arguments: Value,
    flags: &mut Flags,
    machine: &dyn Machine,
) -> Task {
    arguments["path"] = json!(given.path.as_deref().map(|path| machine::absolute(machine, path)));
    if let Some(severity) = &given.severity {
        arguments["severity"] = json!(severity);
    }
    report_of(kind, arguments, &given.format, flags)
}

/// Given a `format`, `core` renders the whole report. Only the toolset of the tool that answers is switched on.
fn report_of(kind: ReportKind, mut arguments: Value, format: &str, flags: &mut Flags) -> Task {
    let reporter = reporter(kind);
    flags.toolsets = vec![reporter.toolset.to_owned()];
    arguments["format"] = json!(format);
    arguments["limit"] = json!(0);
    Task::Report { tool: reporter.tool, arguments }
}
