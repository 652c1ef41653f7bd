//! Adds the missing using directives, drops the unused ones, and sorts them.

mod block;
mod needs;

pub use block::{Rewrite, edited, governs_the_rest, listed};
pub use needs::{Filter, global_usings, is_extension, qualified_words, top_level_owner, unneeded};

use super::{Build, FileChange, Plan, Solution, copies_of, meaning};
use crate::base::{FilePath, Name, counted, parallel};
use crate::decl::Using;
use crate::error::Error;
use crate::lang::csharp::check::suggest;
use crate::model::index::DocumentId;
use crate::model::{Meaning, Model, Position, Scope, Ty};

/// `paths` are distinct, and the main build compiles them.
pub fn organize(solution: Solution, paths: Vec<&FilePath>) -> Result<Plan, Error> {
    let (model, main) = (solution.model(), solution.builds[0]);
    let gaps = Vec::from_iter(solution.builds.iter().map(|build| build.gaps()));
    let of_file = |path: &FilePath| {
        let id = copies_of(model, path).next()?;
        let (add, mut notes) = missing(solution, main, id);
        let (drop, is_held_back) = unneeded(solution, &gaps, path, &Filter::ALL);
        let shown = path.relative_to(solution.base);
        notes.extend(
            is_held_back.then(|| format!("{shown}: some directives stay, since a missing package may need them")),
        );
        let edits = Rewrite { drop: &drop, add: &add, others: &[], sorts: true }.edits(model.document(id));
        Some((
            (!edits.is_empty()).then(|| FileChange::editing(model.document(id), edits)),
            add.len(),
            drop.len(),
            notes,
        ))
    };
    let (mut plan, mut added, mut dropped) = (Plan::default(), 0, 0);
    for (change, more, fewer, notes) in parallel::map(paths, of_file).into_iter().flatten() {
        plan.changes.extend(change);
        plan.notes.extend(notes);
        (added, dropped) = (added + more, dropped + fewer);
    }
    meaning::check(solution, &plan.changes, solution.base, None)?;
    plan.promise = super::Promise::EachFileKeepsMeaning;
    plan.title =
        format!("organize the usings of {} ({added} added, {dropped} dropped)", counted(plan.changes.len(), "file"));
    Ok(plan)
}

pub fn using_scope(document: DocumentId, level: usize) -> Scope {
    Scope { document, namespace: level as u32, ty: None, member: None, position: Position::Using }
}

/// The directives that name nothing that we know.
pub fn unresolved(model: &Model, id: DocumentId) -> Vec<&Using> {
    let levels = model.document(id).summary.namespaces.iter().enumerate();
    let usings = levels.flat_map(|(level, namespace)| namespace.usings.iter().map(move |using| (level, using)));
    let is_missing = |(level, using): &(usize, &Using)| {
        matches!(model.meaning(using_scope(id, *level), &using.target, &mut ()), Meaning::Type(Ty::Missing(..)))
    };
    usings.filter(is_missing).map(|it| it.1).collect()
}

/// The directives that would resolve the file's unknown names, and a note for each name that leaves a choice.
fn missing(solution: Solution, build: &dyn Build, id: DocumentId) -> (Vec<String>, Vec<String>) {
    let (model, document) = (build.model(), build.model().document(id));
    let imports_missing_package = !unresolved(model, id).is_empty();
    let (mut certain, mut open) = (Vec::<Name>::new(), Vec::new());
    for unit in build.bindings().units(model, id) {
        for fault in unit
            .body(model)
            .diagnostics
            .iter()
            .filter(|it| !it.is_guess && matches!(it.id, "CS0246" | "CS0103" | "CS1061"))
        {
            let namespaces =
                fault.missing.as_ref().map(|it| suggest::namespaces(model, unit.scope, it)).unwrap_or_default();
            let usable = Vec::from_iter(namespaces.iter().copied().filter(|&it| is_within_project(model, id, it)));
            match usable[..] {
                [(only, is_of_library)] if !(imports_missing_package && is_of_library) => certain.push(only),
                _ if namespaces.is_empty() => {}
                _ => open.push((fault.at, namespaces)),
            }
        }
    }
    open.retain(|(_, namespaces)| !namespaces.iter().any(|it| certain.contains(&it.0)));
    open.dedup_by(|a, b| a.1 == b.1);
    let note = |(at, namespaces): &(u32, Vec<(Name, bool)>)| {
        let names = Vec::from_iter(namespaces.iter().take(5).map(|it| it.0.as_str()));
        format!(
            "{}: nothing is added, since it may or may not mean {}",
            solution.place(document, *at),
            names.join(" or ")
        )
    };
    certain.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    certain.dedup();
    let directives = certain.iter().map(|name| format!("using {name};")).collect();
    (directives, open.iter().map(note).collect())
}

/// Every project is shown ASP.NET Core's libraries, but only one that imports some of them surely has them.
fn is_within_project(model: &Model, id: DocumentId, (namespace, is_of_library): (Name, bool)) -> bool {
    let family = Vec::from_iter(namespace.split('.').take(2)).join(".");
    let own = model.documents.iter().filter(|document| document.assembly == model.document(id).assembly);
    let mut usings = own.flat_map(|document| &document.summary.namespaces).flat_map(|namespace| &namespace.usings);
    !is_of_library
        || !namespace.starts_with("Microsoft.")
        || usings.any(|using| using.target.to_string().starts_with(&family))
}
