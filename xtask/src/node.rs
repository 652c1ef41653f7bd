//! Node.js and the packages of `tests/`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::process::{Run, command, path_folders};
use crate::{conda, paths};

/// The major and the minor version that brought `--test-concurrency`.
const OLDEST: [u32; 2] = [20, 10];

pub struct Node {
    folders: Vec<PathBuf>,
}

impl Node {
    pub fn set_up() -> Result<Node> {
        let mut folders = path_folders();
        if installed_version().is_none_or(|version| version < OLDEST) {
            let need = format!("Node.js {}.{} or later with npm", OLDEST[0], OLDEST[1]);
            folders.insert(0, conda::install("node", &["nodejs=22"], &need)?.join("bin"));
        }
        let node = Node { folders };
        node.install(&paths::root().join("tests"))?;
        Ok(node)
    }

    /// `node`, `npm` or `npx`, in `tests/`.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = command(launcher(program));
        command.current_dir(paths::root().join("tests")).env("PATH", env::join_paths(&self.folders)?);
        Ok(command)
    }

    /// `npm ci`, unless the folder's lock file is installed already.
    pub fn install(&self, folder: &Path) -> Result<()> {
        let lock = fs::read(folder.join("package-lock.json"))?;
        let stamp = folder.join("node_modules/.installed-lock");
        if !fs::read(&stamp).is_ok_and(|installed| installed == lock) {
            self.command("npm")?.current_dir(folder).arg("ci").run()?;
            fs::write(stamp, lock)?;
        }
        Ok(())
    }
}

/// On Windows, npm and npx are batch files.
fn launcher(program: &str) -> String {
    if cfg!(windows) && program != "node" { format!("{program}.cmd") } else { program.to_owned() }
}

fn installed_version() -> Option<[u32; 2]> {
    command(launcher("npm")).arg("--version").probe()?;
    let version = command("node").arg("--version").probe()?;
    let mut numbers = version.trim_start_matches('v').split('.').map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}
