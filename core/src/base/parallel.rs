//! The one place where `core` may use threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::interrupt;

/// How many items [`map`] works on at once.
pub fn width() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Maps in parallel where the host allows it. The order of the results is that of `items`.
pub fn map<T: Send, R: Send>(items: Vec<T>, f: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    let f = |item| {
        interrupt::check();
        f(item)
    };
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        use rayon::prelude::*;
        let flag = interrupt::current();
        return items.into_par_iter().with_max_len(16).map(|item| interrupt::under(flag.clone(), || f(item))).collect();
    }
    items.into_iter().map(f).collect()
}

/// Does work that only one core can do. Meanwhile another takes as many of the `chores` as it has time for, so they must
/// be of use but not needed, and each must be short.
pub fn with_chores<R: Send, T>(
    work: impl FnOnce() -> R + Send,
    chores: impl Iterator<Item = T> + Send,
    do_chore: impl Fn(T) + Send,
) -> R {
    let (is_done, flag) = (AtomicBool::new(false), interrupt::current());
    let work = || {
        let result = interrupt::under(flag, work);
        is_done.store(true, Relaxed);
        result
    };
    let is_done = &is_done;
    let chores = move || chores.take_while(|_| !is_done.load(Relaxed)).for_each(do_chore);
    #[cfg(feature = "parallel")]
    return rayon::join(work, chores).0;
    #[cfg(not(feature = "parallel"))]
    (work(), chores()).0
}

#[cfg(test)]
mod tests {
    use super::with_chores;

    #[test]
    fn endless_chores_stop_when_the_work_is_done() {
        assert_eq!(with_chores(|| 6 * 7, std::iter::repeat(()), |()| std::hint::spin_loop()), 42);
    }
}
