//! The declarations that one cannot share its name with, whatever their letter case.

use super::LANGUAGE;
use super::items::item_of;
use super::scope::Names;
use crate::base::Name;
use crate::base::words::same_but_for_case;
use crate::decl::{Access, MemberKind};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Position, Symbol};

/// Those that it collides with, hides or is hidden by.
pub fn rivals(model: &Model, symbol: Symbol) -> Vec<Symbol> {
    let mut rivals = match symbol {
        Symbol::Type(id) if is_ours(model, id) => of_type(model, id),
        Symbol::Member(id) => of_member(model, id),
        _ => Vec::new(),
    };
    // Between two members of other languages, their own rules hold.
    let is_own_member = |symbol: Symbol| symbol.member().is_some_and(|id| is_ours(model, id.owner));
    rivals.retain(|&rival| {
        rival != symbol && (symbol.member().is_none() || is_own_member(symbol) || is_own_member(rival))
    });
    rivals
}

fn is_ours(model: &Model, id: TypeId) -> bool {
    model.frontend_of_type(id).is_some_and(|frontend| *frontend.language() == LANGUAGE)
}

fn of_type(model: &Model, id: TypeId) -> Vec<Symbol> {
    let index = &model.index;
    let entry = index.ty(id);
    let mut rivals = Vec::new();
    let Some(names) = Names::new(model, model.scope_of(id, entry.parts[0], Position::Inside)) else { return rivals };
    if let Some(parent) = entry.parent {
        rivals.extend(in_type(model, parent, entry.name));
    } else {
        for member in names.spellings(entry.name).filter_map(|name| index.namespace_member(entry.namespace, name)) {
            rivals.extend(member.types.iter().filter(|&&it| names.sees(it)).map(|&it| Symbol::Type(it)));
            rivals.extend(member.namespace.iter().map(|namespace| Symbol::Namespace(namespace.0)));
        }
    }
    rivals.retain(
        |&it| !matches!(it, Symbol::Type(other) if Some(other) != entry.parent && index.ty(other).arity != entry.arity),
    );
    rivals
}

/// What has the name in a type. The type itself stands for a type parameter.
fn in_type(model: &Model, owner: TypeId, name: Name) -> Vec<Symbol> {
    let nested = model.index.ty(owner).nested.iter().filter(|&&id| same_but_for_case(&model.index.ty(id).name, &name));
    let mut found: Vec<Symbol> = nested.copied().map(Symbol::Type).collect();
    found.extend(model.members_called(owner, name, true).into_iter().map(Symbol::Member));
    if model.type_decl(owner).type_parameters.iter().any(|it| same_but_for_case(&it.name, &name)) {
        found.push(Symbol::Type(owner));
    }
    found
}

fn of_member(model: &Model, id: MemberId) -> Vec<Symbol> {
    let (name, kind) = (model.member_name(id), model.member_kind(id));
    let this = model.self_type(id.owner);
    let overloads = |other: MemberId| {
        matches!(kind, MemberKind::Method | MemberKind::Property | MemberKind::Indexer)
            && model.member_kind(other) == kind
            && !model.have_same_parameters((id, &this), (other, &model.self_type(other.owner)))
    };
    let mut rivals = in_type(model, id.owner, name);
    rivals.retain(|rival| rival.member().is_none_or(|it| !overloads(it) && model.canonical(it) != model.canonical(id)));
    let hides_by_name = |id| item_of(model, id).is_some_and(|item| item.hides_by_name);
    let is_inherited = |id| model.member_access(id) != Access::Private && kind != MemberKind::EnumMember;
    for base in
        model.member_sources(&this).iter().chain(model.ancestry(id.owner).classes.last()).filter_map(|it| it.id())
    {
        let hidden = model.members_called(base, name, true).into_iter();
        rivals
            .extend(hidden.filter(|&it| is_inherited(it) && (hides_by_name(id) || !overloads(it))).map(Symbol::Member));
    }
    for heir in model.descendants(id.owner) {
        if is_inherited(id) && model.member_sources(&model.self_type(heir)).iter().any(|it| it.id() == Some(id.owner)) {
            let hiding = model.members_called(heir, name, true).into_iter();
            rivals.extend(hiding.filter(|&it| hides_by_name(it) || !overloads(it)).map(Symbol::Member));
        }
    }
    rivals
}
