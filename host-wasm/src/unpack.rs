//! Restores a parse table that `xtask/src/tables.rs` has packed. That step adds the only call.
#![expect(unsafe_code, reason = "the table is the C parser's, at a bare address")]

use std::io::Read;

use lzma_rust2::LzmaReader;

/// # Safety
///
/// `table` must hold `length` bytes that nothing else reads meanwhile, of which the first `packed_length` are LZMA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sharpscope_unpack(table: *mut u8, packed_length: usize, length: usize) {
    // SAFETY: the caller promises it.
    let table = unsafe { std::slice::from_raw_parts_mut(table, length) };
    let packed = table[..packed_length].to_vec();
    let reader = LzmaReader::new_mem_limit(packed.as_slice(), u32::MAX, None);
    // A wrong table would misparse silently.
    reader.and_then(|mut reader| reader.read_exact(table)).expect("the module holds a whole parse table");
}
