//! The parts that members, type headers, accessors, local functions and lambdas share.

use super::Ident;
use crate::decl::{Parameter, TypeParameter};
use crate::lang::csharp::syntax::type_syntax;
use crate::model::tree::{Node, NodeKind, Role};

/// Any of them. Each has whichever parts it has.
#[derive(Clone, Copy)]
pub struct Function<'t>(pub Node<'t>);

#[derive(Clone, Copy)]
pub enum FunctionBody<'t> {
    None,
    Expression(Node<'t>),
    /// A node whose children are statements.
    Block(Node<'t>),
}

impl<'t> Function<'t> {
    pub fn is_async(self) -> bool {
        self.0.has_token("async")
    }

    /// Its return type, or the type of a property or a field.
    pub fn returns(self) -> Option<Node<'t>> {
        self.0.child_of_kind(NodeKind::Variables).unwrap_or(self.0).child(Role::Type)
    }

    pub fn type_parameters(self) -> Box<[TypeParameter]> {
        type_syntax::type_parameters(self.0)
    }

    /// Those that have a node of their own, which a lambda's bare names do not.
    pub fn parameter_nodes(self) -> impl Iterator<Item = Node<'t>> {
        // The receiver of an extension block stands in no list.
        self.0.child_of_kind(NodeKind::ParameterList).unwrap_or(self.0).children_of_kind(NodeKind::Parameter)
    }

    /// `None` where there is no list, as in `delegate { }`. An implicitly typed one has an unreadable type.
    pub fn parameters(self) -> Option<Box<[Parameter]>> {
        let mut parameters = Vec::new();
        let mut next = Parameter::default();
        for part in self.0.children_and_tokens() {
            match part.kind() {
                NodeKind::ParameterList => return Some(type_syntax::parameters(part)),
                NodeKind::Parameter => parameters.push(type_syntax::parameter(part)),
                // `x => ...`, or `(ref x, y) => ...`.
                NodeKind::Modifier => type_syntax::apply_modifier(&mut next, &part.name()),
                NodeKind::Identifier if part.role() == Role::Parameters => {
                    let Ident { name, at } = Ident::of(part);
                    parameters.push(Parameter { name, at, ..std::mem::take(&mut next) });
                }
                _ => {}
            }
        }
        if parameters.is_empty() { None } else { Some(parameters.into()) }
    }

    /// Its own, and those of its parameters and type parameters.
    pub fn attributes(self) -> Vec<Node<'t>> {
        let mut attributes = Vec::new();
        gather_attributes(self.0, &mut attributes);
        attributes
    }

    pub fn body(self) -> FunctionBody<'t> {
        for part in self.0.children() {
            match part.kind() {
                NodeKind::Block => return FunctionBody::Block(part),
                NodeKind::Arrow => return FunctionBody::Expression(part.first()),
                _ => {}
            }
        }
        match self.0.kind() {
            NodeKind::Lambda => FunctionBody::Expression(self.0.part(Role::Body)),
            _ => FunctionBody::None,
        }
    }
}

fn gather_attributes<'t>(parent: Node<'t>, attributes: &mut Vec<Node<'t>>) {
    use NodeKind::*;
    for child in parent.children() {
        match child.kind() {
            Attribute => attributes.push(child),
            AttributeList | ParameterList | Parameter | TypeParameterList | TypeParameter => {
                gather_attributes(child, attributes);
            }
            _ => {}
        }
    }
}
