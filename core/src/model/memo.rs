//! A lazily computed value that may, in broken code, depend on itself.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};

use crate::base::limits;

pub struct Memo<T>(OnceLock<Arc<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(OnceLock::new())
    }
}

thread_local! {
    /// The addresses of the memos that this thread is computing.
    static COMPUTING: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
    /// How often the outermost computation has run into a cycle.
    static CYCLES: Cell<usize> = const { Cell::new(0) };
    static HAS_OVERFLOWED: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is within the computation of some memo.
pub fn is_computing() -> bool {
    COMPUTING.with_borrow(|stack| !stack.is_empty())
}

/// Whether the latest outermost computation has nested too deep. From then on it ends as soon as it can, with default
/// values, and keeps none of its results.
pub fn has_overflowed() -> bool {
    HAS_OVERFLOWED.get()
}

/// Past this many cycles the code is hopeless, and finishing matters more than the order of evaluation.
const PATIENCE: usize = 1000;

/// Pops the stack even when a panic unwinds it.
struct Frame;

impl Drop for Frame {
    fn drop(&mut self) {
        if COMPUTING.with_borrow_mut(|stack| stack.pop().is_some() && stack.is_empty()) {
            CYCLES.set(0);
        }
    }
}

impl<T: Default> Memo<T> {
    /// Within its own computation, a memo has the default value. No lock is held, so threads cannot deadlock.
    pub fn get(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        if let Some(value) = self.0.get() {
            return value.clone();
        }
        let address = std::ptr::from_ref(self).addr();
        if COMPUTING.with_borrow(|stack| stack.contains(&address)) {
            CYCLES.set(CYCLES.get() + 1);
            return Arc::default();
        }
        let depth = COMPUTING.with_borrow(Vec::len);
        HAS_OVERFLOWED.set(depth > 0 && has_overflowed() || depth >= limits::NESTING);
        if has_overflowed() {
            return Arc::default();
        }
        COMPUTING.with_borrow_mut(|stack| stack.push(address));
        let (_frame, cycles_before) = (Frame, CYCLES.get());
        let value = Arc::new(compute());
        // A value that saw another's default is right only for this order of evaluation.
        let is_final = depth == 0 || CYCLES.get() == cycles_before || CYCLES.get() > PATIENCE;
        if is_final && !has_overflowed() { self.0.get_or_init(|| value).clone() } else { value }
    }

    pub fn known(&self) -> Option<Arc<T>> {
        self.0.get().cloned()
    }

    /// Settles on the default value, unless there is a value already.
    pub fn give_up(&self) {
        self.0.get_or_init(Arc::default);
    }
}
