//! Reads and parses each solution, project and import once.

use std::sync::Arc;

use super::xml::{self, Element};
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashMap};
use crate::vfs::{Found, Poll, Reach, Vfs};

/// The content, or the reason why there is none.
pub type Read<T> = Poll<Result<T, String>>;

#[derive(Default)]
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
