//! Simple names (C# specification 12.8.4) and member access (12.8.7).

use std::rc::Rc;

use super::Binder;
use super::lookup::{Found, Method, Wanted};
use super::overloads::Outcome;
use super::value::{Argument, Constant, Form, Group, LocalKind, Receiver, Value};
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers, TypeParameter};
use crate::lang::csharp::syntax::ast::{Expr, Ident, Literal, SimpleName};
use crate::lang::csharp::syntax::number;
use crate::model::{Meaning, MemberId, Role, Target, Ty, UseKind};

/// What may stand before a dot.
pub enum Bound<'a> {
    Value(Value<'a>),
    Meaning(Meaning),
}

impl From<Ty> for Bound<'_> {
    fn from(ty: Ty) -> Self {
        Bound::Value(Value::of(ty))
    }
}

fn group<'a>(ident: Ident, type_arguments: Vec<Ty>, methods: Vec<Method>, receiver: Receiver) -> Bound<'a> {
    Bound::Value(Value::typeless(Form::Group(Rc::new(Group { ident, type_arguments, methods, local: None, receiver }))))
}

impl<'a> Binder<'a> {
    /// `kind` is what the last name is used for.
    pub(super) fn bind_any(&mut self, expression: &'a Expr, kind: UseKind) -> Bound<'a> {
        match expression {
            Expr::Name(name) => self.simple_name(name, kind),
            Expr::Member { receiver, name, is_through_pointer } => {
                self.member_access(receiver, name, *is_through_pointer, kind)
            }
            Expr::Type(written) => Bound::Meaning(self.model.meaning(self.scope, written, self)),
            _ => Bound::Value(self.bind_as(expression, kind)),
        }
    }

    pub(super) fn type_arguments(&mut self, name: &SimpleName) -> Vec<Ty> {
        name.arguments.iter().map(|argument| self.resolve(argument)).collect()
    }

    fn meaning(&mut self, ident: Ident, meaning: Meaning) -> Bound<'a> {
        self.record_meaning(ident, &meaning);
        Bound::Meaning(meaning)
    }

    fn simple_name(&mut self, name: &SimpleName, kind: UseKind) -> Bound<'a> {
        let (model, ident, type_arguments) = (self.model, name.ident, self.type_arguments(name));
        let wanted = Wanted {
            name: ident.name,
            type_arguments: &type_arguments,
            is_invoked: kind == UseKind::Call,
            is_through_instance: false,
        };
        let read = if kind == UseKind::Call { UseKind::Read } else { kind };
        if let Some(local) = self.env.find(ident.name) {
            match local.kind {
                LocalKind::Function(_) => {
                    let group = Group {
                        ident,
                        type_arguments,
                        methods: Vec::new(),
                        local: Some(local),
                        receiver: Receiver::Implied,
                    };
                    return Bound::Value(Value::typeless(Form::Group(group.into())));
                }
                _ if !type_arguments.is_empty() => {}
                LocalKind::Type { .. } => return self.meaning(ident, Meaning::Type(local.ty())),
                LocalKind::Variable(constant) => {
                    self.record(ident, local.target(), read, &local.ty());
                    return Bound::Value(Value { constant, ..Value::of(local.ty()) });
                }
            }
        }
        let as_type = || model.lookup(self.scope, ident.name, &type_arguments).filter(|_| !wanted.is_invoked);
        let is_it = |parameter: &TypeParameter| !wanted.is_invoked && parameter.name == ident.name;
        let mut is_hidden = self.scope.member.is_some_and(|id| model.member_decl(id).all_type_parameters().any(is_it));
        let mut may_be_inherited = false;
        for id in self.scope.ty.into_iter().flat_map(|ty| model.index.enclosing(ty)) {
            is_hidden |= model.type_decl(id).type_parameters.iter().any(is_it);
            if is_hidden {
                break;
            }
            let this = model.self_type(id);
            let parameter =
                Some(id).filter(|_| Some(id) == self.scope.ty).and_then(|id| self.primary_parameter(id, ident.name));
            match if self.is_initializing && parameter.is_some() { Found::Nothing } else { self.lookup(&this, wanted) }
            {
                Found::Value(member) => return Bound::Value(self.member_value(ident, &member, read)),
                Found::Type(ty) => return self.meaning(ident, Meaning::Type(ty)),
                Found::Methods(methods) => {
                    let has_instance = Some(id) == self.scope.ty && !self.is_static;
                    return group(
                        ident,
                        type_arguments,
                        methods,
                        if has_instance { Receiver::Implied } else { Receiver::Type(Ty::Unknown) },
                    );
                }
                Found::Nothing => {}
            }
            if let Some((constructor, position)) = parameter {
                let ty = model.signature(constructor).parameters[position].1.clone();
                self.record(ident, Target::Parameter(constructor, position as u16), read, &ty);
                return ty.into();
            }
            may_be_inherited |= model.ancestry(id).is_incomplete;
        }
        if let Some(meaning) = as_type() {
            return self.meaning(ident, meaning);
        }
        match self.imported_static(wanted) {
            Found::Value(member) => Bound::Value(self.member_value(ident, &member, read)),
            Found::Methods(methods) => group(ident, type_arguments, methods, Receiver::Type(Ty::Unknown)),
            _ if ident.name == "_" => Bound::Value(Value::typeless(Form::Inferred(None))),
            _ => {
                if self.is_checking() {
                    self.fault_name(ident, wanted);
                }
                // No member of ours is in scope by that name, but a type of ours may lack its `using`.
                self.record(
                    ident,
                    if wanted.is_invoked || may_be_inherited { Target::Other } else { Target::Unknown },
                    UseKind::Type,
                    &Ty::Unknown,
                );
                Ty::Unknown.into()
            }
        }
    }

    fn primary_parameter(&self, id: crate::model::index::TypeId, name: Name) -> Option<(MemberId, usize)> {
        let model = self.model;
        model.index.ty(id).parts.iter().find(|&&part| model.part(part).decl.parameters.is_some())?;
        let constructor = model
            .members_named(id, Name::new(".ctor"))
            .find(|&member| model.role(member) == Some(Role::PrimaryConstructor))?;
        Some((
            constructor,
            model.member_decl(constructor).parameters.iter().position(|parameter| parameter.name == name)?,
        ))
    }

    /// What `using static` brings. Extension methods are not among it.
    pub(super) fn imported_static(&self, wanted: Wanted) -> Found {
        let model = self.model;
        for (level, _) in model.levels(self.scope) {
            let mut methods = Vec::new();
            for owner in &model.imports(self.scope.document, level).statics {
                let is_imported = |member: &Method| {
                    model.is_static(member.id)
                        && !model.member_decl(member.id).parameters.first().is_some_and(|p| p.is_this)
                };
                match self.lookup(owner, wanted) {
                    Found::Value(member) if is_imported(&member) => return Found::Value(member),
                    Found::Methods(found) => methods.extend(found.into_iter().filter(is_imported)),
                    _ => {}
                }
            }
            if !methods.is_empty() {
                methods.dedup_by_key(|method| method.id);
                return Found::Methods(methods);
            }
        }
        Found::Nothing
    }

    fn member_value(&mut self, ident: Ident, member: &Method, kind: UseKind) -> Value<'a> {
        let (ty, decl) =
            (self.model.signature(member.id).ty.seen_through(&member.owner), self.model.member_decl(member.id));
        self.record_member(ident, member.id, kind, &ty);
        let written = decl.value.as_deref().map(|text| (text.starts_with('-'), number(text.trim_start_matches('-'))));
        let constant = match written.filter(|_| decl.kind == MemberKind::Field) {
            Some((is_negative, Literal::Integer(_, value))) => {
                Constant::Integer(if is_negative { -value } else { value })
            }
            _ if decl.is(Modifiers::CONST) || decl.kind == MemberKind::EnumMember => Constant::Other,
            _ => Constant::No,
        };
        Value { constant, ..Value::of(ty) }
    }

    fn member_access(
        &mut self,
        receiver: &'a Expr,
        name: &SimpleName,
        is_through_pointer: bool,
        kind: UseKind,
    ) -> Bound<'a> {
        let before = self.uses.len();
        let bound = self.bind_any(receiver, if kind == UseKind::Other { kind } else { UseKind::Read });
        let receiver_kind = match bound {
            Bound::Meaning(Meaning::Type(ty)) => Receiver::Type(ty),
            Bound::Meaning(namespace) => {
                let arguments = self.type_arguments(name);
                let found = self.model.meaning_within(self.scope, &namespace, name.ident.name, &arguments);
                return self.meaning(
                    name.ident,
                    found.unwrap_or_else(|| Meaning::Type(Ty::Missing(name.ident.name, arguments.into()))),
                );
            }
            Bound::Value(value) => match (self.settle(value, None), receiver) {
                (Ty::Pointer(target), _) if is_through_pointer => Receiver::Value(Ty::clone(&target)),
                (ty, Expr::Name(simple)) if self.is_also_its_type(simple, &ty) => {
                    let as_value = self.uses.split_off(before);
                    self.record_meaning(simple.ident, &Meaning::Type(ty.clone()));
                    Receiver::Either(ty, [as_value, self.uses.split_off(before)].into())
                }
                (ty, _) => Receiver::Value(ty),
            },
        };
        let type_arguments = self.type_arguments(name);
        self.member_of(receiver_kind, name.ident, type_arguments, kind, !matches!(receiver, Expr::This | Expr::Base))
    }

    fn is_also_its_type(&self, name: &SimpleName, ty: &Ty) -> bool {
        let has_that_name = ty.id().is_some_and(|id| self.model.index.ty(id).name == name.ident.name);
        has_that_name
            && name.arguments.is_empty()
            && self.model.lookup(self.scope, name.ident.name, &[]) == Some(Meaning::Type(ty.clone()))
    }

    /// Now that the member is known, so is what `Color` meant in `Color.Red`.
    pub(super) fn choose_receiver(&mut self, receiver: &Receiver, is_static: bool) {
        if let Receiver::Either(_, uses) = receiver {
            self.uses.extend(uses[usize::from(is_static)].iter().cloned());
        }
    }

    pub(super) fn member_of(
        &mut self,
        receiver: Receiver,
        ident: Ident,
        type_arguments: Vec<Ty>,
        kind: UseKind,
        is_other_instance: bool,
    ) -> Bound<'a> {
        let ty = match &receiver {
            Receiver::Value(ty) | Receiver::Type(ty) | Receiver::Either(ty, _) => ty.clone(),
            Receiver::Implied => Ty::Unknown,
        };
        let read = if kind == UseKind::Call { UseKind::Read } else { kind };
        if let Ty::Tuple(types, names) | Ty::Anonymous(types, names) = &ty {
            let item = || {
                ident
                    .name
                    .strip_prefix("Item")?
                    .parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .filter(|_| matches!(ty, Ty::Tuple(..)))
            };
            if let Some(element) =
                names.iter().position(|&name| name == ident.name).or_else(item).and_then(|at| types.get(at))
            {
                self.record(ident, Target::Other, read, element);
                return element.clone().into();
            }
        }
        let is_through_instance = is_other_instance && matches!(receiver, Receiver::Value(_));
        let wanted = Wanted {
            name: ident.name,
            type_arguments: &type_arguments,
            is_invoked: kind == UseKind::Call,
            is_through_instance,
        };
        match self.lookup(&ty, wanted) {
            Found::Value(member) => {
                self.choose_receiver(&receiver, self.model.is_static(member.id));
                Bound::Value(self.member_value(ident, &member, read))
            }
            Found::Type(nested) => {
                self.choose_receiver(&receiver, true);
                self.meaning(ident, Meaning::Type(nested))
            }
            Found::Methods(methods) => group(ident, type_arguments, methods, receiver),
            Found::Nothing => {
                let extensions =
                    if matches!(ty, Ty::Unknown | Ty::Dynamic) { Vec::new() } else { self.extensions(wanted) };
                if let Some(value) = self.extension_property(&receiver, &ty, &extensions, ident, read) {
                    return Bound::Value(value);
                }
                if wanted.is_invoked
                    || extensions.iter().flatten().any(|member| self.model.member_kind(member.id) == MemberKind::Method)
                {
                    return group(ident, type_arguments, Vec::new(), receiver);
                }
                if self.is_checking() {
                    self.fault_member(&receiver, ident, wanted);
                }
                self.choose_receiver(&receiver, false);
                self.unbound_member(&ty, ident, read).into()
            }
        }
    }

    /// Records a member that was not found, as what it might still be, and gives the type of its use.
    pub(super) fn unbound_member(&mut self, receiver: &Ty, ident: Ident, kind: UseKind) -> Ty {
        let is_open = self.is_incomplete(receiver);
        self.errors += usize::from(!is_open && *receiver != Ty::Dynamic);
        let target = if is_open && *receiver != Ty::Unknown { Target::UnknownExtension } else { Target::Unknown };
        self.record_as(ident, target, kind, false, None);
        if *receiver == Ty::Dynamic { Ty::Dynamic } else { Ty::Unknown }
    }

    fn extension_property(
        &mut self,
        receiver: &Receiver,
        ty: &Ty,
        scopes: &[Vec<Method>],
        ident: Ident,
        kind: UseKind,
    ) -> Option<Value<'a>> {
        let arguments = [Argument { is_receiver: true, ..Value::of(ty.clone()).into() }];
        for members in scopes {
            let properties = members.iter().filter(|member| {
                self.model.member_kind(member.id) == MemberKind::Property && self.extends(member.id, receiver)
            });
            let callables: Vec<_> = properties.map(|member| self.callable(member.id, &member.owner, true)).collect();
            let outcome: Outcome = self.resolve_overloads(&callables, &arguments, &[]);
            if let Some(first) = outcome.best.first().and_then(|best| best.member) {
                self.choose_receiver(receiver, self.model.is_static(first));
                return Some(Value::of(self.finish_call(&outcome, ident, kind, arguments.to_vec())));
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
            Receiver::Either(..) => true,
            Receiver::Implied => false,
        }
    }
}
