//! The last few results of one kind of work, for a caller that asks again, or for its next page.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Mutex;

use super::lock;

const KEPT: usize = 4;

/// It takes keys and results of any type, since it belongs to a layer that knows neither.
#[derive(Default)]
pub struct Recent(Mutex<VecDeque<Box<dyn Any + Send + Sync>>>);

impl Recent {
    /// No lock is held while it computes, so two callers may both do the work.
    pub fn get<K, V>(&self, key: K, compute: impl FnOnce() -> V) -> V
    where
        K: PartialEq + Send + Sync + 'static,
        V: Clone + Send + Sync + 'static,
    {
        for entry in lock(&self.0).iter() {
            if let Some((known, value)) = entry.downcast_ref::<(K, V)>()
                && *known == key
            {
                return value.clone();
            }
        }
        let value = compute();
        let mut entries = lock(&self.0);
        entries.truncate(KEPT - 1);
        entries.push_front(Box::new((key, value.clone())));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::{KEPT, Recent};

    #[test]
    fn it_keeps_the_last_few_results() {
        let recent = Recent::default();
        for key in 0..=KEPT {
            assert_eq!(recent.get(key, || "first"), "first");
        }
        assert_eq!(recent.get(1usize, || "again"), "first");
        assert_eq!(recent.get(0usize, || "again"), "again");
    }
}
