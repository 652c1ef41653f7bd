//! Binds a declaration: its signature, attributes, initializers and bodies. A local function is one too.

use super::overloads::{Callable, Parameter};
use super::scopes::LocalKind;
use super::{Binder, Returns};
use crate::base::Name;
use crate::decl::{Constraint, MemberKind, Primitive, TypeParameter};
use crate::lang::csharp::syntax::ast::{self, Function, FunctionBody, Ident};
use crate::lang::csharp::syntax::type_ref;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constraints, MemberId, Owner, Position, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    pub(super) fn unit(&mut self) {
        let root = self.tree.root();
        if self.owner == Owner::Statements {
            self.declare_implied("args", Ty::Array(self.model.primitive(Primitive::String).into(), 1));
            self.function_body(FunctionBody::Block(root), &self.model.primitive(Primitive::Int32), false);
            return;
        }
        let Some(node) = ast::declaration(root) else { return };
        match self.owner {
            Owner::Member(member) => self.member(member, node),
            Owner::Type(id) => self.type_header(id, node),
            Owner::Extension(_) => {
                self.constrained_type_parameters(Function(node));
                self.header(Function(node));
            }
            _ if node.kind() == NodeKind::UsingDirective => {
                self.model.meaning(self.scope, &type_ref(node.last()), self);
            }
            _ => self.attributes(Function(node)),
        }
    }

    /// A variable that the language declares.
    fn declare_implied(&mut self, name: &str, ty: Ty) {
        self.introduce(Ident::new(name, Ident::NONE.at), ty, LocalKind::Variable);
    }

    fn constraints_of(&mut self, function: Function) {
        for constraint in function.type_parameters().iter().flat_map(|parameter| &parameter.constraints) {
            if let Constraint::Type(written) = constraint {
                self.resolve_written(written);
            }
        }
    }

    /// Gives the declared type, and leaves the parameters in scope.
    fn header(&mut self, function: Function<'a>) -> Ty {
        self.constraints_of(function);
        let position = std::mem::replace(&mut self.scope.position, Position::Signature);
        let signature = self.written_signature(function);
        self.scope.position = position;
        self.enter(function, &signature);
        signature.returns
    }

    fn type_header(&mut self, id: TypeId, node: Node<'a>) {
        let function = Function(node);
        let position = std::mem::replace(&mut self.scope.position, Position::BaseList);
        let bases = ast::bases(node);
        for &base in &bases.types {
            self.resolve(base);
        }
        self.constraints_of(function);
        self.scope.position = position;
        let signature = self.written_signature(function);
        self.enter(function, &signature);

        let base_name = bases.types.first().and_then(|&base| Ident::last_of(base)).unwrap_or(Ident::NONE);
        if let Some(arguments) = bases.arguments {
            let arguments = self.arguments(arguments);
            self.call_constructor(&self.base_type(), base_name, UseKind::Call, arguments);
        } else if node.child_of_kind(NodeKind::ParameterList).is_some() || self.has_only_default_constructor(id) {
            // The call has no text of its own, so it stands at the first name that the header uses.
            let first_use = self.found.uses.first().map(|found| found.at);
            let earlier = self.found.diagnostics.len();
            self.call_base_constructor(id, first_use.unwrap_or(node.part(Role::Name).start()));
            // A generator that adds a constructor takes the default one away.
            for diagnostic in &mut self.found.diagnostics[earlier..] {
                diagnostic.rests_on.push(self.model.self_type(id));
            }
        }
    }

    /// True in only one of the type's files, since the constructor exists only once.
    fn has_only_default_constructor(&self, id: TypeId) -> bool {
        let model = self.model;
        let mut constructors = self.members_named(id, Name::new(".ctor"));
        // Another part may have the primary constructor.
        let is_declared = |member| model.role(member) != Some(crate::model::Role::Implicit);
        // The part that markup declares has no header to bind.
        let parts = &model.index.ty(id).parts;
        let first = parts.iter().find(|part| model.frontend(part.document).language().embeds.is_none());
        first.or(parts.first()).is_some_and(|part| part.document == self.scope.document)
            && !constructors.any(|member| is_declared(member) && !model.is_static(member))
    }

    /// A constructor that says nothing else calls `base()`.
    fn call_base_constructor(&mut self, id: TypeId, at: u32) {
        if self.model.bases(id).class.is_some() {
            self.call_constructor(&self.base_type(), Ident::new("base", at), UseKind::Implicit, Vec::new());
        }
    }

    fn constructor_initializer(&mut self, owner: TypeId, constructor: Node<'a>) {
        let Some(initializer) = constructor.child_of_kind(NodeKind::ConstructorInitializer) else {
            return self.call_base_constructor(owner, constructor.part(Role::Name).start());
        };
        let (ty, keyword) = match initializer.token("this") {
            Some(keyword) => (self.model.self_type(owner), Some(keyword)),
            None => (self.base_type(), initializer.token("base")),
        };
        let arguments = self.arguments(initializer);
        self.call_constructor(&ty, keyword.map_or(Ident::NONE, Ident::of), UseKind::Call, arguments);
    }

    fn member(&mut self, id: MemberId, node: Node<'a>) {
        let model = self.model;
        let decl = model.member_decl(id);
        let function = Function(node);
        self.is_static = model.is_static(id) || decl.extension.is_some();
        if let (Some(block), Some(ty)) = (&decl.extension, &model.signature(id).receiver) {
            let receiver = Ident { name: block.receiver.name, at: block.receiver.at };
            self.introduce(receiver, ty.clone(), LocalKind::Variable);
        }
        for parameter in &decl.type_parameters {
            let ident = Ident { name: parameter.name, at: parameter.at };
            self.record_as(ident, Target::Local(ident.at), UseKind::Declaration, true, None);
        }
        if let Some(interface) = node.child_of_kind(NodeKind::ExplicitInterface) {
            // The method's own type parameters are not in scope there.
            let member = self.scope.member.take();
            self.resolve(interface.first());
            self.scope.member = member;
        }
        let declared = self.header(function);
        if decl.kind == MemberKind::Constructor && !self.is_static && !decl.is(crate::decl::Modifiers::EXTERN) {
            self.constructor_initializer(id.owner, node);
        }
        self.scoped(|this| {
            if decl.kind == MemberKind::Property && this.language_version >= 14 {
                this.declare_implied("field", declared.clone());
            }
            this.function_body(function.body(), &declared, function.is_async());
            for accessor in node.children_of_kind(NodeKind::AccessorList).flat_map(Node::children) {
                this.scoped(|this| this.accessor(accessor, &declared));
            }
        });
        self.is_initializing = !self.is_static;
        self.is_static = true;
        let ty = if decl.kind == MemberKind::EnumMember { self.enum_base(id.owner) } else { declared };
        self.initializers(node, &ty);
    }

    fn accessor(&mut self, accessor: Node<'a>, declared: &Ty) {
        let mut returns = declared.clone();
        if accessor.part(Role::Name).name() != "get" {
            self.declare_implied("value", returns);
            returns = self.model.primitive(Primitive::Void);
        }
        self.attributes(Function(accessor));
        self.function_body(Function(accessor).body(), &returns, false);
    }

    /// Those of a property, an enum's member, or each variable of a field.
    fn initializers(&mut self, member: Node<'a>, ty: &Ty) {
        let variables = member.children_of_kind(NodeKind::Variables);
        for holder in variables.flat_map(|list| list.children_of_kind(NodeKind::Declarator)).chain([member]) {
            // The size of a fixed buffer.
            for size in ast::arguments(holder) {
                self.type_of(size.value);
            }
            if let Some(value) = holder.initial_value() {
                self.scoped(|this| this.assign(value, ty));
            }
        }
    }

    /// A local function may be called before it is declared, so its block brings it into scope first.
    pub(super) fn hoist(&mut self, mut statement: Node<'a>) {
        while statement.kind() == NodeKind::Labeled {
            statement = statement.last();
        }
        if statement.kind() != NodeKind::LocalFunction {
            return;
        }
        // The signature's names are recorded when the function itself is bound.
        let before = self.found.checkpoint();
        let mut callable = self.scoped(|this| this.local_signature(Function(statement)));
        self.found.take_since(before);
        let own = &callable.type_parameters;
        let open = |ty: &Ty| ty.substitute(&|ty| own.iter().position(|it| it == ty).map(Ty::Variable));
        for parameter in &mut callable.parameters {
            parameter.ty = open(&parameter.ty);
        }
        callable.returns = open(&callable.returns);
        self.introduce(Ident::of(statement.part(Role::Name)), Ty::Unknown, LocalKind::Function(callable.into()));
    }

    pub(super) fn local_function(&mut self, node: Node<'a>) {
        let function = Function(node);
        let ident = Ident::of(node.part(Role::Name));
        self.scoped(|this| {
            let signature = this.local_signature(function);
            this.record(ident, Target::Local(ident.at), UseKind::Declaration, &signature.returns);
            this.enter(function, &signature);
            this.function_body(function.body(), &signature.returns, function.is_async());
        });
    }

    fn introduce_type_parameters(&mut self, parameters: &[TypeParameter]) -> Vec<Ty> {
        let mut types = Vec::new();
        for parameter in parameters {
            let ident = Ident { name: parameter.name, at: parameter.at };
            let ty = Ty::LocalParameter(ident.at, ident.name);
            self.local_constraints.entry(ident.at).or_default();
            self.introduce(ident, ty.clone(), LocalKind::Type { is_struct: parameter.is_struct() });
            types.push(ty);
        }
        types
    }

    fn constrained_type_parameters(&mut self, function: Function<'a>) -> Vec<Ty> {
        let written = function.type_parameters();
        let types = self.introduce_type_parameters(&written);
        for parameter in &written {
            let mut constraints = Constraints::default();
            constraints.add(parameter, |bound| self.resolve_written(bound));
            self.local_constraints.insert(parameter.at, constraints);
        }
        types
    }

    /// Brings its type parameters into scope.
    fn local_signature(&mut self, function: Function<'a>) -> Callable {
        let type_parameters = self.constrained_type_parameters(function);
        Callable { type_parameters, ..self.written_signature(function) }
    }

    fn written_signature(&mut self, function: Function<'a>) -> Callable {
        let mut parameters = Vec::new();
        for parameter in function.parameters().unwrap_or_default() {
            let ty = self.resolve_written(&parameter.ty);
            parameters.push(Parameter::new(&parameter, ty));
        }
        let returns = function.returns().map(|written| self.resolve(written)).unwrap_or_default();
        Callable { parameters, returns, ..Callable::default() }
    }

    pub(super) fn default_values(&mut self, function: Function<'a>, types: &[Ty]) {
        for (position, parameter) in function.parameter_nodes().enumerate() {
            if let Some(value) = parameter.initial_value() {
                self.assign(value, types.get(position).unwrap_or(&Ty::Unknown));
            }
        }
    }

    /// Declares the parameters, and binds the attributes, which may name them.
    fn enter(&mut self, function: Function<'a>, signature: &Callable) {
        let types = Vec::from_iter(signature.parameters.iter().map(|parameter| parameter.ty.clone()));
        self.default_values(function, &types);
        // Only `nameof` sees the parameters there, so a constant of the same name must otherwise stay visible.
        let attributes = function.attributes();
        let mut parts = attributes.iter().flat_map(|attribute| attribute.descendants());
        let has_nameof = parts.any(|part| part.kind() == NodeKind::Call);
        if !has_nameof {
            self.attributes(function);
        }
        for parameter in &signature.parameters {
            self.declare(Ident { name: parameter.name, at: parameter.at }, parameter.ty.clone());
        }
        if has_nameof {
            self.attributes(function);
        }
    }

    fn function_body(&mut self, body: FunctionBody<'a>, returns: &Ty, is_async: bool) {
        let result = if is_async { self.async_result(returns) } else { returns.clone() };
        let element = match returns.parts().first() {
            _ if returns.is_opaque() => Ty::Unknown,
            Some(element) => element.clone(),
            None => self.model.primitive(Primitive::Object),
        };
        let outer_returns = std::mem::replace(&mut self.returns, Returns::To(result));
        let outer_yields = std::mem::replace(&mut self.yields, element);
        match body {
            FunctionBody::None => {}
            FunctionBody::Expression(value) => self.scoped(|this| this.return_value(Some(value))),
            FunctionBody::Block(block) => self.block(block),
        }
        self.returns = outer_returns;
        self.yields = outer_yields;
    }
}
