//! Where the walk starts, and the fields that a constructor must not leave null.

use super::nullability::{Annotation, Nullability};
use super::state::{Null, State};
use super::statements::IMPLIED_VALUE;
use super::{Destination, Outcome, Returning, Walker};
use crate::base::Name;
use crate::decl::{Annotations, MemberKind, Modifiers, Passing};
use crate::lang::csharp::bind::is_value;
use crate::lang::csharp::rules::declarations::has_body;
use crate::lang::csharp::storage::{has_initializer, has_storage};
use crate::lang::csharp::syntax::ast::{self, Function, FunctionBody};
use crate::model::tree::NodeKind::{AccessorList, Attribute, ConstructorInitializer, Lambda};
use crate::model::tree::{Node, Role};
use crate::model::{MemberId, Owner};

impl<'a> Walker<'_, 'a> {
    pub(super) fn unit(&mut self, root: Node<'a>) {
        for attribute in root.descendants().filter(|it| it.kind() == Attribute) {
            self.invoke(attribute, None, None);
        }
        let (first, node) = match (self.rules.body.owner, ast::declaration(root)) {
            (Owner::Member(first), Some(node)) => (first, node),
            (Owner::Statements, _) => return self.statement(root),
            _ => return,
        };
        let model = self.rules.model;
        let decl = model.member_decl(first);
        let declared = Function(node).returns().map(|written| self.written(written)).unwrap_or_default();
        let accepting = |annotations: Annotations| match decl.annotations.intersects(annotations) {
            true => Destination { nullability: declared.nullability.clone().annotated(), ..declared.clone() },
            false => declared.clone(),
        };
        for member in self.rules.declared_members(first, node) {
            let holder = if decl.kind == MemberKind::Property { Some(node) } else { member.name.parent() };
            match holder.and_then(Node::initial_value).filter(|_| is_value(decl.kind)) {
                Some(value) => {
                    _ = self.give(value, &accepting(Annotations::ALLOW_NULL | Annotations::MAYBE_NULL), "CS8601")
                }
                None if self.must_be_set(member.id) && !self.has_constructor(member.id) => {
                    self.warn(member.name, "CS8618", "{} is not nullable, and nothing sets it")
                }
                None => {}
            }
        }
        self.parameters(node, &[]);
        if decl.kind == MemberKind::Constructor {
            return self.constructor(first, node);
        }
        let start = self.state.clone();
        let result = accepting(Annotations::MAYBE_NULL);
        self.function_body(node, result.clone());
        for accessor in node.children_of_kind(AccessorList).flat_map(Node::children) {
            self.state = start.clone();
            let value = accepting(Annotations::ALLOW_NULL);
            let null = if decl.annotations.contains(Annotations::DISALLOW_NULL) {
                Null::Never
            } else {
                self.null_of(&value.ty, &value.nullability)
            };
            self.declare(IMPLIED_VALUE, value.nullability, &Outcome { null, ..Outcome::default() });
            self.function_body(
                accessor,
                if accessor.part(Role::Name).name() == "get" { result.clone() } else { Destination::default() },
            );
        }
    }

    /// `offered` are those of the delegate, for a lambda.
    pub(super) fn parameters(&mut self, function: Node<'a>, offered: &[Nullability]) {
        let nodes = Vec::from_iter(Function(function).parameter_nodes());
        for (position, parameter) in Function(function).parameters().unwrap_or_default().iter().enumerate() {
            let node = nodes.get(position).filter(|it| it.child(Role::Type).is_some());
            let mut declared = match node {
                Some(node) => self.written(node.part(Role::Type)),
                None => Destination {
                    ty: self.rules.declared.get(&parameter.at).map(|&name| self.rules.ty(name)).unwrap_or_default(),
                    nullability: offered.get(position).cloned().unwrap_or_default(),
                },
            };
            let mut null = self.null_of(&declared.ty, &declared.nullability);
            if parameter.annotations.intersects(Annotations::ALLOW_NULL | Annotations::MAYBE_NULL) {
                declared.nullability.annotation = Annotation::Annotated;
            }
            if parameter.annotations.contains(Annotations::ALLOW_NULL) {
                null = self.null_of(&declared.ty, &declared.nullability);
            } else if parameter.annotations.contains(Annotations::DISALLOW_NULL) || parameter.passing == Passing::Out {
                null = Null::Never;
            }
            if let Some(value) = node.and_then(|it| it.initial_value()) {
                null = null.max(self.give(value, &declared, "CS8601").null);
            }
            self.declare(parameter.at, declared.nullability, &Outcome { null, ..Outcome::default() });
        }
    }

    /// Whether a constructor has to give it a value.
    fn must_be_set(&self, id: MemberId) -> bool {
        let model = self.rules.model;
        // A getter that uses `field` may well give it a value first.
        if !has_storage(model, id)
            || has_initializer(model, id)
            || model.member_kind(id) == MemberKind::Property && self.rules.types.has_code(id)
        {
            return false;
        }
        let (decl, ty) = (model.member_decl(id), &model.signature(id).ty);
        // Entity Framework's analyzer silences the warning for its sets, which it fills.
        self.declared(id, None).annotation == Annotation::NotAnnotated
            && (self.rules.types.is_reference_type(ty) || ty.is_type_parameter() && !self.rules.types.is_value_type(ty))
            && !decl.is(Modifiers::REQUIRED)
            && !decl.annotations.intersects(Annotations::ALLOW_NULL | Annotations::MAYBE_NULL)
            && model.last_name(ty) != "DbSet"
    }

    /// Whether one is written that is as static as the member. A generator may add one to a partial type.
    fn has_constructor(&self, member: MemberId) -> bool {
        let model = self.rules.model;
        let owner = model.index.ty(member.owner);
        let mut constructors = model.members_named(member.owner, Name::new(".ctor"));
        let is_static = model.is_static(member);
        owner.kind.is_value_type() && !is_static
            || owner.modifiers.contains(Modifiers::PARTIAL) && model.index.assembly(owner.assembly).lacks_generated_code
            || constructors.any(|it| model.role(it).is_none() && model.is_static(it) == is_static)
    }

    fn constructor(&mut self, id: MemberId, node: Node<'a>) {
        let model = self.rules.model;
        let initializer = node.child_of_kind(ConstructorInitializer);
        if let Some(initializer) = initializer {
            let base = (self.rules.own_type(), self.this());
            self.invoke(initializer, Some(base), None);
        }
        let is_own = |&member: &MemberId| {
            is_value(model.member_kind(member))
                && model.is_static(member) == model.is_static(id)
                && self.must_be_set(member)
        };
        let mut unset = Vec::new();
        if !initializer.is_some_and(|it| it.has_token("this")) && has_body(node) {
            for member in Vec::from_iter(model.members_of(id.owner).filter(is_own)) {
                let holder = if model.is_static(id) { None } else { self.this().slot };
                let slot = self.slots.get(holder, self.key_of(member), Null::Never);
                self.state.set(Some(slot), Null::Maybe);
                unset.push((member, slot));
            }
        }
        let exit = self.function_body(node, Destination::default()).exit.unwrap_or_else(State::unreachable);
        self.state = State::default();
        for (member, slot) in unset {
            if exit.get(slot, &self.slots) == Null::Maybe {
                self.warn(
                    node.part(Role::Name),
                    "CS8618",
                    &format!("{} is not nullable, and this constructor may leave it null", model.member_name(member)),
                );
            }
        }
    }

    /// Walks a function's body from the current state. `declared` is what it is declared to return.
    pub(super) fn function_body(&mut self, function: Node<'a>, declared: Destination) -> Returning {
        let is_wrapped = function.has_token("async") || function.kind() != Lambda && self.rules.is_iterator(function);
        let result = match is_wrapped {
            true => Destination {
                ty: declared.ty.parts().first().cloned().unwrap_or_default(),
                nullability: declared.nullability.part(0),
            },
            false => declared,
        };
        let outer = std::mem::replace(&mut self.function, Returning { result, ..Returning::default() });
        let thrown = std::mem::take(&mut self.thrown);
        match Function(function).body() {
            FunctionBody::Block(block) => {
                self.statement(block);
                self.check_promises(block.token("}").unwrap_or(block));
            }
            FunctionBody::Expression(value) => self.result(value),
            FunctionBody::None => {}
        }
        self.leave();
        self.thrown = thrown;
        std::mem::replace(&mut self.function, outer)
    }
}
