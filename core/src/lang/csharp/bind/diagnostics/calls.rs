//! Why no candidate takes a call's arguments.

use crate::base::counted;
use crate::decl::{MemberKind, Passing, TypeKind};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::bind::lookup::Wanted;
use crate::lang::csharp::bind::overloads::{Callable, correspond, filled};
use crate::lang::csharp::bind::type_facts::Fit;
use crate::lang::csharp::bind::value::{Argument, Form, Group, Receiver};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::Diagnostic;
use crate::model::{Missing, Ty};

/// What surely rules one candidate out. The later ones tell more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Misfit {
    Receiver,
    TooMany,
    Named(u32, String),
    Omitted(String),
    Passing(u32, String),
    Argument(u32, String),
}

impl<'a> Binder<'a> {
    /// `None` if only inference, a constraint or a lambda's body speaks against it, where we may be the ones to err.
    fn misfit(&mut self, candidate: &Callable, arguments: &[Argument<'a>], involved: &mut Vec<Ty>) -> Option<Misfit> {
        let parameters = &candidate.parameters;
        let unknowns = vec![Ty::Unknown; candidate.type_parameters.len()];
        if let Some((receiver, parameter)) = arguments.first().filter(|first| first.is_receiver).zip(parameters.first())
            && self.argument_fits(receiver, &filled(&parameter.ty, &unknowns)) == Fit::No
        {
            return Some(Misfit::Receiver);
        }
        let Some(correspondence) = candidate.forms().iter().find_map(|&form| correspond(parameters, arguments, form))
        else {
            return Some(arity_misfit(candidate, arguments));
        };
        let written = arguments.iter().zip(correspondence.positions).filter(|(argument, _)| !argument.is_receiver);
        for (index, (argument, position)) in written.enumerate() {
            let parameter = &parameters[position];
            let value = &argument.value;
            let number = index + 1;
            let needs_keyword = matches!(parameter.passing, Passing::Ref | Passing::Out)
                && !matches!(value.form, Form::Interpolated(_));
            if (needs_keyword || parameter.passing == Passing::Value) && argument.passing != parameter.passing {
                let message = format!("argument {number} is not passed as {} is declared", parameter.name);
                return Some(Misfit::Passing(value.start(), message));
            }
            let formal = filled(&parameter.ty, &unknowns);
            let mut fails = self.cannot_pass(argument, &formal);
            if fails && parameter.is_params {
                let element = self.collection_element(&formal).unwrap_or_default();
                fails = self.cannot_pass(argument, &element);
            }
            if fails {
                involved.extend([value.ty.clone(), formal]);
                let from = self.show_value(value);
                let to = self.model.show(&filled(&parameter.ty, &candidate.type_parameters));
                let message = format!("argument {number} is {from}, which does not convert to {to}");
                return Some(Misfit::Argument(value.start(), message));
            }
        }
        None
    }

    fn cannot_pass(&mut self, argument: &Argument<'a>, to: &Ty) -> bool {
        match argument.passing {
            Passing::Value => self.cannot_convert(&argument.value, to),
            _ => matches!(argument.value.form, Form::Plain) && self.same(&argument.value.ty, to) == Fit::No,
        }
    }

    fn diagnose_arguments(
        &mut self,
        ident: Ident,
        shown: &str,
        attempts: &[(Callable, &[Argument<'a>])],
        count: usize,
    ) -> Option<Diagnostic> {
        let mut involved = Vec::new();
        let misfits = attempts.iter().map(|(candidate, arguments)| self.misfit(candidate, arguments, &mut involved));
        let misfits: Vec<Misfit> = misfits.collect::<Option<_>>()?;
        let near = |at: u32| if at == Ident::NONE.at { ident.at } else { at.max(ident.at) };
        let is_alone = misfits.iter().filter(|misfit| **misfit != Misfit::Receiver).count() == 1;
        let diagnostic = match misfits.into_iter().max()? {
            Misfit::Argument(at, message) => {
                Diagnostic::new(near(at), "CS1503", format!("in the call of {shown}, {message}"))
            }
            Misfit::Passing(at, message) => {
                Diagnostic::new(near(at), "CS1620", format!("in the call of {shown}, {message}"))
            }
            Misfit::Named(at, name) => Diagnostic::new(at, "CS1739", format!("{shown} has no parameter {name}")),
            Misfit::Omitted(name) if is_alone => {
                Diagnostic::new(ident.at, "CS7036", format!("the call of {shown} lacks an argument for {name}"))
            }
            Misfit::Receiver => Diagnostic::new(
                ident.at,
                "CS1061",
                format!("the receiver has no member {shown}, and no extension of that name takes it"),
            ),
            _ => Diagnostic::new(
                ident.at,
                "CS1501",
                format!("no overload of {shown} takes {}", counted(count, "argument")),
            ),
        };
        Some(diagnostic.resting_on(involved.into_iter().filter(|ty| self.model.primitive_of(ty).is_none())))
    }

    /// For a call that overload resolution has failed on.
    pub(in crate::lang::csharp::bind) fn diagnose_call(&mut self, group: &Group, arguments: &[Argument<'a>]) {
        let ident = group.ident;
        let receiver = group.receiver.ty();
        let is_simple = matches!(group.receiver, Receiver::Implied | Receiver::Type(Ty::Unknown));
        let owners = if is_simple { self.enclosing_self_types() } else { self.foundations(receiver) };
        let owners: Vec<Ty> =
            owners.into_iter().chain(group.methods.iter().map(|method| method.owner.clone())).collect();
        if !is_simple && receiver.is_opaque() || owners.iter().any(|owner| self.is_incomplete(owner)) {
            return;
        }
        let extended = [&[Argument::receiver(receiver)], arguments].concat();
        let mut attempts = Vec::from_iter(self.candidates(group).into_iter().map(|own| (own, arguments)));
        if !is_simple {
            for scope in self.extensions(Wanted::invoked(group)) {
                let candidates = self.extension_candidates(&scope, MemberKind::Method, &group.receiver);
                attempts.extend(candidates.into_iter().map(|candidate| (candidate, &extended[..])));
            }
        }
        let diagnostic = match (attempts.is_empty(), group.methods.is_empty(), &group.receiver) {
            (true, true, _) => return self.diagnose_member(&group.receiver, ident, Wanted::invoked(group)),
            (true, false, Receiver::Value(_)) => {
                Some(Diagnostic::new(ident.at, "CS0176", format!("{} is static: call it on its type", ident.name)))
            }
            (true, false, _) => Some(Diagnostic::new(ident.at, "CS0120", format!("{} needs an instance", ident.name))),
            _ => self.diagnose_arguments(ident, &ident.name, &attempts, arguments.len()),
        };
        if let Some(mut diagnostic) = diagnostic {
            if group.local.is_none() {
                diagnostic.rests_on.extend(owners);
            }
            diagnostic.needs_all_names = matches!(group.receiver, Receiver::Value(_) | Receiver::Either(..));
            if diagnostic.id == "CS1061" {
                diagnostic.missing = Some(Missing::Member(ident.name, receiver.clone()));
            }
            self.report(diagnostic);
        }
    }

    /// For a delegate that does not take the arguments.
    pub(in crate::lang::csharp::bind) fn diagnose_invocation(
        &mut self,
        ty: &Ty,
        at: u32,
        delegate: &[Callable],
        arguments: &[Argument<'a>],
    ) {
        let attempts: Vec<_> = delegate.iter().map(|delegate| (delegate.clone(), arguments)).collect();
        let diagnostic =
            self.diagnose_arguments(Ident { at, ..Ident::NONE }, &self.model.show(ty), &attempts, arguments.len());
        if let Some(diagnostic) = diagnostic {
            let id = if diagnostic.id == "CS1501" { "CS1593" } else { diagnostic.id };
            self.report(Diagnostic { id, ..diagnostic });
        }
    }

    pub(in crate::lang::csharp::bind) fn diagnose_constructor(
        &mut self,
        ty: &Ty,
        ident: Ident,
        constructors: &[Callable],
        arguments: &[Argument<'a>],
    ) {
        if !matches!(
            self.kind_of(ty),
            Some(TypeKind::Class | TypeKind::Record | TypeKind::Struct | TypeKind::RecordStruct)
        ) {
            return;
        }
        self.ignores_access = true;
        let all = self.callables(&self.declared_in(ty, ty, Wanted::named(".ctor")));
        self.ignores_access = false;
        let shown = format!("{}'s constructor", self.model.show(ty));
        let attempts: Vec<_> = constructors.iter().map(|constructor| (constructor.clone(), arguments)).collect();
        let diagnostic = match self.diagnose_arguments(ident, &shown, &attempts, arguments.len()) {
            _ if all.len() > constructors.len() && !self.resolve_overloads(&all, arguments, &[]).best.is_empty() => {
                Diagnostic {
                    needs_all_names: true,
                    ..Diagnostic::new(ident.at, "CS0122", format!("{shown} is not accessible here"))
                }
            }
            Some(diagnostic) if diagnostic.id == "CS1501" => Diagnostic { id: "CS1729", ..diagnostic },
            Some(diagnostic) => diagnostic,
            None => return,
        };
        let involved = diagnostic.rests_on.iter().chain([ty]).cloned().collect::<Vec<_>>();
        self.report(diagnostic.resting_on(involved));
    }
}

fn arity_misfit(candidate: &Callable, arguments: &[Argument]) -> Misfit {
    let parameters = &candidate.parameters;
    let names = || arguments.iter().filter_map(|argument| argument.name);
    if let Some(name) = names().find(|name| parameters.iter().all(|parameter| parameter.name != name.name)) {
        return Misfit::Named(name.at, name.name.to_string());
    }
    let is_given = |at: usize| {
        arguments.get(at).is_some_and(|it| it.name.is_none()) || names().any(|it| it.name == parameters[at].name)
    };
    let omitted = parameters
        .iter()
        .enumerate()
        .find(|(at, parameter)| !is_given(*at) && !parameter.is_optional && !parameter.is_params);
    omitted.map_or(Misfit::TooMany, |(_, parameter)| Misfit::Omitted(parameter.name.to_string()))
}
