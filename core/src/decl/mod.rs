//! The one shape of a declaration, whether source or an assembly holds it. Names in it are not yet resolved.

mod annotations;
mod identity;
mod modifiers;
pub mod render;
mod type_ref;

use std::sync::Arc;

pub use annotations::Annotations;
pub use modifiers::{Access, Modifiers, Written};
pub use type_ref::{ExternalType, Primitive, Segment, TypePath, TypeRef};

use crate::base::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Class,
    Record,
    Struct,
    RecordStruct,
    Interface,
    Enum,
    Delegate,
}

impl TypeKind {
    pub fn keyword(self) -> &'static str {
        match self {
            TypeKind::Class => "class",
            TypeKind::Record => "record",
            TypeKind::Struct => "struct",
            TypeKind::RecordStruct => "record struct",
            TypeKind::Interface => "interface",
            TypeKind::Enum => "enum",
            TypeKind::Delegate => "delegate",
        }
    }

    pub fn is_class(self) -> bool {
        matches!(self, TypeKind::Class | TypeKind::Record)
    }

    pub fn is_value_type(self) -> bool {
        matches!(self, TypeKind::Struct | TypeKind::RecordStruct | TypeKind::Enum)
    }
}

#[derive(Clone, Debug)]
pub struct TypeDecl {
    pub kind: TypeKind,
    pub name: Name,
    pub modifiers: Written,
    pub type_parameters: Box<[TypeParameter]>,
    pub bases: Box<[TypeRef]>,
    /// Of a primary constructor or a delegate.
    pub parameters: Option<Box<[Parameter]>>,
    /// Of a delegate.
    pub returns: Option<(Passing, TypeRef)>,
    pub attributes: Box<[Attribute]>,
}

/// An attribute that changes how code binds, or that a reader must know of.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// One of [`Attribute::KEPT`].
    pub name: Name,
    /// What C# writes between the parentheses.
    pub arguments: Box<str>,
}

impl Attribute {
    pub fn spelled(name: &str, arguments: &str) -> String {
        if arguments.is_empty() { name.to_owned() } else { format!("{name}({arguments})") }
    }

    pub const KEPT: &[&str] = &[
        "AsyncMethodBuilder",
        "AttributeUsage",
        "CascadingTypeParameter",
        "CoClass",
        "CollectionBuilder",
        "ComImport",
        "Conditional",
        "EventHandler",
        "Experimental",
        "Flags",
        "HtmlAttributeName",
        "HtmlAttributeNotBound",
        "HtmlTargetElement",
        "InlineArray",
        "InterpolatedStringHandler",
        "Obsolete",
        "OverloadResolutionPriority",
        "Parameter",
        "SetsRequiredMembers",
    ];

    /// The argument `Name = value`, or without a name the first one.
    pub fn argument(&self, name: Option<&str>) -> Option<&str> {
        let mut is_in_string = false;
        let mut arguments = self.arguments.split(|c| {
            is_in_string ^= c == '"';
            c == ',' && !is_in_string
        });
        let found = match name {
            Some(name) => arguments.find_map(|it| it.trim().strip_prefix(name)?.trim_start().strip_prefix('=')),
            None => arguments.next().filter(|first| first.starts_with('"') || !first.contains('=')),
        };
        found.map(str::trim).filter(|argument| !argument.is_empty())
    }

    /// Of an `Obsolete`: whether a use is an error, and no mere warning.
    pub fn forbids_use(&self) -> bool {
        let after_message = self.arguments.rsplit(['"', ')']).next().unwrap_or("");
        after_message.contains("true") || self.arguments.contains("\", true,")
    }

    /// The same, if it is a plain string or a `nameof`.
    pub fn text(&self, name: Option<&str>) -> Option<&str> {
        let argument = self.argument(name)?;
        match argument.strip_prefix("nameof(") {
            Some(operand) => operand.strip_suffix(')')?.rsplit('.').next(),
            None => argument.strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains('"')),
        }
    }
}

#[derive(Clone, Debug)]
pub struct TypeParameter {
    pub name: Name,
    /// Where the name stands in source; 0 in an assembly.
    pub at: u32,
    pub variance: Variance,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    None,
    In,
    Out,
}

#[derive(Clone, Debug)]
pub enum Constraint {
    Class,
    NullableClass,
    Struct,
    Unmanaged,
    NotNull,
    Default,
    New,
    AllowsRefStruct,
    Type(TypeRef),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Passing {
    #[default]
    Value,
    Ref,
    Out,
    In,
    RefReadonly,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: Name,
    /// Where the name stands in source; 0 in an assembly.
    pub at: u32,
    pub ty: TypeRef,
    pub passing: Passing,
    pub is_this: bool,
    pub is_params: bool,
    pub is_scoped: bool,
    pub annotations: Annotations,
    /// The default value as C# writes it.
    pub default: Option<Box<str>>,
}

/// In the order that a type's members are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemberKind {
    EnumMember,
    Field,
    Property,
    Indexer,
    Constructor,
    Finalizer,
    Method,
    Operator,
    Conversion,
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessorKind {
    Get,
    Set,
    Init,
}

#[derive(Clone, Debug)]
pub struct MemberDecl {
    pub kind: MemberKind,
    /// For an operator, its symbol; for a conversion, `implicit` or `explicit`; else `.ctor`, `this[]` and `~`.
    pub name: Name,
    pub modifiers: Written,
    /// The type of its value, or its return type.
    pub ty: TypeRef,
    pub passing: Passing,
    pub explicit_interface: Option<TypeRef>,
    pub type_parameters: Box<[TypeParameter]>,
    pub parameters: Box<[Parameter]>,
    pub accessors: Box<[(AccessorKind, Written)]>,
    /// The value of a constant or an enum member as C# writes it.
    pub value: Option<Box<str>>,
    pub extension: Option<Arc<Extension>>,
    /// Of itself, and of its result or its value.
    pub annotations: Annotations,
    pub attributes: Box<[Attribute]>,
}

impl MemberDecl {
    pub fn new(kind: MemberKind, name: Name, modifiers: Written) -> MemberDecl {
        MemberDecl {
            kind,
            name,
            modifiers,
            ty: TypeRef::Unreadable,
            passing: Passing::Value,
            explicit_interface: None,
            type_parameters: Box::default(),
            parameters: Box::default(),
            accessors: Box::default(),
            value: None,
            extension: None,
            annotations: Annotations::empty(),
            attributes: Box::default(),
        }
    }

    pub fn is(&self, modifier: Modifiers) -> bool {
        self.modifiers.flags.intersects(modifier)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Those of its extension block, then its own.
    pub fn all_type_parameters(&self) -> impl Iterator<Item = &TypeParameter> {
        self.extension.iter().flat_map(|block| &block.type_parameters).chain(&self.type_parameters)
    }
}

/// The header of a C# 14 extension block.
#[derive(Clone, Debug, Default)]
pub struct Extension {
    pub type_parameters: Box<[TypeParameter]>,
    pub receiver: Parameter,
}

#[derive(Clone, Debug)]
pub struct Using {
    pub span: crate::base::Span,
    pub is_global: bool,
    pub is_static: bool,
    pub alias: Option<Name>,
    pub target: TypeRef,
}
