//! The list of types, and the header of each (II.22.37).

use super::cursor::Cursor;
use super::modifiers::{self, STATIC};
use super::schema::*;
use super::tables::{Tables, Token};
use super::{Assembly, Scope, is_speakable, split_arity};
use crate::base::{Name, limits};
use crate::decl::{Modifiers, Primitive, TypeDecl, TypeKind, TypeRef};
use crate::metadata::LibraryType;

const INTERFACE: u32 = 0x20;
const ABSTRACT: u32 = 0x80;
const SEALED: u32 = 0x100;

impl Tables {
    pub fn type_name(&self, Token(table, row): Token) -> &str {
        match table {
            Table::TypeDef => self.text(TYPE_DEF_NAME, row),
            Table::TypeRef => self.text(TYPE_REF_NAME, row),
            _ => "",
        }
    }

    pub fn type_namespace(&self, Token(table, row): Token) -> &str {
        match table {
            Table::TypeDef => self.text(TYPE_DEF_NAMESPACE, row),
            Table::TypeRef => self.text(TYPE_REF_NAMESPACE, row),
            _ => "",
        }
    }

    /// The enclosing type, or for an outermost reference, its assembly.
    pub fn container(&self, ty: Token) -> Token {
        if ty.0 == Table::TypeRef {
            return self.token(TYPE_REF_SCOPE, ty.1);
        }
        let nesting = self.owned_by(NESTED_CLASS_NESTED, ty).next();
        nesting.map_or(Token::NONE, |row| Token(Table::TypeDef, self.get(NESTED_CLASS_ENCLOSING, row)))
    }

    pub fn nested_types(&self, outer: u32) -> impl Iterator<Item = u32> {
        let rows = self.rows(Table::NestedClass).filter(move |row| self.get(NESTED_CLASS_ENCLOSING, *row) == outer);
        rows.map(|row| self.get(NESTED_CLASS_NESTED, row))
    }

    fn kind(&self, row: u32) -> TypeKind {
        let flags = self.get(TYPE_DEF_FLAGS, row);
        let base = self.token(TYPE_DEF_EXTENDS, row);
        let kind = match self.type_name(base) {
            _ if flags & INTERFACE != 0 => return TypeKind::Interface,
            "Enum" => TypeKind::Enum,
            // `System.Enum` is the one class with this base.
            "ValueType" if flags & ABSTRACT == 0 => TypeKind::Struct,
            "MulticastDelegate" => TypeKind::Delegate,
            _ => return TypeKind::Class,
        };
        if self.type_namespace(base) == "System" { kind } else { TypeKind::Class }
    }

    fn variable_count(&self, row: u32) -> usize {
        self.owned_by(GENERIC_PARAM_OWNER, Token(Table::TypeDef, row)).count()
    }
}

impl Assembly {
    /// Each with its row. A type is listed only after its enclosing type, so a cycle lists nothing.
    pub(super) fn list_types(&self) -> Vec<(u32, LibraryType)> {
        let tables = &self.tables;
        let mut listed: Vec<(u32, LibraryType)> = Vec::new();
        let mut nested = Vec::new();
        for row in tables.rows(Table::TypeDef) {
            match tables.get(TYPE_DEF_FLAGS, row) & 7 {
                0 | 1 => listed.extend(self.list_type(row, None).map(|ty| (row, ty))),
                _ => nested.push((tables.container(Token(Table::TypeDef, row)).1, row)),
            }
        }
        nested.sort();
        let mut level = 0..listed.len();
        for _ in 0..limits::NESTING {
            for index in level.clone() {
                let outer = listed[index].0;
                let children = &nested[nested.partition_point(|(parent, _)| *parent < outer)..];
                for &(_, row) in children.iter().take_while(|(parent, _)| *parent == outer) {
                    let parent = Some(index as u32);
                    let namespace = listed[index].1.namespace;
                    listed.extend(
                        self.list_type(row, Some(outer)).map(|ty| (row, LibraryType { parent, namespace, ..ty })),
                    );
                }
            }
            level = level.end..listed.len();
        }
        listed
    }

    fn list_type(&self, row: u32, outer: Option<u32>) -> Option<LibraryType> {
        let tables = &self.tables;
        let flags = tables.get(TYPE_DEF_FLAGS, row);
        let mut modifiers = modifiers::type_access(flags);
        if !modifiers::is_visible(modifiers, self.has_friends) {
            return None;
        }
        let name = Some(split_arity(tables.text(TYPE_DEF_NAME, row)).0).filter(|name| is_speakable(name))?;
        let kind = tables.kind(row);
        let attributes = || tables.attributes(Token(Table::TypeDef, row));
        if modifiers == Modifiers::INTERNAL && attributes().has("Embedded") {
            return None;
        }
        match (kind, flags & ABSTRACT != 0, flags & SEALED != 0) {
            (TypeKind::Class, true, true) => modifiers |= Modifiers::STATIC,
            (TypeKind::Class, true, false) => modifiers |= Modifiers::ABSTRACT,
            (TypeKind::Class, false, true) => modifiers |= Modifiers::SEALED,
            (TypeKind::Struct, ..) => {
                let attributes = attributes();
                modifiers.set(Modifiers::READONLY, attributes.has("IsReadOnly"));
                modifiers.set(Modifiers::REF, attributes.has("IsByRefLike"));
            }
            _ => {}
        }
        // A module of Visual Basic is sealed but not abstract.
        let may_extend = outer.is_none() && modifiers.intersects(Modifiers::STATIC | Modifiers::SEALED);
        Some(LibraryType {
            namespace: Name::new(tables.text(TYPE_DEF_NAMESPACE, row)),
            name: Name::new(name),
            arity: tables.variable_count(row).saturating_sub(outer.map_or(0, |outer| tables.variable_count(outer))),
            parent: None,
            kind,
            modifiers,
            has_extensions: may_extend && attributes().has("Extension"),
        })
    }
}

impl Scope<'_> {
    pub fn type_decl(&self, row: u32) -> TypeDecl {
        let tables = self.tables;
        let ty = self.owner;
        let token = Token(Table::TypeDef, row);
        let attributes = self.attributes(Table::TypeDef, row);
        let mut decl = TypeDecl {
            kind: ty.kind,
            name: ty.name,
            modifiers: modifiers::written(ty.modifiers),
            type_parameters: self.type_parameters(token, self.type_variables.len().saturating_sub(ty.arity)),
            bases: Box::default(),
            parameters: None,
            returns: None,
            attributes: attributes.kept(),
        };
        let base = match (ty.kind, tables.token(TYPE_DEF_EXTENDS, row)) {
            (TypeKind::Delegate, _) => {
                let invoke = tables.list(TYPE_DEF_METHODS, row).find(|row| tables.text(METHOD_NAME, *row) == "Invoke");
                let invoke = invoke.unwrap_or(0);
                let invoke = self.of_method(invoke).signature(invoke);
                (decl.parameters, decl.returns) = (Some(invoke.parameters.into()), Some((invoke.passing, invoke.ty)));
                return decl;
            }
            (TypeKind::Enum, _) => self.underlying_type(row),
            (TypeKind::Class, base) if base != Token::NONE => Some(self.base_of(base, &attributes)),
            _ => None,
        };
        let base = base.filter(|base| !matches!(base, TypeRef::Primitive(Primitive::Object | Primitive::Int32)));
        let interfaces = tables.owned_by(INTERFACE_IMPL_CLASS, token).filter_map(|row| {
            let interface = tables.token(INTERFACE_IMPL_INTERFACE, row);
            if self.is_hidden(interface) {
                return None;
            }
            Some(self.base_of(interface, &self.attributes(Table::InterfaceImpl, row)))
        });
        decl.bases = base.into_iter().chain(interfaces).collect();
        decl
    }

    fn underlying_type(&self, row: u32) -> Option<TypeRef> {
        let field =
            self.tables.list(TYPE_DEF_FIELDS, row).find(|row| self.tables.get(FIELD_FLAGS, *row) & STATIC == 0)?;
        Some(self.field_type(field, &self.attributes(Table::Field, field)).ty)
    }

    /// A public type may implement an internal interface, which would look like a missing one.
    fn is_hidden(&self, interface: Token) -> bool {
        let definition = match interface {
            Token(Table::TypeSpec, row) => {
                let mut generic = Cursor::at(self.tables.blob(TYPE_SPEC_SIGNATURE, row).0, 2);
                Token::decode(TYPE, generic.compressed().unwrap_or(0))
            }
            _ => interface,
        };
        definition.0 == Table::TypeDef && self.assembly.is_listed.get(definition.1 as usize) == Some(&false)
    }
}
