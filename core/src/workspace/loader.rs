//! The stages of a load, each resumable while the host meets its needs. A load after a change skips what still holds.

use std::mem::take;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tracing::{Span, info_span};

use super::generated::{MaterialLoader, Materials};
use super::libraries::{LibraryLoader, LibrarySet};
use super::locate::Locator;
use super::snapshot::{Parts, Site, Snapshot};
use super::sources::SourceLoader;
use super::{Config, Previous, edits, markup};
use crate::base::FilePath;
use crate::error::{Error, Halt};
use crate::project::{
    Evaluations, FileCache, Files, MarkupFinder, Problem, ProblemKind, Project, ProjectLoader, ProjectSet, Target,
};
use crate::vfs::{Differences, Known, PathSet, Recheck, Trace, Vfs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Phase {
    /// Finding and reading the solution. Only here can a load fail.
    Solution,
    Projects,
    Sources,
}

/// How far a load has come within its phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Progress {
    pub phase: Phase,
    pub done: usize,
    pub total: usize,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress::START
    }
}

impl Progress {
    pub(crate) const START: Progress = Progress { phase: Phase::Solution, done: 0, total: 1 };

    /// Of the whole load.
    pub fn percent(self) -> u32 {
        let (from, to) = match self.phase {
            Phase::Solution => (0, 1),
            Phase::Projects => (1, 20),
            Phase::Sources => (20, 100),
        };
        from + ((to - from) as u64 * self.done as u64 / self.total.max(1) as u64) as u32
    }
}

/// A snapshot, and what it was made from.
pub struct Loaded {
    pub snapshot: Arc<Snapshot>,
    known: Known,
    basis: Arc<Basis>,
}

/// What came before the sources were read.
#[derive(Default)]
struct Basis {
    /// Of everything but the evaluation of projects.
    trace: Trace,
    evaluations: Evaluations,
    problems: Vec<Problem>,
}

enum Stage {
    Starting(Option<PathSet>),
    Comparing(Recheck, PathSet),
    Locating(Box<Locator>),
    Opening(Site, Target),
    /// With whether the workspace is a folder that has no project file.
    Projects(Site, Box<ProjectLoader>, bool),
    Libraries(Site, ProjectSet, Box<LibraryLoader>),
    Generators(Site, ProjectSet, LibrarySet, Box<MaterialLoader>),
    Markup(Site, ProjectSet, LibrarySet, MarkupFinder),
    Sources(Box<SourceLoader>, Arc<Basis>),
    /// Only these sources may have changed.
    Edits(Vec<FilePath>, Previous, Arc<Basis>),
}

impl Stage {
    fn span(&self) -> Span {
        match self {
            Stage::Starting(_) => Span::none(),
            Stage::Comparing(..) => info_span!("compare"),
            Stage::Locating(_) => info_span!("locate"),
            Stage::Opening(..) => info_span!("solution"),
            Stage::Projects(..) => info_span!("projects"),
            Stage::Libraries(..) => info_span!("libraries"),
            Stage::Generators(..) => info_span!("generators"),
            Stage::Markup(..) => info_span!("markup"),
            Stage::Sources(..) => info_span!("sources"),
            Stage::Edits(..) => info_span!("edits"),
        }
    }
}

pub struct Loader {
    stage: Stage,
    /// The stage's, for the log. It stays open while the host meets the stage's needs.
    span: Option<Span>,
    cache: FileCache,
    before: Option<Arc<Loaded>>,
    previous: Option<Previous>,
    evaluations: Evaluations,
    materials: Arc<Materials>,
}

impl Loader {
    pub fn whole() -> Loader {
        let (cache, evaluations, materials) = Default::default();
        Loader { stage: Stage::Starting(None), span: None, cache, before: None, previous: None, evaluations, materials }
    }

    pub fn after(loaded: Arc<Loaded>, changed: PathSet) -> Loader {
        Loader { stage: Stage::Starting(Some(changed)), before: Some(loaded), ..Loader::whole() }
    }

    /// Evaluates every project again, for other settings, and shares the files of `snapshot`.
    pub fn like(snapshot: Arc<Snapshot>, loaded: Option<Arc<Loaded>>) -> Loader {
        let previous =
            Previous { snapshot, changed: PathSet::default(), outdated: Default::default(), is_sibling: true };
        Loader { before: loaded, previous: Some(previous), ..Loader::whole() }
    }

    pub fn progress(&self) -> Progress {
        let (phase, (done, total)) = match &self.stage {
            Stage::Starting(_) | Stage::Comparing(..) | Stage::Locating(_) | Stage::Opening(..) => {
                return Progress::START;
            }
            Stage::Projects(_, projects, _) => (Phase::Projects, projects.progress()),
            Stage::Libraries(_, set, _) | Stage::Generators(_, set, ..) | Stage::Markup(_, set, ..) => {
                (Phase::Projects, (set.main_projects().len(), set.main_projects().len()))
            }
            Stage::Sources(sources, _) => (Phase::Sources, sources.progress()),
            Stage::Edits(files, ..) => (Phase::Sources, (0, files.len())),
        };
        Progress { phase, done, total }
    }

    pub fn run(&mut self, config: &Config, vfs: &mut Vfs) -> Result<Loaded, Halt> {
        let result = self.run_stages(config, vfs);
        if !matches!(result, Err(Halt::Pending)) {
            self.span = None;
        }
        result
    }

    fn run_stages(&mut self, config: &Config, vfs: &mut Vfs) -> Result<Loaded, Halt> {
        loop {
            self.span.get_or_insert_with(|| self.stage.span());
            let (code_page, cache) = (config.code_page, &mut self.cache);
            self.stage = match &mut self.stage {
                Stage::Starting(changed) => {
                    // Only what is asked for from here on is watched, so nothing supplied earlier may be used.
                    vfs.start_over(self.before.as_ref().map(|before| before.known.clone()).unwrap_or_default());
                    match changed.take() {
                        Some(changed) => Stage::Comparing(Recheck::new(vfs, &changed), changed),
                        None => Stage::Locating(Box::default()),
                    }
                }
                Stage::Comparing(recheck, changed) => {
                    let (differences, changed) = (recheck.run(vfs)?, take(changed));
                    match self.resume_after(differences, changed) {
                        Ok(stage) => stage,
                        Err((snapshot, basis)) => return Ok(Loaded { snapshot, known: vfs.take_known(), basis }),
                    }
                }
                Stage::Locating(locator) => {
                    let (site, target) = locator.run(config, vfs)?;
                    Stage::Opening(site, target)
                }
                Stage::Opening(site, target) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    let projects = ProjectLoader::new(&mut files, target, site.folder.clone(), &site.settings)?;
                    let mut projects = projects
                        .map_err(|cause| Error::invalid(cause, "repair the file, or open a project or a folder"))?;
                    if self.before.as_ref().is_some_and(|before| before.snapshot.site.evaluates_like(site)) {
                        projects.reuse(take(&mut self.evaluations));
                    }
                    Stage::Projects(site.clone(), projects.into(), matches!(target, Target::Sources(_)))
                }
                Stage::Projects(site, projects, is_loose) => {
                    let mut set;
                    (set, self.evaluations) = projects.run(&mut Files { vfs, reach: &site.reach, code_page, cache })?;
                    set.problems.extend(empty_folder_warning(site, &set).filter(|_| *is_loose));
                    let libraries = LibraryLoader::new(&set, &site.settings);
                    Stage::Libraries(site.clone(), set, libraries.into())
                }
                Stage::Libraries(site, set, loader) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    let libraries = loader.run(&mut files, set, &site.settings, self.previous.as_ref())?;
                    let generators = MaterialLoader::new(loader.analyzers());
                    Stage::Generators(site.clone(), take(set), libraries, generators.into())
                }
                Stage::Generators(site, set, libraries, loader) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    self.materials = loader.run(&mut files, set, &site.settings, self.previous.as_ref())?.into();
                    let finder = MarkupFinder::new(set.main_projects());
                    Stage::Markup(site.clone(), take(set), take(libraries), finder)
                }
                Stage::Markup(site, set, libraries, finder) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    let markup = markup::load(&mut files, finder, set, self.previous.as_ref())?.into();
                    let (trace, evaluations) = (take(&mut vfs.trace), take(&mut self.evaluations));
                    let basis = Basis { trace, evaluations, problems: set.problems.clone() };
                    let parts = Parts { site: site.clone(), set: take(set), libraries: take(libraries).into(), markup };
                    Stage::Sources(
                        SourceLoader::new(parts, self.materials.clone(), self.previous.take()).into(),
                        basis.into(),
                    )
                }
                Stage::Sources(sources, basis) => {
                    let snapshot = sources.run(vfs, config)?.into();
                    return Ok(Loaded { snapshot, known: vfs.take_known(), basis: basis.clone() });
                }
                Stage::Edits(files, previous, basis) => match edits::apply(&previous.snapshot, files, vfs, config)? {
                    Some(next) => {
                        return Ok(Loaded { snapshot: next.into(), known: vfs.take_known(), basis: basis.clone() });
                    }
                    None => all_sources(previous.clone(), basis.clone()),
                },
            };
            self.span = None;
        }
    }

    /// The first stage that the differences touch. The error is what still holds whole, if they touch none.
    fn resume_after(
        &mut self,
        differences: Differences,
        changed: PathSet,
    ) -> Result<Stage, (Arc<Snapshot>, Arc<Basis>)> {
        let Some(before) = &self.before else { return Ok(Stage::Locating(Box::default())) };
        let (snapshot, basis) = (before.snapshot.clone(), before.basis.clone());
        let mut holds = differences.is_empty();
        if !holds {
            self.evaluations = basis.evaluations.untouched_by(&differences);
            holds = differences.contents.is_empty()
                && self.evaluations.len() == basis.evaluations.len()
                && !basis.trace.is_touched_by(&differences);
        }
        let previous =
            Previous { snapshot: snapshot.clone(), changed, outdated: differences.contents, is_sibling: false };
        if !holds {
            self.previous = Some(previous);
            return Ok(Stage::Locating(Box::default()));
        }
        let has_changed = |project: &Project| project.files().any(|file| previous.has_changed(&file.path, &file.real));
        match edits::edited_files(&snapshot, &previous.changed) {
            Some(files) if !files.is_empty() => Ok(Stage::Edits(files, previous, basis)),
            None if snapshot.set.projects.iter().any(has_changed) => Ok(all_sources(previous, basis)),
            _ => Err((snapshot, basis)),
        }
    }
}

/// The last stage, with the projects as they were.
fn all_sources(previous: Previous, basis: Arc<Basis>) -> Stage {
    let snapshot = &previous.snapshot;
    let set = ProjectSet { projects: snapshot.set.projects.clone(), problems: basis.problems.clone() };
    let (site, libraries, markup) = (snapshot.site.clone(), snapshot.libraries.clone(), snapshot.markup.clone());
    let materials = snapshot.generated.materials.clone();
    Stage::Sources(SourceLoader::new(Parts { site, set, libraries, markup }, materials, Some(previous)).into(), basis)
}

fn empty_folder_warning(site: &Site, set: &ProjectSet) -> Option<Problem> {
    let is_empty = set.problems.is_empty() && set.projects.iter().all(|project| project.sources.is_empty());
    let reason = "it holds no C# files; pass --workspace a solution, a project or a folder of sources";
    is_empty.then(|| {
        Problem::new(ProblemKind::Warning, &site.folder, reason).with_remedy("open another folder with switch_solution")
    })
}
