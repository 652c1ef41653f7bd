//! Makes the surface file. The same assemblies give the same bytes.

use std::any::type_name;
use std::cmp::Reverse;
use std::fmt::Debug;

use indexmap::IndexSet;

use super::wire::Wire;
use crate::base::{HashMap, Name};
use crate::decl::{MemberDecl, TypeDecl};
use crate::metadata::Library;

/// The reference assemblies of one pack.
pub struct PackFiles {
    pub name: String,
    /// Of .NET, such as `10.0`.
    pub version: String,
    pub assemblies: Vec<Vec<u8>>,
}

/// A name and a version, with the libraries.
type Pack = ((Name, Name), Vec<Library>);

/// The type and the debug form of a shared value.
type Key = (&'static str, String);

/// A value that is repeated this often is worth its four bytes in the table.
const COMMON: usize = 4;

#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    copies: HashMap<Key, FirstCopy>,
    /// The common values, the commonest first. A first pass finds them.
    table: IndexSet<Key>,
}

struct FirstCopy {
    offset: usize,
    repeats: usize,
}

impl Output {
    pub fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn text(&mut self, text: &str) {
        self.shared(text, |output| {
            output.number(text.len());
            output.bytes.extend(text.bytes());
        });
    }

    pub fn list<T: Wire>(&mut self, items: &[T]) {
        self.number(items.len());
        items.iter().for_each(|item| item.write(self));
    }

    pub fn shared<T: Debug + ?Sized>(&mut self, value: &T, write: impl FnOnce(&mut Output)) {
        let key = (type_name::<T>(), format!("{value:?}"));
        if let Some(first) = self.copies.get_mut(&key) {
            first.repeats += 1;
            let distance = self.bytes.len() - first.offset;
            return self.number(self.table.get_index_of(&key).map_or(distance * 2, |row| row * 2 + 1));
        }
        self.number(0);
        self.copies.insert(key, FirstCopy { offset: self.bytes.len(), repeats: 0 });
        write(self);
    }

    fn common_values(self) -> IndexSet<Key> {
        let mut common = Vec::from_iter(self.copies.into_iter().filter(|(_, first)| first.repeats >= COMMON));
        // Rows of one width are in the order of the file, in which neighbours look alike.
        common.sort_by_key(|(_, first)| (Reverse(first.repeats), first.offset));
        let mut rest = &mut common[..];
        for count in [1 << 6, (1 << 13) - (1 << 6), usize::MAX] {
            let (rows, wider) = rest.split_at_mut(count.min(rest.len()));
            rows.sort_by_key(|(_, first)| first.offset);
            rest = wider;
        }
        common.into_iter().map(|(key, _)| key).collect()
    }

    fn offset(&mut self, offset: usize) {
        self.bytes.extend((offset as u32).to_le_bytes());
    }

    fn file(&mut self, packs: &[Pack]) {
        let places = Vec::from_iter(packs.iter().flat_map(|pack| &pack.1).map(|library| self.declarations(library)));
        let root = self.bytes.len();
        let mut places = places.iter();
        self.number(packs.len());
        for (pack, libraries) in packs {
            pack.write(self);
            self.number(libraries.len());
            libraries.iter().zip(&mut places).for_each(|(library, places)| self.directory(library, places));
        }
        let rows = Vec::from_iter(self.table.iter().rev().map(|key| self.copies[key].offset));
        rows.into_iter().chain([root]).for_each(|offset| self.offset(offset));
    }

    /// Returns the offset of each type.
    fn declarations(&mut self, library: &Library) -> Vec<usize> {
        let places = (0..library.types.len() as u32).map(|index| {
            let place = self.bytes.len();
            without_prose(library, index).write(self);
            place
        });
        places.collect()
    }

    fn directory(&mut self, library: &Library, places: &[usize]) {
        library.name.write(self);
        library.friends.write(self);
        library.types.write(self);
        library.version.iter().for_each(|part| part.write(self));
        let previous = std::iter::once(&0).chain(places);
        places.iter().zip(previous).for_each(|(place, previous)| self.number(place - previous));
    }
}

/// The surface holds names and signatures only.
pub fn without_prose(library: &Library, index: u32) -> (TypeDecl, Vec<MemberDecl>) {
    let mut decl = library.type_decl(index).clone();
    let mut members = library.members(index).to_vec();
    let attributes = members.iter_mut().flat_map(|member| &mut member.attributes).chain(&mut decl.attributes);
    attributes
        .filter(|attribute| attribute.name == "Obsolete")
        .for_each(|obsolete| obsolete.arguments = Box::default());
    (decl, members)
}

pub fn write(packs: Vec<PackFiles>) -> Result<Vec<u8>, String> {
    let read = |pack: PackFiles| {
        let mut libraries = pack.assemblies.into_iter().map(Library::read).collect::<Result<Vec<_>, _>>()?;
        libraries.sort_by_key(|library| library.name.as_str());
        Ok(((Name::new(&pack.name), Name::new(&pack.version)), libraries))
    };
    let packs = packs.into_iter().map(read).collect::<Result<Vec<Pack>, String>>()?;
    let mut trial = Output::default();
    trial.file(&packs);
    let mut output = Output { table: trial.common_values(), ..Output::default() };
    output.file(&packs);
    Ok(output.bytes)
}
