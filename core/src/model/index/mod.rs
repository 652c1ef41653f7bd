//! Every type of every assembly, by name, with the parts of partial types joined. It resolves nothing.

mod build;
mod editions;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use editions::{Edition, Editions};
use smallvec::SmallVec;

use crate::base::{FilePath, HashMap, HashSet, Name, id};
use crate::decl::{Access, Modifiers, TypeKind};
use crate::metadata::Library;
use crate::model::summary::Summary;

id!(AssemblyId);
id!(DocumentId);
id!(TypeId);

/// A file as one project compiles it under one framework.
#[derive(Clone)]
pub struct Document {
    pub path: FilePath,
    pub assembly: AssemblyId,
    pub summary: Arc<Summary>,
    /// Build output: it takes part in resolution, but is not listed.
    pub is_generated: bool,
}

/// What a project tells its compiler that decides which code is valid. Each is off where it is not known.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Settings {
    pub forbids_unsafe: bool,
    pub has_nullable_annotations: bool,
    pub has_nullable_warnings: bool,
    pub checks_documentation: bool,
    /// It is a program, and nothing but its own sources can give it an entry point.
    pub needs_entry_point: bool,
    /// It is built to be started, as a process of its own.
    pub is_program: bool,
    /// It is no program, so it has no use for top-level statements.
    pub is_library: bool,
}

/// A library, or a compilation: one project under one framework.
#[derive(Default)]
pub struct Assembly {
    pub name: Name,
    /// A compilation's moniker.
    pub framework: Name,
    /// Set for a project under a further framework: the same project under its main one.
    pub main: Option<AssemblyId>,
    /// For a project under its main framework, the same project under its further ones.
    pub further: Vec<AssemblyId>,
    /// A further one that only lends its declarations, as they read against the references of some other compilation.
    /// Its bodies are never bound.
    pub is_retargeted: bool,
    /// Whether its generators may add members that we do not have.
    pub lacks_generated_code: bool,
    /// `None` for a project.
    pub library: Option<Arc<Library>>,
    /// The major version of C# that a project is written in.
    pub language_version: u8,
    pub settings: Settings,
    /// Indexed by assembly: whether its types are in this one's global namespace.
    pub sees: Vec<bool>,
    pub extern_aliases: Vec<(Name, AssemblyId)>,
    pub friends: Vec<Name>,
    /// Empty for a language in which the order of files does not matter.
    pub compile_order: Vec<FilePath>,
    /// The documents that hold `global using` directives.
    pub global_usings: Vec<DocumentId>,
}

impl Assembly {
    /// Leaves out what its documents add: friends and global usings.
    pub fn is_like(&self, other: &Assembly) -> bool {
        let library = |assembly: &Assembly| assembly.library.as_ref().map(Arc::as_ptr);
        (self.name, self.language_version, library(self)) == (other.name, other.language_version, library(other))
            && (&self.sees, &self.extern_aliases) == (&other.sees, &other.extern_aliases)
            && (self.framework, self.main) == (other.framework, other.main)
            && (self.is_retargeted, self.lacks_generated_code) == (other.is_retargeted, other.lacks_generated_code)
            && (&self.compile_order, self.settings) == (&other.compile_order, other.settings)
    }

    /// Whether it references the other, under an alias or not.
    pub fn references(&self, other: AssemblyId) -> bool {
        self.sees.get(other.index()) == Some(&true) || self.extern_aliases.iter().any(|(_, it)| *it == other)
    }
}

/// One declaration of a type: an index into a document's summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub document: DocumentId,
    pub index: u32,
}

pub struct TypeEntry {
    pub assembly: AssemblyId,
    pub namespace: Name,
    pub parent: Option<TypeId>,
    pub name: Name,
    pub kind: TypeKind,
    /// Of all its parts.
    pub modifiers: Modifiers,
    pub access: Access,
    pub arity: usize,
    /// The type parameters of the types around it.
    pub outer_arity: usize,
    /// Its index in its assembly's library; such a type has no parts.
    pub in_library: Option<u32>,
    /// The same type in the libraries of other frameworks and versions.
    older_editions: Vec<Edition>,
    /// In the order of their paths.
    pub parts: SmallVec<[Part; 1]>,
    pub nested: Vec<TypeId>,
}

/// What one name means in one namespace, across all assemblies.
#[derive(Default)]
pub struct NamespaceMember {
    pub types: SmallVec<[TypeId; 2]>,
    /// The full name of the namespace, and the assemblies that declare it.
    pub namespace: Option<(Name, Vec<AssemblyId>)>,
}

#[derive(Default)]
pub struct Index {
    pub assemblies: Vec<Assembly>,
    /// Those of source, in the order of their first parts; then those of libraries.
    types: Vec<TypeEntry>,
    /// For each document, the type of each of its parts.
    document_types: Vec<Box<[TypeId]>>,
    /// By namespace, the classes that may hold extension members.
    pub static_classes: HashMap<Name, Vec<TypeId>>,
    namespace_members: HashMap<(Name, Name), NamespaceMember>,
    nested_types: HashMap<(TypeId, Name), SmallVec<[TypeId; 2]>>,
    by_name: HashMap<Name, SmallVec<[TypeId; 2]>>,
    /// The types whose base lists mention a name.
    by_base_name: HashMap<Name, Vec<TypeId>>,
    /// The aliases whose targets end in a name.
    aliases: HashMap<Name, Vec<Name>>,
    /// Those of all aliases in directives, whatever their targets.
    alias_names: HashSet<Name>,
    /// Whether some keys of `by_base_name` and `aliases` come from a language that ignores letter case. They are in lower case.
    has_folded_names: bool,
    /// By compilation, a number that it shares with those that see the same edition of every type.
    viewpoints: Vec<usize>,
    viewpoint_count: usize,
    has_library_using_source: AtomicBool,
}

impl Index {
    pub fn ty(&self, id: TypeId) -> &TypeEntry {
        &self.types[id.index()]
    }

    pub fn type_ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId::new)
    }

    pub fn assembly(&self, id: AssemblyId) -> &Assembly {
        &self.assemblies[id.index()]
    }

    pub fn type_of(&self, part: Part) -> TypeId {
        self.document_types[part.document.index()][part.index as usize]
    }

    pub fn library_of(&self, id: TypeId) -> Option<(&Library, u32)> {
        let entry = self.ty(id);
        self.assembly(entry.assembly).library.as_deref().zip(entry.in_library)
    }

    /// The type that an assembly means by a full name. If `assembly` lacks it, it was forwarded to another.
    pub fn external_type(&self, assembly: Name, namespace: Name, name: Name, arity: usize) -> Option<TypeId> {
        let namesakes =
            self.namespace_member(namespace, name)?.types.iter().copied().filter(|&id| self.ty(id).arity == arity);
        let home =
            if namesakes.clone().nth(1).is_some() { self.home_of(assembly, namespace, name, arity) } else { assembly };
        let found = namesakes.min_by_key(|&id| {
            let entry = self.ty(id);
            let is_at_home = self.homes(id).any(|it| self.assembly(it).name == home);
            (!is_at_home, entry.in_library.is_none(), entry.access != Access::Public)
        })?;
        if self.ty(found).in_library.is_none() {
            self.has_library_using_source.store(true, Ordering::Relaxed);
        }
        Some(found)
    }

    /// Follows forwarders from the assembly in which a type is expected.
    fn home_of(&self, mut assembly: Name, namespace: Name, name: Name, arity: usize) -> Name {
        /// They may form a cycle.
        const MOST_FORWARDERS: usize = 8;
        for _ in 0..MOST_FORWARDERS {
            let mut versions = self.assemblies.iter().filter(|it| it.name == assembly);
            match versions.find_map(|it| it.library.as_ref()?.forwards(namespace, name, arity)) {
                Some(next) => assembly = next,
                None => break,
            }
        }
        assembly
    }

    /// The compilation that stands for its project. Listings show only that one.
    pub fn main_of(&self, assembly: AssemblyId) -> AssemblyId {
        self.assembly(assembly).main.unwrap_or(assembly)
    }

    /// False only for a project under a further framework.
    pub fn is_main(&self, assembly: AssemblyId) -> bool {
        self.assembly(assembly).main.is_none()
    }

    /// Every project under each of its frameworks. They come before the libraries.
    pub fn compilations(&self) -> impl Iterator<Item = AssemblyId> {
        (0..self.assemblies.len()).map(AssemblyId::new).take_while(|&id| self.assembly(id).library.is_none())
    }

    /// The same project under each of its frameworks, the main one first.
    pub fn frameworks_of(&self, assembly: AssemblyId) -> impl Iterator<Item = AssemblyId> {
        let main = self.main_of(assembly);
        std::iter::once(main).chain(self.assembly(main).further.iter().copied())
    }

    /// Those of [`Index::frameworks_of`] that are really built.
    pub fn built_frameworks_of(&self, assembly: AssemblyId) -> impl Iterator<Item = AssemblyId> {
        self.frameworks_of(assembly).filter(|&id| !self.assembly(id).is_retargeted)
    }

    /// Whether a library was seen to mention a project's type. Then references no longer tell who depends on whom.
    pub fn has_library_using_source(&self) -> bool {
        self.has_library_using_source.load(Ordering::Relaxed)
    }

    /// The full name of every namespace, in no order.
    pub fn namespaces(&self) -> impl Iterator<Item = Name> {
        self.namespace_members.values().filter_map(|member| Some(member.namespace.as_ref()?.0))
    }

    pub fn namespace_member(&self, namespace: Name, name: Name) -> Option<&NamespaceMember> {
        self.namespace_members.get(&(namespace, name))
    }

    pub fn nested_types(&self, parent: TypeId, name: Name) -> &[TypeId] {
        self.nested_types.get(&(parent, name)).map_or(&[], |types| types)
    }

    pub fn types_named(&self, name: Name) -> &[TypeId] {
        self.by_name.get(&name).map_or(&[], |types| types)
    }

    pub fn has_nested_type_named(&self, name: Name) -> bool {
        self.types_named(name).iter().any(|&id| self.ty(id).parent.is_some())
    }

    pub fn is_declared_as_alias(&self, name: Name) -> bool {
        self.alias_names.contains(&name)
    }

    /// This type, then each type around it.
    pub fn enclosing(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |&id| self.ty(id).parent)
    }

    pub fn aliases_of(&self, name: Name) -> &[Name] {
        self.aliases.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Every name by which code may mention a type of this name: its own, and those of its aliases.
    pub fn spellings(&self, name: Name) -> Vec<Name> {
        let mut spellings = indexmap::IndexSet::from([name]);
        let mut next = 0;
        while let Some(&spelling) = spellings.get_index(next) {
            spellings.extend(self.keys_of(spelling).filter_map(|key| self.aliases.get(&key)).flatten());
            next += 1;
        }
        spellings.into_iter().collect()
    }

    fn keys_of(&self, name: Name) -> impl Iterator<Item = Name> + use<> {
        let folded = if self.has_folded_names { Name::existing(&name.to_lowercase()) } else { None };
        std::iter::once(name).chain(folded)
    }

    pub fn is_alias(&self, name: Name) -> bool {
        self.aliases.values().flatten().any(|&alias| alias == name)
    }

    /// A superset of the types that list `id` as a base, in order.
    pub fn may_derive_from(&self, id: TypeId) -> Vec<TypeId> {
        let spellings = self.spellings(self.ty(id).name);
        let keys = spellings.into_iter().flat_map(|name| self.keys_of(name));
        let mut types: Vec<TypeId> = keys.filter_map(|key| self.by_base_name.get(&key)).flatten().copied().collect();
        types.sort_unstable();
        types.dedup();
        types
    }
}
