//! `resolve_stack_trace`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::stack_trace::{self, Doubt, FrameSource, FunctionKind, LineState, Part, ResolvedFrame, Thrown};
use crate::ide::{Brief, Describer};
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{bracketed, cut, line_range};

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "resolve_stack_trace", run).paged()
}

/// Maps a .NET stack trace to today's source, through async methods, lambdas and generics, even if its lines are stale
/// or missing. Use it first on any pasted exception.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// The trace as it is, from a console, a log, JSON, a test runner, Mono or Unity.
    text: String,
}

const MOST_BYTES: usize = 256 << 10;
const LINES_SHOWN: usize = 3;
const RIVALS_SHOWN: usize = 3;
const TEXT_CHARS: usize = 200;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<StackTraceLine>, Halt> {
    let text = filled("text", &arguments.text)?;
    if text.len() > MOST_BYTES {
        let cause = format!("text has {} KB, and the limit is {} KB", text.len().div_ceil(1024), MOST_BYTES >> 10);
        return Err(Error::new(ErrorCode::TooLarge, cause, "pass one exception with its frames").into());
    }
    let exceptions = stack_trace::resolve(context.snapshot(), text);
    if exceptions.is_empty() {
        let next = "pass the lines that read like: at Shop.Orders.Find(Int32 id)";
        return Err(Error::invalid("text has no stack frame", next).into());
    }
    let mut lines = Vec::new();
    for thrown in &exceptions {
        add_lines(context.describer(), thrown, &mut lines);
    }
    let mut page = Page::new(context, "lines", &lines, StackTraceLine::clone)?;
    let stale = lines.iter().filter(|line| line.line_state == Some("stale")).count();
    if stale > 0 {
        page.notes.push(format!(
            "... [stale: the source has changed under {}; members were found by name, and the lines shown are today's]",
            counted(stale, "frame")
        ));
    }
    if lines.iter().all(|line| line.member.is_none()) {
        page.notes.push("... [no frame is in this solution]".to_owned());
    }
    Ok(page)
}

fn add_lines(describer: Describer, thrown: &Thrown, lines: &mut Vec<StackTraceLine>) {
    let depth = thrown.depth;
    if !thrown.exception.is_empty() {
        let colon = if thrown.message.is_empty() { "" } else { ": " };
        let text = format!("{}{colon}{}", thrown.exception, cut(thrown.message.clone(), TEXT_CHARS));
        lines.push(StackTraceLine { kind: "exception", depth, text, count: 1, ..StackTraceLine::default() });
    }
    for run in thrown.frames.chunk_by(|a, b| a.source.is_none() && b.source.is_none()) {
        // The last of a library's frames is what the solution called.
        let last = &run[run.len() - 1];
        let count = run.iter().map(|frame| frame.count).sum();
        let line =
            StackTraceLine { kind: "outside", depth, text: last.text.clone(), count, ..StackTraceLine::default() };
        lines.push(match &last.source {
            Some(source) => line.in_source(describer, last, source),
            None => line,
        });
    }
}

/// An exception, one of its frames, or a run of frames outside the solution.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct StackTraceLine {
    /// `exception`, `frame` or `outside`.
    kind: &'static str,
    /// How many exceptions wrap this one.
    depth: usize,
    /// As the trace has it. Of frames outside, the outermost.
    text: String,
    /// The frames that it stands for.
    count: usize,
    member: Option<Brief>,
    /// Why the member may be the wrong one.
    doubt: Option<String>,
    /// The other members that may be meant.
    rivals: Vec<Brief>,
    part: Option<FramePart>,
    given_line: Option<u32>,
    /// Of the given line: `fits`, `doubtful` or `stale`.
    line_state: Option<&'static str>,
    /// Where the frame is today.
    lines: Vec<FrameCode>,
}

/// A lambda, a local function, an accessor, an initializer, or the markup of a Razor file.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct FramePart {
    name: String,
    /// An initializer may be in another file than its constructor.
    path: String,
    start_line: u32,
    end_line: u32,
    proved: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct FrameCode {
    line: u32,
    text: String,
}

impl StackTraceLine {
    fn in_source(mut self, describer: Describer, frame: &ResolvedFrame, source: &FrameSource) -> StackTraceLine {
        let document = describer.model.document(source.document);
        let text = &document.summary.text;
        self.kind = "frame";
        self.member = Some(source.holder.brief(describer));
        self.doubt = source.doubt.as_ref().map(|doubt| reason(doubt).to_owned());
        if let Some(Doubt::Rivals(rivals)) = &source.doubt {
            self.rivals = rivals.iter().map(|rival| rival.brief(describer)).collect();
        }
        self.part = source.part.map(|part| FramePart {
            name: part_name(part),
            path: document.path.relative_to(describer.base),
            start_line: text.line_of(source.span.start),
            end_line: text.line_of(source.span.end),
            proved: source.is_part_proved,
        });
        self.given_line = frame.line;
        self.line_state = match source.line_state {
            LineState::Absent => None,
            LineState::Fits => Some("fits"),
            LineState::Doubtful => Some("doubtful"),
            LineState::Stale => Some("stale"),
        };
        for &line in &source.lines {
            let code = text.line_span(line).unwrap_or_default().of(text.as_str()).trim();
            self.lines.push(FrameCode { line, text: cut(code.to_owned(), TEXT_CHARS) });
        }
        self
    }

    fn marks(&self, member: &Brief) -> Vec<String> {
        let mut marks = Vec::new();
        if let Some(part) = &self.part {
            let doubt = if part.proved { "" } else { "? " };
            let path = if part.path == member.path { String::new() } else { format!("{} ", part.path) };
            marks.push(format!("{doubt}{} {path}{}", part.name, line_range(part.start_line, part.end_line)));
        }
        if self.count > 1 {
            marks.push(format!("{} times", self.count));
        }
        match (self.given_line, self.line_state) {
            (Some(line), Some("stale")) => marks.push(format!("line {line} is stale")),
            (Some(line), Some("doubtful")) => marks.push(format!("line {line} may be off")),
            _ => {}
        }
        marks
    }
}

fn part_name(part: Part) -> String {
    match part {
        Part::Accessor(keyword) => keyword.to_owned(),
        Part::Markup => "markup".to_owned(),
        Part::Initializer(name) => format!("initializer of {name}"),
        Part::Function(FunctionKind::Lambda) => "lambda".to_owned(),
        Part::Function(FunctionKind::QueryClause) => "query clause".to_owned(),
        Part::Function(FunctionKind::Local(name)) => format!("local function {name}"),
    }
}

fn reason(doubt: &Doubt) -> &'static str {
    match doubt {
        Doubt::Rivals(_) => "fits several members",
        Doubt::Changed => "fits no declaration of today exactly",
        Doubt::OtherNamespace => "names another namespace",
        Doubt::NoMember => "names no member that the type declares today",
        Doubt::OnlyLine => "was found by its file and line alone",
    }
}

impl Entry for StackTraceLine {}

impl fmt::Display for StackTraceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = cut(self.text.clone(), 2 * TEXT_CHARS);
        let Some(member) = &self.member else {
            return match self.kind {
                "exception" if self.depth > 0 => write!(f, "{}> {text}", "-".repeat(2 * self.depth.min(8))),
                "exception" => write!(f, "{text}"),
                _ => write!(
                    f,
                    "  outside: {text}{}",
                    if self.count > 1 { format!(" and {} above it", self.count - 1) } else { String::new() }
                ),
            };
        };
        write!(f, "  {}{member}{}", if self.doubt.is_some() { "? " } else { "" }, bracketed(&self.marks(member)))?;
        for code in self.lines.iter().take(LINES_SHOWN) {
            write!(f, "\n    L{}: {}", code.line, code.text)?;
        }
        if self.lines.len() > LINES_SHOWN {
            write!(f, "\n    or {}", counted(self.lines.len() - LINES_SHOWN, "further line"))?;
        }
        if let Some(doubt) = &self.doubt {
            write!(f, "\n    {text} {doubt}")?;
        }
        for rival in self.rivals.iter().take(RIVALS_SHOWN) {
            write!(f, "\n    or {rival}")?;
        }
        if self.rivals.len() > RIVALS_SHOWN {
            write!(f, "\n    or {}", counted(self.rivals.len() - RIVALS_SHOWN, "further member"))?;
        }
        Ok(())
    }
}
