//! Verify, journal, prepare, swap, and clean up. The caller holds the lock.

use std::io::ErrorKind;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use sharpscope_core::{Error, ErrorCode, StagedFile};

use super::held::{is_held, patiently};
use super::io::Io;
use super::journal::{Journal, Record, is_below_root};
use super::recovery::{self, Recovery};
use super::state::StateFolder;
use super::target::{Fault, Target, sync_folders, twins};

const UNCHANGED: &str = "no file was changed";

/// Returns the journal that a commit of the files would write.
pub fn verify(root: &Path, files: &[StagedFile]) -> Result<Journal, Error> {
    let journal = plan(root, files)?;
    for target in Target::all(&journal) {
        let verified = target.expect(&target.record.old).and_then(|()| target.check_writable());
        verified.map_err(|fault| explain(&target.record.path, fault, UNCHANGED))?;
    }
    Ok(journal)
}

pub fn run(state: &StateFolder, root: &Path, files: &[StagedFile], io: &Io) -> Result<(), Error> {
    let journal = verify(root, files)?;
    let targets = Target::all(&journal);
    let path = state.make("journals").map_err(|error| state.failure(&error))?.join(format!("{}.journal", journal.id));
    let unfinished = path.with_extension(recovery::UNFINISHED);
    let written = journal.encode().map_err(Into::into).and_then(|bytes| io.write(&unfinished, &bytes, None));
    let written = written
        .and_then(|()| patiently(|| io.rename(&unfinished, &path)))
        .and_then(|()| io.sync_folder(&state.0.join("journals")));
    if let Err(error) = written {
        io.remove(&unfinished).and(io.remove(&path)).ok();
        return Err(state.failure(&error));
    }
    let recovery = Recovery { state, journal: &journal, path: &path, io };
    let mut swapped = 0;
    match apply(&journal, &targets, io, &mut swapped) {
        // The files are whole and durable, and the next recovery finishes whatever is left to clear away.
        Ok(()) => recovery.close(false).or(Ok(())),
        Err((file, fault)) => {
            let outcome = match recovery.abandon(swapped) {
                Ok(true) => UNCHANGED.to_owned(),
                Ok(false) => "the other files are as they were, and server_status says what is kept".to_owned(),
                Err(error) => format!("undoing the rest failed too ({error}), and the next call or start tries again"),
            };
            Err(explain(file, fault, &outcome))
        }
    }
}

fn plan(root: &Path, files: &[StagedFile]) -> Result<Journal, Error> {
    let relative = |path: &String| {
        let below = Path::new(path).strip_prefix(root).ok().and_then(Path::to_str).filter(|path| is_below_root(path));
        let cause = || format!("{path} is outside {} or belongs to git; {UNCHANGED}", root.display());
        below
            .map(str::to_owned)
            .ok_or_else(|| Error::new(ErrorCode::OutsideWorkspace, cause(), "call transaction_rollback"))
    };
    let nanoseconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    let id = format!("{nanoseconds:x}{:x}", std::process::id());
    let mut journal = Journal { id, root: root.to_owned(), folders: Vec::new(), files: Vec::new() };
    for file in files {
        let (path, moved_from) = (relative(&file.path)?, file.moved_from.as_ref().map(relative).transpose()?);
        let folders = path.match_indices('/').map(|(at, _)| path[..at].to_owned());
        let missing = Vec::from_iter(
            folders.filter(|it| !journal.folders.contains(it) && root.join(it).symlink_metadata().is_err()),
        );
        journal.folders.extend(missing);
        journal.files.push(Record { path, old: file.before.clone(), new: file.after.clone(), moved_from });
    }
    // Whoever looks in between finds a moved file twice rather than not at all. Only where its two names are one to the
    // file system does the old one have to go first.
    let mut files: Vec<(bool, Record)> = twins(&journal.files).into_iter().zip(journal.files).collect();
    files.sort_by_key(|(has_twin, file)| match (&file.new, has_twin) {
        (None, true) => 0,
        (Some(_), _) => 1,
        (None, false) => 2,
    });
    journal.files = files.into_iter().map(|(_, file)| file).collect();
    Ok(journal)
}

/// The error has the path at which it failed. `swapped` counts the targets that have been given their new content.
fn apply<'a>(
    journal: &'a Journal,
    targets: &[Target<'a>],
    io: &Io,
    swapped: &mut usize,
) -> Result<(), (&'a str, Fault)> {
    for folder in &journal.folders {
        io.make_folder(&journal.root.join(folder)).map_err(|error| (&**folder, error.into()))?;
    }
    for target in targets {
        target.prepare(&target.record.new, io).map_err(|fault| (&*target.record.path, fault))?;
    }
    for target in targets {
        target.swap(&target.record.old, &target.record.new, io).map_err(|fault| (&*target.record.path, fault))?;
        *swapped += 1;
    }
    sync_folders(journal, io).map_err(|error| ("a folder", error.into()))
}

fn explain(path: &str, fault: Fault, outcome: &str) -> Error {
    const RESTAGE: &str = "call transaction_rollback, and stage the edits again";
    let (code, cause, next) = match fault {
        Fault::Changed => (ErrorCode::Conflict, format!("{path} has changed on disk since it was staged"), RESTAGE),
        Fault::Link => (
            ErrorCode::OutsideWorkspace,
            format!("{path} is now reached through a link, or is a special file"),
            RESTAGE,
        ),
        Fault::ReadOnly => {
            (ErrorCode::Unavailable, format!("{path} is read-only"), "make it writable, and commit again")
        }
        Fault::Io(error) if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            (ErrorCode::Unavailable, format!("the disk is full, at {path}"), "make room, and commit again")
        }
        Fault::Io(error) if is_held(&error) => (
            ErrorCode::Unavailable,
            format!("{path} is held open by another program, or may not be replaced: {error}"),
            "close it there, and commit again",
        ),
        Fault::Io(error) => (
            ErrorCode::Unavailable,
            format!("{path} cannot be written: {error}"),
            "remove that cause, and commit again",
        ),
    };
    Error::new(code, format!("{cause}; {outcome}, and the transaction is still open"), next)
}
