//! What a panic said. It ends in a trap that says nothing, so the host asks afterwards.

use std::cell::Cell;

thread_local! {
    static LAST: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn watch() {
    std::panic::set_hook(Box::new(|info| {
        let message = info.payload_as_str().unwrap_or("no message");
        let place = info.location().map(ToString::to_string);
        LAST.set(Some(serde_json::json!({ "message": message, "place": place }).to_string()));
    }));
}

/// As JSON, with `message` and `place`.
pub fn take() -> Option<String> {
    LAST.take()
}
