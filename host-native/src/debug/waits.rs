//! What a thread waits on, from the library's frames at the top of its stack.

use super::protocol::Frame;

pub const LOCK: &str = "monitor (to enter a lock)";
pub const UNKNOWN: &str = "nothing known";

/// By a part of a frame's name.
const WAITS: [(&str, &str); 21] = [
    ("Threading.Monitor.Enter", LOCK),
    ("Threading.Monitor.ReliableEnter", LOCK),
    ("Threading.Monitor.TryEnter", LOCK),
    ("Threading.Lock.", LOCK),
    ("Threading.ReaderWriterLockSlim.", LOCK),
    ("Threading.Monitor.Wait", "monitor (for a pulse)"),
    ("Threading.WaitHandle.", "wait handle"),
    ("Threading.ManualResetEventSlim.", "wait handle"),
    ("Threading.CountdownEvent.", "wait handle"),
    ("Threading.Barrier.", "wait handle"),
    ("Threading.SemaphoreSlim.", "semaphore"),
    ("Tasks.Task.Wait", "task"),
    ("Tasks.Task.InternalWait", "task"),
    (".GetResultCore", "task"),
    ("Threading.Thread.Join", "join"),
    ("Threading.Thread.Sleep", "sleep"),
    ("TaskAwaiter", "await"),
    ("Threading.LowLevelLifoSemaphore.", "work (idle in the pool)"),
    ("Interop.Sys.", "input or output"),
    ("Net.Sockets.", "input or output"),
    ("System.Console.Read", "input or output"),
];

/// One wait is built on another, so the outermost is the one that was asked for.
pub fn classify(stack: &[Frame]) -> &'static str {
    let is_library = |frame: &&Frame| {
        frame.path().is_none() && ["System.", "Interop.", "["].iter().any(|it| frame.name.starts_with(it))
    };
    let wait_in = |frame: &Frame| WAITS.iter().find(|(sign, _)| frame.name.contains(sign)).map(|(_, wait)| *wait);
    stack.iter().take_while(is_library).filter_map(wait_in).last().unwrap_or(UNKNOWN)
}
