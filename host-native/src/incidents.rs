//! The internal errors of this process, each under a reference that its error gives.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use serde::Deserialize;
use serde_json::Value;
use sharpscope_core::Error;
use sharpscope_core::host_tools::Incident;

const MOST_KEPT: usize = 20;

#[derive(Deserialize)]
pub struct Panic {
    pub message: String,
    pub place: Option<String>,
}

struct Records {
    count: usize,
    incidents: VecDeque<Incident>,
    /// A payload has no place, and is caught on another thread than the one that panicked.
    panics: VecDeque<Panic>,
}

fn records() -> MutexGuard<'static, Records> {
    static RECORDS: Mutex<Records> =
        Mutex::new(Records { count: 0, incidents: VecDeque::new(), panics: VecDeque::new() });
    RECORDS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep<T>(latest: &mut VecDeque<T>, item: T) {
    if latest.len() == MOST_KEPT {
        latest.pop_front();
    }
    latest.push_back(item);
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    message.unwrap_or("no message").to_owned()
}

/// From now on, the place of each panic is noted.
pub fn watch_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            let panic = Panic { message: message_of(info.payload()), place: info.location().map(ToString::to_string) };
            keep(&mut records().panics, panic);
            usual(info);
        }));
    });
}

impl Panic {
    pub fn caught(payload: &(dyn Any + Send)) -> Panic {
        let message = message_of(payload);
        let place = records().panics.iter().rfind(|it| it.message == message).and_then(|it| it.place.clone());
        Panic { message, place }
    }
}

/// Gives the error its reference. `tool` is empty outside the call of one.
pub fn record(mut error: Error, tool: &str, arguments: &Value, Panic { message, place }: Panic) -> Error {
    let mut records = records();
    records.count += 1;
    let reference = format!("E{}", records.count);
    error.next += &format!("; its reference is {reference}");
    let arguments = arguments.as_object().into_iter().flat_map(|all| all.keys().cloned()).collect();
    keep(&mut records.incidents, Incident { reference, tool: tool.to_owned(), arguments, message, place });
    error
}

/// Oldest first.
pub fn all() -> Vec<Incident> {
    records().incidents.iter().cloned().collect()
}
