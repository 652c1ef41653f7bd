//! `project_health`.

use std::fmt;

use serde::Serialize;

use crate::base::{FilePath, HashSet, counted};
use crate::error::Halt;
use crate::project::{Problem, ProblemKind, Project};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::project::chosen_projects;
use crate::workspace::Snapshot;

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
pub struct ProjectHealth {
    /// `(solution)` for the gaps that belong to no loaded project.
    name: String,
    path: String,
    /// `complete`, `warnings`, `types missing` or `code missing`.
    verdict: String,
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

impl Entry for ProjectHealth {}

impl fmt::Display for ProjectHealth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}): {}", self.name, self.path, self.verdict)?;
        if self.name != SOLUTION {
            let sizes = [counted(self.files, "file"), counted(self.types, "type"), counted(self.members, "member")];
            let tests = self.test_framework.iter().map(|framework| format!("{framework} tests"));
            let facts: Vec<_> = self.framework.iter().cloned().chain(sizes).chain(tests).collect();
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
        self.gaps.iter().try_for_each(|gap| write!(f, "\n  {}: {}\n    remedy: {}", gap.path, gap.reason, gap.remedy))
    }
}

const SOLUTION: &str = "(solution)";

/// The missing packages have a line of their own.
fn problems_of<'a>(snapshot: &'a Snapshot, project: &Project) -> Vec<&'a Problem> {
    let sources: HashSet<&FilePath> = project.sources.iter().map(|file| &file.path).collect();
    let is_its = |problem: &&Problem| project.problems.contains(problem) || sources.contains(&problem.path);
    snapshot.set.problems.iter().filter(is_its).collect()
}

fn with_gaps(health: ProjectHealth, problems: &[&Problem], base: &FilePath) -> ProjectHealth {
    let verdict = match problems {
        _ if problems.iter().any(|problem| problem.kind != ProblemKind::Warning) => "code missing",
        _ if !health.missing_packages.is_empty() => "types missing",
        [] => "complete",
        _ => "warnings",
    };
    let gap =
        |p: &&Problem| Gap { path: p.path.relative_to(base), reason: p.reason.clone(), remedy: p.remedy.to_owned() };
    ProjectHealth { verdict: verdict.to_owned(), gaps: problems.iter().map(gap).collect(), ..health }
}

pub fn get(context: &mut Context) -> Result<Page<ProjectHealth>, Halt> {
    let (snapshot, base, model) = (&*context.view.snapshot, &context.view.base, context.model());
    let (projects, chosen) = (&snapshot.set.projects, chosen_projects(context)?);
    let is_whole = context.arguments.text("project").is_none_or(|name| name.trim().is_empty());
    let claimed: HashSet<&Problem> = projects.iter().flat_map(|project| problems_of(snapshot, project)).collect();
    let unclaimed = snapshot.set.problems.iter().filter(|p| !claimed.contains(p) && p.remedy != Problem::RESTORE);
    let unclaimed: Vec<&Problem> = unclaimed.collect();
    let solution = (is_whole && !unclaimed.is_empty()).then_some(None);
    let items: Vec<Option<usize>> = solution.into_iter().chain(chosen.into_iter().map(Some)).collect();
    let mut page = Page::of(context, "projects", &items, |item| {
        let Some(at) = item else {
            let (name, path) = (SOLUTION.to_owned(), snapshot.site.path.relative_to(base));
            return with_gaps(ProjectHealth { name, path, ..ProjectHealth::default() }, &unclaimed, base);
        };
        let project = &projects[at];
        let documents =
            model.documents.iter().filter(|document| document.assembly.index() == at && !document.is_generated);
        let types = crate::ide::declared_types(model).filter(|&id| model.index.ty(id).assembly.index() == at);
        let ordered = model.index.assemblies[at].compile_order.iter().filter(|_| !is_whole);
        let health = ProjectHealth {
            name: project.name.clone(),
            path: project.path.relative_to(base),
            framework: project.framework.clone(),
            files: documents.clone().count(),
            types: types.count(),
            members: documents.flat_map(|document| &document.summary.types).map(|ty| ty.members.len()).sum(),
            symbols: if is_whole { Vec::new() } else { project.defines.clone() },
            compile_order: ordered.map(|path| path.relative_to(&project.path.folder())).collect(),
            test_framework: project.test_framework().map(str::to_owned),
            missing_packages: snapshot.libraries.missing_packages[at].clone(),
            ..ProjectHealth::default()
        };
        with_gaps(health, &problems_of(snapshot, project), base)
    })?;
    // The entries say it themselves.
    page.notes.retain(|_| !is_whole);
    Ok(page)
}
