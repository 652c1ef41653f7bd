//! Which exceptions can leave a member, and where each is caught.
//!
//! Each unit is reduced to a [sketch](sketch::Sketch) of its throws, calls and `catch` clauses. [`Graph::below`] gathers
//! the code that the member runs, [`down`] carries what is thrown there up to the member, and [`up`] carries what leaves
//! it on through its callers. Both take each step with [`route`]. No condition is evaluated, other than the tests of
//! types in a filter: an exception *can* leave if some path of calls lets it.

mod delivery;
mod down;
mod graph;
mod handlers;
mod route;
mod sketch;
mod up;

use indexmap::{IndexMap, IndexSet};

pub use self::delivery::is_lazy;
use self::down::{Descent, Exit, MOST_ORIGINS};
use self::graph::Code;
pub use self::graph::Graph;
use self::handlers::{Handler, Verdict};
use self::up::Ascent;
use super::conventions::Application;
use super::documentation::Documenter;
use super::frameworks::type_under_main_framework;
use super::rules::support::meanings::{is_kind_of, is_type};
use super::rules::support::tasks::TASKS;
use super::short_name;
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol, Ty};
use crate::vfs::{Poll, all_ready};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Exception {
    pub ty: Ty,
    /// False for `throw error`, whose value may be of a subclass.
    pub is_exact: bool,
}

/// An exception on its way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Flight {
    exception: Exception,
    /// It is in a task or a lazy sequence.
    is_deferred: bool,
    is_proved: bool,
}

/// Why exceptions may be missing from an answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gap {
    Unbound,
    /// A call of a delegate.
    Delegate,
    /// A lambda or a method that is made a delegate of, and is not known to run.
    Stored,
    /// A wait for a task that a parameter, a field or a property holds.
    ForeignTask,
    NoBody,
    /// An interface's or an abstract member of a library.
    LibraryDispatch,
    Undocumented,
    OtherLanguage,
    Unreadable,
    TooLarge,
}

/// One exception, and what becomes of it.
pub struct Flow {
    pub exception: Exception,
    /// False if the member, or code that it runs, catches it.
    pub leaves: bool,
    pub is_proved: bool,
    pub origins: Vec<Origin>,
    pub has_more_origins: bool,
    pub endings: Vec<Ending>,
}

#[derive(PartialEq)]
pub struct Origin {
    /// Of the throw, or of the call whose documentation names the exception.
    pub place: Option<(DocumentId, u32)>,
    pub documented_by: Option<String>,
    /// What was thrown there, if `Wait()` or `Result` has wrapped it since.
    pub inner: Option<Ty>,
    /// The code from below the member down to the place.
    pub through: Vec<String>,
    pub is_proved: bool,
}

pub struct Ending {
    pub kind: EndingKind,
    pub name: String,
    pub place: Option<(DocumentId, u32)>,
    /// By then it is inside an `AggregateException`.
    pub is_wrapped: bool,
    pub is_proved: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EndingKind {
    /// With the end of the clause's header.
    Caught(u32, Rethrow),
    NoCaller,
    HandedOn,
    Dropped,
    Detached,
    TooFar,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rethrow {
    Never,
    Sometimes,
    Always,
}

impl EndingKind {
    fn of_handler(handler: &Handler) -> EndingKind {
        let rethrow = match handler.always_rethrows {
            true => Rethrow::Always,
            false if handler.rethrows.is_empty() => Rethrow::Never,
            false => Rethrow::Sometimes,
        };
        EndingKind::Caught(handler.header.end, rethrow)
    }
}

impl Ending {
    /// With no place, it has that of the code.
    fn new(
        model: &Model,
        graph: &Graph,
        kind: EndingKind,
        code: Code,
        at: Option<(DocumentId, u32)>,
        is_proved: bool,
    ) -> Ending {
        let place = match code {
            Code::Source { sketch, function } => {
                let sketch = &graph.sketches[sketch];
                let declared = sketch.holder.symbol().and_then(|symbol| model.place(symbol));
                let declared = declared.filter(|place| function == 0 && place.part.document == sketch.document);
                Some((sketch.document, declared.map_or(sketch.functions[function].span.start, |it| it.name_at)))
            }
            Code::Declared(_) => None,
        };
        Ending { kind, name: graph.name(model, code), place: at.or(place), is_wrapped: false, is_proved }
    }

    fn add_to(self, endings: &mut Vec<Ending>) {
        let is_same =
            |it: &&mut Ending| it.kind == self.kind && it.place == self.place && it.is_wrapped == self.is_wrapped;
        match endings.iter_mut().find(is_same) {
            Some(known) => known.is_proved |= self.is_proved,
            None => endings.push(self),
        }
    }
}

impl Graph {
    /// What the documentation says of the code without source.
    pub fn documented(&mut self, documenter: &mut Documenter) -> Poll<Vec<(Code, Flight)>> {
        let model = documenter.describer.model;
        let members =
            self.reached.keys().filter_map(|code| if let Code::Declared(id) = code { Some(*id) } else { None });
        let members = Vec::from_iter(members);
        let lists = all_ready(members.iter().map(|&id| documenter.exceptions(Symbol::Member(id))))?;
        let mut flights = Vec::new();
        for (member, list) in members.into_iter().zip(lists) {
            if list.is_none() && model.member_place(member).is_none() {
                self.gaps.insert((Gap::Undocumented, short_name(model, Symbol::Member(member))));
            }
            for id in list.unwrap_or_default() {
                let ty = type_under_main_framework(model, &Ty::plain(id));
                // Arguments are checked before the task is made.
                let is_deferred = is_type(model, &model.signature(member).ty, TASKS)
                    && !is_kind_of(model, &ty, &["System.ArgumentException"]);
                let exception = Exception { is_exact: !is_type(model, &ty, &["System.Exception"]), ty };
                flights.push((Code::Declared(member), Flight { exception, is_deferred, is_proved: true }));
            }
        }
        Ok(flights)
    }

    /// Those that leave come first. With `wanted`, only that class and its subclasses, and then also where they are
    /// caught further down.
    pub fn flows(&mut self, app: &Application, documented: &[(Code, Flight)], wanted: Option<&Ty>) -> Vec<Flow> {
        let model = app.model;
        let is_root =
            |sketch| self.roots.iter().any(|root| matches!(*root, Code::Source { sketch: own, .. } if own == sketch));
        let descent = Descent::of(model, self, documented, &|sketch| wanted.is_some() || is_root(sketch));
        let is_wanted = |exit: &&Exit| wanted.is_none_or(|ty| exit.flight.exception.is_a(model, ty) != Verdict::No);

        let mut groups: IndexMap<(&Ty, bool), Vec<&Exit>> = IndexMap::new();
        let out_of_roots = descent.exits.iter().chain(&descent.detached).filter(|exit| self.roots.contains(&exit.code));
        for exit in out_of_roots.filter(is_wanted) {
            groups.entry((&exit.flight.exception.ty, true)).or_default().push(exit);
        }
        let is_swallowed = |catch: &&down::Catch| !self.sketches[catch.sketch].handlers[catch.handler].always_rethrows;
        let catches = Vec::from_iter(descent.catches.iter().filter(is_swallowed).filter(|it| is_wanted(&&it.arrival)));
        for catch in &catches {
            groups.entry((&catch.arrival.flight.exception.ty, false)).or_default().push(&catch.arrival);
        }

        let mut ascent = Ascent::new(app);
        let mut flows = Vec::new();
        for ((ty, leaves), exits) in groups {
            let mut origins: Vec<Origin> = Vec::new();
            for origin in exits.iter().map(|exit| self.origin(model, &descent.way(exit))) {
                match origins.iter_mut().find(|it| it.place == origin.place && it.documented_by == origin.documented_by)
                {
                    Some(known) if origin.is_proved && !known.is_proved => *known = origin,
                    Some(_) => {}
                    None => origins.push(origin),
                }
            }
            origins.sort_by_key(|origin| !origin.is_proved);
            let has_more_origins = origins.len() >= MOST_ORIGINS;
            origins.truncate(MOST_ORIGINS - 1);
            let mut endings = Vec::new();
            if leaves {
                let mut leaving = IndexSet::new();
                for exit in &exits {
                    if self.is_detached(exit.code) {
                        Ending::new(model, self, EndingKind::Detached, exit.code, None, true).add_to(&mut endings);
                    } else {
                        leaving.insert((exit.code, Flight { is_proved: true, ..exit.flight.clone() }));
                    }
                }
                endings.extend(ascent.endings(self, leaving));
            }
            for catch in catches.iter().filter(|it| !leaves && it.arrival.flight.exception.ty == *ty) {
                let handler = &self.sketches[catch.sketch].handlers[catch.handler];
                let Exit { code, flight, .. } = &catch.arrival;
                Ending::new(
                    model,
                    self,
                    EndingKind::of_handler(handler),
                    *code,
                    Some((self.sketches[catch.sketch].document, handler.header.start)),
                    flight.is_proved,
                )
                .add_to(&mut endings);
            }
            let is_proved = exits.iter().any(|exit| exit.flight.is_proved);
            let exception =
                Exception { ty: ty.clone(), is_exact: exits.iter().all(|exit| exit.flight.exception.is_exact) };
            flows.push(Flow { exception, leaves, is_proved, origins, has_more_origins, endings });
        }
        flows
    }

    fn is_detached(&self, code: Code) -> bool {
        matches!(code, Code::Source { sketch, function } if self.sketches[sketch].functions[function].timing == sketch::Timing::Never)
    }

    /// `way` goes down to where the exception was thrown, and is not empty.
    fn origin(&self, model: &Model, way: &[&Exit]) -> Origin {
        let (first, last) = (way[0], way[way.len() - 1]);
        let mut origin = Origin {
            place: None,
            documented_by: None,
            inner: None,
            through: Vec::new(),
            is_proved: first.flight.is_proved,
        };
        if last.flight.exception != first.flight.exception {
            origin.inner = Some(last.flight.exception.ty.clone());
        }
        for (depth, exit) in way.iter().enumerate() {
            let name = self.name(model, exit.code);
            let Code::Source { sketch, .. } = exit.code else {
                origin.documented_by = Some(name);
                break;
            };
            origin.place = Some((self.sketches[sketch].document, exit.at));
            if depth > 0 {
                origin.through.push(name);
            }
        }
        origin
    }
}
