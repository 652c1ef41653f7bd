//! Reads and summarises the projects' source files, a batch at a time.

use std::mem::take;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Previous;
use super::libraries::LibrarySet;
use super::markup::Markup;
use super::snapshot::{Site, Snapshot, SourceFile};
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashMap, SourceText, limits, parallel};
use crate::index::{AssemblyId, Document};
use crate::project::{Problem, ProblemKind, ProjectSet};
use crate::summary::Summary;
use crate::vfs::{Pending, Poll, Vfs};

/// Small enough for steady progress, large enough to keep every core busy.
const BATCH: usize = 1024;

/// The projects that compile a file, each with its path for it.
type Users = Vec<(usize, FilePath)>;

pub struct SourceLoader {
    set: ProjectSet,
    libraries: LibrarySet,
    markup: Vec<Markup>,
    /// By real path.
    wanted: IndexMap<FilePath, Users, FxBuildHasher>,
    done: usize,
    /// Files that need not be read again.
    kept: HashMap<FilePath, SourceFile>,
    files: HashMap<FilePath, SourceFile>,
    documents: Vec<Document>,
    defines: Vec<Arc<[String]>>,
}

impl SourceLoader {
    pub fn new(
        mut set: ProjectSet,
        libraries: LibrarySet,
        markup: Vec<Markup>,
        site: &Site,
        previous: Option<Previous>,
    ) -> SourceLoader {
        let mut wanted = IndexMap::<_, Users, _>::default();
        for (index, project) in set.projects.iter().enumerate() {
            for file in project.sources.iter().chain(&project.generated) {
                match site.reach.may_load(file) {
                    Ok(()) => wanted.entry(file.real.clone()).or_default().push((index, file.path.clone())),
                    Err(reason) => set.problems.push(Problem::new(ProblemKind::FileSkipped, &file.path, reason)),
                }
            }
        }
        for users in wanted.values_mut() {
            // A link beside its target would declare everything twice in one project.
            users.dedup_by_key(|(project, _)| *project);
        }
        let mut kept = HashMap::default();
        if let Some(Previous { snapshot, changed }) = previous {
            let is_changed = |real: &FilePath| {
                let paths = wanted.get(real).into_iter().flatten().map(|(_, path)| path).chain([real]);
                paths.into_iter().any(|path| changed.iter().any(|changed| path.is_within(changed)))
            };
            kept.extend(
                snapshot
                    .files
                    .iter()
                    .filter(|(real, _)| !is_changed(real))
                    .map(|(real, file)| (real.clone(), file.clone())),
            );
        }
        let defines = set.projects.iter().map(|project| project.defines.as_slice().into()).collect();
        SourceLoader {
            set,
            libraries,
            markup,
            wanted,
            done: 0,
            kept,
            files: HashMap::default(),
            documents: Vec::new(),
            defines,
        }
    }

    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.wanted.len())
    }

    pub fn run(&mut self, site: &Site, vfs: &mut Vfs, code_page: Option<CodePage>) -> Poll<Snapshot> {
        while self.done < self.wanted.len() {
            let batch = &self.wanted[self.done..self.wanted.len().min(self.done + BATCH)];
            if !vfs.has_all(batch.keys().filter(|real| !self.kept.contains_key(real))) {
                return Err(Pending);
            }
            let mut inputs = Vec::new();
            for (real, users) in batch {
                inputs.push(match self.kept.remove(real) {
                    Some(file) => (Input::Kept(file), users),
                    None => (Input::Read(vfs.take(real)?), users),
                });
            }
            let defines = &self.defines;
            let files = parallel::map(inputs, |(input, users)| {
                let mut file = input.into_file(code_page)?;
                let summaries = file.summaries_for(users.iter().map(|(project, _)| &defines[*project]));
                Ok::<_, String>((file, summaries))
            });
            for ((real, users), outcome) in batch.iter().zip(files) {
                let path = &users[0].1;
                match outcome {
                    Err(reason) => self.set.problems.push(Problem::new(ProblemKind::FileSkipped, path, reason)),
                    Ok((file, summaries)) => {
                        self.set.problems.extend(problems_of(&file, &summaries[0], path));
                        self.documents.extend(users.iter().zip(summaries).map(|((project, path), summary)| {
                            Document {
                                is_generated: is_build_output(path, &site.folder)
                                    || self.set.projects[*project]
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
            }
            self.done += batch.len();
        }
        let (documents, files) = (take(&mut self.documents), take(&mut self.files));
        Ok(Snapshot::new(
            site.clone(),
            take(&mut self.set),
            take(&mut self.libraries),
            take(&mut self.markup),
            documents,
            files,
        ))
    }
}

enum Input {
    Kept(SourceFile),
    Read(Result<Vec<u8>, String>),
}

impl Input {
    fn into_file(self, code_page: Option<CodePage>) -> Result<SourceFile, String> {
        match self {
            Input::Kept(file) => Ok(file),
            Input::Read(bytes) => {
                let decoded = decode(bytes?, code_page)?;
                Ok(SourceFile::new(SourceText::new(decoded.text), decoded.guessed))
            }
        }
    }
}

fn is_build_output(path: &FilePath, workspace: &FilePath) -> bool {
    let is_output = |relative: &str| {
        relative.split('/').any(|name| name.eq_ignore_ascii_case("obj") || name.eq_ignore_ascii_case("bin"))
    };
    path.under(workspace).map_or_else(|| is_output(&path.relative_to(workspace)), is_output)
}

fn problems_of(file: &SourceFile, summary: &Summary, path: &FilePath) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(encoding) = file.guessed_encoding {
        let reason =
            format!("it is not valid Unicode and was read as {}; pass --encoding if that is wrong", encoding.name());
        problems.push(Problem::new(ProblemKind::Warning, path, reason));
    }
    if summary.is_unbalanced {
        let reason = "its braces do not pair up, so its declarations were read by their indentation";
        problems.push(Problem::new(ProblemKind::Warning, path, reason));
    }
    if summary.is_too_deep {
        let reason = format!("its declarations nest more than {} deep; the deeper ones are left out", limits::NESTING);
        problems.push(Problem::new(ProblemKind::FileSkipped, path, reason));
    }
    problems
}
