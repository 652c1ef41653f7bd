//! Compiles the WebAssembly module once, and makes each host's file from it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use walrus::{ExportItem, ImportKind, Module};
use wasm_bindgen_cli_support::Bindgen;

use crate::process::Run;
use crate::{paths, tables, wasm};

/// The module with no imports.
pub const GUEST: &str = "guest.wasm";
/// The module for JavaScript, and its glue.
pub const JAVASCRIPT: [&str; 3] = ["sharpscope.wasm", "bindings.js", "bindings.d.ts"];

const GUEST_FUNCTIONS: [&str; 2] = ["sharpscope_buffer", "sharpscope_request"];

/// Returns the folder that holds [`GUEST`] and [`JAVASCRIPT`].
pub fn build() -> Result<PathBuf> {
    wasm::module_command()?.run()?;
    let compiled = paths::target().join(wasm::TARGET).join("wasm/sharpscope_wasm.wasm");
    let folder = paths::tool("modules");
    // It is written last, so it stands for all.
    let guest = folder.join(GUEST);
    if paths::is_newer(&guest, &compiled) && paths::is_newer(&guest, &std::env::current_exe()?) {
        return Ok(folder);
    }

    fs::create_dir_all(&folder)?;
    let mut module = Module::from_file(&compiled)?;
    tables::pack(&mut module, "tree_sitter_c_sharp")?;
    for (name, bytes) in JAVASCRIPT.into_iter().zip(for_javascript(module.emit_wasm())?) {
        fs::write(folder.join(name), bytes)?;
    }
    fs::write(guest, for_sandbox(module)?)?;
    Ok(folder)
}

/// In the order of [`JAVASCRIPT`].
fn for_javascript(module: Vec<u8>) -> Result<[Vec<u8>; 3]> {
    let output = tempfile::tempdir()?;
    Bindgen::new()
        .input_bytes("sharpscope", module)
        .no_modules(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(output.path())?;
    let glue = fs::read_to_string(output.path().join("sharpscope.js"))?;
    let types = fs::read_to_string(output.path().join("sharpscope.d.ts"))?;
    ensure!(glue.contains("let wasm_bindgen"), "wasm-bindgen's glue no longer declares wasm_bindgen");
    // As a module, the glue would hold one instance for good. In a function, each workspace gets its own, which can
    // be dropped after a trap.
    Ok([
        fs::read(output.path().join("sharpscope_bg.wasm"))?,
        format!("export function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n").into(),
        format!("{types}\nexport function createBindings(): typeof wasm_bindgen;\n").into(),
    ])
}

/// Takes out the bindings for JavaScript, and with them every import.
fn for_sandbox(mut module: Module) -> Result<Vec<u8>> {
    let mut bindings = Vec::new();
    for export in module.exports.iter() {
        if matches!(export.item, ExportItem::Function(_)) && !GUEST_FUNCTIONS.contains(&export.name.as_str()) {
            bindings.push(export.id());
        }
    }
    bindings.into_iter().for_each(|export| module.exports.delete(export));
    // A function whose address is taken stays in the table even if nothing can call it, and may name an import.
    let imports: Vec<ImportKind> = module.imports.iter().map(|import| import.kind.clone()).collect();
    for import in imports {
        if let ImportKind::Function(function) = import {
            module.replace_imported_func(function, |(body, _)| _ = body.unreachable())?;
        }
    }
    module.customs = Default::default();
    module.funcs.iter_mut().for_each(|function| function.name = None);
    walrus::passes::gc::run(&mut module);
    ensure!(module.imports.iter().next().is_none(), "the guest still has an import");
    Ok(module.emit_wasm())
}
