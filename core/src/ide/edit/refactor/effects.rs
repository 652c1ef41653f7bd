//! What running an expression reads and changes, which says whether it may run earlier, later or more often.
//!
//! Getters, operators, conversions and `ToString` are taken to read and to have no side effects, clocks excepted. Any other
//! member is taken to have some, unless it is one of the class library's on numbers and strings. Exceptions are not counted.

use super::site::Site;
use crate::decl::{MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::syntax::ast;
use crate::lang::csharp::{is_initialized_member, syntax};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, ConversionKind, MemberId, Target, Ty, UseKind};

/// Properties of the class library that give another value each time, by their types.
const CLOCKS: [(&str, &[&str]); 4] = [
    ("DateTime", &["Now", "UtcNow", "Today"]),
    ("DateTimeOffset", &["Now", "UtcNow"]),
    ("Environment", &["TickCount", "TickCount64"]),
    ("Stopwatch", &["Elapsed", "ElapsedMilliseconds", "ElapsedTicks"]),
];

#[derive(Clone, Default)]
pub struct Effects {
    /// Locals, by where they are declared.
    pub reads: Vec<u32>,
    pub writes: Vec<u32>,
    /// It reads a field, a property or an element, which any call may change.
    pub reads_state: bool,
    /// It may change such state, or do anything else.
    pub acts: bool,
    /// It makes an object, so that to run it twice makes two.
    pub creates: bool,
}

impl Effects {
    pub fn add(&mut self, other: Effects) {
        self.reads.extend(other.reads);
        self.writes.extend(other.writes);
        self.reads_state |= other.reads_state;
        self.acts |= other.acts;
        self.creates |= other.creates;
    }

    /// Whether the order of the two could matter.
    pub fn conflicts_with(&self, other: &Effects) -> bool {
        let disturbs = |a: &Effects, b: &Effects| {
            a.acts && (b.acts || b.reads_state)
                || a.writes.iter().any(|it| b.reads.contains(it) || b.writes.contains(it))
        };
        disturbs(self, other) || disturbs(other, self)
    }

    /// For another member, whose locals may have the same places by chance.
    pub fn without_locals(self) -> Effects {
        Effects { reads: Vec::new(), writes: Vec::new(), ..self }
    }

    /// Whether it may be left out.
    pub fn is_pure(&self) -> bool {
        !self.acts && self.writes.is_empty()
    }

    /// Whether it may also run twice.
    pub fn is_repeatable(&self) -> bool {
        self.is_pure() && !self.creates
    }
}

pub fn is_closure(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Lambda | NodeKind::LocalFunction | NodeKind::Query)
}

pub fn is_loop(node: Node) -> bool {
    matches!(node.kind(), NodeKind::For | NodeKind::ForEach | NodeKind::While | NodeKind::Do)
}

/// Whether it is assigned, counted up or down, or passed by reference.
pub fn is_written(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.kind() {
        NodeKind::Assignment => node.role() == Role::Left,
        NodeKind::Prefix | NodeKind::Postfix => matches!(parent.operator(), "++" | "--" | "&"),
        NodeKind::Parenthesized => is_written(parent),
        NodeKind::Ref => parent.has_token("ref"),
        NodeKind::Argument if node.role() != Role::Name => {
            let is_deconstructed =
                parent.parent().is_some_and(|list| list.kind() == NodeKind::Tuple && is_written(list));
            parent.has_token("ref") || parent.has_token("out") || is_deconstructed
        }
        _ => false,
    }
}

/// Whether `outer` may run its child `inner` never, later or more than once.
pub fn is_conditional_in(body: &BoundBody, outer: Node, inner: Node) -> bool {
    use NodeKind::*;
    match outer.kind() {
        // A release build leaves out `Debug.Assert(...)` with its arguments.
        Call => body.member(outer).is_some_and(|id| body.model.member_decl(id).attribute("Conditional").is_some()),
        Binary => matches!(outer.operator(), "&&" | "||" | "??") && inner.role() == Role::Right,
        Assignment => outer.operator() == "??=" && inner.role() == Role::Right,
        Conditional | If | IfNotNull | SwitchExpression | Switch | ForEach => {
            let first = if outer.kind() == ForEach { outer.part(Role::Right) } else { outer.first() };
            inner != first
        }
        For => inner.role() != Role::Initializer,
        While | Do | Catch | Finally | Lambda | LocalFunction | Query => true,
        // What is thrown or locked within these fares differently.
        Try | ModifiedBlock => true,
        Lock | Using | Fixed => inner.is_statement(),
        _ => false,
    }
}

impl Site<'_> {
    pub fn effects_of(&self, node: Node) -> Effects {
        let mut effects = Effects::default();
        let mut skipped_until = 0;
        let mut deferred_until = 0;
        for part in node.descendants() {
            if part.start() < skipped_until {
                continue;
            }
            if self.body.constant(part).is_some() && part.kind() != NodeKind::Argument {
                skipped_until = part.span().end;
            } else if part.start() < deferred_until {
                // A lambda only holds on to its variables.
                effects.reads.extend(self.variable(part));
            } else if is_closure(part) {
                effects.creates = true;
                deferred_until = part.span().end;
                // A query works out its first source at once.
                if part.kind() == NodeKind::Query {
                    effects.add(self.effects_of(part.first().last()));
                }
            } else {
                self.add_own_effects(part, &mut effects);
            }
        }
        effects
    }

    fn variable(&self, node: Node) -> Option<u32> {
        if node.kind() == NodeKind::Identifier { self.body.local(node) } else { None }
    }

    /// Those of the node itself, once its operands have run.
    pub fn add_own_effects(&self, node: Node, effects: &mut Effects) {
        use NodeKind::*;
        match node.kind() {
            Identifier if let Some(local) = self.variable(node) => {
                let is_declared = self.body.uses_of(node).any(|found| found.kind == UseKind::Declaration);
                let is_changed = is_declared || is_written(node) || self.may_change_struct(node);
                effects.reads.push(local);
                if is_changed {
                    effects.writes.push(local);
                }
                if !is_declared && self.is_shared(local) {
                    effects.reads_state = true;
                    effects.acts |= is_changed;
                }
            }
            Identifier if self.is_type(node) || is_initialized_member(node) && !is_in_pattern(node) => {}
            Identifier => {
                effects.reads_state |= !self.is_stable(node);
                effects.acts |= self.body.member(node).is_some_and(|member| self.is_clock(member));
            }
            Element => {
                let subject = self.body.type_of(node.part(Role::Subject));
                effects.reads_state |= !self.is_text(&subject);
                // `items[1..]` makes an array.
                effects.creates |= matches!(subject, Ty::Array(..)) && self.body.type_of(node) == subject;
            }
            Prefix if node.operator() == "*" => effects.reads_state = true,
            Binary | Prefix | Postfix | Assignment if let Some(operator) = self.body.member(node) => {
                self.add_effects_of_operator(operator, effects);
            }
            // Text is made with `ToString`.
            Binary | Assignment if node.operator().starts_with('+') && self.is_text(&self.body.type_of(node)) => {
                effects.reads_state |= node.children().any(|operand| self.has_state(operand));
            }
            Interpolated => effects.reads_state |= ast::arguments(node).any(|hole| self.has_state(hole.value)),
            PositionalClause | ListPattern | Spread => effects.reads_state = true,
            Call => effects.acts |= !self.body.member(node).is_some_and(|method| self.is_pure_method(method)),
            New => {
                let is_value = self.types().is_value_type(&self.body.type_of(node));
                let has_arguments = ast::arguments(node).next().is_some();
                // With nothing to store, a struct's own constructor has to get its values from somewhere.
                let is_written = |id| self.model.role(id).is_none() && self.model.member_place(id).is_some();
                effects.acts |= !is_value || !has_arguments && self.body.member(node).is_some_and(is_written);
                effects.reads_state |= is_value && has_arguments;
            }
            With => {
                effects.creates = true;
                effects.reads_state |= self.has_state(node.first());
            }
            NewArray | Collection | Anonymous | StackAlloc | Initializer => effects.creates = true,
            Await | Throw | Yield | ForEach | Using | Lock => effects.acts = true,
            _ => {}
        }
        match self.body.conversion(node).map(|conversion| conversion.kind) {
            Some(ConversionKind::UserDefined(operator)) => self.add_effects_of_operator(operator, effects),
            // Each box is changed on its own.
            Some(ConversionKind::Boxing) => effects.creates |= self.is_boxed_to_change(node),
            _ => {}
        }
        let is_state = matches!(node.kind(), Member | Element | Prefix)
            || node.kind() == Identifier && self.variable(node).is_none();
        if is_state && is_written(node) && node.text() != "_" && !is_initialized_member(node) {
            effects.acts = true;
        }
    }

    fn add_effects_of_operator(&self, operator: MemberId, effects: &mut Effects) {
        let signature = self.model.signature(operator);
        effects.reads_state |= signature.parameters.iter().any(|(_, ty)| self.is_object(ty));
        effects.creates |= self.is_object(&signature.ty);
    }

    /// Whether it may be an object that can change, as a number or a string cannot.
    fn is_object(&self, ty: &Ty) -> bool {
        !self.is_text(ty) && !self.types().is_value_type(ty)
    }

    fn has_state(&self, value: Node) -> bool {
        self.body.constant(value).is_none() && self.is_object(&self.body.type_of(value))
    }

    /// Whether a struct that can change is boxed as an interface, through whose methods it may.
    fn is_boxed_to_change(&self, value: Node) -> bool {
        let target = self.body.conversion(value).and_then(|conversion| self.types().kind_of(&conversion.to));
        target == Some(TypeKind::Interface) && self.is_mutable_struct(&self.body.type_of(value))
    }

    fn is_clock(&self, member: MemberId) -> bool {
        let owner = self.model.index.ty(member.owner);
        let name = self.model.member_name(member);
        owner.in_library.is_some() && CLOCKS.iter().any(|(ty, names)| owner.name == *ty && names.contains(&&*name))
    }

    /// Whether `ref local` or `&local` has given it another name.
    pub fn is_aliased(&self, local: u32) -> bool {
        let takes_reference = |node: &Node| match node.kind() {
            NodeKind::Ref => node.has_token("ref"),
            NodeKind::Prefix => node.operator() == "&",
            _ => false,
        };
        self.names_of(local).into_iter().filter_map(Node::parent).any(|parent| takes_reference(&parent))
    }

    /// Whether it can change without being named: a `ref`, what one refers to, or a variable that a lambda writes.
    fn is_shared(&self, local: u32) -> bool {
        let Some(parent) = self.name_at(local).and_then(Node::parent) else {
            // It is a primary constructor's, and so a field.
            return true;
        };
        let is_reference = match parent.kind() {
            NodeKind::Parameter => syntax::parameter(parent).passing != Passing::Value,
            NodeKind::Declarator => parent.parent().is_some_and(|it| it.part(Role::Type).has_token("ref")),
            _ => false,
        };
        let is_in_other_function = |name: Node| name.ancestors().any(|it| is_closure(it) && !it.span().holds(local));
        let is_write = |name: Node| self.body.uses_of(name).any(|found| found.kind == UseKind::Write);
        is_reference
            || self.is_aliased(local)
            || self.names_of(local).into_iter().any(|name| is_write(name) && is_in_other_function(name))
    }

    /// Whether it is a struct of which a field is assigned, or a method called that is free to change it.
    pub fn may_change_struct(&self, node: Node) -> bool {
        let Some(access) = node.parent().filter(|_| node.role() == Role::Subject) else { return false };
        let member = self.body.member(access);
        let is_callee = access.role() == Role::Callee;
        if (is_callee || is_written(access)) && member.is_some_and(|member| self.body.lends_receiver(node, member)) {
            return !self.is_type(node);
        }
        let is_called = is_callee && member.is_some_and(|it| !self.model.member_decl(it).is(Modifiers::READONLY));
        self.is_mutable_struct(&self.body.type_of(node))
            && (is_called || is_written(access) || self.may_change_struct(access))
    }

    fn is_mutable_struct(&self, ty: &Ty) -> bool {
        let Some(id) = ty.id() else { return matches!(ty, Ty::Tuple(..)) };
        let entry = self.model.index.ty(id);
        matches!(entry.kind, TypeKind::Struct | TypeKind::RecordStruct)
            && !entry.modifiers.contains(Modifiers::READONLY)
            && self.model.primitive_of(ty).is_none()
            && entry.name != "Nullable"
    }

    /// Whether the member that a name stands for has the same value whenever it is read.
    fn is_stable(&self, name: Node) -> bool {
        let Some(member) = self.body.member(name) else {
            // The name of an argument or of a tuple's element has no value of its own.
            return self.body.uses_of(name).all(|found| matches!(found.target, Target::Other | Target::Parameter(..)));
        };
        let own = self.body.own_member().map(|own| self.model.member_kind(own));
        let owner = self.model.index.ty(member.owner);
        match self.model.member_kind(member) {
            MemberKind::Field => {
                self.model.member_decl(member).is(Modifiers::READONLY) && own != Some(MemberKind::Constructor)
            }
            MemberKind::Property => {
                let is_fixed = matches!(owner.name.as_str(), "String" | "Array" | "Nullable" | "Span" | "ReadOnlySpan");
                is_fixed && owner.namespace == "System"
            }
            MemberKind::Event => false,
            _ => true,
        }
    }

    fn is_text(&self, ty: &Ty) -> bool {
        self.model.primitive_of(ty) == Some(Primitive::String)
    }

    fn is_pure_method(&self, method: MemberId) -> bool {
        let model = self.model;
        let owner = model.index.ty(method.owner);
        let is_plain = |ty: &Ty| {
            let is_enum = ty.id().is_some_and(|id| model.index.ty(id).kind == TypeKind::Enum);
            is_enum || model.primitive_of(ty).is_some_and(|it| it != Primitive::Object)
        };
        let is_of_values = is_plain(&Ty::plain(method.owner)) || owner.namespace == "System" && owner.name == "Math";
        let signature = model.signature(method);
        let takes_values = signature.parameters.iter().all(|(passing, ty)| *passing == Passing::Value && is_plain(ty));
        is_of_values && takes_values && is_plain(&signature.ty)
    }

    /// Of all that runs before `node`, within `outer`.
    pub fn effects_before(&self, node: Node, outer: Node) -> Effects {
        let mut effects = Effects::default();
        let mut inner = node;
        while inner != outer
            && let Some(parent) = inner.parent()
        {
            for earlier in parent.children().take_while(|&it| it != inner) {
                let is_target = parent.kind() == NodeKind::Assignment && parent.operator() == "=";
                let is_declared = parent.kind() == NodeKind::Declarator || parent.kind() == NodeKind::ForEach;
                if is_target {
                    // The target is written afterwards. Only what leads to it runs first.
                    for part in earlier.children().filter(|part| part.role() != Role::Name) {
                        effects.add(self.effects_of(part));
                    }
                } else if !is_declared {
                    effects.add(self.effects_of(earlier));
                }
            }
            inner = parent;
        }
        effects
    }
}

/// As the `Length` of `text is { Length: 0 }`, which is read, and not set.
fn is_in_pattern(name: Node) -> bool {
    name.ancestors().find(|outer| outer.kind() != NodeKind::Member).is_some_and(|it| it.kind() == NodeKind::Subpattern)
}

/// The `checked` or `unchecked` around a node.
pub fn overflow_context(node: Node) -> Option<&'static str> {
    node.ancestors().find_map(|outer| ["checked", "unchecked"].into_iter().find(|&word| outer.has_token(word)))
}

/// Whether it could overflow, and so depends on that context.
pub fn has_arithmetic(node: Node) -> bool {
    let is_arithmetic = |operator: &str| operator.starts_with(['+', '-', '*']);
    node.descendants().any(|part| part.kind() == NodeKind::Cast || is_arithmetic(part.operator()))
}
