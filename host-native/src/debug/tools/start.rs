//! `debug_launch`, `debug_attach`, `debug_state` and `debug_disconnect`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, json};
use sharpscope_core::host_tools::{filled, given};
use sharpscope_core::{Error, ErrorCode};

use super::{Call, Lines, breakpoints, control, invalid, tracing};
use crate::debug::index::Found;
use crate::debug::run::{self, Start};
use crate::debug::state::Phase;
use crate::debug::text::counted;
use crate::debug::{adapter, find_adapter, framework, project};

const ENTRY_WAIT: Duration = Duration::from_secs(30);

fn check_free(call: &Call) -> Result<(), Error> {
    let state = call.shared.state();
    let cause = format!("a program is being debugged already ({})", state.run.origin);
    if state.is_live() { Err(Error::new(ErrorCode::Conflict, cause, "call debug_disconnect first")) } else { Ok(()) }
}

fn begin(call: &Call, start: Start) -> Result<(), Error> {
    let command = adapter::command(&find_adapter()?, call.debugger.dotnet_root.as_deref());
    let _turn = call.shared.turn();
    check_free(call)?;
    run::end(call.shared);
    // The code may have moved since they were set.
    breakpoints::resolve_again(call);
    tracing::resolve_again(call);
    run::begin(call.shared, command, start, call.limit)
}

/// Starts a .NET program under the debugger. Set breakpoints first to catch its start. Then breakpoint_wait, or
/// trace_start and trace_get.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    /// A project, by name or path, which is built first; or a built .dll.
    program: String,
    /// The program's arguments.
    #[serde(default)]
    args: Vec<String>,
    /// Default: the folder of the project or program.
    cwd: Option<String>,
    /// Environment variables, over those of launchSettings.json.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// Stop at the first line of Main.
    #[serde(default)]
    stop_at_entry: bool,
    /// Of a project with several, such as net8.0. Default: the newest that can run here.
    framework: Option<String>,
}

/// The server's, with the framework to build.
fn build_properties(call: &Call, project: &Found, given: Option<&str>) -> Result<Vec<(String, String)>, Error> {
    let mut properties = project.properties.clone();
    let preferred = properties.extract_if(.., |(name, _)| name.eq_ignore_ascii_case(project::TARGET_FRAMEWORK)).last();
    let chosen = match &project.frameworks[..] {
        // It is not in the solution, so MSBuild must judge.
        [] => given,
        [_] if !project.is_multi_targeted && given.is_none() => None,
        all => {
            let installed = framework::installed(call.debugger.dotnet_root.as_deref());
            Some(framework::choose(all, given, preferred.as_ref().map(|(_, moniker)| moniker.as_str()), &installed)?)
        }
    };
    properties.extend(chosen.map(|moniker| (project::TARGET_FRAMEWORK.to_owned(), moniker.to_owned())));
    Ok(properties)
}

pub fn launch(call: &Call, arguments: Launch) -> Lines {
    let index = call.index;
    let program = filled("program", &arguments.program)?;
    check_free(call)?;
    let cwd = given(&arguments.cwd).map(|folder| index.path("cwd", folder)).transpose()?;
    let named = index.project(program)?;
    let path = match &named.path {
        Some(path) => path.clone(),
        // netcoredbg reports success for a file that does not exist.
        None => index.path("program", program)?,
    };
    let folder = Path::new(&path).parent().unwrap_or(Path::new(&path)).display().to_string();
    let mut env = Map::new();
    let program = if named.path.is_some() || path.ends_with("proj") {
        let properties = build_properties(call, &named, given(&arguments.framework))?;
        // Before the build, which takes long.
        find_adapter()?;
        let settings = index.lines(&format!("{folder}/Properties/launchSettings.json")).join("\n");
        if !settings.trim().is_empty() {
            env = project::environment(&settings)?;
        }
        project::build(call.debugger.dotnet_root.as_deref(), Path::new(&path), &properties, call.limit)?
    } else if given(&arguments.framework).is_some() {
        return Err(invalid("framework is given, but program is already built", "pass the project, or drop framework"));
    } else {
        project::assembly(path)?
    };
    env.extend(arguments.env.into_iter().map(|(name, value)| (name, value.into())));
    let request = json!({
        "program": program, "args": arguments.args, "cwd": cwd.unwrap_or(folder),
        "env": env, "stopAtEntry": arguments.stop_at_entry, "justMyCode": true, "console": "internalConsole",
    });
    let origin = format!("launched {}", index.relative(&program));
    begin(call, Start { request: "launch", arguments: request, origin, built: project::built_at(&program) })?;
    if arguments.stop_at_entry { control::report_next_stop(call, ENTRY_WAIT) } else { state(call, GetState {}) }
}

/// Attaches to a running .NET process, which is left running afterwards.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attach {
    /// Of a process of this user.
    process_id: usize,
}

pub fn attach(call: &Call, arguments: Attach) -> Lines {
    let id = arguments.process_id;
    if id == 0 || id == std::process::id() as usize {
        return Err(invalid(format!("{id} is not the id of a .NET process"), "pass the id of the program to debug"));
    }
    #[cfg(unix)]
    {
        use rustix::process::{Pid, test_kill_process};
        let found = i32::try_from(id).ok().and_then(Pid::from_raw).map(test_kill_process);
        found.unwrap_or(Err(rustix::io::Errno::SRCH)).map_err(|error| {
            let cause = format!("the process {id} cannot be reached: {error}");
            Error::new(ErrorCode::NotFound, cause, "pass the id of a running process of this user")
        })?;
    }
    let origin = "attached".to_owned();
    let built = Some(SystemTime::now());
    begin(call, Start { request: "attach", arguments: json!({ "processId": id }), origin, built })
        .map_err(|error| explain_refusal(id, error))?;
    state(call, GetState {})
}

/// netcoredbg answers with a bare error number where the runtime's pipe is not in the temporary folder.
fn explain_refusal(process: usize, error: Error) -> Error {
    let folder = std::env::temp_dir();
    let pipe = format!("clr-debug-pipe-{process}-");
    let mut files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
    let has_pipe = files.any(|file| file.file_name().to_string_lossy().starts_with(&pipe));
    if cfg!(windows) || has_pipe || error.code != ErrorCode::InvalidArgs {
        return error;
    }
    invalid(
        format!("the process {process} has no .NET debugging pipe in {}, and {}", folder.display(), error.cause),
        "pass the id of a .NET program that has this TMPDIR, and does not set DOTNET_EnableDiagnostics=0",
    )
}

/// Whether a program is running, stopped or gone, and what to call next.
#[derive(Deserialize, JsonSchema)]
pub struct GetState {}

pub fn state(call: &Call, _: GetState) -> Lines {
    let state = call.shared.state();
    let run = &state.run;
    let (phase, next) = match &state.phase {
        Phase::Idle => ("idle".to_owned(), "debug_launch or debug_attach"),
        Phase::Running => ("running".to_owned(), "breakpoint_wait, process_read_output or debug_pause"),
        Phase::Stopped(stop) => (
            format!("stopped ({}, thread {})", stop.reason, stop.thread),
            "variables_get, debug_step or debug_continue",
        ),
        Phase::Exited => (control::exited(run.exit_code), "process_read_output or debug_launch"),
        Phase::Lost(cause) => (format!("idle, since {cause}"), "debug_launch or debug_attach"),
    };
    let mut lines = vec![format!("state : {phase}")];
    if state.is_live() {
        let process = run.process.map(|id| format!(", process {id}")).unwrap_or_default();
        lines.push(format!("program : {}{process}", run.origin));
    }
    if !state.breakpoints.by_id.is_empty() {
        lines.push(format!("breakpoints : {}", state.breakpoints.by_id.len()));
    }
    if let Some(plan) = &state.trace.plan {
        lines.push(format!("trace : {}; {}", plan.methods.join(", "), counted(state.trace.unread(), "unread event")));
    }
    lines.push(format!("next : {next}"));
    Ok(lines)
}

/// Ends a launched program, or detaches from an attached one. Breakpoints are kept.
#[derive(Deserialize, JsonSchema)]
pub struct Disconnect {}

/// It does not wait for its turn, so it ends a call that hangs on the adapter, too.
pub fn disconnect(call: &Call, _: Disconnect) -> Lines {
    let outcome = match &*call.shared.state() {
        state if !state.is_live() => "no program was being debugged",
        state if state.run.is_attached => "the program is left running",
        _ => "the program was ended",
    };
    run::end(call.shared);
    Ok(vec![format!("state : idle; {outcome}")])
}
