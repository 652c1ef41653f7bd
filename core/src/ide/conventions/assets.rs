//! Reads the files, other than code, that name symbols: settings, scenes and the like.
//!
//! A game's scenes can be far larger than its code, so none is loaded with the solution. A question reads those that
//! could name its symbols, a batch at a time, and keeps only those that do.

use std::sync::Arc;

use super::ALL;
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashSet, SourceText, parallel};
use crate::ide::Unread;
use crate::model::Symbol;
use crate::project::is_never_source;
use crate::vfs::{Found, Links, Pending, Poll, Vfs, Walk, all_ready};
use crate::workspace::Snapshot;

/// Files in memory at once, apart from those that are kept.
const BATCH: usize = 64;

pub struct Asset {
    pub path: FilePath,
    pub text: Arc<SourceText>,
    /// The folder in which it was looked for.
    pub root: FilePath,
}

#[derive(Default)]
pub struct Assets {
    /// Sorted by path.
    pub files: Vec<Asset>,
    pub unread: Vec<Unread>,
    /// Whether a convention wanted any. An answer then depends on the disk, even if none was found.
    pub has_looked: bool,
}

/// Which files a convention wants.
#[derive(Clone)]
pub struct Files {
    pub folder: FilePath,
    /// If set, the root is the nearest folder, from `folder` upward, that has this file.
    pub marker: Option<&'static str>,
    /// Whether to enter a folder under the root.
    pub enters: fn(relative_path: &str) -> bool,
    pub is_wanted: fn(&FilePath) -> bool,
    /// A file is kept if it has one of these, whatever the letter case. With none, all are.
    pub signs: Vec<String>,
}

struct Candidate {
    file: Found,
    root: FilePath,
    /// Of the [`Files`] that want it.
    index: usize,
}

/// It goes on where it stopped each time that the host has supplied more.
pub struct AssetReader {
    wanted: Vec<Files>,
    code_page: Option<CodePage>,
    candidates: Option<Vec<Candidate>>,
    /// How many of the candidates are done.
    read: usize,
    assets: Assets,
}

impl AssetReader {
    /// `None` stands for any symbol.
    pub fn new(snapshot: &Snapshot, symbols: Option<&[Symbol]>, code_page: Option<CodePage>) -> AssetReader {
        let wanted = Vec::from_iter(ALL.iter().flat_map(|convention| convention.files(snapshot, symbols)));
        let assets = Assets { has_looked: !wanted.is_empty(), ..Assets::default() };
        AssetReader { wanted, code_page, candidates: None, read: 0, assets }
    }

    pub fn run(&mut self, snapshot: &Snapshot, vfs: &mut Vfs) -> Poll<Assets> {
        if self.candidates.is_none() {
            let each = self.wanted.iter().enumerate().map(|(index, files)| find(snapshot, vfs, files, index));
            let mut found: Vec<Candidate> = all_ready(each)?.into_iter().flatten().collect();
            let mut seen = HashSet::default();
            found.retain(|candidate| seen.insert(candidate.file.real.clone()));
            found.sort_by(|a, b| a.file.path.cmp(&b.file.path));
            self.candidates = Some(found);
        }
        let candidates = self.candidates.as_deref().unwrap_or_default();
        for batch in candidates[self.read..].chunks(BATCH) {
            if !vfs.has_all(batch.iter().map(|candidate| &candidate.file.real)) {
                return Err(Pending);
            }
            let inputs = batch.iter().map(|it| Ok((it, vfs.take(&it.file.real)?))).collect::<Poll<Vec<_>>>()?;
            let texts = parallel::map(inputs, |(candidate, bytes)| -> Result<Option<String>, String> {
                let text = decode(bytes?, self.code_page)?.text;
                Ok(Some(text).filter(|text| has_sign(text, &self.wanted[candidate.index].signs)))
            });
            for (Candidate { file, root, .. }, text) in batch.iter().zip(texts) {
                let path = file.path.clone();
                match text {
                    Ok(Some(text)) => {
                        self.assets.files.push(Asset { path, text: SourceText::new(text).into(), root: root.clone() })
                    }
                    Ok(None) => {}
                    Err(reason) => self.assets.unread.push(Unread { path, reason }),
                }
            }
            self.read += batch.len();
        }
        Ok(std::mem::take(&mut self.assets))
    }
}

fn has_sign(text: &str, signs: &[String]) -> bool {
    let text = text.to_ascii_lowercase();
    signs.is_empty() || signs.iter().any(|sign| text.contains(&sign.to_ascii_lowercase()))
}

fn find(snapshot: &Snapshot, vfs: &mut Vfs, files: &Files, index: usize) -> Poll<Vec<Candidate>> {
    let reach = &snapshot.site.reach;
    let mut root = files.folder.clone();
    if let Some(marker) = files.marker {
        let Some(found) = vfs.find_above(&root, marker)? else { return Ok(Vec::new()) };
        root = marker.split('/').fold(found.path, |path, _| path.folder());
    }
    let Some(folder) = vfs.find_folder(&root)?.filter(|folder| reach.holds(&folder.real)) else {
        return Ok(Vec::new());
    };
    let mut walk = Walk::new(folder);
    walk.finish(vfs, Links::Follow(reach), |found| {
        if found.is_folder() {
            !is_never_source(found) && (files.enters)(found.path.under(&root).unwrap_or(""))
        } else {
            (files.is_wanted)(&found.path) && reach.may_load(found).is_ok()
        }
    })?;
    Ok(walk.files.into_iter().map(|file| Candidate { file, root: root.clone(), index }).collect())
}
