//! The names in a directive.

use super::{Island, Lowered, ValueRole};
use crate::base::Span;
use crate::decl::{Constraint, TypeRef};
use crate::lang::razor::components::Component;
use crate::lang::razor::header::{injected_by, type_in, type_parameter_in, using_of, with_model};
use crate::lang::razor::routes;
use crate::lang::razor::syntax::{Dialect, Directive, DirectiveKind};
use crate::model::{Ty, UseKind};

impl Lowered<'_> {
    pub(super) fn directive(&mut self, directive: &Directive) {
        let (code, argument, at) = (self.code, directive.argument, directive.span.start);
        let mut types = Vec::new();
        match directive.kind {
            DirectiveKind::Using => types.extend(using_of(code, directive).map(|using| using.target)),
            DirectiveKind::Inject => types.extend(injected_by(code, directive).map(|injected| injected.ty)),
            DirectiveKind::Inherits | DirectiveKind::Implements | DirectiveKind::Layout | DirectiveKind::Model => {
                types.push(type_in(code, argument));
            }
            DirectiveKind::TypeParameter => {
                for constraint in type_parameter_in(code, argument).into_iter().flat_map(|it| it.constraints) {
                    if let Constraint::Type(bound) = constraint {
                        types.push(bound);
                    }
                }
            }
            DirectiveKind::Attribute => self.statement(at, Island::Output, |this| {
                this.tokens.copy(argument);
                this.lambda([]);
            }),
            DirectiveKind::RenderMode => self.statement(at, Island::Tag(None), |this| {
                let start = argument.start + u32::from(this.text(argument).starts_with('@'));
                let value = Island::Value { ty: Ty::Unknown, role: ValueRole::Passed };
                this.island(at + 1, value, |this| this.tokens.copy(Span::new(start, argument.end)));
            }),
            DirectiveKind::Page if self.source.dialect == Dialect::Component => self.route(argument),
            _ => {}
        }
        if self.source.dialect == Dialect::View {
            types = types.iter().map(|ty| with_model(ty, &TypeRef::Dynamic)).collect();
        }
        if !types.is_empty() {
            self.statement(at, Island::Types(types), |_| {});
        }
    }

    /// The router sets the parameter that `{Id:int}` names.
    fn route(&mut self, template: Span) {
        let Some(class) = self.scope.ty else { return };
        let component = Component::of(self.model, class);
        for name in routes::parameters(self.code.text, template) {
            if let Some(parameter) = component.parameter(self.text(name)) {
                self.note_property(parameter, name.start, UseKind::Write);
            }
        }
    }
}
