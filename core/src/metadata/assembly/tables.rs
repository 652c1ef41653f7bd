//! Cells and heaps (II.24.2). Rows count from 1. Whatever lies out of range reads as zero or as empty.

use std::ops::Range;

use super::container::{self, Streams};
use super::cursor::Cursor;
use super::schema::{CELLS, Cell, Column, Table};
use crate::base::limits;

const MOST_CELLS: usize = 9;
const PDB_ID_AND_ENTRY_POINT_BYTES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token(pub Table, pub u32);

impl Token {
    pub const NONE: Token = Token(Table::Unused, 0);

    pub fn decode(choices: &[Table], coded: u32) -> Token {
        let bits = tag_bits(choices);
        let row = coded >> bits;
        match choices.get((coded & ((1 << bits) - 1)) as usize) {
            Some(&table) if row != 0 => Token(table, row),
            _ => Token::NONE,
        }
    }
}

fn tag_bits(choices: &[Table]) -> u32 {
    choices.len().next_power_of_two().trailing_zeros()
}

#[derive(Clone, Copy, Default)]
struct Layout {
    start: usize,
    rows: u32,
    row_bytes: u8,
    /// Of each cell, then of the row's end.
    offsets: [u8; MOST_CELLS + 1],
}

pub struct Tables {
    bytes: Box<[u8]>,
    streams: Streams,
    layouts: [Layout; CELLS.len() + 1],
}

impl Tables {
    /// Succeeds only if every row lies inside the stream, so no count exceeds the size of the file.
    pub fn read(metadata: &[u8]) -> Option<Tables> {
        let streams = container::streams(metadata)?;
        let mut stream = Cursor(&metadata[streams.tables.clone()]);
        let heap_flags = stream.take(8)?[6];
        let present = u64::from_le_bytes(stream.array()?);
        let _sorted = stream.take(8)?;
        let mut counts = [0; 64];
        for table in (0..64).filter(|table| present >> table & 1 == 1) {
            counts[table] = stream.u32()?;
        }
        if heap_flags & 0x40 != 0 {
            let _extra_data = stream.u32()?;
        }
        counts[Table::Unused as usize] = 0;
        // A PDB's cells name rows of its assembly too, whose counts it repeats.
        let mut targets = counts;
        if !streams.pdb.is_empty() {
            let mut header = Cursor::at(&metadata[streams.pdb.clone()], PDB_ID_AND_ENTRY_POINT_BYTES);
            let present = u64::from_le_bytes(header.array()?);
            for table in (0..Table::Unused as usize).filter(|table| present >> table & 1 == 1) {
                targets[table] = header.u32()?;
            }
        }
        let is_wide = |cell: &Cell| match *cell {
            Cell::U16 => false,
            Cell::U32 => true,
            Cell::Text => heap_flags & 1 != 0,
            Cell::Guid => heap_flags & 2 != 0,
            Cell::Blob => heap_flags & 4 != 0,
            Cell::Row(table) => targets[table as usize] >= 1 << 16,
            Cell::Coded(choices) => choices.iter().any(|t| targets[*t as usize] >= 1 << (16 - tag_bits(choices))),
        };
        let mut layouts = [Layout::default(); CELLS.len() + 1];
        for ((layout, cells), rows) in layouts.iter_mut().zip(CELLS).zip(counts) {
            for (position, cell) in cells.iter().enumerate() {
                layout.row_bytes += if is_wide(cell) { 4 } else { 2 };
                layout.offsets[position + 1] = layout.row_bytes;
            }
            (layout.start, layout.rows) = (streams.tables.end - stream.0.len(), rows);
            stream.take((rows as usize).checked_mul(layout.row_bytes.into())?)?;
        }
        Some(Tables { bytes: metadata.into(), streams, layouts })
    }

    pub fn rows(&self, table: Table) -> Range<u32> {
        1..self.layouts[table as usize].rows + 1
    }

    pub fn get(&self, Column(table, position): Column, row: u32) -> u32 {
        let layout = &self.layouts[table as usize];
        if row == 0 || row > layout.rows {
            return 0;
        }
        let start = layout.start + (row as usize - 1) * usize::from(layout.row_bytes);
        let edge = |position: usize| start + usize::from(layout.offsets[position]);
        match self.bytes[edge(position)..edge(position + 1)] {
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            _ => 0,
        }
    }

    pub fn text(&self, column: Column, row: u32) -> &str {
        let rest = Cursor::at(&self.bytes[self.streams.strings.clone()], self.get(column, row) as usize).0;
        let end = memchr::memchr(0, &rest[..rest.len().min(limits::METADATA_NAME_BYTES)]);
        end.and_then(|end| str::from_utf8(&rest[..end]).ok()).unwrap_or_default()
    }

    pub fn blob(&self, column: Column, row: u32) -> Cursor<'_> {
        self.blob_at(self.get(column, row))
    }

    pub fn blob_at(&self, offset: u32) -> Cursor<'_> {
        let mut rest = Cursor::at(&self.bytes[self.streams.blobs.clone()], offset as usize);
        Cursor(rest.counted().unwrap_or_default())
    }

    pub fn guid(&self, column: Column, row: u32) -> Option<[u8; 16]> {
        let index = (self.get(column, row) as usize).checked_sub(1)?;
        Cursor::at(&self.bytes[self.streams.guids.clone()], index.checked_mul(16)?).array()
    }

    pub fn token(&self, column: Column, row: u32) -> Token {
        match cell(column) {
            Cell::Coded(choices) => Token::decode(choices, self.get(column, row)),
            _ => Token::NONE,
        }
    }

    /// The rows from the one that this cell names up to the one that the next row's names.
    pub fn list(&self, column: Column, row: u32) -> Range<u32> {
        let (Cell::Row(target), true) = (cell(column), self.rows(column.0).contains(&row)) else { return 0..0 };
        let end = self.rows(target).end;
        let next = if row + 1 < self.rows(column.0).end { self.get(column, row + 1) } else { end };
        self.get(column, row).max(1)..next.min(end)
    }

    /// The row whose [`Tables::list`] holds `item`.
    pub fn list_owner(&self, column: Column, item: u32) -> u32 {
        self.first_row_from(column, item.saturating_add(1)) - 1
    }

    /// The rows that name `owner`, in a table that is sorted by this column.
    pub fn owned_by(&self, column: Column, Token(table, row): Token) -> impl Iterator<Item = u32> + Clone {
        let key = match cell(column) {
            Cell::Coded(choices) => {
                choices.iter().position(|t| *t == table).map(|tag| row << tag_bits(choices) | tag as u32)
            }
            _ => Some(row),
        };
        let key = if row == 0 || table == Table::Unused { None } else { key };
        let rows = key.map_or(0..0, |key| self.first_row_from(column, key)..self.rows(column.0).end);
        rows.take(limits::METADATA_LIST).take_while(move |row| Some(self.get(column, *row)) == key)
    }

    fn first_row_from(&self, column: Column, key: u32) -> u32 {
        let Range { mut start, mut end } = self.rows(column.0);
        while start < end {
            let middle = start.midpoint(end);
            if self.get(column, middle) < key { start = middle + 1 } else { end = middle }
        }
        start
    }
}

fn cell(Column(table, position): Column) -> Cell {
    CELLS[table as usize][position]
}
