//! Rewrites runs of using directives. A preprocessor directive ends a run, and nothing crosses it.

use crate::base::{SourceText, Span, TextEdit, TextEdits, is_line_break};
use crate::ide::edit::layout::{self, is_conditional, line_end_of};
use crate::lang::csharp::syntax::{self, Code};
use crate::model::index::Document;

pub struct Rewrite<'a> {
    pub drop: &'a [Span],
    /// Whole directives.
    pub add: &'a [String],
    /// The file's other edits, which may lie in directives.
    pub others: &'a [TextEdit],
    pub sorts: bool,
}

/// One directive, with the comments that go with it.
#[derive(Clone, Default, PartialEq)]
struct Entry<'a> {
    above: String,
    directive: String,
    after: &'a str,
    follows_blank_line: bool,
}

/// Global ones, then namespaces, static ones and aliases; `System` before the rest.
fn rank(directive: &str) -> (bool, u8, bool, String) {
    let words = Vec::from_iter(Code::plain(directive).lexer().map(|token| token.span.of(directive)));
    let kind = if words.contains(&"=") { 2 } else { u8::from(words.contains(&"static")) };
    let is_name = |word: &&str| !matches!(*word, "global" | "using" | "static" | "unsafe" | "::" | "." | ";");
    let names = Vec::from_iter(words.iter().copied().filter(is_name));
    let is_system = kind < 2 && names.first() == Some(&"System");
    (!directive.starts_with("global"), kind, !is_system, names.join(" ").to_lowercase())
}

fn group(directive: &str) -> (bool, u8, String) {
    let (is_local, kind, _, name) = rank(directive);
    let first_name = if kind == 0 { name.split(' ').next().unwrap_or("") } else { "" };
    (is_local, kind, first_name.to_owned())
}

/// In order, each once and on its own line.
pub fn listed(directives: &[String], line_end: &str) -> String {
    let mut lines = Vec::from_iter(directives.iter().map(|directive| format!("{directive}{line_end}")));
    lines.sort_by_cached_key(|line| rank(line));
    lines.dedup();
    lines.concat()
}

/// The text of `span`, with the edits that start in it.
pub fn edited(text: &str, span: Span, edits: &[TextEdit]) -> String {
    let shift = |edit: &TextEdit| {
        TextEdit::new(Span::new(edit.span.start - span.start, edit.span.end - span.start), &*edit.text)
    };
    TextEdits::new(edits.iter().filter(|edit| span.holds(edit.span.start)).map(shift).collect()).apply(span.of(text))
}

/// Whether what stands at `at` is compiled whenever the rest of the file is.
pub fn governs_the_rest(text: &str, at: u32) -> bool {
    !is_conditional(text, at) || layout::has_whole_directives(Span::new(at, layout::end_of_code(text)).of(text))
}

/// With its lines, and with an `#if` that holds nothing else.
fn removal(source: &SourceText, span: Span) -> TextEdit {
    let text = source.as_str();
    let above = source.line_span(source.line_of(span.start) - 1).filter(|line| line.of(text).trim().starts_with("#if"));
    let below = source.line_span(source.line_of(span.end) + 1).filter(|line| line.of(text).trim() == "#endif");
    let is_alone = layout::starts_line(text, span.start) && layout::end_of_line(text, span.end).is_some();
    let span = match (above, below) {
        (Some(above), Some(below)) if is_alone => {
            Span::new(above.start + layout::indentation_at(text, above.start).len() as u32, below.end)
        }
        _ => span,
    };
    TextEdit::new(layout::with_its_lines(source, span), "")
}

impl Rewrite<'_> {
    /// Includes the other edits.
    pub fn edits(&self, document: &Document) -> Vec<TextEdit> {
        let summary = &document.summary;
        let text = document.summary.text.as_str();
        let continues = |a: &Span, b: &Span| {
            let gap = Span::new(layout::end_of_line(text, a.end).unwrap_or(a.end), b.start).of(text);
            gap.split(is_line_break).map(str::trim).all(|line| line.is_empty() || line.starts_with("//"))
        };
        let levels =
            Vec::from_iter(summary.namespaces.iter().map(|it| Vec::from_iter(it.usings.iter().map(|it| it.span))));
        let runs = Vec::from_iter(levels.iter().flat_map(|spans| spans.chunk_by(continues)));
        let first_declaration = summary.types.first().map_or(u32::MAX, |ty| ty.extent.span.start);
        let has_one_namespace = summary.namespaces.iter().filter(|namespace| namespace.body.is_some()).count() < 2;
        let serves_all = |run: &&[Span]| {
            !run.iter().all(|span| span.of(text).starts_with("global"))
                && governs_the_rest(text, run[0].start)
                && (levels[0].contains(&run[0]) || has_one_namespace && run[0].start < first_declaration)
        };
        let receiver = runs.iter().position(serves_all);
        let rewrite = |(at, run): (usize, &&[Span])| {
            self.rewrite(&summary.text, run, if receiver == Some(at) { self.add } else { &[] })
        };
        let mut edits = Vec::from_iter(runs.iter().enumerate().filter_map(rewrite));
        if receiver.is_none() && !self.add.is_empty() {
            let end = line_end_of(text);
            edits.push(TextEdit::insert(start_of_code(&summary.text), listed(self.add, end) + end));
        }
        let seen_by_other_builds = self.drop.iter().filter(|span| !summary.code().is_active(span.start));
        edits.extend(seen_by_other_builds.map(|&span| removal(&summary.text, span)));
        edits.extend_from_slice(self.others);
        without_overlaps(edits)
    }

    fn rewrite(&self, source: &SourceText, run: &[Span], add: &[String]) -> Option<TextEdit> {
        let text = source.as_str();
        let mut entries = Vec::new();
        let mut end = run[0].start;
        let mut has_groups = false;
        // The comments above a dropped directive may be about anything, so they pass to the next.
        let mut next = Entry::default();
        for &span in run {
            let gap = Span::new(end, span.start).of(text);
            end = layout::end_of_line(text, span.end).unwrap_or(span.end);
            next.above += gap.trim_start();
            next.follows_blank_line |= layout::line_breaks_in(&gap[..gap.len() - gap.trim_start().len()]) > 1;
            has_groups |= next.follows_blank_line;
            if !self.drop.contains(&span) {
                let directive = edited(text, span, self.others);
                let after = Span::new(span.end, end).of(text);
                entries.push(Entry { directive, after, ..std::mem::take(&mut next) });
            }
        }
        let whole = Span::new(run[0].start, end);
        let kept = entries.clone();
        for directive in add {
            let at = entries.iter().position(|other| rank(&other.directive) > rank(directive));
            entries.insert(at.unwrap_or(entries.len()), Entry { directive: directive.clone(), ..Entry::default() });
        }
        if self.sorts {
            entries.sort_by_cached_key(|entry| rank(&entry.directive));
        }
        if entries == kept && kept.len() == run.len() {
            return None;
        }
        if !next.above.is_empty() {
            entries.push(Entry { above: next.above.trim_end().to_owned(), ..next });
        }
        if entries.is_empty() {
            return Some(removal(source, whole));
        }
        let line_end = line_end_of(text);
        let indentation = layout::indentation_at(text, whole.start);
        let mut written = String::new();
        let regroups = self.sorts || !add.is_empty();
        for (at, Entry { above, directive, after, follows_blank_line }) in entries.iter().enumerate() {
            if let Some(previous) = entries[..at].last() {
                let starts_group = has_groups && group(&previous.directive) != group(directive);
                let is_apart = if regroups { starts_group } else { *follows_blank_line };
                written += &(line_end.repeat(1 + usize::from(is_apart)) + indentation);
            }
            written += &format!("{above}{directive}{after}");
        }
        let ends_in_comment = (layout::end_of_code(&written) as usize) < written.len();
        let would_swallow = ends_in_comment && layout::end_of_line(text, whole.end).is_none();
        Some(TextEdit::new(whole, written + if would_swallow { line_end } else { "" }))
    }
}

/// Two removals may both claim the blank line between them.
fn without_overlaps(mut edits: Vec<TextEdit>) -> Vec<TextEdit> {
    edits.sort_by_cached_key(|edit| edit.span.start);
    let mut reached = 0;
    for edit in edits.iter_mut().filter(|edit| edit.text.is_empty()) {
        edit.span = Span::new(edit.span.start.max(reached), edit.span.end);
        reached = edit.span.end;
    }
    edits
}

/// After the file's heading, `#define`s, extern aliases and global usings, and before any code that needs a directive.
fn start_of_code(source: &SourceText) -> u32 {
    let text = source.as_str();
    let mut lexer = Code::plain(text).lexer();
    let mut after = 0;
    while matches!(lexer.text_of(lexer.peek()), "extern" | "global") {
        lexer.find(|token| token.is(b';'));
        after = lexer.offset();
    }
    let first = lexer.peek().span.start;
    let documentation = syntax::documentation_comments(Code::plain(text), Span::new(after, first));
    let mut at = documentation.first().map_or(first, |comment| comment.start);
    while !governs_the_rest(text, at)
        && let Some(above) = source.line_span(source.line_of(at) - 1).filter(|line| line.start >= after)
    {
        at = above.start;
    }
    if layout::starts_line(text, at) { layout::line_start(text, at) } else { at }
}
