//! Stand-ins for the files that an installed MSBuild and .NET SDK would bring. They hold only what decides which
//! code is compiled, and how.

use std::sync::{Arc, LazyLock};

use crate::base::FilePath;
use crate::project::xml::{self, Element};

/// The value of `$(MSBuildToolsPath)` and its relatives. No such folder is ever asked of the host.
pub const FOLDER: &str = "/<msbuild>";

pub const FOLDER_PROPERTIES: &[&str] = &[
    "MSBuildToolsPath",
    "MSBuildBinPath",
    "MSBuildExtensionsPath",
    "MSBuildExtensionsPath32",
    "MSBuildExtensionsPath64",
    "MSBuildSDKsPath",
];

pub const VERSIONS: &[(&str, &str)] = &[
    ("MSBuildToolsVersion", "Current"),
    ("MSBuildVersion", "18.0.0"),
    ("MSBuildAssemblyVersion", "18.0"),
    ("MSBuildRuntimeType", "Core"),
    ("VisualStudioVersion", "18.0"),
    ("NETCoreSdkVersion", "10.0.100"),
    ("NETCoreAppMaximumVersion", "10.0"),
    ("BundledNETCoreAppTargetFrameworkVersion", "10.0"),
];

static FILES: LazyLock<Vec<(&str, Arc<Element>)>> = LazyLock::new(|| {
    let files = [
        ("Microsoft.Common.props", include_str!("../sdk/common.props")),
        ("Microsoft.Common.targets", include_str!("../sdk/common.targets")),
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
    let is_language_targets = path.name().to_ascii_lowercase().ends_with(".csharp.targets");
    let name = if is_language_targets { "Microsoft.Common.targets" } else { path.name() };
    let (name, root) = FILES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some((FilePath::new(FOLDER).child(name), root.clone()))
}

/// The properties by which our `Sdk.props` tells SDKs apart; `None` for an SDK that comes from NuGet.
pub fn marks_of_sdk(name: &str) -> Option<&'static [&'static str]> {
    Some(match &*name.to_ascii_lowercase() {
        "microsoft.net.sdk" | "microsoft.net.sdk.windowsdesktop" | "microsoft.net.sdk.webassembly" => &[],
        "microsoft.net.sdk.web" => &["UsingMicrosoftNETSdkWeb", "UsingMicrosoftNETSdkRazor"],
        "microsoft.net.sdk.razor" => &["UsingMicrosoftNETSdkRazor"],
        "microsoft.net.sdk.worker" => &["UsingMicrosoftNETSdkWorker"],
        "microsoft.net.sdk.blazorwebassembly" => {
            &["UsingMicrosoftNETSdkBlazorWebAssembly", "UsingMicrosoftNETSdkRazor"]
        }
        "microsoft.build.notargets" | "microsoft.build.traversal" => &["UsingMicrosoftNoTargetsSdk"],
        _ => return None,
    })
}
