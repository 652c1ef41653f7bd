//! System.Text.Json completes a context that has `[JsonSerializable(typeof(T))]`. It adds `Default`, and a property for
//! each type that serializing a `T` can reach: `Parcel`, `ListParcel`, `NullableInt32`, `StringArray`.

use indexmap::IndexMap;

use super::{Derived, Generator, Naming, attributes};
use crate::base::{HashSet, Name, limits};
use crate::decl::{Access, AccessorKind, MemberDecl, MemberKind, Primitive, Segment, TypeKind, TypePath, TypeRef};
use crate::model::index::TypeId;
use crate::model::synthesized::{VOID, external, member, parameter, property};
use crate::model::{Known, MemberId, Model, Role, Symbol, Ty};

const METADATA: &str = "System.Text.Json.Serialization.Metadata";
/// A generic type that holds a larger form of itself would never end.
const LARGEST_TYPE: usize = 32;

pub struct JsonContext;

impl Generator for JsonContext {
    fn assemblies(&self) -> &'static [&'static str] {
        &["System.Text.Json.SourceGeneration"]
    }

    fn open_attributes(&self) -> &'static [&'static str] {
        // Which types are reached differs between releases, and the attributes of compiled members are not read.
        &["JsonSerializable"]
    }

    fn members(&self, model: &Model, owner: TypeId, naming: Naming) -> Vec<Derived> {
        let mut roots = attributes::of_type(model, owner);
        roots.retain(|attribute| attribute.name == "JsonSerializable");
        let Some(first) = roots.first() else { return Vec::new() };
        let place = model.part_place(first.part);
        let derived = |decl, origin| Derived { decl, origin, place, is_hook: false };

        // Each type, with the name that its attribute gives its property.
        let mut reached: IndexMap<Ty, Option<String>> = IndexMap::new();
        for root in &roots {
            let Some(ty) = root.type_argument(model, owner) else { continue };
            let mut given = root.named("TypeInfoPropertyName").map(str::to_owned);
            if let Some(name) = &mut given
                && root.is_name_of("TypeInfoPropertyName")
                && let Some(id) = ty.id()
                && model.index.ty(id).name == name.as_str()
            {
                *name = naming(Symbol::Type(id), model.index.ty(id).name).to_string();
            }
            reached.entry(ty).or_insert(given);
        }
        let mut next = 0;
        while next < reached.len().min(limits::SERIALIZED_TYPES) {
            let parts = reached.get_index(next).map(|(ty, _)| serialized_parts(model, ty)).unwrap_or_default();
            for part in parts.into_iter().filter(|part| part.fits(&mut { LARGEST_TYPE })) {
                reached.entry(part).or_default();
            }
            next += 1;
        }

        let mut made: Vec<_> =
            context_members(model, owner).into_iter().map(|decl| derived(decl, Symbol::Type(owner))).collect();
        let mut taken = HashSet::default();
        for (ty, given) in reached {
            let Some(name) = given.or_else(|| property_name(model, &ty, naming)) else { continue };
            if taken.insert(name.clone()) {
                let info = external(METADATA, "JsonTypeInfo", [written(model, &ty)]);
                let origin = Symbol::Type(main_type(model, &ty).unwrap_or(owner));
                made.push(derived(property(info, &name, &[AccessorKind::Get]), origin));
            }
        }
        made
    }
}

fn context_members(model: &Model, owner: TypeId) -> Vec<MemberDecl> {
    let options = || external("System.Text.Json", "JsonSerializerOptions", []);
    let getter = |modifiers, ty, name| MemberDecl {
        accessors: [(AccessorKind::Get, Default::default())].into(),
        ..member(MemberKind::Property, modifiers, ty, name, &[])
    };
    let info = TypeRef::Nullable(external(METADATA, "JsonTypeInfo", []).into());
    let wanted = parameter(external("System", "Type", []), "type");
    vec![
        getter("public static", TypeRef::named(model.index.ty(owner).name, Box::default()), "Default"),
        getter("protected override", TypeRef::Nullable(options().into()), "GeneratedSerializerOptions"),
        member(MemberKind::Constructor, "public", VOID, ".ctor", &[parameter(options(), "options")]),
        member(MemberKind::Method, "public override", info, "GetTypeInfo", &[wanted]),
    ]
}

/// The types that a value of this one is written with.
fn serialized_parts(model: &Model, ty: &Ty) -> Vec<Ty> {
    let Ty::Named(id, arguments) = ty else {
        let is_bytes = matches!(ty, Ty::Array(element, 1) if model.primitive_of(element) == Some(Primitive::Byte));
        return if is_bytes { Vec::new() } else { ty.parts().to_vec() };
    };
    let entry = model.index.ty(*id);
    let own = attributes::of_type(model, *id);
    let is_built_in = entry.in_library.is_some()
        && (entry.namespace == "System"
            || entry.namespace.starts_with("System.Text.Json")
            || entry.namespace == "System.Reflection");
    if is_built_in || matches!(entry.kind, TypeKind::Enum | TypeKind::Delegate) {
        // Those of `Nullable<T>`, `Memory<T>` and tuples.
        return arguments.to_vec();
    }
    if own.iter().any(|attribute| attribute.name == "JsonConverter") {
        return Vec::new();
    }
    let derived_types = own.iter().filter(|attribute| attribute.name == "JsonDerivedType");
    let mut parts: Vec<Ty> = derived_types.filter_map(|attribute| attribute.type_argument(model, *id)).collect();
    if let Some(elements) = elements_of(model, ty, *id) {
        parts.extend(elements);
        return parts;
    }
    for level in std::iter::once(ty.clone()).chain(model.member_sources(ty)) {
        let Some(level_id) = level.id() else { continue };
        // Asking a context for its members would come back here.
        if attributes::of_type(model, level_id).iter().any(|attribute| attribute.name == "JsonSerializable") {
            continue;
        }
        let members = model.members_of(level_id).filter(|&member| is_serialized(model, member));
        parts.extend(members.map(|member| model.signature(member).ty.seen_through(&level)));
    }
    parts
}

/// For a collection, the type of its elements, or those of its keys and values.
fn elements_of(model: &Model, ty: &Ty, id: TypeId) -> Option<Vec<Ty>> {
    let mut all = vec![ty.clone()];
    all.extend(model.ancestry(id).interfaces.iter().map(|interface| interface.seen_through(ty)));
    let is_dictionary = |it: &&Ty| {
        it.parts().len() == 2
            && it.id().is_some_and(|id| matches!(&*model.index.ty(id).name, "IDictionary" | "IReadOnlyDictionary"))
    };
    let is_sequence = |it: &&Ty| model.is_known(it, Known::Enumerable) || model.is_known(it, Known::AsyncEnumerable);
    if let Some(collection) = all.iter().find(is_dictionary).or_else(|| all.iter().find(is_sequence)) {
        return Some(collection.parts().to_vec());
    }
    let is_untyped = all.iter().any(|it| model.is_known(it, Known::UntypedEnumerable));
    is_untyped.then(|| vec![model.primitive(Primitive::Object)])
}

fn is_serialized(model: &Model, id: MemberId) -> bool {
    // One generator does not see what another adds.
    if !matches!(model.member_kind(id), MemberKind::Field | MemberKind::Property)
        || model.role(id) == Some(Role::Generated)
        || model.is_static(id)
    {
        return false;
    }
    let all = attributes::of_member(model, id);
    let is_ignored =
        all.iter().any(|it| it.name == "JsonIgnore" && (!it.mentions("Condition") || it.mentions("Always")));
    !is_ignored && (model.member_access(id) == Access::Public || all.iter().any(|it| it.name == "JsonInclude"))
}

/// `None` for a type that is not known well enough.
fn property_name(model: &Model, ty: &Ty, naming: Naming) -> Option<String> {
    let parts = ty.parts().iter().map(|part| property_name(model, part, naming)).collect::<Option<String>>()?;
    Some(match ty {
        Ty::Named(id, _) => format!("{}{parts}", naming(Symbol::Type(*id), model.index.ty(*id).name)),
        Ty::Missing(name, _) => format!("{name}{parts}"),
        Ty::Tuple(..) => format!("ValueTuple{parts}"),
        Ty::Array(_, 1) => format!("{parts}Array"),
        Ty::Array(_, rank) => format!("{parts}Array{rank}D"),
        Ty::Dynamic => "Object".to_owned(),
        _ => return None,
    })
}

/// The first of the solution's own types in it, else the outermost.
fn main_type(model: &Model, ty: &Ty) -> Option<TypeId> {
    fn first_own(model: &Model, ty: &Ty) -> Option<TypeId> {
        match ty.id() {
            Some(id) if model.index.ty(id).in_library.is_none() => Some(id),
            _ => ty.parts().iter().find_map(|part| first_own(model, part)),
        }
    }
    first_own(model, ty).or(ty.id())
}

/// As C# that means the same in any scope.
fn written(model: &Model, ty: &Ty) -> TypeRef {
    if let Some(primitive) = model.primitive_of(ty) {
        return TypeRef::Primitive(primitive);
    }
    let all = |types: &[Ty]| types.iter().map(|ty| written(model, ty)).collect();
    match ty {
        Ty::Named(id, arguments) => {
            let segment = |name, arguments| Segment { name, at: u32::MAX, arguments };
            let mut segments = Vec::new();
            for level in model.index.enclosing(*id).map(|id| model.index.ty(id)) {
                let own = arguments.get(level.outer_arity..level.outer_arity + level.arity).unwrap_or_default();
                segments.push(segment(level.name, all(own)));
            }
            let namespace = model.index.ty(*id).namespace.as_str().rsplit('.').filter(|name| !name.is_empty());
            segments.extend(namespace.map(|name| segment(Name::new(name), Box::default())));
            segments.reverse();
            TypeRef::Path(TypePath { qualifier: Some(Name::new("global")), segments }.into())
        }
        Ty::Missing(name, arguments) => TypeRef::named(*name, all(arguments)),
        Ty::Tuple(types, names) => {
            TypeRef::Tuple(types.iter().map(|ty| written(model, ty)).zip(names.iter().copied()).collect())
        }
        Ty::Array(element, rank) => TypeRef::Array(written(model, element).into(), *rank),
        Ty::Dynamic => TypeRef::Dynamic,
        _ => TypeRef::Unreadable,
    }
}
