//! What to offer after a miss.

use super::declared_types;
use crate::base::{FilePath, HashMap};
use crate::model::Model;
use crate::model::index::{Document, TypeId};

/// A declaration line has many words, of which only the first few can name its type.
const MOST_WORDS: usize = 4;

/// How a name resembles the one that was asked for, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    OtherCase,
    Prefix,
    Substring,
    Typos(usize),
}

struct Wanted<'a> {
    text: &'a str,
    lower: String,
}

impl Wanted<'_> {
    fn new(text: &str) -> Wanted<'_> {
        Wanted { text, lower: text.to_lowercase() }
    }

    fn likeness(&self, name: &str) -> Option<Likeness> {
        if self.text == name {
            return Some(Likeness::Same);
        }
        let name = name.to_lowercase();
        if name == self.lower {
            return Some(Likeness::OtherCase);
        }
        // One or two letters are part of too many names to mean anything.
        if self.text.len() >= 3
            && let Some(at) = name.find(&self.lower)
        {
            return Some(if at == 0 { Likeness::Prefix } else { Likeness::Substring });
        }
        let allowed = (self.text.len() / 4).min(3);
        if name.len().abs_diff(self.text.len()) > allowed {
            return None;
        }
        let typos = strsim::osa_distance(&self.lower, &name);
        if typos <= allowed { Some(Likeness::Typos(typos)) } else { None }
    }
}

/// The types whose names are like one of the `words`, best first. Earlier words count for more.
pub fn similar_types(model: &Model, words: &[&str]) -> Vec<TypeId> {
    /// Sorts best first.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct Rank {
        is_guess: bool,
        word: usize,
        likeness: Likeness,
        length: usize,
    }
    let words: Vec<Wanted> = words.iter().take(MOST_WORDS).map(|word| Wanted::new(word)).collect();
    let mut ranked = Vec::new();
    for id in declared_types(model) {
        let name = model.index.ty(id).name;
        let ranks = words.iter().enumerate().filter_map(|(word, wanted)| {
            let likeness = wanted.likeness(&name)?;
            // A later word is a base or a part of a dotted name, which matters only where it is spelled right.
            if word > 0 && likeness != Likeness::Same {
                return None;
            }
            Some(Rank { is_guess: likeness > Likeness::OtherCase, word, likeness, length: name.len() })
        });
        if let Some(rank) = ranks.min() {
            ranked.push((rank, id));
        }
    }
    ranked.sort();
    ranked.into_iter().map(|(_, id)| id).collect()
}

/// The types of the namespaces that are like `wanted`, as a whole or in a part, best first.
pub fn in_similar_namespaces(model: &Model, wanted: &str) -> Vec<TypeId> {
    let wanted = Wanted::new(wanted);
    let mut known = HashMap::default();
    let mut ranked = Vec::new();
    for id in declared_types(model) {
        let namespace = model.index.ty(id).namespace;
        if let Some(likeness) = *known.entry(namespace).or_insert_with(|| wanted.likeness(&namespace)) {
            ranked.push((likeness, id));
        }
    }
    ranked.sort();
    ranked.into_iter().map(|(_, id)| id).collect()
}

/// A word occurs in code that `#if` switches off, which may be why nothing declares it.
pub struct SwitchedOff {
    pub word: String,
    /// Of its first occurrence.
    pub path: FilePath,
    pub line: u32,
    pub other_files: usize,
}

pub fn switched_off(model: &Model, word: &str) -> Option<SwitchedOff> {
    if word.is_empty() {
        return None;
    }
    let authored = model.documents.iter().filter(|it| !it.is_generated && model.index.is_main(it.assembly));
    let mut places: Vec<_> = authored.filter_map(|it| Some((it, first_switched_off(it, word)?))).collect();
    places.dedup_by_key(|(document, _)| &document.path);
    let &(document, at) = places.first()?;
    Some(SwitchedOff {
        word: word.to_owned(),
        path: document.path.clone(),
        line: document.summary.text.line_of(at),
        other_files: places.len() - 1,
    })
}

fn first_switched_off(document: &Document, word: &str) -> Option<u32> {
    let is_part_of_word = |c: char| c.is_alphanumeric() || c == '_';
    let text = document.summary.text.as_str();
    for span in &document.summary.inactive {
        for (offset, _) in span.of(text).match_indices(word) {
            let at = span.start as usize + offset;
            if !text[..at].ends_with(is_part_of_word) && !text[at + word.len()..].starts_with(is_part_of_word) {
                return Some(at as u32);
            }
        }
    }
    None
}
