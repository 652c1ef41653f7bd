//! Grows linear memory in large steps. Node takes milliseconds over each growth, however small.
#![cfg(target_arch = "wasm32")]
#![expect(unsafe_code, reason = "an allocator is unsafe by its trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;

const PAGE_BYTES: usize = 64 << 10;
const LEAST_STEP_BYTES: usize = 32 << 20;

struct GrowingAhead;

#[global_allocator]
static ALLOCATOR: GrowingAhead = GrowingAhead;

#[inline]
fn growing_ahead(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let pages = memory_size::<0>();
    let block = allocate();
    if memory_size::<0>() != pages {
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

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        growing_ahead(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
