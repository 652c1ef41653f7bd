//! Grows linear memory in large steps. Node takes milliseconds over each growth, however small.
#![expect(unsafe_code, reason = "an allocator is unsafe by its trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

const PAGE_BYTES: usize = 64 << 10;
const LEAST_STEP_BYTES: usize = 32 << 20;

struct GrowingAhead;

#[global_allocator]
static ALLOCATOR: GrowingAhead = GrowingAhead;

/// Off in the guest, where growth is cheap and counts against a cap.
static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn grow_ahead() {
    IS_ON.store(true, Ordering::Relaxed);
}

fn memory_pages() -> usize {
    #[cfg(target_arch = "wasm32")]
    return std::arch::wasm32::memory_size::<0>();
    // The crate is also compiled for the machine itself, to check it.
    #[cfg(not(target_arch = "wasm32"))]
    return 0;
}

#[inline]
fn growing_ahead(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if !IS_ON.load(Ordering::Relaxed) {
        return allocate();
    }
    let pages = memory_pages();
    let block = allocate();
    if memory_pages() != pages {
        reserve(LEAST_STEP_BYTES.max(pages / 4 * PAGE_BYTES));
    }
    block
}

/// The system allocator keeps what it has grown, so a freed block is room for later ones. Its pages stay untouched.
#[cold]
fn reserve(bytes: usize) {
    if let Ok(layout) = Layout::array::<u8>(bytes) {
        // SAFETY: the size is not zero, and the block is freed with the layout that made it.
        unsafe {
            let block = std::hint::black_box(System.alloc(layout));
            if !block.is_null() {
                System.dealloc(block, layout);
            }
        }
    }
}

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for GrowingAhead {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        growing_ahead(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        growing_ahead(|| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        growing_ahead(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
