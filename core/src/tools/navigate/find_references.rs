//! `find_references`.

use std::fmt::{self, Write};
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{HashSet, SourceText, counted};
use crate::error::{Error, Halt};
use crate::ide::conventions::Application;
use crate::ide::references::{Holder, ReferenceOptions, Usage};
use crate::ide::{self, Brief, Describer, Selection};
use crate::model::UseKind;
use crate::tools::arguments::{items, one_of};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page, Pager};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, cut};
use crate::tools::selector::Selector;
use crate::tools::{consult, notes, scope};

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "find_references", run).paged()
}

/// Finds every use of a symbol as the compiler binds it; ? marks one that is only possible. Use it before a change.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// Add uses of what it overrides or implements, and the reverse. Default true.
    related: Option<bool>,
    /// type, call, new, read, write, doc, other, implicit. Default: all.
    #[serde(default)]
    kinds: Vec<String>,
    /// Only uses under this file or folder.
    path: Option<String>,
    /// Lines to show around each use. Default 0.
    context_lines: Option<u32>,
    /// Mark calls through a registration.
    injection: Option<bool>,
}

const KINDS: [(&str, UseKind); 8] = [
    ("type", UseKind::Type),
    ("call", UseKind::Call),
    ("new", UseKind::New),
    ("read", UseKind::Read),
    ("write", UseKind::Write),
    ("doc", UseKind::Doc),
    ("other", UseKind::Other),
    ("implicit", UseKind::Implicit),
];
const LINE_CHARS: usize = 200;
/// A longer answer is written out again for each call.
const MOST_KEPT_USES: usize = 5_000;
const MOST_CONTEXT_LINES: u32 = 50;

fn run(context: &mut Context, arguments: Arguments) -> Result<Arc<References>, Halt> {
    let question = (context.tool, context.arguments.clone(), context.view.base.clone(), context.page_chars());
    if let Some(answer) = context.snapshot().answers.get(&question) {
        return Ok(answer);
    }
    let kinds = items(&arguments.kinds).map(|word| one_of("kinds", word, &KINDS));
    let options = ReferenceOptions {
        includes_related: arguments.related.unwrap_or(true),
        marks_injected: arguments.injection.unwrap_or(false),
        kinds: &kinds.collect::<Result<Vec<_>, Error>>()?,
        under: scope::subtree(context, &arguments.path)?,
        server: consult::server(context),
    };
    let selected = arguments.symbol.select(context)?;
    let assets = context.assets(Some(&selected.symbols))?;

    let found = ide::references(&Application::new(context.snapshot(), &assets), &selected, &options);

    let describer = context.describer();
    let around = arguments.context_lines.unwrap_or(0).min(MOST_CONTEXT_LINES);
    let indices = Vec::from_iter(0..found.uses.count());
    let mut uses = Page::new(context, "uses", &indices, |&at| UseLine::new(describer, &found.uses.get(at), around))?;
    let proved = found.uses.proved();
    // These replace the usual note on what is not indexed, which the line of counts has.
    uses.notes = found.notes.clone();
    uses.notes.extend(notes::unread_assets(&context.view.base, &assets));
    uses.notes.extend(notes::outdated(context.snapshot()));
    let answer = Arc::new(References {
        symbols: briefs(describer, &selected),
        proved,
        possible: found.uses.count() - proved,
        files: found.uses.files(),
        not_searched: notes::counts(found.not_searched),
        uses,
        text: OnceLock::new(),
    });
    // Folders, assets and the language server are no part of a snapshot.
    let is_of_snapshot = options.under.is_none() && !assets.has_looked && !found.has_consulted;
    if is_of_snapshot && around == 0 && answer.uses.entries.len() <= MOST_KEPT_USES {
        context.snapshot().answers.put(question, answer.clone());
    }
    Ok(answer)
}

fn briefs(describer: Describer, selected: &Selection) -> Vec<Brief> {
    let mut briefs: Vec<Brief> = selected.symbols.iter().map(|&symbol| describer.brief(symbol)).collect();
    // Each project that compiles a file has its own symbol for the same declaration.
    let mut shown = HashSet::default();
    briefs.retain(|brief| shown.insert(brief.to_string()));
    if let Some(local) = &selected.local {
        briefs.push(describer.local_brief(local, selected.ty.as_deref()));
    }
    briefs
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct References {
    symbols: Vec<Brief>,
    proved: usize,
    possible: usize,
    files: usize,
    /// What could hold further uses.
    not_searched: Vec<String>,
    uses: Page<UseLine>,
    #[serde(skip)]
    text: OnceLock<Vec<String>>,
}

impl Output for Arc<References> {
    fn blocks(&self) -> Vec<String> {
        self.text.get_or_init(|| self.write()).clone()
    }
}

impl References {
    fn write(&self) -> Vec<String> {
        let mut header = String::new();
        for symbol in &self.symbols {
            header += &format!("{symbol}\n");
        }
        header += &format!("{} proved, {} possible, {}", self.proved, self.possible, counted(self.files, "file"));
        if !self.not_searched.is_empty() {
            header += &format!("; not searched: {}", self.not_searched.join(", "));
        }
        let mut blocks = vec![header];
        for file in self.uses.entries.chunk_by(|a, b| a.path == b.path) {
            let mut block = file[0].path.clone();
            for line in file {
                write!(block, "\n{line}").ok();
            }
            blocks.push(block);
        }
        blocks.extend(self.uses.closing_blocks());
        blocks
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct UseLine {
    path: String,
    line: u32,
    column: u32,
    /// False for a use that is only possible.
    proved: bool,
    kind: &'static str,
    /// The member or type that holds it.
    within: String,
    /// The related symbol that it is a use of, if not the one asked for.
    via: Option<String>,
    /// The frameworks under which it is a use, unless those are all that its project has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    frameworks: Option<Vec<&'static str>>,
    /// The convention by which a framework makes the use, where no compiler sees one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    convention: Option<&'static str>,
    text: String,
    /// The lines around it, each with its number.
    context: Vec<(u32, String)>,
}

impl UseLine {
    fn new(describer: Describer, usage: &Usage, around: u32) -> UseLine {
        let (line, column) = usage.text.position(usage.at);
        let within = match usage.holder {
            Holder::Declaration(symbol) => ide::short_name(describer.model, symbol),
            Holder::TopLevel => "(top level)".to_owned(),
            Holder::File | Holder::Asset => "(file)".to_owned(),
            Holder::SwitchedOff => "(switched off)".to_owned(),
            Holder::Markup => "(markup)".to_owned(),
        };
        UseLine {
            path: usage.path.relative_to(describer.base),
            line,
            column,
            proved: usage.is_proved,
            kind: KINDS.iter().find(|(_, kind)| *kind == usage.kind).map_or("other", |(word, _)| word),
            within,
            via: usage.via.map(|symbol| ide::short_name(describer.model, symbol)),
            frameworks: if usage.frameworks.is_empty() { None } else { Some(usage.frameworks.clone()) },
            convention: usage.convention,
            text: cut(usage.text.line_at(usage.at).trim().to_owned(), LINE_CHARS),
            context: lines_around(usage.text, line, around),
        }
    }
}

fn text_of_line(text: &SourceText, line: u32) -> Option<&str> {
    Some(text.line_span(line)?.of(text.as_str()))
}

fn lines_around(text: &SourceText, line: u32, around: u32) -> Vec<(u32, String)> {
    if around == 0 {
        return Vec::new();
    }
    let numbered = |number| Some((number, cut(text_of_line(text, number)?.trim_end().to_owned(), LINE_CHARS)));
    (line.saturating_sub(around)..=line + around).filter_map(numbered).collect()
}

impl Entry for UseLine {}

impl fmt::Display for UseLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let UseLine { line, column, kind, within, text, .. } = self;
        let doubt = if self.proved { "" } else { "?" };
        write!(f, "  L{line}:{column}{doubt} {kind} {within}")?;
        if let Some(via) = &self.via {
            write!(f, " (via {via})")?;
        }
        if let Some(convention) = self.convention {
            write!(f, " (by {convention})")?;
        }
        write!(f, "{}: {text}", ide::frameworks::only_under(self.frameworks.as_deref().unwrap_or_default()))?;
        for (number, text) in &self.context {
            write!(f, "\n    {number}| {text}")?;
        }
        Ok(())
    }
}
