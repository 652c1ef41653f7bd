//! `debug_launch`, `debug_attach`, `debug_state` and `debug_disconnect`.

use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::{Map, json};
use sharpscope_core::{Error, ErrorCode};

use super::{Call, Lines, breakpoints, control, invalid, tracing};
use crate::debug::run::{self, Start};
use crate::debug::state::Phase;
use crate::debug::text::counted;
use crate::debug::{adapter, find_adapter, project};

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

pub fn launch(call: &Call) -> Lines {
    let (index, given) = (call.index, call.arguments.filled("program")?);
    check_free(call)?;
    let cwd = call.arguments.given("cwd").map(|folder| index.path("cwd", folder)).transpose()?;
    let named = index.project(given)?;
    // netcoredbg reports success for a file that does not exist.
    let path = named.path.clone().map_or_else(|| index.path("program", given), Ok)?;
    let folder = Path::new(&path).parent().unwrap_or(Path::new(&path)).display().to_string();
    let (program, mut env) = match named.path.is_some() || path.ends_with("proj") {
        true => {
            // Before the build, which takes long.
            find_adapter()?;
            let settings = index.lines(&format!("{folder}/Properties/launchSettings.json")).join("\n");
            let env = if settings.trim().is_empty() { Map::new() } else { project::environment(&settings)? };
            (
                project::build(call.debugger.dotnet_root.as_deref(), Path::new(&path), &named.properties, call.limit)?,
                env,
            )
        }
        false => (project::assembly(path)?, Map::new()),
    };
    env.extend(call.arguments.map("env"));
    let stops_at_entry = call.arguments.flag("stopAtEntry").unwrap_or(false);
    let arguments = json!({
        "program": program, "args": call.arguments.list("args").unwrap_or_default(), "cwd": cwd.unwrap_or(folder),
        "env": env, "stopAtEntry": stops_at_entry, "justMyCode": true, "console": "internalConsole",
    });
    let (origin, built) = (format!("launched {}", index.relative(&program)), project::built_at(&program));
    begin(call, Start { request: "launch", arguments, origin, built })?;
    if stops_at_entry { control::report_next_stop(call, ENTRY_WAIT) } else { state(call) }
}

pub fn attach(call: &Call) -> Lines {
    let id = call.arguments.count("processId").unwrap_or(0);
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
    let (origin, built) = ("attached".to_owned(), Some(SystemTime::now()));
    begin(call, Start { request: "attach", arguments: json!({ "processId": id }), origin, built })
        .map_err(|error| explain_refusal(id, error))?;
    state(call)
}

/// netcoredbg answers with a bare error number where the runtime's pipe is not in the temporary folder.
fn explain_refusal(process: usize, error: Error) -> Error {
    let (folder, pipe) = (std::env::temp_dir(), format!("clr-debug-pipe-{process}-"));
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

pub fn state(call: &Call) -> Lines {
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
    let process = run.process.map(|id| format!(", process {id}")).unwrap_or_default();
    lines.extend(state.is_live().then(|| format!("program : {}{process}", run.origin)));
    lines.extend(
        Some(state.breakpoints.by_id.len()).filter(|&count| count > 0).map(|count| format!("breakpoints : {count}")),
    );
    let unread = counted(state.trace.unread(), "unread event");
    lines.extend(state.trace.plan.as_ref().map(|plan| format!("trace : {}; {unread}", plan.methods.join(", "))));
    lines.push(format!("next : {next}"));
    Ok(lines)
}

/// It does not wait for its turn, so it ends a call that hangs on the adapter, too.
pub fn disconnect(call: &Call) -> Lines {
    let outcome = match &*call.shared.state() {
        state if !state.is_live() => "no program was being debugged",
        state if state.run.is_attached => "the program is left running",
        _ => "the program was ended",
    };
    run::end(call.shared);
    Ok(vec![format!("state : idle; {outcome}")])
}
