//! The errors that the staged code has and the code without the transaction has not.

use super::preview::text_of;
use crate::base::{FilePath, HashMap, Name, SourceText};
use crate::ide::edit::{Build, NewText};
use crate::ide::{Finding, Severity};
use crate::lang::language_of;
use crate::model::Unread;
use crate::model::{Checked, Checker, Model};
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::workspace::{Revision, Variant};

/// A place that the parser cannot read counts too, since the parser could read it before.
fn all_of(checked: Checked) -> Vec<Finding> {
    let unread = |Unread { document, at, limit }| {
        let message = match limit {
            Some(limit) => format!("this is not checked, since {limit}"),
            None => "our parser cannot read this".to_owned(),
        };
        Finding { document, at, severity: Severity::Warning, id: "syntax", message, fix: None }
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

pub fn added(context: &Context, revision: &Revision) -> Vec<FindingLine> {
    let (snapshot, suspects, model) = (&context.view.snapshot, &revision.suspects, context.model());
    let gaps = snapshot.gaps();
    let (whole, units) = suspects.select(model, &snapshot.bindings);
    let mut now = all_of(Checker { model, bindings: &snapshot.bindings, gaps: &gaps }.check_with(&whole, units));
    let origin = |path: &FilePath| {
        revision.file(path.as_str()).and_then(|it| it.moved_from.as_deref()).map_or(path.clone(), FilePath::verbatim)
    };
    if !now.is_empty() {
        let (before, bindings) = Variant::main(snapshot).edited(&original_texts(context, revision));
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
        for finding in all_of(Checker { model: &before, bindings: &bindings, gaps: &gaps }.check_with(&whole, units)) {
            *known.entry(key(&before, &finding)).or_default() += 1;
        }
        now.retain(|finding| {
            known.get_mut(&key(model, finding)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
    }
    let mut lines = Vec::from_iter(now.iter().map(|finding| FindingLine::of(model, &context.view.base, finding)));
    lines.sort();
    lines.dedup();
    lines
}

/// A file that is gone returns to the projects of its new path, or of its nearest neighbour.
fn original_texts(context: &Context, revision: &Revision) -> Vec<NewText> {
    let documents = &context.model().documents;
    let original = |file: &crate::workspace::StagedFile| {
        let path = FilePath::verbatim(&file.path);
        let text = file.before.as_ref().and_then(|bytes| text_of(Some(bytes), context.workspace.config.code_page));
        let neighbours = documents
            .iter()
            .filter(|it| file.after.is_none() && !it.is_generated && language_of(&it.path) == language_of(&path));
        let neighbour = neighbours.max_by_key(|it| path.ancestors().filter(|folder| it.path.is_within(folder)).count());
        NewText {
            text: text.map(|text| SourceText::new(text).into()),
            like: neighbour.map_or(&path, |it| &it.path).clone(),
            path,
        }
    };
    revision.files.iter().filter(|file| language_of(&FilePath::verbatim(&file.path)).is_some()).map(original).collect()
}
