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

/// Where `word` stands on its own in `text`, in any letter case.
pub fn words_ignoring_case(text: &str, word: &str) -> Vec<u32> {
    let Some(first) = word.chars().next() else { return Vec::new() };
    let first_byte = |letter: Option<char>| letter.unwrap_or(first).encode_utf8(&mut [0; 4]).as_bytes()[0];
    let (lower, upper) = (first_byte(first.to_lowercase().next()), first_byte(first.to_uppercase().next()));
    let is_it = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        !before.ends_with(is_in_word) && same_but_for_case(rest.split(|c| !is_in_word(c)).next().unwrap_or(""), word)
    };
    memchr::memchr2_iter(lower, upper, text.as_bytes()).filter(is_it).map(|at| at as u32).collect()
}

fn folded_letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().map(|c| if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) })
}

pub fn same_but_for_case(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || !a.is_ascii() && folded_letters(a).eq(folded_letters(b))
}

/// The same for two words that differ only in letter case. It is FNV-1a, over letters.
pub fn folded_hash(word: &str) -> u64 {
    folded_letters(word)
        .fold(0xcbf2_9ce4_8422_2325, |hash, letter| (hash ^ u64::from(letter)).wrapping_mul(0x100_0000_01b3))
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
