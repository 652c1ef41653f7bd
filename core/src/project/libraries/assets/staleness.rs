//! Whether a restore still describes its project. Times say little after a checkout, so contents are compared: an
//! assets file records the references that it was made from.

use std::collections::BTreeSet;

use super::file::{AssetsFile, FrameworkInput, Target, Targets, is_asset};
use crate::base::{FilePath, HashMap, HashSet};
use crate::project::Project;
use crate::project::libraries::release_order;

/// The SDK adds it to every F# project without marking it as its own.
const FSHARP_CORE: &str = "FSharp.Core";

#[derive(Default)]
pub struct Changes {
    /// The packages that were added, removed or given another version.
    pub names: BTreeSet<String>,
    /// What the project asked for then, and still does.
    unchanged: Vec<String>,
}

impl Changes {
    pub fn since(file: &AssetsFile, targets: &Targets, project: &Project, all: &[Project]) -> Changes {
        let mut changes = Changes::default();
        // If we may have misread the project, the restore knows better than we do.
        let Some(input) = file.input_of(project.framework.as_deref().unwrap_or_default()) else { return changes };
        if project.has_unseen_packages {
            return changes;
        }
        changes.compare_own(input, project);
        for (key, target) in targets {
            if let Some(path) = file.libraries.get(key).and_then(|library| library.msbuild_project.as_ref()) {
                changes.compare_inherited(target, &project.path.folder().join(path), all);
            }
        }
        changes
    }

    fn compare_own(&mut self, input: &FrameworkInput, project: &Project) {
        for (name, request) in &input.dependencies {
            let has_changed = match project.packages.iter().find(|package| package.name.eq_ignore_ascii_case(name)) {
                Some(package) => package.version.as_ref().is_some_and(|range| !is_same_range(range, &request.version)),
                None => !request.auto_referenced && name != FSHARP_CORE,
            };
            if has_changed {
                self.names.insert(name.clone());
            } else {
                self.unchanged.push(name.clone());
            }
        }
        for package in &project.packages {
            let was_asked_for = input.dependencies.keys().any(|name| name.eq_ignore_ascii_case(&package.name));
            if !was_asked_for && package.version.is_some() {
                self.names.insert(package.name.clone());
            }
        }
    }

    /// The restore chose one of the referenced project's frameworks, so any of them may explain a version.
    fn compare_inherited(&mut self, target: &Target, path: &FilePath, all: &[Project]) {
        let compilations: Vec<&Project> = all.iter().filter(|other| other.path == *path).collect();
        if compilations.iter().any(|other| other.has_unseen_packages || other.frameworks.len() > compilations.len()) {
            return;
        }
        for (name, restored) in &target.dependencies {
            let packages = compilations.iter().flat_map(|other| &other.packages);
            let named = packages.filter(|package| package.name.eq_ignore_ascii_case(name));
            let ranges: Vec<&String> = named.filter_map(|package| package.version.as_ref()).collect();
            // For a floating range, the file has only its lower bound.
            if !ranges.is_empty() && !ranges.iter().any(|range| range.contains('*') || is_same_range(range, restored)) {
                self.names.insert(name.clone());
            }
        }
    }

    /// The packages that something unchanged leads to. The others are for the package cache to supply, or are gone.
    pub fn still_valid<'a>(&self, targets: &'a Targets) -> Vec<(&'a String, &'a Target)> {
        let packages = targets.iter().filter(|(_, target)| target.is_package());
        if self.names.is_empty() {
            return packages.collect();
        }
        let name_of = |key: &str| key.split('/').next().unwrap_or(key).to_ascii_lowercase();
        let by_name: HashMap<String, &Target> = targets.iter().map(|(key, target)| (name_of(key), target)).collect();
        let changed: HashSet<String> = self.names.iter().map(|name| name_of(name)).collect();
        let projects = targets.iter().filter(|(_, target)| !target.is_package()).map(|(key, _)| key);
        let mut waiting: Vec<String> = projects.chain(&self.unchanged).map(|key| name_of(key)).collect();
        let mut reached = HashSet::default();
        while let Some(name) = waiting.pop() {
            if !changed.contains(&name)
                && let Some(target) = by_name.get(&name)
                && reached.insert(name)
            {
                waiting.extend(target.dependencies.keys().map(|key| name_of(key)));
            }
        }
        packages.filter(|(key, _)| reached.contains(&name_of(key))).collect()
    }
}

/// `1.0`, `1.0.0` and `[1.0.0, )` are one range.
fn is_same_range(a: &str, b: &str) -> bool {
    let normal = |range: &str| {
        let range = range.trim();
        let bounds = range.trim_matches(['[', '(', ']', ')']);
        let is_exact = range.starts_with('[') && !bounds.contains(',');
        let (lower, upper) = bounds.split_once(',').unwrap_or((bounds, if is_exact { bounds } else { "" }));
        let bound = |text: &str| release_order(text).ok_or_else(|| text.trim().to_ascii_lowercase());
        let excludes_lower = range.starts_with('(') && !lower.trim().is_empty();
        let includes_upper = range.ends_with(']') && !upper.trim().is_empty();
        (excludes_lower, bound(lower), bound(upper), includes_upper)
    };
    normal(a) == normal(b)
}

/// Whether evaluation has met what the package in `folder` adds to a build, which it does through `*.nuget.g.props`
/// and `*.nuget.g.targets`.
pub fn is_imported(folder: &str, target: &Target, project: &Project) -> bool {
    let was_read = |end: &str| project.build_files.iter().any(|file| ends_with(file, end));
    if !target.build.keys().filter(|path| is_asset(path)).all(|path| was_read(&format!("{folder}/{path}"))) {
        return false;
    }
    let language = project.path.extension().to_ascii_lowercase();
    let language = language.trim_end_matches("proj");
    target.content_files.iter().all(|(path, content)| {
        let is_compiled = is_asset(path)
            && content.build_action.eq_ignore_ascii_case("Compile")
            && [language, "any"].contains(&content.code_language.as_str());
        match &content.pp_output_path {
            _ if !is_compiled => true,
            Some(written) => project.generated.iter().any(|file| ends_with(&file.path, written)),
            None => was_read(".nuget.g.props"),
        }
    })
}

fn ends_with(file: &FilePath, end: &str) -> bool {
    let path = file.as_str().as_bytes();
    path.len() >= end.len() && path[path.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::is_same_range;

    #[test]
    fn ranges_are_compared_by_their_meaning() {
        let same = [("1.0", "[1.0.0, )"), ("[2.1]", "[2.1.0, 2.1.0]"), ("1.*", "[1.*, )"), ("1.0-RC", "[1.0.0-rc, )")];
        for (written, recorded) in same {
            assert!(is_same_range(written, recorded), "{written}");
        }
        for written in ["1.1", "[1.0]", "(1.0,)", "[1.0,2.0)", "1.0-rc", "1.*"] {
            assert!(!is_same_range(written, "[1.0.0, )"), "{written}");
        }
    }
}
