//! Absolute paths with one spelling on every platform.
//!
//! Nothing here asks which system it runs on: a path's own root says whether it is one of Windows.

#[cfg(test)]
mod tests;
mod uri;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

/// An absolute path with `/` separators and no `.` or `..`: `/a/b`, `C:/a/b` or `//server/share/a`.
#[derive(Clone)]
pub struct FilePath(Arc<str>);

// Long lists of places are sorted and grouped by path, and their neighbours mostly share one allocation.
impl PartialEq for FilePath {
    fn eq(&self, other: &FilePath) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Eq for FilePath {}

impl Ord for FilePath {
    fn cmp(&self, other: &FilePath) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.cmp(&other.0) }
    }
}

impl PartialOrd for FilePath {
    fn partial_cmp(&self, other: &FilePath) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for FilePath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// The length of the leading `/`, `C:/` or `//server/share/`; 0 for a relative path.
fn root_len(path: &str) -> usize {
    match path.as_bytes() {
        [b'/', b'/', first, ..] if *first != b'/' => share_len(path).unwrap_or(1),
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    }
}

/// A server alone is no folder, so the root of a network path includes its share.
fn share_len(path: &str) -> Option<usize> {
    let (_server, rest) = path[2..].split_once('/')?;
    match rest.split_once('/') {
        Some((_share, below)) => Some(path.len() - below.len()),
        None => Some(path.len()),
    }
}

/// With `/` separators, and without the `\\?\` or `\\.\` by which Windows programs get past 260 characters.
fn plainly_spelled(path: &str) -> String {
    let path = path.replace('\\', "/");
    let Some(rest) = path.strip_prefix("//?/").or(path.strip_prefix("//./")) else { return path };
    match rest.split_once('/') {
        Some((word, share)) if word.eq_ignore_ascii_case("UNC") => format!("//{share}"),
        Some((drive, _)) if drive.len() == 2 && drive.ends_with(':') => rest.to_owned(),
        _ => path,
    }
}

/// Equal for the names, or the paths, that Windows or macOS takes for one. Both ignore letter case, and macOS also
/// whether `é` is one character or an `e` with an accent after it.
pub fn folded(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { path.to_lowercase().nfc().collect() }
}

/// Why Windows cannot give a file this name, as the rest of a sentence.
pub fn windows_objection(name: &str) -> Option<&'static str> {
    if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        return Some("has one of the characters <>:\"|?*");
    }
    if name.ends_with(['.', ' ']) {
        return Some("ends in a dot or a space");
    }
    // An extension makes no difference: `nul.cs` is the device too.
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let is_device = match stem.strip_prefix("com").or(stem.strip_prefix("lpt")) {
        Some(port) => matches!(port.as_bytes(), [b'1'..=b'9']),
        None => matches!(&*stem, "con" | "prn" | "aux" | "nul"),
    };
    is_device.then_some("is the name of a device")
}

impl FilePath {
    /// A relative path is taken from `/`.
    pub fn new(path: &str) -> FilePath {
        FilePath("/".into()).resolve(path, true)
    }

    /// A path that came from [`FilePath::as_str`], where a backslash is part of a name.
    pub fn verbatim(path: &str) -> FilePath {
        FilePath(path.into())
    }

    pub fn is_absolute(path: &str) -> bool {
        root_len(&path.replace('\\', "/")) > 0
    }

    /// `path` may be absolute or relative, with either separator.
    pub fn join(&self, path: &str) -> FilePath {
        // On Unix, `$(Empty)/` before an absolute path doubles the slash without naming a server.
        self.resolve(path, root_len(&self.0) > 1)
    }

    fn resolve(&self, path: &str, allow_server: bool) -> FilePath {
        let path = plainly_spelled(path);
        let own_root = &self.0[..root_len(&self.0).max(1).min(self.0.len())];
        let (root, rest) = path.split_at(root_len(&path));
        let (mut joined, rest) = match root {
            "" => (self.0.to_string(), rest),
            // On Windows `\src` lies on the same drive. A name that Windows cannot have is one of our stand-ins.
            "/" if own_root.len() > 1 && !rest.starts_with('<') => (own_root.to_owned(), rest),
            "/" => (root.to_owned(), rest),
            _ if !root.starts_with('/') => (root.to_ascii_uppercase(), rest),
            _ if !allow_server => ("/".to_owned(), &path[..]),
            // No listing can correct the letter case of a server or a share.
            _ if folded(root.trim_end_matches('/')) == folded(own_root.trim_end_matches('/')) => {
                (own_root.to_owned(), rest)
            }
            _ => (format!("{}/", root.trim_end_matches('/')), rest),
        };
        let root = root_len(&joined);
        for part in rest.split('/') {
            match part {
                "" | "." => {}
                ".." => joined.truncate(joined.rfind('/').unwrap_or(0).max(root)),
                _ => {
                    if !joined.ends_with('/') {
                        joined.push('/');
                    }
                    joined.push_str(part);
                }
            }
        }
        FilePath(joined.into())
    }

    /// The entry of this folder that has exactly this name.
    pub fn child(&self, name: &str) -> FilePath {
        FilePath([&*self.0, if self.0.ends_with('/') { "" } else { "/" }, name].concat().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// With backslashes, if it is a path of Windows. Some programs there take a slash for the start of an option.
    pub fn to_native(&self) -> String {
        if root_len(&self.0) > 1 { self.0.replace('/', "\\") } else { self.0.to_string() }
    }

    pub fn parent(&self) -> Option<FilePath> {
        let root = root_len(&self.0);
        if self.0.len() <= root {
            return None;
        }
        Some(FilePath(self.0[..self.0.rfind('/').unwrap_or(0).max(root)].into()))
    }

    /// The parent, or the root itself.
    pub fn folder(&self) -> FilePath {
        self.parent().unwrap_or_else(|| self.clone())
    }

    /// This path, then each folder above it.
    pub fn ancestors(&self) -> impl Iterator<Item = FilePath> + use<> {
        std::iter::successors(Some(self.clone()), FilePath::parent)
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or("")
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let own = self.extension();
        extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }

    /// The rest of the path, if it is `folder` or lies under it.
    pub fn under(&self, folder: &FilePath) -> Option<&str> {
        let rest = self.0.strip_prefix(&*folder.0)?;
        if rest.is_empty() || folder.0.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') }
    }

    pub fn is_within(&self, folder: &FilePath) -> bool {
        self.under(folder).is_some()
    }

    /// Climbs with `..` where needed. A path on another drive stays absolute.
    pub fn relative_to(&self, base: &FilePath) -> String {
        for (climbed, ancestor) in base.ancestors().enumerate() {
            match self.under(&ancestor) {
                Some("") if climbed == 0 => return ".".to_owned(),
                Some("") => return vec![".."; climbed].join("/"),
                Some(rest) => return "../".repeat(climbed) + rest,
                None => {}
            }
        }
        self.0.to_string()
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
