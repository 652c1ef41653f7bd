//! Reads and summarises the projects' source files, a batch at a time.

use std::mem::take;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::generated::{self, Materials};
use super::snapshot::{Parts, Snapshot};
use super::source_file::{SourceFile, SourceFiles};
use super::{Config, Previous};
use crate::base::{FilePath, HashMap, limits, parallel};
use crate::model::index::{AssemblyId, Document};
use crate::model::summary::Summary;
use crate::project::{Problem, ProblemKind, ProjectSet};
use crate::vfs::{Pending, Poll, Vfs};

/// Small enough for steady progress, large enough to keep every core busy.
const BATCH: usize = 1024;

/// The projects that compile a file, each with its path for it.
type Users = Vec<(usize, FilePath)>;

pub struct SourceLoader {
    parts: Parts,
    materials: Arc<Materials>,
    previous: Option<Previous>,
    /// By real path.
    wanted: IndexMap<FilePath, Users, FxBuildHasher>,
    done: usize,
    files: HashMap<FilePath, SourceFile>,
    irregular: Vec<FilePath>,
    documents: Vec<Document>,
    defines: Vec<Arc<[String]>>,
}

impl SourceLoader {
    pub fn new(mut parts: Parts, materials: Arc<Materials>, previous: Option<Previous>) -> SourceLoader {
        let (mut wanted, ProjectSet { projects, problems }) = (IndexMap::<_, Users, _>::default(), &mut parts.set);
        for (index, project) in projects.iter().enumerate() {
            for file in project.files() {
                match parts.site.reach.may_load(file) {
                    Ok(()) => wanted.entry(file.real.clone()).or_default().push((index, file.path.clone())),
                    Err(reason) => problems.push(Problem::new(ProblemKind::FileSkipped, &file.path, reason)),
                }
            }
        }
        for users in wanted.values_mut() {
            // A link beside its target would declare everything twice in one project.
            users.dedup_by_key(|(project, _)| *project);
        }
        let defines = projects.iter().map(|project| project.symbols_and_options().into()).collect();
        SourceLoader {
            parts,
            materials,
            previous,
            wanted,
            done: 0,
            files: HashMap::default(),
            irregular: Vec::new(),
            documents: Vec::new(),
            defines,
        }
    }

    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.wanted.len())
    }

    pub fn run(&mut self, vfs: &mut Vfs, config: &Config) -> Poll<Snapshot> {
        let (Parts { site, set, .. }, previous, code_page) =
            (&mut self.parts, self.previous.as_ref(), config.code_page);
        while self.done < self.wanted.len() {
            let batch = &self.wanted[self.done..self.wanted.len().min(self.done + BATCH)];
            let old = |real| previous.and_then(|previous| previous.snapshot.files.get(real));
            let kept = batch.iter().map(|(real, users)| {
                old(real).filter(|_| !users.iter().any(|(_, path)| previous.is_some_and(|p| p.has_changed(path, real))))
            });
            let kept: Vec<Option<&SourceFile>> = kept.collect();
            if !vfs.has_all(batch.keys().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(real, _)| real)) {
                return Err(Pending);
            }
            let mut inputs = Vec::new();
            for ((real, users), kept) in batch.iter().zip(kept) {
                inputs.push(match kept {
                    Some(file) => (Input::Kept(file), users),
                    None => (Input::Read(vfs.take(real)?, old(real)), users),
                });
            }
            let defines = &self.defines;
            let files = parallel::map(inputs, |(input, users)| {
                let mut file = match input {
                    Input::Kept(file) => file.clone(),
                    Input::Read(bytes, old) => SourceFile::read(bytes?, code_page, old)?,
                };
                let summaries = file.summaries_for(&users[0].1, users.iter().map(|(project, _)| &defines[*project]));
                Ok::<_, String>((file, summaries))
            });
            for ((real, users), outcome) in batch.iter().zip(files) {
                let path = &users[0].1;
                let first_document = self.documents.len();
                match outcome {
                    Err(reason) => set.problems.push(Problem::new(ProblemKind::FileSkipped, path, reason)),
                    Ok((file, summaries)) => {
                        set.problems.extend(problems_of(&file, &summaries[0], path));
                        self.documents.extend(users.iter().zip(summaries).map(|((project, path), summary)| {
                            Document {
                                is_generated: is_build_output(path, &site.folder)
                                    || set.projects[*project]
                                        .generated
                                        .binary_search_by(|file| file.path.cmp(path))
                                        .is_ok(),
                                path: path.clone(),
                                assembly: AssemblyId::new(*project),
                                summary,
                            }
                        }));
                        self.files.insert(real.clone(), file);
                    }
                }
                let documents = &self.documents[first_document..];
                if documents.is_empty() || documents.iter().any(|it| it.is_generated || it.path != *real) {
                    self.irregular.push(real.clone());
                    self.irregular.extend(users.iter().map(|(_, path)| path.clone()).filter(|path| path != real));
                }
            }
            self.done += batch.len();
        }
        let documents = take(&mut self.documents);
        let (loaded, irregular) = (take(&mut self.files).into(), take(&mut self.irregular).into());
        let files = SourceFiles { loaded, edited: HashMap::default(), irregular };
        let (libraries, markup) = (self.parts.libraries.clone(), self.parts.markup.clone());
        let parts = Parts { site: self.parts.site.clone(), set: take(&mut self.parts.set), libraries, markup };
        let previous = previous.map(|previous| &*previous.snapshot);
        Ok(generated::snapshot_with(&self.materials, parts, documents, files, previous, config))
    }
}

enum Input<'a> {
    Kept(&'a SourceFile),
    /// With what it was before.
    Read(Result<Vec<u8>, String>, Option<&'a SourceFile>),
}

fn is_build_output(path: &FilePath, workspace: &FilePath) -> bool {
    let is_output = |relative: &str| {
        relative.split('/').any(|name| name.eq_ignore_ascii_case("obj") || name.eq_ignore_ascii_case("bin"))
    };
    path.under(workspace).map_or_else(|| is_output(&path.relative_to(workspace)), is_output)
}

pub fn problems_of(file: &SourceFile, summary: &Summary, path: &FilePath) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(encoding) = file.guessed_encoding {
        let reason =
            format!("it is not valid Unicode and was read as {}; pass --encoding if that is wrong", encoding.name());
        problems.push(Problem::new(ProblemKind::Warning, path, reason).with_remedy("save it as UTF-8"));
    }
    if summary.is_unbalanced {
        let reason = if crate::lang::csharp::has_csharp(summary) {
            "its braces do not pair up, so its declarations were read by their indentation"
        } else {
            "a string or a declaration in it has no end, so those after it may be misread"
        };
        problems.push(Problem::new(ProblemKind::Warning, path, reason));
    }
    if let Some(reason) = summary.frontend.unread_part(summary) {
        problems.push(Problem::new(ProblemKind::Warning, path, reason));
    }
    if summary.is_too_deep {
        let reason = format!("its declarations nest more than {} deep; the deeper ones are left out", limits::NESTING);
        problems.push(Problem::new(ProblemKind::FileSkipped, path, reason));
    } else if let Some(limit) = summary.passed_limit() {
        let reason = format!("it has {limit}, of which only the name and the modifiers are read");
        problems.push(Problem::new(ProblemKind::FileSkipped, path, reason));
    }
    problems
}
