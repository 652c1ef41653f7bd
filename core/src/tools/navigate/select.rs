//! Reads a `symbol` argument.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, ErrorCode};
use crate::ide::position::{self, Found};
use crate::ide::search::{self, Query};
use crate::ide::selector::{self, BriefLine};
use crate::ide::{self, Describer};
use crate::model::Symbol;
use crate::tools::arguments::filled;
use crate::tools::browse::switched_off;
use crate::tools::call::Context;

const AMBIGUOUS_SHOWN: usize = 20;
const NEAR_SHOWN: usize = 8;

/// Name, Type.Member, Type.Method(int), a doc id, a brief line or path:line:word.
#[derive(Deserialize, JsonSchema)]
pub struct Selector(String);

impl Selector {
    pub fn text(&self) -> Result<&str, Error> {
        filled("symbol", &self.0)
    }
}

pub fn select(context: &Context, selector: &str) -> Result<Found, Error> {
    let (text, describer) = (without_comment(selector), context.describer());
    if text.is_empty() {
        return Err(Error::invalid("symbol is empty", "pass a name such as Type.Member"));
    }
    let brief = BriefLine::parse(text);
    if let Some(found) = brief.is_none().then(|| at_position(context, text)).flatten() {
        return found;
    }
    let mut matches = selector::resolve(describer, text);
    if matches.len() > 1 {
        let cause = format!("{text} has {} matches:{}", matches.len(), choices(describer, &matches, AMBIGUOUS_SHOWN));
        return Err(Error::new(ErrorCode::Ambiguous, cause, "pass one of these selectors"));
    }
    match matches.pop() {
        Some(symbols) => Ok(Found { symbols, ..Found::default() }),
        None => brief.and_then(|brief| local(context, &brief)).ok_or_else(|| not_found(context, text)),
    }
}

fn local(context: &Context, brief: &BriefLine) -> Option<Found> {
    let head = brief.signature.split(" = ").next()?;
    // A local function's name stands before its parameters, and a variable's comes last.
    let name = selector::last_word(if head.ends_with(')') { head } else { head.rsplit(' ').next()? });
    at_position(context, &format!("{}:{}:{name}", brief.path, brief.line?))?.ok().filter(|found| found.local.is_some())
}

/// One line a match: its selector, and what it is.
fn choices(describer: Describer, matches: &[Vec<Symbol>], most: usize) -> String {
    let line = |group: &Vec<Symbol>| {
        let brief = describer.brief(*group.first()?);
        Some(format!("\n{}  // {} {}", selector::spell(describer, group), brief.kind, brief.path).trim_end().to_owned())
    };
    let rest =
        (matches.len() > most).then(|| format!("\n... [truncated: showing {most} of {} matches]", matches.len()));
    matches.iter().take(most).filter_map(line).chain(rest).collect()
}

fn not_found(context: &Context, text: &str) -> Error {
    let (model, describer) = (context.model(), context.describer());
    if [".cs", ".fs", ".fsi"].iter().any(|extension| text.ends_with(extension)) {
        let next = "pass path:line:word, or call get_outline";
        return Error::new(ErrorCode::NotFound, format!("{text} is a path, not a symbol"), next);
    }
    let name = BriefLine::parse(text).map_or(text, |brief| brief.signature.split([':', '{', '=']).next().unwrap_or(""));
    let word = selector::last_word(name);
    let types = ide::distinct_types(model, ide::declared_types(model));
    let near = |text| Query::new(text).search(model, &types, &[], |symbol| !search::is_constructor(model, symbol));
    let near = Some(near(name)).filter(|found| !found.is_empty() || name == word).unwrap_or_else(|| near(word));
    let mut lines = vec![format!("no symbol matches {text}")];
    lines.extend((!near.is_empty()).then(|| "candidates :".to_owned()));
    lines.extend(near.iter().take(NEAR_SHOWN).map(|&(_, symbol)| describer.brief(symbol).to_string()));
    lines.extend(switched_off(context, word).into_iter().chain(context.not_indexed()));
    let next = if near.is_empty() { "search with find_symbol" } else { "pass a candidate, or search with find_symbol" };
    Error::new(ErrorCode::NotFound, lines.join("\n"), next)
}

fn split_position(selector: &str) -> Option<(&str, u32, &str)> {
    let mut parts = selector.rsplitn(3, ':').map(str::trim);
    let (last, line) = (parts.next()?, parts.next()?.trim_start_matches('L').parse().ok()?);
    Some((parts.next()?, line, last))
}

pub fn is_position(selector: &str) -> bool {
    let text = without_comment(selector);
    BriefLine::parse(text).is_none() && split_position(text).is_some()
}

/// The line of an `ambiguous` error may come back with its comment.
pub fn without_comment(selector: &str) -> &str {
    selector.split("  // ").next().unwrap_or(selector).trim()
}

/// `None` if the selector is not `path:line:col` or `path:line:word`.
fn at_position(context: &Context, selector: &str) -> Option<Result<Found, Error>> {
    let (model, bindings) = (context.model(), &context.view.snapshot.bindings);
    let (path, line, last) = split_position(selector)?;
    let missing = |cause: String, next: &str| Some(Err(Error::new(ErrorCode::NotFound, cause, next)));
    let documents = position::documents_at(model, &context.view.base.join(path));
    let Some(&first) = documents.first() else {
        return missing(
            format!("{path} is not a source file that any project compiles"),
            "use a path from an earlier answer",
        );
    };
    let text = &model.document(first).summary.text;
    let Some(span) = text.line_span(line) else {
        return missing(format!("{path} has no line {line}"), "use a position from a fresh answer");
    };
    let offsets = match last.parse() {
        Ok(column) => Vec::from_iter(text.offset(line, column)),
        Err(_) => position::words_on_line(model, first, span, last),
    };
    let found: Vec<Found> =
        offsets.into_iter().take(16).map(|offset| position::find(model, bindings, &documents, offset)).collect();
    let is_uncertain = found.iter().any(|found| found.is_uncertain);
    match found.into_iter().find(|found| !found.symbols.is_empty() || found.local.is_some()) {
        Some(mut found) => {
            found.symbols.iter_mut().for_each(|symbol| *symbol = model.as_written(*symbol));
            found.symbols.dedup();
            Some(Ok(found))
        }
        None if is_uncertain => missing(
            format!("the name at {selector} does not bind to anything known"),
            "sharpscope doctor lists missing packages; try the name itself",
        ),
        None => missing(
            format!("no symbol stands at {selector}, in: {}", span.of(text.as_str()).trim()),
            "point at an identifier, as in path:line:word",
        ),
    }
}
