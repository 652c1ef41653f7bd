//! One unit's syntax tree, joined with what each of its names binds to.

use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role, Tree};
use crate::model::index::DocumentId;
use crate::model::{MemberId, Model, Symbol, Target, Ty, Unit, Use, UseKind};

pub struct Body<'a> {
    pub model: &'a Model,
    pub document: DocumentId,
    pub unit: &'a Unit,
    pub tree: Tree<'a>,
    /// Sorted by position, each with its type.
    pub uses: Vec<Use>,
}

impl<'a> Body<'a> {
    /// It parses and binds anew, so rule out a unit by its text first where that is possible.
    pub fn new(model: &'a Model, document: DocumentId, unit: &'a Unit) -> Body<'a> {
        Body { model, document, unit, tree: unit.tree(model), uses: unit.typed_uses(model) }
    }

    /// The uses that stand for an expression: those of its last name, which for a call is the callee's.
    pub fn uses_of(&self, node: Node) -> impl Iterator<Item = &Use> {
        let at = name_of(node).map_or(u32::MAX, |name| name.span().start);
        let uses = self.uses[self.uses.partition_point(|found| found.at < at)..].iter();
        uses.take_while(move |found| found.at == at).filter(|found| found.kind != UseKind::Implicit)
    }

    /// The member that an expression is proved to call, construct, read or write.
    pub fn member(&self, node: Node) -> Option<MemberId> {
        self.uses_of(node).find_map(|found| match found.target {
            Target::Symbol(Symbol::Member(member)) if found.is_proved => Some(member),
            _ => None,
        })
    }

    /// Where the local or the parameter that a name stands for is declared.
    pub fn local(&self, node: Node) -> Option<u32> {
        self.uses_of(node).find_map(|found| if let Target::Local(at) = found.target { Some(at) } else { None })
    }
}

/// The identifier at which the binder records an expression, or the `new` of a target-typed creation.
fn name_of(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            NodeKind::Identifier | NodeKind::GenericName | NodeKind::Token => return Some(node),
            NodeKind::Member | NodeKind::MemberBinding | NodeKind::Attribute => node.child(Role::Name)?,
            NodeKind::Call => node.child(Role::Callee)?,
            NodeKind::New => node.child(Role::Type).or(node.children_and_tokens().next())?,
            NodeKind::Parenthesized | NodeKind::IfNotNull | NodeKind::Argument => node.children().last()?,
            NodeKind::Postfix if node.has_token("!") => node.children().next()?,
            _ => return None,
        };
    }
}

impl Body<'_> {
    /// Known for a name, a member, a method's call and a creation; otherwise [`Ty::Unknown`].
    pub fn type_of(&self, node: Node) -> Ty {
        let is_invoked_delegate = |found: &Use| node.kind() == NodeKind::Call && found.kind != UseKind::Call;
        let of_use = |found: &Use| match found.target {
            Target::Symbol(Symbol::Member(member)) if found.kind == UseKind::New => {
                Some(self.model.self_type(member.owner))
            }
            _ => found.ty.as_deref().filter(|_| !is_invoked_delegate(found)).cloned(),
        };
        self.uses_of(node).find_map(of_use).unwrap_or_default()
    }
}
