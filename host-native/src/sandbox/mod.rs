//! `--sandbox`: `core` inside wasmtime, with no imports. It sees only what the gate hands it.

#[cfg(embedded_guest)]
mod embedded;
mod gate;
mod guest;
mod instance;
mod runtime;

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use sharpscope_core::host_tools::hosting_of;
use sharpscope_core::{Error, Options};
use sharpscope_hosting::cli::Flags;

use self::gate::Gate;
use self::instance::{Finished, Instance};
use crate::engine::{Analyzer, Format, Limit, Report, host_facts};
use crate::watch::Watcher;
use crate::workers::STACK_BYTES;

/// A load may take longer than a call, but not for ever.
const LEAST_LOAD_TIME: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

struct Shared {
    module: wasmtime::Module,
    gate: Gate,
    watcher: Watcher,
    memory_bytes: usize,
    is_logged: bool,
    load_time: Option<Duration>,
    /// The guest has one thread, so calls take turns.
    state: Mutex<State>,
}

struct State {
    options: Options,
    /// `None` before the first load, and after a trap.
    instance: Option<Instance>,
}

impl Sandbox {
    pub fn new(flags: &Flags, mut options: Options, watcher: Watcher) -> Result<Sandbox, Error> {
        options.confined = true;
        Ok(Sandbox(Arc::new(Shared {
            module: guest::load(flags.sandbox_module.as_deref().map(Path::new))?,
            gate: Gate::new(&options),
            watcher,
            memory_bytes: flags.sandbox_memory_bytes(),
            is_logged: flags.log_destination().is_some(),
            load_time: flags.timeout().map(|timeout| timeout.max(LEAST_LOAD_TIME)),
            state: Mutex::new(State { options, instance: None }),
        })))
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new instance, and the lines for the log. One whose load has failed is still usable.
    fn open(&self, options: &Options, report: Report) -> Result<(Instance, Result<Vec<String>, Error>), Error> {
        let _span = tracing::info_span!("sandbox", op = "open").entered();
        let limit = Limit { timeout: self.0.load_time, ..Limit::default() };
        let mut instance = Instance::new(&self.0.module, self.0.memory_bytes, &limit)?;
        let request = json!({ "op": "open", "options": options, "log": self.0.is_logged });
        let loaded = instance.run(&request, &self.0, &limit, report)?;
        Ok((instance, loaded.map(|loaded| blocks(loaded.answer, Format::Text))))
    }

    fn ask(&self, mut request: Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        let tool = request["tool"].as_str();
        let _span = tracing::info_span!("sandbox", op = request["op"].as_str(), tool).entered();
        let wants_host_facts = tool.is_some_and(|tool| hosting_of(tool).wants_host_facts);
        let mut state = self.state();
        let mut instance = match state.instance.take() {
            Some(instance) => instance,
            None => self.open(&state.options, &mut drop)?.0,
        };
        // Interrupting a call that nobody waits for any more would cost the instance.
        let outcome = match limit.is_cancelled.load(Ordering::Relaxed) {
            true => Ok(Err(limit.timed_out())),
            false => {
                request["changed"] = self.0.watcher.barrier(Value::from);
                request["typed"] = (format == Format::Json).into();
                if wants_host_facts {
                    request["host"] = json!(host_facts("sandbox", &self.0.watcher));
                }
                instance.run(&request, &self.0, limit, &mut drop)
            }
        };
        let result = match outcome {
            Ok(result) => result,
            Err(error) => {
                self.reopen_in_background();
                return Err(error);
            }
        };
        state.instance = Some(instance);
        let Finished { answer, saved } = result?;
        state.options.resume = saved;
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
    fn load(&self, report: Report) -> Result<Vec<String>, Error> {
        let mut state = self.state();
        let (instance, log) = self.open(&state.options, report)?;
        state.instance = Some(instance);
        log
    }

    fn call(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        self.ask(json!({ "op": "call", "tool": tool, "arguments": arguments }), format, limit)
    }

    fn doctor(&self, format: Format) -> Result<Vec<String>, Error> {
        self.ask(json!({ "op": "doctor" }), format, &Limit::default())
    }
}
