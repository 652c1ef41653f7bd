//! Unary and binary operators (C# specification 12.4): the user's where one applies, else the language's.

use super::Binder;
use super::conversions::widens;
use super::lookup::{Found, Wanted};
use super::overloads::Callable;
use super::type_facts::Fit;
use super::value::{Argument, Constant, Form, Value};
use crate::decl::Primitive::{self, *};
use crate::decl::{Modifiers, TypeKind};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Known, MemberId, Target, Ty, UseKind};

/// The operand types of the predefined arithmetic operators, narrowest first.
const ARITHMETIC: [Primitive; 9] = [Int32, UInt32, IntPtr, UIntPtr, Int64, UInt64, Single, Double, Decimal];

fn is_comparison(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

fn fold(operator: &str, a: Constant, b: Constant) -> Constant {
    let (Constant::Integer(a), Constant::Integer(b)) = (a, b) else {
        return if a == Constant::No || b == Constant::No { Constant::No } else { Constant::Other };
    };
    let value = match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "|" => Some(a | b),
        "&" => Some(a & b),
        "<<" => (0..31).contains(&b).then(|| a.checked_mul(1 << b)).flatten(),
        _ => None,
    };
    value.map_or(Constant::Other, Constant::Integer)
}

impl<'a> Binder<'a> {
    /// Settles the operands if an operator applies.
    fn user_operator(&mut self, operator: Ident, operands: &[Value<'a>]) -> Option<Ty> {
        let wanted = Wanted::named(match operator.name.as_str() {
            "&&" => "&",
            "||" => "|",
            other => other,
        });
        let types: Vec<Ty> =
            operands.iter().filter(|value| value.has_type()).map(|value| self.underlying(&value.ty).clone()).collect();
        if types.iter().all(|ty| self.model.primitive_of(ty).is_some() || self.kind_of(ty) == Some(TypeKind::Enum)) {
            return None;
        }
        let mut methods = Vec::new();
        for ty in types.iter().filter(|ty| self.model.primitive_of(ty).is_none()) {
            if let Found::Methods(found) = self.lookup(ty, wanted) {
                methods.extend(found);
            }
        }
        methods.sort_by_cached_key(|method| method.id);
        methods.dedup_by(|a, b| a.id == b.id && a.owner == b.owner);
        if methods.is_empty() && types.contains(&Ty::Unknown) {
            self.record_as(operator, Target::Unknown, UseKind::Implicit, false, None);
        }
        let extensions = if self.language_version >= 14 && !types.contains(&Ty::Unknown) {
            self.extensions(wanted)
        } else {
            Vec::new()
        };
        let is_null = |value: &Value| matches!(value.form, Form::Null);
        let can_lift = operands.iter().any(|value| self.is_nullable(&value.ty)) && !operands.iter().any(is_null);
        for mut methods in std::iter::once(methods).chain(extensions) {
            methods.retain(|method| self.model.is_static(method.id) && self.suits_checking(method.id));
            let candidates: Vec<Callable> =
                self.callables(&methods).into_iter().map(|callable| Callable { level: None, ..callable }).collect();
            for is_lifted in [false, true].into_iter().take(1 + usize::from(can_lift)) {
                let lower = |value: &Value<'a>| {
                    if is_lifted && self.is_nullable(&value.ty) {
                        Value::of(self.underlying(&value.ty).clone())
                    } else {
                        value.clone()
                    }
                };
                let arguments: Vec<Argument> = operands.iter().map(|value| lower(value).into()).collect();
                let outcome = self.resolve_overloads(&candidates, &arguments, &[]);
                if !outcome.best.is_empty() {
                    let result = self.finish_call(&outcome, operator, UseKind::Implicit, arguments);
                    return Some(if is_lifted && !is_comparison(&operator.name) {
                        self.lifted(result)
                    } else {
                        result
                    });
                }
            }
        }
        None
    }

    /// A `checked` operator counts only within `checked`, where it replaces its plain twin.
    pub(super) fn suits_checking(&self, operator: MemberId) -> bool {
        let model = self.model;
        let is_checked = |id| model.member_decl(id).is(Modifiers::CHECKED);
        let shape = |id| (&model.signature(id).parameters, &model.signature(id).ty);
        let mut namesakes = model.members_named(operator.owner, model.member_name(operator));
        match (self.is_checked, is_checked(operator)) {
            (true, false) => !namesakes.any(|twin| is_checked(twin) && shape(twin) == shape(operator)),
            (is_wanted, is_checked) => is_wanted == is_checked,
        }
    }

    /// The type that predefined arithmetic brings its operands to (12.4.7).
    fn promoted(&self, operands: &[&Value]) -> Ty {
        let takes = |primitive: Primitive, value: &Value| match self.model.primitive_of(self.underlying(&value.ty)) {
            Some(own) if own == primitive || widens(own, primitive) => true,
            _ => {
                matches!(value.form, Form::Null | Form::Anything)
                    || self.converts_typed(
                        &Value { ty: self.underlying(&value.ty).clone(), ..value.clone() },
                        &self.model.primitive(primitive),
                    ) == Fit::Yes
            }
        };
        let has_native = operands
            .iter()
            .any(|value| matches!(self.model.primitive_of(self.underlying(&value.ty)), Some(IntPtr | UIntPtr)));
        let mut usable =
            ARITHMETIC.into_iter().filter(|primitive| has_native || !matches!(primitive, IntPtr | UIntPtr));
        usable
            .find(|&primitive| operands.iter().all(|value| takes(primitive, value)))
            .map_or(Ty::Unknown, |primitive| self.model.primitive(primitive))
    }

    pub(super) fn unary(&mut self, operator: Ident, operand: Value<'a>) -> Value<'a> {
        let model = self.model;
        if let ("&", Form::Group(_)) = (operator.name.as_str(), &operand.form) {
            return operand;
        }
        let is_overloadable = !matches!(operator.name.as_str(), "&" | "*" | "^");
        if let Some(ty) =
            is_overloadable.then(|| self.user_operator(operator, std::slice::from_ref(&operand))).flatten()
        {
            return Value::of(ty);
        }
        let constant = match (operator.name.as_str(), operand.constant) {
            ("-", Constant::Integer(value)) => Constant::Integer(-value),
            ("~", Constant::Integer(value)) => Constant::Integer(!value),
            (_, constant) => constant,
        };
        let (promoted, ty) = (self.promoted(&[&operand]), self.settle(operand, None));
        let is_enum = self.kind_of(self.underlying(&ty)) == Some(TypeKind::Enum);
        let ty = match operator.name.as_str() {
            "&" => Ty::Pointer(ty.into()),
            "*" => ty.parts().first().cloned().unwrap_or_default(),
            "^" => model.known(Known::Index, &[]),
            "!" if !self.is_nullable(&ty) && ty != Ty::Dynamic => model.primitive(Boolean),
            "-" if constant == Constant::Integer(i32::MIN.into()) => model.primitive(Int32),
            "-" if self.is(&promoted, UInt32) || self.is(&promoted, UInt64) => model.primitive(Int64),
            "+" | "-" | "~" if !is_enum && ty != Ty::Dynamic => {
                if self.is_nullable(&ty) {
                    self.lifted(promoted)
                } else {
                    promoted
                }
            }
            _ => ty,
        };
        Value { constant, ..Value::of(ty) }
    }

    pub(super) fn binary(&mut self, operator: Ident, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        if operator.name == "??" {
            return Value::of(self.coalesce(left, right));
        }
        let operands = [left, right];
        let takes_function = operands.iter().any(Value::is_function)
            && operands.iter().any(|value| self.delegate_of(&value.ty).is_some());
        if let Some(ty) = (!takes_function).then(|| self.user_operator(operator, &operands)).flatten() {
            return Value::of(ty);
        }
        let [left, right] = operands;
        if self.is_checking() {
            self.fault_operands(operator, [&left, &right]);
        }
        let (ty, constant) =
            (self.predefined(&operator.name, &left, &right), fold(&operator.name, left.constant, right.constant));
        let is_interpolated =
            operator.name == "+" && [&left, &right].iter().all(|value| matches!(value.form, Form::Interpolated));
        let operand_type = match operator.name.as_str() {
            "&&" | "||" => self.model.primitive(Boolean),
            name if is_comparison(name) => self.promoted(&[&left, &right]),
            _ => ty.clone(),
        };
        [&left, &right]
            .into_iter()
            .for_each(|operand| self.note_conversion(operand, &operand_type, operator.at, false));
        let (left_type, right_type) = (left.ty.clone(), right.ty.clone());
        self.settle(left, Some(&right_type));
        self.settle(right, Some(&left_type));
        Value { constant, form: if is_interpolated { Form::Interpolated } else { Form::Plain }, ..Value::of(ty) }
    }

    fn predefined(&self, operator: &str, left: &Value<'a>, right: &Value<'a>) -> Ty {
        let model = self.model;
        let (a, b) = (self.underlying(&left.ty), self.underlying(&right.ty));
        let of_kind = |kind| [a, b].into_iter().find(|ty| self.kind_of(ty) == Some(kind)).cloned();
        let result = match operator {
            _ if *a == Ty::Dynamic || *b == Ty::Dynamic => return Ty::Dynamic,
            _ if is_comparison(operator) || matches!(operator, "&&" | "||") => return model.primitive(Boolean),
            "+" if self.is(a, String) || self.is(b, String) => return model.primitive(String),
            "&" | "|" | "^" if self.is(a, Boolean) || self.is(b, Boolean) => model.primitive(Boolean),
            "<<" | ">>" | ">>>" => self.promoted(&[left]),
            "-" if a == b && matches!(a, Ty::Pointer(_)) => model.primitive(Int64),
            "-" if a == b && self.kind_of(a) == Some(TypeKind::Enum) => {
                let written = a.id().and_then(|id| {
                    model
                        .declarations(id, crate::model::Position::BaseList)
                        .find_map(|(d, scope)| Some(model.resolve(scope, d.bases.first()?)))
                });
                written.unwrap_or_else(|| model.primitive(Int32))
            }
            _ => (of_kind(TypeKind::Enum).or_else(|| of_kind(TypeKind::Delegate)))
                .or_else(|| [a, b].into_iter().find(|ty| matches!(ty, Ty::Pointer(_))).cloned())
                .unwrap_or_else(|| self.promoted(&[left, right])),
        };
        if self.is_nullable(&left.ty) || self.is_nullable(&right.ty) { self.lifted(result) } else { result }
    }

    /// C# specification 12.15.
    pub(super) fn coalesce(&mut self, left: Value<'a>, right: Value<'a>) -> Ty {
        let left = self.settle(left, None);
        let unwrapped = self.underlying(&left).clone();
        let ty = match [&unwrapped, &left].into_iter().find(|ty| self.fits(&right, ty) != Fit::No) {
            // Whichever way it converts, the members of one side are known to be there.
            Some(Ty::Unknown) => Ty::Unknown,
            Some(_) if right.ty == Ty::Dynamic => Ty::Dynamic,
            Some(ty) => ty.clone(),
            None => right.ty.clone(),
        };
        self.convert(right, &ty);
        ty
    }

    /// `x op= y`: an instance operator (C# 14), else `x op y`.
    pub(super) fn compound(&mut self, operator: Ident, target: &Ty, value: Value<'a>) {
        let in_place = format!("{}=", operator.name);
        let may_have_one =
            self.language_version >= 14 && self.model.primitive_of(target).is_none() && !target.is_opaque();
        if !may_have_one
            || self.call_by_pattern(target, &in_place, vec![value.clone().into()], operator.at, false).is_none()
        {
            self.binary(operator, Value::of(target.clone()), value);
        }
    }

    /// A condition takes `operator true` where there is no conversion to `bool`.
    pub(super) fn condition(&mut self, value: Value<'a>) {
        let boolean = self.model.primitive(Boolean);
        let operator = Ident { name: crate::base::Name::new("true"), at: value.at };
        let needs_operator = value.has_type() && self.converts_typed(&value, &boolean) == Fit::No;
        if !needs_operator || self.user_operator(operator, std::slice::from_ref(&value)).is_none() {
            self.convert(value, &boolean);
        }
    }
}
