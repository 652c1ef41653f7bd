//! Looks at sixteen bytes of a text at once, with the processor's vector instructions or WebAssembly's.
//!
//! `memchr` finds up to three bytes, and pays off over long distances. A lexer looks for classes of bytes that are near.

use wide::u8x16;

const WIDTH: usize = 16;

/// A test of one of these gives another, in which each byte that passes has all bits set.
pub type Block = u8x16;

#[inline(always)]
pub fn equal(block: Block, byte: u8) -> Block {
    block.simd_eq(Block::splat(byte))
}

#[inline(always)]
pub fn between(block: Block, first: u8, last: u8) -> Block {
    // What lies below `first` wraps around.
    (block - Block::splat(first)).simd_le(Block::splat(last - first))
}

/// One bit for each of the first bytes, set if it passes.
#[inline(always)]
fn passing(bytes: &[u8], test: &impl Fn(Block) -> Block) -> u32 {
    let (block, length) = match bytes.first_chunk() {
        Some(block) => (*block, WIDTH),
        None => (padded(bytes), bytes.len()),
    };
    test(Block::from_array(block)).to_bitmask() & ((1 << length) - 1)
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; WIDTH] {
    let mut block = [0; WIDTH];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// The offset of the first byte at or after `from` that passes, or else the length.
#[inline(always)]
pub fn find(bytes: &[u8], mut from: usize, test: impl Fn(Block) -> Block) -> usize {
    while from < bytes.len() {
        let found = passing(&bytes[from..], &test);
        if found != 0 {
            return from + found.trailing_zeros() as usize;
        }
        from += WIDTH;
    }
    bytes.len()
}

/// Visits the offset of each byte that passes, in order.
#[inline(always)]
pub fn for_each(bytes: &[u8], test: impl Fn(Block) -> Block, mut visit: impl FnMut(usize)) {
    let mut from = 0;
    while from < bytes.len() {
        let mut found = passing(&bytes[from..], &test);
        while found != 0 {
            visit(from + found.trailing_zeros() as usize);
            found &= found - 1;
        }
        from += WIDTH;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search_at_every_length_and_start() {
        let text = Vec::from_iter((0..50u8).map(|at| at.wrapping_mul(37)));
        for length in 0..=text.len() {
            let bytes = &text[..length];
            let test = |block| equal(block, 0) | between(block, 200, 230);
            let expected = Vec::from_iter((0..length).filter(|&at| matches!(bytes[at], 0 | 200..=230)));
            let mut visited = Vec::new();
            for_each(bytes, test, |at| visited.push(at));
            assert_eq!(visited, expected);
            for from in 0..=length {
                assert_eq!(find(bytes, from, test), expected.iter().copied().find(|&at| at >= from).unwrap_or(length));
            }
        }
    }
}
