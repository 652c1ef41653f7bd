//! Builds the WebAssembly modules.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::process::Run;
use crate::{paths, wasm};

/// All builds write the same file, so the result is copied to a name of its own, if it differs.
fn build(name: &str, features: &[&str]) -> Result<PathBuf> {
    wasm::build_command("sharpscope-wasm")?.args(["--profile", "wasm"]).args(features).run()?;
    let bytes = fs::read(paths::target().join(wasm::TARGET).join("wasm/sharpscope_wasm.wasm"))?;
    let module = paths::tool(name);
    if !fs::read(&module).is_ok_and(|earlier| earlier == bytes) {
        fs::write(&module, bytes)?;
    }
    Ok(module)
}

/// The module with no imports.
pub fn guest() -> Result<PathBuf> {
    build("guest.wasm", &["--no-default-features"])
}

/// Writes `sharpscope.wasm`, `bindings.js` and `bindings.d.ts`.
pub fn javascript(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let module = build("sharpscope.wasm", &[])?;
    let output = paths::tool("sharpscope-bindings");
    Bindgen::new().input_path(&module).out_name("sharpscope").no_modules(true)?.typescript(true).generate(&output)?;
    fs::copy(output.join("sharpscope_bg.wasm"), folder.join("sharpscope.wasm"))?;

    // As a module, the glue would hold one instance for good. In a function, each workspace gets its own, which can
    // be dropped after a trap.
    let glue = fs::read_to_string(output.join("sharpscope.js"))?;
    ensure!(glue.contains("let wasm_bindgen"), "wasm-bindgen's glue no longer declares wasm_bindgen");
    fs::write(
        folder.join("bindings.js"),
        format!("export function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n"),
    )?;
    let types = fs::read_to_string(output.join("sharpscope.d.ts"))?;
    Ok(fs::write(
        folder.join("bindings.d.ts"),
        format!("{types}\nexport function createBindings(): typeof wasm_bindgen;\n"),
    )?)
}
