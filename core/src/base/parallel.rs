//! The one place where `core` may use threads.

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
