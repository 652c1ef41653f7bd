//! New text that remembers where each piece of it came from, which is what the proof goes by.

use crate::base::{FilePath, Span};
use crate::model::index::Document;
use crate::model::{Model, Symbol};

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// The text at that place of a file as it is now. It is *kept* if no edit has touched it.
    Source { path: &'a FilePath, at: u32, is_kept: bool },
    /// A name that a planner wrote for this symbol.
    Names(&'a Model, Symbol),
}

#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// In the snippet.
    pub span: Span,
    pub origin: Origin<'a>,
}

/// Text that no run covers was written anew, and is only checked for errors.
#[derive(Clone, Default)]
pub struct Snippet<'a> {
    text: String,
    /// In order, and no two overlap.
    runs: Vec<Run<'a>>,
}

/// What can be added to a snippet.
pub trait Piece<'a> {
    fn add_to(&self, snippet: &mut Snippet<'a>);
}

impl<'a> Piece<'a> for &str {
    fn add_to(&self, snippet: &mut Snippet<'a>) {
        snippet.text += self;
    }
}

impl<'a> Piece<'a> for String {
    fn add_to(&self, snippet: &mut Snippet<'a>) {
        snippet.text += self;
    }
}

impl<'a> Piece<'a> for Snippet<'a> {
    fn add_to(&self, snippet: &mut Snippet<'a>) {
        snippet.push_part(self, Span::new(0, self.len()));
    }
}

/// Joins text and snippets: `snippet!["return ", value, ";"]`.
macro_rules! snippet {
    ($($piece:expr),* $(,)?) => { $crate::ide::edit::refactor::snippet::Snippet::of_pieces(&[$(&$piece),*]) };
}
pub(super) use snippet;

impl<'a> Origin<'a> {
    fn advanced(self, by: u32) -> Origin<'a> {
        match self {
            Origin::Source { path, at, is_kept } => Origin::Source { path, at: at + by, is_kept },
            Origin::Names(..) => self,
        }
    }
}

impl<'a> Snippet<'a> {
    pub fn of_pieces(pieces: &[&dyn Piece<'a>]) -> Snippet<'a> {
        let mut snippet = Snippet::default();
        for piece in pieces {
            piece.add_to(&mut snippet);
        }
        snippet
    }

    /// A copy of some of a file.
    pub fn of(document: &'a Document, span: Span) -> Snippet<'a> {
        Snippet::of_source(document, span, false)
    }

    pub fn of_source(document: &'a Document, span: Span, is_kept: bool) -> Snippet<'a> {
        let origin = Origin::Source { path: &document.path, at: span.start, is_kept };
        let runs = if span.len() == 0 { Vec::new() } else { vec![Run { span: Span::new(0, span.len()), origin }] };
        Snippet { text: span.of(document.summary.text.as_str()).to_owned(), runs }
    }

    /// A name that stands for what the one at `at` does, however it is spelled.
    pub fn like(document: &'a Document, at: u32, name: &str) -> Snippet<'a> {
        Snippet::word(name, Origin::Source { path: &document.path, at, is_kept: false })
    }

    pub fn naming(model: &'a Model, symbol: Symbol, name: &str) -> Snippet<'a> {
        Snippet::word(name, Origin::Names(model, symbol))
    }

    /// A use stands at the first byte of its name, so only that needs an origin.
    fn word(name: &str, origin: Origin<'a>) -> Snippet<'a> {
        Snippet { text: name.to_owned(), runs: vec![Run { span: Span::new(0, 1), origin }] }
    }

    pub fn join(parts: &[Snippet<'a>], separator: &str) -> Snippet<'a> {
        let mut joined = Snippet::default();
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                joined.text += separator;
            }
            joined.push(part);
        }
        joined
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn len(&self) -> u32 {
        self.text.len() as u32
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn push(&mut self, piece: &dyn Piece<'a>) {
        piece.add_to(self);
    }

    pub fn push_part(&mut self, other: &Snippet<'a>, part: Span) {
        let base = self.len();
        for run in other.runs_in(part) {
            let span = Span::new(base + run.span.start - part.start, base + run.span.end - part.start);
            self.runs.push(Run { span, origin: run.origin });
        }
        self.text += part.of(&other.text);
    }

    /// Cut to the span.
    pub fn runs_in(&self, span: Span) -> Vec<Run<'a>> {
        let first = self.runs.partition_point(|run| run.span.end <= span.start);
        let mut runs = Vec::new();
        for run in self.runs[first..].iter().take_while(|run| run.span.start < span.end) {
            let cut = Span::new(run.span.start.max(span.start), run.span.end.min(span.end));
            if cut.len() > 0 {
                runs.push(Run { span: cut, origin: run.origin.advanced(cut.start - run.span.start) });
            }
        }
        runs
    }

    pub fn origin_at(&self, at: u32) -> Option<Origin<'a>> {
        self.runs_in(Span::new(at, at.saturating_add(1))).first().map(|run| run.origin)
    }

    /// `text` is this one laid out anew, perhaps with more around it. Each character keeps its origin.
    pub fn laid_out_as(&self, text: &str) -> Snippet<'a> {
        let mut result = Snippet::default();
        let (mut old, mut new) = (self.text.as_str(), text);
        while let Some(next) = new.chars().next() {
            let pairs = old.chars().zip(new.chars());
            let common: usize = pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
            if common > 0 {
                let start = (self.text.len() - old.len()) as u32;
                result.push_part(self, Span::new(start, start + common as u32));
                (old, new) = (&old[common..], &new[common..]);
            } else if old.starts_with(char::is_whitespace) {
                old = old.trim_start();
            } else {
                result.text.push(next);
                new = &new[next.len_utf8()..];
            }
        }
        result
    }
}
