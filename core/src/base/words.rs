//! The search for a word in text.

use memchr::memmem::Finder;

/// Where `finder`'s word stands on its own in `text`.
pub fn whole_words<'t>(text: &'t str, finder: &'t Finder) -> impl Iterator<Item = u32> + 't {
    let is_whole = move |&at: &usize| {
        let (before, (word, after)) = (&text[..at], text[at..].split_at(finder.needle().len()));
        // An operator may touch its operands.
        !word.starts_with(is_in_word) || !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    };
    finder.find_iter(text.as_bytes()).filter(is_whole).map(|at| at as u32)
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
