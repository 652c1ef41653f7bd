//! What the command line needs to know of the machine.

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
    /// The bytes of a small file of settings. `None` for anything else, and if it cannot be read.
    fn read(&self, path: &OsStr) -> Option<Vec<u8>>;
    /// The entries of a list that is separated like `PATH`.
    fn split_paths(&self, list: &OsStr) -> Vec<OsString>;
}

/// An empty path is the working folder.
pub fn absolute(machine: &dyn Machine, path: &OsStr) -> String {
    machine.absolute(if path.is_empty() { OsStr::new(".") } else { path })
}

/// The standard library cannot do this: in WebAssembly it knows only `/`, whatever the machine is.
pub fn separators(machine: &dyn Machine) -> &'static [char] {
    if machine.os() == "windows" { &['\\', '/'] } else { &['/'] }
}

pub fn join(machine: &dyn Machine, folder: &OsStr, name: &str) -> OsString {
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
