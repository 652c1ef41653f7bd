//! The last few results of one kind of work, for a caller that asks again, or for its next page.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::lock;

const KEPT: usize = 4;

/// It takes keys and results of any type, since it belongs to a layer that knows neither.
#[derive(Default)]
pub struct Recent(Mutex<VecDeque<Arc<dyn Any + Send + Sync>>>);

impl Clone for Recent {
    fn clone(&self) -> Recent {
        Recent(Mutex::new(lock(&self.0).clone()))
    }
}

impl Recent {
    pub fn get<K: PartialEq + 'static, V: Clone + 'static>(&self, key: &K) -> Option<V> {
        let entries = lock(&self.0);
        let mut pairs = entries.iter().filter_map(|entry| entry.downcast_ref::<(K, V)>());
        pairs.find(|(known, _)| known == key).map(|(_, value)| value.clone())
    }

    pub fn put<K: PartialEq + Send + Sync + 'static, V: Send + Sync + 'static>(&self, key: K, value: V) {
        let mut entries = lock(&self.0);
        entries.retain(|entry| entry.downcast_ref::<(K, V)>().is_none_or(|(known, _)| *known != key));
        entries.truncate(KEPT - 1);
        entries.push_front(Arc::new((key, value)));
    }
}

#[cfg(test)]
mod tests {
    use super::{KEPT, Recent};

    #[test]
    fn it_keeps_the_last_few_results() {
        let recent = Recent::default();
        for key in 0..=KEPT {
            recent.put(key, "first");
        }
        recent.put(KEPT, "again");
        assert_eq!([0, 1, KEPT].map(|key| recent.get(&key)), [None, Some("first"), Some("again")]);
    }
}
