//! Gives each frame of a text to its exception.
//!
//! .NET prints an inner exception, with its frames, between the outer one's message and the outer one's frames. xUnit
//! and NUnit print all messages first, and then each one's frames.

use super::escapes::unescaped;
use super::frames::{Frame, frames_in};

/// In "End of inner exception stack trace", in each of .NET's languages.
const INNER_WORDS: [&str; 13] =
    ["inner", "intern", "indre", "inre", "Sisäis", "внутрен", "内部", "內部", "내부", "wewn", "vnitř", "İç ", "belső"];

#[derive(Default)]
pub struct Section {
    /// How many exceptions wrap it.
    pub depth: usize,
    /// The full name of its type. Empty for frames that no exception heads.
    pub exception: String,
    /// Its first line.
    pub message: String,
    pub frames: Vec<Frame>,
}

impl Section {
    fn headed(exception: &str, message: &str) -> Section {
        // Where a log has joined the lines, the first frame's "at" follows.
        let message = message.trim().split("   ").next().unwrap_or("");
        Section { exception: exception.to_owned(), message: message.to_owned(), ..Section::default() }
    }
}

#[derive(Default)]
struct Reader {
    sections: Vec<Section>,
    /// The section that takes frames is the last.
    open: Vec<usize>,
}

pub fn sections_of(text: &str) -> Vec<Section> {
    let mut reader = Reader::default();
    for line in unescaped(text).lines() {
        let mut read_to = 0;
        for (range, frame) in frames_in(line) {
            reader.read_prose(&line[read_to..range.start]);
            reader.add(frame);
            read_to = range.end;
        }
        reader.read_prose(&line[read_to..]);
    }
    // A log names exceptions in many a line that begins no trace.
    let mut kept: Vec<Section> = Vec::new();
    for section in reader.sections.into_iter().rev() {
        let has_inner = kept.last().is_some_and(|next| next.depth > 0);
        if section.depth > 0 || has_inner || !section.frames.is_empty() {
            kept.push(section);
        }
    }
    kept.reverse();
    kept
}

impl Reader {
    fn add(&mut self, frame: Frame) {
        if self.open.is_empty() {
            self.begin(Section::default());
        }
        let current = self.open[self.open.len() - 1];
        self.sections[current].frames.push(frame);
    }

    fn begin(&mut self, section: Section) {
        self.open.push(self.sections.len());
        self.sections.push(Section { depth: self.open.len() - 1, ..section });
    }

    /// After "<---" or the end of an inner exception, frames are the outer one's again.
    fn end_inner(&mut self) {
        if self.open.len() > 1 {
            self.open.pop();
        }
    }

    /// A message may have several lines, of which one ends in a word such as `TimeoutException`.
    fn continues_message(&self, named: &Section) -> bool {
        let Some(&current) = self.open.last() else { return false };
        let current = &self.sections[current];
        let is_bare_word = !named.exception.contains('.') && named.message.is_empty();
        is_bare_word && current.frames.is_empty() && current.exception.contains('.')
    }

    fn read_prose(&mut self, text: &str) {
        let trimmed = text.trim();
        if text.contains("- Inner Stack Trace") || (trimmed.starts_with("--") && is_exception(&trimmed[2..])) {
            // A test runner's next list of frames.
            if let Some(current) = self.open.last_mut() {
                *current = (*current + 1).min(self.sections.len() - 1);
            }
            return;
        }
        if trimmed.starts_with("----")
            && let Some(section) = heading(text)
        {
            let depth = self.sections.last().map_or(0, |outer| outer.depth + 1);
            self.sections.push(Section { depth, ..section });
            return;
        }
        for (index, piece) in text.split("--->").enumerate() {
            if index > 0 {
                if let Some(section) = inner_heading(piece) {
                    self.begin(section);
                }
            } else if let Some(section) = heading(piece).filter(|section| !self.continues_message(section)) {
                self.open.clear();
                self.begin(section);
            }
            let is_end = |marked: &str| INNER_WORDS.iter().any(|word| marked.contains(word));
            let ends = piece.split("---").skip(1).filter(|marked| is_end(marked)).count();
            for _ in 0..ends + piece.matches("<---").count() {
                self.end_inner();
            }
        }
    }
}

/// Without its type arguments. `None` if the word cannot name a type.
fn type_name(word: &str) -> Option<&str> {
    let name = word.split(['`', '[']).next().unwrap_or(word);
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "._+".contains(c));
    is_name.then_some(name)
}

fn is_exception(word: &str) -> bool {
    let Some(name) = type_name(word) else { return false };
    name != "Exception" && (name.ends_with("Exception") || (name.ends_with("Error") && name.contains('.')))
}

/// After `--->` comes an exception, whatever its type is called.
fn inner_heading(text: &str) -> Option<Section> {
    match text.trim_start().split_once(": ") {
        Some((word, message)) if type_name(word).is_some_and(|name| name.contains('.')) => {
            Some(Section::headed(word, message))
        }
        _ => heading(text),
    }
}

/// `System.IO.IOException: message`, wherever in the text it begins.
fn heading(text: &str) -> Option<Section> {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = rest.split_at(rest.find([' ', '\t', ':', '"', '\'', '=', '>']).unwrap_or(rest.len()));
        // A log's tag may touch it, as `##[error]` does.
        let word = if word.starts_with(['#', '[']) { word.split_once(']').map_or(word, |it| it.1) } else { word };
        // An error code may stand before the colon.
        let marked = after.trim_start();
        let is_heading = marked.is_empty() || marked.starts_with([':', '(']);
        if is_heading && is_exception(word) {
            let message = after.split_once(':').map_or("", |(_, message)| message);
            return Some(Section::headed(word, message));
        }
        rest = after.get(1..).unwrap_or("");
    }
    None
}
