//! A hash of all the code in a snapshot.

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::Snapshot;
use crate::base::shared_vec::CHUNK;
use crate::base::{FilePath, SourceText, parallel};
use crate::model::index::DocumentId;

/// The bytes that are hashed are kept in pieces, so that after an edit only one has to be gathered again.
#[derive(Clone)]
pub struct Fingerprint {
    /// One for each chunk of the documents.
    documents: Vec<Piece>,
    rest: Piece,
    value: OnceLock<u64>,
}

type Piece = Arc<OnceLock<Vec<u8>>>;

impl Fingerprint {
    pub fn new(documents: usize) -> Fingerprint {
        let documents = (0..documents.div_ceil(CHUNK)).map(|_| Piece::default()).collect();
        Fingerprint { documents, rest: Piece::default(), value: OnceLock::new() }
    }

    pub fn forget(&mut self, document: DocumentId) {
        self.documents[document.index() / CHUNK] = Piece::default();
        self.value.take();
    }

    pub fn of(&self, snapshot: &Snapshot) -> u64 {
        if let Some(&known) = self.value.get() {
            return known;
        }
        let chunks = self.documents.iter().zip(snapshot.model.documents.chunks());
        parallel::map(chunks.filter(|(piece, _)| piece.get().is_none()).collect(), |(piece, documents)| {
            let mut bytes = Vec::new();
            for document in documents {
                add_file(&mut bytes, snapshot, &document.path, &document.summary.text);
            }
            bytes.shrink_to_fit();
            piece.get_or_init(|| bytes);
        });
        let mut hasher = Xxh3::new();
        for bytes in self.documents.iter().filter_map(|piece| piece.get()) {
            hasher.update(bytes);
        }
        hasher.update(self.rest.get_or_init(|| all_but_documents(snapshot)));
        *self.value.get_or_init(|| hasher.digest())
    }
}

fn add_file(bytes: &mut Vec<u8>, snapshot: &Snapshot, path: &FilePath, text: &SourceText) {
    bytes.extend(path.under(&snapshot.site.folder).unwrap_or(path.name()).as_bytes());
    bytes.extend(text.hash().to_le_bytes());
}

fn all_but_documents(snapshot: &Snapshot) -> Vec<u8> {
    let mut bytes = Vec::new();
    for markup in snapshot.markup.iter() {
        add_file(&mut bytes, snapshot, &markup.path, &markup.text);
    }
    for loaded in snapshot.libraries.all.iter().filter(|loaded| !loaded.is_class_library) {
        bytes.extend(format!("{} {:?}", loaded.library.name, loaded.library.version()).as_bytes());
    }
    for project in &snapshot.set.projects {
        bytes.extend(project.symbols_and_options().concat().as_bytes());
        for reference in &project.references {
            bytes.extend(reference.path.name().as_bytes());
        }
    }
    bytes
}
