//! Possible uses that a user has looked at, and wants renamed with the proved ones.

use super::foreign::is_csharp;
use super::tokens::Tokens;
use crate::base::FilePath;
use crate::error::Error;
use crate::ide::edit::Solution;
use crate::model::index::Document;

/// One use, or all those of a line or of a file.
pub struct Accepted {
    pub path: FilePath,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// As the user wrote it.
    pub text: String,
}

impl Accepted {
    fn covers(&self, document: &Document, at: u32) -> bool {
        let (line, column) = document.summary.text.position(at);
        document.path == self.path && self.line.is_none_or(|it| it == line) && self.column.is_none_or(|it| it == column)
    }
}

/// Moves them from the possible uses to those that are renamed, and returns how many there are.
pub fn take(solution: Solution, accepted: &[Accepted], tokens: &mut Tokens) -> Result<usize, Error> {
    for place in accepted {
        let mut covered = tokens.possible.iter().filter(|(document, at, _)| place.covers(document, *at)).peekable();
        if covered.peek().is_none() {
            let next = "rename without accept, and pass places that its refusal lists";
            return Err(Error::invalid(format!("no possible use stands at {}", place.text), next));
        }
        if let Some((document, at, _)) = covered.find(|(document, ..)| document.is_generated || !is_csharp(document)) {
            let cause = format!("{} cannot be accepted, since it is not written in C#", solution.place(document, *at));
            return Err(Error::invalid(cause, "pass force: true, then mend it with edit_file"));
        }
    }
    let is_accepted = |document: &Document, at| accepted.iter().any(|place| place.covers(document, at));
    let proved = tokens.proved.len();
    for (document, at, _) in tokens.possible.extract_if(.., |(document, at, _)| is_accepted(document, *at)) {
        tokens.proved.push((document, at, false));
    }
    Ok(tokens.proved.len() - proved)
}
