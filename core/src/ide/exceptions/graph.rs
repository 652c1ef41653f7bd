//! The code that a member runs, with the calls that lead to each piece of it.

use indexmap::{IndexMap, IndexSet};

use super::Gap;
use super::sketch::{Access, Call, Callee, FunctionKind, Sketch};
use crate::base::{HashMap, Name};
use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::ide::call_graph::{Node, is_callable, overriders};
use crate::ide::conventions::Application;
use crate::ide::structure::Site;
use crate::ide::{parts, short_name};
use crate::model::index::DocumentId;
use crate::model::{Body, MemberId, Model, Owner, Role, Symbol, Ty, Unit};

/// No further member is read on the way down.
const MOST_SKETCHES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Code {
    Source {
        sketch: usize,
        function: usize,
    },
    /// A member whose code we do not have. Its documentation stands in.
    Declared(MemberId),
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub sketch: usize,
    pub function: usize,
    pub call: Call,
}

#[derive(Default)]
pub struct Graph {
    pub sketches: Vec<Sketch>,
    /// By the start of their units.
    places: HashMap<(DocumentId, u32), usize>,
    pub roots: Vec<Code>,
    /// Each with its calls from within the graph, nearest to the roots first.
    pub reached: IndexMap<Code, Vec<Edge>>,
    pub gaps: IndexSet<(Gap, String)>,
}

impl Graph {
    pub fn below(app: &Application, members: &[MemberId]) -> Graph {
        let mut graph = Graph::default();
        for &member in members {
            for code in graph.targets(app, member, Access::ANY) {
                if graph.reached.insert(code, Vec::new()).is_none() {
                    graph.roots.push(code);
                }
            }
        }
        let mut next = 0;
        while let Some((&code, _)) = graph.reached.get_index(next) {
            next += 1;
            if let Code::Source { sketch, function } = code {
                graph.follow(app, sketch, function);
            }
        }
        graph
    }

    fn follow(&mut self, app: &Application, sketch: usize, function: usize) {
        let own = &self.sketches[sketch].functions[function];
        self.gaps.extend(own.gaps.iter().map(|(gap, name)| (*gap, name.to_string())));
        for call in own.calls.clone() {
            let targets = match call.callee {
                Callee::Function(function) => vec![Code::Source { sketch, function }],
                Callee::Member(member, access) => self.targets(app, member, access),
            };
            for target in targets {
                self.reached.entry(target).or_default().push(Edge { sketch, function, call });
            }
        }
    }

    pub fn sketch_of(&mut self, app: &Application, unit: &Unit) -> usize {
        let (model, document) = (app.model, unit.scope.document);
        if let Some(&known) = self.places.get(&(document, unit.span.start)) {
            return known;
        }
        let holder = match unit.owner {
            Owner::Member(id) => Node::Symbol(Symbol::Member(model.canonical(id))),
            Owner::Type(id) | Owner::Extension(id) => {
                let constructor = model.members_named(id, Name::new(".ctor")).find(|&one| model.role(one).is_some());
                Node::Symbol(constructor.filter(|_| !unit.shape.is_markup()).map_or(Symbol::Type(id), Symbol::Member))
            }
            Owner::Statements | Owner::Directive => Node::TopLevel(document, unit.span),
        };
        let mut sketch = Sketch::of(model, unit, holder);
        // A framework makes these calls on behalf of one that is written, such as `mediator.Send`.
        for link in app.links_from(Site { document, unit }, &Ty::Unknown) {
            let function = sketch.function_at(link.at);
            let calls = &mut sketch.functions[function].calls;
            let Some(member) = link.to.member().filter(|&id| model.member_kind(id) == MemberKind::Method) else {
                continue;
            };
            if let Some(&written) = calls.iter().find(|call| call.at == link.at) {
                calls.push(Call { callee: Callee::Member(member, Access::ANY), is_proved: false, ..written });
            }
        }
        self.places.insert((document, unit.span.start), self.sketches.len());
        self.sketches.push(sketch);
        self.sketches.len() - 1
    }

    /// All that a use of the member may run.
    fn targets(&mut self, app: &Application, member: MemberId, access: Access) -> Vec<Code> {
        let model = app.model;
        let mut members = if access.is_virtual { overriders(model, member) } else { Vec::new() };
        members.retain(|&id| may_answer(model, id, access));
        let mut targets = Vec::new();
        let is_abstract = model.modifiers(member).contains(Modifiers::ABSTRACT)
            || model.index.ty(member.owner).kind == TypeKind::Interface;
        if model.member_place(member).is_none() {
            targets.push(Code::Declared(member));
            if is_abstract {
                self.gaps.insert((Gap::LibraryDispatch, short_name(model, Symbol::Member(member))));
            }
        } else if (is_abstract && members.is_empty() && !has_body(model, member))
            || model.modifiers(member).contains(Modifiers::EXTERN)
        {
            targets.push(Code::Declared(member));
            self.gaps.insert((Gap::NoBody, short_name(model, Symbol::Member(member))));
        }
        for id in std::iter::once(member).chain(members) {
            // What the compiler supplies has the place of something else, whose code is not its own.
            if model.role(id).is_none() || model.member_kind(id) == MemberKind::Constructor {
                self.add_code(app, id, Some(access), &mut targets);
            }
        }
        if model.member_kind(member) == MemberKind::Constructor && model.member_place(member).is_some() {
            for field in model.members_of(member.owner).filter(|&id| has_initializer(model, id)) {
                if model.is_static(field) == model.is_static(member) {
                    self.add_code(app, field, None, &mut targets);
                }
            }
        }
        targets
    }

    /// With no access, its initializer.
    fn add_code(&mut self, app: &Application, member: MemberId, access: Option<Access>, targets: &mut Vec<Code>) {
        let model = app.model;
        for place in parts::places(model, Symbol::Member(member)) {
            let Some(unit) = app.search.bindings.unit_at(model, place.part.document, place.name_at) else { continue };
            // A component's default constructor has the place of its markup.
            if unit.shape.is_markup() {
                continue;
            }
            if self.sketches.len() >= MOST_SKETCHES
                && !self.places.contains_key(&(unit.scope.document, unit.span.start))
            {
                self.gaps.insert((Gap::TooLarge, short_name(model, Symbol::Member(member))));
                continue;
            }
            let sketch = self.sketch_of(app, unit);
            let functions = &self.sketches[sketch].functions;
            // Where the body was not read, the whole stands for its accessors, and says so.
            let has_accessors = has_accessors(model, member) && (functions.len() > 1 || functions[0].gaps.is_empty());
            for (function, own) in functions.iter().enumerate() {
                let is_run = match (own.kind, access) {
                    (FunctionKind::Whole, _) => access.is_none() || !has_accessors,
                    (FunctionKind::Getter | FunctionKind::Setter, Some(access)) => access.runs(own.kind),
                    _ => false,
                };
                if is_run {
                    targets.push(Code::Source { sketch, function });
                }
            }
        }
    }

    /// Such as `Orders.Find`, or `a lambda in Orders.Find`.
    pub fn name(&self, model: &Model, code: Code) -> String {
        let (sketch, function) = match code {
            Code::Declared(member) => return short_name(model, Symbol::Member(member)),
            Code::Source { sketch, function } => (&self.sketches[sketch], function),
        };
        let holder = sketch.holder.symbol().map_or("top-level statements".to_owned(), |it| short_name(model, it));
        match sketch.functions[function].kind {
            FunctionKind::Lambda => format!("a lambda in {holder}"),
            FunctionKind::Local(name) => format!("{name} in {holder}"),
            _ => holder,
        }
    }
}

pub fn has_accessors(model: &Model, member: MemberId) -> bool {
    matches!(model.member_kind(member), MemberKind::Property | MemberKind::Indexer | MemberKind::Event)
}

fn has_body(model: &Model, member: MemberId) -> bool {
    !has_accessors(model, member) && model.member_place(member).is_some_and(|place| !matches!(place.body, Body::None))
}

/// By its text, which spares binding every field. An arrow passes too.
fn has_initializer(model: &Model, member: MemberId) -> bool {
    let may_have =
        has_accessors(model, member) || (!is_callable(model, member) && model.role(member) != Some(Role::Positional));
    let Some(place) = model.member_place(member).filter(|_| may_have && model.role(member).is_none()) else {
        return false;
    };
    place.extent.span.of(model.document(place.part.document).summary.text.as_str()).contains('=')
}

/// A call on a `Circle` does not run what `Square` overrides.
pub fn may_answer(model: &Model, member: MemberId, access: Access) -> bool {
    let Some(receiver) = access.receiver.filter(|&id| model.index.ty(id).kind != TypeKind::Interface) else {
        return true;
    };
    let main = |id| {
        crate::ide::selector::type_of(crate::ide::frameworks::under_main_framework(model, Symbol::Type(id)))
            .unwrap_or(id)
    };
    let is_above = |above, below| {
        main(above) == main(below) || model.derives_from(below, above) || model.derives_from(main(below), main(above))
    };
    is_above(receiver, member.owner) || is_above(member.owner, receiver)
}
