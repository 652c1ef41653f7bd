//! What was found and loaded, what was not, and why.

use std::fmt;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Context;
use super::registry::{Tool, Toolset};
use super::render::{Answer, Output};
use crate::base::{FilePath, counted};
use crate::error::Halt;
use crate::ide::consult::is_served;
use crate::ide::health::{self, Inputs};
use crate::model::index::AssemblyId;
use crate::project::{CompilerOptions, Package, Problem, ProblemKind, Settings, restore_advice};
use crate::workspace::Snapshot;

/// It is in no catalogue: only the command line and the libraries call it.
pub static DOCTOR: LazyLock<Tool> = LazyLock::new(|| Tool::query(Toolset::WORKSPACE, "doctor", run));

#[derive(Deserialize, JsonSchema)]
struct Arguments {}

fn run(context: &mut Context, _: Arguments) -> Result<DoctorReport, Halt> {
    let snapshot = context.snapshot();
    let site = &snapshot.site;
    let projects = snapshot.project_ids().zip(health::inputs(snapshot));
    Ok(DoctorReport {
        solution: site.path.to_string(),
        root: site.reach.root().to_string(),
        other_solutions: site.other_solutions.iter().map(|path| path.relative_to(&site.folder)).collect(),
        types: health::solution_size(snapshot).types,
        projects: projects.map(|(id, inputs)| ProjectReport::new(snapshot, id, &inputs)).collect(),
        problems: problems(snapshot),
        restore: restore_advice(&snapshot.set, &site.path, &site.folder),
        installed: InstalledReport::new(&site.settings),
        language_server: match context.language_server() {
            Some(server) if snapshot.model.documents.iter().any(is_served) => Some(server.describe()),
            _ => None,
        },
    })
}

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
    /// How to get the packages that problems name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    restore: Option<String>,
    installed: InstalledReport,
    /// Where the language server is, or how to get it. Only for a solution with code that it serves, in a host that can
    /// start it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    language_server: Option<String>,
}

impl Output for DoctorReport {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![format!("solution : {}", self.solution), format!("root : {}", self.root)];
        lines.extend(self.other_solutions.iter().map(|other| format!("also found : {other}")));
        if let Some(root) = &self.installed.dotnet_root {
            let sdk = self.installed.sdk.as_ref().map(|version| format!(" (SDK {version})")).unwrap_or_default();
            lines.push(format!("dotnet : {root}{sdk}"));
        }
        lines.push(format!("types : {}", self.types));
        lines.push(format!("projects : {}", self.projects.len()));
        lines.extend(self.projects.iter().map(|project| format!("  {project}")));
        if let Some(server) = &self.language_server {
            lines.push(format!("language server : {server}"));
        }
        lines.push(format!("problems : {}", self.problems.len()));
        for problem in &self.problems {
            lines.push(format!("  {problem}"));
            if problem.remedy != Problem::RESTORE {
                lines.push(format!("    remedy: {}", problem.remedy));
            }
        }
        lines.extend(self.restore.iter().map(|advice| format!("restore : {advice}")));
        vec![lines.join("\n")]
    }
}

/// What was chosen for this workspace among the things that the machine has.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct InstalledReport {
    dotnet_root: Option<String>,
    sdk: Option<String>,
    package_cache: Option<String>,
    framework_assemblies: Option<String>,
}

impl InstalledReport {
    fn new(settings: &Settings) -> InstalledReport {
        let text = |path: &Option<FilePath>| path.as_ref().map(FilePath::to_string);
        InstalledReport {
            dotnet_root: text(&settings.dotnet_root),
            sdk: settings.sdk_version.clone(),
            package_cache: text(&settings.package_cache),
            framework_assemblies: text(&settings.framework_assemblies),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ProjectReport {
    name: String,
    path: String,
    assembly: String,
    framework: Option<String>,
    frameworks: Vec<String>,
    defines: Vec<String>,
    options: CompilerOptions,
    files: Vec<String>,
    /// Its Razor, XAML and Web Forms files, which are not `Compile` items.
    markup: Vec<String>,
    /// Its further `Compile` items, under `bin` or `obj`. They are bound but not listed.
    build_output: Vec<String>,
    references: Vec<String>,
    packages: Vec<Package>,
    usings: Vec<String>,
    friends: Vec<String>,
}

impl ProjectReport {
    fn new(snapshot: &Snapshot, id: AssemblyId, inputs: &Inputs) -> ProjectReport {
        let project = snapshot.project(id);
        let relative = |path: &FilePath| path.relative_to(&snapshot.site.folder);
        let mut references: Vec<String> = inputs.visible.iter().map(|&it| snapshot.project(it).name.clone()).collect();
        references.sort();
        ProjectReport {
            name: project.name.clone(),
            path: relative(&project.path),
            assembly: project.assembly_name.clone(),
            framework: project.framework.clone(),
            frameworks: project.frameworks.clone(),
            defines: project.defines.clone(),
            options: project.options.clone(),
            files: inputs.files.iter().map(|path| relative(path)).collect(),
            markup: inputs.markup.iter().map(|path| relative(path)).collect(),
            build_output: inputs.build_output.iter().map(|path| relative(path)).collect(),
            references,
            packages: project.packages.clone(),
            usings: project.usings.clone(),
            friends: snapshot.model.index.assembly(id).friends.iter().map(|friend| friend.to_string()).collect(),
        }
    }
}

impl fmt::Display for ProjectReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}): {}", self.name, self.path, counted(self.files.len(), "file"))?;
        if let Some(chosen) = &self.framework {
            write!(f, ", {chosen}")?;
            if self.frameworks.len() > 1 {
                write!(f, " of {}", self.frameworks.join(";"))?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProblemReport {
    kind: ProblemKind,
    path: String,
    reason: String,
    #[serde(skip)]
    remedy: &'static str,
}

pub fn problems(snapshot: &Snapshot) -> Vec<ProblemReport> {
    let report = |problem: &Problem| ProblemReport {
        kind: problem.kind,
        path: problem.path.relative_to(&snapshot.site.folder),
        reason: problem.reason.clone(),
        remedy: problem.remedy,
    };
    snapshot.set.problems.iter().map(report).collect()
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

/// The answer of a load: one line for the log for each problem.
#[derive(Serialize)]
struct LoadLog {
    problems: Vec<ProblemReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    restore: Option<String>,
}

pub fn load_log(snapshot: &Snapshot) -> Answer {
    let restore = restore_advice(&snapshot.set, &snapshot.site.path, &snapshot.site.folder);
    Answer::new(LoadLog { problems: problems(snapshot), restore })
}

impl Output for LoadLog {
    fn blocks(&self) -> Vec<String> {
        // Clients look for this label, so it stays for a project that is not loaded, and only for that.
        let line = |problem: &ProblemReport| {
            let ProblemReport { kind, path, reason, remedy } = problem;
            match kind {
                ProblemKind::ProjectFailed => format!("[WorkspaceFailed] Failure: {path}: {reason}"),
                ProblemKind::ProjectSkipped => format!("[WorkspaceFailed] Warning: {path}: {reason}"),
                ProblemKind::Warning if *remedy == Problem::RESTORE => problem.to_string(),
                ProblemKind::Warning | ProblemKind::FileSkipped => format!("{problem} (remedy: {remedy})"),
            }
        };
        self.problems.iter().map(line).chain(self.restore.iter().map(|advice| format!("restore: {advice}"))).collect()
    }
}
