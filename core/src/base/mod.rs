//! Vocabulary that every other module shares.

mod code;
pub mod decode;
pub mod encode;
pub mod interrupt;
pub mod limits;
pub mod markdown;
mod name;
pub mod parallel;
mod path;
pub mod pattern;
mod recent;
pub mod shared_vec;
mod span_index;
mod text;
mod text_edit;
pub mod vector;
pub mod words;
#[cfg(test)]
pub mod work;
pub mod xml;

pub use code::{Code, line_end, word_start};
pub use name::Name;
pub use path::{FilePath, folded, windows_objection};
pub use recent::Recent;
pub use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
pub use shared_vec::SharedVec;
pub use span_index::SpanIndex;
pub use text::{SourceText, Span, dedent, is_line_break};
pub use text_edit::{TextEdit, TextEdits, line_end_of};

/// Declares a `u32` index type.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use id;

/// What our locks guard is whole between statements, so a panic leaves nothing half done.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
