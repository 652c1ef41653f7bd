//! `get_outline`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode, Halt};
use crate::ide::outline::{self, OutlineItem};
use crate::ide::{self, Describer, Scope};
use crate::model::index::DocumentId;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, line_range};
use crate::tools::unloaded;

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "get_outline", run).paged()
}

/// Shows declarations as a tree with line ranges. Use it to see what a path holds.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A file, folder or project.
    path: String,
    /// 1: types, 2: members too, 0: all. Default 0 for a file, else 1.
    depth: Option<usize>,
}

const SWITCHED_OFF_SHOWN: usize = 10;

/// What `path` names.
enum Target {
    File(DocumentId),
    Several(Scope),
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Outline, Halt> {
    let snapshot = context.snapshot();
    let target = target(context, &arguments.path)?;
    let depth = match (arguments.depth, &target) {
        (None, Target::Several(_)) => 1,
        (None | Some(0), _) => usize::MAX,
        (Some(depth), _) => depth,
    };
    let files = match &target {
        Target::File(file) => vec![*file],
        Target::Several(scope) => scope.files(snapshot),
    };

    let items = ide::outline(snapshot, &files, depth);

    let describer = context.describer();
    let mut rows = Vec::new();
    for run in items.chunk_by(|a, b| a.document == b.document && a.namespace == b.namespace) {
        rows.extend(run.iter().enumerate().map(|(at, item)| Row { item, has_heading: at == 0 }));
    }
    let mut declarations = Page::new(context, "declarations", &rows, |row| OutlineLine::new(describer, row))?;
    if let Some(first) = declarations.entries.first_mut() {
        first.has_heading = true;
    }
    if let Target::File(file) = target {
        declarations.notes.extend(switched_off_note(context, file));
    }
    Ok(Outline { declarations })
}

/// A project's name comes before a folder's.
fn target(context: &mut Context, given: &str) -> Result<Target, Halt> {
    let projects = ide::projects_named(context.view, given);
    if !projects.is_empty() {
        return Ok(Target::Several(Scope { under: None, projects: Some(projects) }));
    }
    let found = context.find_path("path", given)?;
    if found.is_folder() {
        return Ok(Target::Several(Scope { under: Some(found.into()), projects: None }));
    }
    if found.path == context.snapshot().site.path {
        return Ok(Target::Several(Scope::default()));
    }
    let subtree = found.into();
    let Some(file) = outline::source_file(context.snapshot(), &subtree) else {
        if let Some(error) = unloaded::under(context.view, Some(&subtree)) {
            return Err(error.into());
        }
        let cause = format!("{} is neither a loaded project nor a source file that one compiles", given.trim());
        return Err(Error::new(ErrorCode::NotFound, cause, "search_regex reads any file").into());
    };
    Ok(Target::File(file))
}

fn switched_off_note(context: &Context, file: DocumentId) -> Option<String> {
    let ranges = outline::switched_off_lines(context.snapshot(), file);
    if ranges.is_empty() {
        return None;
    }
    let mut shown: Vec<String> =
        ranges.iter().take(SWITCHED_OFF_SHOWN).map(|lines| line_range(*lines.start(), *lines.end())).collect();
    if ranges.len() > SWITCHED_OFF_SHOWN {
        shown.push("...".to_owned());
    }
    Some(format!("... [switched off: #if leaves out {}]", shown.join(", ")))
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Outline {
    declarations: Page<OutlineLine>,
}

impl Output for Outline {
    fn blocks(&self) -> Vec<String> {
        let page = &self.declarations;
        if page.entries.is_empty() {
            return page.blocks();
        }
        let text = |file: &[OutlineLine]| file.iter().map(OutlineLine::to_string).collect::<Vec<_>>().join("\n");
        page.entries.chunk_by(|a, b| a.path == b.path).map(text).chain(page.closing_blocks()).collect()
    }
}

/// A line that is not yet described, since it may not be on the page.
struct Row<'a> {
    item: &'a OutlineItem,
    has_heading: bool,
}

/// Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct OutlineLine {
    path: String,
    namespace: String,
    /// 1 for what no type holds.
    depth: usize,
    start_line: u32,
    end_line: u32,
    kind: String,
    signature: String,
    /// It is the first of its file and namespace on the page.
    #[serde(skip)]
    has_heading: bool,
}

impl OutlineLine {
    fn new(describer: Describer, &Row { item, has_heading }: &Row) -> OutlineLine {
        let model = describer.model;
        let document = model.document(item.document);
        OutlineLine {
            path: document.path.relative_to(describer.base),
            namespace: item.namespace.to_string(),
            depth: item.depth,
            start_line: document.summary.text.line_of(item.span.start),
            end_line: document.summary.text.line_of(item.span.end),
            kind: item.kind(model).to_owned(),
            signature: item.signature(model),
            has_heading,
        }
    }
}

impl Entry for OutlineLine {}

impl fmt::Display for OutlineLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.has_heading {
            let space = if self.namespace.is_empty() { "" } else { " " };
            writeln!(f, "{}{space}{}", self.path, self.namespace)?;
        }
        write!(f, "{}{} {}", "  ".repeat(self.depth), line_range(self.start_line, self.end_line), self.signature)
    }
}
