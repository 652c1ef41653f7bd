//! The entries of `get_symbol`, and their text.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::error::{Error, ErrorCode};
use crate::ide::Brief;
use crate::ide::api::ApiLine;
use crate::tools::paging::Entry;

#[derive(Clone, Serialize)]
#[serde(tag = "view", rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum SymbolSection {
    Summary(Box<SymbolSummary>),
    Source(SymbolSource),
    Api(TypeApi),
    Failure(SelectorFailure),
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SymbolSummary {
    #[serde(flatten)]
    pub brief: Brief,
    /// Its documentation id. A local has none.
    pub id: Option<String>,
    /// For a local, the member or type that holds it.
    pub within: Option<String>,
    /// The type at the position that selected it.
    pub type_here: Option<String>,
    /// Its signature with the types that the F# compiler infers. Only under `--trust`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub inferred: Option<String>,
    pub attributes: Vec<String>,
    /// Each as `{path} L{start}-{end}`, if there are several.
    pub places: Vec<String>,
    /// The names of what a type or a namespace holds.
    pub members: Vec<String>,
    pub inherited: Vec<ApiLine>,
    /// As XML.
    pub documentation: String,
    /// The symbols that the documentation is inherited from.
    pub documented_by: Vec<String>,
}

/// One part of a symbol.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SymbolSource {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub text: String,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TypeApi {
    #[serde(flatten)]
    pub brief: Brief,
    pub members: Vec<ApiLine>,
    /// The text above the members.
    #[serde(skip)]
    pub header: String,
    /// It stands among the types of a namespace or a project.
    #[serde(skip)]
    pub is_listed: bool,
}

/// One of several selectors that has no answer.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SelectorFailure {
    pub selector: String,
    pub code: ErrorCode,
    pub cause: String,
    pub next: String,
}

const MEMBER_NAMES_SHOWN: usize = 60;

impl Entry for SymbolSection {}

fn api_lines(f: &mut Formatter, lines: &[ApiLine]) -> fmt::Result {
    lines.iter().try_for_each(|line| write!(f, "\n{}{}", "  ".repeat(line.depth), line.text))
}

impl Display for SymbolSection {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            SymbolSection::Summary(summary) => summary.fmt(f),
            SymbolSection::Source(SymbolSource { path, start_line, end_line, text }) => {
                write!(f, "{path} L{start_line}-{end_line}\n{text}")
            }
            SymbolSection::Api(api) => f.write_str(&api.header).and_then(|()| api_lines(f, &api.members)),
            SymbolSection::Failure(failure) => Error::new(failure.code, &failure.cause, &failure.next).fmt(f),
        }
    }
}

impl Display for SymbolSummary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut members = self.members.iter().take(MEMBER_NAMES_SHOWN).cloned().collect::<Vec<_>>();
        let more = self.members.len() - members.len();
        members.extend((more > 0).then(|| format!("... [{more} more]")));
        let fields = [
            ("id", self.id.clone().unwrap_or_default()),
            (&format!("{} of", self.brief.kind), self.within.clone().unwrap_or_default()),
            ("type", self.type_here.clone().unwrap_or_default()),
            ("inferred", self.inferred.clone().unwrap_or_default()),
            ("attributes", self.attributes.iter().map(|text| format!("[{text}]")).collect::<Vec<_>>().join(" ")),
            ("parts", self.places.join(", ")),
            ("members", members.join(", ")),
        ];
        self.brief.fmt(f)?;
        for (label, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
            write!(f, "\n{label} : {value}")?;
        }
        if !self.inherited.is_empty() {
            f.write_str("\ninherited :")?;
            api_lines(f, &self.inherited)?;
        }
        match &self.documented_by[..] {
            _ if self.documentation.is_empty() => Ok(()),
            [] => write!(f, "\ndesc :\n{}", self.documentation),
            sources => write!(f, "\ndesc (from {}) :\n{}", sources.join(", "), self.documentation),
        }
    }
}
