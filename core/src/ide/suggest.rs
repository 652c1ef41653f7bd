//! What to offer after a miss.

use super::declared_types;
use crate::base::FilePath;
use crate::model::Model;
use crate::model::index::TypeId;

/// Lower is closer: the same, the same but for case, a prefix, a substring, then by the number of typos.
fn distance(wanted: &str, lower_wanted: &str, name: &str) -> Option<usize> {
    if wanted == name {
        return Some(0);
    }
    let name = name.to_lowercase();
    match name.find(lower_wanted) {
        Some(_) if name.len() == lower_wanted.len() => Some(1),
        Some(at) if wanted.len() >= 3 => Some(2 + usize::from(at > 0)),
        _ => {
            let allowed = (wanted.len() / 4).min(3);
            let typos =
                (name.len().abs_diff(wanted.len()) <= allowed).then(|| strsim::osa_distance(lower_wanted, &name));
            typos.filter(|&typos| typos <= allowed).map(|typos| 3 + typos)
        }
    }
}

/// The types whose names are like one of the `words`, best first. Earlier words count for more.
pub fn similar_types(model: &Model, words: &[&str]) -> Vec<TypeId> {
    let words: Vec<(&str, String)> = words.iter().take(4).map(|w| (*w, w.to_lowercase())).collect();
    let rank = |id: TypeId| {
        let name = model.index.ty(id).name;
        let distances =
            words.iter().enumerate().filter_map(|(at, (word, lower))| Some((at, distance(word, lower, &name)?)));
        // A later word is a base or a part of a dotted name, which matters only where it is spelled right.
        Some((
            distances.filter(|&(at, distance)| at == 0 || distance == 0).map(|(at, d)| (d > 1, at, d)).min()?,
            name.len(),
            id,
        ))
    };
    let mut ranked: Vec<_> = declared_types(model).filter_map(rank).collect();
    ranked.sort();
    ranked.into_iter().map(|(.., id)| id).collect()
}

/// The types of the namespaces that are like `wanted`, as a whole or in their last part.
pub fn in_similar_namespaces(model: &Model, wanted: &str) -> Vec<TypeId> {
    let lower = wanted.to_lowercase();
    let mut distances = crate::base::HashMap::default();
    let mut rank = |id: TypeId| {
        let namespace = model.index.ty(id).namespace;
        Some(((*distances.entry(namespace).or_insert_with(|| distance(wanted, &lower, &namespace)))?, id))
    };
    let mut ranked: Vec<_> = declared_types(model).filter_map(&mut rank).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, id)| id).collect()
}

/// Where `word` first occurs in code that `#if` switches off, in each file that has it.
pub fn switched_off<'a>(model: &'a Model, word: &str) -> Vec<(&'a FilePath, u32)> {
    let is_part_of_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut places = Vec::new();
    for document in model.documents.iter().filter(|document| !document.is_generated && !word.is_empty()) {
        let text = document.summary.text.as_str();
        let mut occurrences = document
            .summary
            .inactive
            .iter()
            .flat_map(|span| span.of(text).match_indices(word).map(|(at, _)| span.start as usize + at));
        let first = occurrences.find(|&at| {
            !text[..at].ends_with(is_part_of_word) && !text[at + word.len()..].starts_with(is_part_of_word)
        });
        places.extend(first.map(|at| (&document.path, document.summary.text.line_of(at as u32))));
    }
    places.dedup_by_key(|(path, _)| *path);
    places
}
