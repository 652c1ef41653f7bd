//! The language server of `--trust`: what it is told about the solution, and what its answers prove.

mod identity;
mod settle;
mod signatures;
mod verdicts;
mod words;

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

pub use self::settle::settle;
pub use self::signatures::inferred_signatures;
pub use self::verdicts::{Subject, Verdict, judge};
pub use self::words::{Standing, Word, words_in};
use super::call::Context;
use super::check::build_request;
use crate::base::{FilePath, HashMap, SourceText};
use crate::compiler::{Request, StagedSource};
use crate::decl::Language;
use crate::error::{Error, ErrorCode};
use crate::ide::edit::copies_of;
use crate::language_server::{Conversation, File, LanguageServer, Place, Solution};
use crate::model::Model;
use crate::model::index::{Document, DocumentId};
use crate::workspace::Snapshot;

/// Whether the language server answers for it.
pub fn is_served(document: &Document) -> bool {
    document.summary.language() == Language::FSharp
}

/// For an answer that the language server could have improved. Without `--trust` none was expected.
pub fn note(error: &Error) -> Option<String> {
    (error.code != ErrorCode::Untrusted)
        .then(|| format!("... [built-in answer for F#: {}; {}]", error.cause, error.next))
}

pub fn no_server() -> Error {
    let cause = "this needs fsautocomplete, which only the native binary can start, and not under --sandbox";
    Error::new(ErrorCode::Unavailable, cause, "run the native binary with --trust")
}

pub struct Consultant<'a> {
    server: &'a dyn LanguageServer,
    pub snapshot: &'a Snapshot,
    build: Request,
    /// The projects that it serves.
    projects: Vec<usize>,
    /// One for each of the server's files, in their order.
    documents: Vec<DocumentId>,
    files: HashMap<&'a FilePath, usize>,
}

impl<'a> Consultant<'a> {
    /// `None` in a host that has no language server. Nothing starts before [`Consultant::converse`].
    pub fn of(context: &Context<'a>) -> Option<Consultant<'a>> {
        let (server, snapshot) = (context.language_server()?, &*context.view.snapshot);
        let (all, model) = (&snapshot.set.projects, &snapshot.model);
        let is_fsharp = |&at: &usize| Language::of(&all[at].path) == Some(Language::FSharp);
        let mut projects = Vec::from_iter((0..all.len()).filter(is_fsharp));
        // A project sees all that its references see, and itself besides.
        projects.sort_by_cached_key(|&at| {
            model.index.assemblies[at].sees[..all.len()].iter().filter(|sees| **sees).count()
        });
        let (mut documents, mut files) = (Vec::new(), HashMap::default());
        for source in projects.iter().flat_map(|&at| &all[at].sources) {
            let found = copies_of(model, &source.path).find(|&id| is_served(model.document(id)));
            if let Some(id) = found.filter(|_| !files.contains_key(&source.path)) {
                files.insert(&source.path, documents.len());
                documents.push(id);
            }
        }
        Some(Consultant { server, snapshot, build: build_request(context, &projects), projects, documents, files })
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

    /// Inside any backticks.
    pub fn place(&self, document: DocumentId, at: u32) -> Option<Place> {
        let document = self.model().document(document);
        let is_quoted = document.summary.text.as_str().get(at as usize..)?.starts_with("``");
        Some(Place { file: self.file(&document.path)?, at: at + if is_quoted { 2 } else { 0 } })
    }

    pub fn converse(&self, waits: bool) -> Result<Box<dyn Conversation + 'a>, Error> {
        self.server.converse(self.solution(&[]), waits)
    }

    /// As if these files, of any language, had these texts.
    pub fn suppose(&self, texts: &[(FilePath, Arc<SourceText>)]) -> Result<Box<dyn Conversation + 'a>, Error> {
        self.server.converse(self.solution(texts), true)
    }

    fn solution(&self, supposed: &[(FilePath, Arc<SourceText>)]) -> Solution {
        let (all, model) = (&self.snapshot.set.projects, self.model());
        let text_of = |document: &Document| {
            supposed.iter().find(|(path, _)| *path == document.path).map_or(&document.summary.text, |it| &it.1).clone()
        };
        let seen_by = |user: usize| (0..all.len()).filter(move |&other| model.index.assemblies[user].sees[other]);
        let compiled_for = |user: usize| seen_by(user).filter(|other| !self.projects.contains(other));
        let mut is_compiled = vec![false; all.len()];
        self.projects.iter().flat_map(|&at| compiled_for(at)).flat_map(seen_by).for_each(|at| is_compiled[at] = true);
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
        let references = |&at: &usize| compiled_for(at).map(|other| all[other].path.to_string()).collect();
        Solution {
            build,
            compiled_references: self.projects.iter().map(references).collect(),
            compiled_sources: compiled_sources.digest(),
            files: self.documents.iter().map(file).collect(),
        }
    }
}
