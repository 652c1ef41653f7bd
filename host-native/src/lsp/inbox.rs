//! Reads the client's messages on a thread of its own, so that a cancellation overtakes the request that it names.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, RequestId};
use lsp_types::notification::{Cancel, Notification as _};

use crate::engine::Limit;
use crate::framing;

pub enum Event {
    Request(Request, Limit),
    Notification(Notification),
    /// Nothing has come for a while. The next message cancels the work that fills the time.
    Idle(Limit),
    Closed(Option<io::Error>),
}

pub struct Inbox {
    events: Receiver<Event>,
    has_message: Arc<AtomicBool>,
}

impl Inbox {
    pub fn open() -> io::Result<Inbox> {
        let (sender, events) = mpsc::channel();
        let inbox = Inbox { events, has_message: Arc::default() };
        let has_message = inbox.has_message.clone();
        std::thread::Builder::new().spawn(move || {
            let error = read(&sender, &has_message).err();
            sender.send(Event::Closed(error)).ok();
        })?;
        Ok(inbox)
    }

    /// With no `patience`, it is never idle.
    pub fn next(&self, patience: Option<Duration>) -> Event {
        self.has_message.store(false, Ordering::Relaxed);
        match self.events.recv_timeout(patience.unwrap_or(Duration::MAX)) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => {
                Event::Idle(Limit { is_cancelled: self.has_message.clone(), ..Limit::default() })
            }
            Err(RecvTimeoutError::Disconnected) => Event::Closed(None),
        }
    }
}

fn read(events: &Sender<Event>, has_message: &AtomicBool) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut unanswered: HashMap<RequestId, Weak<AtomicBool>> = HashMap::new();
    // lsp-server's own reader would allocate whatever a header claims.
    while let Some(json) = framing::read(&mut input)? {
        let Ok(message) = serde_json::from_value(json) else {
            crate::log("a message is ignored: it is no request, response or notification");
            continue;
        };
        let event = match message {
            // No request of ours needs its answer.
            Message::Response(_) => continue,
            Message::Notification(notification) if notification.method == Cancel::METHOD => {
                let id = serde_json::from_value(notification.params["id"].clone()).ok();
                if let Some(is_cancelled) = id.and_then(|id| unanswered.get(&id)?.upgrade()) {
                    is_cancelled.store(true, Ordering::Relaxed);
                }
                continue;
            }
            Message::Notification(notification) => Event::Notification(notification),
            Message::Request(request) => {
                let limit = Limit::default();
                unanswered.retain(|_, is_cancelled| is_cancelled.strong_count() > 0);
                unanswered.insert(request.id.clone(), Arc::downgrade(&limit.is_cancelled));
                Event::Request(request, limit)
            }
        };
        events.send(event).ok();
        has_message.store(true, Ordering::Relaxed);
    }
    Ok(())
}
