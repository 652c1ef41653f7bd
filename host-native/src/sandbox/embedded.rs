//! The guest that `cargo xtask dist` has compiled to machine code and put into this binary.
#![expect(unsafe_code, reason = "precompiled code is trusted")]

use wasmtime::{Engine, Module};

/// So that its code starts on a page.
#[repr(C, align(4096))]
struct PageAligned<Bytes: ?Sized>(Bytes);

static GUEST: &PageAligned<[u8]> = &PageAligned(*include_bytes!(env!("SHARPSCOPE_EMBED_GUEST")));

pub fn load(engine: &Engine) -> wasmtime::Result<Module> {
    // It is refused the second time, where pages are larger, and where a policy forbids it.
    #[cfg(target_os = "linux")]
    if let Ok(module) = in_place::load() {
        return Ok(module);
    }
    // SAFETY: these bytes are this build's own guest, compiled by the same wasmtime with the same settings.
    unsafe { Module::deserialize(engine, &GUEST.0) }
}

/// Runs the code where it lies in the binary. That saves copying all of it at every start, and only the pages that run
/// take memory.
#[cfg(target_os = "linux")]
mod in_place {
    use std::ptr::NonNull;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use rustix::mm::{MprotectFlags, mprotect};
    use wasmtime::{CustomCodeMemory, Engine, Module};

    use super::GUEST;
    use crate::sandbox::runtime;

    /// wasmtime knows code by its address, so only one module can lie there. A change of roots makes a second.
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);

    pub fn load() -> wasmtime::Result<Module> {
        if IS_TAKEN.swap(true, Ordering::Relaxed) {
            return Err(wasmtime::Error::msg("the guest's pages are in use"));
        }
        let engine = Engine::new(runtime::config()?.with_custom_code_memory(Some(Arc::new(Pages))))?;
        // SAFETY: they are this build's own guest, and as a constant they never change or go.
        unsafe { Module::deserialize_raw(&engine, NonNull::from(&GUEST.0)) }
    }

    struct Pages;

    impl CustomCodeMemory for Pages {
        /// wasmtime would panic at a wrong alignment, where `mprotect` only fails.
        fn required_alignment(&self) -> usize {
            1
        }

        fn publish_executable(&self, code: *const u8, length: usize) -> wasmtime::Result<()> {
            // SAFETY: the pages are the guest's, and they stay readable and never become writable.
            Ok(unsafe { mprotect(code.cast_mut().cast(), length, MprotectFlags::READ | MprotectFlags::EXEC) }?)
        }

        /// Nothing else ever uses the pages.
        fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
            Ok(())
        }
    }
}
