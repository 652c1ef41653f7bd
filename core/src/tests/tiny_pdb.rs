//! The smallest portable PDB that records a compilation, so that no binary is committed.

use sha2::{Digest, Sha256};

use crate::metadata::pdb::{COMPILATION_OPTIONS, EMBEDDED_SOURCE, SHA_256};

/// Each document is its path and its contents. The `generated` ones are embedded.
pub fn pdb(sources: &[(&str, &[u8])], generated: &[(&str, &str)], defines: &str) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let halves = |halves: &[u16]| halves.iter().flat_map(|half| half.to_le_bytes()).collect::<Vec<_>>();
    let compressed = |number: usize| (0x8000 | number as u16).to_be_bytes();
    let mut blobs = vec![0];
    let mut blob = |bytes: &[u8]| {
        let at = blobs.len() as u16;
        blobs.extend([&compressed(bytes.len())[..], bytes].concat());
        at
    };
    // Their positions in the heap of GUIDs, and the tags of the tables that own a record.
    let (sha_256, embedded_source, options) = (1, 2, 3);
    let (module_tag, document_tag) = (7, 22);

    let mut documents = Vec::new();
    let mut records =
        halves(&[1 << 5 | module_tag, options, blob(format!("version\02\0define\0{defines}\0").as_bytes())]);
    let all = sources.iter().copied().chain(generated.iter().map(|(path, text)| (*path, text.as_bytes())));
    for (at, (path, bytes)) in all.enumerate() {
        let name = [b'/'].into_iter().chain(path.split('/').flat_map(|part| compressed(blob(part.as_bytes()).into())));
        let name: Vec<u8> = name.collect();
        documents.extend(halves(&[blob(&name), sha_256, blob(&Sha256::digest(bytes)), 0]));
        if at >= sources.len() {
            // Like the compiler, it leaves a short text as it is.
            let value = match bytes.len() {
                ..200 => [&words(&[0])[..], bytes].concat(),
                size => [words(&[size as u32]), miniz_oxide::deflate::compress_to_vec(bytes, 6)].concat(),
            };
            records.extend(halves(&[(at as u16 + 1) << 5 | document_tag, embedded_source, blob(&value)]));
        }
    }
    // Bits 48 and 55 of the mask of the tables that are present.
    let counts = [sources.len() + generated.len(), generated.len() + 1].map(|count| count as u32);
    let tables = [words(&[0, 2, 0, 1 << 16 | 1 << 23, 0, 0]), words(&counts), documents, records].concat();
    let guids = [SHA_256, EMBEDDED_SOURCE, COMPILATION_OPTIONS].concat();
    let streams: [(&[u8], Vec<u8>); 4] =
        [(b"#Pdb\0\0\0\0", vec![0; 32]), (b"#~\0\0", tables), (b"#GUID\0\0\0", guids), (b"#Blob\0\0\0", blobs)];

    let mut file = [b"BSJB".to_vec(), words(&[0, 0, 0, 4 << 16])].concat();
    let mut offset = file.len() + streams.iter().map(|(name, _)| 8 + name.len()).sum::<usize>();
    for (name, bytes) in &streams {
        file.extend([&words(&[offset as u32, bytes.len() as u32])[..], name].concat());
        offset += bytes.len();
    }
    file.extend(streams.into_iter().flat_map(|(_, bytes)| bytes));
    file
}
