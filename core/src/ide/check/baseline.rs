//! The sources as a git revision has them, where they differ from the snapshot's.

use std::sync::Arc;

use crate::base::decode::decode;
use crate::base::{FilePath, SourceText, lock, parallel};
use crate::error::Error;
use crate::history::History;
use crate::ide::revision::Listing;
use crate::lang::language_of;
use crate::model::copies_of;
use crate::vfs::{Poll, Vfs, all_ready};
use crate::workspace::{NewText, Snapshot, Workspace};

pub struct Baseline {
    pub revision: String,
    /// What turns the snapshot into the revision. A file that is new has no text there.
    pub texts: Vec<NewText>,
    /// A project file or one that it imports, if any differs. We cannot evaluate the revision's.
    pub changed_build_file: Option<FilePath>,
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    workspace: &'a Workspace,
    history: &'a dyn History,
}

impl Baseline {
    pub fn read(
        snapshot: &Snapshot,
        workspace: &Workspace,
        vfs: &mut Vfs,
        history: &dyn History,
        listing: &Listing,
    ) -> Poll<Result<Baseline, Error>> {
        let reader = Reader { snapshot, workspace, history };
        // A source that no project has now was deleted, unless it is still on disk and merely left out.
        let projects = snapshot.set.main_projects();
        let is_in_project = |path: &FilePath| projects.iter().any(|project| path.is_within(&project.path.folder()));
        let is_unknown = |path: &&FilePath| {
            language_of(path).is_some() && copies_of(&snapshot.model, path).next().is_none() && is_in_project(path)
        };
        let unknown = Vec::from_iter(listing.ids.keys().filter(is_unknown));
        let found = all_ready(unknown.iter().map(|path| vfs.find_file(path)))?;
        let mut build_files = Vec::from_iter(
            projects.iter().flat_map(|it| &it.build_files).filter(|path| listing.ids.contains_key(path)),
        );
        build_files.sort();
        build_files.dedup();
        let contents = all_ready(build_files.iter().map(|path| vfs.read(path)))?;
        let deleted =
            Vec::from_iter(unknown.into_iter().zip(found).filter(|(_, found)| found.is_none()).map(|(path, _)| path));
        let hashes = contents.into_iter().map(|bytes| bytes.map_or(0, |bytes| reader.text_of(bytes).hash()));
        Ok(reader.compare(listing, &deleted, &Vec::from_iter(build_files.into_iter().zip(hashes))))
    }
}

impl Reader<'_> {
    fn text_of(&self, bytes: Vec<u8>) -> SourceText {
        SourceText::new(decode(bytes, self.workspace.config.code_page).map(|decoded| decoded.text).unwrap_or_default())
    }

    fn texts(&self, ids: &[&str]) -> Result<Vec<SourceText>, Error> {
        Ok(self
            .history
            .read(self.snapshot.site.folder.as_str(), ids)?
            .into_iter()
            .map(|bytes| self.text_of(bytes))
            .collect())
    }

    /// Most files are as the revision has them. Telling that from their text spares reading all of its objects.
    fn recognise(&self, listing: &Listing, files: &[(&FilePath, &SourceText)]) {
        let mut unseen = Vec::from_iter(files.iter().filter_map(|(path, text)| Some((listing.ids.get(*path)?, *text))));
        let known = &self.workspace.versioned_hashes;
        unseen.retain(|(id, _)| !lock(known).contains_key(*id));
        let history = self.history;
        let recognised = parallel::map(unseen, |(id, text)| {
            if history.is_id_of(id, text.as_str()) { Some((id.clone(), [text.hash(); 2])) } else { None }
        });
        lock(known).extend(recognised.into_iter().flatten());
    }

    /// Those of the files, each with the hash of its text, that the revision has otherwise. Git may change the ends of
    /// lines as it checks a file out, so those do not count.
    fn differing<'p>(&self, listing: &Listing, files: &[(&'p FilePath, u64)]) -> Result<Vec<&'p FilePath>, Error> {
        /// How many are held in memory at once.
        const BATCH: usize = 256;
        let mut known = lock(&self.workspace.versioned_hashes);
        let ids = files.iter().filter_map(|(path, _)| listing.ids.get(path));
        let unseen = Vec::from_iter(ids.filter(|id| !known.contains_key(*id)).map(String::as_str));
        for batch in unseen.chunks(BATCH) {
            for (id, text) in batch.iter().zip(self.texts(batch)?) {
                known.insert(
                    (*id).to_owned(),
                    [text.hash(), SourceText::new(text.as_str().replace('\n', "\r\n")).hash()],
                );
            }
        }
        let is_same =
            |path, hash| listing.ids.get(path).and_then(|id| known.get(id)).is_some_and(|hashes| hashes.contains(hash));
        Ok(files.iter().filter(|(path, hash)| !is_same(path, hash)).map(|(path, _)| *path).collect())
    }

    fn compare(
        &self,
        listing: &Listing,
        deleted: &[&FilePath],
        build_files: &[(&FilePath, u64)],
    ) -> Result<Baseline, Error> {
        let documents = self.snapshot.model.documents.iter().filter(|it| !it.is_generated && listing.covers(&it.path));
        let mut documents = Vec::from_iter(documents.map(|it| (&it.path, &*it.summary.text)));
        documents.dedup_by_key(|(path, _)| *path);
        self.recognise(listing, &documents);
        let sources = Vec::from_iter(documents.iter().map(|(path, text)| (*path, text.hash())));
        let mut texts = Vec::new();
        for path in self.differing(listing, &sources)?.into_iter().chain(deleted.iter().copied()) {
            let text = match listing.ids.get(path) {
                Some(id) => self.texts(&[id])?.pop().map(Arc::new),
                None => None,
            };
            let like = crate::ide::edit::diagnostics::nearest_neighbour(self.snapshot, path).clone();
            texts.push(NewText { path: path.clone(), text, like, renamed_to: None });
        }
        texts.sort_by(|a, b| a.path.cmp(&b.path));
        let changed_build_file = self.differing(listing, build_files)?.first().map(|&path| path.clone());
        Ok(Baseline { revision: listing.revision.clone(), texts, changed_build_file })
    }
}
