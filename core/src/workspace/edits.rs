//! The short way to the next snapshot, for the commonest change: some C# files were saved, and declare the same types.
//!
//! It touches only those files, so its cost does not grow with the solution. Anything else takes the
//! [`SourceLoader`](super::sources::SourceLoader), which goes through every file.

use std::sync::Arc;

use super::source_file::SourceFile;
use super::sources::problems_of;
use super::{Config, Snapshot};
use crate::base::{FilePath, parallel};
use crate::lang::csharp::is_csharp;
use crate::model::copies_of;
use crate::model::index::{Document, DocumentId};
use crate::model::summary::Change;
use crate::vfs::{PathSet, Pending, Poll, Vfs};

/// Each edit copies the list of those before it, and the texts that they replaced are kept. The long way clears both.
const MOST_EDITS: usize = 512;

/// The sources at or under the changed paths. `None` if one of them needs the long way.
pub fn edited_files(snapshot: &Snapshot, changed: &PathSet) -> Option<Vec<FilePath>> {
    if changed.covers("") || snapshot.files.irregular.iter().any(|path| changed.covers(path.as_str())) {
        return None;
    }
    let documents = &snapshot.model.documents;
    let mut files = Vec::new();
    for start in changed.iter() {
        let first = documents.partition_point(|document| document.path.as_str() < start);
        let alike =
            (first..documents.len()).map(|at| &documents[at]).take_while(|it| it.path.as_str().starts_with(start));
        for document in alike.filter(|document| changed.covers(document.path.as_str())) {
            let is_plain = is_csharp(&document.summary) && !document.is_generated;
            if !is_plain || feeds_generators(snapshot, document) || files.len() + snapshot.edits.len() >= MOST_EDITS {
                return None;
            }
            files.push(document.path.clone());
        }
    }
    files.sort();
    files.dedup();
    Some(files)
}

/// Whether its text decides which generated files are in use.
fn feeds_generators(snapshot: &Snapshot, document: &Document) -> bool {
    let index = &snapshot.model.index;
    let reaches = |project: usize| {
        project == document.assembly.index() || index.assemblies[project].references(document.assembly)
    };
    snapshot.generated.watching_sources().any(reaches)
}

/// `None` if the files turn out to need the long way.
pub fn apply(snapshot: &Snapshot, paths: &[FilePath], vfs: &mut Vfs, config: &Config) -> Poll<Option<Snapshot>> {
    if !vfs.has_all(paths.iter()) {
        return Err(Pending);
    }
    let inputs = paths.iter().map(|path| Ok((path, vfs.take(path)?))).collect::<Poll<Vec<_>>>()?;
    let edits = parallel::map(inputs, |(path, bytes)| {
        let old = snapshot.files.get(path)?;
        FileEdit::new(snapshot, path, old, SourceFile::read(bytes.ok()?, config.code_page, Some(old)).ok()?)
    });
    let Some(edits) = edits.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };

    let mut files = snapshot.files.clone();
    let mut documents = snapshot.model.documents.clone();
    let mut changes = Vec::new();
    for (path, edit) in paths.iter().zip(edits) {
        files.edited.insert(path.clone(), edit.file);
        for (id, document, change) in edit.documents {
            documents.set(id.index(), document);
            changes.push((id, change));
        }
    }
    Ok(Some(snapshot.edited(files, documents, &changes)))
}

struct FileEdit {
    file: SourceFile,
    /// Those that differ.
    documents: Vec<(DocumentId, Document, Change)>,
}

impl FileEdit {
    fn new(snapshot: &Snapshot, path: &FilePath, old: &SourceFile, mut file: SourceFile) -> Option<FileEdit> {
        let model = &snapshot.model;
        let ids = Vec::from_iter(copies_of(model, path));
        let defines_of = |&id| snapshot.project(model.document(id).assembly).symbols_and_options().into();
        let defines: Vec<Arc<[String]>> = ids.iter().map(defines_of).collect();
        let summaries = file.summaries_for(path, defines.iter());
        if problems_of(&file, &summaries[0], path) != problems_of(old, &model.document(ids[0]).summary, path) {
            return None;
        }
        let mut documents = Vec::new();
        for (id, summary) in ids.into_iter().zip(summaries) {
            let before = model.document(id);
            if Arc::ptr_eq(&summary, &before.summary) {
                continue;
            }
            let change = summary.change_from(&before.summary);
            // Top-level statements decide whether a web application gets a generated `Program`.
            if change == Change::Types || summary.statements.is_some() != before.summary.statements.is_some() {
                return None;
            }
            documents.push((id, Document { summary, ..before.clone() }, change));
        }
        Some(FileEdit { file, documents })
    }
}
