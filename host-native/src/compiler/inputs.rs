//! Fingerprints that say whether MSBuild or the compiler has to run again.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use sharpscope_core::compiler::Request;

use super::dialect;

/// Files whose content can change the compiler's arguments, or the code that a build step generates.
/// Each dialect adds its own.
const BUILD_EXTENSIONS: [&str; 8] = ["projitems", "props", "targets", "resx", "proto", "xaml", "axaml", "settings"];
/// Those that count in any folder above a project too.
const BUILD_FILES: [&str; 5] = ["global.json", "nuget.config", "packages.lock.json", ".editorconfig", ".globalconfig"];
const UNSEARCHED: [&str; 3] = ["bin", "obj", "node_modules"];

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn of_content(file: &Path) -> u64 {
    hash(fs::read(file).ok())
}

/// For a file that is large and is never edited.
pub fn of_stamp(file: &Path) -> u64 {
    hash(fs::metadata(file).ok().map(|data| (data.len(), data.modified().ok())))
}

fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

fn is_build_file(path: &Path) -> bool {
    let has_extension = |known: &&str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(known));
    BUILD_EXTENSIONS.iter().any(has_extension)
        || dialect::ALL.iter().any(|it| it.compiles(path) || it.generator_extensions().iter().any(has_extension))
        || is_named(path, &BUILD_FILES)
}

/// Each with whether it is a folder. A link to one is not.
fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, bool)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir())))
}

/// The names of the files in the projects' folders, and the content of the build files in and above them.
pub fn of_solution(request: &Request) -> u64 {
    let mut files = Vec::from_iter(request.build_files.iter().map(PathBuf::from));
    let mut pending = Vec::from_iter(request.project_folders.iter().map(PathBuf::from));
    pending.sort();
    pending.dedup_by(|inner, outer| inner.starts_with(outer));
    let mut above = Vec::from_iter(pending.iter().flat_map(|folder| folder.ancestors().skip(1)));
    above.sort();
    above.dedup();
    let is_inherited = |path: &PathBuf| {
        let is_common = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("Directory."));
        is_common || is_named(path, &BUILD_FILES)
    };
    files.extend(above.into_iter().flat_map(entries).map(|(path, _)| path).filter(is_inherited));
    let mut names = Vec::new();
    while let Some(folder) = pending.pop() {
        for (path, is_folder) in entries(&folder) {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            match is_folder {
                false if is_build_file(&path) => files.push(path),
                _ if is_hidden || is_named(&path, &UNSEARCHED) => {}
                true => pending.push(path),
                false => names.push(path),
            }
        }
    }
    files.sort();
    files.dedup();
    names.sort();
    let contents = Vec::from_iter(files.iter().map(|file| of_content(file)));
    hash((request.sources, files, contents, names))
}
