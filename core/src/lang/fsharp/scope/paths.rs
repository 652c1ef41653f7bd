//! Dotted names (F# specification 14.1.4 to 14.1.9).

use super::environment::{Environment, as_container};
use super::{Container, core_names};
use crate::base::Name;
use crate::decl::{Primitive, Segment, TypePath};
use crate::lang::fsharp::items::Form;
use crate::model::index::TypeId;
use crate::model::{Known, MemberId, Model, Scope, Symbol, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Value,
    Pattern,
    Type,
    Field,
    Container,
}

const PRIMITIVES: [(&str, Primitive); 13] = [
    ("obj", Primitive::Object),
    ("objnull", Primitive::Object),
    ("unit", Primitive::Void),
    ("float", Primitive::Double),
    ("float32", Primitive::Single),
    ("single", Primitive::Single),
    ("int16", Primitive::Int16),
    ("uint16", Primitive::UInt16),
    ("int32", Primitive::Int32),
    ("uint32", Primitive::UInt32),
    ("int64", Primitive::Int64),
    ("uint64", Primitive::UInt64),
    ("nativeint", Primitive::IntPtr),
];

impl Environment<'_> {
    /// The latest first. A type is indexed under the name that it is compiled to.
    fn declared_in(&self, container: Container, name: Name) -> Vec<Symbol> {
        let index = &self.model.index;
        let named = |name: Name| match container {
            Container::Namespace(namespace) => {
                index.namespace_member(namespace, name).map_or(&[][..], |member| &member.types)
            }
            Container::Type(id) => index.nested_types(id, name),
        };
        let compiled = index.aliases_of(name).iter().flat_map(|&key| named(key));
        let all = named(name).iter().chain(compiled).filter(|&&id| index.ty(id).name == name);
        let mut found = Vec::from_iter(all.map(|&id| Symbol::Type(id)).filter(|&it| self.sees(it)));
        found.sort_by_cached_key(|&it| std::cmp::Reverse(self.rank(it)));
        found
    }

    pub(super) fn containers_in(&self, container: Container, name: Name) -> Vec<Symbol> {
        let (model, mut found) = (self.model, self.declared_in(container, name));
        found.retain(|&it| model.form(it) == Some(Form::Module));
        if let Container::Namespace(outer) = container {
            let sees = &model.index.assembly(model.document(self.document).assembly).sees;
            let namespace = model.index.namespace_member(outer, name).and_then(|member| member.namespace.as_ref());
            found.extend(
                namespace
                    .filter(|it| it.1.iter().any(|assembly| sees[assembly.index()]))
                    .map(|it| Symbol::Namespace(it.0)),
            );
        }
        found
    }

    pub(super) fn types_in(&self, container: Container, name: Name) -> Vec<Symbol> {
        let mut found = self.declared_in(container, name);
        found.retain(|&it| self.model.form(it) != Some(Form::Module));
        found
    }

    pub(super) fn members_in(&self, id: TypeId, name: Name, wanted: Wanted) -> Vec<MemberId> {
        let model = self.model;
        let fits = |&member: &MemberId| match (model.form(Symbol::Member(member)), wanted) {
            _ if model.member_decl(member).extension.is_some() || model.role(member).is_some() => false,
            (Some(Form::Literal | Form::ActivePattern | Form::Case), Wanted::Pattern) => true,
            // Its cases are values only in its own body.
            (Some(Form::ActivePattern), _) => model
                .member_place(member)
                .is_some_and(|it| it.part.document == self.document && it.extent.span.holds(self.at)),
            _ => wanted == Wanted::Value,
        };
        let mut found =
            Vec::from_iter(model.members_named(id, name).filter(fits).filter(|&it| self.sees(Symbol::Member(it))));
        found.sort_by_cached_key(|&it| std::cmp::Reverse(self.rank(Symbol::Member(it))));
        found.into_iter().map(|it| model.canonical(it)).collect()
    }

    /// With the cases of its unions, and its exceptions.
    pub(super) fn values_in(&self, container: Container, name: Name, wanted: Wanted) -> Vec<Symbol> {
        let model = self.model;
        let members = if let Container::Type(id) = container { self.members_in(id, name, wanted) } else { Vec::new() };
        let is_free = |&id: &MemberId| {
            let is_here = model.container_of(id.owner) == container
                && model.item(Symbol::Type(id.owner)).is_some_and(|it| !it.requires_qualifier);
            is_here && model.form(Symbol::Member(id)) == Some(Form::Case) && self.sees(Symbol::Type(id.owner))
        };
        let cases = model.tables().by_name.get(&name).into_iter().flatten().copied().filter(is_free);
        let exceptions =
            self.declared_in(container, name).into_iter().filter(|&it| model.form(it) == Some(Form::Exception));
        let mut found = Vec::from_iter(members.into_iter().chain(cases).map(Symbol::Member).chain(exceptions));
        found.sort_by_cached_key(|&it| std::cmp::Reverse(self.rank(it)));
        found
    }

    /// One symbol for each of the path's first segments; the rest are members of the last. Empty if it is not known.
    pub fn resolve(&self, path: &TypePath, wanted: Wanted) -> Vec<Symbol> {
        let Some((first, rest)) = path.segments.split_first() else { return Vec::new() };
        if path.qualifier.is_some() {
            return self.within(Container::Namespace(Name::EMPTY), &path.segments, wanted).unwrap_or_default();
        }
        let value = matches!(wanted, Wanted::Value | Wanted::Pattern).then(|| self.value(first.name, wanted)).flatten();
        // Before a dot, a value comes first but a case comes last.
        let is_plain = |value: &Symbol| {
            matches!(self.model.form(*value), Some(Form::Value | Form::Function | Form::Literal | Form::Binding))
        };
        let types = self.types(first.name);
        if let Some(value) = value.filter(|value| rest.is_empty() || is_plain(value)) {
            let is_newer_class =
                |ty: &&Symbol| self.model.form(**ty) == Some(Form::Class) && self.rank(**ty) > self.rank(value);
            if rest.is_empty()
                && wanted == Wanted::Value
                && let Some(&class) = types.first().filter(is_newer_class)
            {
                return vec![class];
            }
            return vec![value];
        }
        let containers = self.containers(first.name);
        // With no such member it is an extension's type, or else FSharp.Core's namesake.
        let is_extended = |ty: &Symbol| {
            let (Some(member), Wanted::Value) = (rest.first(), wanted) else { return false };
            let extensions = self.extensions(member.name);
            let receiver = |&id: &MemberId| self.model.signature(id).receiver.as_ref().and_then(Ty::id);
            let is_it = |id| {
                Symbol::Type(id) == *ty
                    || matches!(ty, Symbol::Type(own) if self.model.expanded(Ty::plain(*own)).id() == Some(id))
            };
            extensions.iter().filter_map(receiver).any(is_it)
        };
        let is_ours = !rest.is_empty() && !core_names::contains(&first.name);
        let mut fallback = types.iter().copied().find(is_extended);
        if is_ours {
            fallback = fallback.or(value);
            if containers.is_empty() && wanted != Wanted::Container {
                fallback = fallback.or(types.first().copied());
            }
        }
        self.among(containers, types, &path.segments, wanted).unwrap_or_else(|| Vec::from_iter(fallback))
    }

    fn within(&self, container: Container, path: &[Segment], wanted: Wanted) -> Option<Vec<Symbol>> {
        let (model, name) = (self.model, path.first()?.name);
        let found = match wanted {
            Wanted::Value | Wanted::Pattern => self.values_in(container, name, wanted).first().copied(),
            Wanted::Field => self
                .record_fields(name)
                .into_iter()
                .rfind(|id| model.container_of(id.owner) == container)
                .map(Symbol::Member),
            _ => None,
        };
        let inner = || self.among(self.containers_in(container, name), self.types_in(container, name), path, wanted);
        match found {
            Some(symbol) if path.len() > 1 && model.form(symbol) == Some(Form::Case) => inner().or(Some(vec![symbol])),
            Some(symbol) => Some(vec![symbol]),
            None => inner(),
        }
    }

    /// Goes on from whichever meaning of the first segment has the second.
    fn among(
        &self,
        containers: Vec<Symbol>,
        mut types: Vec<Symbol>,
        path: &[Segment],
        wanted: Wanted,
    ) -> Option<Vec<Symbol>> {
        let (model, (first, rest)) = (self.model, path.split_first()?);
        let arity = |symbol: &Symbol| if let Symbol::Type(id) = symbol { model.index.ty(*id).arity } else { 0 };
        types.retain(|it| first.arguments.is_empty() || arity(it) == first.arguments.len());
        types.sort_by_cached_key(|it| arity(it) != first.arguments.len());
        if rest.is_empty() {
            let is_constructed =
                |it: &Symbol| !matches!(model.form(*it), Some(Form::Record | Form::Union | Form::Enum));
            let found = match wanted {
                Wanted::Container => containers.first(),
                Wanted::Type => types.first(),
                Wanted::Value => types.iter().find(|it| is_constructed(it)),
                Wanted::Pattern | Wanted::Field => None,
            };
            return found.map(|&it| vec![it]);
        }
        let in_container =
            |&outer: &Symbol| Some([vec![outer], self.within(as_container(outer)?, rest, wanted)?].concat());
        let in_type = |&outer: &Symbol| {
            let Symbol::Type(own) = outer else { return None };
            let id = model.expanded(Ty::plain(own)).id()?;
            // Bases are resolved through here, so a type's name must not ask for them.
            let has_member = wanted != Wanted::Type && {
                let mut owners = std::iter::once(id).chain(model.ancestry(id).classes.iter().filter_map(Ty::id));
                owners.any(|owner| model.members_named(owner, rest[0].name).next().is_some())
            };
            let nested = || self.among(Vec::new(), self.types_in(Container::Type(id), rest[0].name), rest, wanted);
            Some([vec![outer], if has_member { Vec::new() } else { nested()? }].concat())
        };
        let found = containers.iter().find_map(in_container);
        if found.is_some() || wanted == Wanted::Container {
            return found;
        }
        types.iter().find_map(in_type)
    }
}

impl Model {
    /// One of FSharp.Core's, by its compiled name.
    pub(in crate::lang::fsharp) fn core_type(&self, name: &str, arguments: &[Ty]) -> Ty {
        let is_it = |&&id: &&TypeId| {
            let entry = self.index.ty(id);
            entry.arity == arguments.len() && self.index.assembly(entry.assembly).name == "FSharp.Core"
        };
        let name = Name::new(name);
        let found = self.index.types_named(name).iter().find(is_it);
        found.map_or(Ty::Missing(name, arguments.into()), |&id| Ty::Named(id, arguments.into()))
    }

    /// A type's name in an F# file.
    pub(in crate::lang::fsharp) fn fsharp_type(&self, scope: Scope, path: &TypePath) -> Ty {
        let (Some(first), Some(last)) = (path.segments.first(), path.segments.last()) else { return Ty::Unknown };
        if first.name.starts_with('\'') {
            return self.lookup_in_types(scope, first.name, &[]).unwrap_or_default();
        }
        // A name that is written nowhere is that of the type around it.
        let own =
            || scope.ty.and_then(|id| self.index.ty(id).parts.iter().find(|part| part.document == scope.document));
        let at = if first.at == u32::MAX { own().map_or(0, |&part| self.part(part).name_at) } else { first.at };
        let mut arguments = Vec::from_iter(
            path.segments.iter().flat_map(|segment| &segment.arguments).map(|it| self.resolve(scope, it)),
        );
        let found = self.environment(scope.document, at).resolve(path, Wanted::Type);
        if let (Some(&Symbol::Type(id)), true) = (found.last(), found.len() == path.segments.len()) {
            arguments.resize(self.index.ty(id).outer_arity + self.index.ty(id).arity, Ty::Unknown);
            return self.expanded(Ty::Named(id, arguments.into()));
        }
        let primitive =
            PRIMITIVES.iter().find(|it| last.name == it.0).map(|it| it.1).or(Primitive::of_keyword(&last.name));
        if path.segments.len() == 1
            && let Some(primitive) = primitive
        {
            return self.primitive(primitive);
        }
        match (last.name.as_str(), &arguments[..]) {
            ("exn", []) => self.system_type("Exception", &[]),
            ("seq", [_]) => self.known(Known::Enumerable, &arguments),
            ("array", [element]) => Ty::Array(element.clone().into(), 1),
            ("ResizeArray", [_]) => {
                let list = self.index.external_type(
                    Name::EMPTY,
                    Name::new("System.Collections.Generic"),
                    Name::new("List"),
                    1,
                );
                list.map_or(Ty::Unknown, |id| Ty::Named(id, arguments.into()))
            }
            ("Lazy", [_]) => self.system_type("Lazy", &arguments),
            ("list" | "List", [_]) => self.core_type("FSharpList", &arguments),
            ("option" | "Option", [_]) => self.core_type("FSharpOption", &arguments),
            ("voption" | "ValueOption", [_]) => self.core_type("FSharpValueOption", &arguments),
            ("Result", [_, _]) => self.core_type("FSharpResult", &arguments),
            ("Async", [_]) => self.core_type("FSharpAsync", &arguments),
            _ => Ty::Missing(last.name, arguments.into()),
        }
    }
}
