//! Cuts a file into its directives, the members of `@code`, and the markup around them.

use std::sync::Arc;

use super::details_of;
use super::syntax::DirectiveKind;
use crate::base::Span;
use crate::lang::csharp;
use crate::model::index::{DocumentId, Part};
use crate::model::{Budget, Model, Owner, Position, Scope, Shape, Unit};

pub fn units(model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
    let summary = &model.document(document).summary;
    let namespace = summary.namespaces.len() as u32 - 1;
    let class = summary.types.first().map(|_| model.index.type_of(Part { document, index: 0 }));
    let inside = Scope { document, namespace, ty: class, member: None, position: Position::Inside };
    let owner = class.map_or(Owner::Directive, Owner::Type);

    let mut units = csharp::units_of_types(model, document, budget);
    // C# has cut out the class's header, which has no text.
    units.retain(|unit| unit.span.len() > 0);
    for directive in &details_of(model, document).source.syntax.directives {
        let span = directive.span;
        if let Some(property) = units.iter_mut().find(|unit| unit.span == span) {
            property.shape = Shape::Markup;
            continue;
        }
        let (owner, scope) = match directive.kind {
            DirectiveKind::Using => (Owner::Directive, Scope { ty: None, position: Position::Using, ..inside }),
            DirectiveKind::Inherits | DirectiveKind::Implements | DirectiveKind::TypeParameter => {
                (owner, Scope { position: Position::BaseList, ..inside })
            }
            _ => (owner, inside),
        };
        units.push(Unit::new(owner, Shape::Markup, scope, span.start, span, budget));
    }
    units.sort_by_key(|unit| unit.span.start);
    if class.is_some() {
        let whole = Span::new(0, summary.text.as_str().len() as u32);
        units.insert(0, Unit::new(owner, Shape::Surrounding, inside, 0, whole, budget));
    }
    units
}
