//! Keeps what each unit binds to, within a budget of memory.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Use;
use crate::base::lock;

/// Shared by all the snapshots of a session.
pub struct Budget {
    pub limit: usize,
    used: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Budget {
        Budget { limit, used: AtomicUsize::new(0) }
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    fn claim(&self, bytes: usize) -> bool {
        self.used.fetch_update(Relaxed, Relaxed, |used| Some(used + bytes).filter(|&sum| sum <= self.limit)).is_ok()
    }
}

/// Sorted by position. A name that could be one of several symbols has a use for each.
#[derive(Clone)]
pub struct Uses(Arc<[Use]>);

impl Uses {
    fn bytes(&self) -> usize {
        size_of_val(&*self.0) + 32
    }

    pub fn into_each(self) -> impl Iterator<Item = Use> {
        (0..self.0.len()).map(move |at| self.0[at].clone())
    }
}

impl Deref for Uses {
    type Target = [Use];

    fn deref(&self) -> &[Use] {
        &self.0
    }
}

pub struct Cell {
    uses: Mutex<Option<Uses>>,
    is_recent: AtomicBool,
    budget: Arc<Budget>,
}

impl Cell {
    pub fn new(budget: Arc<Budget>) -> Cell {
        Cell { uses: Mutex::new(None), is_recent: AtomicBool::new(false), budget }
    }

    pub fn is_filled(&self) -> bool {
        lock(&self.uses).is_some()
    }

    /// Past the budget, the result is used once and not kept.
    pub fn get(&self, bind: impl FnOnce() -> Vec<Use>) -> Uses {
        self.is_recent.store(true, Relaxed);
        let mut kept = lock(&self.uses);
        kept.clone().unwrap_or_else(|| {
            let uses = Uses(bind().into());
            *kept = self.budget.claim(uses.bytes()).then(|| uses.clone());
            uses
        })
    }

    /// Empties it, unless it was used since the last time.
    pub fn age(&self) {
        if !self.is_recent.swap(false, Relaxed) {
            self.clear();
        }
    }

    fn clear(&self) {
        let bytes = lock(&self.uses).take().map_or(0, |uses| uses.bytes());
        self.budget.used.fetch_sub(bytes, Relaxed);
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        self.clear();
    }
}
