//! A pool of threads for each call in flight. In one shared pool, a slow call's tasks would keep the others waiting.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// `core` bounds its recursion, but a debug build's frames are large.
pub const STACK_BYTES: usize = 32 << 20;
const MOST_THREADS: usize = 16;
const MOST_IDLE_POOLS: usize = 16;

static IDLE: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());

fn threads_in_a_pool() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
}

/// glibc spreads threads over eight heaps a core, and each heap keeps its own peak, so memory creeps up as pools take
/// turns. It also grows a thread's heap by a page at a time, with a system call for each, unless it has room to spare.
/// Call this before any thread starts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn tune_heaps() {
    /// They take no memory until they are used.
    const SPARE_BYTES: i32 = 64 << 20;
    /// A larger block is mapped by itself, and its pages are faulted in again each time. Any setting stops glibc from
    /// raising this limit by itself.
    const REUSED_BYTES: i32 = 16 << 20;
    // One each for a pool's threads, the server's and the caller's.
    let Ok(heaps) = (threads_in_a_pool() + 2).try_into() else { return };
    #[expect(unsafe_code, reason = "mallopt takes two integers, and no other thread is allocating")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, heaps);
        libc::mallopt(libc::M_TOP_PAD, SPARE_BYTES);
        libc::mallopt(libc::M_MMAP_THRESHOLD, REUSED_BYTES);
    }
}

fn new_pool() -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads_in_a_pool()).stack_size(STACK_BYTES).build().ok()
}

pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = idle().pop();
    let Some(pool) = pool.or_else(new_pool) else { return work() };
    let result = pool.install(work);
    let mut idle = idle();
    if idle.len() < MOST_IDLE_POOLS {
        idle.push(pool);
    }
    result
}
