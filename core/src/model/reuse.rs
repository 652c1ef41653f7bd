//! Makes the model after an edit from the one before it. Ids depend only on declarations, so where those are the same,
//! what was worked out still holds.

use std::sync::Arc;

use super::frontend::Present;
use super::{Model, extenders_of};
use crate::model::index::{Assembly, AssemblyId, Document, DocumentId, Part};
use crate::model::summary::Change;

impl Model {
    /// With, for each document, whether its bodies bind as before. Gives the documents back if the index is outdated.
    pub fn edited(
        &self,
        assemblies: &[Assembly],
        documents: Vec<Document>,
    ) -> Result<(Model, Vec<bool>), Vec<Document>> {
        let Some(changes) = self.changes(assemblies, &documents) else { return Err(documents) };
        let reshaped = changes.iter().filter(|(_, change)| *change == Change::Members);
        let reshaped: Vec<usize> = reshaped.map(|(id, _)| self.document(*id).assembly.index()).collect();
        let is_affected = self.dependents_of(reshaped.clone());

        let mut types = self.types.clone();
        let mut holds: Vec<bool> = documents.iter().map(|document| !is_affected[document.assembly.index()]).collect();
        for id in self.index.type_ids().filter(|&id| is_affected[self.index.ty(id).assembly.index()]) {
            types[id.index()] = Arc::default();
        }
        for &(document, _) in &changes {
            holds[document.index()] = false;
            // Their synthesized members hold positions.
            for index in 0..self.document(document).summary.types.len() as u32 {
                types[self.index.type_of(Part { document, index }).index()] = Arc::default();
            }
        }
        let extenders = if reshaped.is_empty() { self.extenders.clone() } else { extenders_of(&self.index) };
        let (index, known, imports) = (self.index.clone(), self.known.clone(), self.imports.clone());
        let languages = Present::among(&documents);
        Ok((Model { documents, index, known, types, imports, extenders, languages }, holds))
    }

    fn changes(&self, assemblies: &[Assembly], documents: &[Document]) -> Option<Vec<(DocumentId, Change)>> {
        let old = &self.index.assemblies;
        let same_assemblies = old.len() == assemblies.len() && old.iter().zip(assemblies).all(|(a, b)| a.is_like(b));
        if !same_assemblies || self.documents.len() != documents.len() {
            return None;
        }
        let mut changes = Vec::new();
        for (at, (old, new)) in self.documents.iter().zip(documents).enumerate() {
            if (&old.path, old.assembly, old.is_generated) != (&new.path, new.assembly, new.is_generated) {
                return None;
            }
            if !Arc::ptr_eq(&old.summary, &new.summary) {
                let change = Some(new.summary.change_from(&old.summary)).filter(|change| *change < Change::Types)?;
                changes.push((DocumentId::new(at), change));
            }
        }
        Some(changes)
    }

    /// By assembly: whether it can reach a member of one of these, through any chain of references.
    fn dependents_of(&self, mut open: Vec<usize>) -> Vec<bool> {
        let assemblies = &self.index.assemblies;
        let mut is_affected = vec![!open.is_empty() && self.index.has_library_using_source(); assemblies.len()];
        while let Some(changed) = open.pop() {
            if !std::mem::replace(&mut is_affected[changed], true) {
                let uses = |user: &Assembly| user.references(AssemblyId::new(changed));
                open.extend((0..assemblies.len()).filter(|&user| !is_affected[user] && uses(&assemblies[user])));
            }
        }
        is_affected
    }
}
