//! The arguments of methods, constructors and cases: how many there are, and what their names mean.

use std::ops::Range;

use super::Binder;
use super::members::Candidate;
use super::typing::Expected;
use crate::base::Name;
use crate::decl::Passing;
use crate::lang::fsharp::items::Form;
use crate::lang::fsharp::scope::Wanted;
use crate::lang::fsharp::syntax::Kind;
use crate::model::{Symbol, Target, Ty, UseKind};

struct Argument {
    /// The token before `=`.
    name: Option<usize>,
    value: Range<usize>,
}

impl Binder<'_> {
    /// Those of the call whose name ends before `next`. `None` if there may be more than show.
    fn argument_list(&self, next: usize) -> Option<Vec<Argument>> {
        let tokens = self.tokens;
        let argument = |element: Range<usize>| {
            let name = element.start + usize::from(tokens.is(element.start, b'?'));
            let is_named = tokens.kind(name) == Kind::Name
                && matches!(tokens.operator(name + 1), "=" | "=-")
                && name + 1 < element.end;
            if is_named {
                Argument { name: Some(name), value: name + 2..element.end }
            } else {
                Argument { name: None, value: element }
            }
        };
        match tokens.kind(next) {
            Kind::Mark(b'(') => Some(tokens.elements(tokens.inside(next)).into_iter().map(argument).collect()),
            Kind::Text | Kind::Number if tokens.get(next).indent.is_none() => Some(vec![argument(next..next + 1)]),
            // An attribute needs no parentheses.
            Kind::Mark(b'>') if tokens.is(next + 1, b']') => Some(Vec::new()),
            _ => None,
        }
    }

    /// Overloads are told apart only by the number and the names of their arguments.
    pub(super) fn narrow(&self, candidates: &mut Vec<Candidate>, next: usize, is_static: bool) {
        let Some(arguments) = (candidates.len() > 1).then(|| self.argument_list(next)).flatten() else { return };
        let tokens = self.tokens;
        // `if a then b else c, d` and a lone tuple may be any number.
        let may_hold_more = |it: &Argument| {
            tokens.top(it.value.clone()).any(|at| tokens.is(at, b','))
                || arguments.len() == 1 && tokens.bare(it.value.clone()) != it.value
        };
        let names = Vec::from_iter(arguments.iter().filter_map(|it| it.name).map(|at| tokens.name(at)));
        let count = arguments.len() - names.len();
        let takes = |(member, _): &Candidate| {
            let own = self.model.member_decl(*member).parameters.iter().filter(|it| !it.is_this || is_static);
            let mut left = own.clone().skip(count).filter(|it| !names.contains(&it.name));
            left.all(|it| it.default.is_some() || it.is_params || it.passing == Passing::Out)
                && (count <= own.clone().count() || own.clone().any(|it| it.is_params))
        };
        if candidates.iter().any(takes) && !arguments.iter().any(may_hold_more) {
            candidates.retain(takes);
        }
        // A name that is no parameter's would have to be a property's of the result.
        let has_names = |(member, _): &Candidate| {
            names.iter().all(|&name| self.model.member_decl(*member).parameters.iter().any(|it| it.name == name))
        };
        if candidates.iter().any(has_names) {
            candidates.retain(has_names);
        }
    }

    /// In `T(size = 1, Name = "a")` each name is a parameter's or a property's of `result`, and no variable's.
    pub(super) fn arguments(&mut self, next: usize, candidates: &[Candidate], result: &Ty) {
        let (model, arguments) = (self.model, self.argument_list(next).unwrap_or_default());
        if let [(only, owner)] = candidates {
            let declared = &model.member_decl(*only).parameters;
            let (types, is_plain) = (self.parameter_types(*only, owner), declared.iter().all(|it| !it.is_this));
            for (argument, ty) in arguments.iter().zip(types).filter(|it| is_plain && it.0.name.is_none()) {
                // One argument may be the tuple of all.
                if arguments.len() > 1 || declared.len() == 1 {
                    self.expect(argument.value.clone(), Expected::Type(ty));
                }
            }
        }
        for at in arguments.iter().filter_map(|it| it.name) {
            if self.named_argument(at, candidates, result) {
                self.labels.insert(at - usize::from(self.tokens.is(at - 1, b'?')), at + 2);
            }
        }
    }

    /// False if it is the left side of a comparison.
    fn named_argument(&mut self, at: usize, candidates: &[Candidate], result: &Ty) -> bool {
        let (model, place) = (self.model, self.place(at));
        if let [(case, _)] = candidates
            && model.form(Symbol::Member(*case)) == Some(Form::Case)
        {
            let class = model.index.nested_types(case.owner, model.member_name(*case)).first();
            let field = class.and_then(|&class| model.members_named(class, place.0).next());
            let target = field.map(|field| Target::Symbol(Symbol::Member(field)));
            return target.inspect(|&target| self.record(place, target, UseKind::Write, true, &Ty::Unknown)).is_some();
        }
        let position = |id| model.member_decl(id).parameters.iter().position(|it| it.name == place.0);
        let mut targets = Vec::from_iter(
            candidates.iter().filter_map(|it| Some((Target::Parameter(it.0, position(it.0)? as u16), UseKind::Other))),
        );
        let is_exception = result.id().is_some_and(|id| model.form(Symbol::Type(id)) == Some(Form::Exception));
        if targets.is_empty() || is_exception {
            let properties = self.intrinsic(result, place.0, false).into_iter();
            targets = properties.map(|it| (Target::Symbol(Symbol::Member(it.0)), UseKind::Write)).collect();
        }
        targets.iter().for_each(|&(target, kind)| self.record(place, target, kind, targets.len() == 1, &Ty::Unknown));
        if targets.is_empty() && !self.tokens.is(at - 1, b'?') {
            self.record(place, Target::Unknown, UseKind::Write, false, &Ty::Unknown);
            // After what may be a function, it may as well be a comparison.
            if let Some(compared) = self.variable(place).filter(|_| candidates.is_empty()) {
                self.record(place, compared, UseKind::Read, false, &Ty::Unknown);
            }
        }
        true
    }

    fn variable(&self, (name, at): (Name, u32)) -> Option<Target> {
        let local = self.local(name, at).map(|local| Target::Local(local.at));
        local.or_else(|| self.here(at).value(name, Wanted::Value).map(Target::Symbol))
    }
}
