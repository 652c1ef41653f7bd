//! Follows an exception from a member through its callers, to where it is caught or gets away.

use std::rc::Rc;

use indexmap::IndexSet;

use super::graph::{Code, Edge, Graph, has_accessors, may_answer};
use super::route::Outcome;
use super::sketch::{Callee, FunctionKind};
use super::{Ending, EndingKind, Flight};
use crate::base::{HashMap, Name, interrupt};
use crate::decl::MemberKind;
use crate::ide::call_graph;
use crate::ide::conventions::Application;
use crate::model::index::DocumentId;
use crate::model::{MemberId, Symbol};

/// Each takes a search for references.
const MOST_SEARCHES: usize = 300;

#[derive(Default)]
struct Callers {
    edges: Vec<Edge>,
    /// Where it is made a delegate of, or is named in code that we cannot follow.
    handed_on: Vec<(DocumentId, u32)>,
}

pub struct Ascent<'a> {
    app: &'a Application<'a>,
    callers: HashMap<Code, Rc<Callers>>,
    searches: usize,
}

impl<'a> Ascent<'a> {
    pub fn new(app: &'a Application<'a>) -> Ascent<'a> {
        Ascent { app, callers: HashMap::default(), searches: 0 }
    }

    /// Nearest first.
    pub fn endings(&mut self, graph: &mut Graph, mut leaving: IndexSet<(Code, Flight)>) -> Vec<Ending> {
        let model = self.app.model;
        let own = leaving.first().map(|(_, flight)| flight.exception.ty.clone());
        let mut endings = Vec::new();
        let mut next = 0;
        while let Some((code, flight)) = leaving.get_index(next).cloned() {
            next += 1;
            interrupt::check();
            let mut end = |graph: &Graph, kind, code, at, flight: &Flight| {
                let is_wrapped = Some(&flight.exception.ty) != own.as_ref();
                Ending { is_wrapped, ..Ending::new(model, graph, kind, code, at, flight.is_proved) }
                    .add_to(&mut endings);
            };
            let Some(callers) = self.callers_of(graph, code) else {
                end(graph, EndingKind::TooFar, code, None, &flight);
                continue;
            };
            for &place in &callers.handed_on {
                end(graph, EndingKind::HandedOn, code, Some(place), &flight);
            }
            if callers.edges.is_empty() && callers.handed_on.is_empty() {
                end(graph, EndingKind::NoCaller, code, None, &flight);
            }
            for edge in &callers.edges {
                let sketch = &graph.sketches[edge.sketch];
                let caller = Code::Source { sketch: edge.sketch, function: edge.function };
                for outcome in sketch.after_call(model, edge.function, &edge.call, flight.clone()) {
                    match outcome {
                        Outcome::Leaves(flight) => _ = leaving.insert((caller, flight)),
                        Outcome::Caught { handler, flight } => {
                            let handler = &sketch.handlers[handler];
                            end(
                                graph,
                                EndingKind::of_handler(handler),
                                caller,
                                Some((sketch.document, handler.header.start)),
                                &flight,
                            );
                        }
                        Outcome::Dropped => {
                            end(graph, EndingKind::Dropped, caller, Some((sketch.document, edge.call.at)), &flight)
                        }
                        Outcome::Detached(flight) => end(graph, EndingKind::Detached, caller, None, &flight),
                    }
                }
            }
        }
        endings
    }

    /// `None` past the limit.
    fn callers_of(&mut self, graph: &mut Graph, code: Code) -> Option<Rc<Callers>> {
        if let Some(known) = self.callers.get(&code) {
            return Some(known.clone());
        }
        let model = self.app.model;
        let mut callers = Callers::default();
        let (holder, kind) = match code {
            Code::Declared(member) => (Some(member), FunctionKind::Whole),
            Code::Source { sketch, function } => {
                let own = &graph.sketches[sketch];
                for (caller, outer) in own.functions.iter().enumerate() {
                    let calls = outer.calls.iter().filter(|call| call.callee == Callee::Function(function));
                    callers.edges.extend(calls.map(|&call| Edge { sketch, function: caller, call }));
                }
                match own.functions[function].kind {
                    FunctionKind::Lambda if callers.edges.is_empty() => {
                        callers.handed_on.push((own.document, own.functions[function].span.start));
                        (None, FunctionKind::Lambda)
                    }
                    kind @ (FunctionKind::Lambda | FunctionKind::Local(_)) => (None, kind),
                    kind => (own.holder.symbol().and_then(Symbol::member), kind),
                }
            }
        };
        if let Some(member) = holder {
            if self.searches >= MOST_SEARCHES {
                return None;
            }
            let is_initializer = kind == FunctionKind::Whole
                && code != Code::Declared(member)
                && (has_accessors(model, member) || model.member_kind(member) == MemberKind::Field);
            if !is_initializer {
                self.search(graph, member, kind, &mut callers);
            } else if !model.is_static(member) {
                for constructor in model.members_named(member.owner, Name::new(".ctor")) {
                    self.search(graph, constructor, kind, &mut callers);
                }
            }
        }
        Some(self.callers.entry(code).or_insert(Rc::new(callers)).clone())
    }

    fn search(&mut self, graph: &mut Graph, member: MemberId, kind: FunctionKind, callers: &mut Callers) {
        self.searches += 1;
        for edge in call_graph::callers(self.app, member) {
            for &place in &edge.places {
                self.add_place(graph, member, kind, &edge, place, callers);
            }
        }
    }

    fn add_place(
        &self,
        graph: &mut Graph,
        member: MemberId,
        kind: FunctionKind,
        edge: &call_graph::Edge,
        (document, at): (DocumentId, u32),
        callers: &mut Callers,
    ) {
        let model = self.app.model;
        let Some(unit) = self.app.search.bindings.unit_at(model, document, at) else { return };
        let sketch = graph.sketch_of(self.app, unit);
        let own = &graph.sketches[sketch];
        let function = own.function_at(at);
        let name = model.member_name(edge.via.and_then(Symbol::member).unwrap_or(member));
        let is_it = |callee: Callee| matches!(callee, Callee::Member(id, _) if model.member_name(id) == name);
        match own.functions[function].calls.iter().find(|call| call.at == at && is_it(call.callee)) {
            Some(&(mut call)) => {
                call.is_proved &= edge.is_proved;
                let is_run = |access| edge.via.is_none() || may_answer(model, member, access);
                if matches!(call.callee, Callee::Member(_, access) if access.runs(kind) && is_run(access)) {
                    callers.edges.push(Edge { sketch, function, call });
                }
            }
            None if own.idle.iter().any(|span| span.holds(at)) => {}
            None => callers.handed_on.push((document, at)),
        }
    }
}
