//! What a rule or a check has to say about one place.

use serde::Serialize;

use crate::model::index::DocumentId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [(&str, Severity); 3] =
        [("info", Severity::Info), ("warning", Severity::Warning), ("error", Severity::Error)];

    pub fn name(self) -> &'static str {
        Severity::ALL[self as usize].0
    }
}

pub struct Finding {
    pub document: DocumentId,
    pub at: u32,
    pub severity: Severity,
    pub id: &'static str,
    pub message: String,
    pub fix: Option<String>,
}
