//! The compilations of a workspace, and which of them sees which.

use indexmap::IndexMap;

use super::framework;
use super::retarget::substituted;
use super::{Problem, Project, ProjectReference};
use crate::base::{FilePath, HashMap};

#[derive(Clone, Default)]
pub struct ProjectSet {
    /// Each project under its main framework, sorted by path. Then, likewise, each under its further ones. Then
    /// the retargeted copies.
    pub projects: Vec<Project>,
    pub problems: Vec<Problem>,
}

impl ProjectSet {
    /// One for each project.
    pub fn main_projects(&self) -> &[Project] {
        &self.projects[..self.projects.partition_point(|project| project.is_main)]
    }

    /// The index of the same project under its main framework.
    pub fn main_of(&self, compilation: usize) -> usize {
        let project = &self.projects[compilation];
        if project.is_main {
            return compilation;
        }
        self.main_projects().partition_point(|main| main.path < project.path)
    }

    /// For each compilation, the others whose types it sees, with their `extern alias` names.
    pub fn visibility(&self) -> Vec<Vec<(usize, &[String])>> {
        let mut by_path: HashMap<&FilePath, Vec<usize>> = HashMap::default();
        for (index, project) in self.projects.iter().enumerate().filter(|(_, project)| project.original.is_none()) {
            by_path.entry(&project.path).or_default().push(index);
        }
        (0..self.projects.len()).map(|start| self.visible_from(start, &by_path)).collect()
    }

    fn visible_from(&self, start: usize, by_path: &HashMap<&FilePath, Vec<usize>>) -> Vec<(usize, &[String])> {
        let user = &self.projects[start];
        // By the main compilation, since a project is referenced under one framework only.
        let mut seen = IndexMap::from([(self.main_of(start), (start, &[][..]))]);
        let mut next = 0;
        while let Some((_, &(owner, _))) = seen.get_index(next) {
            let is_direct = next == 0;
            for reference in &self.projects[owner].references {
                let flows = reference.is_visible && (is_direct || !reference.is_private);
                if flows && let Some(choices) = by_path.get(&reference.path) {
                    let aliases = if is_direct { &reference.aliases[..] } else { &[] };
                    seen.entry(choices[0]).or_insert_with(|| (self.chosen_by(user, reference, choices), aliases));
                }
            }
            if !user.sees_transitively {
                break;
            }
            next += 1;
        }
        seen.into_values().skip(1).map(|(other, aliases)| (substituted(&user.substitutes, other), aliases)).collect()
    }

    /// Among a project's compilations, that of the framework nearest to the user's. Where none fits, the build fails,
    /// and the main one serves.
    fn chosen_by(&self, user: &Project, reference: &ProjectReference, choices: &[usize]) -> usize {
        if let [only] = choices {
            return *only;
        }
        let wanted = reference.framework.as_deref().or(user.framework.as_deref()).unwrap_or(framework::NEWEST);
        let with_framework = |&at: &usize| Some((self.projects[at].framework.as_deref()?, at));
        framework::nearest(wanted, choices.iter().filter_map(with_framework)).unwrap_or(choices[0])
    }
}
