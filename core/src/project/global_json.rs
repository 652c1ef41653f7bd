//! Notices a `global.json` that pins an SDK which is not installed. We need none, but a build would.

use super::framework::Version;
use super::{Files, Problem, ProblemKind, Settings};
use crate::base::FilePath;
use crate::vfs::Poll;

pub fn check(files: &mut Files, folder: &FilePath, settings: &Settings) -> Poll<Option<Problem>> {
    let Some(file) = files.vfs.find_above(folder, "global.json")? else { return Ok(None) };
    if !files.reach.holds(&file.real) {
        return Ok(None);
    }
    let warn = |reason| Ok(Some(Problem::new(ProblemKind::Warning, &file.path, reason)));
    let json = match files.json(&file)? {
        Ok(json) => json,
        Err(reason) => return warn(reason),
    };
    let Some(pinned) = json["sdk"]["version"].as_str() else { return Ok(None) };
    let policy = json["sdk"]["rollForward"].as_str().unwrap_or("patch").to_ascii_lowercase();
    let installed = match &settings.dotnet_root {
        Some(root) => files.vfs.list(&root.child("sdk"))?.unwrap_or_default(),
        None => Default::default(),
    };
    let wanted = Version::parse(pinned).unwrap_or_default();
    let mut versions = installed.iter().filter_map(|sdk| Version::parse(&sdk.name));
    if versions.any(|version| satisfies(version, wanted, policy.trim_start_matches("latest"))) {
        return Ok(None);
    }
    let problem = warn(format!("it pins .NET SDK {pinned}, which was not found; projects load without it"))?;
    Ok(problem.map(|problem| problem.with_remedy("none is needed: only a real build uses that SDK")))
}

fn satisfies(installed: Version, wanted: Version, policy: &str) -> bool {
    let key = |Version([major, minor, patch, _])| [major, minor, patch / 100, patch];
    let fixed_parts = match policy {
        "major" => 0,
        "minor" => 1,
        "feature" => 2,
        "disable" => 4,
        _ => 3,
    };
    installed >= wanted && key(installed)[..fixed_parts] == key(wanted)[..fixed_parts]
}
