//! Questions that several conventions ask of a declaration.

use crate::base::{HashSet, Name};
use crate::decl::{Access, MemberKind};
use crate::ide::selector::is_in_source;
use crate::ide::structure::frameworks::{attribute_names, foreign_lineage};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Ty};

pub fn has_attribute(model: &Model, member: MemberId, names: &[&str]) -> bool {
    let Some(place) = model.member_place(member) else { return false };
    let text = model.document(place.part.document).summary.text.as_str();
    // A record's property has its attributes on the parameter.
    let before = text[..place.name_at as usize].rsplit(['\n', ',']).next().unwrap_or("");
    let on_parameter = |name: &&str| model.role(member).is_some() && before.contains(*name);
    attribute_names(model, place).iter().any(|name| names.contains(name)) || names.iter().any(on_parameter)
}

/// What serializers and binders read and write.
pub fn is_public_property(model: &Model, id: MemberId) -> bool {
    model.member_kind(id) == MemberKind::Property && model.member_access(id) == Access::Public && !model.is_static(id)
}

/// The class, and then those of its bases that are in source.
pub fn with_bases(model: &Model, id: TypeId) -> impl Iterator<Item = TypeId> {
    let bases = model.ancestry(id).classes.iter().filter_map(Ty::id);
    [id].into_iter().chain(bases).filter(|&id| is_in_source(model, id))
}

/// Its own and its bases', each with its type.
pub fn properties_of(model: &Model, id: TypeId) -> impl Iterator<Item = (MemberId, &Ty)> {
    let members = with_bases(model, id).flat_map(|class| model.members_of(class));
    members.filter(|&it| is_public_property(model, it)).map(|it| (it, &model.signature(it).ty))
}

/// Whether a value of the type can hold a `wanted`: as itself, in a collection, or in a property at any depth. `seen`
/// has the types that are known not to.
pub fn can_hold(model: &Model, ty: &Ty, wanted: TypeId, seen: &mut HashSet<TypeId>) -> bool {
    let mut pending = vec![ty.clone()];
    while let Some(ty) = pending.pop() {
        pending.extend(ty.parts().iter().cloned());
        let Some(id) = ty.id().filter(|&id| is_in_source(model, id) && seen.insert(id)) else { continue };
        if with_bases(model, id).any(|class| class == wanted) {
            return true;
        }
        // A class of a framework, such as a database context, is a service and no data.
        let is_foreign = |(namespace, _): &(Option<Name>, Name)| namespace.is_none_or(|it| !it.starts_with("System"));
        if !foreign_lineage(model, &ty).iter().any(|it| is_foreign(it) && !it.1.starts_with('I')) {
            pending.extend(properties_of(model, id).map(|(_, ty)| ty.clone()));
        }
    }
    false
}
