//! Meets `core`'s needs from the file system.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use sharpscope_core::{Entry, EntryKind, MAX_FILE_BYTES, Need, Options, Supply};

pub fn supply(need: &Need) -> Supply {
    match need {
        Need::Read(path) => read_noting(path, |_| {}),
        Need::List(path) => or_reason(list(Path::new(path))),
    }
}

/// `note` sees the file once it is open, before it is read.
pub fn read_noting(path: &str, note: impl FnOnce(&Metadata)) -> Supply {
    or_reason(read(Path::new(path), note))
}

fn or_reason(supplied: io::Result<Supply>) -> Supply {
    supplied.unwrap_or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Supply::Absent,
        ErrorKind::PermissionDenied => Supply::Failed("permission to read it is denied".to_owned()),
        _ => Supply::Failed(error.to_string()),
    })
}

fn read(path: &Path, note: impl FnOnce(&Metadata)) -> io::Result<Supply> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    note(&metadata);
    let size = metadata.len();
    if size > MAX_FILE_BYTES {
        return Ok(Supply::TooLarge(size));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(Supply::Bytes(bytes))
}

fn list(folder: &Path) -> io::Result<Supply> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // It may have been deleted since it was listed.
        let Ok(mut file_type) = entry.file_type() else { continue };
        let mut link = None;
        if file_type.is_symlink()
            && let Ok(target) = dunce::canonicalize(entry.path())
        {
            file_type = fs::metadata(&target).map_or(file_type, |metadata| metadata.file_type());
            link = Some(target.to_string_lossy().into_owned());
        }
        let kind = match file_type {
            _ if file_type.is_dir() => EntryKind::Folder,
            _ if file_type.is_file() => EntryKind::File,
            _ => EntryKind::Other,
        };
        entries.push(Entry { name: entry.file_name().to_string_lossy().into_owned(), kind, link });
    }
    Ok(Supply::Entries(entries))
}

/// With links and Windows's short names resolved, if it exists.
pub fn absolute(path: &Path) -> String {
    let absolute = dunce::canonicalize(path).or_else(|_| std::path::absolute(path));
    absolute.as_deref().unwrap_or(path).to_string_lossy().into_owned()
}

/// For each place that the options start from, the git repository that holds it, else its folder.
pub fn workspace_roots(options: &Options) -> Vec<PathBuf> {
    let named = std::slice::from_ref(&options.workspace);
    let root_of = |start: &String| {
        let start = Path::new(start);
        let folder = if start.is_dir() { start } else { start.parent().unwrap_or(start) };
        folder.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok()).unwrap_or(folder).to_owned()
    };
    if options.workspace.is_empty() { &options.search_folders } else { named }.iter().map(root_of).collect()
}
