//! Finds the statements that a question about flow means, and has [`flow`] analyse them.

use super::flow::region::{self, NoRegion};
use super::flow::{self, Flow};
use super::routines::Routine;
use super::{Scope, Selection};
use crate::base::{SourceText, Span};
use crate::lang::csharp;
use crate::model::Symbol;
use crate::model::index::DocumentId;
use crate::workspace::Snapshot;

/// In the file, from 1.
#[derive(Clone, Copy)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    fn span_in(self, text: &SourceText) -> Span {
        let end = text.as_str().len() as u32;
        let start = text.line_span(self.first).map_or(end, |line| line.start);
        Span::new(start, text.line_span(self.last).map_or(end, |line| line.end))
    }
}

/// A member or a local function, or else a scope of one file. `lines` choose within either.
pub struct FlowQuery<'a> {
    pub selected: Option<&'a Selection>,
    pub scope: &'a Scope,
    pub lines: Option<Lines>,
}

pub struct RegionFlow<'a> {
    pub routine: Routine<'a>,
    /// The statements that were analysed.
    pub region: Span,
    pub flow: Flow,
    /// The member has a syntax error, so the flow may be incomplete.
    pub is_partial: bool,
}

pub enum NoFlow<'a> {
    NotCSharp,
    NothingNamed,
    NoBody,
    /// With the bodies that are named.
    OutsideBody(Vec<Routine<'a>>),
    Ambiguous(Vec<Routine<'a>>),
    NoRegion(NoRegion),
    TooLarge,
}

pub fn region_flow<'a>(snapshot: &'a Snapshot, query: &FlowQuery) -> Result<RegionFlow<'a>, NoFlow<'a>> {
    let model = &snapshot.model;
    let routine = on_lines(snapshot, named_routines(snapshot, query)?, query.lines)?;
    let body = routine.unit.body(model);
    let root = body.tree.root();
    let local = query.selected.and_then(|selected| selected.local.as_ref());
    let wanted = match query.lines {
        Some(lines) => lines.span_in(&model.document(routine.document).summary.text),
        None => local.and_then(|local| region::of_local_function(root, local.at)).unwrap_or(routine.code),
    };
    let region = region::within(root, wanted).map_err(NoFlow::NoRegion)?;
    let flow = flow::analyze(&body, region).ok_or(NoFlow::TooLarge)?;
    Ok(RegionFlow { routine, region, flow, is_partial: body.tree.has_errors() })
}

fn named_routines<'a>(snapshot: &'a Snapshot, query: &FlowQuery) -> Result<Vec<Routine<'a>>, NoFlow<'a>> {
    let model = &snapshot.model;
    let code = query.scope.csharp(snapshot);
    let Some(selected) = query.selected else {
        if code.documents.is_empty() && !code.left_out.is_empty() {
            return Err(NoFlow::NotCSharp);
        }
        let files = code.documents.chunk_by(|a, b| model.document(*a).path == model.document(*b).path);
        if query.lines.is_none() || files.count() != 1 {
            return Err(NoFlow::NothingNamed);
        }
        let units = snapshot.bindings.units(model, code.documents[0]);
        return Ok(units.iter().filter_map(|unit| Routine::new(model, code.documents[0], unit)).collect());
    };
    let mut languages = selected.symbols.iter().filter_map(|&symbol| model.language_of(symbol));
    if languages.any(|language| *language.of_code() != csharp::LANGUAGE) {
        return Err(NoFlow::NotCSharp);
    }
    let routine_at = |document: DocumentId, at: u32| {
        if !code.documents.contains(&document) {
            return None;
        }
        Routine::new(model, document, snapshot.bindings.unit_at(model, document, at)?)
    };
    let members = selected.symbols.iter().filter(|symbol| matches!(symbol, Symbol::Member(_)));
    let places = members.filter_map(|&member| model.place(member));
    let mut routines: Vec<Routine> =
        places.filter_map(|place| routine_at(place.part.document, place.name_at)).collect();
    if let Some(local) = &selected.local {
        routines.extend(routine_at(local.document, local.at));
    }
    Ok(routines)
}

/// The one that the lines touch.
fn on_lines<'a>(
    snapshot: &Snapshot,
    mut routines: Vec<Routine<'a>>,
    lines: Option<Lines>,
) -> Result<Routine<'a>, NoFlow<'a>> {
    let model = &snapshot.model;
    if routines.is_empty() {
        return Err(NoFlow::NoBody);
    }
    routines.dedup_by_key(|routine| (&model.document(routine.document).path, routine.unit.span));
    let is_touched = |routine: &Routine| {
        let Some(lines) = lines else { return true };
        let wanted = lines.span_in(&model.document(routine.document).summary.text);
        wanted.start < routine.unit.span.end && routine.unit.span.start < wanted.end
    };
    let touched: Vec<Routine> = routines.iter().copied().filter(is_touched).collect();
    match touched[..] {
        [only] => Ok(only),
        [] => Err(NoFlow::OutsideBody(routines)),
        _ => Err(NoFlow::Ambiguous(touched)),
    }
}
