//! Finds the metadata in a portable executable (II.25), and the streams in the metadata (II.24.2).

use std::ops::Range;

use super::cursor::Cursor;

const CLI_HEADER_DIRECTORY: usize = 14;
const SECTION_HEADER_BYTES: usize = 40;

pub fn is_executable(file: &[u8]) -> bool {
    file.starts_with(b"MZ")
}

/// `None` for a native library too.
pub fn metadata(file: &[u8]) -> Option<&[u8]> {
    let image = Image::read(file)?;
    image.mapped(Cursor::at(image.directory(CLI_HEADER_DIRECTORY)?, 8))
}

/// The headers of a portable executable.
pub struct Image<'a> {
    file: &'a [u8],
    optional: &'a [u8],
    sections: &'a [u8],
}

impl<'a> Image<'a> {
    pub fn read(file: &'a [u8]) -> Option<Image<'a>> {
        let mut header = Cursor::at(file, Cursor::at(file, 0x3C).u32()? as usize);
        if header.take(4)? != b"PE\0\0" {
            return None;
        }
        let coff = header.take(20)?;
        let optional = header.take(Cursor::at(coff, 16).u16()?.into())?;
        let sections = header.take(usize::from(Cursor::at(coff, 2).u16()?) * SECTION_HEADER_BYTES)?;
        Some(Image { file, optional, sections })
    }

    pub fn is_native(&self) -> bool {
        self.directory_entry(CLI_HEADER_DIRECTORY).u32() == Some(0)
    }

    /// The contents of one of its data directories.
    pub fn directory(&self, number: usize) -> Option<&'a [u8]> {
        self.mapped(self.directory_entry(number))
    }

    fn directory_entry(&self, number: usize) -> Cursor<'a> {
        let is_64_bit = Cursor(self.optional).u16() == Some(0x20B);
        let directories = if is_64_bit { 112 } else { 96 };
        Cursor::at(self.optional, directories + number * 8)
    }

    /// What an address and a size point to.
    fn mapped(&self, mut directory: Cursor) -> Option<&'a [u8]> {
        let address = directory.u32()?;
        let size = directory.u32()?;
        self.sections.chunks_exact(SECTION_HEADER_BYTES).find_map(|section| {
            let mut fields = Cursor::at(section, 12);
            let start = fields.u32()?;
            let length = fields.u32()?;
            let offset = fields.u32()?;
            let inside = address.checked_sub(start).filter(|inside| *inside < length)?;
            Cursor::at(self.file, offset.checked_add(inside)? as usize).take(size as usize)
        })
    }
}

#[derive(Default)]
pub struct Streams {
    pub tables: Range<usize>,
    pub strings: Range<usize>,
    pub blobs: Range<usize>,
    pub guids: Range<usize>,
    /// The string literals of its code.
    pub literals: Range<usize>,
    /// Only in a portable PDB.
    pub pdb: Range<usize>,
}

/// Every range lies inside `metadata`.
pub fn streams(metadata: &[u8]) -> Option<Streams> {
    let mut root = Cursor(metadata);
    if !root.take(12)?.starts_with(b"BSJB") {
        return None;
    }
    let version_length = root.u32()?;
    root.take(version_length as usize)?;
    let _flags = root.u16()?;
    let mut streams = Streams::default();
    for _ in 0..root.u16()? {
        let offset = root.u32()?;
        let size = root.u32()?;
        let range = offset as usize..offset.checked_add(size)? as usize;
        metadata.get(range.clone())?;
        let length = memchr::memchr(0, root.0)?;
        match &root.take((length + 1).next_multiple_of(4))?[..length] {
            b"#~" | b"#-" => streams.tables = range,
            b"#Strings" => streams.strings = range,
            b"#Blob" => streams.blobs = range,
            b"#GUID" => streams.guids = range,
            b"#US" => streams.literals = range,
            b"#Pdb" => streams.pdb = range,
            _ => {}
        }
    }
    Some(streams)
}
