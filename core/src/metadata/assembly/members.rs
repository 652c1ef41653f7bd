//! The members of a type, and its fields in particular (II.22.15).

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::modifiers::{self, STATIC};
use super::schema::*;
use super::signature::Typed;
use super::tables::Token;
use super::{Scope, is_speakable};
use crate::base::{HashSet, Name};
use crate::decl::{Annotations, MemberDecl, MemberKind, Modifiers, Passing, TypeKind, Written};

const INIT_ONLY: u32 = 0x20;
const LITERAL: u32 = 0x40;
/// Marks the field that holds an enum's value.
const RUNTIME_SPECIAL_NAME: u32 = 0x400;

impl<'a> Scope<'a> {
    pub fn members(&self, row: u32) -> Vec<MemberDecl> {
        if self.owner.kind == TypeKind::Delegate {
            return Vec::new();
        }
        let fields = self.tables.list(TYPE_DEF_FIELDS, row).take_while(|_| self.spend(1).is_some());
        let mut members: Vec<_> = fields.filter_map(|field| self.field(field)).collect();
        members.extend(self.function_members(row, |_| true));
        if self.owner.has_extensions {
            self.add_extension_blocks(row, &mut members);
        }
        members
    }

    /// The properties, events and methods that `is_wanted` accepts.
    pub fn function_members(&self, row: u32, is_wanted: impl Fn(Token) -> bool) -> Vec<MemberDecl> {
        let mut accessors = HashSet::default();
        let mut members = Vec::new();
        let indexer = self.attributes(Table::TypeDef, row).text("DefaultMember");
        let wanted = |table, rows: std::ops::Range<u32>| {
            let is_wanted = &is_wanted;
            rows.take_while(|_| self.spend(1).is_some()).filter(move |row| is_wanted(Token(table, *row)))
        };
        for property in wanted(Table::Property, self.mapped(PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES, row)) {
            members.extend(self.property(property, indexer, &mut accessors));
        }
        for event in wanted(Table::Event, self.mapped(EVENT_MAP_PARENT, EVENT_MAP_EVENTS, row)) {
            members.extend(self.event(event, &mut accessors));
        }
        let methods = wanted(Table::Method, self.tables.list(TYPE_DEF_METHODS, row));
        members.extend(methods.filter(|method| !accessors.contains(method)).filter_map(|method| self.method(method)));
        members
    }

    /// The methods that hold the code of one of the type's members, which another build of the assembly may declare.
    pub fn methods_of(&self, row: u32, wanted: &MemberDecl) -> Vec<u32> {
        let is_it = |member: Option<MemberDecl>| member.is_some_and(|member| member.is_same_member(wanted));
        let indexer = self.attributes(Table::TypeDef, row).text("DefaultMember");
        let rows = match wanted.kind {
            _ if wanted.extension.is_some() => return self.twins_of(row, wanted),
            MemberKind::Field | MemberKind::EnumMember => 0..0,
            MemberKind::Property | MemberKind::Indexer => {
                self.mapped(PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES, row)
            }
            MemberKind::Event => self.mapped(EVENT_MAP_PARENT, EVENT_MAP_EVENTS, row),
            _ => self.tables.list(TYPE_DEF_METHODS, row),
        };
        for candidate in rows.take_while(|_| self.spend(1).is_some()) {
            let mut methods = HashSet::default();
            let member = match wanted.kind {
                MemberKind::Property | MemberKind::Indexer => self.property(candidate, indexer, &mut methods),
                MemberKind::Event => self.event(candidate, &mut methods),
                _ => {
                    methods.insert(candidate);
                    self.method(candidate)
                }
            };
            if is_it(member) {
                let mut methods = Vec::from_iter(methods);
                methods.sort_unstable();
                return methods;
            }
        }
        Vec::new()
    }

    fn mapped(&self, parent: Column, list: Column, ty: u32) -> std::ops::Range<u32> {
        // Backwards, so that the first row of a type is the one that stays.
        let all = || self.tables.rows(parent.0).rev().map(|row| (self.tables.get(parent, row), row)).collect();
        let rows = self.assembly.map_rows[usize::from(parent.0 == Table::EventMap)].get_or_init(all);
        rows.get(&ty).map_or(0..0, |&row| self.tables.list(list, row))
    }

    pub fn is_visible(&self, modifiers: Modifiers) -> bool {
        modifiers::is_visible(modifiers, self.assembly.has_friends)
    }

    /// Leaves unspelled what goes without saying in an interface.
    pub fn written(&self, flags: Modifiers) -> Written {
        let implied = match (self.owner.kind, flags.contains(Modifiers::STATIC)) {
            (TypeKind::Interface, true) => Modifiers::PUBLIC,
            (TypeKind::Interface, false) => Modifiers::PUBLIC | Modifiers::ABSTRACT | Modifiers::VIRTUAL,
            _ => Modifiers::empty(),
        };
        modifiers::written_without(flags, implied)
    }

    pub fn field_type(&self, row: u32, attributes: &Attributes<'a>) -> Typed<'a> {
        self.typed(&mut Cursor::at(self.tables.blob(FIELD_SIGNATURE, row).0, 1), attributes)
    }

    fn field(&self, row: u32) -> Option<MemberDecl> {
        let flags = self.tables.get(FIELD_FLAGS, row);
        let name = self.tables.text(FIELD_NAME, row);
        let mut modifiers = modifiers::member_access(flags);
        if !self.is_visible(modifiers) || !is_speakable(name) || flags & RUNTIME_SPECIAL_NAME != 0 {
            return None;
        }
        let attributes = self.attributes(Table::Field, row);
        let Typed { ty, is_by_ref, modifier, annotations, .. } = self.field_type(row, &attributes);
        let is_enum_member = self.owner.kind == TypeKind::Enum;
        let is_const = flags & LITERAL != 0 || attributes.has("DecimalConstant");
        let cast_to = if is_enum_member { None } else { Some(ty.without_annotation()) };
        let value = self.tables.constant(Token(Table::Field, row), &attributes, cast_to);
        modifiers.set(Modifiers::CONST, is_const);
        modifiers.set(Modifiers::STATIC, flags & STATIC != 0 && !is_const);
        modifiers.set(Modifiers::READONLY, flags & INIT_ONLY != 0 && !is_const);
        modifiers.set(Modifiers::VOLATILE, modifier == "IsVolatile");
        modifiers.set(Modifiers::REQUIRED, attributes.has("RequiredMember"));
        let (kind, modifiers) = match is_enum_member {
            true => (MemberKind::EnumMember, modifiers::written_without(Modifiers::PUBLIC, Modifiers::PUBLIC)),
            false => (MemberKind::Field, self.written(modifiers)),
        };
        Some(MemberDecl {
            ty,
            passing: result_passing(is_by_ref, attributes.has("IsReadOnly")),
            value: if is_const { value } else { None },
            annotations: if is_const { Annotations::empty() } else { annotations },
            attributes: attributes.kept(),
            ..MemberDecl::new(kind, Name::new(name), modifiers)
        })
    }
}

pub fn result_passing(is_by_ref: bool, is_readonly: bool) -> Passing {
    match (is_by_ref, is_readonly) {
        (false, _) => Passing::Value,
        (true, false) => Passing::Ref,
        (true, true) => Passing::RefReadonly,
    }
}
