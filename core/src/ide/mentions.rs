//! The text search that says which units are worth binding.

use memchr::memmem::Finder;

use crate::base::{HashSet, Name, Span};
use crate::decl::{Language, MemberKind};
use crate::lang::csharp::syntax;
use crate::model::index::DocumentId;
use crate::model::{Bindings, Model, Unit};

/// Text that every use of such a member without its name has in its unit. An empty one matches every unit.
pub fn signs_of(kind: MemberKind, name: &str) -> &'static [&'static str] {
    match (kind, name) {
        (MemberKind::Constructor, _) => &["new(", "new (", "base(", "base (", "this(", "this ("],
        (MemberKind::Operator | MemberKind::Conversion, _) | (_, "Deconstruct") => &[""],
        (MemberKind::Indexer, _) => &["["],
        (_, "GetEnumerator" | "GetAsyncEnumerator" | "MoveNext" | "MoveNextAsync" | "Current") => &["foreach", ".."],
        (_, "Dispose" | "DisposeAsync") => &["using", "foreach"],
        (_, "GetAwaiter" | "GetResult" | "IsCompleted") => &["await"],
        (_, "Add") => &["new", "["],
        (_, "Length" | "Count" | "Slice") => &["^", "..", "is [", "case [", "or [", "not [", "] =>"],
        (_, "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Cast") => &["from "],
        (_, "OrderBy" | "OrderByDescending" | "ThenBy" | "ThenByDescending") => &["orderby"],
        _ => &[],
    }
}

/// Where `finder`'s word stands on its own in `text`.
pub fn whole_words<'t>(text: &'t str, finder: &'t Finder) -> impl Iterator<Item = u32> + 't {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = move |&at: &usize| {
        let (before, (word, after)) = (&text[..at], text[at..].split_at(finder.needle().len()));
        // An operator may touch its operands.
        !word.starts_with(is_in_word) || !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    };
    finder.find_iter(text.as_bytes()).filter(is_whole).map(|at| at as u32)
}

fn has_escaped_name(text: &str) -> bool {
    let mut escapes = memchr::memchr_iter(b'\\', text.as_bytes())
        .filter(|&at| matches!(text.as_bytes().get(at + 1), Some(b'u' | b'U')));
    // One in a literal has a quote before it on its line.
    escapes.any(|at| !text[..at].rsplit(['\n', '\r']).next().is_some_and(|line| line.contains(['"', '\''])))
}

pub struct Spellings {
    words: Vec<(Name, Finder<'static>)>,
    signs: Vec<Finder<'static>>,
    takes_bound_units: bool,
}

pub struct Mentions<'a> {
    /// The words in code that `#if` switches off.
    pub switched_off: Vec<(u32, Name)>,
    pub units: Vec<&'a Unit>,
}

impl Spellings {
    pub fn new(names: &[Name], signs: &[&'static str]) -> Spellings {
        let (mut seen_names, mut seen_signs) = (HashSet::default(), HashSet::default());
        let names = names.iter().filter(|&&name| seen_names.insert(name));
        Spellings {
            words: names.map(|&name| (name, Finder::new(name.as_str()))).collect(),
            signs: signs.iter().filter(|&&sign| seen_signs.insert(sign)).map(|&sign| Finder::new(sign)).collect(),
            takes_bound_units: false,
        }
    }

    /// Takes a unit that is bound already without lexing it. What is found then depends on the cache, so this is only
    /// for a caller that judges each use.
    pub fn hastily(self) -> Spellings {
        Spellings { takes_bound_units: true, ..self }
    }

    pub fn scan<'a>(&self, model: &Model, bindings: &'a Bindings, id: DocumentId) -> Mentions<'a> {
        let summary = &model.document(id).summary;
        let (code, mut switched_off, mut units) = (summary.code(), Vec::new(), Vec::<&Unit>::new());
        for (name, finder) in &self.words {
            let mut last_seen = 0;
            for at in whole_words(code.text, finder) {
                if !code.is_active(at) {
                    let line = summary.text.line_span(summary.text.line_of(at)).unwrap_or_default();
                    let is_code = match summary.language() {
                        Language::CSharp => {
                            syntax::words_in(syntax::Code::plain(code.text), line).iter().any(|word| word.holds(at))
                        }
                        Language::FSharp => summary.fsharp_name_start(at).is_some(),
                    };
                    switched_off.extend(is_code.then_some((at, *name)));
                } else if let Some(unit) = bindings.unit_at(model, id, at).filter(|_| at >= last_seen) {
                    last_seen = unit.span.end;
                    // Lexing costs far less than parsing, and most words in comments and strings are no uses.
                    let is_mentioned = || {
                        summary.language() != Language::CSharp
                            || syntax::words_in(code, unit.span)
                                .iter()
                                .any(|word| word.of(code.text).trim_start_matches('@') == name.as_str())
                    };
                    let in_cref = || {
                        syntax::crefs(code, unit.trivia).iter().any(|cref| cref.of(code.text).contains(name.as_str()))
                    };
                    units.extend(
                        (self.takes_bound_units && unit.is_bound() || is_mentioned() || in_cref()).then_some(unit),
                    );
                }
            }
        }
        // An identifier may be spelled with escapes, which no text search finds.
        let has_escapes = has_escaped_name(code.text);
        if !self.signs.is_empty() || has_escapes {
            let has_sign = |unit: &&Unit| {
                let text = Span::new(unit.trivia.start, unit.span.end).of(code.text);
                self.signs.iter().any(|sign| sign.find(text.as_bytes()).is_some())
                    || has_escapes && has_escaped_name(text)
            };
            units.extend(bindings.units(model, id).iter().filter(has_sign));
        }
        units.sort_by_key(|unit| unit.span.start);
        units.dedup_by_key(|unit| unit.span);
        Mentions { switched_off, units }
    }
}
