//! Meets `core`'s needs from the file system.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use sharpscope_core::host_tools::FilePath;
use sharpscope_core::{Entry, EntryKind, MAX_FILE_BYTES, Need, Options, Supply};

/// The reason for a file that may well be readable at the next call.
pub const HELD: &str = "another program has locked it";

pub fn supply(need: &Need) -> Supply {
    match need {
        Need::Read(path) => read_noting(path, |_, _| {}),
        Need::List(path) => or_reason(list(Path::new(path))),
    }
}

/// `note` sees the file once it is open, before it is read.
pub fn read_noting(path: &str, note: impl FnOnce(&File, &Metadata)) -> Supply {
    or_reason(read(Path::new(path), note))
}

fn or_reason(supplied: io::Result<Supply>) -> Supply {
    supplied.unwrap_or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Supply::Absent,
        // On Windows, a name that it cannot have.
        ErrorKind::InvalidFilename if cfg!(windows) => Supply::Absent,
        _ if is_locked(&error) => Supply::Failed(HELD.to_owned()),
        ErrorKind::PermissionDenied => Supply::Failed("permission to read it is denied".to_owned()),
        _ => Supply::Failed(error.to_string()),
    })
}

/// Whether another program has the file open and shares it with nobody. Unix sees that on a mounted share.
pub fn is_locked(error: &io::Error) -> bool {
    #[cfg(windows)]
    if crate::win32::is_sharing_violation(error) {
        return true;
    }
    error.kind() == ErrorKind::ResourceBusy
}

fn read(path: &Path, note: impl FnOnce(&File, &Metadata)) -> io::Result<Supply> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    note(&file, &metadata);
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
            && let Ok(target) = real_path(entry.path())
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

/// `None` unless it names a file that this machine can open.
pub fn path_of_uri(uri: &str) -> Option<FilePath> {
    let path = FilePath::from_uri(uri)?;
    // Only Windows has shares. Elsewhere, `//host/folder` would be taken for `/host/folder`.
    if !cfg!(windows) && path.as_str().starts_with("//") { None } else { Some(path) }
}

/// Without the `\\?\` of Windows. The standard library puts that back where a path is long.
pub fn plain(path: &Path) -> PathBuf {
    if cfg!(windows) { FilePath::new(&path.to_string_lossy()).to_native().into() } else { path.to_owned() }
}

/// With links, junctions and short names resolved, in the letter case that it has on disk.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = plain(&fs::canonicalize(&path)?);
    if !cfg!(windows) {
        return Ok(real);
    }
    // A mapped or substituted drive resolves to what it stands for, but the user goes on naming files by its letter.
    let given = plain(&std::path::absolute(path)?);
    if let Some(drive) = given.ancestors().last()
        && !real.starts_with(drive)
        && let Ok(target) = fs::canonicalize(drive)
        && let Ok(below) = real.strip_prefix(plain(&target))
    {
        return Ok(plain(&drive.join(below)));
    }
    Ok(real)
}

/// Its [real path](real_path), if it exists.
pub fn absolute(path: &Path) -> String {
    let absolute = real_path(path).or_else(|_| std::path::absolute(path).map(|path| plain(&path)));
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
