//! The parts of an assets file that we read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::FilePath;
use crate::base::decode::decode;
use crate::project::framework::{Framework, Version};

/// The newest compiler whose analyzers we would choose, as the folder `roslyn5.0` names it.
const COMPILER: Version = Version([5, 0, 0, 0]);

/// The packages and projects of one framework, by `Name/Version`.
pub type Targets = BTreeMap<String, Target>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AssetsFile {
    /// By framework.
    targets: BTreeMap<String, Targets>,
    pub libraries: BTreeMap<String, Library>,
    pub package_folders: serde_json::Map<String, serde_json::Value>,
    project: Input,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Target {
    r#type: String,
    /// Each name with its range of versions.
    pub dependencies: BTreeMap<String, String>,
    pub compile: BTreeMap<String, CompileAsset>,
    pub build: BTreeMap<String, IgnoredAny>,
    pub content_files: BTreeMap<String, ContentFile>,
    pub framework_assemblies: Vec<String>,
    pub framework_references: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CompileAsset {
    pub aliases: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContentFile {
    pub build_action: String,
    pub code_language: String,
    /// Set for a template, which a build fills in and writes under this name.
    pub pp_output_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Library {
    path: Option<String>,
    pub msbuild_project: Option<String>,
    files: Vec<String>,
}

/// What the restore was asked for.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    restore: RestoreInput,
    frameworks: BTreeMap<String, FrameworkInput>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RestoreInput {
    project_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FrameworkInput {
    target_alias: String,
    pub dependencies: BTreeMap<String, Request>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub version: String,
    /// The SDK asked for it, not the project.
    pub auto_referenced: bool,
}

impl Target {
    pub fn is_package(&self) -> bool {
        self.r#type == "package"
    }
}

/// `_._` stands for "nothing".
pub fn is_asset(path: &str) -> bool {
    !path.ends_with("_._")
}

/// Older files spell a framework in full, and all of them add a platform's default version.
fn is_same_framework(a: &str, b: &str) -> bool {
    let (a, b) = (Framework::parse(a), Framework::parse(b));
    a.family == b.family && a.version == b.version && a.platform == b.platform
}

impl AssetsFile {
    pub fn parse(bytes: Vec<u8>) -> Result<AssetsFile, String> {
        serde_json::from_str(&decode(bytes, None)?.text).map_err(|error| error.to_string())
    }

    /// Projects in one folder overwrite each other's file. Only the name is compared, since the folder may have moved.
    pub fn is_for(&self, project: &FilePath) -> bool {
        let Some(restored) = &self.project.restore.project_path else { return true };
        let restored = FilePath::new(restored);
        // The project of `app.cs` is `app.cs.csproj` or `app.csproj`.
        [project.stem(), project.name()].iter().any(|name| name.eq_ignore_ascii_case(restored.stem()))
    }

    fn input_entry(&self, moniker: &str) -> Option<(&String, &FrameworkInput)> {
        let inputs = || self.project.frameworks.iter();
        let by_alias = inputs().find(|(_, input)| input.target_alias.eq_ignore_ascii_case(moniker));
        by_alias.or_else(|| inputs().find(|(key, _)| is_same_framework(key, moniker)))
    }

    pub fn input_of(&self, moniker: &str) -> Option<&FrameworkInput> {
        self.input_entry(moniker).map(|(_, input)| input)
    }

    pub fn targets_of(&self, moniker: &str) -> Option<&Targets> {
        let framework = self.input_entry(moniker).map_or(moniker, |(key, _)| key);
        // A key with a slash is for one runtime.
        let mut alike = self.targets.iter().filter(|(key, _)| !key.contains('/') && is_same_framework(key, framework));
        self.targets.get(moniker).or(self.targets.get(framework)).or_else(|| Some(alike.next()?.1))
    }

    /// From a package folder.
    pub fn folder_of(&self, key: &str) -> String {
        self.libraries.get(key).and_then(|library| library.path.clone()).unwrap_or_else(|| key.to_lowercase())
    }

    /// A package may hold one build for each version of the compiler, of which the newest that fits is used.
    pub fn analyzers_of(&self, key: &str) -> Vec<&str> {
        let Some(library) = self.libraries.get(key) else { return Vec::new() };
        let is_analyzer = |path: &&str| {
            path.starts_with("analyzers/")
                && path.ends_with(".dll")
                && !path.ends_with(".resources.dll")
                && (path.contains("/cs/") || !path.contains("/vb/"))
        };
        let compiler_of = |path: &str| path.split('/').find_map(|name| Version::parse(name.strip_prefix("roslyn")?));
        let mut analyzers: Vec<&str> = library.files.iter().map(String::as_str).filter(is_analyzer).collect();
        let best = analyzers.iter().filter_map(|path| compiler_of(path)).filter(|version| *version <= COMPILER).max();
        analyzers.retain(|path| compiler_of(path).is_none() || compiler_of(path) == best);
        analyzers
    }
}

#[cfg(test)]
mod tests {
    use super::AssetsFile;

    #[test]
    fn the_analyzers_are_those_for_csharp_and_the_newest_compiler_that_fits() {
        let json = r#"{ "libraries": { "A/1.0": { "files": [
            "analyzers/dotnet/Any.dll", "analyzers/dotnet/vb/Basic.dll", "lib/net8.0/A.dll",
            "analyzers/dotnet/roslyn3.8/cs/A.dll", "analyzers/dotnet/roslyn4.4/cs/A.dll",
            "analyzers/dotnet/roslyn4.4/cs/de/A.resources.dll", "analyzers/dotnet/roslyn99.0/cs/A.dll" ] } } }"#;
        let file = AssetsFile::parse(json.into()).unwrap();
        assert_eq!(file.analyzers_of("A/1.0"), ["analyzers/dotnet/Any.dll", "analyzers/dotnet/roslyn4.4/cs/A.dll"]);
    }
}
