//! The paths through statements.

use super::nullability::Nullability;
use super::state::{Key, Null, Slot, State};
use super::{Destination, Outcome, Split, Walker};
use crate::base::interrupt;
use crate::lang::csharp::rules::context::function_around;
use crate::model::tree::NodeKind::{
    Block, Break, Catch, CatchFilter, Continue, Declarator, Do, ExpressionStatement, Finally, Fixed, For, ForEach,
    Goto, Identifier, If, Labeled, LocalDeclaration, LocalFunction, Lock, ModifiedBlock, Return, Root, Switch, Try,
    Using, Variables, While, Yield,
};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, Ty};

/// Where the `value` of a setter counts as declared.
pub const IMPLIED_VALUE: u32 = u32::MAX;

impl<'a> Walker<'_, 'a> {
    pub(super) fn declare(&mut self, at: u32, nullability: Nullability, value: &Outcome) -> Slot {
        self.locals.insert(at, nullability);
        let slot = self.slots.get(None, Key::Local(at), Null::Never);
        self.store(Some(slot), value);
        slot
    }

    pub(super) fn store(&mut self, slot: Option<Slot>, value: &Outcome) {
        let Some(target) = slot else { return };
        // In `node = node.Next`, the members of the source are among those that are overwritten.
        let source = value.slot.filter(|&it| !self.slots.is_within(it, target));
        if value.slot != slot {
            self.state.copy_members(target, source, &mut self.slots, 0);
        }
        self.state.set(slot, value.null);
        if let Some(thrown) = self.thrown.last_mut() {
            thrown.join(&self.state, &self.slots);
        }
    }

    pub(super) fn join(&mut self, other: &State) {
        self.state.join(other, &self.slots);
    }

    /// Ends this path, and gives its state.
    pub(super) fn stop(&mut self) -> State {
        std::mem::replace(&mut self.state, State::unreachable())
    }

    pub(super) fn leave(&mut self) {
        let state = self.stop();
        self.function.exit.get_or_insert_with(State::unreachable).join(&state, &self.slots);
    }

    /// `is_backward` says that the walk has passed the place already.
    fn jump(&mut self, place: (u32, NodeKind), is_backward: bool) {
        let state = self.stop();
        let has_grown = self.arrivals.entry(place).or_insert_with(State::unreachable).join(&state, &self.slots);
        self.has_new_arrivals |= has_grown && is_backward;
    }

    fn arrive(&mut self, place: (u32, NodeKind)) {
        if let Some(state) = self.arrivals.get(&place) {
            self.state.join(state, &self.slots);
        }
    }

    pub(super) fn result(&mut self, value: Node<'a>) {
        let outcome = self.give(value, &self.function.result.clone(), "CS8603");
        self.function.given.push(outcome.nullability());
    }

    pub(super) fn statement(&mut self, node: Node<'a>) {
        interrupt::check();
        match node.kind() {
            Variables => self.variables(node),
            If => self.if_statement(node),
            While | Do | For | ForEach => self.repeat(node),
            Switch => self.switch(node),
            Try => self.try_statement(node),
            Return | Yield => {
                if let Some(value) = node.children().next() {
                    self.result(value);
                }
                if node.kind() == Return {
                    self.check_promises(node);
                }
                if node.kind() == Return || node.has_token("break") {
                    self.leave();
                }
            }
            Break | Continue => {
                let is_target = |it: &Node| {
                    matches!(it.kind(), While | Do | For | ForEach) || it.kind() == Switch && node.kind() == Break
                };
                self.jump((node.surroundings().find(is_target).map_or(0, Node::start), node.kind()), false);
            }
            Goto => {
                let label = self.rules.jump_targets().labeled_in(function_around(node), node.first().name());
                self.jump((label.map_or(0, Node::start), Goto), label.is_some_and(|it| it.start() < node.start()));
            }
            Labeled => {
                self.arrive((node.start(), Goto));
                self.statement(node.last());
            }
            Lock => {
                self.dereferenced(node.first());
                self.statement(node.last());
            }
            LocalFunction => {
                // What it captures depends on where it is called.
                let outer = std::mem::take(&mut self.state);
                self.state.forget();
                self.parameters(node, &[]);
                self.function_body(
                    node,
                    if node.text().contains("MaybeNull") {
                        Destination::default()
                    } else {
                        self.written(node.part(Role::Type))
                    },
                );
                self.state = outer;
            }
            Root | Block | LocalDeclaration | ExpressionStatement | Using | Fixed | ModifiedBlock | Finally => {
                for part in node.children() {
                    self.statement(part);
                }
            }
            _ => _ = self.visit(node),
        }
    }

    fn variables(&mut self, node: Node<'a>) {
        let written = node.part(Role::Type);
        let is_implicit = written.text().ends_with("var");
        let declared = if is_implicit { Destination::default() } else { self.written(written) };
        for declarator in node.children_of_kind(Declarator) {
            let value =
                declarator.initial_value().map(|value| self.give(value, &declared, "CS8600")).unwrap_or_default();
            // A `var` may always be given null later.
            let nullability = if is_implicit { value.nullability().annotated() } else { declared.nullability.clone() };
            self.declare(declarator.part(Role::Name).start(), nullability, &value);
        }
    }

    /// A chain of `else if` can be thousands long, so this does not recurse along it.
    fn if_statement(&mut self, node: Node<'a>) {
        let links = node.chain(Role::Alternative);
        let mut end = State::unreachable();
        for link in &links {
            let Split { if_true, if_false } = self.test(link.part(Role::Condition));
            self.state = if_true;
            self.statement(link.part(Role::Consequence));
            end.join(&self.state, &self.slots);
            self.state = if_false;
        }
        self.statement(links[links.len() - 1].part(Role::Alternative));
        self.join(&end);
    }

    fn all_in(&mut self, node: Node<'a>, role: Role) {
        for part in node.children().filter(|it| it.role() == role) {
            self.statement(part);
        }
    }

    fn loop_condition(&mut self, node: Node<'a>) {
        let Split { if_true, if_false } = match node.child(Role::Condition) {
            Some(condition) => self.test(condition),
            None if node.kind() == ForEach => Split { if_true: self.state.clone(), if_false: self.state.clone() },
            None => return,
        };
        self.state = if_false;
        self.jump((node.start(), Break), false);
        self.state = if_true;
    }

    fn repeat(&mut self, node: Node<'a>) {
        self.all_in(node, Role::Initializer);
        let collection = node.child(Role::Right).map(|it| (self.rules.ty(it), self.dereferenced(it)));
        self.arrive((node.start(), While));
        let top = self.state.clone();
        if node.kind() != Do {
            self.loop_condition(node);
        }
        if let Some((ty, collection)) = collection {
            self.iteration_variable(node, &ty, &collection);
        }
        self.all_in(node, Role::Body);
        self.arrive((node.start(), Continue));
        self.all_in(node, Role::Update);
        if node.kind() == Do {
            self.loop_condition(node);
        }
        // Most loops bring nothing new to their heads, and then need no second pass.
        let is_news = self.slots.differ_before(&top, &self.state);
        self.jump((node.start(), While), is_news);
        self.arrive((node.start(), Break));
    }

    fn iteration_variable(&mut self, node: Node<'a>, ty: &Ty, collection: &Outcome) {
        let variable = node.part(Role::Left);
        let element = self.element_of(ty, collection);
        let own_type = self.rules.ty(variable);
        let value = self.outcome_of(&own_type, element);
        match node.child(Role::Type).filter(|it| !it.text().ends_with("var")) {
            _ if variable.kind() != Identifier => self.deconstruct(variable, &value),
            Some(written) => {
                let declared = self.written(written);
                self.check(variable, &value, &declared, "CS8600");
                self.declare(variable.start(), declared.nullability, &value);
            }
            None => _ = self.declare(variable.start(), value.nullability().annotated(), &value),
        }
    }

    pub(super) fn element_of(&self, ty: &Ty, collection: &Outcome) -> Nullability {
        let model = self.rules.model;
        if self.rules.types.span_of(ty).is_some() {
            return collection.parts.first().cloned().unwrap_or_default();
        }
        let sequences =
            [Known::Enumerable, Known::AsyncEnumerable].into_iter().filter_map(|it| model.known(it, &[]).id());
        sequences.into_iter().find_map(|base| self.as_base(ty, &collection.parts, base).pop()).unwrap_or_default()
    }

    fn switch(&mut self, node: Node<'a>) {
        let subject = self.subject(node.part(Role::Value));
        let sections = Vec::from_iter(node.part(Role::Body).children());
        let mut starts =
            Vec::from_iter(sections.iter().map(|&it| it.has_token("case").then(|| self.case(it, &subject))));
        let mut unmatched = Some(self.stop());
        for (section, start) in sections.into_iter().zip(&mut starts) {
            if let Some(start) = start.take().or_else(|| unmatched.take()) {
                self.join(&start);
            }
            for statement in section.children().filter(|it| it.is_statement()) {
                self.statement(statement);
            }
        }
        if let Some(unmatched) = unmatched.filter(|_| !self.rules.exhaustive.contains(&node.start())) {
            self.join(&unmatched);
        }
        self.arrive((node.start(), Break));
    }

    fn try_statement(&mut self, node: Node<'a>) {
        self.thrown.push(self.state.clone());
        self.statement(node.part(Role::Body));
        let mut end = self.stop();
        let in_body = self.thrown.last().cloned().unwrap_or_default();
        for clause in node.children_of_kind(Catch) {
            self.state = in_body.clone();
            if let Some(filter) = clause.child_of_kind(CatchFilter) {
                self.state = self.test(filter.first()).if_true;
            }
            self.statement(clause.part(Role::Body));
            end.join(&self.state, &self.slots);
        }
        let thrown = self.thrown.pop().unwrap_or_default();
        if let Some(outer) = self.thrown.last_mut() {
            outer.join(&thrown, &self.slots);
        }
        self.state = end;
        let Some(finally) = node.child_of_kind(Finally) else { return };
        // It is judged for all ways into it, but what follows the statement comes only from its end.
        let end = std::mem::replace(&mut self.state, thrown);
        let before = self.state.clone();
        self.statement(finally);
        let after = std::mem::replace(&mut self.state, end);
        self.state.apply_changes(&before, &after, &self.slots);
    }
}
