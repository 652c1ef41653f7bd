//! Findings as lines.

use std::fmt;

use serde::Serialize;

use super::call::Context;
use super::paging::{Entry, Page};
use crate::base::FilePath;
use crate::error::Error;
use crate::ide::{Finding, Severity};
use crate::model::Model;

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
}

impl FindingLine {
    pub fn of(model: &Model, base: &FilePath, finding: &Finding) -> FindingLine {
        let document = model.document(finding.document);
        let (line, column) = document.summary.text.position(finding.at);
        let (id, message, fix) = (finding.id.to_owned(), finding.message.clone(), finding.fix.clone());
        let path = document.path.relative_to(base);
        FindingLine { path, line, column, severity: finding.severity, id, message, fix }
    }
}

impl Entry for FindingLine {}

impl fmt::Display for FindingLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let FindingLine { path, line, column, severity, id, message, fix } = self;
        write!(f, "{path} L{line}:{column} {} {id}: {message}", severity.name())?;
        fix.iter().try_for_each(|fix| write!(f, "\n  fix: {fix}"))
    }
}

/// The least severity that the `severity` argument asks for.
pub fn least_severity(context: &Context) -> Result<Option<Severity>, Error> {
    let Some(given) = context.arguments.text("severity").map(str::trim).filter(|it| !it.is_empty()) else {
        return Ok(None);
    };
    let known = Severity::ALL.iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
    let unknown =
        || Error::invalid(format!("severity has the unknown value \"{given}\""), "use info, warning or error");
    known.map(|(_, severity)| Some(*severity)).ok_or_else(unknown)
}

/// By path and place, and once where several projects compile the file.
pub fn page(context: &Context, mut findings: Vec<Finding>) -> Result<Page<FindingLine>, Error> {
    let (model, base) = (context.model(), &context.view.base);
    let key =
        |finding: &Finding| (&model.document(finding.document).path, finding.at, finding.id, finding.message.clone());
    findings.sort_by_cached_key(key);
    findings.dedup_by_key(|finding| key(finding));
    Page::of(context, "findings", &Vec::from_iter(&findings), |finding| FindingLine::of(model, base, finding))
}
