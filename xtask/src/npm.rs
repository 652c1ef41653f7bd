//! Builds the npm package, and packs it with this platform's.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::node::Node;
use crate::platform::{Os, Platform};
use crate::process::{Run, command};
use crate::{binary, modules, paths};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Fills `host-wasm/npm/lib`, and returns the package's folder.
pub fn build() -> Result<PathBuf> {
    let node = Node::set_up()?;
    let package = paths::root().join("host-wasm/npm");
    node.install(&package)?;
    // What an earlier build left there would be packed too.
    let lib = package.join("lib");
    if lib.exists() {
        fs::remove_dir_all(&lib)?;
    }
    let modules = modules::build()?;
    for folder in [package.join("src/generated"), lib.join("generated")] {
        fs::create_dir_all(&folder)?;
        for file in modules::JAVASCRIPT {
            fs::copy(modules.join(file), folder.join(file))?;
        }
    }
    fs::write(package.join("src/generated/tools.ts"), declarations()?)?;
    node.command("npx")?.current_dir(&package).args(["--no", "--", "tsc"]).run()?;
    node.command("node")?.current_dir(&package).arg("bundle.mjs").run()?;
    Ok(package)
}

/// The TypeScript types of every tool's arguments and result.
fn declarations() -> Result<String> {
    // It builds the example too, from the compilation of `core` that the tests use.
    binary::debug()?;
    command(paths::target().join(format!("debug/examples/typescript{EXE_SUFFIX}"))).read()
}

/// The platform packages are named only here, since `npm ci` in the checkout could not find them.
pub fn pack_main(dist: &Path) -> Result<()> {
    let package = build()?;
    let mut manifest: Value = serde_json::from_slice(&fs::read(package.join("package.json"))?)?;
    ensure!(manifest["version"] == VERSION, "host-wasm/npm/package.json must have version {VERSION}, like Cargo.toml");
    manifest.as_object_mut().context("package.json is not an object")?.shift_remove("devDependencies");
    manifest["optionalDependencies"] =
        Platform::all().map(|platform| (format!("sharpscope-{}", platform.name()), VERSION)).collect();
    pack(dist, &manifest, &[&package.join("lib"), &package.join("README.md")])
}

pub fn pack_platform(dist: &Path, platform: Platform, binary: &Path) -> Result<()> {
    let (os, cpu) = (platform.node_os(), platform.node_cpu());
    let mut manifest = json!({
        "name": format!("sharpscope-{}", platform.name()),
        "version": VERSION,
        "description": format!("The native sharpscope binary for {os} on {cpu}"),
        "license": "MIT",
        "os": [os],
        "cpu": [cpu],
        "preferUnplugged": true,
    });
    match platform.os {
        Os::Linux => manifest["libc"] = json!(["glibc"]),
        Os::LinuxMusl => manifest["libc"] = json!(["musl"]),
        Os::Mac | Os::Windows => {}
    }
    pack(dist, &manifest, &[binary])
}

fn pack(dist: &Path, manifest: &Value, contents: &[&Path]) -> Result<()> {
    let stage = tempfile::tempdir()?;
    fs::write(stage.path().join("package.json"), format!("{manifest:#}\n"))?;
    for path in contents.iter().copied().chain([&*paths::root().join("LICENSE")]) {
        copy_into(path, stage.path())?;
    }
    Node::set_up()?
        .command("npm")?
        .current_dir(stage.path())
        .args(["pack", "--silent", "--pack-destination"])
        .arg(dist)
        .run()
}

fn copy_into(path: &Path, folder: &Path) -> Result<()> {
    let copy = folder.join(path.file_name().context("a root cannot be packed")?);
    if !path.is_dir() {
        return fs::copy(path, copy).map(drop).with_context(|| format!("cannot copy {}", path.display()));
    }
    fs::create_dir(&copy)?;
    fs::read_dir(path)?.try_for_each(|entry| copy_into(&entry?.path(), &copy))
}
