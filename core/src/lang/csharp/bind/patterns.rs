//! Patterns (C# specification 11) and deconstruction (12.7).

use super::Binder;
use super::names::Bound;
use super::scopes::LocalKind;
use super::value::{Argument, Form, Value};
use crate::base::Name;
use crate::decl::{Passing, Primitive};
use crate::lang::csharp::syntax::ast::{self, Designation, Ident, ObjectPattern, Pattern};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, Meaning, Ty, UseKind};

impl<'a> Binder<'a> {
    /// The pattern and the guard of a switch's section or arm.
    pub(super) fn label(&mut self, label: Node<'a>, input: &Ty) {
        self.pattern(label.first(), input);
        if let Some(guard) = label.child_of_kind(NodeKind::When) {
            self.condition(guard.first());
        }
    }

    /// Gives the type that the input is known to have where the pattern matches.
    pub(super) fn pattern(&mut self, node: Node<'a>, input: &Ty) -> Ty {
        match Pattern::of(node) {
            Pattern::Any => {}
            Pattern::ConstantOrType(name) => match self.constant_or_type(name) {
                Bound::Meaning(Meaning::Type(ty)) => return ty,
                Bound::Value(value) => _ = self.settle(value, Some(input)),
                Bound::Meaning(_) => {}
            },
            Pattern::Relational(constant) => _ = self.type_of(constant),
            Pattern::Var(designation) => self.var_pattern(designation, input),
            Pattern::Object(object) => return self.object_pattern(&object, input),
            Pattern::List { elements, designation } => {
                let list = self.underlying(input).clone();
                self.list_pattern(&elements, &list, node.start());
                if let Some(designation) = designation {
                    self.designate(designation, &list);
                }
            }
            Pattern::Not(negated) => _ = self.pattern(negated, input),
            Pattern::And(parts) => {
                let mut narrowed = input.clone();
                for part in parts {
                    narrowed = self.pattern(part, &narrowed);
                }
                return narrowed;
            }
            Pattern::Or(parts) => {
                for part in parts {
                    self.pattern(part, input);
                }
            }
        }
        input.clone()
    }

    /// `var (a, (b, c))` is short for positional patterns, so each `Deconstruct` is reported at its own parenthesis.
    fn var_pattern(&mut self, designation: Node<'a>, input: &Ty) {
        let Designation::Parts(parts) = Designation::of(designation) else { return self.designate(designation, input) };
        for (&part, element) in parts.iter().zip(self.deconstruct(input, parts.len(), designation.start())) {
            self.var_pattern(part, &element);
        }
    }

    /// A name that is both a type and a value that is no constant, as a property named after its type, is the type.
    fn constant_or_type(&mut self, node: Node<'a>) -> Bound<'a> {
        if ast::is_keyword(node, "dynamic") && self.local_named(node.name()).is_none() {
            return Bound::Meaning(Meaning::Type(self.resolve(node)));
        }
        let before = self.found.checkpoint();
        let bound = self.bind_any(node, UseKind::Read);
        if node.kind() == NodeKind::Identifier
            && matches!(bound, Bound::Value(Value { constant: None, .. }))
            && let Some(meaning @ Meaning::Type(_)) = self.model.lookup(self.scope, node.name(), &[])
        {
            self.found.take_since(before);
            self.record_meaning(Ident::of(node), &meaning);
            return Bound::Meaning(meaning);
        }
        bound
    }

    /// It reads the length, takes an element by `^1`, and takes a slice with a pattern by `1..`.
    fn list_pattern(&mut self, elements: &[Node<'a>], list: &Ty, at: u32) {
        let indexed = |this: &mut Self, known| {
            this.index(list, vec![Value::of(this.model.known_for(this.assembly(), known)).into()], at)
        };
        self.length_of(list, at);
        let element_type = indexed(self, Known::Index);
        for &element in elements {
            if element.kind() != NodeKind::SlicePattern {
                self.pattern(element, &element_type);
            } else if let Some(pattern) = element.children().next() {
                let slice = indexed(self, Known::Range);
                self.pattern(pattern, &slice);
            }
        }
    }

    fn object_pattern(&mut self, object: &ObjectPattern<'a>, input: &Ty) -> Ty {
        let ty = match object.ty {
            Some(written) => self.resolve(written),
            // It matches no null.
            None => self.underlying(input).clone(),
        };
        if let Some(positional) = &object.positional {
            let elements = self.deconstruct(&ty, positional.parts.len(), positional.at);
            for (&part, element) in positional.parts.iter().zip(elements) {
                self.pattern(part, &element);
            }
        }
        for property in &object.properties {
            let mut member = ty.clone();
            for &name in &property.path {
                member = self.type_of_member(self.underlying(&member), name, UseKind::Read);
            }
            self.pattern(property.pattern, &member);
        }
        if let Some(designation) = object.designation {
            self.designate(designation, &ty);
        }
        ty
    }

    /// The types of the parts of a tuple, or those that its `Deconstruct` gives.
    fn deconstruct(&mut self, ty: &Ty, count: usize, at: u32) -> Vec<Ty> {
        let ty = self.underlying(ty);
        if matches!(ty, Ty::Tuple(elements, _) if elements.len() == count) {
            return ty.parts().to_vec();
        }
        self.scoped(|this| {
            let outputs =
                Vec::from_iter((0..count).map(|_| this.introduce(Ident::NONE, Ty::Unknown, LocalKind::Variable)));
            let mut arguments = Vec::new();
            for local in &outputs {
                let output = Value::typeless(Form::Inferred(Some(local.clone())));
                arguments.push(Argument { passing: Passing::Out, ..output.into() });
            }
            let result =
                if matches!(ty, Ty::Tuple(..)) { None } else { this.call_or_extend(ty, "Deconstruct", arguments, at) };
            let has_method = result.is_some_and(|it| it.is_opaque() || this.is(&it, Primitive::Void));
            // Any object may turn out to be a tuple.
            if !has_method && this.is(ty, Primitive::Object) {
                return vec![ty.clone(); count];
            }
            if !has_method && this.is_checking() {
                this.diagnose_deconstruction(ty, count, at);
            }
            outputs.iter().map(|local| local.ty()).collect()
        })
    }

    /// Declares the variables of `x` or `(a, b)`, which together have the type `ty`.
    pub(super) fn designate(&mut self, designation: Node<'a>, ty: &Ty) {
        self.designate_at(designation, ty, designation.start());
    }

    /// `at` is where a `Deconstruct` is reported.
    fn designate_at(&mut self, designation: Node<'a>, ty: &Ty, at: u32) {
        match Designation::of(designation) {
            Designation::Discard => {}
            Designation::Variable(ident) => self.declare(ident, ty.clone()),
            Designation::Parts(parts) => {
                for (&part, element) in parts.iter().zip(self.deconstruct(ty, parts.len(), at)) {
                    self.designate_at(part, &element, at);
                }
            }
        }
    }

    /// Assigns a value to a variable, a declaration, or a tuple of them.
    pub(super) fn deconstruct_into(&mut self, target: Node<'a>, value: Value<'a>, at: u32) -> Ty {
        match target.kind() {
            NodeKind::Tuple => {
                let targets = Vec::from_iter(ast::arguments(target));
                let values = match &value.form {
                    Form::Tuple(values, _) if values.len() == targets.len() => values.to_vec(),
                    _ => {
                        let ty = self.settle(value, None);
                        self.deconstruct(&ty, targets.len(), at).into_iter().map(Value::of).collect()
                    }
                };
                let mut elements = Vec::new();
                for (target, value) in targets.iter().zip(values) {
                    let name = Ident::last_of(target.value).map_or(Name::EMPTY, |it| it.name);
                    elements.push((self.deconstruct_into(target.value, value, at), name));
                }
                Ty::tuple(elements)
            }
            NodeKind::Declaration => {
                let ty = match self.declared_type(target.part(Role::Type)) {
                    Some(declared) => {
                        self.convert_near(value, &declared, at);
                        declared
                    }
                    None => self.settle(value, None),
                };
                self.designate_at(target.last(), &ty, at);
                ty
            }
            _ => {
                let target = self.bind_as(target, UseKind::Write);
                let ty = self.settle(target, Some(&value.ty));
                self.convert_near(value, &ty, at);
                ty
            }
        }
    }
}
