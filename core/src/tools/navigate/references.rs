//! `find_references`.

use std::fmt;

use memchr::memmem::Finder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::select::{Selector, select};
use crate::base::{FilePath, HashSet, SourceText, counted};
use crate::error::{Error, Halt};
use crate::ide::references::{self, Reference, Search};
use crate::ide::{self, Brief, mentions};
use crate::model::{Owner, Symbol, UseKind};
use crate::project::ProblemKind;
use crate::tools::arguments::{given, one_of};
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, cut};

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "find_references", run).paged()
}

/// Finds every use of a symbol as the compiler binds it; ? marks one that is only possible. Use it before changing or
/// removing anything.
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
const MOST_CONTEXT_LINES: u32 = 50;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct UseLine {
    path: String,
    line: u32,
    column: u32,
    /// False for a use that is only possible.
    proved: bool,
    kind: String,
    /// The member or type that holds it.
    within: String,
    /// The related symbol that it is a use of, if not the one asked for.
    via: Option<String>,
    text: String,
    /// The lines around it, each with its number.
    context: Vec<(u32, String)>,
}

impl Entry for UseLine {}

impl fmt::Display for UseLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let UseLine { line, column, kind, within, text, .. } = self;
        write!(f, "  L{line}:{column}{} {kind} {within}", if self.proved { "" } else { "?" })?;
        self.via.iter().try_for_each(|via| write!(f, " (via {via})"))?;
        write!(f, ": {text}")?;
        self.context.iter().try_for_each(|(number, text)| write!(f, "\n    {number}| {text}"))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct References {
    symbols: Vec<Brief>,
    proved: usize,
    possible: usize,
    files: usize,
    /// What could hold further uses.
    not_searched: Vec<String>,
    uses: Page<UseLine>,
}

impl Output for References {
    fn blocks(&self) -> Vec<String> {
        let mut counts = format!("{} proved, {} possible, {}", self.proved, self.possible, counted(self.files, "file"));
        counts.extend(
            (!self.not_searched.is_empty()).then(|| format!("; not searched: {}", self.not_searched.join(", "))),
        );
        let header = self.symbols.iter().map(Brief::to_string).chain([counts]).collect::<Vec<_>>().join("\n");
        let files = self.uses.entries.chunk_by(|a, b| a.path == b.path);
        let files =
            files.map(|uses| uses.iter().fold(uses[0].path.clone(), |block, line| block + "\n" + &line.to_string()));
        std::iter::once(header).chain(files).chain(self.uses.closing_blocks()).collect()
    }
}

/// A use in C# or in markup.
#[derive(Clone, Copy)]
struct Hit<'a> {
    path: &'a FilePath,
    text: &'a SourceText,
    at: u32,
    in_code: Option<Reference>,
}

impl Hit<'_> {
    fn kind(&self) -> UseKind {
        self.in_code.map_or(UseKind::Other, |reference| reference.kind)
    }

    fn is_proved(&self) -> bool {
        self.in_code.is_some_and(|reference| reference.is_proved)
    }
}

fn kinds(given: &[String]) -> Result<Vec<UseKind>, Error> {
    given.iter().flat_map(|list| list.split(',')).map(|word| one_of("kinds", word, &KINDS)).collect()
}

/// Markup is compiled by generators that we do not run, so a word there is a possible use.
fn in_markup<'a>(context: &Context<'a>, symbols: &[Symbol]) -> Vec<Hit<'a>> {
    let (snapshot, model) = (&context.view.snapshot, context.model());
    let mut hits = Vec::new();
    for &symbol in symbols.iter().filter(|_| !snapshot.markup.is_empty()) {
        let owner = match symbol {
            Symbol::Namespace(_) => None,
            Symbol::Type(id) => Some(id),
            Symbol::Member(id) => Some(id.owner),
        };
        let sees = |project: usize| {
            owner.is_none_or(|id| model.index.assemblies[project].sees[model.index.ty(id).assembly.index()])
        };
        // XAML drops this suffix, as attributes drop theirs.
        let names = references::names_of(model, symbol)
            .into_iter()
            .flat_map(|name| [Some(name.as_str()), name.as_str().strip_suffix("Extension")]);
        for finder in names.flatten().filter(|name| !name.is_empty()).map(Finder::new) {
            for file in snapshot.markup.iter().filter(|file| sees(file.project)) {
                hits.extend(mentions::whole_words(file.text.as_str(), &finder).map(|at| Hit {
                    path: &file.path,
                    text: &file.text,
                    at,
                    in_code: None,
                }));
            }
        }
    }
    hits
}

fn run(context: &mut Context, arguments: Arguments) -> Result<References, Halt> {
    let kinds = kinds(&arguments.kinds)?;
    let under = given(&arguments.path).map(|path| context.find_path("path", path)).transpose()?;
    let is_wanted =
        |path: &FilePath| under.as_ref().is_none_or(|under| path.is_within(&under.path) || path.is_within(&under.real));
    let (model, describer, selected) =
        (context.model(), context.describer(), select(context, arguments.symbol.text()?)?);
    let mut symbols = selected.symbols.clone();
    for &symbol in selected.symbols.iter().filter(|_| arguments.related.unwrap_or(true)) {
        if let Symbol::Member(member) = symbol {
            symbols.extend(
                references::related(model, member)
                    .into_iter()
                    .map(Symbol::Member)
                    .filter(|other| !selected.symbols.contains(other)),
            );
        }
    }
    let search = Search { model, bindings: &context.view.snapshot.bindings };
    let mut found = match &selected.local {
        Some(local) => search.local_references(local),
        None => search.references(&symbols, |document| is_wanted(&document.path)),
    };
    let notes = consult::settle(context, &symbols, selected.local.as_ref(), &|it| is_wanted(&it.path), &mut found);
    let in_code = found.into_iter().map(|reference| {
        let document = model.document(reference.document);
        Hit { path: &document.path, text: &document.summary.text, at: reference.at, in_code: Some(reference) }
    });
    let mut hits: Vec<Hit> = in_code.chain(in_markup(context, &symbols)).collect();
    hits.retain(|hit| is_wanted(hit.path) && (kinds.is_empty() || kinds.contains(&hit.kind())));
    hits.sort_by_key(|hit| (hit.path, hit.at));
    hits.dedup_by_key(|hit| (hit.path, hit.at));

    let around = arguments.context_lines.unwrap_or(0).min(MOST_CONTEXT_LINES);
    let mut uses = Page::of(context, "uses", &hits, |hit| {
        let (line, column) = hit.text.position(hit.at);
        let text_of = |line| hit.text.line_span(line).map(|span| span.of(hit.text.as_str()));
        let lines = (line.saturating_sub(around)..=line + around).filter(|_| around > 0);
        UseLine {
            path: hit.path.relative_to(describer.base),
            line,
            column,
            proved: hit.is_proved(),
            kind: KINDS.iter().find(|(_, kind)| *kind == hit.kind()).map_or("other", |(name, _)| name).to_owned(),
            within: match hit.in_code.map(|reference| reference.owner) {
                None => "(markup)".to_owned(),
                Some(None) => "(switched off)".to_owned(),
                Some(Some(Owner::Directive)) => "(file)".to_owned(),
                Some(Some(Owner::Statements)) => "(top level)".to_owned(),
                Some(Some(Owner::Member(id))) => ide::short_name(model, Symbol::Member(id)),
                Some(Some(Owner::Type(id) | Owner::Extension(id))) => ide::short_name(model, Symbol::Type(id)),
            },
            via: hit
                .in_code
                .and_then(|r| r.symbol)
                .filter(|symbol| !selected.symbols.contains(symbol))
                .map(|symbol| ide::short_name(model, symbol)),
            text: cut(text_of(line).unwrap_or("").trim().to_owned(), LINE_CHARS),
            context: lines
                .filter_map(|line| Some((line, cut(text_of(line)?.trim_end().to_owned(), LINE_CHARS))))
                .collect(),
        }
    })?;
    // The line of counts says what is not indexed.
    uses.notes = notes;
    let mut shown = HashSet::default();
    let briefs =
        selected.symbols.iter().map(|&symbol| describer.brief(symbol)).filter(|brief| shown.insert(brief.to_string()));
    let proved = hits.iter().filter(|hit| hit.is_proved()).count();
    Ok(References {
        symbols: briefs
            .chain(selected.local.iter().map(|local| describer.local_brief(local, selected.ty.as_deref())))
            .collect(),
        proved,
        possible: hits.len() - proved,
        files: hits.chunk_by(|a, b| a.path == b.path).count(),
        not_searched: context.count_problems(&[
            ProblemKind::ProjectFailed,
            ProblemKind::ProjectSkipped,
            ProblemKind::FileSkipped,
        ]),
        uses,
    })
}
