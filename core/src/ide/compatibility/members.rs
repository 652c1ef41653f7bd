//! The differences of a member that both sides have.

use super::exposure::{
    can_be_derived_from, can_be_overridden, can_have_heirs, is_abstract, is_interface, is_public, is_usable,
};
use super::*;
use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, Passing};
use crate::lang::csharp::constant_of;
use crate::model::{Constant, MemberId, Ty};

const ACCESSORS: [(AccessorKind, &str); 3] =
    [(AccessorKind::Get, "get"), (AccessorKind::Set, "set"), (AccessorKind::Init, "init")];

impl Comparison<'_> {
    /// `owner` is the type that declares `new`, as the compared type sees that.
    pub(super) fn of_member(&mut self, old: MemberId, new: MemberId, owner: &Ty) {
        let (before, after) = (self.before, self.after);
        let (then, now, symbol) = (before.member_decl(old), after.member_decl(new), Symbol::Member(new));
        if !is_usable(after, symbol) {
            if !then.is(Modifiers::OVERRIDE) {
                let is_still_protected =
                    api::is_exposed_by_owner(after, symbol) && !is_public(before, Symbol::Member(old));
                let reason = if is_still_protected {
                    "is protected in a type that can have no heirs"
                } else {
                    "is less accessible"
                };
                self.breaks(symbol, MEMBER_MISSING, reason);
            }
            return;
        }
        let known = self.observations.len();
        self.of_access(old, new);
        self.of_result(old, new, owner);
        self.of_overriding(old, new);
        let added = now.modifiers.flags.difference(then.modifiers.flags);
        if added.contains(Modifiers::REQUIRED) {
            self.breaks(symbol, NO_RULE, "has become required");
        }
        if added.contains(Modifiers::READONLY) && now.kind == MemberKind::Field && !then.is(Modifiers::CONST) {
            self.breaks(symbol, NO_RULE, "has become readonly");
        }
        self.of_value(old, new);
        self.of_accessors(old, new);
        self.of_parameters(old, new);
        let loss = if can_be_overridden(before, old) && can_have_heirs(before, old.owner) {
            Some(Effect::Breaking)
        } else {
            None
        };
        for at in 0..then.all_type_parameters().count() {
            self.of_type_parameter(symbol, &Ty::MethodParameter(old, at), &Ty::MethodParameter(new, at), loss);
        }
        self.of_attributes(symbol, &then.attributes, &now.attributes);
        if let Some((was, _)) =
            then.all_type_parameters().zip(now.all_type_parameters()).find(|(a, b)| a.name != b.name)
        {
            // No caller can name one, but ApiCompat then takes it for another method.
            self.note(Effect::Compatible, symbol, MEMBER_MISSING, &format!("had the type parameter {was}"));
        }
        if self.observations.len() == known && before.role(old).is_some() == after.role(new).is_some() {
            self.note_other_spelling(Symbol::Member(old), symbol);
        }
    }

    fn of_access(&mut self, old: MemberId, new: MemberId) {
        let (before, after, symbol) = (self.before, self.after, Symbol::Member(new));
        match (is_public(before, Symbol::Member(old)), is_public(after, symbol)) {
            (true, false) => {
                // Only a derived class could ever call the constructor of an abstract one.
                let is_harmless = before.member_kind(old) == MemberKind::Constructor
                    && before.index.ty(old.owner).modifiers.contains(Modifiers::ABSTRACT);
                let effect = if is_harmless { Effect::Compatible } else { Effect::Breaking };
                self.note(effect, symbol, VISIBILITY_REDUCED, "is less accessible");
            }
            (false, true) if can_be_overridden(before, old) => {
                self.breaks(symbol, NO_RULE, "has become public, and every override must follow");
            }
            _ => {}
        }
    }

    fn of_result(&mut self, old: MemberId, new: MemberId, owner: &Ty) {
        let (before, after, symbol) = (self.before, self.after, Symbol::Member(new));
        let (then, now) = (before.member_decl(old), after.member_decl(new));
        let was = &before.signature(old).ty;
        let is_typed = !matches!(then.kind, MemberKind::Constructor | MemberKind::EnumMember);
        if is_typed && !self.is_same_type(was, &after.signature(new).ty.seen_through(owner))
            || then.passing != now.passing
            || loses_members(was, &after.signature(new).ty)
        {
            // ApiCompat takes every override to be inherited still.
            let rule = if then.is(Modifiers::OVERRIDE) { NO_RULE } else { MEMBER_MISSING };
            self.breaks(symbol, rule, &format!("was of type {}{}", then.passing, before.show(was)));
        }
        if before.is_static(old) != after.is_static(new) {
            self.breaks(
                symbol,
                NO_RULE,
                if after.is_static(new) { "has become static" } else { "is no longer static" },
            );
        }
    }

    fn of_overriding(&mut self, old: MemberId, new: MemberId) {
        let (before, after, symbol) = (self.before, self.after, Symbol::Member(new));
        if !can_be_overridden(before, old) || !can_have_heirs(before, old.owner) {
            return;
        }
        if !can_be_overridden(after, new) {
            let rule = if is_interface(before, old.owner) {
                INTERFACE_MEMBER_SEALED
            } else if before.modifiers(old).intersects(Modifiers::VIRTUAL | Modifiers::ABSTRACT) {
                VIRTUAL_REMOVED
            } else {
                NO_RULE
            };
            self.breaks(symbol, rule, "can no longer be overridden");
        } else if is_abstract(after, new) && !is_abstract(before, old) && can_be_derived_from(before, old.owner) {
            let was_virtual = before.modifiers(old).contains(Modifiers::VIRTUAL) && !is_interface(before, old.owner);
            self.breaks(symbol, if was_virtual { VIRTUAL_REMOVED } else { NO_RULE }, "has become abstract");
        }
    }

    /// A constant is compiled into its users, and has no storage that they could read.
    fn of_value(&mut self, old: MemberId, new: MemberId) {
        let (before, after, symbol) = (self.before, self.after, Symbol::Member(new));
        let kind = before.member_kind(old);
        if !matches!(kind, MemberKind::Field | MemberKind::EnumMember) {
            return;
        }
        let (then, now) = (constant_of(before, old), constant_of(after, new));
        if then.is_some() != now.is_some() {
            self.breaks(
                symbol,
                NO_RULE,
                if now.is_some() { "has become a constant" } else { "is no longer a constant" },
            );
            return;
        }
        let has_changed = match (then, now) {
            (Some(Constant::Unknown), _) | (_, Some(Constant::Unknown)) => {
                written_value(before, old) != written_value(after, new)
            }
            (Some(Constant::Real(then)), Some(Constant::Real(now))) => then != now && !(then.is_nan() && now.is_nan()),
            (then, now) => then != now,
        };
        if has_changed {
            let rule = if kind == MemberKind::EnumMember { ENUM_VALUE_CHANGED } else { NO_RULE };
            self.breaks(symbol, rule, "has another value");
        }
    }

    fn of_accessors(&mut self, old: MemberId, new: MemberId) {
        let (before, after, symbol) = (self.before, self.after, Symbol::Member(new));
        let inherits_the_rest = (before.modifiers(old) & after.modifiers(new)).contains(Modifiers::OVERRIDE);
        for (kind, keyword) in ACCESSORS {
            match (accessor_access(before, old, kind), accessor_access(after, new, kind)) {
                (Some(_), None) if !inherits_the_rest => {
                    self.breaks(symbol, MEMBER_MISSING, &format!("has lost its {keyword} accessor"));
                }
                (Some(Access::Public), Some(now)) if now != Access::Public && is_public(after, symbol) => {
                    self.breaks(symbol, VISIBILITY_REDUCED, &format!("has a less accessible {keyword} accessor"));
                }
                (None, Some(_)) if is_abstract(after, new) && can_be_derived_from(before, old.owner) => {
                    let rule = if is_interface(after, new.owner) { NO_RULE } else { ABSTRACT_MEMBER_ADDED };
                    self.breaks(
                        symbol,
                        rule,
                        &format!("has a new {keyword} accessor, and every implementation must have it"),
                    );
                }
                _ => {}
            }
        }
    }

    fn of_parameters(&mut self, old: MemberId, new: MemberId) {
        let (before, after, symbol) = (self.before, self.after, Symbol::Member(new));
        let can_be_overridden = can_be_overridden(before, old);
        let mut has_lost_a_default = false;
        let pairs = before.member_decl(old).parameters.iter().zip(&after.member_decl(new).parameters);
        for (at, (then, now)) in pairs.enumerate() {
            // `in` and `ref readonly` take every argument that `ref` does, and the runtime tells them apart only in overrides.
            let is_widened = !can_be_overridden
                && then.passing != Passing::Out
                && matches!(now.passing, Passing::In | Passing::RefReadonly);
            let has_lost_a_form = then.is_params && !now.is_params || then.is_this && !now.is_this;
            let reason = format!("had the parameter {then}");
            if then.name != now.name {
                self.breaks(symbol, PARAMETER_RENAMED, &reason);
            } else if then.passing != now.passing && !is_widened || has_lost_a_form {
                self.breaks(symbol, NO_RULE, &reason);
            } else if then.default.is_some() && now.default.is_none() && !has_lost_a_default {
                has_lost_a_default = true;
                // Libraries move their defaults to a new overload, and keep the old one for compiled code.
                let may_take_over = |other: MemberId| {
                    let parameters = &after.member_decl(other).parameters;
                    let required = parameters.iter().filter(|it| it.default.is_none() && !it.is_params).count();
                    required <= at && at <= parameters.len() && is_usable(after, Symbol::Member(other))
                };
                if after.members_named(new.owner, after.member_name(new)).any(may_take_over) {
                    self.breaks(symbol, NO_RULE, &format!("{reason}, unless an overload takes those calls"))
                        .is_certain = false;
                } else {
                    self.breaks(symbol, NO_RULE, &reason);
                }
            }
        }
    }
}

/// `None` unless another assembly can call it.
fn accessor_access(model: &Model, member: MemberId, wanted: AccessorKind) -> Option<Access> {
    let (_, own) = model.member_decl(member).accessors.iter().find(|(kind, _)| *kind == wanted)?;
    match own.flags.access().unwrap_or(model.member_access(member)) {
        Access::Public => Some(Access::Public),
        Access::Protected | Access::ProtectedInternal if can_have_heirs(model, member.owner) => Some(Access::Protected),
        _ => None,
    }
}

/// Of a constant that we cannot work out: the last value that is written, and how many members have come since.
fn written_value(model: &Model, mut member: MemberId) -> (Option<&str>, usize) {
    let mut steps = 0;
    loop {
        let decl = model.member_decl(member);
        match member.previous() {
            Some(previous) if decl.value.is_none() && decl.kind == MemberKind::EnumMember => member = previous,
            _ => return (decl.value.as_deref(), steps),
        }
        steps += 1;
    }
}

/// For types that are one to the runtime. Code may still have named a tuple's element, or any member of a `dynamic`.
fn loses_members(old: &Ty, new: &Ty) -> bool {
    let loses_own = match (old, new) {
        (Ty::Tuple(_, then), Ty::Tuple(_, now)) => {
            then.iter().zip(now.iter()).any(|(then, now)| !then.is_empty() && then != now)
        }
        (Ty::Dynamic, _) => !matches!(new, Ty::Dynamic | Ty::Unknown),
        _ => false,
    };
    loses_own || old.parts().iter().zip(new.parts()).any(|(old, new)| loses_members(old, new))
}
