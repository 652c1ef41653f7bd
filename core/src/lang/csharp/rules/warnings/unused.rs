//! Locals, labels and private fields that nothing uses.

use memchr::memmem;

use super::FieldUses;
use crate::base::{HashMap, interrupt};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{VariableKind, parent_kind, wrapped};
use crate::lang::csharp::rules::declarations::Declared;
use crate::model::tree::NodeKind::{
    Arrow, Assignment, AttributeList, CatchDeclaration, Declarator, ExpressionStatement, GenericName, Identifier,
    LocalFunction, Member, Postfix, Ref, Tuple, WithMember,
};
use crate::model::tree::{Node, Role};
use crate::model::{BoundBody, ConversionKind, Ty};

/// How a variable or a field is used.
#[derive(Default)]
pub struct Usage {
    is_read: bool,
    is_written: bool,
    /// Something other than a constant is stored in it, which may be meant to keep that alive.
    holds_computed: bool,
}

impl Usage {
    fn add(&mut self, other: &Usage) {
        self.is_read |= other.is_read;
        self.is_written |= other.is_written;
        self.holds_computed |= other.holds_computed;
    }
}

impl<'a> Rules<'a> {
    pub(super) fn unused_locals(&mut self) {
        if self.declared.is_empty() {
            return;
        }
        let mut usages: HashMap<u32, Usage> = HashMap::default();
        for name in self.body.tree.root().descendants().filter(|it| matches!(it.kind(), Identifier | GenericName)) {
            if let Some(at) = self.body.local(name) {
                note(self.body, name, usages.entry(at).or_default());
            }
        }
        let mut names = Vec::from_iter(self.declared.values().copied());
        names.sort_by_key(|name| name.start());
        for name in names {
            interrupt::check();
            let Some(usage) = usages.get(&name.start()).filter(|it| !it.is_read && !it.holds_computed) else {
                continue;
            };
            match (parent_kind(name), self.variable_kind(name)) {
                (LocalFunction, _) => self.warn(name, "CS8321", "the local function {} is never used"),
                (CatchDeclaration, _) | (Declarator, Some(VariableKind::Local)) if !usage.is_written => {
                    self.warn(name, "CS0168", "{} is declared but never used")
                }
                (Declarator, Some(VariableKind::Local | VariableKind::Constant)) => {
                    self.warn(name, "CS0219", "{} is assigned, but its value is never used")
                }
                _ => {}
            }
        }
    }

    pub(super) fn unused_field(&mut self, member: Declared<'a>, field_uses: &FieldUses) {
        let model = self.model;
        let is_plain = member.decl.kind == MemberKind::Field
            && !member.is(Modifiers::CONST | Modifiers::FIXED | Modifiers::REQUIRED)
            && model.member_access(member.id) == Access::Private;
        // A struct may be laid out for other code to fill, and an attribute may mean that a generator uses the field.
        if !is_plain
            || member.owner.kind.is_value_type()
            || member.owner.modifiers.contains(Modifiers::PARTIAL)
            || member.node.child_of_kind(AttributeList).is_some()
        {
            return;
        }
        let Some(part) = self.parts_around().last().filter(|it| {
            !it.extent.span.of(member.node.source()).starts_with('[')
                || !it.extent.span.of(member.node.source()).contains("StructLayout")
        }) else {
            return;
        };
        let mut usage = Usage::default();
        note(self.body, member.name, &mut usage);
        let (document, span, name) = (self.scope.document, part.extent.span, member.name.text());
        // Most fields are plainly both written and read, which spares binding their users once more.
        let spelled = field_uses.spelled(model, document, span, name);
        if spelled.before_equals > 0 && spelled.elsewhere > usize::from(!usage.is_written) {
            return;
        }
        let mentions = memmem::find_iter(span.of(member.node.source()).as_bytes(), name);
        let units =
            Vec::from_iter(mentions.filter_map(|at| self.bindings.unit_at(model, document, span.start + at as u32)));
        for unit in units.chunk_by(|a, b| a.span == b.span).map(|same| same[0]) {
            let in_unit = field_uses.in_unit(model, unit);
            if in_unit.may_miss_use_of(member.name) {
                return;
            }
            if let Some(there) = in_unit.usage_of(member.id, member.decl.name) {
                usage.add(there);
            }
        }
        let is_struct = self.types.is_value_type(&model.signature(member.id).ty)
            && self.types.constant_type(self.types.underlying(&model.signature(member.id).ty)).is_none();
        match usage {
            Usage { is_read: false, is_written: false, .. } => {
                self.warn(member.name, "CS0169", "the field {} is never used")
            }
            Usage { is_read: false, holds_computed: false, .. } => {
                self.warn(member.name, "CS0414", "the field {} is assigned, but its value is never used")
            }
            Usage { is_written: false, .. }
                if !is_struct && self.types.is_known_well(&model.signature(member.id).ty) =>
            {
                self.warn(member.name, "CS0649", "the field {} is never assigned")
            }
            _ => {}
        }
    }
}

pub fn note(body: &BoundBody, name: Node, usage: &mut Usage) {
    let whole = wrapped(name.parent().filter(|it| it.kind() == Member && name.role() == Role::Name).unwrap_or(name));
    let Some(parent) = whole.parent() else { return };
    let value = match parent.kind() {
        Declarator | LocalFunction | CatchDeclaration if whole.role() == Role::Name => {
            parent.initial_value().filter(|_| parent.kind() == Declarator)
        }
        Assignment
            if whole.role() == Role::Left
                && parent.operator() == "="
                && matches!(parent_kind(parent), ExpressionStatement | Arrow) =>
        {
            parent.child(Role::Right)
        }
        _ => {
            usage.is_read = true;
            let is_changed = whole.role() == Role::Left && parent.kind() == Assignment
                || matches!(parent.operator(), "++" | "--" | "&");
            usage.is_written |= is_changed
                || parent.has_token("ref")
                || parent.has_token("out")
                || parent_kind(parent) == Tuple
                || parent.kind() == WithMember
                || whole.kind() == Ref;
            return;
        }
    };
    let Some(value) = value else { return };
    let is_converted = body.conversion(value).is_some_and(|it| {
        !matches!(
            it.kind,
            ConversionKind::Identity | ConversionKind::Numeric | ConversionKind::Nullable | ConversionKind::TargetTyped
        )
    });
    usage.is_written = true;
    usage.holds_computed |= body.constant(value).is_none()
        || is_converted
        || value.kind() == Postfix
        || body.conversion(value).is_some_and(|it| matches!(it.to, Ty::Pointer(_)));
}
