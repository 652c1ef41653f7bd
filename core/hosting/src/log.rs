//! Turns sharpscope's `tracing` spans and events into the lines of `--log-file`:
//!
//! ```text
//! 1.204 call#7: begin tool="find_references" arguments={"symbol":"Order"}
//! 1.204 call#7/catch_up#8: begin
//! 1.211 call#7/catch_up#8: end ms=6.9
//! ```
//!
//! Until [`start`] is called there is no subscriber, and a span costs one comparison. The formatter of
//! `tracing-subscriber` is no use here, because it reads a clock of its own, which WebAssembly lacks.

use std::ffi::OsString;
use std::fmt::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use sharpscope_core::{Error, ErrorCode};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, SpanRef};

pub enum Destination {
    Stderr,
    File(OsString),
}

pub trait Sink: Send + Sync + 'static {
    /// Since the process began. `None` in the sandbox's guest, whose host notes when each line arrives.
    fn now(&self) -> Option<Duration>;
    /// The line holds no line break.
    fn write(&self, line: &str);
}

/// Only the first call counts.
pub fn start(host: &str, sink: impl Sink) {
    if tracing::subscriber::set_global_default(subscriber(sink)).is_ok() {
        tracing::info!(version = env!("CARGO_PKG_VERSION"), host, "sharpscope");
    }
}

pub fn cannot_open(path: &str, cause: &str) -> Error {
    let next = "pass --log-file a file in a folder that exists and is writable, or - for stderr";
    Error::new(ErrorCode::InvalidArgs, format!("cannot write the log to {path}: {cause}"), next)
}

/// The cause for a file that turns out to be stdout.
pub const IS_STDOUT: &str = "that is stdout, which carries the answers";

fn subscriber(sink: impl Sink) -> impl Subscriber + Send + Sync {
    // Libraries stay out: the MCP SDK logs whole messages, and those hold source text.
    let only_ours = Targets::new().with_target("sharpscope", Level::INFO);
    tracing_subscriber::registry().with(Lines { sink, spans: AtomicU64::new(0) }).with(only_ours)
}

struct Lines<K> {
    sink: K,
    /// How many have begun. The registry's own ids are used again, so they cannot tell calls apart.
    spans: AtomicU64,
}

/// Kept with each span.
struct Opened {
    /// Such as `call#7/catch_up#8`.
    path: String,
    at: Option<Duration>,
}

impl<K: Sink> Lines<K> {
    fn write<S: for<'a> LookupSpan<'a>>(&self, span: Option<&SpanRef<S>>, text: &str) {
        let mut line = String::new();
        if let Some(now) = self.sink.now() {
            write!(line, "{:.3} ", now.as_secs_f64()).ok();
        }
        if let Some(span) = span
            && let Some(opened) = span.extensions().get::<Opened>()
        {
            write!(line, "{}: ", opened.path).ok();
        }
        line.push_str(&text.trim_start().replace(char::is_control, " "));
        self.sink.write(&line);
    }
}

impl<K: Sink, S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Lines<K> {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<S>) {
        let Some(span) = context.span(id) else { return };
        let number = self.spans.fetch_add(1, Ordering::Relaxed) + 1;
        let mut path = format!("{}#{number}", span.name());
        if let Some(parent) = span.parent()
            && let Some(opened) = parent.extensions().get::<Opened>()
        {
            path = format!("{}/{path}", opened.path);
        }
        span.extensions_mut().insert(Opened { path, at: self.sink.now() });
        let mut fields = Fields("begin".to_owned());
        attributes.record(&mut fields);
        self.write(Some(&span), &fields.0);
    }

    fn on_event(&self, event: &Event, context: Context<S>) {
        let is_warning = *event.metadata().level() <= Level::WARN;
        let mut fields = Fields(if is_warning { "warning:" } else { "" }.to_owned());
        event.record(&mut fields);
        self.write(context.event_span(event).as_ref(), &fields.0);
    }

    fn on_close(&self, id: Id, context: Context<S>) {
        let Some(span) = context.span(&id) else { return };
        let began = span.extensions().get::<Opened>().and_then(|opened| opened.at);
        let text = match (began, self.sink.now()) {
            (Some(began), Some(now)) => format!("end ms={:.1}", now.saturating_sub(began).as_secs_f64() * 1000.0),
            _ => "end".to_owned(),
        };
        self.write(Some(&span), &text);
    }
}

struct Fields(String);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => write!(self.0, " {value:?}").ok(),
            name => write!(self.0, " {name}={value:?}").ok(),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;

    /// Each line takes a second.
    #[derive(Clone, Default)]
    struct Kept(Arc<Mutex<Vec<String>>>);

    impl Sink for Kept {
        fn now(&self) -> Option<Duration> {
            Some(Duration::from_secs(self.0.lock().unwrap().len() as u64))
        }

        fn write(&self, line: &str) {
            self.0.lock().unwrap().push(line.to_owned());
        }
    }

    #[test]
    fn each_line_has_its_time_and_its_spans_and_libraries_are_left_out() {
        let kept = Kept::default();
        tracing::subscriber::with_default(subscriber(kept.clone()), || {
            let _call = tracing::info_span!("call", tool = "x").entered();
            let _load = tracing::info_span!("load").entered();
            tracing::warn!(count = 2, "two\nlines");
            tracing::info!(target: "rmcp::service", "class Secret {{ }}");
        });
        let expected = [
            "0.000 call#1: begin tool=\"x\"",
            "1.000 call#1/load#2: begin",
            "2.000 call#1/load#2: warning: two lines count=2",
            "3.000 call#1/load#2: end ms=2000.0",
            "4.000 call#1: end ms=4000.0",
        ];
        assert_eq!(*kept.0.lock().unwrap(), expected);
    }
}
