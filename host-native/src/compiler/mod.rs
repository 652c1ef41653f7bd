//! The trusted tier of `check`: MSBuild says once how each project is compiled, and the compiler of its language does it.

mod build;
mod csc;
mod diagnostics;
pub mod dialect;
pub mod dotnet;
mod format;
mod fsc;
mod generated;
pub mod guard;
mod ilspy;
pub mod inputs;
mod invocation;
mod msbuild;
mod prepare;
mod staged;
mod vbc;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, TryLockError};

use sharpscope_core::compiler::{Compiled, Failure, GeneratedFile, Project, Request};

use self::build::{Build, Results};
pub use self::dotnet::{Deadline, use_dotnet};
use self::dotnet::{Dotnet, broken};
use self::invocation::Invocation;
use self::msbuild::Report;
pub use self::msbuild::escaped;
pub use self::prepare::Prepared;
use crate::engine::Limit;

pub struct Compiler {
    /// The folder of an installed .NET.
    root: Option<PathBuf>,
    /// Nothing is started or made before the first check.
    state: Mutex<Option<State>>,
}

struct State {
    dotnet: Dotnet,
    /// By the folder that holds their outputs: one for each solution and choice of properties.
    solutions: HashMap<PathBuf, Solution>,
}

#[derive(Default)]
struct Solution {
    /// Of what MSBuild read when it gave the invocations.
    inputs: u64,
    invocations: Vec<Invocation>,
    results: Results,
}

impl Compiler {
    pub fn new(root: Option<&str>) -> Compiler {
        Compiler { root: root.map(PathBuf::from), state: Mutex::default() }
    }

    /// For `server_status`.
    pub fn describe(&self) -> String {
        match &self.root {
            Some(root) => format!("dotnet, in {}", root.display()),
            None => "dotnet is not found; install a .NET SDK, and set DOTNET_ROOT or PATH".to_owned(),
        }
    }

    /// One outcome for each of the request's projects, or one for a snippet that has none.
    pub fn compile(&self, request: &Request, limit: &Limit) -> Vec<Compiled> {
        let deadline = Deadline::within(limit);
        let attempt = || {
            let root = self.root.as_deref().ok_or(Failure::NoSdk)?;
            let mut slot = self.turn(&deadline)?;
            let state = State::usable(&mut slot, root)?;
            let alone = request.snippet.as_ref().filter(|_| request.projects.is_empty());
            let alone = alone.map(|snippet| fsc::request_for(snippet, state.dotnet.scratch(), request.wants_info));
            Ok(state.compile(alone.transpose().map_err(broken)?.as_ref().unwrap_or(request), &deadline))
        };
        attempt().unwrap_or_else(|failure: Failure| vec![Err(failure); request.projects.len().max(1)])
    }

    /// What the source generators of each of the request's projects make. They run as a part of its compilation.
    pub fn generate(&self, request: &Request, limit: &Limit) -> Vec<Result<Vec<GeneratedFile>, Failure>> {
        let deadline = Deadline::within(limit);
        let attempt = || {
            let root = self.root.as_deref().ok_or(Failure::NoSdk)?;
            let mut slot = self.turn(&deadline)?;
            Ok(State::usable(&mut slot, root)?.generate(request, &deadline))
        };
        attempt().unwrap_or_else(|failure: Failure| request.projects.iter().map(|_| Err(failure.clone())).collect())
    }

    /// Checks take turns, since they share their outputs.
    fn turn(&self, deadline: &Deadline) -> Result<MutexGuard<'_, Option<State>>, Failure> {
        loop {
            match self.state.try_lock() {
                Ok(state) => return Ok(state),
                Err(TryLockError::Poisoned(state)) => return Ok(state.into_inner()),
                Err(TryLockError::WouldBlock) => deadline.pause()?,
            }
        }
    }
}

fn find(all: &[Invocation], project: &Project) -> Option<usize> {
    all.iter().position(|it| it.is_for(project))
}

impl State {
    fn usable<'a>(slot: &'a mut Option<State>, root: &Path) -> Result<&'a mut State, Failure> {
        slot.take_if(|state| !state.dotnet.is_usable());
        Ok(match slot {
            Some(state) => state,
            empty => empty.insert(State { dotnet: Dotnet::start(root)?, solutions: HashMap::new() }),
        })
    }

    /// Has MSBuild describe those of the request's projects that it has not yet. Returns the solution's folder too.
    fn describe(&mut self, request: &Request, deadline: &Deadline) -> (PathBuf, Report) {
        let State { dotnet, solutions } = self;
        let folder = dotnet.scratch().join(format!("{:x}", inputs::hash((&request.folder, &request.properties))));
        let solution = solutions.entry(folder.clone()).or_default();
        let inputs = inputs::of_solution(request);
        if std::mem::replace(&mut solution.inputs, inputs) != inputs {
            solution.invocations.clear();
        }
        let lacking = Vec::from_iter(request.projects.iter().filter(|it| find(&solution.invocations, it).is_none()));
        let report = msbuild::describe(dotnet, &folder, request, &lacking, deadline, &mut solution.invocations);
        (folder, report)
    }

    fn compile(&mut self, request: &Request, deadline: &Deadline) -> Vec<Compiled> {
        let (folder, report) = self.describe(request, deadline);
        let (dotnet, solution) = (&mut self.dotnet, self.solutions.entry(folder).or_default());
        let mut build = Build::new(dotnet, &solution.invocations, &mut solution.results, request, deadline);
        let compile = |project: &Project| {
            let at = find(&solution.invocations, project).ok_or_else(|| report.failure_of(project))?;
            match &request.snippet {
                Some(snippet) => build.snippet(at, snippet),
                None => build.project(at),
            }
        };
        request.projects.iter().map(compile).collect()
    }

    fn generate(&mut self, request: &Request, deadline: &Deadline) -> Vec<Result<Vec<GeneratedFile>, Failure>> {
        let (folder, report) = self.describe(request, deadline);
        let (dotnet, solution) = (&mut self.dotnet, self.solutions.entry(folder).or_default());
        let mut build = Build::new(dotnet, &solution.invocations, &mut solution.results, request, deadline);
        let generate = |project: &Project| {
            let at = find(&solution.invocations, project).ok_or_else(|| report.failure_of(project))?;
            generated::read(&solution.invocations[at], &build.project(at)?)
        };
        request.projects.iter().map(generate).collect()
    }
}
