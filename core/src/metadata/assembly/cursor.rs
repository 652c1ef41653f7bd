//! Reads bytes that may end at any point.

#[derive(Clone, Copy, Default)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn at(bytes: &'a [u8], offset: usize) -> Cursor<'a> {
        Cursor(bytes.get(offset..).unwrap_or_default())
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.u8().is_some()
    }

    /// An integer of one, two or four bytes (II.23.2).
    pub fn compressed(&mut self) -> Option<u32> {
        match self.u8()? {
            first @ ..0x80 => Some(first.into()),
            first @ ..0xC0 => Some(u32::from_be_bytes([0, 0, first & 0x3F, self.u8()?])),
            first @ ..0xE0 => Some(u32::from_be_bytes([first & 0x1F, self.u8()?, self.u8()?, self.u8()?])),
            _ => None,
        }
    }

    /// The same with a sign, which is rotated into the lowest bit.
    pub fn compressed_signed(&mut self) -> Option<i32> {
        let magnitude_bits = match self.peek()? {
            ..0x80 => 6,
            0x80..0xC0 => 13,
            _ => 28,
        };
        let rotated = self.compressed()? as i32;
        Some((rotated >> 1) - ((rotated & 1) << magnitude_bits))
    }

    /// Bytes after their count.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let count = self.compressed()?;
        self.take(count as usize)
    }

    /// A string argument of an attribute (II.23.3). Null reads as empty.
    pub fn text(&mut self) -> Option<&'a str> {
        if self.eat(0xFF) { Some("") } else { str::from_utf8(self.counted()?).ok() }
    }
}
