//! Whether a project is as its last build found it. `core` has no clock, so this compares contents: the checksum of each
//! source, the effect of the preprocessor symbols, and the references.

use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::materials::{LastBuild, Materials};
use crate::base::decode::{Decoded, Scheme};
use crate::base::encode::encode;
use crate::base::{FilePath, HashSet, parallel};
use crate::lang::csharp::syntax::inactive_spans;
use crate::metadata::pdb::{self, Checksum};
use crate::model::index::Document;
use crate::project::is_boilerplate;
use crate::workspace::snapshot::Parts;
use crate::workspace::source_file::SourceFiles;

/// How a text lies on disk. Few projects need checksums, so the bytes are made again on demand.
pub struct SavedForm {
    scheme: Scheme,
    has_mark: bool,
    checksum: OnceLock<pdb::Sha256>,
}

impl SavedForm {
    pub fn of(decoded: &Decoded) -> SavedForm {
        SavedForm { scheme: decoded.scheme, has_mark: decoded.mark > 0, checksum: OnceLock::new() }
    }

    /// Damaged bytes do not come back, so such a file always counts as changed.
    fn checksum(&self, text: &str) -> pdb::Sha256 {
        *self.checksum.get_or_init(|| {
            let mut bytes = Vec::new();
            if self.has_mark {
                encode("\u{FEFF}", self.scheme, &mut bytes).ok();
            }
            encode(text, self.scheme, &mut bytes).ok();
            Sha256::digest(bytes).into()
        })
    }
}

/// How one project differs from what its last build compiled.
#[derive(Clone, Default)]
pub struct Changes {
    /// The first difference. `None` if there is none.
    pub cause: Option<String>,
    /// The sources that are new or have changed.
    pub sources: Vec<FilePath>,
}

pub struct Comparer<'a> {
    pub materials: &'a Materials,
    pub parts: &'a Parts,
    pub documents: &'a [Document],
    pub files: &'a SourceFiles,
    /// By project, what it sees. Filled on first use, as is the next.
    pub visibility: OnceLock<Vec<Vec<usize>>>,
    pub own_changes: Vec<OnceLock<Changes>>,
}

impl Comparer<'_> {
    /// With those of the projects that it sees, and of its generators' projects.
    pub fn changes(&self, project: usize) -> Changes {
        let projects = &self.parts.set.projects;
        let mut changes = self.own_changes(project).clone();
        let own = &self.materials.projects[project];
        for &other in self.visible(project) {
            let name = &projects[other].assembly_name;
            let theirs = self.own_changes(other);
            changes.sources.extend(theirs.sources.iter().cloned());
            let mut references = own.build.iter().flat_map(|build| &build.record.references);
            let recorded = references.find(|it| is_file_of(&it.file_name, name));
            let ids = &self.materials.projects[other].module_ids;
            let cause = match recorded {
                None if own.build.iter().all(|build| build.record.references.is_empty()) => theirs.cause.clone(),
                None => Some(format!("it has come to reference {name}")),
                Some(it) if !ids.is_empty() && !ids.contains(&it.module_id) => Some(format!("{name} was built again")),
                Some(_) => theirs.cause.clone(),
            };
            changes.cause = changes.cause.or(cause);
        }
        for &generator in &own.analyzer_projects {
            changes.cause = changes.cause.or_else(|| self.own_changes(generator).cause.clone());
        }
        changes
    }

    pub fn visible(&self, project: usize) -> &[usize] {
        let ids = |visible: Vec<(usize, _)>| visible.into_iter().map(|(other, _)| other).collect();
        &self.visibility.get_or_init(|| self.parts.set.visibility().into_iter().map(ids).collect())[project]
    }

    fn own_changes(&self, project: usize) -> &Changes {
        self.own_changes[project].get_or_init(|| match &self.materials.projects[project].build {
            Some(build) => self.compare(project, build),
            // Nothing records the sources of other languages. That it was built again still shows.
            None if self.parts.set.projects[project].has_ordered_sources() => Changes::default(),
            None => {
                let project = &self.parts.set.projects[project];
                let sources = project.sources.iter().map(|file| file.path.clone()).collect();
                Changes { cause: Some(format!("{} has no PDB to compare with", project.name)), sources }
            }
        })
    }

    /// The recorded paths may be mapped or of another machine, so a source goes by its name and its checksum.
    fn compare(&self, at: usize, build: &LastBuild) -> Changes {
        let project = &self.parts.set.projects[at];
        let mut recorded = HashSet::default();
        for (position, document) in build.record.documents.iter().enumerate() {
            let name = document.path.rsplit('/').next().unwrap_or("").to_lowercase();
            if name.ends_with(".cs") && !build.outputs.contains_key(&position) {
                match document.checksum {
                    Checksum::Sha256(checksum) => drop(recorded.insert((name, checksum))),
                    Checksum::Absent => {}
                    Checksum::OtherAlgorithm => {
                        let sources = project.sources.iter().map(|file| file.path.clone()).collect();
                        return Changes { cause: Some("its checksums are not SHA-256".to_owned()), sources };
                    }
                }
            }
        }
        let present = parallel::map(project.sources.iter().collect(), |source| {
            let file = self.files.get(&source.real);
            (source.path.name().to_lowercase(), file.map_or([0; 32], |it| it.saved.checksum(it.text.as_str())))
        });
        let mut changes = Changes::default();
        for (source, key) in project.sources.iter().zip(&present) {
            if !recorded.contains(key) {
                changes.sources.push(source.path.clone());
            }
        }
        if let Some(defines) = &build.record.defines {
            let own = self.documents.iter().filter(|it| it.assembly.index() == at && !it.is_generated);
            for document in own.filter(|document| document.summary.has_conditionals) {
                if inactive_spans(document.summary.text.as_str(), defines) != *document.summary.inactive {
                    changes.sources.push(document.path.clone());
                }
            }
        }
        changes.cause = changes.sources.first().map(|path| format!("{} has changed", path.name()));

        // What the build itself wrote is no source of ours.
        let left: HashSet<String> = project.generated.iter().map(|file| file.path.name().to_lowercase()).collect();
        let boilerplate = build.record.documents.iter().filter(|it| is_boilerplate(&it.path));
        let boilerplate: Vec<String> = boilerplate.map(|it| it.path.to_lowercase()).collect();
        present.iter().for_each(|key| _ = recorded.remove(key));
        let names = recorded.into_iter().map(|(name, _)| name);
        let gone = names
            .filter(|name| !left.contains(name) && !boilerplate.iter().any(|path| path.ends_with(&format!("/{name}"))));
        changes.cause = changes.cause.or(gone.min().map(|name| format!("{name} is gone")));
        changes.cause = changes.cause.or_else(|| self.new_library(at, build));
        changes
    }

    fn new_library(&self, project: usize, build: &LastBuild) -> Option<String> {
        let libraries = &self.parts.libraries;
        let references = &build.record.references;
        let mut seen = libraries.references[project]
            .visible
            .iter()
            .map(|&at| &libraries.all[at])
            .filter(|it| !it.is_class_library);
        let new = seen.find(|it| !references.iter().any(|known| is_file_of(&known.file_name, &it.library.name)))?;
        (!references.is_empty()).then(|| format!("it has come to reference {}", new.library.name))
    }
}

fn is_file_of(file_name: &str, assembly: &str) -> bool {
    file_name.rsplit_once('.').is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(assembly))
}
