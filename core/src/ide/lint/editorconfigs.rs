//! Reads the `.editorconfig` files above some documents. No snapshot holds them, so each call sees the disk's.

use std::collections::BTreeSet;

use crate::base::decode::decode;
use crate::base::{FilePath, HashMap};
use crate::ide::Unread;
use crate::ide::rules::{EditorConfig, EditorConfigs};
use crate::model::index::DocumentId;
use crate::vfs::{Found, Pending, Poll, Reach, Vfs, all_ready};
use crate::workspace::Snapshot;

pub struct Read {
    pub configs: EditorConfigs,
    pub unread: Vec<Unread>,
}

pub fn read(snapshot: &Snapshot, vfs: &mut Vfs, documents: &[DocumentId]) -> Poll<Read> {
    let reach = &snapshot.site.reach;
    let nearest: BTreeSet<FilePath> = documents.iter().map(|&id| snapshot.model.document(id).path.folder()).collect();
    let folders: BTreeSet<FilePath> = nearest.iter().flat_map(FilePath::ancestors).collect();
    let files = all_ready(folders.iter().map(|folder| find_in(vfs, reach, folder)))?;

    // Links may give one file several names, and its bytes come only once.
    let readable = files.iter().flatten().filter(|file| reach.may_load(file).is_ok());
    let readable: BTreeSet<&FilePath> = readable.map(|file| &file.real).collect();
    if !vfs.has_all(readable.iter().copied()) {
        return Err(Pending);
    }
    let mut texts = HashMap::default();
    for path in readable {
        texts.insert(path, vfs.take(path)?.and_then(|bytes| Ok(decode(bytes, None)?.text)));
    }

    let mut configs = HashMap::default();
    let mut unread = Vec::new();
    for (folder, file) in folders.into_iter().zip(&files) {
        let Some(file) = file else { continue };
        match reach.may_load(file).and_then(|()| texts[&file.real].as_ref().map_err(String::as_str)) {
            Ok(text) => {
                configs.insert(folder, EditorConfig::parse(text));
            }
            Err(reason) => unread.push(Unread { path: file.path.clone(), reason: reason.to_owned() }),
        }
    }
    Ok(Read { configs: EditorConfigs(configs), unread })
}

fn find_in(vfs: &mut Vfs, reach: &Reach, folder: &FilePath) -> Poll<Option<Found>> {
    match vfs.find_folder(folder)? {
        Some(found) if reach.holds(&found.real) => vfs.find_file(&folder.child(".editorconfig")),
        _ => Ok(None),
    }
}
