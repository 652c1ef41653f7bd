//! Builds the index from the documents' summaries.

use super::{Assembly, AssemblyId, Document, DocumentId, Index, Part, TypeEntry, TypeId};
use crate::base::Name;
use crate::decl::{Access, Modifiers, TypeDecl, TypeKind};

impl Index {
    /// `documents` are in the order of their paths, which is then the order of types and of their parts.
    pub fn new(assemblies: Vec<Assembly>, documents: &[Document]) -> Index {
        let mut index = Index { assemblies, ..Index::default() };
        for (position, document) in documents.iter().enumerate() {
            index.add_document(DocumentId::new(position), document);
        }
        index
    }

    fn add_document(&mut self, id: DocumentId, document: &Document) {
        let summary = &document.summary;
        let assembly = &mut self.assemblies[document.assembly.index()];
        assembly.friends.extend(&summary.friends);
        if summary.namespaces[0].usings.iter().any(|using| using.is_global) {
            assembly.global_usings.push(id);
        }
        for namespace in &summary.namespaces {
            if let Some(parent) = namespace.parent {
                self.add_namespace(
                    summary.namespaces[parent as usize].full_name,
                    namespace.full_name,
                    document.assembly,
                );
            }
            for (alias, target) in namespace.usings.iter().filter_map(|using| using.alias.zip(using.target.last_name()))
            {
                let aliases = self.aliases.entry(target).or_default();
                if !aliases.contains(&alias) {
                    aliases.push(alias);
                }
            }
        }
        let mut ids: Vec<TypeId> = Vec::with_capacity(summary.types.len());
        for (index, ty) in summary.types.iter().enumerate() {
            let namespace = summary.namespaces[ty.namespace as usize].full_name;
            let parent = ty.parent.map(|parent| ids[parent as usize]);
            ids.push(self.add_part(
                Part { document: id, index: index as u32 },
                document.assembly,
                namespace,
                parent,
                &ty.decl,
            ));
        }
    }

    fn add_namespace(&mut self, parent: Name, full_name: Name, assembly: AssemblyId) {
        let name = Name::new(full_name.rsplit('.').next().unwrap_or(""));
        let member = self.namespace_members.entry((parent, name)).or_default();
        let (_, assemblies) = member.namespace.get_or_insert_with(|| (full_name, Vec::new()));
        if !assemblies.iter().rev().any(|&known| known == assembly) {
            assemblies.push(assembly);
        }
    }

    fn add_part(
        &mut self,
        part: Part,
        assembly: AssemblyId,
        namespace: Name,
        parent: Option<TypeId>,
        decl: &TypeDecl,
    ) -> TypeId {
        let (flags, arity) = (decl.modifiers.flags, decl.type_parameters.len());
        let namesakes = match parent {
            Some(parent) => self.nested_types.entry((parent, decl.name)).or_default(),
            None => &mut self.namespace_members.entry((namespace, decl.name)).or_default().types,
        };
        let other_part = namesakes.iter().copied().find(|other| {
            let other = &self.types[other.index()];
            let is_file_local = (other.modifiers | flags).contains(Modifiers::FILE);
            (other.assembly, other.arity, other.kind) == (assembly, arity, decl.kind)
                && (other.modifiers | flags).contains(Modifiers::PARTIAL)
                && (!is_file_local || other.parts[0].document == part.document)
        });
        let id = other_part.unwrap_or(TypeId::new(self.types.len()));
        if other_part.is_none() {
            namesakes.push(id);
            self.by_name.entry(decl.name).or_default().push(id);
            let outer = parent.map(|parent| &mut self.types[parent.index()]);
            let access = match outer.as_ref().map(|outer| outer.kind) {
                None => Access::Internal,
                Some(TypeKind::Interface) => Access::Public,
                Some(_) => Access::Private,
            };
            let outer_arity = outer.as_ref().map_or(0, |outer| outer.outer_arity + outer.arity);
            outer.into_iter().for_each(|outer| outer.nested.push(id));
            let (name, kind, parts, nested) = (decl.name, decl.kind, Default::default(), Vec::new());
            self.types.push(TypeEntry {
                assembly,
                namespace,
                parent,
                name,
                kind,
                modifiers: flags,
                access,
                arity,
                outer_arity,
                parts,
                nested,
            });
        }
        let entry = &mut self.types[id.index()];
        entry.parts.push(part);
        entry.modifiers |= flags;
        entry.access = flags.access().unwrap_or(entry.access);
        for base in decl.bases.iter().filter_map(|base| base.last_name()) {
            self.by_base_name.entry(base).or_default().push(id);
        }
        id
    }
}
