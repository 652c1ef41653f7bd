//! The one command that restores what a workspace lacks.

use super::{Problem, ProjectSet, solution};
use crate::base::{FilePath, HashSet};

/// `None` if no problem calls for a restore. `opened` is the solution, the project or the folder, and paths are
/// relative to `base`.
pub fn restore_advice(set: &ProjectSet, opened: &FilePath, base: &FilePath) -> Option<String> {
    if set.problems.iter().all(|problem| problem.remedy != Problem::RESTORE) {
        return None;
    }
    let how = match command(set, opened, base) {
        Some(command) => format!("run {command}, and do not pass --no-sdk"),
        None => "open the project in its editor once, which fetches what it needs".to_owned(),
    };
    Some(format!("{how}; until then, uses that pass through what is missing are marked ?"))
}

fn command(set: &ProjectSet, opened: &FilePath, base: &FilePath) -> Option<String> {
    let projects = || set.projects.iter().filter(|it| it.has_project_file());
    let mut restored: Vec<&FilePath> = Vec::new();
    if opened.has_extension(solution::EXTENSIONS) || projects().any(|project| project.path == *opened) {
        restored.push(opened);
    } else {
        // Restoring a project restores those that it references.
        let referenced: HashSet<_> = projects().flat_map(|project| &project.references).map(|it| &it.path).collect();
        restored.extend(projects().map(|project| &project.path).filter(|path| !referenced.contains(path)));
        restored.sort();
        restored.dedup();
    }
    // `dotnet` cannot restore the packages of an old-style project.
    let has_packages_config = projects().any(|project| project.has_packages_config);
    let commands = restored.iter().map(|path| {
        let path = path.relative_to(base);
        let is_plain = path.chars().all(|c| c.is_alphanumeric() || "._-/:".contains(c));
        let path = if is_plain { path } else { format!("\"{path}\"") };
        if has_packages_config {
            format!("msbuild {path} -t:restore -p:RestorePackagesConfig=true")
        } else {
            format!("dotnet restore {path}")
        }
    });
    let command = commands.collect::<Vec<_>>().join(" && ");
    if command.is_empty() { None } else { Some(command) }
}
