//! What one unit throws, calls and catches, as plain data, since a bound body is not kept.

use super::delivery::{Delivery, delivery, is_foreign_task, is_lazy};
use super::handlers::Handler;
use super::{Exception, Gap};
use crate::base::{HashMap, Name, Span};
use crate::decl::{MemberKind, Primitive, TypeKind};
use crate::ide::call_graph::{self, is_callable};
use crate::ide::frameworks::type_under_main_framework;
use crate::ide::rules::support::{locals, meanings, shapes, tasks};
use crate::lang::csharp::has_csharp;
use crate::model::index::{DocumentId, TypeId};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, MemberId, Model, Target, Ty, Unit, Use, UseKind};

pub struct Sketch {
    pub document: DocumentId,
    pub holder: call_graph::Node,
    /// The first is all that no other holds: a method's body, or the initializer of a field or a property.
    pub functions: Vec<Function>,
    /// In source order.
    pub handlers: Vec<Handler>,
    /// Attributes and `nameof` run nothing, and what a filter throws is swallowed.
    pub idle: Vec<Span>,
}

pub struct Function {
    pub kind: FunctionKind,
    pub span: Span,
    pub timing: Timing,
    pub throws: Vec<(u32, Exception)>,
    pub calls: Vec<Call>,
    pub gaps: Vec<(Gap, Name)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    Whole,
    Getter,
    /// Or an accessor of an event.
    Setter,
    Lambda,
    Local(Name),
}

/// When a caller sees its exceptions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    AtOnce,
    /// It is async or an iterator.
    Deferred,
    /// It is `async void`.
    Never,
}

#[derive(Clone, Copy)]
pub struct Call {
    pub at: u32,
    pub callee: Callee,
    pub is_proved: bool,
    pub delivery: Delivery,
    /// The callee is a delegate that a task or a sequence runs later.
    pub is_deferred: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Member(MemberId, Access),
    /// Of the same unit.
    Function(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    /// It is not through `base`.
    pub is_virtual: bool,
    pub receiver: Option<TypeId>,
}

impl Access {
    pub const ANY: Access = Access { reads: true, writes: true, is_virtual: true, receiver: None };

    pub fn runs(self, kind: FunctionKind) -> bool {
        match kind {
            FunctionKind::Getter => self.reads,
            FunctionKind::Setter => self.writes,
            _ => true,
        }
    }
}

impl Function {
    fn new(kind: FunctionKind, span: Span, timing: Timing) -> Function {
        Function { kind, span, timing, throws: Vec::new(), calls: Vec::new(), gaps: Vec::new() }
    }
}

impl Sketch {
    pub fn of(model: &Model, unit: &Unit, holder: call_graph::Node) -> Sketch {
        let document = unit.scope.document;
        let whole = Function::new(FunctionKind::Whole, unit.span, Timing::AtOnce);
        let mut sketch = Sketch { document, holder, functions: vec![whole], handlers: Vec::new(), idle: Vec::new() };
        let name = holder.symbol().map_or(Name::EMPTY, |symbol| crate::ide::name_of(model, symbol));
        if !has_csharp(&model.document(document).summary) {
            sketch.functions[0].gaps.push((Gap::OtherLanguage, name));
            return sketch;
        }
        let body = unit.body(model);
        if body.tree.has_errors() || body.exceeded.is_some() {
            sketch.functions[0].gaps.push((Gap::Unreadable, name));
        }
        let mut reader = Reader { body: &body, sketch, expressions: HashMap::default(), locals: HashMap::default() };
        for node in body.tree.root().descendants() {
            reader.visit(node);
        }
        for found in body.uses.iter().filter(|found| found.at >= unit.span.start) {
            reader.add_use(found);
        }
        reader.add_lambdas();
        reader.sketch
    }

    /// The innermost.
    pub fn function_at(&self, at: u32) -> usize {
        self.functions.iter().rposition(|function| function.span.holds(at)).unwrap_or(0)
    }
}

struct Reader<'t> {
    body: &'t BoundBody<'t>,
    sketch: Sketch,
    /// By the place of a use, the outermost expression that it stands for: `a.M()` for `M`.
    expressions: HashMap<u32, Node<'t>>,
    /// The local functions, and the lambdas that a variable begins with, by where their names are declared.
    locals: HashMap<u32, usize>,
}

impl<'t> Reader<'t> {
    fn visit(&mut self, node: Node<'t>) {
        use NodeKind::*;
        let is_of_property = |node: Node| {
            let kind = self.body.own_member().map(|id| self.body.model.member_kind(id));
            node.parent().is_some_and(|it| it.kind() == MemberDeclaration)
                && matches!(kind, Some(MemberKind::Property | MemberKind::Indexer))
        };
        match node.kind() {
            MemberDeclaration if shapes::is_async(node) => self.sketch.functions[0].timing = self.timing(node),
            Arrow if is_of_property(node) => self.begin(FunctionKind::Getter, node),
            Accessor if node.children_and_tokens().any(|it| it.name() == "get") => {
                self.begin(FunctionKind::Getter, node)
            }
            Accessor => self.begin(FunctionKind::Setter, node),
            Lambda => {
                if let Some(variable) = shapes::consumer(node).filter(|it| it.kind() == Declarator) {
                    self.locals.insert(variable.start(), self.sketch.functions.len());
                }
                self.begin(FunctionKind::Lambda, node);
            }
            LocalFunction => {
                let name = node.part(Role::Name);
                self.locals.insert(name.start(), self.sketch.functions.len());
                self.begin(FunctionKind::Local(name.name()), node);
            }
            Query => self.add_query(node),
            Yield => self.function(node.start()).timing = Timing::Deferred,
            Catch => self.sketch.handlers.extend(Handler::of(self.body, node, self.sketch.function_at(node.start()))),
            Throw => self.add_throw(node.start(), shapes::operand(node), 0),
            AttributeList | CatchFilter => self.sketch.idle.push(node.span()),
            Call if shapes::name(node) == "nameof" && meanings::is_unbound(self.body, node) => {
                self.sketch.idle.push(node.span())
            }
            Call | New | Member | MemberBinding | Identifier | GenericName | Element => {
                if let Some(found) = self.body.uses_of(node).next() {
                    self.expressions.entry(found.at).or_insert(node);
                }
                match node.kind() {
                    Call => self.visit_call(node),
                    Identifier | Member | Element if is_foreign_task(self.body, node) => {
                        self.function(node.start()).gaps.push((Gap::ForeignTask, Name::new(node.text())));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, at: u32) -> &mut Function {
        let index = self.sketch.function_at(at);
        &mut self.sketch.functions[index]
    }

    fn begin(&mut self, kind: FunctionKind, node: Node) {
        self.sketch.functions.push(Function::new(kind, node.span(), self.timing(node)));
    }

    /// All but its first source stands for lambdas, which run when it is enumerated.
    fn add_query(&mut self, query: Node<'t>) {
        let clauses = Span::new(query.first().span().end, query.span().end);
        self.add_deferred(query, FunctionKind::Lambda, clauses);
    }

    /// What is thrown within `code` comes out where `value` is awaited or enumerated.
    fn add_deferred(&mut self, value: Node<'t>, kind: FunctionKind, code: Span) {
        // A lambda runs only if there are elements.
        let is_proved = kind != FunctionKind::Lambda;
        let (at, callee) = (value.start(), Callee::Function(self.sketch.functions.len()));
        let call = Call { at, callee, is_proved, delivery: delivery(self.body, value), is_deferred: true };
        self.function(at).calls.push(call);
        self.sketch.functions.push(Function::new(kind, code, Timing::AtOnce));
    }

    fn timing(&self, function: Node) -> Timing {
        if !shapes::is_async(function) {
            return Timing::AtOnce;
        }
        let returned = self.body.model.primitive_of(&meanings::return_type(self.body, function));
        if returned == Some(Primitive::Void) { Timing::Never } else { Timing::Deferred }
    }

    fn visit_call(&mut self, call: Node<'t>) {
        let (body, name) = (self.body, shapes::name(call));
        let model = body.model;
        if name == "Throw"
            && meanings::is_member_of(body, call, &["System.Runtime.ExceptionServices.ExceptionDispatchInfo"])
        {
            let capture = shapes::receiver(call).filter(|it| shapes::is_call_of(*it, &["Capture"]));
            let thrown = shapes::argument_values(capture.unwrap_or(call)).next();
            return self.add_throw(call.start(), thrown.or(Some(call)), 0);
        }
        if name == "FromException"
            && meanings::is_member_of(body, call, tasks::TASKS)
            && let Some(thrown) = shapes::argument_values(call).next()
        {
            self.add_deferred(call, FunctionKind::Local(Name::new(name)), thrown.span());
            return self.add_throw(thrown.start(), Some(thrown), 0);
        }
        // `ArgumentNullException.ThrowIfNull` is known even where the class library has no documentation.
        if let Some(helper) =
            body.member(call).filter(|&id| name.starts_with("ThrowIf") && model.member_place(id).is_none())
        {
            let owner = Ty::plain(helper.owner);
            let ty = if name == "ThrowIfCancellationRequested" {
                model.external("System", "OperationCanceledException")
            } else {
                owner
            };
            if meanings::is_kind_of(model, &ty, &["System.Exception"]) {
                self.function(call.start()).throws.push((call.start(), Exception { ty, is_exact: true }));
            }
        }
        let callee = call.part(Role::Callee);
        let is_value = |found: &Use| match found.target {
            Target::Local(declared) => !self.declares_function(declared),
            Target::Symbol(_) => found.target.member().is_some_and(|id| model.member_kind(id) != MemberKind::Method),
            Target::Parameter(..) => true,
            _ => false,
        };
        let is_invoke =
            name == "Invoke" && meanings::is_kind_of(model, &meanings::receiver_type(body, call), &["System.Delegate"]);
        if is_invoke
            || body.uses_of(callee).any(is_value)
            || matches!(callee.kind(), NodeKind::Call | NodeKind::Element)
        {
            let shown = if is_invoke { shapes::receiver(call).map_or(name, shapes::name) } else { name };
            let shown = if shown.is_empty() { "an unnamed one" } else { shown };
            self.function(call.start()).gaps.push((Gap::Delegate, Name::new(shown)));
        }
    }

    /// A local function may be called before the walk has come to it.
    fn declares_function(&self, at: u32) -> bool {
        let is_it = |node: Node| node.kind() == NodeKind::LocalFunction && node.part(Role::Name).start() == at;
        self.locals.contains_key(&at) || self.body.tree.root().descendants().any(is_it)
    }

    /// `thrown` is `None` for `throw;`.
    fn add_throw(&mut self, at: u32, thrown: Option<Node<'t>>, depth: usize) {
        const DEEPEST_CHOICE: usize = 8;
        let body = self.body;
        let variable = thrown.filter(|it| it.kind() == NodeKind::Identifier).and_then(|it| body.local(it));
        let function = self.sketch.function_at(at);
        let is_rethrown = |it: &&mut Handler| {
            it.function == function
                && it.block.holds(at)
                && (thrown.is_none() || (variable.is_some() && it.variable == variable))
        };
        if let Some(handler) = self.sketch.handlers.iter_mut().rfind(is_rethrown) {
            return handler.rethrows.push(at);
        }
        let Some(thrown) = thrown.map(Node::unwrapped) else { return };
        if thrown.kind() == NodeKind::Conditional && depth < DEEPEST_CHOICE {
            self.add_throw(at, Some(thrown.part(Role::Consequence)), depth + 1);
            return self.add_throw(at, Some(thrown.part(Role::Alternative)), depth + 1);
        }
        let declarator = locals::declarator(body, thrown);
        let is_assigned =
            |it: Node| it.role() == Role::Left && it.parent().is_some_and(|it| it.kind() == NodeKind::Assignment);
        let only_value =
            declarator.filter(|&it| !locals::mentions(body, it).any(is_assigned)).and_then(shapes::initializer);
        let made = only_value.filter(|it| it.kind() == NodeKind::New).unwrap_or(thrown);
        let mut ty = type_under_main_framework(body.model, &body.type_of(made));
        let mut is_exact = made.kind() == NodeKind::New;
        if ty == Ty::Unknown || ty.is_type_parameter() || body.model.primitive_of(&ty).is_some() {
            ty = body.model.external("System", "Exception");
            is_exact = false;
        }
        self.function(at).throws.push((at, Exception { ty, is_exact }));
    }

    fn add_use(&mut self, found: &Use) {
        let model = self.body.model;
        if matches!(found.kind, UseKind::Type | UseKind::Doc | UseKind::Declaration)
            || self.sketch.idle.iter().any(|it| it.holds(found.at))
        {
            return;
        }
        let node = self.expressions.get(&found.at).copied();
        let is_call = matches!(found.kind, UseKind::Call | UseKind::New | UseKind::Implicit)
            || node.is_some_and(|it| it.kind() == NodeKind::Call);
        let (callee, is_function) = match found.target {
            Target::Local(declared) => match self.locals.get(&declared) {
                Some(&function) => (Callee::Function(function), true),
                None => return,
            },
            Target::Unknown | Target::UnknownExtension | Target::Other => {
                if matches!(found.kind, UseKind::Call | UseKind::New) && found.name.contains(char::is_alphanumeric) {
                    self.function(found.at).gaps.push((Gap::Unbound, found.name));
                }
                return;
            }
            _ => match found.target.member().filter(|&id| is_callable(model, id) && !is_plumbing(model, id)) {
                Some(id) => {
                    (Callee::Member(id, self.access(found, id, node)), model.member_kind(id) == MemberKind::Method)
                }
                None => return,
            },
        };
        if is_function && !is_call {
            return node.into_iter().for_each(|node| self.add_delegate(found.at, node, callee, found.name));
        }
        // A variable may hold another lambda by then.
        let is_variable =
            matches!(callee, Callee::Function(at) if self.sketch.functions[at].kind == FunctionKind::Lambda);
        let delivery = match node {
            Some(node) if found.kind != UseKind::Implicit => delivery(self.body, node),
            _ => Delivery::At(found.at),
        };
        let call =
            Call { at: found.at, callee, is_proved: found.is_proved && !is_variable, delivery, is_deferred: false };
        self.function(found.at).calls.push(call);
    }

    fn access(&self, found: &Use, member: MemberId, node: Option<Node>) -> Access {
        let Some(node) = node else { return Access { writes: found.kind == UseKind::Write, ..Access::ANY } };
        let consumer = shapes::consumer(node);
        let operator = consumer.map_or("", Node::operator);
        let is_assigned =
            consumer.is_some_and(|it| it.kind() == NodeKind::Assignment && it.first().unwrapped() == node);
        let writes = is_assigned || found.kind == UseKind::Write || matches!(operator, "++" | "--");
        let is_event = self.body.model.member_kind(member) == MemberKind::Event;
        let receiver = shapes::receiver(node);
        Access {
            reads: !(is_event || (is_assigned && operator == "=")),
            writes,
            is_virtual: receiver.is_none_or(|it| it.kind() != NodeKind::Base),
            receiver: receiver.filter(|_| found.kind != UseKind::Implicit).and_then(|it| self.body.type_of(it).id()),
        }
    }

    fn add_lambdas(&mut self) {
        for lambda in self.body.tree.root().descendants().filter(|it| it.kind() == NodeKind::Lambda) {
            if shapes::consumer(lambda).is_none_or(|it| it.kind() != NodeKind::Declarator || !self.is_in_body(it)) {
                let callee = Callee::Function(self.sketch.function_at(lambda.start()));
                // Its own start is inside it.
                self.add_delegate(lambda.start().saturating_sub(1), lambda, callee, Name::new("lambda"));
            }
        }
    }

    fn is_in_body(&self, declarator: Node) -> bool {
        locals::statement_of(declarator).is_some_and(Node::is_statement)
    }

    /// A delegate that is passed to a method of the solution or of the class library may run within that call.
    fn add_delegate(&mut self, at: u32, value: Node<'t>, callee: Callee, name: Name) {
        let (body, model) = (self.body, self.body.model);
        let argument = shapes::consumer(value).filter(|it| it.kind() == NodeKind::Argument);
        let taker = argument.and_then(|it| it.parent()?.parent()).filter(|it| it.kind() == NodeKind::Call);
        let may_run_it = |id: &MemberId| {
            model.member_place(*id).is_some() || model.index.ty(id.owner).namespace.starts_with("System")
        };
        match taker.filter(|&call| body.local(call).is_some() || body.candidates(call).iter().any(may_run_it)) {
            Some(taker) => {
                let call = Call {
                    at,
                    callee,
                    is_proved: false,
                    delivery: delivery(body, taker),
                    is_deferred: is_lazy(body, taker),
                };
                self.function(at).calls.push(call);
            }
            None => self.function(at).gaps.push((Gap::Stored, name)),
        }
    }
}

/// An awaiter's documentation says only that it throws what its task has, and a delegate's `Invoke` has no code.
fn is_plumbing(model: &Model, member: MemberId) -> bool {
    let owner = model.index.ty(member.owner);
    owner.kind == TypeKind::Delegate
        || (owner.namespace == "System.Runtime.CompilerServices" && model.member_place(member).is_none())
}
