//! The XML files beside assemblies, read when an answer needs them and kept for as long as their owner likes.

use std::collections::hash_map::Entry;

use crate::base::decode::decode;
use crate::base::{FilePath, HashMap};
use crate::metadata;
use crate::model::index::AssemblyId;
use crate::vfs::{Poll, Vfs};
use crate::workspace::Snapshot;

/// A file that cannot be read is empty.
#[derive(Default)]
pub struct LibraryFiles(HashMap<FilePath, String>);

impl LibraryFiles {
    pub fn documentation(
        &mut self,
        snapshot: &Snapshot,
        vfs: &mut Vfs,
        assembly: AssemblyId,
        id: &str,
    ) -> Poll<Option<String>> {
        let library = assembly.index().checked_sub(snapshot.set.projects.len());
        let Some(path) = library.and_then(|at| snapshot.libraries.all.get(at)?.documentation.as_ref()) else {
            return Ok(None);
        };
        let xml = match self.0.entry(path.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let decoded = vfs.take(path)?.ok().and_then(|bytes| decode(bytes, None).ok());
                slot.insert(decoded.map(|decoded| decoded.text).unwrap_or_default())
            }
        };
        Ok(metadata::documentation(xml, id).map(unindented))
    }
}

/// The framework's files indent at random, and only a code sample needs its indentation.
fn unindented(xml: String) -> String {
    if xml.contains("<code") { xml } else { xml.lines().map(str::trim_start).collect::<Vec<_>>().join("\n") }
}
