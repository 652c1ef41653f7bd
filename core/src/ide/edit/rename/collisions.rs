//! Declarations that the new name would clash with, hide, override or implement.

use super::family::{Family, Thing};
use crate::base::{Name, interrupt};
use crate::decl::{Access, MemberKind, Modifiers, TypeKind};
use crate::ide::edit::Solution;
use crate::ide::selector::qualified_name;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{MemberId, Model, Symbol, Ty};

struct Check<'a> {
    solution: Solution<'a>,
    before: &'a Model,
    after: &'a Model,
    new: Name,
}

pub struct Collision {
    /// It names what is in the way.
    pub cause: String,
    /// `None` for a namespace, which belongs to no compilation.
    pub compilation: Option<AssemblyId>,
}

pub fn check(solution: Solution, before: &Model, after: &Model, family: &Family, new: Name) -> Result<(), Collision> {
    let check = Check { solution, before, after, new };
    if let Some(namespace) = family.namespace {
        let parent = Name::new(namespace.rsplit_once('.').map_or("", |it| it.0));
        return check.in_namespace(parent, None).map_err(|cause| Collision { cause, compilation: None });
    }
    let in_type = |owner| move |cause| Collision { cause, compilation: Some(before.index.ty(owner).assembly) };
    let things = family.things(before);
    // These come first: after a clash of types or of synthesized members, ids are no longer the same.
    for &thing in &things {
        match thing {
            Thing::Type(id) => check.ty(id).map_err(in_type(id))?,
            Thing::Member(id) => check.among_siblings(id).map_err(in_type(id.owner))?,
            Thing::Parameter(id, ..) => check.parameter(id).map_err(in_type(id.owner))?,
            Thing::Local(..) => {}
        }
    }
    let sizes = |model: &Model, id| (model.index.type_ids().len(), model.members_of(id).count());
    for thing in things {
        let (Thing::Type(owner) | Thing::Member(MemberId { owner, .. })) = thing else { continue };
        if before.index.type_ids().len() != after.index.type_ids().len() || sizes(before, owner) != sizes(after, owner)
        {
            return Err(in_type(owner)(format!(
                "{} would have other members",
                qualified_name(before, Symbol::Type(owner))
            )));
        }
        if let Thing::Member(id) = thing {
            check.among_relatives(id).map_err(in_type(owner))?;
        }
    }
    Ok(())
}

impl Check<'_> {
    /// As the code is before the rename.
    fn show(&self, symbol: Symbol) -> String {
        let place =
            self.before.place(symbol).map(|it| self.solution.place(self.before.document(it.part.document), it.name_at));
        format!(
            "{}{}",
            qualified_name(self.before, symbol),
            place.map(|place| format!(" at {place}")).unwrap_or_default()
        )
    }

    fn clash(&self, symbol: Symbol) -> Result<(), String> {
        Err(format!("it would collide with {}", self.show(symbol)))
    }

    /// `renamed` is `None` for a namespace.
    fn in_namespace(&self, namespace: Name, renamed: Option<TypeId>) -> Result<(), String> {
        let index = &self.before.index;
        let Some(member) = index.namespace_member(namespace, self.new) else { return Ok(()) };
        let own = renamed.map(|id| index.ty(id));
        let meet = |other| {
            own.is_none_or(|own| {
                index
                    .assemblies
                    .iter()
                    .any(|it| it.library.is_none() && it.sees[own.assembly.index()] && it.sees[other])
            })
        };
        if let Some((name, assemblies)) = &member.namespace
            && own.is_none_or(|own| own.arity == 0)
            && assemblies.iter().any(|it| meet(it.index()))
        {
            return Err(format!("it would collide with the namespace {name}"));
        }
        let collides = |id: &&TypeId| {
            let other = index.ty(**id);
            let is_seen = other.access == Access::Public || own.is_none_or(|own| own.assembly == other.assembly);
            other.arity == own.map_or(0, |own| own.arity)
                && is_seen
                && meet(other.assembly.index())
                && !other.modifiers.contains(Modifiers::FILE)
        };
        member.types.iter().find(collides).map_or(Ok(()), |&id| self.clash(Symbol::Type(id)))
    }

    /// What nothing in a type can be called, whatever it is. Only a type has an `arity` that sets it apart from a type.
    fn in_type(&self, owner: TypeId, arity: Option<usize>) -> Result<(), String> {
        let (model, entry) = (self.before, self.before.index.ty(owner));
        if entry.name == self.new && entry.kind != TypeKind::Enum {
            return Err(format!("it would have the name of its own type {}", self.show(Symbol::Type(owner))));
        }
        self.type_parameters(owner)?;
        let mut nested = model.index.nested_types(owner, self.new).iter();
        nested
            .find(|&&id| arity.is_none_or(|arity| arity == model.index.ty(id).arity))
            .map_or(Ok(()), |&id| self.clash(Symbol::Type(id)))
    }

    fn type_parameters(&self, id: TypeId) -> Result<(), String> {
        match self.before.type_decl(id).type_parameters.iter().any(|parameter| parameter.name == self.new) {
            true => Err(format!("it would collide with a type parameter of {}", self.show(Symbol::Type(id)))),
            false => Ok(()),
        }
    }

    fn namesakes(&self, owner: TypeId) -> impl Iterator<Item = MemberId> {
        self.before
            .members_named(owner, self.new)
            .filter(|&id| self.before.member_decl(id).explicit_interface.is_none())
    }

    fn ty(&self, id: TypeId) -> Result<(), String> {
        let entry = self.before.index.ty(id);
        self.type_parameters(id)?;
        let own_members = self.namesakes(id).filter(|_| entry.kind != TypeKind::Enum).map(Symbol::Member);
        let own = own_members.chain(self.before.index.nested_types(id, self.new).iter().copied().map(Symbol::Type));
        let siblings = entry.parent.into_iter().flat_map(|parent| self.namesakes(parent)).map(Symbol::Member);
        own.chain(siblings).try_for_each(|other| self.clash(other))?;
        match entry.parent {
            Some(parent) => self.in_type(parent, Some(entry.arity)),
            None => self.in_namespace(entry.namespace, Some(id)),
        }
    }

    fn parameter(&self, member: MemberId) -> Result<(), String> {
        let decl = self.before.member_decl(member);
        let receiver = decl.extension.iter().map(|block| block.receiver.name);
        let mut names = decl
            .parameters
            .iter()
            .map(|it| it.name)
            .chain(decl.all_type_parameters().map(|it| it.name))
            .chain(receiver);
        match names.any(|name| name == self.new) {
            true => Err(format!("it would collide with another parameter of {}", self.show(Symbol::Member(member)))),
            false => Ok(()),
        }
    }

    /// Only methods whose parameters differ can share a name.
    fn cannot_share(&self, a: (MemberId, &Ty), b: (MemberId, &Ty)) -> bool {
        let model = self.before;
        let receiver = |id| model.signature(id).receiver.as_ref();
        let are_methods = [a.0, b.0].iter().all(|&id| model.member_kind(id) == MemberKind::Method);
        receiver(a.0).map(|ty| model.show(ty)) == receiver(b.0).map(|ty| model.show(ty))
            && (!are_methods || model.have_same_parameters(a, b))
    }

    fn among_siblings(&self, id: MemberId) -> Result<(), String> {
        let (model, this) = (self.before, self.before.self_type(id.owner));
        if model.member_decl(id).explicit_interface.is_some() {
            return Ok(());
        }
        self.in_type(id.owner, None)?;
        self.namesakes(id.owner)
            .filter(|&other| self.cannot_share((id, &this), (other, &this)))
            .try_for_each(|it| self.clash(Symbol::Member(it)))?;
        // The compiler reserves the names of accessors.
        for (prefix, kind) in [
            ("get_", MemberKind::Property),
            ("set_", MemberKind::Property),
            ("add_", MemberKind::Event),
            ("remove_", MemberKind::Event),
        ] {
            let (reserved, wanted) = match self.new.strip_prefix(prefix) {
                Some(rest) => (Name::new(rest), kind),
                None if model.member_kind(id) == kind => {
                    (Name::new(&format!("{prefix}{}", self.new)), MemberKind::Method)
                }
                None => continue,
            };
            model
                .members_named(id.owner, reserved)
                .filter(|&it| model.member_kind(it) == wanted)
                .try_for_each(|it| self.clash(Symbol::Member(it)))?;
        }
        Ok(())
    }

    fn among_relatives(&self, id: MemberId) -> Result<(), String> {
        interrupt::check();
        let (model, this) = (self.before, self.before.self_type(id.owner));
        let inherits = |ty: &Ty| {
            model
                .member_sources(ty)
                .into_iter()
                .chain(ty.id().and_then(|id| model.ancestry(id).classes.last().cloned()))
        };
        let is_inherited =
            |id| model.member_access(id) != Access::Private && model.member_decl(id).explicit_interface.is_none();
        let may_hide = |id| {
            model.member_decl(id).is(Modifiers::NEW | Modifiers::OVERRIDE)
                || model.member_decl(id).explicit_interface.is_some()
        };
        let mut affected = vec![id];
        for base in inherits(&this).filter(|_| model.index.ty(id.owner).kind != TypeKind::Enum) {
            let namesakes = base.id().into_iter().flat_map(|base| self.namesakes(base));
            let mut hidden = namesakes
                .filter(|&it| is_inherited(it) && !may_hide(id) && self.cannot_share((id, &this), (it, &base)));
            hidden.try_for_each(|it| Err(format!("it would hide {}", self.show(Symbol::Member(it)))))?;
        }
        for heir in model.descendants(id.owner) {
            let own = model.self_type(heir);
            for other in self.namesakes(heir) {
                let base = inherits(&own).find(|base| base.id() == Some(id.owner));
                if is_inherited(id)
                    && !may_hide(other)
                    && base.as_ref().is_some_and(|base| self.cannot_share((id, base), (other, &own)))
                {
                    return Err(format!("{} would hide it", self.show(Symbol::Member(other))));
                }
                affected.push(other);
            }
        }
        let ties = |model: &Model, id| (model.overridden(id), model.implemented(id), model.overriders(id));
        match affected.into_iter().find(|&it| ties(model, it) != ties(self.after, it)) {
            Some(other) => {
                Err(format!("{} would override or implement other members", self.show(Symbol::Member(other))))
            }
            None => Ok(()),
        }
    }
}
