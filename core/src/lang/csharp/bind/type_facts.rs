//! What the language asks of a type: what lies above it, and whether it is the same as another.

use super::Binder;
use super::overloads::Callable;
use crate::base::Name;
use crate::decl::{Modifiers, Primitive, TypeKind, Variance};
use crate::lang::csharp::generators;
use crate::model::index::TypeId;
use crate::model::{Constraints, Known, Ty};

/// An answer that a missing type can leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Fit {
        if fits { Fit::Yes } else { Fit::No }
    }
}

impl Fit {
    /// The worst of them, stopping at the first `No`.
    pub fn all(fits: impl IntoIterator<Item = Fit>) -> Fit {
        let mut worst = Fit::Yes;
        for fit in fits {
            if fit == Fit::No {
                return fit;
            }
            worst = worst.min(fit);
        }
        worst
    }

    /// The best of them, stopping at the first `Yes`.
    pub fn any(fits: impl IntoIterator<Item = Fit>) -> Fit {
        let mut best = Fit::No;
        for fit in fits {
            if fit == Fit::Yes {
                return fit;
            }
            best = best.max(fit);
        }
        best
    }

    pub fn or(self, other: impl FnOnce() -> Fit) -> Fit {
        if self == Fit::Yes { self } else { self.max(other()) }
    }
}

/// The interfaces that an array of one dimension has for its element.
pub const ARRAY_INTERFACES: [Known; 5] =
    [Known::Enumerable, Known::Collection, Known::List, Known::ReadOnlyCollection, Known::ReadOnlyList];

/// `Span<T>` or `ReadOnlySpan<T>`.
#[derive(Clone, Copy)]
pub struct SpanType<'t> {
    pub element: &'t Ty,
    pub is_read_only: bool,
}

impl Binder<'_> {
    pub fn is(&self, ty: &Ty, primitive: Primitive) -> bool {
        ty.id().is_some() && *ty == self.model.primitive(primitive)
    }

    /// For the types that a project may declare itself: see [`Model::known_for`](crate::model::Model::known_for).
    pub fn is_known_here(&self, ty: &Ty, known: Known) -> bool {
        let is_in_system = ty.id().is_some_and(|id| self.model.index.ty(id).namespace == "System");
        let may_be_it = is_in_system || matches!(ty, Ty::Missing(..));
        may_be_it && self.model.primitive_of(ty).is_none() && *ty == self.model.known_for(self.assembly(), known)
    }

    pub fn kind_of(&self, ty: &Ty) -> Option<TypeKind> {
        ty.id().map(|id| self.model.index.ty(id).kind)
    }

    /// Whether it, or the `T` of its `T?`, is declared in source.
    pub fn is_from_source(&self, ty: &Ty) -> bool {
        self.underlying(ty).id().is_some_and(|id| self.model.index.ty(id).in_library.is_none())
    }

    pub fn is_ref_struct(&self, ty: &Ty) -> bool {
        ty.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::REF))
    }

    /// Of a type argument, whose position counts those of the enclosing types too.
    pub fn variance(&self, id: TypeId, position: usize) -> Variance {
        let own = position.checked_sub(self.model.index.ty(id).outer_arity);
        let declared = &self.model.type_decl_for(self.assembly(), id).type_parameters;
        own.and_then(|own| declared.get(own)).map_or(Variance::None, |it| it.variance)
    }

    pub fn constraints(&self, parameter: &Ty) -> Constraints {
        match parameter {
            Ty::LocalParameter(at, _) => self.local_constraints.get(at).cloned().unwrap_or_default(),
            _ => self.model.constraints(parameter),
        }
    }

    /// A type parameter's constraints, with those of the type parameters among them. Cycles end.
    pub fn all_constraints(&self, parameter: &Ty) -> Constraints {
        let mut all = self.constraints(parameter);
        let mut next = 0;
        while let Some(ty) = all.types.get(next) {
            let further = if ty.is_type_parameter() { self.constraints(ty).types } else { Vec::new() };
            for ty in further {
                if !all.types.contains(&ty) {
                    all.types.push(ty);
                }
            }
            next += 1;
        }
        all
    }

    pub fn is_value_type(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Tuple(..))
            || self.kind_of(ty).is_some_and(TypeKind::is_value_type)
            || ty.is_type_parameter() && self.is_constrained_to_struct(ty)
    }

    /// An override may inherit `where U : T` with a struct for `T`.
    fn is_constrained_to_struct(&self, parameter: &Ty) -> bool {
        let constraints = self.constraints(parameter);
        let is_struct = |ty: &Ty| match ty {
            Ty::Named(..) => self.kind_of(ty).is_some_and(TypeKind::is_value_type) && !self.is_nullable(ty),
            _ => ty.is_type_parameter() && self.constraints(ty).is_struct,
        };
        constraints.is_struct || constraints.types.iter().any(is_struct)
    }

    pub fn is_reference_type(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Named(..) => !self.is_value_type(ty),
            Ty::Array(..) | Ty::Anonymous(..) | Ty::Dynamic => true,
            _ if ty.is_type_parameter() => {
                let constraints = self.all_constraints(ty);
                let may_be_struct =
                    |ty: &Ty| self.model.is_known(ty, Known::Enum) || self.model.is_known(ty, Known::ValueType);
                constraints.is_class
                    || constraints
                        .types
                        .iter()
                        .any(|ty| self.kind_of(ty).is_some_and(TypeKind::is_class) && !may_be_struct(ty))
            }
            _ => false,
        }
    }

    /// The `T` of `T?`, else the type itself.
    pub fn underlying<'t>(&self, ty: &'t Ty) -> &'t Ty {
        if let Ty::MaybeNullable(inner) = ty {
            inner
        } else {
            self.model.argument_of(ty, Known::Nullable).unwrap_or(ty)
        }
    }

    pub fn is_nullable(&self, ty: &Ty) -> bool {
        self.model.is_known(ty, Known::Nullable)
    }

    /// What `?.` and lifted operators make of a type.
    pub fn lifted(&self, ty: Ty) -> Ty {
        let needs_wrapping = self.is_value_type(&ty) && !self.is_nullable(&ty) && !self.is(&ty, Primitive::Void);
        if needs_wrapping { self.model.known(Known::Nullable, &[ty]) } else { ty }
    }

    /// The named types that give a type its members: itself, what stands behind it, or its constraints.
    pub fn foundations(&self, ty: &Ty) -> Vec<Ty> {
        let model = self.model;
        match ty {
            Ty::Named(..) => vec![ty.clone()],
            Ty::Tuple(elements, _) => vec![model.value_tuple(elements)],
            Ty::Array(..) => vec![model.known(Known::Array, &[])],
            Ty::Anonymous(..) => vec![model.primitive(Primitive::Object)],
            _ if ty.is_type_parameter() => {
                let Constraints { mut types, is_struct, .. } = self.all_constraints(ty);
                types.sort_by_key(|ty| self.kind_of(ty) == Some(TypeKind::Interface));
                types.push(if is_struct {
                    model.known(Known::ValueType, &[])
                } else {
                    model.primitive(Primitive::Object)
                });
                types
            }
            _ => Vec::new(),
        }
    }

    /// Each instance of the definition of `like` that `ty` is, derives from or implements.
    pub fn instances(&self, ty: &Ty, like: &Ty) -> Vec<Ty> {
        let mut found = Vec::new();
        if let (Ty::Array(element, 1), Ty::Named(id, _)) = (ty, like)
            && ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(like, known))
        {
            found.push(Ty::Named(*id, [Ty::clone(element)].into()));
        }
        for foundation in self.foundations(ty) {
            let Some(ancestry) = foundation.id().map(|id| self.ancestry(id)) else { continue };
            let lineage = ancestry.classes.iter().chain(&ancestry.interfaces);
            let above = lineage.filter(|it| it.id() == like.id()).map(|it| it.seen_through(&foundation));
            let own = if foundation.id() == like.id() { Some(foundation.clone()) } else { None };
            for instance in above.chain(own) {
                if !found.iter().any(|other| self.same(&instance, other) == Fit::Yes) {
                    found.push(instance);
                }
            }
        }
        found
    }

    /// Whether it may have members and bases that we cannot see.
    pub fn is_incomplete(&self, ty: &Ty) -> bool {
        let is_open = |ty: &Ty| ty.is_opaque() || ty.id().is_some_and(|id| self.ancestry(id).is_incomplete);
        is_open(ty) || ty.is_type_parameter() && self.foundations(ty).iter().any(is_open)
    }

    /// Whether it, or a base class, may have more members than we know of.
    pub fn may_have_unseen_members(&self, ty: &Ty) -> bool {
        let model = self.model;
        let is_open = |id: TypeId| {
            let entry = model.index.ty(id);
            if entry.in_library.is_some() {
                // We have it only from another project's package, which may be of another version.
                return !model.index.references_type(self.assembly(), id);
            }
            entry.modifiers.contains(Modifiers::PARTIAL)
                && model.index.assembly(entry.assembly).lacks_generated_code
                && generators::invites_generators(model, id)
        };
        ty.id().is_some_and(|id| is_open(id) || self.ancestry(id).classes.iter().filter_map(Ty::id).any(is_open))
    }

    /// Whether its bases are known only up to a limit. Unlike a missing base, those past it may be our own types.
    pub fn has_bases_past_limit(&self, ty: &Ty) -> bool {
        let is_cut = |ty: &Ty| ty.id().is_some_and(|id| self.ancestry(id).cut.is_some());
        is_cut(ty) || ty.is_type_parameter() && self.foundations(ty).iter().any(is_cut)
    }

    /// The identity conversion (C# specification 10.2.2).
    pub fn same(&self, a: &Ty, b: &Ty) -> Fit {
        let parts = || {
            if a.parts().len() == b.parts().len() {
                Fit::all(a.parts().iter().zip(b.parts()).map(|(a, b)| self.same(a, b)))
            } else {
                Fit::No
            }
        };
        match (a, b) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => Fit::Maybe,
            (Ty::Named(x, _), Ty::Named(y, _)) if x == y => parts(),
            (Ty::Named(..), Ty::Named(..)) => Fit::No,
            (Ty::Missing(x, _), Ty::Missing(y, _)) if x == y => parts(),
            (Ty::Array(_, x), Ty::Array(_, y)) if x == y => parts(),
            (Ty::Anonymous(_, x), Ty::Anonymous(_, y)) if x == y => parts(),
            (Ty::Tuple(..), Ty::Tuple(..))
            | (Ty::Pointer(_), Ty::Pointer(_))
            | (Ty::FunctionPointer(_), Ty::FunctionPointer(_)) => parts(),
            (Ty::MaybeNullable(_), Ty::MaybeNullable(_)) => parts(),
            (Ty::MaybeNullable(inner), other) | (other, Ty::MaybeNullable(inner)) => {
                self.same(inner, other).min(Fit::Maybe)
            }
            (Ty::Dynamic, other) | (other, Ty::Dynamic) => {
                (*other == Ty::Dynamic || self.is(other, Primitive::Object)).into()
            }
            (Ty::Tuple(elements, _), named @ Ty::Named(..)) | (named @ Ty::Named(..), Ty::Tuple(elements, _))
                if !named.parts().is_empty() =>
            {
                self.same(&self.model.value_tuple(elements), named)
            }
            (Ty::Missing(name, _), Ty::Named(id, _)) | (Ty::Named(id, _), Ty::Missing(name, _))
                if self.model.index.ty(*id).name == *name =>
            {
                parts().min(Fit::Maybe)
            }
            _ => (a == b).into(),
        }
    }

    /// How a delegate, an expression tree of one, or a function pointer is called.
    pub fn delegate_of(&self, ty: &Ty) -> Option<Callable> {
        let ty = self.model.argument_of(ty, Known::Expression).unwrap_or(ty);
        if let Ty::FunctionPointer(types) = ty {
            return types.split_last().map(|(returns, parameters)| Callable::unnamed(parameters, returns));
        }
        if self.kind_of(ty) != Some(TypeKind::Delegate) {
            return None;
        }
        Some(self.callable(self.members_named(ty.id()?, Name::new("Invoke")).next()?, ty, false))
    }

    pub fn span_of<'t>(&self, ty: &'t Ty) -> Option<SpanType<'t>> {
        if let Some(element) = self.model.argument_of(ty, Known::ReadOnlySpan) {
            return Some(SpanType { element, is_read_only: true });
        }
        Some(SpanType { element: self.model.argument_of(ty, Known::Span)?, is_read_only: false })
    }

    /// What an async function with this return type returns; `void` for a task with no result.
    pub fn async_result(&self, returns: &Ty) -> Ty {
        match returns {
            Ty::Named(_, arguments) => {
                arguments.last().cloned().unwrap_or_else(|| self.model.primitive(Primitive::Void))
            }
            _ => Ty::Unknown,
        }
    }

    /// Whether an async function may return it. Other task-like types are known by an attribute on themselves.
    pub fn is_task_like(&self, ty: &Ty) -> bool {
        let is_task = self.model.is_known(ty, Known::Task) || self.model.is_known(ty, Known::TaskOf);
        is_task || ty.id().is_some_and(|id| self.model.has_attribute(id, "AsyncMethodBuilder"))
    }
}
