//! One call of a tool, and what its handler may use.

use std::any::Any;

use serde_json::Value;

use super::arguments::Arguments;
use super::registry::{self, Tool, Toolset};
use super::render::Answer;
use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::project::ProblemKind;
use crate::query::Describer;
use crate::types::Model;
use crate::vfs::{Found, Vfs};
use crate::workspace::{View, Workspace};

pub struct Call {
    tool: &'static Tool,
    arguments: Arguments,
    view: View,
    state: Option<Box<dyn Any + Send>>,
}

impl Call {
    pub fn new(workspace: &Workspace, toolsets: &[Toolset], name: &str, arguments: &Value) -> Result<Call, Error> {
        let tool = registry::find(toolsets, name)?;
        Ok(Call {
            tool,
            arguments: Arguments::read(name, &tool.parameters, arguments)?,
            view: workspace.current()?,
            state: None,
        })
    }

    /// The handler starts over each time its needs are met, so a long one keeps its progress in `state`.
    pub fn run(&mut self, workspace: &Workspace, vfs: &mut Vfs, elapsed_ms: u64) -> Result<Answer, Halt> {
        let Call { tool, arguments, view, state } = self;
        (tool.handler)(&mut Context {
            tool: tool.name,
            toolset: tool.toolset,
            arguments,
            view,
            workspace,
            vfs,
            elapsed_ms,
            state,
        })
    }
}

pub struct Context<'a> {
    pub tool: &'static str,
    pub toolset: Toolset,
    pub arguments: &'a Arguments,
    pub view: &'a View,
    pub workspace: &'a Workspace,
    pub vfs: &'a mut Vfs,
    pub elapsed_ms: u64,
    state: &'a mut Option<Box<dyn Any + Send>>,
}

impl<'a> Context<'a> {
    pub fn model(&self) -> &'a Model {
        &self.view.snapshot.model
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

    /// The file or folder that an argument names, if it is within reach.
    pub fn path_argument(&mut self, name: &str) -> Result<Found, Halt> {
        let given = self.arguments.text(name).unwrap_or("");
        let (path, reach) = (self.view.base.join(given.trim()), &self.view.snapshot.site.reach);
        let found = self.vfs.find(&path)?;
        // Whether something exists outside is not ours to tell, so the nearest existing folder decides.
        let mut nearest = found.clone();
        for ancestor in path.ancestors().skip(1).take(256) {
            if nearest.is_none() {
                nearest = self.vfs.find_folder(&ancestor)?;
            }
        }
        if !nearest.is_some_and(|nearest| reach.holds(&nearest.real)) {
            let cause = format!("{name} \"{given}\" is outside the workspace {}", reach.root());
            return Err(Error::new(
                ErrorCode::OutsideWorkspace,
                cause,
                "use a path inside it, or start the server with --allow-path",
            )
            .into());
        }
        let next = format!("pass a path that is absolute or relative to {}", self.view.base);
        let found =
            found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{name} \"{given}\" does not exist"), next))?;
        Ok(if reach.holds(&found.path) { found } else { Found { path: found.real.clone(), ..found } })
    }

    pub fn folder_argument(&mut self, name: &str) -> Result<Found, Halt> {
        let found = self.path_argument(name)?;
        let cause = || format!("{name} \"{}\" is not a folder", found.path.relative_to(&self.view.base));
        if found.is_folder() { Ok(found) } else { Err(Error::invalid(cause(), "pass the folder that holds it").into()) }
    }

    /// Such as `1 project` and `2 files`, for each of the kinds that loading met.
    pub fn count_problems(&self, kinds: &[ProblemKind]) -> Vec<String> {
        let count = |kind: &ProblemKind| {
            let count = self.view.snapshot.set.problems.iter().filter(|problem| problem.kind == *kind).count();
            let noun = match kind {
                ProblemKind::ProjectFailed => "project",
                ProblemKind::ProjectSkipped => "skipped project",
                ProblemKind::FileSkipped => "file",
                ProblemKind::Warning => "warning",
            };
            (count > 0).then(|| counted(count, noun))
        };
        kinds.iter().filter_map(count).collect()
    }

    /// Says how much C# that exists is missing from the snapshot, if any is.
    pub fn not_indexed(&self) -> Option<String> {
        let counts = self.count_problems(&[ProblemKind::ProjectFailed, ProblemKind::FileSkipped]);
        (!counts.is_empty()).then(|| format!("... [not indexed: {}; sharpscope doctor says why]", counts.join(", ")))
    }
}
