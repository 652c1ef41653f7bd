//! Values that do not convert, and operands that no operator takes.

use super::Fault;
use crate::decl::{Primitive, TypeKind};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::bind::type_facts::Fit;
use crate::lang::csharp::bind::value::{Constant, Form, Value};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::Ty;

impl<'a> Binder<'a> {
    pub(super) fn show_value(&self, value: &Value) -> String {
        if matches!(value.form, Form::Null) { "null".to_owned() } else { self.model.show(&value.ty) }
    }

    /// Only for the forms and the types whose conversions we model in full.
    pub(super) fn cannot_convert(&mut self, value: &Value<'a>, to: &Ty) -> bool {
        let is_exotic = |ty: &Ty| matches!(ty, Ty::Pointer(_) | Ty::FunctionPointer(_));
        let may_be_zero = value.constant == Constant::Other && self.is_number(&value.ty);
        let is_modelled = match value.form {
            Form::Null => !to.is_type_parameter(),
            Form::Plain | Form::Interpolated => self.is_known_well(&value.ty) && !is_exotic(&value.ty),
            // Whatever its body does, a function is neither a number nor a string.
            Form::Lambda(_) => return self.model.primitive_of(to).is_some_and(|it| it != Primitive::Object),
            _ => false,
        };
        is_modelled
            && !(is_exotic(to)
                || self.is_incomplete(to)
                || to.mentions(&|ty| matches!(ty, Ty::Missing(..) | Ty::MaybeNullable(_))))
            && !(may_be_zero && self.kind_of(self.underlying(to)) == Some(TypeKind::Enum))
            && self.fits(value, to) == Fit::No
    }

    fn is_number(&self, ty: &Ty) -> bool {
        use Primitive::{Boolean, Object, String, Void};
        self.model.primitive_of(ty).is_some_and(|primitive| !matches!(primitive, Boolean | Object | String | Void))
    }

    pub(in crate::lang::csharp::bind) fn fault_conversion(&mut self, value: &Value<'a>, to: &Ty) {
        if self.is(to, Primitive::Void) || !self.cannot_convert(value, to) {
            return;
        }
        let is_scalar =
            |ty| self.is_number(self.underlying(ty)) || self.kind_of(self.underlying(ty)) == Some(TypeKind::Enum);
        let has_cast = is_scalar(&value.ty) && is_scalar(to) || self.standard(to, &value.ty) == Fit::Yes;
        let message = format!("{} does not convert to {}", self.show_value(value), self.model.show(to));
        let fault = match value.form {
            Form::Null => Fault::new(value.at, "CS0037", message),
            Form::Lambda(_) => {
                Fault::new(value.at, "CS1660", format!("a lambda does not convert to {}", self.model.show(to)))
            }
            _ if has_cast => Fault::new(value.at, "CS0266", format!("{message} without a cast")),
            _ => Fault::new(value.at, "CS0029", message),
        };
        let involved = [&value.ty, to].into_iter().filter(|ty| self.model.primitive_of(ty).is_none()).cloned();
        self.fault(fault.resting_on(involved.collect::<Vec<_>>()));
    }

    /// For operands that no user-defined operator takes.
    pub(in crate::lang::csharp::bind) fn fault_operands(&mut self, operator: Ident, operands: [&Value<'a>; 2]) {
        #[derive(Clone, Copy, PartialEq)]
        enum Sort {
            Number,
            Truth,
            Text,
            Enum,
            /// A class, an interface or an array that no operator converts.
            Reference,
        }
        let sort = |value: &Value| {
            let ty = Some(self.underlying(&value.ty))
                .filter(|ty| matches!(value.form, Form::Plain) && self.is_known_well(ty))?;
            let converts = |id| self.model.members_named(id, crate::base::Name::new("implicit")).next().is_some();
            let is_convertible = || {
                ty.id().is_some_and(|id| {
                    converts(id) || self.model.ancestry(id).classes.iter().filter_map(Ty::id).any(converts)
                })
            };
            match self.kind_of(ty) {
                _ if self.is_number(ty) => Some(Sort::Number),
                _ if self.is(ty, Primitive::Boolean) => Some(Sort::Truth),
                _ if self.is(ty, Primitive::String) => Some(Sort::Text),
                Some(TypeKind::Enum) => Some(Sort::Enum),
                Some(TypeKind::Class | TypeKind::Interface) if !is_convertible() => Some(Sort::Reference),
                _ => None,
            }
        };
        let Some((a, b)) = sort(operands[0]).zip(sort(operands[1])) else { return };
        let either = |sort| a == sort || b == sort;
        let is_constant_number = |(value, sort): (&Value, Sort)| sort == Sort::Number && value.constant != Constant::No;
        let is_enum_pair =
            either(Sort::Enum) && (a == b || [(operands[0], a), (operands[1], b)].into_iter().any(is_constant_number));
        let is_numeric = (a, b) == (Sort::Number, Sort::Number);
        let applies = match operator.name.as_str() {
            "&&" | "||" => (a, b) == (Sort::Truth, Sort::Truth),
            "==" | "!=" => a == b || is_enum_pair || either(Sort::Reference) && either(Sort::Text),
            "<" | ">" | "<=" | ">=" => is_numeric || is_enum_pair,
            "&" | "|" | "^" => is_numeric || is_enum_pair || (a, b) == (Sort::Truth, Sort::Truth),
            "+" if either(Sort::Text) => true,
            "+" | "-" => [a, b].iter().all(|sort| matches!(sort, Sort::Number | Sort::Enum)),
            _ => is_numeric,
        };
        if !applies {
            let [left, right] = operands.map(|value| self.show_value(value));
            let fault =
                Fault::new(operator.at, "CS0019", format!("no operator {} takes {left} and {right}", operator.name));
            let involved: Vec<Ty> = operands.iter().map(|value| value.ty.clone()).collect();
            // An extension block may add an operator.
            self.fault(Fault { needs_all_names: self.language_version >= 14, ..fault.resting_on(involved) });
        }
    }
}
