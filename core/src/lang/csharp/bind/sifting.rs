//! Sets aside the overloads that plainly cannot take a call's arguments, before overload resolution weighs the rest.
//!
//! A visitor has a `Visit` for each of a thousand classes. For `Visit(order)`, the declaration of `Visit(Invoice)` is
//! enough to rule it out: `Invoice` is not among the ancestors of `Order`, and neither declares a conversion. That needs
//! no substitution, no inference and no trial of a lambda. Whatever is less plain stays, so no outcome changes.

use super::Binder;
use super::lookup::Method;
use super::value::{Argument, Form};
use crate::base::Name;
use crate::decl::{Modifiers, Primitive, TypeKind, Variance};
use crate::model::index::TypeId;
use crate::model::{Ancestry, MemberId, Ty};

/// Sifting fewer costs about as much as it saves.
const FEWEST_SIFTED: usize = 4;

/// An argument that converts only to its ancestors, unless the parameter's type brings a conversion.
struct PlainArgument<'t> {
    position: usize,
    id: TypeId,
    type_arguments: &'t [Ty],
    ancestry: &'t Ancestry,
    is_primitive: bool,
    is_receiver: bool,
}

impl Binder<'_> {
    /// Those that may apply. `with_receiver` is as for [`Binder::callable`].
    pub(super) fn sift<'m>(
        &self,
        methods: &[&'m Method],
        arguments: &[Argument],
        with_receiver: bool,
    ) -> Vec<&'m Method> {
        let mut kept = methods.to_vec();
        if methods.len() < FEWEST_SIFTED || methods.iter().any(|method| self.is_unread(method.id)) {
            return kept;
        }
        let implicit = Name::new("implicit");
        for (position, argument) in arguments.iter().enumerate() {
            if let Some(plain) = self.plain_argument(position, argument, implicit) {
                kept.retain(|method| !self.rules_out(&plain, method.id, with_receiver, implicit));
            }
        }
        kept
    }

    fn plain_argument<'t>(
        &'t self,
        position: usize,
        argument: &'t Argument,
        implicit: Name,
    ) -> Option<PlainArgument<'t>> {
        let ty = &argument.value.ty;
        let (Ty::Named(id, type_arguments), Form::Plain, None) = (ty, &argument.value.form, argument.name) else {
            return None;
        };
        let ancestry = self.ancestry(*id);
        // No operator converts the receiver of an extension.
        let may_convert = !argument.is_receiver && self.has_or_inherits(*id, implicit);
        if may_convert || ancestry.is_incomplete || self.is_nullable(ty) {
            return None;
        }
        let is_primitive = self.model.primitive_of(ty).is_some();
        Some(PlainArgument {
            position,
            id: *id,
            type_arguments,
            ancestry,
            is_primitive,
            is_receiver: argument.is_receiver,
        })
    }

    fn has_or_inherits(&self, id: TypeId, name: Name) -> bool {
        let mut owners = std::iter::once(id).chain(self.ancestry(id).classes.iter().filter_map(Ty::id));
        owners.any(|owner| self.members_named(owner, name).next().is_some())
    }

    fn rules_out(&self, argument: &PlainArgument, method: MemberId, with_receiver: bool, implicit: Name) -> bool {
        let model = self.model;
        let signature = model.signature(method);
        let mut receiver = signature.receiver.as_ref();
        if receiver.is_some() && !with_receiver && model.member_decl(method).is(Modifiers::STATIC) {
            receiver = None;
        }
        let mut types = receiver.into_iter().chain(signature.parameters.iter().map(|(_, ty)| ty));
        let Some(wanted) = types.nth(argument.position) else { return false };
        let is_params =
            || model.member_decl_for(self.assembly(), method).parameters.last().is_some_and(|last| last.is_params);
        self.never_converts(argument, wanted, implicit) && !(types.next().is_none() && is_params())
    }

    /// Whatever comes to stand for the type parameters in `to`.
    fn never_converts(&self, argument: &PlainArgument, to: &Ty, implicit: Name) -> bool {
        let Ty::Named(id, wanted) = to else { return false };
        let is_other_type = if *id == argument.id {
            let differs = |(position, (own, wanted)): (usize, (&Ty, &Ty))| {
                own.id().zip(wanted.id()).is_some_and(|(own, wanted)| own != wanted)
                    && self.variance(*id, position) == Variance::None
            };
            argument.type_arguments.iter().zip(wanted.iter()).enumerate().any(differs)
        } else {
            let mut ancestors = argument.ancestry.classes.iter().chain(&argument.ancestry.interfaces);
            !ancestors.any(|ancestor| ancestor.id() == Some(*id)) && !self.is(to, Primitive::Object)
        };
        if !is_other_type || !wanted.is_empty() && (self.is_nullable(to) || self.span_of(to).is_some()) {
            return false;
        }
        if argument.is_receiver {
            return true;
        }
        if !argument.is_primitive {
            return self.members_named(*id, implicit).next().is_none();
        }
        // A number widens, and a zero converts to any enum.
        let is_number_like = self.model.primitive_of(to).is_some() || self.kind_of(to) == Some(TypeKind::Enum);
        !is_number_like && !self.has_or_inherits(*id, implicit)
    }
}
