//! Values that do not convert, and operands that no operator takes.

use crate::decl::{Primitive, TypeKind};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::bind::type_facts::Fit;
use crate::lang::csharp::bind::value::{Form, Value};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::Diagnostic;
use crate::model::{Constant, Ty};

impl<'a> Binder<'a> {
    pub(super) fn show_value(&self, value: &Value) -> String {
        if matches!(value.form, Form::Null) { "null".to_owned() } else { self.model.show(&value.ty) }
    }

    /// Only for the forms and the types whose conversions we model in full.
    pub(super) fn cannot_convert(&mut self, value: &Value<'a>, to: &Ty) -> bool {
        let is_exotic = |ty: &Ty| matches!(ty, Ty::Pointer(_) | Ty::FunctionPointer(_));
        let is_modelled = match value.form {
            Form::Null => !to.is_type_parameter(),
            Form::Plain | Form::Interpolated(_) => self.is_known_well(&value.ty) && !is_exotic(&value.ty),
            // Whatever its body does, a function is neither a number nor a string.
            Form::Lambda(_) => return self.model.primitive_of(to).is_some_and(|it| it != Primitive::Object),
            _ => false,
        };
        is_modelled
            && !(is_exotic(to)
                || self.is_incomplete(to)
                || to.mentions(&|ty| matches!(ty, Ty::Missing(..) | Ty::MaybeNullable(_))))
            && self.fits(value, to) == Fit::No
    }

    fn is_number(&self, ty: &Ty) -> bool {
        use Primitive::{Boolean, Object, String, Void};
        self.model.primitive_of(ty).is_some_and(|primitive| !matches!(primitive, Boolean | Object | String | Void))
    }

    pub(in crate::lang::csharp::bind) fn diagnose_conversion(&mut self, value: &Value<'a>, to: &Ty, at: u32) {
        if self.is(to, Primitive::Void) || !self.cannot_convert(value, to) {
            return;
        }
        let is_scalar =
            |ty| self.is_number(self.underlying(ty)) || self.kind_of(self.underlying(ty)) == Some(TypeKind::Enum);
        let has_cast = is_scalar(&value.ty) && is_scalar(to) || self.standard(to, &value.ty) == Fit::Yes;
        // Another constant of its type would convert.
        let is_out_of_range = matches!(value.constant, Some(Constant::Integer(_)))
            && self.model.primitive_of(self.underlying(to)).is_some()
            && self.standard_from(&Value::constant(value.ty.clone(), Constant::Integer(1)), to) == Fit::Yes;
        let message = format!("{} does not convert to {}", self.show_value(value), self.model.show(to));
        let diagnostic = match value.form {
            Form::Null => Diagnostic::new(at, "CS0037", message),
            Form::Lambda(_) => {
                Diagnostic::new(at, "CS1660", format!("a lambda does not convert to {}", self.model.show(to)))
            }
            _ if is_out_of_range => Diagnostic::new(at, "CS0031", format!("{message}, which cannot hold its value")),
            _ if has_cast => Diagnostic::new(at, "CS0266", format!("{message} without a cast")),
            _ => Diagnostic::new(at, "CS0029", message),
        };
        let involved = [&value.ty, to].into_iter().filter(|ty| self.model.primitive_of(ty).is_none()).cloned();
        self.report(diagnostic.resting_on(involved.collect::<Vec<_>>()));
    }

    /// For operands that no user-defined operator takes.
    pub(in crate::lang::csharp::bind) fn diagnose_operands(&mut self, operator: Ident, operands: [&Value<'a>; 2]) {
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
            let ty = self.underlying(&value.ty);
            if !matches!(value.form, Form::Plain) || !self.is_known_well(ty) {
                return None;
            }
            let converts = |id| self.members_named(id, crate::base::Name::new("implicit")).next().is_some();
            let is_convertible = || {
                ty.id()
                    .is_some_and(|id| converts(id) || self.ancestry(id).classes.iter().filter_map(Ty::id).any(converts))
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
        let is_constant_number = |(value, sort): (&Value, Sort)| sort == Sort::Number && value.constant.is_some();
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
            let diagnostic = Diagnostic::new(
                operator.at,
                "CS0019",
                format!("no operator {} takes {left} and {right}", operator.name),
            );
            let involved: Vec<Ty> = operands.iter().map(|value| value.ty.clone()).collect();
            // An extension block may add an operator.
            self.report(Diagnostic { needs_all_names: self.language_version >= 14, ..diagnostic.resting_on(involved) });
        }
    }
}
