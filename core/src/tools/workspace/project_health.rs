//! `project_health`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{FilePath, counted};
use crate::error::Halt;
use crate::ide::Scope;
use crate::ide::health::{self, Health, Verdict};
use crate::model::index::AssemblyId;
use crate::project::{Problem, restore_advice};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope;
use crate::workspace::View;

pub fn tool() -> Tool {
    Tool::query(Toolset::WORKSPACE, "project_health", run).paged()
}

/// Says what each project is missing, with remedies. Use it when many uses are marked ?.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A project's name or path. Default: all.
    project: Option<String>,
}

const SOLUTION: &str = "(solution)";

enum Row<'a> {
    Solution(Health<'a>),
    Project(AssemblyId),
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<ProjectHealth>, Halt> {
    let view = context.view;
    let scope = Scope { under: None, projects: scope::projects(context, &arguments.project)? };
    let is_whole = scope.projects.is_none();
    let mut rows = Vec::new();
    if is_whole {
        rows.extend(health::of_solution(&view.snapshot).map(Row::Solution));
    }
    rows.extend(scope.project_ids(&view.snapshot).into_iter().map(Row::Project));
    let mut page = Page::new(context, "projects", &rows, |row| match row {
        Row::Solution(health) => ProjectHealth::new(SOLUTION, &view.snapshot.site.path, health, &view.base),
        Row::Project(id) if is_whole => ProjectHealth::of_project(view, *id),
        Row::Project(id) => ProjectHealth::in_detail(view, *id),
    })?;
    if is_whole {
        // The entries say what is not indexed.
        page.notes.clear();
    }
    let snapshot = &view.snapshot;
    let needs_restore = |id: &AssemblyId| {
        let health = health::of_project(snapshot, *id);
        !health.missing_packages.is_empty() || health.problems.iter().any(|it| it.remedy == Problem::RESTORE)
    };
    if is_whole || scope.project_ids(snapshot).iter().any(needs_restore) {
        let advice = restore_advice(&snapshot.set, &snapshot.site.path, &view.base);
        page.notes.extend(advice.map(|advice| format!("restore : {advice}")));
    }
    Ok(page)
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Gap {
    path: String,
    reason: String,
    remedy: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ProjectHealth {
    /// `(solution)` for the gaps that belong to no loaded project.
    name: String,
    path: String,
    /// `complete`, `warnings`, `types missing` or `code missing`.
    verdict: &'static str,
    framework: Option<String>,
    files: usize,
    types: usize,
    members: usize,
    /// The preprocessor's.
    symbols: Vec<String>,
    /// The files of a project in which each sees only those before it. Only for a project that is named.
    compile_order: Vec<String>,
    test_framework: Option<String>,
    /// With those of the projects that it references.
    missing_packages: Vec<String>,
    gaps: Vec<Gap>,
}

impl ProjectHealth {
    fn new(name: &str, path: &FilePath, health: &Health, base: &FilePath) -> ProjectHealth {
        let gap = |problem: &&Problem| Gap {
            path: problem.path.relative_to(base),
            reason: problem.reason.clone(),
            remedy: problem.remedy.to_owned(),
        };
        ProjectHealth {
            name: name.to_owned(),
            path: path.relative_to(base),
            verdict: match health.verdict() {
                Verdict::Complete => "complete",
                Verdict::Warnings => "warnings",
                Verdict::TypesMissing => "types missing",
                Verdict::CodeMissing => "code missing",
            },
            missing_packages: health.missing_packages.to_vec(),
            gaps: health.problems.iter().map(gap).collect(),
            ..ProjectHealth::default()
        }
    }

    fn of_project(View { snapshot, base }: &View, id: AssemblyId) -> ProjectHealth {
        let project = snapshot.project(id);
        let size = health::project_size(snapshot, id);
        ProjectHealth {
            framework: project.framework.clone(),
            files: size.files,
            types: size.types,
            members: size.members,
            test_framework: project.test_framework().map(str::to_owned),
            ..ProjectHealth::new(&project.name, &project.path, &health::of_project(snapshot, id), base)
        }
    }

    fn in_detail(view: &View, id: AssemblyId) -> ProjectHealth {
        let project = view.snapshot.project(id);
        let compile_order = &view.snapshot.model.index.assembly(id).compile_order;
        ProjectHealth {
            symbols: project.defines.clone(),
            compile_order: compile_order.iter().map(|path| path.relative_to(&project.path.folder())).collect(),
            ..ProjectHealth::of_project(view, id)
        }
    }
}

impl Entry for ProjectHealth {}

impl fmt::Display for ProjectHealth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}): {}", self.name, self.path, self.verdict)?;
        if self.name != SOLUTION {
            let mut facts = Vec::from_iter(self.framework.clone());
            facts.extend([counted(self.files, "file"), counted(self.types, "type"), counted(self.members, "member")]);
            if let Some(framework) = &self.test_framework {
                facts.push(format!("{framework} tests"));
            }
            write!(f, "\n  {}", facts.join(", "))?;
        }
        if !self.symbols.is_empty() {
            write!(f, "\n  symbols : {}", self.symbols.join(", "))?;
        }
        if !self.compile_order.is_empty() {
            write!(f, "\n  compile order : {}", self.compile_order.join(", "))?;
        }
        if !self.missing_packages.is_empty() {
            write!(f, "\n  missing : {}\n    remedy: {}", self.missing_packages.join(", "), Problem::RESTORE)?;
        }
        for Gap { path, reason, remedy } in &self.gaps {
            write!(f, "\n  {path}: {reason}\n    remedy: {remedy}")?;
        }
        Ok(())
    }
}
