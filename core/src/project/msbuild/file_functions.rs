//! The property functions that look at the disk: those of `System.IO.File` and `System.IO.Directory`.

use super::expand::{Expander, Value};
use super::imports::matching_files;
use super::packages::{self, Origin};
use super::{Stop, toolset};
use crate::base::FilePath;
use crate::project::glob::Glob;
use crate::vfs::{EntryKind, Found};

/// `Exists` in a condition, which takes a file or a folder.
pub fn exists(expander: &mut Expander, folder: &FilePath, path: &str) -> Result<bool, Stop> {
    let joined = folder.join(path.trim());
    if toolset::holds(&joined) {
        return Ok(toolset::stand_in(&joined).is_some());
    }
    if expander.state.origin_of(expander.file) == Origin::Restore {
        return Ok(packages::locate(expander, &joined)?.is_some());
    }
    Ok(find(expander, folder, path)?.is_some())
}

fn find(expander: &mut Expander, folder: &FilePath, path: &str) -> Result<Option<Found>, Stop> {
    let joined = folder.join(path.trim());
    if path.trim().is_empty() || toolset::holds(&joined) {
        return Ok(None);
    }
    Ok(expander.files.vfs.find(&joined)?.filter(|found| !expander.files.reach.hides(found)))
}

pub fn on_file(expander: &mut Expander, member: &str, arguments: &[&str]) -> Result<Option<Value>, Stop> {
    let [path] = arguments else { return Ok(None) };
    let file = find(expander, &expander.state.project.folder(), path)?.filter(|found| found.kind == EntryKind::File);
    Ok(match (member, file) {
        ("exists", file) => Some(file.is_some().into()),
        ("readalltext", Some(file)) => expander.files.text(&file)?.ok().map(|text| Value::from(&*text)),
        _ => None,
    })
}

pub fn on_folder(expander: &mut Expander, member: &str, arguments: &[&str]) -> Result<Option<Value>, Stop> {
    let [path, rest @ ..] = arguments else { return Ok(None) };
    let base = expander.state.project.folder();
    if member == "getparent" {
        // To .NET, the parent of `a/b/` is `a/b`.
        let parent = if path.ends_with(['/', '\\']) { base.join(path) } else { base.join(path).folder() };
        return Ok(Some(parent.as_str().into()));
    }
    let folder = find(expander, &base, path)?.filter(Found::is_folder);
    if member == "exists" {
        return Ok(Some(folder.is_some().into()));
    }
    // The names in a folder out of reach are not ours to show.
    let Some(folder) = folder.filter(|folder| expander.files.reach.shows(&folder.real)) else { return Ok(None) };
    let pattern = rest.first().copied().unwrap_or("*");
    let is_deep = rest.get(1).is_some_and(|option| option.contains("AllDirectories"));
    let glob = Glob::new(&folder.path, &format!("{}{pattern}", if is_deep { "**/" } else { "" }), str::to_owned);
    let found = match member {
        "getfiles" if !glob.is_literal() => matching_files(expander.files, &glob, &[])?.files,
        "getfiles" => Vec::from_iter(expander.files.vfs.find_file(&glob.base)?),
        "getdirectories" if !is_deep => {
            let entries = expander.files.vfs.list(&folder.real)?.unwrap_or_default();
            let children = entries.iter().map(|entry| folder.child(entry));
            children.filter(|child| child.is_folder() && glob.matches(&child.path)).collect()
        }
        _ => return Ok(None),
    };
    Ok(Some(Value::List(found.iter().map(|found| found.path.to_string()).collect())))
}
