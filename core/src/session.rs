//! What a host holds: a session, and the jobs that it drives through the needs loop.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::{FilePath, decode};
use crate::error::{Error, Halt};
use crate::project::Settings;
use crate::query::code_index::{self, CodeIndex};
use crate::tools::{self, Answer, Call, ToolInfo, Toolset};
use crate::vfs::{Need, Supply, Vfs};
use crate::workspace::{Config, Loader, Previous, Progress, Workspace};

/// How to open a workspace. The fields follow the command line's flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The absolute path of a solution, a project or a folder.
    pub workspace: String,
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
    /// What paths are relative to at first. A host that starts over passes the last [`Session::base_directory`].
    pub base_directory: Option<String>,
}

impl Options {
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
        let mut properties: Vec<_> = self.properties.iter().map(property).collect::<Result<_, _>>()?;
        properties.extend(self.configuration.clone().map(|name| ("Configuration".to_owned(), name)));
        // As a global property it would force the framework on projects that do not have it.
        let framework = properties.extract_if(.., |(name, _)| name.eq_ignore_ascii_case("TargetFramework")).last();
        Ok(Config {
            path: FilePath::new(&self.workspace),
            allowed: self.allow_paths.iter().map(|path| FilePath::new(path)).collect(),
            base: self.base_directory.as_deref().map(FilePath::new),
            is_confined: self.confined,
            code_page: self.encoding.as_ref().map(code_page).transpose()?,
            max_chars: self.max_chars,
            settings: Settings {
                framework: self.framework.clone().or(framework.map(|(_, moniker)| moniker)),
                properties,
                os: self.os.clone().unwrap_or_else(|| "linux".to_owned()),
                dotnet_root: self.dotnet_root.as_deref().map(FilePath::new),
                package_cache: self.package_cache.as_deref().map(FilePath::new),
            },
        })
    }
}

/// One workspace and its tools. Clones share it, and its jobs may run at the same time.
#[derive(Clone)]
pub struct Session {
    workspace: Arc<Workspace>,
    toolsets: Arc<[Toolset]>,
}

impl Session {
    /// Checks the options. Nothing is read before [`Session::load`].
    pub fn new(options: &Options) -> Result<Session, Error> {
        Ok(Session {
            workspace: Workspace::new(options.config()?).into(),
            toolsets: Toolset::parse(&options.toolsets)?.into(),
        })
    }

    /// The tools of the enabled toolsets.
    pub fn tools(&self) -> Vec<ToolInfo> {
        tools::catalogue(&self.toolsets)
    }

    /// Reads the workspace. The answer's blocks are lines for the log, one for each problem.
    pub fn load(&self) -> Job {
        self.job(Ok(Work::Load(Loader::new(None).into())))
    }

    /// Like [`Session::load`], but keeps every source, markup file and assembly that is not at or under one of the `changed` paths.
    pub fn refresh(&self, changed: &[String]) -> Job {
        let changed = changed.iter().map(|path| FilePath::new(path)).collect();
        let previous = self.workspace.current().ok().map(|view| Previous { snapshot: view.snapshot, changed });
        self.job(Ok(Work::Load(Loader::new(previous).into())))
    }

    pub fn call(&self, tool: &str, arguments: &Value) -> Job {
        self.job(Call::new(&self.workspace, &self.toolsets, tool, arguments).map(|call| Work::Call(call.into())))
    }

    /// What was found and loaded, what was not, and why.
    pub fn doctor(&self) -> Result<Answer, Error> {
        Ok(tools::doctor(&self.workspace.current()?.snapshot))
    }

    /// Every definition and proved reference. It binds all the code, so it costs far more than any tool.
    pub fn code_index(&self) -> Result<CodeIndex, Error> {
        let snapshot = self.workspace.current()?.snapshot;
        Ok(code_index::build(&snapshot.model, &snapshot.bindings, snapshot.site.reach.root()))
    }

    /// What paths are relative to; `None` before the first load.
    pub fn base_directory(&self) -> Option<String> {
        self.workspace.current().ok().map(|view| view.base.to_string())
    }

    #[cfg(test)]
    pub(crate) fn snapshot(&self) -> Arc<crate::workspace::Snapshot> {
        self.workspace.current().unwrap().snapshot
    }

    /// Calls `visit` for every unit with its path, its line, and a function that binds it and counts its names: those
    /// proved, and all.
    #[cfg(feature = "measure")]
    #[doc(hidden)]
    pub fn visit_bodies(&self, mut visit: impl FnMut(&str, u32, &dyn Fn() -> (usize, usize))) -> Result<(), Error> {
        let snapshot = self.workspace.current()?.snapshot;
        let model = &snapshot.model;
        for (at, document) in model.documents.iter().enumerate() {
            for unit in snapshot.bindings.units(model, crate::index::DocumentId::new(at)) {
                let bind = || {
                    let names = unit.uses(model).chunk_by(|a, b| a.at == b.at);
                    (names.clone().filter(|uses| uses.iter().all(|found| found.is_proved)).count(), names.count())
                };
                visit(document.path.as_str(), document.summary.text.line_of(unit.span.start), &bind);
            }
        }
        Ok(())
    }

    fn job(&self, work: Result<Work, Error>) -> Job {
        Job { workspace: self.workspace.clone(), vfs: Vfs::default(), work }
    }
}

enum Work {
    Load(Box<Loader>),
    Call(Box<Call>),
}

/// Work that may need files. Dropping it cancels it.
pub struct Job {
    workspace: Arc<Workspace>,
    vfs: Vfs,
    work: Result<Work, Error>,
}

pub enum Step {
    /// Meet each with [`Job::supply`], in any order, then step again.
    Needs(Vec<Need>),
    Done(Result<Answer, Error>),
}

impl Job {
    /// Works until the job is done or needs something. `elapsed_ms` is its age, since `core` has no clock.
    pub fn step(&mut self, elapsed_ms: u64) -> Step {
        let outcome = match &mut self.work {
            Err(error) => Err(Halt::Failed(error.clone())),
            Ok(Work::Load(loader)) => {
                self.workspace.load(loader, &mut self.vfs).map(|view| tools::load_log(&view.snapshot))
            }
            Ok(Work::Call(call)) => call.run(&self.workspace, &mut self.vfs, elapsed_ms),
        };
        let result = match outcome {
            Err(Halt::Pending) => return Step::Needs(self.vfs.take_needs()),
            Err(Halt::Failed(error)) => Err(error),
            Ok(answer) => Ok(answer),
        };
        self.work = Err(Error::invalid("this job is already done", "start another"));
        Step::Done(result)
    }

    pub fn supply(&mut self, need: &Need, supply: Supply) {
        self.vfs.supply(need, supply);
    }

    /// How far a load has come; `None` for any other job.
    pub fn progress(&self) -> Option<Progress> {
        match &self.work {
            Ok(Work::Load(loader)) => Some(loader.progress()),
            _ => None,
        }
    }
}
