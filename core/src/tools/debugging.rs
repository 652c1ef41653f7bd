//! What a host's debugger asks of the workspace. These tools are in no catalogue.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::filled;
use super::call::Context;
use super::navigate::get_call_graph::roots;
use super::registry::{Tool, Toolset};
use super::render::Output;
use super::selector::Selector;
use crate::base::decode::decode;
use crate::base::{FilePath, SourceText};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide;
use crate::ide::entries::{self, CatchBlock, Entry, Reached};
use crate::ide::lambdas::{self, LambdaOnLine};
use crate::ide::structure::endpoints::Handler;
use crate::ide::trace::endpoints_at;

/// The names of the `debug` toolset, so that a host without it can say why.
pub const NAMES: &str = "debug_launch debug_attach debug_state debug_disconnect debug_continue debug_pause debug_step \
    threads_list breakpoint_set breakpoint_set_function breakpoint_set_exception breakpoint_set_data breakpoint_remove \
    breakpoint_list breakpoint_wait stacktrace_get variables_get variables_set evaluate stack_explore exception_autopsy \
    hang_analyze trace_start trace_get trace_stop process_read_output";

#[derive(Clone, Copy)]
pub enum Lookup {
    /// `symbol` and `depth` give the `entries` of the methods and their callees.
    Entries,
    /// One of `program`, `cwd` and `sourcePath` gives its absolute `path`; `text` gives a file's `lines`.
    Path,
    /// `program` gives a project's `path`, build `properties` and `frameworks`, if it names one.
    Project,
    /// Gives all `catchBlocks`.
    CatchBlocks,
    /// An absolute `path` and a `line` give its `lambdas`.
    Lambdas,
    /// A `route` gives the `entries` of its handlers.
    Handlers,
}

impl Lookup {
    pub(crate) fn tool(self) -> &'static Tool {
        /// In the order of the variants.
        static TOOLS: LazyLock<[Tool; 6]> = LazyLock::new(|| {
            [
                Tool::query(Toolset::WORKSPACE, "debug", find_entries),
                Tool::query(Toolset::WORKSPACE, "debug", find_path),
                Tool::query(Toolset::WORKSPACE, "debug", find_project),
                Tool::query(Toolset::WORKSPACE, "debug", find_catch_blocks),
                Tool::query(Toolset::WORKSPACE, "debug", find_lambdas),
                Tool::query(Toolset::WORKSPACE, "debug", find_handlers),
            ]
        });
        &TOOLS[self as usize]
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct LookedUp {
    path: Option<String>,
    lines: Vec<String>,
    properties: Vec<(String, String)>,
    frameworks: Vec<String>,
    /// Whether a build must be told which of them to make.
    is_multi_targeted: bool,
    lambdas: Vec<LambdaOnLine>,
    entries: Vec<Entry>,
    catch_blocks: Vec<CatchBlock>,
    /// Whether the call graph was too large to follow to its end.
    is_cut: bool,
}

impl Output for LookedUp {
    fn blocks(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Deserialize, JsonSchema)]
struct EntriesArguments {
    symbol: Selector,
    depth: usize,
}

fn find_entries(context: &mut Context, arguments: EntriesArguments) -> Result<LookedUp, Halt> {
    unstaged(context, entries::reached(context.snapshot(), &roots(context, &arguments.symbol)?, arguments.depth))
}

#[derive(Deserialize, JsonSchema)]
struct HandlersArguments {
    route: String,
}

fn find_handlers(context: &mut Context, HandlersArguments { route }: HandlersArguments) -> Result<LookedUp, Halt> {
    let all = lambdas::all_endpoints(context.snapshot());
    let mut reached = Reached { entries: Vec::new(), is_cut: false };
    for endpoint in endpoints_at(&all, &route) {
        match endpoint.handler {
            Handler::Member(id) => reached.entries.extend(entries::reached(context.snapshot(), &[id], 0).entries),
            _ => reached.entries.extend(lambdas::entry_of(context.snapshot(), endpoint)),
        }
    }
    if reached.entries.is_empty() {
        let cause = format!("no handler in the workspace's source answers {route}");
        return Err(Error::new(ErrorCode::NotFound, cause, "pass a route as list_endpoints shows it").into());
    }
    unstaged(context, reached)
}

#[derive(Deserialize, JsonSchema)]
struct LambdasArguments {
    path: String,
    line: u32,
}

fn find_lambdas(context: &mut Context, arguments: LambdasArguments) -> Result<LookedUp, Halt> {
    // Staged text is not the program's.
    if context.staging.revision().is_some_and(|staged| staged.file(&arguments.path).is_some()) {
        return Ok(LookedUp::default());
    }
    let lambdas = lambdas::on_line(context.snapshot(), &FilePath::new(&arguments.path), arguments.line);
    Ok(LookedUp { lambdas, ..LookedUp::default() })
}

fn unstaged(context: &Context, reached: Reached) -> Result<LookedUp, Halt> {
    if let Some(staged) = context.staging.revision()
        && let Some(entry) = reached.entries.iter().find(|entry| staged.file(&entry.path).is_some())
    {
        let cause = format!("the transaction changes the file of {}, so its lines are not the program's", entry.name);
        return Err(Error::new(ErrorCode::Conflict, cause, "commit or roll back the transaction").into());
    }
    Ok(LookedUp { entries: reached.entries, is_cut: reached.is_cut, ..LookedUp::default() })
}

// They have the names of the debugger's own arguments, so that an error names the one that the user gave.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PathArguments {
    program: Option<String>,
    cwd: Option<String>,
    source_path: Option<String>,
    text: Option<String>,
}

fn find_path(context: &mut Context, arguments: PathArguments) -> Result<LookedUp, Halt> {
    let at = |path: &FilePath| LookedUp { path: Some(path.to_string()), ..LookedUp::default() };
    let (name, given) = match &arguments {
        PathArguments { cwd: Some(given), .. } => return Ok(at(&context.find_folder("cwd", given)?.path)),
        PathArguments { program: Some(given), .. } => ("program", given),
        PathArguments { source_path: Some(given), .. } => ("sourcePath", given),
        PathArguments { text: Some(given), .. } => ("text", given),
        _ => return Err(Error::invalid("no path is given", "pass program, cwd, sourcePath or text").into()),
    };
    let file = context.find_path(name, given)?;
    if file.is_folder() {
        return Err(Error::invalid(format!("{name} is the folder {}", file.path), "pass a file").into());
    }
    if arguments.text.is_none() {
        return Ok(at(&file.path));
    }
    let decoded = context.vfs.read(&file.real)?.ok().and_then(|it| decode(it, context.workspace.config.code_page).ok());
    let text = SourceText::new(decoded.map(|decoded| decoded.text).unwrap_or_default());
    Ok(LookedUp { lines: text.lines().map(|line| line.trim_end().to_owned()).collect(), ..at(&file.path) })
}

#[derive(Deserialize, JsonSchema)]
struct ProjectArguments {
    program: String,
}

fn find_project(context: &mut Context, arguments: ProjectArguments) -> Result<LookedUp, Halt> {
    let Some(project) = ide::project_to_run(context.view, filled("program", &arguments.program)?) else {
        return Ok(LookedUp::default());
    };
    Ok(LookedUp {
        path: Some(project.path.to_string()),
        properties: context.workspace.config.settings.properties.clone(),
        frameworks: project.frameworks.clone(),
        is_multi_targeted: project.is_multi_targeted,
        ..LookedUp::default()
    })
}

#[derive(Deserialize, JsonSchema)]
struct NoArguments {}

fn find_catch_blocks(context: &mut Context, _: NoArguments) -> Result<LookedUp, Halt> {
    Ok(LookedUp { catch_blocks: entries::catch_blocks(context.model()), ..LookedUp::default() })
}
