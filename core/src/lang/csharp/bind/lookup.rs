//! Member lookup (C# specification 12.5), accessibility (7.5) and the search for extension members (12.8.10.3).

use super::Binder;
use crate::base::Name;
use crate::decl::{Access, MemberKind, Modifiers, Primitive, TypeKind};
use crate::model::index::TypeId;
use crate::model::{MemberId, Role, Ty};

/// A member as seen through the type that it was found in.
#[derive(Clone)]
pub struct Method {
    pub id: MemberId,
    pub owner: Ty,
    /// An override counts as declared where the member that it overrides first was.
    pub level: TypeId,
}

pub enum Found {
    Nothing,
    /// A field, a property, an event or an enum member.
    Value(Method),
    Type(Ty),
    /// Or indexers, operators or constructors.
    Methods(Vec<Method>),
}

#[derive(Clone, Copy)]
pub struct Wanted<'t> {
    pub name: Name,
    pub type_arguments: &'t [Ty],
    /// Then members that cannot be called are passed over.
    pub is_invoked: bool,
    /// The receiver is an instance other than `this` or `base`, which restricts protected access.
    pub is_through_instance: bool,
}

impl Wanted<'_> {
    pub fn named(name: &str) -> Wanted<'static> {
        Wanted { name: Name::new(name), type_arguments: &[], is_invoked: false, is_through_instance: false }
    }
}

impl Binder<'_> {
    pub(super) fn is_accessible(&self, member: MemberId, through: Option<&Ty>) -> bool {
        let (model, access) = (self.model, self.model.member_access(member));
        let around = || self.scope.ty.into_iter().flat_map(|ty| model.index.enclosing(ty));
        let is_inside = || around().any(|ty| ty == member.owner);
        let is_friend = || model.sees_internals(model.assembly_of(self.scope), model.index.ty(member.owner).assembly);
        let is_derived = || {
            let receivers = through.filter(|_| !model.is_static(member)).map(|ty| self.foundations(ty));
            let is_own_kind = |ty| {
                receivers.as_ref().is_none_or(|types| {
                    types.iter().filter_map(Ty::id).any(|id| id == ty || model.derives_from(id, ty))
                })
            };
            is_inside() || around().any(|ty| model.derives_from(ty, member.owner) && is_own_kind(ty))
        };
        match access {
            _ if self.ignores_access => true,
            Access::Public => true,
            Access::Private => is_inside(),
            Access::Internal => is_friend(),
            Access::Protected => is_derived(),
            Access::ProtectedInternal => is_friend() || is_derived(),
            Access::PrivateProtected => is_friend() && is_derived(),
        }
    }

    fn is_viable(&self, member: MemberId, owner: &Ty, receiver: &Ty, wanted: Wanted) -> bool {
        let (model, decl) = (self.model, self.model.member_decl(member));
        let arity = wanted.type_arguments.len();
        let is_invocable = || {
            let ty = model.signature(member).ty.seen_through(owner);
            ty.is_opaque()
                || matches!(ty, Ty::Dynamic | Ty::FunctionPointer(_))
                || self.kind_of(&ty) == Some(TypeKind::Delegate)
        };
        decl.explicit_interface.is_none()
            && (arity == 0 || arity == decl.all_type_parameters().count())
            && (!wanted.is_invoked || !is_value(decl.kind) || is_invocable())
            && !(decl.kind == MemberKind::Constructor && decl.is(Modifiers::STATIC))
            && self.is_accessible(member, wanted.is_through_instance.then_some(receiver))
            && model.canonical(member) == member
    }

    /// Those that one type declares, without what the compiler would supply only in their absence.
    pub(super) fn declared_in(&self, owner: &Ty, receiver: &Ty, wanted: Wanted) -> Vec<Method> {
        let (model, mut found) = (self.model, Vec::<Method>::new());
        for id in owner.id().into_iter().flat_map(|id| model.members_named(id, wanted.name)) {
            let is_replaced =
                || found.iter().any(|other| model.signature(other.id).parameters == model.signature(id).parameters);
            if self.is_viable(id, owner, receiver, wanted) && !(model.role(id) == Some(Role::Implicit) && is_replaced())
            {
                found.push(Method { id, owner: owner.clone(), level: id.owner });
            }
        }
        found
    }

    pub(super) fn lookup(&self, ty: &Ty, wanted: Wanted) -> Found {
        let model = self.model;
        let (mut hits, mut overridden, mut searched) = (Vec::<Method>::new(), Vec::new(), Vec::new());
        'search: for foundation in self.foundations(ty) {
            let Some(id) = foundation.id() else { continue };
            let ancestry = model.ancestry(id);
            let interfaces = ancestry.interfaces.iter().filter(|_| model.index.ty(id).kind == TypeKind::Interface);
            for (position, ancestor) in
                std::iter::once(&foundation).chain(interfaces).chain(&ancestry.classes).enumerate()
            {
                let Some(id) = ancestor.id() else { continue };
                let has_nested = !wanted.is_invoked && !model.index.nested_types(id, wanted.name).is_empty();
                if !has_nested && model.members_named(id, wanted.name).next().is_none() {
                    continue;
                }
                let owner = if position == 0 { foundation.clone() } else { ancestor.seen_through(&foundation) };
                if searched.contains(&owner) {
                    continue;
                }
                if let Some(nested) = (has_nested && hits.is_empty())
                    .then(|| model.nested_type(self.scope, &owner, wanted.name, wanted.type_arguments))
                    .flatten()
                {
                    return Found::Type(nested);
                }
                let mut declared = self.declared_in(&owner, ty, wanted);
                declared.retain(|method| !overridden.contains(&method.id));
                for method in &mut declared {
                    overridden.extend(model.override_chain(method.id).inspect(|above| method.level = above.owner));
                }
                let hides_the_rest = model.index.ty(id).kind != TypeKind::Interface
                    && declared.iter().any(|m| is_value(model.member_kind(m.id)));
                hits.extend(declared);
                searched.push(owner);
                if hides_the_rest {
                    break 'search;
                }
            }
        }
        // A member hides those of another kind above it; one that is no method hides everything.
        let is_hidden = |hit: &Method| {
            let differs = |other: &Method| is_value(model.member_kind(other.id)) || is_value(model.member_kind(hit.id));
            hits.iter().any(|other| {
                other.id.owner != hit.id.owner && differs(other) && model.derives_from(other.id.owner, hit.id.owner)
            })
        };
        let (values, methods): (Vec<_>, Vec<_>) =
            hits.iter().filter(|hit| !is_hidden(hit)).cloned().partition(|hit| is_value(model.member_kind(hit.id)));
        match values.into_iter().next() {
            _ if !methods.is_empty() => Found::Methods(methods),
            Some(value) => Found::Value(value),
            None => Found::Nothing,
        }
    }

    /// Whether `level` is hidden by an applicable method of `other`.
    pub(super) fn is_above(&self, level: TypeId, other: TypeId) -> bool {
        level != other && (self.model.derives_from(other, level) || self.is(&Ty::plain(level), Primitive::Object))
    }

    /// The extension members of a name, one set for each scope that has any, innermost first.
    pub(super) fn extensions(&self, wanted: Wanted) -> Vec<Vec<Method>> {
        let model = self.model;
        let own = model.index.assembly(model.assembly_of(self.scope));
        let in_namespace = |namespace| {
            let classes = model.extenders(namespace, wanted.name).iter().copied();
            classes.filter(|&class| {
                own.sees[model.index.ty(class).assembly.index()] && model.is_type_accessible(self.scope, class)
            })
        };
        let members_of = |classes: &mut dyn Iterator<Item = TypeId>| {
            let mut members: Vec<Method> = Vec::new();
            for member in classes.map(Ty::plain).flat_map(|class| self.declared_in(&class, &class, wanted)) {
                let decl = model.member_decl(member.id);
                let extends = decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this);
                members.extend(
                    Some(member).filter(|member| extends && !members.iter().any(|other| other.id == member.id)),
                );
            }
            members
        };
        let mut scopes = Vec::new();
        for (level, namespace) in model.levels(self.scope) {
            scopes.push(members_of(&mut in_namespace(namespace)));
            let imports = model.imports(self.scope.document, level);
            let imported = imports.namespaces.iter().flat_map(|&(namespace, _)| in_namespace(namespace));
            scopes.push(members_of(&mut imported.chain(imports.statics.iter().filter_map(Ty::id))));
        }
        scopes.retain(|members| !members.is_empty());
        scopes
    }
}

fn is_value(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::EnumMember | MemberKind::Field | MemberKind::Property | MemberKind::Event)
}
