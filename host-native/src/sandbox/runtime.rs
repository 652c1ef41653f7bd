//! wasmtime's settings. A precompiled guest loads only under the settings that compiled it.

use wasmtime::Config;

const STACK_BYTES: usize = 8 << 20;

#[expect(unsafe_code, reason = "processor features are named by hand")]
pub fn config() -> wasmtime::Result<Config> {
    let mut config = Config::new();
    config.epoch_interruption(true).max_wasm_stack(STACK_BYTES).async_stack_size(2 * STACK_BYTES);
    // A trap is told by its kind alone, so the tables that name its place would only make the binary larger.
    config.generate_address_map(false).debug_symbols(false);
    // Windows cannot do without these.
    config.native_unwind_info(cfg!(windows));
    // An image to map would hold the gaps of the packed parse tables too, and an instance is seldom made twice.
    config.memory_init_cow(false);
    // Naming the target keeps the features of the machine that builds a package out of its code.
    config.target(env!("SHARPSCOPE_TARGET"))?;
    if cfg!(target_arch = "x86_64") {
        for feature in ["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt"] {
            // SAFETY: wasmtime checks that the processor has each before it runs anything.
            unsafe { config.cranelift_flag_enable(feature) };
        }
    }
    Ok(config)
}
