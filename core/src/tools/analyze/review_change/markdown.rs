//! A review as a comment on a pull request.

use super::ChangeReview;
use super::lines::ReviewLine;
use crate::base::counted;
use crate::base::markdown::{code_block, code_span};
use crate::tools::render::cut;

/// GitHub takes a comment of 65,536 characters.
const LINES_IN_A_SECTION: usize = 25;
const LINE_CHARS: usize = 350;
const HEADINGS: [&str; 6] =
    ["New errors and findings", "Breaks of the public API", "Declarations", "Tests", "Endpoints", "Callers"];

fn section_of(line: &ReviewLine) -> usize {
    match line {
        ReviewLine::Finding { .. } => 0,
        ReviewLine::Break { .. } => 1,
        ReviewLine::Changed { .. } => 2,
        ReviewLine::Test { .. } => 3,
        ReviewLine::Endpoint { .. } => 4,
        ReviewLine::Caller { .. } => 5,
    }
}

pub fn of(review: &ChangeReview) -> String {
    let mut text = format!("## Review of {}\n\n", code(&review.range));
    text += &format!("- Changed: {}\n- Verdict: {}\n", review.change(), review.verdict.name());
    text += &format!("- Public API: {}\n- Reaches: {}\n", counted(review.breaks, "break"), review.reach());
    if let Some(command) = &review.command {
        text += &format!("\n{}\n", code_block("sh", command));
    }
    for (section, heading) in HEADINGS.iter().enumerate() {
        let lines = Vec::from_iter(review.lines.entries.iter().filter(|line| section_of(line) == section));
        if !lines.is_empty() {
            text += &format!("\n### {heading}\n\n");
        }
        for (label, line) in lines.iter().take(LINES_IN_A_SECTION).map(|line| line.parts()) {
            text += &format!("- {label}: {}\n", code(&line));
        }
        if lines.len() > LINES_IN_A_SECTION {
            text += &format!("- and {} more\n", lines.len() - LINES_IN_A_SECTION);
        }
    }
    if !review.lines.notes.is_empty() {
        text += "\n### Not taken into account\n\n";
    }
    for note in &review.lines.notes {
        text += &format!("- {}\n", code(note.trim_start_matches("... [").trim_end_matches(']')));
    }
    text.trim_end().to_owned()
}

fn code(text: &str) -> String {
    code_span(&cut(text.split_whitespace().collect::<Vec<_>>().join(" "), LINE_CHARS))
}
