//! Reads each assembly once, a batch at a time.

use std::sync::Arc;

use super::Previous;
use crate::base::{FilePath, HashMap, HashSet, parallel};
use crate::metadata::Library;
use crate::project::{AssemblyFile, Files, Problem, ProblemKind};
use crate::vfs::{Found, Pending, Poll, all_ready};

/// Only the metadata of an assembly is kept, so this bounds how much code is in memory at once.
const BATCH: usize = 128;

pub struct ReadAssembly {
    pub library: Arc<Library>,
    pub real: FilePath,
    pub documentation: Option<FilePath>,
}

/// By real path. `None` for one that could not be read.
#[derive(Default)]
pub struct AssemblyFiles(HashMap<FilePath, Option<ReadAssembly>>);

impl AssemblyFiles {
    pub fn get(&self, file: &Found) -> Option<&ReadAssembly> {
        self.0.get(&file.real)?.as_ref()
    }

    pub fn read<'a>(
        &mut self,
        files: &mut Files,
        wanted: impl Iterator<Item = &'a AssemblyFile>,
        previous: Option<&Previous>,
        problems: &mut Vec<Problem>,
    ) -> Poll<()> {
        let mut seen = HashSet::default();
        let unread: Vec<_> =
            wanted.filter(|a| !self.0.contains_key(&a.file.real) && seen.insert(&a.file.real)).collect();
        for batch in unread.chunks(BATCH) {
            let documentation = all_ready(batch.iter().map(|assembly| documentation_of(files, &assembly.file)))?;
            let libraries = read_batch(files, batch, previous)?;
            for ((assembly, library), documentation) in batch.iter().zip(libraries).zip(documentation) {
                if let (Err(reason), false) = (&library, assembly.may_be_native) {
                    problems.push(Problem::new(ProblemKind::Warning, &assembly.file.path, reason));
                }
                let real = assembly.file.real.clone();
                let read = library.ok().map(|library| ReadAssembly { library, real, documentation });
                self.0.insert(assembly.file.real.clone(), read);
            }
        }
        Ok(())
    }
}

fn documentation_of(files: &mut Files, assembly: &Found) -> Poll<Option<FilePath>> {
    let found = files.vfs.find_file(&assembly.path.folder().child(&format!("{}.xml", assembly.path.stem())))?;
    Ok(found.filter(|file| files.reach.may_load(file).is_ok()).map(|file| file.real))
}

fn read_batch(
    files: &mut Files,
    batch: &[&AssemblyFile],
    previous: Option<&Previous>,
) -> Poll<Vec<Result<Arc<Library>, String>>> {
    let known = batch.iter().map(|AssemblyFile { file, .. }| {
        let previous = previous.filter(|previous| !previous.outdated.contains(&file.real));
        let kept = previous.and_then(|previous| previous.snapshot.libraries.files.get(file));
        match files.reach.may_load(file) {
            Ok(()) => kept.map(|kept| Ok(kept.library.clone())),
            Err(reason) => Some(Err(reason.to_owned())),
        }
    });
    let known: Vec<_> = known.collect();
    let unknown: Vec<_> =
        batch.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(a, _)| &a.file.real).collect();
    if !files.vfs.has_all(unknown.iter().copied()) {
        return Err(Pending);
    }
    let contents = all_ready(unknown.into_iter().map(|real| files.vfs.read(real)))?;
    let mut fresh = parallel::map(contents, |bytes| Library::read(bytes?).map(Arc::new)).into_iter();
    Ok(known.into_iter().filter_map(|known| known.or_else(|| fresh.next())).collect())
}
