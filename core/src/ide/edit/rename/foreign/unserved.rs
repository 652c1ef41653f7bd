//! The words of a language that has no server. Its binder gives each name a use, and so has the last say itself.

use super::Renamed;
use crate::base::FilePath;
use crate::decl::TypeRef;
use crate::ide::consult::{Standing, Word, is_served};
use crate::model::{Symbol, Target, Use, UseKind};
use crate::workspace::Snapshot;

fn uses_at(snapshot: &Snapshot, word: &Word) -> Vec<Use> {
    let unit = snapshot.bindings.unit_at(&snapshot.model, word.document, word.span.start);
    let uses = unit.map(|unit| unit.uses(&snapshot.model));
    uses.iter().flat_map(|uses| uses.iter()).filter(|found| found.at == word.span.start).cloned().collect()
}

/// `is_in_reach` is false where only the label of an argument could mean what is renamed.
pub fn standing(snapshot: &Snapshot, renamed: &Renamed, word: &Word, is_in_reach: bool) -> Standing {
    let model = &snapshot.model;
    let document = model.document(word.document);
    let summary = &document.summary;
    let is_label =
        summary.frontend.words().and_then(|it| it.parameter_mention(summary.text.as_str(), word.span)).is_some();
    let uses = uses_at(snapshot, word);
    if is_label && word.standing != Standing::SwitchedOff && !renamed.callees.is_empty() {
        let is_ours = |found: &Use| {
            let Target::Parameter(member, position) = found.target else { return false };
            let Some(place) = model.member_place(member) else { return false };
            let at = model.member_decl(member).parameters[usize::from(position)].at;
            let path = &model.document(place.part.document).path;
            renamed.locals.iter().any(|&(id, own)| own == at && model.document(id).path == *path)
        };
        if uses.iter().any(|found| found.is_proved && is_ours(found)) {
            return Standing::Proved;
        }
        if uses.iter().any(|found| !found.is_proved && (is_ours(found) || found.target == Target::Other)) {
            return Standing::Possible;
        }
        if renamed.symbols.is_empty() {
            return Standing::Excluded;
        }
    }
    // What did not bind is a member of something, or was found by the search for references.
    let is_unread = uses.iter().any(|it| it.target == Target::Unknown && it.kind == UseKind::Other);
    match word.standing {
        Standing::SwitchedOff if is_label => word.standing,
        _ if !is_in_reach || renamed.symbols.is_empty() && !is_beside_local(snapshot, renamed, word) => {
            Standing::Excluded
        }
        Standing::Unbound if !is_unread || !renamed.symbols.is_empty() => Standing::Excluded,
        standing => standing,
    }
}

/// Whether it stands in a declaration that has one of the renamed locals or parameters.
fn is_beside_local(snapshot: &Snapshot, renamed: &Renamed, word: &Word) -> bool {
    let model = &snapshot.model;
    let Some(unit) = snapshot.bindings.unit_at(model, word.document, word.span.start) else { return false };
    renamed
        .locals
        .iter()
        .any(|&(id, at)| model.document(id).path == model.document(word.document).path && unit.holds(at))
}

/// As `Total` does in `New With {order.Total}`.
pub fn names_anonymous_member(snapshot: &Snapshot, word: &Word) -> bool {
    !is_served(snapshot.model.document(word.document))
        && uses_at(snapshot, word)
            .iter()
            .any(|found| found.kind == UseKind::Declaration && found.target == Target::Other)
}

/// A doubt for each project file that imports something by the old name, since no rename edits those.
pub fn project_imports(snapshot: &Snapshot, base: &FilePath, renamed: &Renamed) -> Vec<String> {
    let mut doubts = Vec::new();
    if renamed.symbols.iter().all(|symbol| matches!(symbol, Symbol::Member(_))) {
        return doubts;
    }
    let old = renamed.spellings[0].0;
    for document in snapshot.model.documents.iter().filter(|it| renamed.projects[it.assembly.index()]) {
        let summary = &document.summary;
        for using in
            summary.namespaces[0].usings.iter().filter(|it| it.span.len() == 0 && summary.frontend.words().is_some())
        {
            let TypeRef::Path(path) = &using.target else { continue };
            if path.segments.iter().any(|segment| summary.language().is_same_name(&segment.name, &old)) {
                let project = snapshot.project(document.assembly).path.relative_to(base);
                let doubt = format!("{project} imports {}", using.target);
                if !doubts.contains(&doubt) {
                    doubts.push(doubt);
                }
            }
        }
    }
    doubts
}
