//! `{Binding Owner.Pets[0].Name}` and `{x:Bind}`. A name is proved only if the type that it is looked up in is declared.

use roxmltree::Node;

use super::{Binder, Context};
use crate::base::Span;
use crate::decl::MemberKind;
use crate::lang::markup::{self, word_at};
use crate::lang::xaml::values::{Extension, Value};
use crate::lang::xaml::xml::{split, trimmed};
use crate::model::{Target, Ty, UseKind};

const SOURCES: [&str; 3] = ["Source", "RelativeSource", "ElementName"];

impl Binder<'_> {
    pub(super) fn binding(&mut self, element: Node, binding: &Extension, start: &Ty, context: &Context) -> Ty {
        let mut source = start.clone();
        let mut declared = None;
        let mut is_converted = false;
        for argument in &binding.arguments {
            let Some(name) = argument.name.map(|name| name.of(self.text)) else { continue };
            is_converted |= name == "Converter";
            match (name.rsplit(':').next().unwrap_or(name), argument.value.text()) {
                ("Path", _) => {}
                ("ElementName", Some(name)) => source = self.named_element(element, name),
                ("Source" | "RelativeSource", _) => source = self.value(element, &argument.value, context),
                ("DataType", _) => declared = Some(self.type_value(element, &argument.value)),
                ("BindBack", Some(method)) => _ = self.path(element, start.clone(), method),
                _ => _ = self.value(element, &argument.value, context),
            }
        }
        let mut ty = declared.unwrap_or(source);
        if let Some(path) = binding.first(self.text, "Path").and_then(Value::text) {
            ty = self.path(element, ty, path);
        }
        if is_converted { Ty::Unknown } else { ty }
    }

    /// `<Binding Path="Name" />`
    pub(super) fn binding_element(&mut self, element: Node, path: Span, context: &Context) {
        let has_source = SOURCES.iter().any(|name| self.xml.property(element, name).is_some());
        let is_plain = !has_source && element.first_element_child().is_none();
        self.path(element, if is_plain { context.data.clone() } else { Ty::Unknown }, path);
    }

    /// Gives the type at its end.
    pub(super) fn path(&mut self, element: Node, start: Ty, path: Span) -> Ty {
        let text = self.text;
        let mut ty = start.clone();
        let mut rest = trimmed(text, path);
        while let Some(next) = rest.of(text).chars().next() {
            let word = word_at(text, rest.start);
            let mut end = word.end.min(rest.end);
            if word.len() > 0 && !text[word.end as usize..].starts_with(':') {
                ty = self.step(&ty, word);
            } else if matches!(next, '.' | '!' | '?') {
                end = rest.start + 1;
            } else if next == '#' {
                let name = word_at(text, rest.start + 1);
                ty = self.named_element(element, name);
                end = name.end.min(rest.end);
            } else if let Some((_, after)) = split(text, rest, ']').filter(|_| next == '[') {
                ty = self.item_of(&ty);
                end = after.start;
            } else {
                // A cast, an attached property, a function's arguments, or Avalonia's `$parent`.
                self.prefixed_names(element, rest);
                let mut unbound = markup::possible_uses(text, rest);
                unbound.retain(|it| {
                    !text[..it.at as usize].ends_with(':') && !self.uses.iter().any(|own| own.at == it.at)
                });
                self.uses.extend(unbound);
                return Ty::Unknown;
            }
            rest.start = end;
        }
        ty
    }

    fn step(&mut self, owner: &Ty, name: Span) -> Ty {
        let Some(found) = self.find(owner, name.of(self.text)) else {
            // At run time the data may be of a derived type.
            self.note(name, Target::Unknown, UseKind::Read);
            return Ty::Unknown;
        };
        let is_method = self.model.member_kind(found.members[0]) == MemberKind::Method;
        self.note_members(name, &found.members, if is_method { UseKind::Other } else { UseKind::Read }, true);
        found.ty
    }

    fn item_of(&self, collection: &Ty) -> Ty {
        match collection {
            Ty::Array(item, _) => Ty::clone(item),
            _ => self.find(collection, "this[]").map(|indexer| indexer.ty).unwrap_or_default(),
        }
    }
}
