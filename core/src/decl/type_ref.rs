//! A type as it is written.

use crate::base::Name;

#[derive(Clone, Debug, Default)]
pub enum TypeRef {
    #[default]
    Unreadable,
    Primitive(Primitive),
    Path(Box<TypePath>),
    /// A type that an assembly names in full.
    External(Box<ExternalType>),
    /// A type parameter in an assembly. A type's are counted from those of its outermost enclosing type.
    Variable {
        is_of_method: bool,
        position: u16,
        name: Name,
    },
    /// In an assembly. Source spells it as a name.
    Dynamic,
    /// The element and the rank. `int[,][]` is an array of rank 2 whose elements are `int[]`.
    Array(Box<TypeRef>, u8),
    /// In source, any `T?`. In an assembly, only a `Nullable<T>`.
    Nullable(Box<TypeRef>),
    /// In an assembly, a reference type or a type parameter that is annotated as one that may be null.
    Annotated(Box<TypeRef>),
    Pointer(Box<TypeRef>),
    /// An element with no name has [`Name::EMPTY`].
    Tuple(Box<[(TypeRef, Name)]>),
    /// Its text, and its parameter types followed by its return type.
    FunctionPointer(Name, Box<[TypeRef]>),
}

impl TypeRef {
    /// A simple name that stands nowhere in source.
    pub fn named(name: Name, arguments: Box<[TypeRef]>) -> TypeRef {
        TypeRef::Path(TypePath { qualifier: None, segments: vec![Segment { name, at: u32::MAX, arguments }] }.into())
    }

    pub fn without_annotation(&self) -> &TypeRef {
        if let TypeRef::Annotated(inner) = self { inner } else { self }
    }

    /// `C` in `A.B.C<int>`.
    pub fn last_name(&self) -> Option<Name> {
        match self {
            TypeRef::Path(path) => path.segments.last().map(|segment| segment.name),
            TypeRef::External(external) => external.segments.last().map(|segment| segment.name),
            TypeRef::Nullable(inner) | TypeRef::Annotated(inner) => inner.last_name(),
            _ => None,
        }
    }
}

/// A dotted name of a type or a namespace.
#[derive(Clone, Debug, Default)]
pub struct TypePath {
    /// What stands before `::`.
    pub qualifier: Option<Name>,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub struct ExternalType {
    /// Where the referring assembly expects it. It may have been forwarded since.
    pub assembly: Name,
    pub namespace: Name,
    /// From the outermost type inward, each with its own arguments.
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub name: Name,
    /// Where the name stands in source; 0 in an assembly.
    pub at: u32,
    pub arguments: Box<[TypeRef]>,
}

macro_rules! primitives {
    ($($variant:ident $keyword:literal),*) => {
        /// A type that has a keyword. The variant is its name in `System`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Primitive { $($variant),* }

        impl Primitive {
            pub const ALL: &[Primitive] = &[$(Primitive::$variant),*];

            pub fn of_keyword(word: &str) -> Option<Primitive> {
                match word { $($keyword => Some(Primitive::$variant),)* _ => None }
            }

            pub fn keyword(self) -> &'static str {
                match self { $(Primitive::$variant => $keyword),* }
            }

            pub fn system_name(self) -> &'static str {
                match self { $(Primitive::$variant => stringify!($variant)),* }
            }
        }
    };
}

primitives! {
    Void "void", Object "object", String "string", Boolean "bool", Char "char", SByte "sbyte", Byte "byte",
    Int16 "short", UInt16 "ushort", Int32 "int", UInt32 "uint", Int64 "long", UInt64 "ulong", IntPtr "nint",
    UIntPtr "nuint", Single "float", Double "double", Decimal "decimal"
}

impl Primitive {
    pub fn is_value_type(self) -> bool {
        !matches!(self, Primitive::Void | Primitive::Object | Primitive::String)
    }
}
