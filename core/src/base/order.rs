//! Stable sorting that is compiled once. Each use of the standard sorts adds kilobytes to the WebAssembly module, so
//! those are kept for hot paths.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
    /// Works out each key once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        permute(sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..length);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Moves the item at `sources[n]` to `n`, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn agrees_with_the_stable_sort(mut items in proptest::collection::vec((0..8u8, 0..99u8), 0..60)) {
        let (mut expected, mut by_key) = (items.clone(), items.clone());
        expected.sort_by_key(|item| item.0);
        items.order_by(|a, b| a.0.cmp(&b.0));
        by_key.order_by_key(|item| item.0);
        assert_eq!((&items, &by_key), (&expected, &expected));
    }
}
