//! The parts of a partial type, and the halves of a partial member, must agree (C# specification 15.2.7, 15.6.9).

use super::Declared;
use crate::decl::{MemberKind, Modifiers, Parameter, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::model::index::{Part, TypeId};
use crate::model::tree::NodeKind::AttributeList;
use crate::model::tree::{Node, Role};
use crate::model::{Body, Constraints, MemberId, Position, Ty};

impl<'a> Rules<'a> {
    /// Compares this part with those before it.
    pub(super) fn partial_type(&mut self, id: TypeId, node: Node) {
        let model = self.model;
        let name = node.part(Role::Name);
        let parts = Vec::from_iter(model.authored_parts(id));
        let Some(position) =
            parts.iter().position(|&it| it.document == self.scope.document && model.part(it).name_at == name.start())
        else {
            return;
        };
        let own = &model.part(parts[position]).decl;
        let base_of = |part: Part| {
            let base =
                model.resolve(model.scope_of(id, part, Position::BaseList), model.part(part).decl.bases.first()?);
            self.types.kind_of(&base).is_some_and(TypeKind::is_class).then_some(base)
        };
        let constraints_of = |part: Part, at: usize| {
            let mut constraints = Constraints::default();
            let parameter = model.part(part).decl.type_parameters.get(at).filter(|it| !it.constraints.is_empty())?;
            constraints.add(parameter, |written| model.resolve(model.scope_of(id, part, Position::BaseList), written));
            Some(constraints)
        };
        let differ = |a: &Constraints, b: &Constraints| {
            (a.is_class, a.is_struct, a.has_constructor, a.types.len())
                != (b.is_class, b.is_struct, b.has_constructor, b.types.len())
                || a.types.iter().any(|ty| b.types.iter().all(|it| self.types.same(it, ty) == Fit::No))
        };
        let mut faults = Vec::new();
        for &part in &parts[..position] {
            let other = &model.part(part).decl;
            let mut parameters = own.type_parameters.iter().zip(&other.type_parameters);
            faults.push(match () {
                () if own.kind != other.kind => ("CS0261", "the parts of {} are of different kinds"),
                () if own.modifiers.flags.access().zip(other.modifiers.flags.access()).is_some_and(|(a, b)| a != b) => {
                    ("CS0262", "the parts of {} differ in accessibility")
                }
                () if base_of(parts[position])
                    .zip(base_of(part))
                    .is_some_and(|(a, b)| self.types.same(&a, &b) == Fit::No) =>
                {
                    ("CS0263", "the parts of {} have different base classes")
                }
                () if parameters.clone().any(|(a, b)| a.name != b.name) => {
                    ("CS0264", "the parts of {} name their type parameters differently")
                }
                () if parameters.any(|(a, b)| a.variance != b.variance) => {
                    ("CS1067", "the parts of {} differ in variance")
                }
                () if (0..own.type_parameters.len()).any(|at| {
                    constraints_of(parts[position], at)
                        .zip(constraints_of(part, at))
                        .is_some_and(|(a, b)| differ(&a, &b))
                }) =>
                {
                    ("CS0265", "the parts of {} have different constraints")
                }
                () if own.parameters.is_some() && other.parameters.is_some() => {
                    ("CS8863", "only one part of {} has parameters")
                }
                () => continue,
            });
        }
        // The compiler reports these at the first part.
        let first = if parts[0].document == self.scope.document { model.part(parts[0]).name_at } else { name.start() };
        for (error, message) in faults {
            self.error_at(
                if matches!(error, "CS0261" | "CS8863") { name.start() } else { first },
                error,
                &message.replace("{}", name.text()),
            );
        }
    }

    pub(super) fn partial_member(&mut self, member: Declared<'a>) {
        let model = self.model;
        let Declared { id, decl, name, .. } = member;
        if !member.owner.modifiers.contains(Modifiers::PARTIAL) {
            return self.error(name, "CS0751", "{} is partial, but its type is not");
        }
        let has_attribute = member.node.child_of_kind(AttributeList).is_some();
        if decl.kind == MemberKind::Property && has_attribute && !member.has_body() {
            return self.doubt(name, crate::lang::csharp::rules::GENERATED_BODY);
        }
        if decl.kind != MemberKind::Method {
            return self.doubt(name, "a partial property, event or constructor");
        }
        let has_access = member.is(Modifiers::ACCESS);
        let needs_access = match () {
            () if member.is(Modifiers::ABSTRACT) => Some(("CS0750", "{} is partial, so it cannot be abstract")),
            () if decl.explicit_interface.is_some() => {
                Some(("CS0754", "{} is partial, so it cannot implement an interface explicitly"))
            }
            () if has_access => None,
            () if !self.is(&model.signature(id).ty, Primitive::Void) => {
                Some(("CS8796", "{} returns a value, so it needs an accessibility"))
            }
            () if member.is(Modifiers::VIRTUAL
                | Modifiers::OVERRIDE
                | Modifiers::SEALED
                | Modifiers::NEW
                | Modifiers::EXTERN) =>
            {
                Some(("CS8798", "with these modifiers, {} needs an accessibility"))
            }
            () if decl.parameters.iter().any(|it| it.passing == Passing::Out) => {
                Some(("CS8797", "{} has out parameters, so it needs an accessibility"))
            }
            () => None,
        };
        if let Some((error, message)) = needs_access {
            return self.error(name, error, message);
        }
        let halves = self.halves(id);
        let is_body = |it: MemberId| self.is_implementation(it);
        let twin = halves.iter().find(|&&it| it < id && is_body(it) == is_body(id));
        let other = halves.iter().copied().find(|&it| is_body(it) != is_body(id));
        let (error, message) = match (other, is_body(id)) {
            _ if !self.types.has_known_signature(id) => return,
            (_, true) if twin.is_some() => ("CS0757", "{} has a body twice"),
            (_, false) if twin.is_some() => ("CS0756", "{} is declared twice"),
            (None, true) => ("CS0759", "{} has a body, but no declaration without one"),
            // A generator is asked for the body by an attribute.
            (None, false) if has_access && has_attribute => {
                return self.doubt(name, crate::lang::csharp::rules::GENERATED_BODY);
            }
            (None, false) if has_access => ("CS8795", "{} has an accessibility, so it needs a body"),
            (Some(other), true) => return self.agreeing_halves(member, other),
            (_, false) => return,
        };
        self.error(name, error, message);
    }

    pub(in super::super) fn halves(&self, id: MemberId) -> Vec<MemberId> {
        let model = self.model;
        let owner = model.self_type(id.owner);
        let passings = |id| model.signature(id).parameters.iter().map(|it| it.0);
        let is_half = |&other: &MemberId| {
            model.member_decl(other).is(Modifiers::PARTIAL)
                && model.have_same_parameters((other, &owner), (id, &owner))
                && passings(other).eq(passings(id))
        };
        model.members_named(id.owner, model.member_name(id)).filter(is_half).collect()
    }

    pub(in super::super) fn is_implementation(&self, half: MemberId) -> bool {
        self.model.member_decl(half).is(Modifiers::EXTERN)
            || self.model.member_place(half).is_none_or(|place| !matches!(place.body, Body::None))
    }

    fn agreeing_halves(&mut self, member: Declared, other: MemberId) {
        let model = self.model;
        let (own, decl) = (member.decl, model.member_decl(other));
        let differ = |modifiers| own.modifiers.flags & modifiers != decl.modifiers.flags & modifiers;
        let differ_in = |is: fn(&Parameter) -> bool| own.parameters.iter().any(is) != decl.parameters.iter().any(is);
        let open = |ty: &Ty| super::as_seen_by(ty, member.id, &model.self_type(other.owner));
        let agree = |at| {
            self.have_same_constraints(&Ty::MethodParameter(member.id, at), &Ty::MethodParameter(other, at), &open)
        };
        let (error, what) = match () {
            () if differ(Modifiers::STATIC) => ("CS0763", "static"),
            () if differ(Modifiers::UNSAFE) => ("CS0764", "unsafe"),
            () if differ(Modifiers::ACCESS) => ("CS8799", "accessibility"),
            () if differ(Modifiers::VIRTUAL | Modifiers::OVERRIDE | Modifiers::SEALED | Modifiers::NEW) => {
                ("CS8800", "modifiers")
            }
            () if differ_in(|it| it.is_this) => ("CS0755", "this"),
            () if differ_in(|it| it.is_params) => ("CS0758", "params"),
            () if self.types.same(&model.signature(member.id).ty, &open(&model.signature(other).ty)) == Fit::No => {
                ("CS8817", "their return type")
            }
            () if !(0..own.type_parameters.len()).all(agree) => ("CS0761", "their constraints"),
            () => return,
        };
        self.error(member.name, error, &format!("the halves of {{}} differ in {what}"));
    }
}
