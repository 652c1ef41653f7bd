//! Every member that can follow a dot, with the extensions that a `using` would bring.
//!
//! Completion lists names that are in scope, and must be quick. This lists each overload, looks in every namespace, and
//! puts the receiver through type inference and the constraints: `Sum()` is offered for a `List<int>` but not for a
//! `List<string>`, and `Select<TSource, TResult>` comes with `TSource` fixed.

use indexmap::IndexSet;

use super::Binder;
use super::completion::{Access, can_be_typed};
use super::lookup::{LookupResult, Method, Wanted, is_operator};
use super::overloads::filled;
use super::type_facts::Fit;
use super::value::{Argument, Receiver, Value};
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers};
use crate::model::index::TypeId;
use crate::model::{MemberId, Ty};

pub struct Usable {
    pub id: MemberId,
    /// The type that declares it, as the receiver sees that.
    pub owner: Ty,
    pub is_extension: bool,
    /// For an extension, one for each type parameter. Those that the receiver does not fix are unknown.
    pub type_arguments: Vec<Ty>,
}

impl Usable {
    fn own(Method { id, owner, .. }: Method) -> Usable {
        Usable { id, owner, is_extension: false, type_arguments: Vec::new() }
    }
}

impl Binder<'_> {
    /// Its own members, then those of each base. A value also has its indexers, and a type its constructors.
    pub fn usable_members(&self, ty: &Ty, access: Access) -> Vec<Usable> {
        let model = self.model;
        let lineage = self.lineage(ty);
        let all = lineage.iter().flat_map(|&owner| model.members_of(owner));
        let names: IndexSet<Name> = all.map(|member| model.member_name(member)).collect();
        let mut members = Vec::new();
        for name in names.into_iter().filter(|name| can_be_typed(name)) {
            members.extend(self.without_hidden_overloads(self.members_by_name(ty, name, access)));
        }
        if access == Access::Static {
            let is_abstract = ty.id().is_none_or(|id| model.index.ty(id).modifiers.contains(Modifiers::ABSTRACT));
            if !is_abstract {
                members.extend(self.declared_in(ty, ty, Wanted::named(".ctor")));
            }
        } else if let LookupResult::Methods(indexers) =
            self.lookup(ty, Wanted { is_through_instance: true, ..Wanted::named("this[]") })
        {
            members.extend(self.without_hidden_overloads(indexers));
        }
        members.sort_by_key(|member| lineage.get_index_of(&member.id.owner));
        members.into_iter().map(Usable::own).collect()
    }

    /// Lookup keeps a method that a `new` one hides, and leaves it to overload resolution to prefer the nearer.
    fn without_hidden_overloads(&self, overloads: Vec<Method>) -> Vec<Method> {
        let hides = |nearer: &Method, method: &Method| {
            self.is_above(method.id.owner, nearer.id.owner)
                && self.model.have_same_parameters((nearer.id, &nearer.owner), (method.id, &method.owner))
        };
        overloads.iter().filter(|method| !overloads.iter().any(|nearer| hides(nearer, method))).cloned().collect()
    }

    /// Those that surely take the receiver, in any namespace, in no order.
    pub fn usable_extensions(&mut self, ty: &Ty, access: Access) -> Vec<Usable> {
        let model = self.model;
        let receiver = if access == Access::Static { Receiver::Type(ty.clone()) } else { Receiver::Value(ty.clone()) };
        let mut usable = Vec::new();
        for &class in model.index.static_classes.values().flatten() {
            if !model.index.sees_type(self.assembly(), class) || !model.is_type_accessible(self.scope, class) {
                continue;
            }
            let names: IndexSet<Name> = model.members_of(class).map(|member| model.member_name(member)).collect();
            for name in names {
                for method in self.extensions_in([class].into_iter(), Wanted::written(name, &[])) {
                    if self.extends(method.id, &receiver)
                        && self.can_be_written_after_dot(method.id)
                        && let Some(type_arguments) = self.fixed_by_receiver(&method, ty)
                    {
                        usable.push(Usable { type_arguments, is_extension: true, ..Usable::own(method) });
                    }
                }
            }
        }
        usable
    }

    /// Before C# 14, only the instance methods of a block can be called, since they are compiled as classic extensions.
    fn can_be_written_after_dot(&self, member: MemberId) -> bool {
        let decl = self.model.member_decl(member);
        let is_classic = decl.extension.is_none() || decl.kind == MemberKind::Method && !decl.is(Modifiers::STATIC);
        !is_operator(decl.kind) && (is_classic || self.language_version >= 14)
    }

    /// The type arguments that the receiver alone gives an extension. `None` unless it surely fits.
    fn fixed_by_receiver(&mut self, extension: &Method, ty: &Ty) -> Option<Vec<Ty>> {
        let callable = self.callable(extension.id, &extension.owner, true);
        let formal = callable.parameters.first()?.ty.clone();
        let receiver = Argument::receiver(ty);
        let mut formals = vec![formal.clone()];
        let mut arguments = vec![receiver.clone()];
        // An argument of unknown type leaves each other type parameter unknown, where inference would fail.
        for variable in (0..callable.type_parameters.len()).map(Ty::Variable) {
            if !formal.mentions(&|part| *part == variable) {
                formals.push(variable);
                arguments.push(Value::of(Ty::Unknown).into());
            }
        }
        let inferred = self.infer(callable.type_parameters.len(), &formals, &arguments)?;
        if self.argument_fits(&receiver, &filled(&formal, &inferred)) != Fit::Yes {
            return None;
        }
        // Overload resolution leaves this constraint to a later check.
        let mut pairs = callable.type_parameters.iter().zip(&inferred);
        if pairs.any(|(own, given)| self.constraints(own).is_unmanaged && self.is_unmanaged(given) == Fit::No) {
            return None;
        }
        match self.satisfies(&callable, &inferred) {
            Fit::Yes => Some(inferred),
            // With all of the receiver known, only the further arguments leave it open.
            Fit::Maybe if !ty.mentions(&|part| self.is_incomplete(part)) => Some(inferred),
            Fit::Maybe | Fit::No => None,
        }
    }

    /// Whether the extensions of a class are in scope here.
    pub fn has_imported(&self, class: TypeId) -> bool {
        self.open_namespaces().contains(&self.model.index.ty(class).namespace)
            || self.static_imports().any(|ty| ty.id() == Some(class))
    }
}
