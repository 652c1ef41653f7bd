//! Changes that can break code in another assembly, be it compiled again or not.

use indexmap::IndexSet;

use super::declarations::counterpart;
use crate::base::{FilePath, HashMap, HashSet, Name};
use crate::decl::{Access, AccessorKind, MemberDecl, MemberKind, Modifiers, TypeKind, TypeParameter};
use crate::ide::api::{is_exposed_by_owner, is_type_exposed};
use crate::ide::{Brief, Describer, documentation_id};
use crate::model::index::{Part, TypeId};
use crate::model::{Body, MemberId, Model, Role, Symbol, Ty, copies_of};
use crate::workspace::Snapshot;

pub struct Break {
    /// As it is now, unless it is gone.
    pub brief: Brief,
    /// Such as "was removed".
    pub reason: String,
}

/// Among the types that had a part in one of the files, or have one now. Programs and tests have no API.
pub fn breaks(snapshot: &Snapshot, before: Describer, paths: &[&FilePath]) -> Vec<Break> {
    let after = Describer { model: &snapshot.model, base: before.base };
    let mut types = types_in(before.model, paths);
    types.extend(types_in(after.model, paths).into_iter().filter_map(|id| counterpart(after.model, id, before.model)));
    let mut comparison = Comparison { before, after, breaks: Vec::new() };
    for old in types {
        let assembly = before.model.index.ty(old).assembly;
        let is_library = !after.model.index.assembly(assembly).settings.is_program
            && snapshot.project(assembly).test_framework().is_none();
        if is_library && is_type_exposed(before.model, old) {
            comparison.of_type(old);
        }
    }
    let mut seen = HashSet::default();
    comparison.breaks.retain(|it| seen.insert((it.brief.to_string(), it.reason.clone())));
    comparison.breaks
}

fn types_in(model: &Model, paths: &[&FilePath]) -> IndexSet<TypeId> {
    let mut types = IndexSet::new();
    for document in paths.iter().flat_map(|path| copies_of(model, path)) {
        let count = model.document(document).summary.types.len() as u32;
        types.extend((0..count).map(|index| model.index.type_of(Part { document, index })));
    }
    types
}

struct Comparison<'a> {
    before: Describer<'a>,
    after: Describer<'a>,
    breaks: Vec<Break>,
}

impl Comparison<'_> {
    fn add(&mut self, symbol: Symbol, reason: impl Into<String>) {
        self.breaks.push(Break { brief: self.after.brief(symbol), reason: reason.into() });
    }

    fn add_removed(&mut self, symbol: Symbol) {
        self.breaks.push(Break { brief: self.before.brief(symbol), reason: "no longer exists".to_owned() });
    }

    fn of_type(&mut self, old: TypeId) {
        let (before, after) = (self.before.model, self.after.model);
        let Some(new) = counterpart(before, old, after) else { return self.add_removed(Symbol::Type(old)) };
        if !is_type_exposed(after, new) {
            return self.add(Symbol::Type(new), "is no longer public");
        }
        if let Some(reason) = type_break(before, old, after, new) {
            self.add(Symbol::Type(new), reason);
        }
        let inherited = after.ancestry(new).classes.iter().filter_map(Ty::id);
        let mut members: HashMap<String, MemberId> = HashMap::default();
        for member in [new].into_iter().chain(inherited).flat_map(|owner| after.members_of(owner)) {
            // A member may move up to a base class, but no constructor is inherited.
            if member.owner == new || after.member_kind(member) != MemberKind::Constructor {
                members.entry(key(after, member)).or_insert(member);
            }
        }
        let mut known = HashSet::default();
        for member in before.members_of(old) {
            let key = key(before, member);
            let successor = members.get(&key);
            known.insert(key);
            if !is_exposed_by_owner(before, Symbol::Member(member)) {
                continue;
            }
            let is_supplied = before.role(member) == Some(Role::Implicit) && before.member_name(member) != ".ctor";
            match successor {
                Some(&now) => {
                    if let Some(reason) = member_break(before, member, after, now) {
                        self.add(Symbol::Member(now), reason);
                    }
                }
                // What it was supplied for is reported.
                None if is_supplied && before.member_name(member) != "Invoke" => {}
                None if before.modifiers(member).contains(Modifiers::OVERRIDE) => {}
                None => self.add_removed(Symbol::Member(member)),
            }
        }
        for member in after.members_of(new).filter(|&member| !known.contains(&key(after, member))) {
            if is_abstract(after, member) && can_be_derived_from(before, old) {
                self.add(Symbol::Member(member), "is new, and every implementation must have it");
            } else if after.modifiers(member).contains(Modifiers::REQUIRED) {
                self.add(Symbol::Member(member), "is new, and required");
            }
        }
    }
}

/// Its documentation id, without its type.
fn key(model: &Model, member: MemberId) -> String {
    let (id, owner) =
        (documentation_id(model, Symbol::Member(member)), documentation_id(model, Symbol::Type(member.owner)));
    format!("{}{}", &id[..1], id.get(owner.len()..).unwrap_or_default())
}

fn can_be_derived_from(model: &Model, id: TypeId) -> bool {
    let entry = model.index.ty(id);
    let is_constructor = |member| model.member_kind(member) == MemberKind::Constructor;
    let has_constructor =
        model.members_of(id).any(|it| is_constructor(it) && is_exposed_by_owner(model, Symbol::Member(it)));
    let is_open_class = entry.kind.is_class() && !entry.modifiers.intersects(Modifiers::SEALED | Modifiers::STATIC);
    entry.kind == TypeKind::Interface || is_open_class && has_constructor
}

fn is_abstract(model: &Model, member: MemberId) -> bool {
    if model.modifiers(member).contains(Modifiers::ABSTRACT) {
        return true;
    }
    let Some(place) = model.member_place(member) else { return false };
    let code = place.extent.span.of(model.document(place.part.document).summary.text.as_str());
    // An accessor has a body after an arrow, or within a second pair of braces.
    let has_body = code.contains("=>") || code.matches('{').count() > 1;
    let is_method_with_body = model.member_kind(member) == MemberKind::Method && !matches!(place.body, Body::None);
    model.index.ty(member.owner).kind == TypeKind::Interface
        && !model.is_static(member)
        && !has_body
        && !is_method_with_body
}

fn type_break(before: &Model, old: TypeId, after: &Model, new: TypeId) -> Option<String> {
    let (then, now) = (before.index.ty(old), after.index.ty(new));
    if then.kind != now.kind && !(then.kind.is_class() && now.kind.is_class()) {
        return Some(format!("is no longer a {}", then.kind.keyword()));
    }
    let added = now.modifiers.difference(then.modifiers);
    if added.intersects(Modifiers::SEALED | Modifiers::STATIC) && can_be_derived_from(before, old) {
        return Some("can no longer be derived from".to_owned());
    }
    if added.contains(Modifiers::ABSTRACT) && can_be_derived_from(before, old) {
        return Some("has become abstract".to_owned());
    }
    let bases = |model: &Model, id| {
        let ancestry = model.ancestry(id);
        let known = ancestry.classes.iter().chain(&ancestry.interfaces);
        let exposed = known.filter(|base| base.id().is_none_or(|id| is_type_exposed(model, id)));
        exposed.chain(&model.bases(id).missing).map(|base| model.show(base)).collect::<Vec<_>>()
    };
    let kept = bases(after, new);
    if let Some(lost) = bases(before, old).into_iter().find(|base| !kept.contains(base)) {
        return Some(format!("is no longer a {lost}"));
    }
    new_constraint(&before.type_decl(old).type_parameters, &after.type_decl(new).type_parameters)
}

fn new_constraint(then: &[TypeParameter], now: &[TypeParameter]) -> Option<String> {
    for (old, new) in then.iter().zip(now) {
        let known: Vec<String> = old.constraints.iter().map(ToString::to_string).collect();
        if let Some(added) = new.constraints.iter().find(|it| !known.contains(&it.to_string())) {
            return Some(format!("has the new constraint {} : {added}", new.name));
        }
    }
    None
}

fn member_break(before: &Model, old: MemberId, after: &Model, new: MemberId) -> Option<String> {
    let (then, now) = (before.member_decl(old), after.member_decl(new));
    if !is_exposed_by_owner(after, Symbol::Member(new))
        || before.member_access(old) == Access::Public && after.member_access(new) != Access::Public
    {
        return Some("is less accessible".to_owned());
    }
    let (old_type, new_type) = (before.show(&before.signature(old).ty), after.show(&after.signature(new).ty));
    if old_type != new_type && !is_renamed_type_parameter(before, old, after, new) {
        return Some(format!("was of type {old_type}"));
    }
    if before.is_static(old) != after.is_static(new) {
        return Some(if after.is_static(new) { "has become static" } else { "is no longer static" }.to_owned());
    }
    let can_be_overridden = |decl: &MemberDecl| {
        decl.is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE) && !decl.is(Modifiers::SEALED)
    };
    if can_be_derived_from(before, old.owner) {
        if can_be_overridden(then) && !can_be_overridden(now) {
            return Some("can no longer be overridden".to_owned());
        }
        if is_abstract(after, new) && !is_abstract(before, old) {
            return Some("has become abstract".to_owned());
        }
    }
    let added = now.modifiers.flags.difference(then.modifiers.flags);
    if added.contains(Modifiers::REQUIRED) {
        return Some("has become required".to_owned());
    }
    if added.contains(Modifiers::READONLY) && now.kind == MemberKind::Field {
        return Some("has become readonly".to_owned());
    }
    if value_of(before, old) != value_of(after, new) {
        return Some("has another value".to_owned());
    }
    lost_accessor(then, now)
        .or_else(|| parameter_break(then, now))
        .or_else(|| new_constraint(&then.type_parameters, &now.type_parameters))
}

fn is_renamed_type_parameter(before: &Model, old: MemberId, after: &Model, new: MemberId) -> bool {
    let by_position = |model: &Model, id| {
        let ty = model.signature(id).ty.substitute(&|ty| match ty {
            Ty::TypeParameter(_, at) => Some(Ty::Missing(Name::new(&format!("`{at}")), [].into())),
            Ty::MethodParameter(_, at) => Some(Ty::Missing(Name::new(&format!("``{at}")), [].into())),
            _ => None,
        });
        model.show(&ty)
    };
    by_position(before, old) == by_position(after, new)
}

/// Of a constant, which is compiled into its users: the last value that is written, and how many members have come since.
fn value_of(model: &Model, mut member: MemberId) -> (Option<String>, i64) {
    let mut steps = 0;
    loop {
        let decl = model.member_decl(member);
        match (decl.value.as_deref(), member.previous()) {
            (Some(text), _) => {
                return text
                    .parse::<i64>()
                    .map_or((Some(text.to_owned()), steps), |it| (None, it.saturating_add(steps)));
            }
            (None, Some(previous)) if decl.kind == MemberKind::EnumMember => member = previous,
            (None, _) => return (None, steps),
        }
        steps += 1;
    }
}

fn lost_accessor(then: &MemberDecl, now: &MemberDecl) -> Option<String> {
    let has = |decl: &MemberDecl, wanted| {
        let is_hidden = |flags: Modifiers| {
            matches!(flags.access(), Some(Access::Private | Access::Internal | Access::PrivateProtected))
        };
        decl.accessors.iter().any(|(kind, own)| *kind == wanted && !is_hidden(own.flags))
    };
    let accessors = [(AccessorKind::Get, "get"), (AccessorKind::Set, "set"), (AccessorKind::Init, "init")];
    let (_, lost) = accessors.into_iter().find(|&(kind, _)| has(then, kind) && !has(now, kind))?;
    Some(format!("has lost its {lost} accessor"))
}

fn parameter_break(then: &MemberDecl, now: &MemberDecl) -> Option<String> {
    for (old, new) in then.parameters.iter().zip(&now.parameters) {
        let has_lost_a_form = old.default.is_some() && new.default.is_none()
            || old.is_params && !new.is_params
            || old.is_this && !new.is_this;
        if old.name != new.name || old.passing != new.passing || has_lost_a_form {
            return Some(format!("had the parameter {old}"));
        }
    }
    None
}
