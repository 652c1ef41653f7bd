//! What a host's debugger asks of the index. These tools are in no catalogue.

use std::sync::LazyLock;

use serde::Serialize;

use super::arguments::{Parameter, Shape};
use super::call::Context;
use super::navigate::call_graph::members_of;
use super::project;
use super::registry::{Tool, Toolset};
use super::render::Output;
use crate::base::SourceText;
use crate::base::decode::decode;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::entries::{self, CatchBlock, Entry};
use crate::ide::references::Search;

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
    /// `program` gives a project's `path` and build `properties`, if it names one.
    Project,
    /// Gives all `catchBlocks`.
    CatchBlocks,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Found {
    path: Option<String>,
    lines: Vec<String>,
    properties: Vec<(String, String)>,
    entries: Vec<Entry>,
    catch_blocks: Vec<CatchBlock>,
    /// Whether the call graph was too large to follow to its end.
    is_cut: bool,
}

impl Output for Found {
    fn blocks(&self) -> Vec<String> {
        Vec::new()
    }
}

const PATHS: [&str; 4] = ["program", "cwd", "sourcePath", "text"];

impl Lookup {
    pub(crate) fn tool(self) -> &'static Tool {
        static TOOLS: LazyLock<[Tool; 4]> = LazyLock::new(|| {
            let text = |name| Parameter::optional(name, Shape::Text, "");
            let tool =
                |parameters: &[Parameter], handler| Tool::new(Toolset::WORKSPACE, "debug", "", parameters, handler);
            [
                tool(&[text("symbol"), Parameter::optional("depth", Shape::Count, "")], find_entries),
                tool(&PATHS.map(text), find_path),
                tool(&[text("program")], find_project),
                tool(&[], |context| {
                    Ok(Found { catch_blocks: entries::catch_blocks(context.model()), ..Found::default() })
                }),
            ]
        });
        &TOOLS[self as usize]
    }
}

fn find_entries(context: &mut Context) -> Result<Found, Halt> {
    let roots = members_of(context, context.arguments.filled("symbol")?)?;
    let search = Search { model: context.model(), bindings: &context.view.snapshot.bindings };
    let (entries, is_cut) = entries::reached(&search, &roots, context.arguments.count("depth").unwrap_or(0));
    let staged = context.staging.revision();
    let is_staged = |entry: &&Entry| staged.iter().flat_map(|it| &it.files).any(|file| file.path == entry.path);
    if let Some(entry) = entries.iter().find(is_staged) {
        let cause = format!("the transaction changes the file of {}, so its lines are not the program's", entry.name);
        return Err(Error::new(ErrorCode::Conflict, cause, "commit or roll back the transaction").into());
    }
    Ok(Found { entries, is_cut, ..Found::default() })
}

fn find_path(context: &mut Context) -> Result<Found, Halt> {
    let name = PATHS.into_iter().find(|name| context.arguments.text(name).is_some()).unwrap_or_default();
    let found = if name == "cwd" { context.folder_argument(name)? } else { context.path_argument(name)? };
    if name != "cwd" && found.is_folder() {
        return Err(Error::invalid(format!("{name} is the folder {}", found.path), "pass a file").into());
    }
    let mut lines = Vec::new();
    if name == "text" {
        let bytes = context.vfs.read(&found.real)?;
        let decoded = bytes.ok().and_then(|bytes| decode(bytes, context.workspace.config.code_page).ok());
        let text = SourceText::new(decoded.map(|it| it.text).unwrap_or_default());
        lines.extend((1..).map_while(|line| Some(text.line_span(line)?.of(text.as_str()).trim_end().to_owned())));
    }
    Ok(Found { path: Some(found.path.to_string()), lines, ..Found::default() })
}

fn find_project(context: &mut Context) -> Result<Found, Halt> {
    let given = context.arguments.filled("program")?;
    let named = project::named(context, given);
    let all = &context.view.snapshot.set.projects;
    let is_its_folder = |at: &usize| all[*at].path.folder() == context.view.base.join(given.trim());
    let at = named.first().map(|id| id.index()).or_else(|| (0..all.len()).find(is_its_folder));
    let Some(project) = at.map(|at| &all[at]).filter(|it| it.has_project_file()) else {
        return Ok(Found::default());
    };
    let mut properties = context.workspace.config.settings.properties.clone();
    let framework = project.framework.clone().filter(|_| project.is_multi_targeted);
    properties.extend(framework.map(|moniker| ("TargetFramework".to_owned(), moniker)));
    Ok(Found { path: Some(project.path.to_string()), properties, ..Found::default() })
}
