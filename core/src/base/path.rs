//! Absolute paths with one spelling on every platform.

use std::fmt;
use std::sync::Arc;

/// An absolute path with `/` separators and no `.` or `..`: `/a/b`, `C:/a/b` or `//server/share/a`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FilePath(Arc<str>);

/// The length of the leading `/`, `C:/` or `//server/`; 0 for a relative path.
fn root_len(path: &str) -> usize {
    match path.as_bytes() {
        [b'/', b'/', first, rest @ ..] if *first != b'/' => rest.iter().position(|&b| b == b'/').map_or(1, |at| at + 4),
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    }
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
        let path = path.replace('\\', "/");
        let (mut joined, rest) = match root_len(&path) {
            0 => (self.0.to_string(), &path[..]),
            _ if path.starts_with("//") && !allow_server => ("/".to_owned(), &path[..]),
            3 if !path.starts_with('/') => (path[..3].to_ascii_uppercase(), &path[3..]),
            root => (path[..root].to_owned(), &path[root..]),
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
        extensions.iter().any(|extension| self.extension().eq_ignore_ascii_case(extension))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_either_separator_and_never_climbs_past_the_root() {
        let join = |base: &str, path: &str| FilePath::new(base).join(path).to_string();
        assert_eq!(join("/a/b", r"..\c/./d\"), "/a/c/d");
        assert_eq!(join("/a", "../../.."), "/");
        assert_eq!(join("/a", "//b/c"), "/b/c");
        assert_eq!(join(r"c:\a", r"..\..\b"), "C:/b");
        assert_eq!(join(r"\\server\share\a", "../b"), "//server/share/b");
    }

    #[test]
    fn a_sibling_with_the_same_prefix_is_outside() {
        assert!(!FilePath::new("/a/bc").is_within(&FilePath::new("/a/b")));
        assert_eq!(FilePath::new("/a/bc/x.cs").relative_to(&FilePath::new("/a/b")), "../bc/x.cs");
        assert_eq!(FilePath::new("D:/x").relative_to(&FilePath::new("C:/a")), "D:/x");
    }
}
