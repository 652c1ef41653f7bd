//! The command line, read for Node. Whatever needs no workspace is answered here.

use std::ffi::{OsStr, OsString};

use serde::Serialize;
use serde_json::Value;
use sharpscope_core::{Error, ErrorCode, Options, Session, ToolInfo};
use sharpscope_hosting::cli::{self, Exit, Invocation, Machine, Task, start_failure};
use sharpscope_hosting::log::Destination;
use sharpscope_hosting::watch::Freshness;
use wasm_bindgen::prelude::*;

use super::to_json;
use crate::allocator;

#[wasm_bindgen]
extern "C" {
    /// `machine` in `npm/src/cli/machine.ts`.
    pub type JsMachine;
    #[wasm_bindgen(method, getter, js_name = os)]
    fn os_name(this: &JsMachine) -> String;
    #[wasm_bindgen(method, getter)]
    fn program(this: &JsMachine) -> String;
    #[wasm_bindgen(method, getter)]
    fn script(this: &JsMachine) -> String;
    #[wasm_bindgen(method, getter, js_name = nativePackage)]
    fn native_package(this: &JsMachine) -> String;
    #[wasm_bindgen(method, js_name = variable)]
    fn read_variable(this: &JsMachine, name: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = homeFolder)]
    fn home(this: &JsMachine) -> Option<String>;
    #[wasm_bindgen(method, js_name = absolute)]
    fn resolve(this: &JsMachine, path: &str) -> String;
    #[wasm_bindgen(method, js_name = exists)]
    fn path_exists(this: &JsMachine, path: &str) -> bool;
    #[wasm_bindgen(method, js_name = isFolder)]
    fn path_is_folder(this: &JsMachine, path: &str) -> bool;
    #[wasm_bindgen(method, js_name = read)]
    fn read_file(this: &JsMachine, path: &str) -> Option<Vec<u8>>;
}

impl Machine for JsMachine {
    fn os(&self) -> String {
        self.os_name()
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        self.read_variable(name).map(OsString::from)
    }

    fn home_folder(&self) -> Option<OsString> {
        self.home().map(OsString::from)
    }

    fn absolute(&self, path: &OsStr) -> String {
        self.resolve(&path.to_string_lossy())
    }

    fn exists(&self, path: &OsStr) -> bool {
        self.path_exists(&path.to_string_lossy())
    }

    fn is_folder(&self, path: &OsStr) -> bool {
        self.path_is_folder(&path.to_string_lossy())
    }

    fn read(&self, path: &OsStr) -> Option<Vec<u8>> {
        self.read_file(&path.to_string_lossy())
    }

    fn split_paths(&self, list: &OsStr) -> Vec<OsString> {
        let separator = if self.os() == "windows" { ';' } else { ':' };
        list.to_string_lossy().split(separator).map(OsString::from).collect()
    }
}

/// `Plan` in `npm/src/cli/plan.ts`.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Plan {
    Exit { code: i32, stdout: String, stderr: String },
    Serve { setup: Setup, tools: Vec<ToolInfo>, instructions: &'static str, version: &'static str },
    Call { setup: Setup, tool: String, args: Value, is_typed: bool },
    Report { setup: Setup, tool: &'static str, args: Value },
    Doctor { setup: Setup, is_typed: bool },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Setup {
    options: Options,
    freshness: Freshness,
    timeout_seconds: Option<f64>,
    /// `-` for stderr.
    log_file: Option<String>,
}

/// Returns a plan, as JSON.
#[wasm_bindgen(js_name = readCommandLine)]
pub fn read_command_line(words: Vec<String>, machine: &JsMachine) -> String {
    allocator::grow_ahead();
    let words = Vec::from_iter(words.into_iter().map(OsString::from));
    let is_hook = cli::is_hook(&words);
    let mut plan = match cli::parse(words, machine) {
        Ok(invocation) => plan(invocation, machine).unwrap_or_else(|error| failure(start_failure(error))),
        Err(Exit::Failed(error)) => failure(error.to_string()),
        Err(Exit::Usage(usage)) if usage.use_stderr() => {
            Plan::Exit { code: usage.exit_code(), stdout: String::new(), stderr: usage.to_string() }
        }
        Err(Exit::Usage(help)) => Plan::Exit { code: 0, stdout: help.to_string(), stderr: String::new() },
    };
    if is_hook && let Plan::Exit { code, .. } = &mut plan {
        *code = 0;
    }
    to_json(&plan)
}

fn plan(Invocation { task, flags }: Invocation, machine: &JsMachine) -> Result<Plan, Error> {
    if let Some(flag) = flags.native_only() {
        return Err(needs_native(flag, ", or drop the flag", machine));
    }
    let setup = |freshness| Setup {
        options: flags.options(&[], machine),
        freshness,
        timeout_seconds: flags.timeout().map(|timeout| timeout.as_secs_f64()),
        log_file: flags.log_destination().map(|destination| match destination {
            Destination::Stderr => "-".to_owned(),
            Destination::File(path) => path.display().to_string(),
        }),
    };
    // A command answers once, so there is nothing to watch for.
    let once = || setup(Freshness::Fixed);
    Ok(match task {
        Task::Serve => {
            let setup = setup(flags.freshness());
            let session = Session::new(&setup.options)?;
            Plan::Serve {
                setup,
                tools: session.tools(),
                instructions: session.instructions(),
                version: env!("CARGO_PKG_VERSION"),
            }
        }
        Task::Call { tool, arguments, json } => Plan::Call { setup: once(), tool, args: arguments, is_typed: json },
        Task::Report { tool, arguments } => Plan::Report { setup: once(), tool, args: arguments },
        Task::Doctor { json } => Plan::Doctor { setup: once(), is_typed: json },
        Task::Tools { json } => {
            let lines = cli::catalogue(&Session::new(&once().options)?.tools(), json);
            let stdout = lines.into_iter().map(|line| line + "\n").collect();
            Plan::Exit { code: 0, stdout, stderr: String::new() }
        }
        Task::Config(client) => {
            let configuration = client.configuration(&machine.program(), Some(machine.script()), &flags, machine);
            Plan::Exit { code: 0, stdout: configuration.text + "\n", stderr: configuration.advice + "\n" }
        }
        Task::Index { .. } => return Err(needs_native("index", "", machine)),
        Task::Limits { .. } => return Err(needs_native("limits", "", machine)),
        Task::Lsp => return Err(needs_native("lsp", "", machine)),
        Task::Hook => return Err(needs_native("hook", "", machine)),
        Task::Init(_) => return Err(needs_native("init", "", machine)),
    })
}

fn failure(text: String) -> Plan {
    Plan::Exit { code: 1, stdout: String::new(), stderr: text + "\n" }
}

fn needs_native(what: &str, other_remedy: &str, machine: &JsMachine) -> Error {
    let cause = format!("{what} needs the native binary, and this is the WebAssembly module in Node");
    let next = format!("install {} and unset SHARPSCOPE_HOST{other_remedy}", machine.native_package());
    Error::new(ErrorCode::Unavailable, cause, next)
}
