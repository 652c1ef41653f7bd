//! C#'s rules on locals of one name (specification 7.3 and 7.7), which hold whatever the order of the declarations.

use crate::base::Name;
use crate::ide::edit::{Build, Solution};
use crate::model::index::DocumentId;
use crate::model::tree::{Node, NodeKind, Role, Tree};
use crate::model::{Target, UseKind};

/// From this version on, what a lambda or a local function declares may hide a local around it.
const SHADOWING_VERSION: u8 = 8;

pub fn name_node<'t>(tree: &'t Tree, at: u32) -> Option<Node<'t>> {
    tree.root().descendants().rfind(|node| node.span().start == at && node.span().end > at)
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Lambda | NodeKind::LocalFunction)
}

/// The node throughout which a name that is declared at `name` is in scope.
fn scope_of(name: Node) -> Node {
    let mut inner = name;
    for node in name.ancestors() {
        let is_embedded = matches!(node.role(), Role::Consequence | Role::Alternative | Role::Body)
            && node.kind() == NodeKind::ExpressionStatement;
        match node.kind() {
            NodeKind::LocalFunction if inner == name && name.role() == Role::Name => {}
            // The variables of a section's statements belong to the whole switch, but not those of its labels.
            NodeKind::SwitchSection
                if matches!(
                    inner.kind(),
                    NodeKind::LocalDeclaration
                        | NodeKind::LocalFunction
                        | NodeKind::ExpressionStatement
                        | NodeKind::If
                        | NodeKind::Return
                ) =>
            {
                return node.parent().unwrap_or(node);
            }
            NodeKind::Block | NodeKind::Lambda | NodeKind::LocalFunction | NodeKind::Accessor | NodeKind::Query => {
                return node;
            }
            NodeKind::For | NodeKind::ForEach | NodeKind::While | NodeKind::Do | NodeKind::Using | NodeKind::Catch => {
                return node;
            }
            NodeKind::SwitchSection | NodeKind::SwitchArm | NodeKind::Fixed => return node,
            NodeKind::If if node.role() == Role::Alternative => return node,
            _ if is_embedded => return node,
            _ => {}
        }
        inner = node;
    }
    inner
}

/// The error names what is in the way of calling the variable at `at` by the name `new`.
pub fn check(solution: Solution, build: &dyn Build, (id, at): (DocumentId, u32), new: Name) -> Result<(), String> {
    let (model, document) = (build.model(), build.model().document(id));
    let Some(unit) = build.bindings().unit_at(model, id, at) else { return Ok(()) };
    let is_implied = matches!(new.as_str(), "value" | "field" | "args");
    if !is_implied && !unit.span.of(document.summary.text.as_str()).contains(new.as_str()) {
        return Ok(());
    }
    let (tree, version) = (unit.tree(model), model.index.assembly(document.assembly).language_version);
    let Some(own) = name_node(&tree, at).map(scope_of) else { return Ok(()) };
    let encloses = |outer: Node, inner: Node| {
        let between = Vec::from_iter(std::iter::once(inner).chain(inner.ancestors()).take_while(|node| *node != outer));
        let is_inside = outer == inner || inner.ancestors().any(|node| node == outer);
        is_inside && !(version >= SHADOWING_VERSION && between.into_iter().any(is_function))
    };
    let has_value = |node: &Node| {
        node.kind() == NodeKind::Accessor && node.child(Role::Name).is_some_and(|name| name.text() != "get")
    };
    let is_property = unit.scope.member.is_some_and(|it| model.member_kind(it) == crate::decl::MemberKind::Property);
    let is_taken = match new.as_str() {
        "value" => {
            tree.root().descendants().filter(has_value).any(|setter| encloses(setter, own) || encloses(own, setter))
        }
        "field" => is_property && version >= 14,
        "args" => unit.owner == crate::model::Owner::Statements && encloses(tree.root(), own),
        _ => false,
    };
    if is_taken {
        return Err(format!("the language declares {new} at {}", solution.place(document, at)));
    }
    for other in unit.uses(model).iter().filter(|found| found.name == new && found.kind != UseKind::Implicit) {
        let Some(node) = name_node(&tree, other.at).filter(|_| unit.span.holds(other.at)) else { continue };
        let place = solution.place(document, other.at);
        if other.kind == UseKind::Declaration {
            if encloses(own, scope_of(node)) || encloses(scope_of(node), own) {
                return Err(format!("it would collide with {new} at {place}"));
            }
            continue;
        }
        // The binder sees a local only from its declaration on, but it hides other names in all of its scope.
        let is_inner_local =
            |at| name_node(&tree, at).is_some_and(|it| scope_of(it).ancestors().any(|outer| outer == own));
        let is_hidden = other.at < at
            && own.span().holds(other.at)
            && !matches!(other.target, Target::Local(at) if is_inner_local(at));
        // The attributes of a function see its parameters only within `nameof`.
        let is_in_own_attribute = node.ancestors().take_while(|it| it.kind() != NodeKind::Call).any(|it| {
            it.kind() == NodeKind::AttributeList && it.parent().is_some_and(|owner| owner.span() == own.span())
        });
        if is_hidden && is_simple_name(node) && !is_in_own_attribute {
            return Err(format!("it would hide what {new} means at {place}"));
        }
    }
    Ok(())
}

fn is_part_of_type(kind: NodeKind) -> bool {
    use NodeKind::*;
    matches!(kind, Member | GenericName | TypeArguments | AliasQualified | NullableType | ArrayType | PointerType)
}

/// Whether locals are searched for it.
fn is_simple_name(name: Node) -> bool {
    let Some(parent) = name.parent() else { return false };
    let is_initialized =
        name.role() == Role::Left && parent.parent().is_some_and(|outer| outer.kind() == NodeKind::Initializer);
    let within_name = name.ancestors().take_while(|node| is_part_of_type(node.kind()));
    let is_type = std::iter::once(name)
        .chain(within_name)
        .any(|node| node.role() == Role::Type || node.kind() == NodeKind::GenericName);
    name.role() != Role::Name && !is_initialized && !is_type
}
