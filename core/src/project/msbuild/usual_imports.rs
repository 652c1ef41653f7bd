//! Asks the host for the files that nearly every project imports, before its evaluation begins.
//!
//! The property pass starts over whenever it has to wait for a file, and would meet these one by one.

use crate::project::{Files, file_based};
use crate::vfs::{Found, Poll, all_ready};

const ABOVE: [&str; 3] = ["Directory.Build.props", "Directory.Packages.props", "Directory.Build.targets"];
const FROM_RESTORE: [&str; 2] = ["nuget.g.props", "nuget.g.targets"];

pub fn fetch(files: &mut Files, project: &Found) -> Poll<()> {
    // The project depends only on those that it then does import.
    let trace = std::mem::take(&mut files.vfs.trace);
    let folder = project.path.folder();
    let mut located = Vec::new();
    if !file_based::is_app(&project.path) {
        located.push(Ok(Some(project.clone())));
    }
    for name in ABOVE {
        located.push(files.vfs.find_above(&folder, name));
    }
    for suffix in FROM_RESTORE {
        located.push(files.vfs.find_file(&folder.join(&format!("obj/{}.{suffix}", project.path.name()))));
    }
    let read = all_ready(located.into_iter().map(|file| match file? {
        Some(file) => files.xml(&file).map(drop),
        None => Ok(()),
    }));
    files.vfs.trace = trace;
    read.map(drop)
}
