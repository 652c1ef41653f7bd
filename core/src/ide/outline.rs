//! The declarations of a file, in the order that they are written.

use std::ops::RangeInclusive;

use super::{Subtree, kind_name, listed_signature, part_signature};
use crate::base::{Name, Span};
use crate::model::index::{DocumentId, Part};
use crate::model::{MemberId, Model, Place, Symbol};
use crate::workspace::Snapshot;

#[derive(Clone, Copy)]
enum Declared {
    Statements,
    Type(Part),
    Member(MemberId),
}

#[derive(Clone, Copy)]
pub struct OutlineItem {
    pub document: DocumentId,
    pub namespace: Name,
    pub span: Span,
    /// 1 for what no type holds.
    pub depth: usize,
    declared: Declared,
}

impl OutlineItem {
    pub fn kind(&self, model: &Model) -> &'static str {
        match self.declared {
            Declared::Statements => "top level",
            Declared::Type(part) => kind_name(model, Symbol::Type(model.index.type_of(part))),
            Declared::Member(id) => kind_name(model, Symbol::Member(id)),
        }
    }

    /// `None` for top-level statements.
    pub fn symbol(&self, model: &Model) -> Option<(Symbol, Place)> {
        match self.declared {
            Declared::Statements => None,
            Declared::Type(part) => Some((Symbol::Type(model.index.type_of(part)), model.part_place(part))),
            Declared::Member(id) => Some((Symbol::Member(id), model.member_place(id)?)),
        }
    }

    /// It parses a member's header, so ask only for what is shown.
    pub fn signature(&self, model: &Model) -> String {
        match self.declared {
            Declared::Statements => "(top level)".to_owned(),
            Declared::Type(part) => part_signature(model, part),
            Declared::Member(id) => listed_signature(model, id),
        }
    }
}

/// File after file, down to `most_depth`.
pub fn outline(snapshot: &Snapshot, files: &[DocumentId], most_depth: usize) -> Vec<OutlineItem> {
    files.iter().flat_map(|&file| items(&snapshot.model, file, most_depth)).collect()
}

/// The first project's copy of a file that some project compiles. It may be build output.
pub fn source_file(snapshot: &Snapshot, file: &Subtree) -> Option<DocumentId> {
    let documents = &snapshot.model.documents;
    documents.iter().position(|it| it.path == file.path || it.path == file.real).map(DocumentId::new)
}

/// The lines of each stretch of code that `#if` leaves out of the outline.
pub fn switched_off_lines(snapshot: &Snapshot, file: DocumentId) -> Vec<RangeInclusive<u32>> {
    let summary = &snapshot.model.document(file).summary;
    let mut ranges = Vec::new();
    for span in &summary.inactive {
        let code = span.of(summary.text.as_str());
        if code.trim().is_empty() {
            continue;
        }
        let start = span.end - code.trim_start().len() as u32;
        let end = span.start + code.trim_end().len() as u32;
        ranges.push(summary.text.line_of(start)..=summary.text.line_of(end));
    }
    ranges
}

fn items(model: &Model, document: DocumentId, most_depth: usize) -> Vec<OutlineItem> {
    let summary = &model.document(document).summary;
    let mut items = Vec::new();
    if let Some(span) = summary.statements {
        items.push(OutlineItem { document, namespace: Name::EMPTY, span, depth: 1, declared: Declared::Statements });
    }
    for (index, ty) in summary.types.iter().enumerate() {
        let part = Part { document, index: index as u32 };
        let id = model.index.type_of(part);
        let depth = model.index.enclosing(id).count();
        let is_written = !ty.is_implied() && model.as_written(Symbol::Type(id)) == Symbol::Type(id);
        if !is_written || depth > most_depth {
            continue;
        }
        let namespace = model.index.ty(id).namespace;
        items.push(OutlineItem { document, namespace, span: ty.extent.span, depth, declared: Declared::Type(part) });
        if depth < most_depth {
            items.extend(ty.members.iter().enumerate().map(|(at, member)| OutlineItem {
                document,
                namespace,
                span: member.outline.extent.span,
                depth: depth + 1,
                declared: Declared::Member(model.member_in(id, part, at)),
            }));
        }
    }
    items.sort_by_key(|item| item.span.start);
    // One declaration may be compiled to several members.
    items.dedup_by(|a, b| match (a.declared, b.declared) {
        (Declared::Member(this), Declared::Member(that)) if a.span == b.span => {
            listed_signature(model, this) == listed_signature(model, that)
        }
        _ => false,
    });
    items
}
