//! How each part of a declaration is stored. Reading and writing are declared together, so that they cannot drift.

use std::sync::Arc;

use super::Packs;
#[cfg(any(test, feature = "surface"))]
use super::write::Output;
use crate::base::Name;
use crate::decl::*;
use crate::metadata::LibraryType;

pub struct Input(&'static [u8]);

impl Input {
    pub fn at(offset: u32) -> Input {
        Input(&super::FILE[offset as usize..])
    }

    /// Seven bits a byte, the lowest first.
    pub fn number(&mut self) -> u32 {
        let mut number = 0;
        let mut shift = 0;
        while let Some(byte) = self.0.split_off_first() {
            number |= u32::from(byte & 0x7F) << shift;
            if *byte < 0x80 {
                break;
            }
            shift += 7;
        }
        number
    }

    /// The sign is the lowest bit.
    pub fn signed_number(&mut self) -> i32 {
        let number = self.number();
        let size = (number / 2).cast_signed();
        if number.is_multiple_of(2) { size } else { -size }
    }

    /// At the offset that is this many from the end of the file.
    pub fn at_row(row: usize) -> Input {
        let (_, offsets) = super::FILE.as_rchunks();
        Input::at(u32::from_le_bytes(offsets[offsets.len() - 1 - row]))
    }

    /// Zero and then the value; or twice the distance back to its first copy; or an odd number for a row of the table.
    fn shared<T>(&mut self, read: impl FnOnce(&mut Input) -> T) -> T {
        let here = (super::FILE.len() - self.0.len()) as u32;
        match self.number() {
            0 => read(self),
            even if even % 2 == 0 => read(&mut Input::at(here - even / 2)),
            odd => read(&mut Input::at_row(odd as usize / 2 + 1)),
        }
    }

    fn text(&mut self) -> &'static str {
        self.shared(|input| {
            let length = input.number() as usize;
            input.0.split_off(..length).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
        })
    }
}

pub trait Wire: Sized {
    fn read(input: &mut Input) -> Self;
    #[cfg(any(test, feature = "surface"))]
    fn write(&self, output: &mut Output);
}

macro_rules! wire {
    ($(<$($generic:ident),*>)? for $ty:ty, |$input:ident| $read:expr, |$value:ident, $output:ident| $write:expr) => {
        impl<$($($generic: Wire),*)?> Wire for $ty {
            fn read($input: &mut Input) -> Self {
                $read
            }

            #[cfg(any(test, feature = "surface"))]
            fn write(&self, $output: &mut Output) {
                let $value = self;
                $write;
            }
        }
    };
}

macro_rules! numbers {
    ($($ty:ty),*) => { $(wire!(for $ty, |i| i.number() as $ty, |n, o| o.number(*n as usize));)* };
}

/// The fields in order. A `shared` value is stored once and referred to, and so are the fields before
/// `then`, which take few values together.
macro_rules! record {
    (shared $ty:ident { $($field:ident),* } then { $($rest:ident),* }) => {
        wire!(
            for $ty,
            |i| i.shared(|i| {
                let ($($field,)*) = i.shared(|i| ($({ let $field = Wire::read(i); $field },)*));
                $ty { $($field,)* $($rest: Wire::read(i)),* }
            }),
            |value, o| o.shared(value, |o| {
                o.shared(&($(&value.$field,)*), |o| { $(value.$field.write(o);)* });
                $(value.$rest.write(o);)*
            })
        );
    };
    ($ty:ident { $($field:ident),* }) => {
        wire!(for $ty, |i| $ty { $($field: Wire::read(i)),* }, |value, o| { $(value.$field.write(o);)* });
    };
    (shared $ty:ident { $($field:ident),* }) => {
        wire!(
            for $ty,
            |i| i.shared(|i| $ty { $($field: Wire::read(i)),* }),
            |value, o| o.shared(value, |o| { $(value.$field.write(o);)* })
        );
    };
}

/// A tag, then the variant's fields.
macro_rules! choice {
    ($ty:ident { $($tag:literal $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* }) => {
        wire!(
            for $ty,
            |i| match i.number() {
                $($tag => $ty::$variant $(($({ let $item = Wire::read(i); $item }),*))? $({$($field: Wire::read(i)),*})?,)*
                _ => unreachable!("the surface is out of date: run `cargo xtask surface`"),
            },
            |value, o| match value {
                $($ty::$variant $(($($item),*))? $({$($field),*})? => {
                    o.number($tag);
                    $($($item.write(o);)*)?
                    $($($field.write(o);)*)?
                })*
            }
        );
    };
}

numbers!(u8, u16, u32, usize);
wire!(for bool, |i| i.number() != 0, |value, o| o.number((*value).into()));
wire!(for Name, |i| Name::new(i.text()), |name, o| o.text(name));
wire!(for Box<str>, |i| i.text().into(), |text, o| o.text(text));
wire!(for Modifiers, |i| Modifiers::from_bits_retain(i.number()), |flags, o| flags.bits().write(o));
wire!(for Annotations, |i| Annotations::from_bits_retain(u16::read(i)), |flags, o| flags.bits().write(o));
wire!(for Packs, |i| i.shared(|i| Packs(i.number())), |packs, o| o.shared(packs, |o| packs.0.write(o)));
wire!(for Primitive, |i| Primitive::ALL[usize::read(i)], |primitive, o| o.number(*primitive as usize));
wire!(<T> for Box<T>, |i| T::read(i).into(), |value, o| T::write(value, o));
wire!(<T> for Arc<T>, |i| T::read(i).into(), |value, o| T::write(value, o));
wire!(<T> for Vec<T>, |i| (0..i.number()).map(|_| T::read(i)).collect(), |items, o| o.list(items));
wire!(<T> for Box<[T]>, |i| Vec::read(i).into(), |items, o| o.list(items));
wire!(<T> for Option<T>, |i| bool::read(i).then(|| T::read(i)), |item, o| o.list(item.as_slice()));
wire!(<A, B> for (A, B), |i| (A::read(i), B::read(i)), |pair, o| (pair.0.write(o), pair.1.write(o)));

choice!(TypeKind { 0 Class, 1 Record, 2 Struct, 3 RecordStruct, 4 Interface, 5 Enum, 6 Delegate });
choice!(Variance { 0 None, 1 In, 2 Out });
choice!(Passing { 0 Value, 1 Ref, 2 Out, 3 In, 4 RefReadonly });
choice!(AccessorKind { 0 Get, 1 Set, 2 Init });
choice!(MemberKind {
    0 EnumMember, 1 Field, 2 Property, 3 Indexer, 4 Constructor, 5 Finalizer, 6 Method, 7 Operator, 8 Conversion, 9 Event
});
choice!(Constraint {
    0 Class, 1 NullableClass, 2 Struct, 3 Unmanaged, 4 NotNull, 5 Default, 6 New, 7 AllowsRefStruct, 8 Type(ty)
});
choice!(TypeRef {
    0 Unreadable, 1 Primitive(primitive), 2 Path(path), 3 External(external),
    4 Variable { is_of_method, position, name }, 5 Dynamic, 6 Array(element, rank), 7 Nullable(inner), 8 Pointer(inner),
    9 Tuple(elements), 10 FunctionPointer(text, types), 11 Annotated(inner)
});

record!(LibraryType { namespace, name, arity, parent, kind, modifiers, has_extensions });
record!(TypeDecl { kind, name, modifiers, type_parameters, bases, parameters, returns, attributes });
record!(shared MemberDecl {
    kind, modifiers, passing, explicit_interface, extension, annotations, attributes, type_parameters, accessors, ty
} then { name, parameters, value });
record!(Attribute { name, arguments });
record!(TypePath { qualifier, segments });
record!(Segment { name, at, arguments });
record!(shared Written { flags, text });
record!(shared ExternalType { assembly, namespace } then { segments });
record!(shared TypeParameter { name, at, variance, constraints });
record!(shared Parameter { at, passing, is_this, is_params, is_scoped, annotations, default, ty } then { name });
record!(shared Extension { type_parameters, receiver });
