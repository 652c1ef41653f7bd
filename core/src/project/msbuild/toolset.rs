//! Stand-ins for the files that an installed MSBuild and .NET SDK would bring. They hold only what decides which
//! code is compiled, and how.

use std::sync::{Arc, LazyLock};

use super::expand::escape;
use super::properties::Properties;
use crate::base::FilePath;
use crate::project::Settings;
use crate::project::xml::{self, Element};

/// The value of `$(MSBuildToolsPath)` and its relatives. No such folder is ever asked of the host.
pub const FOLDER: &str = "/<msbuild>";

const FOLDER_PROPERTIES: &[&str] = &[
    "MSBuildToolsPath",
    "MSBuildBinPath",
    "MSBuildExtensionsPath",
    "MSBuildExtensionsPath32",
    "MSBuildExtensionsPath64",
    "MSBuildSDKsPath",
];

const VERSIONS: &[(&str, &str)] = &[
    ("MSBuildToolsVersion", "Current"),
    ("MSBuildVersion", "18.0.0"),
    ("MSBuildAssemblyVersion", "18.0"),
    ("MSBuildRuntimeType", "Core"),
    ("VisualStudioVersion", "18.0"),
    ("BundledNETStandardTargetFrameworkVersion", "2.1"),
];

/// Assumed where none is installed.
const SDK_VERSION: &str = "10.0.100";

/// Those that are there before the first line of a project.
pub fn define_properties(properties: &mut Properties, settings: &Settings) {
    for name in FOLDER_PROPERTIES {
        properties.set(name, FOLDER.to_owned());
    }
    for (name, value) in VERSIONS {
        properties.set(name, (*value).to_owned());
    }
    properties.set("OS", if settings.os == "windows" { "Windows_NT" } else { "Unix" }.to_owned());
    let version = settings.sdk_version.as_deref().unwrap_or(SDK_VERSION);
    let release = version.split('.').take(2).collect::<Vec<_>>().join(".");
    properties.set("NETCoreSdkVersion", escape(version));
    properties.set("NETCoreAppMaximumVersion", escape(&release));
    properties.set("BundledNETCoreAppTargetFrameworkVersion", escape(&release));
    properties.set("BundledNETCoreAppTargetFramework", escape(&format!("net{release}")));
    if let Some(root) = &settings.dotnet_root {
        properties.set("NetCoreRoot", escape(&format!("{root}/")));
        properties.set("NetCoreTargetingPackRoot", escape(root.child("packs").as_str()));
    }
}

static FILES: LazyLock<Vec<(&str, Arc<Element>)>> = LazyLock::new(|| {
    let files = [
        ("Microsoft.Common.props", include_str!("../sdk/common.props")),
        ("Microsoft.Common.targets", include_str!("../sdk/common.targets")),
        ("Artifacts.props", include_str!("../sdk/artifacts.props")),
        ("OutputPaths.targets", include_str!("../sdk/output_paths.targets")),
        ("Sdk.props", include_str!("../sdk/sdk.props")),
        ("Sdk.targets", include_str!("../sdk/sdk.targets")),
    ];
    files.into_iter().filter_map(|(name, text)| Some((name, Arc::new(xml::parse(text).ok()?)))).collect()
});

pub fn holds(path: &FilePath) -> bool {
    path.as_str().starts_with(FOLDER)
}

/// The stand-in for a file of the toolset, under the one path by which it counts as imported.
pub fn stand_in(path: &FilePath) -> Option<(FilePath, Arc<Element>)> {
    let lower = path.name().to_ascii_lowercase();
    let is_language_targets = lower.ends_with(".csharp.targets")
        || lower.ends_with(".visualbasic.targets")
        || lower == "microsoft.fsharp.targets";
    let name = if is_language_targets { "Microsoft.Common.targets" } else { path.name() };
    let (name, root) = FILES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some((FilePath::new(FOLDER).child(name), root.clone()))
}

/// Whether it is installed with .NET. Any other comes from NuGet.
pub fn has_sdk(name: &str) -> bool {
    name.to_ascii_lowercase().starts_with("microsoft.net.sdk") && marks_of_sdk(name).is_some()
}

/// The properties by which our `Sdk.props` tells SDKs apart; `None` for an SDK that it cannot stand in for.
pub fn marks_of_sdk(name: &str) -> Option<&'static [&'static str]> {
    Some(match &*name.to_ascii_lowercase() {
        "microsoft.net.sdk" | "microsoft.net.sdk.windowsdesktop" | "microsoft.net.sdk.webassembly" => &[],
        "microsoft.net.sdk.web" => &["UsingMicrosoftNETSdkWeb", "UsingMicrosoftNETSdkRazor"],
        "microsoft.net.sdk.razor" | "microsoft.net.sdk.staticwebassets" => &["UsingMicrosoftNETSdkRazor"],
        "microsoft.net.sdk.publish" | "microsoft.net.sdk.web.projectsystem" => &[],
        "microsoft.net.sdk.worker" => &["UsingMicrosoftNETSdkWorker"],
        "microsoft.net.sdk.blazorwebassembly" => {
            &["UsingMicrosoftNETSdkBlazorWebAssembly", "UsingMicrosoftNETSdkRazor"]
        }
        "microsoft.build.notargets" | "microsoft.build.traversal" => &["UsingMicrosoftNoTargetsSdk"],
        _ => return None,
    })
}
