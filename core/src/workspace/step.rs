//! What a transaction remembers of each step, so that a commit can tell whether the step still holds.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

use super::{Promise, Snapshot, Workspace};
use crate::base::FilePath;

pub struct StepRecord {
    /// With `arguments`, the call that staged it.
    pub tool: &'static str,
    pub arguments: Value,
    pub workspace: Arc<Workspace>,
    /// What the paths among the arguments were relative to.
    pub base: FilePath,
    pub promise: Promise,
    /// Of the snapshot that it was planned on.
    pub digest: Digest,
    /// Of the other frameworks and configurations, if its planner read them.
    pub variant_digests: Option<Vec<Digest>>,
    /// Of the snapshot that followed from it. If the next step starts from another, the files changed in between.
    pub digest_after: OnceLock<Digest>,
    /// The snapshot that it was planned on. It is large, so it is kept only by a host that can commit, and only for
    /// the first step after each change to the files.
    pub snapshot: Option<Arc<Snapshot>>,
}

/// Equal for two snapshots of one process only if an edit means the same in both. A snapshot's token covers less, so
/// that it is the same in every host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(u64);

impl Digest {
    pub fn of_code(snapshot: &Snapshot) -> Digest {
        let mut hasher = Xxh3::new();
        snapshot.fingerprint().hash(&mut hasher);
        snapshot.set.problems.hash(&mut hasher);
        for document in snapshot.model.documents.iter() {
            (document.assembly.index(), document.is_generated).hash(&mut hasher);
        }
        for project in &snapshot.set.projects {
            (&project.path, &project.assembly_name, &project.friends, project.language_version).hash(&mut hasher);
            (&project.framework, &project.frameworks, &project.configurations).hash(&mut hasher);
            (project.sees_transitively, project.is_built).hash(&mut hasher);
            format!("{:?} {:?}", project.references, project.packages).hash(&mut hasher);
            // The order of its files decides what a name means in some languages.
            for source in &project.sources {
                source.path.hash(&mut hasher);
            }
        }
        snapshot.libraries.references.hash(&mut hasher);
        Digest(hasher.finish())
    }

    /// An assembly can be built again under the same version. A load shares those whose bytes have not changed, so
    /// their addresses tell them apart.
    pub fn with_libraries(snapshot: &Snapshot) -> Digest {
        let mut hasher = Xxh3::new();
        Digest::of_code(snapshot).0.hash(&mut hasher);
        for loaded in &snapshot.libraries.all {
            Arc::as_ptr(&loaded.library).hash(&mut hasher);
        }
        Digest(hasher.finish())
    }
}
