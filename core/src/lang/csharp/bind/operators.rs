//! Unary and binary operators (C# specification 12.4): the user's where one applies, else the language's.

use std::rc::Rc;

use super::conversions::widens;
use super::lookup::{LookupResult, Method, Wanted};
use super::target_typing::Casting;
use super::type_facts::Fit;
use super::value::{Argument, Form, Value};
use super::{Binder, folding};
use crate::decl::Primitive::*;
use crate::decl::{MemberKind, Modifiers, Primitive, TypeKind};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Constant, Known, MemberId, Target, Ty, UseKind};

/// The operand types of the predefined arithmetic operators, narrowest first.
const ARITHMETIC: [Primitive; 9] = [Int32, UInt32, IntPtr, UIntPtr, Int64, UInt64, Single, Double, Decimal];

fn is_comparison(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

/// One of the language's own binary operators, by the types that it takes and gives.
struct Predefined {
    left: Ty,
    right: Ty,
    result: Ty,
}

impl<'a> Binder<'a> {
    /// Settles the operands if an operator applies.
    fn user_operator(&mut self, operator: Ident, operands: &[Value<'a>]) -> Option<Ty> {
        let typed = operands.iter().filter(|value| value.has_type());
        let types = Vec::from_iter(typed.map(|value| self.underlying(&value.ty).clone()));
        if types.iter().all(|ty| self.constant_type(ty).is_some()) {
            return None;
        }
        let wanted = Wanted::named(match operator.name.as_str() {
            "&&" => "&",
            "||" => "|",
            other => other,
        });
        let own = self.operators_of(&types, wanted);
        let is_untyped = types.contains(&Ty::Unknown);
        if own.is_empty() && is_untyped {
            self.record_as(operator, Target::Unknown, UseKind::Implicit, false, None);
        }
        let result = self.call_operator(operator, &own, operands);
        if result.is_some() || self.language_version < 14 || is_untyped {
            return result;
        }
        self.extensions(wanted).iter().find_map(|methods| self.call_operator(operator, methods, operands))
    }

    fn operators_of(&self, types: &[Ty], wanted: Wanted) -> Vec<Method> {
        let mut methods = Vec::new();
        for ty in types.iter().filter(|ty| self.model.primitive_of(ty).is_none()) {
            if let LookupResult::Methods(found) = self.lookup(ty, wanted) {
                methods.extend(found);
            }
        }
        methods.sort_by_key(|method| method.id);
        methods.dedup_by(|a, b| a.id == b.id && a.owner == b.owner);
        methods
    }

    /// Tries the operators as they are, and then lifted to nullable operands (12.4.8).
    fn call_operator(&mut self, operator: Ident, methods: &[Method], operands: &[Value<'a>]) -> Option<Ty> {
        let model = self.model;
        let mut methods = Vec::from_iter(methods);
        methods.retain(|method| {
            model.member_kind(method.id) == MemberKind::Operator
                && model.is_static(method.id)
                && self.suits_checking(method.id)
        });
        if methods.is_empty() {
            return None;
        }
        let mut arguments = Vec::from_iter(operands.iter().cloned().map(Argument::from));
        // No operand that is nullable takes part in the sifting, so it holds for the lifted forms too.
        let mut candidates = self.callables(self.sift(&methods, &arguments, false));
        // Those of a derived type do not hide those of its base.
        candidates.iter_mut().for_each(|candidate| candidate.level = None);
        let outcome = self.resolve_overloads(&candidates, &arguments, &[]);
        if !outcome.best.is_empty() {
            return Some(self.finish_call(&outcome, operator, UseKind::Implicit, arguments));
        }
        let is_lifted = !matches!(operator.name.as_str(), "true" | "false")
            && operands.iter().any(|value| self.is_nullable(&value.ty));
        if operands.iter().any(Value::is_null) || !is_lifted {
            return None;
        }
        for argument in arguments.iter_mut().filter(|argument| self.is_nullable(&argument.value.ty)) {
            argument.value.ty = self.underlying(&argument.value.ty).clone();
        }
        if matches!(operator.name.as_str(), "==" | "!=") {
            // Two absent values would have to be equal, so only an operator that compares one type is lifted.
            candidates.retain(|it| it.parameters.windows(2).all(|pair| self.same(&pair[0].ty, &pair[1].ty) != Fit::No));
        }
        let outcome = self.resolve_overloads(&candidates, &arguments, &[]);
        if outcome.best.is_empty() {
            return None;
        }
        let result = self.finish_call(&outcome, operator, UseKind::Implicit, arguments);
        Some(if is_comparison(&operator.name) { result } else { self.lifted(result) })
    }

    /// A `checked` operator counts only within `checked`, where it replaces its plain twin.
    pub fn suits_checking(&self, operator: MemberId) -> bool {
        let model = self.model;
        let is_checked = |id| model.member_decl(id).is(Modifiers::CHECKED);
        if is_checked(operator) || !self.is_checked {
            return self.is_checked == is_checked(operator);
        }
        let own = model.signature(operator);
        let is_twin = |id| model.signature(id).parameters == own.parameters && model.signature(id).ty == own.ty;
        !self.members_named(operator.owner, model.member_name(operator)).any(|id| is_checked(id) && is_twin(id))
    }

    /// Whether an operand converts to a primitive type, once any `Nullable` around it is taken off.
    fn is_operand_of(&self, value: &Value, primitive: Primitive) -> bool {
        let ty = self.underlying(&value.ty);
        if self.model.primitive_of(ty).is_some_and(|own| own == primitive || widens(own, primitive)) {
            return true;
        }
        let bare = Value { ty: ty.clone(), ..value.clone() };
        matches!(value.form, Form::Null | Form::Anything)
            || self.converts_typed(&bare, &self.model.primitive(primitive)) == Fit::Yes
    }

    /// The first of the types to which all the operands convert.
    fn first_taking(&self, types: impl IntoIterator<Item = Primitive>, operands: &[&Value]) -> Ty {
        let takes_all = |&primitive: &Primitive| operands.iter().all(|value| self.is_operand_of(value, primitive));
        types.into_iter().find(takes_all).map_or(Ty::Unknown, |primitive| self.model.primitive(primitive))
    }

    /// The type that predefined arithmetic brings its operands to (12.4.7).
    fn promoted(&self, operands: &[&Value]) -> Ty {
        let is_native = |primitive: Primitive| matches!(primitive, IntPtr | UIntPtr);
        let has_native =
            operands.iter().any(|it| self.model.primitive_of(self.underlying(&it.ty)).is_some_and(is_native));
        self.first_taking(ARITHMETIC.into_iter().filter(|&primitive| has_native || !is_native(primitive)), operands)
    }

    /// What a lifted operator takes or gives, if an operand is nullable.
    fn lifted_for(&self, ty: Ty, operands: &[&Value]) -> Ty {
        if operands.iter().any(|value| value.is_null() || self.is_nullable(&value.ty)) { self.lifted(ty) } else { ty }
    }

    pub fn unary(&mut self, operator: Ident, operand: Value<'a>) -> Value<'a> {
        let model = self.model;
        let name = operator.name.as_str();
        match name {
            // `&Method` is a function pointer, whose target chooses among the overloads.
            "&" if matches!(operand.form, Form::Group(_)) => return operand,
            "&" => return Value::of(Ty::Pointer(self.settle(operand, None).into())),
            "*" => return Value::of(self.settle(operand, None).parts().first().cloned().unwrap_or_default()),
            "^" => {
                let number = model.primitive(Int32);
                let wanted = if self.is_nullable(&operand.ty) { self.lifted(number) } else { number };
                self.convert_near(operand, &wanted, operator.at);
                return Value::of(self.model.known_for(self.assembly(), Known::Index));
            }
            "++" | "--" if self.call_in_place(operator, &operand.ty, Vec::new()) => return Value::of(operand.ty),
            _ => {}
        }
        if let Some(ty) = self.user_operator(operator, std::slice::from_ref(&operand)) {
            return Value::of(ty);
        }
        if self.is_checking() {
            self.diagnose_operand(operator, &operand);
        }
        let ty = self.predefined_unary(name, &operand);
        let constant = match (&operand.constant, self.constant_type(&ty)) {
            (Some(constant), Some(result)) => folding::unary(name, constant, result),
            _ => None,
        };
        self.record_conversion(&operand, &ty, operator.at, Casting::Implicit);
        self.settle(operand, None);
        Value { constant, ..Value::of(ty) }
    }

    fn predefined_unary(&self, operator: &str, operand: &Value) -> Ty {
        let model = self.model;
        let is_enum = self.kind_of(self.underlying(&operand.ty)) == Some(TypeKind::Enum);
        if is_enum || operand.ty == Ty::Dynamic || matches!(operator, "++" | "--") {
            return operand.ty.clone();
        }
        let promoted = self.promoted(&[operand]);
        // 6.4.5.3: the literal 2147483648 is no `int`, but with a minus before it, it is.
        let is_least_int = operand.constant == Some(Constant::Integer(1 << 31))
            && operand.node.is_some_and(|node| node.text().replace('_', "") == "2147483648");
        let ty = match operator {
            "!" if operand.ty.is_opaque() && operand.node.is_some_and(|it| it.kind() == NodeKind::IfNotNull) => {
                self.lifted(model.primitive(Boolean))
            }
            "!" => model.primitive(Boolean),
            "-" if is_least_int => model.primitive(Int32),
            "-" if self.is(&promoted, UInt32) || self.is(&promoted, UInt64) => model.primitive(Int64),
            _ => promoted,
        };
        self.lifted_for(ty, &[operand])
    }

    pub fn binary(&mut self, operator: Ident, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        let name = operator.name.as_str();
        if name == "??" {
            let at = left.start();
            return Value::of(self.coalesce(left, right, at));
        }
        let operands = [left, right];
        let combines_delegates = operands.iter().any(Value::is_function)
            && operands.iter().any(|value| self.delegate_of(&value.ty).is_some());
        if !combines_delegates && let Some(ty) = self.user_operator(operator, &operands) {
            // 12.14.3: `a && b` is `T.false(a) ? a : T.&(a, b)`.
            if matches!(name, "&&" | "||") {
                let test = Ident::new(if name == "&&" { "false" } else { "true" }, operator.at);
                self.user_operator(test, &[Value::of(ty.clone())]);
            }
            return Value::of(ty);
        }
        let [mut left, right] = operands;
        if self.is_checking() {
            self.diagnose_operands(operator, [&left, &right]);
        }
        self.compare_elements(operator, &left, &right);
        let predefined = self.predefined(name, &left, &right);
        let constant = self.binary_constant(name, &left, &right, &predefined);
        self.record_conversion(&left, &predefined.left, left.start_or(operator.at), Casting::Implicit);
        self.record_conversion(&right, &predefined.right, right.start_or(operator.at), Casting::Implicit);
        // A sum of interpolated strings is one, for a handler.
        if let (Form::Interpolated(holes), Form::Interpolated(more), "+") = (&mut left.form, &right.form, name) {
            Rc::make_mut(holes).extend_from_slice(more);
            return Value { constant, form: left.form, ..Value::of(predefined.result) };
        }
        // One that has no type takes the other's, as in `handler + (() => { })` and `x == default`.
        let left_type = left.ty.clone();
        self.settle(left, Some(&right.ty));
        self.settle(right, Some(&left_type));
        Value { constant, ..Value::of(predefined.result) }
    }

    /// 12.12.11: tuples are compared element by element, each pair by its own operator.
    fn compare_elements(&mut self, operator: Ident, left: &Value<'a>, right: &Value<'a>) {
        let (Some(lefts), Some(rights)) = (self.elements_of(left), self.elements_of(right)) else { return };
        if lefts.len() != rights.len() && self.is_checking() {
            return self.diagnose_cardinality(operator, [lefts.len(), rights.len()]);
        }
        for (left, right) in lefts.into_iter().zip(rights) {
            let operands = [left, right];
            if self.user_operator(operator, &operands).is_none() {
                if self.is_checking() {
                    self.diagnose_operands(operator, [&operands[0], &operands[1]]);
                }
                self.compare_elements(operator, &operands[0], &operands[1]);
            }
        }
    }

    /// Copies with no place, since the tuple's own elements are settled with it.
    fn elements_of(&self, tuple: &Value<'a>) -> Option<Vec<Value<'a>>> {
        let copy = |it: &Value<'a>| Value {
            constant: it.constant.clone(),
            form: if it.is_null() { Form::Null } else { Form::Plain },
            ..Value::of(it.ty.clone())
        };
        match (&tuple.form, self.underlying(&tuple.ty)) {
            (Form::Tuple(values, _), _) => Some(values.iter().map(copy).collect()),
            (_, Ty::Tuple(types, _)) => Some(types.iter().cloned().map(Value::of).collect()),
            _ => None,
        }
    }

    fn binary_constant(&self, operator: &str, left: &Value, right: &Value, taken: &Predefined) -> Option<Constant> {
        let operand = |value: &Value, to: &Ty| match &value.constant {
            // An enum, or a `null` beside one, is taken as it is.
            Some(constant) if *to == Ty::Unknown => Some(constant.clone()),
            Some(_) => self.converted_constant(value, to),
            None => None,
        };
        let left = operand(left, &taken.left)?;
        let right = operand(right, &taken.right)?;
        folding::binary(operator, &left, &right, self.constant_type(&taken.result)?)
    }

    /// An operand's type is unknown where the operator takes it as it is.
    fn predefined(&self, operator: &str, left: &Value<'a>, right: &Value<'a>) -> Predefined {
        let model = self.model;
        let operands = [left, right];
        let types = operands.map(|value| self.underlying(&value.ty));
        let taking = |ty: Ty, result: Ty| Predefined { left: ty.clone(), right: ty, result };
        let as_they_are = |result: Ty| taking(Ty::Unknown, self.lifted_for(result, &operands));
        let of_kind = |kind| types.into_iter().find(|ty| self.kind_of(ty) == Some(kind));

        if types.contains(&&Ty::Dynamic) {
            return taking(Ty::Unknown, Ty::Dynamic);
        }
        if matches!(operator, "&&" | "||") {
            return taking(model.primitive(Boolean), model.primitive(Boolean));
        }
        if is_comparison(operator) {
            return taking(self.lifted_for(self.compared_type(left, right), &operands), model.primitive(Boolean));
        }
        if matches!(operator, "<<" | ">>" | ">>>") {
            let result = self.lifted_for(self.promoted(&[left]), &operands);
            return Predefined {
                left: result.clone(),
                right: self.lifted_for(model.primitive(Int32), &operands),
                result,
            };
        }
        // In `order + null`, the `null` can only be a string.
        let joins_null = operands.iter().any(|it| it.is_null())
            && types.iter().any(|ty| self.kind_of(ty).is_some_and(TypeKind::is_class));
        if operator == "+" && (joins_null || types.iter().any(|ty| self.is(ty, String))) {
            let taken = |value| model.primitive(if self.is_operand_of(value, String) { String } else { Object });
            return Predefined { left: taken(left), right: taken(right), result: model.primitive(String) };
        }
        if let Some(enumeration) = of_kind(TypeKind::Enum) {
            return match enumeration.id() {
                Some(id) if operator == "-" && types[0] == types[1] => as_they_are(self.enum_base(id)),
                _ => as_they_are(enumeration.clone()),
            };
        }
        if let Some(delegate) = of_kind(TypeKind::Delegate) {
            return taking(delegate.clone(), delegate.clone());
        }
        if let Some(pointer) = types.into_iter().find(|ty| matches!(ty, Ty::Pointer(_))) {
            let is_distance = operator == "-" && (types[0] == types[1] || right.is_null());
            return taking(Ty::Unknown, if is_distance { model.primitive(Int64) } else { pointer.clone() });
        }
        let ty = match (self.promoted(&operands), operator) {
            (_, "&" | "|" | "^") if types.iter().any(|ty| self.is(ty, Boolean)) => model.primitive(Boolean),
            (Ty::Unknown, "&" | "|" | "^") => self.first_taking([Boolean], &operands),
            (Ty::Unknown, "+") => self.first_taking([String], &operands),
            (promoted, _) => promoted,
        };
        let ty = self.lifted_for(ty, &operands);
        taking(ty.clone(), ty)
    }

    fn compared_type(&self, left: &Value<'a>, right: &Value<'a>) -> Ty {
        // 12.12.7: two references are compared as they are, whatever they convert to, unless both are strings.
        let is_reference = |value: &Value| value.is_null() || self.is_reference_type(&value.ty);
        if is_reference(left) && is_reference(right) && !self.is(&left.ty, String) && !self.is(&right.ty, String) {
            return Ty::Unknown;
        }
        if left.is_null() || right.is_null() {
            return Ty::Unknown;
        }
        match self.promoted(&[left, right]) {
            Ty::Unknown => self.first_taking([Boolean, String], &[left, right]),
            promoted => promoted,
        }
    }

    /// 12.15.
    pub fn coalesce(&mut self, left: Value<'a>, right: Value<'a>, start: u32) -> Ty {
        let at = left.start();
        if self.is_checking() {
            self.diagnose_coalescing(&left, &right, start);
        }
        if left.is_null() {
            return self.settle(right, None);
        }
        let left = self.settle(left, None);
        let unwrapped = self.underlying(&left).clone();
        let ty = match [&unwrapped, &left].into_iter().find(|ty| self.fits(&right, ty) != Fit::No) {
            // Whichever way it converts, the members of one side are known to be there.
            Some(Ty::Unknown) => Ty::Unknown,
            Some(_) if right.ty == Ty::Dynamic => Ty::Dynamic,
            Some(ty) => ty.clone(),
            None => {
                let left = Value::of(unwrapped.clone());
                if self.is_checking() {
                    self.diagnose_rival_operators(&left, &right.ty, Casting::Implicit, start);
                }
                self.record_conversion(&left, &right.ty, at, Casting::Implicit);
                right.ty.clone()
            }
        };
        self.convert(right, &ty);
        ty
    }

    /// `x op= y`: an instance operator, else `x = x op y`.
    pub fn compound(&mut self, operator: Ident, target: &Ty, value: Value<'a>) {
        let in_place = Ident::new(&format!("{}=", operator.name), operator.at);
        if !self.call_in_place(in_place, target, vec![value.clone().into()]) {
            let result = self.binary(operator, Value::of(target.clone()), value.clone());
            if self.is_checking() {
                self.diagnose_compound(operator, target, &value, &result);
            }
            self.record_conversion(&result, target, operator.at, Casting::Implicit);
        }
    }

    /// Since C# 14, `+=` and `++` may be instance members that change their receiver.
    fn call_in_place(&mut self, operator: Ident, target: &Ty, arguments: Vec<Argument<'a>>) -> bool {
        let may_have_one = self.language_version >= 14 && self.constant_type(target).is_none() && !target.is_opaque();
        may_have_one && self.call_or_extend(target, &operator.name, arguments, operator.at).is_some()
    }

    /// A condition takes `operator true` where there is no conversion to `bool`. Gives its value, if it is constant.
    pub fn condition(&mut self, node: Node<'a>) -> Option<Constant> {
        let value = self.bind(node);
        let constant = value.constant.clone();
        let boolean = self.model.primitive(Boolean);
        let needs_operator = value.has_type() && self.converts_typed(&value, &boolean) == Fit::No;
        let operator = Ident::new("true", value.start());
        if !needs_operator || self.user_operator(operator, std::slice::from_ref(&value)).is_none() {
            self.convert(value, &boolean);
        }
        constant
    }
}
