//! Overriding (C# specification 15.6.5) and interface mapping (18.6.5).

use indexmap::IndexSet;

use super::{MemberId, Model, Role, Symbol, Ty};
use crate::decl::{Access, MemberDecl, Modifiers, Passing, Primitive, TypeKind};
use crate::model::index::TypeId;

const OVERRIDABLE: Modifiers = Modifiers::VIRTUAL.union(Modifiers::ABSTRACT).union(Modifiers::OVERRIDE);

/// How well two types agree. A missing type is known only by its name, so agreement can be merely possible.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    No,
    Possible,
    Same,
}

impl Model {
    fn compare(&self, a: &Ty, b: &Ty) -> Match {
        let all = |a: &[Ty], b: &[Ty]| match a.len() == b.len() {
            true => a.iter().zip(b).map(|(a, b)| self.compare(a, b)).min().unwrap_or(Match::Same),
            false => Match::No,
        };
        match (a, b) {
            (Ty::Named(x, a), Ty::Named(y, b)) if x == y => all(a, b),
            // One project sees a polyfill's source where another sees the class library.
            (Ty::Named(x, a), Ty::Named(y, b)) => {
                let identity =
                    |id: &TypeId| Some(self.index.ty(*id)).map(|entry| (entry.namespace, entry.name, entry.parent));
                if identity(x) == identity(y) { all(a, b).min(Match::Possible) } else { Match::No }
            }
            (Ty::Missing(x, a), Ty::Missing(y, b)) if x == y => all(a, b),
            (Ty::FunctionPointer(a), Ty::FunctionPointer(b)) | (Ty::Tuple(a, _), Ty::Tuple(b, _)) => all(a, b),
            (Ty::MethodParameter(_, a), Ty::MethodParameter(_, b)) if a == b => Match::Same,
            (Ty::Dynamic, other) | (other, Ty::Dynamic) if self.primitive_of(other) == Some(Primitive::Object) => {
                Match::Same
            }
            (Ty::Array(a, x), Ty::Array(b, y)) if x == y => self.compare(a, b),
            (Ty::Pointer(a), Ty::Pointer(b)) | (Ty::MaybeNullable(a), Ty::MaybeNullable(b)) => self.compare(a, b),
            (Ty::MaybeNullable(inner), other) | (other, Ty::MaybeNullable(inner)) => {
                self.compare(inner, other).min(Match::Possible)
            }
            // One project has the package that another lacks.
            (Ty::Named(id, a), Ty::Missing(name, b)) | (Ty::Missing(name, b), Ty::Named(id, a))
                if self.index.ty(*id).name == *name =>
            {
                all(a, b).min(Match::Possible)
            }
            _ if a == b => Match::Same,
            // A language may leave types to be inferred.
            (Ty::Unknown, _) | (_, Ty::Unknown) => Match::Possible,
            _ => Match::No,
        }
    }

    /// The member of `owner` with the signature that `wanted` has in `wanted_owner`.
    pub(super) fn find_matching(
        &self,
        owner: &Ty,
        wanted: MemberId,
        wanted_owner: &Ty,
        accepts: impl Fn(MemberId, &MemberDecl) -> bool,
    ) -> Option<MemberId> {
        let wanted_decl = self.member_decl(wanted);
        let shape = |decl: &MemberDecl| {
            (
                decl.kind,
                decl.type_parameters.len(),
                decl.parameters.len(),
                decl.is(Modifiers::STATIC | Modifiers::CHECKED),
            )
        };
        let by_reference = |passing| if passing == Passing::RefReadonly { Passing::In } else { passing };
        let agreement = |candidate: MemberId| {
            let decl = self.member_decl(candidate);
            if shape(decl) != shape(wanted_decl) || !accepts(candidate, decl) {
                return Match::No;
            }
            let pairs = self.signature(candidate).parameters.iter().zip(&self.signature(wanted).parameters);
            let parameters = pairs.map(|((x, a), (y, b))| match by_reference(*x) == by_reference(*y) {
                true => self.compare(&a.seen_through(owner), &b.seen_through(wanted_owner)),
                false => Match::No,
            });
            parameters.min().unwrap_or(Match::Same)
        };
        let ignores_case = wanted_decl.is(Modifiers::OVERRIDE | Modifiers::PARTIAL) && self.ignores_case(wanted.owner);
        let namesakes = self.members_called(owner.id()?, wanted_decl.name, ignores_case);
        let candidates = namesakes.into_iter().map(|candidate| (agreement(candidate), candidate));
        candidates
            .filter(|(agreement, _)| *agreement != Match::No)
            .min_by_key(|&(agreement, _)| std::cmp::Reverse(agreement))
            .map(|(_, id)| id)
    }

    /// Whether two methods take the same parameters, as seen through the types that have them.
    pub fn have_same_parameters(&self, (a, of_a): (MemberId, &Ty), (b, of_b): (MemberId, &Ty)) -> bool {
        let (these, those) = (&self.signature(a).parameters, &self.signature(b).parameters);
        let arity = |id| self.member_decl(id).all_type_parameters().count();
        let agree = |((x, a), (y, b)): (&(Passing, Ty), &(Passing, Ty))| {
            (*x == Passing::Value) == (*y == Passing::Value)
                && self.compare(&a.seen_through(of_a), &b.seen_through(of_b)) != Match::No
        };
        (arity(a), these.len()) == (arity(b), those.len()) && these.iter().zip(those).all(agree)
    }

    /// The member that this one directly overrides.
    pub fn overridden(&self, member: MemberId) -> Option<MemberId> {
        if self.role(member) == Some(Role::Positional) {
            return self.inherited_property(member).filter(|&base| self.member_decl(base).is(Modifiers::ABSTRACT));
        }
        if !self.member_decl(member).is(Modifiers::OVERRIDE) {
            return None;
        }
        *self.signature(member).overridden.get_or_init(|| {
            let owner = self.self_type(member.owner);
            let user = self.index.ty(member.owner).assembly;
            let is_inherited =
                |id, _: &MemberDecl| self.member_access(id) != Access::Private && self.exists_for(user, id);
            let nearest = self
                .ancestry(member.owner)
                .classes
                .iter()
                .find_map(|base| self.find_matching(base, member, &owner, is_inherited))?;
            let is_virtual = self.member_decl_for(user, nearest).is(OVERRIDABLE) || self.overridden(nearest).is_some();
            is_virtual.then_some(nearest)
        })
    }

    fn is_virtual(&self, member: MemberId) -> bool {
        self.member_decl(member).is(OVERRIDABLE) || self.overridden(member).is_some()
    }

    /// What it overrides, what that overrides, and so on.
    pub fn override_chain(&self, member: MemberId) -> impl Iterator<Item = MemberId> {
        std::iter::successors(self.overridden(member), |&above| self.overridden(above))
            .take(self.ancestry(member.owner).classes.len())
    }

    pub fn explicitly_implemented(&self, member: MemberId) -> Option<MemberId> {
        let interface = self.signature(member).explicit_interface.as_ref()?;
        let user = self.index.ty(member.owner).assembly;
        let is_declared = |id, decl: &MemberDecl| decl.explicit_interface.is_none() && self.exists_for(user, id);
        let find = |interface: &Ty| self.find_matching(interface, member, &self.self_type(member.owner), is_declared);
        find(interface).or_else(|| self.also_implemented(member, interface).iter().find_map(find))
    }

    /// In some languages, what stands under an interface's name may implement those that it inherits too.
    fn also_implemented(&self, member: MemberId, named: &Ty) -> Vec<Ty> {
        let language = self.language_of(Symbol::Member(member));
        if self.role(member).is_none() && language.is_some_and(|it| it.implements_inherited_interfaces) {
            return self.listed_interfaces(named);
        }
        Vec::new()
    }

    /// The interface members that it implements, for its own type or for one that inherits it.
    pub fn implemented(&self, member: MemberId) -> Vec<MemberId> {
        let (name, mut found) = (self.member_name(member), IndexSet::new());
        found.extend(self.named_implementations(member).into_iter().flatten().map(|(id, _)| id));
        let heirs =
            if self.member_access(member) == Access::Public { self.descendants(member.owner) } else { Vec::new() };
        for ty in std::iter::once(member.owner).chain(heirs).map(|id| self.self_type(id)) {
            let user = self.own_user(&ty);
            for interface in self.listed_interfaces(&ty) {
                let namesakes = interface.id().into_iter().flat_map(|id| self.members_named_for(user, id, name));
                let open = namesakes
                    .filter(|&wanted| wanted != member && self.member_decl(wanted).explicit_interface.is_none());
                found.extend(open.filter(|&wanted| self.implementation(&ty, &interface, wanted) == Some(member)));
            }
        }
        found.into_iter().collect()
    }

    fn named_implementations(&self, member: MemberId) -> Option<Vec<(MemberId, Ty)>> {
        self.frontend_of_type(member.owner)?.named_implementations(self, member)
    }

    /// What implements `member` of `interface` for `ty`, which lists that interface.
    pub fn implementation(&self, ty: &Ty, interface: &Ty, member: MemberId) -> Option<MemberId> {
        let names_implementations = |owner: &Ty| {
            let first = owner.id().and_then(|id| self.member_ids(id).next());
            first.is_some_and(|first| self.named_implementations(first).is_some())
        };
        let explicit = |owner: &Ty| {
            if names_implementations(owner) {
                let is_it = |(id, named): &(MemberId, Ty)| {
                    *id == member && self.compare(&named.seen_through(owner), interface) != Match::No
                };
                let mut members = self.members_of(owner.id()?);
                return members.find(|&it| self.named_implementations(it).iter().flatten().any(is_it));
            }
            self.find_matching(owner, member, interface, |candidate, _| {
                let named = self.signature(candidate).explicit_interface.as_ref();
                let is_it = |named: &Ty| self.compare(&named.seen_through(owner), interface) != Match::No;
                named.is_some_and(|named| is_it(named) || self.also_implemented(candidate, named).iter().any(is_it))
            })
        };
        if self.index.ty(ty.id()?).kind == TypeKind::Interface {
            return explicit(ty);
        }
        let returns = self.signature(member).ty.seen_through(interface);
        let is_explicit_only = names_implementations(ty);
        let implicit = |owner: &Ty| {
            self.find_matching(owner, member, interface, |candidate, decl| {
                let is_as_visible =
                    decl.is(Modifiers::PUBLIC) && decl.explicit_interface.is_none() && !is_explicit_only;
                is_as_visible && self.compare(&self.signature(candidate).ty.seen_through(owner), &returns) != Match::No
            })
        };
        // The members of `object` and `ValueType` count too.
        let bases = self.ancestry(ty.id()?).classes.iter().map(|base| base.seen_through(ty));
        std::iter::once(ty.clone()).chain(bases).find_map(|owner| explicit(&owner).or_else(|| implicit(&owner)))
    }

    /// The members that directly override or implement this one, in order.
    pub fn overriders(&self, member: MemberId) -> Vec<MemberId> {
        let decl = self.member_decl(member);
        let is_virtual = self.is_virtual(member);
        let mut found = IndexSet::new();
        if self.index.ty(member.owner).kind == TypeKind::Interface {
            let is_fixed = decl.is(Modifiers::STATIC | Modifiers::SEALED | Modifiers::PRIVATE)
                || decl.explicit_interface.is_some();
            for id in if is_virtual || !is_fixed { self.descendants(member.owner) } else { Vec::new() } {
                let ty = self.self_type(id);
                let instances =
                    self.listed_interfaces(&ty).into_iter().filter(|interface| interface.id() == Some(member.owner));
                found.extend(instances.filter_map(|interface| self.implementation(&ty, &interface, member)));
            }
        } else if is_virtual {
            let heirs = self.descendants(member.owner).into_iter();
            let namesakes = heirs.flat_map(|id| self.members_called(id, decl.name, self.ignores_case(id)));
            found.extend(namesakes.filter(|&candidate| self.overridden(candidate) == Some(member)));
        }
        found.retain(|&id| self.role(id) != Some(Role::Implicit));
        found.sort_unstable();
        found.into_iter().collect()
    }
}
