//! What an implementation must keep of its interface's member (C# specification 18.6). The binder reports one that is
//! missing.

use super::Declared;
use crate::decl::{Access, MemberDecl, MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::syntax::ast;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::ExplicitInterface;
use crate::model::tree::{Node, Role};
use crate::model::{Constraints, Known, MemberId, Ty};

impl<'a> Rules<'a> {
    pub(super) fn explicit_implementation(&mut self, member: Declared<'a>) {
        let model = self.model;
        let Some(interface) = model.signature(member.id).explicit_interface.as_ref().filter(|it| !it.is_opaque())
        else {
            return;
        };
        let written = member.node.child_of_kind(ExplicitInterface).map_or(member.name, Node::first);
        let ancestry = self.types.ancestry(member.id.owner);
        let own = self.own_type();
        if self.types.kind_of(interface) != Some(TypeKind::Interface) {
            self.found.errors.retain(|error| error.id != "CS0539");
            return self.error(written, "CS0538", "{} is no interface");
        }
        let is_listed = model.listed_interfaces(&own).iter().any(|it| self.types.same(it, interface) != Fit::No);
        if !is_listed && !ancestry.is_incomplete || interface.mentions(&|ty| *ty == Ty::Dynamic) {
            return self.error_about(written, "CS0540", "{type} does not list {} among its interfaces", &own);
        }
        let Some(wanted) = model
            .explicitly_implemented(member.id)
            .filter(|&it| self.types.has_known_signature(it) && self.types.has_known_signature(member.id))
        else {
            return;
        };
        let open = |ty: &Ty| super::as_seen_by(ty, member.id, interface);
        let decl = model.member_decl(wanted);
        if !is_implementable(decl) {
            return self.error(member.name, "CS0539", "the interface's {} is not virtual, so nothing implements it");
        }
        let is_twin = |other| {
            // A checked operator always has its plain twin.
            other != wanted
                && decl.kind == MemberKind::Method
                && model.have_same_parameters((other, interface), (wanted, interface))
        };
        if !interface.parts().is_empty() && model.members_named(wanted.owner, decl.name).any(is_twin) {
            self.found.errors.retain(|error| error.id != "CS0111");
            return self.doubt(member.name, "two members that type arguments make alike");
        }
        let has_params = |decl: &MemberDecl| decl.parameters.last().is_some_and(|it| it.is_params);
        let result = open(&model.signature(wanted).ty);
        if self.types.same(&model.signature(member.id).ty, &result) == Fit::No || decl.passing != member.decl.passing {
            let id = if decl.kind == MemberKind::Method { "CS9334" } else { "CS9333" };
            return self.error_about(
                member.name,
                id,
                "{} must have the type that its interface gives it, {type}",
                &result,
            );
        }
        if has_params(member.decl) && !has_params(decl) {
            self.error(member.name, "CS0466", "{} has params, and its interface's member has not");
        }
        self.tuple_names(member.name.start(), member.id, wanted, &open, "CS8141");
        self.keeps_scoped(member.name.start(), member.id, wanted);
        for (is_getter, keyword) in [(true, "get"), (false, "set")] {
            match (self.accessor_of(member.id, is_getter), self.accessor_of(wanted, is_getter)) {
                (Some(_), None) => {
                    let accessor = member.accessors().find(|it| (it.part(Role::Name).name() == "get") == is_getter);
                    self.error_at(
                        accessor.map_or(member.name.start(), Node::start),
                        "CS0550",
                        &format!("the interface's property has no {keyword}"),
                    );
                }
                (None, Some((_, Access::Public))) => {
                    self.error(member.name, "CS0551", &format!("{{}} lacks its {keyword}"))
                }
                (Some((own, _)), Some((other, _))) if own != other => {
                    self.error(member.name, "CS8854", "{} must use init just as its interface does")
                }
                _ => {}
            }
        }
    }

    pub(super) fn implemented_interfaces(&mut self, id: TypeId, name: Node) {
        let model = self.model;
        let own = self.own_type();
        let user = model.assembly_of(self.scope);
        if self.types.ancestry(id).is_incomplete {
            return;
        }
        let listed = model.listed_interfaces(&own);
        let is_ref_struct = self.types.is_ref_struct(&own);
        let is_explicit = |it: MemberId| model.member_decl(it).explicit_interface.is_some();
        let has_defaults = listed
            .iter()
            .any(|it| self.types.is_from_source(it) && it.id().is_some_and(|id| model.members_of(id).any(is_explicit)));
        for (position, interface) in listed.iter().enumerate() {
            let earlier = || listed[..position].iter().filter(|other| other.id() == interface.id());
            if earlier()
                .any(|other| self.types.same(other, interface) == Fit::Yes && other.differs_in_element_names(interface))
            {
                self.doubt(name, "the names in the tuples of several bases");
            } else if earlier().any(|other| may_unify(other, interface)) {
                self.error(
                    name,
                    "CS0695",
                    &format!("{{}} implements {} twice for some type arguments", model.last_name(interface)),
                );
            }
            let Some(owner) = interface.id().filter(|_| model.index.ty(id).kind != TypeKind::Interface) else {
                continue;
            };
            for wanted in model.members_of(owner).filter(|&it| model.exists_for(user, it)) {
                let decl = model.member_decl(wanted);
                let is_static_abstract = decl.modifiers.flags.contains(Modifiers::STATIC | Modifiers::ABSTRACT);
                if (is_static_abstract || has_defaults || is_ref_struct)
                    && model.implementation(&own, interface, wanted).is_none()
                {
                    self.left_to_interfaces(name, wanted, interface);
                }
                let is_implicit = |&it: &MemberId| {
                    // The signature of a generic base would need translating.
                    let entry = model.index.ty(it.owner);
                    let is_plain_base = entry.in_library.is_none() && entry.arity + entry.outer_arity == 0;
                    model.member_decl(it).explicit_interface.is_none() && (it.owner == id || is_plain_base)
                };
                let may_differ = !decl.accessors.is_empty()
                    || !decl.type_parameters.is_empty()
                    || decl.passing != Passing::Value
                    || decl.parameters.iter().any(|it| it.is_scoped)
                    || interface.has_element_names()
                    || decl.kind == MemberKind::Method && model.index.ty(owner).in_library.is_none();
                if may_differ && let Some(found) = model.implementation(&own, interface, wanted).filter(is_implicit) {
                    self.implicit_implementation(name, found, wanted, interface);
                }
            }
        }
    }

    /// For a member that the type does not implement itself, so that the most specific interface must (18.6.9).
    fn left_to_interfaces(&mut self, name: Node, wanted: MemberId, interface: &Ty) {
        let model = self.model;
        let own = self.own_type();
        let decl = model.member_decl(wanted);
        let Some(id) = own.id().filter(|&id| is_implementable(decl) && self.types.can_compare(id, wanted)) else {
            return;
        };
        let interfaces = &self.types.ancestry(id).interfaces;
        let all = Vec::from_iter(interfaces.iter().filter_map(|it| model.implementation(it, interface, wanted)));
        let is_replaced = |it: &MemberId| {
            all.iter().any(|other| other.owner != it.owner && model.derives_from(other.owner, it.owner))
        };
        let most_specific = Vec::from_iter(all.iter().filter(|it| !is_replaced(it)));
        let shown = self.types.show_member(wanted);
        // An assembly does not show explicit implementations.
        let hides_implementation = |it: &Ty| {
            !self.types.is_from_source(it)
                && it.id().is_some_and(|id| id != wanted.owner && model.derives_from(id, wanted.owner))
        };
        let may_be_hidden = self.types.ancestry(id).classes.iter().chain(interfaces).any(hides_implementation);
        let (error, message) = match most_specific[..] {
            _ if may_be_hidden && decl.is(Modifiers::STATIC) => {
                return self.doubt(name, "a static member that an interface may implement");
            }
            _ if may_be_hidden => return,
            [_, _, ..] => {
                ("CS8705", format!("several interfaces of {{}} implement {shown}, and none is the most specific"))
            }
            [&only] if model.member_decl(only).is(Modifiers::ABSTRACT) => {
                ("CS0535", format!("{{}} does not implement {shown}"))
            }
            _ if self.types.is_ref_struct(&own) && !decl.is(Modifiers::STATIC) && !self.types.is_left_open(wanted) => {
                ("CS9245", format!("{{}} is a ref struct, so it must implement {shown} itself"))
            }
            _ => return,
        };
        self.error(name, error, &message);
    }

    fn implicit_implementation(&mut self, name: Node, found: MemberId, wanted: MemberId, interface: &Ty) {
        let model = self.model;
        if !self.types.has_known_signature(found) || !self.types.has_known_signature(wanted) {
            return;
        }
        let shown = self.types.show_member(wanted);
        let listed_at = ast::bases(self.body.tree.root().first())
            .types
            .into_iter()
            .find(|&it| self.resolve(it) == *interface)
            .unwrap_or(name);
        let own_at = model
            .member_place(found)
            .filter(|it| it.part.document == self.scope.document)
            .map_or(name.start(), |it| it.name_at);
        if model.member_decl(found).passing != model.member_decl(wanted).passing {
            return self.error(
                listed_at,
                "CS8152",
                &format!("what implements {shown} must return by reference just as it does"),
            );
        }
        for is_getter in [true, false] {
            let inherited = std::iter::once(found)
                .chain(model.override_chain(found))
                .find_map(|it| self.accessor_of(it, is_getter));
            match (inherited, self.accessor_of(wanted, is_getter)) {
                (_, None) => {}
                // A base class may have the other accessor, and the interface a body for it.
                (None, _) if self.types.is_left_open(wanted) && model.bases(found.owner).class.is_none() => {
                    self.error(listed_at, "CS0535", &format!("an accessor of {shown} is not implemented"))
                }
                (None, _) => self.doubt(name, "a property that is implemented in halves"),
                (Some((_, access)), Some((_, Access::Public))) if access != Access::Public => {
                    self.error(listed_at, "CS0277", &format!("an accessor that implements {shown} is not public"))
                }
                (Some((own, _)), Some((other, _))) if own != other => {
                    self.error(listed_at, "CS8854", &format!("what implements {shown} must use init just as it does"))
                }
                _ => {}
            }
        }
        self.keeps_scoped(own_at, found, wanted);
        let open = |ty: &Ty| super::as_seen_by(ty, found, interface);
        self.tuple_names(own_at, found, wanted, &open, "CS8141");
        for position in 0..model.member_decl(found).type_parameters.len() {
            if !self.have_same_constraints(
                &Ty::MethodParameter(found, position),
                &Ty::MethodParameter(wanted, position),
                &open,
            ) {
                self.error_at(own_at, "CS0425", &format!("the constraints here must be those of {shown}"));
            }
        }
    }

    /// `open` gives a type of the other declaration in the terms of this one.
    pub(super) fn have_same_constraints(&self, own: &Ty, other: &Ty, open: &dyn Fn(&Ty) -> Ty) -> bool {
        let (own, other) = (self.model.constraints(own), self.model.constraints(other));
        let others = Vec::from_iter(other.types.iter().map(open));
        let is_implied =
            |ty: &Ty| self.is(ty, Primitive::Object) || own.is_struct && self.model.is_known(ty, Known::ValueType);
        let covers = |these: &[Ty], those: &[Ty]| {
            those.iter().all(|that| is_implied(that) || these.iter().any(|this| self.types.same(this, that) != Fit::No))
        };
        let flags = |it: &Constraints| {
            (it.is_class, it.is_struct, it.is_unmanaged, it.has_constructor && !it.is_struct, it.allows_ref_struct)
        };
        flags(&own) == flags(&other) && covers(&own.types, &others) && covers(&others, &own.types)
    }
}

/// Whether some type arguments make two different types the same (18.6.3).
fn may_unify(a: &Ty, b: &Ty) -> bool {
    fn unify(a: &Ty, b: &Ty, chosen: &mut Vec<(Ty, Ty)>) -> bool {
        let close = |ty: &Ty| {
            chosen.iter().fold(ty.clone(), |ty, (parameter, argument)| {
                ty.substitute(&|it| (it == parameter).then(|| argument.clone()))
            })
        };
        let (a, b) = (close(a), close(b));
        match (&a, &b) {
            _ if a == b => true,
            (parameter, other) | (other, parameter)
                if parameter.is_type_parameter() && !other.mentions(&|it| it == parameter) =>
            {
                chosen.push((parameter.clone(), other.clone()));
                true
            }
            (Ty::Named(x, _), Ty::Named(y, _)) if x == y => {
                a.parts().iter().zip(b.parts()).all(|(a, b)| unify(a, b, chosen))
            }
            (Ty::Tuple(x, _), Ty::Tuple(y, _)) => {
                x.len() == y.len() && x.iter().zip(y.iter()).all(|(a, b)| unify(a, b, chosen))
            }
            (Ty::Array(a, x), Ty::Array(b, y)) => x == y && unify(a, b, chosen),
            _ => false,
        }
    }
    unify(a, b, &mut Vec::new())
}

/// For a member of an interface.
fn is_implementable(decl: &MemberDecl) -> bool {
    let is_private = decl.modifiers.flags.access() == Some(Access::Private);
    let is_fixed = is_private || decl.is(Modifiers::STATIC | Modifiers::SEALED | Modifiers::CONST);
    decl.explicit_interface.is_none() && (!is_fixed || decl.is(Modifiers::ABSTRACT | Modifiers::VIRTUAL))
}
