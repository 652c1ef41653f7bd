//! Type arguments that do not meet their constraints (C# specification 8.4.5).

use indexmap::IndexSet;

use super::super::Binder;
use super::super::lookup::Wanted;
use super::super::overloads::Callable;
use super::super::type_facts::Fit;
use crate::base::Name;
use crate::decl::{Access, Modifiers, Primitive, TypeKind};
use crate::lang::csharp::bind::lookup::Method;
use crate::lang::csharp::storage::has_storage;
use crate::model::index::TypeId;
use crate::model::{Diagnostic, MemberId, Ty};

impl Binder<'_> {
    pub(super) fn unmet_by(&self, candidate: &Callable, arguments: &[Ty], at: u32) -> Option<Diagnostic> {
        let close = |ty: &Ty| match candidate.type_parameters.iter().position(|own| own == ty) {
            Some(position) => arguments.get(position).cloned(),
            None => candidate.owner.argument_for(ty),
        };
        candidate
            .type_parameters
            .iter()
            .zip(arguments)
            .find_map(|(parameter, argument)| self.unmet(parameter, argument, &close, at))
    }

    /// `close` gives the argument for each type parameter that a constraint may mention.
    pub fn unmet(
        &self,
        parameter: &Ty,
        argument: &Ty,
        close: &impl Fn(&Ty) -> Option<Ty>,
        at: u32,
    ) -> Option<Diagnostic> {
        if !self.is_whole_type(argument) {
            return None;
        }
        let constraints = self.constraints(parameter);
        let allows_ref_struct = self.is_ref_struct(argument)
            || argument.is_type_parameter() && self.constraints(argument).allows_ref_struct;
        // An override may inherit a constraint that nobody could write, such as `int`.
        let own_bounds = if argument.is_type_parameter() { self.all_constraints(argument).types } else { Vec::new() };
        let is_missed = |bound: &Ty| {
            self.is_whole_type(bound) && !own_bounds.contains(bound) && self.meets_bound(argument, bound) == Fit::No
        };
        let missed = constraints.types.iter().map(|bound| bound.substitute(close)).find(is_missed);
        let (id, fault) = match argument {
            Ty::Pointer(_) => ("CS0306", "is a pointer".to_owned()),
            _ if self.is(argument, Primitive::Void) => ("CS0306", "is void".to_owned()),
            _ if self.is_static_class(argument) => ("CS0718", "is a static class".to_owned()),
            _ if allows_ref_struct && !constraints.allows_ref_struct => ("CS9244", "may be a ref struct".to_owned()),
            _ if constraints.is_class && !self.is_reference_type(argument) => {
                ("CS0452", "is not a reference type".to_owned())
            }
            _ if constraints.is_unmanaged && self.is_unmanaged(argument) == Fit::No => {
                ("CS8377", "is not an unmanaged type".to_owned())
            }
            _ if constraints.is_struct && (!self.is_value_type(argument) || self.is_nullable(argument)) => {
                ("CS0453", "is not a value type that cannot be null".to_owned())
            }
            _ if let Some(bound) = &missed => {
                let id = match () {
                    () if self.is_reference_type(argument) => "CS0311",
                    () if self.is_nullable(argument) && self.kind_of(bound) == Some(TypeKind::Interface) => "CS0313",
                    () if self.is_nullable(argument) => "CS0312",
                    () if argument.is_type_parameter() => "CS0314",
                    () => "CS0315",
                };
                (id, format!("does not convert to {}", self.model.show(bound)))
            }
            _ if constraints.has_constructor && !self.can_be_made(argument) => {
                ("CS0310", "has no public constructor without parameters".to_owned())
            }
            _ if constraints.has_constructor && self.leaves_required_members(argument) => {
                ("CS9040", "has required members".to_owned())
            }
            _ if self.has_static_abstract_member(argument) => {
                ("CS8920", "is an interface with a static abstract member".to_owned())
            }
            _ => return None,
        };
        let message =
            format!("{} cannot stand for {}, since it {fault}", self.model.show(argument), self.model.show(parameter));
        Some(Diagnostic::new(at, id, message).resting_on([argument.clone()]))
    }

    pub fn is_static_class(&self, ty: &Ty) -> bool {
        ty.id().is_some_and(|id| {
            self.model.index.ty(id).modifiers.contains(Modifiers::STATIC) && self.model.index.ty(id).kind.is_class()
        })
    }

    /// Whether it meets `new()`.
    pub fn can_be_made(&self, ty: &Ty) -> bool {
        let model = self.model;
        match ty {
            _ if self.is_value_type(ty) || *ty == Ty::Dynamic => true,
            Ty::Named(id, _) if !model.index.ty(*id).modifiers.contains(Modifiers::ABSTRACT) => {
                let constructors = self.declared_in(ty, ty, Wanted::named(".ctor"));
                constructors.iter().any(|it| {
                    model.member_access(it.id) == Access::Public && model.member_decl(it.id).parameters.is_empty()
                })
            }
            _ => ty.is_type_parameter() && self.constraints(ty).has_constructor,
        }
    }

    /// Its own and those of its bases.
    pub fn required_members(&self, ty: &Ty) -> IndexSet<Name> {
        let model = self.model;
        let Some(id) = ty.id() else { return IndexSet::new() };
        let owners = std::iter::once(id).chain(self.ancestry(id).classes.iter().filter_map(Ty::id));
        let members = owners.flat_map(|owner| model.members_of(owner));
        members
            .filter(|&it| model.modifiers(it).contains(Modifiers::REQUIRED))
            .map(|it| model.member_name(it))
            .collect()
    }

    /// `new T()` could not set them.
    fn leaves_required_members(&self, ty: &Ty) -> bool {
        let sets_them = |it: &Method| {
            let decl = self.model.member_decl(it.id);
            decl.parameters.is_empty() && decl.attribute("SetsRequiredMembers").is_some()
        };
        !self.required_members(ty).is_empty() && !self.declared_in(ty, ty, Wanted::named(".ctor")).iter().any(sets_them)
    }

    /// Nothing could be called for such a member, if the interface itself were a type argument.
    fn has_static_abstract_member(&self, ty: &Ty) -> bool {
        let model = self.model;
        let Some(id) = ty.id().filter(|_| self.kind_of(ty) == Some(TypeKind::Interface)) else { return false };
        let is_open = |it: MemberId| model.modifiers(it).contains(Modifiers::STATIC | Modifiers::ABSTRACT);
        // An interface in between may implement what lies further up.
        let above = &self.ancestry(id).interfaces;
        let has_implementations =
            |id: TypeId| model.members_of(id).any(|it| model.member_decl(it).explicit_interface.is_some());
        model.members_of(id).any(is_open)
            || above.iter().filter_map(Ty::id).any(|it| model.members_of(it).any(is_open))
                && !above.iter().filter_map(Ty::id).chain([id]).any(has_implementations)
    }

    /// 8.8. An assembly does not show the private fields of its structs.
    pub fn is_unmanaged(&self, ty: &Ty) -> Fit {
        self.is_unmanaged_within(ty, 8)
    }

    fn is_unmanaged_within(&self, ty: &Ty, depth: usize) -> Fit {
        let model = self.model;
        match ty {
            Ty::Pointer(_) | Ty::FunctionPointer(_) => Fit::Yes,
            _ if ty.is_opaque() || depth == 0 => Fit::Maybe,
            _ if ty.is_type_parameter() => self.constraints(ty).is_unmanaged.into(),
            _ if !self.is_value_type(ty) => Fit::No,
            Ty::Tuple(elements, _) => {
                Fit::all(elements.iter().map(|element| self.is_unmanaged_within(element, depth - 1)))
            }
            _ if self.constant_type(ty).is_some() => Fit::Yes,
            Ty::Named(id, _) if model.index.ty(*id).in_library.is_none() => {
                let fields = model.members_of(*id).filter(|&it| has_storage(model, it) && !model.is_static(it));
                Fit::all(
                    fields
                        .map(|field| self.is_unmanaged_within(&model.signature(field).ty.seen_through(ty), depth - 1)),
                )
            }
            Ty::Named(_, arguments)
                if matches!(model.last_name(ty).as_str(), "Nullable" | "KeyValuePair" | "ValueTuple") =>
            {
                Fit::all(arguments.iter().map(|it| self.is_unmanaged_within(it, depth - 1)))
            }
            _ => Fit::Maybe,
        }
    }
}
