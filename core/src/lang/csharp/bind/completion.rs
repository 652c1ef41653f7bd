//! Lists what lookup could find, where the rest of the binder looks one name up.
//!
//! Each list is made by gathering names and passing each to the ordinary lookup, so that hiding and accessibility are
//! the same as in binding.

use indexmap::IndexSet;

use super::Binder;
use super::lookup::{LookupResult, Method, Wanted};
use super::scopes::LocalKind;
use super::type_facts::Fit;
use super::value::Receiver;
use crate::base::Name;
use crate::decl::{Primitive, TypeKind};
use crate::model::frontend::completing::{InScope, LocalInScope, Nearness, Suggested, Suggestion};
use crate::model::index::TypeId;
use crate::model::{Meaning, Symbol, Ty};

type IsWanted<'a> = &'a dyn Fn(&str) -> bool;

/// How members are reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// `order.`
    Instance,
    /// `this.` or `base.`
    This,
    /// `Order.`
    Static,
    /// A simple name in an instance member.
    Implied,
}

/// False for constructors, operators, indexers and what a compiler has generated.
pub(super) fn can_be_typed(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !name.starts_with("__") && !name.contains('[')
}

impl Binder<'_> {
    pub(super) fn in_scope_at(&self, at: u32) -> InScope {
        let mut locals = Vec::new();
        for local in self.env.locals() {
            let is_function = matches!(local.kind, LocalKind::Function(_));
            let place = if local.ident.is_placed() { Some(local.ident.at) } else { None };
            // A variable's scope is its whole block, but it cannot be used before its declaration.
            if can_be_typed(&local.ident.name) && (is_function || place.is_none_or(|place| place < at)) {
                locals.push(LocalInScope { name: local.ident.name, at: place, ty: local.ty(), is_function });
            }
        }
        InScope { locals, has_this: !self.is_static && !self.is_initializing }
    }

    /// Its own and inherited members and nested types, and the extensions that apply.
    pub fn suggest_members(&self, ty: &Ty, access: Access, is_wanted: IsWanted) -> Vec<Suggestion> {
        let model = self.model;
        let mut suggestions = Vec::new();
        if let Ty::Tuple(types, names) | Ty::Anonymous(types, names) = ty {
            for (element, &name) in types.iter().zip(names.iter()) {
                if can_be_typed(&name) && is_wanted(&name) {
                    let meaning = Suggested::Variable(element.clone());
                    suggestions.push(Suggestion { name, meaning, nearness: Nearness::Member });
                }
            }
        }
        let mut names = IndexSet::new();
        for owner in self.lineage(ty) {
            names.extend(model.members_of(owner).map(|member| model.member_name(member)));
            if matches!(access, Access::Static | Access::Implied) {
                suggestions.extend(self.suggest_types(model.index.ty(owner).nested.iter().copied(), is_wanted));
            }
        }
        for name in names.into_iter().filter(|name| can_be_typed(name) && is_wanted(name)) {
            let Some(Method { id, owner, .. }) = self.members_by_name(ty, name, access).into_iter().next() else {
                continue;
            };
            let nearness = if self.is(&owner, Primitive::Object) { Nearness::Universal } else { Nearness::Member };
            suggestions.push(Suggestion::of_member(name, id, owner, nearness));
        }
        for name in self.extension_names(access).into_iter().filter(|name| can_be_typed(name) && is_wanted(name)) {
            if let Some(Method { id, owner, .. }) = self.extensions_by_name(ty, name, access).into_iter().next() {
                suggestions.push(Suggestion::of_member(name, id, owner, Nearness::Extension));
            }
        }
        suggestions
    }

    /// The types whose members a value of this type has.
    pub(super) fn lineage(&self, ty: &Ty) -> IndexSet<TypeId> {
        let mut lineage = IndexSet::new();
        for id in self.foundations(ty).iter().filter_map(Ty::id) {
            lineage.insert(id);
            if self.model.index.ty(id).kind == TypeKind::Interface {
                lineage.extend(self.ancestry(id).interfaces.iter().filter_map(Ty::id));
            }
            lineage.extend(self.ancestry(id).classes.iter().filter_map(Ty::id));
        }
        lineage
    }

    /// One value, or the overloads of a method.
    pub fn members_by_name(&self, ty: &Ty, name: Name, access: Access) -> Vec<Method> {
        let wanted = Wanted { is_through_instance: access == Access::Instance, ..Wanted::written(name, &[]) };
        let mut members = match self.lookup(ty, wanted) {
            LookupResult::Value(member) => vec![member],
            LookupResult::Methods(methods) => methods,
            LookupResult::Type(_) | LookupResult::Nothing => Vec::new(),
        };
        match access {
            Access::Instance | Access::This => members.retain(|member| !self.model.is_static(member.id)),
            Access::Static => members.retain(|member| self.model.is_static(member.id)),
            Access::Implied => {}
        }
        members
    }

    fn extension_names(&self, access: Access) -> IndexSet<Name> {
        let model = self.model;
        let mut names = IndexSet::new();
        if access == Access::Implied {
            return names;
        }
        let namespaces = self.open_namespaces();
        let classes = namespaces.iter().filter_map(|namespace| model.index.static_classes.get(namespace));
        for class in classes.flatten().copied().chain(self.static_imports().filter_map(|it| it.id())) {
            if model.index.sees_type(self.assembly(), class) {
                names.extend(model.members_of(class).map(|member| model.member_name(member)));
            }
        }
        names
    }

    /// Those whose receiver fits. Their other parameters, and their constraints on it, are not looked at.
    pub fn extensions_by_name(&self, ty: &Ty, name: Name, access: Access) -> Vec<Method> {
        let receiver = match access {
            _ if ty.is_opaque() => return Vec::new(),
            Access::Implied => return Vec::new(),
            Access::Static => Receiver::Type(ty.clone()),
            Access::Instance | Access::This => Receiver::Value(ty.clone()),
        };
        let mut extensions = self.extensions(Wanted::written(name, &[])).concat();
        extensions.retain(|member| self.extends(member.id, &receiver) && self.takes_receiver(member, ty));
        extensions
    }

    fn takes_receiver(&self, extension: &Method, ty: &Ty) -> bool {
        let callable = self.callable(extension.id, &extension.owner, true);
        let Some(formal) = callable.parameters.first().map(|first| &first.ty) else { return false };
        if let Ty::Variable(position) = formal {
            let bounds = self.constraints(&callable.type_parameters[*position]).types;
            return bounds.iter().all(|bound| bound.id().is_none() || !self.instances(ty, bound).is_empty());
        }
        if !formal.mentions(&|part| matches!(part, Ty::Variable(_))) {
            return self.is_subtype(ty, formal) == Fit::Yes || self.is_span_conversion(ty, formal);
        }
        match (ty, formal) {
            (Ty::Array(_, rank), Ty::Array(_, wanted)) => rank == wanted,
            _ => !self.instances(ty, formal).is_empty(),
        }
    }

    pub(super) fn open_namespaces(&self) -> IndexSet<Name> {
        let mut namespaces = IndexSet::new();
        for (level, own) in self.model.levels(self.scope) {
            namespaces.insert(own);
            namespaces.extend(self.model.imports(self.scope.document, level).namespaces.iter().map(|it| it.0));
        }
        namespaces
    }

    /// The types, aliases and namespaces that a simple name can mean.
    pub fn suggest_containers(&self, is_wanted: IsWanted) -> Vec<Suggestion> {
        let model = self.model;
        let mut suggestions = self.types_in(&self.open_namespaces(), is_wanted);
        for (level, namespace) in model.levels(self.scope) {
            suggestions.extend(self.namespaces_in(namespace, is_wanted));
            let aliases = model.usings(self.scope.document, level).filter_map(|(using, _)| using.alias);
            for name in aliases.filter(|name| is_wanted(name)) {
                match model.alias(self.scope.document, level, name) {
                    Some(Meaning::Type(Ty::Named(id, _))) => suggestions.push(Suggestion::of_type(model, name, id)),
                    Some(Meaning::Namespace(full_name, _)) => suggestions.push(namespace_suggestion(name, full_name)),
                    _ => {}
                }
            }
        }
        let of_member = self.scope.member.into_iter().flat_map(|id| model.member_decl(id).all_type_parameters());
        let of_types = self.enclosing_types().flat_map(|id| &model.type_decl(id).type_parameters);
        for name in of_member.chain(of_types).map(|parameter| parameter.name).filter(|name| is_wanted(name)) {
            suggestions.push(Suggestion { name, meaning: Suggested::TypeParameter, nearness: Nearness::SourceType });
        }
        suggestions
    }

    pub fn suggest_in_namespace(&self, namespace: Name, is_wanted: IsWanted) -> Vec<Suggestion> {
        let mut suggestions = self.types_in(&IndexSet::from([namespace]), is_wanted);
        suggestions.extend(self.namespaces_in(namespace, is_wanted));
        suggestions
    }

    fn types_in(&self, namespaces: &IndexSet<Name>, is_wanted: IsWanted) -> Vec<Suggestion> {
        let index = &self.model.index;
        let is_inside = |&id: &TypeId| index.ty(id).parent.is_none() && namespaces.contains(&index.ty(id).namespace);
        self.suggest_types(index.type_ids().filter(is_inside), is_wanted)
    }

    fn suggest_types(&self, types: impl Iterator<Item = TypeId>, is_wanted: IsWanted) -> Vec<Suggestion> {
        let model = self.model;
        let mut suggestions = Vec::new();
        for id in types {
            let name = model.index.ty(id).name;
            let is_usable = || model.index.sees_type(self.assembly(), id) && model.is_type_accessible(self.scope, id);
            if can_be_typed(&name) && is_wanted(&name) && is_usable() {
                suggestions.push(Suggestion::of_type(model, name, id));
            }
        }
        suggestions
    }

    fn namespaces_in(&self, parent: Name, is_wanted: IsWanted) -> Vec<Suggestion> {
        let mut suggestions = Vec::new();
        for full_name in self.model.index.namespaces() {
            let (outer, last) = full_name.rsplit_once('.').unwrap_or(("", &full_name));
            if outer != parent.as_str() || !can_be_typed(last) || !is_wanted(last) {
                continue;
            }
            let name = Name::new(last);
            if self.model.meaning_within(self.scope, &Meaning::Namespace(parent, None), name, &[]).is_some() {
                suggestions.push(namespace_suggestion(name, full_name));
            }
        }
        suggestions
    }
}

fn namespace_suggestion(name: Name, full_name: Name) -> Suggestion {
    let meaning = Suggested::Symbol(Symbol::Namespace(full_name), Ty::Unknown);
    Suggestion { name, meaning, nearness: Nearness::Namespace }
}
