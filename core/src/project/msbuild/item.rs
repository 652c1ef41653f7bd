//! One item, and its metadata.

use super::expand::{escape, unescape};
use crate::base::{FilePath, limits};
use crate::vfs::Found;

#[derive(Clone)]
pub struct Item {
    pub spec: String,
    /// The spec as a path from the project's folder.
    pub path: FilePath,
    /// Set when a wildcard found it.
    pub found: Option<Found>,
    /// For a wildcard with `**`, the folder at which it began.
    pub(super) wildcard_base: Option<FilePath>,
    pub(super) metadata: Vec<(String, String)>,
}

impl Item {
    pub(super) fn new(spec: String, folder: &FilePath) -> Item {
        Item { path: folder.join(&spec), spec, found: None, wildcard_base: None, metadata: Vec::new() }
    }

    /// What a transform makes of it: another spec with the same metadata.
    pub(super) fn renamed(&self, spec: String, folder: &FilePath) -> Item {
        Item { metadata: self.metadata.clone(), ..Item::new(spec, folder) }
    }

    pub fn metadata(&self, name: &str) -> &str {
        self.metadata.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }

    /// Like [`Item::metadata`], with the names that every item has.
    pub(super) fn value_of(&self, name: &str) -> String {
        let with_slash = |folder: &str| if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let root = || self.path.ancestors().last().unwrap_or_else(|| self.path.clone());
        let folder_under = |base: &FilePath| with_slash(self.path.folder().under(base).unwrap_or(""));
        match &*name.to_ascii_lowercase() {
            "identity" => self.spec.clone(),
            "fullpath" => self.path.to_string(),
            "filename" => self.path.stem().to_owned(),
            "extension" => self.path.name()[self.path.stem().len()..].to_owned(),
            "relativedir" => self.spec[..self.spec.rfind(['/', '\\']).map_or(0, |at| at + 1)].to_owned(),
            "recursivedir" => self.wildcard_base.as_ref().map(folder_under).unwrap_or_default(),
            "rootdir" => root().to_string(),
            "directory" => folder_under(&root()),
            _ => self.metadata(name).to_owned(),
        }
    }

    /// Fills in each `%(Name)` of an escaped template, and leaves it escaped.
    pub(super) fn fill_escaped(&self, template: &str) -> String {
        let mut pieces = template.split("%(");
        let mut filled = pieces.next().unwrap_or("").to_owned();
        for piece in pieces.take(limits::NESTING) {
            if filled.len() > limits::PROPERTY_BYTES {
                break;
            }
            let (name, after) = piece.split_once(')').unwrap_or((piece, ""));
            filled += &escape(&self.value_of(name.rsplit('.').next().unwrap_or(name).trim()));
            filled += after;
        }
        filled
    }

    pub(super) fn fill(&self, template: &str) -> String {
        unescape(&self.fill_escaped(template))
    }
}
