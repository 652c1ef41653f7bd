//! Loads a target's projects and those that they reference, resuming as the host meets needs.

use std::mem::{swap, take};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indexmap::{IndexMap, IndexSet};

use super::compilations::Compilations;
use super::msbuild::Stop;
use super::{
    Files, Problem, ProblemKind, Project, ProjectSet, Settings, Target, file_based, global_json, loose, other_kinds,
    solution,
};
use crate::base::{FilePath, HashMap};
use crate::vfs::{Differences, Found, Pending, Poll, Trace};

/// The property pass starts over after each file that it waits for. Once so many projects have stopped at what another
/// has asked for already, the rest are likely to import it too, and sit the round out.
const MOST_STALLED: usize = 2;
/// Where projects share their imports only in small groups, each group would take rounds of its own.
const MOST_SHORT_ROUNDS: usize = 24;

/// What came of evaluating one project file, and what that looked at.
struct Outcome {
    real: FilePath,
    /// The project under each of its frameworks.
    result: Result<Vec<Project>, String>,
    trace: Trace,
}

/// A project file whose evaluation has not ended, and what that has looked at so far.
struct Open {
    compilations: Compilations,
    trace: Trace,
}

impl Open {
    fn evaluate(&mut self, files: &mut Files, settings: &Settings, solution: Option<&FilePath>) -> Poll<Outcome> {
        swap(&mut self.trace, &mut files.vfs.trace);
        let evaluated = self.compilations.run(files, settings, solution);
        swap(&mut self.trace, &mut files.vfs.trace);
        let result = match evaluated {
            Err(Stop::Pending) => return Err(Pending),
            Err(Stop::Failed(reason)) => Err(reason),
            Ok(mut compilations) => {
                for project in &mut compilations {
                    project.build_files = self.trace.read.iter().cloned().collect();
                }
                Ok(compilations)
            }
        };
        Ok(Outcome { real: self.compilations.file().real.clone(), result, trace: take(&mut self.trace) })
    }
}

/// Kept from one load to the next, so that a change evaluates only the projects that it touches.
#[derive(Default)]
pub struct Evaluations {
    solution: Option<FilePath>,
    by_path: HashMap<FilePath, Arc<Outcome>>,
}

impl Evaluations {
    pub fn len(&self) -> usize {
        self.by_path.len()
    }

    pub fn untouched_by(&self, differences: &Differences) -> Evaluations {
        let mut by_path = self.by_path.clone();
        by_path.retain(|_, outcome| !outcome.trace.is_touched_by(differences));
        Evaluations { solution: self.solution.clone(), by_path }
    }
}

pub struct ProjectLoader {
    settings: Settings,
    /// The folder of the solution, or the folder that was opened.
    folder: FilePath,
    solution: Option<FilePath>,
    unbuilt: Vec<FilePath>,
    loose: Option<Found>,
    /// Paths as a solution or a reference spelled them.
    named: IndexSet<FilePath>,
    next_named: usize,
    open: IndexMap<FilePath, Option<Open>>,
    short_rounds: usize,
    earlier: Evaluations,
    outcomes: HashMap<FilePath, Arc<Outcome>>,
    projects: Vec<Project>,
    problems: Vec<Problem>,
}

impl ProjectLoader {
    /// The error is why the solution file cannot be read.
    pub fn new(
        files: &mut Files,
        target: &Target,
        folder: FilePath,
        settings: &Settings,
    ) -> Poll<Result<Self, String>> {
        let mut solution = None;
        let mut unbuilt = Vec::new();
        let mut loose = None;
        let apps = file_based::apps_beside(files, target, &folder)?;
        let named = match target {
            Target::Solution(file) => match solution::read(files, file)? {
                Ok(read) => {
                    (solution, unbuilt) = (Some(read.path), read.unbuilt);
                    read.projects
                }
                Err(reason) => return Ok(Err(format!("Solution file cannot be read: {}: {reason}", file.path))),
            },
            Target::Projects(projects) => projects.iter().map(|project| project.path.clone()).collect(),
            Target::Sources(folder) => {
                loose = Some(folder.clone());
                Vec::new()
            }
        };
        Ok(Ok(ProjectLoader {
            settings: settings.clone(),
            folder,
            solution,
            unbuilt,
            loose,
            named: named.into_iter().chain(apps).collect(),
            next_named: 0,
            open: IndexMap::new(),
            short_rounds: 0,
            earlier: Evaluations::default(),
            outcomes: HashMap::default(),
            projects: Vec::new(),
            problems: Vec::new(),
        }))
    }

    pub fn reuse(&mut self, earlier: Evaluations) {
        if earlier.solution == self.solution {
            self.earlier = earlier;
        }
    }

    /// Projects done, and known so far.
    pub fn progress(&self) -> (usize, usize) {
        let done = self.projects.iter().filter(|project| project.is_main).count();
        (done, self.named.len().max(done))
    }

    pub fn run(&mut self, files: &mut Files) -> Poll<(ProjectSet, Evaluations)> {
        let pinned_sdk = global_json::check(files, &self.folder, &self.settings);
        if let Some(folder) = &self.loose {
            self.projects = loose::load(files, folder, &self.settings, &mut self.problems)?;
            self.loose = None;
        }
        loop {
            let located = self.locate_named(files);
            let known = self.named.len();
            let evaluated = self.evaluate_open(files);
            if self.named.len() == known {
                located.and(evaluated)?;
                break;
            }
        }
        self.problems.extend(pinned_sdk?);
        Ok((self.finish(), Evaluations { solution: self.solution.clone(), by_path: take(&mut self.outcomes) }))
    }

    fn locate_named(&mut self, files: &mut Files) -> Poll<()> {
        let found: Vec<_> = self.named.iter().skip(self.next_named).map(|path| files.vfs.find(path)).collect();
        for found in found {
            let path = &self.named[self.next_named];
            let mut skip = |reason: &str| self.problems.push(Problem::new(ProblemKind::ProjectSkipped, path, reason));
            match found? {
                // A shared project's files belong to the projects that import them.
                _ if path.has_extension(&["shproj"]) => {}
                _ if other_kinds::holds_no_dotnet_code(files, path)? => {}
                None => skip("the project file does not exist"),
                Some(_) if !path.has_extension(super::READ_PROJECTS) => {
                    skip("it is not a C#, an F# or a Visual Basic project")
                }
                Some(file) => {
                    self.open.entry(file.path.clone()).or_insert_with(|| {
                        Some(Open { compilations: Compilations::new(file), trace: Trace::default() })
                    });
                }
            }
            self.next_named += 1;
        }
        Ok(())
    }

    fn evaluate_open(&mut self, files: &mut Files) -> Poll<()> {
        let mut due = Vec::from_iter(self.open.iter_mut().filter(|(_, slot)| slot.is_some()));
        let stalled = AtomicUsize::new(0);
        let is_cut_short = || self.short_rounds < MOST_SHORT_ROUNDS && stalled.load(Relaxed) >= MOST_STALLED;
        let outcomes = files.map(&mut due, |files, (path, slot)| {
            let open = slot.as_mut()?;
            if let Some(earlier) = self.earlier.by_path.get(*path)
                && earlier.real == open.compilations.file().real
            {
                return Some(earlier.clone());
            }
            if is_cut_short() && open.compilations.is_in_property_pass() {
                return None;
            }
            let needs_before = files.vfs.need_count();
            let outcome = open.evaluate(files, &self.settings, self.solution.as_ref());
            if outcome.is_err() && open.compilations.is_in_property_pass() && files.vfs.need_count() == needs_before {
                stalled.fetch_add(1, Relaxed);
            }
            outcome.ok().map(Arc::new)
        });
        self.short_rounds += usize::from(is_cut_short());
        let mut result = Ok(());
        for ((path, slot), outcome) in due.into_iter().zip(outcomes) {
            let Some(outcome) = outcome else {
                result = Err(Pending);
                continue;
            };
            match &outcome.result {
                Err(reason) => self.problems.push(Problem::new(ProblemKind::ProjectFailed, path, reason)),
                Ok(compilations) => {
                    let is_built = !self.unbuilt.iter().any(|other| other.as_str().eq_ignore_ascii_case(path.as_str()));
                    for project in compilations {
                        self.named.extend(project.references.iter().map(|reference| reference.path.clone()));
                        self.problems.extend(project.problems.iter().cloned());
                        self.projects.push(Project { is_built, ..project.clone() });
                    }
                }
            }
            self.outcomes.insert(path.clone(), outcome);
            *slot = None;
        }
        result
    }

    fn finish(&mut self) -> ProjectSet {
        let mut projects = take(&mut self.projects);
        let mut problems = take(&mut self.problems);
        projects.sort_by(|a, b| (!a.is_main, &a.path).cmp(&(!b.is_main, &b.path)));
        if let Some(wanted) = &self.settings.framework
            && !projects.iter().filter_map(|project| project.framework.as_ref()).any(|f| f.eq_ignore_ascii_case(wanted))
        {
            let reason = format!("no project targets {wanted}; each is analysed under its own frameworks");
            problems.push(
                Problem::new(ProblemKind::Warning, &self.folder, reason)
                    .with_remedy("name a framework that get_project_graph lists"),
            );
        }
        let mut set = ProjectSet { projects, problems };
        super::retarget::add_copies(&mut set);
        set
    }
}
