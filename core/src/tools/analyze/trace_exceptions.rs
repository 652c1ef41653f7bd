//! `trace_exceptions`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Span, counted};
use crate::error::{Error, Halt};
use crate::ide::conventions::Application;
use crate::ide::details::LibraryFiles;
use crate::ide::documentation::Documenter;
use crate::ide::exceptions::{Ending, EndingKind, Flow, Gap, Graph, Origin, Rethrow};
use crate::ide::{Describer, frameworks};
use crate::model::index::DocumentId;
use crate::model::{MemberId, Symbol, Ty};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{abridged, cut};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "trace_exceptions", run).paged()
}

/// Lists the exceptions that can leave a member, from throws below it and from libraries' documentation, and where its
/// callers catch each. The runtime's own, such as a null reference, are not counted.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    symbol: Selector,
    /// Only this class and its subclasses, with all their catches.
    exception: Option<Selector>,
}

const ENDINGS_SHOWN: usize = 6;
const CALLS_AT_EACH_END: usize = 2;
const NAMES_SHOWN: usize = 8;
const CLAUSE_CHARS: usize = 120;

/// What outlives the wait for a library's documentation.
struct Progress {
    graph: Graph,
    files: LibraryFiles,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<ExceptionLine>, Halt> {
    let snapshot = context.snapshot();
    let app = Application::of_code(snapshot);
    let wanted = arguments.exception.as_ref().map(|selector| class(context, selector)).transpose()?;
    let start = |context: &mut Context| {
        Ok(Progress {
            graph: Graph::below(&app, &members(context, &arguments.symbol)?),
            files: LibraryFiles::default(),
        })
    };
    context.resume(start, |context, Progress { graph, files }| {
        let describer = context.describer();
        let from_library = &mut |assembly, id: &str| files.documentation(snapshot, context.vfs, assembly, id);
        let documented = graph.documented(&mut Documenter { describer, bindings: &snapshot.bindings, from_library })?;
        let flows = graph.flows(&app, &documented, wanted.as_ref());
        let most_endings = if wanted.is_some() { usize::MAX } else { ENDINGS_SHOWN };
        let mut page =
            Page::new(context, "exceptions", &flows, |flow| ExceptionLine::new(describer, flow, most_endings))?;
        if !flows.iter().any(|flow| flow.leaves) {
            page.notes.push("(no exception is known to leave it)".to_owned());
        }
        page.notes.extend(gap_notes(graph));
        Ok(page)
    })
}

fn members(context: &Context, selector: &Selector) -> Result<Vec<MemberId>, Error> {
    let symbols = selector.select(context)?.symbols.into_iter();
    let members =
        Vec::from_iter(symbols.filter_map(|symbol| frameworks::under_main_framework(context.model(), symbol).member()));
    if members.is_empty() {
        return Err(Error::invalid(
            format!("{} is not a member", selector.text()?),
            "pass a method, constructor or property",
        ));
    }
    Ok(members)
}

fn class(context: &Context, selector: &Selector) -> Result<Ty, Error> {
    match selector
        .select(context)?
        .symbols
        .first()
        .map(|&symbol| frameworks::under_main_framework(context.model(), symbol))
    {
        Some(Symbol::Type(id)) => Ok(context.model().self_type(id)),
        _ => Err(Error::invalid(
            format!("exception is {}, which is no type", selector.text()?),
            "pass a class such as IOException",
        )),
    }
}

fn gap_notes(graph: &Graph) -> Vec<String> {
    const REASONS: [(Gap, &str); 10] = [
        (Gap::Unbound, "calls that are not bound"),
        (Gap::Delegate, "calls of delegates"),
        (Gap::Stored, "delegates that are stored or passed to a package"),
        (Gap::ForeignTask, "tasks that come from elsewhere"),
        (Gap::NoBody, "members with no body in the solution"),
        (Gap::LibraryDispatch, "implementations of libraries' members"),
        (Gap::Undocumented, "libraries' members with no documentation here"),
        (Gap::OtherLanguage, "members in another language"),
        (Gap::Unreadable, "code that could not be read"),
        (Gap::TooLarge, "members past the limit; ask about one of them"),
    ];
    let mut notes = Vec::new();
    for (gap, reason) in REASONS {
        let names = Vec::from_iter(graph.gaps.iter().filter(|(own, _)| *own == gap).map(|(_, name)| name.clone()));
        if !names.is_empty() {
            notes.push(format!("... [not followed, {reason}: {}]", abridged(&names, NAMES_SHOWN)));
        }
    }
    notes
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ExceptionLine {
    exception: String,
    /// False where it may be a subclass.
    exact: bool,
    /// False where it is caught before it can.
    leaves: bool,
    proved: bool,
    origins: Vec<ExceptionPlace>,
    more_origins: bool,
    endings: Vec<ExceptionPlace>,
    /// Those that are left out.
    more_endings: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ExceptionPlace {
    /// Of an origin: `thrown` or `documented`. Of an ending: `caught`, `rethrown`, `not caught`, `lost` or `not followed`.
    kind: &'static str,
    /// Empty for a library's member.
    path: String,
    line: u32,
    detail: String,
    proved: bool,
}

impl ExceptionLine {
    fn new(describer: Describer, flow: &Flow, most_endings: usize) -> ExceptionLine {
        let mut endings = Vec::from_iter(&flow.endings);
        endings.sort_by_key(|ending| !matches!(ending.kind, EndingKind::Caught(..)));
        // Many catches must not hide that it also gets away.
        if endings.len() > most_endings
            && let Some(away) = endings.iter().position(|ending| !matches!(ending.kind, EndingKind::Caught(..)))
            && away >= most_endings
        {
            endings.swap(away, most_endings - 1);
        }
        ExceptionLine {
            exception: describer.model.show(&flow.exception.ty),
            exact: flow.exception.is_exact,
            leaves: flow.leaves,
            proved: flow.is_proved,
            origins: flow.origins.iter().map(|origin| ExceptionPlace::of_origin(describer, origin)).collect(),
            more_origins: flow.has_more_origins,
            endings: endings
                .iter()
                .take(most_endings)
                .map(|ending| ExceptionPlace::of_ending(describer, ending))
                .collect(),
            more_endings: endings.len().saturating_sub(most_endings),
        }
    }
}

impl ExceptionPlace {
    fn new(
        describer: Describer,
        kind: &'static str,
        place: Option<(DocumentId, u32)>,
        detail: String,
        proved: bool,
    ) -> Self {
        let mut new = ExceptionPlace { kind, path: String::new(), line: 0, detail, proved };
        if let Some((document, at)) = place {
            let document = describer.model.document(document);
            new.path = document.path.relative_to(describer.base);
            new.line = document.summary.text.line_of(at);
        }
        new
    }

    fn of_origin(describer: Describer, origin: &Origin) -> ExceptionPlace {
        let mut details =
            Vec::from_iter(origin.inner.iter().map(|inner| format!("as {}", describer.model.show(inner))));
        details.extend(origin.documented_by.iter().map(|member| format!("by {member}")));
        if !origin.through.is_empty() {
            let mut through = origin.through.clone();
            through.dedup();
            if through.len() > 2 * CALLS_AT_EACH_END + 1 {
                let middle = CALLS_AT_EACH_END..through.len() - CALLS_AT_EACH_END;
                through.splice(middle.clone(), [format!("{} more", middle.len())]);
            }
            details.push(format!("through {}", through.join(" > ")));
        }
        let kind = if origin.documented_by.is_some() { "documented" } else { "thrown" };
        ExceptionPlace::new(describer, kind, origin.place, details.join(", "), origin.is_proved)
    }

    fn of_ending(describer: Describer, ending: &Ending) -> ExceptionPlace {
        let name = &ending.name;
        let (kind, mut detail) = match (ending.kind, ending.place) {
            (EndingKind::Caught(end, rethrow), Some((document, start))) => {
                let header = Span::new(start, end).of(describer.model.document(document).summary.text.as_str());
                let clause = cut(Vec::from_iter(header.split_whitespace()).join(" "), CLAUSE_CHARS);
                let maybe = if rethrow == Rethrow::Sometimes { ", which may throw it again" } else { "" };
                (
                    if rethrow == Rethrow::Always { "rethrown" } else { "caught" },
                    format!("in {name}, by {clause}{maybe}"),
                )
            }
            (EndingKind::Dropped, _) => ("lost", format!("{name} drops the task or the sequence")),
            (EndingKind::Detached, _) => ("not caught", format!("leaves {name}, which is async void")),
            (EndingKind::HandedOn, _) => {
                ("not followed", format!("leaves {name}, which is not called here but handed on"))
            }
            (EndingKind::TooFar, _) => ("not followed", format!("leaves {name}, whose callers are past the limit")),
            _ => ("not caught", format!("leaves {name}, which has no caller that we see")),
        };
        if ending.is_wrapped {
            detail += ", inside an AggregateException";
        }
        ExceptionPlace::new(describer, kind, ending.place, detail, ending.is_proved)
    }
}

impl Entry for ExceptionLine {}

impl fmt::Display for ExceptionPlace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n  {}{}", if self.proved { "" } else { "? " }, self.kind)?;
        if !self.path.is_empty() {
            write!(f, " at {} L{}", self.path, self.line)?;
        }
        if self.detail.is_empty() { Ok(()) } else { write!(f, ": {}", self.detail) }
    }
}

impl fmt::Display for ExceptionLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let doubt = if self.proved { "" } else { "? " };
        let subclass = if self.exact { "" } else { " or a subclass" };
        write!(
            f,
            "{doubt}{}{subclass} {}",
            self.exception,
            if self.leaves { "can leave it" } else { "is caught inside" }
        )?;
        for origin in &self.origins {
            write!(f, "{origin}")?;
        }
        if self.more_origins {
            write!(f, "\n  and from further places")?;
        }
        for ending in &self.endings {
            write!(f, "{ending}")?;
        }
        if self.more_endings > 0 {
            write!(f, "\n  and {}; pass exception for all", counted(self.more_endings, "further end"))?;
        }
        Ok(())
    }
}
