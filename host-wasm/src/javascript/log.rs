//! The log, written through a JavaScript object.

use std::time::Duration;

use sharpscope_hosting::cli::start_failure;
use sharpscope_hosting::log::{self, Sink};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `LogSink` in `npm/src/engine.ts`.
    pub type JsSink;
    #[wasm_bindgen(method, js_name = nowMs)]
    fn now_ms(this: &JsSink) -> f64;
    #[wasm_bindgen(method, js_name = write)]
    fn write_line(this: &JsSink, line: &str);
}

impl Sink for JsSink {
    fn now(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.now_ms() / 1000.0).ok()
    }

    fn write(&self, line: &str) {
        self.write_line(line);
    }
}

/// `restart` says why an earlier instance was given up.
#[wasm_bindgen(js_name = startLog)]
pub fn start_log(host: &str, sink: JsSink, restart: Option<String>) {
    log::start(host, sink);
    if let Some(reason) = restart {
        tracing::warn!(reason, "restarted");
    }
}

/// The text for stderr. Without a cause, the file has turned out to be stdout.
#[wasm_bindgen(js_name = logFailure)]
pub fn log_failure(path: &str, cause: Option<String>) -> String {
    start_failure(log::cannot_open(path, cause.as_deref().unwrap_or(log::IS_STDOUT)))
}
