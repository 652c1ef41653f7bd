//! A component has its file's name, so renaming one moves the file.

use super::family::Family;
use crate::base::{FilePath, Name, TextEdits};
use crate::error::{Error, ErrorCode};
use crate::ide::edit::{FileChange, Plan, Solution, copies_of};
use crate::lang;
use crate::model::Model;
use crate::model::index::Document;
use crate::model::summary::NamespaceSummary;
use crate::vfs::{Poll, Vfs};

/// Whether the declaration at that place has no name in the text.
pub fn is_named_by_file(document: &Document, at: u32) -> bool {
    document.summary.types.first().is_some_and(|ty| ty.name_at == at && ty.is_named_by_file())
}

/// A component also takes its namespace from its folder, and no rename moves a folder.
pub fn check_namespace(solution: Solution, family: &Family) -> Result<(), Error> {
    let is_unwritten =
        |it: &NamespaceSummary| Some(it.full_name) == family.namespace && it.name_at == NamespaceSummary::NOT_WRITTEN;
    let Some(document) = solution.model().documents.iter().find(|it| it.summary.namespaces.iter().any(is_unwritten))
    else {
        return Ok(());
    };
    let cause = format!(
        "{} takes that namespace from its folder, its project or its imports",
        document.path.relative_to(solution.base)
    );
    let is_markup = document.summary.language().embeds.is_some();
    let next =
        if is_markup { "give each such file its own @namespace, then rename" } else { "change its RootNamespace" };
    Err(Error::new(ErrorCode::Conflict, cause, next))
}

/// `Card.razor` moves, and `Card.razor.cs` with it. The changes stay sorted by path.
pub fn move_named_files(model: &Model, family: &Family, new: Name, changes: &mut Vec<FileChange>) {
    for (path, at) in &family.places {
        let Some(document) = copies_of(model, path).next().map(|id| model.document(id)) else { continue };
        if !is_named_by_file(document, *at) {
            continue;
        }
        if let Err(position) = changes.binary_search_by(|change| change.path.cmp(path)) {
            changes.insert(position, FileChange::editing(document, Vec::new()));
        }
        let destination = path.folder().child(&format!("{new}.{}", path.extension()));
        for change in changes.iter_mut() {
            if let Some(suffix @ ("" | ".cs")) = change.path.as_str().strip_prefix(path.as_str()) {
                change.destination = Some(FilePath::verbatim(&format!("{destination}{suffix}")));
            }
        }
    }
}

/// They are found by the name of the markup's file.
pub fn move_styles_and_scripts(vfs: &mut Vfs, plan: &mut Plan) -> Poll<()> {
    let mut moves = Vec::new();
    for change in
        plan.changes.iter().filter(|change| lang::language_of(&change.path).is_some_and(|it| it.embeds.is_some()))
    {
        let Some(destination) = change.destination.as_ref().filter(|&it| *it != change.path) else { continue };
        for extension in ["css", "js", "scss", "ts"] {
            let beside = |path: &FilePath| FilePath::verbatim(&format!("{path}.{extension}"));
            if let Some(asset) = vfs.find_file(&beside(&change.path))? {
                let destination = Some(beside(destination));
                moves.push(FileChange { path: asset.path, old: None, edits: TextEdits::default(), destination });
            }
        }
    }
    plan.changes.extend(moves);
    Ok(())
}
