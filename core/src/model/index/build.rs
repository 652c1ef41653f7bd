//! Builds the index from the documents' summaries.

use super::editions::Users;
use super::{Assembly, AssemblyId, Document, DocumentId, Edition, Index, Part, TypeEntry, TypeId};
use crate::base::{HashMap, HashSet, Name, SharedVec};
use crate::decl::{Access, Modifiers, TypeDecl, TypeKind};
use crate::metadata::Library;

/// Where case is ignored, the parts of one type may spell it differently. This has the namespace and the name of the
/// first part, by the assembly, the outer type, and the full name and arity in lower case.
type FirstSpellings = HashMap<(AssemblyId, Option<TypeId>, String), (Name, Name)>;

impl Index {
    /// `documents` are in the order of their paths, which is then the order of types and of their parts. Among
    /// the libraries, a newer version comes before an older one.
    pub fn new(assemblies: Vec<Assembly>, documents: &SharedVec<Document>) -> Index {
        let mut index = Index { assemblies, ..Index::default() };
        // Growing them would copy them several times over.
        let of_source: usize = documents.iter().map(|document| document.summary.types.len()).sum();
        let libraries = index.assemblies.iter().filter_map(|assembly| assembly.library.as_ref());
        let count = of_source + libraries.map(|library| library.types.len()).sum::<usize>();
        index.types.reserve(count);
        // Many types share a name, or are nested.
        index.by_name.reserve(count / 2);
        index.namespace_members.reserve(count / 2);
        let mut spellings = FirstSpellings::default();
        for (position, document) in documents.iter().enumerate() {
            index.add_document(DocumentId::new(position), document, &mut spellings);
        }
        let users = Users::new(&index.assemblies);
        for assembly in 0..index.assemblies.len() {
            if let Some(library) = index.assemblies[assembly].library.clone() {
                index.add_library(AssemblyId::new(assembly), &library, &users);
            }
        }
        index.number_viewpoints();
        for id in index.type_ids() {
            if index.may_hold_extensions(id) {
                index.static_classes.entry(index.ty(id).namespace).or_default().push(id);
            }
        }
        index
    }

    fn may_hold_extensions(&self, id: TypeId) -> bool {
        let entry = self.ty(id);
        if entry.parent.is_some() || entry.arity > 0 {
            return false;
        }
        if entry.in_library.is_none() {
            return entry.modifiers.contains(Modifiers::STATIC);
        }
        self.editions(id).any(|edition| self.library_with(edition).types[edition.in_library as usize].has_extensions)
    }

    fn add_library(&mut self, assembly: AssemblyId, library: &Library, users: &Users) {
        let mut ids: Vec<TypeId> = Vec::with_capacity(library.types.len());
        let mut namespaces = HashSet::default();
        for (in_library, ty) in (0..).zip(&library.types) {
            let mut namespace = ty.namespace;
            while !namespace.is_empty() && namespaces.insert(namespace) {
                let parent = Name::new(namespace.rsplit_once('.').map_or("", |(parent, _)| parent));
                self.add_namespace(parent, namespace, assembly);
                namespace = parent;
            }
            let parent = ty.parent.map(|parent| ids[parent as usize]);
            if let Some(id) = self.newer_edition(users, assembly, parent, ty) {
                self.types[id.index()].older_editions.push(Edition { assembly, in_library });
                ids.push(id);
                continue;
            }
            let id = self.add_type(assembly, ty.namespace, parent, ty.name, ty.arity, ty.kind);
            let entry = &mut self.types[id.index()];
            entry.modifiers = ty.modifiers;
            entry.in_library = Some(in_library);
            entry.access = ty.modifiers.access().unwrap_or(entry.access);
            ids.push(id);
        }
    }

    fn add_document(&mut self, id: DocumentId, document: &Document, spellings: &mut FirstSpellings) {
        let summary = &document.summary;
        let assembly = &mut self.assemblies[document.assembly.index()];
        assembly.friends.extend(&summary.friends);
        if summary.namespaces[0].usings.iter().any(|using| using.is_global) {
            assembly.global_usings.push(id);
        }
        let ignores_case = summary.language().ignores_case;
        self.has_folded_names |= ignores_case;
        let key_of = |name: Name| if ignores_case { Name::new(&name.to_lowercase()) } else { name };
        for namespace in &summary.namespaces {
            if let Some(parent) = namespace.parent {
                self.add_namespace(
                    summary.namespaces[parent as usize].full_name,
                    namespace.full_name,
                    document.assembly,
                );
            }
            self.alias_names.extend(namespace.usings.iter().filter_map(|using| using.alias));
            for (alias, target) in namespace.usings.iter().filter_map(|using| using.alias.zip(using.target.last_name()))
            {
                let aliases = self.aliases.entry(key_of(target)).or_default();
                if !aliases.contains(&alias) {
                    aliases.push(alias);
                }
            }
        }
        let mut ids: Vec<TypeId> = Vec::with_capacity(summary.types.len());
        for (index, ty) in summary.types.iter().enumerate() {
            let namespace = summary.namespaces[ty.namespace as usize].full_name;
            let parent = ty.parent.map(|parent| ids[parent as usize]);
            let key = ty.compiled_name.unwrap_or(ty.decl.name);
            let (namespace, name) = if ignores_case {
                let folded = format!("{namespace}.{key}`{}", ty.decl.type_parameters.len()).to_lowercase();
                *spellings.entry((document.assembly, parent, folded)).or_insert((namespace, key))
            } else {
                (namespace, key)
            };
            let part = Part { document: id, index: index as u32 };
            let id = self.add_part(part, document.assembly, (namespace, parent, name), &ty.decl);
            for base in ty.decl.bases.iter().filter_map(|base| base.last_name()) {
                self.by_base_name.entry(key_of(base)).or_default().push(id);
            }
            // The name in source stands for the compiled one as an alias would.
            if key != ty.decl.name && self.types[id.index()].name == key {
                self.types[id.index()].name = ty.decl.name;
                self.by_name.entry(ty.decl.name).or_default().push(id);
                self.aliases.entry(ty.decl.name).or_default().push(key);
            }
            ids.push(id);
        }
        self.document_types.push(ids.into());
    }

    fn add_namespace(&mut self, parent: Name, full_name: Name, assembly: AssemblyId) {
        let name = Name::new(full_name.rsplit('.').next().unwrap_or(""));
        let member = self.namespace_members.entry((parent, name)).or_default();
        let (_, assemblies) = member.namespace.get_or_insert_with(|| (full_name, Vec::new()));
        if !assemblies.iter().rev().any(|&known| known == assembly) {
            assemblies.push(assembly);
        }
    }

    fn add_type(
        &mut self,
        assembly: AssemblyId,
        namespace: Name,
        parent: Option<TypeId>,
        name: Name,
        arity: usize,
        kind: TypeKind,
    ) -> TypeId {
        let id = TypeId::new(self.types.len());
        self.by_name.entry(name).or_default().push(id);
        let (mut access, mut outer_arity) = (Access::Internal, 0);
        match parent {
            None => self.namespace_members.entry((namespace, name)).or_default().types.push(id),
            Some(parent) => {
                self.nested_types.entry((parent, name)).or_default().push(id);
                let outer = &mut self.types[parent.index()];
                outer.nested.push(id);
                access = if outer.kind == TypeKind::Interface { Access::Public } else { Access::Private };
                outer_arity = outer.outer_arity + outer.arity;
            }
        }
        let (modifiers, in_library, parts, nested) = (Modifiers::empty(), None, Default::default(), Vec::new());
        self.types.push(TypeEntry {
            assembly,
            namespace,
            parent,
            name,
            kind,
            modifiers,
            access,
            arity,
            outer_arity,
            in_library,
            older_editions: Vec::new(),
            parts,
            nested,
        });
        id
    }

    fn add_part(
        &mut self,
        part: Part,
        assembly: AssemblyId,
        (namespace, parent, name): (Name, Option<TypeId>, Name),
        decl: &TypeDecl,
    ) -> TypeId {
        let (flags, arity) = (decl.modifiers.flags, decl.type_parameters.len());
        let namesakes = match parent {
            Some(parent) => self.nested_types(parent, name),
            None => self.namespace_member(namespace, name).map_or(&[][..], |member| &member.types),
        };
        let other_part = namesakes.iter().copied().find(|other| {
            let other = &self.types[other.index()];
            let is_file_local = (other.modifiers | flags).contains(Modifiers::FILE);
            (other.assembly, other.arity, other.kind) == (assembly, arity, decl.kind)
                && (other.modifiers | flags).contains(Modifiers::PARTIAL)
                && (!is_file_local || other.parts[0].document == part.document)
        });
        let id = other_part.unwrap_or_else(|| self.add_type(assembly, namespace, parent, name, arity, decl.kind));
        let entry = &mut self.types[id.index()];
        entry.parts.push(part);
        entry.modifiers |= flags;
        entry.access = flags.access().unwrap_or(entry.access);
        id
    }
}
