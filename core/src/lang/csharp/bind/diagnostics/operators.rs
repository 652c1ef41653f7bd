//! Operands that no predefined operator takes, or several alike (C# specification 12.4.4, 12.4.5).
//!
//! `operators.rs` of the binder finds the result quickly, trusting that some operator applies. This lists them all.

use super::super::Binder;
use super::super::type_facts::Fit;
use super::super::value::{Form, Value};
use crate::decl::Primitive::{self, *};
use crate::decl::TypeKind;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::NodeKind;
use crate::model::{Diagnostic, Known, Ty};

const INTEGRAL: [Primitive; 6] = [Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr];
const FRACTIONAL: [Primitive; 3] = [Single, Double, Decimal];

fn is_default(value: &Value) -> bool {
    matches!(value.form, Form::Anything) && value.node.is_some_and(|node| node.kind() == NodeKind::Default)
}

impl<'a> Binder<'a> {
    fn report_operands(&mut self, operator: Ident, id: &'static str, verdict: &str, operands: &[&Value]) {
        let shown = Vec::from_iter(operands.iter().map(|value| self.show_value(value))).join(" and ");
        let message = format!("{verdict} operator {} takes {shown}", operator.name);
        let involved = operands
            .iter()
            .map(|value| value.ty.clone())
            .filter(|ty| self.model.primitive_of(self.underlying(ty)).is_none());
        let involved = Vec::from_iter(involved);
        // An extension block may add an operator, though hardly for the language's own types.
        let needs_all_names = self.language_version >= 14 && !involved.is_empty();
        self.report(Diagnostic { needs_all_names, ..Diagnostic::new(operator.at, id, message).resting_on(involved) });
    }

    fn can_judge(&self, operands: &[&Value]) -> bool {
        operands.iter().all(|value| self.is_seen_whole(value) && value.ty != Ty::Dynamic)
    }

    /// Whether the operand converts to the type, or for a lifted operator to its nullable form.
    fn is_taken_as(&mut self, value: &Value<'a>, ty: &Ty) -> bool {
        self.fits(value, ty) != Fit::No
            || self.is_value_type(ty) && self.fits(value, &self.lifted(ty.clone())) != Fit::No
    }

    /// Those that the operands are, or convert to by an operator of their own.
    fn types_of_kind(&self, operands: &[&Value], kind: TypeKind) -> Vec<Ty> {
        let mut types = Vec::new();
        for ty in operands.iter().map(|value| self.underlying(&value.ty)) {
            types.push(ty.clone());
            for operator in
                ty.id().into_iter().flat_map(|id| self.members_named(id, crate::base::Name::new("implicit")))
            {
                types.push(self.underlying(&self.model.signature(operator).ty.seen_through(ty)).clone());
            }
        }
        types.retain(|ty| self.kind_of(ty) == Some(kind));
        types
    }

    /// For an operand that no user-defined operator takes.
    pub(in crate::lang::csharp::bind) fn diagnose_operand(&mut self, operator: Ident, operand: &Value<'a>) {
        let name = operator.name.as_str();
        if !self.can_judge(&[operand]) {
            return;
        }
        if is_default(operand) || matches!(operand.form, Form::New(_)) {
            return self.report_operands(
                operator,
                if name.len() == 1 && is_default(operand) { "CS8716" } else { "CS8310" },
                "no",
                &[operand],
            );
        }
        let ty = self.underlying(&operand.ty);
        let is_enum = self.kind_of(ty) == Some(TypeKind::Enum);
        let types = match name {
            "++" | "--" if is_enum || matches!(ty, Ty::Pointer(_)) => return,
            "~" if is_enum => return,
            "-" if self.is(ty, UInt64) || self.is(ty, UIntPtr) => {
                let is_least_long = operand.node.is_some_and(|node| {
                    node.text().trim_end_matches(['l', 'L']).replace('_', "") == "9223372036854775808"
                });
                if is_least_long {
                    return;
                }
                Vec::new()
            }
            "!" => vec![Boolean],
            "~" => INTEGRAL.to_vec(),
            _ => [&INTEGRAL[..], &FRACTIONAL].concat(),
        };
        if operand.is_null() || !types.into_iter().any(|it| self.is_taken_as(operand, &self.model.primitive(it))) {
            self.report_operands(operator, if operand.is_null() { "CS8310" } else { "CS0023" }, "no", &[operand]);
        }
    }

    /// For operands that no user-defined operator takes.
    pub(in crate::lang::csharp::bind) fn diagnose_operands(&mut self, operator: Ident, operands: [&Value<'a>; 2]) {
        let [left, right] = operands;
        let name = operator.name.as_str();
        // Nearly all are of this kind.
        let is_plain = left.ty == right.ty
            && matches!(
                (self.model.primitive_of(&left.ty), name),
                (Some(Boolean), "&&" | "||")
                    | (Some(String), "+" | "==" | "!=")
                    | (Some(Int32), "+" | "-" | "*" | "==" | "!=" | "<" | ">" | "<=" | ">=")
            );
        if is_plain || !self.can_judge(&operands) {
            return;
        }
        let is_equality = matches!(name, "==" | "!=");
        if operands.iter().any(|value| matches!(value.form, Form::New(_)) || is_default(value) && !is_equality) {
            return self.report_operands(operator, "CS8310", "no", &operands);
        }
        if is_default(left) && is_default(right) {
            return self.report_operands(operator, "CS8315", "more than one", &operands);
        }
        if operands.iter().any(|value| self.is(&value.ty, Void)) || !self.has_predefined(name, left, right) {
            let is_open = is_equality
                && operands.iter().any(|it| is_default(it))
                && operands.iter().any(|it| it.ty.is_type_parameter());
            return self.report_operands(operator, if is_open { "CS8761" } else { "CS0019" }, "no", &operands);
        }
        // Only `float`, `double` and `decimal` take both, and none of those is the best.
        let is_signed = |value: &Value| {
            let primitive = self.model.primitive_of(self.underlying(&value.ty));
            matches!(primitive, Some(SByte | Int16 | Int32 | Int64 | IntPtr))
                && self.standard_from(value, &self.lifted(self.model.primitive(UInt64))) == Fit::No
        };
        let is_ulong =
            |value: &Value| matches!(self.model.primitive_of(self.underlying(&value.ty)), Some(UInt64 | UIntPtr));
        if (is_ulong(left) && is_signed(right) || is_signed(left) && is_ulong(right))
            && !name.starts_with("<<")
            && !name.starts_with(">>")
        {
            self.report_operands(operator, "CS0034", "more than one", &operands);
        }
    }

    pub(in crate::lang::csharp::bind) fn diagnose_cardinality(&mut self, operator: Ident, [left, right]: [usize; 2]) {
        self.report(Diagnostic::new(
            operator.at,
            "CS8384",
            format!("a tuple of {left} is compared with one of {right}"),
        ));
    }

    fn has_predefined(&mut self, name: &str, left: &Value<'a>, right: &Value<'a>) -> bool {
        let model = self.model;
        let is_equality = matches!(name, "==" | "!=");
        let is_comparison = is_equality || matches!(name, "<" | ">" | "<=" | ">=");
        let is_bitwise = matches!(name, "&" | "|" | "^");
        let alike =
            |types: &[Primitive]| Vec::from_iter(types.iter().map(|&it| (model.primitive(it), model.primitive(it))));
        let mut signatures = match name {
            "&&" | "||" => {
                return [left, right].iter().all(|value| self.fits(value, &model.primitive(Boolean)) != Fit::No);
            }
            "<<" | ">>" | ">>>" => Vec::from_iter(INTEGRAL.map(|it| (model.primitive(it), model.primitive(Int32)))),
            _ if is_bitwise => [alike(&INTEGRAL), alike(&[Boolean])].concat(),
            _ => [alike(&INTEGRAL), alike(&FRACTIONAL)].concat(),
        };
        if is_equality {
            signatures.extend(alike(&[Boolean, String]));
        }
        if name == "+" {
            signatures.extend([
                (model.primitive(String), model.primitive(Object)),
                (model.primitive(Object), model.primitive(String)),
            ]);
            // `"a"u8 + "b"u8`.
            if left.ty == right.ty && model.is_known(&left.ty, Known::ReadOnlySpan) {
                return true;
            }
        }
        for enumeration in self.types_of_kind(&[left, right], TypeKind::Enum) {
            let base = enumeration.id().map(|id| self.enum_base(id)).unwrap_or_default();
            if is_comparison || is_bitwise || name == "-" {
                signatures.push((enumeration.clone(), enumeration.clone()));
            }
            if matches!(name, "+" | "-") {
                signatures.extend([(enumeration.clone(), base.clone()), (base, enumeration)]);
            }
        }
        if is_equality || matches!(name, "+" | "-") {
            signatures
                .extend(self.types_of_kind(&[left, right], TypeKind::Delegate).into_iter().map(|ty| (ty.clone(), ty)));
        }
        for pointer in [&left.ty, &right.ty].into_iter().filter(|ty| matches!(ty, Ty::Pointer(_))) {
            let any = Ty::Pointer(model.primitive(Void).into());
            let offsets = INTEGRAL.map(|it| model.primitive(it));
            match name {
                _ if is_comparison => signatures.push((any.clone(), any)),
                "+" => signatures
                    .extend(offsets.into_iter().flat_map(|it| [(pointer.clone(), it.clone()), (it, pointer.clone())])),
                "-" => signatures.extend(offsets.into_iter().chain([pointer.clone()]).map(|it| (pointer.clone(), it))),
                _ => {}
            }
        }
        signatures.iter().any(|(a, b)| self.is_taken_as(left, a) && self.is_taken_as(right, b))
            || is_equality && self.can_be_equal(left, right)
    }

    /// The equality of references, of tuples and with `null` (12.12.7, 12.12.10, 12.12.11).
    fn can_be_equal(&self, left: &Value<'a>, right: &Value<'a>) -> bool {
        let is_tuple = |value: &Value| {
            matches!(value.form, Form::Tuple(..)) || matches!(self.underlying(&value.ty), Ty::Tuple(..))
        };
        if is_tuple(left) && is_tuple(right) {
            return true;
        }
        let is_empty = |value: &Value| value.is_null() || is_default(value);
        let (one, other) = if is_empty(left) { (right, left) } else { (left, right) };
        if is_empty(other) {
            let may_be_null = other.is_null() && one.ty.is_type_parameter() && !self.is_value_type(&one.ty);
            // A struct's own operator is lifted.
            let has_operator =
                one.ty.id().is_some_and(|id| self.members_named(id, crate::base::Name::new("==")).next().is_some());
            return may_be_null
                || has_operator
                || matches!(one.form, Form::Group(_))
                || self.is_reference_type(&one.ty)
                || self.is_nullable(&one.ty)
                || is_tuple(one) && is_default(other);
        }
        let any_delegate = self.model.known(Known::Delegate, &[]);
        let is_any_delegate = |value: &Value| value.has_type() && self.converts_typed(value, &any_delegate) != Fit::No;
        is_any_delegate(left) && is_any_delegate(right)
            || self.is_reference_type(&left.ty)
                && self.is_reference_type(&right.ty)
                && self.may_be(&self.effective_base(&left.ty), &self.effective_base(&right.ty)) != Fit::No
    }

    /// 15.2.5: the class that all of a type parameter's arguments derive from. Any other type is its own.
    fn effective_base(&self, ty: &Ty) -> Ty {
        if !ty.is_type_parameter() {
            return ty.clone();
        }
        let mut classes = self.foundations(ty).into_iter();
        classes.find(|it| self.kind_of(it).is_some_and(TypeKind::is_class)).unwrap_or_default()
    }

    /// 12.15.
    pub(in crate::lang::csharp::bind) fn diagnose_coalescing(&mut self, left: &Value<'a>, right: &Value<'a>, at: u32) {
        let operator = Ident::new("??", at);
        if !self.can_judge(&[left, right]) {
            return;
        }
        if is_default(left) {
            return self.report_operands(operator, "CS8716", "no", &[left, right]);
        }
        let unwrapped = self.underlying(&left.ty).clone();
        let applies = match left.form {
            Form::Null => right.has_type() && self.fits(left, &right.ty) != Fit::No,
            _ if !left.has_type()
                || self.is(&left.ty, Void)
                || matches!(left.ty, Ty::Pointer(_))
                || self.is_value_type(&left.ty) && !self.is_nullable(&left.ty) =>
            {
                false
            }
            _ => {
                self.fits(right, &left.ty) != Fit::No
                    || self.fits(right, &unwrapped) != Fit::No
                    || right.has_type() && self.converts(&unwrapped, &right.ty) != Fit::No
            }
        };
        if !applies {
            self.report_operands(operator, "CS0019", "no", &[left, right]);
        }
    }

    /// 12.21.4: the result goes back into the target, by a cast if the right operand needs none.
    pub(in crate::lang::csharp::bind) fn diagnose_compound(
        &mut self,
        operator: Ident,
        target: &Ty,
        value: &Value<'a>,
        result: &Value<'a>,
    ) {
        let is_predefined = self.is_scalar(self.underlying(&result.ty))
            && (self.is_scalar(self.underlying(target)) || matches!(target, Ty::Pointer(_)));
        if !self.can_judge(&[value, result]) || result.ty == *target {
            return;
        }
        if !is_predefined || self.is_nullable(&result.ty) && !self.is_nullable(target) {
            self.diagnose_conversion(&Value::of(result.ty.clone()), target, operator.at);
        } else if !matches!(operator.name.as_str(), "<<" | ">>" | ">>>") && self.fits(result, target) == Fit::No {
            self.diagnose_conversion(value, target, value.start_or(operator.at));
        }
    }
}
