//! Whether an analyzer's assembly holds a source generator, and which names that generator knows by heart.

use super::container;
use super::cursor::Cursor;
use super::schema::Table;
use super::tables::{Tables, Token};
use crate::base::HashSet;

pub struct GeneratorAssembly {
    /// The identifiers in its string literals: its templates, and the names that it looks up.
    pub words: HashSet<Box<str>>,
}

/// `None` if no type in it is marked `[Generator]`. The error says what is wrong with the file.
pub fn read(file: &[u8]) -> Result<Option<GeneratorAssembly>, String> {
    if !container::is_executable(file) {
        return Err("it is not a portable executable".into());
    }
    // An analyzer may bring a native library along.
    let Some(metadata) = container::metadata(file) else {
        return if container::Image::read(file).is_some_and(|image| image.is_native()) {
            Ok(None)
        } else {
            Err("its metadata is damaged".into())
        };
    };
    let (tables, streams) =
        Tables::read(metadata).zip(container::streams(metadata)).ok_or("its metadata is damaged")?;
    let is_generator = |row| tables.attributes(Token(Table::TypeDef, row)).has("Generator");
    if !tables.rows(Table::TypeDef).any(is_generator) {
        return Ok(None);
    }
    let mut words = HashSet::default();
    let mut literals = Cursor(&metadata[streams.literals]);
    while let Some(literal) = literals.counted() {
        let units: Vec<u16> = literal.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        let text = String::from_utf16_lossy(&units);
        words.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_').map(Box::from));
    }
    Ok(Some(GeneratorAssembly { words }))
}
