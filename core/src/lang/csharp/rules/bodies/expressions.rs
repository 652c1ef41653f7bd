//! The expressions that need no file of their own (C# specification 12).

use super::assignment::Need;
use crate::base::{Span, counted};
use crate::decl::{Modifiers, Parameter, Passing, Primitive, TypeKind, TypeRef};
use crate::lang::csharp::bind::{Fit, LookupResult, Wanted};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, function_around, last_name, parent_kind, wrapped};
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::{self, Function, FunctionBody};
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    AliasQualified, Anonymous, Arrow, As, Assignment, Await, Base, Conditional, Declarator, ExpressionStatement, For,
    ForEach, From, GenericName, Identifier, IfNotNull, Is, Join, Lambda, Let, Member, PredefinedType, SizeOf, Switch,
    SwitchArm, SwitchExpression, This, Tuple, TypeOf,
};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, ConversionKind, Diagnostic, Known, MemberId, Ty};

impl<'a> Rules<'a> {
    /// For a place that gives an expression no type. `id` is for `null`, and for a value that is void.
    pub(super) fn require_type(&mut self, node: Node<'a>, id: &'static str) {
        let bare = node.unwrapped();
        let ty = self.ty(node);
        let has_overloads = self.body.candidates(bare).len() > 1;
        match self.sort(node) {
            Sort::Default => self.error(node, "CS8716", "default has no type here"),
            Sort::TargetTypedNew => self.error(node, "CS8754", "{} has no type here"),
            Sort::Collection => self.error(node, "CS9176", "{} has no type here"),
            Sort::Null => self.error(node, id, "null has no type of its own"),
            Sort::Lambda
                if Function(bare)
                    .parameters()
                    .is_none_or(|all| all.iter().any(|it| matches!(it.ty, TypeRef::Unreadable))) =>
            {
                self.error(
                    node,
                    if id == "CS0815" { "CS8917" } else { id },
                    "no delegate type can be inferred for this",
                );
            }
            Sort::Lambda if ty == Ty::Unknown && id == "CS0815" && self.returns_only_typeless(bare) => {
                self.error(node, "CS8917", "no delegate type can be inferred for this")
            }
            Sort::MethodGroup if has_overloads && ty == Ty::Unknown && !self.have_one_signature(bare) => {
                self.error(node, if id == "CS0815" { "CS8917" } else { id }, "no delegate type can be inferred for {}")
            }
            Sort::Value if self.is(&ty, Primitive::Void) => {
                self.error(node, if id == "CS8183" { "CS8209" } else { id }, "{} is void")
            }
            Sort::Value if bare.kind() == Tuple => {
                for element in bare.children() {
                    self.require_type(element.last(), id);
                }
            }
            _ => {}
        }
    }

    fn returns_only_typeless(&self, lambda: Node<'a>) -> bool {
        let FunctionBody::Expression(value) = Function(lambda).body() else { return false };
        lambda.child(Role::Type).is_none()
            && matches!(
                self.sort(value),
                Sort::Null | Sort::Default | Sort::Throw | Sort::TargetTypedNew | Sort::Collection
            )
    }

    /// For any expression that becomes another type.
    pub(in super::super) fn conversion(&mut self, node: Node<'a>) {
        let Some(conversion) = self.body.conversion(node) else { return };
        let ty = self.ty(node);
        if conversion.kind == ConversionKind::Boxing && self.is_stack_only(&ty) {
            self.error(
                node,
                if parent_kind(node) == Cast { "CS0030" } else { "CS0029" },
                "{} may be a ref struct, which cannot be boxed",
            );
        } else if let Some(span) = self.types.span_of(&conversion.to)
            && self.types.inline_array_element(&ty).is_some()
        {
            let (need, id) =
                if span.is_read_only { (Need::ReadOnlyReference, "CS9165") } else { (Need::Reference, "CS9164") };
            if !self.meets(node, need) {
                self.error(node, id, "{} is no variable that a span could point into");
            }
        }
    }

    fn have_one_signature(&self, group: Node) -> bool {
        let methods = self.body.candidates(group);
        let count = |id: &MemberId| self.model.member_decl(*id).parameters.len();
        methods.iter().all(|it| count(it) == count(&methods[0]))
            || methods.iter().any(|&it| {
                !self.model.member_decl(it).type_parameters.is_empty()
                    || self.model.is_static(it) != self.model.is_static(methods[0])
            })
    }

    pub(super) fn call(&mut self, node: Node<'a>) {
        let callee = node.part(Role::Callee);
        if self.is_nameof(node) {
            return self.nameof(node);
        }
        match self.sort(callee) {
            Sort::Null | Sort::Default | Sort::TargetTypedNew | Sort::Collection => {
                return self.error(callee, "CS0149", "{} cannot be called");
            }
            Sort::Lambda => return self.error(callee, "CS0149", "a lambda cannot be called where it is written"),
            _ => {}
        }
        self.mixed_arguments(node);
        let Some(method) = self.body.member(node) else { return };
        let model = self.model;
        self.omitted_references(node, method);
        let receiver = callee.child(Role::Subject).filter(|&it| self.sort(it) == Sort::Value);
        let block = model.member_decl(method).extension.as_ref();
        if block.is_some() || self.extended_receiver(node, method) {
            let passing =
                block.map_or_else(|| model.member_decl(method).parameters[0].passing, |it| it.receiver.passing);
            if let (Some(receiver), Passing::Ref) = (receiver, passing) {
                self.require(receiver, Need::Reference);
            }
        } else if receiver.is_some_and(|it| self.is_stack_only(&self.ty(it))) {
            match model.index.ty(method.owner).kind {
                TypeKind::Class => self.error(callee, "CS0029", "{} would box a ref struct"),
                TypeKind::Interface if model.member_decl(method).is(Modifiers::SEALED) => {
                    self.error(callee, "CS9246", "{} is not virtual, so it would box a ref struct")
                }
                _ => {}
            }
        }
        if model.member_name(method) == "Finalize"
            && model.member_decl(method).parameters.is_empty()
            && self.is(&Ty::plain(method.owner), Primitive::Object)
        {
            self.error(node, "CS0245", "a finalizer cannot be called");
        }
    }

    /// `[Optional]` lets only the callers of a COM interface leave out a `ref`.
    fn omitted_references(&mut self, call: Node<'a>, method: MemberId) {
        let parameters = &self.model.member_decl(method).parameters;
        let is_optional_reference =
            |it: &Parameter| it.default.is_some() && matches!(it.passing, Passing::Ref | Passing::Out);
        if self.model.index.ty(method.owner).kind == TypeKind::Interface
            || !parameters.iter().any(is_optional_reference)
        {
            return;
        }
        let given = self.pairs(call, method);
        for (position, parameter) in parameters.iter().enumerate() {
            if is_optional_reference(parameter) && !given.iter().any(|pair| pair.position == position) {
                self.doubt(call, "a reference that is left out");
            }
        }
    }

    fn nameof(&mut self, call: Node<'a>) {
        let mut operand = call.part(Role::Arguments).first().last();
        if parent_kind(call) == ExpressionStatement {
            return self.error(call, "CS0201", "nameof cannot be a statement");
        }
        if ast::arguments(call).count() != 1 {
            return self.error(call, "CS0103", "nameof takes one name");
        }
        if !matches!(operand.kind(), Identifier | GenericName | Member) {
            return self.error(
                operand,
                if operand.kind() == AliasQualified { "CS8083" } else { "CS8081" },
                "{} has no name",
            );
        }
        if self.sort(operand) == Sort::MethodGroup && last_name(operand).kind() == GenericName {
            return self.error(operand, "CS8084", "nameof takes a method without type arguments");
        }
        if operand.kind() == Member
            && self.body.uses_of(operand).any(|it| !it.is_proved && it.target.member().is_none())
        {
            self.doubt(operand, "nameof of an extension method");
        }
        while operand.kind() == Member {
            operand = operand.part(Role::Subject);
        }
        if !matches!(operand.kind(), Identifier | GenericName | AliasQualified | PredefinedType | This | Base) {
            self.error(operand, "CS8082", "nameof takes only names, and {} is none");
        }
    }

    pub(super) fn conditional_access(&mut self, node: Node<'a>) {
        let subject = node.first();
        let is_never_null = |ty: Ty| {
            self.types.is_value_type(&ty) && !self.types.is_nullable(&ty)
                || self.is(&ty, Primitive::Void)
                || matches!(ty, Ty::Pointer(_))
        };
        if matches!(self.sort(subject), Sort::Null | Sort::Lambda | Sort::MethodGroup | Sort::Default)
            || self.known_type(subject).is_some_and(is_never_null)
        {
            return self.error(subject, "CS0023", "{} cannot stand before a ?");
        }
        let ty = self.ty(node.last());
        let is_unused = node.ancestors().find(|it| it.kind() != IfNotNull).is_some_and(|it| match it.kind() {
            Lambda | Arrow => {
                let result = self.result_of(function_around(node));
                result == Ty::Unknown || self.is(&result, Primitive::Void)
            }
            kind => matches!(kind, ExpressionStatement | For | Assignment),
        });
        let cannot_be_null =
            ty.is_type_parameter() && !self.types.is_reference_type(&ty) && !self.types.is_value_type(&ty)
                || self.types.is_ref_struct(&ty);
        let is_whole_argument = node.parent().is_some_and(|it| it.kind() == Lambda && parent_kind(it) == Argument);
        if cannot_be_null && !is_unused && is_whole_argument && node.last().kind() == Call {
            // The compiler would pass over this overload for one that takes an `Action`.
            self.doubt(node, "a lambda that may fit another overload");
        } else if self.sort(node.last()) == Sort::MethodGroup
            || cannot_be_null && !is_unused && self.types.is_known_well(&ty)
        {
            self.error(node.last(), "CS8978", "{} cannot be made nullable");
        }
    }

    pub(super) fn element_access(&mut self, node: Node<'a>) {
        if let Some(indexer) = self.body.member(node) {
            self.read(node, indexer);
            self.mixed_arguments(node);
        }
        let Some(subject) = node.child(Role::Subject) else { return };
        let count = ast::arguments(node).count();
        match self.ty(subject) {
            _ if matches!(self.sort(subject), Sort::Null | Sort::Lambda | Sort::MethodGroup | Sort::Default) => {
                return self.error(node, "CS0021", "{} indexes something that has no elements");
            }
            Ty::Array(_, rank) if usize::from(rank) != count => {
                self.error(node, "CS0022", &format!("this array takes {}", counted(rank.into(), "subscript")))
            }
            Ty::Pointer(_) if count != 1 => self.error(node, "CS0196", "a pointer takes one subscript"),
            Ty::Pointer(target) if self.is(&target, Primitive::Void) => {
                self.error(node, "CS0242", "a void pointer has no elements")
            }
            Ty::Array(_, 2..) if ast::arguments(node).any(|it| self.is_index_or_range(it.value)) => {
                self.error(node, "CS0029", "an array of several dimensions takes only numbers")
            }
            Ty::Array(..) | Ty::Pointer(_) => {}
            ref ty @ Ty::Named(id, _) if self.types.inline_array_element(ty).is_some() => {
                return self.inline_array_access(node, id);
            }
            _ => return,
        }
        for argument in ast::arguments(node) {
            if argument.name.is_some() {
                self.error(node, "CS1742", "the subscript of an array has no name");
            } else if argument.passing != Passing::Value {
                self.error(argument.value, "CS1615", "a subscript is not passed by reference");
            }
        }
    }

    pub(super) fn is_index_or_range(&self, value: Node) -> bool {
        [Known::Index, Known::Range].into_iter().any(|known| self.types.is_known_here(&self.ty(value), known))
    }

    pub(super) fn binary(&mut self, node: Node<'a>) {
        self.constant_arithmetic(node);
        self.void_pointer_arithmetic(node);
        if node.children().any(|it| matches!(self.ty(it), Ty::Pointer(_)))
            && node.children().any(|it| self.types.is_nullable(&self.ty(it)))
        {
            self.error(node, "CS0019", "no operator takes a pointer and a nullable value");
        }
        let Some(operator) = self.body.member(node).filter(|_| matches!(node.operator(), "&&" | "||")) else { return };
        let model = self.model;
        let operator = self
            .body
            .candidates(node)
            .into_iter()
            .find(|&it| model.signature(it).parameters.len() == 2)
            .unwrap_or(operator);
        let signature = model.signature(operator);
        let has = |name| self.types.lookup(self.types.underlying(&signature.ty), Wanted::named(name));
        if signature.parameters.iter().any(|(_, ty)| self.types.same(ty, &signature.ty) == Fit::No) {
            self.error(node, "CS0217", "for && and ||, an operator must take and give one type");
        } else if ["true", "false"].into_iter().any(|name| matches!(has(name), LookupResult::Nothing)) {
            self.error_about(node, "CS0218", "for && and ||, {type} needs the operators true and false", &signature.ty);
        }
    }

    pub(super) fn unary(&mut self, node: Node<'a>) {
        match node.operator() {
            "++" | "--" => {
                self.require(node.first(), Need::Increment);
                self.void_pointer_arithmetic(node);
            }
            "-" => self.constant_arithmetic(node),
            "*" => self.indirection(node, node.first()),
            "&" => self.address(node),
            _ => {}
        }
    }

    pub(super) fn branches(&mut self, node: Node<'a>) {
        let arms = match node.kind() {
            Conditional => vec![node.part(Role::Consequence), node.part(Role::Alternative)],
            _ => {
                self.switch_expression(node);
                Vec::from_iter(node.children_of_kind(SwitchArm).map(Node::last))
            }
        };
        let is_seen = |arm: &Node| self.is_understood(*arm) && self.ty(*arm) != Ty::Dynamic;
        let parent = wrapped(node).parent().unwrap_or(node);
        let has_no_target = match parent.kind() {
            Declarator => parent.parent().is_some_and(|it| ast::is_keyword(it.part(Role::Type), "var")),
            Member | Is | As | Await | IfNotNull | ForEach | Switch | SwitchExpression | Anonymous => true,
            _ => false,
        };
        if has_no_target
            && self.ty(node) == Ty::Unknown
            && arms.iter().all(is_seen)
            && arms.iter().all(|&it| self.sort(it) != Sort::Value || self.ty(it) != Ty::Unknown)
        {
            let converts = |from: Node, to: Node| self.types.converts(&self.ty(from), &self.ty(to)) == Fit::Yes;
            match arms[..] {
                [a, b] if node.kind() == Conditional && converts(a, b) && converts(b, a) => {
                    self.error(node, "CS0172", "the types of the arms convert to each other, so neither is chosen");
                }
                _ if node.kind() == Conditional => self.error(node, "CS0173", "the arms have no type in common"),
                _ => self.error(node, "CS8506", "the arms have no type in common"),
            }
        } else if let Some(arm) =
            arms.iter().find(|&&arm| self.is(&self.ty(arm), Primitive::Void) && self.sort(arm) == Sort::Value)
        {
            self.error(*arm, if node.kind() == Conditional { "CS0173" } else { "CS0029" }, "{} is void");
        }
    }

    pub(super) fn as_expression(&mut self, node: Node<'a>) {
        let operand = node.part(Role::Left);
        let ty = self.ty(node);
        if self.sort(operand) == Sort::Default {
            return self.error(operand, "CS8716", "default has no type here");
        }
        if matches!(self.sort(operand), Sort::Lambda | Sort::MethodGroup) {
            return self.error(node, "CS0837", "as takes no lambda and no method");
        }
        if operand.unwrapped().kind() == Tuple
            && operand.unwrapped().children().any(|it| self.sort(it.last()) == Sort::Null)
        {
            return self.error(operand, "CS8307", "as takes no tuple without a type");
        }
        if !self.types.is_known_well(&ty) {
            if ty != Ty::Dynamic && self.types.is_value_type(&self.ty(operand)) {
                self.doubt(node, "a conversion that is not known");
            }
            return;
        }
        let source = self.known_type(operand);
        let is_open = |ty: &Ty| ty.mentions(&Ty::is_type_parameter);
        if matches!(ty, Ty::Pointer(_)) || matches!(source, Some(Ty::Pointer(_))) {
            self.error(node, "CS0244", "as takes no pointers");
        } else if !self.types.is_reference_type(&ty) && !self.types.is_nullable(&ty) {
            self.error(
                node,
                if ty.is_type_parameter() { "CS0413" } else { "CS0077" },
                "as needs a type that can be null",
            );
        } else if let Some(source) = source.filter(|it| !is_open(it) && !is_open(&ty) || self.is(it, Primitive::Void))
            && self.types.may_be(self.types.underlying(&source), self.types.underlying(&ty)) == Fit::No
            && !(self.types.is_nullable(&ty) && self.types.casts_by_language(&source, &ty) != Fit::No)
        {
            let message = format!("{} is never {}", self.model.show(&source), self.model.show(&ty));
            self.found.errors.push(Diagnostic::new(node.start(), "CS0039", message).resting_on([source, ty]));
        }
    }

    pub(super) fn type_operator(&mut self, node: Node<'a>) {
        let Some(ty) = node.child(Role::Type).map(|written| self.resolve(written)) else { return };
        match node.kind() {
            TypeOf if ty == Ty::Dynamic => self.error(node, "CS1962", "typeof does not take dynamic"),
            SizeOf if self.body.constant(node).is_none() && !ty.is_opaque() && !self.is_in_unsafe(node) => {
                self.error(node, "CS0233", "{} needs an unsafe context")
            }
            _ => {}
        }
    }

    pub(super) fn interpolation(&mut self, node: Node<'a>) {
        let is_plain_string = self.body.conversion(node).is_none_or(|it| !self.types.is_handler(&it.to));
        if !is_plain_string && self.body.conversion(node).is_some_and(|it| self.types.is_from_source(&it.to)) {
            self.doubt(node, "a handler of interpolated strings");
        }
        // Only a handler takes a span of characters, and none is used beside an `await` or for a format that is kept.
        let is_kept = self
            .body
            .conversion(node)
            .is_some_and(|it| matches!(self.model.last_name(&it.to).as_str(), "FormattableString" | "IFormattable"));
        let takes_spans = || !is_kept && !node.descendants().any(|it| it.kind() == Await);
        let holes = syntax::interpolation_pieces(node).holes;
        for hole in ast::arguments(node).map(|it| it.value) {
            let is_alignment = holes.iter().any(|span| {
                span.holds(hole.start())
                    && Span::new(span.start, hole.start()).of(node.source()).trim_end().ends_with(',')
            });
            let ty = self.ty(hole);
            if is_alignment
                && matches!(
                    self.body.constant(hole),
                    Some(Constant::Real(_) | Constant::Text(_) | Constant::Boolean(_))
                )
            {
                self.error(hole, "CS0150", "the alignment {} is no whole number");
            } else if is_alignment && self.is_not_constant(hole) {
                self.error(hole, "CS0150", "the alignment {} is no constant");
            } else if self.is(&ty, Primitive::Void) || matches!(ty, Ty::Pointer(_)) {
                self.error(hole, "CS0029", "{} cannot be formatted");
            } else if self.sort(hole) == Sort::Lambda
                || self.types.is_ref_struct(&ty)
                    && !(takes_spans()
                        && self.types.span_of(&ty).is_some_and(|it| self.is(it.element, Primitive::Char)))
            {
                self.doubt(hole, "a function or a ref struct in a string");
            }
        }
    }

    pub(super) fn query(&mut self, node: Node<'a>) {
        // The binder sees calls, and the compiler words their errors as those of clauses.
        let source = node.first().last();
        // Where a member has the name of its type, the query may start from either.
        if self.model.last_name(&self.ty(source)) == source.name() && source.kind() == Identifier {
            self.found.errors.retain(|it| it.id != "CS0176" || !node.span().holds(it.at));
        }
        for clause in node.children() {
            for error in self.found.errors.iter_mut().filter(|it| it.at == clause.start()) {
                error.id = match error.id {
                    "CS1061" | "CS1929" => "CS1936",
                    "CS0411" if clause.kind() == Join => "CS1941",
                    "CS0411" if clause.kind() == From => "CS1943",
                    "CS0411" => "CS1942",
                    "CS0121" => "CS1940",
                    other => other,
                };
                if matches!(error.id, "CS1936" | "CS1940") {
                    error.at = source.start();
                }
            }
            if clause.kind() == Let
                && (matches!(self.sort(clause.last()), Sort::Null | Sort::Lambda | Sort::MethodGroup)
                    || self.is(&self.ty(clause.last()), Primitive::Void))
            {
                self.error(clause.last(), "CS1932", "a range variable cannot be {}");
            }
        }
        self.expression_trees_in_query(node);
        match self.sort(source) {
            Sort::Null => self.error(source, "CS0186", "a query cannot start from null"),
            Sort::Value => {}
            _ => self.doubt(source, "a query over something that is no value"),
        }
    }
}
