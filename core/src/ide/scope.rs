//! The part of a solution that a question is about.

use std::collections::BTreeSet;

use super::LeftOut;
use crate::base::FilePath;
use crate::lang;
use crate::lang::csharp::has_csharp;
use crate::model::index::{AssemblyId, Document, DocumentId};
use crate::vfs::Found;
use crate::workspace::Snapshot;

/// A file, or a folder with all that it holds.
#[derive(Clone)]
pub struct Subtree {
    pub path: FilePath,
    /// With symbolic links resolved. A project may name its files either way.
    pub real: FilePath,
}

impl Subtree {
    pub fn contains(&self, path: &FilePath) -> bool {
        path.is_within(&self.path) || path.is_within(&self.real)
    }
}

impl From<Found> for Subtree {
    fn from(found: Found) -> Subtree {
        Subtree { path: found.path, real: found.real }
    }
}

/// By default the whole solution. What is given narrows it.
#[derive(Clone, Default)]
pub struct Scope {
    /// A project file stands for all that its project compiles, wherever that lies.
    pub under: Option<Subtree>,
    pub projects: Option<Vec<AssemblyId>>,
}

pub struct CSharpCode {
    pub documents: Vec<DocumentId>,
    pub left_out: Vec<LeftOut>,
}

impl Scope {
    pub fn is_whole(&self) -> bool {
        self.under.is_none() && self.projects.is_none()
    }

    /// Whatever `under` says.
    pub fn has_project(&self, project: AssemblyId) -> bool {
        self.projects.as_ref().is_none_or(|projects| projects.contains(&project))
    }

    /// Under a path, only those that compile a file there.
    pub fn project_ids(&self, snapshot: &Snapshot) -> Vec<AssemblyId> {
        if self.under.is_none() {
            return snapshot.project_ids().filter(|&id| self.has_project(id)).collect();
        }
        let model = &snapshot.model;
        let documents = self.documents_of_all_frameworks(snapshot).into_iter();
        let projects = BTreeSet::from_iter(documents.map(|id| model.index.main_of(model.document(id).assembly)));
        projects.into_iter().collect()
    }

    /// In the order of their paths, without build output. A file comes once for each project that compiles it under its
    /// main framework.
    pub fn documents(&self, snapshot: &Snapshot) -> Vec<DocumentId> {
        let model = &snapshot.model;
        let mut documents = self.documents_of_all_frameworks(snapshot);
        documents.retain(|&id| model.index.is_main(model.document(id).assembly));
        documents
    }

    pub fn documents_of_all_frameworks(&self, snapshot: &Snapshot) -> Vec<DocumentId> {
        let mut documents = Vec::new();
        for (at, document) in snapshot.model.documents.iter().enumerate() {
            if self.has_document(snapshot, document) {
                documents.push(DocumentId::new(at));
            }
        }
        documents
    }

    /// One document for each file, though several projects compile it.
    pub fn files(&self, snapshot: &Snapshot) -> Vec<DocumentId> {
        let mut files = self.documents_of_all_frameworks(snapshot);
        files.dedup_by_key(|id| &snapshot.model.document(*id).path);
        files
    }

    /// For a question that reads only C#, which Razor has too.
    pub fn csharp(&self, snapshot: &Snapshot) -> CSharpCode {
        let model = &snapshot.model;
        let (documents, mut others): (Vec<_>, Vec<_>) =
            self.documents(snapshot).into_iter().partition(|&id| has_csharp(&model.document(id).summary));
        others.dedup_by_key(|id| &model.document(*id).path);
        let mut left_out = Vec::new();
        for language in lang::languages() {
            let files = others.iter().filter(|&&id| model.document(id).summary.language() == language).count();
            if files > 0 {
                left_out.push(LeftOut { language, files });
            }
        }
        CSharpCode { documents, left_out }
    }

    fn has_document(&self, snapshot: &Snapshot, document: &Document) -> bool {
        if document.is_generated || !self.has_project(snapshot.model.index.main_of(document.assembly)) {
            return false;
        }
        let Some(under) = &self.under else { return true };
        under.contains(&document.path) || under.path == snapshot.project(document.assembly).path
    }
}
