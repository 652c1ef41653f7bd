//! The solution under its other configurations, whose code an edit has to reach too. Likewise under the frameworks
//! that `--framework` has left out.

use std::sync::Arc;

use indexmap::IndexSet;

use super::generated::Generated;
use super::loader::Loader;
use super::{Config, Digest, Snapshot, Workspace};
use crate::base::{FilePath, HashSet, SourceText, parallel};
use crate::error::Halt;
use crate::lang;
use crate::model::index::{AssemblyId, Document};
use crate::model::{Bindings, Gaps, Model, copies_of};
use crate::project::Project;
use crate::vfs::Vfs;

/// The solution under one configuration.
pub trait Build: Sync {
    fn label(&self) -> &str;
    fn model(&self) -> &Model;
    fn bindings(&self) -> &Bindings;
    /// By project.
    fn gaps(&self) -> Vec<Gaps>;
    fn generated(&self) -> &Generated;
    /// Whether the compilation treats the C# warning of this number as an error.
    fn is_error(&self, compilation: AssemblyId, warning: u32) -> bool;
    fn edited(&self, texts: &[NewText]) -> (Model, Bindings);
    fn project(&self, compilation: AssemblyId) -> &Project;
    /// A build that nobody makes, in which one compilation has other preprocessor symbols.
    fn supposing(&self, label: String, compilation: AssemblyId, defines: Vec<String>) -> Variant;
}

pub struct NewText {
    pub path: FilePath,
    /// `None` removes the file.
    pub text: Option<Arc<SourceText>>,
    /// If no project compiles `path` yet, those that compile this file do, or the project whose file this is.
    pub like: FilePath,
    /// For a file that names its class: the path that it will have. It keeps its place, and so every id stays.
    pub renamed_to: Option<FilePath>,
}

pub struct Variant {
    /// Empty for the one that answers questions.
    label: String,
    snapshot: Arc<Snapshot>,
    supposition: Option<Box<Supposition>>,
}

struct Supposition {
    compilation: AssemblyId,
    defines: Vec<String>,
    model: Model,
    bindings: Bindings,
}

/// Loads them one after another, resuming as the host meets needs.
pub struct Variants {
    loaded: Vec<Variant>,
    waiting: Vec<(String, Config)>,
    loader: Option<Loader>,
}

impl Variant {
    pub fn main(snapshot: &Arc<Snapshot>) -> Variant {
        Variant { label: String::new(), snapshot: snapshot.clone(), supposition: None }
    }

    fn compiles_the_same(&self, other: &Snapshot) -> bool {
        let same = |(a, b): (&Document, &Document)| {
            (&a.path, a.assembly, &a.summary.inactive) == (&b.path, b.assembly, &b.summary.inactive)
                && (!a.is_generated || a.summary.text.as_str() == b.summary.text.as_str())
        };
        let (these, those) = (&self.snapshot.model.documents, &other.model.documents);
        these.len() == those.len() && these.iter().zip(those.iter()).all(same)
    }
}

impl Variants {
    pub fn new(config: &Config, snapshot: &Arc<Snapshot>) -> Variants {
        let projects = &snapshot.set.projects;
        let own = config.settings.configuration();
        let named = projects.iter().flat_map(|project| &project.configurations).map(String::as_str);
        let configurations: IndexSet<&str> = [own, "Debug", "Release"].into_iter().chain(named).collect();
        let compilations: usize = snapshot.set.main_projects().iter().map(|it| it.frameworks.len().max(1)).sum();
        let has_all_frameworks = projects.iter().filter(|it| it.original.is_none()).count() >= compilations;
        let mut waiting = Vec::new();
        for configuration in configurations.into_iter().filter(|&it| it != own || !has_all_frameworks).rev() {
            let mut config = config.clone();
            config.path = Some(snapshot.site.path.clone());
            config.settings.set("Configuration", configuration);
            if !has_all_frameworks {
                config.settings.framework = None;
            }
            waiting.push((configuration.to_owned(), config));
        }
        Variants { loaded: vec![Variant::main(snapshot)], waiting, loader: None }
    }

    /// Of those that are loaded, without the main one.
    pub fn digests(&self) -> Vec<Digest> {
        self.loaded[1..].iter().map(|variant| Digest::of_code(&variant.snapshot)).collect()
    }

    /// The main one, then each that compiles other code than those before it.
    pub fn load(&mut self, workspace: &Workspace, vfs: &mut Vfs) -> Result<Vec<&dyn Build>, Halt> {
        while let Some((label, config)) = self.waiting.last() {
            let loader = self.loader.get_or_insert_with(|| workspace.loader_like(&self.loaded[0].snapshot));
            let snapshot = loader.run(config, vfs)?.snapshot;
            if !self.loaded.iter().any(|known| known.compiles_the_same(&snapshot)) {
                self.loaded.push(Variant { label: label.clone(), snapshot, supposition: None });
            }
            self.waiting.pop();
            self.loader = None;
        }
        Ok(self.builds())
    }

    /// Those that are loaded.
    pub fn builds(&self) -> Vec<&dyn Build> {
        self.loaded.iter().map(|variant| variant as &dyn Build).collect()
    }
}

impl Build for Variant {
    fn label(&self) -> &str {
        &self.label
    }

    fn model(&self) -> &Model {
        self.supposition.as_ref().map_or(&self.snapshot.model, |it| &it.model)
    }

    fn bindings(&self) -> &Bindings {
        self.supposition.as_ref().map_or(&self.snapshot.bindings, |it| &it.bindings)
    }

    fn gaps(&self) -> Vec<Gaps> {
        self.snapshot.gaps()
    }

    fn generated(&self) -> &Generated {
        &self.snapshot.generated
    }

    fn is_error(&self, compilation: AssemblyId, warning: u32) -> bool {
        self.snapshot
            .set
            .projects
            .get(compilation.index())
            .is_some_and(|it| it.options.treats_as_error(&format!("CS{warning:04}")))
    }

    fn edited(&self, texts: &[NewText]) -> (Model, Bindings) {
        let (snapshot, model) = (&self.snapshot, self.model());
        let mut wanted: Vec<(&NewText, AssemblyId, &Arc<SourceText>)> = Vec::new();
        for new @ NewText { path, text, like, .. } in texts {
            let Some(text) = text else { continue };
            let is_compiled = copies_of(model, path).next().is_some();
            for compilation in snapshot.compilations_of(if is_compiled { path } else { like }) {
                wanted.push((new, compilation, text));
            }
        }
        let mut documents = parallel::map(wanted, |(NewText { path, renamed_to, .. }, assembly, text)| {
            let summary = match &self.supposition {
                Some(it) if it.compilation == assembly && is_plain_source(path) => {
                    lang::summarize(path, text.clone(), &it.defines).into()
                }
                _ => snapshot.summary_in(assembly.index(), renamed_to.as_ref().unwrap_or(path), text.clone()),
            };
            Document { path: path.clone(), assembly, summary, is_generated: snapshot.generated.maker(path).is_some() }
        });
        let replaced: HashSet<_> = texts.iter().map(|text| &text.path).collect();
        documents.extend(model.documents.iter().filter(|document| !replaced.contains(&document.path)).cloned());
        documents.sort_by(|a, b| (&a.path, a.assembly).cmp(&(&b.path, b.assembly)));
        snapshot.with_documents(documents)
    }

    fn project(&self, compilation: AssemblyId) -> &Project {
        self.snapshot.project(compilation)
    }

    fn supposing(&self, label: String, compilation: AssemblyId, defines: Vec<String>) -> Variant {
        let documents = parallel::map(self.snapshot.model.documents.iter().cloned().collect(), |mut document| {
            if document.assembly == compilation && document.summary.has_conditionals && is_plain_source(&document.path)
            {
                let summary = lang::summarize(&document.path, document.summary.text.clone(), &defines);
                if summary.inactive != document.summary.inactive {
                    document.summary = summary.into();
                }
            }
            document
        });
        let (model, bindings) = self.snapshot.with_documents(documents);
        let supposition = Some(Supposition { compilation, defines, model, bindings }.into());
        Variant { label, snapshot: self.snapshot.clone(), supposition }
    }
}

/// The summary of markup depends on its project too.
fn is_plain_source(path: &FilePath) -> bool {
    lang::language_of(path).is_some_and(|language| language.embeds.is_none())
}
