//! Dotted names in expressions.

use std::ops::Range;

use super::typing::{Expected, closed};
use super::{Binder, Local};
use crate::base::Name;
use crate::decl::Segment;
use crate::lang::fsharp::items::Form;
use crate::lang::fsharp::scope::{Wanted, core_names};
use crate::lang::fsharp::syntax::Kind;
use crate::model::{MemberId, Symbol, Target, Ty, UseKind};

impl Binder<'_> {
    pub(super) fn local(&self, name: Name, at: u32) -> Option<&Local> {
        let is_it = |local: &&Local| local.name == name && local.scope.holds(at);
        let is_hidden =
            || self.here(at).value(name, Wanted::Value).is_some_and(|it| self.model.form(it) == Some(Form::Binding));
        self.locals.iter().rfind(is_it).or_else(|| self.class_locals.iter().rfind(is_it).filter(|_| !is_hidden()))
    }

    /// How the name that ends before `next` is used.
    pub(super) fn kind_before(&self, next: usize) -> UseKind {
        match self.tokens.operator(next) {
            "<-" => UseKind::Write,
            _ if self.tokens.is(next, b'(') && self.tokens.get(next).indent.is_none() => UseKind::Call,
            _ => UseKind::Read,
        }
    }

    /// What the name is applied to, unless it is itself an argument.
    pub(super) fn operands_of(&self, name: Range<usize>) -> Vec<Range<usize>> {
        let (tokens, before) = (self.tokens, name.start.wrapping_sub(1));
        let column = tokens.column(name.start);
        let follows_value =
            matches!(tokens.kind(before), Kind::Name | Kind::Number | Kind::Text | Kind::Mark(b')' | b']' | b'}'))
                || matches!(tokens.keyword(before), "true" | "false" | "null")
                || tokens.is(before, b'>') && tokens.operator(before) == ">" && tokens.is_attached(before);
        let line_above = || (0..name.start).rev().take(256).find_map(|at| tokens.get(at).indent);
        let starts_statement = tokens.get(name.start).indent.is_some() && line_above().is_none_or(|it| column <= it);
        let end = if follows_value && !starts_statement { name.end } else { tokens.all().end };
        tokens.operands(name.end..end, column)
    }

    /// Returns its end.
    pub(super) fn chain(&mut self, range: Range<usize>) -> usize {
        let (model, tokens, at) = (self.model, self.tokens, range.start);
        let Some((path, end)) = tokens.path(range, 0) else { return at + 1 };
        let (first, is_alone) = (&path.segments[0], path.segments.len() == 1);
        self.record_type_arguments(&path);
        if is_alone && self.custom_operation(at) {
            return end;
        }
        if let Some(local) = self.local(first.name, first.at).filter(|_| path.qualifier.is_none()) {
            let (ty, target) = (local.ty.clone(), Target::Local(local.at));
            self.record(
                (first.name, first.at),
                target,
                if is_alone { self.kind_before(end) } else { UseKind::Read },
                true,
                &ty,
            );
            self.members(&path.segments[1..], (ty, false), at..end);
            return end;
        }
        let found = self.resolve(&path, Wanted::Value, self.kind_before(end));
        let rest = &path.segments[found.len()..];
        match found.last() {
            Some(&Symbol::Member(id)) => self.value(id, rest, at..end),
            Some(&Symbol::Type(id)) => {
                let arguments = path.segments[..found.len()].iter().flat_map(|it| &it.arguments);
                let mut arguments = Vec::from_iter(arguments.map(|it| model.resolve(self.scope, it)));
                arguments.resize(model.index.ty(id).outer_arity + model.index.ty(id).arity, Ty::Unknown);
                let ty = model.expanded(Ty::Named(id, arguments.into()));
                match rest.first() {
                    None => self.construct(&path, at..end, &ty),
                    Some(member) => {
                        // Without the member, it may be a namesake in a package.
                        let is_proved = !self.candidates(&ty, member, true).is_empty();
                        self.uses.last_mut().into_iter().for_each(|own| own.is_proved = is_proved);
                        self.members(rest, (ty, true), at..end);
                    }
                }
            }
            _ => self.unresolved(rest, at..end),
        }
        end
    }

    /// A name that is not in scope is a library's, unless source has a type of that name that we failed to open.
    fn unresolved(&mut self, segments: &[Segment], chain: Range<usize>) {
        let Some((head, tail)) = segments.split_first() else { return };
        let (model, is_upper) = (self.model, head.name.starts_with(char::is_uppercase));
        if !is_upper {
            return self.members(tail, (Ty::Unknown, false), chain);
        }
        if !core_names::contains(&head.name) {
            self.record_unknown(head, if tail.is_empty() { UseKind::Other } else { UseKind::Type });
            let is_in_source =
                model.index.types_named(head.name).iter().any(|&id| model.index.ty(id).in_library.is_none());
            tail.iter().take(usize::from(is_in_source)).for_each(|member| self.record_unknown(member, UseKind::Other));
        }
        // The head may be a type, a module or a value.
        let receiver = if core_names::contains(&head.name) { Ty::Missing(Name::EMPTY, [].into()) } else { Ty::Unknown };
        if tail.is_empty() && !core_names::is_value(&head.name) {
            self.arguments(chain.end, &[], &Ty::Unknown);
        }
        self.members(tail, (receiver, false), chain);
    }

    /// A value, a function or a case, whose use is the last recorded, and the members after it.
    fn value(&mut self, id: MemberId, rest: &[Segment], chain: Range<usize>) {
        let (model, tokens) = (self.model, self.tokens);
        let (item, ty) = (model.item(Symbol::Member(id)), closed(&self.result_type(id)));
        let groups = item.map_or(usize::from(!model.member_decl(id).parameters.is_empty()), |it| it.curried.into());
        let is_case = item.is_some_and(|it| it.form == Form::Case);
        if !rest.is_empty() || groups == 0 && !is_case {
            return self.members(rest, (if groups == 0 { ty } else { Ty::Unknown }, false), chain);
        }
        let operands = self.operands_of(chain.clone());
        let is_piped = tokens.operator(chain.start.wrapping_sub(2)) == "|>" || tokens.operator(chain.end) == "<|";
        let is_called = is_piped || !operands.is_empty() || tokens.is(chain.end, b'(') && tokens.is_attached(chain.end);
        if let Some(own) = self.uses.last_mut() {
            own.kind = if is_case {
                UseKind::New
            } else if is_called {
                UseKind::Call
            } else {
                UseKind::Other
            };
        }
        let parameters = self.parameter_types(id, &Ty::Unknown);
        if is_case || item.is_none() {
            self.arguments(chain.end, &[(id, Ty::Unknown)], &ty);
        } else if parameters.len() == groups {
            operands.into_iter().zip(parameters).for_each(|(operand, ty)| self.expect(operand, Expected::Type(ty)));
        }
        self.note_call(chain, groups, ty);
    }

    pub(super) fn note_call(&mut self, name: Range<usize>, groups: usize, result: Ty) {
        let (tokens, next) = (self.tokens, name.end);
        match groups {
            0 => self.types.note(name.clone(), result.clone()),
            1 if tokens.is(next, b'(') && tokens.is_attached(next) => {
                self.types.note(name.start..tokens.after(next), result.clone())
            }
            _ => {}
        }
        self.types.note_function(name, groups, result);
    }
}
