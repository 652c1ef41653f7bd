//! Builds the WebAssembly modules.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::process::Run;
use crate::{paths, reorder, wasm};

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

/// The modules with no imports: without F#, and with it.
pub fn guests() -> Result<[PathBuf; 2]> {
    Ok([
        build("guest.wasm", &["--no-default-features"])?,
        build("guest-fsharp.wasm", &["--no-default-features", "--features=fsharp"])?,
    ])
}

/// Writes `{name}.wasm`, and returns the folder that has its glue.
fn bind(folder: &Path, name: &str, features: &[&str]) -> Result<PathBuf> {
    let module = build(&format!("{name}.wasm"), features)?;
    let output = paths::tool(&format!("{name}-bindings"));
    let reordered = output.join("reordered.wasm");
    if !paths::is_newer(&reordered, &module) {
        Bindgen::new()
            .input_path(&module)
            .out_name("sharpscope")
            .no_modules(true)?
            .typescript(true)
            .generate(&output)?;
        fs::write(&reordered, reorder::by_similarity(&fs::read(output.join("sharpscope_bg.wasm"))?)?)?;
    }
    fs::copy(reordered, folder.join(format!("{name}.wasm")))?;
    Ok(output)
}

/// Writes `sharpscope.wasm`, `sharpscope-fsharp.wasm`, `bindings.js` and `bindings.d.ts`.
pub fn javascript(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let output = bind(folder, "sharpscope", &[])?;
    let with_fsharp = bind(folder, "sharpscope-fsharp", &["--features=fsharp"])?;

    // As a module, the glue would hold one instance for good. In a function, each workspace gets its own, which can
    // be dropped after a trap.
    let glue = fs::read_to_string(output.join("sharpscope.js"))?;
    ensure!(glue == fs::read_to_string(with_fsharp.join("sharpscope.js"))?, "the two modules cannot share their glue");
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
