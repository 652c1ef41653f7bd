//! `get_error_details`.
//!
//! A report is meant for strangers, so it is made only of words that are ours. Nothing is blacked out of the user's
//! text, since that could miss something: a message is told by its kind, and a name only if a tool declares it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::lock;
use crate::error::{Error, ErrorCode, Halt, Incident};
use crate::tools::arguments::given;
use crate::tools::call::SessionContext;
use crate::tools::debugging;
use crate::tools::registry::{TOOLS, Tool, Toolset};
use crate::tools::render::{Output, cut};

pub fn tool() -> Tool {
    Tool::session(Toolset::ANALYZE, "get_error_details", run).wanting_host_facts()
}

/// Gives the details of an internal error of this server, and a report with no source text or path, which the user may
/// choose to send. Nothing is sent.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// From the error, such as E1. Default: the latest.
    reference: Option<String>,
}

const MESSAGE_CHARS: usize = 2000;

/// What Rust and the WebAssembly runtimes say of the usual faults.
const KINDS: [&str; 16] = [
    "index out of bounds",
    "out of range for slice",
    "is not a char boundary",
    "is out of bounds of",
    "on a `None` value",
    "on an `Err` value",
    "no entry found for key",
    "with overflow",
    "divide by zero",
    "capacity overflow",
    "already borrowed",
    "assertion",
    "unreachable",
    "call stack",
    "out of bounds",
    "memory",
];

fn run(context: &mut SessionContext, arguments: Arguments) -> Result<ErrorDetails, Halt> {
    let host = lock(&context.workspaces.host).clone();
    let references = Vec::from_iter(host.incidents.iter().map(|incident| incident.reference.clone()));
    let wanted = given(&arguments.reference).map(str::trim);
    let found = host.incidents.iter().rfind(|it| wanted.is_none_or(|wanted| it.reference.eq_ignore_ascii_case(wanted)));
    if let (None, Some(wanted)) = (found, wanted) {
        let cause = format!("no internal error has the reference \"{}\"", cut(wanted.to_owned(), 40));
        let next = match references.is_empty() {
            true => "repeat the call that failed; this server has had none since it started".to_owned(),
            false => format!("pass one of {}", references.join(", ")),
        };
        return Err(Error::new(ErrorCode::NotFound, cause, next).into());
    }
    Ok(ErrorDetails {
        reference: found.map(|it| it.reference.clone()),
        message: found.map(|it| cut(it.message.clone(), MESSAGE_CHARS)),
        report: found.map(|it| report(it, host.name.as_deref())),
        references,
    })
}

/// It holds no text, name or path of the user's.
pub fn report(incident: &Incident, host: Option<&str>) -> String {
    let tool = TOOLS.iter().find(|tool| tool.name == incident.tool);
    let name = tool.map(|tool| tool.name).or(debugging::NAMES.split(' ').find(|name| *name == incident.tool));
    let schema = tool.map(|tool| tool.signature().input_schema()).unwrap_or_default();
    let is_declared = |name: &&str| schema.get("properties").is_some_and(|declared| declared.get(name).is_some());
    let arguments = Vec::from_iter(incident.arguments.iter().map(String::as_str).filter(is_declared));
    let kind = KINDS.into_iter().find(|kind| incident.message.contains(kind));
    let place = incident.place.as_deref().map(within_crate);
    format!(
        "sharpscope {} failed internally\nhost : {}\ncall : {}({})\nkind : {}\nplace : {}",
        env!("CARGO_PKG_VERSION"),
        host.unwrap_or("unknown"),
        name.unwrap_or("no tool"),
        arguments.join(", "),
        kind.unwrap_or("other"),
        place.as_deref().unwrap_or("unknown"),
    )
}

/// A dependency's file lies under the home folder of whoever built the binary, so only its crate's folder is kept.
fn within_crate(place: &str) -> String {
    let names = Vec::from_iter(place.split(['/', '\\']));
    let first = names.iter().rposition(|name| *name == "src").map_or(names.len() - 1, |at| at.saturating_sub(1));
    names[first..].join("/")
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ErrorDetails {
    /// Absent if there has been no internal error.
    reference: Option<String>,
    /// It may quote source text.
    message: Option<String>,
    /// It holds no source text and no path of the user's.
    report: Option<String>,
    /// Of all that are kept, oldest first.
    references: Vec<String>,
}

impl fmt::Display for ErrorDetails {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Some(reference), Some(message), Some(report)) = (&self.reference, &self.message, &self.report) else {
            return write!(f, "(no internal error since the server started)");
        };
        writeln!(f, "reference : {reference}\nall references : {}", self.references.join(", "))?;
        writeln!(f, "message, which may quote the user's code : {message}")?;
        write!(f, "report, which the user may read and send; it has not been sent :\n{report}")
    }
}

impl Output for ErrorDetails {
    fn blocks(&self) -> Vec<String> {
        vec![self.to_string()]
    }
}
