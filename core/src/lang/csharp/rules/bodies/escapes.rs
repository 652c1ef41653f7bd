//! Ref safety (C# specification 9.7.2, 16.4.12): no reference, and no ref struct, may outlive what it points to.
//!
//! Each expression has two *contexts*: how far its value may go, and how far a reference to it may. A context is a
//! depth, and the lower it is, the further. In `Span<int> s = stackalloc int[1]; return s;` the value of `s` has the
//! depth of the method, and a result needs that of the caller.

use crate::decl::{Annotations, MemberKind, Modifiers, Parameter, Passing};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{
    Sort, VariableKind, ancestors_in_function, function_around, is_by_reference, is_initialized_member,
};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    Assignment, Binary, Block, Call, Cast, Collection, Conditional, Declaration, Declarator, Element, Fixed, For,
    ForEach, Identifier, Initializer, Member, New, Postfix, Prefix, StackAlloc, SwitchArm, SwitchBody,
    SwitchExpression, This, Using,
};
use crate::model::tree::{Node, Role};
use crate::model::{Known, MemberId, Ty};

const CALLER: u32 = 0;
/// It may be returned, but not stored through another parameter.
const RETURN_ONLY: u32 = 1;
const METHOD: u32 = 2;

/// How many variables are followed to their initializers.
const MOST_LINKS: usize = 64;

#[derive(Clone, Copy)]
struct Context<'a> {
    depth: u32,
    /// What keeps it from going further.
    cause: Option<Node<'a>>,
}

const FREE: Context = Context { depth: CALLER, cause: None };

fn narrowest<'a>(contexts: impl IntoIterator<Item = Context<'a>>) -> Context<'a> {
    contexts.into_iter().fold(FREE, |so_far, next| if next.depth > so_far.depth { next } else { so_far })
}

/// Of the scope that holds the node.
fn depth_of(node: Node) -> u32 {
    let scopes = ancestors_in_function(node)
        .filter(|it| matches!(it.kind(), Block | For | ForEach | Using | Fixed | SwitchBody));
    METHOD + (scopes.count() as u32).saturating_sub(1)
}

fn is_scoped(declaration: Node) -> bool {
    let holder = declaration.parent().map(|it| if it.kind() == Declarator { it.parent().unwrap_or(it) } else { it });
    holder.is_some_and(|it| it.has_token("scoped") || it.part(Role::Type).has_token("scoped"))
}

impl<'a> Rules<'a> {
    /// A local has the context of what it starts with.
    fn of_local(&mut self, declaration: Node<'a>, is_reference: bool) -> u32 {
        let key = (declaration.start(), is_reference);
        if let Some(&known) = self.escapes.get(&key) {
            return known;
        }
        // Its initializer may name it, and locals are asked about in their order, so a long chain is known link by link.
        self.escapes.insert(key, CALLER);
        let parent = declaration.parent().unwrap_or(declaration);
        let source = match parent.kind() {
            ForEach => parent.child(Role::Right),
            Declarator => parent.initial_value(),
            ObjectPattern => declaration
                .ancestors()
                .find(|it| matches!(it.kind(), Is | Switch | SwitchExpression))
                .map(|it| it.child(Role::Value).unwrap_or(it.first())),
            _ => None,
        };
        let out_of = parent
            .parent()
            .filter(|it| parent.kind() == Declaration && it.has_token("out"))
            .and_then(|it| it.ancestors().nth(1));
        let depth = match source {
            _ if is_scoped(declaration) => depth_of(declaration),
            _ if self.escape_links > MOST_LINKS => CALLER,
            Some(source) => {
                self.escape_links += 1;
                let context = if is_reference && parent.kind() != ForEach {
                    self.of_reference(source)
                } else {
                    self.of_value(source)
                };
                self.escape_links -= 1;
                context.depth
            }
            // It may point to whatever else the call was given.
            None if let Some(call) = out_of => {
                self.escape_links += 1;
                let context = self.of_result(call);
                self.escape_links -= 1;
                context.depth
            }
            None => {
                if parent.kind() != Declarator {
                    self.doubt(declaration, "a ref struct that an expression declares");
                }
                CALLER
            }
        };
        self.escapes.insert(key, depth);
        depth
    }

    fn of_value(&mut self, node: Node<'a>) -> Context<'a> {
        let node = node.unwrapped();
        let here = |depth| Context { depth, cause: Some(node) };
        if !self.is_stack_only(&self.ty(node)) {
            // A span of an inline array points into it.
            let becomes_span = self.body.conversion(node).is_some_and(|it| self.types.span_of(&it.to).is_some());
            return if becomes_span && self.is_inline_array(node) { self.of_reference(node) } else { FREE };
        }
        match node.kind() {
            Element if self.is_inline_array(node.part(Role::Subject)) => self.of_reference(node.part(Role::Subject)),
            StackAlloc => here(METHOD),
            Identifier if let Some(declaration) = self.declaration_of(node) => match self.variable_kind(node) {
                Some(VariableKind::Parameter(Passing::Value))
                    if is_scoped(declaration) || declaration.parent().is_some_and(|it| it.has_token("params")) =>
                {
                    here(METHOD)
                }
                Some(VariableKind::Parameter(Passing::Out)) => here(RETURN_ONLY),
                Some(VariableKind::Parameter(_)) => FREE,
                _ => here(self.of_local(declaration, false)),
            },
            Conditional => narrowest([Role::Consequence, Role::Alternative].map(|role| self.of_value(node.part(role)))),
            SwitchExpression => {
                narrowest(Vec::from_iter(node.children_of_kind(SwitchArm).map(|arm| self.of_value(arm.last()))))
            }
            Cast => self.of_value(node.part(Role::Value)),
            Assignment => self.of_value(node.part(Role::Left)),
            Binary | Prefix | Postfix => {
                narrowest(Vec::from_iter(node.children().map(|operand| self.of_value(operand))))
            }
            // Constant numbers lie in the assembly itself.
            Collection
                if node
                    .children()
                    .any(|it| self.body.constant(it).is_none() || !self.types.is_value_type(&self.ty(it)))
                    || self.model.is_known(&self.ty(node), Known::Span) && node.children().next().is_some() =>
            {
                here(depth_of(node))
            }
            Member if self.body.member(node).is_some_and(|id| self.model.member_kind(id) == MemberKind::Field) => {
                self.of_value(node.part(Role::Subject))
            }
            // What a reference leads to is one of the ref structs that went in, wherever the reference itself points.
            Member | Element | Call
                if self.callee_of(node).is_some_and(|id| self.model.member_decl(id).passing != Passing::Value) =>
            {
                narrowest(Vec::from_iter(self.inputs(node).into_iter().map(|(argument, _)| self.of_value(argument))))
            }
            Member | Element | Call | New => self.of_result(node),
            _ => FREE,
        }
    }

    fn is_inline_array(&self, node: Node) -> bool {
        self.types.inline_array_element(&self.ty(node)).is_some()
    }

    /// `[UnscopedRef]` lets a member of a struct return a reference to `this`.
    fn is_unscoped(&self, member: MemberId) -> bool {
        self.model.member_decl(member).annotations.contains(Annotations::UNSCOPED_REF)
    }

    fn of_reference(&mut self, node: Node<'a>) -> Context<'a> {
        let node = node.unwrapped();
        let here = |depth| Context { depth, cause: Some(node) };
        let in_struct = self.types.is_value_type(&self.own_type());
        let has_attribute =
            |it: Node| it.children_of_kind(AttributeList).any(|list| list.text().contains("UnscopedRef"));
        let is_unscoped =
            node.ancestors().any(|it| matches!(it.kind(), Accessor | MemberDeclaration) && has_attribute(it));
        let of_this = if in_struct && !is_unscoped { here(METHOD) } else { FREE };
        match node.kind() {
            This => of_this,
            Prefix if node.operator() == "*" => FREE,
            Identifier if self.primary_parameter(node).is_some_and(|it| it.passing == Passing::Value) => here(METHOD),
            Element if self.is_inline_array(node.part(Role::Subject)) => self.of_reference(node.part(Role::Subject)),
            Conditional if is_by_reference(node.part(Role::Consequence)) => {
                narrowest([Role::Consequence, Role::Alternative].map(|role| self.of_reference(node.part(role))))
            }
            Assignment if is_by_reference(node.part(Role::Right)) => self.of_reference(node.part(Role::Left)),
            Identifier if let Some(declaration) = self.declaration_of(node) => match self.variable_kind(node) {
                Some(VariableKind::Parameter(Passing::Value)) => here(METHOD),
                Some(VariableKind::Parameter(_))
                    if declaration.parent().is_some_and(|it| it.text().contains("UnscopedRef")) =>
                {
                    FREE
                }
                Some(VariableKind::Parameter(Passing::Out)) if self.language_version >= 11 => here(METHOD),
                Some(VariableKind::Parameter(_)) if is_scoped(declaration) => here(METHOD),
                Some(VariableKind::Parameter(_)) => here(RETURN_ONLY),
                Some(VariableKind::Reference(_)) => here(self.of_local(declaration, true)),
                _ => here(depth_of(declaration)),
            },
            Identifier | Member | Element | Call => {
                match self.callee_of(node).map(|id| (id, self.model.member_decl(id))) {
                    Some((id, decl))
                        if matches!(decl.kind, MemberKind::Field | MemberKind::Event) && !decl.is(Modifiers::CONST) =>
                    {
                        match node.child(Role::Subject) {
                            _ if self.model.is_static(id) => FREE,
                            // What a ref field points to lives as long as the value that holds it.
                            subject if decl.passing != Passing::Value => subject.map_or(FREE, |it| self.of_value(it)),
                            Some(subject) if self.types.is_value_type(&self.ty(subject)) => self.of_reference(subject),
                            Some(_) => FREE,
                            None => of_this,
                        }
                    }
                    Some((_, decl)) if decl.passing != Passing::Value => self.of_result(node),
                    Some(_) => here(depth_of(node)),
                    None if node.kind() == Member && matches!(self.ty(node.part(Role::Subject)), Ty::Tuple(..)) => {
                        self.of_reference(node.part(Role::Subject))
                    }
                    None if node.kind() == Call => self.of_result(node),
                    None => FREE,
                }
            }
            Declaration => here(depth_of(node)),
            // It is copied to a temporary.
            _ => here(depth_of(node)),
        }
    }

    /// Each argument with how its parameter is declared, the receiver first.
    fn inputs(&self, node: Node<'a>) -> Vec<(Node<'a>, Parameter)> {
        let callee = self.callee_of(node);
        let access = if node.kind() == Call { node.part(Role::Callee) } else { node };
        let mut inputs = Vec::new();
        if let Some(subject) = access.child(Role::Subject).filter(|&it| self.sort(it) == Sort::Value) {
            let extended = callee
                .filter(|&id| self.extended_receiver(node, id))
                .map(|id| self.model.member_decl(id).parameters[0].clone());
            let is_by_reference =
                callee.is_some_and(|id| self.is_unscoped(id)) && self.types.is_value_type(&self.ty(subject));
            let this = Parameter {
                passing: if is_by_reference { Passing::Ref } else { Passing::Value },
                ..Parameter::default()
            };
            inputs.push((subject, extended.unwrap_or(this)));
        }
        match callee {
            Some(callee) => inputs
                .extend(self.pairs(node, callee).into_iter().map(|pair| (pair.argument.value, pair.parameter.clone()))),
            None => inputs.extend(
                ast::arguments(node).map(|it| (it.value, Parameter { passing: it.passing, ..Parameter::default() })),
            ),
        }
        inputs
    }

    /// What a call gives may point to whatever went in, unless that is `scoped`.
    fn of_result(&mut self, node: Node<'a>) -> Context<'a> {
        let returns_reference =
            self.callee_of(node).is_none_or(|id| self.model.member_decl(id).passing != Passing::Value);
        // Before C# 11 a ref struct kept no reference to an argument. A library may have been compiled that way.
        let has_old_rules = self.language_version < 11
            || node.kind() != New
                && self.callee_of(node).is_some_and(|id| self.model.index.ty(id.owner).in_library.is_some());
        let mut contexts = Vec::new();
        for (argument, parameter) in self.inputs(node) {
            let is_scoped = parameter.is_scoped || parameter.is_params;
            match parameter.passing {
                Passing::Value if is_scoped => {}
                Passing::Out => {}
                Passing::Value => contexts.push(self.of_value(argument)),
                // Before ref fields, a ref struct could not hold on to a reference.
                _ if is_scoped || !returns_reference && has_old_rules => contexts.push(self.of_value(argument)),
                _ => contexts.extend([self.of_value(argument), self.of_reference(argument)]),
            }
        }
        for element in
            node.child_of_kind(Initializer).into_iter().flat_map(Node::children).filter(|it| it.kind() == Assignment)
        {
            contexts.push(self.of_value(element.part(Role::Right)));
            let target = element.part(Role::Left);
            let keys = target.descendants().filter(|it| it.kind() == Argument || it.parent() == Some(target));
            contexts.extend(Vec::from_iter(
                keys.map(|key| self.of_value(if key.kind() == Argument { key.last() } else { key })),
            ));
        }
        if (returns_reference || !has_old_rules) && self.omits_reference(node) {
            contexts.push(Context { depth: depth_of(node), cause: Some(node) });
        }
        narrowest(contexts)
    }

    /// The default of an `in` parameter is passed as a reference to a temporary.
    fn omits_reference(&self, call: Node<'a>) -> bool {
        let Some(callee) = self.callee_of(call) else { return false };
        let given = self.pairs(call, callee);
        let mut parameters = self.model.member_decl(callee).parameters.iter().enumerate();
        parameters.any(|(position, it)| {
            it.passing == Passing::In
                && it.default.is_some()
                && !it.is_scoped
                && !given.iter().any(|pair| pair.position == position)
        })
    }

    fn report_escape(&mut self, context: Context<'a>, whole: Node<'a>, is_reference: bool) {
        let Some(cause) = context.cause else { return };
        let is_part = cause != whole.unwrapped() && cause.role() == Role::Subject;
        let id = match self.variable_kind(cause) {
            _ if cause.kind() == StackAlloc => "CS8353",
            _ if cause.kind() == Collection => "CS9203",
            Some(_)
                if self.is_stack_only(&self.ty(cause))
                    && (!is_reference || self.of_value(cause).depth == context.depth) =>
            {
                "CS8352"
            }
            Some(VariableKind::Parameter(Passing::Value)) => {
                if is_part {
                    "CS8167"
                } else {
                    "CS8166"
                }
            }
            Some(VariableKind::Parameter(_)) if context.depth == RETURN_ONLY => "CS9077",
            Some(VariableKind::Parameter(_)) => {
                if is_part {
                    "CS9076"
                } else {
                    "CS9075"
                }
            }
            Some(VariableKind::Reference(_)) => {
                if is_part {
                    "CS8158"
                } else {
                    "CS8157"
                }
            }
            Some(_) => {
                if is_part {
                    "CS8169"
                } else {
                    "CS8168"
                }
            }
            None if self.primary_parameter(cause).is_some() => "CS8166",
            None if cause.kind() == This || cause.kind() == Identifier => "CS8170",
            None => "CS8156",
        };
        // In unsafe code the compiler only warns.
        if !self.is_in_unsafe(whole) {
            self.error(cause, id, "{} would be used after it has gone out of scope");
        }
    }

    pub(super) fn escaping_result(&mut self, value: Node<'a>, ty: &Ty) {
        let context = if self.is_stack_only(ty) { self.of_value(value) } else { FREE };
        if context.depth > RETURN_ONLY {
            self.report_escape(context, value, false);
        }
    }

    pub(super) fn escaping_reference(&mut self, value: Node<'a>) {
        let context = self.of_reference(value);
        if context.depth > RETURN_ONLY {
            self.report_escape(context, value, true);
        }
    }

    pub(super) fn escaping_assignment(&mut self, target: Node<'a>, value: Node<'a>) {
        if !self.is_stack_only(&self.ty(target)) || is_initialized_member(target) || ast::is_keyword(target, "_") {
            return;
        }
        let allowed = self.of_value(target).depth.max(self.context_of_stores(target));
        let context = self.of_value(value);
        if context.depth > allowed {
            self.report_escape(context, value, false);
        }
    }

    /// What a constructor stores in `this` is what it returns.
    fn context_of_stores(&self, place: Node) -> u32 {
        let is_constructing = self.own_decl().is_some_and(|it| it.kind == MemberKind::Constructor)
            || function_around(place).part(Role::Name).name() == "init";
        let is_parameter = matches!(self.variable_kind(place), Some(VariableKind::Parameter(_)));
        if is_constructing && !is_parameter { RETURN_ONLY } else { CALLER }
    }

    pub(super) fn escaping_reference_assignment(&mut self, target: Node<'a>, value: Node<'a>) {
        if self.is_in_unsafe(target) {
            return;
        }
        let allowed = self.of_reference(target).depth.max(self.context_of_stores(target));
        let depth = self.of_reference(value).depth;
        if depth > allowed {
            self.error(
                target,
                if depth == RETURN_ONLY { "CS9079" } else { "CS8374" },
                "{} lives longer than what it would refer to",
            );
        } else if self.of_value(value).depth < self.of_value(target).depth {
            self.error(target, "CS9096", "through {}, something could be stored that lives too short");
        }
    }

    /// For an override or an implementation.
    pub(in super::super) fn keeps_scoped(&mut self, at: u32, own: MemberId, above: MemberId) {
        if self.drops_scoped(&self.model.member_decl(own).parameters, above) {
            self.error_at(
                at,
                "CS8987",
                &format!("a parameter must be scoped, as in {}", self.types.show_member(above)),
            );
        }
    }

    /// Whether a function with these parameters could return what the callers of `wanted` trust it not to.
    pub(super) fn drops_scoped(&self, own: &[Parameter], wanted: MemberId) -> bool {
        let decl = self.model.member_decl(wanted);
        let can_leak = decl.passing != Passing::Value || self.is_stack_only(&self.model.signature(wanted).ty);
        let is_dropped = |(own, wanted): (&Parameter, &Parameter)| {
            wanted.is_scoped && !own.is_scoped && !own.is_params && own.passing != Passing::Out
        };
        can_leak && own.iter().zip(&decl.parameters).any(is_dropped)
    }

    /// A call may store any of its arguments in a ref struct that it gets by reference (the rule that arguments must match).
    pub(super) fn mixed_arguments(&mut self, call: Node<'a>) {
        if !ast::arguments(call).any(|it| self.is_stack_only(&self.ty(it.value))) {
            return;
        }
        let inputs = self.inputs(call);
        let is_readonly =
            |ty: &Ty| ty.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::READONLY));
        let has_readonly_this =
            self.callee_of(call).is_some_and(|id| self.model.member_decl(id).is(Modifiers::READONLY));
        let is_written = |(argument, parameter): &&(Node, Parameter)| {
            let is_receiver = argument.role() == Role::Subject && !parameter.is_this;
            let ty = self.ty(*argument);
            self.is_stack_only(&ty)
                && argument.kind() != Declaration
                && !ast::is_keyword(*argument, "_")
                && if is_receiver {
                    !is_readonly(&ty) && !has_readonly_this
                } else {
                    matches!(parameter.passing, Passing::Ref | Passing::Out)
                }
        };
        let written = Vec::from_iter(inputs.iter().filter(is_written).map(|(argument, _)| *argument));
        let Some(widest) = written.into_iter().map(|it| self.of_value(it).depth).min() else { return };
        for (argument, parameter) in inputs {
            let is_kept_out = parameter.passing == Passing::Out
                || parameter.passing == Passing::Value && (parameter.is_scoped || parameter.is_params);
            let context = if is_kept_out { FREE } else { self.of_value(argument) };
            if context.depth > widest.max(RETURN_ONLY) {
                return self.report_escape(context, argument, false);
            }
        }
    }
}
