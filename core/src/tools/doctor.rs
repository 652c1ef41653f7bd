//! What was found and loaded, what was not, and why.

use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;

use super::call::Context;
use super::registry::{Tool, Toolset};
use super::render::{Answer, Output};
use crate::base::{FilePath, counted};
use crate::ide;
use crate::ide::consult::is_served;
use crate::project::{Package, ProblemKind};
use crate::workspace::Snapshot;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DoctorReport {
    solution: String,
    root: String,
    other_solutions: Vec<String>,
    types: usize,
    projects: Vec<ProjectReport>,
    problems: Vec<ProblemReport>,
    /// Where the language server is, or how to get it. Only for a solution with code that it serves, in a host that can start it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    language_server: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ProjectReport {
    name: String,
    path: String,
    assembly: String,
    framework: Option<String>,
    frameworks: Vec<String>,
    defines: Vec<String>,
    files: Vec<String>,
    references: Vec<String>,
    packages: Vec<Package>,
    usings: Vec<String>,
    friends: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProblemReport {
    kind: ProblemKind,
    path: String,
    reason: String,
}

pub fn problems(snapshot: &Snapshot) -> Vec<ProblemReport> {
    let report = |problem: &crate::project::Problem| ProblemReport {
        kind: problem.kind,
        path: problem.path.relative_to(&snapshot.site.folder),
        reason: problem.reason.clone(),
    };
    snapshot.set.problems.iter().map(report).collect()
}

/// It is in no catalogue: only the command line and the libraries call it.
pub static DOCTOR: LazyLock<Tool> =
    LazyLock::new(|| Tool::new(Toolset::WORKSPACE, "doctor", "", &[], |context| Ok(doctor(context))));

fn doctor(context: &Context) -> DoctorReport {
    let snapshot = &context.view.snapshot;
    let (site, model, projects) = (&snapshot.site, &snapshot.model, &snapshot.set.projects);
    let relative = |path: &FilePath| path.relative_to(&site.folder);
    let mut files = vec![Vec::new(); projects.len()];
    for document in model.documents.iter().filter(|document| !document.is_generated) {
        files[document.assembly.index()].push(relative(&document.path));
    }
    let reports = projects.iter().zip(files).zip(snapshot.set.visibility()).zip(&model.index.assemblies);
    let reports = reports.map(|(((project, files), visible), assembly)| {
        let mut references: Vec<String> = visible.iter().map(|(other, _)| projects[*other].name.clone()).collect();
        references.sort();
        ProjectReport {
            name: project.name.clone(),
            path: relative(&project.path),
            assembly: project.assembly_name.clone(),
            framework: project.framework.clone(),
            frameworks: project.frameworks.clone(),
            defines: project.defines.clone(),
            files,
            references,
            packages: project.packages.clone(),
            usings: project.usings.clone(),
            friends: assembly.friends.iter().map(|friend| friend.to_string()).collect(),
        }
    });
    DoctorReport {
        solution: site.path.to_string(),
        root: site.reach.root().to_string(),
        other_solutions: site.other_solutions.iter().map(relative).collect(),
        types: ide::distinct_types(model, ide::declared_types(model)).len(),
        projects: reports.collect(),
        problems: problems(snapshot),
        language_server: context
            .language_server()
            .filter(|_| model.documents.iter().any(is_served))
            .map(|it| it.describe()),
    }
}

impl Output for DoctorReport {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![format!("solution : {}", self.solution), format!("root : {}", self.root)];
        lines.extend(self.other_solutions.iter().map(|other| format!("also found : {other}")));
        lines.push(format!("types : {}", self.types));
        lines.push(format!("projects : {}", self.projects.len()));
        for project in &self.projects {
            let mut facts = vec![counted(project.files.len(), "file")];
            facts.extend(project.framework.iter().map(|chosen| match project.frameworks.len() {
                0 | 1 => chosen.clone(),
                _ => format!("{chosen} of {}", project.frameworks.join(";")),
            }));
            lines.push(format!("  {} ({}): {}", project.name, project.path, facts.join(", ")));
        }
        lines.extend(self.language_server.iter().map(|server| format!("language server : {server}")));
        lines.push(format!("problems : {}", self.problems.len()));
        lines.extend(self.problems.iter().map(|problem| format!("  {problem}")));
        vec![lines.join("\n")]
    }
}

impl fmt::Display for ProblemReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let label = match self.kind {
            ProblemKind::Warning => "warning",
            ProblemKind::ProjectSkipped => "project skipped",
            ProblemKind::ProjectFailed => "project failed",
            ProblemKind::FileSkipped => "not indexed",
        };
        write!(f, "{label}: {}: {}", self.path, self.reason)
    }
}

#[derive(Serialize)]
struct LoadLog {
    problems: Vec<ProblemReport>,
}

pub fn load_log(snapshot: &Snapshot) -> Answer {
    Answer::new(LoadLog { problems: problems(snapshot) })
}

impl Output for LoadLog {
    fn blocks(&self) -> Vec<String> {
        let line = |ProblemReport { kind, path, reason }: &ProblemReport| {
            format!(
                "[WorkspaceFailed] {}: {path}: {reason}",
                if *kind == ProblemKind::ProjectFailed { "Failure" } else { "Warning" }
            )
        };
        self.problems.iter().map(line).collect()
    }
}
