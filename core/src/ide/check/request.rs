//! What a real compiler is told, so that it builds what the snapshot holds.

use std::collections::BTreeSet;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::Snippet;
use crate::base::FilePath;
use crate::compiler::{self, Join, Request, StagedSource};
use crate::project::Project;
use crate::workspace::{Revision, Snapshot, StagedFile};

/// What a build needs to know besides the snapshot.
pub struct BuildInputs<'a> {
    /// Global MSBuild properties.
    pub properties: &'a [(String, String)],
    /// The open transaction's. The disk does not have its files yet.
    pub revision: Option<Arc<Revision>>,
}

impl BuildInputs<'_> {
    /// To build whole projects.
    pub fn request(&self, snapshot: &Snapshot, projects: &[usize]) -> Request {
        let all = &snapshot.set.projects;
        let staged = self.revision.as_ref().map_or(&[][..], |revision| &revision.files);
        let mut sources = Xxh3::new();
        for file in all.iter().flat_map(|project| &project.sources) {
            sources.update(file.path.as_str().as_bytes());
        }
        // MSBuild sees the disk, where a commit changes the list of files without changing ours.
        let added_or_deleted = staged.iter().filter(|file| file.before.is_none() || file.after.is_none()).count();
        sources.update(&(added_or_deleted as u64).to_le_bytes());
        Request {
            folder: snapshot.site.folder.to_string(),
            properties: self.properties.to_vec(),
            projects: projects.iter().map(|&at| describe(&all[at])).collect(),
            snippet: None,
            wants_info: false,
            project_folders: snapshot
                .set
                .main_projects()
                .iter()
                .map(|project| project.path.folder().to_string())
                .collect(),
            build_files: all.iter().flat_map(|project| &project.build_files).map(FilePath::to_string).collect(),
            sources: sources.digest(),
            staged: staged.iter().map(|file| stage(snapshot.set.main_projects(), file)).collect(),
        }
    }
}

fn describe(project: &Project) -> compiler::Project {
    let framework = if project.is_multi_targeted { project.framework.clone() } else { None };
    compiler::Project { path: project.path.to_string(), framework }
}

fn stage(projects: &[Project], file: &StagedFile) -> StagedSource {
    let mut joins = Vec::new();
    if file.before.is_none() {
        joins.extend(projects.iter().filter_map(|project| join(project, &file.path)));
    }
    StagedSource { path: file.path.clone(), bytes: file.after.clone(), joins }
}

/// `None` if the project does not take the new file.
fn join(project: &Project, path: &str) -> Option<Join> {
    let at = project.sources.iter().position(|it| it.path.as_str() == path)?;
    let mut later = Vec::new();
    if project.has_ordered_sources() {
        later.extend(project.sources[at + 1..].iter().map(|it| it.path.to_string()));
    }
    Some(Join { project: project.path.to_string(), later })
}

/// It is compiled against its project and not within it, so it takes the project's global usings along.
pub(super) fn describe_snippet(snapshot: &Snapshot, snippet: &Snippet) -> compiler::Snippet {
    let mut usings = BTreeSet::new();
    for document in snapshot.model.documents.iter().filter(|it| Some(it.assembly.index()) == snippet.project) {
        let summary = &document.summary;
        let all = summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        usings.extend(all.filter(|using| using.is_global).map(|using| using.span.of(summary.text.as_str())));
    }
    compiler::Snippet {
        text: snippet.summary.text.as_str().to_owned(),
        usings: Vec::from_iter(usings).join("\n"),
        has_statements: snippet.summary.statements.is_some(),
    }
}
