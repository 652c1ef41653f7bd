//! Chooses among the candidates of a frame, and judges its line.
//!
//! Two lambdas of one method differ in a trace only by a number and a line, and an edit outdates both. So each sign is
//! only evidence, and a choice is proved when two independent signs are for it and none is against it.

use bitflags::bitflags;

use super::candidates::{Candidate, path_likeness};
use super::frames::Frame;
use super::names::{self, Method};
use super::{LineState, Resolver};
use crate::base::{SourceText, Span};
use crate::decl::MemberKind;
use crate::ide::documentation_id::metadata_name;
use crate::ide::{Declaration, frameworks};
use crate::model::{Model, Symbol, Target, Use, UseKind};

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Evidence: u8 {
        /// The frame's line is one of its own.
        const LINE = 1;
        const FUNCTION_NUMBER = 1 << 1;
        const MEMBER_NUMBER = 1 << 2;
        /// It calls the frame above, or throws the exception.
        const CALLS = 1 << 3;
        /// The frame below calls it, or holds it.
        const IS_CALLED = 1 << 4;
    }
}

impl Evidence {
    /// In the order of the flags. Any edit above a lambda moves its line, and any new member its member's number, but only
    /// another lambda changes its own. Calls are lost where an optimized build has inlined a frame.
    pub fn weight(self) -> u32 {
        let weights = [4, 5, 2, 3, 3].into_iter().enumerate();
        weights.filter(|(bit, _)| self.bits() & (1 << bit) != 0).map(|(_, weight)| weight).sum()
    }

    pub fn rules_out(self, rival: Evidence) -> bool {
        let own = self - rival;
        // One edit can shift both numbers.
        let has_both_numbers = own.contains(Evidence::FUNCTION_NUMBER | Evidence::MEMBER_NUMBER);
        self.contains(rival) && own.bits().count_ones() - u32::from(has_both_numbers) >= 2
    }
}

/// What a frame was doing.
pub enum Activity {
    /// With the last name of the exception's type.
    Throwing(String),
    /// `ty` is set for a constructor.
    Calling {
        name: String,
        ty: Option<String>,
    },
    Unknown,
}

impl Activity {
    pub fn throwing(exception: &str) -> Activity {
        match names::bare(exception).rsplit(['.', '+']).next() {
            Some(name) if !name.is_empty() => Activity::Throwing(name.to_owned()),
            _ => Activity::Unknown,
        }
    }

    pub fn calling(callee: &Frame) -> Activity {
        let segments = names::segments(callee);
        let last_two = &segments[segments.len().saturating_sub(2)..];
        let method = Method::read(last_two, callee);
        let name = match &method.function {
            // An iterator runs where it is enumerated, and a lambda wherever its delegate has gone.
            _ if method.is_state_machine && callee.suffix.is_some() => return Activity::Unknown,
            Some(function) => function.name.clone().unwrap_or_default(),
            None => method.accessor().map_or(method.name.as_str(), |(_, name)| name).to_owned(),
        };
        if name.is_empty() {
            return Activity::Unknown;
        }
        let ty = if name == ".ctor" { Some(names::bare(names::type_name(last_two[0])).to_owned()) } else { None };
        Activity::Calling { name, ty }
    }
}

/// A place where a candidate does what its frame was doing.
pub struct Site {
    at: u32,
    /// No name stands for the call, and its line may be another: `Dispose` has that of a closing brace.
    is_implicit: bool,
}

impl<'a> Candidate<'a> {
    pub fn text(&self, model: &'a Model) -> &'a SourceText {
        &model.document(self.unit.scope.document).summary.text
    }

    pub fn path(&self, model: &'a Model) -> &'a str {
        model.document(self.unit.scope.document).path.as_str()
    }

    fn owns(&self, at: u32) -> bool {
        self.span.holds(at) && !self.anatomy.functions_within(self.span).any(|inner| inner.span.holds(at))
    }

    /// Whether code of its own could be on the frame's line.
    pub fn has_line(&self, model: &Model, frame: &Frame) -> bool {
        let Some(line) = frame.location.as_ref().and_then(|location| location.line) else { return false };
        let text = self.text(model);
        let code = text.line_span(line).unwrap_or_default().of(text.as_str()).trim();
        let is_inside = |span: Span| text.line_of(span.start) < line && line < text.line_of(span.end);
        path_likeness(frame, self.path(model)) > 0
            && (text.line_of(self.span.start)..=text.line_of(self.span.end)).contains(&line)
            && !code.is_empty()
            && !code.starts_with("//")
            && !self.anatomy.functions_within(self.span).any(|inner| is_inside(inner.span))
    }

    pub fn sites(&self, model: &Model, activity: &Activity) -> Vec<Site> {
        let mut sites = Vec::new();
        match activity {
            Activity::Throwing(exception) => {
                for throw in &self.anatomy.throws {
                    let mut words =
                        throw.of(self.text(model).as_str()).split(|c: char| !c.is_alphanumeric() && c != '_');
                    if words.any(|word| word == exception) {
                        sites.push(Site { at: throw.start, is_implicit: false });
                    }
                }
            }
            Activity::Calling { name, ty } => {
                for found in self.unit.uses(model).iter().filter(|found| is_call_of(model, found, name, ty.as_deref()))
                {
                    sites.push(Site { at: found.at, is_implicit: found.kind == UseKind::Implicit });
                }
            }
            Activity::Unknown => {}
        }
        sites.retain(|site| self.owns(site.at));
        sites
    }

    /// What has become of the frame's line, and the lines of today that it stands for.
    pub fn judge_line(
        &self,
        model: &Model,
        frame: &Frame,
        sites: &[Site],
        is_file_stale: bool,
    ) -> (LineState, Vec<u32>) {
        let text = self.text(model);
        let mut site_lines: Vec<u32> = sites.iter().map(|site| text.line_of(site.at)).collect();
        site_lines.dedup();
        let Some(line) = frame.location.as_ref().and_then(|location| location.line) else {
            return (LineState::Absent, site_lines);
        };
        if !self.has_line(model, frame) {
            return (LineState::Stale, site_lines);
        }
        let is_on_line = |at: u32| {
            let start = self.anatomy.statement_start(at).unwrap_or(0).max(self.span.start);
            (text.line_of(start)..=text.line_of(at)).contains(&line)
        };
        if sites.iter().any(|site| is_on_line(site.at)) {
            return (LineState::Fits, vec![line]);
        }
        // A task may be awaited, and an exception thrown again, far from where it was made.
        let code = text.line_span(line).unwrap_or_default().of(text.as_str());
        let is_elsewhere =
            sites.iter().any(|site| !site.is_implicit) && !code.contains("await") && !code.contains("throw");
        match (is_file_stale, is_elsewhere) {
            (true, true) => (LineState::Stale, site_lines),
            (false, false) => (LineState::Fits, vec![line]),
            _ => (LineState::Doubtful, site_lines),
        }
    }
}

/// By name, since the frame above may be an override of what is called.
fn is_call_of(model: &Model, found: &Use, name: &str, ty: Option<&str>) -> bool {
    if matches!(found.kind, UseKind::Type | UseKind::Doc | UseKind::Declaration) {
        return false;
    }
    let Target::Symbol(Symbol::Member(id)) = found.target else { return found.name == ty.unwrap_or(name) };
    match model.member_kind(id) {
        MemberKind::Constructor => ty.is_some_and(|ty| model.index.ty(id.owner).name == ty),
        MemberKind::Field | MemberKind::EnumMember => false,
        MemberKind::Indexer | MemberKind::Operator | MemberKind::Conversion => {
            metadata_name(model.member_decl(id)) == name
        }
        _ => model.member_name(id) == name,
    }
}

impl<'a> Resolver<'a> {
    /// All but the line's. `below` is the frame that called it, if that is known for sure.
    pub(super) fn evidence(
        &self,
        candidate: &Candidate<'a>,
        method: &Method,
        activity: &Activity,
        below: Option<&Candidate<'a>>,
    ) -> Evidence {
        let model = self.model;
        let member = candidate.holder.symbol().and_then(Symbol::member);
        let mut evidence = Evidence::empty();
        evidence.set(Evidence::FUNCTION_NUMBER, candidate.has_function_number);
        evidence.set(Evidence::CALLS, !candidate.sites(model, activity).is_empty());
        if let (Some(member), Some(number)) = (member, method.number) {
            evidence.set(Evidence::MEMBER_NUMBER, self.member_number(member) == number);
        }
        if let Some(below) = below {
            let declaration = |id| Declaration::of(model, frameworks::under_main_framework(model, Symbol::Member(id)));
            let is_call = |found: &Use| {
                let called = found.target.member().zip(member);
                let is_it = |(called, own)| {
                    model.member_name(called) == model.member_name(own) && declaration(called) == declaration(own)
                };
                called.is_some_and(is_it) && below.owns(found.at)
            };
            // Where the member was inlined, its caller stands right below its lambda.
            let holds_it = method.function.is_some() && below.holder == candidate.holder;
            let is_called = holds_it || below.unit.uses(model).iter().any(is_call);
            evidence.set(Evidence::IS_CALLED, is_called);
        }
        evidence
    }
}
