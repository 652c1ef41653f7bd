//! Which component a tag names, and what that takes.

use std::sync::{Arc, Mutex, PoisonError};

use super::LANGUAGE;
use super::lower::BIND_SUFFIXES;
use super::tag_helpers::TagHelpers;
use crate::base::{HashMap, Name};
use crate::decl::{Access, Attribute, MemberKind, Modifiers, Primitive};
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{MemberId, Model, Position, Scope, Ty};

pub const NAMESPACE: &str = "Microsoft.AspNetCore.Components";

/// What has been worked out about the model's components and tag helpers.
#[derive(Default)]
pub struct Tables {
    components: Mutex<HashMap<TypeId, Arc<Component>>>,
    /// By the project that uses them, and the name of the assembly that has them.
    pub tag_helpers: Mutex<HashMap<(AssemblyId, Name), TagHelpers>>,
}

pub fn tables(model: &Model) -> &Tables {
    model.tables_of(&LANGUAGE, Tables::default).expect("only a Razor document asks")
}

pub struct Component {
    pub id: TypeId,
    pub type_parameters: Vec<Name>,
    /// The type parameters whose arguments the components inside it may take over.
    pub cascading: Vec<Name>,
    pub parameters: Vec<Property>,
    /// A base is missing, so it may have more parameters.
    pub is_incomplete: bool,
}

/// What an attribute can set.
#[derive(Clone)]
pub struct Property {
    pub member: MemberId,
    pub name: Name,
    /// In terms of the type parameters of the class that was asked.
    pub ty: Ty,
}

pub fn is_string(model: &Model, ty: &Ty) -> bool {
    model.primitive_of(ty) == Some(Primitive::String)
}

/// A type of the framework that has this many type parameters, if the project sees it.
pub fn framework_type(model: &Model, scope: Scope, namespace: &str, name: &str, arity: usize) -> Option<TypeId> {
    let is_it = |&id: &TypeId| {
        let entry = model.index.ty(id);
        entry.namespace == namespace && entry.arity == arity && model.index.sees_type(model.assembly_of(scope), id)
    };
    model.index.types_named(Name::new(name)).iter().copied().find(is_it)
}

/// Whether markup can make one: it is a public class that implements the interface, or may.
pub fn can_be_made(model: &Model, id: TypeId, interface: &str) -> bool {
    let entry = model.index.ty(id);
    if entry.access != Access::Public
        || !entry.kind.is_class()
        || entry.modifiers.intersects(Modifiers::ABSTRACT | Modifiers::STATIC)
    {
        return false;
    }
    let ancestry = model.ancestry(id);
    ancestry.is_incomplete || ancestry.interfaces.iter().any(|it| model.last_name(it) == interface)
}

/// The public instance properties of a class and its bases. One that is hidden or overridden is left out.
pub fn properties_of(model: &Model, id: TypeId) -> Vec<Property> {
    let mut properties: Vec<Property> = Vec::new();
    for owner in [&model.self_type(id)].into_iter().chain(&model.ancestry(id).classes) {
        for member in owner.id().into_iter().flat_map(|id| model.members_of(id)) {
            let name = model.member_name(member);
            if model.member_kind(member) == MemberKind::Property
                && model.member_access(member) == Access::Public
                && !model.is_static(member)
                && properties.iter().all(|nearer| nearer.name != name)
            {
                let member = model.canonical(member);
                properties.push(Property { member, name, ty: model.signature(member).ty.seen_through(owner) });
            }
        }
    }
    properties
}

/// The property's own, or else that of a property which it overrides.
pub fn attribute_of<'m>(model: &'m Model, member: MemberId, name: &str) -> Option<&'m Attribute> {
    let mut chain = [member].into_iter().chain(model.override_chain(member));
    chain.find_map(|it| model.member_decl(it).attributes.iter().find(|attribute| attribute.name == name))
}

pub fn attributes_of<'m>(model: &'m Model, id: TypeId, name: &'m str) -> impl Iterator<Item = &'m Attribute> {
    let all = model.declarations(id, Position::Inside).flat_map(|(decl, _)| &decl.attributes);
    all.filter(move |attribute| attribute.name == name)
}

impl Component {
    pub fn of(model: &Model, id: TypeId) -> Arc<Component> {
        let known = || tables(model).components.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(component) = known().get(&id) {
            return component.clone();
        }
        let mut parameters = properties_of(model, id);
        parameters.retain(|property| attribute_of(model, property.member, "Parameter").is_some());
        let cascading = attributes_of(model, id, "CascadingTypeParameter");
        let component = Arc::new(Component {
            id,
            type_parameters: model.type_decl(id).type_parameters.iter().map(|parameter| parameter.name).collect(),
            cascading: cascading.filter_map(|it| it.text(None)).map(Name::new).collect(),
            parameters,
            is_incomplete: model.ancestry(id).is_incomplete,
        });
        known().insert(id, component.clone());
        component
    }

    /// Letter case does not matter, though an exact match wins.
    pub fn parameter(&self, name: &str) -> Option<&Property> {
        self.exact_parameter(name).or_else(|| self.parameters.iter().find(|it| it.name.eq_ignore_ascii_case(name)))
    }

    pub fn exact_parameter(&self, name: &str) -> Option<&Property> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}

/// What the tags of one file can name. Razor looks in the namespaces around the class and in those of `@using`, but
/// knows no alias and no global using of C#.
pub struct ComponentScope<'m> {
    model: &'m Model,
    scope: Scope,
    namespaces: Vec<Name>,
}

impl<'m> ComponentScope<'m> {
    pub fn new(model: &'m Model, scope: Scope) -> ComponentScope<'m> {
        let mut namespaces: Vec<Name> = model.levels(scope).map(|(_, name)| name).collect();
        namespaces.extend(model.imports(scope.document, scope.namespace).namespaces.iter().map(|&(name, _)| name));
        ComponentScope { model, scope, namespaces }
    }

    /// The components that a tag can name without their namespace.
    pub fn all(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<TypeId> {
        let model = self.model;
        let is_named = |&id: &TypeId| {
            let entry = model.index.ty(id);
            entry.parent.is_none() && self.namespaces.contains(&entry.namespace) && is_wanted(&entry.name)
        };
        let is_component = |&id: &TypeId| {
            model.index.sees_type(model.assembly_of(self.scope), id) && can_be_made(model, id, "IComponent")
        };
        model.index.type_ids().filter(is_named).filter(is_component).collect()
    }

    /// Of several with one name, `has_attribute` picks the one whose type parameters the tag gives.
    pub fn find(&self, tag: &str, has_attribute: impl Fn(&str) -> bool) -> Option<Arc<Component>> {
        let model = self.model;
        let (qualifier, name) = match tag.rsplit_once('.') {
            Some((qualifier, name)) => (Some(qualifier), name),
            None => (None, tag),
        };
        let mut candidates = Vec::new();
        for &id in model.index.types_named(Name::new(name)) {
            let entry = model.index.ty(id);
            let is_named = match (qualifier, entry.parent) {
                (None, None) => self.namespaces.contains(&entry.namespace),
                (Some(qualifier), None) => entry.namespace == qualifier,
                (Some(qualifier), Some(outer)) => entry.namespace.dotted(model.index.ty(outer).name) == qualifier,
                (None, Some(_)) => false,
            };
            if is_named
                && model.index.sees_type(model.assembly_of(self.scope), id)
                && can_be_made(model, id, "IComponent")
            {
                candidates.push(Component::of(model, id));
            }
        }
        let rank = |component: &Arc<Component>| {
            let given = component.type_parameters.iter().filter(|name| has_attribute(name)).count();
            (usize::MAX - given, component.type_parameters.len(), component.is_incomplete)
        };
        candidates.into_iter().min_by_key(rank)
    }

    /// What a handler of `@onclick` or the like is given. `None` if no such event is in scope.
    pub fn event_arguments(&self, event: &str) -> Option<Ty> {
        let model = self.model;
        for &id in model.index.types_named(Name::new("EventHandlers")) {
            let entry = model.index.ty(id);
            if !self.namespaces.contains(&entry.namespace) || !model.index.sees_type(model.assembly_of(self.scope), id)
            {
                continue;
            }
            for (decl, scope) in model.declarations(id, Position::Inside) {
                let is_it = |it: &&Attribute| it.name == "EventHandler" && it.text(None) == Some(event);
                if let Some(attribute) = decl.attributes.iter().find(is_it) {
                    // An assembly names the type in full.
                    let scope = if entry.in_library.is_some() { self.scope } else { scope };
                    return Some(model.resolve(scope, &super::header::type_of_argument(&attribute.arguments)));
                }
            }
        }
        None
    }

    /// Whether the framework is missing, so that any `@on…` may be an event.
    pub fn lacks_events(&self) -> bool {
        framework_type(self.model, self.scope, &format!("{NAMESPACE}.Web"), "EventHandlers", 0).is_none()
    }
}

/// For a component's parameter `Value`: the `ValueChanged` and `ValueExpression` of the solution that `@bind-Value`
/// sets with it, each with its suffix.
pub fn bound_with(model: &Model, parameter: MemberId) -> Vec<(MemberId, &'static str)> {
    let is_parameter =
        |id| model.member_kind(id) == MemberKind::Property && attribute_of(model, id, "Parameter").is_some();
    if !is_parameter(parameter) {
        return Vec::new();
    }
    let bases = model.ancestry(parameter.owner).classes.iter().filter_map(Ty::id);
    let mut found = Vec::new();
    for class in bases.chain([parameter.owner]).chain(model.descendants(parameter.owner)) {
        for suffix in BIND_SUFFIXES {
            let name = Name::new(&format!("{}{suffix}", model.member_name(parameter)));
            let companions = model.members_named(class, name).filter(|&id| model.is_authored(id) && is_parameter(id));
            found.extend(companions.map(|id| (id, suffix)));
        }
    }
    found
}
