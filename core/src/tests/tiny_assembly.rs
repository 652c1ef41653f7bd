//! The smallest assembly that the reader accepts, so that no binary is committed.

/// With one public class, in the global namespace.
pub fn assembly(name: &str, major: u16, class: &str) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let halves = |halves: &[u16]| halves.iter().flat_map(|half| half.to_le_bytes()).collect::<Vec<_>>();
    let strings = format!("\0{name}\0{class}\0").into_bytes();
    // Bits 2 and 32 of the mask of the tables that are present.
    let (type_def_table, assembly_table) = (1 << 2, 1);
    let header = words(&[0, 2, type_def_table, assembly_table, 0, 0, 1, 1]);
    let type_def = halves(&[1, 0, name.len() as u16 + 2, 0, 0, 1, 1]);
    let manifest = halves(&[0, 0, major, 0, 0, 0, 0, 0, 0, 1, 0]);
    let tables = [header, type_def, manifest].concat();

    let root_bytes = 52;
    let metadata = [
        b"BSJB".to_vec(),
        words(&[0, 0, 0, 2 << 16, root_bytes, tables.len() as u32]),
        b"#~\0\0".to_vec(),
        words(&[root_bytes + tables.len() as u32, strings.len() as u32]),
        b"#Strings\0\0\0\0".to_vec(),
        tables,
        strings,
    ]
    .concat();

    // One section, whose addresses are the file's offsets.
    let (pe, optional, section, cli) = (0x40, 0x58, 0x138, 0x160);
    let mut file = vec![0; cli + 16];
    let mut put = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    put(0, b"MZ");
    put(0x3C, &words(&[pe as u32]));
    put(pe, b"PE\0\0\0\0\x01");
    put(pe + 20, &halves(&[(section - optional) as u16, 0, 0x10B]));
    put(optional + 96 + 14 * 8, &words(&[cli as u32, 16]));
    put(section + 12, &words(&[0, u32::MAX, 0]));
    put(cli + 8, &words(&[cli as u32 + 16, metadata.len() as u32]));
    [file, metadata].concat()
}
