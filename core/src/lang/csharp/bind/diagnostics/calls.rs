//! Why no candidate takes a call's arguments.

use crate::base::counted;
use crate::decl::{MemberKind, Passing, TypeKind};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::bind::lookup::Wanted;
use crate::lang::csharp::bind::overloads::{Applicable, CallForm, Callable, Outcome, correspond, filled};
use crate::lang::csharp::bind::type_facts::Fit;
use crate::lang::csharp::bind::value::{Argument, Form, Group, Receiver};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::Diagnostic;
use crate::model::{Missing, Ty};

/// What surely rules one candidate out. The later ones tell more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Misfit {
    Receiver,
    TooMany,
    Named,
    Omitted,
    Inference,
    Constraint,
    Passing,
    Argument,
}

/// One call, and the name that messages give to what is called.
struct Attempt<'c, 'a> {
    ident: Ident,
    shown: &'c str,
    arguments: &'c [Argument<'a>],
    type_arguments: &'c [Ty],
}

impl<'a> Binder<'a> {
    /// `None` if we cannot tell what speaks against it, since something is missing.
    fn misfit(&mut self, candidate: &Callable, call: &Attempt<'_, 'a>) -> Option<(Misfit, Diagnostic)> {
        let Attempt { ident, shown, arguments, .. } = *call;
        let parameters = &candidate.parameters;
        let unknowns = vec![Ty::Unknown; candidate.type_parameters.len()];
        if let Some((receiver, parameter)) = arguments.first().filter(|first| first.is_receiver).zip(parameters.first())
            && self.argument_fits(receiver, &filled(&parameter.ty, &unknowns)) == Fit::No
        {
            let message = format!("the receiver has no member {shown}, and no extension of that name takes it");
            let id = if parameter.ty.mentions(&|ty| matches!(ty, Ty::Variable(_))) { "CS1061" } else { "CS1929" };
            return Some((Misfit::Receiver, Diagnostic::new(ident.at, id, message)));
        }
        let mut forms = candidate.forms().iter().rev();
        let Some((form, correspondence)) =
            forms.find_map(|&form| Some((form, correspond(parameters, arguments, form)?)))
        else {
            return Some(arity_misfit(candidate, call));
        };
        let mut formals = Vec::new();
        for (argument, &position) in arguments.iter().zip(&correspondence.positions) {
            let declared = &parameters[position].ty;
            let is_element = form == CallForm::Expanded && parameters[position].is_params;
            let is_whole = argument.value.has_type()
                && argument.value.ty.parts().len() == 1
                && arguments.len() == parameters.len();
            let element = if is_element && (!is_whole || candidate.type_parameters.is_empty()) {
                self.collection_element(declared)
            } else {
                None
            };
            formals.push(element.unwrap_or_else(|| declared.clone()));
        }
        let inferred = match call.type_arguments.len() {
            given if given == unknowns.len() => call.type_arguments.to_vec(),
            _ => match self.infer(unknowns.len(), &formals, arguments) {
                Some(inferred) => inferred,
                None if arguments.iter().any(|it| it.is_dynamic() || !self.is_seen_whole(&it.value)) => return None,
                None if formals.iter().any(|it| !self.is_whole_type(it) || self.spells_out_long_tuple(it)) => {
                    return None;
                }
                None => {
                    let message = format!("the type arguments of {shown} cannot be inferred");
                    let involved = arguments.iter().map(|argument| argument.value.ty.clone());
                    return Some((
                        Misfit::Inference,
                        Diagnostic::new(ident.at, "CS0411", message).resting_on(involved),
                    ));
                }
            },
        };
        let written = arguments
            .iter()
            .zip(correspondence.positions)
            .zip(&formals)
            .filter(|((argument, _), _)| !argument.is_receiver);
        for (index, ((argument, position), formal)) in written.enumerate() {
            let parameter = &parameters[position];
            let value = &argument.value;
            let (number, at) = (index + 1, value.start_or(ident.at));
            if !parameter.accepts_passing(argument) {
                let id = if matches!(parameter.passing, Passing::Ref | Passing::Out) { "CS1620" } else { "CS1615" };
                let message = format!(
                    "in the call of {shown}, argument {number} is not passed as {} is declared",
                    parameter.name
                );
                return Some((Misfit::Passing, Diagnostic::new(at, id, message)));
            }
            let formal = filled(formal, &inferred);
            if !self.cannot_pass(argument, &formal) {
                continue;
            }
            let is_delegate = self.delegate_of(&formal).is_some();
            let diagnostic = match value.form {
                Form::Lambda(_) => self.why_no_delegate(value, &formal, at)?,
                Form::Group(_) if is_delegate => {
                    self.why_no_delegate(value, &formal, at).filter(|it| it.id != "CS0123").unwrap_or_else(|| {
                        Diagnostic::new(
                            at,
                            "CS1503",
                            format!("in the call of {shown}, the method of argument {number} does not convert"),
                        )
                    })
                }
                _ => {
                    let (from, to) = (self.show_value(value), self.model.show(&formal));
                    let message =
                        format!("in the call of {shown}, argument {number} is {from}, which does not convert to {to}");
                    // A method may stand where a generated property would be found.
                    let own = if let Form::Group(group) = &value.form { group.receiver.ty() } else { &value.ty };
                    let involved = [own.clone(), formal]
                        .into_iter()
                        .filter(|ty| self.model.primitive_of(self.underlying(ty)).is_none());
                    Diagnostic::new(at, "CS1503", message).resting_on(involved)
                }
            };
            return Some((Misfit::Argument, diagnostic));
        }
        if arguments.iter().any(|it| it.value.ty == Ty::Dynamic) {
            return None;
        }
        Some((Misfit::Constraint, self.unmet_by(candidate, &inferred, ident.at)?))
    }

    fn cannot_pass(&mut self, argument: &Argument<'a>, to: &Ty) -> bool {
        match argument.passing {
            Passing::Value => self.cannot_convert(&argument.value, to),
            _ => self.is_seen_whole(&argument.value) && self.argument_fits(argument, to) == Fit::No,
        }
    }

    /// Why the candidate that came nearest does not apply.
    fn diagnose_arguments(&mut self, attempts: &[(Callable, Attempt<'_, 'a>)]) -> Option<Diagnostic> {
        if attempts.iter().any(|(candidate, _)| self.may_omit_ref(candidate) || self.inherits_params(candidate)) {
            return None;
        }
        let misfits: Vec<_> =
            attempts.iter().map(|(candidate, call)| self.misfit(candidate, call)).collect::<Option<_>>()?;
        let involved = Vec::from_iter(misfits.iter().flat_map(|(_, diagnostic)| diagnostic.rests_on.clone()));
        let is_alone = misfits.iter().filter(|(misfit, _)| *misfit != Misfit::Receiver).count() == 1;
        let (misfit, diagnostic) = misfits.into_iter().rev().max_by_key(|(misfit, _)| *misfit)?;
        let call = &attempts[0].1;
        let has_names = call.arguments.iter().any(|argument| argument.name.is_some());
        if misfit == Misfit::Omitted && !is_alone && !has_names {
            return Some(too_many(call).resting_on(involved));
        }
        Some(diagnostic.resting_on(involved))
    }

    /// For a call that some candidate takes.
    pub(in crate::lang::csharp::bind) fn diagnose_outcome(
        &mut self,
        outcome: &Outcome,
        ident: Ident,
        arguments: &[Argument<'a>],
    ) {
        let model = self.model;
        match &outcome.best[..] {
            [] => {}
            // The choice is made at run time.
            _ if arguments.iter().any(|it| it.value.ty == Ty::Dynamic) => {}
            [only] => {
                let Some(member) = only.member else { return };
                // Overload resolution has seen to the constraints that name types.
                let close = |_: &Ty| Some(Ty::Unknown);
                let mut pairs = only.type_arguments.iter().enumerate();
                if let Some(diagnostic) = pairs
                    .find_map(|(at, argument)| self.unmet(&Ty::MethodParameter(member, at), argument, &close, ident.at))
                {
                    // The compiler would have passed over it for another overload.
                    let has_overloads = self.members_named(member.owner, model.member_name(member)).nth(1).is_some();
                    if diagnostic.id != "CS8920" || !has_overloads {
                        self.report(diagnostic);
                    }
                }
            }
            rivals @ [first, second, ..] => {
                let is_sure = |it: &Applicable| {
                    it.fit == Fit::Yes
                        && it.slots.iter().all(|slot| self.is_whole_type(&slot.ty) && slot.ty.parts().len() < 8)
                };
                let is_seen = |it: &Argument| {
                    self.is_seen_whole(&it.value)
                        && it.value.ty != Ty::Dynamic
                        && !matches!(it.value.form, Form::Lambda(_))
                };
                let (Some(a), Some(b)) = (first.member, second.member) else { return };
                if !rivals.iter().all(is_sure)
                    || !arguments.iter().all(is_seen)
                    || !outcome.rejected.is_empty()
                    || first.uses_defaults != second.uses_defaults
                    || a == b
                    || model.member_kind(a) == MemberKind::Operator && model.member_decl(a).extension.is_some()
                    || model.index.ty(a.owner).kind != model.index.ty(b.owner).kind
                {
                    return;
                }
                let id = if model.member_kind(a) == MemberKind::Operator { "CS9342" } else { "CS0121" };
                let message = format!("this is ambiguous between {} and {}", self.show_member(a), self.show_member(b));
                let involved = [a, b].map(|member| model.self_type(member.owner));
                self.report(Diagnostic {
                    needs_all_names: true,
                    ..Diagnostic::new(ident.at, id, message).resting_on(involved)
                });
            }
        }
    }

    /// For an element of a collection initializer that no `Add` takes.
    pub(in crate::lang::csharp::bind) fn diagnose_add(&mut self, collection: &Ty, arguments: &[Argument<'a>], at: u32) {
        if !collection.is_opaque()
            && *collection != Ty::Dynamic
            && let Some(group) = self.group_named(collection, Ident::new("Add", at))
        {
            self.diagnose_call(&group, arguments);
        }
    }

    pub(in crate::lang::csharp::bind) fn diagnose_indexing(
        &mut self,
        receiver: &Ty,
        ident: Ident,
        indexers: &[Callable],
        arguments: &[Argument<'a>],
    ) {
        if !self.is_known_well(receiver) {
            return;
        }
        let shown = self.model.show(receiver);
        let call = || Attempt { ident, shown: "the indexer", arguments, type_arguments: &[] };
        let diagnostic = match indexers {
            [] if self.is_hidden_by_access(receiver, Wanted::named("this[]")) => {
                Some(Diagnostic::new(ident.at, "CS0122", format!("the indexer of {shown} is not accessible here")))
            }
            [] => Some(Diagnostic::new(ident.at, "CS0021", format!("{shown} has no indexer"))),
            _ => self.diagnose_arguments(&Vec::from_iter(indexers.iter().map(|indexer| (indexer.clone(), call())))),
        };
        if let Some(mut diagnostic) = diagnostic {
            diagnostic.rests_on.extend(self.foundations(receiver));
            self.report(diagnostic);
        }
    }

    /// For a call that overload resolution has failed on.
    pub(in crate::lang::csharp::bind) fn diagnose_call(&mut self, group: &Group, arguments: &[Argument<'a>]) {
        let ident = group.ident;
        let receiver = group.receiver.ty();
        let is_simple = matches!(group.receiver, Receiver::Implied | Receiver::Type(Ty::Unknown));
        let owners = if is_simple { self.enclosing_self_types() } else { self.foundations(receiver) };
        let owners: Vec<Ty> =
            owners.into_iter().chain(group.methods.iter().map(|method| method.owner.clone())).collect();
        // A missing type that `using static` names may have further overloads.
        let is_guess = owners.iter().any(|owner| self.is_incomplete(owner))
            || is_simple && self.static_imports().any(|it| it.is_opaque());
        if !is_simple && (receiver.is_opaque() || *receiver == Ty::Dynamic) {
            return;
        }
        // Through a COM type, even an inherited method may be called without `ref`.
        if receiver.id().is_some_and(|id| self.model.has_attribute(id, "ComImport")) && !group.methods.is_empty() {
            return;
        }
        let extended = [&[Argument::receiver(receiver)], arguments].concat();
        let call =
            |arguments| Attempt { ident, shown: ident.name.as_str(), arguments, type_arguments: &group.type_arguments };
        let mut attempts = Vec::from_iter(self.candidates(group).into_iter().map(|own| (own, call(arguments))));
        let own_count = attempts.len();
        if !is_simple {
            for scope in self.extensions(Wanted::invoked(group)).iter() {
                let candidates = self.extension_candidates(scope, MemberKind::Method, &group.receiver);
                attempts.extend(candidates.into_iter().map(|candidate| (candidate, call(&extended))));
            }
        }
        let all = self.callables(&group.methods);
        let takes_other_receiver =
            own_count < all.len() && !self.applicable(&all, arguments, &group.type_arguments).is_empty();
        let diagnostic = match (attempts.is_empty(), group.methods.is_empty()) {
            (true, true) => return self.diagnose_member(&group.receiver, ident, Wanted::invoked(group)),
            (has_none, _) if has_none || takes_other_receiver => Some(self.wrong_receiver(group)),
            _ => self.diagnose_arguments(&attempts),
        };
        if let Some(mut diagnostic) = diagnostic {
            if group.local.is_none() {
                diagnostic.rests_on.extend(owners);
            }
            diagnostic.is_guess = is_guess;
            diagnostic.needs_all_names = matches!(group.receiver, Receiver::Value(_) | Receiver::Either(..));
            if matches!(diagnostic.id, "CS1061" | "CS1929") {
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
        let shown = self.model.show(ty);
        let call = || Attempt { ident: Ident { at, ..Ident::NONE }, shown: &shown, arguments, type_arguments: &[] };
        let diagnostic = match delegate {
            [] if ty.is_opaque() || *ty == Ty::Dynamic => None,
            // We do not keep how a function pointer takes its parameters.
            _ if matches!(ty, Ty::FunctionPointer(_)) && arguments.iter().any(|it| it.passing != Passing::Value) => {
                None
            }
            [] => Some(Diagnostic::new(at, "CS0149", format!("a value of type {shown} cannot be called"))),
            _ => self.diagnose_arguments(&[(delegate[0].clone(), call())]),
        };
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
        let call = || Attempt { ident, shown: &shown, arguments, type_arguments: &[] };
        let attempts = Vec::from_iter(constructors.iter().map(|constructor| (constructor.clone(), call())));
        let diagnostic = match self.diagnose_arguments(&attempts) {
            _ if all.len() > constructors.len() && !self.resolve_overloads(&all, arguments, &[]).best.is_empty() => {
                Diagnostic {
                    needs_all_names: true,
                    ..Diagnostic::new(ident.at, "CS0122", format!("{shown} is not accessible here"))
                }
            }
            Some(diagnostic) if diagnostic.id == "CS1501" => Diagnostic { id: "CS1729", ..diagnostic },
            Some(diagnostic) => diagnostic,
            // An assembly does not show its private ones.
            None if attempts.is_empty()
                && !self.is_static_class(ty)
                && !arguments.iter().any(|it| it.value.ty == Ty::Dynamic) =>
            {
                Diagnostic { id: "CS1729", ..too_many(&call()) }
            }
            None => return,
        };
        let involved = diagnostic.rests_on.iter().chain([ty]).cloned().collect::<Vec<_>>();
        self.report(diagnostic.resting_on(involved));
    }

    /// The callers of a COM type may. Of a library's interface we do not know whether it is one.
    fn may_omit_ref(&self, candidate: &Callable) -> bool {
        let is_com = |id| {
            let entry = self.model.index.ty(id);
            self.model.has_attribute(id, "ComImport") || entry.in_library.is_some() && entry.kind == TypeKind::Interface
        };
        let mut types = std::iter::once(&candidate.owner).chain(candidate.parameters.first().map(|first| &first.ty));
        candidate.parameters.iter().any(|it| it.passing == Passing::Ref) && types.any(|ty| ty.id().is_some_and(is_com))
    }

    /// An override need not repeat `params`.
    fn inherits_params(&self, candidate: &Callable) -> bool {
        let has_params = |id| self.model.member_decl(id).parameters.last().is_some_and(|it| it.is_params);
        candidate.member.is_some_and(|id| !has_params(id) && self.model.override_chain(id).any(has_params))
    }
}

fn too_many(call: &Attempt) -> Diagnostic {
    let count = call.arguments.iter().filter(|argument| !argument.is_receiver).count();
    Diagnostic::new(
        call.ident.at,
        "CS1501",
        format!("no overload of {} takes {}", call.shown, counted(count, "argument")),
    )
}

/// For arguments that do not correspond to the parameters.
fn arity_misfit(candidate: &Callable, call: &Attempt) -> (Misfit, Diagnostic) {
    let Attempt { ident, shown, arguments, .. } = *call;
    let parameters = &candidate.parameters;
    let mut is_given = vec![false; parameters.len()];
    for (index, argument) in arguments.iter().enumerate() {
        let Some(Ident { name, at }) = argument.name else {
            if let Some(is_given) = is_given.get_mut(index) {
                *is_given = true;
            }
            continue;
        };
        let position = parameters.iter().position(|parameter| parameter.name == name);
        let (id, message) = match position {
            None => (
                if candidate.member.is_none() && candidate.owner.id().is_some() { "CS1746" } else { "CS1739" },
                format!("{shown} has no parameter {name}"),
            ),
            Some(_) if arguments[..index].iter().any(|it| it.name.is_some_and(|it| it.name == name)) => {
                ("CS1740", format!("{name} is named twice"))
            }
            Some(position) if is_given[position] => ("CS1744", format!("{name} has an argument by position already")),
            Some(position)
                if (position != index || parameters[position].is_params)
                    && arguments[index..].iter().any(|it| it.name.is_none()) =>
            {
                ("CS8323", format!("{name} is out of its place, so all arguments after it need names"))
            }
            Some(position) => {
                is_given[position] = true;
                continue;
            }
        };
        return (Misfit::Named, Diagnostic::new(at, id, message));
    }
    match parameters
        .iter()
        .zip(is_given)
        .find(|(parameter, is_given)| !is_given && !parameter.is_optional && !parameter.is_params)
    {
        Some((omitted, _)) => (
            Misfit::Omitted,
            Diagnostic::new(ident.at, "CS7036", format!("the call of {shown} lacks an argument for {}", omitted.name)),
        ),
        None => (Misfit::TooMany, too_many(call)),
    }
}
