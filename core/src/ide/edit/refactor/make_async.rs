//! Makes a method return a task, and has its callers await it. They become async in turn, as far as that can go.
//!
//! ```csharp
//! int Count() => LoadAsync().Result.Length;    // becomes
//! async Task<int> Count() => (await LoadAsync()).Length;
//! ```

use super::await_obstacles::why_no_await;
use super::draft::Draft;
use super::expression::{Casts, Expression};
use super::frameworks::{Convention, extends};
use super::host::Host;
use super::mentions::{Home, home_of, symbols_at};
use super::site::Site;
use super::snippet::{Snippet, snippet};
use super::{Refactoring, unfit};
use crate::base::{Span, counted};
use crate::decl::{MemberKind, Modifiers, Passing};
use crate::error::Error;
use crate::ide::edit::Plan;
use crate::ide::precedence::Precedence;
use crate::ide::rules::support::tasks;
use crate::ide::short_name;
use crate::lang::csharp::syntax::ast::{Function, FunctionBody, arguments};
use crate::lang::csharp::{function_around, is_iterator, own_nodes};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, MemberId, Model, Owner, Symbol, Ty, UseKind};

/// What becomes of an expression. Each is known by its file and its span, since the edits are made member by member.
#[derive(Clone, Copy, PartialEq)]
enum Wait {
    Await,
    /// Its function cannot become async.
    Block,
    /// It blocks on a task now, and awaits that instead.
    Unblock,
    /// It wraps a value in a finished task, which its function now does by itself.
    Unwrap,
}

struct Conversion<'a> {
    refactoring: Refactoring<'a>,
    draft: Draft<'a>,
    /// The members whose results become tasks.
    homes: Vec<Home>,
    sites: Vec<(Site<'a>, Vec<(Span, Wait)>)>,
    /// The functions that get the modifier, by where they start.
    marked: Vec<Home>,
}

pub fn plan(refactoring: Refactoring, method: MemberId) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let shown = short_name(model, Symbol::Member(method));
    let mut conversion =
        Conversion { refactoring, draft: Draft::default(), homes: Vec::new(), sites: Vec::new(), marked: Vec::new() };
    conversion.add_method(model, method).map_err(|obstacle| unfit(format!("{shown} {obstacle}")))?;
    let mut next = 0;
    while next < conversion.homes.len() {
        let homes = conversion.homes[next..].to_vec();
        next = conversion.homes.len();
        conversion.convert(&homes)?;
    }
    let Conversion { mut draft, homes, sites, .. } = conversion;
    let awaiting = Vec::from_iter(sites.iter().map(|(site, _)| (site.document.path.clone(), site.unit.span)));
    for (site, waits) in sites {
        write_waits(&mut draft, &site, waits);
    }
    if home_of(model, Symbol::Member(method))
        .is_some_and(|(path, at)| !awaiting.iter().any(|it| it.0 == path && it.1.holds(at)))
    {
        draft.notes.push(format!("{shown} awaits nothing yet, of which compilers before C# 14 warn (CS1998)"));
    }
    let title = format!("make {shown} async ({})", counted(homes.len(), "method"));
    refactoring.prove(draft, title, "change that first, or use edit_file")
}

fn is_task(site: &Site, ty: &Ty) -> bool {
    site.types().is_task_like(ty)
}

/// Whether whoever gets the function would await it if it were async.
fn takes_tasks(site: &Site, function: Node) -> bool {
    site.is_endpoint(function) || site.is_event_callback(function)
}

/// Whether no other method has to have the same result.
fn stands_alone(model: &Model, method: MemberId) -> bool {
    model.overridden(method).is_none() && model.overriders(method).is_empty() && model.implemented(method).is_empty()
}

impl<'a> Conversion<'a> {
    /// With its family. The error says why it cannot be, after "it".
    fn add_method(&mut self, model: &Model, method: MemberId) -> Result<(), String> {
        if home_of(model, Symbol::Member(method)).is_some_and(|home| self.homes.contains(&home)) {
            return Ok(());
        }
        let decl = model.member_decl(method);
        if decl.kind != MemberKind::Method {
            return Err("is not a method".to_owned());
        }
        if decl.passing != Passing::Value || decl.parameters.iter().any(|it| it.passing != Passing::Value) {
            return Err("has a parameter or a result by reference".to_owned());
        }
        // A hub awaits what its methods return.
        if let Some(convention) = Convention::of(model, method).filter(|&it| it != Convention::Hub) {
            return Err(convention.as_str().to_owned());
        }
        let homes = match decl.name.as_str() {
            "Main" => Vec::from_iter(home_of(model, Symbol::Member(method))),
            _ => self
                .refactoring
                .family(model, method, &mut self.draft)
                .map_err(|error| format!("cannot change: {}", error.cause))?,
        };
        for home in &homes {
            let site = self.refactoring.site(&home.0, home.1).map_err(|error| error.cause)?;
            let signature = site.body.own_member().map(|member| site.model.signature(member));
            if signature.is_some_and(|it| is_task(&site, &it.ty)) || Function(site.declaration()).is_async() {
                return Err("returns a task or is async already".to_owned());
            }
            if is_iterator(site.declaration()) {
                return Err("is an iterator".to_owned());
            }
            let is_on_stack = |ty: &Ty| site.types().is_ref_struct(ty) || matches!(ty, Ty::Pointer(_));
            if signature.is_some_and(|it| is_on_stack(&it.ty) || it.parameters.iter().any(|(_, ty)| is_on_stack(ty))) {
                return Err("takes or returns what can live only on the stack".to_owned());
            }
            let changes_own_struct = site.body.own_member().is_some_and(|own| {
                let owner = site.model.index.ty(own.owner);
                owner.kind.is_value_type()
                    && !site.model.is_static(own)
                    && !owner.modifiers.contains(Modifiers::READONLY)
            });
            if changes_own_struct {
                return Err("belongs to a struct, of which an async method changes only a copy".to_owned());
            }
        }
        self.draft.words.push(decl.name);
        self.homes.extend(homes);
        Ok(())
    }

    fn wait(&mut self, site: &Site<'a>, node: Node, wait: Wait) -> Result<(), Error> {
        if let Some((_, waits)) = self.sites.iter_mut().find(|(known, _)| std::ptr::eq(known.unit, site.unit)) {
            waits.push((node.span(), wait));
        } else {
            let own = self.refactoring.site_in(site.build, site.unit.scope.document, node.start())?;
            self.sites.push((own, vec![(node.span(), wait)]));
        }
        Ok(())
    }

    fn convert(&mut self, homes: &[Home]) -> Result<(), Error> {
        let mentions = self.refactoring.mentions(homes, false, &mut self.draft);
        let mut handlers = Vec::new();
        for (site, mentions) in self.refactoring.by_site(&mentions)? {
            for mention in mentions {
                let access = site.access_at(mention.at).filter(|_| mention.kind != UseKind::Implicit);
                match (site.call_at(mention.at).filter(|_| access.is_some()), access) {
                    (_, Some(access)) if site.is_in_nameof(access) => {}
                    (Some(call), _) => self.convert_call(&site, call)?,
                    (_, Some(access)) if takes_tasks(&site, access) => {}
                    (_, Some(access))
                        if mention.symbol.member().is_some_and(|method| stands_alone(site.model, method))
                            && access.parent().is_some_and(|it| matches!(it.operator(), "+=" | "-=")) =>
                    {
                        handlers.extend(home_of(site.model, mention.symbol));
                    }
                    _ => {
                        let place = self.refactoring.quote(site.document, mention.at);
                        return Err(unfit(format!(
                            "{place} uses a method that would become async, and cannot await it"
                        )));
                    }
                }
            }
        }
        for home in homes {
            for site in self.refactoring.sites(&home.0, home.1)? {
                if symbols_at(site.model, home, false).is_empty() {
                    continue;
                }
                // An event's handler has to stay `void`.
                if !handlers.contains(home) {
                    self.change_result(&site, site.declaration());
                }
                if !matches!(Function(site.declaration()).body(), FunctionBody::None) {
                    self.mark(&site, site.declaration())?;
                }
            }
        }
        Ok(())
    }

    fn change_result(&mut self, site: &Site<'a>, function: Node) {
        let written = function.part(Role::Type);
        let is_void = written.text() == "void";
        let task = site.model.known(if is_void { Known::Task } else { Known::TaskOf }, &[]).id();
        let task = task.map_or(snippet!["Task"], |id| Snippet::naming(site.model, Symbol::Type(id), "Task"));
        let result = if is_void { task } else { snippet![task, "<", Snippet::of(site.document, written.span()), ">"] };
        self.draft.replace(site.document, written.span(), result);
    }

    /// Adds `async`, and awaits what the function blocks on.
    fn mark(&mut self, site: &Site<'a>, function: Node) -> Result<(), Error> {
        let home = (site.document.path.clone(), function.start());
        if !self.marked.contains(&home) {
            self.marked.push(home);
            let is_after = |it: &Node| {
                !matches!(it.kind(), NodeKind::AttributeList | NodeKind::Modifier) || it.text() == "partial"
            };
            let next = function.children_and_tokens().find(is_after).unwrap_or(function);
            self.draft.insert(site.document, next.start(), snippet!["async "]);
        }
        for node in own_nodes(function) {
            if blocked_task(site, node).is_some() && why_no_await(site, node).is_none() {
                self.doubt_aggregate(site, node);
                self.wait(site, node, Wait::Unblock)?;
            }
        }
        Ok(())
    }

    fn doubt_aggregate(&mut self, site: &Site, node: Node) {
        if tasks::expects_aggregate(node) {
            let place = site.place(node.start());
            self.draft.doubt(format!("{place} is expected to throw an AggregateException, which await unwraps"));
        }
    }

    fn convert_call(&mut self, site: &Site<'a>, call: Node) -> Result<(), Error> {
        let function = function_around(call);
        self.doubt_aggregate(site, call);
        let outcome = match why_no_await(site, call) {
            Some(obstacle) => Err(obstacle.to_owned()),
            None if Function(function).is_async()
                || site.body.owner == Owner::Statements && function.kind() == NodeKind::Root =>
            {
                Ok(())
            }
            None if function.kind() == NodeKind::Lambda
                && takes_tasks(site, function)
                && !is_task(site, &site.result_of(function)) =>
            {
                self.mark(site, function)?;
                Ok(())
            }
            None if is_task(site, &site.result_of(function)) && !is_iterator(function) => {
                self.await_returned_tasks(site, function)?;
                Ok(())
            }
            None => match site.body.own_member().filter(|_| function.kind() == NodeKind::MemberDeclaration) {
                Some(caller) => {
                    self.add_method(site.model, caller).map_err(|obstacle| format!("is in a member that {obstacle}"))
                }
                None => Err("is in a lambda, a local function or an accessor".to_owned()),
            },
        };
        if let Err(obstacle) = &outcome {
            self.draft.doubt(format!("{} {obstacle}, so it would block until the task ends", site.place(call.start())));
        }
        self.wait(site, call, if outcome.is_ok() { Wait::Await } else { Wait::Block })
    }

    /// For a function that passes tasks on without being async.
    fn await_returned_tasks(&mut self, site: &Site<'a>, function: Node) -> Result<(), Error> {
        if self.marked.contains(&(site.document.path.clone(), function.start())) {
            return Ok(());
        }
        self.mark(site, function)?;
        let has_result = !site.result_of(function).parts().is_empty();
        // A lambda's type is inferred from what it returns, so there the value must have the task's type already.
        let can_stand_alone = |value: Node| {
            function.kind() != NodeKind::Lambda || site.result_of(function).parts() == [site.body.type_of(value)]
        };
        let wait_for = |task: Node| match finished_with(site, task) {
            Some(value) if has_result && can_stand_alone(value) => Wait::Unwrap,
            _ => Wait::Await,
        };
        if let FunctionBody::Expression(value) = Function(function).body() {
            return self.wait(site, value, wait_for(value));
        }
        for statement in own_nodes(function).filter(|node| node.kind() == NodeKind::Return) {
            let task = statement.first();
            if has_result || !is_finished(task) {
                if wait_for(task) == Wait::Await && tasks::handlers_around(statement).next().is_some() {
                    let place = site.place(task.start());
                    self.draft.doubt(format!(
                        "the task at {place} would be awaited within its try, which could then catch more"
                    ));
                }
                self.wait(site, task, wait_for(task))?;
            }
            if !has_result {
                self.wait(site, statement, Wait::Await)?;
            }
        }
        Ok(())
    }
}

/// The `value` of `Task.FromResult(value)` and of `new ValueTask<T>(value)`.
fn finished_with<'t>(site: &Site, task: Node<'t>) -> Option<Node<'t>> {
    let [argument] = Vec::from_iter(arguments(task))[..] else { return None };
    let maker = site.body.member(task)?;
    let takes_result = site.model.signature(maker).parameters.first().is_some_and(|(_, ty)| ty.is_type_parameter());
    let is_of_library = site.model.index.ty(maker.owner).namespace == "System.Threading.Tasks";
    let wraps = task.kind() == NodeKind::New || site.model.member_name(maker) == "FromResult";
    (takes_result && is_of_library && wraps).then_some(argument.value)
}

/// For a task without a result.
fn is_finished(task: Node) -> bool {
    task.text() == "default" || task.text().ends_with("Task.CompletedTask") && task.kind() == NodeKind::Member
}

/// The task in `task.Result`, `task.Wait()` and `task.GetAwaiter().GetResult()`.
fn blocked_task<'t>(site: &Site, node: Node<'t>) -> Option<Node<'t>> {
    let subject_of = |node: Node<'t>, name: &str| {
        let is_plain_call = node.kind() == NodeKind::Call && node.part(Role::Arguments).children().next().is_none();
        let access = if is_plain_call { node.part(Role::Callee) } else { node };
        let is_it = access.kind() == NodeKind::Member
            && access.part(Role::Name).name() == name
            && is_plain_call != (name == "Result");
        is_it.then(|| access.part(Role::Subject))
    };
    if let Some(awaitable) = subject_of(node, "GetResult").and_then(|awaiter| subject_of(awaiter, "GetAwaiter")) {
        return Some(awaitable);
    }
    let task = subject_of(node, "Result").or_else(|| subject_of(node, "Wait"))?;
    is_task(site, &site.body.type_of(task)).then_some(task)
}

fn write_waits<'a>(draft: &mut Draft<'a>, site: &Site<'a>, mut waits: Vec<(Span, Wait)>) {
    // Inner expressions first.
    waits.sort_by_cached_key(|(span, _)| span.len());
    waits.dedup();
    // A component has to go on in its renderer's context.
    let is_component = site.unit.scope.ty.is_some_and(|id| extends(site.model, id, "ComponentBase"));
    let uses_no_context = !is_component && site.text().contains("ConfigureAwait(false)");
    for (span, wait) in waits {
        let Some(node) = site.root().descendants().rfind(|node| node.span() == span) else { continue };
        if node.kind() == NodeKind::Return {
            // What was `return task;` has become `await task;`, and still has to leave.
            let value = draft.copy(site.document, node.first().span());
            let is_last = node
                .parent()
                .is_some_and(|block| block.last() == node && block.parent() == Some(function_around(node)));
            let statements = match (is_finished(node.first()), is_last) {
                (true, true) => Snippet::default(),
                (true, false) => snippet!["return;"],
                (false, true) => snippet![value, ";"],
                (false, false) => snippet![value, ";\nreturn;"],
            };
            Host(node).replace(draft, site, &statements, !is_last && !is_finished(node.first()));
            continue;
        }
        if let Some(value) = finished_with(site, node).filter(|_| wait == Wait::Unwrap) {
            draft.replace(site.document, span, draft.copy(site.document, value.span()));
            continue;
        }
        let task = blocked_task(site, node).filter(|_| wait == Wait::Unblock).unwrap_or(node);
        let code = Expression::of(draft, site, task).at_least(Precedence::PRIMARY);
        let configuration =
            if uses_no_context && !code.text().contains("ConfigureAwait") { ".ConfigureAwait(false)" } else { "" };
        let expression = match wait {
            Wait::Block => Expression::primary(snippet![code, ".GetAwaiter().GetResult()"]),
            _ => {
                Expression { code: snippet!["await ", code, configuration], precedence: Precedence::UNARY, cast: None }
            }
        };
        draft.replace(site.document, span, expression.instead_of(site, node, Casts::Always));
    }
}
