//! Small blocks come from mimalloc, and large ones from the C library.
//!
//! Binding makes and frees small blocks all the time. mimalloc is far quicker at that, and gives them no header. But it
//! keeps pages for each size and each thread, which for files and trees costs a tenth of all memory.
#![expect(unsafe_code, reason = "an allocator is unsafe by its trait")]

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

/// From a quarter of this to eight times it, the speed is the same, and memory grows with it.
const MOST_SMALL_BYTES: usize = 1024;

struct BySize;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

fn is_small(size: usize) -> bool {
    size <= MOST_SMALL_BYTES
}

// SAFETY: a block's layout is the same when it is freed as when it was made, so it goes back to its own allocator.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc(layout) } else { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc_zeroed(layout) } else { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if is_small(layout.size()) { MiMalloc.dealloc(block, layout) } else { System.dealloc(block, layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (is_small(layout.size()), is_small(size)) {
            (true, true) => unsafe { MiMalloc.realloc(block, layout, size) },
            (false, false) => unsafe { System.realloc(block, layout, size) },
            // SAFETY: the caller vouches for the new size, and both blocks hold the bytes that are copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

/// glibc spreads threads over eight heaps a core, and each heap keeps its own peak, so memory creeps up as pools take
/// turns. It also grows a thread's heap by a page at a time, with a system call for each, unless it has room to spare.
/// Call this before any thread starts.
#[cfg(target_env = "gnu")]
pub fn tune_large_heaps() {
    /// They take no memory until they are used.
    const SPARE_BYTES: i32 = 64 << 20;
    /// A larger block is mapped by itself, and its pages are faulted in again each time. Any setting stops glibc from
    /// raising this limit by itself.
    const REUSED_BYTES: i32 = 16 << 20;
    // One each for a pool's threads, the server's and the caller's.
    let Ok(heaps) = (crate::workers::threads_in_a_pool() + 2).try_into() else { return };
    // SAFETY: mallopt takes two integers, and no other thread is allocating.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, heaps);
        libc::mallopt(libc::M_TOP_PAD, SPARE_BYTES);
        libc::mallopt(libc::M_MMAP_THRESHOLD, REUSED_BYTES);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_large_and_shrinks_again() {
        let mut numbers = Vec::new();
        for number in 0..100_000u32 {
            numbers.push(number);
        }
        assert!(numbers.iter().copied().eq(0..100_000));
        numbers.truncate(3);
        numbers.shrink_to_fit();
        assert_eq!(numbers, [0, 1, 2]);
    }
}
