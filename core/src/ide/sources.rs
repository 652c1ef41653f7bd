//! The least work that an answer needs, for a host to time: the files to read, and the text to parse.

use std::sync::Arc;

use memchr::memmem::Finder;

use crate::base::parallel;
use crate::base::words::whole_words;
use crate::model::index::DocumentId;
use crate::model::{Model, Unit};
use crate::workspace::Snapshot;

pub struct Sources {
    snapshot: Arc<Snapshot>,
}

impl Sources {
    pub(crate) fn of(snapshot: Arc<Snapshot>) -> Sources {
        Sources { snapshot }
    }

    /// Each once, however many compilations have it.
    pub fn paths(&self) -> Vec<&str> {
        let on_disk = self.snapshot.model.documents.iter().filter(|document| !document.is_generated);
        let mut paths: Vec<&str> = on_disk.map(|document| document.path.as_str()).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// Over the units that have all of the words, in every compilation.
    pub fn parser_pass(&self, words: &[&str]) -> ParserPass<'_> {
        let model = &self.snapshot.model;
        let finders: Vec<Finder> = words.iter().map(Finder::new).collect();
        let has_words = |text: &str| finders.iter().all(|finder| whole_words(text, finder).next().is_some());
        let mut units = Vec::new();
        for id in (0..model.documents.len()).map(DocumentId::new) {
            let text = model.document(id).summary.text.as_str();
            if has_words(text) {
                let all = self.snapshot.bindings.units(model, id);
                units.extend(all.iter().filter(|unit| has_words(unit.span.of(text))));
            }
        }
        ParserPass { model, units }
    }
}

pub struct ParserPass<'a> {
    model: &'a Model,
    units: Vec<&'a Unit>,
}

impl ParserPass<'_> {
    pub fn units(&self) -> usize {
        self.units.len()
    }

    /// It asks the front end itself, so that no cache answers. Nothing is bound.
    pub fn run(&self) {
        let parse = |unit: &Unit| {
            std::hint::black_box(self.model.frontend(unit.scope.document).parse(self.model, unit));
        };
        parallel::map(self.units.clone(), parse);
    }
}
