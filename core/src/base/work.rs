//! Counts this thread's work, so that tests of growth and of interrupts need no clock.
//!
//! A *step* is a move to a node of a tree, or a look for an interrupt.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
    static LAST_CHECK: Cell<u64> = const { Cell::new(0) };
    static LONGEST_UNCHECKED: Cell<u64> = const { Cell::new(0) };
    static CANCELLATION: RefCell<Option<(u64, Arc<AtomicBool>)>> = const { RefCell::new(None) };
}

#[derive(Debug)]
pub struct Work {
    pub steps: u64,
    /// The most steps in a row with no look for an interrupt.
    pub longest_unchecked: u64,
}

pub fn step() {
    STEPS.set(STEPS.get() + 1);
}

pub(super) fn checked() {
    step();
    let now = STEPS.get();
    LONGEST_UNCHECKED.set(LONGEST_UNCHECKED.get().max(now - LAST_CHECK.replace(now)));
    if let Some((_, flag)) = CANCELLATION.with_borrow_mut(|planned| planned.take_if(|(at, _)| *at <= now)) {
        flag.store(true, Ordering::Relaxed);
    }
}

/// A flag that is set, as another thread would, once the next [`count`] has come to so many steps.
pub fn cancel_after(steps: u64) -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    CANCELLATION.set(Some((steps, flag.clone())));
    flag
}

pub fn count(work: impl FnOnce()) -> Work {
    STEPS.set(0);
    LAST_CHECK.set(0);
    LONGEST_UNCHECKED.set(0);
    work();
    checked();
    Work { steps: STEPS.get(), longest_unchecked: LONGEST_UNCHECKED.get() }
}
