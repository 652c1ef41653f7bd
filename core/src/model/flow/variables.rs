//! Which variable a name stands for, and the record of its reads and writes.

use super::builder::Builder;
use super::{Effect, StepId};
use crate::base::{Name, Span};
use crate::decl::{MemberKind, Modifiers, Passing, TypeKind};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, MemberId, Owner, Target, Ty, Use, UseKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VariableKey {
    This,
    Declared(u32),
    /// `value` or `args`, which the language declares.
    Implied(Name),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Of a part of a struct, which keeps the rest of its value.
    PartialWrite,
}

#[derive(Clone)]
pub struct Touch {
    pub step: StepId,
    pub access: Access,
    pub at: u32,
    /// The index of the call that runs it, if it stands in a local function.
    pub call: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Variable {
    pub name: Name,
    pub ty: Ty,
    pub declared_at: Option<u32>,
    /// By a lambda, a local function or a query anywhere in the member.
    pub is_captured: bool,
    /// It has a value before the member starts, though no parameter list here says so.
    pub is_given: bool,
    /// Its value outlives the call: a `ref` or `out` parameter, or a primary constructor's.
    pub is_shared: bool,
    pub touches: Vec<Touch>,
}

fn declares(span: Span, at: Option<u32>) -> bool {
    at.is_some_and(|at| span.start <= at && at < span.end)
}

impl<'t> Builder<'t> {
    fn index_of(&mut self, key: VariableKey, new: impl FnOnce() -> Variable) -> usize {
        *self.variable_indices.entry(key).or_insert_with(|| {
            self.graph.variables.push(new());
            self.graph.variables.len() - 1
        })
    }

    pub fn declare_this(&mut self) {
        let model = self.body.model;
        if let Some(member) = self.body.own_member()
            && !model.is_static(member)
            && model.member_decl(member).extension.is_none()
        {
            let ty = model.self_type(member.owner);
            self.index_of(VariableKey::This, || Variable {
                name: Name::new("this"),
                ty,
                is_given: true,
                ..Variable::default()
            });
        }
    }

    /// A record's parameter is both a local and a property; the local comes first.
    fn use_of(&self, name: Node) -> Option<&'t Use> {
        let named = self.body.uses_at(name.start()).iter().filter(|found| found.kind != UseKind::Implicit);
        named.min_by_key(|found| !matches!(found.target, Target::Local(_)))
    }

    /// The index of the variable that an identifier declares or names.
    pub fn variable(&mut self, name: Node) -> Option<usize> {
        let found = self.use_of(name)?;
        if name.kind() != NodeKind::Identifier || found.kind == UseKind::Type {
            return None;
        }
        let is_type_parameter = name.parent().is_some_and(|parent| parent.kind() == NodeKind::TypeParameter);
        let (key, declared_at) = match found.target {
            Target::Local(at) if is_type_parameter || self.local_functions.contains_key(&at) => return None,
            Target::Local(at) => (VariableKey::Declared(at), Some(at)),
            Target::Other if self.is_implied(name) => (VariableKey::Implied(found.name), None),
            _ => return None,
        };
        let is_own = declares(self.body.tree.root().span(), declared_at);
        let index = self.index_of(key, || Variable {
            name: found.name,
            declared_at,
            is_given: !is_own,
            is_shared: !is_own && declared_at.is_some(),
            ..Variable::default()
        });
        let variable = &mut self.graph.variables[index];
        if let (Ty::Unknown, Some(ty)) = (&variable.ty, &found.ty) {
            variable.ty = Ty::clone(ty);
        }
        Some(index)
    }

    fn is_implied(&self, name: Node) -> bool {
        match name.text() {
            _ if name.role() == Role::Name => false,
            "value" => name.surroundings().any(|outer| outer.kind() == NodeKind::Accessor),
            "args" => self.body.owner == Owner::Statements,
            _ => false,
        }
    }

    pub fn is_declaration(&self, name: Node) -> bool {
        name.kind() == NodeKind::Identifier && self.use_of(name).is_some_and(|found| found.kind == UseKind::Declaration)
    }

    /// The local function that a name stands for.
    pub fn local_function(&self, name: Node) -> Option<Node<'t>> {
        if !matches!(name.kind(), NodeKind::Identifier | NodeKind::GenericName) {
            return None;
        }
        self.local_functions.get(&self.body.local(name)?).copied()
    }

    /// Whether a simple name is short for `this.name`.
    pub fn implies_this(&self, name: Node) -> bool {
        let model = self.body.model;
        let Some(member) = self.use_of(name).and_then(|found| found.target.member()) else { return false };
        name.role() != Role::Name
            && !is_initialized_member(name)
            && !model.is_static(member)
            && model.member_kind(member) != MemberKind::Constructor
    }

    /// The struct variable that `access`, a chain of its fields, is a part of; with its name.
    pub fn struct_holding(&mut self, mut access: Node<'t>) -> Option<(usize, Node<'t>)> {
        let model = self.body.model;
        while access.kind() == NodeKind::Member {
            let is_field = self.body.member(access).is_some_and(|member| {
                model.member_kind(member) == MemberKind::Field && model.index.ty(member.owner).kind.is_value_type()
            });
            access = access.part(Role::Subject);
            if !is_field && !matches!(self.body.type_of(access), Ty::Tuple(..)) {
                return None;
            }
        }
        Some((self.variable(access)?, access))
    }

    /// Whether a call gets its receiver by reference and is free to change it.
    pub fn may_change_receiver(&self, call: Node) -> bool {
        let Some(member) = self.body.member(call) else { return false };
        let receiver = call.part(Role::Callee).part(Role::Subject);
        self.may_change_own_struct(member) || self.body.lends_receiver(receiver, member)
    }

    /// Whether an assignment's target is a property or an element of a struct, as in `point.X = 1`.
    pub fn sets_in_place(&self, target: Node) -> bool {
        let (model, receiver) = (self.body.model, target.part(Role::Subject));
        match self.body.member(target) {
            Some(member) if model.member_kind(member) == MemberKind::Field => false,
            // A reference that it returns points elsewhere.
            Some(member) if model.member_decl(member).passing != Passing::Value => false,
            Some(member) => self.may_change_own_struct(member) || self.body.lends_receiver(receiver, member),
            // An inline array has no indexer.
            None => {
                let id = self.body.type_of(receiver).id();
                target.kind() == NodeKind::Element && id.is_some_and(|id| model.index.ty(id).kind.is_value_type())
            }
        }
    }

    fn may_change_own_struct(&self, member: MemberId) -> bool {
        let model = self.body.model;
        let owner = model.index.ty(member.owner);
        owner.kind.is_value_type()
            && !owner.modifiers.contains(Modifiers::READONLY)
            && !model.member_decl(member).is(Modifiers::READONLY | Modifiers::STATIC)
            && model.primitive_of(&Ty::plain(member.owner)).is_none()
            && owner.name != "Nullable"
    }

    pub fn touch(&mut self, index: usize, access: Access, at: u32) {
        self.at = self.after(self.at, if access == Access::Write { Effect::Assigns(index) } else { Effect::None });
        let variable = &mut self.graph.variables[index];
        variable.touches.push(Touch { step: self.at, access, at, call: self.call });
        variable.is_captured |= self.closure.is_some_and(|closure| !declares(closure, variable.declared_at));
        // Whatever comes next may throw, so the handler may see this value.
        if access != Access::Read
            && let Some(handler) = self.handler
        {
            self.link(self.at, handler);
        }
    }

    pub fn touch_name(&mut self, name: Node, access: Access) {
        if let Some(variable) = self.variable(name) {
            self.touch(variable, access, name.start());
        }
    }

    pub fn touch_this(&mut self, node: Node) {
        if let Some(&this) = self.variable_indices.get(&VariableKey::This) {
            self.touch(this, Access::Read, node.start());
        }
    }

    pub fn parameter(&mut self, parameter: Node<'t>) {
        let name = parameter.part(Role::Name);
        let Some(variable) = self.variable(name) else { return };
        let is_out = parameter.has_token("out");
        self.graph.variables[variable].is_shared = is_out || parameter.has_token("ref");
        if !is_out {
            self.touch(variable, Access::Write, name.start());
        }
    }
}

impl BoundBody<'_> {
    /// Whether a member that is not a struct's own can still change the variable that it is used on: an extension with
    /// `this ref`, or an interface's member on a type parameter, whose argument may be a struct.
    pub fn lends_receiver(&self, receiver: Node, member: MemberId) -> bool {
        let (model, decl) = (self.model, self.model.member_decl(member));
        let extended = match &decl.extension {
            Some(extension) => Some(&extension.receiver),
            None => decl.parameters.first().filter(|first| first.is_this),
        };
        if let Some(parameter) = extended {
            return parameter.passing == Passing::Ref;
        }
        let owner = model.index.ty(member.owner);
        let only_reads = owner.namespace == "System" && owner.name != "IDisposable"
            || matches!(decl.name.as_str(), "GetEnumerator" | "Compare" | "Equals" | "GetHashCode");
        if owner.kind != TypeKind::Interface || only_reads {
            return false;
        }
        let ty = self.type_of(receiver);
        if !ty.is_type_parameter() {
            return false;
        }
        let constraints = model.constraints(&ty);
        let is_class = |bound: &Ty| bound.id().is_some_and(|id| model.index.ty(id).kind.is_class());
        !constraints.is_class && !constraints.types.iter().any(is_class)
    }
}

/// The `P` of `new C { P = 1 }` and of `c with { P = 1 }`, which is a member of another object.
fn is_initialized_member(name: Node) -> bool {
    let Some(parent) = name.parent() else { return false };
    match parent.kind() {
        NodeKind::Assignment => {
            name.role() == Role::Left && parent.parent().is_some_and(|list| list.kind() == NodeKind::Initializer)
        }
        NodeKind::WithMember => parent.first() == name,
        _ => false,
    }
}
