//! Findings as lines.

use std::fmt;

use serde::Serialize;

use super::arguments::{given, one_of};
use super::paging::Entry;
use crate::base::FilePath;
use crate::error::Error;
use crate::ide::check::Replacement;
use crate::ide::{Finding, Severity};
use crate::model::Model;
use crate::workspace::View;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FindingLine {
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    pub id: String,
    pub message: String,
    pub fix: Option<String>,
    /// Makes the fix, in the same file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub edit: Option<Replacement>,
}

impl FindingLine {
    /// By path and place, and once where several projects compile the file.
    pub fn sorted(view: &View, findings: &[Finding]) -> Vec<FindingLine> {
        let mut lines: Vec<_> =
            findings.iter().map(|it| FindingLine::of(&view.snapshot.model, &view.base, it)).collect();
        lines.sort();
        lines.dedup();
        lines
    }

    pub fn of(model: &Model, base: &FilePath, finding: &Finding) -> FindingLine {
        let document = model.document(finding.document);
        let (line, column) = document.summary.text.position(finding.at);
        let (id, message, fix) = (finding.id.to_owned(), finding.message.clone(), finding.fix.clone());
        let path = document.path.relative_to(base);
        FindingLine { path, line, column, severity: finding.severity, id, message, fix, edit: None }
    }
}

impl Entry for FindingLine {}

impl fmt::Display for FindingLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let FindingLine { path, line, column, severity, id, message, fix, .. } = self;
        write!(f, "{path} L{line}:{column} {} {id}: {message}", severity.name())?;
        if let Some(fix) = fix {
            write!(f, "\n  fix: {fix}")?;
        }
        Ok(())
    }
}

/// The least severity that the argument `severity` asks for.
pub fn least_severity(severity: &Option<String>) -> Result<Option<Severity>, Error> {
    let Some(word) = given(severity) else { return Ok(None) };
    match one_of("severity", word.trim(), &Severity::ALL) {
        Ok(severity) => Ok(Some(severity)),
        Err(error) => Err(Error::invalid(error.cause, "use info, warning or error")),
    }
}
