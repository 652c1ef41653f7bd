//! The dispatch over expressions (C# specification 12), and those that need no file of their own.

use super::Binder;
use super::names::Bound;
use super::scopes::LocalKind;
use super::type_facts::Fit;
use super::value::{Form, Value};
use crate::base::{Name, interrupt};
use crate::decl::Primitive;
use crate::lang::csharp::syntax::ast::{self, Designation, Ident};
use crate::lang::csharp::syntax::{self, type_ref};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundExpression, Constant, Detail, Known, Meaning, Ty, UseKind};

impl<'a> Binder<'a> {
    /// The value may still wait for its target; the caller must settle it.
    pub(super) fn bind(&mut self, node: Node<'a>) -> Value<'a> {
        self.bind_as(node, UseKind::Read)
    }

    /// `kind` is what the expression's last name is used for.
    pub(super) fn bind_as(&mut self, node: Node<'a>, kind: UseKind) -> Value<'a> {
        match self.bind_any(node, kind) {
            Bound::Value(value) => value,
            Bound::Meaning(meaning) => {
                if self.is_checking() {
                    self.diagnose_no_value(node, &meaning);
                }
                Value { node: Some(node), ..Value::default() }
            }
        }
    }

    /// An expression, a type or a namespace.
    pub(super) fn bind_any(&mut self, node: Node<'a>, kind: UseKind) -> Bound<'a> {
        use NodeKind::*;
        interrupt::check();
        self.fuel = self.fuel.saturating_sub(1);
        let bound = match node.kind() {
            Identifier | GenericName | Discard => self.simple_name(node, kind),
            Member | MemberBinding => self.member_access(node, kind),
            Call => Bound::Value(self.call(node)),
            PredefinedType | AliasQualified | ArrayType | NullableType | TupleType | PointerType
            | FunctionPointerType => Bound::Meaning(self.model.meaning(self.scope, &type_ref(node), self)),
            Checked => {
                let is_checked = node.has_token("checked");
                return Bound::Value(self.with_checking(is_checked, |this| this.bind_as(node.first(), kind)));
            }
            _ if node.is_wrapper() => return Bound::Value(self.bind_as(node.first(), kind)),
            _ => Bound::Value(self.other(node, kind)),
        };
        match bound {
            Bound::Value(value) => Bound::Value(self.placed(node, value)),
            Bound::Meaning(meaning) => {
                if let Meaning::Type(ty) = &meaning {
                    self.record_type(node, ty);
                }
                Bound::Meaning(meaning)
            }
        }
    }

    /// Ties a value to its node. One that waits for its target is recorded when it is settled.
    fn placed(&mut self, node: Node<'a>, mut value: Value<'a>) -> Value<'a> {
        value.node = Some(node);
        if !value.waits_for_target() {
            self.record_value(&value, &value.ty);
        }
        value
    }

    pub(super) fn record_value(&mut self, value: &Value, ty: &Ty) {
        let Some(node) = value.node else { return };
        if self.detail == Detail::Everything || value.constant.is_some() {
            let expression = BoundExpression { node: node.id(), ty: ty.clone(), constant: value.constant.clone() };
            self.found.expressions.push(expression);
        }
    }

    /// Kept out of [`Binder::bind_any`], whose frame a long chain of calls stacks hundreds of times.
    #[inline(never)]
    fn other(&mut self, node: Node<'a>, kind: UseKind) -> Value<'a> {
        use NodeKind::*;
        match node.kind() {
            Literal | String => self.literal(node),
            Interpolated => self.interpolated(node),
            Island => self.islands.map(|islands| islands.bind(self, node)).unwrap_or_default(),
            Lambda => self.lambda(node),
            New => self.new_object(node),
            Prefix | Postfix => self.unary_expression(node),
            Binary => self.binary_chain(node),
            Conditional => self.conditional(node),
            SwitchExpression => self.switch_expression(node),
            Cast => self.cast(node),
            Collection => self.collection(node),
            Tuple => self.tuple(node),
            Declaration => self.out_variable(node),
            Throw => {
                if let Some(thrown) = node.children().next() {
                    self.assign(thrown, &self.model.system_type("Exception", &[]));
                }
                Value::typeless(Form::Anything)
            }
            Default => match node.child(Role::Type) {
                Some(written) => {
                    let ty = self.resolve(written);
                    Value { constant: self.default_constant(&ty), ..Value::of(ty) }
                }
                None => Value::typeless(Form::Anything),
            },
            SizeOf => {
                let ty = self.resolve(node.part(Role::Type));
                Value { constant: self.size_constant(&ty), ..Value::of(self.model.primitive(Primitive::Int32)) }
            }
            _ => Value::of(self.plain(node, kind)),
        }
    }

    /// Expressions that always have a type, and are never constant.
    fn plain(&mut self, node: Node<'a>, kind: UseKind) -> Ty {
        use NodeKind::*;
        let model = self.model;
        match node.kind() {
            This => self.scope.ty.map(|id| model.self_type(id)).unwrap_or_default(),
            Base => self.base_type(),
            IfNotNull => {
                let receiver = self.type_of(node.part(Role::Condition));
                self.not_null.push(self.underlying(&receiver).clone());
                let rest = self.bind_as(node.last(), kind);
                self.not_null.pop();
                let ty = self.settle(rest, None);
                // In `a?.b = c`, it is the assignment that may give null.
                if kind == UseKind::Write { ty } else { self.lifted(ty) }
            }
            Element => {
                let receiver = match node.child(Role::Subject) {
                    Some(receiver) => self.type_of(receiver),
                    None => self.conditional_receiver(),
                };
                let arguments = self.arguments(node);
                self.index(&receiver, arguments, node.child(Role::Arguments).unwrap_or(node).start())
            }
            Assignment if node.part(Role::Left).kind() == IfNotNull => {
                let ty = self.assignment(node);
                self.lifted(ty)
            }
            Assignment => self.assignment(node),
            As => {
                let operand = self.bind(node.part(Role::Left));
                let ty = self.resolve(node.part(Role::Right));
                self.settle(operand, Some(&ty));
                ty
            }
            Is => {
                let input = self.type_of(node.first());
                self.pattern(node.child(Role::Pattern).unwrap_or(node.part(Role::Right)), &input);
                model.primitive(Primitive::Boolean)
            }
            NewArray | StackAlloc => self.new_array(node),
            Anonymous => {
                let members = ast::anonymous_members(node);
                let types = Vec::from_iter(members.iter().map(|member| self.type_of(member.value)));
                Ty::Anonymous(types.into(), members.iter().map(|member| member.name).collect()).within_size_limit()
            }
            Await => {
                let task = self.type_of(node.first());
                self.awaited(&task, node.start())
            }
            TypeOf => {
                self.resolve(node.part(Role::Type));
                model.known(Known::Type, &[])
            }
            Range => {
                for bound in node.children() {
                    self.assign(bound, &self.model.known_for(self.assembly(), Known::Index));
                }
                self.model.known_for(self.assembly(), Known::Range)
            }
            With => {
                let ty = self.type_of(node.first());
                for member in node.children_of_kind(WithMember) {
                    self.initialize_member(&ty, Ident::of(member.first()), member.last());
                }
                ty
            }
            Query => self.query(node),
            TypedReference => {
                self.type_of(node.first());
                match node.child(Role::Type) {
                    Some(written) => self.resolve(written),
                    None if node.has_token("__reftype") => model.known(Known::Type, &[]),
                    None => model.system_type("TypedReference", &[]),
                }
            }
            Initializer => self.assign(node, &Ty::Unknown).ty,
            _ => Ty::Unknown,
        }
    }

    /// What stands before the `?` of the innermost `?.` or `?[`.
    pub(super) fn conditional_receiver(&self) -> Ty {
        self.not_null.last().cloned().unwrap_or_default()
    }

    /// A base that is missing hides what lies above it.
    pub fn base_type(&self) -> Ty {
        let Some(id) = self.scope.ty else { return Ty::Unknown };
        let bases = self.model.bases(id);
        let missing = if self.model.index.ty(id).kind.is_class() { bases.missing.first() } else { None };
        bases.class.as_ref().or(missing).or(self.ancestry(id).classes.first()).cloned().unwrap_or_default()
    }

    fn literal(&self, node: Node) -> Value<'a> {
        let model = self.model;
        match syntax::Literal::of(node.text()) {
            Some(syntax::Literal::Typed(primitive, constant)) => Value::constant(model.primitive(primitive), constant),
            Some(syntax::Literal::Null) => Value { constant: Some(Constant::Null), ..Value::typeless(Form::Null) },
            Some(syntax::Literal::Utf8) => {
                Value::of(model.known(Known::ReadOnlySpan, &[model.primitive(Primitive::Byte)]))
            }
            None => Value::default(),
        }
    }

    fn unary_expression(&mut self, node: Node<'a>) -> Value<'a> {
        let operator = node.operator_token().map_or(Ident::NONE, Ident::of);
        let is_increment = matches!(operator.name.as_str(), "++" | "--");
        let operand = self.bind_as(node.first(), if is_increment { UseKind::Write } else { UseKind::Read });
        self.unary(operator, operand)
    }

    /// `a + b + c` can be thousands long, so it is bound from the left without recursion.
    fn binary_chain(&mut self, node: Node<'a>) -> Value<'a> {
        let links = node.chain(Role::Left);
        let mut left = self.bind(links[links.len() - 1].part(Role::Left));
        for &link in links.iter().rev() {
            let right = self.bind(link.part(Role::Right));
            left = self.binary(Ident::of(link.part(Role::Operator)), left, right);
            if link != node {
                left = self.placed(link, left);
            }
        }
        left
    }

    fn conditional(&mut self, node: Node<'a>) -> Value<'a> {
        let condition = self.condition(node.part(Role::Condition));
        let arms = [self.bind(node.part(Role::Consequence)), self.bind(node.part(Role::Alternative))];
        let value = self.branches(arms.to_vec());
        Value { constant: self.conditional_constant(condition, &arms, &value.ty), ..value }
    }

    fn switch_expression(&mut self, node: Node<'a>) -> Value<'a> {
        let input = self.type_of(node.first());
        let mut results = Vec::new();
        for arm in node.children_of_kind(NodeKind::SwitchArm) {
            self.scoped(|this| {
                this.label(arm, &input);
                results.push(this.bind(arm.last()));
            });
        }
        self.branches(results)
    }

    /// The arms have a type of their own only if each converts to their best common one.
    fn branches(&mut self, arms: Vec<Value<'a>>) -> Value<'a> {
        let mut common = self.common_type(&arms);
        if common.is_none() {
            // A constant may convert where its type does not, as in `flag ? 1u : 0`.
            let types = arms.iter().filter(|arm| arm.has_type()).map(|arm| &arm.ty).take(2);
            let mut fitting = Vec::from_iter(types.filter(|ty| arms.iter().all(|arm| self.fits(arm, ty) == Fit::Yes)));
            fitting.dedup();
            if let [only] = fitting[..] {
                common = Some(only.clone());
            }
        }
        if common.as_ref().is_some_and(|common| arms.iter().any(|arm| self.fits(arm, common) == Fit::No)) {
            common = None;
        }
        if common == Some(Ty::Unknown) && arms.iter().all(Value::has_type) {
            for arm in arms {
                self.settle(arm, None);
            }
            return Value::default();
        }
        Value { ty: common.unwrap_or_default(), ..Value::typeless(Form::Branches(arms.into())) }
    }

    fn cast(&mut self, node: Node<'a>) -> Value<'a> {
        let ty = self.resolve(node.part(Role::Type));
        let operand = self.bind(node.part(Role::Value));
        let constant = self.converted_constant(&operand, &ty);
        if self.is_checking() {
            self.diagnose_cast(&operand, &ty, node.start());
        }
        self.cast_to(operand, &ty, node.start());
        Value { constant, ..Value::of(ty) }
    }

    fn tuple(&mut self, node: Node<'a>) -> Value<'a> {
        let mut names = Vec::new();
        let mut values = Vec::new();
        for element in ast::arguments(node) {
            names.push(element.name.or(Ident::last_of(element.value)).map_or(Name::EMPTY, |ident| ident.name));
            values.push(self.bind(element.value));
        }
        // A name is not inferred if another element has it too.
        let candidates = names.clone();
        for (name, element) in names.iter_mut().zip(ast::arguments(node)) {
            if element.name.is_none() && candidates.iter().filter(|other| **other == *name).count() > 1 {
                *name = Name::EMPTY;
            }
        }
        let mut ty = Ty::Unknown;
        if values.iter().all(Value::has_type) {
            ty = Ty::tuple(values.iter().map(|value| value.ty.clone()).zip(names.iter().copied())).within_size_limit();
        }
        Value { ty, ..Value::typeless(Form::Tuple(values.into(), names.into())) }
    }

    fn out_variable(&mut self, node: Node<'a>) -> Value<'a> {
        let declared = self.declared_type(node.part(Role::Type));
        match (declared, Designation::of(node.last())) {
            (None, Designation::Discard) => Value::typeless(Form::Inferred(None)),
            (None, Designation::Variable(ident)) => {
                Value::typeless(Form::Inferred(Some(self.introduce(ident, Ty::Unknown, LocalKind::Variable))))
            }
            (declared, _) => {
                let ty = declared.unwrap_or_default();
                self.designate(node.last(), &ty);
                Value::of(ty)
            }
        }
    }

    fn assignment(&mut self, node: Node<'a>) -> Ty {
        let target = node.part(Role::Left);
        let value = node.part(Role::Right);
        let operator = node.part(Role::Operator);
        if matches!(target.kind(), NodeKind::Tuple | NodeKind::Declaration) {
            let value = self.bind(value);
            return self.deconstruct_into(target, value, operator.start());
        }
        let target = self.bind_as(target, UseKind::Write);
        let is_discard = matches!(target.form, Form::Inferred(None));
        if is_discard {
            return self.type_of(value);
        }
        let ty = self.settle(target, None);
        match operator.name().trim_end_matches('=') {
            "" => {
                self.assign(value, &ty);
                ty
            }
            "??" => {
                let value = self.bind(value);
                self.coalesce(Value::of(ty), value, node.start())
            }
            name => {
                let value = self.bind(value);
                self.compound(Ident::new(name, operator.start()), &ty, value);
                ty
            }
        }
    }
}
