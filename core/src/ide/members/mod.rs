//! What can be called on a value or a type: its own members, those that it inherits, and the extensions that take it.
//!
//! The answer depends on where the call would stand, which decides what is accessible and what is imported. A position
//! brings that place along. For a bare name, a [`Viewpoint`] is chosen.

mod subject;

pub use self::subject::{NoSubject, Subject, Viewpoint, subject};
use super::api::{compact, warnings};
use super::substitution::Substitution;
use super::{kind_name, name_of};
use crate::base::Name;
use crate::decl::{Modifiers, Primitive, TypeKind, render};
use crate::lang::csharp::{Access, Binder, Usable};
use crate::model::index::TypeId;
use crate::model::{Meaning, Model, Scope, Symbol, Ty};
use crate::workspace::Snapshot;

/// In the order of an answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Availability {
    Member,
    ImportedExtension,
    /// It takes a `using` of its class's namespace.
    Extension,
    /// What every object has.
    Universal,
}

pub struct Offer {
    pub name: Name,
    pub kind: &'static str,
    /// As it reads after the dot: without the receiver, and with the type arguments that the receiver fixes.
    pub signature: String,
    /// The type that declares it.
    pub owner: String,
    /// For an extension, the namespace of its class.
    pub namespace: Option<Name>,
    pub availability: Availability,
    parameter_count: usize,
}

pub struct Offers {
    /// By the type that declares them, the nearest first, and then by name. Of overloads, the shortest comes first.
    pub all: Vec<Offer>,
    /// The type, a base or an argument is missing, so more may apply.
    pub is_incomplete: bool,
}

pub fn offers(snapshot: &Snapshot, subject: &Subject) -> Offers {
    let model = &snapshot.model;
    match subject.unit(snapshot) {
        // Only the body knows the constraints of a local function's type parameters.
        Some(unit) => offers_through(&mut Binder::for_questions(&unit.body(model), unit.scope), model, subject),
        None => Binder::ask(model, subject.scope, |binder| offers_through(binder, model, subject)),
    }
}

fn offers_through(binder: &mut Binder, model: &Model, subject: &Subject) -> Offers {
    let ty = &subject.ty;
    let accesses: &[Access] = if subject.is_type { &[Access::Instance, Access::Static] } else { &[Access::Instance] };
    let mut usable = Vec::new();
    let mut extensions = Vec::new();
    for &access in accesses {
        usable.extend(binder.usable_members(ty, access));
        extensions.extend(binder.usable_extensions(ty, access));
    }
    // A type has more above it than any of its bases has.
    usable.sort_by_cached_key(|it| {
        let ancestry = model.ancestry(it.id.owner);
        std::cmp::Reverse(ancestry.classes.len() + ancestry.interfaces.len())
    });
    // Nobody calls `ReferenceEquals` through another type, or makes an enum with `new`.
    usable.retain(|it| {
        let is_of_object = it.owner != *ty && binder.is(&it.owner, Primitive::Object);
        let is_of_enum = model.index.ty(it.id.owner).kind == TypeKind::Enum;
        if model.is_static(it.id) { !is_of_object } else { !is_of_enum }
    });
    if !subject.is_in_file {
        extensions.retain(|it| !model.index.ty(it.id.owner).modifiers.contains(Modifiers::FILE));
    }
    extensions.sort_by_cached_key(|it| {
        let class = model.index.ty(it.id.owner);
        (class.in_library.is_some(), class.namespace.as_str(), class.name.as_str(), it.id)
    });
    usable.extend(extensions);

    let mut owners = indexmap::IndexSet::new();
    let mut all = elements(model, ty);
    for member in &usable {
        let class = member.id.owner;
        let is_imported = || match subject.is_in_file {
            true => binder.has_imported(class),
            false => is_imported_everywhere(model, subject.scope, class),
        };
        let availability = match member.is_extension {
            true if is_imported() => Availability::ImportedExtension,
            true => Availability::Extension,
            false if binder.is(&member.owner, Primitive::Object) => Availability::Universal,
            false => Availability::Member,
        };
        let offer = offer(model, subject.scope, member, availability);
        owners.insert((offer.owner.clone(), offer.namespace));
        all.push(offer);
    }
    all.sort_by_cached_key(|it| {
        let owner = owners.get_index_of(&(it.owner.clone(), it.namespace));
        (
            it.availability,
            owner,
            it.name.as_str(),
            it.signature.starts_with('['),
            it.parameter_count,
            it.signature.clone(),
        )
    });
    // Overloads for `Span<T>` and for `IEnumerable<T>` read alike after the dot.
    all.dedup_by(|a, b| (&a.signature, &a.owner, a.namespace) == (&b.signature, &b.owner, b.namespace));
    let is_incomplete = ty.mentions(&|part| binder.is_incomplete(part)) || binder.may_have_unseen_members(ty);
    Offers { all, is_incomplete }
}

fn is_imported_everywhere(model: &Model, scope: Scope, class: TypeId) -> bool {
    let namespace = model.index.ty(class).namespace;
    let mut global = model.usings(scope.document, 0).filter(|(using, _)| using.is_global && using.alias.is_none());
    namespace.is_empty()
        || global.any(|(using, scope)| match model.meaning(scope, &using.target, &mut ()) {
            Meaning::Namespace(name, _) => name == namespace,
            Meaning::Type(ty) => ty.id() == Some(class),
        })
}

/// Those of a tuple that have names, or the properties of an anonymous type.
fn elements(model: &Model, ty: &Ty) -> Vec<Offer> {
    let (Ty::Tuple(types, names) | Ty::Anonymous(types, names)) = ty else { return Vec::new() };
    let element = |(element, &name): (&Ty, &Name)| Offer {
        name,
        kind: if matches!(ty, Ty::Tuple(..)) { "field" } else { "property" },
        signature: format!("{} {name}", model.show(element)),
        owner: model.show(ty),
        namespace: None,
        availability: Availability::Member,
        parameter_count: 0,
    };
    types.iter().zip(names.iter()).filter(|(_, name)| !name.is_empty()).map(element).collect()
}

fn offer(model: &Model, scope: Scope, member: &Usable, availability: Availability) -> Offer {
    let id = member.id;
    let class = model.index.ty(id.owner);
    let mut decl = model.member_decl_for(model.assembly_of(scope), id).clone();
    let mut substitution = Substitution::new(model, id, &member.owner);
    for (position, argument) in member.type_arguments.iter().enumerate() {
        substitution.add(model, &Ty::MethodParameter(id, position), argument);
    }
    if member.is_extension && decl.extension.is_none() {
        decl.parameters = decl.parameters[1..].into();
        decl.modifiers.text = Name::new(&decl.modifiers.text.replace("static ", ""));
        let parameters = decl.type_parameters.iter().zip(&member.type_arguments);
        decl.type_parameters = parameters.filter(|(_, it)| **it == Ty::Unknown).map(|(it, _)| it.clone()).collect();
    }
    let signature = format!("{}{}", render::member(&decl, class.name), render::constraints(&decl.type_parameters));
    Offer {
        name: name_of(model, Symbol::Member(id)),
        kind: kind_name(model, Symbol::Member(id)),
        signature: warnings(decl.attributes.iter()) + &compact(&substitution.apply(&signature)),
        owner: model.show(&member.owner),
        namespace: if member.is_extension { Some(class.namespace) } else { None },
        availability,
        parameter_count: decl.parameters.len(),
    }
}
