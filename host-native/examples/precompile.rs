//! Compiles the guest to machine code for the binary to embed, which saves seconds at every start.

#[path = "../src/sandbox/runtime.rs"]
mod runtime;

fn main() -> wasmtime::Result<()> {
    let [module, output] = <[_; 2]>::try_from(std::env::args_os().skip(1).collect::<Vec<_>>())
        .map_err(|_| wasmtime::Error::msg("usage: precompile GUEST.wasm OUTPUT"))?;
    let engine = wasmtime::Engine::new(&runtime::config()?)?;
    Ok(std::fs::write(output, engine.precompile_module(&std::fs::read(module)?)?)?)
}
