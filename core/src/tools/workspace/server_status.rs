//! `server_status`.

use std::fmt::Display;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{counted, lock};
use crate::error::Halt;
use crate::ide::health;
use crate::tools::call::SessionContext;
use crate::tools::doctor::{ProblemReport, problems};
use crate::tools::incident_report;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;
use crate::workspace::{Load, Progress, State, View, Workspace};

pub fn tool() -> Tool {
    Tool::session(Toolset::WORKSPACE, "server_status", run).wanting_host_facts()
}

/// Gives the server's state, load progress, warnings and toolsets. Use it when an answer is late or incomplete.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// List each warning.
    #[serde(default)]
    detail: bool,
    /// An open solution.
    workspace: Option<String>,
}

fn run(context: &mut SessionContext, arguments: Arguments) -> Result<ServerStatus, Halt> {
    let workspace = match context.chosen() {
        Ok(workspace) => workspace,
        // That no solution is open is a state to report, but a wrong name is the caller's mistake.
        Err(error) if arguments.workspace.is_some() => return Err(error.into()),
        Err(error) => {
            return Ok(ServerStatus { state: NO_SOLUTION, failure: Some(error.to_string()), ..of_host(context, None) });
        }
    };
    let standing = standing(context, &workspace)?;
    let mut status = of_host(context, Some(&workspace));
    // The tool for these is in a toolset that may be off, and a restart would lose them.
    let host = lock(&context.workspaces.host).clone();
    for incident in &host.incidents {
        let report = incident_report(incident, host.name.as_deref()).replace('\n', "\n  ");
        let text = if arguments.detail { format!("its report:\n  {report}") } else { "detail has a report".to_owned() };
        status.internal_errors.push(format!("{}; {text}", incident.reference));
    }
    Ok(match standing {
        Standing::Loading(progress) => ServerStatus { state: "loading", percent: Some(progress.percent()), ..status },
        Standing::Failed(failure) => ServerStatus { state: NO_SOLUTION, failure: Some(failure), ..status },
        Standing::Ready(View { snapshot, .. }) => {
            let size = health::solution_size(&snapshot);
            ServerStatus {
                state: "ready",
                snapshot: Some(snapshot.token()),
                projects: size.projects,
                files: size.files,
                types: size.types,
                also_found: snapshot.site.other_solutions.iter().map(|path| path.to_string()).collect(),
                warning_count: snapshot.set.problems.len(),
                warnings: if arguments.detail { problems(&snapshot) } else { Vec::new() },
                ..status
            }
        }
    })
}

const NO_SOLUTION: &str = "no solution";

enum Standing {
    Ready(View),
    Loading(Progress),
    Failed(String),
}

/// It catches up like any call, but never waits for a load that another has begun.
fn standing(context: &mut SessionContext, workspace: &Arc<Workspace>) -> Result<Standing, Halt> {
    let state = workspace.state();
    let others_progress = if context.is_loading() { None } else { workspace.progress() };
    Ok(match (state, others_progress) {
        (State::Fresh(view), _) => Standing::Ready(view),
        (State::Awaited, progress) => Standing::Loading(progress.unwrap_or(Progress::START)),
        (State::Behind, Some(progress)) => Standing::Loading(progress),
        (State::Behind, None) => match context.load(|_| Ok(Load::catching_up(workspace))) {
            Ok((_, view)) => Standing::Ready(view),
            Err(Halt::Failed(error)) => Standing::Failed(error.to_string()),
            Err(Halt::Pending) => return Err(Halt::Pending),
        },
    })
}

/// All that does not depend on a snapshot.
fn of_host(context: &SessionContext, workspace: Option<&Workspace>) -> ServerStatus {
    let workspaces = context.workspaces;
    let host = lock(&workspaces.host).clone();
    let budget = &workspaces.config.budget;
    let megabytes = |bytes: u64| bytes.div_ceil(1 << 20) as u32;
    let solution = workspace.and_then(Workspace::path);
    let open = workspaces.all().into_iter().filter_map(|workspace| workspace.path());
    let mut status = ServerStatus {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        host: host.name,
        also_open: open.filter(|path| Some(path) != solution.as_ref()).map(|path| path.to_string()).collect(),
        solution: solution.map(|path| path.to_string()),
        freshness: host.freshness,
        programs: host.programs,
        transaction: workspaces.staging.transaction().map(|open| open.current),
        memory_mb: host.memory_bytes.map(megabytes),
        cache_mb: megabytes(budget.used() as u64),
        cache_limit_mb: megabytes(budget.limit as u64),
        ..ServerStatus::default()
    };
    for toolset in Toolset::all() {
        let list = if context.toolsets.contains(&toolset) { &mut status.toolsets } else { &mut status.toolsets_off };
        list.push(toolset.name().to_owned());
    }
    if context.toolsets.contains(&Toolset::LEAN) {
        status.toolsets.push(Toolset::LEAN.name().to_owned());
    }
    if let Some(store) = context.store {
        let root = match workspace.and_then(Workspace::last_view) {
            Some(view) => view.snapshot.site.reach.root().clone(),
            None => workspaces.base(),
        };
        status.recovery = store.recoveries(root.as_str());
        status.instances = store.instances(root.as_str());
    }
    status
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ServerStatus {
    version: String,
    host: Option<String>,
    /// `ready`, `loading`, or `no solution`.
    state: &'static str,
    /// Of a load that is running.
    percent: Option<u32>,
    /// Why no solution is open, and what to do about it.
    failure: Option<String>,
    solution: Option<String>,
    /// The same for the same code.
    snapshot: Option<String>,
    projects: usize,
    files: usize,
    types: usize,
    also_open: Vec<String>,
    /// Solutions that were as near as the one chosen.
    also_found: Vec<String>,
    freshness: Option<String>,
    memory_mb: Option<u32>,
    cache_mb: u32,
    cache_limit_mb: u32,
    warning_count: usize,
    /// Only with `detail`.
    warnings: Vec<ProblemReport>,
    toolsets: Vec<String>,
    toolsets_off: Vec<String>,
    /// The outside programs that may start, each with where it is; absent without `--trust`.
    programs: Option<Vec<String>>,
    /// The steps of the open transaction.
    transaction: Option<usize>,
    /// What became of interrupted commits.
    recovery: Vec<String>,
    /// The other servers that are running on this workspace.
    instances: Vec<String>,
    /// Their references, and with `detail` their reports.
    internal_errors: Vec<String>,
}

/// Lines of the form `label : value`.
#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    fn add(&mut self, label: &str, value: impl Display) {
        self.0.push(format!("{label} : {value}"));
    }

    fn add_each<'a>(&mut self, label: &str, values: impl IntoIterator<Item = &'a String>) {
        for value in values {
            self.add(label, value);
        }
    }
}

impl Output for ServerStatus {
    fn blocks(&self) -> Vec<String> {
        let mut lines = Lines::default();
        lines.add("version", &self.version);
        lines.add_each("host", &self.host);
        match self.percent {
            Some(percent) => lines.add("state", format!("{} ({percent}%)", self.state)),
            None => lines.add("state", self.state),
        }
        lines.add_each("failure", &self.failure);
        lines.add_each("solution", &self.solution);
        lines.add_each("also open", &self.also_open);
        lines.add_each("also found", &self.also_found);
        lines.add_each("snapshot", &self.snapshot);
        if let Some(steps) = self.transaction {
            lines.add("transaction", format!("open, with {}", counted(steps, "step")));
        }
        lines.add_each("recovery", &self.recovery);
        lines.add_each("other instance", &self.instances);
        lines.add_each("internal error", &self.internal_errors);
        if self.snapshot.is_some() {
            let sizes = [counted(self.projects, "project"), counted(self.files, "file"), counted(self.types, "type")];
            lines.add("indexed", sizes.join(", "));
        }
        lines.add_each("freshness", &self.freshness);
        let total = self.memory_mb.map(|total| format!("{total} MB; ")).unwrap_or_default();
        lines.add("memory", format!("{total}cache {} MB of {} MB", self.cache_mb, self.cache_limit_mb));
        lines.add("toolsets", self.toolsets.join(", "));
        if !self.toolsets_off.is_empty() {
            lines.add("toolsets off", format!("{}; add them to --toolsets", self.toolsets_off.join(", ")));
        }
        match &self.programs {
            Some(programs) => {
                lines.add("trust", "on");
                lines.add_each("program", programs);
            }
            None => lines.add("trust", "off; --trust lets the native binary run the compiler"),
        }
        let hint = if self.warnings.len() < self.warning_count { "; project_health explains them" } else { "" };
        lines.add("warnings", format!("{}{hint}", self.warning_count));
        lines.0.extend(self.warnings.iter().map(|warning| format!("  {warning}")));
        vec![lines.0.join("\n")]
    }
}
