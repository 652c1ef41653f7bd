//! A tag that names a component: its parameters, its type arguments and its content.

use super::elements::DirectiveAttribute;
use super::{Island, Lowered, ValueRole};
use crate::base::{Name, Span};
use crate::lang::csharp::syntax::ast::Ident;
use crate::lang::csharp::syntax::words_in;
use crate::lang::razor::components::{Component, Property, is_string};
use crate::lang::razor::header::type_in;
use crate::lang::razor::syntax::{Attribute, Element, Node};
use crate::model::{Symbol, Target, Ty, UseKind};

pub const BIND: &str = "@bind-";
/// `@bind-Value` also sets the parameters whose names have these after `Value`.
pub const BIND_SUFFIXES: [&str; 2] = ["Changed", "Expression"];
pub const CHILD_CONTENT: &str = "ChildContent";

impl Lowered<'_> {
    /// False for a plain element. A tag that only looks like a component's may be one of a missing package.
    pub(super) fn component(&mut self, element: &Element) -> bool {
        let tag = self.text(element.name);
        let name = tag.rsplit('.').next().unwrap_or(tag);
        let Some(scope) = self.components.as_ref().filter(|_| !name.starts_with(char::is_lowercase)) else {
            return false;
        };
        let component = scope.find(tag, |name| element.attribute(self.code.text, name).is_some());
        let name_at = element.name.end - name.len() as u32;
        let target = component.as_ref().map_or(Target::Unknown, |it| Target::Symbol(Symbol::Type(it.id)));
        self.note(Ident::new(name, name_at), target, UseKind::Type);
        if let Some(component) = &component {
            self.qualifier(element, component);
        }
        self.statement(element.start(), Island::Tag(component.clone()), |this| {
            for attribute in &element.attributes {
                this.component_attribute(component.as_deref(), attribute);
            }
            this.content(component.as_deref(), element, name_at);
        });
        true
    }

    /// The `Shop.Parts` of `<Shop.Parts.Card>`.
    fn qualifier(&mut self, element: &Element, component: &Component) {
        let entry = self.model.index.ty(component.id);
        let mut words = words_in(self.code, element.name);
        words.pop();
        for word in words {
            let so_far = self.text(Span::new(element.name.start, word.end));
            let symbol = match entry.parent {
                Some(outer) if so_far.len() > entry.namespace.len() => Symbol::Type(outer),
                _ => Symbol::Namespace(Name::new(so_far)),
            };
            self.note(Ident::new(self.text(word), word.start), Target::Symbol(symbol), UseKind::Other);
        }
    }

    fn component_attribute(&mut self, component: Option<&Component>, attribute: &Attribute) {
        let name = self.text(attribute.name);
        if let Some(component) = component {
            if let Some(position) = component.type_parameters.iter().position(|&parameter| parameter == name) {
                return self.type_argument(position, attribute);
            }
            if let Some(parameter) = component.parameter(name) {
                self.note_property(parameter, attribute.name.start, UseKind::Write);
                if is_string(self.model, &parameter.ty) && self.lone_expression(attribute).is_none() {
                    return self.text_value(attribute);
                }
                return self.value(attribute, parameter.ty.clone(), ValueRole::Passed);
            }
            if self.binding(component, attribute) {
                return;
            }
        }
        if self.directive_attribute(attribute) {
            return;
        }
        self.text_value(attribute);
        // If it sets a parameter that we cannot see, its text may be C#.
        if component.is_none_or(|it| it.is_incomplete) && name != "Context" && self.lone_expression(attribute).is_none()
        {
            for word in words_in(self.code, attribute.value.unwrap_or_default()) {
                let is_in_code = |node: &Node| matches!(node, Node::Output { at, code } if *at <= word.start && word.start < code.span.end);
                if !attribute.nodes.iter().any(is_in_code) {
                    self.note(Ident { name: self.code.name(word), at: word.start }, Target::Unknown, UseKind::Other);
                }
            }
        }
    }

    fn type_argument(&mut self, position: usize, attribute: &Attribute) {
        let Some(value) = attribute.value else { return };
        // `@(List<int>)` and `@Dog` mean the same as without their marks.
        let text = self.text(value);
        let marks =
            if text.starts_with("@(") && text.ends_with(')') { (2, 1) } else { (u32::from(text.starts_with('@')), 0) };
        let mut written = type_in(self.code, Span::new(value.start + marks.0, value.end - marks.1));
        if marks.1 == 1 && matches!(written, crate::decl::TypeRef::Unreadable) {
            written = type_in(self.code, Span::new(value.start + 1, value.end));
        }
        self.part_of_tag(attribute.name.start, Island::TypeArgument(position, written), |_| {});
    }

    /// `@bind-Value` sets `Value`, `ValueChanged` and `ValueExpression`. False if the attribute is anything else.
    fn binding(&mut self, component: &Component, attribute: &Attribute) -> bool {
        let Some(directive) = DirectiveAttribute::of(self.code.text, attribute.name) else { return false };
        let name = directive.name.strip_prefix(&BIND[1..]);
        let Some(parameter) = name.and_then(|name| component.parameter(name)) else { return false };
        let role = match directive.modifier {
            "" => ValueRole::Bound,
            "get" => ValueRole::Getter,
            "set" => {
                self.value(attribute, self.callback(Some(parameter.ty.clone())), ValueRole::Passed);
                return true;
            }
            _ => return false,
        };
        let at = attribute.name.start + BIND.len() as u32;
        self.note_property(parameter, at, UseKind::Write);
        for suffix in BIND_SUFFIXES {
            if let Some(companion) = component.parameter(&format!("{}{suffix}", parameter.name)) {
                self.note_property(companion, at, UseKind::Implicit);
            }
        }
        self.value(attribute, parameter.ty.clone(), role);
        true
    }

    /// A child that is named for a `RenderFragment` parameter fills that one. The rest is `ChildContent`.
    fn content(&mut self, component: Option<&Component>, element: &Element, name_at: u32) {
        let model = self.model;
        let fragment_named = |name: &str| {
            component?.exact_parameter(name).filter(|parameter| model.last_name(&parameter.ty) == "RenderFragment")
        };
        let mut rest = Vec::new();
        for child in &element.children {
            if let Node::Element(named) = child
                && let Some(parameter) = fragment_named(self.text(named.name))
            {
                self.note_property(parameter, named.name.start, UseKind::Write);
                let context = self.context(component, Some(parameter), &[named, element]);
                self.part_of_tag(named.start(), Island::Content(context), |this| this.lambda(&named.children));
            } else {
                rest.push(child);
            }
        }
        if rest.is_empty() {
            return;
        }
        let parameter = fragment_named(CHILD_CONTENT);
        if let Some(parameter) = parameter {
            self.note_property(parameter, name_at, UseKind::Implicit);
        }
        let context = self.context(component, parameter, &[element]);
        self.part_of_tag(element.name.start, Island::Content(context), |this| this.lambda(rest));
    }

    /// The variable of a `RenderFragment<T>`. The first of `tags` that has a `Context` names it.
    fn context(
        &self,
        component: Option<&Component>,
        fragment: Option<&Property>,
        tags: &[&Element],
    ) -> Option<(Ident, Ty)> {
        let ty = match fragment.map(|fragment| &fragment.ty) {
            Some(Ty::MaybeNullable(inner)) => inner.parts().first()?.clone(),
            Some(ty) => ty.parts().first()?.clone(),
            None if component.is_none_or(|it| it.is_incomplete) => Ty::Unknown,
            None => return None,
        };
        let ident = match tags.iter().find_map(|tag| tag.attribute(self.code.text, "Context")?.value) {
            Some(name) => Ident { name: self.code.name(name), at: name.start },
            None => Ident::new("context", Ident::NONE.at),
        };
        Some((ident, ty))
    }
}
