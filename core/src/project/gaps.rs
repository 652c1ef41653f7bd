//! Why a project may have names that we cannot see.

use super::framework::{self, Family, Framework};
use super::{Package, Project};

/// Build tools whose packages add no name that the newest class library lacks. Each is part of a package's name.
const NAMELESS_TOOLS: [&str; 12] = [
    "analyzer",
    "coverlet.",
    "dotnet.reproduciblebuilds",
    "meziantou.polyfill",
    "microsoft.net.test.sdk",
    "microsoft.netframework.referenceassemblies",
    "microsoft.sourcelink.",
    "minver",
    "netstandard.library",
    "polysharp",
    "roslynator.",
    "xunit.runner.",
];
const GENERATORS: [&str; 5] = ["codegen", "generator", "grpc.", "orleans", "sourcegen"];

fn mentions(name: &str, parts: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    parts.iter().any(|part| name.contains(part))
}

pub fn adds_names(package: &str) -> bool {
    !mentions(package, &NAMELESS_TOOLS)
}

impl Package {
    /// Generators are by convention referenced privately.
    fn may_generate_types(&self) -> bool {
        adds_names(&self.name) && (self.is_private || !self.is_compiled_against || mentions(&self.name, &GENERATORS))
    }
}

impl Project {
    /// Whether we may have misjudged which files it compiles.
    pub fn is_evaluated_in_part(&self) -> bool {
        // The SDKs of platforms leave out each other's folders.
        let is_for_platform = |moniker: &String| !matches!(&*Framework::parse(moniker).platform, "" | "windows");
        !self.problems.is_empty() || !self.has_project_file() || self.frameworks.iter().any(is_for_platform)
    }

    /// Whether its real class library may have something that ours lacks.
    pub fn has_other_class_library(&self) -> bool {
        let newest = Framework::parse(framework::NEWEST);
        let own = Framework::parse(self.framework.as_deref().unwrap_or(""));
        !matches!(own.family, Family::Core | Family::Standard)
            || own.version > newest.version
            || !own.platform.is_empty()
    }

    pub fn has_newest_class_library(&self) -> bool {
        self.framework.as_deref() == Some(framework::NEWEST)
    }

    pub fn may_generate_types(&self) -> bool {
        self.packages.iter().any(Package::may_generate_types) || self.references.iter().any(|it| !it.is_visible)
    }

    pub fn may_generate_members(&self) -> bool {
        self.packages.iter().any(|package| adds_names(&package.name))
    }
}
