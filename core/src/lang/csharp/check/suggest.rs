//! The missing `using`, or the near name.

use crate::base::Name;
use crate::model::Missing;
use crate::model::index::TypeId;
use crate::model::{Model, Scope, Ty};

const NAMESPACES_SHOWN: usize = 3;

/// What was meant by a name that is not found.
pub enum Guess {
    /// One of these is not imported. The likeliest is first.
    Namespaces(Vec<Name>),
    Name(&'static str),
}

fn is_usable(model: &Model, scope: Scope, id: TypeId) -> bool {
    model.index.sees_type(model.assembly_of(scope), id) && model.is_type_accessible(scope, id)
}

pub fn guess(model: &Model, scope: Scope, missing: &Missing) -> Option<Guess> {
    let namespaces = namespaces(model, scope, missing);
    if !namespaces.is_empty() {
        return Some(Guess::Namespaces(namespaces.iter().take(NAMESPACES_SHOWN).map(|(name, _)| *name).collect()));
    }
    let type_names =
        || model.index.type_ids().filter(|&id| is_usable(model, scope, id)).map(|id| model.index.ty(id).name);
    match missing {
        Missing::Type(name, _) => nearest(*name, type_names()),
        Missing::Simple(name, locals) => {
            let around = scope.ty.into_iter().flat_map(|ty| model.index.enclosing(ty));
            let members = around.flat_map(|id| member_names(model, scope, id));
            nearest(*name, locals.iter().copied().chain(members)).or_else(|| nearest(*name, type_names()))
        }
        Missing::Member(name, owner) => nearest(*name, member_names(model, scope, owner.id()?)),
    }
}

/// Those that would supply the name, each with whether it is a library's. The solution's come first, then the shortest.
pub fn namespaces(model: &Model, scope: Scope, missing: &Missing) -> Vec<(Name, bool)> {
    let with_type = |name: Name, arity: Option<usize>| {
        let fits =
            |&id: &TypeId| model.index.ty(id).parent.is_none() && arity.is_none_or(|it| it == model.index.ty(id).arity);
        Vec::from_iter(model.index.types_named(name).iter().copied().filter(fits))
    };
    let types = match missing {
        Missing::Type(name, arity) => with_type(*name, Some(*arity)),
        Missing::Simple(name, _) => with_type(*name, None),
        Missing::Member(name, owner) => {
            let classes = model.index.static_classes.keys().flat_map(|&namespace| model.extenders(namespace, *name));
            let extends = |&class: &TypeId| {
                model
                    .members_named_for(model.assembly_of(scope), class, *name)
                    .any(|member| may_extend(model, member, owner))
            };
            classes.copied().filter(extends).collect()
        }
    };
    let is_imported = |namespace| {
        model.levels(scope).any(|(level, own)| {
            own == namespace || model.imports(scope.document, level).namespaces.iter().any(|it| it.0 == namespace)
        })
    };
    let entries = types.into_iter().filter(|&id| is_usable(model, scope, id)).map(|id| model.index.ty(id));
    let mut namespaces = Vec::from_iter(
        entries.filter(|it| !is_imported(it.namespace)).map(|it| (it.namespace, it.in_library.is_some())),
    );
    namespaces.sort_by_cached_key(|&(name, is_of_library)| (is_of_library, name.len(), name.as_str()));
    namespaces.dedup();
    namespaces
}

fn member_names(model: &Model, scope: Scope, id: TypeId) -> impl Iterator<Item = Name> {
    let user = model.assembly_of(scope);
    let ancestry = model.ancestry_for(user, id);
    let owners = std::iter::once(id).chain(ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id));
    let members = owners.flat_map(|owner| model.members_of(owner));
    members.filter(move |&member| model.exists_for(user, member)).map(|member| model.member_name(member))
}

/// By the definitions alone, which is enough for a suggestion.
fn may_extend(model: &Model, member: crate::model::MemberId, owner: &Ty) -> bool {
    let signature = model.signature(member);
    let is_classic = model.member_decl(member).parameters.first().is_some_and(|first| first.is_this);
    let receiver =
        signature.receiver.as_ref().or(signature.parameters.first().map(|(_, ty)| ty).filter(|_| is_classic));
    receiver.is_some_and(|receiver| match (owner.id(), receiver.id()) {
        (Some(own), Some(wanted)) => own == wanted || model.derives_from(own, wanted),
        (None, Some(wanted)) => model.index.ty(wanted).name == "IEnumerable",
        (_, None) => receiver.is_type_parameter() || matches!((owner, receiver), (Ty::Array(..), Ty::Array(..))),
    })
}

fn nearest(wanted: Name, names: impl Iterator<Item = Name>) -> Option<Guess> {
    let (lower, allowed) = (wanted.to_lowercase(), (wanted.len() / 3).clamp(1, 3));
    let similar =
        names.filter(|name| *name != wanted && !name.is_empty() && name.len().abs_diff(wanted.len()) <= allowed);
    let ranked = similar.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name.as_str()));
    ranked.filter(|(typos, _)| *typos <= allowed && *typos < wanted.len()).min().map(|(_, name)| Guess::Name(name))
}
