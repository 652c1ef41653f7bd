//! The last few searches of a snapshot. After an edit of bodies, only the edited files are searched again.

use std::sync::Arc;

use super::{Reference, Search};
use crate::model::Symbol;
use crate::model::index::DocumentId;
use crate::workspace::Snapshot;

#[derive(Clone)]
struct Searched {
    /// How many of the snapshot's edits it has seen.
    edits: usize,
    references: Arc<Vec<Reference>>,
}

/// Those in all documents, sorted by path and place.
pub fn references(snapshot: &Snapshot, symbols: &[Symbol]) -> Arc<Vec<Reference>> {
    let key = symbols.to_vec();
    let references = match snapshot.searches.get::<_, Searched>(&key) {
        Some(known) if known.edits == snapshot.edits.len() => return known.references,
        Some(known) => catch_up(snapshot, symbols, &known),
        None => Search::of(snapshot).references(symbols, |_| true),
    };
    let references = Arc::new(references);
    snapshot.searches.put(key, Searched { edits: snapshot.edits.len(), references: references.clone() });
    references
}

fn catch_up(snapshot: &Snapshot, symbols: &[Symbol], known: &Searched) -> Vec<Reference> {
    let model = &snapshot.model;
    // An edit may have left a file the same under one framework, but the best of all its copies is listed.
    let copies = |&id: &DocumentId| crate::model::copies_of(model, &model.document(id).path);
    let mut edited = Vec::from_iter(snapshot.edits[known.edits..].iter().flat_map(copies));
    edited.sort_unstable();
    edited.dedup();
    let found = Search::of(snapshot).references_among(symbols, edited.iter().copied());

    // Documents are sorted by path, so each file's references stand together.
    let mut references = Vec::with_capacity(known.references.len() + found.len());
    let (mut old, mut new) = (&known.references[..], &found[..]);
    for file in edited.chunk_by(|&a, &b| model.document(a).path == model.document(b).path) {
        let (first, last) = (file[0], file[file.len() - 1]);
        references.extend_from_slice(&old[..old.partition_point(|it| it.document < first)]);
        old = &old[old.partition_point(|it| it.document <= last)..];
        let (own, later) = new.split_at(new.partition_point(|it| it.document <= last));
        references.extend_from_slice(own);
        new = later;
    }
    references.extend_from_slice(old);
    references
}
