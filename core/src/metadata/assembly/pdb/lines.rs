//! Where the code of a type or a member was: the sequence points of its methods.

use std::cell::Cell;

use super::{METHOD_DOCUMENT, METHOD_SEQUENCE_POINTS, Pdb, RECORD_PARENT};
use crate::base::{HashMap, limits};
use crate::decl::MemberDecl;
use crate::metadata::assembly::Scope;
use crate::metadata::assembly::cursor::Cursor;
use crate::metadata::assembly::schema::{Column, NESTED_CLASS_ENCLOSING, NESTED_CLASS_NESTED, TYPE_DEF_METHODS, Table};
use crate::metadata::assembly::tables::Token;
use crate::metadata::{Library, Source};

const MOVE_NEXT_METHOD: Column = Column(Table::StateMachineMethod, 0);
const KICKOFF_METHOD: Column = Column(Table::StateMachineMethod, 1);

/// Those of one statement, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    /// Its position among the PDB's documents.
    pub document: usize,
    pub first: u32,
    pub last: u32,
    /// Where it begins on its first line.
    pub column: u32,
}

impl Pdb {
    /// `library` is of the same build, and `ty` an index into its types. The declaration may be of another build.
    pub fn lines_of_member(&self, library: &Library, ty: u32, member: &MemberDecl) -> Vec<Lines> {
        let Source::Assembly(assembly) = &library.source else { return Vec::new() };
        let row = library.slots[ty as usize].place;
        let steps = Cell::new(limits::METADATA_STEPS);
        let methods = Scope::of_type(assembly, row, &library.types[ty as usize], &steps).methods_of(row, member);
        methods.into_iter().flat_map(|method| self.lines_of_method(method)).collect()
    }

    /// In the order of its instructions. The code of an `async` method or an iterator is in its state machine.
    pub fn lines_of_method(&self, method: u32) -> Vec<Lines> {
        let tables = &self.tables;
        let machine = tables.rows(Table::StateMachineMethod).find(|&row| tables.get(KICKOFF_METHOD, row) == method);
        let method = machine.map_or(method, |row| tables.get(MOVE_NEXT_METHOD, row));
        let mut lines = Vec::new();
        read_points(tables.blob(METHOD_SEQUENCE_POINTS, method), tables.get(METHOD_DOCUMENT, method), &mut lines);
        lines.retain(|it| it.document < self.documents.len());
        lines
    }

    /// The positions of the documents that declare the outermost type around `ty`, ascending. A PDB says no more of a
    /// type, and lists only the documents that none of the code within it points to.
    pub fn documents_of_type(&self, library: &Library, ty: u32) -> Vec<usize> {
        let Source::Assembly(assembly) = &library.source else { return Vec::new() };
        let types = &assembly.tables;
        let outermost = library.slots[library.enclosing(ty).last().unwrap_or(ty) as usize].place;
        let mut nested: HashMap<u32, Vec<u32>> = HashMap::default();
        for row in types.rows(Table::NestedClass) {
            nested.entry(types.get(NESTED_CLASS_ENCLOSING, row)).or_default().push(types.get(NESTED_CLASS_NESTED, row));
        }
        let mut rows = Vec::new();
        let mut pending = vec![outermost];
        let mut steps = 0..limits::METADATA_STEPS;
        while let Some(row) = pending.pop() {
            let methods = types.list(TYPE_DEF_METHODS, row).zip(&mut steps);
            rows.extend(methods.filter_map(|(method, _)| self.first_document_of(method)));
            // Taking them out ends a cycle.
            pending.extend(nested.remove(&row).unwrap_or_default());
        }
        for record in self.tables.rows(Table::CustomDebugInformation) {
            if self.tables.token(RECORD_PARENT, record) == Token(Table::TypeDef, outermost) {
                rows.extend(self.parts_without_code(record));
            }
        }
        let mut is_listed = vec![false; self.documents.len() + 1];
        for row in rows {
            if let Some(slot) = is_listed.get_mut(row as usize) {
                *slot = true;
            }
        }
        (0..self.documents.len()).filter(|&at| is_listed[at + 1]).collect()
    }
}

/// Each point is stored as its distance from the one before. It stops at the end of the blob, or where that is damaged.
pub(super) fn read_points(mut points: Cursor, mut document: u32, lines: &mut Vec<Lines>) -> Option<()> {
    let _locals = points.compressed()?;
    if document == 0 {
        document = points.compressed()?;
    }
    let mut is_first = true;
    let mut previous: Option<(u32, u32)> = None;
    loop {
        let distance_in_code = points.compressed()?;
        if distance_in_code == 0 && !is_first {
            document = points.compressed()?;
            continue;
        }
        is_first = false;
        let further_lines = points.compressed()?;
        // Its sign is in its lowest bit, and only whether it is zero matters here.
        let further_columns = points.compressed()?;
        let is_hidden = further_lines == 0 && further_columns == 0;
        if is_hidden {
            continue;
        }
        let (first, column) = match previous {
            Some((line, column)) => (
                line.checked_add_signed(points.compressed_signed()?)?,
                column.checked_add_signed(points.compressed_signed()?)?,
            ),
            None => (points.compressed()?, points.compressed()?),
        };
        previous = Some((first, column));
        lines.push(Lines {
            document: document.checked_sub(1)? as usize,
            first,
            last: first.checked_add(further_lines)?,
            column,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_go_back_and_forth_and_between_documents() {
        let blob = [
            &[0, 1][..],         // No locals, and the first document.
            &[0, 0, 5, 10, 1],   // Line 10.
            &[2, 0, 0],          // Hidden.
            &[3, 2, 0, 0x7B, 0], // Three lines up, and three long.
            &[0, 2],             // The second document.
            &[1, 0, 4, 40, 0],   // Twenty lines down.
            &[1, 0],             // Cut short.
        ];
        let mut lines = Vec::new();
        read_points(Cursor(&blob.concat()), 0, &mut lines);
        let expected = [(0, 10, 10), (0, 7, 9), (1, 27, 27)];
        assert_eq!(lines, expected.map(|(document, first, last)| Lines { document, first, last, column: 1 }));
    }
}
