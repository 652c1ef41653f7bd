//! Patterns that cannot apply to their input (C# specification 11), and switches. Whether a case can still match after
//! those before it is in `decisions.rs`.

use crate::base::Name;
use crate::decl::{MemberKind, Passing, Primitive};
use crate::lang::csharp::bind::{Fit, Form, Value};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::Sort;
use crate::lang::csharp::syntax::ast::{self, Ident, Pattern};
use crate::model::tree::NodeKind::{
    AndPattern, Argument, ConstantPattern, Is, New, NotPattern, NullableType, ObjectPattern, ParenthesizedPattern,
    RelationalPattern, SlicePattern, Subpattern, Switch, SwitchArm, When,
};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, Diagnostic, Ty};

impl<'a> Rules<'a> {
    pub(super) fn is_expression(&mut self, node: Node<'a>) {
        let operand = node.first();
        let pattern = node.child(Role::Pattern).unwrap_or(node.part(Role::Right));
        let bare = if pattern.kind() == ConstantPattern { pattern.first() } else { pattern };
        // The old `is` with a type alone only warns where it cannot match.
        let is_type_test = self.sort(bare) == Sort::Type;
        match self.sort(operand) {
            Sort::Lambda | Sort::MethodGroup => return self.error(node, "CS0837", "is takes no lambda and no method"),
            Sort::Null if !is_type_test => return self.error(operand, "CS8117", "null cannot be matched"),
            Sort::Default | Sort::TargetTypedNew | Sort::Collection => return self.require_type(operand, "CS8117"),
            _ if is_type_test
                && (matches!(self.ty(operand), Ty::Pointer(_)) || matches!(self.ty(bare), Ty::Pointer(_))) =>
            {
                return self.error(node, "CS0244", "is takes no pointers");
            }
            _ if !is_type_test && bare.text() == "_" && self.body.constant(bare).is_none() => {
                return self.error(bare, "CS0246", "is takes no discard alone");
            }
            _ if is_type_test => return,
            _ if self.is(&self.ty(operand), Primitive::Void) => {
                return self.error(operand, "CS8117", "void cannot be matched");
            }
            _ => {}
        }
        let earlier = self.found.errors.len();
        let input = self.ty(operand);
        self.pattern(pattern, &input);
        if self.found.errors.len() == earlier
            && matches!(pattern.kind(), AndPattern | NotPattern | RelationalPattern | ObjectPattern)
            && self.first_unreachable(&[(pattern, false)], &input).is_some()
        {
            self.error(node, "CS8518", "this pattern never matches");
        }
    }

    /// Gives the type that the input has where it matches.
    fn pattern(&mut self, node: Node<'a>, input: &Ty) -> Ty {
        match Pattern::of(node) {
            Pattern::Any => {}
            Pattern::Var(_) if self.model.lookup(self.scope, Name::new("var"), &[]).is_some() => {
                self.error(node, "CS8508", "a type is named var here, so no pattern can start with that")
            }
            Pattern::Var(_) => {}
            Pattern::ConstantOrType(ty) if self.sort(ty) == Sort::Type => return self.type_pattern(ty, input),
            Pattern::ConstantOrType(value) => self.constant_pattern(value, input),
            Pattern::Relational(value) => {
                self.constant_pattern(value, input);
                if self.sort(value) == Sort::Null || self.known_type(value).is_some_and(|ty| !self.types.is_scalar(&ty))
                {
                    self.error(value, "CS8781", "only numbers are compared in a pattern, and {} is none");
                } else if matches!(self.body.constant(value), Some(Constant::Real(number)) if number.is_nan()) {
                    self.error(value, "CS8782", "nothing is more or less than NaN");
                }
            }
            Pattern::Object(_) if matches!(input, Ty::Pointer(_)) => {
                self.error(node, "CS8521", "a pointer cannot be matched")
            }
            Pattern::Object(object) => {
                let ty = match object.ty {
                    Some(written) => self.type_pattern(written, input),
                    None => self.types.underlying(input).clone(),
                };
                let has_more = object.designation.is_some() || !object.properties.is_empty();
                if object.positional.is_some() && object.ty.is_none() && has_more && self.is(&ty, Primitive::Object) {
                    self.error_unless_extended(node, "CS8129", "{type} has no Deconstruct", &ty);
                }
                for property in &object.properties {
                    let member =
                        property.path.last().and_then(|name| self.body.uses_at(name.at).first()?.ty.as_deref());
                    if property.path.is_empty() {
                        self.error(property.pattern, "CS8503", "this subpattern lacks the name of a property");
                    }
                    self.property_names(&property.path);
                    self.pattern(property.pattern, member.unwrap_or(&Ty::Unknown));
                }
                for (position, &part) in object.positional.iter().flat_map(|it| &it.parts).enumerate() {
                    self.positional_name(&object, &ty, position, part);
                    self.pattern(part, &self.positional_type(&object, &ty, position));
                }
                return ty;
            }
            Pattern::List { elements, .. } => self.list_pattern(node, &elements, input),
            Pattern::And(parts) => {
                return parts.into_iter().fold(input.clone(), |narrowed, part| self.pattern(part, &narrowed));
            }
            Pattern::Not(negated) => {
                // `x is not T t` declares `t` for where it is false.
                if node.ancestors().find(|it| it.kind() != ParenthesizedPattern).is_some_and(|it| it.kind() != Is) {
                    self.no_variables(negated);
                }
                self.pattern(negated, input);
            }
            Pattern::Or(parts) => {
                for part in parts {
                    self.no_variables(part);
                    self.pattern(part, input);
                }
            }
        }
        input.clone()
    }

    fn property_names(&mut self, path: &[Ident]) {
        for name in path {
            let Some(id) = self.body.uses_at(name.at).iter().find_map(|it| it.target.member()) else { continue };
            if self.model.member_kind(id) == MemberKind::Method {
                self.error_at(name.at, "CS0154", &format!("{} is no property and no field", name.name));
            } else if self.model.is_static(id) && self.model.member_decl(id).extension.is_none() {
                self.error_at(name.at, "CS0176", &format!("{} is static, so no pattern can match it", name.name));
            }
        }
    }

    /// In `(X: 1, Y: 2)`, each name must be that of its element or its parameter.
    fn positional_name(&mut self, object: &ast::ObjectPattern, ty: &Ty, position: usize, part: Node) {
        let Some(name) =
            part.parent().filter(|it| it.has_token(":") && matches!(it.kind(), Subpattern | Argument)).map(Node::first)
        else {
            return;
        };
        let method =
            object.positional.as_ref().and_then(|it| self.body.uses_at(it.at).iter().find_map(|it| it.target.member()));
        match (ty, method) {
            (Ty::Tuple(_, names), _)
                if names.get(position) != Some(&name.name())
                    && name.name().as_str() != format!("Item{}", position + 1) =>
            {
                self.error(name, "CS8516", "{} is not the name of this element");
            }
            (Ty::Tuple(..), _) => {}
            (_, Some(method)) => {
                let mut outputs =
                    self.model.member_decl(method).parameters.iter().filter(|it| it.passing == Passing::Out);
                if outputs.nth(position).is_some_and(|it| it.name != name.name()) {
                    self.error(name, "CS8517", "{} is not the name of this parameter of Deconstruct");
                }
            }
            _ if self.is(ty, Primitive::Object) => {
                self.error(name, "CS8522", "the elements of an object have no names")
            }
            _ => {}
        }
    }

    fn list_pattern(&mut self, node: Node<'a>, elements: &[Node<'a>], input: &Ty) {
        if matches!(input, Ty::Array(_, 2..)) {
            return self.error(node, "CS0022", "a list pattern takes no array of several dimensions");
        }
        let element = self.list_element(input);
        if self.types.is_known_well(input) && element == Ty::Unknown {
            self.doubt(node, "a list pattern");
        }
        let slices_to_itself =
            matches!(input, Ty::Array(..)) || self.is(input, Primitive::String) || self.types.span_of(input).is_some();
        let mut has_slice = false;
        for &part in elements {
            if part.kind() != SlicePattern {
                self.pattern(part, &element);
                continue;
            }
            if std::mem::replace(&mut has_slice, true) {
                self.error(part, "CS8980", "a list pattern has one slice at most");
            }
            if let Some(pattern) = part.children().next() {
                self.pattern(pattern, if slices_to_itself { input } else { &Ty::Unknown });
            }
        }
    }

    pub(super) fn list_element(&mut self, list: &Ty) -> Ty {
        if self.types.is_known_well(list) { self.types.element_type(list, false, 0) } else { Ty::Unknown }
    }

    pub(super) fn positional_type(&self, object: &ast::ObjectPattern, ty: &Ty, position: usize) -> Ty {
        if let Ty::Tuple(elements, _) = ty {
            return elements.get(position).cloned().unwrap_or_default();
        }
        let method =
            object.positional.as_ref().and_then(|it| self.body.uses_at(it.at).iter().find_map(|it| it.target.member()));
        let own = method.filter(|&id| !self.model.is_static(id) && ty.id() == Some(id.owner));
        own.and_then(|id| self.model.signature(id).parameters.get(position))
            .map(|(_, part)| part.seen_through(ty))
            .unwrap_or_default()
    }

    fn no_variables(&mut self, pattern: Node) {
        if let Some(name) = pattern.descendants().find(|it| self.declared.get(&it.start()) == Some(it)) {
            self.error(name, "CS8780", "{} cannot be declared under not or or");
        }
    }

    fn type_pattern(&mut self, written: Node<'a>, input: &Ty) -> Ty {
        let ty = self.resolve(written);
        let is_open = |ty: &Ty| ty.mentions(&Ty::is_type_parameter);
        if ty == Ty::Dynamic {
            self.error(written, "CS8208", "dynamic cannot stand in a pattern");
        } else if self.types.is_nullable(&ty) || written.kind() == NullableType {
            self.error(written, "CS8116", "a pattern matches no null, so {} cannot be nullable");
        } else if matches!(ty, Ty::Pointer(_)) {
            self.error(written, "CS8521", "a pointer cannot be matched");
        } else if self.types.is_known_well(input)
            && self.types.is_known_well(&ty)
            && (!is_open(input) && !is_open(&ty)
                || [(input, &ty), (&ty, input)]
                    .iter()
                    .any(|(a, b)| self.types.is_ref_struct(a) && b.is_type_parameter() && !self.is_stack_only(b)))
            && self.types.may_be(self.types.underlying(input), &ty) == Fit::No
        {
            let message = format!("{} is never {}", self.model.show(input), self.model.show(&ty));
            self.found
                .errors
                .push(Diagnostic::new(written.start(), "CS8121", message).resting_on([input.clone(), ty.clone()]));
        }
        ty
    }

    fn constant_pattern(&mut self, node: Node<'a>, input: &Ty) {
        let constant = self.body.constant(node).cloned();
        if self.sort(node) == Sort::Default {
            return self.error(node, "CS8505", "default is no pattern: write _ or a constant");
        }
        if self.is_not_constant(node) {
            return self.error(node, "CS9135", "{} is no constant and no type");
        }
        if constant.is_none() && node.kind() == New {
            return self.doubt(node, "a constant whose value is not known");
        }
        let target = self.types.underlying(input);
        if self.types.span_of(target).is_some() && constant == Some(Constant::Null) {
            return self.error(
                node,
                if self.sort(node) == Sort::Null { "CS9135" } else { "CS9013" },
                "a span is never null",
            );
        }
        let is_any_number = input.is_type_parameter()
            && self.types.foundations(input).iter().any(|it| self.model.last_name(it) == "INumberBase");
        if is_any_number && self.types.is_number(&self.ty(node)) {
            return self.error(node, "CS9060", "this may be any kind of number, so a type pattern must come first");
        }
        let is_characters = self.types.span_of(target).is_some_and(|it| self.is(it.element, Primitive::Char))
            && matches!(constant, Some(Constant::Text(_)));
        if !self.types.is_known_well(input)
            || input.mentions(&Ty::is_type_parameter) && !self.types.is_value_type(input)
            || is_characters
            || constant.is_none()
        {
            return;
        }
        let form = if self.sort(node) == Sort::Null { Form::Null } else { Form::Plain };
        let value = Value { ty: self.ty(node), constant, form, node: None };
        if !input.is_type_parameter()
            && self.types.standard_from(&value, input) == Fit::No
            && self.types.converts_typed(&value, input) == Fit::Yes
        {
            self.error(node, "CS9135", "{} is no constant once it is converted");
        } else if !input.is_type_parameter() || value.is_null() {
            self.found.errors.extend(self.types.why_no_conversion(&value, input, node.start()));
        }
    }

    pub(super) fn switch_statement(&mut self, node: Node<'a>) {
        let subject = node.part(Role::Value);
        let sections = Vec::from_iter(node.part(Role::Body).children());
        if let Some(second) = sections.iter().filter(|it| !it.has_token("case")).nth(1) {
            self.error(*second, "CS0152", "this switch has a default already");
        }
        self.cases(node, subject, Vec::from_iter(sections.into_iter().filter(|it| it.has_token("case"))));
    }

    pub(super) fn switch_expression(&mut self, node: Node<'a>) {
        self.cases(node, node.first(), Vec::from_iter(node.children_of_kind(SwitchArm)));
    }

    fn cases(&mut self, switch: Node<'a>, subject: Node<'a>, cases: Vec<Node<'a>>) {
        if self.sort(subject) == Sort::Default {
            return self.error(subject, "CS8716", "default has no type here");
        }
        if matches!(self.sort(subject), Sort::Null | Sort::Lambda | Sort::MethodGroup)
            || self.is(&self.ty(subject), Primitive::Void)
        {
            return self.error(
                subject,
                if switch.kind() == Switch { "CS8119" } else { "CS8117" },
                "{} has no value to switch on",
            );
        }
        let input = self.body.conversion(subject).map_or_else(|| self.ty(subject), |it| it.to.clone());
        if switch.kind() == Switch && self.has_conversions(&self.ty(subject)) {
            self.doubt(subject, "a switch on a type with conversions");
            if self.has_conversions(&input) {
                return;
            }
        }
        let earlier = self.found.errors.len();
        for case in &cases {
            let pattern = case.first();
            if switch.kind() == Switch
                && pattern.text() == "_"
                && self.body.constant(pattern).is_none()
                && self.body.uses_at(pattern.start()).is_empty()
            {
                self.error(pattern, "CS0103", "a case takes no discard alone: write var _");
            }
            self.pattern(pattern, &input);
        }
        if self.found.errors.len() > earlier {
            return;
        }
        let is_guarded = |case: &Node| {
            case.child_of_kind(When).is_some_and(|it| self.body.constant(it.first()) != Some(&Constant::Boolean(true)))
        };
        let mut patterns = Vec::from_iter(cases.iter().map(|case| (case.first(), is_guarded(case))));
        if let Some(index) = self.first_unreachable(&patterns, &input) {
            let constant = |at: usize| {
                if let Pattern::ConstantOrType(value) = Pattern::of(patterns[at].0) {
                    self.body.constant(value)
                } else {
                    None
                }
            };
            let is_repeated =
                constant(index).is_some() && (0..index).any(|at| !patterns[at].1 && constant(at) == constant(index));
            let id = if switch.kind() != Switch {
                "CS8510"
            } else if is_repeated && !patterns[index].1 {
                "CS0152"
            } else {
                "CS8120"
            };
            return self.error(patterns[index].0, id, "the cases before {} leave nothing for it to match");
        }
        // A missing node is a pattern that matches anything.
        patterns.push((subject.part(Role::Label), false));
        if self.is_last_unreachable(&patterns, &input) {
            self.exhaustive.insert(switch.start());
        }
    }
}
