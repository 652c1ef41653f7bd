//! Keeps what each unit binds to, within a budget of memory.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Use;
use super::lookups::Lookups;
use super::reuse::Reshaping;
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
pub struct Uses(Arc<Bound>);

struct Bound {
    uses: Box<[Use]>,
    lookups: Lookups,
}

impl Uses {
    fn new(uses: Vec<Use>, lookups: Lookups) -> Uses {
        Uses(Arc::new(Bound { uses: uses.into(), lookups }))
    }

    fn bytes(&self) -> usize {
        size_of::<Bound>() + size_of_val(&**self) + self.0.lookups.bytes() + 32
    }

    pub fn into_each(self) -> impl Iterator<Item = Use> {
        (0..self.len()).map(move |at| self[at].clone())
    }

    /// `None` if the body has to be bound again.
    fn after(self, reshaping: &Reshaping) -> Option<Uses> {
        if self.0.lookups.meets(&reshaping.outdated) {
            return None;
        }
        if self.iter().all(|found| reshaping.new_target(found.target) == Some(found.target)) {
            return Some(self);
        }
        let mut uses = self.to_vec();
        for found in &mut uses {
            found.target = reshaping.new_target(found.target)?;
        }
        Some(Uses::new(uses, self.0.lookups.clone()))
    }
}

impl Deref for Uses {
    type Target = [Use];

    fn deref(&self) -> &[Use] {
        &self.0.uses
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

    /// One for the next snapshot, which is empty unless the uses still hold there.
    pub fn after(&self, reshaping: &Reshaping) -> Cell {
        // Another call may be binding it, and is not worth waiting for.
        let old = self.uses.try_lock().ok().and_then(|uses| uses.clone());
        let uses = old.and_then(|uses| uses.after(reshaping)).filter(|uses| self.budget.claim(uses.bytes()));
        Cell { uses: Mutex::new(uses), is_recent: self.is_recent.load(Relaxed).into(), budget: self.budget.clone() }
    }

    pub fn is_filled(&self) -> bool {
        lock(&self.uses).is_some()
    }

    /// Past the budget, the result is used once and not kept.
    pub fn get(&self, bind: impl FnOnce() -> Vec<Use>) -> Uses {
        self.is_recent.store(true, Relaxed);
        let mut kept = lock(&self.uses);
        kept.clone().unwrap_or_else(|| {
            let (uses, lookups) = Lookups::record(bind);
            let uses = Uses::new(uses, lookups);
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
