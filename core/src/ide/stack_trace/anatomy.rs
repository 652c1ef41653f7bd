//! The parts of a unit that a frame can stand for, as plain data, since a tree is not kept.

use crate::base::{HashSet, Name, Span};
use crate::ide::rules::support::shapes;
use crate::lang::csharp::has_csharp;
use crate::model::tree::{Node, NodeId, NodeKind, Role};
use crate::model::{Model, Unit};

/// Code that the compiler makes a method of.
pub struct Function {
    pub kind: FunctionKind,
    pub span: Span,
    /// `None` where the compiler chooses them.
    pub parameters: Option<Vec<Name>>,
    pub may_be_state_machine: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    Lambda,
    QueryClause,
    Local(Name),
}

#[derive(Default)]
pub struct Anatomy {
    /// In the order that the compiler numbers them.
    pub functions: Vec<Function>,
    /// Each with the prefix of its method's name.
    pub accessors: Vec<(&'static str, Span)>,
    /// Of a property, or of each variable of a field.
    pub initializers: Vec<Span>,
    pub statements: Vec<Span>,
    pub throws: Vec<Span>,
    /// It is a constructor that leaves the initializers to another.
    pub calls_this: bool,
}

impl Anatomy {
    pub fn of(model: &Model, unit: &Unit) -> Anatomy {
        let mut anatomy = Anatomy::default();
        if !has_csharp(&model.document(unit.scope.document).summary) {
            return anatomy;
        }
        let tree = unit.tree(model);
        let mut functions = Vec::new();
        let mut scopes = HashSet::default();
        for node in tree.root().descendants() {
            match node.kind() {
                NodeKind::Lambda | NodeKind::LocalFunction => functions.push((node, written_function(node))),
                NodeKind::Query => add_clauses(node, &mut functions),
                NodeKind::Accessor => anatomy.accessors.push((accessor_prefix(node), node.span())),
                NodeKind::Throw => anatomy.throws.push(node.span()),
                NodeKind::ConstructorInitializer => {
                    anatomy.calls_this = node.text().trim_start_matches([':', ' ']).starts_with("this")
                }
                NodeKind::MemberDeclaration => {
                    let variables = node.children_of_kind(NodeKind::Variables).flat_map(Node::children);
                    let initialized = variables.chain([node]).filter(|it| it.initial_value().is_some());
                    anatomy.initializers.extend(initialized.map(Node::span));
                }
                _ => {}
            }
            if node.is_statement() || matches!(node.kind(), NodeKind::Arrow | NodeKind::ConstructorInitializer) {
                anatomy.statements.push(node.span());
            }
            scopes.extend(scope_made_by(node).map(Node::id));
        }
        scopes.extend(functions.iter().map(|(node, _)| node.id()));
        // The compiler numbers all the functions of a scope before those of the scopes within it.
        functions.sort_by_cached_key(|(node, _)| {
            let mut around: Vec<NodeId> = node.ancestors().map(Node::id).filter(|id| scopes.contains(id)).collect();
            around.reverse();
            (around, node.id())
        });
        anatomy.functions = functions.into_iter().map(|(_, function)| function).collect();
        anatomy
    }

    /// The functions that lie within the span, and are not all of it.
    pub fn functions_within(&self, span: Span) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(move |it| it.span != span && span.holds(it.span.start) && it.span.end <= span.end)
    }

    /// Where the innermost statement around the offset begins, since that is the line that a trace gives.
    pub fn statement_start(&self, at: u32) -> Option<u32> {
        self.statements.iter().rfind(|statement| statement.holds(at)).map(|statement| statement.start)
    }
}

fn accessor_prefix(accessor: Node) -> &'static str {
    let has = |keyword: &&str| accessor.children_and_tokens().any(|child| child.name() == *keyword);
    ["get", "add", "remove"].into_iter().find(has).unwrap_or("set")
}

fn written_function(node: Node) -> Function {
    let kind = match node.kind() {
        NodeKind::LocalFunction => FunctionKind::Local(node.part(Role::Name).name()),
        _ => FunctionKind::Lambda,
    };
    let parameters = node.child(Role::Parameters).map(|list| match list.kind() {
        NodeKind::ParameterList => shapes::parameters(node).map(|it| it.part(Role::Name).name()).collect(),
        _ => vec![list.child(Role::Name).unwrap_or(list).name()],
    });
    let may_be_state_machine = shapes::is_async(node) || kind != FunctionKind::Lambda;
    Function { kind, span: node.span(), parameters, may_be_state_machine }
}

/// The lambdas that a query stands for (C# specification 12.20.3).
fn add_clauses<'t>(query: Node<'t>, functions: &mut Vec<(Node<'t>, Function)>) {
    let clauses: Vec<Node> = query.children().collect();
    // The one range variable, until a clause adds another.
    let mut only = clauses.first().map(|from| from.part(Role::Name).name());
    for (index, &clause) in clauses.iter().enumerate().skip(1) {
        let is_identity = |node: Node| node.kind() == NodeKind::Identifier && Some(node.name()) == only;
        let is_operand = |part: &Node| part.role() == Role::Other && part.kind() != NodeKind::JoinInto;
        let mut bodies = Vec::new();
        match clause.kind() {
            NodeKind::From | NodeKind::Join => {
                bodies.extend(clause.children().filter(is_operand).skip(usize::from(clause.kind() == NodeKind::Join)));
                // Without a `select` to give the result, a lambda with no text gathers the variables.
                if clauses.get(index + 1).is_none_or(|next| next.kind() != NodeKind::Select) {
                    bodies.extend(clause.child_of_kind(NodeKind::Token));
                }
            }
            NodeKind::Select if index > 1 && is_identity(clause.first()) => {}
            NodeKind::Group if is_identity(clause.first()) => bodies.push(clause.last()),
            NodeKind::Let => bodies.push(clause.last()),
            NodeKind::Identifier => {}
            _ => bodies.extend(clause.children()),
        }
        match clause.kind() {
            NodeKind::From | NodeKind::Join | NodeKind::Let => only = None,
            NodeKind::Identifier => only = Some(clause.name()),
            _ => {}
        }
        for body in bodies {
            let kind = FunctionKind::QueryClause;
            functions.push((body, Function { kind, span: body.span(), parameters: None, may_be_state_machine: false }));
        }
    }
}

/// The scope that has a variable because of this node. The compiler's temporaries count, so this is an estimate.
fn scope_made_by(node: Node) -> Option<Node> {
    use NodeKind::*;
    match node.kind() {
        ForEach | Using | Lock | Fixed | Switch | SwitchExpression | With => Some(node),
        New if node.child_of_kind(Initializer).is_some() => Some(node),
        CatchDeclaration => node.parent(),
        Declarator | Declaration => variable_scope(node),
        ObjectPattern if node.child(Role::Name).is_some() => variable_scope(node),
        _ => None,
    }
}

fn variable_scope(declaration: Node) -> Option<Node> {
    use NodeKind::*;
    declaration.ancestors().find(|it| matches!(it.kind(), Block | For | While | Do | Switch | Using | Lambda | Arrow))
}
