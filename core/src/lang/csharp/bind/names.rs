//! Simple names (C# specification 12.8.4), member access (12.8.7), and types as they are written.

use std::rc::Rc;

use super::Binder;
use super::lookup::{LookupResult, Method, Wanted};
use super::scopes::LocalKind;
use super::value::{Argument, Form, Group, Receiver, Value, ValueOrType};
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers, TypeKind, TypeParameter, TypeRef};
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::lang::csharp::syntax::{self, type_ref};
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{self, Checkpoint, Meaning, MemberId, Target, Ty, UseKind};

/// What may stand before a dot.
pub enum Bound<'a> {
    Value(Value<'a>),
    /// A type or a namespace.
    Meaning(Meaning),
}

impl From<Ty> for Bound<'_> {
    fn from(ty: Ty) -> Self {
        Bound::Value(Value::of(ty))
    }
}

impl From<Group> for Bound<'_> {
    fn from(group: Group) -> Self {
        Bound::Value(Value::typeless(Form::Group(Rc::new(group))))
    }
}

/// A name in an expression, with its type arguments resolved.
pub struct SimpleName {
    pub ident: Ident,
    pub type_arguments: Vec<Ty>,
    pub kind: UseKind,
}

impl SimpleName {
    pub fn plain(ident: Ident, kind: UseKind) -> SimpleName {
        SimpleName { ident, type_arguments: Vec::new(), kind }
    }

    fn wanted(&self) -> Wanted<'_> {
        Wanted { is_invoked: self.kind == UseKind::Call, ..Wanted::written(self.ident.name, &self.type_arguments) }
    }

    /// Calling a variable reads it.
    fn kind_as_variable(&self) -> UseKind {
        if self.kind == UseKind::Call { UseKind::Read } else { self.kind }
    }

    fn group(&self, methods: Vec<Method>, receiver: Receiver) -> Group {
        Group { ident: self.ident, type_arguments: self.type_arguments.clone(), methods, local: None, receiver }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn resolve(&mut self, written: Node) -> Ty {
        let ty = self.resolve_written(&type_ref(written));
        self.record_type(written, &ty);
        ty
    }

    pub(super) fn resolve_written(&mut self, written: &TypeRef) -> Ty {
        self.model.resolve_observed(self.scope, written, self)
    }

    /// `None` for `var`, unless a type of that name is in scope.
    pub(super) fn declared_type(&mut self, written: Node) -> Option<Ty> {
        let bare = syntax::bare_type(written);
        let is_a_type = || {
            !self.model.index.types_named(bare.name()).is_empty()
                && self.model.lookup(self.scope, bare.name(), &[]).is_some()
        };
        if bare.kind() == NodeKind::Missing || ast::is_keyword(bare, "var") && !is_a_type() {
            return None;
        }
        Some(self.resolve(written))
    }

    fn name_of(&mut self, node: Node, kind: UseKind) -> SimpleName {
        let written = syntax::type_arguments(node, 0);
        let type_arguments = written.iter().map(|argument| self.resolve_written(argument)).collect();
        SimpleName { ident: Ident::of(node), type_arguments, kind }
    }

    fn meaning(&mut self, ident: Ident, meaning: Meaning) -> Bound<'a> {
        self.record_meaning(ident, &meaning);
        Bound::Meaning(meaning)
    }

    /// Searches the locals, the enclosing types, the namespaces and then `using static`.
    pub(super) fn simple_name(&mut self, node: Node<'a>, kind: UseKind) -> Bound<'a> {
        let name = self.name_of(node, kind);
        if let Some(bound) = self.local(&name).or_else(|| self.enclosing_member(&name)) {
            return bound;
        }
        let wanted = name.wanted();
        if !wanted.is_invoked
            && let Some(meaning) = self.model.lookup(self.scope, wanted.name, wanted.type_arguments)
        {
            return self.meaning(name.ident, meaning);
        }
        match self.imported_static(wanted) {
            LookupResult::Value(member) => Bound::Value(self.member_value(&name, &member)),
            LookupResult::Methods(methods) => name.group(methods, Receiver::Type(Ty::Unknown)).into(),
            _ if ast::is_keyword(node, "_") => Bound::Value(Value::typeless(Form::Inferred(None))),
            _ => {
                if self.is_checking() {
                    self.diagnose_name(name.ident, wanted);
                }
                // No member of ours is in scope by that name, but a type of ours may lack its `using`.
                let may_be_inherited = self.enclosing_types().any(|id| self.ancestry(id).is_incomplete);
                if self.is_within_bases_past_limit() {
                    // It may be any member or nested type of ours.
                    self.record(name.ident, Target::Unknown, UseKind::Other, &Ty::Unknown);
                } else {
                    let target = if wanted.is_invoked || may_be_inherited { Target::Other } else { Target::Unknown };
                    self.record(name.ident, target, UseKind::Type, &Ty::Unknown);
                }
                Ty::Unknown.into()
            }
        }
    }

    /// Whether a simple name here may be inherited from a base past a limit.
    pub(super) fn is_within_bases_past_limit(&self) -> bool {
        self.enclosing_types().any(|id| self.ancestry(id).cut.is_some())
    }

    /// From the innermost outward.
    pub fn enclosing_types(&self) -> impl Iterator<Item = TypeId> + use<'a> {
        let model = self.model;
        self.scope.ty.into_iter().flat_map(move |ty| model.index.enclosing(ty))
    }

    fn local(&mut self, name: &SimpleName) -> Option<Bound<'a>> {
        let local = self.local_named(name.ident.name)?;
        let constant = match &local.kind {
            LocalKind::Function(_) => {
                return Some(Group { local: Some(local), ..name.group(Vec::new(), Receiver::Implied) }.into());
            }
            _ if !name.type_arguments.is_empty() => return None,
            LocalKind::Type { .. } => return Some(self.meaning(name.ident, Meaning::Type(local.ty()))),
            LocalKind::Variable => None,
            LocalKind::Constant(constant) => Some(constant.clone()),
        };
        self.record(name.ident, local.target(), name.kind_as_variable(), &local.ty());
        Some(Bound::Value(Value { constant, ..Value::of(local.ty()) }))
    }

    /// A member of a type around the code, or a parameter of its own type's primary constructor.
    fn enclosing_member(&mut self, name: &SimpleName) -> Option<Bound<'a>> {
        let model = self.model;
        let wanted = name.wanted();
        let hides = |parameter: &TypeParameter| !wanted.is_invoked && parameter.name == wanted.name;
        if self.scope.member.is_some_and(|id| model.member_decl(id).all_type_parameters().any(hides)) {
            return None;
        }
        for id in self.enclosing_types() {
            if model.type_decl(id).type_parameters.iter().any(hides) {
                return None;
            }
            let is_own = Some(id) == self.scope.ty;
            let parameter = if is_own { self.primary_parameter(id, wanted.name) } else { None };
            let parameter_comes_first = self.is_initializing && parameter.is_some();
            if !parameter_comes_first {
                match self.lookup(&model.self_type(id), wanted) {
                    LookupResult::Value(member) => return Some(Bound::Value(self.member_value(name, &member))),
                    LookupResult::Type(ty) => return Some(self.meaning(name.ident, Meaning::Type(ty))),
                    LookupResult::Methods(methods) => {
                        let has_this = is_own && !self.is_static;
                        let receiver = if has_this { Receiver::Implied } else { Receiver::Type(Ty::Unknown) };
                        return Some(name.group(methods, receiver).into());
                    }
                    LookupResult::Nothing => {}
                }
            }
            if let Some((constructor, position)) = parameter {
                let ty = model.signature(constructor).parameters[position].1.clone();
                self.record(name.ident, Target::Parameter(constructor, position as u16), name.kind_as_variable(), &ty);
                return Some(ty.into());
            }
        }
        None
    }

    pub(super) fn primary_parameter(&self, id: TypeId, name: Name) -> Option<(MemberId, usize)> {
        let model = self.model;
        if model.index.ty(id).parts.iter().all(|&part| model.part(part).decl.parameters.is_none()) {
            return None;
        }
        let mut constructors = self.members_named(id, Name::new(".ctor"));
        let constructor = constructors.find(|&member| model.role(member) == Some(model::Role::PrimaryConstructor))?;
        let position = model.member_decl(constructor).parameters.iter().position(|parameter| parameter.name == name)?;
        Some((constructor, position))
    }

    /// What `using static` brings. Extension methods are not among it.
    pub(super) fn imported_static(&self, wanted: Wanted) -> LookupResult {
        let model = self.model;
        let is_imported = |member: &Method| {
            let is_extension = model.member_decl(member.id).parameters.first().is_some_and(|first| first.is_this);
            model.is_static(member.id) && !is_extension
        };
        for (level, _) in model.levels(self.scope) {
            let mut methods = Vec::new();
            for owner in &model.imports(self.scope.document, level).statics {
                match self.lookup(owner, wanted) {
                    LookupResult::Value(member) if is_imported(&member) && member.owner == *owner => {
                        return LookupResult::Value(member);
                    }
                    LookupResult::Methods(found) => {
                        methods.extend(found.into_iter().filter(|it| is_imported(it) && it.owner == *owner))
                    }
                    _ => {}
                }
            }
            if !methods.is_empty() {
                methods.dedup_by_key(|method| method.id);
                return LookupResult::Methods(methods);
            }
        }
        LookupResult::Nothing
    }

    fn member_value(&mut self, name: &SimpleName, member: &Method) -> Value<'a> {
        let model = self.model;
        let mut ty = model.signature(member.id).ty.seen_through(&member.owner);
        self.record_member(name.ident, member.id, name.kind_as_variable(), &ty);
        // In the initializers of an enum, the constants of every enum are plain numbers (19.4).
        if self.scope.member.is_some_and(|own| model.member_kind(own) == MemberKind::EnumMember)
            && let Some(id) = ty.id()
            && model.index.ty(id).kind == TypeKind::Enum
        {
            ty = self.enum_base(id);
        }
        if model.member_kind(member.id) == MemberKind::Field && model.modifiers(member.id).contains(Modifiers::FIXED) {
            ty = Ty::Pointer(ty.into());
        }
        let is_in_nameof = name.kind == UseKind::Other;
        let constant = if is_in_nameof { None } else { self.member_constant(member.id) };
        Value { constant, ..Value::of(ty) }
    }

    pub(super) fn member_access(&mut self, node: Node<'a>, kind: UseKind) -> Bound<'a> {
        let subject = node.part(Role::Subject);
        let before = self.found.checkpoint();
        let left = match node.kind() {
            NodeKind::MemberBinding => self.conditional_receiver().into(),
            _ => self.bind_any(subject, if kind == UseKind::Other { kind } else { UseKind::Read }),
        };
        let receiver = match left {
            Bound::Meaning(Meaning::Type(ty)) => Receiver::Type(ty),
            Bound::Meaning(namespace) => {
                let SimpleName { ident, type_arguments, .. } = self.name_of(node.part(Role::Name), kind);
                let found = self.model.meaning_within(self.scope, &namespace, ident.name, &type_arguments);
                let missing = || Meaning::Type(Ty::Missing(ident.name, type_arguments.into()));
                return self.meaning(ident, found.unwrap_or_else(missing));
            }
            Bound::Value(value) => match self.settle(value, None) {
                Ty::Pointer(target) if node.has_token("->") => Receiver::Value(Ty::clone(&target)),
                ty if self.is_also_its_type(subject, &ty) => self.value_or_type(subject, ty, before),
                ty => Receiver::Value(ty),
            },
        };
        let name = self.name_of(node.part(Role::Name), kind);
        self.member_of(receiver, &name, !matches!(subject.kind(), NodeKind::This | NodeKind::Base))
    }

    fn is_also_its_type(&self, node: Node, ty: &Ty) -> bool {
        node.kind() == NodeKind::Identifier
            && ty
                .id()
                .map(|id| self.model.index.ty(id).name)
                .is_some_and(|own| own == node.name() || self.model.index.aliases_of(own).contains(&node.name()))
            && self.model.lookup(self.scope, node.name(), &[]) == Some(Meaning::Type(ty.clone()))
    }

    /// `name` has been bound as a value since `before`.
    fn value_or_type(&mut self, name: Node, ty: Ty, before: Checkpoint) -> Receiver {
        let as_value = self.found.take_since(before);
        self.record_meaning(Ident::of(name), &Meaning::Type(ty.clone()));
        let as_type = self.found.take_since(before);
        Receiver::Either(Rc::new(ValueOrType { ty, as_value, as_type }))
    }

    /// Now that the member is known, so is what `Color` meant in `Color.Red`.
    pub(super) fn choose_receiver(&mut self, receiver: &Receiver, is_static: bool) {
        if let Receiver::Either(either) = receiver {
            self.found.add(if is_static { &either.as_type } else { &either.as_value });
        }
    }

    /// The type of a field or a property that a pattern or an initializer names.
    pub(super) fn type_of_member(&mut self, owner: &Ty, ident: Ident, kind: UseKind) -> Ty {
        let receiver = Receiver::Value(owner.clone());
        let name = SimpleName::plain(ident, kind);
        let earlier = self.found.diagnostics.len();
        let ty = match self.member_of(receiver.clone(), &name, true) {
            // No method can be meant, so `new Order { Count = 1 }` is not about LINQ's `Count`.
            Bound::Value(Value { form: Form::Group(group), .. }) if group.methods.is_empty() => {
                self.missing_member(&receiver, &name, Wanted { is_through_instance: true, ..name.wanted() })
            }
            Bound::Value(member) => self.settle(member, None),
            Bound::Meaning(_) => Ty::Unknown,
        };
        // With no receiver in the text, the compiler words it as for a type.
        for diagnostic in self.found.diagnostics[earlier..].iter_mut().filter(|it| it.id == "CS1061") {
            diagnostic.id = "CS0117";
        }
        ty
    }

    /// `is_other_instance` is false for `this` and `base`.
    pub(super) fn member_of(&mut self, receiver: Receiver, name: &SimpleName, is_other_instance: bool) -> Bound<'a> {
        let ty = receiver.ty().clone();
        // A call passes over an element that cannot be called, and so can reach an extension of that name.
        if let Some(element) = element_named(&ty, name.ident.name)
            && (!name.wanted().is_invoked || self.is_invocable(element))
        {
            self.record(name.ident, Target::Other, name.kind_as_variable(), element);
            return element.clone().into();
        }
        let is_through_instance = is_other_instance && matches!(receiver, Receiver::Value(_));
        let wanted = Wanted { is_through_instance, ..name.wanted() };
        match self.lookup(&ty, wanted) {
            LookupResult::Value(member) => {
                self.choose_receiver(&receiver, self.model.is_static(member.id));
                Bound::Value(self.member_value(name, &member))
            }
            LookupResult::Type(nested) => {
                self.choose_receiver(&receiver, true);
                self.meaning(name.ident, Meaning::Type(nested))
            }
            LookupResult::Methods(methods) => name.group(methods, receiver).into(),
            LookupResult::Nothing => self.extension_member(receiver, name, wanted),
        }
    }

    fn extension_member(&mut self, receiver: Receiver, name: &SimpleName, wanted: Wanted) -> Bound<'a> {
        let is_untyped = matches!(receiver.ty(), Ty::Unknown | Ty::Dynamic);
        let scopes = if is_untyped { Rc::default() } else { self.extensions(wanted) };
        if let Some(ty) = self.extension_property(&receiver, &scopes, name) {
            return ty.into();
        }
        let mut extensions = scopes.iter().flatten();
        if wanted.is_invoked || extensions.any(|member| self.model.member_kind(member.id) == MemberKind::Method) {
            return name.group(Vec::new(), receiver).into();
        }
        self.missing_member(&receiver, name, wanted).into()
    }

    fn missing_member(&mut self, receiver: &Receiver, name: &SimpleName, wanted: Wanted) -> Ty {
        if self.is_checking() {
            self.diagnose_member(receiver, name.ident, wanted);
        }
        self.choose_receiver(receiver, false);
        self.unbound_member(receiver.ty(), name.ident, name.kind_as_variable())
    }

    /// Records a member that was not found, as what it might still be, and gives the type of its use.
    pub(super) fn unbound_member(&mut self, receiver: &Ty, ident: Ident, kind: UseKind) -> Ty {
        let is_open = self.is_incomplete(receiver);
        if !is_open && *receiver != Ty::Dynamic {
            self.errors += 1;
        }
        let is_outside = is_open && *receiver != Ty::Unknown && !self.has_bases_past_limit(receiver);
        let target = if is_outside { Target::UnknownExtension } else { Target::Unknown };
        self.record_as(ident, target, kind, false, None);
        if *receiver == Ty::Dynamic { Ty::Dynamic } else { Ty::Unknown }
    }

    fn extension_property(&mut self, receiver: &Receiver, scopes: &[Vec<Method>], name: &SimpleName) -> Option<Ty> {
        let arguments = [Argument::receiver(receiver.ty())];
        for members in scopes {
            let candidates = self.extension_candidates(members, MemberKind::Property, receiver);
            let outcome = self.resolve_overloads(&candidates, &arguments, &[]);
            if let Some(first) = outcome.best.first().and_then(|best| best.member) {
                self.choose_receiver(receiver, self.model.is_static(first));
                return Some(self.finish_call(&outcome, name.ident, name.kind_as_variable(), arguments.to_vec()));
            }
        }
        None
    }

    /// Whether an extension member is of the kind, static or not, that the receiver can use.
    pub(super) fn extends(&self, member: MemberId, receiver: &Receiver) -> bool {
        let decl = self.model.member_decl(member);
        let extends_type = decl.extension.is_some() && decl.is(Modifiers::STATIC);
        match receiver {
            Receiver::Value(_) => !extends_type,
            Receiver::Type(_) => extends_type,
            Receiver::Either(_) => true,
            Receiver::Implied => false,
        }
    }
}

/// Of a tuple or an anonymous type.
fn element_named(ty: &Ty, name: Name) -> Option<&Ty> {
    let (Ty::Tuple(types, names) | Ty::Anonymous(types, names)) = ty else { return None };
    if let Some(position) = names.iter().position(|&own| own == name) {
        return types.get(position);
    }
    let number: usize = name.strip_prefix("Item")?.parse().ok()?;
    if matches!(ty, Ty::Tuple(..)) { types.get(number.checked_sub(1)?) } else { None }
}
