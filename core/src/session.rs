//! What a host holds: a session, and the jobs that it drives through the needs loop.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tracing::{Span, info_span};

use crate::analysis::{Analysis, Host, LibraryCache};
use crate::base::{FilePath, HashSet, decode, folded, interrupt, lock};
use crate::compiler::{Compile, Decompile, Format, Generate};
use crate::error::{Error, ErrorCode, Halt};
use crate::history::History;
use crate::ide::code_index::{self, CodeIndex};
use crate::ide::sources::Sources;
use crate::language_server::LanguageServer;
use crate::loggable::loggable;
use crate::model::Budget;
use crate::model::copies_of;
use crate::project::Settings;
use crate::store::Store;
use crate::tools::debugging::Lookup;
use crate::tools::{self, Answer, Call, ToolInfo, Toolset};
use crate::vfs::{Need, Supply, Vfs};
use crate::workspace::{
    Config, HostFacts, Load, Progress, SavedState, Snapshot, StagedFile, State, Workspace, Workspaces,
};

const CACHE_MB: usize = 256;

/// How to open a workspace. The fields follow the command line's flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The absolute path of a solution, a project or a folder. Empty to look for one in `search_folders`.
    pub workspace: String,
    /// Absolute paths: the client's roots, or the working folder.
    pub search_folders: Vec<String>,
    /// The user's, which is never searched.
    pub home_folder: Option<String>,
    /// Empty for the default ones.
    pub toolsets: Vec<String>,
    pub framework: Option<String>,
    pub configuration: Option<String>,
    /// Global MSBuild properties, each as `Name=Value`.
    pub properties: Vec<String>,
    /// Absolute paths of further readable folders.
    pub allow_paths: Vec<String>,
    /// The code page of files that are not Unicode.
    pub encoding: Option<String>,
    /// The size of a page; 0 for no paging.
    pub max_chars: Option<usize>,
    /// Loads nothing outside the workspace root and the allowed paths, even what the solution names.
    pub confined: bool,
    /// `linux` (the default), `macos` or `windows`, for conditions in project files.
    pub os: Option<String>,
    /// The folder of an installed .NET.
    pub dotnet_root: Option<String>,
    /// NuGet's global packages folder.
    pub package_cache: Option<String>,
    /// Further installations of .NET, for a `global.json` that the first does not satisfy.
    pub other_dotnet_roots: Vec<String>,
    /// Lets `sdk.paths` in a `global.json` name an installation.
    pub follow_global_json: bool,
    /// Lets a `nuget.config` name another folder than `package_cache`.
    pub follow_nuget_config: bool,
    /// The reference assemblies of .NET Framework, with a folder such as `v4.8` for each version.
    pub framework_assemblies: Option<String>,
    /// Where the SDK restores file-based apps.
    pub app_artifacts: Option<String>,
    /// What paths are relative to at first.
    pub base_directory: Option<String>,
    /// The most that the results of binding may take. Default 256.
    pub cache_mb: Option<usize>,
    /// A host that has to start over passes the last [`Session::saved_state`].
    pub resume: Option<SavedState>,
}

impl Options {
    /// The values of properties stay out, since one may be a secret.
    fn log(&self) {
        tracing::info!(
            workspace = self.workspace,
            search_folders = ?self.search_folders,
            toolsets = ?self.toolsets,
            framework = self.framework,
            configuration = self.configuration,
            properties = ?Vec::from_iter(self.properties.iter().filter_map(|text| Some(text.split_once('=')?.0))),
            allow_paths = ?self.allow_paths,
            encoding = self.encoding,
            os = self.os,
            dotnet_root = self.dotnet_root,
            package_cache = self.package_cache,
            "options"
        );
    }

    fn config(&self) -> Result<Config, Error> {
        let code_page = |name: &String| {
            let next = "name a code page such as windows-1252, gbk, shift_jis or 1251";
            decode::code_page(name).ok_or_else(|| Error::invalid(format!("the encoding \"{name}\" is not known"), next))
        };
        let property = |text: &String| match text.split_once('=').filter(|(name, _)| !name.trim().is_empty()) {
            Some((name, value)) => Ok((name.trim().to_owned(), value.to_owned())),
            None => Err(Error::invalid(
                format!("the property \"{text}\" lacks a name or a value"),
                "write it as Name=Value",
            )),
        };
        let mut settings = Settings {
            os: self.os.clone().unwrap_or_else(|| "linux".to_owned()),
            dotnet_root: self.dotnet_root.as_deref().map(FilePath::new),
            package_cache: self.package_cache.as_deref().map(FilePath::new),
            other_dotnet_roots: self.other_dotnet_roots.iter().map(|root| FilePath::new(root)).collect(),
            follows_global_json: self.follow_global_json,
            follows_nuget_config: self.follow_nuget_config,
            framework_assemblies: self.framework_assemblies.as_deref().map(FilePath::new),
            app_artifacts: self.app_artifacts.as_deref().map(FilePath::new),
            ..Settings::default()
        };
        for text in &self.properties {
            let (name, value) = property(text)?;
            settings.set(&name, &value);
        }
        if let Some(name) = &self.configuration {
            settings.set("Configuration", name);
        }
        if let Some(moniker) = &self.framework {
            settings.set("TargetFramework", moniker);
        }
        let paths = |paths: &[String]| paths.iter().map(|path| FilePath::new(path)).collect();
        Ok(Config {
            path: (!self.workspace.is_empty()).then(|| FilePath::new(&self.workspace)),
            search: paths(&self.search_folders),
            home: self.home_folder.as_deref().map(FilePath::new),
            allowed: paths(&self.allow_paths),
            is_confined: self.confined,
            code_page: self.encoding.as_ref().map(code_page).transpose()?,
            max_chars: self.max_chars,
            settings,
            budget: Budget::new(self.cache_mb.unwrap_or(CACHE_MB).saturating_mul(1 << 20)).into(),
            runs: Arc::default(),
        })
    }
}

/// The open solutions and their tools. Clones share them, and jobs may run at the same time.
#[derive(Clone)]
pub struct Session {
    workspaces: Arc<Workspaces>,
    toolsets: Arc<[Toolset]>,
}

impl Session {
    /// Checks the options. Nothing is read before [`Session::load`].
    pub fn new(options: &Options) -> Result<Session, Error> {
        options.log();
        let workspaces = Workspaces::new(options.config()?, options.base_directory.clone(), options.resume.clone());
        Ok(Session { workspaces: workspaces.into(), toolsets: Toolset::parse(&options.toolsets)?.into() })
    }

    /// The tools of the enabled toolsets.
    pub fn tools(&self) -> Vec<ToolInfo> {
        tools::catalogue(&self.toolsets)
    }

    /// What a client is told about those tools.
    #[doc(hidden)]
    pub fn instructions(&self) -> &'static str {
        tools::instructions(&self.toolsets)
    }

    /// Reads the active workspace. The answer's blocks are lines for the log, one for each problem. After a failure
    /// the session is still usable: each call tries again, and `switch_solution` opens another.
    pub fn load(&self) -> Job {
        self.job(info_span!("open"), || Ok(Work::Load(Load::whole(&self.active()?))))
    }

    /// Says that what is at or under these absolute paths may have changed, come or gone. Every later job sees it. A
    /// path that names nothing, such as `folder/*`, has only that folder's entries read again.
    pub fn invalidate(&self, paths: &[String]) {
        let path = |path: &String| if path.starts_with('/') { FilePath::verbatim(path) } else { FilePath::new(path) };
        self.workspaces.report_changes(&paths.iter().map(path).collect::<Vec<_>>());
    }

    pub fn describe_host(&self, facts: HostFacts) {
        *lock(&self.workspaces.host) = facts;
    }

    pub fn call(&self, tool: &str, arguments: &Value) -> Job {
        let span = info_span!("call", tool, arguments = %loggable(arguments));
        self.job(span, || Ok(Work::Call(Call::new(&self.workspaces, &self.toolsets, tool, arguments)?.into())))
    }

    /// What was found and loaded, what was not, and why.
    pub fn doctor(&self) -> Job {
        self.job(info_span!("doctor"), || {
            let call = Call::of(&self.workspaces, &self.toolsets, &tools::DOCTOR, &Value::Null)?;
            Ok(Work::Call(call.into()))
        })
    }

    /// Lays an editor's unsaved text over the file at this absolute path, or with `None` takes it off again.
    #[doc(hidden)]
    pub fn set_buffer(&self, path: &FilePath, text: Option<&str>) {
        let view = self.workspaces.active().and_then(|active| active.last_view());
        let is_loaded = view.is_some_and(|view| copies_of(&view.snapshot.model, path).next().is_some());
        self.workspaces.buffers.set(path, text, is_loaded);
    }

    /// The text of a file, as a load would read it. `None` for bytes that are no text.
    #[doc(hidden)]
    pub fn decode(&self, bytes: Vec<u8>) -> Option<String> {
        Some(decode::decode(bytes, self.workspaces.config.code_page).ok()?.text)
    }

    /// Reads what has changed since the last load. `None` if nothing has.
    #[doc(hidden)]
    pub fn catch_up(&self) -> Option<Job> {
        if let Some(State::Fresh(_)) = self.workspaces.active().map(|active| active.state()) {
            return None;
        }
        Some(self.job(info_span!("refresh"), || Ok(Work::Load(Load::catching_up(&self.active()?)))))
    }

    /// Of the workspace as it was last loaded.
    #[doc(hidden)]
    pub fn analysis<'a>(&'a self, host: Host<'a>, cache: &'a LibraryCache) -> Result<Analysis<'a>, Error> {
        Analysis::new(&self.workspaces, host, cache)
    }

    /// Whether one of the enabled tools writes files.
    #[doc(hidden)]
    pub fn can_commit(&self) -> bool {
        tools::hosting::any_commits(&self.toolsets)
    }

    #[doc(hidden)]
    pub fn wants_debugger(&self) -> bool {
        self.toolsets.contains(&Toolset::DEBUG)
    }

    #[doc(hidden)]
    pub fn look_up(&self, lookup: Lookup, arguments: &Value) -> Job {
        let tool = lookup.tool();
        self.job(info_span!("look_up", tool = tool.name), || {
            Ok(Work::Call(Call::of(&self.workspaces, &self.toolsets, tool, arguments)?.into()))
        })
    }

    /// Every definition and proved reference, as last loaded. It binds all the code, so it costs far more than any tool.
    pub fn code_index(&self) -> Result<CodeIndex, Error> {
        let snapshot = self.snapshot()?;
        Ok(code_index::build(&snapshot.model, &snapshot.bindings, snapshot.site.reach.root()))
    }

    /// As last loaded.
    #[doc(hidden)]
    pub fn sources(&self) -> Result<Sources, Error> {
        Ok(Sources::of(self.snapshot()?))
    }

    /// What paths are relative to; `None` while no solution is loaded.
    pub fn base_directory(&self) -> Option<String> {
        Some(self.workspaces.active()?.last_view()?.base.to_string())
    }

    /// What the open transaction changes, for a host that writes the files itself. `None` if none is open.
    ///
    /// Write them in this order, which matters where a name changes only in letter case.
    pub fn staged_files(&self) -> Option<Vec<StagedFile>> {
        let mut files = self.workspaces.staging.revision()?.files.clone();
        // On Windows and macOS, deleting `a.cs` after writing `A.cs` would delete what was written.
        let written: HashSet<String> =
            files.iter().filter(|it| it.after.is_some()).map(|it| folded(&it.path)).collect();
        files.sort_by_cached_key(|file| file.after.is_some() || !written.contains(&folded(&file.path)));
        Some(files)
    }

    /// For [`Options::resume`].
    pub fn saved_state(&self) -> SavedState {
        self.workspaces.save()
    }

    fn active(&self) -> Result<Arc<Workspace>, Error> {
        self.workspaces.require_active()
    }

    pub(crate) fn snapshot(&self) -> Result<Arc<Snapshot>, Error> {
        Ok(self.active()?.last_view().ok_or_else(tools::not_ready)?.snapshot)
    }

    /// Calls `visit` for every unit with its path, its line, and a function that binds it and counts its names: those
    /// proved, and all.
    #[cfg(feature = "measure")]
    #[doc(hidden)]
    pub fn visit_bodies(&self, mut visit: impl FnMut(&str, u32, &dyn Fn() -> (usize, usize))) -> Result<(), Error> {
        let snapshot = self.snapshot()?;
        let model = &snapshot.model;
        for (at, document) in model.documents.iter().enumerate() {
            for unit in snapshot.bindings.units(model, crate::model::index::DocumentId::new(at)) {
                let bind = || {
                    let uses = unit.uses(model);
                    let names = uses.chunk_by(|a, b| a.at == b.at);
                    (names.clone().filter(|uses| uses.iter().all(|found| found.is_proved)).count(), names.count())
                };
                visit(document.path.as_str(), document.summary.text.line_of(unit.span.start), &bind);
            }
        }
        Ok(())
    }

    fn job(&self, span: Span, start: impl FnOnce() -> Result<Work, Error>) -> Job {
        let work = span.in_scope(start);
        let workspaces = self.workspaces.clone();
        Job { workspaces, vfs: Vfs::default(), cancellation: None, work, supplied: Supplied::default(), span }
    }
}

enum Work {
    Load(Load),
    Call(Box<Call>),
}

/// Work that may need files. Dropping it cancels it.
pub struct Job {
    workspaces: Arc<Workspaces>,
    vfs: Vfs,
    cancellation: interrupt::Flag,
    work: Result<Work, Error>,
    supplied: Supplied,
    span: Span,
}

/// What the host has fetched for a job, for the log.
#[derive(Default)]
struct Supplied {
    files: usize,
    bytes: usize,
    folders: usize,
}

pub enum Step {
    /// Meet each with [`Job::supply`], in any order, then step again. There may be none.
    Needs(Vec<Need>),
    Done(Result<Answer, Error>),
}

impl Job {
    /// Works until the job is done or needs something. `elapsed_ms` is its age, since `core` has no clock.
    pub fn step(&mut self, elapsed_ms: u64) -> Step {
        let _entered = self.span.enter();
        let outcome = interrupt::catch(self.cancellation.clone(), || match &mut self.work {
            Err(error) => Err(Halt::Failed(error.clone())),
            Ok(Work::Load(load)) => load.run(&mut self.vfs).map(|view| tools::load_log(&view.snapshot)),
            Ok(Work::Call(call)) => call.run(&self.workspaces, &mut self.vfs, elapsed_ms),
        });
        let cancelled = || Err(Error::new(ErrorCode::Unavailable, "the call was cancelled", "call again").into());
        let outcome = outcome.unwrap_or_else(cancelled);
        let result = match outcome {
            Err(Halt::Pending) => return Step::Needs(self.vfs.take_needs()),
            Err(Halt::Failed(error)) => Err(error),
            Ok(answer) => Ok(answer),
        };
        let Supplied { files, bytes, folders } = self.supplied;
        match &result {
            Ok(_) => tracing::info!(files, bytes, folders, "answered"),
            // The cause stays out, since it may quote source text.
            Err(error) => tracing::warn!(code = %error.code, files, bytes, folders, "failed"),
        }
        self.work = Err(Error::invalid("this job is already done", "start another"));
        Step::Done(result)
    }

    pub fn supply(&mut self, need: &Need, supply: Supply) {
        match &supply {
            Supply::Bytes(bytes) => {
                self.supplied.files += 1;
                self.supplied.bytes = self.supplied.bytes.saturating_add(bytes.len());
            }
            Supply::Entries(_) => self.supplied.folders += 1,
            Supply::Failed(reason) => tracing::info!(parent: &self.span, ?need, reason, "unreadable"),
            _ => {}
        }
        let supply = self.workspaces.buffers.lay_over(need, supply);
        self.vfs.supply(need, self.workspaces.staging.lay_over(need, supply));
    }

    /// Once another thread sets the flag, a running step ends soon with an error. Loading is not interrupted.
    pub fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.cancellation = Some(flag);
    }

    /// Lets `check` run the real compiler.
    #[doc(hidden)]
    pub fn compile_with(&mut self, compile: Compile) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.compiler = Some(compile);
        }
    }

    /// Lets the tools that bind code run the real source generators first.
    #[doc(hidden)]
    pub fn generate_with(&mut self, generate: Generate) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.generator = Some(generate);
        }
    }

    /// Lets `format_code` run `dotnet format`.
    #[doc(hidden)]
    pub fn format_with(&mut self, format: Format) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.formatter = Some(format);
        }
    }

    /// Lets the tools ask a language server about F#.
    #[doc(hidden)]
    pub fn consult(&mut self, server: Box<dyn LanguageServer>) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.server = Some(server);
        }
    }

    /// Lets a tool show the code of a library that has no source.
    #[doc(hidden)]
    pub fn decompile_with(&mut self, decompile: Decompile) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.decompiler = Some(decompile);
        }
    }

    /// Lets `check` compare with a revision.
    #[doc(hidden)]
    pub fn compare_through(&mut self, history: Arc<dyn History>) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.history = Some(history);
        }
    }

    /// Lets `transaction_commit` write.
    #[doc(hidden)]
    pub fn store_in(&mut self, store: Arc<dyn Store>) {
        if let Ok(Work::Call(call)) = &mut self.work {
            call.store = Some(store);
        }
    }

    /// `Some` while the job has a workspace to load or to bring up to date. What it needs then is what a host watches.
    pub fn progress(&self) -> Option<Progress> {
        match self.work.as_ref().ok()? {
            Work::Load(load) => Some(load.progress()),
            Work::Call(call) => call.progress(),
        }
    }
}
