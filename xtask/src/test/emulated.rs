//! Runs the binaries of other platforms on Linux: Windows under Wine, and arm64 under qemu-user.
//!
//! The suites get a shell script in place of the binary, and `SHARPSCOPE_EMULATOR` says what it starts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::suites;
use crate::node::Node;
use crate::oracle::quoted;
use crate::platform::{Cpu, Os, Platform};
use crate::process::{Missing, Run, command};
use crate::{apt, cross, paths};

pub const WINDOWS: Platform = Platform { os: Os::Windows, cpu: Cpu::X64 };
/// Being static, it needs no C library for arm64 on this machine.
pub const ARM: Platform = Platform { os: Os::LinuxMusl, cpu: Cpu::Arm64 };

fn needs_linux() -> Result<()> {
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        Ok(())
    } else {
        Err(Missing("Linux on x64".to_owned()).into())
    }
}

pub fn set_up_wine() -> Result<PathBuf> {
    needs_linux()?;
    apt::install("wine", &["wine", "wine64"])
}

pub fn set_up_qemu() -> Result<PathBuf> {
    needs_linux()?;
    apt::install("qemu-aarch64", &["qemu-user"])
}

/// Returns the binary.
fn build(platform: Platform) -> Result<PathBuf> {
    let mut build = cross::cargo_command("zigbuild", platform)?;
    build.arg("--package=sharpscope");
    if platform.os == Os::Windows {
        build.arg("--package=wine-random");
    }
    build.run()?;
    Ok(cross::output_folder(platform, "debug").join(platform.program()))
}

pub fn windows() -> Result<()> {
    let program = set_up_wine()?;
    let binary = build(WINDOWS)?;
    let wine = Wine::start(&program, &binary.with_file_name("bcryptprimitives.dll"))?;
    let unit_tests = cross::cargo_command("test", WINDOWS)?
        .args(["--package=sharpscope", "--package=wine-random", "--bin=sharpscope"])
        // Its thousands of commits take Wine many minutes, and the `crash` suite kills real ones.
        .args(["--", "--skip=a_death_at_any_step_of_a_commit_and_then_of_its_recovery"])
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNULLVM_RUNNER", &wine.script)
        .run();
    let mut node = Node::set_up()?.command("node")?;
    node.env("WINEPREFIX", wine.prefix.path());
    let suites = run_suites(node, "wine", &wine.script, &binary, &[suites::PORTABLE, &["windows/paths"]].concat());
    unit_tests.and(suites)
}

pub fn arm() -> Result<()> {
    let qemu = set_up_qemu()?;
    run_suites(Node::set_up()?.command("node")?, "qemu", &qemu, &build(ARM)?, &["hosts/transcripts"])
}

fn run_suites(mut node: Command, name: &str, emulator: &Path, binary: &Path, suites: &[&str]) -> Result<()> {
    let folder = paths::tool(name);
    let script =
        write_script(&folder.join("sharpscope"), &format!(r#"exec {} {} "$@""#, quoted(emulator), quoted(binary)))?;
    suites::on_binary(node.env("SHARPSCOPE_EMULATOR", name), &script, suites)
}

fn write_script(path: &Path, text: &str) -> Result<PathBuf> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, format!("#!/bin/sh\n{text}\n"))?;
    command("chmod").arg("+x").arg(path).run()?;
    Ok(path.to_owned())
}

/// A Wine with a prefix of its own. Its server stays up between programs, until this is dropped.
struct Wine {
    /// Not in the checkout: it links to `/`, and tools that walk the checkout would follow.
    prefix: TempDir,
    /// Runs a Windows program in it.
    script: PathBuf,
}

impl Wine {
    fn start(program: &Path, random: &Path) -> Result<Wine> {
        let prefix = tempfile::tempdir()?;
        // The suites give a server no PATH, and Debian's `wine` is a script that needs one.
        let text = format!(
            "export WINEPREFIX={} WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe= LC_ALL=C.UTF-8\n\
             export PATH=/usr/bin:/bin\nunset TMPDIR XDG_RUNTIME_DIR\nexec {} \"$@\"",
            quoted(prefix.path()),
            quoted(program)
        );
        let wine = Wine { prefix, script: write_script(&paths::tool("wine").join("run"), &text)? };
        wine.server().arg("--persistent").run()?;
        // Its services outlive it, and would keep a pipe open.
        let log = fs::File::create(paths::tool("wine").join("boot.log"))?;
        command(&wine.script).args(["wineboot", "--init"]).stdout(log.try_clone()?).stderr(log).run()?;
        // Rust's standard library imports it, and Wine 8 lacks it.
        let library = wine.prefix.path().join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            fs::copy(random, library)?;
        }
        Ok(wine)
    }

    fn server(&self) -> Command {
        let mut server = command("wineserver");
        server.env("WINEPREFIX", self.prefix.path()).env("LC_ALL", "C.UTF-8");
        // These decide where its socket lies, and the suites pass neither on.
        server.env_remove("TMPDIR").env_remove("XDG_RUNTIME_DIR");
        server
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.server().arg("--kill").probe();
        self.server().arg("--wait").probe();
    }
}
