//! Which variable a name stands for, and the record of its reads and writes.

use super::graph::{Access, Builder, StepId};
use super::region;
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers};
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};
use crate::model::{Owner, Symbol, Target, Ty, Use, UseKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    This,
    Declared(u32),
    /// `value` or `args`, which the language declares.
    Implied(Name),
}

#[derive(Clone)]
pub struct Touch {
    pub step: StepId,
    pub access: Access,
    pub at: u32,
    /// It stands in the region, or the region calls the local function that it stands in.
    pub is_inside: bool,
}

#[derive(Clone, Default)]
pub struct Variable {
    pub name: Name,
    pub ty: Ty,
    pub declared_at: Option<u32>,
    /// By a lambda, a local function or a query anywhere in the member.
    pub(super) is_captured: bool,
    /// It has a value before the member starts, though no parameter list here says so.
    pub(super) is_given: bool,
    /// Its value outlives the call: a `ref` or `out` parameter, or a primary constructor's.
    pub(super) is_shared: bool,
    pub(super) touches: Vec<Touch>,
}

impl<'t> Builder<'t> {
    pub fn declare_this(&mut self) {
        let model = self.body.model;
        if let Owner::Member(member) = self.body.unit.owner
            && !model.is_static(member)
            && model.member_decl(member).extension.is_none()
        {
            let ty = model.self_type(member.owner);
            let this = Variable { name: Name::new("this"), ty, is_given: true, ..Variable::default() };
            self.graph.variables.insert(Key::This, this);
        }
    }

    fn use_at(&self, name: Node) -> Option<&'t Use> {
        let (uses, at) = (&self.body.uses, name.span().start);
        let here = uses[uses.partition_point(|found| found.at < at)..].iter().take_while(|found| found.at == at);
        here.filter(|found| found.kind != UseKind::Implicit).min_by_key(|it| !matches!(it.target, Target::Local(_)))
    }

    /// The variable that an identifier declares or names.
    pub fn variable(&mut self, name: Node) -> Option<Key> {
        let found =
            self.use_at(name).filter(|found| name.kind() == NodeKind::Identifier && found.kind != UseKind::Type)?;
        let ty = found.ty.as_deref();
        let (key, declared_at) = match found.target {
            Target::Local(at) if self.local_functions.contains_key(&at) => return None,
            Target::Local(at) if found.kind == UseKind::Declaration && is_type_parameter(at, ty) => return None,
            Target::Local(at) => (Key::Declared(at), Some(at)),
            Target::Other if self.is_implied(name) => (Key::Implied(found.name), None),
            _ => return None,
        };
        let is_foreign = declared_at.is_some_and(|at| !region::holds(self.body.unit.span, at));
        let variable = self.graph.variables.entry(key).or_insert_with(|| Variable {
            name: found.name,
            declared_at,
            is_given: is_foreign || declared_at.is_none(),
            is_shared: is_foreign,
            ..Variable::default()
        });
        if variable.ty == Ty::Unknown {
            variable.ty = ty.cloned().unwrap_or_default();
        }
        Some(key)
    }

    fn is_implied(&self, name: Node) -> bool {
        name.role() != Role::Name
            && match name.text() {
                "value" => name.ancestors().any(|outer| outer.kind() == NodeKind::Accessor),
                "args" => self.body.unit.owner == Owner::Statements,
                _ => false,
            }
    }

    pub fn is_declaration(&self, name: Node) -> bool {
        name.kind() == NodeKind::Identifier && self.use_at(name).is_some_and(|it| it.kind == UseKind::Declaration)
    }

    /// The local function that a name stands for, other than at its declaration.
    pub fn local_function(&self, name: Node) -> Option<Node<'t>> {
        let is_name = matches!(name.kind(), NodeKind::Identifier | NodeKind::GenericName);
        self.local_functions.get(&self.body.local(name).filter(|_| is_name)?).copied()
    }

    /// Whether a simple name is short for `this.name`.
    pub fn implies_this(&self, name: Node) -> bool {
        let is_initialized = |outer: Node| {
            let is_target = outer.kind() == NodeKind::Assignment && name.role() == Role::Left;
            let list = outer.parent().filter(|list| is_target && list.kind() == NodeKind::Initializer);
            let is_with =
                outer.kind() == NodeKind::Other && outer.has_token("=") && outer.children().next() == Some(name);
            list.is_some() || is_with
        };
        let Some(Target::Symbol(Symbol::Member(member))) = self.use_at(name).map(|found| found.target) else {
            return false;
        };
        let model = self.body.model;
        name.role() != Role::Name
            && !name.parent().is_some_and(is_initialized)
            && !model.is_static(member)
            && !matches!(model.member_kind(member), MemberKind::Constructor | MemberKind::EnumMember)
    }

    /// The struct variable that `access`, a chain of its fields, is a part of.
    pub fn struct_holding(&mut self, mut access: Node<'t>) -> Option<(Key, Node<'t>)> {
        let model = self.body.model;
        while access.kind() == NodeKind::Member {
            let is_field = self.body.member(access).is_some_and(|member| {
                model.member_kind(member) == MemberKind::Field && model.index.ty(member.owner).kind.is_value_type()
            });
            access = access.child(Role::Subject)?;
            (is_field || matches!(self.body.type_of(access), Ty::Tuple(..))).then_some(())?;
        }
        Some((self.variable(access)?, access))
    }

    /// Whether a call gets its receiver by reference and is free to change it.
    pub fn may_change_receiver(&self, call: Node) -> bool {
        let model = self.body.model;
        self.body.member(call).is_some_and(|member| {
            let owner = model.type_decl(member.owner);
            owner.kind.is_value_type()
                && !owner.modifiers.flags.contains(Modifiers::READONLY)
                && !model.member_decl(member).is(Modifiers::READONLY | Modifiers::STATIC)
                && model.primitive_of(&Ty::plain(member.owner)).is_none()
                && owner.name != "Nullable"
        })
    }

    pub fn touch(&mut self, key: Key, access: Access, at: u32) {
        let step = self.advance();
        let is_inside = self.is_called_from_inside || region::holds(self.region, at);
        let Some((index, _, variable)) = self.graph.variables.get_full_mut(&key) else { return };
        variable.touches.push(Touch { step, access, at, is_inside });
        let is_own = |closure| variable.declared_at.is_some_and(|at| region::holds(closure, at));
        variable.is_captured |= self.closure.is_some_and(|closure| !is_own(closure));
        self.graph.steps[step].assigns = (access == Access::Write).then_some(index);
        // Whatever comes next may throw, so the handler may see this value.
        if let Some(handler) = self.handler.filter(|_| access != Access::Read) {
            self.link(step, handler);
        }
    }

    pub fn touch_name(&mut self, name: Node, access: Access) {
        if let Some(key) = self.variable(name) {
            self.touch(key, access, name.span().start);
        }
    }

    pub fn parameter(&mut self, parameter: Node<'t>) {
        let Some(name) = parameter.child(Role::Name) else { return };
        let Some(key) = self.variable(name) else { return };
        let is_out = parameter.has_token("out");
        self.graph.variables[&key].is_shared = is_out || parameter.has_token("ref");
        if !is_out {
            self.touch(key, Access::Write, name.span().start);
        }
    }
}

fn is_type_parameter(at: u32, ty: Option<&Ty>) -> bool {
    ty.is_none_or(|ty| matches!(ty, Ty::LocalParameter(declared, _) if *declared == at))
}
