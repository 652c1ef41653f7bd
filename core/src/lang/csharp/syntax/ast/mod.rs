//! Typed views of the nodes whose parts are not plain children with roles. They hold no more than the nodes, and are
//! made where they are needed.

mod functions;
mod patterns;

pub use functions::{Function, FunctionBody};
pub use patterns::{Designation, ObjectPattern, Pattern, PropertyPattern, SwitchSection};

use crate::base::Name;
use crate::decl::Passing;
use crate::model::tree::{Node, NodeKind, Role};

/// A name, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub at: u32,
}

impl Ident {
    /// For what the language declares or calls with nothing written for it.
    pub const NONE: Ident = Ident { name: Name::EMPTY, at: u32::MAX };

    pub fn new(name: &str, at: u32) -> Ident {
        Ident { name: Name::new(name), at }
    }

    /// Of an identifier, a token or a generic name.
    pub fn of(node: Node) -> Ident {
        match node.kind() {
            NodeKind::Missing => Ident::NONE,
            NodeKind::GenericName => Ident::of(node.first()),
            _ => Ident { name: node.name(), at: node.start() },
        }
    }

    /// The `C` of `A.B.C<int>`, `a?.C` or `int C`: the name that a tuple's element or an anonymous type's member takes.
    pub fn last_of(node: Node) -> Option<Ident> {
        match node.kind() {
            NodeKind::Identifier | NodeKind::GenericName => Some(Ident::of(node)),
            NodeKind::Member | NodeKind::MemberBinding | NodeKind::AliasQualified | NodeKind::Declaration => {
                node.child(Role::Name).map(Ident::of)
            }
            NodeKind::IfNotNull => Ident::last_of(node.last()),
            NodeKind::NullableType => Ident::last_of(node.first()),
            _ => None,
        }
    }

    pub fn is_placed(self) -> bool {
        self.at != Ident::NONE.at
    }
}

/// Whether an identifier is that contextual keyword. With `@` before it, it is a plain name.
pub fn is_keyword(node: Node, keyword: &str) -> bool {
    matches!(node.kind(), NodeKind::Identifier | NodeKind::Discard) && node.text() == keyword
}

#[derive(Clone, Copy)]
pub struct Argument<'t> {
    pub name: Option<Ident>,
    pub passing: Passing,
    pub value: Node<'t>,
    /// `Name = value` in an attribute, which sets a property.
    pub is_assignment: bool,
}

/// Those of a call, a creation, an element access, a tuple, an attribute or a list.
pub fn arguments(owner: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    let list = owner.child_of_kind(NodeKind::ArgumentList).unwrap_or(owner);
    let is_attribute = owner.kind() == NodeKind::Attribute;
    list.children_of_kind(NodeKind::Argument).map(move |node| argument(node, is_attribute))
}

fn argument(node: Node<'_>, is_attribute: bool) -> Argument<'_> {
    let mut argument = Argument { name: None, passing: Passing::Value, value: node.last(), is_assignment: false };
    for part in node.children_and_tokens() {
        match (part.kind(), part.name().as_str()) {
            _ if part.role() == Role::Name => argument.name = Some(Ident::of(part)),
            (NodeKind::Token, "ref") => argument.passing = Passing::Ref,
            (NodeKind::Token, "out") => argument.passing = Passing::Out,
            (NodeKind::Token, "in") => argument.passing = Passing::In,
            (NodeKind::Token, "=") => argument.is_assignment = true,
            (NodeKind::Ref, _) if part.has_token("ref") => argument.passing = Passing::Ref,
            _ => {}
        }
    }
    // The grammar may read an attribute's `Name = value` as one expression.
    let value = argument.value;
    if is_attribute && argument.name.is_none() && value.kind() == NodeKind::Assignment && value.operator() == "=" {
        argument.name = Ident::last_of(value.part(Role::Left));
        argument.value = value.part(Role::Right);
        argument.is_assignment = true;
    }
    argument
}

/// The `items` of a collection's element `..items`, which the grammar may take for a range.
pub fn spread_operand(element: Node<'_>) -> Option<Node<'_>> {
    let is_open_range = element.kind() == NodeKind::Range && element.text().starts_with("..");
    if element.kind() == NodeKind::Spread || is_open_range { element.children().next() } else { None }
}

/// `Name = value` or just `value`, in `new { ... }`.
pub struct AnonymousMember<'t> {
    pub name: Name,
    pub value: Node<'t>,
    /// It has the last name of its value.
    pub is_inferred: bool,
}

pub fn anonymous_members(object: Node<'_>) -> Vec<AnonymousMember<'_>> {
    let mut members: Vec<AnonymousMember> = Vec::new();
    let mut follows_equals = false;
    for part in object.children_and_tokens() {
        match (part.kind(), members.last_mut()) {
            (NodeKind::Token, _) => follows_equals = part.name() == "=",
            (_, Some(named)) if follows_equals => (named.value, named.is_inferred) = (part, false),
            // The grammar may read `Name = value` as one expression.
            (NodeKind::Assignment, _) if part.operator() == "=" => {
                members.push(AnonymousMember {
                    name: part.part(Role::Left).name(),
                    value: part.part(Role::Right),
                    is_inferred: false,
                });
            }
            _ => {
                let name = Ident::last_of(part).map_or(Name::EMPTY, |ident| ident.name);
                members.push(AnonymousMember { name, value: part, is_inferred: true });
            }
        }
    }
    members
}

/// Whether an identifier refers to nothing that the binder knows: it is being declared, or is a label or an alias.
pub fn refers_to_nothing(identifier: Node) -> bool {
    use NodeKind::*;
    let Some(parent) = identifier.parent() else { return false };
    let grandparent = parent.parent().map(Node::kind);
    let is_name = identifier.role() == Role::Name;
    let is_first = parent.first() == identifier;
    match parent.kind() {
        TypeDeclaration | MemberDeclaration | UsingDirective | Parameter | TypeParameter | TupleElement => is_name,
        Declarator => is_name && parent.ancestors().nth(1).is_some_and(|outer| outer.kind() == MemberDeclaration),
        Argument => is_name && grandparent == Some(Tuple),
        Lambda => identifier.role() == Role::Parameters,
        AliasQualified => identifier.role() == Role::Alias,
        Labeled | ConstraintClause | Break | Continue => is_first,
        Goto => !parent.has_token("case"),
        Subpattern => is_first && grandparent == Some(PositionalClause),
        Anonymous => !anonymous_members(parent).iter().any(|member| member.value == identifier),
        Assignment => is_first && grandparent == Some(Anonymous),
        // `extern alias Name;`
        Other => is_name,
        _ => false,
    }
}

/// The declaration, the directive or the attribute list that a tree holds, unless it is too broken to tell.
pub fn declaration(root: Node<'_>) -> Option<Node<'_>> {
    use NodeKind::*;
    root.children()
        .find(|node| matches!(node.kind(), TypeDeclaration | MemberDeclaration | UsingDirective | AttributeList))
}

/// What follows the colon of a type's header.
#[derive(Default)]
pub struct Bases<'t> {
    pub types: Vec<Node<'t>>,
    /// The list that a primary constructor passes to its base class.
    pub arguments: Option<Node<'t>>,
}

pub fn bases(declaration: Node<'_>) -> Bases<'_> {
    let mut bases = Bases::default();
    for base in declaration.children_of_kind(NodeKind::BaseList).flat_map(Node::children) {
        match base.kind() {
            NodeKind::ArgumentList => bases.arguments = Some(base),
            NodeKind::BaseCall => {
                bases.types.push(base.first());
                bases.arguments = base.child_of_kind(NodeKind::ArgumentList);
            }
            _ => bases.types.push(base),
        }
    }
    bases
}
