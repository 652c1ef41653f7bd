//! The text search that says which units are worth binding.

use memchr::memmem::Finder;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::words::{whole_words, words_ignoring_case};
use crate::base::{HashSet, Name, Span};
use crate::model::index::DocumentId;
use crate::model::{Bindings, Model, Shape, Unit};

fn has_escaped_name(text: &str) -> bool {
    let mut escapes = memchr::memchr_iter(b'\\', text.as_bytes())
        .filter(|&at| matches!(text.as_bytes().get(at + 1), Some(b'u' | b'U')));
    // One in a literal has a quote before it on its line.
    escapes.any(|at| !text[..at].rsplit(['\n', '\r']).next().is_some_and(|line| line.contains(['"', '\''])))
}

pub struct Spellings {
    words: Vec<(Name, Finder<'static>)>,
    hash_of_words: u64,
    signs: Vec<Finder<'static>>,
    takes_bound_units: bool,
}

pub struct Mentions<'a> {
    /// The words in code that `#if` switches off.
    pub switched_off: Vec<(u32, Name)>,
    pub units: Vec<&'a Unit>,
}

impl Spellings {
    pub fn new(names: &[Name], signs: &[&'static str]) -> Spellings {
        let mut seen_names = HashSet::default();
        let mut seen_signs = HashSet::default();
        let names = Vec::from_iter(names.iter().filter(|&&name| seen_names.insert(name)));
        Spellings {
            hash_of_words: xxh3_64(Vec::from_iter(names.iter().map(|name| name.as_str())).join("\0").as_bytes()),
            words: names.into_iter().map(|&name| (name, Finder::new(name.as_str()))).collect(),
            signs: signs.iter().filter(|&&sign| seen_signs.insert(sign)).map(|&sign| Finder::new(sign)).collect(),
            takes_bound_units: false,
        }
    }

    /// Takes a unit that is bound already without lexing it. What is found then depends on the cache, so this is only
    /// for a caller that judges each use.
    pub fn hastily(self) -> Spellings {
        Spellings { takes_bound_units: true, ..self }
    }

    pub fn scan<'a>(&self, model: &Model, bindings: &'a Bindings, id: DocumentId) -> Mentions<'a> {
        let summary = &model.document(id).summary;
        let code = summary.code();
        let mut switched_off = Vec::new();
        let mut units = Vec::<&Unit>::new();
        // After an edit, the same search comes again, and most files had nothing for it.
        let is_spared = summary.text.is_known_to_lack(self.hash_of_words);
        let mut has_word = false;
        for (name, finder) in if is_spared { &[][..] } else { &self.words } {
            let mut last_seen = 0;
            let places = if summary.language().ignores_case {
                words_ignoring_case(code.text, name)
            } else {
                whole_words(code.text, finder).collect()
            };
            has_word |= !places.is_empty();
            for at in places {
                if !code.is_active(at) {
                    if summary.frontend.is_name_on_line(summary, at) {
                        switched_off.push((at, *name));
                    }
                } else if at >= last_seen
                    && let Some(unit) = bindings.unit_at(model, id, at)
                {
                    if unit.shape != Shape::Surrounding {
                        last_seen = unit.span.end;
                    }
                    if self.takes_bound_units && unit.is_bound() || summary.frontend.may_use_name(code, unit, *name) {
                        units.push(unit);
                    }
                }
            }
        }
        for sign in self.words.iter().flat_map(|(name, _)| summary.frontend.own_signs(*name)) {
            if sign.is_empty() {
                units.extend(bindings.units(model, id));
            }
            units.extend(
                words_ignoring_case(code.text, sign).into_iter().filter_map(|at| bindings.unit_at(model, id, at)),
            );
        }
        if self.words.iter().any(|(name, _)| summary.frontend.may_use_unspelled(model, id, *name)) {
            let has_markup = |unit: &&Unit| {
                unit.shape.is_markup()
                    || unit.span.of(code.text).contains("</")
                    || unit.span.of(code.text).contains("/>")
            };
            units.extend(bindings.units(model, id).iter().filter(has_markup));
        }
        // An identifier may be spelled with escapes, which no text search finds.
        let has_escapes = !is_spared && has_escaped_name(code.text);
        if !has_word && !has_escapes {
            summary.text.note_lacking(self.hash_of_words);
        }
        if !self.signs.is_empty() || has_escapes {
            let has_sign = |unit: &&Unit| {
                let text = Span::new(unit.trivia.start, unit.span.end).of(code.text);
                self.signs.iter().any(|sign| sign.find(text.as_bytes()).is_some())
                    || has_escapes && has_escaped_name(text)
            };
            units.extend(bindings.units(model, id).iter().filter(has_sign));
        }
        units.sort_by_key(|unit| (unit.span.start, unit.span.end));
        units.dedup_by_key(|unit| unit.span);
        Mentions { switched_off, units }
    }
}
