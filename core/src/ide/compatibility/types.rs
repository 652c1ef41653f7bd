//! The differences of one type: its header, and which members it has.

use super::exposure::{can_be_derived_from, is_abstract, is_interface, is_public, is_usable, may_lack_members};
use super::matching::distinct_members;
use super::*;
use crate::decl::{Attribute, MemberKind, Modifiers, Primitive, TypeKind, Variance};
use crate::model::{MemberId, Position, Ty};

impl Comparison<'_> {
    /// `old` can be used from another assembly. `new` has its name.
    pub fn of_type(&mut self, old: TypeId, new: Option<TypeId>) {
        let Some(new) = new else {
            self.removed(Symbol::Type(old), TYPE_MISSING);
            return;
        };
        if !is_usable(self.after, Symbol::Type(new)) {
            self.breaks(Symbol::Type(new), TYPE_MISSING, "is no longer public");
            return;
        }
        let known = self.observations.len();
        self.of_header(old, new);
        self.of_bases(old, new);
        self.of_type_parameters(old, new);
        let is_header_covered = self.observations.len() > known;
        let kept = self.of_old_members(old, new);
        for member in distinct_members(self.after, new).filter(|member| !kept.contains(member)) {
            self.of_new_member(old, member);
        }
        // The parameters of a delegate or a record are those of its members.
        let are_parameters_covered = self.after.type_decl(new).parameters.is_some() && self.observations.len() > known;
        if !is_header_covered && !are_parameters_covered {
            self.note_other_spelling(Symbol::Type(old), Symbol::Type(new));
        }
        if may_lack_members(self.before, old) || may_lack_members(self.after, new) {
            let is_about_existence = |it: &&mut Observation| it.is_gone || it.effect == Effect::Added;
            self.observations[known..].iter_mut().filter(is_about_existence).for_each(|it| it.is_certain = false);
        }
    }

    fn of_header(&mut self, old: TypeId, new: TypeId) {
        let (before, after) = (self.before, self.after);
        let (then, now, symbol) = (before.index.ty(old), after.index.ty(new), Symbol::Type(new));
        let are_both = |is: fn(TypeKind) -> bool| is(then.kind) && is(now.kind);
        let is_struct = |kind| matches!(kind, TypeKind::Struct | TypeKind::RecordStruct);
        if then.kind != now.kind && !are_both(TypeKind::is_class) && !are_both(is_struct) {
            self.breaks(symbol, NO_RULE, &format!("is no longer a {}", then.kind.keyword()));
        }
        if is_public(before, Symbol::Type(old)) && !is_public(after, symbol) {
            self.breaks(symbol, VISIBILITY_REDUCED, "is less accessible");
        }
        let added = now.modifiers.difference(then.modifiers);
        if then.kind.is_class() && can_be_derived_from(before, old) {
            if !can_be_derived_from(after, new) {
                self.breaks(symbol, TYPE_SEALED, "can no longer be derived from");
            } else if added.contains(Modifiers::ABSTRACT) {
                self.breaks(symbol, NO_RULE, "has become abstract");
            }
        } else if added.contains(Modifiers::STATIC) {
            self.breaks(symbol, NO_RULE, "has become static");
        }
        if added.contains(Modifiers::REF) {
            self.breaks(symbol, NO_RULE, "has become a ref struct");
        }
        if are_both(|kind| kind == TypeKind::Enum) {
            let was = underlying_type(before, old);
            if !self.is_same_type(&was, &underlying_type(after, new)) {
                self.breaks(symbol, ENUM_TYPE_CHANGED, &format!("was based on {}", before.show(&was)));
            }
        }
        self.of_attributes(symbol, &attributes(before, old), &attributes(after, new));
    }

    /// Those that make a use an error.
    pub(super) fn of_attributes(&mut self, symbol: Symbol, then: &[Attribute], now: &[Attribute]) {
        let is_obsolete = |it: &Attribute| it.name == "Obsolete" && it.forbids_use();
        if now.iter().any(is_obsolete) && !then.iter().any(is_obsolete) {
            self.breaks(symbol, NO_RULE, "has become obsolete, and a use is an error");
        }
        let is_experimental = |it: &Attribute| it.name == "Experimental";
        if now.iter().any(is_experimental) && !then.iter().any(is_experimental) {
            self.breaks(symbol, NO_RULE, "has become experimental, and a use is an error");
        }
    }

    fn of_bases(&mut self, old: TypeId, new: TypeId) {
        let (before, after) = (self.before, self.after);
        let (then, now) = (bases(before, old), bases(after, new));
        let mut lost = then.iter().filter(|old| !now.iter().any(|new| self.is_same_type(old, new)));
        let is_an_interface = |model: &Model, base: &Ty| match base.id() {
            Some(id) => is_interface(model, id),
            None => is_named_like_an_interface(&model.last_name(base)),
        };
        let lost_class = lost.clone().find(|base| !is_an_interface(before, base));
        let lost_interface = lost.find(|base| is_an_interface(before, base));
        // ApiCompat reports a class that is lost further up only at the type that has lost it.
        let class_rule = if lost_class == then.first() { BASE_CLASS_REMOVED } else { NO_RULE };
        // A missing base that both have is taken to be the same in both.
        let is_certain = !now.iter().any(|new| new.is_opaque() && !then.iter().any(|old| self.is_same_type(old, new)));
        for (base, rule) in [(lost_class, class_rule), (lost_interface, INTERFACE_REMOVED)] {
            if let Some(base) = base {
                let reason = format!("is no longer a {}", before.show(base));
                self.breaks(Symbol::Type(new), rule, &reason).is_certain = is_certain;
            }
        }
        if !is_interface(before, old) || !is_interface(after, new) {
            return;
        }
        for base in &now {
            let is_new = !then.iter().any(|old| self.is_same_type(old, base));
            let demands_more = |id| after.members_of(id).any(|it| is_abstract(after, it));
            if is_new && base.id().is_none_or(demands_more) {
                let reason = format!("has the new base {}, and every implementation must have it", after.show(base));
                self.breaks(Symbol::Type(new), NO_RULE, &reason).is_certain = !base.is_opaque();
            }
        }
    }

    fn of_type_parameters(&mut self, old: TypeId, new: TypeId) {
        let (before, after) = (self.before, self.after);
        let entry = before.index.ty(old);
        let is_sealed =
            !entry.kind.is_class() && !is_interface(before, old) || entry.modifiers.contains(Modifiers::SEALED);
        // A derived type states its own constraints, so it loses nothing. ApiCompat objects all the same.
        let loss = if is_sealed { None } else { Some(Effect::Compatible) };
        let declared = before.type_decl(old).type_parameters.iter().zip(&after.type_decl(new).type_parameters);
        for (at, (then, now)) in (entry.outer_arity..).zip(declared) {
            self.of_type_parameter(Symbol::Type(new), &Ty::TypeParameter(old, at), &Ty::TypeParameter(new, at), loss);
            if then.variance != Variance::None && then.variance != now.variance {
                self.breaks(Symbol::Type(new), NO_RULE, &format!("had the type parameter {then}"));
            }
        }
    }

    /// Gives the members of `new` that are accounted for.
    fn of_old_members(&mut self, old: TypeId, new: TypeId) -> HashSet<MemberId> {
        let (before, after) = (self.before, self.after);
        let this = after.self_type(new);
        let mut kept = HashSet::default();
        for member in distinct_members(before, old) {
            let successor = self.successor_in(&this, member);
            if !is_usable(before, Symbol::Member(member)) {
                kept.extend(successor.filter(|&it| !is_usable(after, Symbol::Member(it))));
                continue;
            }
            kept.extend(successor);
            if let Some(now) = successor {
                self.of_member(member, now, &this);
            } else if let Some(property) = self.property_for(member, new) {
                // Compiled code still loads a field. ApiCompat does not notice.
                self.breaks(Symbol::Member(property), NO_RULE, "was a field");
                kept.insert(property);
            } else {
                self.of_member_that_left(member, new);
            }
        }
        kept
    }

    fn of_member_that_left(&mut self, old: MemberId, owner: TypeId) {
        let (before, after) = (self.before, self.after);
        let decl = before.member_decl(old);
        let ancestry = after.ancestry(owner);
        let bases = match decl.kind {
            MemberKind::Constructor => &[][..],
            _ if is_interface(after, owner) => &ancestry.interfaces,
            _ => &ancestry.classes,
        };
        let user = after.index.ty(owner).assembly;
        let is_inherited =
            |it: &MemberId| after.exists_for(user, *it) && api::is_exposed_by_owner(after, Symbol::Member(*it));
        let inherited = bases.iter().find_map(|base| Some((base, self.successor_in(base, old).filter(is_inherited)?)));
        let Some((base, new)) = inherited else {
            if !decl.is(Modifiers::OVERRIDE) {
                let may_be_inherited = ancestry.is_incomplete && decl.kind != MemberKind::Constructor;
                self.removed(Symbol::Member(old), MEMBER_MISSING).is_certain = !may_be_inherited;
            }
            return;
        };
        let known = self.observations.len();
        self.of_member(old, new, base);
        let is_other_member =
            !self.is_same_type(&before.signature(old).ty, &after.signature(new).ty.seen_through(base));
        let mut found = self.observations.split_off(known);
        found.retain(|it| it.effect == Effect::Breaking);
        // Compiled code names the type that declared it, and the runtime looks further up only for a class's methods.
        let is_field = decl.kind == MemberKind::Field;
        let is_lost = is_interface(after, owner) || is_field && !decl.is(Modifiers::CONST);
        let is_missing = is_field || is_other_member && !decl.is(Modifiers::OVERRIDE);
        let mut reason = format!("is now inherited from {}", after.show(base));
        if let Some(first) = found.first() {
            reason += &format!(", and {}", first.reason);
        }
        let effect = if is_lost || !found.is_empty() { Effect::Breaking } else { Effect::Compatible };
        if effect == Effect::Breaking || !decl.is(Modifiers::OVERRIDE) {
            let rule = if is_missing { MEMBER_MISSING } else { NO_RULE };
            self.note(effect, Symbol::Member(old), rule, &reason).is_gone = true;
        }
    }

    /// The property that a field has become, with the same name and type.
    fn property_for(&self, old: MemberId, owner: TypeId) -> Option<MemberId> {
        let (before, after) = (self.before, self.after);
        let is_it = |&new: &MemberId| {
            (before.member_kind(old), after.member_kind(new)) == (MemberKind::Field, MemberKind::Property)
                && is_usable(after, Symbol::Member(new))
                && self.is_same_type(&before.signature(old).ty, &after.signature(new).ty)
        };
        after.members_named(owner, before.member_name(old)).find(is_it)
    }

    fn of_new_member(&mut self, old_owner: TypeId, member: MemberId) {
        let (before, after) = (self.before, self.after);
        let symbol = Symbol::Member(member);
        let is_usable = is_usable(after, symbol);
        let is_explicit = after.member_decl(member).explicit_interface.is_some();
        if is_abstract(after, member) && !is_explicit && can_be_derived_from(before, old_owner) {
            let rule = match (is_usable, is_interface(after, member.owner)) {
                (false, _) => NO_RULE,
                (true, true) => INTERFACE_MEMBER_ADDED,
                (true, false) => ABSTRACT_MEMBER_ADDED,
            };
            self.breaks(symbol, rule, "is new, and every implementation must have it");
        } else if after.modifiers(member).contains(Modifiers::REQUIRED) {
            self.breaks(symbol, NO_RULE, "is new, and required");
        } else if is_usable && !after.modifiers(member).contains(Modifiers::OVERRIDE) {
            self.note(Effect::Added, symbol, NO_RULE, "");
        }
    }
}

fn attributes(model: &Model, id: TypeId) -> Vec<Attribute> {
    model.declarations(id, Position::Inside).flat_map(|(decl, _)| decl.attributes.iter().cloned()).collect()
}

fn underlying_type(model: &Model, id: TypeId) -> Ty {
    let written = model
        .declarations(id, Position::BaseList)
        .find_map(|(decl, scope)| Some(model.resolve(scope, decl.bases.first()?)));
    written.unwrap_or_else(|| model.primitive(Primitive::Int32))
}

/// All that other assemblies can see, classes first and the nearest first, with those that are missing.
fn bases(model: &Model, id: TypeId) -> Vec<Ty> {
    let ancestry = model.ancestry(id);
    let this = model.self_type(id);
    let mut all = Vec::new();
    for class in std::iter::once(&this).chain(&ancestry.classes).chain(&ancestry.interfaces) {
        let Some(id) = class.id() else { continue };
        if *class != this && is_type_exposed(model, id) {
            all.push(class.clone());
        }
        all.extend(model.bases(id).missing.iter().map(|base| base.seen_through(class)));
    }
    all
}

/// For a base that is missing, this chooses no more than the id of the rule.
fn is_named_like_an_interface(name: &str) -> bool {
    name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
}
