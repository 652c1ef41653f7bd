//! An element of a view that has tag helpers.

use super::{Island, Lowered, ValueRole};
use crate::base::Name;
use crate::decl::TypeKind;
use crate::lang::csharp::syntax::ast::Ident;
use crate::lang::razor::components::is_string;
use crate::lang::razor::syntax::{Attribute, Element};
use crate::model::{Symbol, Target, Ty, UseKind};

impl Lowered<'_> {
    /// False if it has none.
    pub(super) fn with_tag_helpers(&mut self, element: &Element) -> bool {
        let helpers = self.tag_helpers.of_element(self.code.text, element);
        if helpers.is_empty() {
            return false;
        }
        let name_at = element.name.start + self.tag_helpers.prefix.len() as u32;
        for helper in &helpers {
            let ident = Ident { name: self.model.index.ty(helper.id).name, at: name_at };
            self.note(ident, Target::Symbol(Symbol::Type(helper.id)), UseKind::Type);
        }
        self.statement(element.start(), Island::Tag(None), |this| {
            for attribute in &element.attributes {
                let name = this.text(attribute.name);
                let properties: Vec<_> = helpers.iter().filter_map(|helper| helper.property(name)).collect();
                for property in &properties {
                    this.note_property(property, attribute.name.start, UseKind::Write);
                }
                match properties.first() {
                    Some(property) if !is_string(this.model, &property.ty) => this.typed_value(attribute, &property.ty),
                    _ => this.text_value(attribute),
                }
            }
            this.part_of_tag(element.name.start, Island::Content(None), |this| this.lambda(&element.children));
        });
        true
    }

    fn typed_value(&mut self, attribute: &Attribute, ty: &Ty) {
        let model = self.model;
        let Some(value) = attribute.value else { return };
        let text = self.text(value);
        let is_plain = attribute.nodes.is_empty() && !text.trim().is_empty();
        if model.last_name(ty) == "ModelExpression" {
            if !is_plain {
                return self.value(attribute, Ty::Unknown, ValueRole::Passed);
            }
            // `asp-for="Owner.Name"` means `Model.Owner.Name`.
            let island = Island::Value { ty: Ty::Unknown, role: ValueRole::Passed };
            return self.part_of_tag(attribute.name.start, island, |this| {
                this.island(value.start, Island::Model, |_| {});
                if !text.starts_with('[') {
                    this.tokens.append(&["."]);
                }
                this.tokens.copy(value);
            });
        }
        // An enum's member needs no qualifier.
        if let Some(id) = ty.id().filter(|&id| is_plain && model.index.ty(id).kind == TypeKind::Enum)
            && let Some(member) = model.members_named(id, Name::new(text)).next()
        {
            return self.note(Ident::new(text, value.start), Target::Symbol(Symbol::Member(member)), UseKind::Read);
        }
        self.value(attribute, ty.clone(), ValueRole::Passed);
    }
}
