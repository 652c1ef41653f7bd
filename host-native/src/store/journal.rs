//! The record of one commit, with both versions of every file. `docs/commits.md` has the format.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &str = "sharpscope journal";
pub const VERSION: u32 = 1;
const CHECKSUM_LENGTH: usize = 17;

/// `None` for a file that does not exist.
pub type Content = Option<Arc<[u8]>>;

#[derive(Debug, PartialEq)]
pub struct Journal {
    /// Part of the name of each temporary file.
    pub id: String,
    pub root: PathBuf,
    /// Those that the commit makes, outermost first.
    pub folders: Vec<String>,
    pub files: Vec<Record>,
}

#[derive(Debug, PartialEq)]
pub struct Record {
    /// From the root, with `/`.
    pub path: String,
    pub old: Content,
    pub new: Content,
    /// The file whose permissions a new one takes.
    pub moved_from: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    id: String,
    root: PathBuf,
    folders: Vec<String>,
    files: Vec<FileHeader>,
}

/// With the lengths of the contents.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileHeader {
    path: String,
    old: Option<usize>,
    new: Option<usize>,
    moved_from: Option<String>,
}

/// Why a journal cannot be used, and the workspace that it is for, if even that can be told.
pub struct Unreadable {
    pub reason: String,
    pub root: Option<PathBuf>,
}

pub fn is_below_root(path: &str) -> bool {
    let is_name = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    !path.is_empty() && Path::new(path).components().all(is_name)
}

impl Journal {
    pub fn encode(&self) -> serde_json::Result<Vec<u8>> {
        let length = |content: &Content| content.as_ref().map(|bytes| bytes.len());
        let describe = |it: &Record| FileHeader {
            path: it.path.clone(),
            old: length(&it.old),
            new: length(&it.new),
            moved_from: it.moved_from.clone(),
        };
        let (id, root, folders) = (self.id.clone(), self.root.clone(), self.folders.clone());
        let header =
            serde_json::to_string(&Header { id, root, folders, files: self.files.iter().map(describe).collect() })?;
        let mut bytes = format!("{MAGIC} {VERSION}\n{header}\n").into_bytes();
        self.files
            .iter()
            .flat_map(|file| [&file.old, &file.new])
            .flatten()
            .for_each(|content| bytes.extend(&**content));
        bytes.extend(format!("{:016x}\n", xxh3_64(&bytes)).bytes());
        Ok(bytes)
    }

    pub fn decode(bytes: &[u8]) -> Result<Journal, Unreadable> {
        let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
        let [first, header, mut rest] = [(); 3].map(|()| lines.next().unwrap_or_default());
        // Every version keeps the root here, so that a journal holds up only its own workspace.
        let root = serde_json::from_slice::<serde_json::Value>(header)
            .ok()
            .and_then(|it| Some(PathBuf::from(it["root"].as_str()?)));
        let fail = |reason: &str| Unreadable { reason: reason.to_owned(), root: root.clone() };
        match str::from_utf8(first).ok().and_then(|line| line.strip_prefix(MAGIC)?.trim().parse().ok()) {
            Some(VERSION) => {}
            Some(other) => return Err(fail(&format!("it has format version {other}, which needs a newer sharpscope"))),
            None => return Err(fail("it is not a journal")),
        }
        let (checked, checksum) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_LENGTH));
        let header: Option<Header> = serde_json::from_slice(header).ok();
        let header = header.filter(|_| checksum == format!("{:016x}\n", xxh3_64(checked)).as_bytes());
        let Header { id, root, folders, files: headers } = header.ok_or_else(|| fail("it is damaged"))?;
        let paths =
            headers.iter().flat_map(|file| [Some(&file.path), file.moved_from.as_ref()]).flatten().chain(&folders);
        if !root.has_root()
            || !paths.into_iter().all(|path| is_below_root(path))
            || !id.bytes().all(|it| it.is_ascii_alphanumeric())
        {
            return Err(fail("it names a path outside its workspace"));
        }
        let mut take = |length: Option<usize>| {
            length
                .map(|length| rest.split_off(..length).map(Arc::from).ok_or_else(|| fail("it is damaged")))
                .transpose()
        };
        let record = |FileHeader { path, old, new, moved_from }| {
            Ok(Record { path, old: take(old)?, new: take(new)?, moved_from })
        };
        Ok(Journal { id, root, folders, files: headers.into_iter().map(record).collect::<Result<_, _>>()? })
    }
}
