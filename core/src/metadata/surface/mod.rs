//! The built-in surface of the class library: what the assembly reader finds in the reference packs, in compact form.
//!
//! The file holds every declaration, then the lists of packs, libraries and types, then a table of offsets: of the
//! common values, and last of those lists. A repeated value refers to its first copy, in a way that gzip packs well.
//! `cargo xtask surface` writes it, so it is trusted as our code is.

mod wire;
#[cfg(any(test, feature = "surface"))]
mod write;

use std::sync::{Arc, OnceLock};

use wire::{Input, Wire};
#[cfg(test)]
pub use write::without_prose;
#[cfg(any(test, feature = "surface"))]
pub use write::{PackFiles, write};

use super::{Library, Slot, Source};
use crate::base::Name;
use crate::decl::{MemberDecl, TypeDecl};

pub static FILE: &[u8] = include_bytes!("../../../data/surface.bin");

/// The name and the version of each of [`Surface::packs`], for a load that may find them installed and decode nothing.
pub const PACKS: [(&str, &str); 2] = [("Microsoft.NETCore.App.Ref", "10.0"), ("Microsoft.AspNetCore.App.Ref", "10.0")];

pub struct Surface {
    pub libraries: Vec<Arc<Library>>,
    /// Parts of `libraries`.
    pub packs: Vec<std::ops::Range<usize>>,
}

pub fn built_in() -> &'static Surface {
    static SURFACE: OnceLock<Surface> = OnceLock::new();
    SURFACE.get_or_init(|| {
        let mut surface = Surface { libraries: Vec::new(), packs: Vec::new() };
        let input = &mut Input::at_row(0);
        for pack in PACKS.into_iter().take(input.number() as usize) {
            let (name, version) = <(Name, Name)>::read(input);
            debug_assert_eq!((&*name, &*version), pack, "update PACKS");
            let start = surface.libraries.len();
            surface.libraries.extend((0..input.number()).map(|_| Arc::new(library(input))));
            surface.packs.push(start..surface.libraries.len());
        }
        surface
    })
}

fn library(input: &mut Input) -> Library {
    let (name, friends, types): (_, _, Vec<_>) = (Wire::read(input), Wire::read(input), Wire::read(input));
    let version = [(); 4].map(|()| u16::read(input));
    let mut place = 0;
    let slots = types.iter().map(|_| {
        place += input.number();
        Slot::at(place)
    });
    let slots = slots.collect();
    Library { name, friends, types, version, source: Source::Surface, slots }
}

pub fn type_decl(place: u32) -> TypeDecl {
    Wire::read(&mut Input::at(place))
}

/// They follow the header.
pub fn members(place: u32) -> Box<[MemberDecl]> {
    <(TypeDecl, _)>::read(&mut Input::at(place)).1
}
