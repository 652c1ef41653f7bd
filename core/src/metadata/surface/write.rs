//! Makes the surface file. The same assemblies give the same bytes.

use std::any::type_name;
use std::cmp::Reverse;
use std::fmt::Debug;

use indexmap::IndexSet;

use super::PackId;
use super::union::{Union, has_annotations};
use super::wire::Wire;
use crate::base::{HashMap, Name};
use crate::metadata::Library;

/// The reference assemblies of one pack.
pub struct PackFiles {
    pub name: String,
    /// Of its framework, such as `10.0`.
    pub version: String,
    pub assemblies: Vec<Vec<u8>>,
}

struct ListedPack {
    name: Name,
    version: Name,
    id: PackId,
    libraries: Vec<ListedLibrary>,
}

struct ListedLibrary {
    name: Name,
    friends: Vec<Name>,
    version: [u16; 4],
    /// For each of its types.
    rows: Vec<usize>,
}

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

    /// The sign is the lowest bit.
    fn signed_number(&mut self, number: isize) {
        self.number(number.unsigned_abs() * 2 + usize::from(number < 0));
    }

    fn file(&mut self, union: &Union, packs: &[ListedPack]) {
        let rows = self.rows(union);
        let lists = Vec::from_iter(packs.iter().map(|pack| self.libraries(&pack.libraries)));
        let root = self.bytes.len();
        self.number(rows);
        self.number(packs.len());
        for (pack, list) in packs.iter().zip(lists) {
            (pack.name, pack.version).write(self);
            pack.id.has_annotations.write(self);
            self.number(list);
        }
        let common = Vec::from_iter(self.table.iter().rev().map(|key| self.copies[key].offset));
        common.into_iter().chain([root]).for_each(|offset| self.offset(offset));
    }

    /// Returns the offset of their list. The headers stand together, since every load reads them.
    fn rows(&mut self, union: &Union) -> usize {
        let mut offsets = Vec::new();
        for row in &union.rows {
            offsets.push(self.bytes.len());
            (row.decls.stored(row.packs), row.members.stored(row.packs)).write(self);
        }
        for row in &union.rows {
            offsets.push(self.bytes.len());
            row.headers.stored(row.packs).write(self);
        }
        let list = self.bytes.len();
        self.number(union.rows.len());
        let mut previous = 0;
        for offset in offsets {
            self.number(offset - previous);
            previous = offset;
        }
        list
    }

    /// Returns the offset of their list.
    fn libraries(&mut self, libraries: &[ListedLibrary]) -> usize {
        let list = self.bytes.len();
        self.number(libraries.len());
        for library in libraries {
            library.name.write(self);
            library.friends.write(self);
            library.version.iter().for_each(|part| part.write(self));
            self.number(library.rows.len());
            let mut previous = 0;
            for &row in &library.rows {
                self.signed_number(row as isize - previous);
                previous = row as isize;
            }
        }
        list
    }
}

/// A type's members keep the order of the first pack that has it, so the newest should come first.
pub fn write(packs: Vec<PackFiles>) -> Result<Vec<u8>, String> {
    if packs.len() > u32::BITS as usize {
        return Err(format!("a surface holds at most {} packs", u32::BITS));
    }
    let mut union = Union::default();
    let mut listed = Vec::new();
    for pack in packs {
        let mut libraries = pack.assemblies.into_iter().map(Library::read).collect::<Result<Vec<_>, _>>()?;
        libraries.sort_by_key(|library| library.name.as_str());
        let id = PackId { position: listed.len() as u8, has_annotations: libraries.iter().any(has_annotations) };
        let libraries = libraries.iter().map(|library| ListedLibrary {
            name: library.name,
            friends: library.friends.clone(),
            version: library.version,
            rows: union.add(id, library),
        });
        let (name, version) = (Name::new(&pack.name), Name::new(&pack.version));
        listed.push(ListedPack { name, version, id, libraries: libraries.collect() });
    }
    let mut trial = Output::default();
    trial.file(&union, &listed);
    let mut output = Output { table: trial.common_values(), ..Output::default() };
    output.file(&union, &listed);
    Ok(output.bytes)
}
