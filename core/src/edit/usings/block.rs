//! Rewrites runs of using directives. A preprocessor directive ends a run, and nothing crosses it.

use crate::base::{Order, Span, TextEdit, is_line_break};
use crate::edit::layout::{self, line_end_of};
use crate::index::Document;
use crate::syntax::{self, Code};

pub struct Rewrite<'a> {
    pub drop: &'a [Span],
    /// Whole directives.
    pub add: &'a [String],
    pub sorts: bool,
}

/// One directive, with the comments that go with it.
#[derive(Clone, PartialEq)]
struct Entry<'a> {
    text: &'a str,
    directive: &'a str,
    follows_blank_line: bool,
}

impl Entry<'_> {
    /// Global ones, then namespaces, static ones and aliases; `System` before the rest.
    fn rank(&self) -> (bool, u8, bool, String) {
        let words = Vec::from_iter(Code::plain(self.directive).lexer().map(|token| token.span.of(self.directive)));
        let kind = if words.contains(&"=") { 2 } else { u8::from(words.contains(&"static")) };
        let is_name = |word: &&str| !matches!(*word, "global" | "using" | "static" | "unsafe" | "::" | "." | ";");
        let names = Vec::from_iter(words.iter().copied().filter(is_name));
        (words[0] != "global", kind, kind == 2 || names.first() != Some(&"System"), names.join(" ").to_lowercase())
    }

    fn group(&self) -> (bool, u8, String) {
        let (is_local, kind, _, name) = self.rank();
        (is_local, kind, name.split(' ').next().filter(|_| kind == 0).unwrap_or("").to_owned())
    }
}

/// Whether an `#if` is open at `at`.
pub fn is_conditional(text: &str, at: u32) -> bool {
    let directives = text[..at as usize].split(is_line_break).filter_map(|line| line.trim_start().strip_prefix('#'));
    let step = |directive: &str| {
        i32::from(directive.trim_start().starts_with("if")) - i32::from(directive.trim_start().starts_with("endif"))
    };
    directives.map(step).sum::<i32>() > 0
}

impl Rewrite<'_> {
    pub fn edits(&self, document: &Document) -> Vec<TextEdit> {
        let text = document.summary.text.as_str();
        let continues = |a: &Span, b: &Span| {
            Span::new(a.end, b.start)
                .of(text)
                .split(is_line_break)
                .map(str::trim)
                .all(|line| line.is_empty() || line.starts_with("//"))
        };
        let levels = Vec::from_iter(
            document.summary.namespaces.iter().map(|it| Vec::from_iter(it.usings.iter().map(|using| using.span))),
        );
        let runs = Vec::from_iter(levels.iter().flat_map(|spans| spans.chunk_by(continues)));
        let first_declaration = document.summary.types.first().map_or(u32::MAX, |ty| ty.extent.span.start);
        let has_one_namespace =
            document.summary.namespaces.iter().filter(|namespace| namespace.body.is_some()).count() < 2;
        let serves_all = |run: &&[Span]| {
            let is_outermost = levels[0].contains(&run[0]);
            let is_global = run.iter().all(|span| span.of(text).starts_with("global"));
            !is_global
                && !is_conditional(text, run[0].start)
                && (is_outermost || has_one_namespace && run[0].start < first_declaration)
        };
        let receiver = runs.iter().position(serves_all);
        let rewrite = |(at, run): (usize, &&[Span])| {
            self.rewrite(document, run, if receiver == Some(at) { self.add } else { &[] })
        };
        let mut edits = Vec::from_iter(runs.iter().enumerate().filter_map(rewrite));
        if receiver.is_none() && !self.add.is_empty() {
            let mut entries =
                Vec::from_iter(self.add.iter().map(|it| Entry { text: it, directive: it, follows_blank_line: false }));
            entries.order_by_key(Entry::rank);
            let (end, at) = (line_end_of(text), start_of_code(document));
            let lines: String = entries.iter().map(|entry| format!("{}{end}", entry.text)).collect();
            edits.push(TextEdit::insert(at, lines + end));
        }
        edits
    }

    fn rewrite(&self, document: &Document, run: &[Span], add: &[String]) -> Option<TextEdit> {
        let text = document.summary.text.as_str();
        let (mut entries, mut end) = (Vec::new(), run[0].start);
        for &span in run {
            let gap = Span::new(end, span.start).of(text);
            let blanks = &gap[..gap.len() - gap.trim_start().len()];
            let start = end + blanks.len() as u32;
            end = layout::end_of_line(text, span.end).unwrap_or(span.end);
            let follows_blank_line = layout::with_line_ends(blanks, "\n").matches('\n').count() > 1;
            entries.push((
                span,
                Entry { text: Span::new(start, end).of(text), directive: span.of(text), follows_blank_line },
            ));
        }
        let (whole, old) = (Span::new(run[0].start, end), Vec::from_iter(entries.iter().map(|it| it.1.clone())));
        let mut new = Vec::from_iter(entries.into_iter().filter(|it| !self.drop.contains(&it.0)).map(|it| it.1));
        for directive in add {
            let entry = Entry { text: directive, directive, follows_blank_line: false };
            let at = new.iter().position(|other| other.rank() > entry.rank()).unwrap_or(new.len());
            new.insert(at, entry);
        }
        if self.sorts {
            new.order_by_key(Entry::rank);
        }
        if new == old {
            return None;
        }
        if new.is_empty() {
            return Some(TextEdit::new(layout::with_its_lines(&document.summary.text, whole), ""));
        }
        let (line_end, indentation) = (line_end_of(text), layout::indentation_at(text, whole.start));
        let has_groups = old.iter().any(|entry| entry.follows_blank_line);
        let mut written = new[0].text.to_owned();
        for pair in new.windows(2) {
            let starts_group =
                if self.sorts { has_groups && pair[0].group() != pair[1].group() } else { pair[1].follows_blank_line };
            written += &format!("{}{indentation}{}", line_end.repeat(1 + usize::from(starts_group)), pair[1].text);
        }
        let would_swallow =
            layout::end_of_line(text, whole.end).is_none() && new.last().is_some_and(|last| !last.text.ends_with(';'));
        Some(TextEdit::new(whole, written + if would_swallow { line_end } else { "" }))
    }
}

/// After the file's heading, `#define`s, extern aliases and global usings, and outside any `#if`.
fn start_of_code(document: &Document) -> u32 {
    let (source, code) = (&document.summary.text, document.summary.code());
    let (mut lexer, mut after) = (code.lexer(), 0);
    while matches!(lexer.text_of(lexer.peek()), "extern" | "global") {
        lexer.find(|token| token.is(b';'));
        after = lexer.offset();
    }
    let first = lexer.peek().span.start;
    let documentation = syntax::documentation_comments(code, Span::new(after, first));
    let mut at = documentation.first().map_or(first, |comment| comment.start);
    while is_conditional(code.text, at)
        && source.line_span(source.line_of(at) - 1).is_some_and(|line| line.start >= after)
    {
        at = source.line_span(source.line_of(at) - 1).map_or(at, |line| line.start);
    }
    if layout::starts_line(code.text, at) { layout::line_start(code.text, at) } else { at }
}
