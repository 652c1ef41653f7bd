//! The lines that say what an answer leaves out.

use crate::base::{FilePath, counted};
use crate::ide::conventions::{Application, Assets};
use crate::ide::suggest::SwitchedOff;
use crate::ide::{self, LeftOut, NotLoaded};
use crate::ide::{Unread, short_name};
use crate::model::Symbol;
use crate::workspace::Snapshot;

pub fn truncated(shown: usize, total: usize, noun: &str) -> String {
    format!("... [truncated: showing {shown} of {total} {noun}]")
}

/// Such as `1 project` and `2 files`.
pub fn counts(not_loaded: NotLoaded) -> Vec<String> {
    let NotLoaded { failed_projects, skipped_projects, files } = not_loaded;
    let all = [(failed_projects, "project"), (skipped_projects, "skipped project"), (files, "file")];
    all.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect()
}

/// Says how much code that we could have read is missing from the snapshot, if any is.
pub fn not_indexed(snapshot: &Snapshot) -> Option<String> {
    let counts = counts(NotLoaded { skipped_projects: 0, ..ide::not_loaded(snapshot) });
    if counts.is_empty() {
        return None;
    }
    Some(format!("... [not indexed: {}; sharpscope doctor says why]", counts.join(", ")))
}

/// Says which projects have a source generator whose present output we lack, if any has.
pub fn outdated(snapshot: &Snapshot) -> Option<String> {
    const SHOWN: usize = 3;
    let mut names: Vec<&str> =
        snapshot.generated.outdated().map(|at| snapshot.set.projects[at].name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let projects = match names.len() {
        0 => return None,
        1..=SHOWN => names.join(", "),
        count => counted(count, "project"),
    };
    Some(format!("... [generated code: missing or older than its inputs in {projects}; dotnet build renews it]"))
}

pub fn switched_off(base: &FilePath, found: &SwitchedOff) -> String {
    let mut place = format!("{} L{}", found.path.relative_to(base), found.line);
    if found.other_files > 0 {
        place += &format!(" and in {}", counted(found.other_files, "more file"));
    }
    format!(
        "... [switched off: {} occurs in code that #if leaves out, at {place}; see --framework and --configuration]",
        found.word
    )
}

/// For a tool that reads only C#.
pub fn left_out(tool: &str, left_out: &[LeftOut]) -> Option<String> {
    if left_out.is_empty() {
        return None;
    }
    let counts: Vec<String> =
        left_out.iter().map(|it| counted(it.files, &format!("{} file", it.language.name))).collect();
    Some(format!("... [not analysed: {}, since {tool} reads only C#]", counts.join(", ")))
}

/// For an answer about who calls these symbols.
pub fn unseen_callers(snapshot: &Snapshot, symbols: &[Symbol]) -> Option<String> {
    let model = &snapshot.model;
    // The senders of a message are found by convention, whether its package is there or not.
    let app = Application::of_code(snapshot);
    let mut members = symbols.iter().filter_map(|symbol| symbol.member()).filter(|&member| !app.is_handler(member));
    let (member, base) = members.find_map(|member| Some((member, ide::missing_base_above(model, member)?)))?;
    let name = short_name(model, Symbol::Member(member));
    Some(format!("... [not seen: calls of {name} through {base}, which is missing]"))
}

pub fn unread_assets(base: &FilePath, assets: &Assets) -> Option<String> {
    let Unread { path, reason } = assets.unread.first()?;
    Some(format!(
        "... [not searched: {}, such as {}: {reason}]",
        counted(assets.unread.len(), "file"),
        path.relative_to(base)
    ))
}

/// For a tool whose answer has only code.
pub fn named_in_assets(base: &FilePath, app: &Application, symbols: &[Symbol]) -> Vec<String> {
    const FILES_SHOWN: usize = 10;
    let mut links = app.asset_links_to(symbols);
    links.dedup_by_key(|(asset, _)| &asset.path);
    let mut notes = Vec::new();
    for (asset, link) in links.iter().take(FILES_SHOWN) {
        let (path, line) = (asset.path.relative_to(base), asset.text.line_of(link.at));
        let (doubt, name) = (if link.is_proved { "" } else { "?" }, short_name(app.model, link.to));
        notes.push(format!("named{doubt} : {path} L{line}: {name} [by {}]", link.convention));
    }
    if links.len() > FILES_SHOWN {
        notes.push(truncated(FILES_SHOWN, links.len(), "files that name it"));
    }
    notes
}
