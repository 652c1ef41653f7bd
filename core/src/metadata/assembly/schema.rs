//! The tables of ECMA-335 and their columns (II.22). Every table is described, since each one's size places the next.

use Cell::*;
use Table::*;

#[derive(Clone, Copy)]
pub enum Cell {
    U16,
    U32,
    Text,
    Guid,
    Blob,
    Row(Table),
    /// A row of one of several tables, with the choice in its low bits (II.24.2.6).
    Coded(&'static [Table]),
}

macro_rules! tables {
    ($($table:ident [$($cell:expr),*])*) => {
        /// In the order of their numbers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code, reason = "the tables that nothing names keep the others at their numbers")]
        pub enum Table { $($table,)* Unused }

        pub const CELLS: [&[Cell]; Unused as usize] = [$(&[$($cell),*]),*];
    };
}

tables! {
    Module [U16, Text, Guid, Guid, Guid]
    TypeRef [Coded(RESOLUTION_SCOPE), Text, Text]
    TypeDef [U32, Text, Text, Coded(TYPE), Row(Field), Row(Method)]
    FieldPtr [Row(Field)]
    Field [U16, Text, Blob]
    MethodPtr [Row(Method)]
    Method [U32, U16, U16, Text, Blob, Row(Param)]
    ParamPtr [Row(Param)]
    Param [U16, U16, Text]
    InterfaceImpl [Row(TypeDef), Coded(TYPE)]
    MemberRef [Coded(MEMBER_PARENT), Text, Blob]
    Constant [U16, Coded(HAS_CONSTANT), Blob]
    CustomAttribute [Coded(HAS_ATTRIBUTE), Coded(ATTRIBUTE_TYPE), Blob]
    FieldMarshal [Coded(&[Field, Param]), Blob]
    DeclSecurity [U16, Coded(&[TypeDef, Method, Assembly]), Blob]
    ClassLayout [U16, U32, Row(TypeDef)]
    FieldLayout [U32, Row(Field)]
    StandAloneSig [Blob]
    EventMap [Row(TypeDef), Row(Event)]
    EventPtr [Row(Event)]
    Event [U16, Text, Coded(TYPE)]
    PropertyMap [Row(TypeDef), Row(Property)]
    PropertyPtr [Row(Property)]
    Property [U16, Text, Blob]
    MethodSemantics [U16, Row(Method), Coded(&[Event, Property])]
    MethodImpl [Row(TypeDef), Coded(&[Method, MemberRef]), Coded(&[Method, MemberRef])]
    ModuleRef [Text]
    TypeSpec [Blob]
    ImplMap [U16, Coded(&[Field, Method]), Text, Row(ModuleRef)]
    FieldRva [U32, Row(Field)]
    EncLog [U32, U32]
    EncMap [U32]
    Assembly [U32, U16, U16, U16, U16, U32, Blob, Text, Text]
    AssemblyProcessor [U32]
    AssemblyOs [U32, U32, U32]
    AssemblyRef [U16, U16, U16, U16, U32, Blob, Text, Text, Blob]
    AssemblyRefProcessor [U32, Row(AssemblyRef)]
    AssemblyRefOs [U32, U32, U32, Row(AssemblyRef)]
    File [U32, Text, Blob]
    ExportedType [U32, U32, Text, Text, Coded(IMPLEMENTATION)]
    ManifestResource [U32, U32, Text, Coded(IMPLEMENTATION)]
    NestedClass [Row(TypeDef), Row(TypeDef)]
    GenericParam [U16, U16, Coded(&[TypeDef, Method]), Text]
    MethodSpec [Coded(&[Method, MemberRef]), Blob]
    GenericParamConstraint [Row(GenericParam), Coded(TYPE)]
    Reserved2D []
    Reserved2E []
    Reserved2F []
    // Those of a portable PDB.
    Document [Blob, Guid, Blob, Guid]
    MethodDebugInformation [Row(Document), Blob]
    LocalScope [Row(Method), Row(ImportScope), Row(LocalVariable), Row(LocalConstant), U32, U32]
    LocalVariable [U16, U16, Text]
    LocalConstant [Text, Blob]
    ImportScope [Row(ImportScope), Blob]
    StateMachineMethod [Row(Method), Row(Method)]
    CustomDebugInformation [Coded(HAS_DEBUG_INFORMATION), Guid, Blob]
}

pub const TYPE: &[Table] = &[TypeDef, TypeRef, TypeSpec];
const RESOLUTION_SCOPE: &[Table] = &[Module, ModuleRef, AssemblyRef, TypeRef];
const MEMBER_PARENT: &[Table] = &[TypeDef, TypeRef, ModuleRef, Method, TypeSpec];
const HAS_CONSTANT: &[Table] = &[Field, Param, Property];
const ATTRIBUTE_TYPE: &[Table] = &[Unused, Unused, Method, MemberRef, Unused];
const IMPLEMENTATION: &[Table] = &[File, AssemblyRef, ExportedType];
#[rustfmt::skip]
const HAS_ATTRIBUTE: &[Table] = &[
    Method, Field, TypeRef, TypeDef, Param, InterfaceImpl, MemberRef, Module, DeclSecurity, Property, Event,
    StandAloneSig, ModuleRef, TypeSpec, Assembly, AssemblyRef, File, ExportedType, ManifestResource, GenericParam,
    GenericParamConstraint, MethodSpec,
];
#[rustfmt::skip]
const HAS_DEBUG_INFORMATION: &[Table] = &[
    Method, Field, TypeRef, TypeDef, Param, InterfaceImpl, MemberRef, Module, DeclSecurity, Property, Event,
    StandAloneSig, ModuleRef, TypeSpec, Assembly, AssemblyRef, File, ExportedType, ManifestResource, GenericParam,
    GenericParamConstraint, MethodSpec, Document, LocalScope, LocalVariable, LocalConstant, ImportScope,
];

/// A table and the position of one of its cells.
#[derive(Clone, Copy)]
pub struct Column(pub Table, pub usize);

pub const TYPE_REF_SCOPE: Column = Column(TypeRef, 0);
pub const TYPE_REF_NAME: Column = Column(TypeRef, 1);
pub const TYPE_REF_NAMESPACE: Column = Column(TypeRef, 2);
pub const TYPE_DEF_FLAGS: Column = Column(TypeDef, 0);
pub const TYPE_DEF_NAME: Column = Column(TypeDef, 1);
pub const TYPE_DEF_NAMESPACE: Column = Column(TypeDef, 2);
pub const TYPE_DEF_EXTENDS: Column = Column(TypeDef, 3);
pub const TYPE_DEF_FIELDS: Column = Column(TypeDef, 4);
pub const TYPE_DEF_METHODS: Column = Column(TypeDef, 5);
pub const FIELD_FLAGS: Column = Column(Field, 0);
pub const FIELD_NAME: Column = Column(Field, 1);
pub const FIELD_SIGNATURE: Column = Column(Field, 2);
pub const METHOD_FLAGS: Column = Column(Method, 2);
pub const METHOD_NAME: Column = Column(Method, 3);
pub const METHOD_SIGNATURE: Column = Column(Method, 4);
pub const METHOD_PARAMS: Column = Column(Method, 5);
pub const PARAM_FLAGS: Column = Column(Param, 0);
pub const PARAM_SEQUENCE: Column = Column(Param, 1);
pub const PARAM_NAME: Column = Column(Param, 2);
pub const INTERFACE_IMPL_CLASS: Column = Column(InterfaceImpl, 0);
pub const INTERFACE_IMPL_INTERFACE: Column = Column(InterfaceImpl, 1);
pub const MEMBER_REF_CLASS: Column = Column(MemberRef, 0);
pub const MEMBER_REF_SIGNATURE: Column = Column(MemberRef, 2);
pub const CONSTANT_TYPE: Column = Column(Constant, 0);
pub const CONSTANT_PARENT: Column = Column(Constant, 1);
pub const CONSTANT_VALUE: Column = Column(Constant, 2);
pub const ATTRIBUTE_PARENT: Column = Column(CustomAttribute, 0);
pub const ATTRIBUTE_CONSTRUCTOR: Column = Column(CustomAttribute, 1);
pub const ATTRIBUTE_VALUE: Column = Column(CustomAttribute, 2);
pub const EVENT_MAP_PARENT: Column = Column(EventMap, 0);
pub const EVENT_MAP_EVENTS: Column = Column(EventMap, 1);
pub const EVENT_NAME: Column = Column(Event, 1);
pub const EVENT_TYPE: Column = Column(Event, 2);
pub const METHOD_IMPL_CLASS: Column = Column(MethodImpl, 0);
pub const PROPERTY_MAP_PARENT: Column = Column(PropertyMap, 0);
pub const PROPERTY_MAP_PROPERTIES: Column = Column(PropertyMap, 1);
pub const PROPERTY_NAME: Column = Column(Property, 1);
pub const PROPERTY_SIGNATURE: Column = Column(Property, 2);
pub const ACCESSOR_ROLE: Column = Column(MethodSemantics, 0);
pub const ACCESSOR_METHOD: Column = Column(MethodSemantics, 1);
pub const ACCESSOR_OWNER: Column = Column(MethodSemantics, 2);
pub const TYPE_SPEC_SIGNATURE: Column = Column(TypeSpec, 0);
pub const ASSEMBLY_MAJOR: Column = Column(Assembly, 1);
pub const ASSEMBLY_MINOR: Column = Column(Assembly, 2);
pub const ASSEMBLY_BUILD: Column = Column(Assembly, 3);
pub const ASSEMBLY_REVISION: Column = Column(Assembly, 4);
pub const ASSEMBLY_NAME: Column = Column(Assembly, 7);
pub const ASSEMBLY_REF_NAME: Column = Column(AssemblyRef, 6);
pub const EXPORTED_TYPE_NAME: Column = Column(ExportedType, 2);
pub const EXPORTED_TYPE_NAMESPACE: Column = Column(ExportedType, 3);
pub const EXPORTED_TYPE_IMPLEMENTATION: Column = Column(ExportedType, 4);
pub const NESTED_CLASS_NESTED: Column = Column(NestedClass, 0);
pub const NESTED_CLASS_ENCLOSING: Column = Column(NestedClass, 1);
pub const GENERIC_PARAM_FLAGS: Column = Column(GenericParam, 1);
pub const GENERIC_PARAM_OWNER: Column = Column(GenericParam, 2);
pub const GENERIC_PARAM_NAME: Column = Column(GenericParam, 3);
pub const CONSTRAINT_OWNER: Column = Column(GenericParamConstraint, 0);
pub const CONSTRAINT_TYPE: Column = Column(GenericParamConstraint, 1);
