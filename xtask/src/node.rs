//! Node.js and the packages of `tests/`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::process::{Run, command, path_folders};
use crate::{conda, paths};

const OLDEST_MAJOR: u32 = 20;

pub struct Node {
    folders: Vec<PathBuf>,
}

impl Node {
    pub fn set_up() -> Result<Node> {
        let mut folders = path_folders();
        if installed_major().is_none_or(|major| major < OLDEST_MAJOR) {
            let need = format!("Node.js {OLDEST_MAJOR} or later with npm");
            folders.insert(0, conda::install("node", &["nodejs=22"], &need)?.join("bin"));
        }
        let node = Node { folders };
        node.install_packages()?;
        Ok(node)
    }

    /// `node`, `npm` or `npx`, in `tests/`.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = command(program);
        command.current_dir(paths::root().join("tests")).env("PATH", env::join_paths(&self.folders)?);
        Ok(command)
    }

    fn install_packages(&self) -> Result<()> {
        let tests = paths::root().join("tests");
        let lock = fs::read(tests.join("package-lock.json"))?;
        let stamp = tests.join("node_modules/.installed-lock");
        if !fs::read(&stamp).is_ok_and(|installed| installed == lock) {
            self.command("npm")?.arg("ci").run()?;
            fs::write(stamp, lock)?;
        }
        Ok(())
    }
}

fn installed_major() -> Option<u32> {
    command("npm").arg("--version").probe()?;
    command("node").arg("--version").probe()?.trim_start_matches('v').split('.').next()?.parse().ok()
}
