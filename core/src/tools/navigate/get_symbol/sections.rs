//! The entries of `get_symbol`, and their text.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::base::Span;
use crate::error::{Error, ErrorCode};
use crate::ide::api::{self, ApiLine};
use crate::ide::details::SymbolDetails;
use crate::ide::{self, Brief, Describer, parts};
use crate::model::index::{DocumentId, TypeId};
use crate::tools::paging::Entry;

const MEMBER_NAMES_SHOWN: usize = 60;

#[derive(Clone, Serialize)]
#[serde(tag = "view", rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum SymbolSection {
    Summary(Box<SymbolSummary>),
    Source(SymbolSource),
    Api(TypeApi),
    Failure(SelectorFailure),
}

impl Entry for SymbolSection {}

impl Display for SymbolSection {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            SymbolSection::Summary(summary) => summary.fmt(f),
            SymbolSection::Source(SymbolSource { path, start_line, end_line, text }) => {
                write!(f, "{path} L{start_line}-{end_line}\n{text}")
            }
            SymbolSection::Api(api) => {
                f.write_str(&api.header)?;
                write_api_lines(f, &api.members)
            }
            SymbolSection::Failure(failure) => Error::new(failure.code, &failure.cause, &failure.next).fmt(f),
        }
    }
}

fn write_api_lines(f: &mut Formatter, lines: &[ApiLine]) -> fmt::Result {
    for line in lines {
        write!(f, "\n{}{}", "  ".repeat(line.depth), line.text)?;
    }
    Ok(())
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SymbolSummary {
    #[serde(flatten)]
    brief: Brief,
    /// Its documentation id. A local has none.
    id: Option<String>,
    /// For a local, the member or type that holds it.
    within: Option<String>,
    /// The type at the position that selected it.
    type_here: Option<String>,
    /// Its signature with the types that its compiler infers. Only under `--trust`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    inferred: Option<String>,
    /// What a generated symbol was made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub(super) generated_from: Option<String>,
    attributes: Vec<String>,
    /// Each as `{path} L{start}-{end}`, if there are several.
    places: Vec<String>,
    /// The names of what a type or a namespace holds.
    members: Vec<String>,
    inherited: Vec<ApiLine>,
    /// As XML.
    documentation: String,
    /// The symbols that the documentation is inherited from.
    documented_by: Vec<String>,
}

impl SymbolSummary {
    pub fn new(
        describer: Describer,
        details: SymbolDetails,
        type_here: Option<String>,
        inferred: Option<String>,
    ) -> SymbolSummary {
        let model = describer.model;
        let place = |&(document, span): &(DocumentId, Span)| {
            let document = model.document(document);
            let text = &document.summary.text;
            let path = document.path.relative_to(describer.base);
            format!("{path} L{}-{}", text.line_of(span.start), text.line_of(span.end))
        };
        SymbolSummary {
            brief: details.brief,
            id: details.id,
            within: details.within,
            type_here,
            inferred,
            generated_from: None,
            attributes: details.attributes,
            places: if details.parts.len() > 1 { details.parts.iter().map(place).collect() } else { Vec::new() },
            members: details.members,
            inherited: details.inherited,
            documentation: details.documentation.xml,
            documented_by: details.documentation.sources.iter().map(|&it| ide::short_name(model, it)).collect(),
        }
    }
}

impl Display for SymbolSummary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut members: Vec<String> = self.members.iter().take(MEMBER_NAMES_SHOWN).cloned().collect();
        if self.members.len() > MEMBER_NAMES_SHOWN {
            members.push(format!("... [{} more]", self.members.len() - MEMBER_NAMES_SHOWN));
        }
        let fields = [
            ("id", self.id.clone().unwrap_or_default()),
            (&format!("{} of", self.brief.kind), self.within.clone().unwrap_or_default()),
            ("type", self.type_here.clone().unwrap_or_default()),
            ("inferred", self.inferred.clone().unwrap_or_default()),
            ("generated from", self.generated_from.clone().unwrap_or_default()),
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
            write_api_lines(f, &self.inherited)?;
        }
        if self.documentation.is_empty() {
            return Ok(());
        }
        f.write_str("\ndesc")?;
        if !self.documented_by.is_empty() {
            write!(f, " (from {})", self.documented_by.join(", "))?;
        }
        write!(f, " :\n{}", self.documentation)
    }
}

/// One part of a symbol.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SymbolSource {
    path: String,
    start_line: u32,
    end_line: u32,
    text: String,
}

impl SymbolSource {
    pub fn new(describer: Describer, id: DocumentId, span: Span) -> SymbolSource {
        let document = describer.model.document(id);
        SymbolSource {
            path: document.path.relative_to(describer.base),
            start_line: document.summary.text.line_of(span.start),
            end_line: document.summary.text.line_of(span.end),
            text: parts::source_text(describer.model, id, span),
        }
    }
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TypeApi {
    #[serde(flatten)]
    brief: Brief,
    members: Vec<ApiLine>,
    /// The text above the members.
    #[serde(skip)]
    header: String,
    /// It stands among the types of a namespace or a project.
    #[serde(skip)]
    is_listed: bool,
}

impl TypeApi {
    pub fn alone(describer: Describer, id: TypeId, includes_inherited: bool) -> TypeApi {
        let listed = TypeApi::listed(describer, id, includes_inherited);
        let header = match api::type_warnings(describer.model, id).trim_end() {
            "" => listed.brief.to_string(),
            warnings => format!("{}\nattributes : {warnings}", listed.brief),
        };
        TypeApi { header, is_listed: false, ..listed }
    }

    pub fn listed(describer: Describer, id: TypeId, includes_inherited: bool) -> TypeApi {
        let model = describer.model;
        let mut members = api::declared_lines(model, id);
        if includes_inherited {
            members.extend(api::inherited_lines(model, id));
        }
        TypeApi { brief: describer.type_brief(id), members, header: api::type_line(model, id), is_listed: true }
    }
}

/// Each run of a namespace's types gets a heading, on every page.
pub fn add_namespace_headings(sections: &mut [SymbolSection]) {
    let mut current = None;
    for section in sections {
        match section {
            SymbolSection::Api(api) if api.is_listed => {
                let namespace = api.brief.namespace.as_str();
                if current != Some(namespace) {
                    let name = if namespace.is_empty() { "global" } else { namespace };
                    api.header = format!("namespace {name}\n{}", api.header);
                    current = Some(namespace);
                }
            }
            _ => current = None,
        }
    }
}

/// One of several selectors that has no answer.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SelectorFailure {
    selector: String,
    code: ErrorCode,
    cause: String,
    next: String,
}

impl SelectorFailure {
    pub fn new(selector: &str, Error { code, cause, next }: Error) -> SelectorFailure {
        SelectorFailure { selector: selector.to_owned(), code, cause, next }
    }
}
