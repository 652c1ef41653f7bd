//! The names that a compiler derives from a declaration's, by which other languages know it.

use memchr::memmem::Finder;

use super::{Renamed, Sites};
use crate::base::words::whole_words;
use crate::base::{Span, TextEdit};
use crate::ide::references::Reference;
use crate::model::Language;
use crate::model::frontend::{Derivation, DerivedName};
use crate::model::index::DocumentId;
use crate::workspace::Snapshot;

/// `found` are the built-in references of what is renamed.
pub fn add_sites(snapshot: &Snapshot, renamed: &Renamed, found: &[Reference], sites: &mut Sites) {
    let model = &snapshot.model;
    let (old, new) = renamed.spellings[0];
    for &symbol in &renamed.symbols {
        let Some(place) = model.place(symbol) else { continue };
        let frontend = model.frontend(place.part.document);
        let Some(words) = frontend.words() else { continue };
        for name in words.derived_names(model, symbol, old, new) {
            let search = DerivedSearch { snapshot, found, name, language: frontend.language() };
            for (index, document) in model.documents.iter().enumerate() {
                if renamed.projects[document.assembly.index()] && document.summary.language() != search.language {
                    search.add_sites_in(DocumentId::new(index), sites);
                }
            }
        }
    }
}

struct DerivedSearch<'a> {
    snapshot: &'a Snapshot,
    found: &'a [Reference],
    name: DerivedName,
    /// The one whose compiler derives it.
    language: &'static Language,
}

impl DerivedSearch<'_> {
    fn add_sites_in(&self, id: DocumentId, sites: &mut Sites) {
        let model = &self.snapshot.model;
        let document = model.document(id);
        let summary = &document.summary;
        let text = summary.text.as_str();
        let finder = Finder::new(&self.name.word);
        for at in whole_words(text, &finder).filter(|&at| summary.frontend.is_name_on_line(summary, at)) {
            let span = Span::new(at, at + self.name.word.len() as u32);
            let reference =
                self.found.iter().find(|it| it.at == at && model.document(it.document).path == document.path);
            let is_label = text[span.end as usize..].trim_start().starts_with(':');
            match &self.name.derivation {
                Derivation::Becomes(new) if reference.is_some_and(|it| it.is_proved) => {
                    sites.edits.push((id, TextEdit::new(span, new)))
                }
                // It is proved to mean something else.
                Derivation::Becomes(_) if reference.is_none() && self.is_bound(id, at) => {}
                Derivation::ParameterOf(ty) if !is_label || !text.contains(ty.as_str()) => {}
                _ => {
                    let reason = format!("the {} compiler may derive it from that name", self.language.name);
                    sites.possible.push((id, at, reason));
                }
            }
        }
    }

    fn is_bound(&self, id: DocumentId, at: u32) -> bool {
        let model = &self.snapshot.model;
        let Some(unit) = self.snapshot.bindings.unit_at(model, id, at) else { return false };
        unit.uses(model).iter().any(|it| it.at == at && it.is_proved)
    }
}
