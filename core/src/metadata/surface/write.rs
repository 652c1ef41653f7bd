//! Makes the surface file. The same assemblies give the same bytes.

use std::any::type_name;
use std::fmt::Debug;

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

#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    /// By the type and the debug form of each shared value.
    offsets: HashMap<(&'static str, String), usize>,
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
        if let Some(offset) = self.offsets.get(&key) {
            return self.number(*offset);
        }
        self.number(0);
        self.offsets.insert(key, self.bytes.len());
        write(self);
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
        places.iter().for_each(|place| place.write(self));
    }
}

/// The surface holds names and signatures only.
pub fn without_prose(library: &Library, index: u32) -> (TypeDecl, Vec<MemberDecl>) {
    let (mut decl, mut members) = (library.type_decl(index).clone(), library.members(index).to_vec());
    let attributes = members.iter_mut().flat_map(|member| &mut member.attributes).chain(&mut decl.attributes);
    attributes
        .filter(|attribute| attribute.name == "Obsolete")
        .for_each(|obsolete| obsolete.arguments = Box::default());
    (decl, members)
}

pub fn write(packs: Vec<PackFiles>) -> Result<Vec<u8>, String> {
    let mut output = Output::default();
    let mut directories = Vec::new();
    for pack in packs {
        let mut libraries = pack.assemblies.into_iter().map(Library::read).collect::<Result<Vec<_>, _>>()?;
        libraries.sort_by_key(|library| library.name.as_str());
        let placed: Vec<_> = libraries.into_iter().map(|library| (output.declarations(&library), library)).collect();
        directories.push(((Name::new(&pack.name), Name::new(&pack.version)), placed));
    }
    let root = u32::try_from(output.bytes.len()).map_err(|error| error.to_string())?;
    output.number(directories.len());
    for (pack, libraries) in directories {
        pack.write(&mut output);
        output.number(libraries.len());
        libraries.iter().for_each(|(places, library)| output.directory(library, places));
    }
    output.bytes.extend(root.to_le_bytes());
    Ok(output.bytes)
}
