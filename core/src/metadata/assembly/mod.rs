//! Reads an assembly lazily. Section numbers in this folder are those of ECMA-335, 6th edition.

mod attributes;
mod constants;
mod container;
mod cursor;
mod extensions;
pub mod generator;
mod generics;
mod members;
mod methods;
mod modifiers;
mod nullable;
pub mod pdb;
mod properties;
mod schema;
pub mod shape;
mod signature;
mod tables;
mod types;

use std::cell::Cell;
use std::sync::OnceLock;

use schema::*;
use tables::{Tables, Token};

use super::{Library, LibraryType, Slot, Source};
use crate::base::{HashMap, Name, limits};
use crate::decl::{MemberDecl, TypeDecl};

pub struct Assembly {
    tables: Tables,
    name: Name,
    /// Without any, nothing internal is of use.
    has_friends: bool,
    /// By row of `TypeDef`.
    is_listed: Vec<bool>,
    /// By row of `TypeDef`, its row in `PropertyMap` and in `EventMap`. Those tables need not be sorted.
    map_rows: [OnceLock<HashMap<u32, u32>>; 2],
}

pub fn read(bytes: Vec<u8>) -> Result<Library, String> {
    if !container::is_executable(&bytes) {
        return Err("it is not a portable executable".into());
    }
    let metadata = container::metadata(&bytes).ok_or("it holds no .NET metadata")?;
    let tables = Tables::read(metadata).ok_or("its metadata is damaged")?;
    let name = Name::new(tables.text(ASSEMBLY_NAME, 1));
    if name.is_empty() {
        return Err("it has no assembly manifest".into());
    }
    let indirections = [Table::FieldPtr, Table::MethodPtr, Table::ParamPtr, Table::EventPtr, Table::PropertyPtr];
    if indirections.iter().any(|table| !tables.rows(*table).is_empty()) {
        return Err("its metadata is in edit-and-continue form".into());
    }
    let version = [ASSEMBLY_MAJOR, ASSEMBLY_MINOR, ASSEMBLY_BUILD, ASSEMBLY_REVISION].map(|c| tables.get(c, 1) as u16);
    let friends = tables.friends();
    let has_friends = !friends.is_empty();
    let mut assembly = Assembly { tables, name, has_friends, is_listed: Vec::new(), map_rows: Default::default() };
    let (rows, types): (Vec<u32>, _) = assembly.list_types().into_iter().unzip();
    assembly.is_listed = vec![false; assembly.tables.rows(Table::TypeDef).end as usize];
    rows.iter().for_each(|row| assembly.is_listed[*row as usize] = true);
    let slots = rows.into_iter().map(Slot::at).collect();
    Ok(Library { name, friends, types, version, source: Source::Assembly(assembly.into()), slots })
}

impl Assembly {
    pub fn type_decl(&self, row: u32, ty: &LibraryType) -> TypeDecl {
        Scope::of_type(self, row, ty, &Cell::new(limits::METADATA_STEPS)).type_decl(row)
    }

    /// The assembly to which it forwards an outermost type (II.22.14).
    pub fn forwards(&self, namespace: &str, name: &str, arity: usize) -> Option<Name> {
        let tables = &self.tables;
        let row = tables.rows(Table::ExportedType).find(|&row| {
            split_arity(tables.text(EXPORTED_TYPE_NAME, row)) == (name, arity)
                && tables.text(EXPORTED_TYPE_NAMESPACE, row) == namespace
        })?;
        let Token(Table::AssemblyRef, target) = tables.token(EXPORTED_TYPE_IMPLEMENTATION, row) else { return None };
        Some(Name::new(tables.text(ASSEMBLY_REF_NAME, target)))
    }

    pub fn forwarded(&self) -> Vec<(Name, Name, usize)> {
        let tables = &self.tables;
        let is_outermost = |&row: &u32| tables.token(EXPORTED_TYPE_IMPLEMENTATION, row).0 == Table::AssemblyRef;
        let full_name = |row| {
            let (name, arity) = split_arity(tables.text(EXPORTED_TYPE_NAME, row));
            (Name::new(tables.text(EXPORTED_TYPE_NAMESPACE, row)), Name::new(name), arity)
        };
        tables.rows(Table::ExportedType).filter(is_outermost).map(full_name).collect()
    }

    /// The names of a class's methods. `None` if it may have extension blocks, whose members go by other names.
    pub fn extension_names(&self, class: u32) -> Option<Vec<Name>> {
        let tables = &self.tables;
        if tables.nested_types(class).any(|nested| tables.text(TYPE_DEF_NAME, nested).starts_with('<')) {
            return None;
        }
        let methods = tables.list(TYPE_DEF_METHODS, class).take(limits::METADATA_STEPS);
        let names = methods.map(|row| tables.text(METHOD_NAME, row)).filter(|name| is_speakable(name));
        Some(names.map(Name::new).collect())
    }

    pub fn has_explicit_implementations(&self, row: u32) -> bool {
        self.tables.rows(Table::MethodImpl).any(|entry| self.tables.get(schema::METHOD_IMPL_CLASS, entry) == row)
    }

    pub fn members(&self, row: u32, ty: &LibraryType) -> Vec<MemberDecl> {
        Scope::of_type(self, row, ty, &Cell::new(limits::METADATA_STEPS)).members(row)
    }
}

/// What decoding a declaration needs to know of its surroundings.
#[derive(Clone)]
struct Scope<'a> {
    assembly: &'a Assembly,
    tables: &'a Tables,
    owner: &'a LibraryType,
    type_variables: Vec<Name>,
    method_variables: Vec<Name>,
    /// There, the type's variables are the block's, and count as the first of the method's.
    is_extension_block: bool,
    /// The flag of a type that has no `Nullable` attribute.
    nullable_context: u8,
    /// Rows may share their signatures and lists, so the size of the file does not bound the work.
    steps_left: &'a Cell<usize>,
}

impl<'a> Scope<'a> {
    fn of_type(assembly: &'a Assembly, row: u32, owner: &'a LibraryType, steps_left: &'a Cell<usize>) -> Scope<'a> {
        let tables = &assembly.tables;
        Scope {
            assembly,
            tables,
            owner,
            type_variables: tables.variable_names(Token(Table::TypeDef, row)),
            method_variables: Vec::new(),
            is_extension_block: false,
            nullable_context: tables.nullable_context_of_type(row),
            steps_left,
        }
    }

    fn of_method(&self, row: u32) -> Scope<'a> {
        let method = Token(Table::Method, row);
        let method_variables = self.tables.variable_names(method);
        self.spend(method_variables.len());
        let nullable_context = self.tables.nullable_context(method).unwrap_or(self.nullable_context);
        Scope { method_variables, nullable_context, ..self.clone() }
    }

    fn spend(&self, steps: usize) -> Option<()> {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0));
        left.map(drop)
    }
}

/// False for the names that compilers make up, and for those of explicit implementations.
fn is_speakable(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'<' | b'$' | b'.' | b'@' | b'='))
}

/// ``List`1`` is `List` with 1.
fn split_arity(name: &str) -> (&str, usize) {
    name.rsplit_once('`').and_then(|(stem, arity)| Some((stem, arity.parse().ok()?))).unwrap_or((name, 0))
}
