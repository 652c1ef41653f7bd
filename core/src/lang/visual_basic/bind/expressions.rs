//! Expressions. Most have a type of their own. A lambda, an `AddressOf` and an array literal wait as an [`Operand`]
//! until it is known what they convert to.

use super::Binder;
use super::names::{Denoted, Group};
use crate::base::Name;
use crate::decl::{Primitive, TypeKind, TypeRef};
use crate::lang::visual_basic::syntax::tree::{Argument, Creation, Expr, Lambda, Variable};
use crate::model::{Known, Target, Ty, UseKind};

#[derive(Clone)]
pub enum Operand<'t> {
    Typed(Ty),
    /// An integer literal, which converts to more than its type does.
    Integer(Ty),
    Interpolated,
    /// `Nothing`, or an argument that is omitted.
    Nothing,
    Lambda(&'t Lambda),
    Address(Group),
    Array(Vec<Operand<'t>>),
}

impl Binder<'_> {
    pub(super) fn value(&mut self, expression: &Expr) -> Ty {
        self.convert(expression, &Ty::Unknown, 0)
    }

    /// Returns the expression's own type. `at` is where it starts.
    pub(super) fn convert(&mut self, expression: &Expr, target: &Ty, at: u32) -> Ty {
        let operand = self.operand(expression);
        self.settle(operand, target, at)
    }

    /// `kind` is what is done with the member that it ends in.
    pub(super) fn value_as(&mut self, expression: &Expr, kind: UseKind) -> Ty {
        if let Some(ty) = self.own_result(expression, kind) {
            return ty;
        }
        match expression {
            Expr::Apply(target, at, arguments) => self.apply(target, *at, arguments, kind),
            Expr::Name(_) | Expr::Member(..) | Expr::Type(_) | Expr::Global => {
                let denoted = self.denote(expression);
                self.finish(denoted, kind)
            }
            Expr::Lifted(chain) => {
                let ty = self.value_as(chain, kind);
                self.lifted(ty)
            }
            _ => self.value(expression),
        }
    }

    pub(super) fn lifted(&self, ty: Ty) -> Ty {
        let is_value = self.names.kind_of(&ty).is_some_and(TypeKind::is_value_type) || matches!(ty, Ty::Tuple(..));
        if is_value && *self.underlying(&ty) == ty { self.model.known(Known::Nullable, &[ty]) } else { ty }
    }

    pub(super) fn operand<'t>(&mut self, expression: &'t Expr) -> Operand<'t> {
        if self.is_trial {
            self.trial_budget = self.trial_budget.saturating_sub(1);
        }
        Operand::Typed(match expression {
            Expr::Missing | Expr::Nothing => return Operand::Nothing,
            Expr::Literal(ty @ TypeRef::Primitive(Primitive::Int32 | Primitive::Int64), _) => {
                return Operand::Integer(self.ty(ty));
            }
            Expr::Lambda(lambda) => return Operand::Lambda(lambda),
            Expr::Array(elements) => return Operand::Array(elements.iter().map(|it| self.operand(it)).collect()),
            Expr::Unary(operator, operand) => return self.unary(*operator, operand),
            Expr::Interpolated(parts) => {
                parts.iter().for_each(|part| _ = self.value(part));
                return Operand::Interpolated;
            }
            Expr::Parenthesized(inner) if matches!(**inner, Expr::Array(_)) => self.value(inner),
            Expr::Parenthesized(inner) => return self.operand(inner),
            Expr::AddressOf(method) => match self.denote(method) {
                Denoted::Group(group) => return Operand::Address(group),
                other => {
                    self.finish(other, UseKind::Other);
                    Ty::Unknown
                }
            },
            _ => self.typed(expression),
        })
    }

    fn typed(&mut self, expression: &Expr) -> Ty {
        match expression {
            Expr::Literal(ty, _) => self.ty(ty),
            Expr::Me => self.this(),
            Expr::MyBase => self.base(),
            Expr::WithTarget => self.with_target(),
            Expr::IfPresent(receiver) => {
                let ty = self.value(receiver);
                self.underlying(&ty).clone()
            }
            Expr::Tuple(elements) => self.tuple(elements),
            Expr::New(creation) => self.creation(creation),
            Expr::Anonymous(members) => self.anonymous(members),
            Expr::Cast { at, operand, ty } => {
                let ty = self.ty(ty);
                self.convert(operand, &ty, *at);
                ty
            }
            Expr::Fixed { ty, parts } => {
                parts.iter().for_each(|part| _ = self.value(part));
                self.ty(ty)
            }
            Expr::NameOf(operand) => {
                self.mention(operand);
                self.primitive(Primitive::String)
            }
            Expr::Binary(first, rest) => {
                let mut left = self.operand(first);
                for (operator, right) in rest {
                    let right = self.operand(right);
                    left = self.binary(left, *operator, right);
                }
                self.settle(left, &Ty::Unknown, 0)
            }
            Expr::If(operands) => self.conditional(operands),
            Expr::Query(clauses) => self.query(clauses),
            _ => self.value_as(expression, UseKind::Read),
        }
    }

    fn base(&self) -> Ty {
        let Some(id) = self.names.scope.ty else { return Ty::Unknown };
        if self.model.bases(id).class.is_none() && self.has_missing_class(&self.this()) {
            return self.model.bases(id).missing.first().cloned().unwrap_or_default();
        }
        self.model.ancestry(id).classes.first().cloned().unwrap_or_default()
    }

    /// The type that it has if nothing is wanted of it.
    pub(super) fn natural_type(&self, operand: &Operand) -> Ty {
        match operand {
            Operand::Typed(ty) | Operand::Integer(ty) => ty.clone(),
            Operand::Interpolated => self.primitive(Primitive::String),
            Operand::Nothing => self.primitive(Primitive::Object),
            Operand::Array(elements) if !matches!(elements.first(), Some(Operand::Array(_))) => {
                Ty::Array(self.common_type(elements).into(), 1)
            }
            _ => Ty::Unknown,
        }
    }

    fn common_type(&self, operands: &[Operand]) -> Ty {
        let typed = operands.iter().filter(|it| !matches!(it, Operand::Nothing));
        self.dominant(&typed.map(|it| self.natural_type(it)).collect::<Vec<_>>())
    }

    /// Binds what waited for a type to convert to, and returns the operand's own type.
    pub(super) fn settle(&mut self, operand: Operand, target: &Ty, at: u32) -> Ty {
        let ty = self.natural_type(&operand);
        match operand {
            Operand::Lambda(lambda) => return self.settle_lambda(lambda, target),
            Operand::Address(group) => self.settle_address(group, target),
            Operand::Array(elements) => {
                let element = self.element_of_literal(target).unwrap_or_default();
                elements.into_iter().for_each(|it| _ = self.settle(it, &element, at));
            }
            Operand::Nothing => {}
            _ => self.user_conversion(&ty, target, at),
        }
        ty
    }

    /// What each element of an array literal converts to, if the literal converts to `target`.
    pub(super) fn element_of_literal(&self, target: &Ty) -> Option<Ty> {
        let lists = [Known::Enumerable, Known::Collection, Known::List, Known::ReadOnlyCollection, Known::ReadOnlyList];
        match target {
            Ty::Array(element, 1) => Some((**element).clone()),
            Ty::Array(element, rank) => Some(Ty::Array(element.clone(), rank.saturating_sub(1))),
            _ => lists.into_iter().find_map(|known| self.model.argument_of(target, known)).cloned(),
        }
    }

    fn conditional(&mut self, operands: &[Argument]) -> Ty {
        let mut results: Vec<Operand> = operands.iter().map(|it| self.operand(&it.value)).collect();
        if results.len() == 3 {
            let condition = results.remove(0);
            self.settle(condition, &Ty::Unknown, 0);
        } else if let [Operand::Typed(first), _] = &mut results[..] {
            *first = self.underlying(first).clone();
        }
        let ty = self.common_type(&results);
        for (result, written) in results.into_iter().rev().zip(operands.iter().rev()) {
            self.settle(result, &ty, written.at);
        }
        ty
    }

    fn tuple(&mut self, elements: &[Argument]) -> Ty {
        let mut typed = Vec::new();
        for element in elements {
            let ty = if matches!(element.value, Expr::Nothing) { Ty::Unknown } else { self.value(&element.value) };
            if let Some(label) = element.label {
                self.record(label, Target::Other, UseKind::Declaration, true, &ty);
            }
            typed.push((ty, element.label.or(element.value.inferred_name()).map_or(Name::EMPTY, |it| it.name)));
        }
        if typed.len() < 2 { Ty::Unknown } else { Ty::tuple(typed).within_size_limit() }
    }

    fn creation(&mut self, creation: &Creation) -> Ty {
        let ty = self.ty(&creation.ty);
        let arguments = self.arguments(&creation.arguments);
        let name = if let TypeRef::Path(path) = &creation.ty { path.segments.last() } else { None };
        let at = name.map_or(u32::MAX, |last| last.at);
        self.construct(&ty, at, arguments, UseKind::New);
        self.open_block(at);
        self.set_with_target(ty.clone());
        for member in &creation.members {
            match &member.value {
                Some(value) if !member.is_name_inferred => {
                    self.set_member(&ty, member.name, value, member.value_span.start)
                }
                _ => self.initialize(member, &Ty::Unknown),
            }
        }
        self.close_block();
        creation.elements.iter().for_each(|element| self.add_element(&ty, element));
        ty
    }

    fn anonymous(&mut self, members: &[Variable]) -> Ty {
        let (mut types, mut names) = (Vec::new(), Vec::new());
        let outer = self.with_target();
        for member in members {
            // A leading dot means an earlier member. In a `With` block it may be that block's instead.
            let so_far = Ty::Anonymous(types.as_slice().into(), names.as_slice().into());
            self.open_block(member.name.at);
            self.set_with_target(if outer == Ty::Unknown && members.len() < 64 { so_far } else { Ty::Unknown });
            let ty = member.value.as_ref().map(|value| self.value(value)).unwrap_or_default();
            self.close_block();
            self.record(member.name, Target::Other, UseKind::Declaration, true, &ty);
            types.push(ty);
            names.push(member.name.name);
        }
        Ty::Anonymous(types.into(), names.into()).within_size_limit()
    }
}
