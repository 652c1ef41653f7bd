//! From the text of a stack trace to today's source.
//!
//! A frame is found by its name, since names outlive edits and lines do not. `Shop.Orders.<>c.<Find>b__3_1(Int32 id)` is
//! a lambda with the parameter `id`, in a member `Find` of `Shop.Orders`. Where that leaves several candidates,
//! [`evidence`] weighs them. Only then is the line looked at: it is stale if the code that was found is no longer there.

mod anatomy;
mod candidates;
mod escapes;
mod evidence;
mod frames;
mod names;
mod parameters;
mod sections;

use std::rc::Rc;

use self::anatomy::Anatomy;
pub use self::anatomy::FunctionKind;
use self::candidates::{Candidate, NamedType, path_likeness, types_named};
use self::evidence::{Activity, Evidence};
use self::frames::Frame;
use self::names::Method;
use self::parameters::Fit;
use super::call_graph::Node;
use super::selector::is_in_source;
use super::{Declaration, frameworks};
use crate::base::{HashMap, HashSet, Name, Span, interrupt};
use crate::model::index::DocumentId;
use crate::model::{Bindings, Model, Owner, Symbol};
use crate::workspace::Snapshot;

/// No name has more segments, and one that had would take quadratic time.
const MOST_SEGMENTS: usize = 64;

/// One exception of a trace. An inner one follows the one that wraps it.
pub struct Thrown {
    pub depth: usize,
    /// Empty for frames that no exception heads.
    pub exception: String,
    pub message: String,
    /// Innermost first.
    pub frames: Vec<ResolvedFrame>,
}

pub struct ResolvedFrame {
    pub text: String,
    pub line: Option<u32>,
    /// More than 1 for a recursion.
    pub count: usize,
    /// `None` outside the solution.
    pub source: Option<FrameSource>,
}

pub struct FrameSource {
    pub holder: Node,
    /// Why the holder may be the wrong one.
    pub doubt: Option<Doubt>,
    pub document: DocumentId,
    pub span: Span,
    pub part: Option<Part>,
    pub is_part_proved: bool,
    pub line_state: LineState,
    /// The frame's own if it fits, else those that call the frame above, or throw the exception.
    pub lines: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// With the prefix of its method's name.
    Accessor(&'static str),
    /// Of the field or the property with this name.
    Initializer(Name),
    Function(FunctionKind),
    Markup,
}

pub enum Doubt {
    /// These could be meant as well.
    Rivals(Vec<Node>),
    /// No overload has the frame's parameters, or the lambda or local function is gone.
    Changed,
    OtherNamespace,
    /// The type has no member of the frame's name.
    NoMember,
    /// The name says nothing that we know, so the place is the frame's file and line.
    OnlyLine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineState {
    Absent,
    Fits,
    /// It lies in the right code, but the call is elsewhere, or the file is known to have changed.
    Doubtful,
    Stale,
}

struct Resolver<'a> {
    model: &'a Model,
    bindings: &'a Bindings,
    /// By the start of their units.
    anatomies: HashMap<(DocumentId, u32), Rc<Anatomy>>,
    /// The files in which some frame's line cannot be right. Their other lines are no evidence.
    stale_files: HashSet<&'a str>,
}

/// A frame, and what its name alone says.
struct Lookup<'a> {
    frame: Frame,
    count: usize,
    method: Method,
    candidates: Vec<Candidate<'a>>,
    doubt: Option<Doubt>,
}

/// Empty if the text has no frame.
pub fn resolve(snapshot: &Snapshot, text: &str) -> Vec<Thrown> {
    let (model, bindings) = (&snapshot.model, &snapshot.bindings);
    let mut resolver = Resolver { model, bindings, anatomies: HashMap::default(), stale_files: HashSet::default() };
    let sections = sections::sections_of(text);
    let mut lookups = Vec::new();
    for section in &sections {
        let runs = section.frames.chunk_by(|a, b| a == b);
        lookups.push(Vec::from_iter(runs.map(|run| resolver.look_up(&run[0], run.len()))));
    }
    let mut all = Vec::new();
    for (section, lookups) in sections.into_iter().zip(lookups) {
        let frames = resolver.choose_all(lookups, &section.exception);
        all.push(Thrown { depth: section.depth, exception: section.exception, message: section.message, frames });
    }
    if all.iter().all(|thrown| thrown.frames.is_empty()) { Vec::new() } else { all }
}

/// What .NET Framework and Mono print between an `await` and what it awaited.
fn is_plumbing(frame: &Frame) -> bool {
    ["System.Runtime.ExceptionServices.", "System.Runtime.CompilerServices."]
        .iter()
        .any(|it| frame.name.starts_with(it))
}

impl<'a> Resolver<'a> {
    fn look_up(&mut self, frame: &Frame, count: usize) -> Lookup<'a> {
        interrupt::check();
        let model = self.model;
        let mut segments = names::segments(frame);
        segments.truncate(MOST_SEGMENTS);
        let mut lookup =
            Lookup { frame: frame.clone(), count, method: Method::default(), candidates: Vec::new(), doubt: None };
        let mut types = types_named(model, &segments, false);
        let is_known = !types.is_empty();
        if !is_known {
            // Many a library has a type with the name of one of ours, so the file must be the same too.
            types = types_named(model, &segments, true);
            let is_in_file = |ty: &NamedType| {
                let mut paths = model.index.ty(ty.id).parts.iter().map(|part| &model.document(part.document).path);
                paths.any(|path| path_likeness(frame, path.as_str()) > 0)
            };
            types.retain(is_in_file);
            lookup.doubt = Some(Doubt::OtherNamespace);
        }
        types.retain(|ty| is_in_source(model, ty.id));
        for ty in &types {
            lookup.method = Method::read(&segments[ty.segments..], frame);
            lookup.candidates.extend(self.candidates(ty.id, &lookup.method));
        }
        if !lookup.candidates.is_empty() {
            self.narrow(&mut lookup);
        } else if let Some(ty) = types.first() {
            lookup.doubt = Some(Doubt::NoMember);
            let place = model.place(Symbol::Type(ty.id));
            let header = place.and_then(|place| self.bindings.unit_at(model, place.part.document, place.name_at));
            let whole_type = header.map(|unit| self.whole(Node::Symbol(Symbol::Type(ty.id)), unit));
            lookup.candidates.extend(self.at_line(frame, 1).or(whole_type));
        } else if !is_known {
            lookup.doubt = Some(Doubt::OnlyLine);
            lookup.candidates.extend(self.at_line(frame, 2));
        }
        lookup
    }

    /// Keeps the candidates that fit the frame's parameters and its path best.
    fn narrow(&mut self, lookup: &mut Lookup<'a>) {
        let model = self.model;
        let Lookup { frame, candidates, .. } = lookup;
        let rank = |it: &Candidate<'a>| (it.fit > Fit::Different, path_likeness(frame, it.path(model)), it.fit);
        let best = candidates.iter().map(rank).max();
        candidates.retain(|it| Some(rank(it)) == best);
        // Each framework, and each project that compiles the file, has a copy.
        let mut distinct: Vec<Candidate> = Vec::new();
        for candidate in candidates.drain(..) {
            let is_copy = |it: &&mut Candidate<'a>| {
                it.span == candidate.span
                    && it.path(model) == candidate.path(model)
                    && self.is_same_holder(it, &candidate)
            };
            match distinct.iter_mut().find(is_copy) {
                Some(first) => first.has_function_number |= candidate.has_function_number,
                None => distinct.push(candidate),
            }
        }
        let has_line = frame.location.as_ref().is_some_and(|location| location.line.is_some());
        if has_line && !distinct.iter().any(|it| it.has_line(model, frame)) {
            self.stale_files.extend(distinct.iter().map(|it| it.path(model)));
        }
        if distinct[0].fit == Fit::Different {
            lookup.doubt = Some(Doubt::Changed);
        }
        lookup.candidates = distinct;
    }

    fn is_same_holder(&self, a: &Candidate<'a>, b: &Candidate<'a>) -> bool {
        let model = self.model;
        let declaration = |symbol| Declaration::of(model, frameworks::under_main_framework(model, symbol));
        match (a.holder, b.holder) {
            _ if a.holder == b.holder => true,
            (Node::Symbol(a), Node::Symbol(b)) => declaration(a) == declaration(b),
            (Node::TopLevel(..), Node::TopLevel(..)) => a.path(model) == b.path(model),
            _ => false,
        }
    }

    /// Whatever is on the frame's line today, in the one file whose path ends most like the frame's.
    fn at_line(&mut self, frame: &Frame, least_likeness: usize) -> Option<Candidate<'a>> {
        let model = self.model;
        let line = frame.location.as_ref()?.line?;
        let likeness = |at: &usize| path_likeness(frame, model.documents[*at].path.as_str());
        let best = (0..model.documents.len()).rev().max_by_key(likeness).filter(|at| likeness(at) >= least_likeness)?;
        let document = DocumentId::new(best);
        let span = model.document(document).summary.text.line_span(line)?;
        let unit = self.bindings.unit_at(model, document, span.end.saturating_sub(1))?;
        let holder = match unit.owner {
            Owner::Member(id) => Node::Symbol(Symbol::Member(id)),
            Owner::Type(id) | Owner::Extension(id) => Node::Symbol(Symbol::Type(id)),
            Owner::Statements | Owner::Directive => Node::TopLevel(document, unit.span),
        };
        Some(self.whole(holder, unit))
    }

    /// From the outermost frame inward, since a caller tells which overload it calls.
    fn choose_all(&self, mut lookups: Vec<Lookup<'a>>, exception: &str) -> Vec<ResolvedFrame> {
        let mut frames = Vec::new();
        let mut below = None;
        while let Some(lookup) = lookups.pop() {
            let activity = match lookups.iter().rfind(|above| !is_plumbing(&above.frame)) {
                Some(above) => Activity::calling(&above.frame),
                None => Activity::throwing(exception),
            };
            let line = lookup.frame.location.as_ref().and_then(|location| location.line);
            let mut frame = ResolvedFrame { text: lookup.frame.text.clone(), line, count: lookup.count, source: None };
            if let Some((chosen, source)) = self.choose(lookup, &activity, below.as_ref()) {
                below = if source.doubt.is_none() { Some(chosen) } else { None };
                frame.source = Some(source);
            }
            frames.push(frame);
        }
        frames.reverse();
        frames
    }

    fn choose(
        &self,
        lookup: Lookup<'a>,
        activity: &Activity,
        below: Option<&Candidate<'a>>,
    ) -> Option<(Candidate<'a>, FrameSource)> {
        let model = self.model;
        let Lookup { frame, method, mut candidates, mut doubt, .. } = lookup;
        let mut evidence = vec![Evidence::empty(); candidates.len()];
        if candidates.len() > 1 {
            for (candidate, evidence) in candidates.iter().zip(&mut evidence) {
                *evidence = self.evidence(candidate, &method, activity, below);
                let is_trusted = !self.stale_files.contains(candidate.path(model));
                evidence.set(Evidence::LINE, is_trusted && candidate.has_line(model, &frame));
            }
        }
        let best = (0..candidates.len()).rev().max_by_key(|&at| evidence[at].weight())?;
        let chosen = candidates.remove(best);
        let for_chosen = evidence.remove(best);

        let mut is_part_proved = true;
        let mut rivals = Vec::new();
        for (rival, for_rival) in candidates.iter().zip(evidence) {
            // The name has proved the constructor, and a line may say which of its initializers ran.
            let is_other_piece = method.function.is_none() && chosen.holder == rival.holder;
            if for_chosen.rules_out(for_rival) || (is_other_piece && (for_chosen - for_rival).contains(Evidence::LINE))
            {
                continue;
            }
            is_part_proved = false;
            if !self.is_same_holder(&chosen, rival) && !rivals.contains(&rival.holder) {
                rivals.push(rival.holder);
            }
        }
        if doubt.is_none() && !rivals.is_empty() {
            doubt = Some(Doubt::Rivals(rivals));
        }
        let is_file_stale = self.stale_files.contains(chosen.path(model));
        let (line_state, lines) = chosen.judge_line(model, &frame, &chosen.sites(model, activity), is_file_stale);
        let Candidate { holder, span, part, unit, .. } = chosen;
        let document = unit.scope.document;
        Some((chosen, FrameSource { holder, doubt, document, span, part, is_part_proved, line_state, lines }))
    }
}
