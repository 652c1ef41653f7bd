//! `get_outline`.

use std::fmt;

use serde::Serialize;

use crate::error::{Error, ErrorCode, Halt};
use crate::ide::outline::{self, Declared, Item};
use crate::ide::{self, Describer};
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Symbol};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::project;
use crate::tools::render::{Output, line_range};

const SWITCHED_OFF_SHOWN: usize = 10;

/// Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct OutlineLine {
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

impl Entry for OutlineLine {}

impl fmt::Display for OutlineLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.has_heading {
            writeln!(f, "{}{}{}", self.path, if self.namespace.is_empty() { "" } else { " " }, self.namespace)?;
        }
        write!(f, "{}{} {}", "  ".repeat(self.depth), line_range(self.start_line, self.end_line), self.signature)
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outline {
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

/// One for each file, though several projects compile it.
fn documents_where(model: &Model, accepts: impl Fn(&Document) -> bool) -> Vec<DocumentId> {
    let mut found: Vec<_> = (0..model.documents.len()).map(DocumentId::new).collect();
    found.retain(|&id| accepts(model.document(id)));
    found.dedup_by_key(|id| &model.document(*id).path);
    found
}

/// Also whether `path` names a single file. A project's name comes before a folder's.
fn documents(context: &mut Context) -> Result<(Vec<DocumentId>, bool), Halt> {
    let (model, given) = (context.model(), context.arguments.text("path").unwrap_or(""));
    let projects = project::named(context, given);
    if !projects.is_empty() {
        return Ok((documents_where(model, |it| !it.is_generated && projects.contains(&it.assembly)), false));
    }
    let found = context.path_argument("path")?;
    if found.is_folder() {
        let is_under = |it: &Document| it.path.is_within(&found.path) || it.path.is_within(&found.real);
        return Ok((documents_where(model, |it| !it.is_generated && is_under(it)), false));
    }
    if found.path == context.view.snapshot.site.path {
        return Ok((documents_where(model, |it| !it.is_generated), false));
    }
    let documents = documents_where(model, |it| it.path == found.path || it.path == found.real);
    if documents.is_empty() {
        let cause = format!("{} is neither a loaded project nor a source file that one compiles", given.trim());
        return Err(Error::new(ErrorCode::NotFound, cause, "search_regex reads any file").into());
    }
    Ok((documents, true))
}

fn namespace_of(model: &Model, item: Item) -> &'static str {
    match item.declared {
        Declared::Statements => "",
        Declared::Type(part) | Declared::Member(part, _) => {
            model.index.ty(model.index.type_of(part)).namespace.as_str()
        }
    }
}

fn describe(describer: Describer, document: DocumentId, item: Item, has_heading: bool) -> OutlineLine {
    let (model, document) = (describer.model, describer.model.document(document));
    let (kind, signature) = match item.declared {
        Declared::Statements => ("top level", "(top level)".to_owned()),
        Declared::Type(part) => {
            (ide::kind_name(model, Symbol::Type(model.index.type_of(part))), ide::part_signature(model, part))
        }
        Declared::Member(_, id) => (ide::kind_name(model, Symbol::Member(id)), ide::listed_signature(model, id)),
    };
    OutlineLine {
        path: document.path.relative_to(describer.base),
        namespace: namespace_of(model, item).to_owned(),
        depth: item.depth,
        start_line: document.summary.text.line_of(item.span.start),
        end_line: document.summary.text.line_of(item.span.end),
        kind: kind.to_owned(),
        signature,
        has_heading,
    }
}

fn switched_off(document: &Document) -> Option<String> {
    let (text, inactive) = (&document.summary.text, &document.summary.inactive);
    let ranges = inactive.iter().filter(|span| !span.of(text.as_str()).trim().is_empty()).map(|span| {
        let code = span.of(text.as_str());
        let (start, end) = (span.end - code.trim_start().len() as u32, span.start + code.trim_end().len() as u32);
        line_range(text.line_of(start), text.line_of(end))
    });
    let rest = ranges.clone().nth(SWITCHED_OFF_SHOWN).map(|_| "...".to_owned());
    let ranges: Vec<String> = ranges.take(SWITCHED_OFF_SHOWN).chain(rest).collect();
    (!ranges.is_empty()).then(|| format!("... [switched off: #if leaves out {}]", ranges.join(", ")))
}

pub fn get(context: &mut Context) -> Result<Outline, Halt> {
    let (documents, is_file) = documents(context)?;
    let (model, describer) = (context.model(), context.describer());
    let depth = match context.arguments.count("depth") {
        None if !is_file => 1,
        None | Some(0) => usize::MAX,
        Some(depth) => depth,
    };
    let mut rows = Vec::new();
    for &document in &documents {
        let items = outline::items(model, document, depth);
        for run in items.chunk_by(|a, b| namespace_of(model, *a) == namespace_of(model, *b)) {
            rows.extend(run.iter().enumerate().map(|(at, &item)| (document, item, at == 0)));
        }
    }
    let mut declarations = Page::of(context, "declarations", &rows, |(document, item, is_first)| {
        describe(describer, document, item, is_first)
    })?;
    if let Some(first) = declarations.entries.first_mut() {
        first.has_heading = true;
    }
    declarations.notes.extend(documents.first().filter(|_| is_file).and_then(|&id| switched_off(model.document(id))));
    Ok(Outline { declarations })
}
