//! Reads and parses each solution, project and import once.

use std::sync::Arc;

use super::xml::{self, Element};
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashMap, parallel};
use crate::vfs::{Found, Poll, Reach, Vfs};

/// The content, or the reason why there is none.
pub type Read<T> = Poll<Result<T, String>>;

/// Fewer are not worth the copies that another thread needs.
const LEAST_SHARE: usize = 4;

#[derive(Clone, Default)]
pub struct FileCache {
    texts: HashMap<FilePath, Result<Arc<str>, String>>,
    documents: HashMap<FilePath, Result<Arc<Element>, String>>,
}

pub struct Files<'a> {
    pub vfs: &'a mut Vfs,
    pub reach: &'a Reach,
    pub code_page: Option<CodePage>,
    pub cache: &'a mut FileCache,
}

impl Files<'_> {
    /// Like [`parallel::map`], for work that reads files and keeps its own trace.
    pub(super) fn map<T: Send, R: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(&mut Files, &mut T) -> R + Sync,
    ) -> Vec<R> {
        let share = items.len().div_ceil(parallel::width()).max(LEAST_SHARE);
        if items.len() <= share {
            return items.iter_mut().map(|item| work(self, item)).collect();
        }
        let shares = parallel::map(items.chunks_mut(share).collect(), |items| {
            let (mut vfs, mut cache) = (self.vfs.fork(), self.cache.clone());
            let mut files = Files { vfs: &mut vfs, reach: self.reach, code_page: self.code_page, cache: &mut cache };
            let results = Vec::from_iter(items.iter_mut().map(|item| work(&mut files, item)));
            (results, vfs, cache)
        });
        let mut all = Vec::new();
        for (results, vfs, cache) in shares {
            all.extend(results);
            self.vfs.join(vfs);
            self.cache.texts.extend(cache.texts);
            self.cache.documents.extend(cache.documents);
        }
        all
    }

    pub(super) fn text(&mut self, file: &Found) -> Read<Arc<str>> {
        self.vfs.depend_on(&file.real);
        if let Some(known) = self.cache.texts.get(&file.real) {
            return Ok(known.clone());
        }
        if let Err(reason) = self.reach.may_load(file) {
            return Ok(Err(reason.to_owned()));
        }
        let text = self.vfs.read(&file.real)?.and_then(|bytes| Ok(decode(bytes, self.code_page)?.text.into()));
        self.cache.texts.insert(file.real.clone(), text.clone());
        Ok(text)
    }

    pub(super) fn xml(&mut self, file: &Found) -> Read<Arc<Element>> {
        self.vfs.depend_on(&file.real);
        if let Some(known) = self.cache.documents.get(&file.real) {
            return Ok(known.clone());
        }
        let document = self.text(file)?.and_then(|text| xml::parse(&text).map(Arc::new));
        self.cache.documents.insert(file.real.clone(), document.clone());
        Ok(document)
    }

    /// One that was read earlier.
    pub(super) fn known_xml(&self, real: &FilePath) -> Option<&Element> {
        self.cache.documents.get(real)?.as_deref().ok()
    }

    /// .NET's and Unity's JSON files may hold comments and trailing commas.
    pub(super) fn json(&mut self, file: &Found) -> Read<serde_json::Value> {
        Ok(self.text(file)?.and_then(|text| {
            let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
            json_strip_comments::strip(&mut text).map_err(|error| format!("it is not valid JSON: {error}"))?;
            serde_json::from_str(&text).map_err(|error| format!("it is not valid JSON: {error}"))
        }))
    }
}
