//! Reads the `.editorconfig` files above some documents. No snapshot holds them, so each call sees the disk's.

use std::collections::BTreeSet;

use crate::base::{FilePath, HashMap, decode};
use crate::error::Halt;
use crate::ide::rules::{EditorConfig, EditorConfigs};
use crate::model::index::DocumentId;
use crate::tools::call::Context;
use crate::vfs::{Found, Pending, Poll, Reach, Vfs, all_ready};

/// Also gives each file that could not be read, with the reason.
pub fn read(context: &mut Context, documents: &[DocumentId]) -> Result<(EditorConfigs, Vec<String>), Halt> {
    let (model, view, vfs) = (context.model(), context.view, &mut *context.vfs);
    let reach = &view.snapshot.site.reach;
    let nearest: BTreeSet<FilePath> = documents.iter().map(|&id| model.document(id).path.folder()).collect();
    let folders: BTreeSet<FilePath> = nearest.iter().flat_map(FilePath::ancestors).collect();
    let found = all_ready(folders.iter().map(|folder| find_in(vfs, reach, folder)))?;
    let files: Vec<_> = folders.into_iter().zip(found).filter_map(|(folder, file)| Some((folder, file?))).collect();
    let readable: BTreeSet<&FilePath> =
        files.iter().filter(|(_, file)| reach.may_load(file).is_ok()).map(|(_, file)| &file.real).collect();
    if !vfs.has_all(readable.iter().copied()) {
        return Err(Pending.into());
    }
    // Links may give one file several names, and its bytes come only once.
    let mut texts = HashMap::default();
    for path in readable {
        texts.insert(path, vfs.take(path)?.and_then(|bytes| Ok(decode::decode(bytes, None)?.text)));
    }
    let (mut configs, mut unread) = (HashMap::default(), Vec::new());
    for (folder, file) in &files {
        match reach.may_load(file).and_then(|()| texts[&file.real].as_ref().map_err(String::as_str)) {
            Ok(text) => drop(configs.insert(folder.clone(), EditorConfig::parse(text))),
            Err(reason) => unread.push(format!("{}: {reason}", file.path.relative_to(&view.base))),
        }
    }
    Ok((EditorConfigs(configs), unread))
}

fn find_in(vfs: &mut Vfs, reach: &Reach, folder: &FilePath) -> Poll<Option<Found>> {
    match vfs.find_folder(folder)? {
        Some(found) if reach.holds(&found.real) => vfs.find_file(&folder.child(".editorconfig")),
        _ => Ok(None),
    }
}
