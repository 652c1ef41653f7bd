//! Loads a target's projects and those that they reference, resuming as the host meets needs.

use indexmap::{IndexMap, IndexSet};

use super::csproj::Evaluation;
use super::msbuild::Stop;
use super::{Files, Problem, ProblemKind, Project, Settings, Target, global_json, loose, solution};
use crate::base::{FilePath, HashMap};
use crate::vfs::{Found, Pending, Poll};

#[derive(Default)]
pub struct ProjectSet {
    /// Sorted by path.
    pub projects: Vec<Project>,
    pub problems: Vec<Problem>,
}

impl ProjectSet {
    /// For each project, the others whose types it sees, with their `extern alias` names.
    pub fn visibility(&self) -> Vec<Vec<(usize, &[String])>> {
        let by_path: HashMap<_, _> = self.projects.iter().enumerate().map(|(index, p)| (&p.path, index)).collect();
        let visible_from = |(start, project): (usize, &Project)| {
            let mut seen: IndexMap<usize, &[String]> = IndexMap::from([(start, &[][..])]);
            let mut next = 0;
            while let Some((&owner, _)) = seen.get_index(next).filter(|_| next == 0 || project.sees_transitively) {
                for reference in &self.projects[owner].references {
                    let flows = reference.is_visible && (next == 0 || !reference.is_private);
                    if let Some(&index) = by_path.get(&reference.path).filter(|_| flows) {
                        seen.entry(index).or_insert(if next == 0 { &reference.aliases } else { &[] });
                    }
                }
                next += 1;
            }
            seen.into_iter().skip(1).collect()
        };
        self.projects.iter().enumerate().map(visible_from).collect()
    }
}

pub struct ProjectLoader {
    settings: Settings,
    /// The folder of the solution, or the folder that was opened.
    folder: FilePath,
    solution: Option<FilePath>,
    loose: Option<Found>,
    /// Paths as a solution or a reference spelled them.
    named: IndexSet<FilePath>,
    next_named: usize,
    open: IndexMap<FilePath, Option<Evaluation>>,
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
        let (mut solution, mut loose) = (None, None);
        let named = match target {
            Target::Solution(file) => match solution::read(files, file)? {
                Ok(read) => {
                    solution = Some(read.path);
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
            loose,
            named: named.into_iter().collect(),
            next_named: 0,
            open: IndexMap::new(),
            projects: Vec::new(),
            problems: Vec::new(),
        }))
    }

    /// Projects done, and known so far.
    pub fn progress(&self) -> (usize, usize) {
        (self.projects.len(), self.named.len().max(self.projects.len()))
    }

    pub fn run(&mut self, files: &mut Files) -> Poll<ProjectSet> {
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
        Ok(self.finish())
    }

    fn locate_named(&mut self, files: &mut Files) -> Poll<()> {
        let found: Vec<_> = self.named.iter().skip(self.next_named).map(|path| files.vfs.find(path)).collect();
        for found in found {
            let path = &self.named[self.next_named];
            let mut skip = |reason: &str| self.problems.push(Problem::new(ProblemKind::ProjectSkipped, path, reason));
            match found? {
                // A shared project's files belong to the projects that import them.
                _ if path.has_extension(&["shproj"]) => {}
                None => skip("the project file does not exist"),
                Some(_) if !path.has_extension(&["csproj"]) => skip("it is not a C# project"),
                Some(file) => {
                    self.open.entry(file.path.clone()).or_insert_with(|| Some(Evaluation::new(file)));
                }
            }
            self.next_named += 1;
        }
        Ok(())
    }

    fn evaluate_open(&mut self, files: &mut Files) -> Poll<()> {
        let mut result = Ok(());
        for (path, slot) in &mut self.open {
            let Some(evaluation) = slot else { continue };
            match evaluation.run(files, &self.settings, self.solution.as_ref()) {
                Err(Stop::Pending) => {
                    result = Err(Pending);
                    continue;
                }
                Err(Stop::Failed(reason)) => self.problems.push(Problem::new(ProblemKind::ProjectFailed, path, reason)),
                Ok((project, problems)) => {
                    self.named.extend(project.references.iter().map(|reference| reference.path.clone()));
                    self.projects.push(project);
                    self.problems.extend(problems);
                }
            }
            *slot = None;
        }
        result
    }

    fn finish(&mut self) -> ProjectSet {
        let (mut projects, mut problems) = (std::mem::take(&mut self.projects), std::mem::take(&mut self.problems));
        projects.sort_by(|a, b| a.path.cmp(&b.path));
        if let Some(wanted) = &self.settings.framework
            && !projects.iter().filter_map(|project| project.framework.as_ref()).any(|f| f.eq_ignore_ascii_case(wanted))
        {
            let reason = format!("no project targets {wanted}; each is analysed under its newest framework");
            problems.push(Problem::new(ProblemKind::Warning, &self.folder, reason));
        }
        ProjectSet { projects, problems }
    }
}
