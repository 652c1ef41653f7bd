//! One call of a tool, and what its handler may use.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::budget::Budget;
use super::checked::CheckedArguments;
use super::registry::{self, Handler, Tool, Toolset};
use super::render::Answer;
use super::report;
use crate::base::FilePath;
use crate::compiler::{Compile, Decompile, Format, Generate};
use crate::error::{Error, ErrorCode, Halt};
use crate::history::History;
use crate::ide::Describer;
use crate::ide::conventions::{AssetReader, Assets};
use crate::ide::position::file_ending_in;
use crate::language_server::LanguageServer;
use crate::model::{Model, Symbol};
use crate::store::Store;
use crate::vfs::{Found, Reach, Vfs};
use crate::workspace::{Load, Progress, Snapshot, Staging, State, View, Workspace, Workspaces};

pub fn not_ready() -> Error {
    Error::new(ErrorCode::NotReady, "the workspace is not loaded yet", "load it first")
}

pub struct Call {
    tool: &'static Tool,
    toolsets: Arc<[Toolset]>,
    arguments: CheckedArguments,
    format: Option<report::Format>,
    /// False for what a host asks on its own, or prints for a person.
    is_for_client: bool,
    workspace: Option<Arc<Workspace>>,
    /// Taken once, so that the call sees one snapshot.
    view: Option<View>,
    load: Option<Load>,
    state: Option<Box<dyn Any + Send>>,
    assets: AssetProgress,
    pub compiler: Option<Compile>,
    pub generator: Option<Generate>,
    pub formatter: Option<Format>,
    pub server: Option<Box<dyn LanguageServer>>,
    pub store: Option<Arc<dyn Store>>,
    pub history: Option<Arc<dyn History>>,
    pub decompiler: Option<Decompile>,
    /// Of the transaction, from before the view was taken.
    epoch: Option<u64>,
}

enum AssetProgress {
    Unasked,
    Reading(Box<AssetReader>),
    Read(Arc<Assets>),
}

impl Call {
    pub fn new(workspaces: &Workspaces, toolsets: &Arc<[Toolset]>, name: &str, given: &Value) -> Result<Call, Error> {
        let tool = registry::find(toolsets, name)?;
        let (format, given) = report::split_format(tool, given)?;
        Ok(Call { format, is_for_client: format.is_none(), ..Call::of(workspaces, toolsets, tool, &given)? })
    }

    pub fn of(
        workspaces: &Workspaces,
        toolsets: &Arc<[Toolset]>,
        tool: &'static Tool,
        given: &Value,
    ) -> Result<Call, Error> {
        let arguments = CheckedArguments::read(tool.name, tool.signature(), given)?;
        let workspace = match tool.handler {
            Handler::Query(_) => Some(chosen(workspaces, &arguments)?),
            Handler::Session(_) => None,
        };
        workspaces.trim_caches();
        Ok(Call {
            tool,
            toolsets: toolsets.clone(),
            arguments,
            format: None,
            is_for_client: false,
            workspace,
            view: None,
            load: None,
            state: None,
            assets: AssetProgress::Unasked,
            compiler: None,
            generator: None,
            formatter: None,
            server: None,
            store: None,
            history: None,
            decompiler: None,
            epoch: None,
        })
    }

    pub fn progress(&self) -> Option<Progress> {
        let is_behind = |workspace: &Arc<Workspace>| matches!(workspace.state(), State::Behind);
        let will_load = self.view.is_none() && self.workspace.as_ref().is_some_and(is_behind);
        self.load.as_ref().map(Load::progress).or(will_load.then_some(Progress::START))
    }

    /// The handler starts over each time its needs are met, so a long one keeps its progress in `state`.
    pub fn run(&mut self, workspaces: &Workspaces, vfs: &mut Vfs, elapsed_ms: u64) -> Result<Answer, Halt> {
        self.run_with(None, workspaces, vfs, elapsed_ms)
    }

    /// As a part of another call, whose language server it uses.
    pub fn run_within(&mut self, outer: &Context, workspaces: &Workspaces, vfs: &mut Vfs) -> Result<Answer, Halt> {
        self.run_with(outer.server, workspaces, vfs, outer.elapsed_ms)
    }

    fn run_with(
        &mut self,
        outer_server: Option<&dyn LanguageServer>,
        workspaces: &Workspaces,
        vfs: &mut Vfs,
        elapsed_ms: u64,
    ) -> Result<Answer, Halt> {
        let Call {
            tool,
            toolsets,
            arguments,
            format,
            is_for_client,
            workspace,
            view,
            load,
            state,
            assets,
            compiler,
            generator,
            formatter,
            server,
            history,
            decompiler,
            store,
            epoch,
        } = self;
        let (staging, store) = (&workspaces.staging, store.as_deref());
        let epoch = *epoch.get_or_insert_with(|| staging.epoch());
        let handler = match &tool.handler {
            Handler::Query(handler) => handler,
            Handler::Session(handler) => {
                return handler(&mut SessionContext { tool, toolsets, arguments, workspaces, vfs, store, load });
            }
        };
        let workspace = workspace.as_ref().ok_or_else(not_ready)?;
        let Some(view) = view else {
            let mut catch_up = || -> Result<View, Halt> {
                match workspace.state() {
                    State::Fresh(view) if load.is_none() => Ok(view),
                    State::Awaited => Err(not_ready().into()),
                    _ => Ok(run_load(load, vfs, || Load::catching_up(workspace))?.1),
                }
            };
            let mut current = catch_up()?;
            if let Some(generate) = generator.take()
                && super::generate::run(tool, workspace, staging, &current.snapshot, generate)
            {
                current = catch_up()?;
            }
            *view = Some(current);
            // A step of its own, so that the host knows that no load runs before the tool begins.
            return Err(Halt::Pending);
        };
        let (toolset, compiler) = (tool.toolset, compiler.as_mut());
        let mut answer = handler(&mut Context {
            tool: tool.name,
            toolset,
            is_lean: !toolsets.contains(&toolset),
            arguments,
            view,
            workspace,
            vfs,
            elapsed_ms,
            compiler,
            formatter: formatter.as_ref(),
            server: server.as_deref().or(outer_server),
            staging,
            epoch,
            history: history.as_deref(),
            decompiler: decompiler.as_ref(),
            store,
            state,
            assets,
            load,
        })?;
        if *is_for_client {
            let max_chars = workspace.config.max_chars;
            let budget = Budget::of_call(arguments, max_chars, tool, || answer.blocks())?;
            answer = answer.within(budget);
        }
        // A position is of use to an edit only together with the text that it came from.
        let is_tied = toolset == Toolset::NAVIGATE && toolsets.contains(&Toolset::EDIT);
        Ok(report::render(answer.tied_to(is_tied.then(|| view.snapshot.token())), *format, view))
    }
}

fn run_load(
    load: &mut Option<Load>,
    vfs: &mut Vfs,
    start: impl FnOnce() -> Load,
) -> Result<(Arc<Workspace>, View), Halt> {
    let running = load.get_or_insert_with(start);
    let result = running.run(vfs).map(|view| (running.workspace.clone(), view));
    load.take_if(|_| !matches!(result, Err(Halt::Pending)));
    result
}

/// The one that the `workspace` argument names, else the active one.
fn chosen(workspaces: &Workspaces, arguments: &CheckedArguments) -> Result<Arc<Workspace>, Error> {
    match arguments.workspace() {
        Some(name) => workspaces.named("workspace", name),
        None => workspaces.require_active(),
    }
}

/// What is at `path`, if that lies within one of the reaches. `given` is the argument `name` as it was spelled.
pub fn within_reach(
    vfs: &mut Vfs,
    reaches: &[Reach],
    name: &str,
    given: &str,
    path: &FilePath,
) -> Result<Option<Found>, Halt> {
    let holds = |path: &FilePath| reaches.iter().any(|reach| reach.holds(path));
    let found = vfs.find(path)?;
    // Whether something exists outside is not ours to tell, so the nearest existing folder decides.
    let mut nearest = found.clone();
    for ancestor in path.ancestors().skip(1).take(256) {
        if nearest.is_none() {
            nearest = vfs.find_folder(&ancestor)?;
        }
    }
    if !nearest.is_some_and(|nearest| holds(&nearest.real)) {
        let roots: Vec<_> = reaches.iter().map(|reach| reach.root().as_str()).collect();
        let cause = format!("{name} \"{given}\" is outside the workspace {}", roots.join(", "));
        let next = "use a path inside it, or start the server with --allow-path";
        return Err(Error::new(ErrorCode::OutsideWorkspace, cause, next).into());
    }
    Ok(found.map(|found| if holds(&found.path) { found } else { Found { path: found.real.clone(), ..found } }))
}

/// For a tool that works whether or not a solution is loaded.
pub struct SessionContext<'a> {
    pub tool: &'static Tool,
    pub toolsets: &'a [Toolset],
    pub arguments: &'a CheckedArguments,
    pub workspaces: &'a Workspaces,
    pub vfs: &'a mut Vfs,
    pub store: Option<&'a dyn Store>,
    load: &'a mut Option<Load>,
}

impl SessionContext<'_> {
    pub fn chosen(&self) -> Result<Arc<Workspace>, Error> {
        chosen(self.workspaces, self.arguments)
    }

    /// Until then, nobody knows which solution the load chose, or what paths are relative to.
    pub fn check_first_load_is_over(&self) -> Result<(), Error> {
        match self.workspaces.active().map(|active| active.state()) {
            Some(State::Awaited) => Err(not_ready()),
            _ => Ok(()),
        }
    }

    pub fn is_loading(&self) -> bool {
        self.load.is_some()
    }

    /// Goes on with the load that this call has begun, or else with the one that `start` makes.
    pub fn load(
        &mut self,
        start: impl FnOnce(&mut Self) -> Result<Load, Halt>,
    ) -> Result<(Arc<Workspace>, View), Halt> {
        let load = self.load.take().map_or_else(|| start(self), Ok)?;
        run_load(self.load, self.vfs, || load)
    }
}

pub struct Context<'a> {
    pub tool: &'static str,
    pub toolset: Toolset,
    /// The tool is on only as one of `lean`.
    pub is_lean: bool,
    pub arguments: &'a CheckedArguments,
    pub view: &'a View,
    pub workspace: &'a Arc<Workspace>,
    pub vfs: &'a mut Vfs,
    pub elapsed_ms: u64,
    /// Only under `--trust`.
    pub compiler: Option<&'a mut Compile>,
    /// Likewise.
    pub formatter: Option<&'a Format>,
    server: Option<&'a dyn LanguageServer>,
    pub staging: &'a Staging,
    /// The transaction's, when the call began.
    pub epoch: u64,
    /// Only in a host that can write.
    pub store: Option<&'a dyn Store>,
    history: Option<&'a dyn History>,
    decompiler: Option<&'a Decompile>,
    state: &'a mut Option<Box<dyn Any + Send>>,
    assets: &'a mut AssetProgress,
    load: &'a mut Option<Load>,
}

impl<'a> Context<'a> {
    pub fn snapshot(&self) -> &'a Snapshot {
        &self.view.snapshot
    }

    pub fn model(&self) -> &'a Model {
        &self.view.snapshot.model
    }

    pub fn language_server(&self) -> Option<&'a dyn LanguageServer> {
        self.server
    }

    /// The error is for a host that cannot read git's objects. `advice` goes before the way to one that can.
    pub fn history(&self, advice: &str) -> Result<&'a dyn History, Error> {
        match self.history {
            // No WebAssembly host has one. Saying so here keeps all that needs it out of the module.
            Some(history) if cfg!(not(target_family = "wasm")) => Ok(history),
            _ => Err(Error::invalid(
                "this host cannot read git's objects",
                format!("{advice} the native server without --sandbox"),
            )),
        }
    }

    /// Only under `--trust`. No WebAssembly host has one, and saying so keeps all that needs it out of the module.
    pub fn decompiler(&self) -> Option<&'a Decompile> {
        if cfg!(target_family = "wasm") { None } else { self.decompiler }
    }

    pub fn describer(&self) -> Describer<'a> {
        Describer { model: self.model(), base: &self.view.base }
    }

    /// Runs `work` on state that `start` makes once and that outlives each wait for the host.
    pub fn resume<S: Any + Send, R>(
        &mut self,
        start: impl FnOnce(&mut Self) -> Result<S, Halt>,
        work: impl FnOnce(&mut Self, &mut S) -> Result<R, Halt>,
    ) -> Result<R, Halt> {
        let mut state = match self.state.take().and_then(|state| state.downcast::<S>().ok()) {
            Some(state) => state,
            None => Box::new(start(self)?),
        };
        let result = work(self, &mut state);
        *self.state = Some(state);
        result
    }

    /// The files, other than code, that could name these symbols, or with `None` any symbol. A call asks for one set.
    pub fn assets(&mut self, symbols: Option<&[Symbol]>) -> Result<Arc<Assets>, Halt> {
        let snapshot = self.snapshot();
        loop {
            *self.assets = match self.assets {
                AssetProgress::Unasked => {
                    AssetProgress::Reading(AssetReader::new(snapshot, symbols, self.workspace.config.code_page).into())
                }
                AssetProgress::Reading(reader) => AssetProgress::Read(reader.run(snapshot, self.vfs)?.into()),
                AssetProgress::Read(assets) => return Ok(assets.clone()),
            };
        }
    }

    /// The file or folder at `given`, the value of the argument `name`, if it is within reach.
    pub fn find_path(&mut self, name: &str, given: &str) -> Result<Found, Halt> {
        let reach = std::slice::from_ref(&self.view.snapshot.site.reach);
        let mut found = within_reach(self.vfs, reach, name, given, &self.view.path_of(given.trim()))?;
        // An edit must name its file exactly.
        if found.is_none()
            && self.toolset != Toolset::EDIT
            && let Some(path) = file_ending_in(self.model(), given)
        {
            found = within_reach(self.vfs, reach, name, given, path)?;
        }
        let next = format!("pass a path that is absolute or relative to {}", self.view.base);
        Ok(found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{name} \"{given}\" does not exist"), next))?)
    }

    /// Reads the whole workspace again.
    pub fn reload(&mut self) -> Result<View, Halt> {
        Ok(run_load(self.load, self.vfs, || Load::whole(self.workspace))?.1)
    }

    /// The workspace after what this call has changed.
    pub fn catch_up(&mut self) -> Result<View, Halt> {
        match self.workspace.state() {
            State::Fresh(view) if self.load.is_none() => Ok(view),
            _ => Ok(run_load(self.load, self.vfs, || Load::catching_up(self.workspace))?.1),
        }
    }

    /// Like [`Context::find_path`], for an argument that must name a folder.
    pub fn find_folder(&mut self, name: &str, given: &str) -> Result<Found, Halt> {
        let found = self.find_path(name, given)?;
        if !found.is_folder() {
            let cause = format!("{name} \"{}\" is not a folder", found.path.relative_to(&self.view.base));
            return Err(Error::invalid(cause, "pass the folder that holds it").into());
        }
        Ok(found)
    }
}
