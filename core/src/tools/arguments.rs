//! What a handler still checks of its arguments once they have the right types: blanks, choices and lists.

use indexmap::IndexSet;

use crate::error::Error;

/// An optional argument, unless it is blank: clients send an empty string for one that they mean to omit.
pub fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

/// The required argument `name`, for which an empty string means nothing.
pub fn filled<'a>(name: &str, text: &'a str) -> Result<&'a str, Error> {
    if text.is_empty() {
        return Err(Error::invalid(format!("{name} is empty"), format!("pass {name} as a string that is not empty")));
    }
    Ok(text)
}

/// What the word `given`, a value of the argument `name`, stands for. Letter case does not matter.
pub fn one_of<T: Copy>(name: &str, given: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    if let Some((_, value)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(given.trim())) {
        return Ok(*value);
    }
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    Err(Error::invalid(format!("{name} has the unknown value \"{given}\""), format!("use {}", words.join(", "))))
}

/// Like [`one_of`], for an optional argument whose default is the first choice.
pub fn one_of_or_first<T: Copy>(name: &str, text: &Option<String>, choices: &[(&str, T)]) -> Result<T, Error> {
    match given(text) {
        Some(word) => one_of(name, word.trim(), choices),
        None => Ok(choices[0].1),
    }
}

/// An optional word, ready to be matched. It is empty if none is given.
pub fn lower_case(text: &Option<String>) -> String {
    text.as_deref().unwrap_or("").trim().to_ascii_lowercase()
}

/// The words of a list, which a client may also send as one string with commas.
pub fn items(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().flat_map(|item| item.split(','))
}

/// The distinct items of the required list `name`, trimmed. At least one is not empty.
pub fn filled_list<'a>(name: &str, list: &'a [String]) -> Result<Vec<&'a str>, Error> {
    let items: IndexSet<&str> = list.iter().map(|item| item.trim()).filter(|item| !item.is_empty()).collect();
    if items.is_empty() {
        return Err(Error::invalid(format!("{name} is empty"), format!("pass {name} as one or more strings")));
    }
    Ok(items.into_iter().collect())
}
