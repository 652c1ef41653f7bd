//! What a name may be used as where it stands (C# specification 12.8.4, 12.8.7, 12.8.14, 12.8.15).

use crate::decl::{MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::{Fit, is_value};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{
    Sort, VariableKind, function_around, is_in_clause, is_initialized_member, last_name, parent_kind,
};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::{
    self, AccessorList, Argument, Arrow, Assignment, Attribute, Binary, Block, Collection, ConstructorInitializer,
    Declarator, Fixed, From, GenericName, Initializer, Lambda, LocalFunction, Member, MemberBinding, MemberDeclaration,
    Return, This, Tuple,
};
use crate::model::tree::{Node, Role};
use crate::model::{MemberId, Owner, Symbol, Target, Ty, UseKind};

/// Why there is no `this`.
#[derive(Clone, Copy, PartialEq)]
pub enum Without {
    Static,
    /// In the initializer of an instance field.
    Initializer,
    /// In a constructor's initializer, an attribute or a default value.
    Header,
    /// In a local function or a lambda that is `static`.
    StaticFunction {
        is_lambda: bool,
    },
}

/// Whether its place surely takes its value.
fn is_read(name: Node) -> bool {
    let Some(parent) = name.parent() else { return false };
    match parent.kind() {
        _ if matches!(name.role(), Role::Name | Role::Type | Role::Parameters) => false,
        Argument => !parent.has_token("out") && parent_kind(parent) != Tuple,
        Lambda => parent.last() == name,
        Assignment => name.role() == Role::Right || parent.operator() != "=",
        kind => matches!(kind, Return | Arrow | Binary | Member | Declarator | Initializer | Collection),
    }
}

impl<'a> Rules<'a> {
    /// `None` where there is a `this`.
    pub(in super::super) fn without_this(&self, node: Node) -> Option<Without> {
        let Some(decl) = self.own_decl() else {
            return Some(if self.body.owner == Owner::Statements { Without::Static } else { Without::Header });
        };
        if decl.is(Modifiers::STATIC | Modifiers::CONST)
            || decl.kind == MemberKind::EnumMember
            || decl.extension.is_some()
        {
            return Some(Without::Static);
        }
        let mut inner = node;
        let mut static_function = None;
        for outer in node.surroundings() {
            match outer.kind() {
                ConstructorInitializer | Attribute | NodeKind::Parameter => return Some(Without::Header),
                Lambda | LocalFunction if outer.has_token("static") => {
                    static_function = Some(Without::StaticFunction { is_lambda: outer.kind() == Lambda })
                }
                MemberDeclaration if !matches!(inner.kind(), Block | Arrow | AccessorList) => {
                    return Some(Without::Initializer);
                }
                _ => {}
            }
            inner = outer;
        }
        static_function
    }

    pub(super) fn name(&mut self, name: Node<'a>) {
        if parent_kind(name) == GenericName {
            return;
        }
        if ast::is_keyword(name, "_") && self.body.uses_of(name).next().is_none() && is_read(name) {
            return self.error(name, "CS0103", "a discard has no value");
        }
        if name.text() == "args" && self.body.owner == Owner::Statements && self.declaration_of(name).is_none() {
            self.arguments_of_program(name);
        }
        if name.text() == "field" && self.is_field_a_keyword_at(name) {
            self.field_keyword(name);
        }
        let is_qualified = name.role() == Role::Name && matches!(parent_kind(name), Member | MemberBinding);
        let whole = if is_qualified { name.parent().unwrap_or(name) } else { name };
        let Some(found) = self
            .body
            .uses_of(name)
            .find(|it| it.is_proved && !matches!(it.kind, UseKind::Declaration | UseKind::Type | UseKind::New))
        else {
            return;
        };
        if self.is_in_nameof(whole) {
            return;
        }
        match found.target {
            Target::Local(_) if name.role() != Role::Name => self.captured(name),
            Target::Symbol(Symbol::Member(id)) => {
                if !is_qualified && !is_initialized_member(name) && !self.may_be_its_type(name) {
                    self.implied_this(name, id);
                }
                self.read(whole, id);
                self.method_group(whole, id);
            }
            Target::Parameter(..) => self.use_of_primary_parameter(name),
            _ => {}
        }
        if matches!(found.ty.as_deref(), Some(Ty::Pointer(_) | Ty::FunctionPointer(_))) && !self.is_in_unsafe(name) {
            self.error(whole, "CS0214", "{} is a pointer, which needs an unsafe context");
        }
    }

    /// For a member that has the name of its type, where nothing has told which of the two is meant.
    fn may_be_its_type(&self, name: Node) -> bool {
        let ty = self.ty(name);
        let is_namesake = self.model.last_name(&ty) == name.name() || self.types.underlying(&ty).is_opaque();
        match name.parent() {
            Some(access) if access.kind() == Member => {
                let is_dynamic =
                    access.parent().is_some_and(|call| call.kind() == NodeKind::Call && self.ty(call) == Ty::Dynamic);
                is_namesake && (is_dynamic || self.body.member(access).is_none())
            }
            _ => is_namesake && parent_kind(name) == From,
        }
    }

    /// The `args` of top-level statements, which no text declares.
    fn arguments_of_program(&mut self, name: Node) {
        let is_static = |it: &Node| matches!(it.kind(), Lambda | LocalFunction) && it.has_token("static");
        if let Some(function) = name.surroundings().find(is_static)
            && name.role() != Role::Name
            && !self.is_in_nameof(name)
        {
            self.error(
                name,
                if function.kind() == Lambda { "CS8820" } else { "CS8421" },
                "a static function cannot use {}",
            );
        }
    }

    fn field_keyword(&mut self, name: Node<'a>) {
        if self.declared.get(&name.start()) == Some(&name) {
            return self.error(name, "CS9273", "in a property, field is a keyword: write @field");
        }
        if !self.is_backing_field(name) {
            return;
        }
        if parent_kind(name) == Argument && self.is_in_nameof(name) {
            self.error(name, "CS8081", "the field of a property has no name");
        } else if let Some(Without::StaticFunction { is_lambda }) = self.without_this(name) {
            self.error(name, if is_lambda { "CS8821" } else { "CS8422" }, "a static function cannot use {}");
        } else if self.without_this(name).is_none() {
            self.this_of_struct(name);
        }
    }

    fn implied_this(&mut self, name: Node, id: MemberId) {
        let model = self.model;
        if self.is_reached_only_through_parameter(id) {
            return self.error(
                name,
                "CS8926",
                "{} is abstract or virtual, so it is reached only through a type parameter",
            );
        }
        if model.is_static(id)
            || model.member_kind(id) == MemberKind::Constructor
            || model.member_decl(id).extension.is_some()
        {
            return;
        }
        let own = self.own_type();
        let is_own = own
            .id()
            .is_some_and(|ty| ty == id.owner || model.derives_from(ty, id.owner) || model.ancestry(ty).is_incomplete);
        match self.without_this(name) {
            _ if !is_own => self.error_about(name, "CS0120", "{} needs an instance", &own),
            None => self.this_of_struct(name),
            Some(Without::Initializer) => {
                self.error(name, "CS0236", "an initializer cannot use {}, which needs an instance")
            }
            Some(Without::StaticFunction { is_lambda }) => self.error(
                name,
                if is_lambda { "CS8821" } else { "CS8422" },
                "a static function cannot use {}, which needs this",
            ),
            Some(Without::Static)
                if self.own_decl().is_some_and(|it| matches!(it.kind, MemberKind::Field))
                    && self.own_decl().is_some_and(|it| !it.is(Modifiers::CONST)) =>
            {
                self.error(name, "CS0236", "an initializer cannot use {}, which needs an instance");
            }
            Some(_) => self.error(name, "CS0120", "{} needs an instance"),
        }
    }

    /// A `static abstract` or `static virtual` member of an interface.
    pub(super) fn is_reached_only_through_parameter(&self, id: MemberId) -> bool {
        let modifiers = self.model.modifiers(id);
        modifiers.contains(Modifiers::STATIC)
            && modifiers.intersects(Modifiers::ABSTRACT | Modifiers::VIRTUAL)
            && self.model.index.ty(id.owner).kind == TypeKind::Interface
    }

    fn this_of_struct(&mut self, node: Node) {
        if self.types.is_value_type(&self.own_type())
            && (matches!(function_around(node).kind(), Lambda | LocalFunction) || is_in_clause(node))
        {
            self.error(node, "CS1673", "a lambda or a local function in a struct cannot use {}: copy this to a local");
        }
    }

    pub(super) fn this_or_base(&mut self, node: Node) {
        if parent_kind(node) == NodeKind::Parameter
            || self.is_in_nameof(node) && matches!(self.without_this(node), None | Some(Without::Header))
        {
            return;
        }
        let is_this = node.kind() == This;
        match self.without_this(node) {
            _ if !is_this && node.role() != Role::Subject => self.error(node, "CS0175", "base needs a member after it"),
            None => self.this_of_struct(node),
            Some(Without::Static) => {
                self.error(node, if is_this { "CS0026" } else { "CS1511" }, "there is no {} in static code")
            }
            Some(Without::StaticFunction { is_lambda }) => {
                self.error(node, if is_lambda { "CS8821" } else { "CS8422" }, "a static function cannot use {}")
            }
            Some(_) => self.error(node, if is_this { "CS0027" } else { "CS1512" }, "there is no {} here"),
        }
        if is_this {
            return;
        }
        let access = node.parent().unwrap_or(node);
        if self.types.kind_of(&self.own_type()) == Some(TypeKind::Interface) {
            self.error(node, "CS0174", "an interface has no base");
        } else if let Some(decl) = self.body.member(access).map(|id| self.model.member_decl(id))
            && decl.is(Modifiers::ABSTRACT)
            && !self.is_in_nameof(access)
        {
            if decl.is(Modifiers::OVERRIDE) && decl.accessors.len() == 1 {
                // The other accessor keeps the body that it has further up.
                return self.doubt(access, "a property that overrides one accessor");
            }
            self.error_about(access, "CS0205", "{} is abstract", &self.own_type());
        }
    }

    /// For a local that a lambda or a local function uses.
    fn captured(&mut self, name: Node) {
        let Some(declaration) = self.declaration_of(name) else { return };
        let kind = self.variable_kind(name);
        let is_static_function =
            kind == Some(VariableKind::Function) && declaration.parent().is_some_and(|it| it.has_token("static"));
        let mut crossed = name
            .surroundings()
            .filter(|it| matches!(it.kind(), Lambda | LocalFunction) && !it.span().holds(declaration.start()))
            .peekable();
        let is_captured = crossed.peek().is_some()
            || is_in_clause(name) && !is_in_clause(declaration) && kind != Some(VariableKind::Range);
        if !is_captured
            || is_static_function
            || matches!(kind, Some(VariableKind::Constant | VariableKind::TypeParameter))
        {
            return;
        }
        if let Some(function) = crossed.find(|it| it.has_token("static")) {
            return self.error(
                name,
                if function.kind() == Lambda { "CS8820" } else { "CS8421" },
                "a static function cannot use {}",
            );
        }
        let is_stack_only = self.is_stack_only(&self.ty(name));
        match kind {
            Some(VariableKind::Function) => {}
            Some(VariableKind::Parameter(Passing::Value)) if is_stack_only => {
                self.error(name, "CS9108", "{} is a ref struct, so it cannot be captured")
            }
            Some(VariableKind::Parameter(passing)) if passing != Passing::Value => {
                self.error(name, "CS1628", "{} is passed by reference, so it cannot be captured")
            }
            Some(VariableKind::Reference(_)) => {
                self.error(name, "CS8175", "{} is a reference, so it cannot be captured")
            }
            _ if is_stack_only => self.error(name, "CS8175", "{} is a ref struct, so it cannot be captured"),
            _ if declaration.ancestors().nth(2).is_some_and(|it| it.kind() == Fixed) => {
                self.error(name, "CS1764", "{} is fixed, so it cannot be captured")
            }
            _ => {}
        }
    }

    pub(super) fn member_access(&mut self, node: Node<'a>) {
        let subject = node.part(Role::Subject);
        match self.sort(subject) {
            Sort::MethodGroup => {
                return self.error(subject, "CS0119", "{} is a method, and has no members: is a call meant?");
            }
            Sort::Null | Sort::Lambda => {
                return self.error(node, "CS0023", "{} starts from something that has no members");
            }
            Sort::Default => return self.error(subject, "CS8716", "default has no type here"),
            Sort::Collection => return self.error(subject, "CS9176", "{} has no type here"),
            Sort::TargetTypedNew => return self.error(subject, "CS8754", "{} has no type here"),
            Sort::Value if self.is(&self.ty(subject), Primitive::Void) => {
                return self.error(last_name(node), "CS0023", "void has no member {}");
            }
            Sort::Value
                if self.sort(node) == Sort::Type
                    && self.body.is_typed(subject)
                    && self.known_type(subject).is_some() =>
            {
                return self.error(last_name(node), "CS0572", "{} is a type: name it through its own type");
            }
            _ if node.has_token("->") => self.indirection(node, subject),
            _ => {}
        }
        let Some(id) = self.body.member(node).filter(|&id| {
            self.model.member_decl(id).extension.is_none() && self.model.member_kind(id) != MemberKind::Constructor
        }) else {
            return;
        };
        self.rival_member(node, id);
        let is_static = self.model.is_static(id);
        match self.sort(subject) {
            Sort::Type
                if self.ty(subject).is_type_parameter()
                    && !self.model.member_decl(id).is(Modifiers::ABSTRACT | Modifiers::VIRTUAL)
                    && !self.is_in_nameof(node) =>
            {
                self.error(subject, "CS0704", "{} is a type parameter, so its members cannot be named through it");
            }
            Sort::Type if !is_static && !self.is_in_nameof(node) && !is_initialized_member(node) => {
                self.error_about(node, "CS0120", "{} needs an instance", &self.ty(subject))
            }
            Sort::Type
                if self.is_reached_only_through_parameter(id)
                    && !self.ty(subject).is_type_parameter()
                    && !self.is_in_nameof(node) =>
            {
                self.error(node, "CS8926", "{} is abstract or virtual, so it is reached only through a type parameter");
            }
            Sort::Value if is_static && is_value(self.model.member_kind(id)) && !self.is_in_nameof(node) => {
                self.error(node, "CS0176", "{} is static: name it through its type")
            }
            _ => {}
        }
    }

    /// For a method that becomes a delegate.
    fn method_group(&mut self, node: Node, id: MemberId) {
        let model = self.model;
        let decl = model.member_decl(id);
        if decl.kind != MemberKind::Method
            || node.role() == Role::Callee
            || self.types.delegate_of(&self.ty(node)).is_none()
        {
            return;
        }
        let receiver = if node.kind() == Member { self.known_type(node.part(Role::Subject)) } else { None };
        let is_extension = decl.parameters.first().is_some_and(|it| it.is_this);
        let passing =
            self.types.delegate_of(&self.ty(node)).and_then(|it| it.member).map(|it| model.member_decl(it).passing);
        let (error, message) = match receiver {
            Some(_)
                if is_extension
                    && model.signature(id).parameters.first().is_some_and(|(_, ty)| {
                        self.types.is_value_type(ty)
                            || ty.is_type_parameter()
                                && !self.types.is_reference_type(&self.ty(node.part(Role::Subject)))
                    }) =>
            {
                ("CS1113", "{} extends a value type, so it cannot be a delegate")
            }
            Some(ty) if self.types.is_nullable(&ty) && ty.id() == Some(id.owner) && !decl.is(Modifiers::OVERRIDE) => {
                ("CS1728", "{} is a member of Nullable, so it cannot be a delegate")
            }
            Some(ty) if self.types.is_ref_struct(&ty) => {
                ("CS0123", "{} is a member of a ref struct, so it cannot be a delegate")
            }
            _ if decl.passing != Passing::Value
                && model.members_named(id.owner, decl.name).count() == 1
                && self
                    .types
                    .delegate_of(&self.ty(node))
                    .is_some_and(|it| self.is_other_plain_type(&it.returns, &model.signature(id).ty)) =>
            {
                ("CS0407", "{} returns a reference to another type than the delegate does")
            }
            _ if model
                .override_chain(id)
                .chain([id])
                .any(|it| model.member_decl(it).attribute("Conditional").is_some()) =>
            {
                ("CS1618", "{} is conditional, so it cannot be a delegate")
            }
            _ if decl.is(Modifiers::PARTIAL)
                && !decl.is(Modifiers::ACCESS)
                && !self.halves(id).iter().any(|&it| self.is_implementation(it)) =>
            {
                ("CS0762", "{} has no body, so it cannot be a delegate")
            }
            _ if passing
                .is_some_and(|it| it != decl.passing && (it, decl.passing) != (Passing::RefReadonly, Passing::Ref)) =>
            {
                ("CS8189", "{} does not return by reference as the delegate does")
            }
            _ if !is_extension
                && self
                    .types
                    .delegate_of(&self.ty(node))
                    .and_then(|it| it.member)
                    .is_some_and(|invoke| self.drops_scoped(&decl.parameters, invoke)) =>
            {
                ("CS8986", "a parameter of {} must be scoped, as that of the delegate is")
            }
            _ => return,
        };
        self.error_about(node, error, message, &model.self_type(id.owner));
    }

    fn is_other_plain_type(&self, wanted: &Ty, declared: &Ty) -> bool {
        !declared.mentions(&Ty::is_type_parameter) && self.types.same(wanted, declared) == Fit::No
    }

    /// Two interfaces may each have a member of that name, and neither hides the other.
    fn rival_member(&mut self, node: Node, id: MemberId) {
        let model = self.model;
        if model.index.ty(id.owner).kind != TypeKind::Interface
            || !is_value(model.member_kind(id))
            || model.is_static(id)
        {
            return;
        }
        let receiver = self.ty(node.part(Role::Subject));
        let own = self
            .types
            .foundations(&receiver)
            .into_iter()
            .filter_map(|it| it.id())
            .filter(|&it| model.index.ty(it).kind == TypeKind::Interface);
        let interfaces =
            own.flat_map(|it| std::iter::once(it).chain(self.types.ancestry(it).interfaces.iter().filter_map(Ty::id)));
        let mut namesakes = interfaces
            .filter(|&it| it != id.owner && !model.derives_from(id.owner, it))
            .flat_map(|it| self.types.members_named(it, model.member_name(id)));
        if namesakes.any(|it| is_value(model.member_kind(it)) && model.member_decl(it).explicit_interface.is_none()) {
            self.error_about(last_name(node), "CS0229", "{} is ambiguous between two interfaces of {type}", &receiver);
        }
    }
}
