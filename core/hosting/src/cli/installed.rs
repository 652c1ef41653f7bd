//! Finds .NET and NuGet's packages on this machine. An MCP client often starts us with hardly any environment, so
//! after the variables come the places where each installer puts things. They are only ever listed and read.

use std::ffi::{OsStr, OsString};

use sharpscope_core::host_tools::PackageFolder;

use super::machine::{Machine, absolute, join, separators};

/// A folder that stands for `/` wherever a system's own places are searched. Tests set it, so that what is installed
/// makes no difference to them.
const SYSROOT: &str = "SHARPSCOPE_SYSROOT";

const ROOT_VARIABLES: [&str; 5] =
    ["DOTNET_ROOT", "DOTNET_ROOT_X64", "DOTNET_ROOT_ARM64", "DOTNET_ROOT_X86", "DOTNET_ROOT(x86)"];

/// Installers on Linux and macOS write the folder that they chose into these.
const REGISTRATIONS: [&str; 3] =
    ["etc/dotnet/install_location_arm64", "etc/dotnet/install_location_x64", "etc/dotnet/install_location"];

/// Microsoft's packages, the distributions' own, and snaps.
const LINUX_ROOTS: [&str; 7] = [
    "usr/share/dotnet",
    "usr/lib/dotnet",
    "usr/lib64/dotnet",
    "usr/local/share/dotnet",
    "opt/dotnet",
    "var/snap/dotnet/common/dotnet",
    "snap/dotnet-sdk/current",
];
const MACOS_ROOTS: [&str; 2] = ["usr/local/share/dotnet", "usr/local/share/dotnet/x64"];

const HOMEBREW_PREFIXES: [&str; 3] = ["opt/homebrew", "usr/local", "home/linuxbrew/.linuxbrew"];
/// Homebrew keeps older releases as formulae of their own, such as `dotnet@8`.
const HOMEBREW_RELEASES: std::ops::RangeInclusive<u32> = 6..=12;

/// From the folder of a `dotnet` that only starts the real one: Homebrew's, Nix's and conda's.
const BESIDE_A_WRAPPER: [&str; 3] = ["libexec", "share/dotnet", "lib/dotnet"];

#[derive(Debug, PartialEq)]
pub struct Installed {
    /// Each folder that has an SDK, the preferred one first.
    pub dotnet_roots: Vec<String>,
    /// NuGet's global packages folder. It need not exist yet: a restore may make it before the next load.
    pub package_cache: Option<String>,
    /// Whether `NUGET_PACKAGES` chose it, which wins over every `nuget.config`.
    pub is_package_cache_forced: bool,
    pub framework_assemblies: Option<String>,
    pub app_artifacts: Option<String>,
}

pub fn find(machine: &dyn Machine) -> Installed {
    Finder { machine, sees_variables: true }.find()
}

/// The variables that a process with a bare environment needs in order to find what we do.
pub fn needed_variables(machine: &dyn Machine) -> Vec<(&'static str, String)> {
    let found = find(machine);
    let bare = Finder { machine, sees_variables: false }.find();
    let mut needed = Vec::new();
    if found.dotnet_roots.first() != bare.dotnet_roots.first() {
        needed.extend(found.dotnet_roots.first().map(|root| ("DOTNET_ROOT", root.clone())));
    }
    if found.is_package_cache_forced || found.package_cache != bare.package_cache {
        needed.extend(found.package_cache.map(|folder| ("NUGET_PACKAGES", folder)));
    }
    needed
}

struct Finder<'a> {
    machine: &'a dyn Machine,
    sees_variables: bool,
}

impl Finder<'_> {
    fn find(&self) -> Installed {
        let forced = self.variable("NUGET_PACKAGES");
        Installed {
            dotnet_roots: self.dotnet_roots(),
            is_package_cache_forced: forced.is_some(),
            package_cache: self.absolute(forced.or_else(|| self.package_cache())),
            framework_assemblies: self.absolute(self.framework_assemblies()),
            app_artifacts: self.absolute(self.app_artifacts()),
        }
    }

    fn is_windows(&self) -> bool {
        self.machine.os() == "windows"
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        if self.sees_variables { self.machine.variable(name).filter(|value| !value.is_empty()) } else { None }
    }

    fn absolute(&self, path: Option<OsString>) -> Option<String> {
        path.map(|path| absolute(self.machine, &path))
    }

    /// `rest` is written with `/`.
    fn under(&self, folder: &OsStr, rest: &str) -> OsString {
        rest.split('/').fold(folder.to_owned(), |path, name| join(self.machine, &path, name))
    }

    fn under_home(&self, rest: &str) -> Option<OsString> {
        Some(self.under(&self.machine.home_folder()?, rest))
    }

    fn sysroot(&self) -> Option<OsString> {
        self.machine.variable(SYSROOT).filter(|value| !value.is_empty())
    }

    fn in_system(&self, rest: &str) -> OsString {
        let top = if self.is_windows() { r"C:\" } else { "/" };
        self.under(&self.sysroot().unwrap_or_else(|| top.into()), rest)
    }

    /// One of Windows's folders for programs: where its variable says, else where it nearly always is.
    fn programs(&self, variable: &str, usual: &str) -> OsString {
        match self.variable(variable) {
            Some(folder) if self.sysroot().is_none() => folder,
            _ => self.in_system(usual),
        }
    }

    fn programs_x86(&self) -> OsString {
        self.programs("ProgramFiles(x86)", "Program Files (x86)")
    }

    fn local_app_data(&self) -> Option<OsString> {
        self.variable("LOCALAPPDATA").or_else(|| self.under_home("AppData/Local"))
    }

    fn dotnet_roots(&self) -> Vec<String> {
        let mut candidates: Vec<OsString> = ROOT_VARIABLES.iter().filter_map(|name| self.variable(name)).collect();
        for program in self.dotnet_programs() {
            // What is on PATH is usually a link into the installation.
            let Some(folder) = self.parent(&absolute(self.machine, &program)) else { continue };
            let above = self.parent(&folder);
            candidates.push(folder.into());
            if let Some(above) = above {
                candidates.extend(BESIDE_A_WRAPPER.map(|rest| self.under(above.as_ref(), rest)));
            }
        }
        candidates.extend(if self.is_windows() { self.windows_roots() } else { self.unix_roots() });

        let mut roots = Vec::new();
        for candidate in candidates.iter().filter(|root| self.machine.is_folder(&self.under(root, "sdk"))) {
            let root = absolute(self.machine, candidate);
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        roots
    }

    fn parent(&self, path: &str) -> Option<String> {
        path.rsplit_once(separators(self.machine)).map(|(parent, _)| parent.to_owned()).filter(|it| !it.is_empty())
    }

    fn dotnet_programs(&self) -> Vec<OsString> {
        let name = if self.is_windows() { "dotnet.exe" } else { "dotnet" };
        let folders = self.variable("PATH").map(|list| self.machine.split_paths(&list)).unwrap_or_default();
        let on_path = folders.iter().map(|folder| self.under(folder, name));
        on_path.chain(self.variable("DOTNET_HOST_PATH")).filter(|program| self.machine.exists(program)).collect()
    }

    /// Visual Studio installs its SDK where the installer of .NET does.
    fn windows_roots(&self) -> Vec<OsString> {
        let programs = self.programs("ProgramFiles", "Program Files");
        let mut roots = vec![self.under(&programs, "dotnet"), self.under(&programs, "dotnet/x64")];
        roots.push(self.under(&self.programs_x86(), "dotnet"));
        // Those of the install script and of Rider.
        roots.extend(self.local_app_data().map(|folder| self.under(&folder, "Microsoft/dotnet")));
        roots.extend(self.under_home(".dotnet"));
        roots
    }

    fn unix_roots(&self) -> Vec<OsString> {
        let mut roots = Vec::new();
        for file in REGISTRATIONS {
            let Some(bytes) = self.machine.read(&self.in_system(file)) else { continue };
            let text = String::from_utf8_lossy(&bytes);
            roots.extend(text.lines().next().map(str::trim).filter(|line| !line.is_empty()).map(OsString::from));
        }
        let usual = if self.machine.os() == "macos" { &MACOS_ROOTS[..] } else { &LINUX_ROOTS[..] };
        roots.extend(usual.iter().map(|rest| self.in_system(rest)));
        let prefixes = HOMEBREW_PREFIXES.map(|rest| self.in_system(rest));
        for prefix in self.variable("HOMEBREW_PREFIX").iter().chain(&prefixes) {
            let formulae = self.under(prefix, "opt");
            if self.machine.is_folder(&formulae) {
                roots.push(self.under(&formulae, "dotnet/libexec"));
                let releases = HOMEBREW_RELEASES.rev();
                roots.extend(releases.map(|major| self.under(&formulae, &format!("dotnet@{major}/libexec"))));
            }
        }
        // Those of the install script and of an archive unpacked by hand.
        roots.extend([".dotnet", "dotnet"].iter().filter_map(|rest| self.under_home(rest)));
        roots
    }

    /// As the user's `NuGet.Config` says, else the machine's. The repository's own are `core`'s to read.
    fn package_cache(&self) -> Option<OsString> {
        let home = self.variable("DOTNET_CLI_HOME").or_else(|| self.machine.home_folder());
        let in_home = |rest: &str| home.as_ref().map(|home| self.under(home, rest));
        let (user, shared) = match &*self.machine.os() {
            "windows" => {
                let data = self.variable("APPDATA").or_else(|| self.under_home("AppData/Roaming"));
                (data.map(|data| self.under(&data, "NuGet")), self.programs_x86())
            }
            "macos" => (in_home(".nuget/NuGet"), self.in_system("Library/Application Support")),
            _ => (in_home(".nuget/NuGet"), self.in_system("etc/opt")),
        };
        let shared = self.under(&self.variable("NUGET_COMMON_APPLICATION_DATA").unwrap_or(shared), "NuGet/Config");
        let variable = |name: &str| match self.variable(name) {
            None if matches!(name, "HOME" | "USERPROFILE") => self.machine.home_folder(),
            value => value,
        };
        let variable = |name: &str| variable(name).map(|value| value.to_string_lossy().into_owned());
        for folder in user.iter().chain([&shared]) {
            let Some(bytes) = self.machine.read(&self.under(folder, "NuGet.Config")) else { continue };
            match PackageFolder::in_config(bytes, &variable) {
                PackageFolder::Unspecified => {}
                PackageFolder::Default => break,
                PackageFolder::At(path) if path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") => {
                    return Some(path.into());
                }
                PackageFolder::At(path) => return Some(self.under(folder, &path.replace('\\', "/"))),
            }
        }
        in_home(".nuget/packages")
    }

    /// Visual Studio and the developer packs of .NET Framework install them.
    fn framework_assemblies(&self) -> Option<OsString> {
        if !self.is_windows() {
            return None;
        }
        let programs = [self.programs_x86(), self.programs("ProgramFiles", "Program Files")];
        let folders = programs.map(|it| self.under(&it, "Reference Assemblies/Microsoft/Framework/.NETFramework"));
        folders.into_iter().find(|folder| self.machine.is_folder(folder))
    }

    /// Where `dotnet run app.cs` restores and builds.
    fn app_artifacts(&self) -> Option<OsString> {
        let base = match &*self.machine.os() {
            "windows" => {
                let temporary = self.variable("TMP").or_else(|| self.variable("TEMP"));
                temporary.or_else(|| Some(self.under(&self.local_app_data()?, "Temp")))?
            }
            "macos" => self.under_home("Library/Application Support")?,
            _ => self.variable("XDG_DATA_HOME").or_else(|| self.under_home(".local/share"))?,
        };
        Some(self.under(&base, "dotnet/runfile"))
    }
}
