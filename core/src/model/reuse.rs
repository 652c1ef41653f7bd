//! Makes the model after an edit from the one before it. The ids of types depend only on their declarations, so where
//! those are the same, most of what was worked out still holds.

use std::sync::Arc;

use super::lookups::{Lookup, Lookups};
use super::{MemberId, Model, Symbol, Target, extenders_of};
use crate::base::{HashMap, HashSet, Name, SharedVec};
use crate::model::index::{Assembly, AssemblyId, Document, DocumentId, Part, TypeId};
use crate::model::summary::Change;

/// What an edit does to the bodies that were bound before it.
pub struct Edit {
    /// Nothing of these holds.
    pub rewritten: Vec<DocumentId>,
    /// `None` if only bodies have changed.
    pub reshaping: Option<Reshaping>,
}

/// How the members of some types have changed.
pub struct Reshaping {
    /// By assembly: whether it can reach one of those types.
    pub is_affected: Vec<bool>,
    pub outdated: Lookups,
    types: HashSet<TypeId>,
    /// The new id of each member of theirs that is as it was.
    ids: HashMap<MemberId, MemberId>,
}

impl Reshaping {
    /// `None` if it is a member that has changed, or is gone.
    pub fn new_target(&self, old: Target) -> Option<Target> {
        let new_id = |id: MemberId| if self.types.contains(&id.owner) { self.ids.get(&id).copied() } else { Some(id) };
        Some(match old {
            Target::Symbol(Symbol::Member(id)) => Target::Symbol(Symbol::Member(new_id(id)?)),
            Target::Parameter(id, position) => Target::Parameter(new_id(id)?, position),
            other => other,
        })
    }
}

impl Model {
    /// The documents that differ. `None` if the index is outdated.
    pub fn changes(
        &self,
        assemblies: &[Assembly],
        documents: &SharedVec<Document>,
    ) -> Option<Vec<(DocumentId, Change)>> {
        let old = &self.index.assemblies;
        let same_assemblies = old.len() == assemblies.len() && old.iter().zip(assemblies).all(|(a, b)| a.is_like(b));
        if !same_assemblies || self.documents.len() != documents.len() {
            return None;
        }
        let mut changes = Vec::new();
        for (at, (old, new)) in self.documents.iter().zip(documents.iter()).enumerate() {
            if (&old.path, old.assembly, old.is_generated) != (&new.path, new.assembly, new.is_generated) {
                return None;
            }
            if !Arc::ptr_eq(&old.summary, &new.summary) {
                match new.summary.change_from(&old.summary) {
                    Change::Types => return None,
                    change => changes.push((DocumentId::new(at), change)),
                }
            }
        }
        Some(changes)
    }

    /// `documents` differ from its own by `changes`, none of which is to types.
    pub fn edited(&self, documents: SharedVec<Document>, changes: &[(DocumentId, Change)]) -> (Model, Edit) {
        let mut model = Model {
            documents,
            index: self.index.clone(),
            known: self.known.clone(),
            types: self.types.clone(),
            imports: self.imports.clone(),
            extenders: self.extenders.clone(),
            member_names: Default::default(),
            languages: self.languages.iter().map(|language| language.afresh()).collect(),
        };
        let mut rewritten = Vec::new();
        let mut reshaped = HashSet::default();
        for &(document, change) in changes {
            rewritten.push(document);
            for index in 0..self.document(document).summary.types.len() as u32 {
                let id = self.index.type_of(Part { document, index });
                // Their synthesized members hold positions.
                model.types.set(id.index(), Arc::default());
                if change == Change::Members {
                    reshaped.insert(id);
                    // The members of later parts have other ids now.
                    rewritten.extend(self.index.ty(id).parts.iter().map(|part| part.document));
                }
            }
        }
        if reshaped.is_empty() {
            return (model, Edit { rewritten, reshaping: None });
        }
        let is_affected = self.dependents_of(reshaped.iter().map(|&id| self.index.ty(id).assembly.index()).collect());
        for id in self.index.type_ids().filter(|&id| is_affected[self.index.ty(id).assembly.index()]) {
            model.types.set(id.index(), Arc::default());
        }
        model.extenders = extenders_of(&self.index);
        let reshaping = self.reshaping(&model, reshaped, is_affected);
        (model, Edit { rewritten, reshaping: Some(reshaping) })
    }

    fn reshaping(&self, new: &Model, types: HashSet<TypeId>, is_affected: Vec<bool>) -> Reshaping {
        let mut outdated = vec![Lookup::Anything];
        let mut ids = HashMap::default();
        for &owner in &types {
            outdated.push(Lookup::AllMembers(owner));
            let mut names: HashSet<Name> = self.members_of(owner).map(|id| self.member_name(id)).collect();
            names.extend(new.members_of(owner).map(|id| new.member_name(id)));
            for name in names {
                let before = Vec::from_iter(self.members_named(owner, name));
                let after = Vec::from_iter(new.members_named(owner, name));
                let pairs = before.iter().copied().zip(after.iter().copied());
                if before.len() == after.len() && pairs.clone().all(|(old, id)| new.is_declared_as(id, self, old)) {
                    ids.extend(pairs);
                } else {
                    outdated.push(Lookup::of_member(owner, name));
                }
            }
        }
        Reshaping { is_affected, outdated: outdated.into_iter().collect(), types, ids }
    }

    /// Whether a member is to other code what `old` is in the `earlier` model.
    fn is_declared_as(&self, id: MemberId, earlier: &Model, old: MemberId) -> bool {
        let (Some(before), Some(after)) = (earlier.outline_of(old), self.outline_of(id)) else {
            // A type's header is the same, and so is the constructor that it gets for lack of others.
            return earlier.is_default_constructor(old) && self.is_default_constructor(id);
        };
        let summary = &self.document(after.0.document).summary;
        let old_summary = &earlier.document(before.0.document).summary;
        before.0 == after.0 && summary.frontend.is_same_member((old_summary, before.1), (summary, after.1))
    }

    fn is_default_constructor(&self, id: MemberId) -> bool {
        self.role(id) == Some(super::Role::Implicit)
            && self.member_name(id) == ".ctor"
            && self.member_decl(id).parameters.is_empty()
    }

    /// By assembly: whether it can reach a member of one of these, through any chain of references.
    fn dependents_of(&self, mut open: Vec<usize>) -> Vec<bool> {
        let assemblies = &self.index.assemblies;
        let mut is_affected = vec![self.index.has_library_using_source(); assemblies.len()];
        while let Some(changed) = open.pop() {
            if !std::mem::replace(&mut is_affected[changed], true) {
                let uses = |user: &Assembly| user.references(AssemblyId::new(changed));
                open.extend((0..assemblies.len()).filter(|&user| !is_affected[user] && uses(&assemblies[user])));
            }
        }
        is_affected
    }
}
