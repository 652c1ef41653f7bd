//! The entries of `review_change`, and their text.

use std::fmt;

use serde::Serialize;

use crate::ide::call_graph::Node;
use crate::ide::review::{Break, ChangedDeclaration, ChosenTest, How, Reason};
use crate::ide::structure::ReachedEndpoint;
use crate::ide::structure::impact::Reached;
use crate::ide::{Brief, Describer, Severity, short_name};
use crate::model::Symbol;
use crate::tools::analyze::list_endpoints::EndpointLine;
use crate::tools::findings::FindingLine;
use crate::tools::paging::Entry;
use crate::workspace::View;

/// Of a longer chain, the start and the end are shown.
const LINKS_SHOWN: usize = 6;

pub enum Row<'a> {
    Finding(&'a FindingLine),
    Break(&'a Break),
    Declaration(&'a ChangedDeclaration),
    Test(&'a ChosenTest),
    Endpoint(&'a ReachedEndpoint),
    Caller(&'a Reached),
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum ReviewLine {
    /// Of the compiler or of a rule. The change has added it.
    Finding {
        finding: FindingLine,
    },
    /// Of the public API.
    Break {
        symbol: Brief,
        reason: String,
    },
    /// `how` is `added`, `removed`, `signature` or `body`.
    Changed {
        symbol: Brief,
        how: &'static str,
    },
    /// `chain` leads from what the test uses to what has changed, or is the file that changes a whole project.
    Test {
        symbol: Brief,
        name: String,
        proved: bool,
        chain: Vec<String>,
    },
    Endpoint {
        endpoint: EndpointLine,
        proved: bool,
    },
    /// `depth` counts the uses between the change and it.
    Caller {
        symbol: Brief,
        name: String,
        proved: bool,
        depth: usize,
    },
}

impl ReviewLine {
    pub fn new(view: &View, describer: Describer, row: &Row) -> ReviewLine {
        let name = |node: Node| node.symbol().map_or("(top level)".to_owned(), |it| short_name(describer.model, it));
        match *row {
            Row::Finding(finding) => ReviewLine::Finding { finding: finding.clone() },
            Row::Break(Break { brief, reason }) => ReviewLine::Break { symbol: brief.clone(), reason: reason.clone() },
            Row::Declaration(ChangedDeclaration { how, brief }) => {
                let how = match how {
                    How::Added => "added",
                    How::Removed => "removed",
                    How::Signature => "signature",
                    How::Body => "body",
                };
                ReviewLine::Changed { symbol: brief.clone(), how }
            }
            Row::Test(ChosenTest { test, is_proved, reason }) => ReviewLine::Test {
                symbol: describer.method_brief(*test),
                name: short_name(describer.model, Symbol::Member(*test)),
                proved: *is_proved,
                chain: match reason {
                    Reason::Chain(nodes) => nodes.iter().copied().map(name).collect(),
                    Reason::File(path) => vec![path.relative_to(describer.base)],
                },
            },
            Row::Endpoint(it) => {
                ReviewLine::Endpoint { endpoint: EndpointLine::new(view, &it.endpoint), proved: it.is_proved }
            }
            Row::Caller(it) => {
                let symbol = it.node.brief(describer);
                ReviewLine::Caller { symbol, name: name(it.node), proved: it.is_proved, depth: it.depth }
            }
        }
    }

    /// The word that starts the line, and the rest of it.
    pub fn parts(&self) -> (String, String) {
        let label = |word: &str, is_proved: bool| format!("{word}{}", if is_proved { "" } else { "?" });
        let place = |symbol: &Brief| format!("{} L{}", symbol.path, symbol.start_line);
        match self {
            ReviewLine::Finding { finding } => ("new".to_owned(), finding.to_string()),
            ReviewLine::Break { symbol, reason } => {
                ("break".to_owned(), format!("{}: {} {reason}", place(symbol), symbol.signature))
            }
            ReviewLine::Changed { symbol, how } => {
                ((*how).to_owned(), format!("{}: {}", place(symbol), symbol.signature))
            }
            ReviewLine::Test { name, proved, chain, .. } => (label("test", *proved), chain_from(name, chain)),
            ReviewLine::Endpoint { endpoint, proved } => (label("endpoint", *proved), endpoint.to_string()),
            ReviewLine::Caller { symbol, name, proved, depth } => {
                let depth = if *depth > 1 { format!(" [depth {depth}]") } else { String::new() };
                (label("caller", *proved), format!("{}: {name}{depth}", place(symbol)))
            }
        }
    }
}

fn chain_from(test: &str, chain: &[String]) -> String {
    let mut links: Vec<String> = chain.to_vec();
    if links.len() > LINKS_SHOWN {
        let hidden = LINKS_SHOWN / 2..links.len() - LINKS_SHOWN / 2;
        links.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
    }
    links.insert(0, test.to_owned());
    links.join(" > ")
}

/// For SARIF.
pub fn finding_of(Break { brief, reason }: &Break) -> FindingLine {
    FindingLine {
        path: brief.path.clone(),
        line: brief.start_line,
        column: 1,
        severity: Severity::Warning,
        id: "api-break".to_owned(),
        message: format!("{} {reason}", brief.signature),
        fix: None,
        edit: None,
    }
}

impl Entry for ReviewLine {}

impl fmt::Display for ReviewLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (label, text) = self.parts();
        write!(f, "{label} : {text}")
    }
}
