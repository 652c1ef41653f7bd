//! The missing `using`, or the near name.

use crate::base::Name;
use crate::decl::Access;
use crate::model::Missing;
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Scope, Ty};

const NAMESPACES_SHOWN: usize = 3;
const NEAR_NAMES: usize = 3;

/// The advice for a task that stands where its result is wanted.
pub const AWAIT_IT: &str = "await it";

/// What was meant by a name that is not found.
pub enum Guess {
    /// One of these is not imported. The likeliest is first.
    Namespaces(Vec<Name>),
    Name(&'static str),
}

fn is_usable(model: &Model, scope: Scope, id: TypeId) -> bool {
    model.index.sees_type(model.assembly_of(scope), id) && model.is_type_accessible(scope, id)
}

pub fn guess(model: &Model, scope: Scope, missing: &Missing, at: u32) -> Option<Guess> {
    let namespaces = namespaces(model, scope, missing);
    if !namespaces.is_empty() {
        return Some(Guess::Namespaces(namespaces.iter().take(NAMESPACES_SHOWN).map(|(name, _)| *name).collect()));
    }
    near_names(model, scope, missing, at).first().map(|near| Guess::Name(near.name))
}

/// Those that compare as less are likelier.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct NearName {
    /// It is a type of this namespace, which is not imported.
    pub import: Option<&'static str>,
    typos: usize,
    is_type: bool,
    pub name: &'static str,
}

/// The few that a slip of the keys would explain, the likeliest first.
pub fn near_names(model: &Model, scope: Scope, missing: &Missing, at: u32) -> Vec<NearName> {
    let (Missing::Type(wanted, _) | Missing::Simple(wanted, _) | Missing::Member(wanted, _)) = missing;
    let (lower, allowed) = (wanted.to_lowercase(), (wanted.len() / 3).clamp(1, 3));
    let typos_in = |name: Name| {
        let is_similar = name != *wanted && !name.is_empty() && name.len().abs_diff(wanted.len()) <= allowed;
        let typos = is_similar.then(|| strsim::osa_distance(&lower, &name.to_lowercase()))?;
        (typos <= allowed && typos < wanted.len()).then_some(typos)
    };
    let mut values = Vec::new();
    match missing {
        Missing::Type(..) => {}
        Missing::Simple(_, locals) => {
            values.extend(locals.iter().copied());
            let around = scope.ty.into_iter().flat_map(|ty| model.index.enclosing(ty));
            values.extend(around.flat_map(|id| member_names(model, scope, id)));
        }
        Missing::Member(_, owner) => {
            values.extend(owner.id().into_iter().flat_map(|id| member_names(model, scope, id)))
        }
    }
    let of_value =
        |name: Name| Some(NearName { import: None, typos: typos_in(name)?, is_type: false, name: name.as_str() });
    let of_type = |id: TypeId| {
        let entry = model.index.ty(id);
        let typos = typos_in(entry.name)?;
        if !is_usable(model, scope, id) || matches!(missing, Missing::Type(_, arity) if *arity != entry.arity) {
            return None;
        }
        let is_in_scope = model.lookup(scope, entry.name, &vec![Ty::Unknown; entry.arity]).is_some();
        let import = (!is_in_scope).then(|| entry.namespace.as_str());
        (is_in_scope || entry.parent.is_none()).then(|| NearName {
            import,
            typos,
            is_type: true,
            name: entry.name.as_str(),
        })
    };
    let mut near = Vec::from_iter(values.into_iter().filter_map(of_value));
    // In an expression a type stands before a dot, or in `nameof` and patterns, where it is seldom in lower case.
    let code = model.document(scope.document).summary.code();
    let is_qualifier = code.text[code.token_at(at).span.end as usize..].trim_start().starts_with(['.', '<']);
    let may_be_type = match missing {
        Missing::Type(..) => true,
        Missing::Simple(..) => is_qualifier || wanted.starts_with(char::is_uppercase),
        Missing::Member(..) => false,
    };
    if may_be_type {
        near.extend(model.index.type_ids().filter_map(of_type));
    }
    near.sort();
    near.dedup_by_key(|it| it.name);
    // What needs a directive too is a guess of last resort.
    let has_one_in_scope = near.first().is_some_and(|it| it.import.is_none());
    near.retain(|it| it.import.is_none() == has_one_in_scope);
    near.truncate(NEAR_NAMES);
    near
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
            classes.filter(extends).collect()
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

pub fn member_names(model: &Model, scope: Scope, id: TypeId) -> impl Iterator<Item = Name> {
    let user = model.assembly_of(scope);
    let ancestry = model.ancestry_for(user, id);
    let owners = std::iter::once(id).chain(ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id));
    let members = owners.flat_map(|owner| model.members_of(owner));
    let is_named_here = move |&member: &MemberId| {
        let is_hidden = match model.member_access(member) {
            Access::Private => scope.ty.is_none_or(|ty| model.index.enclosing(ty).all(|it| it != member.owner)),
            Access::Internal | Access::PrivateProtected => !model.sees_internals_of(user, member.owner),
            _ => false,
        };
        !is_hidden && model.exists_for(user, member)
    };
    members.filter(is_named_here).map(|member| model.member_name(member))
}

/// By the definitions alone, which is enough for a suggestion.
fn may_extend(model: &Model, member: MemberId, owner: &Ty) -> bool {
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
