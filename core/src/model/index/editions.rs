//! One type in several libraries.
//!
//! A `net8.0` application passes its `string` to a `netstandard2.0` library, so both mean one type, though one has it
//! from `System.Runtime` and the other from `netstandard`, with fewer members. The same holds for two versions of a
//! package. So library types of one full name are one type, unless some compilation references both. Each library has
//! an *edition* of it, and a compilation sees the members and bases of the edition that it references.

use indexmap::IndexSet;

use super::{Assembly, AssemblyId, Index, TypeId};
use crate::metadata::{Library, LibraryType};

#[derive(Clone, Copy)]
pub struct Edition {
    pub assembly: AssemblyId,
    /// Its index in that assembly's library.
    pub in_library: u32,
}

/// A set of a type's editions, by their positions.
#[derive(Clone, Copy, Default)]
pub struct Editions(u64);

impl Editions {
    const MOST: usize = u64::BITS as usize;

    pub fn insert(&mut self, position: usize) {
        self.0 |= 1 << position;
    }

    pub fn contains(self, position: usize) -> bool {
        self.0 >> position & 1 == 1
    }
}

/// For each library, the compilations that reference it, as bits.
pub(super) struct Users(Vec<Vec<u64>>);

impl Users {
    pub fn new(assemblies: &[Assembly]) -> Users {
        let compilations = assemblies.partition_point(|assembly| assembly.library.is_none());
        let mut users = vec![vec![0; compilations.div_ceil(64)]; assemblies.len()];
        for (user, compilation) in assemblies[..compilations].iter().enumerate() {
            for (library, bits) in users.iter_mut().enumerate().skip(compilations) {
                if compilation.references(AssemblyId::new(library)) {
                    bits[user / 64] |= 1 << (user % 64);
                }
            }
        }
        Users(users)
    }

    fn have_one_in_common(&self, a: AssemblyId, b: AssemblyId) -> bool {
        a == b || self.0[a.index()].iter().zip(&self.0[b.index()]).any(|(a, b)| a & b != 0)
    }
}

impl Index {
    /// The known type of which `ty` is another edition.
    pub(super) fn newer_edition(
        &self,
        users: &Users,
        assembly: AssemblyId,
        parent: Option<TypeId>,
        ty: &LibraryType,
    ) -> Option<TypeId> {
        let namesakes = match parent {
            Some(parent) => self.nested_types(parent, ty.name),
            None => &self.namespace_member(ty.namespace, ty.name)?.types,
        };
        let fitting = namesakes.iter().copied().filter(|&id| {
            let entry = self.ty(id);
            entry.in_library.is_some()
                && (entry.arity, entry.kind) == (ty.arity, ty.kind)
                && ty.modifiers.access() == Some(entry.access)
                && entry.older_editions.len() + 1 < Editions::MOST
                && self.homes(id).all(|home| !users.have_one_in_common(home, assembly))
        });
        // Another version of the same assembly is likelier than a stranger's type of that name.
        let name = self.assembly(assembly).name;
        fitting.min_by_key(|&id| self.homes(id).all(|home| self.assembly(home).name != name))
    }

    pub(super) fn number_viewpoints(&mut self) {
        let mut has_edition = vec![false; self.assemblies.len()];
        for id in self.type_ids().filter(|&id| self.has_editions(id)) {
            for home in self.homes(id) {
                has_edition[home.index()] = true;
            }
        }
        let telling = Vec::from_iter((0..has_edition.len()).filter(|&at| has_edition[at]).map(AssemblyId::new));
        let mut distinct = IndexSet::new();
        let mut viewpoints = Vec::new();
        for compilation in self.compilations() {
            let referenced = Vec::from_iter(telling.iter().map(|&it| self.assembly(compilation).references(it)));
            viewpoints.push(distinct.insert_full(referenced).0);
        }
        self.viewpoints = viewpoints;
        self.viewpoint_count = distinct.len();
    }

    /// `None` for a library, and wherever no type has several editions.
    pub fn viewpoint(&self, user: AssemblyId) -> Option<usize> {
        if self.viewpoint_count > 1 { self.viewpoints.get(user.index()).copied() } else { None }
    }

    pub fn viewpoint_count(&self) -> usize {
        self.viewpoint_count
    }

    pub fn has_editions(&self, id: TypeId) -> bool {
        !self.ty(id).older_editions.is_empty()
    }

    /// The newest first. None for a type in source.
    pub fn editions(&self, id: TypeId) -> impl Iterator<Item = Edition> {
        let entry = self.ty(id);
        let newest = entry.in_library.map(|in_library| Edition { assembly: entry.assembly, in_library });
        newest.into_iter().chain(entry.older_editions.iter().copied())
    }

    pub fn library_with(&self, edition: Edition) -> &Library {
        self.assembly(edition.assembly).library.as_deref().expect("only a library has editions")
    }

    /// The assemblies that declare it.
    pub fn homes(&self, id: TypeId) -> impl Iterator<Item = AssemblyId> {
        let entry = self.ty(id);
        std::iter::once(entry.assembly).chain(entry.older_editions.iter().map(|edition| edition.assembly))
    }

    /// Whether it is in the user's global namespace.
    pub fn sees_type(&self, user: AssemblyId, id: TypeId) -> bool {
        self.homes(id).any(|home| self.assembly(user).sees[home.index()])
    }

    /// Whether the user can name it, under an alias or not.
    pub fn references_type(&self, user: AssemblyId, id: TypeId) -> bool {
        self.homes(id).any(|home| self.assembly(user).references(home))
    }

    /// The position of the edition that the user references. A type can be reached without a reference, through
    /// another's signature, and then it is the newest.
    pub fn edition_for(&self, user: AssemblyId, id: TypeId) -> usize {
        if !self.has_editions(id) {
            return 0;
        }
        self.homes(id).position(|home| self.assembly(user).references(home)).unwrap_or(0)
    }

    /// The assembly that declares the edition that the user references.
    pub fn home_for(&self, user: AssemblyId, id: TypeId) -> AssemblyId {
        self.homes(id).nth(self.edition_for(user, id)).unwrap_or(self.ty(id).assembly)
    }
}
