//! What the command line needs to know of the machine, and the folders that it finds with that.

use std::ffi::{OsStr, OsString};

pub trait Machine {
    /// `linux`, `macos`, `windows`, or the name of another.
    fn os(&self) -> String;
    fn variable(&self, name: &str) -> Option<OsString>;
    fn home_folder(&self) -> Option<OsString>;
    /// With links resolved, if it exists. The path is never empty.
    fn absolute(&self, path: &OsStr) -> String;
    fn exists(&self, path: &OsStr) -> bool;
    fn is_folder(&self, path: &OsStr) -> bool;
    /// The entries of a list that is separated like `PATH`.
    fn split_paths(&self, list: &OsStr) -> Vec<OsString>;
}

/// An empty path is the working folder.
pub fn absolute(machine: &dyn Machine, path: &OsStr) -> String {
    machine.absolute(if path.is_empty() { OsStr::new(".") } else { path })
}

/// The standard library cannot do this: in WebAssembly it knows only `/`, whatever the machine is.
fn separators(machine: &dyn Machine) -> &'static [char] {
    if machine.os() == "windows" { &['\\', '/'] } else { &['/'] }
}

fn join(machine: &dyn Machine, folder: &OsStr, name: &str) -> OsString {
    let separators = separators(machine);
    let mut path = folder.to_owned();
    if !folder.is_empty() && !folder.to_string_lossy().ends_with(separators) {
        path.push(separators[0].to_string());
    }
    path.push(name);
    path
}

/// Whether it is only a name, which is looked for on `PATH`.
pub fn is_bare_name(machine: &dyn Machine, program: &OsStr) -> bool {
    !program.to_string_lossy().contains(separators(machine))
}

/// The folder of an installed .NET SDK. It is only ever listed and read.
pub fn dotnet_root(machine: &dyn Machine) -> Option<String> {
    let has_sdk = |root: &OsStr| machine.is_folder(&join(machine, root, "sdk"));
    if let Some(root) = non_empty_variable(machine, "DOTNET_ROOT")
        && has_sdk(&root)
    {
        return Some(machine.absolute(&root));
    }
    let name = if machine.os() == "windows" { "dotnet.exe" } else { "dotnet" };
    for folder in machine.split_paths(&machine.variable("PATH")?) {
        let program = join(machine, &folder, name);
        if !machine.exists(&program) {
            continue;
        }
        // What is on PATH is usually a link into the installation.
        if let Some((root, _)) = machine.absolute(&program).rsplit_once(separators(machine))
            && has_sdk(root.as_ref())
        {
            return Some(absolute(machine, root.as_ref()));
        }
    }
    None
}

/// NuGet's global packages folder. It need not exist yet: a restore may make it before the next load.
pub fn package_cache(machine: &dyn Machine) -> Option<String> {
    let folder = match non_empty_variable(machine, "NUGET_PACKAGES") {
        Some(folder) => folder,
        None => join(machine, &join(machine, &machine.home_folder()?, ".nuget"), "packages"),
    };
    Some(machine.absolute(&folder))
}

fn non_empty_variable(machine: &dyn Machine, name: &str) -> Option<OsString> {
    machine.variable(name).filter(|value| !value.is_empty())
}
