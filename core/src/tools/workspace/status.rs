//! `server_status`.

use serde::Serialize;

use crate::base::{counted, lock};
use crate::error::Halt;
use crate::ide;
use crate::tools::call::SessionContext;
use crate::tools::doctor::{ProblemReport, problems};
use crate::tools::registry::{TOOLS, Toolset};
use crate::tools::render::Output;
use crate::workspace::{Load, Progress, State, View};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ServerStatus {
    version: String,
    host: Option<String>,
    /// `ready`, `loading`, or `no solution`.
    state: String,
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
}

enum Standing {
    Ready(View),
    Loading(Progress),
    Failed(String),
}

/// It catches up like any call, but never waits for a load that another has begun.
fn standing(context: &mut SessionContext) -> Result<Standing, Halt> {
    let workspace = match context.chosen() {
        Err(error) if context.arguments.text("workspace").is_none() => return Ok(Standing::Failed(error.to_string())),
        chosen => chosen?,
    };
    Ok(match (workspace.state(), workspace.progress().filter(|_| !context.is_loading())) {
        (State::Fresh(view), _) => Standing::Ready(view),
        (State::Awaited, progress) => Standing::Loading(progress.unwrap_or(Progress::START)),
        (State::Behind, Some(progress)) => Standing::Loading(progress),
        (State::Behind, None) => match context.load(|_| Ok(Load::catching_up(&workspace))) {
            Ok((_, view)) => Standing::Ready(view),
            Err(Halt::Failed(error)) => Standing::Failed(error.to_string()),
            Err(pending) => return Err(pending),
        },
    })
}

pub fn get(context: &mut SessionContext) -> Result<ServerStatus, Halt> {
    let standing = standing(context)?;
    let (host, budget) = (lock(&context.workspaces.host).clone(), &context.workspaces.config.budget);
    let megabytes = |bytes: u64| bytes.div_ceil(1 << 20) as u32;
    let offered = Toolset::all().filter(|set| *set == Toolset::DEBUG || TOOLS.iter().any(|tool| tool.toolset == *set));
    let (on, off): (Vec<_>, Vec<_>) = offered.partition(|set| context.toolsets.contains(set));
    let solution = context.chosen().ok().and_then(|workspace| workspace.path());
    let open = context.workspaces.all().into_iter().filter_map(|workspace| workspace.path());
    let mut status = ServerStatus {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        host: host.name,
        also_open: open.filter(|path| Some(path) != solution.as_ref()).map(|path| path.to_string()).collect(),
        solution: solution.map(|path| path.to_string()),
        freshness: host.freshness,
        programs: host.programs,
        transaction: context.workspaces.staging.transaction().map(|open| open.current),
        memory_mb: host.memory_bytes.map(megabytes),
        cache_mb: megabytes(budget.used() as u64),
        cache_limit_mb: megabytes(budget.limit as u64),
        toolsets: on.iter().map(|set| set.name().to_owned()).collect(),
        toolsets_off: off.iter().map(|set| set.name().to_owned()).collect(),
        ..ServerStatus::default()
    };
    if let Some(store) = context.store {
        let known = context.chosen().ok().and_then(|workspace| workspace.last_view());
        let root = known.map_or_else(|| context.workspaces.base(), |view| view.snapshot.site.reach.root().clone());
        (status.recovery, status.instances) = (store.recoveries(root.as_str()), store.instances(root.as_str()));
    }
    match standing {
        Standing::Loading(progress) => {
            (status.state, status.percent) = ("loading".to_owned(), Some(progress.percent()))
        }
        Standing::Failed(failure) => (status.state, status.failure) = ("no solution".to_owned(), Some(failure)),
        Standing::Ready(View { snapshot, .. }) => {
            let model = &snapshot.model;
            let files = model.documents.chunk_by(|a, b| a.path == b.path).filter(|copies| !copies[0].is_generated);
            status.state = "ready".to_owned();
            status.snapshot = Some(snapshot.token());
            (status.projects, status.files) = (snapshot.set.projects.len(), files.count());
            status.types = ide::distinct_types(model, ide::declared_types(model)).len();
            status.also_found = snapshot.site.other_solutions.iter().map(|path| path.to_string()).collect();
            status.warning_count = snapshot.set.problems.len();
            if context.arguments.flag("detail") == Some(true) {
                status.warnings = problems(&snapshot);
            }
        }
    }
    Ok(status)
}

impl Output for ServerStatus {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![format!("version : {}", self.version)];
        let mut add = |label: &str, values: &[String]| lines.extend(values.iter().map(|it| format!("{label} : {it}")));
        add("host", self.host.as_slice());
        add("state", &[self.percent.map_or(self.state.clone(), |percent| format!("{} ({percent}%)", self.state))]);
        add("failure", self.failure.as_slice());
        add("solution", self.solution.as_slice());
        add("also open", &self.also_open);
        add("also found", &self.also_found);
        add("snapshot", self.snapshot.as_slice());
        add("transaction", self.transaction.map(|steps| format!("open, with {}", counted(steps, "step"))).as_slice());
        add("recovery", &self.recovery);
        add("other instance", &self.instances);
        let sizes = [counted(self.projects, "project"), counted(self.files, "file"), counted(self.types, "type")];
        add("indexed", self.snapshot.as_ref().map(|_| sizes.join(", ")).as_slice());
        add("freshness", self.freshness.as_slice());
        let total = self.memory_mb.map(|total| format!("{total} MB; ")).unwrap_or_default();
        add("memory", &[format!("{total}cache {} MB of {} MB", self.cache_mb, self.cache_limit_mb)]);
        add("toolsets", &[self.toolsets.join(", ")]);
        let off = format!("{}; add them to --toolsets", self.toolsets_off.join(", "));
        add("toolsets off", (!self.toolsets_off.is_empty()).then_some(off).as_slice());
        let trust = self.programs.as_ref().map_or("off; --trust lets the native binary run the compiler", |_| "on");
        add("trust", &[trust.to_owned()]);
        add("program", self.programs.as_deref().unwrap_or_default());
        let hint = if self.warnings.len() < self.warning_count { "; project_health explains them" } else { "" };
        add("warnings", &[format!("{}{hint}", self.warning_count)]);
        lines.extend(self.warnings.iter().map(|warning| format!("  {warning}")));
        vec![lines.join("\n")]
    }
}
