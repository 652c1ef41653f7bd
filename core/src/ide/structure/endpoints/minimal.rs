//! Follows route builders through start-up code: locals, fields, parameters and returns. Every branch counts as taken.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::builders::{BuilderId, Builders};
use super::mapping::{MAPPING_METHODS, Mapping};
use crate::base::{HashMap, HashSet, Name, interrupt, parallel};
use crate::decl::{MemberKind, Primitive};
use crate::ide::references::Search;
use crate::ide::selector::is_in_source;
use crate::ide::structure::calls::{self, Call};
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::frameworks::web_lineage;
use crate::ide::structure::sites::{Site, SiteKey, sees, sites_with};
use crate::model::BoundBody;
use crate::model::index::AssemblyId;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Model, Owner, Symbol, Target, Ty};

/// Calls within one another, and in all, that are followed.
const DEPTH: usize = 16;
const CALLS: usize = 20_000;

pub fn follow(search: &Search) -> Builders {
    let model = search.model;
    let sites = mapping_sites(search);
    let mut by_name: HashMap<Name, Vec<MemberId>> = HashMap::default();
    for id in sites.values().filter_map(|(site, _)| method_of(model, *site)) {
        by_name.entry(model.member_name(id)).or_default().push(id);
    }
    let (builders, fields, entered, stack) = Default::default();
    let mut flow = Flow { search, by_name, builders, fields, entered, stack, host: AssemblyId::new(0), calls: 0 };
    // Callers go first, and they were found last. What none of them enters is a start of its own.
    let mut starts: Vec<_> = sites.into_values().rev().collect();
    starts.sort_by_cached_key(|&(site, is_called)| (is_called, method_of(model, site).is_some()));
    for (site, _) in starts {
        if !flow.entered.contains(&site.key()) {
            flow.host = model.document(site.document).assembly;
            flow.enter(site, Frame::default());
        }
    }
    flow.builders
}

fn method_of(model: &Model, site: Site) -> Option<MemberId> {
    let Owner::Member(id) = site.unit.owner else { return None };
    if model.member_kind(id) == MemberKind::Method { Some(id) } else { None }
}

fn is_builder(model: &Model, ty: &Ty) -> bool {
    web_lineage(model, ty).iter().any(|name| name.ends_with("EndpointRouteBuilder"))
}

fn passes_builder(model: &Model, id: MemberId) -> bool {
    let signature = model.signature(id);
    let mut types = signature.parameters.iter().map(|(_, ty)| ty).chain(&signature.receiver).chain([&signature.ty]);
    types.any(|ty| is_builder(model, ty) || matches!(ty, Ty::MethodParameter(..)) && model.is_static(id))
}

/// The units that map something, and those that hand them a builder or get one back. Each with whether it is called.
fn mapping_sites<'a>(search: &Search<'a>) -> IndexMap<SiteKey, (Site<'a>, bool)> {
    let model = search.model;
    let maps = |site: Site| {
        site.unit.uses(model).iter().any(|found| match found.target {
            Target::Symbol(Symbol::Member(id)) => found.name.starts_with("Map") && is_routing(model, id),
            _ => MAPPING_METHODS.contains(&found.name.as_str()),
        })
    };
    let signed = sites_with(search, &[&MAPPING_METHODS[..], &[".Map("]].concat());
    let mut fresh: Vec<Site> = parallel::map(signed, |site| maps(site).then_some(site)).into_iter().flatten().collect();
    let mut sites = IndexMap::new();
    let mut called = HashSet::default();
    while !fresh.is_empty() {
        fresh.retain(|&site| sites.insert(site.key(), (site, false)).is_none());
        let methods = fresh.iter().filter_map(|&site| method_of(model, site)).filter(|&id| passes_builder(model, id));
        let above = |id| std::iter::once(id).chain(model.override_chain(id)).chain(model.implemented(id));
        let symbols: Vec<Symbol> = methods.flat_map(above).map(Symbol::Member).collect();
        let references = search.references(&symbols, |_| true);
        called.extend(references.iter().filter_map(|found| found.symbol));
        fresh = references.iter().filter_map(|found| Site::at(search, found.document, found.at)).collect();
    }
    for (site, is_called) in sites.values_mut() {
        let has_caller = |id| {
            let mut all = std::iter::once(id).chain(model.override_chain(id)).chain(model.implemented(id));
            all.any(|it| called.contains(&Symbol::Member(it)))
        };
        *is_called = method_of(model, *site).is_some_and(has_caller);
    }
    sites
}

/// Whether it is one of the framework's extensions of a route builder.
fn is_routing(model: &Model, id: MemberId) -> bool {
    let first = model.signature(id).parameters.first();
    !is_in_source(model, id.owner) && first.is_some_and(|(_, ty)| !ty.is_opaque() && is_builder(model, ty))
}

/// The values in one run of a unit.
#[derive(Default)]
struct Frame {
    /// Locals and parameters, by where they are declared.
    variables: HashMap<u32, BuilderId>,
    texts: Texts,
    /// Calls, by where they end.
    results: HashMap<u32, BuilderId>,
}

struct Flow<'s, 'a> {
    search: &'s Search<'a>,
    /// The methods that lead to a mapping.
    by_name: HashMap<Name, Vec<MemberId>>,
    builders: Builders,
    fields: HashMap<MemberId, BuilderId>,
    /// Units and local functions.
    entered: HashSet<SiteKey>,
    stack: Vec<SiteKey>,
    host: AssemblyId,
    calls: usize,
}

impl<'a> Flow<'_, 'a> {
    fn enter(&mut self, site: Site<'a>, mut frame: Frame) -> Option<BuilderId> {
        self.guarded(site.key(), |flow| {
            let body = site.body(flow.search.model);
            let result = flow.run(&body, body.tree.root(), &mut frame);
            for function in body.tree.root().descendants().filter(|node| node.kind() == NodeKind::LocalFunction) {
                if !flow.entered.contains(&(body.document, function.start(), function.span().end)) {
                    flow.run(&body, function, &mut frame);
                }
            }
            result
        })
    }

    fn guarded(&mut self, key: SiteKey, run: impl FnOnce(&mut Self) -> Option<BuilderId>) -> Option<BuilderId> {
        interrupt::check();
        if self.stack.contains(&key) {
            return None;
        }
        if self.stack.len() >= DEPTH || self.calls >= CALLS && !self.stack.is_empty() {
            self.builders.is_cut_short = true;
            return None;
        }
        self.calls += 1;
        self.entered.insert(key);
        self.stack.push(key);
        let result = run(self);
        self.stack.pop();
        result
    }

    /// Gives what the function returns. Its lambdas run in place, and its local functions when they are called.
    fn run(&mut self, body: &BoundBody<'a>, function: Node, frame: &mut Frame) -> Option<BuilderId> {
        use NodeKind::{Arrow, Assignment, Declarator, Lambda, LocalFunction, Return};
        let is_step = |node: &Node| matches!(node.kind(), NodeKind::Call | Declarator | Assignment | Return | Arrow);
        let is_own =
            |node: &Node| node.ancestors().find(|it| it.kind() == LocalFunction).is_none_or(|it| it == function);
        let mut steps: Vec<Node> = function.descendants().filter(is_step).filter(is_own).collect();
        steps.sort_by_cached_key(|node| (node.span().end, Reverse(node.span().start)));
        let mut result = None;
        for node in steps {
            let value = match node.kind() {
                NodeKind::Call => Call::of(node).and_then(|call| self.call(body, &call, frame)),
                Declarator => node.initial_value().and_then(|value| self.value(body, value, frame)),
                _ => node.children().last().and_then(|value| self.value(body, value, frame)),
            };
            let Some(value) = value else { continue };
            match (node.kind(), node.child(Role::Left)) {
                (NodeKind::Call, _) => _ = frame.results.insert(node.span().end, value),
                (Declarator, _) => _ = frame.variables.insert(node.span().start, value),
                (Assignment, Some(target)) => {
                    frame.variables.extend(body.local(target).map(|at| (at, value)));
                    self.fields.extend(body.member(target).map(|id| (id, value)));
                }
                _ if node.ancestors().take_while(|it| *it != function).any(|it| it.kind() == Lambda) => {}
                _ => result = Some(value),
            }
        }
        result
    }

    /// A builder that comes from nowhere that we follow is taken for an application.
    fn value(&mut self, body: &BoundBody, node: Node, frame: &mut Frame) -> Option<BuilderId> {
        let node = calls::unwrapped(node);
        let local = if node.kind() == NodeKind::Identifier { body.local(node) } else { None };
        let known = match node.kind() {
            NodeKind::Call => frame.results.get(&node.span().end),
            _ => local.and_then(|at| frame.variables.get(&at)).or_else(|| self.fields.get(&body.member(node)?)),
        };
        if let Some(&known) = known {
            return Some(known);
        }
        if !is_builder(body.model, &body.type_of(node)) {
            return None;
        }
        let root = self.builders.add(None, String::new());
        frame.variables.extend(local.map(|at| (at, root)));
        Some(root)
    }

    fn call(&mut self, body: &BoundBody<'a>, call: &Call, frame: &mut Frame) -> Option<BuilderId> {
        let model = body.model;
        if let Some(function) = body.local(call.node).and_then(|at| calls::local_function(body, at)) {
            let names = calls::parameters(function).into_iter().filter_map(|it| it.child(Role::Name));
            let given = names.enumerate().filter_map(|(at, it)| Some((it.span().start, call.argument(at, it.text())?)));
            let passed = self.pass(body, given.collect(), frame);
            frame.variables.extend(passed.variables);
            frame.texts.extend(passed.texts);
            return self.guarded((body.document, function.start(), function.span().end), |flow| {
                flow.run(body, function, frame)
            });
        }
        let receiver = call.receiver.and_then(|node| self.value(body, node, frame));
        let mut candidates = call.candidates(body);
        if candidates.is_empty() && receiver.is_some() {
            // After a call of a missing package nothing binds, yet only these methods extend a builder by that name.
            let user = model.document(body.document).assembly;
            let namesakes = self.by_name.get(&Name::new(call.name)).into_iter().flatten();
            candidates.extend(namesakes.filter(|id| sees(model, user, model.index.ty(id.owner).assembly)));
        }
        let fits = |id: &&MemberId| model.member_decl(**id).parameters.len() >= call.arguments.len();
        if candidates.iter().all(|id| is_in_source(model, id.owner))
            && let Some(&id) = candidates.iter().find(fits)
        {
            return self.call_source(body, call, id, frame);
        }
        let is_mapping = match candidates.is_empty() {
            true => MAPPING_METHODS.contains(&call.name) && !call.arguments.is_empty(),
            false => candidates.iter().any(|&id| is_routing(model, id)),
        };
        if receiver.is_none() && !is_mapping {
            return None;
        }
        let receiver = receiver.unwrap_or_else(|| self.builders.add(None, String::new()));
        let mapping = Mapping { search: self.search, body, call, texts: &frame.texts, host: self.host };
        Some(mapping.apply(&mut self.builders, receiver))
    }

    fn call_source(&mut self, body: &BoundBody<'a>, call: &Call, id: MemberId, frame: &mut Frame) -> Option<BuilderId> {
        let model = body.model;
        let mut result = None;
        for target in crate::ide::override_tree(model, &[id]).into_iter().map(|line| line.item) {
            let decl = model.member_decl(target);
            let has_this = decl.parameters.first().is_some_and(|first| first.is_this);
            let is_on_value = call.receiver.is_some_and(|it| body.type_of(it).id() != Some(target.owner));
            let (this, rest) = decl.parameters.split_at(usize::from(has_this && is_on_value));
            let this = this.first().or(decl.extension.as_ref().map(|block| &block.receiver));
            let given = rest.iter().enumerate().filter_map(|(at, it)| Some((it.at, call.argument(at, &it.name)?)));
            let passed =
                self.pass(body, this.map(|it| it.at).zip(call.receiver).into_iter().chain(given).collect(), frame);
            let returns_builder = is_builder(model, &model.signature(target).ty);
            let site = model.member_place(target).and_then(|place| Site::of(self.search, place));
            if let Some(site) = site
                && (returns_builder || !passed.variables.is_empty())
            {
                result = self.enter(site, passed).or(result);
            }
        }
        result
    }

    /// The builders and strings among the arguments, by where their parameters are declared.
    fn pass(&mut self, body: &BoundBody, arguments: Vec<(u32, Node)>, frame: &mut Frame) -> Frame {
        let mut passed = Frame::default();
        for (at, node) in arguments {
            let is_text = matches!(node.kind(), NodeKind::String | NodeKind::Interpolated | NodeKind::Binary)
                || body.model.primitive_of(&body.type_of(node)) == Some(Primitive::String);
            if is_text {
                passed.texts.insert(at, text_of(self.search, body, node, &frame.texts));
            }
            passed.variables.extend(self.value(body, node, frame).map(|builder| (at, builder)));
        }
        passed
    }
}
