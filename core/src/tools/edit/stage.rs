//! Turns a plan's text edits into bytes, for files that may be written.

use std::sync::Arc;

use crate::base::decode::decode;
use crate::base::encode::splice;
use crate::base::{FilePath, SourceText, folded, windows_objection};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::{FileChange, Plan, Suspects, copies_of};
use crate::lang::language_of;
use crate::tools::call::Context;
use crate::vfs::{EntryKind, Found, Pending, all_ready};
use crate::workspace::{Snapshot, StagedFile, Transaction, View};

/// What decides how code is built, and so what runs when it is.
const PROJECT_EXTENSIONS: [&str; 8] = ["sln", "slnx", "slnf", "props", "targets", "projitems", "asmdef", "asmref"];
const PROJECT_NAMES: [&str; 4] = ["global.json", "nuget.config", "directory.build.rsp", "msbuild.rsp"];
const GIT_NAMES: [&str; 4] = [".git", ".gitattributes", ".gitignore", ".gitmodules"];

/// Checks a path by its spelling and by what is there. Returns that, if anything is.
pub fn writable(context: &mut Context, root: &FilePath, path: &FilePath) -> Result<Option<Found>, Halt> {
    let shown = path.relative_to(&context.view.base);
    let outside = |cause: String, next: &str| Halt::from(Error::new(ErrorCode::OutsideWorkspace, cause, next));
    let Some(relative) = path.under(root).filter(|rest| !rest.is_empty()) else {
        return Err(outside(
            format!("{shown} is outside the workspace root {root}"),
            "only files inside it can be changed",
        ));
    };
    // Windows ignores these at the end of a name, and takes a colon for a stream.
    let names = Vec::from_iter(relative.split('/').map(|name| name.trim_end_matches(['.', ' ']).to_ascii_lowercase()));
    let (name, extension) = (&names[names.len() - 1], names[names.len() - 1].rsplit_once('.').map_or("", |it| it.1));
    let is_project = extension.ends_with("proj")
        || name.ends_with("proj.user")
        || PROJECT_EXTENSIONS.contains(&extension)
        || PROJECT_NAMES.contains(&&**name);
    let is_imported = context.view.snapshot.set.projects.iter().any(|project| project.build_files.contains(path));
    let fault = match () {
        _ if relative.contains(|c: char| c.is_control() || c == ':') => {
            Some("has a colon or a control character in its name")
        }
        _ if names.iter().any(|name| GIT_NAMES.contains(&&**name) || name == "git~1") => Some("belongs to git"),
        _ if is_project || is_imported => Some("is a project file"),
        _ => None,
    };
    if let Some(fault) = fault {
        return Err(Error::invalid(format!("{shown} {fault}, and is never written"), "change it by other means").into());
    }
    let levels = Vec::from_iter(path.ancestors().take_while(|level| level != root));
    let found = all_ready(levels.iter().map(|level| context.vfs.find(level)))?;
    for (level, found) in levels.iter().zip(&found).rev().filter_map(|(level, found)| Some((level, found.as_ref()?))) {
        let name = found.path.relative_to(&context.view.base);
        if found.real != found.path || found.kind == EntryKind::Other {
            return Err(outside(
                format!("{name} is a link or a special file, and nothing is written through one"),
                "change the file where it really is",
            ));
        }
        if found.is_folder() == (level == path) {
            let cause = format!("{name} is a {}", if found.is_folder() { "folder" } else { "file" });
            return Err(Error::invalid(cause, "pass the path of a file").into());
        }
    }
    Ok(found.into_iter().next().flatten())
}

/// A new file's path, with its folders in the letter case that they have.
pub fn new_path(context: &mut Context, path: &FilePath) -> Result<FilePath, Halt> {
    for folder in path.ancestors().skip(1).take(256) {
        if let Some(found) = context.vfs.find_folder(&folder)? {
            return Ok(found.path.join(path.under(&folder).unwrap_or("")));
        }
    }
    Ok(path.clone())
}

/// The files of one step, and what has to follow them.
pub fn files(
    context: &mut Context,
    transaction: &Transaction,
    plan: &Plan,
) -> Result<(Vec<StagedFile>, Vec<String>), Halt> {
    let (base, mut notes, mut is_pending) = (&context.view.base, Vec::new(), false);
    for change in &plan.changes {
        match check(context, transaction, change) {
            Ok(note) => notes.extend(note),
            Err(Halt::Pending) => is_pending = true,
            Err(failed) => return Err(failed),
        }
    }
    let existing = plan.changes.iter().filter(|change| change.old.is_some() || change.edits.all().is_empty());
    if is_pending || !context.vfs.has_all(existing.map(|change| &change.path)) {
        return Err(Pending.into());
    }
    let mut step = Vec::new();
    for change in &plan.changes {
        let shown = change.path.relative_to(base);
        let refuse = |reason: String| {
            Error::invalid(format!("{shown} cannot be changed: {reason}"), "save it as UTF-8, or pass --encoding")
        };
        let before: Option<Arc<[u8]>> = match is_new(change) {
            true => None,
            false => Some(context.vfs.take(&change.path)?.map_err(|reason| unreadable(&shown, &reason))?.into()),
        };
        let after = match (&before, &change.old) {
            (None, _) => change.text().into_bytes().into(),
            (Some(bytes), None) => bytes.clone(),
            (Some(bytes), Some(old)) => {
                let code_page = context.workspace.config.code_page;
                let decoded = decode(bytes.to_vec(), code_page).map_err(|reason| refuse(reason.to_owned()))?;
                if decoded.text != old.as_str() {
                    let next = "call again; under --no-watch, call reload_solution first";
                    return Err(Error::new(
                        ErrorCode::StaleSnapshot,
                        format!("{shown} has changed since it was read"),
                        next,
                    )
                    .into());
                }
                Arc::<[u8]>::from(splice(bytes, &decoded, &change.edits, code_page).map_err(refuse)?)
            }
        };
        let path = change.path.to_string();
        match &change.destination {
            Some(same) if *same == change.path => step.push(StagedFile::new(path, before, Some(after))),
            elsewhere => {
                let origin = match transaction.revision().file(&path) {
                    Some(earlier) if earlier.before.is_none() => earlier.moved_from.clone(),
                    _ => Some(path.clone()),
                };
                step.push(StagedFile::new(path, before, None));
                step.extend(elsewhere.iter().map(|to| StagedFile {
                    moved_from: origin.clone(),
                    ..StagedFile::new(to.to_string(), None, Some(after.clone()))
                }));
            }
        }
    }
    step.retain(|file| file.before != file.after);
    Ok((step, notes))
}

pub fn unreadable(shown: &str, reason: &str) -> Error {
    Error::new(ErrorCode::Unavailable, format!("{shown} cannot be read: {reason}"), "make it readable, and call again")
}

/// With neither a text nor an edit, a file is moved or deleted unread.
fn is_new(change: &FileChange) -> bool {
    change.old.is_none() && !change.edits.all().is_empty()
}

/// Returns a note if a `.meta` file has to follow.
fn check(context: &mut Context, transaction: &Transaction, change: &FileChange) -> Result<Option<String>, Halt> {
    let base = &context.view.base;
    let moved_to = change.destination.as_ref().filter(|to| **to != change.path);
    if !is_new(change) {
        writable(context, &transaction.root, &change.path)?;
    }
    if let Some(path) = moved_to.or(Some(&change.path).filter(|_| is_new(change))) {
        check_free(context, transaction, path, &change.path)?;
    }
    let meta = FilePath::verbatim(&format!("{}.meta", change.path));
    let is_left = change.destination.as_ref() != Some(&change.path) && context.vfs.find_file(&meta)?.is_some();
    let fate = moved_to.map_or("delete it".to_owned(), |to| format!("rename it to {}.meta", to.relative_to(base)));
    Ok(is_left.then(|| format!("Unity's {} has to follow: {fate} with edit_file", meta.relative_to(base))))
}

/// Whether a file can get the name `path`. `origin` is the name that it gives up, if it has one.
fn check_free(
    context: &mut Context,
    transaction: &Transaction,
    path: &FilePath,
    origin: &FilePath,
) -> Result<(), Halt> {
    if context.workspace.config.settings.os == "windows" {
        for name in path.under(&transaction.root).unwrap_or("").split('/') {
            if let Some(objection) = windows_objection(name) {
                let cause = format!("Windows cannot have a file or folder \"{name}\": that {objection}");
                return Err(Error::invalid(cause, "choose another path").into());
            }
        }
    }
    let mut taken = None;
    if let Some(found) = writable(context, &transaction.root, path)?
        && (found.path != *origin || path == origin)
    {
        taken = Some(found.path);
    }
    // A commit can change the letter case of a file's name, but not of a folder's.
    for file in transaction.revision().files.iter().filter(|file| file.before.is_some()) {
        let freed = FilePath::verbatim(&file.path);
        if freed.parent() != path.parent() && folded(freed.as_str()) == folded(path.as_str()) {
            taken.get_or_insert(freed);
        }
    }
    let Some(taken) = taken else { return Ok(()) };
    let cause = format!("{} exists already", taken.relative_to(&context.view.base));
    Err(Error::new(ErrorCode::Conflict, cause, "choose another path; letter case alone does not make one").into())
}

/// Project files are never written, so an explicit item is the caller's to change.
pub fn items_to_follow(before: &View, after: &View, step: &[StagedFile]) -> Vec<String> {
    let mut notes = Vec::new();
    for (file, path) in step.iter().map(|file| (file, FilePath::verbatim(&file.path))) {
        let (shown, projects) = (path.relative_to(&after.base), after.snapshot.set.main_projects());
        if file.after.is_none() {
            let naming = projects.iter().filter(|project| project.problems.iter().any(|problem| problem.path == path));
            notes.extend(naming.map(|it| {
                format!("{} names {shown} in an explicit item, which has to follow", it.path.relative_to(&after.base))
            }));
        } else if file.before.is_none() && crate::lang::is_source(&path) {
            let compiles = |view: &View, path: &str| {
                view.snapshot.set.projects.iter().any(|it| it.files().any(|it| it.path.as_str() == path))
            };
            if !compiles(after, &file.path) && file.moved_from.as_ref().is_none_or(|origin| compiles(before, origin)) {
                notes.push(format!("no project compiles {shown}; a Compile item has to follow"));
            }
        }
    }
    notes
}

pub fn suspects(snapshot: &Snapshot, plan: &Plan) -> Suspects {
    let (model, mut suspects) = (&snapshot.model, Suspects::default());
    for change in plan
        .changes
        .iter()
        .filter(|it| [&it.path].into_iter().chain(&it.destination).any(|path| language_of(path).is_some()))
    {
        let old = copies_of(model, &change.path).next().map(|id| model.document(id));
        let text = || {
            if change.edits.all().is_empty() {
                old.map(|it| it.summary.text.clone())
            } else {
                Some(SourceText::new(change.text()).into())
            }
        };
        let project = old.map_or(0, |old| old.assembly.index());
        let new = text()
            .filter(|_| project < snapshot.set.projects.len())
            .map(|text| snapshot.summary_in(project, &change.path, text));
        let stays = change.destination.as_ref() == Some(&change.path);
        suspects.compare(&change.path, old.map(|old| &*old.summary), new.as_deref().filter(|_| stays));
        change.destination.iter().filter(|_| !stays).for_each(|path| suspects.compare(path, None, new.as_deref()));
    }
    suspects
}
