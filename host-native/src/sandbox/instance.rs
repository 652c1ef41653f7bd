//! One instance of the guest: its memory, its limits, and the exchange of messages with it.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use sharpscope_core::{Error, ErrorCode, Need, Progress, SavedState, Supply};
use wasmtime::{Engine, Memory, Module, ResourceLimiter, Store, Trap, TypedFunc};

use super::Shared;
use crate::engine::{Limit, Report};
use crate::incidents::{self, Panic};

/// How often a running call is checked for its deadline and for cancellation.
const TICK: Duration = Duration::from_millis(20);
/// For a guest that has trapped to say why.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// Files that the host holds at once, however many the guest asks for.
const CHUNK: usize = 64;

#[derive(Deserialize)]
struct Message {
    #[serde(flatten)]
    reply: Reply,
    #[serde(default)]
    log: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Reply {
    Waiting { needs: Vec<Need>, progress: Option<Progress> },
    Done { answer: Value, saved: Option<SavedState> },
    Failed { error: Error },
}

pub struct Finished {
    pub answer: Value,
    pub saved: Option<SavedState>,
}

struct MemoryCap {
    bytes: usize,
    was_reached: bool,
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.was_reached |= desired > self.bytes;
        Ok(desired <= self.bytes)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= 1 << 20)
    }
}

pub struct Instance {
    store: Store<MemoryCap>,
    memory: Memory,
    buffer: TypedFunc<u32, u32>,
    request: TypedFunc<(), u64>,
}

fn explain(error: &wasmtime::Error, cap: &MemoryCap, limit: &Limit) -> Error {
    match error.downcast_ref::<Trap>() {
        Some(Trap::Interrupt) => limit.timed_out(),
        _ if cap.was_reached => {
            let cause = format!("the sandbox ran out of its {} MB of memory", cap.bytes >> 20);
            Error::new(ErrorCode::TooLarge, cause, "ask for less at once, or raise --sandbox-memory")
        }
        _ => {
            let cause = format!("the sandboxed analysis failed: {}", error.root_cause());
            Error::new(ErrorCode::Unavailable, cause, "report this as a bug; the next call starts afresh")
        }
    }
}

/// Interrupts the guest's code in `work` once `is_over` holds.
fn under_deadline<T>(engine: &Engine, is_over: impl Fn() -> bool + Send, work: impl FnOnce() -> T) -> T {
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if is_over() {
                    engine.increment_epoch();
                }
            }
        });
        let _running = running;
        work()
    })
}

impl Instance {
    pub fn new(module: &Module, memory_bytes: usize, limit: &Limit) -> Result<Instance, Error> {
        let mut store = Store::new(module.engine(), MemoryCap { bytes: memory_bytes, was_reached: false });
        store.limiter(|cap| cap);
        // Starting runs code too: wasmtime's own, which fills the memory, and the module's start function.
        store.set_epoch_deadline(1);
        let started = Instant::now();
        let start = || wasmtime::Instance::new(&mut store, module, &[]);
        let instance = under_deadline(module.engine(), || limit.is_over(started), start);
        let exports = instance.and_then(|instance| {
            let memory = instance
                .get_memory(&mut store, "memory")
                .ok_or_else(|| wasmtime::Error::msg("the module exports no memory"))?;
            Ok((
                memory,
                instance.get_typed_func(&mut store, "sharpscope_buffer")?,
                instance.get_typed_func(&mut store, "sharpscope_request")?,
            ))
        });
        match exports {
            Ok((memory, buffer, request)) => Ok(Instance { store, memory, buffer, request }),
            Err(error) => Err(explain(&error, store.data(), limit)),
        }
    }

    /// Runs one request to its end, meeting the guest's needs through the gate. After the outer error, the instance
    /// can no longer be used.
    pub fn run(
        &mut self,
        request: &Value,
        shared: &Shared,
        limit: &Limit,
        report: Report,
    ) -> Result<Result<Finished, Error>, Error> {
        self.store.set_epoch_deadline(1);
        let engine = self.store.engine().clone();
        let started = Instant::now();
        let is_over = || {
            // Later calls need a load even if this one's caller has given up.
            if limit.loading.borrow().is_some() {
                shared.load_time.is_some_and(|most| started.elapsed() > most)
            } else {
                limit.is_over(started)
            }
        };
        let outcome = under_deadline(&engine, is_over, || self.converse(request, shared, limit, started, report));
        let error = match outcome {
            Ok(result) => return Ok(result),
            Err(error) => explain(&error, self.store.data(), limit),
        };
        tracing::warn!(cause = error.cause, "the instance is lost");
        if error.code != ErrorCode::Unavailable {
            return Err(error);
        }
        let panic = self.last_words().unwrap_or_else(|| Panic { message: error.cause.clone(), place: None });
        Err(incidents::record(error, request["tool"].as_str().unwrap_or(""), &request["arguments"], panic))
    }

    /// After a panic, our own guest answers one more call with its message and its place.
    fn last_words(&mut self) -> Option<Panic> {
        self.store.set_epoch_deadline(1);
        let engine = self.store.engine().clone();
        let started = Instant::now();
        let ask = || serde_json::from_slice::<Panic>(self.reply().ok()?).ok();
        under_deadline(&engine, || started.elapsed() > LAST_WORDS, ask)
    }

    fn converse(
        &mut self,
        request: &Value,
        shared: &Shared,
        limit: &Limit,
        started: Instant,
        report: Report,
    ) -> wasmtime::Result<Result<Finished, Error>> {
        let mut reply = self.exchange(request)?;
        loop {
            let (needs, is_loading) = match reply {
                Reply::Done { answer, saved } => return Ok(Ok(Finished { answer, saved })),
                Reply::Failed { error } => return Ok(Err(error)),
                Reply::Waiting { needs, progress } => {
                    progress.into_iter().for_each(&mut *report);
                    limit.loading.send_replace(progress);
                    (needs, progress.is_some())
                }
            };
            let Shared { gate, watcher, .. } = shared;
            let supply = |need| if is_loading { gate.supply_watched(need, watcher) } else { gate.supply(need) };
            let mut supplies = Vec::new();
            for chunk in needs.chunks(CHUNK) {
                for supply in chunk.par_iter().with_min_len(8).map(supply).collect::<Vec<_>>() {
                    supplies.push(match supply {
                        Supply::Bytes(bytes) => self.write(&bytes).map(|()| None)?,
                        other => Some(other),
                    });
                }
            }
            reply = self.exchange(
                &json!({ "op": "resume", "supplies": supplies, "elapsedMs": started.elapsed().as_millis() as u64 }),
            )?;
        }
    }

    fn write(&mut self, bytes: &[u8]) -> wasmtime::Result<()> {
        let address = self.buffer.call(&mut self.store, u32::try_from(bytes.len())?)?;
        Ok(self.memory.write(&mut self.store, address as usize, bytes)?)
    }

    fn reply(&mut self) -> wasmtime::Result<&[u8]> {
        let packed = self.request.call(&mut self.store, ())?;
        let (address, length) = ((packed >> 32) as usize, packed as u32 as usize);
        let bytes = self.memory.data(&self.store).get(address..address + length);
        bytes.ok_or_else(|| wasmtime::Error::msg("the reply lies outside the guest's memory"))
    }

    fn exchange(&mut self, request: &Value) -> wasmtime::Result<Reply> {
        self.write(&serde_json::to_vec(request)?)?;
        let Message { reply, log } = serde_json::from_slice(self.reply()?)?;
        for line in log {
            tracing::info!("{line}");
        }
        Ok(reply)
    }
}
