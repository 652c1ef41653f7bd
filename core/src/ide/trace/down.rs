//! From an endpoint or a member to the database, to other services and to messages.

use super::effects::effects_in;
use super::{MOST_DEPTH, MOST_FOLLOWED, Start, Step, Subject, Trace, has_markup};
use crate::base::{HashMap, HashSet, Span};
use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::ide::call_graph::{Node, is_callable, overriders};
use crate::ide::conventions::Application;
use crate::ide::frameworks::under_main_framework;
use crate::ide::structure::Site;
use crate::ide::structure::endpoints::{Endpoint, Handler};
use crate::model::index::TypeId;
use crate::model::{MemberId, Owner, Shape, Symbol, Target, Ty, UseKind};

pub fn down(app: &Application, starts: Vec<Start>) -> Trace {
    let mut walk = Walk { app, leads_somewhere: HashMap::default(), is_cut_short: false };
    let mut roots = Vec::new();
    for start in starts {
        roots.push(match start {
            Start::Endpoint(endpoint) => {
                let branches = walk.handler_of(&endpoint);
                Step { branches, ..Step::new(Subject::Endpoint(endpoint)) }
            }
            Start::Symbol(symbol) => {
                let mut branches = walk.step(symbol, &Ty::Unknown, 0).map(|step| step.branches).unwrap_or_default();
                if let Symbol::Member(id) = symbol {
                    branches.extend(walk.implementations(id, 1));
                }
                Step { branches, ..Step::new(Subject::Code(Node::Symbol(symbol))) }
            }
        });
    }
    Trace { roots, is_cut_short: walk.is_cut_short }
}

struct Walk<'a> {
    app: &'a Application<'a>,
    /// For all that was followed, by the type of `this`. It is false while that is under way, which ends a cycle.
    leads_somewhere: HashMap<(Symbol, Ty), bool>,
    is_cut_short: bool,
}

impl Walk<'_> {
    fn handler_of(&mut self, endpoint: &Endpoint) -> Vec<Step> {
        let symbol = match endpoint.handler {
            Handler::Member(id) => Symbol::Member(id),
            Handler::Page(id) => Symbol::Type(id),
            Handler::Code(_, span) => {
                let site = Site::at(&self.app.search, endpoint.document, span.start);
                return site.map(|site| self.branches(site, span, &Ty::Unknown, 1)).unwrap_or_default();
            }
        };
        vec![self.step(symbol, &Ty::Unknown, 1).unwrap_or_else(|| Step::new(Subject::Code(Node::Symbol(symbol))))]
    }

    /// `None` if it leads nowhere.
    fn step(&mut self, symbol: Symbol, this: &Ty, depth: usize) -> Option<Step> {
        let mut step = Step::new(Subject::Code(Node::Symbol(symbol)));
        let key = (symbol, this.clone());
        if let Some(&leads_somewhere) = self.leads_somewhere.get(&key) {
            step.is_repeat = true;
            return Some(step).filter(|_| leads_somewhere);
        }
        if depth > MOST_DEPTH || self.leads_somewhere.len() >= MOST_FOLLOWED {
            self.is_cut_short = true;
            return None;
        }
        self.leads_somewhere.insert(key.clone(), false);
        step.branches = match symbol {
            Symbol::Member(id) => {
                let site = self.app.model.member_place(id).and_then(|place| Site::of(&self.app.search, place));
                // What the compiler supplies has the place of something else.
                let site = site.filter(|site| site.unit.owner == Owner::Member(id))?;
                self.branches(site, site.unit.span, this, depth + 1)
            }
            Symbol::Type(id) => self.rendering(id, depth + 1),
            Symbol::Namespace(_) => Vec::new(),
        };
        self.leads_somewhere.insert(key, !step.branches.is_empty());
        Some(step).filter(|step| !step.branches.is_empty())
    }

    /// What the framework calls on a page or a component, and then its markup.
    fn rendering(&mut self, class: TypeId, depth: usize) -> Vec<Step> {
        let (model, bindings) = (self.app.model, self.app.search.bindings);
        let mut branches = Vec::new();
        let is_hook = |&id: &MemberId| model.is_authored(id) && model.member_decl(id).is(Modifiers::OVERRIDE);
        for hook in model.members_of(class).filter(is_hook) {
            branches.extend(self.step(Symbol::Member(hook), &Ty::Unknown, depth));
        }
        for document in model.index.ty(class).parts.iter().map(|part| part.document) {
            if let Some(unit) = bindings.units(model, document).first().filter(|unit| unit.shape == Shape::Surrounding)
            {
                branches.extend(self.branches(Site { document, unit }, unit.span, &Ty::Unknown, depth));
            }
        }
        branches
    }

    /// Of the code within `span`, in its order.
    fn branches(&mut self, site: Site, span: Span, this: &Ty, depth: usize) -> Vec<Step> {
        let (app, model) = (self.app, self.app.model);
        let body = site.body(model);
        let mut effects = effects_in(&app.search, &body, span);
        let mut links = app.links_from(site, this);
        links.retain(|link| span.holds(link.at) && (link.message.is_some() || matches!(link.to, Symbol::Type(_))));
        let mut places: Vec<u32> = body.uses.iter().map(|it| it.at).filter(|&at| span.holds(at)).collect();
        places.extend(effects.iter().map(|effect| effect.at));
        places.sort_unstable();
        places.dedup();

        let mut branches: Vec<Step> = Vec::new();
        let mut shown = HashSet::default();
        let mut sent = HashSet::default();
        let mut called = HashSet::default();
        for at in places {
            let mut linked = Vec::new();
            for link in links.iter().filter(|link| link.at == at && sent.insert((link.to, link.receiver.clone()))) {
                // A handler is shown even if it leads nowhere.
                let handler = Step::new(Subject::Code(Node::Symbol(link.to)));
                let step = self.step(link.to, &link.receiver, depth).or(link.message.map(|_| handler));
                linked.extend(step.map(|step| Step {
                    is_proved: link.is_proved,
                    convention: Some(link.convention),
                    message: link.message,
                    ..step
                }));
            }
            if let Some(effect) = effects.extract_if(.., |effect| effect.at == at).next() {
                if shown.insert(effect.what.clone()) {
                    branches.push(Step { branches: linked, ..Step::new(Subject::Effect(effect, site.document)) });
                }
                continue;
            }
            branches.extend(linked);
            for found in body.uses_at(at).iter().filter(|found| found.kind != UseKind::Doc) {
                let Target::Symbol(symbol) = found.target else { continue };
                let symbol = under_main_framework(model, symbol);
                if model.place(symbol).is_none() || !called.insert(symbol) {
                    continue;
                }
                let steps = match symbol {
                    Symbol::Member(id) if is_callable(model, id) => self.call(id, this, depth),
                    Symbol::Type(_) if site.unit.shape == Shape::Surrounding && has_markup(model, symbol) => {
                        Vec::from_iter(self.step(symbol, &Ty::Unknown, depth))
                    }
                    _ => Vec::new(),
                };
                branches.extend(
                    steps.into_iter().map(|step| Step { is_proved: step.is_proved && found.is_proved, ..step }),
                );
            }
        }
        branches
    }

    /// The member itself, and what may answer in its place.
    fn call(&mut self, callee: MemberId, this: &Ty, depth: usize) -> Vec<Step> {
        let this = if this.id() == Some(callee.owner) { this } else { &Ty::Unknown };
        let mut steps = Vec::from_iter(self.step(Symbol::Member(callee), this, depth));
        steps.extend(self.implementations(callee, depth));
        steps
    }

    fn implementations(&mut self, member: MemberId, depth: usize) -> Vec<Step> {
        let (app, model) = (self.app, self.app.model);
        let is_open = model.member_decl(member).is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE);
        if !is_open && model.index.ty(member.owner).kind != TypeKind::Interface
            || model.member_kind(member) == MemberKind::Constructor
        {
            return Vec::new();
        }
        let mut all = overriders(model, member);
        all.retain(|id| app.snapshot.project(model.index.ty(id.owner).assembly).test_framework().is_none());
        let (convention, runs) = match app.implementations(member).filter(|_| !all.is_empty()) {
            Some((convention, chosen)) => (Some(convention), chosen),
            None => (None, all),
        };
        let is_proved = runs.len() == 1;
        let steps = runs
            .into_iter()
            .filter(|&id| id != member)
            .filter_map(|id| self.step(Symbol::Member(id), &Ty::Unknown, depth));
        steps.map(|step| Step { is_proved, convention, ..step }).collect()
    }
}
