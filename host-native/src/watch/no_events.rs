//! The change events of macOS and Windows can come after the write has returned, so there the watcher polls.

use sharpscope_hosting::watch::{Event, NoQueue, Overflow, Queue, Refusal, WatchId};

pub enum Events {}

impl Events {
    pub fn open() -> Result<Events, NoQueue> {
        Err(NoQueue::EventsComeLate)
    }
}

impl Queue for Events {
    fn add(&mut self, _: &str) -> Result<WatchId, Refusal> {
        match *self {}
    }

    fn remove(&mut self, _: WatchId) {
        match *self {}
    }

    fn file_system(&self, _: &str) -> Option<u32> {
        match *self {}
    }

    fn drain(&mut self) -> Result<Vec<Event>, Overflow> {
        match *self {}
    }
}
