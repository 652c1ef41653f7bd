//! A partial member has two halves, a definition and an implementation, which must agree (C# specification 15.6.9).

use crate::decl::{MemberKind, Modifiers, Parameter, Passing, Primitive};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::declarations::Declared;
use crate::lang::csharp::rules::{GENERATED_BODY, Rules};
use crate::model::tree::Node;
use crate::model::tree::NodeKind::*;
use crate::model::{Body, MemberId, Ty};

/// The errors that the compiler words anew for each kind of member.
struct Ids {
    no_implementation: &'static str,
    no_definition: &'static str,
    second_definition: &'static str,
    second_implementation: &'static str,
}

fn ids_of(kind: MemberKind) -> Ids {
    let [no_implementation, no_definition, second_definition, second_implementation] = match kind {
        MemberKind::Method => ["CS8795", "CS0759", "CS0756", "CS0757"],
        MemberKind::Property | MemberKind::Indexer => ["CS9248", "CS9249", "CS9250", "CS9251"],
        _ => ["CS9275", "CS9276", "CS9277", "CS9278"],
    };
    Ids { no_implementation, no_definition, second_definition, second_implementation }
}

impl<'a> Rules<'a> {
    pub(super) fn partial_member(&mut self, member: Declared<'a>) {
        let Declared { id, decl, node, name, .. } = member;
        if let Some((error, message)) = self.fault_of_half(member) {
            return self.error(name, error, message);
        }
        if !self.types.has_known_signature(id) {
            return;
        }
        let halves = self.halves(id);
        let is_implementation = self.is_implementation(id);
        let has_twin = halves.iter().any(|&it| it < id && self.is_implementation(it) == is_implementation);
        let other = halves.iter().copied().find(|&it| self.is_implementation(it) != is_implementation);
        let is_optional = decl.kind == MemberKind::Method && !member.is(Modifiers::ACCESS);
        let ids = ids_of(decl.kind);
        let (error, message) = match (other, is_implementation) {
            (_, true) if has_twin => (ids.second_implementation, "{} has a body twice"),
            (_, false) if has_twin => (ids.second_definition, "{} is declared twice"),
            (None, true) => (ids.no_definition, "{} has a body, but no declaration without one"),
            (Some(other), true) => return self.agreeing_halves(member, other),
            (None, false) if is_optional => return,
            // A generator is asked for the body by an attribute.
            (None, false) if node.child_of_kind(AttributeList).is_some() => return self.doubt(name, GENERATED_BODY),
            (None, false) => (ids.no_implementation, "{} is partial, and no part has its body"),
            (Some(_), false) => return,
        };
        self.error(name, error, message);
    }

    fn fault_of_half(&self, member: Declared<'a>) -> Option<(&'static str, &'static str)> {
        let Declared { id, decl, node, name, owner } = member;
        let overriding = Modifiers::VIRTUAL | Modifiers::OVERRIDE | Modifiers::SEALED | Modifiers::NEW;
        Some(match decl.kind {
            _ if !owner.modifiers.contains(Modifiers::PARTIAL) => ("CS0751", "{} is partial, but its type is not"),
            _ if member.is(Modifiers::ABSTRACT) => ("CS0750", "{} is partial, so it cannot be abstract"),
            _ if decl.explicit_interface.is_some() => {
                ("CS0754", "{} is partial, so it cannot implement an interface explicitly")
            }
            MemberKind::Event if name.parent().and_then(Node::initial_value).is_some() => {
                ("CS9279", "{} is partial, so it has no initializer")
            }
            MemberKind::Constructor if !member.has_body() && node.child_of_kind(ConstructorInitializer).is_some() => {
                ("CS9280", "only the half of {} that has the body calls another constructor")
            }
            kind if kind != MemberKind::Method || member.is(Modifiers::ACCESS) => return None,
            _ if !self.is(&self.model.signature(id).ty, Primitive::Void) => {
                ("CS8796", "{} returns a value, so it needs an accessibility")
            }
            _ if member.is(overriding | Modifiers::EXTERN) => {
                ("CS8798", "with these modifiers, {} needs an accessibility")
            }
            _ if decl.parameters.iter().any(|it| it.passing == Passing::Out) => {
                ("CS8797", "{} has out parameters, so it needs an accessibility")
            }
            _ => return None,
        })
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
        let is_generated = self.model.role(half).is_some() || self.model.member_place(half).is_none();
        is_generated || self.model.member_decl(half).is(Modifiers::EXTERN) || self.types.has_code(half)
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
            () if differ(Modifiers::READONLY) => ("CS8663", "readonly"),
            () if differ(Modifiers::REQUIRED) => ("CS9257", "required"),
            () if own.passing != decl.passing => ("CS8818", "returning a reference"),
            () if differ_in(|it| it.is_scoped) => ("CS8988", "scoped"),
            () if differ_in(|it| it.is_this) => ("CS0755", "this"),
            () if differ_in(|it| it.is_params) => ("CS0758", "params"),
            () if self.types.same(&model.signature(member.id).ty, &open(&model.signature(other).ty)) == Fit::No => {
                (if own.kind == MemberKind::Method { "CS8817" } else { "CS9255" }, "their type")
            }
            () if !(0..own.type_parameters.len()).all(agree) => ("CS0761", "their constraints"),
            () if matches!(own.kind, MemberKind::Property | MemberKind::Indexer) => {
                return self.agreeing_accessors(member, other);
            }
            () => return self.tuple_names(member.name.start(), member.id, other, &open, "CS8142"),
        };
        self.error(member.name, error, &format!("the halves of {{}} differ in {what}"));
    }

    fn agreeing_accessors(&mut self, member: Declared, definition: MemberId) {
        for is_getter in [true, false] {
            let (id, message) = match (self.accessor_of(member.id, is_getter), self.accessor_of(definition, is_getter))
            {
                (None, Some(_)) => ("CS9252", "{} lacks an accessor that its other half declares"),
                (Some(_), None) => ("CS9253", "{} has an accessor that its other half does not declare"),
                (Some((own, _)), Some((other, _))) if own != other => {
                    ("CS9254", "the halves of {} differ in set and init")
                }
                (Some((_, own)), Some((_, other))) if own != other => {
                    ("CS8799", "the halves of {} differ in accessibility")
                }
                _ => continue,
            };
            self.error(member.name, id, message);
        }
        let is_initialized = |half| {
            self.model
                .member_place(half)
                .is_some_and(|it| matches!(it.body, Body::Block(block) if block.end < it.extent.span.end))
        };
        if is_initialized(member.id) && is_initialized(definition) {
            self.error(member.name, "CS9263", "both halves of {} have an initializer");
        }
    }
}
