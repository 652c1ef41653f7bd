//! Which outdated output of a custom generator can no longer be what it would generate.
//!
//! We do not know what a generator reads. But its output was part of a program that compiled, so a file that no longer
//! fits the code around it is certainly out of date, and one that names a reshaped type may be. Both are left out.
//! Uses of what it declared are then unknown, where
//! they could otherwise be wrong.

use std::sync::Arc;

use super::reshaped::is_reshaped;
use crate::base::{FilePath, HashSet, Name, parallel};
use crate::decl::{MemberKind, Modifiers};
use crate::metadata::shape::TypeShapes;
use crate::model::index::{AssemblyId, DocumentId, Part, TypeId};
use crate::model::{MemberId, Model, copies_of};
use crate::workspace::Snapshot;

/// One project's outdated output.
pub struct Suspect {
    pub assembly: AssemblyId,
    pub files: Vec<FilePath>,
    /// The sources that differ from those that it was made of. `None` if any may.
    pub changed: Option<Vec<FilePath>>,
    /// The types that someone had written then, if they are known.
    pub authored_types: Option<Arc<TypeShapes>>,
}

/// `snapshot` has all the suspects' files.
pub fn find(snapshot: &Snapshot, suspects: &[Suspect]) -> HashSet<(FilePath, AssemblyId)> {
    let model = &snapshot.model;
    let mut contradicted = HashSet::default();
    for suspect in suspects {
        let changed_types = suspect.changed.as_ref().map(|changed| types_in(model, changed));
        let reshaped = reshaped_types(model, suspect);
        let files = suspect.files.iter().flat_map(|path| copies_of(model, path));
        let files: Vec<_> = files.filter(|&id| model.document(id).assembly == suspect.assembly).collect();
        let verdicts = parallel::map(files.clone(), |id| {
            let text = model.document(id).summary.text.as_str();
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            let is_affected = |word: &str| {
                changed_types.as_ref().is_none_or(|changed| changed.contains(word))
                    || has_vanished(model, suspect, word)
            };
            has_orphan(model, suspect, id)
                || words.clone().any(|word| reshaped.contains(word))
                || words.any(is_affected) && (has_duplicate(model, id) || has_error(snapshot, id))
        });
        for (id, _) in files.into_iter().zip(verdicts).filter(|(_, is_contradicted)| *is_contradicted) {
            contradicted.insert((model.document(id).path.clone(), suspect.assembly));
        }
    }
    contradicted
}

fn types_in(model: &Model, paths: &[FilePath]) -> HashSet<&'static str> {
    let documents = paths.iter().flat_map(|path| copies_of(model, path));
    documents.flat_map(|id| &model.document(id).summary.types).map(|ty| ty.decl.name.as_str()).collect()
}

fn reshaped_types(model: &Model, suspect: &Suspect) -> HashSet<&'static str> {
    let mut reshaped = HashSet::default();
    let (Some(changed), Some(built)) = (&suspect.changed, &suspect.authored_types) else { return reshaped };
    let documents = changed.iter().flat_map(|path| copies_of(model, path));
    for document in documents.filter(|&id| model.document(id).assembly == suspect.assembly) {
        for id in parts_in(model, document).map(|part| model.index.type_of(part)) {
            let name = model.index.ty(id).name.as_str();
            if built.get(name).is_some_and(|namesakes| namesakes.iter().all(|shape| is_reshaped(model, id, shape))) {
                reshaped.insert(name);
            }
        }
    }
    reshaped
}

fn is_authored(model: &Model, id: TypeId) -> bool {
    model.index.ty(id).parts.iter().any(|part| !model.document(part.document).is_generated)
}

fn has_vanished(model: &Model, suspect: &Suspect, name: &str) -> bool {
    suspect.authored_types.as_ref().is_some_and(|types| types.contains_key(name))
        && !model.index.types_named(Name::new(name)).iter().any(|&id| is_authored(model, id))
}

fn parts_in(model: &Model, document: DocumentId) -> impl Iterator<Item = Part> {
    (0..model.document(document).summary.types.len() as u32).map(move |index| Part { document, index })
}

/// Whether it adds to a type that has been renamed, moved or deleted, and so would keep that alive.
fn has_orphan(model: &Model, suspect: &Suspect, document: DocumentId) -> bool {
    parts_in(model, document).any(|part| {
        let decl = &model.part(part).decl;
        let was_authored = match &suspect.authored_types {
            Some(types) => types.contains_key(decl.name.as_str()),
            // A part that is meant for someone else's type leaves the accessibility to that.
            None => {
                let mut parts = model.index.ty(model.index.type_of(part)).parts.iter();
                decl.modifiers.flags.access().is_none()
                    && parts.all(|it| suspect.files.contains(&model.document(it.document).path))
            }
        };
        decl.modifiers.flags.contains(Modifiers::PARTIAL)
            && was_authored
            && !is_authored(model, model.index.type_of(part))
    })
}

/// Whether someone has since written what it declares.
fn has_duplicate(model: &Model, document: DocumentId) -> bool {
    parts_in(model, document).any(|part| {
        let id = model.index.type_of(part);
        let entry = model.index.ty(id);
        let is_rival = |&other: &TypeId| {
            let rival = model.index.ty(other);
            other != id
                && (rival.assembly, rival.namespace, rival.parent) == (entry.assembly, entry.namespace, entry.parent)
                && rival.arity == entry.arity
                && is_authored(model, other)
        };
        let is_whole = !model.part(part).decl.modifiers.flags.contains(Modifiers::PARTIAL);
        let mut members = (0..model.part(part).members.len()).map(|index| model.member_in(id, part, index));
        model.index.types_named(entry.name).iter().any(is_rival)
            || is_whole && is_authored(model, id)
            || members.any(|member| is_duplicate_member(model, member))
    })
}

/// The implementation of a partial member that has lost its other half counts too.
fn is_duplicate_member(model: &Model, member: MemberId) -> bool {
    let decl = model.member_decl(member);
    if decl.is(Modifiers::PARTIAL) {
        let is_implementation = decl.modifiers.flags.access().is_some();
        return is_implementation && !model.is_authored(model.canonical(member));
    }
    let owner = model.self_type(member.owner);
    model.members_named(member.owner, decl.name).filter(|&other| model.is_authored(other)).any(|other| {
        let may_overload = decl.kind >= MemberKind::Indexer && decl.kind == model.member_kind(other);
        !may_overload || model.have_same_parameters((member, &owner), (other, &owner))
    })
}

fn has_error(snapshot: &Snapshot, document: DocumentId) -> bool {
    let model = &snapshot.model;
    snapshot
        .bindings
        .units(model, document)
        .iter()
        .any(|unit| unit.body(model).diagnostics.iter().any(|it| !it.is_guess))
}
