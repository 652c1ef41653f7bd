//! The systems that get a package, under the names that Rust, npm and NuGet have for them.

use std::env::consts;

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Linux,
    /// Linked statically, so that it also runs on Alpine.
    LinuxMusl,
    Mac,
    Windows,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cpu {
    X64,
    Arm64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Platform {
    pub os: Os,
    pub cpu: Cpu,
}

impl Platform {
    pub fn all() -> impl Iterator<Item = Platform> {
        let systems = [Os::Mac, Os::Linux, Os::LinuxMusl, Os::Windows];
        systems.into_iter().flat_map(|os| [Cpu::Arm64, Cpu::X64].map(|cpu| Platform { os, cpu }))
    }

    pub fn this() -> Result<Platform> {
        let is_this = |it: &Platform| it.is_like_this() && (it.os == Os::LinuxMusl) == cfg!(target_env = "musl");
        Platform::all()
            .find(is_this)
            .with_context(|| format!("there is no package for {} on {}", consts::OS, consts::ARCH))
    }

    pub fn named(name: &str) -> Result<Platform> {
        let names = || Vec::from_iter(Platform::all().map(Platform::name)).join(", ");
        Platform::all().find(|platform| platform.name() == name).with_context(|| format!("expected one of {}", names()))
    }

    /// Whether it has this machine's kernel and processor, whatever its C library.
    pub fn is_like_this(self) -> bool {
        let os = match self.os {
            Os::Linux | Os::LinuxMusl => "linux",
            Os::Mac => "macos",
            Os::Windows => "windows",
        };
        os == consts::OS && self.rust_cpu() == consts::ARCH
    }

    /// The end of its npm package's name.
    pub fn name(self) -> String {
        let libc = if self.os == Os::LinuxMusl { "-musl" } else { "" };
        format!("{}-{}{libc}", self.node_os(), self.node_cpu())
    }

    pub fn node_os(self) -> &'static str {
        match self.os {
            Os::Linux | Os::LinuxMusl => "linux",
            Os::Mac => "darwin",
            Os::Windows => "win32",
        }
    }

    pub fn node_cpu(self) -> &'static str {
        match self.cpu {
            Cpu::X64 => "x64",
            Cpu::Arm64 => "arm64",
        }
    }

    pub fn runtime_identifier(self) -> String {
        let os = match self.os {
            Os::Linux => "linux",
            Os::LinuxMusl => "linux-musl",
            Os::Mac => "osx",
            Os::Windows => "win",
        };
        format!("{os}-{}", self.node_cpu())
    }

    fn rust_cpu(self) -> &'static str {
        match self.cpu {
            Cpu::X64 => "x86_64",
            Cpu::Arm64 => "aarch64",
        }
    }

    /// Rust's target for a cross build.
    pub fn triple(self) -> String {
        let system = match self.os {
            Os::Linux => "unknown-linux-gnu",
            Os::LinuxMusl => "unknown-linux-musl",
            Os::Mac => "apple-darwin",
            Os::Windows => "pc-windows-gnullvm",
        };
        format!("{}-{system}", self.rust_cpu())
    }

    pub fn program(self) -> &'static str {
        if self.os == Os::Windows { "sharpscope.exe" } else { "sharpscope" }
    }
}
