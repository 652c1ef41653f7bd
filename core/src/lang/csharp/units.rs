//! Cuts a C# file into the pieces that bind on their own. Signatures are explicit, so no piece needs another's body.

use std::sync::Arc;

use crate::base::Span;
use crate::decl::{MemberKind, TypeKind};
use crate::model::index::{DocumentId, Part};
use crate::model::{Budget, Extent, Model, Owner, Position, Scope, Shape, Unit};

fn header(extent: &Extent) -> Span {
    Span::new(extent.span.start, extent.header.end)
}

/// Sorted by position. They do not overlap.
pub fn units(model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
    let summary = &model.document(document).summary;
    let mut units = units_of_types(model, document, budget);
    let mut add = |owner, shape, scope, lead, span| units.push(Unit::new(owner, shape, scope, lead, span, budget));
    let file = Scope { document, namespace: 0, ty: None, member: None, position: Position::Inside };
    for (level, namespace) in summary.namespaces.iter().enumerate() {
        let scope = Scope { namespace: level as u32, position: Position::Using, ..file };
        for using in &namespace.usings {
            add(Owner::Directive, Shape::Directive, scope, using.span.start, using.span);
        }
    }
    for &span in &summary.global_attributes {
        add(Owner::Directive, Shape::Directive, file, span.start, span);
    }
    units.sort_by_key(|unit| unit.span.start);
    units.shrink_to_fit();
    units
}

/// The headers and the members of the document's types, sorted by position.
pub fn units_of_types(model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
    let summary = &model.document(document).summary;
    let mut units = Vec::new();
    let mut add = |owner, shape, scope, lead, span| units.push(Unit::new(owner, shape, scope, lead, span, budget));
    for (index, ty) in summary.types.iter().enumerate() {
        let part = Part { document, index: index as u32 };
        let id = model.index.type_of(part);
        if ty.is_implied()
            && let Some(span) = summary.statements
        {
            // Top-level statements belong to `Program`, whose other parts they see.
            add(Owner::Statements, Shape::Statements, model.scope_of(id, part, Position::Inside), span.start, span);
            continue;
        }
        let scope = model.scope_of(id, part, Position::Inside);
        let shape = if ty.decl.kind == TypeKind::Delegate { Shape::Delegate } else { Shape::Type };
        add(Owner::Type(id), shape, scope, ty.extent.lead, header(&ty.extent));
        for (extent, _) in &ty.extensions {
            add(Owner::Extension(id), Shape::Extension, scope, extent.lead, header(extent));
        }
        for (index, member) in ty.members.iter().map(|member| &member.outline).enumerate() {
            let id = model.member_in(id, part, index);
            let shape = if member.kind == MemberKind::EnumMember { Shape::EnumMember } else { Shape::Member };
            add(Owner::Member(id), shape, Scope { member: Some(id), ..scope }, member.extent.lead, member.extent.span);
        }
    }
    units.sort_by_key(|unit| unit.span.start);
    // The variables of one field share their declaration.
    units.dedup_by_key(|unit| unit.span);
    units
}
