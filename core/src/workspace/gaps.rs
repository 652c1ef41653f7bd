//! What a snapshot may not see of each project.

use super::Snapshot;
use crate::base::HashSet;
use crate::lang;
use crate::model::{Gaps, Meaning, Position, Scope, Ty};
use crate::project::ProblemKind;

impl Snapshot {
    /// By project.
    pub fn gaps(&self) -> Vec<Gaps> {
        let projects = &self.set.projects;
        let mut with_markup: HashSet<usize> = self.markup.iter().map(|markup| markup.project).collect();
        // Each XAML compiler adds more than the fields that we know of.
        let xaml = self.model.documents.iter().filter(|it| *it.summary.language() == lang::xaml::LANGUAGE);
        with_markup.extend(xaml.map(|document| document.assembly.index()));
        let loaded: HashSet<_> = projects.iter().map(|project| &project.path).collect();
        let skipped: Vec<_> =
            self.set.problems.iter().filter(|problem| problem.kind == ProblemKind::FileSkipped).collect();
        let past_limit = self.model.documents.iter().filter(|document| document.summary.passed_limit().is_some());
        let past_limit: HashSet<usize> = past_limit.map(|document| document.assembly.index()).collect();
        let own = projects.iter().enumerate().map(|(at, project)| match () {
            _ if past_limit.contains(&at) => Some("a file has declarations past a limit"),
            _ if self.libraries.missing_packages[at].iter().any(|name| project.may_get_names_from(name)) => {
                Some("packages are missing")
            }
            // Its targets add them during a build.
            _ if project.build_files.iter().any(|file| file.name().eq_ignore_ascii_case("Paket.Restore.targets")) => {
                Some("Paket chooses its packages")
            }
            _ if project.references.iter().any(|it| !loaded.contains(&it.path)) => {
                Some("a referenced project is not loaded")
            }
            _ if !project.problems.is_empty() => Some("its project file is evaluated only in part"),
            _ if !self.libraries.references[at].has_exact_packs => Some("its class library is not the one at hand"),
            _ if self.generated.may_lack_types(at) || with_markup.contains(&self.set.main_of(at)) => {
                Some("generators may add to it")
            }
            _ if skipped.iter().any(|problem| project.files().any(|it| it.path == problem.path)) => {
                Some("a file is not indexed")
            }
            _ if project.is_evaluated_in_part() && self.has_unknown_import(at) => {
                Some("no project file names its dependencies")
            }
            _ => None,
        });
        let own: Vec<_> = own.collect();
        let gaps = self.set.visibility().into_iter().enumerate().map(|(at, visible)| {
            let (project, names) =
                (&projects[at], own[at].or_else(|| visible.iter().find_map(|(other, _)| own[*other])));
            let references = &self.libraries.references[at];
            Gaps {
                names,
                is_past_limit: past_limit.contains(&at) || visible.iter().any(|(other, _)| past_limit.contains(other)),
                members: own[at].is_some() || self.generated.may_lack_members(at),
                is_all_generated: self.generated.is_fresh(at),
                files: project.is_evaluated_in_part(),
                has_other_library: !references.has_exact_packs || references.has_stand_ins,
                has_loose_layout: project.has_loose_layout,
            }
        });
        gaps.collect()
    }

    fn has_unknown_import(&self, project: usize) -> bool {
        let documents = self.model.documents.iter().enumerate().filter(|(_, it)| it.assembly.index() == project);
        documents.into_iter().any(|(at, document)| {
            document.summary.namespaces.iter().enumerate().any(|(level, namespace)| {
                let document = crate::model::index::DocumentId::new(at);
                let scope =
                    Scope { document, namespace: level as u32, ty: None, member: None, position: Position::Using };
                let is_unknown =
                    |target| matches!(self.model.meaning(scope, target, &mut ()), Meaning::Type(Ty::Missing(..)));
                namespace.usings.iter().any(|using| is_unknown(&using.target))
            })
        })
    }
}
