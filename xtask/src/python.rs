//! Python: the interpreter, a virtual environment with the linters and debugpy, and the fixture that comes from PyPI.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{Run, command, find};
use crate::{conda, paths};

const PYTHONNET_VERSION: &str = "3.0.5";

pub fn interpreter() -> Result<PathBuf> {
    // Debian ships ensurepip, which `venv` needs, in a package of its own.
    let usable = |python: &PathBuf| {
        command(python).args(["-c", "import sys, ensurepip; sys.exit(sys.version_info < (3, 10))"]).probe().is_some()
    };
    match find("python3").filter(usable) {
        Some(python) => Ok(python),
        None => Ok(conda::install("python", &["python=3.12"], "Python 3.10 or later with venv")?.join("bin/python3")),
    }
}

pub struct Venv {
    pub python: PathBuf,
}

impl Venv {
    pub fn set_up() -> Result<Venv> {
        Venv::with("venv", &paths::root().join("tests/roslyn/requirements.txt"))
    }

    pub fn with(name: &str, requirements: &Path) -> Result<Venv> {
        let folder = paths::tool(name);
        let venv = Venv { python: folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }) };
        let stamp = folder.join("requirements.txt");
        if !venv.python.exists() || fs::read(&stamp).ok() != Some(fs::read(requirements)?) {
            command(interpreter()?).args(["-m", "venv", "--clear"]).arg(&folder).run()?;
            venv.module("pip").args(["install", "--quiet", "--requirement"]).arg(requirements).run()?;
            fs::copy(requirements, stamp)?;
        }
        Ok(venv)
    }

    pub fn module(&self, name: &str) -> Command {
        let mut python = command(&self.python);
        python.args(["-m", name]).env("PIP_DISABLE_PIP_VERSION_CHECK", "1");
        python
    }
}

/// The unpacked source archive of pythonnet, which holds a real C# project.
pub fn pythonnet() -> Result<PathBuf> {
    let name = format!("pythonnet-{PYTHONNET_VERSION}");
    let fixtures = paths::target().join("fixtures");
    let folder = fixtures.join(&name);
    if !folder.exists() {
        let venv = Venv::set_up()?;
        fs::create_dir_all(&fixtures)?;
        let stage = tempfile::tempdir_in(&fixtures)?;
        venv.module("pip")
            .args(["download", "--quiet", "--no-deps", "--no-binary", "pythonnet", "--dest"])
            .arg(stage.path())
            .arg(format!("pythonnet=={PYTHONNET_VERSION}"))
            .run()?;
        let archive = stage.path().join(format!("{name}.tar.gz"));
        venv.module("tarfile").arg("--extract").arg(archive).arg(stage.path()).run()?;
        fs::rename(stage.path().join(name), &folder)?;
    }
    Ok(folder)
}
