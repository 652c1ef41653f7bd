//! The module that the sandbox runs: the one that the user names, or the one embedded in the binary.

use std::path::Path;

use sharpscope_core::{Error, ErrorCode};
use wasmtime::{Engine, Module};

use super::runtime;
use crate::engine::HOW_TO_GET_A_SANDBOX;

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
fn embedded(engine: &Engine) -> Result<Module, Error> {
    let bytes = include_bytes!(concat!(env!("SHARPSCOPE_EMBED_GUESTS"), "/guest.cwasm"));
    // SAFETY: these bytes are this build's own guest, compiled by the same wasmtime with the same settings.
    checked(unsafe { Module::deserialize(engine, bytes) })
}

#[cfg(not(embedded_guest))]
fn embedded(_: &Engine) -> Result<Module, Error> {
    Err(failure("this build of sharpscope holds no sandbox module".to_owned()))
}

pub fn load(path: Option<&Path>) -> Result<Module, Error> {
    let engine = runtime::engine().map_err(|error| failure(format!("wasmtime cannot run here: {error:#}")))?;
    let compile = |path| Module::from_binary(&engine, &std::fs::read(path)?);
    match path {
        Some(path) => checked(compile(path)),
        None => embedded(&engine),
    }
}
