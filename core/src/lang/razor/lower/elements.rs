//! Plain elements, and the attributes with an `@` that any tag of a component may have.

use super::{Island, Lowered, ValueRole};
use crate::base::Span;
use crate::decl::Primitive;
use crate::lang::razor::components::{NAMESPACE, framework_type};
use crate::lang::razor::syntax::{Attribute, Dialect, Element};
use crate::model::Ty;

/// `@bind-Value:after` has the name `bind-Value` and the modifier `after`.
pub struct DirectiveAttribute<'t> {
    pub name: &'t str,
    pub modifier: &'t str,
}

impl<'t> DirectiveAttribute<'t> {
    pub fn of(text: &'t str, name: Span) -> Option<DirectiveAttribute<'t>> {
        let whole = name.of(text).strip_prefix('@')?;
        let (name, modifier) = whole.split_once(':').unwrap_or((whole, ""));
        Some(DirectiveAttribute { name, modifier })
    }
}

impl Lowered<'_> {
    pub(super) fn element(&mut self, element: &Element) {
        let is_done = match self.source.dialect {
            Dialect::Component => self.component(element),
            Dialect::View => self.with_tag_helpers(element),
        };
        if is_done {
            return;
        }
        let has_code = |it: &Attribute| !it.nodes.is_empty() || self.text(it.name).starts_with('@');
        if element.attributes.iter().any(has_code) {
            self.statement(element.start(), Island::Tag(None), |this| {
                for attribute in &element.attributes {
                    if !this.directive_attribute(attribute) {
                        this.text_value(attribute);
                    }
                }
            });
        }
        self.nodes(&element.children);
    }

    /// `EventCallback`, or with an argument `EventCallback<T>`.
    pub fn callback(&self, argument: Option<Ty>) -> Ty {
        let arguments = Vec::from_iter(argument);
        match framework_type(self.model, self.scope, NAMESPACE, "EventCallback", arguments.len()) {
            Some(id) => Ty::Named(id, arguments.into()),
            None => Ty::Unknown,
        }
    }

    /// False if it is none, or none that is in scope: the compiler then takes its value for text.
    pub(super) fn directive_attribute(&mut self, attribute: &Attribute) -> bool {
        let Some(scope) = &self.components else { return false };
        let Some(DirectiveAttribute { name, modifier }) = DirectiveAttribute::of(self.code.text, attribute.name) else {
            return false;
        };
        let is_binding = name == "bind" || name.starts_with("bind-");
        let (ty, role) = match (name, modifier) {
            ("key" | "attributes" | "rendermode", "") => (Ty::Unknown, ValueRole::Passed),
            ("ref", "") => (Ty::Unknown, ValueRole::Reference),
            (_, "") if is_binding => (Ty::Unknown, ValueRole::Bound),
            (_, "get") if is_binding => (Ty::Unknown, ValueRole::Getter),
            (_, "set") if is_binding => (self.callback(Some(Ty::Unknown)), ValueRole::Setter),
            (_, "after") if is_binding => (self.callback(None), ValueRole::Passed),
            (_, "culture") if is_binding => (Ty::Unknown, ValueRole::Passed),
            _ => match scope.event_arguments(name) {
                Some(arguments) if modifier.is_empty() => (self.callback(Some(arguments)), ValueRole::Passed),
                Some(_) => (self.model.primitive(Primitive::Boolean), ValueRole::Passed),
                None if name.starts_with("on") && scope.lacks_events() => (Ty::Unknown, ValueRole::Passed),
                None => return false,
            },
        };
        self.value(attribute, ty, role);
        true
    }
}
