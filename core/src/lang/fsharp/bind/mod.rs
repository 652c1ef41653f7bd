//! Binds F# by scope. Types come only from annotations, constructors and declarations, so whatever would need inference
//! is recorded as possible.

mod arguments;
mod expressions;
mod implicit;
mod members;
mod names;
mod patterns;
mod records;
mod typing;
mod written;

use std::ops::Range;
use std::sync::Arc;

use self::typing::Types;
use crate::base::{HashMap, Name, Span};
use crate::decl::{Segment, TypePath};
use crate::lang::fsharp::items::{File, Fragment, Piece};
use crate::lang::fsharp::scope::{Environment, Wanted};
use crate::lang::fsharp::syntax::Tokens;
use crate::model::index::{DocumentId, Part};
use crate::model::{Budget, Model, Owner, Position, Scope, Shape, Symbol, Target, Ty, Unit, Use, UseKind};

struct Local {
    name: Name,
    at: u32,
    scope: Span,
    ty: Ty,
    is_active_pattern: bool,
}

struct Binder<'a> {
    model: &'a Model,
    scope: Scope,
    tokens: &'a Tokens<'a>,
    /// In the order in which they come into scope.
    locals: Vec<Local>,
    /// The parameters of the primary constructor around it.
    class_locals: Vec<Local>,
    types: Types,
    /// The ends of the labels that are bound apart from the walk, by their first tokens.
    labels: HashMap<usize, usize>,
    /// The brackets that the walk is in, each with whether it is a computation expression that source may define.
    brackets: Vec<(usize, bool)>,
    /// Of patterns and attributes, which may hold code again.
    depth: usize,
    uses: Vec<Use>,
    /// The places whose types are wanted. `None` if only the type of the body is, and then no other body is looked at.
    probe: Option<Range<u32>>,
    /// The type of its last body.
    result: Ty,
}

struct Bound {
    locals: Vec<Local>,
    uses: Vec<Use>,
    result: Ty,
}

/// One for each piece that the skim found.
pub fn units(model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
    let Some(file) = model.document(document).summary.fsharp() else { return Vec::new() };
    let mut units = Vec::with_capacity(file.pieces.len());
    for piece in &file.pieces {
        let mut scope = Scope { document, namespace: 0, ty: None, member: None, position: Position::Inside };
        let mut owner = Owner::Directive;
        if let Some(index) = piece.ty {
            let part = Part { document, index };
            let ty = model.index.type_of(part);
            scope.ty = Some(ty);
            scope.member = piece.member.map(|index| model.member_in(ty, part, index as usize));
            owner = scope.member.map_or(Owner::Type(ty), Owner::Member);
        }
        units.push(Unit::new(owner, Shape::Member, scope, piece.lead, piece.span, budget));
    }
    units
}

pub fn bind(model: &Model, unit: &Unit, probe: Range<u32>) -> Vec<Use> {
    let Some(file) = model.document(unit.scope.document).summary.fsharp() else { return Vec::new() };
    let Some(piece) = file.piece_at(unit.span.start) else { return Vec::new() };
    let mut uses = bind_piece(model, unit.scope, file, piece, Some(probe)).uses;
    uses.sort_by_cached_key(|found| found.at);
    uses.dedup_by(|a, b| (a.at, a.target, a.name) == (b.at, b.target, b.name));
    uses
}

fn bind_piece(model: &Model, scope: Scope, file: &File, piece: &Piece, probe: Option<Range<u32>>) -> Bound {
    let summary = &model.document(scope.document).summary;
    let run = |piece: &Piece, scope, class_locals| {
        let (tokens, probe) = (&Tokens::of(summary.code(), piece.span), probe.clone());
        let (locals, types, labels, brackets, depth, uses, result) = Default::default();
        let mut binder =
            Binder { model, scope, tokens, locals, class_locals, types, labels, brackets, depth, uses, probe, result };
        piece.fragments.iter().for_each(|fragment| binder.fragment(*fragment));
        Bound { locals: binder.locals, uses: binder.uses, result: binder.result }
    };
    let class = piece.ty.map(|index| &summary.types[index as usize]).filter(|ty| ty.decl.parameters.is_some());
    let header = class.and_then(|ty| file.piece_at(ty.name_at)).filter(|header| header.span != piece.span);
    let class_locals = header.map(|header| run(header, Scope { member: None, ..scope }, Vec::new()).locals);
    run(piece, scope, class_locals.unwrap_or_default())
}

impl<'a> Binder<'a> {
    fn here(&self, at: u32) -> Environment<'a> {
        self.model.environment(self.scope.document, at)
    }

    /// The name that a token is, and where.
    fn place(&self, at: usize) -> (Name, u32) {
        (self.tokens.name(at), self.tokens.start(at))
    }

    fn record(&mut self, (name, at): (Name, u32), target: Target, kind: UseKind, is_proved: bool, ty: &Ty) {
        let ty =
            (self.probe.as_ref().is_some_and(|it| it.contains(&at)) && *ty != Ty::Unknown).then(|| ty.clone().into());
        self.uses.push(Use { at, name, target, kind, is_proved, ty });
    }

    /// With the kind `Other` it may be anything; else see `Searching::may_mean`.
    fn record_unknown(&mut self, segment: &Segment, kind: UseKind) {
        self.record((segment.name, segment.at), Target::Unknown, kind, false, &Ty::Unknown);
    }

    /// `kind` is for a member.
    fn record_symbol(&mut self, segment: &Segment, symbol: Symbol, kind: UseKind, ty: &Ty) {
        let kind = match symbol {
            Symbol::Namespace(_) => UseKind::Other,
            Symbol::Type(_) => UseKind::Type,
            Symbol::Member(_) => kind,
        };
        self.record((segment.name, segment.at), Target::Symbol(symbol), kind, true, ty);
    }

    /// Records what the path's first segments mean, and returns those.
    fn resolve(&mut self, path: &TypePath, wanted: Wanted, kind: UseKind) -> Vec<Symbol> {
        let found = path.segments.first().map(|first| self.here(first.at).resolve(path, wanted)).unwrap_or_default();
        for (index, (segment, &symbol)) in path.segments.iter().zip(&found).enumerate() {
            let ty = if let Symbol::Member(id) = symbol { self.model.signature(id).ty.clone() } else { Ty::Unknown };
            let kind = if index + 1 == path.segments.len() { kind } else { UseKind::Read };
            // A module's abbreviation is a name of its own.
            if !matches!(symbol, Symbol::Type(id) if self.model.index.ty(id).name != segment.name) {
                self.record_symbol(segment, symbol, kind, &ty);
            }
        }
        found
    }

    fn fragment(&mut self, fragment: Fragment) {
        let (model, tokens) = (self.model, self.tokens);
        match fragment {
            Fragment::Container(span) => {
                if let Some((path, _)) = tokens.path(tokens.within(span), 0) {
                    self.resolve(&path, Wanted::Container, UseKind::Other);
                }
            }
            Fragment::Attributes(span) => self.attributes(tokens.within(span)),
            Fragment::Types(span) => self.types(tokens.within(span)),
            Fragment::Pattern(span) => self.pattern(tokens.within(span), Span::default(), &Ty::Unknown),
            Fragment::Parameters(span, scope) => {
                let inherited = self.inherited_parameters();
                self.parameters(tokens.within(span), scope, &inherited);
            }
            Fragment::This(name, scope) => {
                let receiver = self.scope.member.and_then(|id| model.signature(id).receiver.clone());
                let ty = receiver.or(self.scope.ty.map(|id| model.self_type(id))).unwrap_or_default();
                self.declare(self.place(tokens.within(name).start), scope, ty);
            }
            Fragment::Code(span) => {
                self.expect_result(tokens.within(span));
                self.code(tokens.within(span));
                self.result = self.type_of(tokens.within(span));
            }
        }
    }

    fn declare(&mut self, (name, at): (Name, u32), scope: Span, ty: Ty) {
        if scope.len() == 0 || name == "_" {
            return;
        }
        // The sides of `A x | B x` have the same variables.
        match self.locals.iter().rev().take_while(|it| it.scope == scope).find(|it| it.name == name) {
            Some(first) => self.record((name, at), Target::Local(first.at), UseKind::Other, true, &ty),
            None => {
                self.record((name, at), Target::Local(at), UseKind::Declaration, true, &ty);
                self.locals.push(Local { name, at, scope, ty, is_active_pattern: false });
            }
        }
    }
}
