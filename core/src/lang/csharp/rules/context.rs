//! What many rules ask of a node: what sort of thing it is, and what lies around it.

use super::Rules;
use crate::base::{Name, Span};
use crate::decl::{MemberDecl, MemberKind, Modifiers, Parameter, Passing, Primitive};
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::{self, Function};
use crate::model::summary::TypeSummary;
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    self, Accessor, AliasQualified, Argument, ArrayType, Arrow, Assignment, Attribute, BaseList, Block, Call,
    Collection, ConstraintClause, ConstructorInitializer, Declarator, Default, Fixed, ForEach, From, GenericName,
    Group, Identifier, Initializer, Join, JoinInto, Lambda, Let, Literal, LocalFunction, Member, MemberBinding,
    MemberDeclaration, Missing, New, NullableType, OrderBy, PointerType, PredefinedType, PropertyClause, Query, Ref,
    Root, Select, Subpattern, Throw, TupleType, TypeArguments, Using, Where, WithMember, Yield,
};
use crate::model::tree::{Node, Role};
use crate::model::{BoundBody, MemberId, Observer, Owner, Position, Scope, Symbol, Target, Ty, Use, UseKind};

/// What an expression is, apart from any type that its place gave it.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Value,
    Null,
    /// The literal `default`.
    Default,
    Lambda,
    MethodGroup,
    /// `new()`.
    TargetTypedNew,
    Collection,
    Throw,
    Type,
    Namespace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum VariableKind {
    Local,
    Constant,
    /// `ref` or `ref readonly`.
    Reference(Passing),
    Parameter(Passing),
    /// Of a `foreach`, a `using` or a `fixed`, which cannot be assigned.
    Held,
    Range,
    Function,
    TypeParameter,
}

/// An argument, and the parameter that it is for.
pub struct Pair<'a> {
    pub argument: ast::Argument<'a>,
    pub position: usize,
    pub parameter: &'a Parameter,
}

pub fn is_function(node: Node) -> bool {
    matches!(node.kind(), Lambda | LocalFunction | Accessor | MemberDeclaration)
}

/// The root stands for top-level statements.
pub fn function_around(node: Node<'_>) -> Node<'_> {
    node.surroundings().find(|&outer| is_function(outer) || outer.kind() == Root).unwrap_or(node)
}

/// Those of its [surroundings](Node::surroundings) that lie within the function around it.
pub fn ancestors_in_function(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.surroundings().take_while(|&outer| !is_function(outer))
}

/// The descendants of a function that are not within a further one.
pub fn own_nodes(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut skipped = Span::default();
    function.descendants().skip(1).filter(move |&node| {
        if skipped.holds(node.start()) {
            return false;
        }
        if is_function(node) {
            skipped = node.span();
        }
        true
    })
}

pub fn is_iterator(function: Node) -> bool {
    function.text().contains("yield") && own_nodes(function).any(|node| node.kind() == Yield)
}

/// For a search among ancestors, which must not read through a list that may have thousands of children.
pub fn has_modifier(node: Node, modifier: &str) -> bool {
    let is_list = matches!(
        node.kind(),
        Root | Block | SwitchBody | SwitchSection | SwitchExpression | Initializer | Collection | ArgumentList
    );
    !is_list && node.has_token(modifier)
}

pub fn parent_kind(node: Node) -> NodeKind {
    node.parent().map_or(Missing, Node::kind)
}

/// The node itself, or the outermost of the parentheses and other wrappers around it.
pub fn wrapped(mut node: Node<'_>) -> Node<'_> {
    while let Some(parent) = node.parent().filter(|parent| parent.is_wrapper()) {
        node = parent;
    }
    node
}

/// Whether it is in a clause of a query, which is the body of a lambda that nobody wrote.
pub fn is_in_clause(node: Node) -> bool {
    let mut inner = node;
    for outer in ancestors_in_function(node) {
        let is_source = match outer.kind() {
            From => outer.parent().is_some_and(|query| query.first() == outer),
            Join => outer.children().find(|part| part.role() == Role::Other) == Some(inner),
            Let | Where | OrderBy | Select | Group => false,
            _ => true,
        };
        if !is_source {
            return true;
        }
        inner = outer;
    }
    false
}

/// The `b` of `a.b`, or the node itself.
pub fn last_name(node: Node<'_>) -> Node<'_> {
    if matches!(node.kind(), Member | MemberBinding | AliasQualified) { node.part(Role::Name) } else { node }
}

/// `ref x`, as against `x`.
pub fn is_by_reference(node: Node) -> bool {
    node.kind() == Ref && node.has_token("ref")
}

/// Whether it is the name of a member that an object initializer, a `with` or a property pattern sets or reads.
pub fn is_initialized_member(name: Node) -> bool {
    let Some(parent) = name.parent() else { return false };
    match parent.kind() {
        Assignment => {
            name.role() == Role::Left && parent.parent().is_some_and(is_object_initializer)
                || parent_kind(parent) == Argument
                    && parent.parent().and_then(Node::parent).is_some_and(|list| parent_kind(list) == Attribute)
                    && name.role() == Role::Left
        }
        WithMember => parent.first() == name,
        Argument => name.role() == Role::Name,
        Subpattern => parent.has_token(":") && parent.first() == name,
        Member => {
            name.role() == Role::Subject
                && is_initialized_member(parent)
                && parent_kind(name.ancestors().find(|it| it.kind() != Member).unwrap_or(name)) == PropertyClause
        }
        _ => false,
    }
}

/// As against that of an array.
pub fn is_object_initializer(node: Node) -> bool {
    node.kind() == Initializer
        && (parent_kind(node) == New
            || node.role() == Role::Right && node.parent().and_then(Node::parent).is_some_and(is_object_initializer))
}

impl<'a> Rules<'a> {
    pub(super) fn ty(&self, node: Node) -> Ty {
        self.body.type_of(node)
    }

    /// The type of a value, if all of it is known.
    pub(super) fn known_type(&self, node: Node) -> Option<Ty> {
        let ty = self.ty(node);
        (self.sort(node) == Sort::Value && self.types.is_known_well(&ty)).then_some(ty)
    }

    pub(super) fn is(&self, ty: &Ty, primitive: Primitive) -> bool {
        self.types.is(ty, primitive)
    }

    pub(super) fn sort(&self, node: Node) -> Sort {
        let node = node.unwrapped();
        match node.kind() {
            Literal if node.text() == "null" => Sort::Null,
            Default if node.child(Role::Type).is_none() => Sort::Default,
            New if node.child(Role::Type).is_none() => Sort::TargetTypedNew,
            Lambda => Sort::Lambda,
            Collection => Sort::Collection,
            Throw => Sort::Throw,
            PredefinedType | ArrayType | NullableType | PointerType | TupleType => Sort::Type,
            Identifier
                if node.text() == "dynamic" && self.ty(node) == Ty::Dynamic && self.body.local(node).is_none() =>
            {
                Sort::Type
            }
            Identifier | GenericName | Member | MemberBinding | AliasQualified => {
                match self.body.uses_of(node).next() {
                    Some(Use { target: Target::Symbol(Symbol::Namespace(_)), .. }) => Sort::Namespace,
                    Some(Use { kind: UseKind::Type, ty: Some(ty), .. }) if **ty != Ty::Unknown => Sort::Type,
                    Some(Use { target: Target::Symbol(Symbol::Member(id)), .. })
                        if self.model.member_kind(*id) == MemberKind::Method =>
                    {
                        Sort::MethodGroup
                    }
                    _ if self.declaration_of(node).is_some_and(|name| parent_kind(name) == LocalFunction) => {
                        Sort::MethodGroup
                    }
                    _ => Sort::Value,
                }
            }
            _ => Sort::Value,
        }
    }

    /// The name in the declaration of the local or the parameter that a node stands for.
    pub(super) fn declaration_of(&self, node: Node) -> Option<Node<'a>> {
        if !matches!(node.kind(), Identifier | GenericName) {
            return None;
        }
        self.declared.get(&self.body.local(node)?).copied()
    }

    pub(super) fn variable_kind(&self, node: Node) -> Option<VariableKind> {
        let Some(name) = self.declaration_of(node) else {
            let receiver = &self.own_decl()?.extension.as_ref()?.receiver;
            return (node.kind() == Identifier && self.body.local(node) == Some(receiver.at))
                .then_some(VariableKind::Parameter(receiver.passing));
        };
        let parent = name.parent()?;
        Some(match parent.kind() {
            NodeKind::Parameter => VariableKind::Parameter(syntax::parameter_passing(parent)),
            Lambda => {
                let parameters = Function(parent).parameters()?;
                VariableKind::Parameter(parameters.iter().find(|it| it.at == name.start())?.passing)
            }
            LocalFunction => VariableKind::Function,
            NodeKind::TypeParameter => VariableKind::TypeParameter,
            From | Let | Join | JoinInto | Query => VariableKind::Range,
            Declarator => {
                let statement = parent.parent()?.parent()?;
                match syntax::passing_of(parent.parent()?.part(Role::Type)) {
                    _ if matches!(statement.kind(), Using | Fixed) || statement.has_token("using") => {
                        VariableKind::Held
                    }
                    _ if statement.has_token("const") => VariableKind::Constant,
                    Passing::Value => VariableKind::Local,
                    passing => VariableKind::Reference(passing),
                }
            }
            ForEach if syntax::passing_of(parent.part(Role::Type)) != Passing::Value => {
                VariableKind::Reference(syntax::passing_of(parent.part(Role::Type)))
            }
            _ if std::iter::once(name)
                .chain(name.ancestors())
                .take_while(|it| !it.is_statement())
                .any(|it| it.role() == Role::Left && parent_kind(it) == ForEach) =>
            {
                VariableKind::Held
            }
            _ => VariableKind::Local,
        })
    }

    /// A type as it is written at that place.
    pub(super) fn resolve(&self, written: Node) -> Ty {
        /// The binder has seen the type parameters of local functions already.
        struct Bound<'b>(&'b BoundBody<'b>, Span);
        impl Observer for Bound<'_> {
            fn local_type(&self, name: Name) -> Option<(Ty, bool)> {
                if self.0.local_constraints.is_empty() {
                    return None;
                }
                let uses = &self.0.uses[self.0.uses.partition_point(|it| it.at < self.1.start)..];
                let within = uses.iter().take_while(|it| self.1.holds(it.at)).filter(|it| it.name == name);
                within.filter_map(|it| it.ty.as_deref()).find_map(|ty| match ty {
                    Ty::LocalParameter(at, _) => Some((ty.clone(), self.0.local_constraints.get(at)?.is_struct)),
                    _ => None,
                })
            }
        }
        if self.body.is_typed(written) {
            return self.ty(written);
        }
        let is_in_signature = written
            .ancestors()
            .find(|&it| is_function(it) || matches!(it.kind(), Block | Arrow))
            .is_some_and(|it| it.kind() == MemberDeclaration);
        let position = match self.body.owner {
            Owner::Member(_) if is_in_signature => Position::Signature,
            Owner::Type(_) if written.ancestors().any(|it| matches!(it.kind(), BaseList | ConstraintClause)) => {
                Position::BaseList
            }
            _ => self.scope.position,
        };
        self.model.resolve_observed(
            Scope { position, ..self.scope },
            &syntax::type_ref(written),
            &mut Bound(self.body, written.span()),
        )
    }

    pub(super) fn own_decl(&self) -> Option<&'a MemberDecl> {
        self.body.own_member().map(|member| self.model.member_decl(member))
    }

    pub(super) fn own_type(&self) -> Ty {
        self.scope.ty.map(|id| self.model.self_type(id)).unwrap_or_default()
    }

    /// Unlike the function of this name, it may be asked for each statement of a long body.
    pub(super) fn is_iterator(&self, function: Node) -> bool {
        let iterators = self.iterators.get_or_init(|| {
            let yields = self.body.tree.root().descendants().filter(|it| it.kind() == Yield);
            yields.map(|it| function_around(it).id()).collect()
        });
        iterators.contains(&function.id())
    }

    pub(super) fn is_async(&self, function: Node) -> bool {
        if function.kind() == Root { self.body.owner == Owner::Statements } else { function.has_token("async") }
    }

    /// What a function is declared to return, and how.
    pub(super) fn returns(&self, function: Node) -> (Passing, Ty) {
        let void = (Passing::Value, self.model.primitive(Primitive::Void));
        match (function.kind(), self.body.own_member()) {
            (Lambda, _) => match self.types.delegate_of(&self.ty(function)) {
                Some(delegate) => {
                    (delegate.member.map_or(Passing::Value, |it| self.model.member_decl(it).passing), delegate.returns)
                }
                None => (Passing::Value, Ty::Unknown),
            },
            (LocalFunction, _) => {
                (syntax::passing_of(function.part(Role::Type)), self.resolve(function.part(Role::Type)))
            }
            (Accessor, _) if function.part(Role::Name).name() != "get" => void,
            (_, Some(member)) => (self.model.member_decl(member).passing, self.model.signature(member).ty.clone()),
            _ => (Passing::Value, Ty::Unknown),
        }
    }

    /// What its `return` statements give: for an async one, the result of its task.
    pub(super) fn result_of(&self, function: Node) -> Ty {
        let (_, returns) = self.returns(function);
        match self.is_async(function) {
            true if self.is(&returns, Primitive::Void) || self.types.is_task_like(&returns) => {
                self.types.async_result(&returns)
            }
            true => Ty::Unknown,
            false => returns,
        }
    }

    pub(super) fn is_in_nameof(&self, node: Node) -> bool {
        let mut path = node
            .ancestors()
            .skip_while(|it| matches!(it.kind(), Member | GenericName | TypeArguments | AliasQualified));
        path.next().is_some_and(|it| it.kind() == Argument) && path.nth(1).is_some_and(|call| self.is_nameof(call))
    }

    pub(super) fn is_nameof(&self, node: Node) -> bool {
        node.kind() == Call && ast::is_keyword(node.part(Role::Callee), "nameof") && self.body.constant(node).is_some()
    }

    /// Whether every name in it is proved, and every type known.
    pub(super) fn is_understood(&self, node: Node) -> bool {
        let uses = &self.body.uses[self.body.uses.partition_point(|it| it.at < node.start())..];
        let mut within = uses.iter().take_while(|it| it.at < node.span().end);
        within.all(|it| {
            it.is_proved
                && (it.target.member().is_some_and(|id| self.model.member_kind(id) == MemberKind::Method)
                    || !it.ty.as_deref().is_some_and(|ty| ty.mentions(&Ty::is_opaque)))
        })
    }

    /// Whether it is surely no constant expression.
    pub(super) fn is_not_constant(&self, node: Node) -> bool {
        self.body.constant(node).is_none()
            && !matches!(self.sort(node), Sort::Default | Sort::Type)
            && self.is_understood(node)
            && !node.descendants().any(|it| self.is_folded_only_by_compiler(it))
    }

    /// `1 == null` and `new int()`.
    fn is_folded_only_by_compiler(&self, node: Node) -> bool {
        match node.kind() {
            Binary if matches!(node.operator(), "==" | "!=") => {
                node.children().any(|it| self.sort(it) == Sort::Null)
                    && node
                        .children()
                        .any(|it| self.body.constant(it).is_some() && self.types.is_value_type(&self.ty(it)))
            }
            New => {
                let is_empty = ast::arguments(node).next().is_none() && node.child_of_kind(Initializer).is_none();
                is_empty
                    && self.types.is_value_type(&self.ty(node))
                    && self.types.constant_type(&self.ty(node)).is_some()
            }
            _ => false,
        }
    }

    /// The constructor, the indexer or the method that takes a node's arguments.
    pub(super) fn callee_of(&self, node: Node) -> Option<MemberId> {
        let called = |at: u32| {
            let members = self.body.uses_at(at).iter().filter(|it| it.is_proved).filter_map(|it| it.target.member());
            members.into_iter().find(|&id| self.model.member_kind(id) == MemberKind::Constructor)
        };
        match node.kind() {
            ConstructorInitializer => called(node.token("this").or(node.token("base"))?.start()),
            Call if self.sort(node.part(Role::Callee)) != Sort::MethodGroup => {
                let delegate = self.ty(node.part(Role::Callee));
                self.types.delegate_of(&delegate)?.member
            }
            _ => self.body.member(node),
        }
    }

    /// The value before the dot, if the call passes it as its first argument.
    pub(super) fn extended_receiver(&self, call: Node<'a>, method: MemberId) -> bool {
        let callee = call.part(Role::Callee);
        let is_on_value = callee.kind() == MemberBinding
            || callee.kind() == Member && self.sort(callee.part(Role::Subject)) != Sort::Type;
        call.kind() == Call
            && is_on_value
            && self.model.member_decl(method).parameters.first().is_some_and(|first| first.is_this)
    }

    /// Without a receiver. The elements of `params` all have its last parameter.
    pub(super) fn pairs(&self, call: Node<'a>, callee: MemberId) -> Vec<Pair<'a>> {
        let parameters = &self.model.member_decl_for(self.model.assembly_of(self.scope), callee).parameters;
        let skipped = usize::from(self.extended_receiver(call, callee));
        let mut pairs = Vec::new();
        for (index, argument) in ast::arguments(call).filter(|it| !it.is_assignment).enumerate() {
            let position = match argument.name {
                Some(name) => parameters.iter().position(|parameter| parameter.name == name.name),
                None => parameters.len().checked_sub(1).map(|last| last.min(index + skipped)),
            };
            pairs.extend(position.map(|position| Pair { argument, position, parameter: &parameters[position] }));
        }
        pairs
    }

    /// The unit's own part of its type, and those of the types around it.
    pub(super) fn parts_around(&self) -> impl Iterator<Item = &'a TypeSummary> + use<'a> {
        let types = &self.model.document(self.scope.document).summary.types;
        let at = self.body.tree.root().start();
        types.iter().filter(move |ty| ty.extent.span.holds(at))
    }

    pub(super) fn is_in_unsafe(&self, node: Node) -> bool {
        let marked = node.surroundings().find(|outer| has_modifier(*outer, "unsafe"));
        if marked.is_none() && !self.parts_around().any(|ty| ty.decl.modifiers.flags.contains(Modifiers::UNSAFE)) {
            return false;
        }
        // Since C# 13, the body of an iterator is safe whatever lies around it.
        let is_iterator_body =
            |it: Node| it.kind() == Block && it.parent().is_some_and(|it| is_function(it) && self.is_iterator(it));
        self.language_version < 13 || !node.surroundings().take_while(|&it| Some(it) != marked).any(is_iterator_body)
    }

    /// Types whose values live only on the stack.
    pub(super) fn is_stack_only(&self, ty: &Ty) -> bool {
        self.types.is_ref_struct(ty) || ty.is_type_parameter() && self.types.constraints(ty).allows_ref_struct
    }

    /// The three that are older than `ref struct`, and more restricted.
    pub(super) fn is_restricted(&self, ty: &Ty) -> bool {
        self.types.is_ref_struct(ty)
            && matches!(self.model.last_name(ty).as_str(), "TypedReference" | "ArgIterator" | "RuntimeArgumentHandle")
    }
}
