//! The command by which a client starts the server.
//!
//! That is usually the running program. But npx clears its cache, and `dotnet tool` has a folder for each version, so a
//! path into either would soon lead nowhere.

use std::ffi::OsStr;

use super::Machine;
use super::machine::{join, separators};

const NPM_PACKAGE: &str = concat!("sharpscope@", env!("CARGO_PKG_VERSION"));
/// `cmd` acts on these, and a client quotes only spaces.
const SPECIAL_TO_CMD: [char; 10] = ['&', '|', '<', '>', '^', '%', '!', '"', '(', ')'];

#[derive(Clone)]
pub struct Launcher {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Launcher {
    /// `script` is what `program` has to be given before the flags, if it is an interpreter.
    pub fn lasting(program: &str, script: Option<String>, flags: Vec<String>, machine: &dyn Machine) -> Launcher {
        if let Some(mut launcher) = Launcher::of_installer(script.as_deref().unwrap_or(program), machine) {
            launcher.arguments.extend(flags.iter().cloned());
            if machine.os() != "windows" {
                return launcher;
            }
            if let Some(launcher) = launcher.through_cmd() {
                return launcher;
            }
        }
        Launcher { program: program.to_owned(), arguments: script.into_iter().chain(flags).collect() }
    }

    /// For a file that a team shares: by its name, if that starts it here. npx has itself on the path only while it runs.
    pub fn shared(program: &str, arguments: Vec<String>, machine: &dyn Machine) -> Launcher {
        let folders = machine.split_paths(&machine.variable("PATH").unwrap_or_default());
        let is_on_path = |name: &str| folders.iter().any(|folder| machine.exists(&join(machine, folder, name)));
        let is_windows = machine.os() == "windows";
        let by_name = Launcher { program: "sharpscope".to_owned(), arguments: arguments.clone() };
        let found = if Launcher::of_installer(program, machine).is_some_and(|it| it.program == "npx") {
            None
        } else if is_on_path(if is_windows { "sharpscope.exe" } else { "sharpscope" }) {
            Some(by_name)
        } else if is_windows && is_on_path("sharpscope.cmd") {
            by_name.through_cmd()
        } else {
            None
        };
        found.unwrap_or_else(|| Launcher::lasting(program, None, arguments, machine))
    }

    fn of_installer(running: &str, machine: &dyn Machine) -> Option<Launcher> {
        let separator = separators(machine)[0];
        if running.contains(&format!("{separator}_npx{separator}")) {
            return Some(Launcher {
                program: "npx".to_owned(),
                arguments: vec!["-y".to_owned(), NPM_PACKAGE.to_owned()],
            });
        }
        let (tools, _) = running.split_once(&format!("{separator}.store{separator}"))?;
        let name = if machine.os() == "windows" { "sharpscope.cmd" } else { "sharpscope" };
        let shim = join(machine, OsStr::new(tools), name);
        if !machine.exists(&shim) {
            return None;
        }
        Some(Launcher { program: shim.to_string_lossy().into_owned(), arguments: Vec::new() })
    }

    /// On Windows both are batch files, which a client cannot start by itself. `None` if `cmd` would misread a word.
    fn through_cmd(self) -> Option<Launcher> {
        let mut arguments = vec!["/c".to_owned()];
        // It drops the outer quotes of a line that starts with one.
        if self.program.contains(' ') {
            arguments.push("call".to_owned());
        }
        arguments.push(self.program);
        arguments.extend(self.arguments);
        if arguments.iter().any(|word| word.contains(SPECIAL_TO_CMD)) {
            return None;
        }
        Some(Launcher { program: "cmd".to_owned(), arguments })
    }
}
