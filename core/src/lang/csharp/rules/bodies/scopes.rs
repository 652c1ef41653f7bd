//! The scopes of locals (C# specification 7.3, 7.7).
//!
//! A local is in scope in all of its block, even before its declaration. The binder goes through a block in order, so it
//! does not see that a name is declared twice, or used too early.

use crate::base::{HashMap, Name, Span, SpanIndex, interrupt};
use crate::decl::MemberKind;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{
    Sort, function_around, is_function, is_in_clause, is_initialized_member, parent_kind,
};
use crate::lang::csharp::syntax::ast;
use crate::model::Owner;
use crate::model::tree::NodeKind::{
    Accessor, Arrow, As, Attribute, BaseList, Block, Catch, ConstructorInitializer, Declarator, Do, ExplicitInterface,
    Fixed, For, ForEach, From, GenericName, Group, Identifier, Is, Join, JoinInto, Labeled, Lambda, Let, LocalFunction,
    Member, MemberDeclaration, OrderBy, Query, Root, Select, SwitchArm, SwitchBody, SwitchSection, TypeArguments,
    TypeDeclaration, Using, Where, While,
};
use crate::model::tree::{Node, NodeId, NodeKind, Role};

/// One local, parameter or local function.
struct Local<'a> {
    name: Node<'a>,
    /// The node that makes its scope.
    scope: Node<'a>,
    /// Where it can be named.
    span: Span,
}

impl Local<'_> {
    fn is_parameter(&self) -> bool {
        matches!(parent_kind(self.name), NodeKind::Parameter | Lambda | NodeKind::TypeParameter)
    }

    fn is_range(&self) -> bool {
        matches!(parent_kind(self.name), From | Let | Join | JoinInto | Query)
    }
}

/// The locals of one name, in source order. A long method may have an `i` in each of thousands of loops.
struct Namesakes<'a> {
    all: Vec<Local<'a>>,
    spans: SpanIndex,
    by_scope: HashMap<NodeId, Vec<usize>>,
}

impl<'a> Namesakes<'a> {
    fn new(all: Vec<Local<'a>>) -> Namesakes<'a> {
        let mut by_scope: HashMap<NodeId, Vec<usize>> = HashMap::default();
        if all.len() > 1 {
            for (index, local) in all.iter().enumerate() {
                by_scope.entry(local.scope.id()).or_default().push(index);
            }
        }
        Namesakes { spans: SpanIndex::new(all.iter().map(|local| local.span)), all, by_scope }
    }

    /// The others that share its scope, or are in scope where it is declared.
    fn rivals_of(&self, own: &Local) -> impl Iterator<Item = &Local<'a>> {
        let mut near = self.spans.holding(own.name.start());
        near.extend(self.by_scope.get(&own.scope.id()).into_iter().flatten());
        near.sort_unstable();
        near.dedup();
        near.into_iter().map(|index| &self.all[index]).filter(|other| other.name != own.name)
    }
}

fn local(name: Node<'_>) -> Local<'_> {
    let within = |scope| Local { name, scope, span: Node::span(scope) };
    let mut inner = if parent_kind(name) == LocalFunction { name.parent().unwrap_or(name) } else { name };
    let own = Local { name, scope: name, span: name.span() };
    for outer in inner.surroundings() {
        match outer.kind() {
            _ if own.is_range() && outer.kind() == Query => {
                // An `into` starts a new query. After a join, it takes the place of the join's own variable.
                let group = name.parent().filter(|it| it.kind() == Join).and_then(|join| join.child_of_kind(JoinInto));
                if let Some(group) = group {
                    return Local { name, scope: outer, span: Span::new(name.span().end, group.start()) };
                }
                let end = outer.children().find(|it| it.kind() == Identifier && it.start() > name.start());
                let start = name.parent().filter(|it| it.kind() != Query).unwrap_or(name).span().end;
                return Local { name, scope: outer, span: Span::new(start, end.map_or(outer.span().end, Node::start)) };
            }
            _ if own.is_range() => {}
            From | Join | Let | Where | OrderBy | Select | Group if is_in_clause(name) => return within(inner),
            _ if own.is_parameter() && (is_function(outer) || outer.kind() == TypeDeclaration) => return within(outer),
            ForEach if inner.role() == Role::Left => {
                return Local { name, scope: inner, span: outer.part(Role::Body).span() };
            }
            SwitchSection if !inner.is_statement() => {
                let end = std::iter::once(outer).chain(outer.following()).find(|it| it.last().is_statement());
                return Local {
                    name,
                    scope: end.unwrap_or(outer),
                    span: Span::new(outer.start(), end.unwrap_or(outer).span().end),
                };
            }
            Block | Root | SwitchBody | Arrow | SwitchArm | Catch | Attribute | BaseList => return within(outer),
            For | ForEach | While | Do | Using | Fixed if !inner.is_statement() => return within(outer),
            ConstructorInitializer => {
                return Local { name, scope: outer, span: Span::new(outer.start(), function_around(outer).span().end) };
            }
            Declarator if outer.ancestors().nth(1).is_some_and(|it| it.kind() == MemberDeclaration) => {
                return within(outer);
            }
            NodeKind::Parameter if inner != name || !own.is_parameter() => return within(inner),
            Lambda | MemberDeclaration => return within(inner),
            // The body of an `if` or a loop has a scope of its own, even without braces.
            _ if inner.is_statement() && !matches!(outer.kind(), Labeled | SwitchSection) => return within(inner),
            _ => {}
        }
        inner = outer;
    }
    own
}

/// Whether an identifier is looked up among the locals.
fn is_simple_name(node: Node) -> bool {
    let is_type = node.role() == Role::Type
        || matches!(parent_kind(node), TypeArguments | GenericName | ExplicitInterface | Attribute)
        || parent_kind(node) == As && node.role() == Role::Right;
    node.role() != Role::Name && !is_type && !ast::refers_to_nothing(node) && !is_initialized_member(node)
}

impl<'a> Rules<'a> {
    pub(in super::super) fn scopes(&mut self) {
        let mut by_name: HashMap<Name, Vec<Local<'a>>> = HashMap::default();
        let mut names = Vec::from_iter(self.declared.values().copied());
        names.sort_by_key(|name| name.start());
        for name in names.into_iter().filter(|it| it.name() != "_" || matches!(parent_kind(*it), Declarator | ForEach))
        {
            interrupt::check();
            by_name.entry(name.name()).or_default().push(local(name));
        }
        if by_name.is_empty() {
            return;
        }
        let by_name = HashMap::from_iter(by_name.into_iter().map(|(name, all)| (name, Namesakes::new(all))));
        for node in self.body.tree.root().descendants().filter(|it| it.kind() == Identifier) {
            let Some(namesakes) = by_name.get(&node.name()) else { continue };
            match namesakes.all.binary_search_by_key(&node.start(), |it| it.name.start()) {
                Ok(at) => self.declared_again(&namesakes.all[at], namesakes),
                Err(at) => self.used_early(node, namesakes, at),
            }
        }
    }

    fn declared_again(&mut self, own: &Local<'a>, namesakes: &Namesakes<'a>) {
        let name = own.name;
        // Since C# 8, a lambda or a local function may hide what lies around it.
        let function = if own.is_parameter() {
            own.scope
        } else {
            function_around(
                own.scope.children_and_tokens().next().filter(|_| own.scope.kind() == Root).unwrap_or(own.scope),
            )
        };
        let function = if function.kind() == Accessor { function_around(function) } else { function };
        let clause = name
            .surroundings()
            .find(|it| parent_kind(*it) == Query)
            .filter(|_| is_in_clause(name) && !own.is_range() && function.span().holds(name.start()));
        let is_hidden = |other: &Local| {
            self.language_version >= 8
                && !own.is_range()
                && (!function.span().holds(other.name.start())
                    || other.name.role() == Role::Name && other.name.parent() == Some(function)
                    || clause.is_some_and(|it| !it.span().holds(other.name.start()) && !other.is_range()))
        };
        for other in namesakes.rivals_of(own) {
            let is_same_scope = other.scope == own.scope
                && (!own.is_range() || other.span.holds(name.start()) || other.span.end == own.span.end);
            let (id, message) = match () {
                () if is_same_scope && other.name.start() > name.start() => continue,
                () if is_same_scope && own.is_range() => ("CS1930", "the range variable {} is declared twice"),
                () if is_same_scope
                    && own.is_parameter()
                    && parent_kind(other.name) == parent_kind(name)
                    && parent_kind(name) != Lambda =>
                {
                    continue;
                }
                () if is_same_scope && parent_kind(other.name) == NodeKind::TypeParameter => {
                    ("CS0412", "{} is the name of a type parameter already")
                }
                () if is_same_scope && own.is_parameter() => ("CS0100", "two parameters are named {}"),
                () if is_same_scope => ("CS0128", "{} is declared in this scope already"),
                () if !other.span.holds(name.start())
                    || own.span.holds(other.name.start())
                        && !other.is_parameter()
                        && other.span.len() < own.span.len() =>
                {
                    continue;
                }
                // A local function's name stands within the scope of its own parameters.
                () if other.is_parameter() && Some(other.scope) == name.parent() => continue,
                () if is_hidden(other) || parent_kind(name) == NodeKind::TypeParameter => continue,
                () if own.is_range() && self.language_version >= 8 && !function.span().holds(other.name.start()) => {
                    continue;
                }
                () if parent_kind(other.name) == NodeKind::TypeParameter => {
                    (if own.is_range() { "CS1948" } else { "CS0412" }, "{} is the name of a type parameter already")
                }
                () if own.is_range() => ("CS1931", "the range variable {} has the name of a variable around it"),
                () => ("CS0136", "{} is declared in a scope around this one too"),
            };
            return self.error(name, id, message);
        }
        let accessor = function_around(name);
        let is_implied =
            name.name() == "value" && accessor.kind() == Accessor && accessor.part(Role::Name).name() != "get"
                || name.name() == "args" && accessor.kind() == Root && self.body.owner == Owner::Statements;
        if is_implied && !own.is_range() {
            self.error(name, "CS0136", "{} is a parameter here already");
        }
    }

    /// `at` is how many of the namesakes are declared before the name.
    fn used_early(&mut self, name: Node<'a>, namesakes: &Namesakes<'a>, at: usize) {
        let in_scope = namesakes.spans.holding(name.start()).into_iter().map(|index| (index, &namesakes.all[index]));
        let Some((index, local)) = in_scope.min_by_key(|(_, it)| it.span.len()) else { return };
        let declarator = local.name.parent().filter(|it| it.kind() == Declarator && it.span().holds(name.start()));
        let is_own_initializer = declarator.is_some() && self.body.local(name) != Some(local.name.start());
        if index < at && !is_own_initializer
            || local.is_parameter()
            || parent_kind(local.name) == LocalFunction
            || !is_simple_name(name)
        {
            return;
        }
        // A type of that name is found where a type is expected.
        if self.sort(name) == Sort::Type
            && name.ancestors().take_while(|it| it.kind() == Member).last().is_some_and(|it| it.role() == Role::Type)
            || self.sort(name) == Sort::Namespace
            || (parent_kind(name) == Is
                || is_own_initializer
                    && declarator.and_then(Node::parent).is_some_and(|it| it.part(Role::Type).text() != "var"))
                && self.sort(name) == Sort::Type
        {
            return;
        }
        self.found.errors.retain(|it| it.at != name.start());
        let hides_field = self.body.member(name).is_some_and(|id| self.model.member_kind(id) == MemberKind::Field);
        self.error(name, if hides_field { "CS0844" } else { "CS0841" }, "{} is used before it is declared");
    }
}
