//! `--sandbox`: `core` inside wasmtime, with no imports. It sees only what the gate hands it.

mod gate;
mod instance;
mod runtime;

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use sharpscope_core::{Error, ErrorCode, Options, Progress};
use wasmtime::Module;

use self::gate::Gate;
use self::instance::{Broken, Finished, Instance};
use crate::cli::Flags;
use crate::engine::{Analyzer, Format, HOW_TO_GET_A_SANDBOX, Limit, STACK_BYTES};

/// A load may take longer than a call, but not for ever.
const LEAST_LOAD_TIME: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

struct Shared {
    module: Module,
    gate: Gate,
    memory_bytes: usize,
    load_time: Option<Duration>,
    /// The guest has one thread, so calls take turns.
    state: Mutex<State>,
}

struct State {
    options: Options,
    /// `None` before the first load, and after a trap.
    instance: Option<Instance>,
}

fn module(path: Option<&Path>) -> Result<Module, Error> {
    let failure = |cause: String| Error::new(ErrorCode::Unavailable, cause, HOW_TO_GET_A_SANDBOX);
    let engine = runtime::engine().map_err(|error| failure(format!("wasmtime cannot run here: {error:#}")))?;
    let module = match path {
        Some(path) => {
            std::fs::read(path).map_err(wasmtime::Error::from).and_then(|bytes| Module::from_binary(&engine, &bytes))
        }
        #[cfg(embedded_guest)]
        #[expect(unsafe_code, reason = "precompiled code is trusted")]
        // SAFETY: these bytes are this build's own guest, compiled by the same wasmtime with the same settings.
        None => unsafe { Module::deserialize(&engine, include_bytes!(env!("SHARPSCOPE_EMBED_GUEST"))) },
        #[cfg(not(embedded_guest))]
        None => return Err(failure("this build of sharpscope holds no sandbox module".to_owned())),
    };
    let module = module.map_err(|error| failure(format!("the sandbox module cannot be loaded: {error:#}")))?;
    if let Some(import) = module.imports().next() {
        return Err(failure(format!("the sandbox module imports {}, but a guest gets no imports", import.name())));
    }
    Ok(module)
}

impl Sandbox {
    pub fn new(flags: &Flags, mut options: Options) -> Result<Sandbox, Error> {
        options.confined = true;
        Ok(Sandbox(Arc::new(Shared {
            module: module(flags.sandbox_module.as_deref())?,
            gate: Gate::new(&options),
            memory_bytes: flags.sandbox_memory_bytes(),
            load_time: flags.timeout().map(|timeout| timeout.max(LEAST_LOAD_TIME)),
            state: Mutex::new(State { options, instance: None }),
        })))
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new instance with the workspace loaded, and the lines for the log.
    fn open(&self, options: &Options, report: &mut dyn FnMut(Progress)) -> Result<(Instance, Vec<String>), Error> {
        let mut instance = Instance::new(&self.0.module, self.0.memory_bytes).map_err(|Broken(error)| error)?;
        let limit = Limit { timeout: self.0.load_time, ..Limit::default() };
        let loaded = instance.run(&json!({ "op": "open", "options": options }), &self.0.gate, &limit, report);
        Ok((instance, blocks(loaded.map_err(|Broken(error)| error)??.answer, Format::Text)))
    }

    fn ask(&self, request: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        let mut state = self.state();
        let mut instance = match state.instance.take() {
            Some(instance) => instance,
            None => self.open(&state.options, &mut drop)?.0,
        };
        // Interrupting a call that nobody waits for any more would cost the instance.
        let outcome = match limit.is_cancelled.load(Ordering::Relaxed) {
            true => Ok(Err(limit.timed_out())),
            false => instance.run(request, &self.0.gate, limit, drop),
        };
        let result = outcome.map_err(|Broken(error)| error).inspect_err(|_| self.reopen_in_background())?;
        state.instance = Some(instance);
        let Finished { answer, base_directory } = result?;
        state.options.base_directory = base_directory;
        Ok(blocks(answer, format))
    }

    /// If this fails, the next call tries again and tells why.
    fn reopen_in_background(&self) {
        let sandbox = self.clone();
        let reopen = move || {
            let mut state = sandbox.state();
            if state.instance.is_none() {
                state.instance = sandbox.open(&state.options, &mut drop).ok().map(|(instance, _)| instance);
            }
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(reopen).ok();
    }
}

fn blocks(answer: Value, format: Format) -> Vec<String> {
    match format {
        Format::Text => serde_json::from_value(answer).unwrap_or_default(),
        Format::Json => vec![format!("{answer:#}")],
    }
}

impl Analyzer for Sandbox {
    fn load(&self, report: &mut dyn FnMut(Progress)) -> Result<Vec<String>, Error> {
        let mut state = self.state();
        let (instance, log) = self.open(&state.options, report)?;
        state.instance = Some(instance);
        Ok(log)
    }

    fn call(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        self.ask(
            &json!({ "op": "call", "tool": tool, "arguments": arguments, "typed": format == Format::Json }),
            format,
            limit,
        )
    }

    fn doctor(&self, format: Format) -> Result<Vec<String>, Error> {
        self.ask(&json!({ "op": "doctor", "typed": format == Format::Json }), format, &Limit::default())
    }
}
