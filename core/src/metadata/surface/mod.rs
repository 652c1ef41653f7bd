//! The built-in surface of the class libraries: what the assembly reader finds in the reference packs, in compact form.
//!
//! Frameworks have most of their declarations in common. So the file holds each type once, as a *row*, and each of its
//! members with the packs that lack it. A pack is then only a list of assemblies, and of the rows in each.
//!
//! In order, the file has the rows' declarations, their headers, the packs, the root, and a table of offsets: of the
//! common values, and last of the root. A repeated value refers to its first copy, in a way that gzip packs well.
//! `cargo xtask surface` writes it, so it is trusted as our code is.

mod rewrite;
#[cfg(any(test, feature = "surface"))]
mod union;
mod wire;
#[cfg(any(test, feature = "surface"))]
mod write;

use std::sync::{Arc, OnceLock};

#[cfg(test)]
pub use union::as_stored;
use wire::{Input, Wire};
#[cfg(any(test, feature = "surface"))]
pub use write::{PackFiles, write};

use self::rewrite::Rewrite;
use super::{Library, LibraryType, Slot, Source};
use crate::base::{HashMap, Name};
use crate::decl::{MemberDecl, TypeDecl};

pub static FILE: &[u8] = include_bytes!("../../../data/surface.bin");

/// One version of one reference pack.
pub struct Pack {
    pub name: Name,
    /// Such as `10.0` or `4.7.2`.
    pub version: Name,
    id: PackId,
    /// Of its list of assemblies.
    offset: u32,
    libraries: OnceLock<Vec<Arc<Library>>>,
}

#[derive(Clone, Copy)]
pub struct PackId {
    position: u8,
    /// If not, it shares the declarations of the packs that have them, and they are taken off.
    has_annotations: bool,
}

/// A set of packs, one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Packs(u32);

/// A declaration, and the packs that have its type but not it.
type Variant<T> = (Packs, T);

pub fn packs() -> &'static [Pack] {
    static PACKS: OnceLock<Vec<Pack>> = OnceLock::new();
    PACKS.get_or_init(|| {
        let input = &mut Input::at_row(0);
        let _rows = input.number();
        let mut packs = Vec::new();
        for position in 0..u8::read(input) {
            let (name, version) = Wire::read(input);
            let id = PackId { position, has_annotations: Wire::read(input) };
            packs.push(Pack { name, version, id, offset: input.number(), libraries: OnceLock::new() });
        }
        packs
    })
}

/// Where a row's parts are in the file.
#[derive(Clone, Copy, Default)]
struct Row {
    header: u32,
    declarations: u32,
}

fn rows() -> &'static [Row] {
    static ROWS: OnceLock<Vec<Row>> = OnceLock::new();
    ROWS.get_or_init(|| {
        let input = &mut Input::at(Input::at_row(0).number());
        let mut rows = vec![Row::default(); input.number() as usize];
        let mut offset = 0;
        for row in &mut rows {
            offset += input.number();
            row.declarations = offset;
        }
        for row in &mut rows {
            offset += input.number();
            row.header = offset;
        }
        rows
    })
}

impl Pack {
    /// Sorted by name.
    pub fn libraries(&self) -> &[Arc<Library>] {
        self.libraries.get_or_init(|| {
            let input = &mut Input::at(self.offset);
            (0..input.number()).map(|_| Arc::new(self.library(input))).collect()
        })
    }

    fn library(&self, input: &mut Input) -> Library {
        let (name, friends) = Wire::read(input);
        let version = [(); 4].map(|()| u16::read(input));
        let mut types = Vec::new();
        let mut slots = Vec::new();
        let mut index_of_row = HashMap::default();
        let mut number = 0u32;
        for index in 0..input.number() {
            number = number.wrapping_add_signed(input.signed_number());
            let row = rows()[number as usize];
            let mut ty: LibraryType = self.id.choose(Wire::read(&mut Input::at(row.header)));
            // It is stored as the distance back to the parent's row.
            ty.parent = ty.parent.map(|distance| index_of_row[&(number - distance)]);
            index_of_row.insert(number, index);
            types.push(ty);
            slots.push(Slot::at(row.declarations));
        }
        Library { name, friends, types, version, source: Source::Surface(self.id), slots: slots.into() }
    }
}

impl PackId {
    fn has<T>(self, (lacking, _): &Variant<T>) -> bool {
        lacking.0 >> self.position & 1 == 0
    }

    fn choose<T>(self, variants: Vec<Variant<T>>) -> T {
        variants.into_iter().find(|variant| self.has(variant)).expect("a pack has one header for each of its types").1
    }

    fn as_its_own<T: Rewrite>(self, mut decl: T) -> T {
        if !self.has_annotations {
            decl.remove_annotations();
        }
        decl
    }

    pub fn type_decl(self, place: u32) -> TypeDecl {
        self.as_its_own(self.choose(Wire::read(&mut Input::at(place))))
    }

    /// They follow the type's own declaration.
    pub fn members(self, place: u32) -> Box<[MemberDecl]> {
        let (_, mut members) = <(Vec<Variant<TypeDecl>>, Vec<Variant<MemberDecl>>)>::read(&mut Input::at(place));
        members.retain(|member| self.has(member));
        members.into_iter().map(|(_, member)| self.as_its_own(member)).collect()
    }
}
