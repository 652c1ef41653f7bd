//! Values that do not convert.

use super::super::Binder;
use super::super::target_typing::Casting;
use super::super::type_facts::Fit;
use super::super::value::{Form, Value};
use crate::decl::Primitive;
use crate::model::tree::NodeKind;
use crate::model::{Constant, Diagnostic, Ty};

impl<'a> Binder<'a> {
    pub(super) fn show_value(&self, value: &Value) -> String {
        match value.form {
            _ if value.has_type() => return self.model.show(&value.ty),
            Form::Null => "null",
            Form::Lambda(_) => "a lambda",
            Form::Group(_) => "a method",
            Form::Collection(_) => "a collection",
            Form::Tuple(..) => "a tuple",
            _ => "a value with no type",
        }
        .to_owned()
    }

    /// Whether nothing that could decide its conversions is missing.
    pub(super) fn is_seen_whole(&self, value: &Value) -> bool {
        match &value.form {
            Form::Collection(parts) | Form::Tuple(parts, _) | Form::Branches(parts) => {
                parts.iter().all(|part| self.is_seen_whole(part))
            }
            Form::Group(group) => {
                !self.is_open_group(group) && !group.receiver.ty().mentions(&|ty| matches!(ty, Ty::Missing(..)))
            }
            _ => !value.has_type() || self.is_whole_type(&value.ty),
        }
    }

    pub(super) fn is_whole_type(&self, ty: &Ty) -> bool {
        !ty.mentions(&|ty| self.is_incomplete(ty) || matches!(ty, Ty::FunctionPointer(_)))
    }

    pub(super) fn cannot_convert(&mut self, value: &Value<'a>, to: &Ty) -> bool {
        // In a formal type, an unknown part stands for a type argument that is yet to be inferred.
        let is_missing = |ty: &Ty| *ty != Ty::Unknown && self.is_incomplete(ty) || matches!(ty, Ty::FunctionPointer(_));
        self.is_seen_whole(value)
            && !to.mentions(&is_missing)
            && !self.spells_out_long_tuple(to)
            && self.fits(value, to) == Fit::No
            && !self.may_pass_through_operator(value, to)
    }

    /// `ValueTuple<T1, ..., T7, TRest>` as it is written, whose elements we do not pair with those of a tuple.
    pub(super) fn spells_out_long_tuple(&self, ty: &Ty) -> bool {
        ty.mentions(&|it| {
            matches!(it, Ty::Named(_, parts) if parts.len() == 8) && self.model.last_name(it) == "ValueTuple"
        })
    }

    /// The types in a conversion that a package or a generator could give more than we see.
    fn involved(&self, value: &Value, to: &Ty) -> Vec<Ty> {
        [&value.ty, to]
            .into_iter()
            .filter(|ty| self.model.primitive_of(self.underlying(ty)).is_none())
            .cloned()
            .collect()
    }

    pub(in crate::lang::csharp::bind) fn diagnose_conversion(&mut self, value: &Value<'a>, to: &Ty, at: u32) {
        if self.is(to, Primitive::Void) {
            return;
        }
        // A `stackalloc` is a span to us, and a pointer where one is asked for.
        if value.node.is_some_and(|node| node.kind() == NodeKind::StackAlloc)
            && (matches!(to, Ty::Pointer(_)) || self.is_from_source(to))
        {
            return;
        }
        if let Some(diagnostic) = self.why_no_conversion(value, to, at) {
            self.report(diagnostic);
        } else {
            self.diagnose_rival_operators(value, to, Casting::Implicit, at);
        }
    }

    /// `None` unless it surely does not convert.
    pub fn why_no_conversion(&mut self, value: &Value<'a>, to: &Ty, at: u32) -> Option<Diagnostic> {
        if !self.cannot_convert(value, to) {
            return None;
        }
        let message = format!("{} does not convert to {}", self.show_value(value), self.model.show(to));
        let diagnostic = match (&value.form, self.underlying(to)) {
            (Form::Null, _) if to.is_type_parameter() => {
                Diagnostic::new(at, "CS0403", format!("{message}, which may be a struct"))
            }
            (Form::Null, _) => Diagnostic::new(at, "CS0037", message),
            (Form::Lambda(_) | Form::Group(_), _) => return self.why_no_delegate(value, to, at),
            (Form::Collection(elements), _) => match self.collection_element(to) {
                Some(element) => return self.first_that_fails(elements, std::iter::repeat(&element), at),
                None => Diagnostic::new(at, "CS9174", message),
            },
            (Form::Tuple(elements, _), Ty::Tuple(types, _)) if elements.len() == types.len() => {
                return self.first_that_fails(elements, types.iter(), at);
            }
            (Form::Tuple(..), _) if !value.has_type() => Diagnostic::new(at, "CS8135", message),
            (Form::Branches(arms), _) if !value.has_type() => {
                return self.first_that_fails(arms, std::iter::repeat(to), at);
            }
            _ if value.node.is_some_and(|node| node.kind() == NodeKind::StackAlloc) => {
                Diagnostic::new(at, "CS8346", message)
            }
            _ if self.is_out_of_range(value, to) => {
                Diagnostic::new(at, "CS0031", format!("{message}, which cannot hold its value"))
            }
            _ if self.lacks_suffix(value, to) => {
                Diagnostic::new(at, "CS0664", format!("{message}: the literal needs a suffix"))
            }
            _ if self.casts(value, to) == Fit::Yes => {
                Diagnostic::new(at, "CS0266", format!("{message} without a cast"))
            }
            _ => Diagnostic::new(at, "CS0029", message),
        };
        Some(diagnostic.resting_on(self.involved(value, to)))
    }

    fn first_that_fails<'t>(
        &mut self,
        values: &[Value<'a>],
        types: impl Iterator<Item = &'t Ty>,
        at: u32,
    ) -> Option<Diagnostic> {
        values.iter().zip(types).find_map(|(value, ty)| self.why_no_conversion(value, ty, value.start_or(at)))
    }

    /// Another constant of its type would convert.
    fn is_out_of_range(&self, value: &Value, to: &Ty) -> bool {
        matches!(value.constant, Some(Constant::Integer(_)))
            && self.model.primitive_of(to).is_some()
            && self.standard_from(&Value::constant(value.ty.clone(), Constant::Integer(1)), to) == Fit::Yes
    }

    fn lacks_suffix(&self, value: &Value, to: &Ty) -> bool {
        value.node.is_some_and(|node| node.kind() == NodeKind::Literal)
            && self.is(&value.ty, Primitive::Double)
            && (self.is(to, Primitive::Single) || self.is(to, Primitive::Decimal))
    }

    pub(in crate::lang::csharp::bind) fn diagnose_cast(&mut self, value: &Value<'a>, to: &Ty, at: u32) {
        if !self.is_seen_whole(value) || !self.is_whole_type(to) {
            return;
        }
        if self.casts(value, to) != Fit::No {
            return self.diagnose_rival_operators(value, to, Casting::Explicit, at);
        }
        if !value.has_type() {
            return self.diagnose_conversion(value, to, at);
        }
        let message = format!("{} cannot be cast to {}", self.show_value(value), self.model.show(to));
        self.report(Diagnostic::new(at, "CS0030", message).resting_on(self.involved(value, to)));
    }

    pub(in crate::lang::csharp::bind) fn diagnose_rival_operators(
        &mut self,
        value: &Value<'a>,
        to: &Ty,
        casting: Casting,
        at: u32,
    ) {
        if value.ty == *to
            || !value.has_type() && !value.is_null()
            || !self.is_from_source(&value.ty) && !self.is_from_source(to)
        {
            return;
        }
        let is_built_in = self.standard_from(value, to) != Fit::No
            || casting == Casting::Explicit && self.casts_by_language(&value.ty, to) != Fit::No;
        if !is_built_in && self.has_rival_operators(value, to, casting) {
            let message = format!(
                "several operators convert {} to {}, and none is the best",
                self.show_value(value),
                self.model.show(to)
            );
            self.report(Diagnostic::new(at, "CS0457", message).resting_on(self.involved(value, to)));
        }
    }

    pub(in crate::lang::csharp::bind) fn diagnose_deconstruction(&mut self, ty: &Ty, count: usize, at: u32) {
        let shown = self.model.show(ty);
        let diagnostic = match ty {
            Ty::Tuple(elements, _) => {
                let is_pattern = self.tree.root().source()[at as usize..].starts_with('(');
                Diagnostic::new(
                    at,
                    if is_pattern { "CS8502" } else { "CS8132" },
                    format!("{shown} has {} elements, not {count}", elements.len()),
                )
            }
            Ty::Dynamic => Diagnostic::new(at, "CS8133", "a dynamic value cannot be deconstructed".to_owned()),
            // A pattern takes any `ITuple` apart.
            _ if !self.is_whole_type(ty)
                || !self
                    .instances(ty, &self.model.external("System.Runtime.CompilerServices", "ITuple"))
                    .is_empty() =>
            {
                return;
            }
            _ => Diagnostic {
                needs_all_names: true,
                ..Diagnostic::new(at, "CS8129", format!("{shown} has no Deconstruct with {count} out parameters"))
            },
        };
        self.report(diagnostic.resting_on([ty.clone()]));
    }

    /// A function or a tuple with no type may become the operand of a conversion operator, which we do not try.
    fn may_pass_through_operator(&self, value: &Value, to: &Ty) -> bool {
        let Some(id) =
            self.underlying(to).id().filter(|_| value.is_function() || matches!(value.form, Form::Tuple(..)))
        else {
            return false;
        };
        let mut operators =
            ["implicit", "explicit"].into_iter().flat_map(|name| self.members_named(id, crate::base::Name::new(name)));
        let takes_it =
            |ty: &Ty| ty.is_type_parameter() || matches!(ty, Ty::Tuple(..)) || self.delegate_of(ty).is_some();
        operators.any(|it| self.model.signature(it).parameters.iter().any(|(_, ty)| takes_it(ty)))
    }
}
