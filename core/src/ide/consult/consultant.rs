//! Tells the language server about the solution, and turns our places into its places.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{Server, is_served, served};
use crate::base::{FilePath, HashMap, SourceText};
use crate::compiler::{Request, StagedSource};
use crate::error::Error;
use crate::ide::edit::copies_of;
use crate::lang;
use crate::language_server::{Conversation, File, LanguageServer, Place, Solution};
use crate::model::Model;
use crate::model::index::{Document, DocumentId};
use crate::workspace::Snapshot;

pub struct Consultant<'a> {
    host: &'a dyn LanguageServer,
    pub snapshot: &'a Snapshot,
    build: Request,
    /// The projects that it serves, each after those that it references.
    projects: Vec<usize>,
    /// One for each of the server's files, in their order.
    documents: Vec<DocumentId>,
    files: HashMap<&'a FilePath, usize>,
}

impl<'a> Consultant<'a> {
    /// Nothing starts before [`Consultant::converse`].
    pub fn new(snapshot: &'a Snapshot, server: &Server<'a>) -> Consultant<'a> {
        let all = snapshot.set.main_projects();
        let model = &snapshot.model;
        let mut projects: Vec<usize> =
            (0..all.len()).filter(|&at| lang::language_of(&all[at].path) == Some(served().language)).collect();
        // A project sees all that its references see, and itself besides.
        projects.sort_by_cached_key(|&at| seen_by(snapshot, at).count());
        let mut documents = Vec::new();
        let mut files = HashMap::default();
        for source in projects.iter().flat_map(|&at| &all[at].sources) {
            if !files.contains_key(&source.path)
                && let Some(id) = copies_of(model, &source.path).find(|&id| is_served(model.document(id)))
            {
                files.insert(&source.path, documents.len());
                documents.push(id);
            }
        }
        let build = server.inputs.request(snapshot, &projects);
        Consultant { host: server.host, snapshot, build, projects, documents, files }
    }

    pub fn model(&self) -> &'a Model {
        &self.snapshot.model
    }

    pub fn file(&self, path: &FilePath) -> Option<usize> {
        self.files.get(path).copied()
    }

    pub fn document(&self, file: usize) -> &'a Document {
        self.model().document(self.documents[file])
    }

    /// Of the word that starts at `at`, inside any quoting marks. `None` in a file that the server does not have.
    pub fn place(&self, document: DocumentId, at: u32) -> Option<Place> {
        let document = self.model().document(document);
        let file = self.file(&document.path)?;
        Some(self.inside_quotes(Place { file, at }, &document.summary.text))
    }

    /// A server knows no name at its quoting marks. `text` is what the server has for the file.
    pub fn inside_quotes(&self, word: Place, text: &SourceText) -> Place {
        let rest = text.as_str().get(word.at as usize..).unwrap_or("");
        let marks = self.document(word.file).summary.frontend.words().map_or(0, |words| words.opening_quote(rest));
        Place { at: word.at + marks, ..word }
    }

    /// While the server loads, it fails with `not_ready` unless it `waits`.
    pub fn converse(&self, waits: bool) -> Result<Box<dyn Conversation + 'a>, Error> {
        self.host.converse(self.solution(&[]), waits)
    }

    /// As if these files, of any language, had these texts.
    pub fn suppose(&self, texts: &[(FilePath, Arc<SourceText>)]) -> Result<Box<dyn Conversation + 'a>, Error> {
        self.host.converse(self.solution(texts), true)
    }

    fn solution(&self, supposed: &[(FilePath, Arc<SourceText>)]) -> Solution {
        let all = &self.snapshot.set.projects;
        let model = self.model();
        let text_of = |document: &Document| match supposed.iter().find(|(path, _)| *path == document.path) {
            Some((_, text)) => text.clone(),
            None => document.summary.text.clone(),
        };
        // The server reads projects in other languages as assemblies, which the host builds again when their hash changes.
        let mut is_compiled = vec![false; all.len()];
        for reference in self.projects.iter().flat_map(|&at| self.compiled_for(at)) {
            seen_by(self.snapshot, reference).for_each(|at| is_compiled[at] = true);
        }
        let mut compiled_sources = Xxh3::new();
        for document in model.documents.iter().filter(|document| is_compiled[document.assembly.index()]) {
            compiled_sources.update(&text_of(document).hash().to_le_bytes());
        }
        let file = |&id: &DocumentId| {
            let document = model.document(id);
            let owners = copies_of(model, &document.path).map(|copy| model.document(copy).assembly.index());
            let projects = owners.filter_map(|owner| self.projects.iter().position(|&at| at == owner)).collect();
            File { path: document.path.to_string(), projects, text: text_of(document) }
        };
        let mut build = self.build.clone();
        for (path, text) in supposed {
            let bytes = Some(text.as_str().as_bytes().into());
            match build.staged.iter_mut().find(|staged| staged.path == path.as_str()) {
                Some(staged) => staged.bytes = bytes,
                None => build.staged.push(StagedSource { path: path.to_string(), bytes, joins: Vec::new() }),
            }
        }
        let references = |&at: &usize| self.compiled_for(at).map(|other| all[other].path.to_string()).collect();
        Solution {
            build,
            compiled_references: self.projects.iter().map(references).collect(),
            compiled_sources: compiled_sources.digest(),
            files: self.documents.iter().map(file).collect(),
        }
    }

    /// The projects that one sees and that the server does not load.
    fn compiled_for(&self, user: usize) -> impl Iterator<Item = usize> {
        seen_by(self.snapshot, user).filter(|other| !self.projects.contains(other))
    }
}

/// The projects whose types one can name, itself among them.
fn seen_by(snapshot: &Snapshot, user: usize) -> impl Iterator<Item = usize> {
    let sees = &snapshot.model.index.assemblies[user].sees;
    (0..snapshot.set.projects.len()).filter(move |&other| sees[other]).map(|other| snapshot.set.main_of(other))
}
