//! Restores a parse table that `xtask/src/tables.rs` has packed. That step adds the only call.
#![expect(unsafe_code, reason = "the table is the C parser's, at a bare address")]

use miniz_oxide::inflate::decompress_slice_iter_to_slice;

/// # Safety
///
/// `table` must hold `length` bytes that nothing else reads meanwhile, of which the first `packed_length` are deflated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sharpscope_unpack(table: *mut u8, packed_length: usize, length: usize) {
    // SAFETY: the caller promises it.
    let table = unsafe { std::slice::from_raw_parts_mut(table, length) };
    let packed = table[..packed_length].to_vec();
    let unpacked = decompress_slice_iter_to_slice(table, [packed.as_slice()].into_iter(), false, true);
    // A wrong table would misparse silently.
    assert_eq!(unpacked, Ok(length));
}
