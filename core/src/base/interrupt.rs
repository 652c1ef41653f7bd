//! Stops long work that nobody waits for. It unwinds, as rust-analyzer's queries do: lazily filled cells stay empty.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Only another thread can set it, so WebAssembly, which cannot unwind, never has to.
pub type Flag = Option<Arc<AtomicBool>>;

struct Interrupted;

thread_local! {
    static CURRENT: RefCell<Flag> = const { RefCell::new(None) };
}

struct Restore(Flag);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

pub fn current() -> Flag {
    CURRENT.with_borrow(Clone::clone)
}

/// Runs `work` with `flag` as the one that [`check`] reads.
pub fn under<R>(flag: Flag, work: impl FnOnce() -> R) -> R {
    let _restore = Restore(CURRENT.replace(flag));
    work()
}

/// `None` if the flag stopped the work.
pub fn catch<R>(flag: Flag, work: impl FnOnce() -> R) -> Option<R> {
    match catch_unwind(AssertUnwindSafe(|| under(flag, work))) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Interrupted>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

pub fn check() {
    #[cfg(test)]
    super::work::checked();
    if CURRENT.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(Interrupted));
    }
}
