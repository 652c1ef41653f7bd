//! What an override must keep of the member above it (C# specification 15.6.5 to 15.6.7, 15.7.6). The binder reports one
//! that overrides nothing, or has another type.

use super::Declared;
use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, Passing};
use crate::lang::csharp::bind::{Fit, is_value};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::storage::has_storage;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::AccessorList;
use crate::model::tree::{Node, Role};
use crate::model::{MemberId, Ty};

impl<'a> Rules<'a> {
    /// The nearest accessible member of a base class that the member hides or overrides.
    pub(in super::super) fn member_above(&self, member: Declared) -> Option<MemberId> {
        let model = self.model;
        let own = self.own_type();
        let ancestry = self.types.ancestry(member.id.owner);
        let bases = if member.is_in_interface() { &ancestry.interfaces } else { &ancestry.classes };
        bases.iter().find_map(|base| {
            let is_hidden = |&other: &MemberId| {
                let are_overloads = !is_value(member.decl.kind) && model.member_kind(other) == member.decl.kind;
                let passings = |id| model.signature(id).parameters.iter().map(|(passing, _)| *passing == Passing::Out);
                let is_generic_method = |id| !model.member_decl(id).type_parameters.is_empty();
                self.types.is_accessible(other, None)
                    && model.member_decl(other).explicit_interface.is_none()
                    && if are_overloads {
                        model.have_same_parameters((other, base), (member.id, &own))
                            && passings(other).eq(passings(member.id))
                    } else {
                        !is_generic_method(other) || member.decl.kind != MemberKind::Method && !is_generic_method(other)
                    }
            };
            self.types.members_named(base.id()?, member.decl.name).find(is_hidden)
        })
    }

    pub(in super::super) fn can_compare(&self, member: Declared) -> bool {
        !self.types.ancestry(member.id.owner).is_incomplete && self.types.can_compare(member.id.owner, member.id)
    }

    pub(super) fn override_member(&mut self, member: Declared<'a>) {
        let model = self.model;
        let own = self.own_type();
        if !self.can_compare(member) {
            return;
        }
        let Some(nearest) = self.member_above(member) else { return };
        let above = model.member_decl_for(model.assembly_of(self.scope), nearest);
        let is_virtual =
            above.is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE) || model.role(nearest).is_some();
        let (id, message) = match member.decl.kind {
            kind if above.kind == kind && !is_virtual => ("CS0506", "what {} would override is not virtual"),
            kind if above.kind == kind => return self.overridden_member(member, nearest),
            MemberKind::Method => ("CS0505", "what {} would override is no method"),
            MemberKind::Event => ("CS0072", "what {} would override is no event"),
            _ => ("CS0544", "what {} would override is no property"),
        };
        self.found.errors.retain(|error| error.id != "CS0115");
        self.error_about(member.name, id, message, &own);
    }

    fn overridden_member(&mut self, member: Declared<'a>, id: MemberId) {
        let model = self.model;
        let own = self.own_type();
        let above = model.member_decl_for(model.assembly_of(self.scope), id);
        let base = self
            .types
            .ancestry(member.id.owner)
            .classes
            .iter()
            .find(|base| base.id() == Some(id.owner))
            .unwrap_or(&own);
        // Outside its assembly, `protected internal` is `protected`.
        let user = model.assembly_of(self.scope);
        let seen_as = |access, of: MemberId| match access {
            Access::ProtectedInternal if !model.sees_internals_of(user, of.owner) => Access::Protected,
            access => access,
        };
        // A build file that we lack may make friends of two projects, but not of a project and a package.
        let is_kept =
            |access, of: MemberId, own| own == seen_as(access, of) || own == access && model.member_place(of).is_some();
        let is_match = |other: &MemberId| {
            model.role(*other).is_none()
                && model.member_decl(*other).explicit_interface.is_none()
                && model.member_kind(*other) == member.decl.kind
                && model.have_same_parameters((*other, base), (member.id, &own))
                && model.signature(*other).parameters.iter().map(|it| it.0).eq(model
                    .signature(member.id)
                    .parameters
                    .iter()
                    .map(|it| it.0))
        };
        let open = |ty: &Ty| super::as_seen_by(ty, member.id, base);
        let (own_type, wanted) = (&model.signature(member.id).ty, open(&model.signature(id).ty));
        let has_setter = member.decl.accessors.iter().any(|(kind, _)| *kind != AccessorKind::Get);
        let may_be_covariant = !has_setter
            && member.decl.kind != MemberKind::Event
            && member.decl.passing == Passing::Value
            && self.types.is_reference_type(own_type);
        let has_type = self.types.same(own_type, &wanted) != Fit::No
            || may_be_covariant && self.types.is_subtype(own_type, &wanted) != Fit::No;
        let (error, message) = match () {
            () if above.is(Modifiers::SEALED) => ("CS0239", "what {} would override is sealed"),
            () if self.types.members_named(id.owner, above.name).filter(is_match).count() > 1
                && model.role(id).is_none()
                && !above.is(Modifiers::PARTIAL) =>
            {
                ("CS0462", "{} would override two members at once")
            }
            () if !is_kept(model.member_access(id), id, model.member_access(member.id)) => {
                ("CS0507", "{} must be as accessible as what it overrides")
            }
            () if member.decl.passing != above.passing => {
                ("CS8148", "{} must return by reference just as what it overrides does")
            }
            () if !has_type && !self.found.errors.iter().any(|it| matches!(it.id, "CS0508" | "CS1715")) => (
                if member.decl.kind == MemberKind::Method { "CS0508" } else { "CS1715" },
                "{} must have the type of what it overrides",
            ),
            () if above.is(Modifiers::REQUIRED) && !member.is(Modifiers::REQUIRED) => {
                ("CS9030", "{} must be required, as what it overrides is")
            }
            () => ("", ""),
        };
        if !error.is_empty() {
            return self.error_about(member.name, error, message, &own);
        }
        if self.types.same(own_type, &wanted) == Fit::No && self.types.is_subtype(own_type, &wanted) == Fit::Yes {
            self.needs_covariant_returns(member);
        }
        self.tuple_names(member.name.start(), member.id, id, &open, "CS8139");
        self.accessors_left_out(member, id);
        self.keeps_scoped(member.name.start(), member.id, id);
        for accessor in member
            .node
            .children_of_kind(AccessorList)
            .flat_map(Node::children)
            .filter(|_| member.decl.kind != MemberKind::Event)
        {
            let name = accessor.part(Role::Name);
            let is_getter = name.name() == "get";
            let inherited = model.override_chain(member.id).find_map(|it| Some((it, self.accessor_of(it, is_getter)?)));
            let own_access = self.accessor_of(member.id, is_getter).map(|(_, access)| access);
            match inherited {
                None | Some((_, (_, Access::Private))) => self.error(
                    name,
                    if is_getter { "CS0545" } else { "CS0546" },
                    "the property above has no {} to override",
                ),
                Some((_, (kind, _))) if !is_getter && (kind == AccessorKind::Init) != (name.name() == "init") => {
                    self.error(member.name, "CS8853", "{} must use init just as what it overrides does")
                }
                Some((of, (_, access))) if !own_access.is_some_and(|own| is_kept(access, of, own)) => {
                    self.error(name, "CS0507", "{} must be as accessible as what it overrides")
                }
                Some(_) => {}
            }
        }
    }

    /// The getter, or else the setter.
    pub(in super::super) fn accessor_of(&self, property: MemberId, is_getter: bool) -> Option<(AccessorKind, Access)> {
        let decl = self.model.member_decl_for(self.model.assembly_of(self.scope), property);
        let (kind, written) = decl.accessors.iter().find(|(kind, _)| (*kind == AccessorKind::Get) == is_getter)?;
        Some((*kind, written.flags.access().unwrap_or(self.model.member_access(property))))
    }

    /// Where a member names the elements of a tuple, the names must be those of the member that it stands for.
    pub(super) fn tuple_names(
        &mut self,
        at: u32,
        own: MemberId,
        other: MemberId,
        open: &dyn Fn(&Ty) -> Ty,
        id: &'static str,
    ) {
        let types = |id| {
            std::iter::once(&self.model.signature(id).ty)
                .chain(self.model.signature(id).parameters.iter().map(|(_, ty)| ty))
        };
        // Only the halves of a partial member must both have them.
        let has_names = id == "CS8142" || types(own).any(Ty::has_element_names);
        if has_names && types(own).zip(types(other)).any(|(own, other)| own.differs_in_element_names(&open(other))) {
            self.error_at(at, id, &format!("{} must keep the names in its tuples", self.model.member_name(own)));
        }
    }

    /// A nested type hides the inherited members of its name, from the types below it too.
    pub(super) fn members_hidden_by_type(&mut self, id: TypeId, name: Node) {
        let model = self.model;
        let entry = model.index.ty(id);
        let Some(outer) = entry.parent.filter(|_| entry.access != Access::Private) else { return };
        let bases = self.types.ancestry(outer).classes.iter().filter_map(Ty::id);
        let Some(hidden) = bases.flat_map(|base| self.types.members_named(base, entry.name)).next() else { return };
        let modifiers = model.modifiers(hidden);
        let is_visible = !matches!(entry.access, Access::PrivateProtected | Access::Internal);
        if modifiers.contains(Modifiers::ABSTRACT)
            && is_visible
            && entry.arity == 0
            && model.index.ty(outer).modifiers.contains(Modifiers::ABSTRACT)
        {
            self.error(name, "CS0533", "{} hides an abstract member, which could then never be overridden");
        } else if modifiers.intersects(Modifiers::ABSTRACT | Modifiers::VIRTUAL | Modifiers::OVERRIDE) {
            self.doubt(name, "a type that hides a virtual member");
        }
    }

    pub(super) fn hidden_abstract_member(&mut self, member: Declared<'a>) {
        let is_named = !matches!(
            member.decl.kind,
            MemberKind::Constructor | MemberKind::Finalizer | MemberKind::Operator | MemberKind::Conversion
        );
        let is_visible = !matches!(
            self.model.member_access(member.id),
            Access::Private | Access::PrivateProtected | Access::Internal
        );
        if is_named
            && is_visible
            && member.owner.modifiers.contains(Modifiers::ABSTRACT)
            && self.can_compare(member)
            && self.member_above(member).is_some_and(|above| self.model.member_decl(above).is(Modifiers::ABSTRACT))
        {
            self.error_about(
                member.name,
                "CS0533",
                "{} hides an abstract member, which could then never be overridden",
                &self.own_type(),
            );
        }
    }

    fn accessors_left_out(&mut self, member: Declared<'a>, above: MemberId) {
        let is_left_out = |is_getter| {
            self.accessor_of(member.id, is_getter).is_none() && self.accessor_of(above, is_getter).is_some()
        };
        if !is_left_out(true) && !is_left_out(false) {
            return;
        }
        if self.model.member_decl(above).is(Modifiers::ABSTRACT)
            && !member.owner.modifiers.contains(Modifiers::ABSTRACT)
        {
            let at = self.parts_around().last().map_or(member.name.start(), |part| part.name_at);
            self.error_at(at, "CS0534", &format!("an abstract accessor of {} is not overridden", member.decl.name));
        } else if has_storage(self.model, member.id) {
            self.error(member.name, "CS8080", "{} has no bodies, so it must override every accessor");
        } else if member.is(Modifiers::SEALED) || self.model.member_decl(above).is(Modifiers::ABSTRACT) {
            self.doubt(member.name, "a property that overrides one accessor");
        }
    }
}
