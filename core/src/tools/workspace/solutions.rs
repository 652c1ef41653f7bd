//! `list_solutions`, `switch_solution` and `close_solution`.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::base::FilePath;
use crate::error::{Error, ErrorCode, Halt};
use crate::project::is_never_source;
use crate::tools::browse::WorkspaceState;
use crate::tools::call::{SessionContext, not_ready, within_reach};
use crate::tools::paging::{Entry, Page};
use crate::tools::render::Output;
use crate::vfs::{Found, Links, Reach, Walk};
use crate::workspace::{Load, State, Workspace, reach_around};

/// MSBuild ignores the case of these names. Any other could make a project import a file of the caller's choice.
pub const PROPERTIES: [&str; 5] =
    ["configuration", "platform", "targetFramework", "runtimeIdentifier", "artifactsPath"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SolutionLine {
    path: String,
    is_open: bool,
    is_active: bool,
}

impl Entry for SolutionLine {}

impl fmt::Display for SolutionLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = if self.is_active {
            " (active)"
        } else if self.is_open {
            " (open)"
        } else {
            ""
        };
        write!(f, "{}{mark}", self.path)
    }
}

/// That of each folder that the session started in. Switching solutions neither widens nor narrows it.
fn reaches(context: &mut SessionContext) -> Result<Vec<Reach>, Halt> {
    let (config, mut reaches) = (&context.workspaces.config, Vec::new());
    for start in config.path.iter().chain(config.search.iter().filter(|_| config.path.is_none())) {
        let found = context.vfs.find(start)?.map(|found| (found.is_folder(), found.real));
        let folder = found.map_or(start.folder(), |(is_folder, real)| if is_folder { real } else { real.folder() });
        reaches.push(reach_around(config, &folder, context.vfs)?);
    }
    Ok(reaches)
}

/// Until the first load ends, nobody knows which solution it chose or what paths are relative to.
fn wait_for_choice(context: &SessionContext) -> Result<(), Error> {
    let is_awaited = context.workspaces.active().is_some_and(|active| matches!(active.state(), State::Awaited));
    if is_awaited { Err(not_ready()) } else { Ok(()) }
}

pub fn list(context: &mut SessionContext) -> Result<Page<SolutionLine>, Halt> {
    wait_for_choice(context)?;
    let (reaches, workspaces) = (reaches(context)?, context.workspaces);
    let (wide, roots): (Vec<_>, Vec<_>) =
        reaches.iter().map(Reach::root).partition(|r| workspaces.config.is_too_wide(r));
    let mut folders = Vec::new();
    for root in roots {
        folders.extend(context.vfs.find_folder(root)?);
    }
    let wanted = |found: &Found| match found.is_folder() {
        true => !is_never_source(found),
        false => found.path.has_extension(&["sln", "slnx", "slnf"]),
    };
    let mut walk = Walk::over(folders);
    walk.finish(context.vfs, Links::Skip, wanted)?;
    let open: Vec<FilePath> = workspaces.all().iter().filter_map(|workspace| workspace.path()).collect();
    let mut paths: Vec<&FilePath> = walk.files.iter().map(|file| &file.path).chain(&open).collect();
    paths.sort();
    paths.dedup();
    let (base, active) = (context.workspaces.base(), workspaces.active().and_then(|active| active.path()));
    let names: String = paths.iter().map(|path| path.relative_to(&base)).collect();
    let mut page = Page::of(&(&*context, xxhash_rust::xxh3::xxh3_64(names.as_bytes())), "solutions", &paths, |path| {
        SolutionLine {
            path: path.relative_to(&base),
            is_open: open.contains(path),
            is_active: active.as_ref() == Some(path),
        }
    })?;
    let unsearched = |root| format!("... [not searched: {root} is a home folder or a file-system root]");
    page.notes.extend(wide.into_iter().map(unsearched));
    Ok(page)
}

/// Values that are names, or for `artifactsPath` a folder within reach.
fn properties(context: &mut SessionContext, reaches: &[Reach]) -> Result<Vec<(String, String)>, Halt> {
    let mut properties = Vec::new();
    for (name, value) in context.arguments.table("properties").into_iter().filter(|(_, value)| !value.is_empty()) {
        let value = if name == "artifactsPath" {
            let path = context.workspaces.base().join(value);
            within_reach(context.vfs, reaches, name, value, &path)?;
            path.to_string()
        } else if value.chars().all(|c| c.is_alphanumeric() || " ._+-".contains(c)) && !value.contains("..") {
            value.to_owned()
        } else {
            let next = "use letters, digits, spaces and . _ + -";
            return Err(Error::invalid(format!("properties.{name} \"{value}\" is not a plain name"), next).into());
        };
        properties.push((name.to_owned(), value));
    }
    Ok(properties)
}

pub fn switch(context: &mut SessionContext) -> Result<WorkspaceState, Halt> {
    wait_for_choice(context)?;
    let (workspaces, keeps_open) = (context.workspaces, context.arguments.flag("keepOpen") == Some(true));
    let (workspace, view) = context.load(|context| {
        let (given, reaches) = (context.arguments.filled("path")?, reaches(context)?);
        let path = context.workspaces.base().join(given.trim());
        let missing = || {
            Error::new(
                ErrorCode::NotFound,
                format!("Solution file not found: {path}"),
                "list_solutions names those within reach",
            )
        };
        let path = within_reach(context.vfs, &reaches, "path", given, &path)?.ok_or_else(missing)?.real;
        let properties = properties(context, &reaches)?;
        let is_it = |open: &&Arc<Workspace>| {
            [open.path(), open.config.path.clone()].contains(&Some(path.clone()))
                && (properties.is_empty() || open.overrides == properties)
        };
        let open = workspaces.all().iter().find(is_it).cloned();
        Ok(Load::catching_up(&open.unwrap_or_else(|| workspaces.prepare(Some(path), properties))))
    })?;
    workspaces.activate(workspace, keeps_open);
    Ok(WorkspaceState::of(&view, None))
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Closed {
    closed: String,
    /// The solution that answers now, if any is open.
    active: Option<String>,
}

impl Output for Closed {
    fn blocks(&self) -> Vec<String> {
        let active = self.active.as_deref().unwrap_or("none; call switch_solution to open one");
        vec![format!("closed : {}\nactive : {active}", self.closed)]
    }
}

pub fn close(context: &mut SessionContext) -> Result<Closed, Halt> {
    wait_for_choice(context)?;
    let workspace = context.workspaces.named("path", context.arguments.filled("path")?)?;
    context.workspaces.close(&workspace);
    let active = context.workspaces.active().and_then(|active| active.path());
    Ok(Closed {
        closed: workspace.path().map(|path| path.to_string()).unwrap_or_default(),
        active: active.map(|path| path.to_string()),
    })
}
