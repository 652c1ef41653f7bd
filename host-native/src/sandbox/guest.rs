//! The module that the sandbox runs: the one that the user names, or the one embedded in the binary.

use std::path::Path;

use sharpscope_core::{Error, ErrorCode};
use wasmtime::{Engine, Module};

use super::runtime;
use crate::engine::HOW_TO_GET_A_SANDBOX;

fn failure(cause: String) -> Error {
    Error::new(ErrorCode::Unavailable, cause, HOW_TO_GET_A_SANDBOX)
}

pub fn load(path: Option<&Path>) -> Result<Module, Error> {
    let engine = runtime::config().and_then(|config| Engine::new(&config));
    let engine = engine.map_err(|error| failure(format!("wasmtime cannot run here: {error:#}")))?;
    let compile = |path| Module::from_binary(&engine, &std::fs::read(path)?);
    let module = match path {
        Some(path) => compile(path),
        #[cfg(embedded_guest)]
        None => super::embedded::load(&engine),
        #[cfg(not(embedded_guest))]
        None => return Err(failure("this build of sharpscope holds no sandbox module".to_owned())),
    };
    let module = module.map_err(|error| failure(format!("the sandbox module cannot be loaded: {error:#}")))?;
    if let Some(import) = module.imports().next() {
        return Err(failure(format!("the sandbox module imports {}, but a guest gets no imports", import.name())));
    }
    Ok(module)
}
