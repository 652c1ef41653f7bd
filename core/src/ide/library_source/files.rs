//! The assemblies, PDBs and sources that one question reads. They are kept while it waits for further ones.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::base::decode::decode;
use crate::base::{FilePath, HashMap, limits};
use crate::compiler::{CompiledType, Decompile};
use crate::lang;
use crate::metadata::Library;
use crate::metadata::pdb::{Checksum, Pdb};
use crate::project::releases;
use crate::vfs::{Found, Poll, Vfs, all_ready};
use crate::workspace::Snapshot;

/// They may form a cycle.
const MOST_FORWARDERS: usize = 8;
/// The last folders of a recorded path that are looked for within reach.
const MOST_LEVELS: usize = 32;

/// An assembly with code in it.
pub struct Binary {
    pub file: FilePath,
    pub library: Library,
    /// The error is a clause that says why there is none.
    pub pdb: Result<Pdb, String>,
}

pub struct DocumentText {
    pub text: String,
    /// `None` if the PDB embeds it.
    pub local: Option<FilePath>,
}

#[derive(Default)]
pub struct SourceFiles {
    binaries: HashMap<FilePath, Result<Arc<Binary>, String>>,
    /// By real path.
    sources: HashMap<FilePath, Vec<u8>>,
    /// By the assembly's path and the type's name.
    decompiled: HashMap<String, Result<String, String>>,
}

impl SourceFiles {
    /// The assembly that runs where code was compiled against `referenced`.
    pub(super) fn implementation(
        &mut self,
        vfs: &mut Vfs,
        snapshot: &Snapshot,
        referenced: &FilePath,
    ) -> Poll<Result<Arc<Binary>, String>> {
        let file = match releases::implementation_of(vfs, referenced)? {
            Some(file) => Some(file),
            None => vfs.find_file(referenced)?,
        };
        match file {
            Some(file) => self.binary(vfs, snapshot, &file),
            None => Ok(Err(format!("{} no longer exists", referenced.name()))),
        }
    }

    /// The assembly of an installed runtime that declares a type of the class library.
    pub(super) fn in_runtime(
        &mut self,
        vfs: &mut Vfs,
        snapshot: &Snapshot,
        framework: &str,
        library: &Library,
        ty: u32,
    ) -> Poll<Option<Arc<Binary>>> {
        let folders = releases::runtime_folders(vfs, &snapshot.site.settings, framework)?;
        let outermost = &library.types[library.enclosing(ty).last().unwrap_or(ty) as usize];
        let mut name = library.name;
        for _ in 0..MOST_FORWARDERS {
            let files = all_ready(folders.iter().map(|folder| vfs.find_file(&folder.child(&format!("{name}.dll")))))?;
            let Some(file) = files.into_iter().flatten().next() else { break };
            let Ok(binary) = self.binary(vfs, snapshot, &file)? else { break };
            match binary.library.forwards(outermost.namespace, outermost.name, outermost.arity) {
                Some(next) => name = next,
                None => return Ok(binary.library.namesake_of(library, ty).map(|_| binary.clone())),
            }
        }
        Ok(None)
    }

    fn binary(&mut self, vfs: &mut Vfs, snapshot: &Snapshot, file: &Found) -> Poll<Result<Arc<Binary>, String>> {
        if let Some(known) = self.binaries.get(&file.real) {
            return Ok(known.clone());
        }
        let reach = &snapshot.site.reach;
        let name = file.path.name();
        let unreadable = |name: &str, reason: &str| format!("{name} cannot be read: {reason}");
        if let Err(reason) = reach.may_load(file) {
            return Ok(Err(unreadable(name, reason)));
        }
        let beside = vfs.find_file(&file.path.folder().child(&format!("{}.pdb", file.path.stem())))?;
        let beside = beside.filter(|pdb| !reach.hides(pdb));
        let readable = beside.iter().filter(|pdb| reach.may_load(pdb).is_ok());
        if !vfs.has_all(readable.chain([file]).map(|it| &it.real)) {
            return Err(crate::vfs::Pending);
        }
        let bytes = vfs.take(&file.real)?.unwrap_or_default();
        let pdb = match (Pdb::read_embedded(&bytes), beside) {
            (Ok(Some(pdb)), _) => Ok(pdb),
            (Err(reason), _) => Err(unreadable(&format!("the PDB in {name}"), &reason)),
            (Ok(None), None) => Err(format!("{name} has no PDB")),
            (Ok(None), Some(beside)) => {
                let contents = match reach.may_load(&beside) {
                    Ok(()) => vfs.take(&beside.real)?,
                    Err(reason) => Err(reason.to_owned()),
                };
                match contents.and_then(|contents| Pdb::read(&contents)) {
                    Ok(pdb) if pdb.is_of(&bytes) => Ok(pdb),
                    Ok(_) => Err(format!("{} is of another build", beside.path.name())),
                    Err(reason) => Err(unreadable(beside.path.name(), &reason)),
                }
            }
        };
        let binary = match Library::read(bytes) {
            Ok(library) => Ok(Arc::new(Binary { file: file.path.clone(), library, pdb })),
            Err(reason) => Err(unreadable(name, &reason)),
        };
        self.binaries.insert(file.real.clone(), binary.clone());
        Ok(binary)
    }

    /// Of the document at that position. The error is a clause that says why it is not here.
    pub(super) fn text(
        &mut self,
        vfs: &mut Vfs,
        snapshot: &Snapshot,
        pdb: &Pdb,
        position: usize,
    ) -> Poll<Result<DocumentText, String>> {
        let document = &pdb.documents[position];
        let decoded = |bytes, local| Ok(DocumentText { text: decode(bytes, None)?.text, local });
        if document.is_embedded() {
            let text =
                pdb.source(document, &mut { limits::FILE_BYTES as usize }).and_then(|bytes| decoded(bytes, None));
            return Ok(text.map_err(|reason| format!("the source in its PDB cannot be read: {reason}")));
        }
        let files = files_like(vfs, snapshot, &document.path)?;
        if !vfs.has_all(files.iter().map(|file| &file.real).filter(|real| !self.sources.contains_key(real))) {
            return Err(crate::vfs::Pending);
        }
        for file in &files {
            if !self.sources.contains_key(&file.real) {
                self.sources.insert(file.real.clone(), vfs.take(&file.real)?.unwrap_or_default());
            }
            let bytes = &self.sources[&file.real];
            if has_checksum(bytes, document.checksum) {
                return Ok(decoded(bytes.clone(), Some(file.path.clone())));
            }
        }
        Ok(Err(match (files.first(), document.checksum) {
            (Some(file), Checksum::Sha256(_)) => {
                format!("the {} that is here differs from the one that was compiled", file.path.name())
            }
            (Some(file), _) => {
                format!("its PDB has no SHA-256 checksum to confirm the {} that is here", file.path.name())
            }
            (None, _) => "its PDB does not embed the file, and that is not within reach".to_owned(),
        }))
    }

    /// Overloads share one run.
    pub(super) fn decompiled(&mut self, decompile: &Decompile, ty: CompiledType) -> Result<String, String> {
        self.decompiled.entry(format!("{} {}", ty.assembly, ty.name)).or_insert_with(|| decompile(&ty)).clone()
    }
}

/// The path may be mapped, or of another machine, so each of its ends is looked for in each folder within reach. Nothing
/// else is looked at, whatever a PDB says.
fn files_like(vfs: &mut Vfs, snapshot: &Snapshot, recorded: &str) -> Poll<Vec<Found>> {
    let reach = &snapshot.site.reach;
    let mut candidates = Vec::new();
    if lang::is_source(&FilePath::verbatim(recorded)) {
        let ends = recorded.rmatch_indices('/').map(|(at, _)| &recorded[at + 1..]).chain([recorded]).take(MOST_LEVELS);
        for end in ends {
            candidates.extend(reach.folders().iter().map(|folder| folder.join(end)).filter(|path| reach.holds(path)));
        }
    }
    let found = all_ready(candidates.iter().rev().map(|path| vfs.find_file(path)))?;
    Ok(found.into_iter().flatten().filter(|file| reach.holds(&file.real)).collect())
}

/// Git may have changed the ends of its lines as it checked the file out.
fn has_checksum(bytes: &[u8], checksum: Checksum) -> bool {
    let has_it = |bytes: &[u8]| Checksum::Sha256(Sha256::digest(bytes).into()) == checksum;
    let with_line_feeds = || String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    has_it(bytes) || has_it(with_line_feeds().as_bytes()) || has_it(with_line_feeds().replace('\n', "\r\n").as_bytes())
}
