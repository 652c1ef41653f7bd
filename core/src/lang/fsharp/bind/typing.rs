//! The types that annotations and declarations spell out. Nothing here infers one.

use std::ops::Range;

use super::{Binder, bind_piece};
use crate::base::{HashMap, Name, limits};
use crate::decl::{Modifiers, TypeKind, TypeRef};
use crate::lang::fsharp::items::{Form, Fragment};
use crate::model::{Known, MemberId, Position, Symbol, Ty};

/// The longest declaration that is bound again for the sake of its type.
const EVIDENT_BYTES: u32 = 600;

/// Keyed by tokens.
#[derive(Default)]
pub struct Types {
    /// By the end of an expression that a dot may follow, its start and its type.
    ending: HashMap<usize, (usize, Ty)>,
    /// By where the name of a function starts: where it ends, how many arguments it takes, and its result.
    functions: HashMap<usize, (usize, usize, Ty)>,
    /// By the start of an expression, its end and what its context wants.
    expected: HashMap<usize, (usize, Expected)>,
}

#[derive(Clone)]
pub enum Expected {
    Type(Ty),
    /// It is the value of a `let` with no annotation, so scope alone decides.
    Anything,
}

impl Types {
    pub fn note(&mut self, range: Range<usize>, ty: Ty) {
        self.ending.insert(range.end, (range.start, closed(&ty)));
    }

    pub fn note_function(&mut self, name: Range<usize>, groups: usize, result: Ty) {
        self.functions.insert(name.start, (name.end, groups, result));
    }

    pub fn ending_at(&self, end: usize) -> Option<(usize, Ty)> {
        self.ending.get(&end).cloned()
    }

    pub fn expected_at(&self, start: usize) -> Option<(usize, Expected)> {
        self.expected.get(&start).cloned()
    }
}

/// Without the type parameters of a method, which each call infers. Each step can double a type, so a huge one is given up.
pub fn closed(ty: &Ty) -> Ty {
    if !ty.fits(&mut { limits::NESTING }) {
        return Ty::Unknown;
    }
    ty.substitute(&|ty| matches!(ty, Ty::MethodParameter(..)).then_some(Ty::Unknown))
}

impl Binder<'_> {
    /// Of an expression that the walk has passed.
    pub(super) fn type_of(&self, range: Range<usize>) -> Ty {
        match &self.tokens.elements(range)[..] {
            [] => Ty::Unknown,
            [only] => self.type_of_element(only.clone()),
            several => closed(&Ty::tuple(several.iter().map(|it| (self.type_of_element(it.clone()), Name::EMPTY)))),
        }
    }

    fn type_of_element(&self, range: Range<usize>) -> Ty {
        let tokens = self.tokens;
        if let Some((_, ty)) = self.types.ending.get(&range.end).filter(|it| it.0 == range.start) {
            return ty.clone();
        }
        let column = tokens.column(range.start);
        let is_statement = |at: usize| {
            tokens.is(at, b';')
                || at > range.start
                    && tokens.operator(at).is_empty()
                    && tokens.get(at).indent.is_some_and(|it| it <= column)
        };
        let top = tokens.top(range.clone());
        if top.clone().any(|at| tokens.is_open_ended(at) || tokens.keyword(at) == "lazy" || is_statement(at)) {
            return Ty::Unknown;
        }
        let last = top.filter(|&at| !matches!(tokens.operator(at), "" | ".")).last();
        match last.map(|at| (at, tokens.operator(at))) {
            None => self.result_of(range, 0),
            Some((at, "|>")) => self.result_of(at + 2..range.end, 1),
            Some((at, marks @ (":" | ":>" | ":?>"))) => {
                let written = tokens.ty(at + marks.len()..range.end).filter(|it| it.1 == range.end);
                written.map(|it| self.model.resolve(self.scope, &it.0)).unwrap_or_default()
            }
            _ => Ty::Unknown,
        }
    }

    /// If the range gives a function all its arguments but those that are `piped` in.
    fn result_of(&self, range: Range<usize>, piped: usize) -> Ty {
        let Some((name_end, groups, result)) = self.types.functions.get(&range.start) else { return Ty::Unknown };
        let operands = self.tokens.operands(*name_end..range.end, 0);
        let is_whole = operands.last().map_or(*name_end, |last| last.end) == range.end;
        // In `f(x).P` the argument is only `(x)`.
        let goes_on = operands
            .first()
            .is_some_and(|it| self.tokens.is_attached(it.start) && self.tokens.after(it.start) < it.end);
        if is_whole && !goes_on && operands.len() + piped == *groups { result.clone() } else { Ty::Unknown }
    }

    /// A member's type or result: as it is annotated, or as a short body such as `Logger("a")` shows it.
    pub(super) fn result_type(&self, id: MemberId) -> Ty {
        let (model, decl) = (self.model, self.model.member_decl(id));
        let is_inherited = decl.is(Modifiers::OVERRIDE) || decl.explicit_interface.is_some();
        let evident = || {
            let place = model.member_place(id).filter(|it| it.extent.span.len() <= EVIDENT_BYTES)?;
            let file = model.document(place.part.document).summary.fsharp()?;
            let piece = file.piece_at(place.name_at)?;
            // Several bodies are accessors, and a pattern takes its body apart.
            let mut bodies = piece.fragments.iter().filter(|it| matches!(it, Fragment::Code(_) | Fragment::Pattern(_)));
            bodies.next().filter(|_| bodies.next().is_none() && decl.accessors.len() < 2)?;
            Some(bind_piece(model, model.member_scope(id, Position::Inside), file, piece, None).result)
        };
        match matches!(decl.ty, TypeRef::Unreadable) && !is_inherited && self.probe.is_some() {
            true => evident().unwrap_or_default(),
            false => model.signature(id).ty.clone(),
        }
    }

    pub(super) fn expect(&mut self, range: Range<usize>, expected: Expected) {
        let range = self.tokens.bare(range);
        self.types.expected.insert(range.start, (range.end, expected));
    }

    /// What a member's header says of its body.
    pub(super) fn expect_result(&mut self, body: Range<usize>) {
        let (model, Some(id)) = (self.model, self.scope.member) else { return };
        let Some(item) = model.item(Symbol::Member(id)) else { return };
        let is_recursive = item.visible_from <= item.name_at;
        match (&model.member_decl(id).ty, item.form) {
            (TypeRef::Unreadable, Form::Value | Form::Function | Form::Binding) if !is_recursive => {
                self.expect(body, Expected::Anything)
            }
            _ => self.expect(body, Expected::Type(model.signature(id).ty.clone())),
        }
    }

    /// The types that an override has from what it overrides.
    pub(super) fn inherited_parameters(&self) -> Vec<Ty> {
        let (model, Some(id)) = (self.model, self.scope.member) else { return Vec::new() };
        let slot = model.explicitly_implemented(id).or_else(|| model.overridden(id));
        let is_alone = |slot: &MemberId| {
            model.members_named(slot.owner, model.member_name(*slot)).all(|it| model.canonical(it) == *slot)
        };
        let Some(slot) = slot.filter(is_alone) else { return Vec::new() };
        let ancestry = model.ancestry(id.owner);
        let mut above =
            model.signature(id).explicit_interface.iter().chain(&ancestry.classes).chain(&ancestry.interfaces);
        above.find(|it| it.id() == Some(slot.owner)).map(|owner| self.parameter_types(slot, owner)).unwrap_or_default()
    }

    pub(super) fn parameter_types(&self, id: MemberId, owner: &Ty) -> Vec<Ty> {
        self.model.signature(id).parameters.iter().map(|it| closed(&it.1.seen_through(owner))).collect()
    }

    /// The arguments of a type of FSharp.Core, which may or may not be loaded.
    pub(super) fn arguments_of<'t>(&self, ty: &'t Ty, names: &[&str]) -> &'t [Ty] {
        let name = match ty {
            Ty::Missing(name, _) => *name,
            Ty::Named(id, _) if self.model.index.ty(*id).in_library.is_some() => self.model.index.ty(*id).name,
            _ => Name::EMPTY,
        };
        if names.contains(&name.as_str()) { ty.parts() } else { &[] }
    }

    /// What a loop over it gives.
    pub(super) fn element_of(&self, ty: &Ty) -> Ty {
        let model = self.model;
        match (ty, self.arguments_of(ty, &["FSharpList"])) {
            (Ty::Array(element, _), _) => Ty::clone(element),
            (_, [element]) => element.clone(),
            (Ty::Named(id, _), _) => {
                let above = model.ancestry(*id).interfaces.iter().map(|it| it.seen_through(ty));
                let all = std::iter::once(ty.clone()).chain(above);
                let mut elements = all.filter_map(|it| model.argument_of(&it, Known::Enumerable).cloned());
                elements.next().filter(|_| elements.next().is_none()).unwrap_or_default()
            }
            _ => Ty::Unknown,
        }
    }

    /// The first `count` parameters of a function or a delegate, and what is left of it.
    pub(super) fn applied(&self, function: &Ty, count: usize) -> (Vec<Ty>, Ty) {
        let model = self.model;
        if let Some(id) = function.id().filter(|&id| model.index.ty(id).kind == TypeKind::Delegate) {
            let invoke = model.members_named(id, Name::new("Invoke")).next();
            let parameters = invoke.map(|it| self.parameter_types(it, function)).filter(|it| it.len() == count);
            return (parameters.unwrap_or_default(), Ty::Unknown);
        }
        let (mut parameters, mut rest) = (Vec::new(), function);
        while parameters.len() < count {
            let [from, to] = self.arguments_of(rest, &["FSharpFunc"]) else { return (parameters, Ty::Unknown) };
            parameters.push(from.clone());
            rest = to;
        }
        (parameters, rest.clone())
    }
}
