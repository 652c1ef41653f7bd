//! From a member to the entry points that reach it: endpoints, pages, and what a framework or the runtime calls.

use indexmap::IndexMap;

use super::{MOST_DEPTH, MOST_FOLLOWED, Step, Subject, Trace, has_markup};
use crate::base::HashMap;
use crate::decl::Modifiers;
use crate::ide::call_graph::{Node, callers_in_code};
use crate::ide::conventions::Application;
use crate::ide::selector::is_in_source;
use crate::ide::structure::Site;
use crate::ide::structure::endpoints::{Endpoint, Handler};
use crate::model::index::DocumentId;
use crate::model::{MemberId, Symbol, Ty, UseKind};

pub fn up(app: &Application, starts: &[Symbol]) -> Trace {
    let mut walk = Walk { app, endpoints: app.endpoints(), is_reached: HashMap::default(), is_cut_short: false };
    let mut roots = Vec::new();
    for &symbol in starts {
        let node = Node::Symbol(symbol);
        roots.push(walk.step(node, &Ty::Unknown, 0).unwrap_or_else(|| Step::new(Subject::Code(node))));
    }
    Trace { roots, is_cut_short: walk.is_cut_short }
}

struct Walk<'a> {
    app: &'a Application<'a>,
    endpoints: &'a [Endpoint],
    /// For all that was followed, by the type of `this`. It is false while that is under way, which ends a cycle.
    is_reached: HashMap<(Node, Ty), bool>,
    is_cut_short: bool,
}

/// Code that leads to a member.
struct Caller {
    node: Node,
    document: DocumentId,
    line: u32,
    /// The type of its `this`, where the way holds only for that.
    this: Ty,
    /// Without its branches.
    step: Step,
}

impl Walk<'_> {
    /// `None` if no entry point leads to it.
    fn step(&mut self, node: Node, this: &Ty, depth: usize) -> Option<Step> {
        let mut step = Step::new(Subject::Code(node));
        let Node::Symbol(symbol) = node else { return Some(step) };
        let key = (node, this.clone());
        if let Some(&is_reached) = self.is_reached.get(&key) {
            step.is_repeat = true;
            return Some(step).filter(|_| is_reached);
        }
        if depth > MOST_DEPTH || self.is_reached.len() >= MOST_FOLLOWED {
            self.is_cut_short = true;
            return None;
        }
        self.is_reached.insert(key.clone(), false);

        let own: Vec<&Endpoint> = self.endpoints.iter().filter(|endpoint| is_handled_by(endpoint, symbol)).collect();
        step.branches.extend(own.iter().map(|&endpoint| Step::new(Subject::Endpoint(endpoint.clone().into()))));
        let mut followed: IndexMap<(Node, Ty), Step> = IndexMap::new();
        for caller in self.callers(symbol, this) {
            let lambdas: Vec<&Endpoint> = self.endpoints.iter().filter(|it| self.holds(it, &caller)).collect();
            if !lambdas.is_empty() {
                let endpoint = |it: &Endpoint| Step {
                    subject: Subject::Endpoint(it.clone().into()),
                    branches: Vec::new(),
                    ..caller.step
                };
                step.branches.extend(lambdas.into_iter().map(endpoint));
            } else if !own.iter().any(|it| self.maps(it, &caller)) {
                followed.entry((caller.node, caller.this)).or_insert(caller.step);
            }
        }
        for ((node, this), way) in followed {
            step.branches.extend(self.step(node, &this, depth + 1).map(|found| Step {
                is_repeat: found.is_repeat,
                branches: found.branches,
                ..way
            }));
        }
        let is_reached = !step.branches.is_empty() || self.is_called_from_outside(symbol);
        self.is_reached.insert(key, is_reached);
        Some(step).filter(|_| is_reached)
    }

    /// Tests are left out.
    fn callers(&self, symbol: Symbol, this: &Ty) -> Vec<Caller> {
        let (app, model) = (self.app, self.app.model);
        let document_of = |node| match node {
            Node::Symbol(symbol) => model.place(symbol).map(|place| place.part.document),
            Node::TopLevel(document, _) => Some(document),
        };
        let at = |site: Site, offset, step| {
            let line = model.document(site.document).summary.text.line_of(offset);
            Caller { node: site.node(), document: site.document, line, this: Ty::Unknown, step }
        };
        let mut callers = Vec::new();
        match symbol {
            Symbol::Member(id) => {
                for call in callers_in_code(&app.search, id) {
                    let chosen = call.via.and_then(Symbol::member).and_then(|above| app.implementations(above));
                    if chosen.as_ref().is_some_and(|(_, runs)| !runs.contains(&id)) {
                        continue;
                    }
                    let Some(document) = document_of(call.node) else { continue };
                    let step = Step {
                        is_proved: call.is_proved,
                        convention: chosen.map(|it| it.0),
                        ..Step::new(Subject::Code(call.node))
                    };
                    callers.push(Caller { node: call.node, document, line: call.lines[0], this: Ty::Unknown, step });
                }
                // The framework calls a component's hooks when it renders that.
                if let Some(place) =
                    model.member_place(id).filter(|_| is_hook(app, id) && has_markup(model, Symbol::Type(id.owner)))
                {
                    let node = Node::Symbol(Symbol::Type(id.owner));
                    callers.push(Caller {
                        node,
                        document: place.part.document,
                        line: 0,
                        this: Ty::Unknown,
                        step: Step::new(Subject::Code(node)),
                    });
                }
            }
            _ if has_markup(model, symbol) => {
                for found in app.search.references(&[symbol], |it| it.summary.language().embeds.is_some()) {
                    let site = Site::at(&app.search, found.document, found.at).filter(|_| found.kind == UseKind::Type);
                    callers.extend(site.map(|site| at(site, found.at, Step::new(Subject::Code(site.node())))));
                }
            }
            _ => {}
        }
        for (site, link) in app.links_to(&[symbol]) {
            if *this == Ty::Unknown || link.receiver == *this {
                let step = Step {
                    is_proved: link.is_proved,
                    convention: Some(link.convention),
                    message: link.message,
                    ..Step::new(Subject::Code(site.node()))
                };
                // A link in a view to an action is a further request.
                if link.message.is_some() || matches!(symbol, Symbol::Type(_)) {
                    callers.push(Caller { this: link.sender, ..at(site, link.at, step) });
                }
            }
        }
        callers.retain(|it| app.snapshot.project(model.document(it.document).assembly).test_framework().is_none());
        callers
    }

    /// Whether the call stands in the lambda that handles the endpoint.
    fn holds(&self, endpoint: &Endpoint, caller: &Caller) -> bool {
        let Handler::Code(_, span) = endpoint.handler else { return false };
        let text = &self.app.model.document(endpoint.document).summary.text;
        endpoint.document == caller.document
            && (text.line_of(span.start)..=text.line_of(span.end)).contains(&caller.line)
    }

    /// Whether the caller only hands the member to the router.
    fn maps(&self, endpoint: &Endpoint, caller: &Caller) -> bool {
        Site::at(&self.app.search, endpoint.document, endpoint.at).is_some_and(|site| site.node() == caller.node)
    }

    fn is_called_from_outside(&self, symbol: Symbol) -> bool {
        let model = self.app.model;
        let Symbol::Member(id) = symbol else { return has_markup(model, symbol) };
        let implements_foreign = model.implemented(id).iter().any(|above| {
            !is_in_source(model, above.owner) && !model.index.ty(above.owner).namespace.starts_with("System")
        });
        model.member_name(id) == "Main" || is_hook(self.app, id) || implements_foreign || self.app.is_handler(id)
    }
}

fn is_handled_by(endpoint: &Endpoint, symbol: Symbol) -> bool {
    match endpoint.handler {
        Handler::Member(id) => symbol == Symbol::Member(id),
        Handler::Page(id) => symbol == Symbol::Type(id),
        Handler::Code(..) => false,
    }
}

/// It overrides what a framework declares, as `ExecuteAsync` of a background service does.
fn is_hook(app: &Application, id: MemberId) -> bool {
    let model = app.model;
    let top = model.override_chain(id).last().map(|above| model.index.ty(above.owner));
    model.member_decl(id).is(Modifiers::OVERRIDE)
        && top.is_none_or(|it| it.in_library.is_some() && it.namespace != "System")
}
