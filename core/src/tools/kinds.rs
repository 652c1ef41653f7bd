//! The `kinds` arguments, whose words each stand for one or more kinds of declaration.

use super::arguments::items;
use crate::error::Error;
use crate::lang;

const TYPE_KINDS: &[&str] =
    &["class", "static class", "record", "struct", "record struct", "interface", "enum", "delegate"];
const MEMBER_KINDS: &[&str] =
    &["method", "property", "field", "event", "constructor", "indexer", "operator", "enum member"];

/// For a list of types. By default, classes.
pub fn of_types(given: &[String]) -> Result<Vec<&'static str>, Error> {
    let words = if given.is_empty() { vec!["class"] } else { items(given).collect() };
    let mut kinds = Vec::new();
    for word in words.into_iter().map(with_single_spaces) {
        let Some(selected) = type_kinds(&word.to_ascii_lowercase()) else {
            return Err(unknown(&word, format!("use {}, static or all", TYPE_KINDS.join(", "))));
        };
        kinds.extend(selected);
    }
    Ok(kinds)
}

/// For a search. By default no constructors, which would only repeat their types.
pub fn of_symbols(given: &[String]) -> Result<Vec<&'static str>, Error> {
    let mut all = [TYPE_KINDS, MEMBER_KINDS, &["namespace"]].concat();
    for language in lang::languages() {
        all.extend(language.own_type_kinds);
        all.extend(language.own_member_kinds);
    }
    if given.is_empty() {
        all.retain(|kind| *kind != "constructor");
        return Ok(all);
    }
    let mut kinds = Vec::new();
    for word in items(given) {
        let word = with_single_spaces(word).to_ascii_lowercase();
        let selected = match word.as_str() {
            "all" => Some(&all[..]),
            "type" => Some(TYPE_KINDS),
            "member" => Some(MEMBER_KINDS),
            word => type_kinds(word).or(all.iter().find(|kind| **kind == word).map(std::slice::from_ref)),
        };
        let Some(selected) = selected else {
            return Err(unknown(&word, format!("use all, type, member, {}", all.join(", "))));
        };
        kinds.extend(selected);
    }
    Ok(kinds)
}

/// The kinds of type that one word, in lower case, stands for.
fn type_kinds(word: &str) -> Option<&'static [&'static str]> {
    match word {
        "all" => Some(TYPE_KINDS),
        "class" => Some(&["class", "static class", "record"]),
        "static" => Some(&["static class"]),
        "record" => Some(&["record", "record struct"]),
        "struct" => Some(&["struct", "record struct"]),
        _ => {
            let own = lang::languages().flat_map(|language| language.own_type_kinds);
            TYPE_KINDS.iter().chain(own).find(|kind| **kind == word).map(std::slice::from_ref)
        }
    }
}

fn with_single_spaces(word: &str) -> String {
    word.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn unknown(word: &str, next: String) -> Error {
    Error::invalid(format!("kinds has the unknown value \"{word}\""), next)
}
