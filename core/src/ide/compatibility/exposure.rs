//! What code in another assembly can do with a type or a member.

use crate::base::Span;
use crate::decl::{Access, MemberKind, Modifiers, TypeKind};
use crate::ide::api::{is_exposed_by_owner, is_type_exposed};
use crate::lang::csharp::syntax::Kind;
use crate::model::index::{AssemblyId, TypeEntry, TypeId};
use crate::model::{Body, MemberId, Model, Symbol};

pub fn is_interface(model: &Model, id: TypeId) -> bool {
    model.index.ty(id).kind == TypeKind::Interface
}

pub fn is_public(model: &Model, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Namespace(_) => true,
        Symbol::Type(id) => model.index.ty(id).access == Access::Public,
        // The default constructor of an abstract class is protected.
        Symbol::Member(id) if model.role(id).is_some() && model.member_kind(id) == MemberKind::Constructor => {
            model.member_access(id) == Access::Public
                && !model.index.ty(id.owner).modifiers.contains(Modifiers::ABSTRACT)
        }
        Symbol::Member(id) => model.member_access(id) == Access::Public,
    }
}

/// What is protected is of use only to a class that derives from its owner. A member's owner is taken to be usable.
pub fn is_usable(model: &Model, symbol: Symbol) -> bool {
    let is_reached = |symbol: Symbol, owner: Option<TypeId>| {
        is_exposed_by_owner(model, symbol)
            && (is_public(model, symbol) || owner.is_some_and(|it| can_have_heirs(model, it)))
    };
    match symbol {
        Symbol::Namespace(_) => true,
        Symbol::Type(id) => model.index.enclosing(id).all(|it| is_reached(Symbol::Type(it), model.index.ty(it).parent)),
        Symbol::Member(id) => {
            model.member_kind(id) != MemberKind::Finalizer
                && model.member_decl(id).explicit_interface.is_none()
                && is_reached(symbol, Some(id.owner))
        }
    }
}

fn is_open_class(entry: &TypeEntry) -> bool {
    entry.kind.is_class() && !entry.modifiers.intersects(Modifiers::SEALED | Modifiers::STATIC)
}

/// Whether it may stand in the base list of another assembly's type.
pub fn can_be_derived_from(model: &Model, id: TypeId) -> bool {
    let is_constructor = |&it: &MemberId| model.member_kind(it) == MemberKind::Constructor;
    let mut constructors = model.members_of(id).filter(is_constructor);
    is_interface(model, id)
        || is_open_class(model.index.ty(id)) && constructors.any(|it| is_exposed_by_owner(model, Symbol::Member(it)))
}

/// The same, or a class below it may: an internal constructor does not keep its protected members from that one's heirs.
pub fn can_have_heirs(model: &Model, id: TypeId) -> bool {
    let entry = model.index.ty(id);
    let is_way_in = |other: TypeId| {
        model.index.ty(other).assembly == entry.assembly
            && is_open_class(model.index.ty(other))
            && is_type_exposed(model, other)
            && model.derives_from(other, id)
            && can_be_derived_from(model, other)
    };
    can_be_derived_from(model, id) || is_open_class(entry) && model.index.type_ids().any(is_way_in)
}

pub fn is_abstract(model: &Model, member: MemberId) -> bool {
    if model.modifiers(member).contains(Modifiers::ABSTRACT) {
        return true;
    }
    let Some(place) = model.member_place(member) else { return false };
    if !is_interface(model, member.owner) || model.is_static(member) {
        return false;
    }
    if model.member_kind(member) == MemberKind::Method {
        return matches!(place.body, Body::None);
    }
    // An accessor has a body after an arrow, or within a second pair of braces. `#if` may switch either off.
    let code = model.document(place.part.document).summary.code();
    let tokens = || code.lexer_in(Span::new(place.extent.after_attributes, place.extent.span.end));
    !tokens().any(|token| token.kind == Kind::Arrow) && tokens().filter(|token| token.is(b'{')).count() < 2
}

pub fn can_be_overridden(model: &Model, member: MemberId) -> bool {
    let modifiers = model.modifiers(member);
    // In source, an interface's member is virtual without saying so.
    let is_implied =
        is_interface(model, member.owner) && model.member_place(member).is_some() && !model.is_static(member);
    (is_implied || modifiers.intersects(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE))
        && !modifiers.contains(Modifiers::SEALED)
}

/// Whether a generator may add to it what we do not have.
pub fn may_lack_members(model: &Model, id: TypeId) -> bool {
    let entry = model.index.ty(id);
    entry.modifiers.contains(Modifiers::PARTIAL) && model.index.assembly(entry.assembly).lacks_generated_code
}

/// Whether the assembly sends those who look for an outermost type to another.
pub fn forwards(model: &Model, assembly: AssemblyId, ty: &TypeEntry) -> bool {
    if let Some(library) = &model.index.assembly(assembly).library {
        return library.forwards(ty.namespace, ty.name, ty.arity).is_some();
    }
    let mut summaries = model.documents.iter().filter(|it| it.assembly == assembly).map(|it| &it.summary);
    summaries.any(|summary| {
        summary.global_attributes.iter().any(|list| {
            let text = list.of(summary.text.as_str());
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            text.contains("TypeForwardedTo") && words.any(|word| ty.name == word)
        })
    })
}
