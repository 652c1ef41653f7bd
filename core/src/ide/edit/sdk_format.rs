//! Formatting and the SDK's own fixes, through a host that may run `dotnet format`. It is given copies, and we take
//! what it makes of them as edits.

use std::sync::Arc;

use super::{FileChange, diff};
use crate::base::decode::decode;
use crate::compiler::{Fixers, Format, FormatRequest, StagedSource};
use crate::error::{Error, ErrorCode};
use crate::ide::check::BuildInputs;
use crate::model::index::DocumentId;
use crate::workspace::Snapshot;

pub struct Formatter<'a> {
    pub host: &'a Format,
    pub inputs: BuildInputs<'a>,
    pub fixers: Fixers,
    /// If there are any, only these diagnostics are fixed, however mild they are.
    pub ids: Vec<String>,
}

impl Formatter<'_> {
    /// Each file is formatted once, in the first compilation that has it among `documents`.
    pub fn changes(&self, snapshot: &Snapshot, mut documents: Vec<DocumentId>) -> Result<Vec<FileChange>, Error> {
        let model = &snapshot.model;
        documents.dedup_by_key(|id| &model.document(*id).path);
        documents.sort_by_key(|&id| model.document(id).assembly);
        let mut changes = Vec::new();
        for of_project in documents.chunk_by(|&a, &b| model.document(a).assembly == model.document(b).assembly) {
            changes.extend(self.in_project(snapshot, of_project)?);
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    fn in_project(&self, snapshot: &Snapshot, documents: &[DocumentId]) -> Result<Vec<FileChange>, Error> {
        let documents = Vec::from_iter(documents.iter().map(|&id| snapshot.model.document(id)));
        let project = documents[0].assembly;
        let mut build = self.inputs.request(snapshot, &[project.index()]);
        // As we have read them, whatever their encoding. The mark keeps the SDK from guessing at one.
        for document in &documents {
            let bytes = Some(Arc::from(format!("\u{FEFF}{}", document.summary.text.as_str()).as_bytes()));
            match build.staged.iter_mut().find(|source| source.path == document.path.as_str()) {
                Some(source) => source.bytes = bytes,
                None => build.staged.push(StagedSource { path: document.path.to_string(), bytes, joins: Vec::new() }),
            }
        }
        let files = documents.iter().map(|document| document.path.to_string()).collect();
        let failed = |reason: String| {
            let cause = format!("dotnet format could not run on {}: {reason}", snapshot.project(project).name);
            Error::new(ErrorCode::Unavailable, cause, "call check, and mend what keeps the project from building")
        };
        let request = FormatRequest { build, files, fixers: self.fixers, ids: self.ids.clone() };
        let results = (self.host)(&request).map_err(|failure| failed(failure.to_string()))?;
        let mut changes = Vec::new();
        for (document, bytes) in documents.into_iter().zip(results) {
            let text = decode(bytes, None).map_err(|reason| failed(reason.to_owned()))?.text;
            let edits = diff::edits(document.summary.text.as_str(), &text);
            if !edits.is_empty() {
                changes.push(FileChange::editing(document, edits));
            }
        }
        Ok(changes)
    }
}
