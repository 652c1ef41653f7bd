//! The dispatch over expressions.

use super::Binder;
use super::names::Bound;
use super::type_facts::Fit;
use super::value::{Constant, Form, LocalKind, Receiver, Value};
use crate::base::Name;
use crate::decl::{Primitive, TypeRef};
use crate::lang::csharp::syntax::ast::{self, Designation, Expr, Ident, Literal};
use crate::model::{Known, Ty, UseKind};

impl<'a> Binder<'a> {
    /// The value may still wait for its target; the caller must settle it.
    pub(super) fn bind(&mut self, expression: &'a Expr) -> Value<'a> {
        self.bind_as(expression, UseKind::Read)
    }

    pub(super) fn bind_as(&mut self, expression: &'a Expr, kind: UseKind) -> Value<'a> {
        self.fuel = self.fuel.saturating_sub(1);
        let before = self.uses.len();
        let value = match expression {
            Expr::Name(_) | Expr::Member { .. } | Expr::Type(_) => match self.bind_any(expression, kind) {
                Bound::Value(value) => value,
                Bound::Meaning(_) => Value::default(),
            },
            Expr::Call { callee, arguments } => self.call(callee, arguments),
            Expr::Same(inner) => self.bind_as(inner, kind),
            Expr::Checked(is_checked, inner) => self.with_checking(*is_checked, |this| this.bind_as(inner, kind)),
            Expr::Lambda(function) => self.lambda(function),
            Expr::New(new) => self.new_object(new),
            _ => self.other(expression, kind),
        };
        // A literal has no place of its own, so the name before it stands in.
        let nearest = self.uses.get(before).or(self.uses.last());
        Value { at: nearest.map_or(Ident::NONE.at, |name| name.at), ..value }
    }

    /// Kept out of [`Binder::bind_as`], whose frame a long chain of calls stacks hundreds of times.
    #[inline(never)]
    fn other(&mut self, expression: &'a Expr, kind: UseKind) -> Value<'a> {
        let model = self.model;
        match expression {
            Expr::Literal(literal) => self.literal(*literal),
            Expr::Interpolated(holes) => {
                holes.iter().for_each(|hole| drop(self.type_of(hole)));
                let constant = if holes.is_empty() { Constant::Other } else { Constant::No };
                Value { constant, form: Form::Interpolated, ..Value::of(model.primitive(Primitive::String)) }
            }
            Expr::Unary { operator, operand } => {
                let operand = self.bind_as(
                    operand,
                    if matches!(operator.name.as_str(), "++" | "--") { UseKind::Write } else { UseKind::Read },
                );
                self.unary(*operator, operand)
            }
            Expr::Binary { first, rest } => {
                let first = self.bind(first);
                rest.iter().fold(first, |left, (operator, right)| {
                    let right = self.bind(right);
                    self.binary(*operator, left, right)
                })
            }
            Expr::Choice { condition, branches } => {
                let condition = self.bind(condition);
                self.condition(condition);
                let branches = branches.iter().map(|branch| self.bind(branch)).collect();
                self.branches(branches)
            }
            Expr::Switch { value, arms } => {
                let input = self.type_of(value);
                let arm = |(label, result): &'a (ast::Label, Expr)| {
                    self.scoped(|this| {
                        this.label(label, &input);
                        this.bind(result)
                    })
                };
                let results = arms.iter().map(arm).collect();
                self.branches(results)
            }
            Expr::Cast { ty, value, at } => {
                let (ty, value) = (self.resolve(ty), self.bind(value));
                self.note_conversion(&value, &ty, *at, true);
                let constant = if model.primitive_of(&ty).is_some_and(Primitive::is_value_type) {
                    value.constant
                } else {
                    Constant::No
                };
                self.settle(value, Some(&ty));
                Value { constant, ..Value::of(ty) }
            }
            Expr::Collection(elements, at) => {
                let element = |(is_spread, element): &'a (bool, Expr)| match is_spread {
                    true => {
                        let collection = self.type_of(element);
                        Value::of(self.element_type(&collection, false, *at))
                    }
                    false => self.bind(element),
                };
                Value::typeless(Form::Collection(elements.iter().map(element).collect(), *at))
            }
            Expr::Tuple(elements) => self.tuple(elements),
            Expr::Declaration { ty, designation } => self.out_variable(ty, designation),
            Expr::Throw(exception) => {
                self.assign(exception, &model.system_type("Exception", &[]));
                Value::typeless(Form::Anything)
            }
            Expr::Default(None) => Value::typeless(Form::Anything),
            Expr::SizeOf(ty) => {
                self.resolve(ty);
                Value { constant: Constant::Other, ..Value::of(model.primitive(Primitive::Int32)) }
            }
            _ => Value::of(self.plain(expression, kind)),
        }
    }

    /// Expressions that always have a type, and are never constant.
    fn plain(&mut self, expression: &'a Expr, kind: UseKind) -> Ty {
        let model = self.model;
        match expression {
            Expr::This => self.scope.ty.map(|id| model.self_type(id)).unwrap_or_default(),
            Expr::Base => self.base_type(),
            Expr::NotNull => self.not_null.last().cloned().unwrap_or_default(),
            Expr::IfNotNull { receiver, rest } => {
                let receiver = self.type_of(receiver);
                self.not_null.push(self.underlying(&receiver).clone());
                let rest = self.bind_as(rest, kind);
                self.not_null.pop();
                let ty = self.settle(rest, None);
                self.lifted(ty)
            }
            Expr::ImplicitCall { receiver, name, arguments } => {
                let (receiver, type_arguments) = (Receiver::Value(self.type_of(receiver)), self.type_arguments(name));
                let callee = self.member_of(receiver, name.ident, type_arguments, UseKind::Call, true);
                let arguments = self.arguments(arguments);
                match callee {
                    Bound::Value(Value { form: Form::Group(group), .. }) => {
                        self.invoke(&group, arguments, UseKind::Implicit)
                    }
                    _ => Ty::Unknown,
                }
            }
            Expr::Index { receiver, arguments, at } => {
                let (receiver, arguments) = (self.type_of(receiver), self.arguments(arguments));
                self.index(&receiver, arguments, *at)
            }
            Expr::Assign { target, operator, value } => self.assignment(target, *operator, value),
            Expr::As { value, ty } => {
                self.type_of(value);
                self.resolve(ty)
            }
            Expr::Is { value, pattern } => {
                let input = self.type_of(value);
                self.pattern(pattern, &input);
                model.primitive(Primitive::Boolean)
            }
            Expr::NewArray(array) => self.new_array(array),
            Expr::Anonymous(members) => {
                let types: Vec<Ty> = members.iter().map(|(_, value)| self.type_of(value)).collect();
                Some(Ty::Anonymous(types.into(), members.iter().map(|(name, _)| *name).collect()))
                    .filter(|ty| ty.fits(&mut 2048))
                    .unwrap_or_default()
            }
            Expr::Await { value, at } => {
                let task = self.type_of(value);
                self.awaited(&task, *at)
            }
            Expr::Default(Some(ty)) => self.resolve(ty),
            Expr::TypeOf(ty) => {
                self.resolve(ty);
                model.known(Known::Type, &[])
            }
            Expr::Range(bounds) => {
                bounds.iter().for_each(|bound| drop(self.assign(bound, &model.known(Known::Index, &[]))));
                model.known(Known::Range, &[])
            }
            Expr::With { value, assignments } => {
                let ty = self.type_of(value);
                assignments.iter().for_each(|(name, value)| self.initialize_member(&ty, *name, value));
                ty
            }
            Expr::Braces(..) => self.assign(expression, &Ty::Unknown).ty,
            _ => Ty::Unknown,
        }
    }

    /// A base that is missing hides what lies above it.
    pub(super) fn base_type(&self) -> Ty {
        let Some(id) = self.scope.ty else { return Ty::Unknown };
        let bases = self.model.bases(id);
        let missing = bases.missing.first().filter(|_| self.model.index.ty(id).kind.is_class());
        bases.class.as_ref().or(missing).or(self.model.ancestry(id).classes.first()).cloned().unwrap_or_default()
    }

    fn literal(&self, literal: Literal) -> Value<'a> {
        let (primitive, constant) = match literal {
            Literal::Null => return Value { constant: Constant::Other, ..Value::typeless(Form::Null) },
            Literal::Utf8 => {
                return Value::of(self.model.known(Known::ReadOnlySpan, &[self.model.primitive(Primitive::Byte)]));
            }
            Literal::Integer(primitive, value) => (primitive, Constant::Integer(value)),
            Literal::Other(primitive) => (primitive, Constant::Other),
        };
        Value { constant, ..Value::of(self.model.primitive(primitive)) }
    }

    /// The arms have a type of their own only if each converts to their best common one.
    fn branches(&mut self, values: Vec<Value<'a>>) -> Value<'a> {
        // A constant may convert where its type does not, as in `flag ? 1u : 0`.
        let by_value = |this: &mut Self| {
            let mut types = values.iter().filter(|value| value.has_type()).map(|value| &value.ty).take(2);
            types.find(|ty| values.iter().all(|value| this.fits(value, ty) == Fit::Yes)).cloned()
        };
        let common = self
            .common_type(&values)
            .or_else(|| by_value(self))
            .filter(|common| values.iter().all(|value| self.fits(value, common) != Fit::No));
        if common == Some(Ty::Unknown) && values.iter().all(Value::has_type) {
            values.into_iter().for_each(|value| drop(self.settle(value, None)));
            return Value::default();
        }
        Value { ty: common.unwrap_or_default(), ..Value::typeless(Form::Branches(values.into())) }
    }

    fn tuple(&mut self, elements: &'a [ast::Argument]) -> Value<'a> {
        let names: Vec<Name> =
            elements.iter().map(|e| e.name.or(e.value.last_name()).map_or(Name::EMPTY, |ident| ident.name)).collect();
        let values: Vec<Value> = elements.iter().map(|element| self.bind(&element.value)).collect();
        let ty = Ty::tuple(values.iter().map(|value| value.ty.clone()).zip(names.iter().copied()));
        let ty = if values.iter().all(Value::has_type) && ty.fits(&mut 2048) { ty } else { Ty::Unknown };
        Value { ty, ..Value::typeless(Form::Tuple(values.into(), names.into())) }
    }

    fn out_variable(&mut self, written: &TypeRef, designation: &Designation) -> Value<'a> {
        match (self.declared_type(written), designation) {
            (None, Designation::One(ident)) => Value::typeless(Form::Inferred(Some(self.introduce(
                *ident,
                Ty::Unknown,
                LocalKind::Variable(Constant::No),
            )))),
            (ty, _) => {
                let ty = ty.unwrap_or_default();
                self.designate(designation, &ty, Ident::NONE.at);
                Value::of(ty)
            }
        }
    }

    /// `None` for `var`.
    pub(super) fn declared_type(&mut self, written: &TypeRef) -> Option<Ty> {
        (!written.is_var()).then(|| self.resolve(written))
    }

    fn assignment(&mut self, target: &'a Expr, operator: Ident, value: &'a Expr) -> Ty {
        if let Expr::Tuple(_) | Expr::Declaration { .. } = target {
            return self.deconstructing_assignment(target, value, operator.at);
        }
        let target = self.bind_as(target, UseKind::Write);
        if matches!(target.form, Form::Inferred(None)) {
            return self.type_of(value);
        }
        let ty = self.settle(target, None);
        if operator.name.is_empty() {
            self.assign(value, &ty);
            return ty;
        }
        let value = self.bind(value);
        if operator.name == "??" {
            return self.coalesce(Value::of(ty), value);
        }
        self.compound(operator, &ty, value);
        ty
    }
}
