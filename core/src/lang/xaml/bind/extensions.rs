//! Markup extensions, and the types that a plain value names.

use roxmltree::Node;

use super::{Binder, Context};
use crate::base::Span;
use crate::lang::markup::is_in_name;
use crate::lang::xaml::searching::EXTENSION;
use crate::lang::xaml::types::code_namespace;
use crate::lang::xaml::values::{Extension, Value};
use crate::lang::xaml::xml::split;
use crate::model::{Ty, UseKind};

impl Binder<'_> {
    /// Gives the type of what it makes, where that is declared.
    pub(super) fn value(&mut self, element: Node, value: &Value, context: &Context) -> Ty {
        let extension = match value {
            Value::Extension(extension) => extension,
            Value::Text(text) => {
                self.prefixed_names(element, *text);
                return Ty::Unknown;
            }
        };
        let text = self.text;
        let (custom, name) = self.extension_type(element, extension.name);
        if custom.id().is_some_and(|id| self.model.index.ty(id).in_library.is_none()) || custom == Ty::Unknown {
            self.note_type(name, &custom);
            self.arguments(element, extension, &custom, context);
            return Ty::Unknown;
        }
        let first = |name| extension.first(text, name);
        match name.of(text).trim_end_matches(EXTENSION) {
            "Binding" | "CompiledBinding" | "ReflectionBinding" => {
                self.binding(element, extension, &context.data, context)
            }
            "Bind" => self.binding(element, extension, &context.page, context),
            "Static" => {
                first("Member").and_then(Value::text).map(|it| self.static_member(element, it)).unwrap_or_default()
            }
            "Reference" => {
                first("Name").and_then(Value::text).map(|it| self.named_element(element, it)).unwrap_or_default()
            }
            "DesignInstance" => first("Type").map(|it| self.type_value(element, it)).unwrap_or_default(),
            "RelativeSource" => {
                extension.named(text, "AncestorType").map(|it| self.type_value(element, it)).unwrap_or_default()
            }
            "Type" => {
                self.type_value(element, value);
                Ty::Unknown
            }
            "TemplateBinding" => {
                if let Some(property) = first("Property").and_then(Value::text) {
                    self.property(element, &context.styled, property, UseKind::Read);
                }
                self.arguments(element, extension, &custom, context);
                Ty::Unknown
            }
            _ => {
                self.arguments(element, extension, &custom, context);
                Ty::Unknown
            }
        }
    }

    fn extension_type(&self, element: Node, written: Span) -> (Ty, Span) {
        match self.resolve(element, written, EXTENSION) {
            (Ty::Missing(..), _) => self.resolve(element, written, ""),
            found => found,
        }
    }

    fn arguments(&mut self, element: Node, extension: &Extension, owner: &Ty, context: &Context) {
        for argument in &extension.arguments {
            if let Some(name) = argument.name {
                self.property(element, owner, name, UseKind::Write);
            }
            self.value(element, &argument.value, context);
        }
    }

    /// `prefix:Order`, or `{x:Type prefix:Order}`.
    pub(super) fn type_value(&mut self, element: Node, value: &Value) -> Ty {
        match value {
            Value::Text(written) if written.of(self.text).contains('(') => {
                self.prefixed_names(element, *written);
                Ty::Unknown
            }
            Value::Text(written) => self.written_type(element, *written),
            Value::Extension(extension) if extension.name.of(self.text).ends_with("Type") => {
                extension.first(self.text, "TypeName").map(|name| self.type_value(element, name)).unwrap_or_default()
            }
            Value::Extension(_) => Ty::Unknown,
        }
    }

    /// `prefix:Colors.Accent`
    fn static_member(&mut self, element: Node, written: Span) -> Ty {
        let Some((owner, path)) = split(self.text, written, '.') else { return Ty::Unknown };
        let owner = self.written_type(element, owner);
        if matches!(owner, Ty::Missing(..)) { Ty::Unknown } else { self.path(element, owner, path) }
    }

    /// Wherever a word follows the prefix of a namespace in code, it is a type.
    pub(super) fn prefixed_names(&mut self, element: Node, span: Span) {
        let text = span.of(self.text);
        for (colon, _) in text.match_indices(':') {
            let start = text[..colon].trim_end_matches(is_in_name).len();
            let length =
                text[colon + 1..].find(|c| !is_in_name(c) && c != '.' && c != '+').unwrap_or(text.len() - colon - 1);
            if length == 0 || element.lookup_namespace_uri(Some(&text[start..colon])).and_then(code_namespace).is_none()
            {
                continue;
            }
            let written = Span::new(span.start + start as u32, span.start + (colon + 1 + length) as u32);
            if written.of(self.text).contains('.') {
                self.property(element, &Ty::Unknown, written, UseKind::Other);
            } else {
                self.written_type(element, written);
            }
        }
    }
}
