//! Replacements in a text.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

/// Sorted, and no two overlap.
#[derive(Clone, Debug, Default)]
pub struct TextEdits {
    edits: Vec<TextEdit>,
    /// By edit: how far it and those before it move the text after it. It wraps around below zero.
    shifts: Vec<u32>,
}

impl TextEdit {
    pub fn new(span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit { span, text: text.into() }
    }

    pub fn insert(at: u32, text: impl Into<String>) -> TextEdit {
        TextEdit::new(Span::new(at, at), text)
    }
}

impl TextEdits {
    /// Drops repeats, and whatever lies within an earlier edit. Insertions at one place keep their order.
    pub fn new(mut edits: Vec<TextEdit>) -> TextEdits {
        edits.sort_by_cached_key(|edit| (edit.span.start, edit.span.len() > 0, u32::MAX - edit.span.end));
        edits.dedup_by(|later, earlier| later == earlier || later.span.start < earlier.span.end);
        let mut shifts = Vec::with_capacity(edits.len());
        let mut shift = 0_u32;
        for edit in &edits {
            shift = shift.wrapping_add(edit.text.len() as u32).wrapping_sub(edit.span.len());
            shifts.push(shift);
        }
        TextEdits { edits, shifts }
    }

    pub fn all(&self) -> &[TextEdit] {
        &self.edits
    }

    pub fn apply(&self, text: &str) -> String {
        let mut edited = String::with_capacity(text.len());
        let mut kept = 0;
        for edit in &self.edits {
            edited.push_str(Span::new(kept, edit.span.start).of(text));
            edited.push_str(&edit.text);
            kept = edit.span.end;
        }
        edited + Span::new(kept, text.len() as u32).of(text)
    }

    /// Where an offset of the old text is in the new one.
    pub fn moved(&self, offset: u32) -> u32 {
        let earlier = self.edits.partition_point(|edit| edit.span.end <= offset);
        offset.wrapping_add(self.shifts[..earlier].last().copied().unwrap_or(0))
    }

    pub fn starts_at(&self, offset: u32) -> bool {
        self.edits.binary_search_by_key(&offset, |edit| edit.span.start).is_ok()
    }
}

/// The commonest; `\n` for a text of one line.
pub fn line_end_of(text: &str) -> &'static str {
    let feeds = text.matches('\n').count();
    let returns = text.matches('\r').count();
    let pairs = text.matches("\r\n").count();
    [(returns - pairs, "\r"), (pairs, "\r\n"), (feeds - pairs, "\n")]
        .into_iter()
        .max_by_key(|it| it.0)
        .map_or("\n", |it| it.1)
}
