//! Types in signatures (II.23.2), with what attributes add to them: `dynamic`, `?` and the names in tuples.

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::nullable::{ANNOTATED, NullableFlags, OBLIVIOUS};
use super::schema::*;
use super::tables::Token;
use super::{Scope, split_arity};
use crate::base::{Name, limits};
use crate::decl::{Annotations, ExternalType, Primitive, Segment, TypeRef};

/// The codes of II.23.1.16.
pub mod element {
    use crate::decl::Primitive::{self, *};

    pub const STRING: u8 = 0x0E;
    pub const POINTER: u8 = 0x0F;
    pub const BY_REF: u8 = 0x10;
    pub const VALUE_TYPE: u8 = 0x11;
    pub const CLASS: u8 = 0x12;
    pub const TYPE_VARIABLE: u8 = 0x13;
    pub const ARRAY: u8 = 0x14;
    pub const GENERIC: u8 = 0x15;
    pub const TYPED_REFERENCE: u8 = 0x16;
    pub const FUNCTION_POINTER: u8 = 0x1B;
    pub const OBJECT: u8 = 0x1C;
    pub const VECTOR: u8 = 0x1D;
    pub const METHOD_VARIABLE: u8 = 0x1E;
    pub const REQUIRED_MODIFIER: u8 = 0x1F;
    pub const OPTIONAL_MODIFIER: u8 = 0x20;

    pub fn primitive(code: u8) -> Option<Primitive> {
        const FIRST: [Primitive; 14] =
            [Void, Boolean, Char, SByte, Byte, Int16, UInt16, Int32, UInt32, Int64, UInt64, Single, Double, String];
        match code {
            1..=STRING => Some(FIRST[usize::from(code) - 1]),
            0x18 => Some(IntPtr),
            0x19 => Some(UIntPtr),
            OBJECT => Some(Object),
            _ => None,
        }
    }
}

/// A `ValueTuple` holds this many elements, then a tuple of the rest.
const TUPLE_WIDTH: usize = 7;

/// The type of a field, a parameter or a result.
#[derive(Default)]
pub struct Typed<'a> {
    pub ty: TypeRef,
    pub is_by_ref: bool,
    /// Or an enum. False for the types that have a code of their own.
    pub is_struct: bool,
    /// The name of its last required modifier, such as `IsVolatile`.
    pub modifier: &'a str,
    pub annotations: Annotations,
}

/// What precedes the types in the signature of a method or a property.
#[derive(Default)]
pub struct Header {
    pub convention: u8,
    pub parameter_count: usize,
}

impl Header {
    pub fn read(blob: &mut Cursor) -> Option<Header> {
        let flags = blob.u8()?;
        if flags & 0x10 != 0 {
            let _arity = blob.compressed()?;
        }
        let parameter_count = blob.compressed()? as usize;
        let is_plausible = parameter_count <= blob.0.len().min(limits::METADATA_LIST);
        if is_plausible { Some(Header { convention: flags & 0x0F, parameter_count }) } else { None }
    }
}

impl<'a> Scope<'a> {
    /// After an unreadable type, so are all that follow in `blob`.
    pub fn typed(&self, blob: &mut Cursor<'a>, attributes: &Attributes<'a>) -> Typed<'a> {
        let Some(mut typed) = Reader::new(self, attributes).typed(blob, 0) else {
            *blob = Cursor::default();
            return Typed::default();
        };
        name_tuples(&mut typed.ty, attributes);
        typed.annotations = attributes.annotations();
        let is_value = typed.is_struct
            || matches!(typed.ty, TypeRef::Primitive(it) if it.is_value_type() || it == Primitive::Void);
        let outermost = NullableFlags::new(attributes, self.nullable_context).take();
        // The flag of a struct itself is always that of oblivious code.
        let has_own_flags = attributes.has("Nullable");
        if outermost == OBLIVIOUS
            && (!is_value || !has_own_flags && matches!(typed.ty, TypeRef::External(_) | TypeRef::Tuple(_)))
        {
            typed.annotations |= Annotations::OBLIVIOUS;
        }
        typed
    }

    pub fn type_of(&self, token: Token, attributes: &Attributes<'a>) -> TypeRef {
        let mut reader = Reader::new(self, attributes);
        // A type that is named by its token has no signature, in which its flag would be taken.
        let is_annotated = token.0 != Table::TypeSpec && reader.nullable_flags.take() == ANNOTATED;
        let mut ty = annotated(reader.token(token, 0).unwrap_or_default(), is_annotated);
        name_tuples(&mut ty, attributes);
        ty
    }

    /// A base class or an interface. Only its type arguments can be annotated.
    pub fn base_of(&self, token: Token, attributes: &Attributes<'a>) -> TypeRef {
        self.type_of(token, attributes).without_annotation().clone()
    }

    fn variable(&self, is_of_method: bool, position: usize) -> Option<TypeRef> {
        let name = *if is_of_method { &self.method_variables } else { &self.type_variables }.get(position)?;
        let skipped = if is_of_method && self.is_extension_block { self.type_variables.len() } else { 0 };
        let position = (skipped + position).try_into().ok()?;
        Some(TypeRef::Variable { is_of_method: is_of_method || self.is_extension_block, position, name })
    }

    /// `arguments` are those of all the enclosing types too.
    fn named(&self, mut token: Token, mut arguments: Vec<TypeRef>) -> Option<TypeRef> {
        let mut names = Vec::new();
        let (assembly, namespace) = loop {
            self.spend(1).filter(|()| names.len() < limits::NESTING)?;
            names.push(Some(self.tables.type_name(token)).filter(|name| !name.is_empty()).map(split_arity)?);
            let namespace = self.tables.type_namespace(token);
            token = match self.tables.container(token) {
                outer @ Token(Table::TypeDef | Table::TypeRef, _) => outer,
                Token(Table::AssemblyRef, row) => {
                    break (Name::new(self.tables.text(ASSEMBLY_REF_NAME, row)), namespace);
                }
                _ => break (self.assembly.name, namespace),
            };
        };
        if let ("System", [(name, _)]) = (namespace, &names[..])
            && let Some(ty) = with_own_syntax(name, &mut arguments)
        {
            return Some(ty);
        }
        let mut arguments = arguments.into_iter();
        let segments = names.iter().enumerate().rev().map(|(depth, (name, arity))| {
            let count = if depth == 0 { usize::MAX } else { *arity };
            Segment { name: Name::new(name), at: 0, arguments: arguments.by_ref().take(count).collect() }
        });
        Some(external(assembly, namespace, segments.collect()))
    }
}

fn annotated(ty: TypeRef, is_annotated: bool) -> TypeRef {
    if is_annotated { TypeRef::Annotated(ty.into()) } else { ty }
}

fn external(assembly: Name, namespace: &str, segments: Vec<Segment>) -> TypeRef {
    TypeRef::External(ExternalType { assembly, namespace: Name::new(namespace), segments }.into())
}

/// A type of `System` that C# does not write by its name.
fn with_own_syntax(name: &str, arguments: &mut Vec<TypeRef>) -> Option<TypeRef> {
    let rest = match (name, arguments.len()) {
        (_, 0) => return Primitive::ALL.iter().find(|p| p.system_name() == name).map(|p| TypeRef::Primitive(*p)),
        ("Nullable", 1) => return Some(TypeRef::Nullable(arguments.pop()?.into())),
        ("ValueTuple", 2..=TUPLE_WIDTH) => Vec::new(),
        ("ValueTuple", 8) => match &arguments[TUPLE_WIDTH] {
            TypeRef::Tuple(rest) => rest.to_vec(),
            TypeRef::External(rest) if is_single_tuple(rest) => {
                vec![(rest.segments[0].arguments[0].clone(), Name::EMPTY)]
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(TypeRef::Tuple(arguments.drain(..).take(TUPLE_WIDTH).map(|ty| (ty, Name::EMPTY)).chain(rest).collect()))
}

fn is_single_tuple(ty: &ExternalType) -> bool {
    ty.namespace == "System" && matches!(&ty.segments[..], [s] if s.name == "ValueTuple" && s.arguments.len() == 1)
}

fn name_tuples(ty: &mut TypeRef, attributes: &Attributes) {
    if let Some(mut arguments) = attributes.arguments("TupleElementNames")
        && let Some(count) = arguments.u32()
    {
        let names = (0..count).map_while(|_| arguments.text().filter(|name| name.len() < limits::METADATA_NAME_BYTES));
        assign_names(ty, &mut names.map(Name::new));
    }
}

/// The names come outermost tuple first, and the rest of a long tuple has entries of its own.
fn assign_names(ty: &mut TypeRef, names: &mut impl Iterator<Item = Name>) {
    match ty {
        TypeRef::Tuple(elements) => {
            elements.iter_mut().for_each(|(_, name)| *name = names.next().unwrap_or_default());
            let count = elements.len();
            for (index, (element, _)) in elements.iter_mut().enumerate() {
                if index > 0 && index % TUPLE_WIDTH == 0 {
                    names.nth(count - index - 1);
                }
                assign_names(element, names);
            }
        }
        TypeRef::External(external) => {
            if is_single_tuple(external) {
                names.next();
            }
            external.segments.iter_mut().flat_map(|s| &mut s.arguments).for_each(|ty| assign_names(ty, names));
        }
        TypeRef::Array(inner, _) | TypeRef::Nullable(inner) | TypeRef::Annotated(inner) | TypeRef::Pointer(inner) => {
            assign_names(inner, names)
        }
        _ => {}
    }
}

struct Reader<'s, 'a> {
    scope: &'s Scope<'a>,
    /// One for each type, modifier and `ref`, in the order of the signature.
    dynamic_flags: Cursor<'a>,
    nullable_flags: NullableFlags<'a>,
}

impl<'s, 'a> Reader<'s, 'a> {
    fn new(scope: &'s Scope<'a>, attributes: &Attributes<'a>) -> Self {
        // The constructor with no flags means that the whole type is dynamic.
        let flags = attributes.arguments("Dynamic").map(|mut list| list.u32().map_or(Cursor(&[1]), |_count| list));
        let nullable_flags = NullableFlags::new(attributes, scope.nullable_context);
        Reader { scope, dynamic_flags: flags.unwrap_or_default(), nullable_flags }
    }

    fn token(&mut self, token: Token, depth: usize) -> Option<TypeRef> {
        match token {
            Token(Table::TypeSpec, row) => self.ty(&mut self.scope.tables.blob(TYPE_SPEC_SIGNATURE, row), depth + 1),
            _ => self.scope.named(token, Vec::new()),
        }
    }

    fn ty(&mut self, blob: &mut Cursor, depth: usize) -> Option<TypeRef> {
        self.typed(blob, depth).map(|typed| typed.ty)
    }

    fn typed(&mut self, blob: &mut Cursor, depth: usize) -> Option<Typed<'a>> {
        let mut typed = Typed::default();
        loop {
            self.scope.spend(1).filter(|()| depth < limits::NESTING)?;
            let is_dynamic = self.dynamic_flags.u8() == Some(1);
            match blob.u8()? {
                element::BY_REF => typed.is_by_ref = true,
                element::OPTIONAL_MODIFIER => drop(blob.compressed()?),
                element::REQUIRED_MODIFIER => typed.modifier = self.scope.tables.type_name(type_token(blob)?),
                code => {
                    let kind = if code == element::GENERIC { blob.peek()? } else { code };
                    typed.is_struct = kind == element::VALUE_TYPE;
                    let is_annotated = self.takes_annotation(code, Cursor(blob.0))?;
                    let ty = match code {
                        element::OBJECT if is_dynamic => TypeRef::Dynamic,
                        _ => self.element(code, blob, depth + 1)?,
                    };
                    return Some(Typed { ty: annotated(ty, is_annotated), ..typed });
                }
            }
        }
    }

    /// Takes the nullable flag of the type that begins with `code`, if it has one. `rest` follows the code.
    fn takes_annotation(&mut self, code: u8, mut rest: Cursor) -> Option<bool> {
        use element::*;
        match code {
            GENERIC if rest.u8()? == VALUE_TYPE => {
                let definition = type_token(&mut rest)?;
                let tables = self.scope.tables;
                if (tables.type_namespace(definition), tables.type_name(definition)) != ("System", "Nullable`1") {
                    self.nullable_flags.take();
                }
                Some(false)
            }
            POINTER | FUNCTION_POINTER => {
                self.nullable_flags.take();
                Some(false)
            }
            GENERIC | CLASS | STRING | OBJECT | ARRAY | VECTOR | TYPE_VARIABLE | METHOD_VARIABLE => {
                Some(self.nullable_flags.take() == ANNOTATED)
            }
            _ => Some(false),
        }
    }

    fn element(&mut self, code: u8, blob: &mut Cursor, depth: usize) -> Option<TypeRef> {
        Some(match code {
            element::CLASS | element::VALUE_TYPE => self.token(type_token(blob)?, depth)?,
            element::TYPE_VARIABLE | element::METHOD_VARIABLE => {
                self.scope.variable(code == element::METHOD_VARIABLE, blob.compressed()? as usize)?
            }
            element::POINTER => TypeRef::Pointer(self.ty(blob, depth)?.into()),
            element::VECTOR => TypeRef::Array(self.ty(blob, depth)?.into(), 1),
            element::ARRAY => {
                let element = self.ty(blob, depth)?;
                let rank = blob.compressed()?;
                for _sizes_then_bounds in 0..2 {
                    (0..blob.compressed()?).try_for_each(|_| self.scope.spend(1).and(blob.compressed()).map(drop))?;
                }
                TypeRef::Array(element.into(), rank.try_into().ok().filter(|rank| *rank > 0)?)
            }
            element::GENERIC => {
                let _class_or_struct = blob.u8()?;
                let token = type_token(blob)?;
                let arguments = (0..blob.compressed()?).map(|_| self.ty(blob, depth)).collect::<Option<_>>()?;
                self.scope.named(token, arguments)?
            }
            element::TYPED_REFERENCE => {
                let segment = Segment { name: Name::new("TypedReference"), at: 0, arguments: Box::default() };
                external(Name::new("System.Runtime"), "System", vec![segment])
            }
            element::FUNCTION_POINTER => self.function_pointer(blob, depth)?,
            _ => TypeRef::Primitive(element::primitive(code)?),
        })
    }

    fn function_pointer(&mut self, blob: &mut Cursor, depth: usize) -> Option<TypeRef> {
        let header = Header::read(blob)?;
        let mut types = (0..=header.parameter_count).map(|_| self.typed(blob, depth)).collect::<Option<Vec<_>>>()?;
        types.rotate_left(1);
        let shown: Vec<_> =
            types.iter().map(|t| format!("{}{}", if t.is_by_ref { "ref " } else { "" }, t.ty)).collect();
        let text = format!("delegate*{}<{}>", if header.convention == 0 { "" } else { " unmanaged" }, shown.join(", "));
        self.scope.spend(text.len())?;
        Some(TypeRef::FunctionPointer(Name::new(&text), types.into_iter().map(|typed| typed.ty).collect()))
    }
}

fn type_token(blob: &mut Cursor) -> Option<Token> {
    Some(Token::decode(TYPE, blob.compressed()?))
}
