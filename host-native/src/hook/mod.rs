//! `sharpscope hook`: after an agent's edit, tells it of the errors that are new.
//!
//! It has nothing to say far more often than not, and it never fails: a client takes an exit code for a veto.

mod event;

use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use sharpscope_core::host_tools::{FilePath, ReportKind, is_project, reporter};
use sharpscope_core::{Error, ErrorCode};
use sharpscope_hosting::cli::Flags;
use sharpscope_hosting::watch::Freshness;

use self::event::Edit;
use crate::disk;
use crate::engine::{Engine, Format, Limit};
use crate::machine::ThisMachine;

/// The agent waits all that time, and the clients give up at 30 s.
const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_EVENT: u64 = 64 << 20;
const MOST_ERRORS: usize = 20;
/// Clients drop what is over 10,000.
const MOST_BYTES: usize = 8_000;

pub fn run(flags: &Flags) {
    let patience = flags.timeout().map_or(PATIENCE, |timeout| timeout.min(PATIENCE));
    std::thread::spawn(move || {
        std::thread::sleep(patience);
        std::process::exit(0);
    });
    let event = match read_event() {
        Ok(event) => event,
        Err(error) => {
            return crate::log(&format!("sharpscope hook expects a client's event as JSON on stdin: {error}"));
        }
    };
    let Some(edit) = Edit::read(&event) else { return };
    match new_errors(flags, &edit.files) {
        Ok(errors) if errors.is_empty() => {}
        Ok(errors) => _ = writeln!(std::io::stdout(), "{}", edit.dialect.reply(&message(&errors))),
        Err(error) => crate::log(&error.to_string()),
    }
}

/// For a hook that could not start. A client that is still writing would take the closed pipe for a failure.
pub fn discard_event() {
    if !std::io::stdin().is_terminal() {
        read_event().ok();
    }
}

fn read_event() -> std::io::Result<Value> {
    let text = std::io::read_to_string(std::io::stdin().lock().take(LARGEST_EVENT))?;
    // PowerShell's pipe starts with a byte order mark.
    Ok(serde_json::from_str(text.trim_start_matches('\u{FEFF}'))?)
}

/// What may hold the file, the widest first: the nearest folder with a solution, and the nearest with a project.
fn workspaces_around(file: &Path) -> Vec<PathBuf> {
    let holds = |folder: &Path, is_wanted: fn(&FilePath) -> bool| {
        let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| is_wanted(&FilePath::new(&entry.path().to_string_lossy())))
    };
    let mut folders = Vec::new();
    for folder in file.ancestors().skip(1) {
        folders.push(folder);
        if folder.join(".git").exists() {
            break;
        }
    }
    let nearest = |is_wanted| folders.iter().find(|folder| holds(folder, is_wanted)).map(|it| it.to_path_buf());
    let mut found = Vec::from_iter(nearest(|path| path.has_extension(&["sln", "slnx"])));
    found.extend(nearest(is_project));
    found.dedup();
    found
}

/// Each as its lines of text.
fn new_errors(flags: &Flags, files: &[PathBuf]) -> Result<Vec<String>, Error> {
    let workspaces = match &flags.workspace {
        Some(workspace) => vec![PathBuf::from(workspace)],
        None => files.iter().map(|file| workspaces_around(file)).find(|it| !it.is_empty()).unwrap_or_default(),
    };
    for workspace in workspaces {
        let mut options = flags.options(&[], &ThisMachine);
        options.workspace = disk::absolute(&workspace);
        options.toolsets = vec![reporter(ReportKind::Check).toolset.to_owned()];
        // Freeing a large index just before exit is wasted time.
        let engine = &*Box::leak(Box::new(Engine::new(flags, options, Freshness::Fixed)?));
        engine.analyzer.load(&mut |_| {})?;
        if compiles_any(engine, files)? {
            return check(engine, files);
        }
    }
    Ok(Vec::new())
}

/// A file that is gone counts, since its users may now be broken.
fn compiles_any(engine: &Engine, files: &[PathBuf]) -> Result<bool, Error> {
    let Some(engine) = engine.analyzer.in_process() else {
        return Err(Error::new(ErrorCode::Unavailable, "hook does not run in the sandbox", "drop --sandbox"));
    };
    let found = engine.analyse(&Limit::default(), |analysis| {
        files.iter().any(|file| !file.exists() || analysis.file(&disk::absolute(file)).is_ok())
    })?;
    Ok(found == Some(true))
}

fn check(engine: &Engine, files: &[PathBuf]) -> Result<Vec<String>, Error> {
    let call = |mut arguments: Value| {
        arguments["limit"] = 0.into();
        engine.analyzer.call(reporter(ReportKind::Check).tool, &arguments, Format::Json, &Limit::default())
    };
    let reports = match call(json!({ "changed": true })) {
        // Without a commit to compare with, the errors of the edited files are the nearest thing.
        Err(error) if error.code == ErrorCode::NotFound => {
            files.iter().flat_map(|file| call(json!({ "path": disk::absolute(file) }))).flatten().collect()
        }
        report => report?,
    };
    let mut errors = Vec::new();
    for report in reports {
        let report: Value = serde_json::from_str(&report).unwrap_or_default();
        errors.extend(report["findings"]["entries"].as_array().into_iter().flatten().filter_map(error_line));
    }
    Ok(errors)
}

/// Where a package is missing, an error that the edit has added is only *likely*, and comes as a warning.
fn error_line(finding: &Value) -> Option<String> {
    let text = |field: &str| finding[field].as_str();
    let (path, id, message) = (text("path")?, text("id")?, text("message")?);
    if text("severity")? != "error" && !message.starts_with("likely: ") {
        return None;
    }
    let mut line = format!("{path} L{}:{} {id}: {message}", finding["line"], finding["column"]);
    line.extend(text("fix").map(|fix| format!("\n  fix: {fix}")));
    Some(line)
}

fn message(errors: &[String]) -> String {
    let mut message = "sharpscope finds new compile errors:".to_owned();
    let mut shown = 0;
    for error in errors.iter().take(MOST_ERRORS) {
        if message.len() + error.len() > MOST_BYTES {
            break;
        }
        message += &format!("\n{error}");
        shown += 1;
    }
    if shown < errors.len() {
        message += &format!("\n... [{} more; check with changed lists them]", errors.len() - shown);
    }
    message
}
