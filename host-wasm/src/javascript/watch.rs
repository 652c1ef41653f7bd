//! The watcher, on the file system calls of a JavaScript object.

use std::cell::Cell;
use std::time::Duration;

use sharpscope_core::{Need, Supply};
use sharpscope_hosting::watch::{
    Event, Folders, Freshness, Identity, Overflow, Platform, Queue, Reason, Refusal, Status, WatchId, Watcher,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `Platform` in `npm/src/watch/disk-watcher.ts`.
    pub type JsPlatform;
    #[wasm_bindgen(method, js_name = openQueue)]
    fn new_queue(this: &JsPlatform) -> Option<JsQueue>;
    #[wasm_bindgen(method)]
    fn stat(this: &JsPlatform, path: &str) -> Option<Vec<f64>>;
    #[wasm_bindgen(method, js_name = nowMs)]
    fn now_ms(this: &JsPlatform) -> f64;
    #[wasm_bindgen(method, js_name = warn)]
    fn print(this: &JsPlatform, line: &str);

    /// `EventQueue` in `npm/src/watch/event-queue.ts`.
    type JsQueue;
    #[wasm_bindgen(method)]
    fn add(this: &JsQueue, folder: &str) -> JsValue;
    #[wasm_bindgen(method)]
    fn remove(this: &JsQueue, watch: WatchId);
    #[wasm_bindgen(method, js_name = fileSystem)]
    fn file_system(this: &JsQueue, folder: &str) -> Option<u32>;
    #[wasm_bindgen(method)]
    fn drain(this: &JsQueue) -> Option<String>;
    #[wasm_bindgen(method)]
    fn close(this: &JsQueue);
}

/// Puts the watcher between a job's needs and their supplies.
pub struct DiskWatch {
    pub watcher: Watcher<JsPlatform>,
    /// Only what a load reads is watched. Jobs take turns, so one flag serves.
    is_loading: Cell<bool>,
}

impl DiskWatch {
    pub fn new(platform: JsPlatform, freshness: Freshness) -> DiskWatch {
        DiskWatch { watcher: Watcher::new(platform, freshness), is_loading: Cell::new(false) }
    }

    pub fn before(&self, needs: &[Need], is_loading: bool) {
        self.is_loading.set(is_loading);
        if is_loading {
            needs.iter().for_each(|need| self.watcher.before(need));
        }
    }

    pub fn has_other_names(&self, path: &str) {
        if self.is_loading.get() {
            self.watcher.has_other_names(path);
        }
    }

    pub fn after(&self, need: &Need, supply: &Supply) {
        if self.is_loading.get()
            && let (Need::List(folder), Supply::Entries(entries)) = (need, supply)
        {
            self.watcher.listed(folder, entries);
        }
    }
}

fn from_ms(milliseconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(milliseconds / 1000.0).ok()
}

impl Platform for JsPlatform {
    type Watches = Folders<NodeQueue>;

    fn open_watches(&self) -> Result<Self::Watches, Reason> {
        let queue = self.new_queue().ok_or(Reason::EventsComeLate)?;
        Ok(Folders::new(NodeQueue(queue)))
    }

    fn status(&self, path: &str) -> Option<Status> {
        let [device, file, size, changed_ms] = self.stat(path)?.try_into().ok()?;
        let identity = Identity { device: device.to_bits(), file: file.to_bits() };
        Some(Status { identity, size: size as u64, changed: from_ms(changed_ms) })
    }

    fn now(&self) -> Duration {
        from_ms(self.now_ms()).unwrap_or_default()
    }

    fn warn(&self, line: &str) {
        self.print(line);
    }
}

pub struct NodeQueue(JsQueue);

impl Queue for NodeQueue {
    fn add(&mut self, folder: &str) -> Result<WatchId, Refusal> {
        let added = self.0.add(folder);
        if let Some(watch) = added.as_f64() {
            return Ok(watch as WatchId);
        }
        Err(match added.as_string().as_deref() {
            Some("ENOSPC" | "ENOMEM") => Refusal::NoWatchLeft,
            Some(code @ ("EMFILE" | "ENFILE")) => Refusal::CannotStart(code.to_owned()),
            _ => Refusal::AbsentOrUnreadable,
        })
    }

    fn remove(&mut self, watch: WatchId) {
        self.0.remove(watch);
    }

    fn file_system(&self, folder: &str) -> Option<u32> {
        self.0.file_system(folder)
    }

    fn drain(&mut self) -> Result<Vec<Event>, Overflow> {
        let json = self.0.drain().ok_or(Overflow)?;
        // Events that cannot be read are as good as lost.
        serde_json::from_str(&json).map_err(|_| Overflow)
    }
}

impl Drop for NodeQueue {
    fn drop(&mut self) {
        self.0.close();
    }
}
