//! A pool of threads for each call in flight. In one shared pool, a slow call's tasks would keep the others waiting.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// `core` bounds its recursion, but a debug build's frames are large.
pub const STACK_BYTES: usize = 32 << 20;
const MOST_THREADS: usize = 16;
const MOST_IDLE_POOLS: usize = 16;

static IDLE: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());

pub fn threads_in_a_pool() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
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
