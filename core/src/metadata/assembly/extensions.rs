//! The extension blocks of C# 14.
//!
//! The compiler nests a grouping type in the static class, to hold the members of all blocks with like receivers. In it,
//! a marker type for each block keeps the type parameters as written and has one method whose parameter is the receiver.
//! Each member names its marker in an attribute. The code itself is in a static twin, in the static class.

use std::sync::Arc;

use super::Scope;
use super::methods::operator;
use super::schema::*;
use super::tables::Token;
use crate::base::{HashSet, Name};
use crate::decl::{AccessorKind, Extension, MemberDecl, MemberKind, Modifiers, Passing, TypeRef};

const RECEIVER_METHOD: &str = "<Extension>$";

impl Scope<'_> {
    pub fn add_extension_blocks(&self, class: u32, members: &mut Vec<MemberDecl>) {
        let nested = |outer| {
            let is_affordable = self.spend(self.tables.rows(Table::NestedClass).len() / 64 + 1).is_some();
            self.tables.nested_types(outer).take(if is_affordable { usize::MAX } else { 0 })
        };
        let groups = nested(class).filter(|group| self.tables.text(TYPE_DEF_NAME, *group).starts_with('<'));
        let groups = groups.filter(|group| self.attributes(Table::TypeDef, *group).has("Extension"));
        let blocks = groups.flat_map(|group| nested(group).filter_map(move |marker| self.block(group, marker)));
        let added: Vec<_> = blocks.flatten().collect();
        if !added.is_empty() {
            let twins: HashSet<_> = added.iter().flat_map(twins).collect();
            members.retain(|member| !twins.contains(&Shape::of_twin(member)));
            members.extend(added);
        }
    }

    /// The static methods that hold the code of a block's member.
    pub fn twins_of(&self, class: u32, member: &MemberDecl) -> Vec<u32> {
        let twins = twins(member);
        let methods = self.tables.list(TYPE_DEF_METHODS, class).take_while(|_| self.spend(1).is_some());
        methods.filter(|&row| self.method(row).is_some_and(|it| twins.contains(&Shape::of_twin(&it)))).collect()
    }

    fn block(&self, group: u32, marker: u32) -> Option<Vec<MemberDecl>> {
        let tables = self.tables;
        let token = Token(Table::TypeDef, marker);
        let scope = Scope {
            type_variables: tables.variable_names(token),
            is_extension_block: true,
            nullable_context: tables.nullable_context_of_type(marker),
            ..self.clone()
        };
        let mut methods = tables.list(TYPE_DEF_METHODS, marker).take_while(|_| self.spend(1).is_some());
        let method = methods.find(|method| tables.text(METHOD_NAME, *method) == RECEIVER_METHOD)?;
        let receiver = scope.signature(method).parameters.pop()?;
        let extension = Arc::new(Extension { type_parameters: scope.type_parameters(token, 0), receiver });
        let name = Some(tables.type_name(token));
        let mut members = scope
            .function_members(group, |Token(table, row)| self.attributes(table, row).text("ExtensionMarker") == name);
        members.iter_mut().for_each(|member| member.extension = Some(extension.clone()));
        Some(members)
    }
}

/// What tells one static method from another.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    name: Name,
    arity: usize,
    /// Each type as text, and whether it is passed by value.
    parameters: Vec<(String, bool)>,
}

impl Shape {
    fn new<'a>(name: Name, member: &MemberDecl, parameters: impl Iterator<Item = (&'a TypeRef, Passing)>) -> Shape {
        let parameters = parameters.map(|(ty, passing)| (ty.to_string(), passing == Passing::Value)).collect();
        Shape { name, arity: member.all_type_parameters().count(), parameters }
    }

    /// The twin of an operator is a plain method with the operator's name in metadata.
    fn of_twin(member: &MemberDecl) -> Shape {
        let name = operator(&member.name).map_or(member.name, |(_, symbol, _)| symbol);
        Shape::new(name, member, member.parameters.iter().map(|parameter| (&parameter.ty, parameter.passing)))
    }
}

fn twins(member: &MemberDecl) -> Vec<Shape> {
    let block = if member.is(Modifiers::STATIC) { None } else { member.extension.as_ref() };
    let receiver = block.into_iter().map(|block| &block.receiver);
    let parameters = receiver.chain(&member.parameters).map(|parameter| (&parameter.ty, parameter.passing));
    if member.kind != MemberKind::Property {
        return vec![Shape::new(member.name, member, parameters)];
    }
    let twins = member.accessors.iter().map(|(kind, _)| {
        let (prefix, value) = match kind {
            AccessorKind::Get => ("get", None),
            _ => ("set", Some((&member.ty, Passing::Value))),
        };
        Shape::new(Name::new(&format!("{prefix}_{}", member.name)), member, parameters.clone().chain(value))
    });
    twins.collect()
}
