//! Cuts a C# file into the pieces that bind on their own, and binds one.

use std::ops::Range;
use std::sync::Arc;

use super::{Binder, Fault, Returns};
use crate::base::{HashSet, Span, interrupt, limits};
use crate::decl::{MemberKind, TypeKind};
use crate::lang::csharp::syntax::ast::Ident;
use crate::lang::csharp::syntax::tree::Tree;
use crate::lang::csharp::syntax::{self, Extent, Shape};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::{Budget, Model, Owner, Position, Scope, Target, Ty, Unit, Use, UseKind};

/// Sorted by position. They do not overlap.
pub fn units(model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
    let summary = &model.document(document).summary;
    let mut units = Vec::new();
    let mut add = |owner, shape, scope, lead, span| units.push(Unit::new(owner, shape, scope, lead, span, budget));
    let file = Scope { document, namespace: 0, ty: None, member: None, position: Position::Inside };
    for (level, namespace) in summary.namespaces.iter().enumerate() {
        let scope = Scope { namespace: level as u32, position: Position::Using, ..file };
        namespace
            .usings
            .iter()
            .for_each(|using| add(Owner::Directive, Shape::Directive, scope, using.span.start, using.span));
    }
    summary.global_attributes.iter().for_each(|&span| add(Owner::Directive, Shape::Directive, file, span.start, span));
    if let Some(span) = summary.statements {
        // Top-level statements belong to `Program`, whose other parts they see.
        let own = |id: &TypeId| model.index.ty(*id).assembly == model.document(document).assembly;
        let programs = model.index.namespace_member(Default::default(), crate::base::Name::new("Program"));
        add(
            Owner::Statements,
            Shape::Statements,
            Scope { ty: programs.and_then(|p| p.types.iter().copied().find(own)), ..file },
            span.start,
            span,
        );
    }
    let header = |extent: &Extent| Span::new(extent.span.start, extent.header.end);
    for (index, ty) in summary.types.iter().enumerate() {
        let part = Part { document, index: index as u32 };
        let id = model.index.type_of(part);
        let scope = model.scope_of(id, part, Position::Inside);
        let shape = if ty.decl.kind == TypeKind::Delegate { Shape::Delegate } else { Shape::Type };
        add(Owner::Type(id), shape, scope, ty.extent.lead, header(&ty.extent));
        ty.extensions
            .iter()
            .for_each(|(extent, _)| add(Owner::Extension(id), Shape::Extension, scope, extent.lead, header(extent)));
        for (index, member) in ty.members.iter().map(|member| &member.outline).enumerate() {
            let id = model.member_in(id, part, index);
            let shape = if member.kind == MemberKind::EnumMember { Shape::EnumMember } else { Shape::Member };
            add(Owner::Member(id), shape, Scope { member: Some(id), ..scope }, member.extent.lead, member.extent.span);
        }
    }
    units.sort_by_key(|unit| unit.span.start);
    units.dedup_by_key(|unit| unit.span);
    units.shrink_to_fit();
    units
}

impl Unit {
    /// Empty for any language but C#.
    pub fn tree<'a>(&self, model: &'a Model) -> Tree<'a> {
        let summary = &model.document(self.scope.document).summary;
        let end = if crate::lang::csharp::is_csharp(summary) { self.span.end } else { self.span.start };
        Tree::parse(summary.code(), self.shape, Span::new(self.span.start, end))
    }

    /// The error is a place that the parser could not read.
    pub fn faults(&self, model: &Model) -> Result<Vec<Fault>, Span> {
        interrupt::check();
        let unit = syntax::lower(model.document(self.scope.document).summary.code(), self.shape, self.span);
        if let Some(&doubtful) = unit.doubtful.iter().min_by_key(|span| span.start) {
            return Err(doubtful);
        }
        let mut binder = Binder { faults: Some(Vec::new()), ..self.binder(model, 0..0) };
        binder.scoped(|binder| binder.unit(self.owner, &unit));
        binder.fault_declaration(self.owner, self.span.start);
        // Out of fuel, lambdas were bound with unknown parameters, and calls may have failed for that.
        let faults = binder.faults.filter(|_| binder.fuel > 0).unwrap_or_default();
        let adopted =
            |found: &Use| if let Target::Fault(at) = found.target { faults.get(at as usize).cloned() } else { None };
        Ok(binder.uses.iter().filter_map(adopted).collect())
    }

    fn binder<'a>(&self, model: &'a Model, probe: Range<u32>) -> Binder<'a> {
        let document = model.document(self.scope.document);
        Binder {
            model,
            scope: self.scope,
            language_version: model.index.assembly(document.assembly).language_version,
            env: Default::default(),
            returns: Returns::To(Ty::Unknown),
            yields: Ty::Unknown,
            is_static: self.owner == Owner::Statements,
            is_initializing: false,
            ignores_access: false,
            is_checked: false,
            not_null: Vec::new(),
            local_constraints: Default::default(),
            uses: Vec::new(),
            faults: None,
            errors: 0,
            fuel: limits::TRIAL_EXPRESSIONS + 4 * self.span.len() as usize,
            probe,
        }
    }
}

pub fn bind(model: &Model, unit: &Unit, probe: Range<u32>) -> Vec<Use> {
    let code = model.document(unit.scope.document).summary.code();
    let lowered = syntax::lower(code, unit.shape, unit.span);
    let mut binder = unit.binder(model, probe);
    binder.scoped(|binder| binder.unit(unit.owner, &lowered));
    binder.documentation(code, unit.trivia);
    let bound: HashSet<u32> =
        binder.uses.iter().filter(|found| found.kind != UseKind::Implicit).map(|found| found.at).collect();
    for &word in lowered.words.iter().filter(|word| !bound.contains(&word.start)) {
        binder.record_as(Ident { name: code.name(word), at: word.start }, Target::Unknown, UseKind::Other, false, None);
    }
    let mut uses = binder.uses;
    for found in &mut uses {
        found.is_proved &= !lowered.doubtful.iter().any(|span| span.start <= found.at && found.at < span.end);
    }
    uses.sort_by_key(|found| found.at);
    uses.dedup_by(|a, b| (a.at, a.target) == (b.at, b.target));
    uses
}
