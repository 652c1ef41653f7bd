//! Typed results, and their text.

use std::fmt::{self, Display};

use serde::Serialize;
use serde_json::Value;

use super::budget::Budget;
use super::findings::FindingLine;
use super::paging::{Entry, Page};
use crate::ide::{Brief, MethodSection, TypeSection};

/// A tool's typed result.
pub trait Output: Serialize + Send + Sync + 'static {
    fn blocks(&self) -> Vec<String>;

    /// What a report for CI lists.
    fn findings(&self) -> Option<&Page<FindingLine>> {
        None
    }

    /// Whether a report for CI passes.
    fn has_passed(&self) -> bool {
        self.findings().is_none_or(|findings| findings.total == 0)
    }

    fn markdown(&self) -> Option<String> {
        None
    }

    /// The blocks that a log of findings keeps beside them.
    fn remarks(&self) -> Vec<String> {
        self.blocks()
    }
}

trait AnyOutput: Send + Sync {
    fn blocks(&self) -> Vec<String>;
    fn findings(&self) -> Option<&Page<FindingLine>>;
    fn has_passed(&self) -> bool;
    fn markdown(&self) -> Option<String>;
    fn remarks(&self) -> Vec<String>;
    fn to_json(&self) -> Value;
}

impl<T: Output> AnyOutput for T {
    fn blocks(&self) -> Vec<String> {
        Output::blocks(self)
    }

    fn findings(&self) -> Option<&Page<FindingLine>> {
        Output::findings(self)
    }

    fn has_passed(&self) -> bool {
        Output::has_passed(self)
    }

    fn markdown(&self) -> Option<String> {
        Output::markdown(self)
    }

    fn remarks(&self) -> Vec<String> {
        Output::remarks(self)
    }

    fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// The result of a job, as text or as data.
pub struct Answer {
    output: Box<dyn AnyOutput>,
    snapshot: Option<String>,
    /// Of its text. The typed result is always whole.
    budget: Option<Budget>,
}

impl Answer {
    pub(super) fn new(output: impl Output) -> Answer {
        Answer { output: Box::new(output), snapshot: None, budget: None }
    }

    pub(super) fn tied_to(self, snapshot: Option<String>) -> Answer {
        Answer { snapshot, ..self }
    }

    pub(super) fn within(self, budget: Option<Budget>) -> Answer {
        Answer { budget, ..self }
    }

    /// The text blocks of an MCP result.
    pub fn blocks(&self) -> Vec<String> {
        let mut blocks = self.output.blocks();
        if let Some(budget) = &self.budget {
            blocks = budget.cut(blocks);
        }
        if let Some(snapshot) = &self.snapshot {
            blocks.push(format!("snapshot : {snapshot}"));
        }
        blocks
    }

    pub(super) fn findings(&self) -> Option<&Page<FindingLine>> {
        self.output.findings()
    }

    pub(super) fn has_passed(&self) -> bool {
        self.output.has_passed()
    }

    pub(super) fn markdown(&self) -> Option<String> {
        self.output.markdown()
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        self.output.remarks()
    }

    /// The typed result.
    pub fn to_json(&self) -> Value {
        let mut json = self.output.to_json();
        if let Some((fields, snapshot)) = json.as_object_mut().zip(self.snapshot.clone()) {
            fields.insert("snapshot".to_owned(), snapshot.into());
        }
        json
    }
}

/// `text` if it has at most `limit` characters or `limit` is 0; else its start, and how much is missing.
pub fn cut(text: String, limit: usize) -> String {
    if limit == 0 || text.len() <= limit {
        return text;
    }
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}... [truncated: showing {limit} of {} chars]", &text[..end], text.chars().count()),
        None => text,
    }
}

/// `L3-7`, or `L3` for one line.
pub fn line_range(start: u32, end: u32) -> String {
    if end > start { format!("L{start}-{end}") } else { format!("L{start}") }
}

/// What starts a line of a tree: a tab for each level, and a dash.
pub fn branch(depth: usize) -> String {
    if depth == 0 { String::new() } else { format!("{}-", "\t".repeat(depth)) }
}

/// ` [a, b]`, or nothing without marks.
pub fn bracketed(marks: &[String]) -> String {
    if marks.is_empty() { String::new() } else { format!(" [{}]", marks.join(", ")) }
}

/// The first few, and how many more there are.
pub fn abridged(names: &[String], most: usize) -> String {
    if names.len() <= most {
        return names.join(", ");
    }
    format!("{} and {} more", names[..most].join(", "), names.len() - most)
}

/// Anything but letters and digits is written as an entity, so that no name can end its label.
pub fn mermaid_label(text: &str) -> String {
    let escape =
        |c: char| if c.is_alphanumeric() || " .-".contains(c) { c.to_string() } else { format!("#{};", u32::from(c)) };
    text.chars().map(escape).collect()
}

impl Entry for Brief {}

impl Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let space = if self.namespace.is_empty() { "" } else { " " };
        if self.start_line == 0 {
            let holder =
                if self.path.is_empty() { String::new() } else { format!("{}{space}{}: ", self.path, self.namespace) };
            return write!(f, "{holder}{}", self.signature);
        }
        write!(f, "{} L{}-{}{space}{}: {}", self.path, self.start_line, self.end_line, self.namespace, self.signature)?;
        if self.parts > 1 { write!(f, " ...(partial x{})", self.parts) } else { Ok(()) }
    }
}

fn section(f: &mut fmt::Formatter, brief: &Brief, documentation: &str, class: Option<&str>, body: &str) -> fmt::Result {
    writeln!(f, "path : {} L{}-{}", brief.path, brief.start_line, brief.end_line)?;
    if !documentation.is_empty() {
        writeln!(f, "desc :\n{documentation}")?;
    }
    writeln!(f, "namespace : {}", if brief.namespace.is_empty() { "global" } else { &brief.namespace })?;
    if let Some(class) = class {
        writeln!(f, "class : {class}")?;
    }
    write!(f, "signature : {}", brief.signature)?;
    if body.is_empty() { Ok(()) } else { write!(f, "\nbody :\n{body}") }
}

impl Display for TypeSection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        section(f, &self.brief, &self.documentation, None, &self.members.join("\n"))
    }
}

impl Display for MethodSection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        section(f, &self.brief, &self.documentation, Some(&self.type_name), &self.body)
    }
}
