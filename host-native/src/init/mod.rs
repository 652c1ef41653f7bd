//! `sharpscope init`: merges our entries into a repository's configuration of one client, or takes them out again.
//!
//! Nothing is remembered between runs. What is ours is known by its name, and by being what `init` would write.

mod clients;
mod json;
mod toml;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;
use sharpscope_core::Session;
use sharpscope_hosting::cli::{Flags, Init, Launcher, start_failure};
use similar::TextDiff;

use self::clients::Commands;
use crate::commands::{print_lines, this_program};
use crate::disk;
use crate::machine::ThisMachine;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// One file of a client's configuration, and what we want in it.
struct Setting {
    /// From the repository's root.
    path: &'static str,
    content: Content,
}

enum Content {
    /// The whole file is ours.
    Text(&'static str),
    Json(Vec<Entry>),
    /// Codex's, with this server.
    Toml(Launcher),
}

enum Entry {
    /// The value under these keys.
    Named(&'static [&'static str], Value),
    /// One element of the array under these keys. Ours is the one that runs `sharpscope hook`.
    Hook(&'static [&'static str], Value),
    /// What the file needs besides, as its version. It goes when nothing else is left.
    Needed(&'static str, Value),
}

/// `name` is that of an entry which is there already, with another value.
fn conflict(name: &str) -> String {
    format!("its {name} differs from what init writes, so it may be yours; --force overrides it")
}

struct Change {
    name: &'static str,
    path: PathBuf,
    /// `None` for no file.
    before: Option<String>,
    after: Option<String>,
}

pub fn run(flags: &Flags, request: &Init) -> Result<(), String> {
    flags.check().map_err(start_failure)?;
    let options = flags.options(&[], &ThisMachine);
    // A flag that the server would refuse is better refused now.
    Session::new(&options).map_err(start_failure)?;
    let root = disk::workspace_roots(&options).pop().unwrap_or_default();
    let commands = Commands::new(this_program()?, flags, &root);
    // All are worked out before any is written, so that a broken file leaves the others as they are too.
    let mut changes = Vec::new();
    for setting in clients::settings(request.client, &commands, &root) {
        let untouched = |cause| format!("{} cannot be changed: {cause}\nNothing was written.", setting.path);
        changes.extend(plan(&setting, &root, request).map_err(untouched)?);
    }
    print_lines(changes.iter().map(diff))?;
    if changes.is_empty() {
        crate::log("Nothing to change.");
    } else if request.dry_run {
        crate::log("Nothing was written.");
    } else {
        apply(&changes, &root)?;
        if !request.undo {
            commands.advice(request.client).iter().for_each(|line| crate::log(line));
        }
    }
    Ok(())
}

fn plan(setting: &Setting, root: &Path, request: &Init) -> Result<Option<Change>, String> {
    let mut path = root.join(setting.path);
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(root);
    let real = disk::real_path(existing).map_err(|error| error.to_string())?;
    if !real.starts_with(root) {
        return Err("a link leads from it out of the repository".to_owned());
    }
    if existing == path {
        path = real;
    }
    let before = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        read => Some(read.map_err(|error| error.to_string())?),
    };
    let old = before.as_deref().unwrap_or_default();
    let (mark, old) = old.strip_prefix(BYTE_ORDER_MARK).map_or(("", old), |rest| (BYTE_ORDER_MARK, rest));
    let new = match &setting.content {
        Content::Text(text) => whole_file(old, text, request)?,
        Content::Json(entries) => json::merge(old, entries, request)?,
        Content::Toml(server) => toml::merge(old, server, request)?,
    };
    if new == old {
        return Ok(None);
    }
    let after = if new.trim().is_empty() { None } else { Some(format!("{mark}{new}")) };
    Ok(Some(Change { name: setting.path, path, before, after }))
}

fn whole_file(old: &str, ours: &str, request: &Init) -> Result<String, String> {
    // Git may have changed the ends of its lines.
    let is_ours = old.lines().eq(ours.lines());
    if !old.is_empty() && !is_ours && !request.force {
        return Err(conflict("text"));
    }
    if request.undo {
        return Ok(String::new());
    }
    Ok(if is_ours { old } else { ours }.to_owned())
}

fn diff(Change { name, before, after, .. }: &Change) -> String {
    let side = |text: &Option<String>, prefix| text.as_ref().map_or("/dev/null".into(), |_| format!("{prefix}/{name}"));
    let lines = TextDiff::from_lines(before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default());
    lines.unified_diff().header(&side(before, "a"), &side(after, "b")).to_string().trim_end().to_owned()
}

fn apply(changes: &[Change], root: &Path) -> Result<(), String> {
    for (done, change) in changes.iter().enumerate() {
        let Err(error) = store(&change.path, change.after.as_deref(), root) else { continue };
        let mut message = format!("{} cannot be written: {error}", change.name);
        for earlier in &changes[..done] {
            if let Err(error) = store(&earlier.path, earlier.before.as_deref(), root) {
                message += &format!("\n{} cannot be put back: {error}", earlier.name);
            }
        }
        return Err(message);
    }
    Ok(())
}

/// With no text the file goes, and so do the folders that held nothing else.
fn store(path: &Path, text: Option<&str>, root: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(root);
    let Some(text) = text else {
        fs::remove_file(path)?;
        folder.ancestors().take_while(|it| *it != root).try_for_each(fs::remove_dir).ok();
        return Ok(());
    };
    let Ok(old) = fs::metadata(path) else {
        fs::create_dir_all(folder)?;
        return fs::write(path, text);
    };
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    // A full disk must not leave half of the user's file.
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(old.permissions())?;
    new.persist(path)?;
    Ok(())
}
