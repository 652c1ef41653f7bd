//! Binds F# by scope. Types come only from annotations, constructors and declared results, so whatever would need
//! inference is recorded as possible.

mod expressions;
mod members;
mod patterns;
mod records;

use std::ops::Range;

use super::{Target, Unit, Use, UseKind};
use crate::base::{HashMap, Name, Order, Span};
use crate::decl::fsharp::{File, Fragment, Piece};
use crate::decl::{Segment, TypePath, TypeRef};
use crate::syntax::fsharp::{Kind, Tokens};
use crate::types::fsharp::{Environment, Wanted};
use crate::types::{Model, Scope, Symbol, Ty};

#[derive(Clone)]
struct Local {
    name: Name,
    at: u32,
    scope: Span,
    ty: Ty,
    /// What a `let` gives it, whose type is known once that is bound.
    value: Span,
}

struct Binder<'a> {
    model: &'a Model,
    scope: Scope,
    tokens: &'a Tokens<'a>,
    /// Sorted by where they are declared.
    locals: Vec<Local>,
    /// The parameters of the primary constructor around it.
    class_locals: Vec<Local>,
    /// By the end of an expression, its start and its type.
    types: HashMap<u32, (u32, Ty)>,
    /// The ends of the labels that are bound already, by their first tokens.
    labels: HashMap<usize, usize>,
    uses: Vec<Use>,
    probe: Range<u32>,
}

pub fn bind(model: &Model, unit: &Unit, file: &File, probe: Range<u32>) -> Vec<Use> {
    let summary = &model.document(unit.scope.document).summary;
    let holding = |at: u32| {
        file.pieces.get(file.pieces.partition_point(|piece| piece.span.end <= at)).filter(|piece| piece.span.holds(at))
    };
    let run = |piece: &Piece, class_locals| {
        let tokens = Tokens::of(summary.code(), piece.span);
        let (locals, types, labels, uses) = Default::default();
        let mut binder = Binder {
            model,
            scope: unit.scope,
            tokens: &tokens,
            locals,
            class_locals,
            types,
            labels,
            uses,
            probe: probe.clone(),
        };
        piece.fragments.iter().for_each(|fragment| binder.fragment(*fragment));
        (binder.locals, binder.uses)
    };
    let Some(piece) = holding(unit.span.start) else { return Vec::new() };
    let class = piece.ty.map(|index| &summary.types[index as usize]).filter(|ty| ty.decl.parameters.is_some());
    let header = class.and_then(|ty| holding(ty.name_at)).filter(|header| header.span != piece.span);
    let mut uses = run(piece, header.map(|header| run(header, Vec::new()).0).unwrap_or_default()).1;
    uses.order_by_key(|found| found.at);
    uses.dedup_by(|a, b| (a.at, a.target) == (b.at, b.target));
    uses
}

impl<'a> Binder<'a> {
    fn here(&self, at: u32) -> Environment<'a> {
        self.model.environment(self.scope.document, at)
    }

    fn record(&mut self, (name, at): (Name, u32), target: Target, kind: UseKind, is_proved: bool, ty: &Ty) {
        let ty = (self.probe.contains(&at) && *ty != Ty::Unknown).then(|| ty.clone().into());
        self.uses.push(Use { at, name, target, kind, is_proved, ty });
    }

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
            self.record_symbol(
                segment,
                symbol,
                if index + 1 == path.segments.len() { kind } else { UseKind::Read },
                &ty,
            );
        }
        found
    }

    fn fragment(&mut self, fragment: Fragment) {
        let tokens = self.tokens;
        match fragment {
            Fragment::Container(span) => {
                tokens
                    .path(tokens.within(span), 0)
                    .into_iter()
                    .for_each(|(path, _)| drop(self.resolve(&path, Wanted::Container, UseKind::Other)));
            }
            Fragment::Attributes(span) => self.attributes(tokens.within(span)),
            Fragment::Types(span) => self.types(tokens.within(span)),
            Fragment::Patterns(span, scope) => self.pattern(tokens.within(span), scope, Span::default()),
            Fragment::This(name, scope) => {
                let receiver = self.scope.member.and_then(|id| self.model.signature(id).receiver.clone());
                let ty = receiver.or(self.scope.ty.map(|id| self.model.self_type(id))).unwrap_or_default();
                self.declare((tokens.name(tokens.within(name).start), name.start), scope, ty, Span::default());
            }
            Fragment::Code(span) => self.code(tokens.within(span)),
        }
    }

    fn declare(&mut self, (name, at): (Name, u32), scope: Span, ty: Ty, value: Span) {
        if scope.len() > 0 && name != "_" {
            self.record((name, at), Target::Local(at), UseKind::Declaration, true, &ty);
            self.locals.push(Local { name, at, scope, ty, value });
        }
    }

    /// Every type in a stretch that has labels, constraints and marks between them.
    fn types(&mut self, range: Range<usize>) {
        let (tokens, mut at) = (self.tokens, range.start);
        while at < range.end {
            // A constraint's `(member Name: ...)` names no type of that name.
            let is_label = tokens.keyword(at.wrapping_sub(1)) == "member";
            at = match tokens.ty(at..range.end).filter(|_| !is_label && !tokens.is_attribute(at)) {
                Some((written, end)) => {
                    self.attributes_within(at..end);
                    self.written_type(&written);
                    end.max(at + 1)
                }
                None if tokens.is_attribute(at) => {
                    self.attributes(at + 2..tokens.after(at) - 2);
                    tokens.after(at)
                }
                None => at + 1,
            };
        }
    }

    fn attributes_within(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        range.filter(|&at| tokens.is_attribute(at)).for_each(|at| self.attributes(at + 2..tokens.after(at) - 2));
    }

    /// Records its names, and gives what it means.
    fn written_type(&mut self, written: &TypeRef) -> Ty {
        self.record_type(written);
        self.model.resolve(self.scope, written)
    }

    fn record_type(&mut self, written: &TypeRef) {
        match written {
            TypeRef::Path(path) => {
                path.segments
                    .iter()
                    .flat_map(|segment| &segment.arguments)
                    .for_each(|argument| self.record_type(argument));
                if path.segments.first().is_some_and(|first| first.at != u32::MAX) {
                    let known = self.resolve(path, Wanted::Type, UseKind::Type).len();
                    path.segments[known..].iter().for_each(|segment| self.record_unknown(segment, UseKind::Type));
                }
            }
            TypeRef::External(function) => {
                function.segments.iter().flat_map(|it| &it.arguments).for_each(|it| self.record_type(it))
            }
            TypeRef::Array(element, _) => self.record_type(element),
            TypeRef::Tuple(elements) => elements.iter().for_each(|(element, _)| self.record_type(element)),
            TypeRef::FunctionPointer(_, types) => types.iter().for_each(|ty| self.record_type(ty)),
            _ => {}
        }
    }

    /// What stands between `[<` and `>]`.
    fn attributes(&mut self, range: Range<usize>) {
        let (tokens, mut at) = (self.tokens, range.start);
        while at < range.end {
            let name = at + if tokens.is(at + 1, b':') { 2 } else { 0 };
            let end = tokens.outer(at..range.end).skip(1).find(|&next| {
                tokens.is(next, b';') || tokens.get(next).indent.is_some() && tokens.kind(next) == Kind::Name
            });
            let end = end.unwrap_or(range.end);
            if let Some((plain, after)) = tokens.path(name..end, 0) {
                let mut suffixed = plain.clone();
                suffixed
                    .segments
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.name = Name::new(&format!("{}Attribute", last.name)));
                let is_known = |path: &TypePath| {
                    self.here(tokens.start(name)).resolve(path, Wanted::Type).len() == path.segments.len()
                };
                let path = if is_known(&suffixed) || !is_known(&plain) { suffixed } else { plain };
                let ty = self.written_type(&TypeRef::Path(path.into()));
                self.named_arguments(after, &ty);
                self.code(after..end);
            }
            at = end + usize::from(tokens.is(end, b';'));
        }
    }
}
