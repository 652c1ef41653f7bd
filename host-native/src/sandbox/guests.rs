//! The modules that the sandbox runs. The one that reads F# is far larger, so it is loaded only once it is needed.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use sharpscope_core::{Error, ErrorCode};
use wasmtime::{Engine, Module};

use super::runtime;
use crate::engine::HOW_TO_GET_A_SANDBOX;

pub struct Guests {
    first: Module,
    fsharp: OnceLock<Result<Module, Error>>,
    /// A module that the user names is never replaced.
    is_embedded: bool,
    needs_fsharp: AtomicBool,
}

fn failure(cause: String) -> Error {
    Error::new(ErrorCode::Unavailable, cause, HOW_TO_GET_A_SANDBOX)
}

fn checked(module: wasmtime::Result<Module>) -> Result<Module, Error> {
    let module = module.map_err(|error| failure(format!("the sandbox module cannot be loaded: {error:#}")))?;
    if let Some(import) = module.imports().next() {
        return Err(failure(format!("the sandbox module imports {}, but a guest gets no imports", import.name())));
    }
    Ok(module)
}

#[cfg(embedded_guest)]
#[expect(unsafe_code, reason = "precompiled code is trusted")]
fn embedded(engine: &Engine, has_fsharp: bool) -> Result<Module, Error> {
    let bytes: &[u8] = match has_fsharp {
        false => include_bytes!(concat!(env!("SHARPSCOPE_EMBED_GUESTS"), "/guest.cwasm")),
        true => include_bytes!(concat!(env!("SHARPSCOPE_EMBED_GUESTS"), "/guest-fsharp.cwasm")),
    };
    // SAFETY: these bytes are this build's own guest, compiled by the same wasmtime with the same settings.
    checked(unsafe { Module::deserialize(engine, bytes) })
}

#[cfg(not(embedded_guest))]
fn embedded(_: &Engine, _: bool) -> Result<Module, Error> {
    Err(failure("this build of sharpscope holds no sandbox module".to_owned()))
}

impl Guests {
    pub fn new(path: Option<&Path>) -> Result<Guests, Error> {
        let engine = runtime::engine().map_err(|error| failure(format!("wasmtime cannot run here: {error:#}")))?;
        let read = |path| Module::from_binary(&engine, &std::fs::read(path)?);
        let first = path.map_or_else(|| embedded(&engine, false), |path| checked(read(path)))?;
        Ok(Guests { first, fsharp: OnceLock::new(), is_embedded: path.is_none(), needs_fsharp: false.into() })
    }

    pub fn current(&self) -> Result<Module, Error> {
        match self.needs_fsharp.load(Ordering::Relaxed) {
            true => self.fsharp.get_or_init(|| embedded(self.first.engine(), true)).clone(),
            false => Ok(self.first.clone()),
        }
    }

    /// Whether the current module is now another.
    pub fn switch_to_fsharp(&self) -> bool {
        self.is_embedded && !self.needs_fsharp.swap(true, Ordering::Relaxed)
    }
}
