//! Why no candidate takes a call's arguments.

use super::Fault;
use crate::base::counted;
use crate::decl::{MemberKind, Passing, TypeKind};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::bind::lookup::Wanted;
use crate::lang::csharp::bind::overloads::{Callable, correspond, filled};
use crate::lang::csharp::bind::type_facts::Fit;
use crate::lang::csharp::bind::value::{Argument, Form, Group, Receiver, Value};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::Ty;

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
        let has_params = parameters.last().is_some_and(|last| last.is_params);
        let Some((positions, _)) =
            correspond(parameters, arguments, false).or_else(|| correspond(parameters, arguments, has_params))
        else {
            return Some(arity_misfit(candidate, arguments));
        };
        let skipped = usize::from(arguments.first().is_some_and(|first| first.is_receiver));
        arguments.iter().zip(positions).skip(skipped).enumerate().find_map(|(index, (argument, position))| {
            let (parameter, Value { ty, at, form, .. }) = (&parameters[position], &argument.value);
            let (formal, number) = (filled(&parameter.ty, &unknowns), index + 1);
            let needs_keyword =
                matches!(parameter.passing, Passing::Ref | Passing::Out) && !matches!(form, Form::Interpolated);
            if needs_keyword && argument.passing != parameter.passing
                || parameter.passing == Passing::Value && argument.passing != Passing::Value
            {
                return Some(Misfit::Passing(
                    *at,
                    format!("argument {number} is not passed as {} is declared", parameter.name),
                ));
            }
            let element = parameter.is_params.then(|| self.collection_element(&formal).unwrap_or_default());
            let fails = [Some(&formal), element.as_ref()].into_iter().flatten().all(|to| match argument.passing {
                Passing::Value => self.cannot_convert(&argument.value, to),
                _ => matches!(form, Form::Plain) && self.same(ty, to) == Fit::No,
            });
            involved.extend([ty.clone(), formal].into_iter().filter(|_| fails));
            let (from, to) =
                (self.show_value(&argument.value), self.model.show(&filled(&parameter.ty, &candidate.type_parameters)));
            fails.then(|| Misfit::Argument(*at, format!("argument {number} is {from}, which does not convert to {to}")))
        })
    }

    fn fault_arguments(
        &mut self,
        ident: Ident,
        shown: &str,
        attempts: &[(Callable, &[Argument<'a>])],
        count: usize,
    ) -> Option<Fault> {
        let mut involved = Vec::new();
        let misfits = attempts.iter().map(|(candidate, arguments)| self.misfit(candidate, arguments, &mut involved));
        let misfits: Vec<Misfit> = misfits.collect::<Option<_>>()?;
        let near = |at: u32| if at == Ident::NONE.at { ident.at } else { at.max(ident.at) };
        let is_alone = misfits.iter().filter(|misfit| **misfit != Misfit::Receiver).count() == 1;
        let fault = match misfits.into_iter().max()? {
            Misfit::Argument(at, message) => {
                Fault::new(near(at), "CS1503", format!("in the call of {shown}, {message}"))
            }
            Misfit::Passing(at, message) => {
                Fault::new(near(at), "CS1620", format!("in the call of {shown}, {message}"))
            }
            Misfit::Named(at, name) => Fault::new(at, "CS1739", format!("{shown} has no parameter {name}")),
            Misfit::Omitted(name) if is_alone => {
                Fault::new(ident.at, "CS7036", format!("the call of {shown} lacks an argument for {name}"))
            }
            Misfit::Receiver => Fault::new(
                ident.at,
                "CS1061",
                format!("the receiver has no member {shown}, and no extension of that name takes it"),
            ),
            _ => Fault::new(ident.at, "CS1501", format!("no overload of {shown} takes {}", counted(count, "argument"))),
        };
        Some(fault.resting_on(involved.into_iter().filter(|ty| self.model.primitive_of(ty).is_none())))
    }

    /// For a call that overload resolution has failed on.
    pub(in crate::lang::csharp::bind) fn fault_call(&mut self, group: &Group, arguments: &[Argument<'a>]) {
        let (ident, receiver) = (group.ident, group.receiver.ty());
        let is_simple = matches!(group.receiver, Receiver::Implied | Receiver::Type(Ty::Unknown));
        let owners = if is_simple { self.enclosing_types() } else { self.foundations(receiver) };
        let owners: Vec<Ty> =
            owners.into_iter().chain(group.methods.iter().map(|method| method.owner.clone())).collect();
        if !is_simple && receiver.is_opaque() || owners.iter().any(|owner| self.is_incomplete(owner)) {
            return;
        }
        let wanted = Wanted {
            name: ident.name,
            type_arguments: &group.type_arguments,
            is_invoked: true,
            is_through_instance: false,
        };
        let first = Argument { is_receiver: true, ..Value::of(receiver.clone()).into() };
        let extended: Vec<Argument> = std::iter::once(first).chain(arguments.iter().cloned()).collect();
        let extensions = if is_simple { Vec::new() } else { self.extensions(wanted) }.into_iter().flatten();
        let extensions = extensions
            .filter(|it| self.model.member_kind(it.id) == MemberKind::Method && self.extends(it.id, &group.receiver));
        let extensions = extensions.map(|method| (self.callable(method.id, &method.owner, true), &extended[..]));
        let attempts: Vec<_> =
            self.candidates(group).into_iter().map(|own| (own, arguments)).chain(extensions).collect();
        let fault = match (attempts.is_empty(), group.methods.is_empty(), &group.receiver) {
            (true, true, _) => return self.fault_member(&group.receiver, ident, wanted),
            (true, false, Receiver::Value(_)) => {
                Some(Fault::new(ident.at, "CS0176", format!("{} is static: call it on its type", ident.name)))
            }
            (true, false, _) => Some(Fault::new(ident.at, "CS0120", format!("{} needs an instance", ident.name))),
            _ => self.fault_arguments(ident, &ident.name, &attempts, arguments.len()),
        };
        if let Some(mut fault) = fault {
            fault.rests_on.extend(owners.into_iter().filter(|_| group.local.is_none()));
            fault.needs_all_names = matches!(group.receiver, Receiver::Value(_) | Receiver::Either(..));
            fault.missing = (fault.id == "CS1061").then(|| super::Missing::Member(ident.name, receiver.clone()));
            self.fault(fault);
        }
    }

    /// For a delegate that does not take the arguments.
    pub(in crate::lang::csharp::bind) fn fault_invocation(
        &mut self,
        ty: &Ty,
        at: u32,
        delegate: &[Callable],
        arguments: &[Argument<'a>],
    ) {
        let attempts: Vec<_> = delegate.iter().map(|delegate| (delegate.clone(), arguments)).collect();
        let fault = self.fault_arguments(Ident { at, ..Ident::NONE }, &self.model.show(ty), &attempts, arguments.len());
        fault.into_iter().for_each(|fault| {
            self.fault(Fault { id: if fault.id == "CS1501" { "CS1593" } else { fault.id }, ..fault })
        });
    }

    pub(in crate::lang::csharp::bind) fn fault_constructor(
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
        let fault = match self.fault_arguments(ident, &shown, &attempts, arguments.len()) {
            _ if all.len() > constructors.len() && !self.resolve_overloads(&all, arguments, &[]).best.is_empty() => {
                Fault {
                    needs_all_names: true,
                    ..Fault::new(ident.at, "CS0122", format!("{shown} is not accessible here"))
                }
            }
            Some(fault) if fault.id == "CS1501" => Fault { id: "CS1729", ..fault },
            Some(fault) => fault,
            None => return,
        };
        let involved = fault.rests_on.iter().chain([ty]).cloned().collect::<Vec<_>>();
        self.fault(fault.resting_on(involved));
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
