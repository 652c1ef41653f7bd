//! `analyze_flow`: from its arguments to a member and a region of it.

mod report;

use self::report::FlowReport;
use super::bodies::Located;
use crate::base::{SourceText, Span};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::flow;
use crate::ide::flow::region::{self, NoRegion};
use crate::ide::position::Found;
use crate::ide::selector;
use crate::lang::csharp;
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::navigate::select::select;
use crate::tools::scope;

type Lines = Option<(u32, u32)>;

fn lines(context: &Context) -> Result<Lines, Error> {
    let line = |name| context.arguments.count(name).map(|line| line as u32);
    match (line("startLine"), line("endLine")) {
        (None, None) => Ok(None),
        (Some(start), end) if start > 0 && end.is_none_or(|end| start <= end) => {
            Ok(Some((start, end.unwrap_or(start))))
        }
        _ => Err(Error::invalid("the lines are not a range", "pass startLine from 1, and endLine no smaller")),
    }
}

fn span_of(text: &SourceText, (start, end): (u32, u32)) -> Span {
    let last = text.as_str().len() as u32;
    Span::new(text.line_span(start).map_or(last, |it| it.start), text.line_span(end).map_or(last, |it| it.end))
}

/// The one body that the arguments name, and where the local function's name is if they name one.
fn chosen<'a>(context: &mut Context<'a>, lines: Lines) -> Result<(Located<'a>, Option<u32>), Halt> {
    let (model, bindings) = (context.model(), &context.view.snapshot.bindings);
    let documents = scope::csharp_documents(context)?;
    let symbol = context.arguments.given("symbol");
    let found = symbol.map(|symbol| select(context, symbol)).transpose()?;
    let is_foreign = |found: &Found| {
        found.symbols.iter().filter_map(|&symbol| model.language_of(symbol)).any(|it| *it != csharp::LANGUAGE)
    };
    if found.as_ref().map_or(documents.is_empty() && context.left_out.is_some(), is_foreign) {
        return Err(Error::invalid("analyze_flow reads only C#", "name C# code").into());
    }
    let local = found.as_ref().and_then(|found| found.local.as_ref());
    let units: Vec<_> = match &found {
        Some(found) => {
            let members = found.symbols.iter().filter(|symbol| matches!(symbol, Symbol::Member(_)));
            let places = members.filter_map(|&member| model.place(member)).map(|it| (it.part.document, it.name_at));
            let places = places.chain(local.map(|it| (it.document, it.at))).filter(|it| documents.contains(&it.0));
            places.filter_map(|(document, at)| Some((document, bindings.unit_at(model, document, at)?))).collect()
        }
        None if lines.is_some()
            && documents.chunk_by(|a, b| model.document(*a).path == model.document(*b).path).count() == 1 =>
        {
            bindings.units(model, documents[0]).iter().map(|unit| (documents[0], unit)).collect()
        }
        None => return Err(Error::invalid("no code is named", "pass symbol, or a file's path with startLine").into()),
    };
    let mut bodies = Vec::from_iter(units.into_iter().filter_map(|(it, unit)| Located::new(model, it, unit)));
    bodies.dedup_by_key(|body| (&model.document(body.document).path, body.unit.span));
    let briefs =
        |bodies: &[Located]| String::from_iter(bodies.iter().map(|it| format!("\n{}", it.brief(context.describer()))));
    let is_on_lines = |body: &Located| {
        let wanted = lines.map_or(body.unit.span, |lines| span_of(&model.document(body.document).summary.text, lines));
        wanted.start < body.unit.span.end && body.unit.span.start < wanted.end
    };
    let error = match Vec::from_iter(bodies.iter().copied().filter(is_on_lines))[..] {
        [body] => return Ok((body, local.map(|local| local.at))),
        [] if bodies.is_empty() => {
            let name = symbol.map_or("the file", selector::last_word);
            Error::invalid(format!("{name} has no body"), "pass a method, constructor or property that has code")
        }
        [] => {
            let known = if symbol.is_some() { briefs(&bodies) } else { String::new() };
            Error::invalid(format!("the lines are outside the body{known}"), "count lines from the start of the file")
        }
        ref several => Error::new(
            ErrorCode::Ambiguous,
            format!("{} bodies match:{}", several.len(), briefs(&several[..several.len().min(20)])),
            "pass one of these as symbol, or lines within one",
        ),
    };
    Err(error.into())
}

pub fn analyze(context: &mut Context) -> Result<FlowReport, Halt> {
    let lines = lines(context)?;
    let (model, (located, local)) = (context.model(), chosen(context, lines)?);
    let body = located.unit.body(model);
    let (root, text) = (body.tree.root(), &model.document(located.document).summary.text);
    let whole = local.and_then(|at| region::of_local_function(root, at)).unwrap_or(located.code);
    let region =
        region::within(root, lines.map_or(whole, |lines| span_of(text, lines))).map_err(|reason| match reason {
            NoRegion::Empty => Error::invalid("the lines hold no whole statement", "widen startLine and endLine"),
            NoRegion::Scattered => Error::invalid(
                "the statements are not all in one block",
                "pass startLine and endLine within one block, or around whole statements",
            ),
        })?;
    let too_large = || Error::new(ErrorCode::TooLarge, "the member is too large or nested too deeply", "split it up");
    let flow = flow::analyze(&body, region).ok_or_else(too_large)?;
    Ok(FlowReport::new(&body, located.brief(context.describer()), region, &flow))
}
