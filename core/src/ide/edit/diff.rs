//! Unified diffs.

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use crate::base::{Span, TextEdit};

const CONTEXT_LINES: usize = 3;

pub struct Hunk {
    pub text: String,
    pub added: usize,
    pub removed: usize,
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive(if super::layout::line_end_of(text) == "\r" { '\r' } else { '\n' }).collect()
}

pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let (old, new) = (lines(old), lines(new));
    let hunk = |changes: Vec<similar::DiffOp>| {
        let (first, last) = (changes.first()?, changes.last()?);
        let range = |start: usize, end: usize| format!("{},{}", start + usize::from(end > start), end - start);
        let (from, to) = (
            range(first.old_range().start, last.old_range().end),
            range(first.new_range().start, last.new_range().end),
        );
        let mut hunk = Hunk { text: format!("@@ -{from} +{to} @@"), added: 0, removed: 0 };
        let mut write = |mark: char, lines: &[&str]| {
            for line in lines {
                hunk.text.extend(['\n', mark]);
                hunk.text += line.trim_end_matches(['\r', '\n']);
                hunk.text += if line.ends_with(['\r', '\n']) { "" } else { "\n\\ No newline at end of file" };
            }
            lines.len()
        };
        for change in &changes {
            if change.tag() == DiffTag::Equal {
                write(' ', &old[change.old_range()]);
            } else {
                hunk.removed += write('-', &old[change.old_range()]);
                hunk.added += write('+', &new[change.new_range()]);
            }
        }
        Some(hunk)
    };
    group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES)
        .into_iter()
        .filter_map(hunk)
        .collect()
}

/// One for each run of lines that differ.
pub fn edits(old: &str, new: &str) -> Vec<TextEdit> {
    let (old, new) = (lines(old), lines(new));
    let mut edits = Vec::new();
    let mut start = 0;
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let end = start + old[change.old_range()].iter().map(|line| line.len() as u32).sum::<u32>();
        if change.tag() != DiffTag::Equal {
            edits.push(TextEdit::new(Span::new(start, end), new[change.new_range()].concat()));
        }
        start = end;
    }
    edits
}
