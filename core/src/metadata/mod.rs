//! Compiled libraries: ECMA-335 assemblies and the built-in surface of the class library.
//!
//! Both give their declarations as C# would have written them, in the shape of [`crate::decl`].

mod assembly;
mod documentation;
pub mod surface;

use std::sync::{Arc, OnceLock};

pub use assembly::{generator, pdb, shape};
pub use documentation::documentation;

use crate::base::Name;
use crate::decl::{MemberDecl, Modifiers, TypeDecl, TypeKind};

pub struct Library {
    pub name: Name,
    /// The assemblies that may use its internals.
    pub friends: Vec<Name>,
    /// An enclosing type comes before its nested ones.
    pub types: Vec<LibraryType>,
    version: [u16; 4],
    source: Source,
    slots: Box<[Slot]>,
}

#[derive(Clone, Debug)]
pub struct LibraryType {
    /// Of the outermost type.
    pub namespace: Name,
    pub name: Name,
    /// Without the type parameters of enclosing types.
    pub arity: usize,
    pub parent: Option<u32>,
    pub kind: TypeKind,
    pub modifiers: Modifiers,
    pub has_extensions: bool,
}

enum Source {
    Assembly(Box<assembly::Assembly>),
    /// As one of its packs has it.
    Surface(surface::PackId),
}

/// What is decoded of one type on first use.
struct Slot {
    /// Where the source keeps it: a row of an assembly, or an offset into the surface.
    place: u32,
    decl: OnceLock<Box<TypeDecl>>,
    members: OnceLock<Arc<[MemberDecl]>>,
}

impl Slot {
    fn at(place: u32) -> Slot {
        Slot { place, decl: OnceLock::new(), members: OnceLock::new() }
    }
}

impl Library {
    /// Reads only the list of types. The error says what is wrong with the file.
    pub fn read(bytes: Vec<u8>) -> Result<Library, String> {
        assembly::read(bytes)
    }

    pub fn version(&self) -> [u16; 4] {
        self.version
    }

    /// The assembly that has taken over one of its outermost types.
    pub fn forwards(&self, namespace: Name, name: Name, arity: usize) -> Option<Name> {
        match &self.source {
            Source::Assembly(assembly) => assembly.forwards(&namespace, &name, arity),
            Source::Surface(_) => None,
        }
    }

    /// The namespace, the name and the arity of each outermost type that it forwards.
    pub fn forwarded(&self) -> Vec<(Name, Name, usize)> {
        match &self.source {
            Source::Assembly(assembly) => assembly.forwarded(),
            Source::Surface(_) => Vec::new(),
        }
    }

    /// The type, then each type around it.
    pub fn enclosing(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| self.types[index as usize].parent)
    }

    /// Its type with the full name that one of another library has.
    pub fn namesake_of(&self, other: &Library, index: u32) -> Option<u32> {
        let full_name = |library: &Library, index| {
            let levels = library.enclosing(index).map(|level| &library.types[level as usize]);
            Vec::from_iter(levels.map(|ty| (ty.namespace, ty.name, ty.arity)))
        };
        let wanted = full_name(other, index);
        let name = other.types[index as usize].name;
        (0..self.types.len() as u32).find(|&at| self.types[at as usize].name == name && full_name(self, at) == wanted)
    }

    pub fn type_decl(&self, index: u32) -> &TypeDecl {
        let slot = &self.slots[index as usize];
        let ty = &self.types[index as usize];
        slot.decl.get_or_init(|| match &self.source {
            Source::Assembly(assembly) => Box::new(assembly.type_decl(slot.place, ty)),
            Source::Surface(pack) => Box::new(pack.type_decl(slot.place)),
        })
    }

    /// Whether an interface may implement members that it inherits. Its [members](Library::members) do not show those.
    pub fn may_implement_inherited(&self, interface: u32) -> bool {
        match &self.source {
            Source::Assembly(assembly) => assembly.has_explicit_implementations(self.slots[interface as usize].place),
            // In the packs, only these two do. A test holds the packs to that.
            Source::Surface(_) => {
                matches!(self.types[interface as usize].name.as_str(), "INumberBase" | "IServerSideBlazorBuilder")
            }
        }
    }

    /// Every name that an extension in the class has, and perhaps others.
    pub fn extension_names(&self, index: u32) -> Vec<Name> {
        if let Source::Assembly(assembly) = &self.source
            && let Some(names) = assembly.extension_names(self.slots[index as usize].place)
        {
            return names;
        }
        self.members(index).iter().map(|member| member.name).collect()
    }

    pub fn members(&self, index: u32) -> &Arc<[MemberDecl]> {
        let slot = &self.slots[index as usize];
        let ty = &self.types[index as usize];
        slot.members.get_or_init(|| match &self.source {
            Source::Assembly(assembly) => assembly.members(slot.place, ty).into(),
            Source::Surface(pack) => pack.members(slot.place).into(),
        })
    }
}
