//! Why a project may have names that we cannot see.

use super::Project;
use super::framework::{Family, Framework, Version};

/// Build tools whose packages add no name. Each is part of a package's name.
/// Only a package that we cannot look into is judged by this list.
const NAMELESS_TOOLS: [&str; 10] = [
    "analyzer",
    "coverlet.",
    "dotnet.reproduciblebuilds",
    "microsoft.net.test.sdk",
    "microsoft.netframework.referenceassemblies",
    "microsoft.sourcelink.",
    "minver",
    "netstandard.library",
    "roslynator.",
    "xunit.runner.",
];

/// Generators of what the newest class library has and the project's lacks.
const POLYFILLS: [&str; 2] = ["meziantou.polyfill", "polysharp"];
const NEWEST_NET: Version = Version::of(10, 0, 0);

fn mentions(name: &str, parts: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    parts.iter().any(|part| name.contains(part))
}

impl Project {
    pub fn may_get_names_from(&self, package: &str) -> bool {
        if mentions(package, &POLYFILLS) {
            let framework = Framework::parse(self.framework.as_deref().unwrap_or_default());
            return framework.family != Family::Core || framework.version < NEWEST_NET;
        }
        !mentions(package, &NAMELESS_TOOLS)
    }

    /// Whether we may have misjudged which files it compiles.
    pub fn is_evaluated_in_part(&self) -> bool {
        // The SDKs of platforms leave out each other's folders.
        let is_for_platform = |moniker: &String| !matches!(&*Framework::parse(moniker).platform, "" | "windows");
        !self.problems.is_empty() || !self.has_project_file() || self.frameworks.iter().any(is_for_platform)
    }
}
