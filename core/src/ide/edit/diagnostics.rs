//! The errors that the staged code has and the code without the transaction has not.

use std::sync::Arc;

use super::staged::text_of;
use crate::base::decode::CodePage;
use crate::base::{FilePath, HashMap, Name, SourceText};
use crate::ide::edit::{Build, NewText, Suspects};
use crate::ide::{Finding, Severity};
use crate::lang::language_of;
use crate::model::{Bindings, Checked, Checker, Model, Unread};
use crate::workspace::{Revision, Snapshot, Variant};

/// A place that the parser cannot read counts too, since the parser could read it before.
fn all_of(checked: Checked) -> Vec<Finding> {
    let unread = |Unread { document, at, limit }| {
        let message = match limit {
            Some(limit) => format!("this is not checked, since {limit}"),
            None => "our parser cannot read this".to_owned(),
        };
        Finding { document, at, severity: Severity::Warning, id: "syntax", message, fix: None, edit: None }
    };
    checked.findings.into_iter().chain(checked.withheld).chain(checked.unread.into_iter().map(unread)).collect()
}

fn renamed(message: &str, renames: &[(Name, Name)]) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        format!(
            "{}{}",
            renames.iter().fold(word, |word, (old, new)| if *old == word { new.as_str() } else { word }),
            &piece[word.len()..]
        )
    };
    message.split_inclusive(|c| !is_in_word(c)).map(rename).collect()
}

/// All that is wrong where the suspects could have caused it. `model` is that of `snapshot`, or an edited one.
pub fn suspected(snapshot: &Snapshot, model: &Model, bindings: &Bindings, suspects: &Suspects) -> Vec<Finding> {
    let (whole, units) = suspects.select(model, bindings);
    all_of(Checker { model, bindings, gaps: &snapshot.gaps(), wants_warnings: false }.check_with(&whole, units))
}

pub fn added(snapshot: &Arc<Snapshot>, code_page: Option<CodePage>, revision: &Revision) -> Vec<Finding> {
    let suspects = &revision.suspects;
    let model = &snapshot.model;
    let gaps = snapshot.gaps();
    let mut now = suspected(snapshot, model, &snapshot.bindings, suspects);
    let origin = |path: &FilePath| {
        revision.file(path.as_str()).and_then(|it| it.moved_from.as_deref()).map_or(path.clone(), FilePath::verbatim)
    };
    if !now.is_empty() {
        let (before, bindings) = Variant::main(snapshot).edited(&texts_between(snapshot, code_page, revision, None));
        let affected = Vec::from_iter(now.iter().map(|finding| origin(&model.document(finding.document).path)));
        // Code may have moved between the files that the transaction changes.
        let is_staged = |path: &FilePath| revision.file(path.as_str()).is_some();
        let matters = |id| {
            Some(&before.document(id).path)
                .is_some_and(|path| affected.contains(path) || is_staged(path) && suspects.moves_code())
        };
        let (mut whole, mut units) = suspects.select(&before, &bindings);
        whole.retain(|&id| matters(id));
        units.retain(|unit| matters(unit.0));
        let key = |model: &Model, finding: &Finding| {
            let path = &model.document(finding.document).path;
            (
                Some(path.clone()).filter(|path| !is_staged(path)),
                finding.id,
                renamed(&finding.message, &suspects.renames),
            )
        };
        let mut known = HashMap::<_, usize>::default();
        for finding in all_of(
            Checker { model: &before, bindings: &bindings, gaps: &gaps, wants_warnings: false }
                .check_with(&whole, units),
        ) {
            *known.entry(key(&before, &finding)).or_default() += 1;
        }
        now.retain(|finding| {
            known.get_mut(&key(model, finding)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
    }
    now
}

/// What turns `snapshot`, over which `from` is laid, into one with `to` instead, or with no transaction.
pub fn texts_between(
    snapshot: &Snapshot,
    code_page: Option<CodePage>,
    from: &Revision,
    to: Option<&Revision>,
) -> Vec<NewText> {
    let unstaged = Revision::default();
    let to = to.unwrap_or(&unstaged);
    let mut texts = Vec::new();
    for path in from.differences(to) {
        let bytes = match to.file(path) {
            Some(file) => file.after.as_ref(),
            None => from.file(path).and_then(|file| file.before.as_ref()),
        };
        let path = FilePath::verbatim(path);
        if language_of(&path).is_none() {
            continue;
        }
        let text = bytes.and_then(|bytes| text_of(Some(bytes), code_page)).map(|text| SourceText::new(text).into());
        let is_new = from.file(path.as_str()).is_none_or(|file| file.after.is_none());
        let like = if is_new { nearest_neighbour(snapshot, &path) } else { &path };
        texts.push(NewText { text, like: like.clone(), path, renamed_to: None });
    }
    texts
}

/// A file that no project compiles yet joins the projects of this one, which for a project with no source is its file.
pub fn nearest_neighbour<'a>(snapshot: &'a Snapshot, path: &'a FilePath) -> &'a FilePath {
    let projects = snapshot.set.main_projects().iter().map(|project| &project.path);
    let own_projects = projects.filter(|it| it.has_extension(&["csproj"]) && path.is_within(&it.folder()));
    let documents = snapshot.model.documents.iter().filter(|document| !document.is_generated);
    let sources = documents.map(|document| &document.path).filter(|other| language_of(other) == language_of(path));
    // Of two that are as near, the later wins.
    let alike = own_projects.chain(sources);
    alike.max_by_key(|other| path.ancestors().filter(|folder| other.is_within(folder)).count()).unwrap_or(path)
}
