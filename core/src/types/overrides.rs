//! Overriding (C# specification 15.6.5) and interface mapping (18.6.5).

use indexmap::IndexSet;

use super::{MemberId, Model, Ty};
use crate::decl::{Access, MemberDecl, Modifiers, Passing, TypeKind};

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
            (Ty::Missing(x, a), Ty::Missing(y, b)) if x == y => all(a, b),
            (Ty::FunctionPointer(a), Ty::FunctionPointer(b)) => all(a, b),
            (Ty::Array(a, x), Ty::Array(b, y)) if x == y => self.compare(a, b),
            (Ty::Pointer(a), Ty::Pointer(b)) | (Ty::MaybeNullable(a), Ty::MaybeNullable(b)) => self.compare(a, b),
            (Ty::MaybeNullable(inner), other) | (other, Ty::MaybeNullable(inner)) => match other {
                Ty::Missing(name, arguments) if *name == "Nullable" => all(std::slice::from_ref(inner), arguments),
                _ => self.compare(inner, other).min(Match::Possible),
            },
            // One project sees a polyfill's source where another sees the class library.
            (Ty::Named(id, a), Ty::Missing(name, b)) | (Ty::Missing(name, b), Ty::Named(id, a))
                if self.index.ty(*id).name == *name =>
            {
                all(a, b).min(Match::Possible)
            }
            _ if a == b => Match::Same,
            _ => Match::No,
        }
    }

    /// The member of `owner` with the signature that `wanted` has in `wanted_owner`.
    fn find_matching(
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
        let candidates =
            self.members_named(owner.id()?, wanted_decl.name).map(|candidate| (agreement(candidate), candidate));
        candidates
            .filter(|(agreement, _)| *agreement != Match::No)
            .min_by_key(|&(agreement, _)| std::cmp::Reverse(agreement))
            .map(|(_, id)| id)
    }

    /// The member that this one directly overrides.
    pub fn overridden(&self, member: MemberId) -> Option<MemberId> {
        if !self.member_decl(member).is(Modifiers::OVERRIDE) {
            return None;
        }
        let owner = self.self_type(member.owner);
        let is_inherited =
            |_, decl: &MemberDecl| decl.modifiers.flags.access().is_some_and(|access| access != Access::Private);
        let nearest =
            self.base_classes(&owner).iter().find_map(|base| self.find_matching(base, member, &owner, is_inherited))?;
        self.member_decl(nearest).is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE).then_some(nearest)
    }

    /// What implements `member` of `interface` for `ty`, which lists that interface.
    fn implementation(&self, ty: &Ty, interface: &Ty, member: MemberId) -> Option<MemberId> {
        let explicit = |owner: &Ty| {
            self.find_matching(owner, member, interface, |candidate, _| {
                let named = self.signature(candidate).explicit_interface.as_ref();
                named.is_some_and(|named| self.compare(&named.seen_through(owner), interface) != Match::No)
            })
        };
        if self.index.ty(ty.id()?).kind == TypeKind::Interface {
            return explicit(ty);
        }
        let returns = self.signature(member).ty.seen_through(interface);
        let implicit = |owner: &Ty| {
            self.find_matching(owner, member, interface, |candidate, decl| {
                let is_as_visible = decl.is(Modifiers::PUBLIC) && decl.explicit_interface.is_none();
                is_as_visible && self.compare(&self.signature(candidate).ty.seen_through(owner), &returns) != Match::No
            })
        };
        std::iter::once(ty).chain(&self.base_classes(ty)).find_map(|owner| explicit(owner).or_else(|| implicit(owner)))
    }

    /// The members that directly override or implement this one, in order.
    pub fn overriders(&self, member: MemberId) -> Vec<MemberId> {
        let decl = self.member_decl(member);
        let is_virtual = decl.is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE);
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
            let namesakes = self.descendants(member.owner).into_iter().flat_map(|id| self.members_named(id, decl.name));
            found.extend(namesakes.filter(|&candidate| self.overridden(candidate) == Some(member)));
        }
        found.sort_unstable();
        found.into_iter().collect()
    }
}
