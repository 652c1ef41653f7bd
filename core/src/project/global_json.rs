//! `global.json`: which .NET SDK a repository wants and where to look for it, and the versions of its MSBuild SDKs.

use serde_json::Value;

use super::framework::Version;
use super::{Files, Problem, ProblemKind, Settings};
use crate::base::FilePath;
use crate::vfs::{Poll, Vfs, all_ready};

/// In `sdk.paths`, the installation whose `dotnet` was started.
const HOST: &str = "$host$";

struct GlobalJson {
    path: FilePath,
    /// The error is why it cannot be read.
    content: Result<Value, String>,
}

fn nearest(files: &mut Files, folder: &FilePath) -> Poll<Option<GlobalJson>> {
    let Some(file) = files.vfs.find_above(folder, "global.json")? else { return Ok(None) };
    if !files.reach.holds(&file.real) {
        return Ok(None);
    }
    Ok(Some(GlobalJson { content: files.json(&file)?, path: file.path }))
}

pub fn msbuild_sdk_version(files: &mut Files, folder: &FilePath, name: &str) -> Poll<Option<String>> {
    let Some(GlobalJson { content: Ok(json), .. }) = nearest(files, folder)? else { return Ok(None) };
    let mut sdks = json["msbuild-sdks"].as_object().into_iter().flatten();
    let version = sdks.find(|(key, _)| key.eq_ignore_ascii_case(name)).and_then(|(_, version)| version.as_str());
    Ok(version.map(str::to_owned))
}

pub struct InstalledSdk {
    pub root: FilePath,
    /// `None` if no SDK there is one that the repository accepts.
    pub version: Option<String>,
}

/// The first installation that has an SDK which the repository accepts, else the first that has any.
pub fn choose_sdk(files: &mut Files, folder: &FilePath, settings: &Settings) -> Poll<Option<InstalledSdk>> {
    let hosts: Vec<FilePath> = settings.dotnet_root.iter().chain(&settings.other_dotnet_roots).cloned().collect();
    let mut roots = Vec::new();
    let mut wanted = Value::Null;
    if let Some(GlobalJson { path, content: Ok(mut json) }) = nearest(files, folder)? {
        wanted = json.get_mut("sdk").map(Value::take).unwrap_or_default();
        if settings.follows_global_json {
            for entry in wanted["paths"].as_array().into_iter().flatten().filter_map(Value::as_str) {
                match entry {
                    HOST => roots.extend(hosts.iter().cloned()),
                    _ => roots.push(path.folder().join(entry)),
                }
            }
        }
    }
    // The list may leave the machine's own out, but their packs are better than none.
    roots.extend(hosts);
    let installed = all_ready(roots.iter().map(|root| sdks_in(files.vfs, root)))?;
    for (root, names) in roots.iter().zip(&installed) {
        if let Some(version) = best_sdk(names, &wanted) {
            return Ok(Some(InstalledSdk { root: root.clone(), version: Some(version.clone()) }));
        }
    }
    let any = roots.iter().zip(&installed).find(|(_, names)| !names.is_empty()).map(|(root, _)| root);
    Ok(any.or(settings.dotnet_root.as_ref()).map(|root| InstalledSdk { root: root.clone(), version: None }))
}

fn sdks_in(vfs: &mut Vfs, root: &FilePath) -> Poll<Vec<String>> {
    let Some(folder) = vfs.find_folder(&root.child("sdk"))? else { return Ok(Vec::new()) };
    let entries = vfs.list(&folder.real)?.unwrap_or_default();
    Ok(entries.iter().map(|entry| entry.name.clone()).filter(|name| Version::parse(name).is_some()).collect())
}

/// The one that `dotnet` would run under the `sdk` section `wanted`.
fn best_sdk<'a>(names: &'a [String], wanted: &Value) -> Option<&'a String> {
    let order = |name: &str| (Version::parse(name).unwrap_or_default(), !name.contains('-'));
    let pinned = wanted["version"].as_str();
    let allows_previews = wanted["allowPrerelease"] != false || pinned.is_some_and(|version| version.contains('-'));
    let allowed = names.iter().filter(|name| allows_previews || !name.contains('-'));
    let Some(pinned) = pinned else { return allowed.max_by_key(|name| order(name)) };

    let policy = wanted["rollForward"].as_str().unwrap_or("patch").to_ascii_lowercase();
    let least = Version::parse(pinned).unwrap_or_default();
    let fitting = allowed.filter(|name| satisfies(order(name).0, least, policy.trim_start_matches("latest")));
    let fitting: Vec<&String> = fitting.collect();
    if policy == "patch"
        && let Some(exact) = fitting.iter().find(|name| name.as_str() == pinned)
    {
        return Some(exact);
    }
    // Unless the latest is asked for, it is the last patch of the nearest feature band.
    let band = |name: &str| parts(order(name).0)[..3].to_vec();
    let nearest = fitting.iter().map(|name| band(name)).min()?;
    let is_chosen = |name: &&String| policy.starts_with("latest") || band(name) == nearest;
    fitting.into_iter().filter(is_chosen).max_by_key(|name| order(name))
}

/// Major, minor, feature band and patch: 8.0.204 is in band 2.
fn parts(Version([major, minor, patch, _]): Version) -> [u32; 4] {
    [major, minor, patch / 100, patch]
}

fn satisfies(installed: Version, wanted: Version, policy: &str) -> bool {
    let fixed_parts = match policy {
        "major" => 0,
        "minor" => 1,
        "feature" => 2,
        "disable" => 4,
        _ => 3,
    };
    installed >= wanted && parts(installed)[..fixed_parts] == parts(wanted)[..fixed_parts]
}

/// Notices a file that is broken, or that pins an SDK which is not installed. We need none, but a build would.
pub fn check(files: &mut Files, folder: &FilePath, settings: &Settings) -> Poll<Option<Problem>> {
    let Some(GlobalJson { path, content }) = nearest(files, folder)? else { return Ok(None) };
    let json = match content {
        Ok(json) => json,
        Err(reason) => return Ok(Some(Problem::new(ProblemKind::Warning, &path, reason))),
    };
    let (Some(pinned), None) = (json["sdk"]["version"].as_str(), &settings.sdk_version) else { return Ok(None) };
    let reason = format!("it pins .NET SDK {pinned}, which was not found; projects load without it");
    let problem = Problem::new(ProblemKind::Warning, &path, reason);
    Ok(Some(problem.with_remedy("none is needed: only a real build uses that SDK")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::best_sdk;

    #[test]
    fn each_policy_rolls_forward_as_dotnet_does() {
        let installed = ["8.0.102", "8.0.105", "8.0.301", "8.0.304", "9.0.100", "10.0.100-rc.1"].map(str::to_owned);
        for (wanted, expected) in [
            (json!(null), Some("10.0.100-rc.1")),
            (json!({ "allowPrerelease": false }), Some("9.0.100")),
            (json!({ "version": "8.0.102" }), Some("8.0.102")),
            (json!({ "version": "8.0.100" }), Some("8.0.105")),
            (json!({ "version": "8.0.200" }), None),
            (json!({ "version": "8.0.100", "rollForward": "disable" }), None),
            (json!({ "version": "8.0.102", "rollForward": "latestPatch" }), Some("8.0.105")),
            (json!({ "version": "8.0.200", "rollForward": "feature" }), Some("8.0.304")),
            (json!({ "version": "8.0.100", "rollForward": "latestFeature" }), Some("8.0.304")),
            (json!({ "version": "7.0.100", "rollForward": "major" }), Some("8.0.105")),
            (json!({ "version": "7.0.100", "rollForward": "latestMajor" }), Some("10.0.100-rc.1")),
        ] {
            assert_eq!(best_sdk(&installed, &wanted).map(String::as_str), expected, "{wanted}");
        }
    }
}
