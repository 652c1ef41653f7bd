//! The types of the class library that the language itself relies on.

use std::sync::Arc;

use super::{Model, Ty};
use crate::base::Name;
use crate::decl::{Access, Primitive};
use crate::metadata::Library;
use crate::model::index::{AssemblyId, Index, TypeId};

macro_rules! known {
    ($($namespace:literal: $($variant:ident $name:literal $arity:literal),*;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Known { $($($variant,)*)* }

        const KNOWN: &[(&str, &str, usize)] = &[$($(($namespace, $name, $arity),)*)*];
    };
}

known! {
    "System": Array "Array" 0, Attribute "Attribute" 0, Delegate "Delegate" 0, MulticastDelegate "MulticastDelegate" 0, Enum "Enum" 0,
        ValueType "ValueType" 0, Nullable "Nullable" 1, Span "Span" 1, ReadOnlySpan "ReadOnlySpan" 1, Index "Index" 0, Range "Range" 0,
        Type "Type" 0, Formattable "IFormattable" 0, FormattableString "FormattableString" 0, Equatable "IEquatable" 1,
        Disposable "IDisposable" 0, AsyncDisposable "IAsyncDisposable" 0;
    "System.Collections": UntypedEnumerable "IEnumerable" 0;
    "System.Collections.Generic": Enumerable "IEnumerable" 1, AsyncEnumerable "IAsyncEnumerable" 1, Collection "ICollection" 1,
        List "IList" 1, ReadOnlyCollection "IReadOnlyCollection" 1, ReadOnlyList "IReadOnlyList" 1;
    "System.Linq.Expressions": Expression "Expression" 1, UntypedExpression "Expression" 0, LambdaExpression "LambdaExpression" 0;
    "System.Threading.Tasks": Task "Task" 0, TaskOf "Task" 1;
}

/// Large ones whose members nearly every program uses, the costliest first.
const EVERYDAY: [&str; 8] = ["Enumerable", "String", "MemoryExtensions", "Task", "List", "Dictionary", "Int32", "Path"];

/// Each with its index in its library.
pub fn everyday_types(libraries: &[Arc<Library>]) -> impl Iterator<Item = (&Library, u32)> {
    let of_system =
        || libraries.iter().filter(|library| library.name.starts_with("System.") || library.name == "netstandard");
    EVERYDAY.map(Name::new).into_iter().flat_map(move |name| {
        of_system().flat_map(move |library| {
            let named = (0..).zip(&library.types).filter(move |(_, ty)| ty.name == name);
            named.map(move |(index, _)| (&**library, index))
        })
    })
}

pub struct KnownTypes {
    types: Vec<Option<TypeId>>,
    primitives: Vec<Option<TypeId>>,
}

impl KnownTypes {
    pub fn new(index: &Index) -> KnownTypes {
        let find =
            |namespace, name, arity| index.external_type(Name::EMPTY, Name::new(namespace), Name::new(name), arity);
        KnownTypes {
            types: KNOWN.iter().map(|&(namespace, name, arity)| find(namespace, name, arity)).collect(),
            primitives: Primitive::ALL.iter().map(|primitive| find("System", primitive.system_name(), 0)).collect(),
        }
    }
}

impl Model {
    pub fn known(&self, known: Known, arguments: &[Ty]) -> Ty {
        let id = self.known.types[known as usize];
        id.map_or(Ty::Unknown, |id| if arguments.is_empty() { Ty::plain(id) } else { Ty::Named(id, arguments.into()) })
    }

    /// For a type without type parameters that a project may declare itself where its framework lacks it, as many do
    /// with `Index` and `Range`. The compiler takes the project's own, else the one that it can see.
    pub fn known_for(&self, user: AssemblyId, known: Known) -> Ty {
        let (namespace, name, arity) = KNOWN[known as usize];
        let usable = self.usable_types(user, namespace, name).filter(|&id| self.index.ty(id).arity == arity);
        let best =
            usable.min_by_key(|&id| (self.index.ty(id).assembly != user, self.index.ty(id).in_library.is_none()));
        best.map_or_else(|| Ty::Missing(Name::new(name), Default::default()), Ty::plain)
    }

    /// Those of that full name that the compilation sees, and may use.
    pub fn usable_types(&self, user: AssemblyId, namespace: &str, name: &str) -> impl Iterator<Item = TypeId> {
        let member = self.index.namespace_member(Name::new(namespace), Name::new(name));
        let namesakes = member.into_iter().flat_map(|member| &member.types).copied();
        namesakes.filter(move |&id| {
            self.index.sees_type(user, id)
                && (self.index.ty(id).access == Access::Public || self.sees_internals_of(user, id))
        })
    }

    pub fn is_known(&self, ty: &Ty, known: Known) -> bool {
        ty.id().is_some() && ty.id() == self.known.types[known as usize]
    }

    /// The `T` of `Known<T>`.
    pub fn argument_of<'t>(&self, ty: &'t Ty, known: Known) -> Option<&'t Ty> {
        ty.parts().first().filter(|_| self.is_known(ty, known))
    }

    pub fn primitive(&self, primitive: Primitive) -> Ty {
        self.known.primitives[primitive as usize].map_or(Ty::Unknown, Ty::plain)
    }

    pub fn primitive_of(&self, ty: &Ty) -> Option<Primitive> {
        let id = ty.id()?;
        self.known.primitives.iter().position(|&known| known == Some(id)).map(|at| Primitive::ALL[at])
    }

    /// A type of the class library that has no type parameters.
    pub fn external(&self, namespace: &str, name: &str) -> Ty {
        self.index.external_type(Name::EMPTY, Name::new(namespace), Name::new(name), 0).map_or(Ty::Unknown, Ty::plain)
    }

    /// One of a family such as `Func` or `ValueTuple`.
    pub fn system_type(&self, name: &str, arguments: &[Ty]) -> Ty {
        let id = self.index.external_type(Name::EMPTY, Name::new("System"), Name::new(name), arguments.len());
        id.map_or(Ty::Unknown, |id| Ty::Named(id, arguments.into()))
    }

    /// The struct behind a tuple, which has its members and interfaces.
    pub fn value_tuple(&self, elements: &[Ty]) -> Ty {
        match elements.split_at_checked(7).filter(|(_, rest)| !rest.is_empty()) {
            Some((first, rest)) => {
                self.system_type("ValueTuple", &[first, &[self.value_tuple(&rest[..rest.len().min(256)])]].concat())
            }
            None => self.system_type("ValueTuple", elements),
        }
    }
}
