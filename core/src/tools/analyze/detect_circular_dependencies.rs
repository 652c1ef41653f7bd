//! `detect_circular_dependencies`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dependency::{CodeSpot, namespace_name};
use crate::base::counted;
use crate::error::Halt;
use crate::ide::selector::qualified_name;
use crate::ide::structure::cycles::{Cycle, Level, Member, Step};
use crate::ide::{self, Describer};
use crate::model::Symbol;
use crate::tools::arguments::one_of_or_first;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::abridged;
use crate::tools::scope::ScopeArguments;
use crate::workspace::{Snapshot, View};

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "detect_circular_dependencies", run).paged()
}

/// Finds dependency cycles, with the code behind each step. Use it before splitting a project or a namespace.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// projects, namespaces (default) or types.
    scope: Option<String>,
    #[serde(flatten)]
    within: ScopeArguments,
}

const LEVELS: [(&str, Level); 3] =
    [("namespaces", Level::Namespaces), ("projects", Level::Projects), ("types", Level::Types)];
const MEMBERS_SHOWN: usize = 12;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<DependencyCycle>, Halt> {
    let level = one_of_or_first("scope", &arguments.scope, &LEVELS)?;
    let scope = arguments.within.read(context)?;
    let cycles = ide::cycles(context.snapshot(), &scope, level);
    let view = context.view;
    Ok(Page::new(context, "cycles", &cycles, |cycle| DependencyCycle::new(view, level, cycle))?)
}

fn name(snapshot: &Snapshot, member: Member) -> String {
    match member {
        Member::Project(id) => snapshot.project(id).name.clone(),
        Member::Namespace(name) => namespace_name(&name),
        Member::Type(id) => qualified_name(&snapshot.model, Symbol::Type(id)),
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct CycleStep {
    from: String,
    to: String,
    /// For projects, 1.
    uses: usize,
    /// One of the uses.
    example: Option<CodeSpot>,
    /// For projects, the file that has the reference.
    project: Option<String>,
}

impl CycleStep {
    fn new(View { snapshot, base }: &View, step: &Step) -> CycleStep {
        CycleStep {
            from: name(snapshot, step.from),
            to: name(snapshot, step.to),
            uses: step.link.map_or(1, |link| link.uses),
            example: step.link.map(|link| CodeSpot::of(Describer { model: &snapshot.model, base }, &link)),
            project: match step.from {
                Member::Project(id) => Some(snapshot.project(id).path.relative_to(base)),
                Member::Namespace(_) | Member::Type(_) => None,
            },
        }
    }
}

/// Projects, namespaces or types that all depend on one another.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct DependencyCycle {
    /// `project`, `namespace` or `type`.
    kind: &'static str,
    members: Vec<String>,
    /// One cycle among them. Its first step has the fewest uses.
    steps: Vec<CycleStep>,
}

impl DependencyCycle {
    fn new(view: &View, level: Level, cycle: &Cycle) -> DependencyCycle {
        let kind = match level {
            Level::Projects => "project",
            Level::Namespaces => "namespace",
            Level::Types => "type",
        };
        let mut members: Vec<String> = cycle.members.iter().map(|&member| name(&view.snapshot, member)).collect();
        members.sort();
        DependencyCycle { kind, members, steps: cycle.steps.iter().map(|step| CycleStep::new(view, step)).collect() }
    }
}

impl Entry for DependencyCycle {}

impl fmt::Display for DependencyCycle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", counted(self.members.len(), self.kind), abridged(&self.members, MEMBERS_SHOWN))?;
        for step in &self.steps {
            write!(f, "\n  {} -> {}", step.from, step.to)?;
            if let Some(example) = &step.example {
                write!(f, " ({}) {example}", counted(step.uses, "use"))?;
            }
            if let Some(path) = &step.project {
                write!(f, " {path}")?;
            }
        }
        Ok(())
    }
}
