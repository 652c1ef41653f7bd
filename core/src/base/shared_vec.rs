//! A vector whose copies share what they have not changed, so that a snapshot after an edit costs next to nothing.

use std::ops::Index;
use std::sync::Arc;

/// A copy costs one count for each chunk, and a change costs a copy of one chunk.
pub const CHUNK: usize = 256;

#[derive(Clone)]
pub struct SharedVec<T> {
    /// All but the last are full.
    chunks: Vec<Arc<[T]>>,
    len: usize,
}

impl<T> SharedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, at: usize) -> Option<&T> {
        self.chunks.get(at / CHUNK)?.get(at % CHUNK)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.chunks().flatten()
    }

    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = &[T]> + Clone {
        self.chunks.iter().map(|chunk| &**chunk)
    }

    /// As that of a slice.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let whole = self.chunks.partition_point(|chunk| chunk.last().is_some_and(&is_before));
        match self.chunks.get(whole) {
            Some(chunk) => whole * CHUNK + chunk.partition_point(is_before),
            None => self.len,
        }
    }
}

impl<T: Clone> SharedVec<T> {
    pub fn set(&mut self, at: usize, item: T) {
        Arc::make_mut(&mut self.chunks[at / CHUNK])[at % CHUNK] = item;
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    fn index(&self, at: usize) -> &T {
        &self.chunks[at / CHUNK][at % CHUNK]
    }
}

impl<T> FromIterator<T> for SharedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> SharedVec<T> {
        let mut items = items.into_iter().peekable();
        let mut all = SharedVec { chunks: Vec::new(), len: 0 };
        while items.peek().is_some() {
            let chunk: Arc<[T]> = items.by_ref().take(CHUNK).collect();
            all.len += chunk.len();
            all.chunks.push(chunk);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::{CHUNK, SharedVec};

    #[test]
    fn it_reads_as_a_slice_does() {
        for len in [0, 1, CHUNK, 2 * CHUNK + 3] {
            let shared = SharedVec::from_iter(0..len);
            assert!(shared.iter().copied().eq(0..len));
            assert_eq!((shared.len(), shared.get(len)), (len, None));
            for at in 0..=len {
                assert_eq!(shared.partition_point(|&it| it < at), at);
            }
        }
    }

    #[test]
    fn a_change_shows_in_one_copy_only() {
        let first = SharedVec::from_iter(0..2 * CHUNK);
        let mut second = first.clone();
        second.set(CHUNK, 0);
        assert_eq!((first[CHUNK], second[CHUNK]), (CHUNK, 0));
        assert!(std::ptr::eq(&first[0], &second[0]));
    }
}
