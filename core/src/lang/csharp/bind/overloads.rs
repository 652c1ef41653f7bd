//! Overload resolution (C# specification 12.6.4): which candidates apply, and which of them are best.

use super::Binder;
use super::lookup::Method;
use super::type_facts::Fit;
use super::value::{Argument, Form};
use crate::base::Name;
use crate::decl::{self, Modifiers, Passing};
use crate::model::index::TypeId;
use crate::model::{MemberId, Ty};

#[derive(Clone)]
pub struct Parameter {
    pub name: Name,
    /// Where the name is declared.
    pub at: u32,
    pub ty: Ty,
    pub passing: Passing,
    pub is_optional: bool,
    pub is_params: bool,
}

impl Parameter {
    pub fn new(declared: &decl::Parameter, ty: Ty) -> Parameter {
        Parameter {
            name: declared.name,
            at: declared.at,
            ty,
            passing: declared.passing,
            is_optional: declared.default.is_some(),
            is_params: declared.is_params,
        }
    }
}

/// Anything that takes arguments. Its own type parameters stand in its types as [`Ty::Variable`].
#[derive(Clone, Default)]
pub struct Callable {
    pub member: Option<MemberId>,
    pub owner: Ty,
    pub level: Option<TypeId>,
    pub type_parameters: Vec<Ty>,
    pub parameters: Vec<Parameter>,
    pub returns: Ty,
}

impl Callable {
    pub fn unnamed(parameters: &[Ty], returns: &Ty) -> Callable {
        let parameters = parameters.iter().map(|ty| Parameter::new(&decl::Parameter::default(), ty.clone())).collect();
        Callable { parameters, returns: returns.clone(), ..Callable::default() }
    }
}

/// A candidate that the arguments fit, with its type arguments filled in.
#[derive(Clone)]
pub struct Applicable {
    pub member: Option<MemberId>,
    pub level: Option<TypeId>,
    /// For each argument: the index of its parameter, how that is passed, and the type to convert to.
    pub slots: Vec<(usize, Passing, Ty)>,
    pub returns: Ty,
    pub parameter_count: usize,
    pub is_generic: bool,
    /// The type of the `params` parameter, when it takes its elements one by one.
    pub expanded: Option<Ty>,
    pub uses_defaults: bool,
    pub fit: Fit,
    /// A lambda among the arguments does not bind with these parameter types.
    has_errors: bool,
}

pub struct Outcome {
    /// One if resolution succeeded; several if a missing type or an ambiguity leaves it open.
    pub best: Vec<Applicable>,
    /// Further members that the call may be meant for: those that failed if there is no best, else its rivals.
    pub rejected: Vec<MemberId>,
}

pub fn filled(ty: &Ty, arguments: &[Ty]) -> Ty {
    if arguments.is_empty() {
        ty.clone()
    } else {
        ty.substitute(&|ty| if let Ty::Variable(at) = ty { arguments.get(*at).cloned() } else { None })
    }
}

/// The parameter of each argument (12.6.2.2), and whether any parameter is left to its default.
pub fn correspond(parameters: &[Parameter], arguments: &[Argument], is_expanded: bool) -> Option<(Vec<usize>, bool)> {
    let last = parameters.len().wrapping_sub(1);
    let mut is_given = vec![false; parameters.len()];
    let mut positions = Vec::with_capacity(arguments.len());
    for (index, argument) in arguments.iter().enumerate() {
        let position = match argument.name {
            Some(name) => parameters.iter().position(|parameter| parameter.name == name.name)?,
            None if is_expanded => index.min(last),
            None => index,
        };
        let is_element = is_expanded && position == last && argument.name.is_none();
        if std::mem::replace(is_given.get_mut(position)?, true) && !is_element {
            return None;
        }
        positions.push(position);
    }
    let mut omitted = parameters
        .iter()
        .zip(is_given)
        .enumerate()
        .filter(|(at, (_, is_given))| !(*is_given || is_expanded && *at == last))
        .peekable();
    let uses_defaults = omitted.peek().is_some();
    omitted.all(|(_, (parameter, _))| parameter.is_optional).then_some((positions, uses_defaults))
}

impl<'a> Binder<'a> {
    /// `with_receiver` makes the receiver of an extension block the first parameter.
    pub(super) fn callable(&self, member: MemberId, owner: &Ty, with_receiver: bool) -> Callable {
        let (decl, signature) = (self.model.member_decl(member), self.model.signature(member));
        // In one pass, since the owner's arguments may mention this very method's parameters.
        let open = |ty: &Ty| {
            ty.substitute(&|ty| {
                if let Ty::MethodParameter(_, at) = ty { Some(Ty::Variable(*at)) } else { owner.argument_for(ty) }
            })
        };
        let receiver = decl
            .extension
            .as_ref()
            .zip(signature.receiver.as_ref())
            .filter(|_| with_receiver || !decl.is(Modifiers::STATIC));
        let declared = decl.parameters.iter().zip(signature.parameters.iter().map(|(_, ty)| ty));
        let parameters = receiver.map(|(block, ty)| (&block.receiver, ty)).into_iter().chain(declared);
        Callable {
            member: Some(member),
            owner: owner.clone(),
            level: None,
            type_parameters: (0..decl.all_type_parameters().count())
                .map(|at| Ty::MethodParameter(member, at))
                .collect(),
            parameters: parameters.map(|(declared, ty)| Parameter::new(declared, open(ty))).collect(),
            returns: open(&signature.ty),
        }
    }

    pub(super) fn callables(&self, methods: &[Method]) -> Vec<Callable> {
        methods
            .iter()
            .map(|method| Callable { level: Some(method.level), ..self.callable(method.id, &method.owner, false) })
            .collect()
    }

    pub(super) fn resolve_overloads(
        &mut self,
        candidates: &[Callable],
        arguments: &[Argument<'a>],
        type_arguments: &[Ty],
    ) -> Outcome {
        let mut applicable: Vec<Applicable> = Vec::new();
        for candidate in candidates {
            let has_params = candidate.parameters.last().is_some_and(|last| last.is_params);
            let normal = self.apply(candidate, arguments, type_arguments, false);
            applicable
                .extend(normal.or_else(|| has_params.then(|| self.apply(candidate, arguments, type_arguments, true))?));
        }
        if applicable.iter().any(|candidate| !candidate.has_errors) {
            applicable.retain(|candidate| !candidate.has_errors);
        }
        // 12.8.10.2: an applicable method of a derived type hides all those above it.
        let levels: Vec<TypeId> = applicable
            .iter()
            .filter(|candidate| candidate.fit == Fit::Yes)
            .filter_map(|candidate| candidate.level)
            .collect();
        applicable.retain(|candidate| {
            !candidate.level.is_some_and(|level| levels.iter().any(|&other| self.is_above(level, other)))
        });
        let priorities: Vec<_> = applicable
            .iter()
            .map(|candidate| (candidate.member.map(|id| id.owner), self.priority(candidate)))
            .collect();
        applicable.retain(|candidate| {
            !priorities
                .iter()
                .any(|&(owner, other)| owner == candidate.member.map(|id| id.owner) && other > self.priority(candidate))
        });

        let mut best = Vec::new();
        for (index, candidate) in applicable.iter().enumerate() {
            let mut others = applicable.iter().enumerate().filter(|(other, _)| *other != index);
            if !others.any(|(_, other)| self.is_better(other, candidate, arguments)) {
                best.push(candidate.clone());
            }
        }
        if !applicable.is_empty() {
            return Outcome { best: if best.is_empty() { applicable } else { best }, rejected: Vec::new() };
        }
        let has_arity = |candidate: &&Callable| {
            [false, true].iter().any(|&is_expanded| {
                (!is_expanded || candidate.parameters.last().is_some_and(|last| last.is_params))
                    && correspond(&candidate.parameters, arguments, is_expanded).is_some()
            })
        };
        let near: Vec<_> = candidates.iter().filter(has_arity).filter_map(|candidate| candidate.member).collect();
        Outcome {
            best,
            rejected: if near.is_empty() {
                candidates.iter().filter_map(|candidate| candidate.member).collect()
            } else {
                near
            },
        }
    }

    fn priority(&self, candidate: &Applicable) -> i32 {
        let attributes = candidate
            .member
            .filter(|_| self.language_version >= 13)
            .into_iter()
            .flat_map(|id| &self.model.member_decl(id).attributes);
        attributes
            .filter(|attribute| attribute.name == "OverloadResolutionPriority")
            .find_map(|a| a.arguments.parse().ok())
            .unwrap_or(0)
    }

    /// 12.6.4.2, in the normal or the expanded form.
    fn apply(
        &mut self,
        candidate: &Callable,
        arguments: &[Argument<'a>],
        type_arguments: &[Ty],
        is_expanded: bool,
    ) -> Option<Applicable> {
        let parameters = &candidate.parameters;
        let (positions, uses_defaults) = correspond(parameters, arguments, is_expanded)?;
        let collection = parameters.last().filter(|_| is_expanded).map(|last| &last.ty);
        let element = match collection {
            Some(Ty::Array(element, _)) => Some(Ty::clone(element)),
            Some(other) if self.language_version >= 13 => Some(self.collection_element(other)?),
            Some(_) => return None,
            None => None,
        };
        let formal = |&position: &usize| {
            element.as_ref().filter(|_| position + 1 == parameters.len()).unwrap_or(&parameters[position].ty).clone()
        };
        let formals: Vec<Ty> = positions.iter().map(formal).collect();
        let passes = |(argument, &position): (&Argument, &usize)| match (parameters[position].passing, argument.passing)
        {
            (Passing::In | Passing::RefReadonly, given) => given != Passing::Out,
            (Passing::Ref, Passing::Value) => argument.is_receiver || matches!(argument.value.form, Form::Interpolated),
            (declared, given) => declared == given,
        };
        if !arguments.iter().zip(&positions).all(passes) {
            return None;
        }
        let inferred = match (candidate.type_parameters.len(), type_arguments.len()) {
            (wanted, given) if wanted == given => type_arguments.to_vec(),
            (wanted, 0) => self.infer(wanted, &formals, arguments)?,
            _ => return None,
        };
        let mut fit = self.satisfies(candidate, &inferred);
        let slots: Vec<_> = positions
            .iter()
            .zip(&formals)
            .map(|(&at, ty)| (at, parameters[at].passing, filled(ty, &inferred)))
            .collect();
        let errors = self.errors;
        // Lambdas last, since trying one costs the most.
        for is_function in [false, true] {
            for (argument, (_, _, ty)) in
                arguments.iter().zip(&slots).filter(|(argument, _)| argument.value.is_function() == is_function)
            {
                fit = if fit == Fit::No { fit } else { fit.min(self.argument_fits(argument, ty)) };
            }
        }
        let has_errors = std::mem::replace(&mut self.errors, errors) > errors;
        (fit != Fit::No).then(|| Applicable {
            member: candidate.member,
            level: candidate.level,
            slots,
            returns: Some(filled(&candidate.returns, &inferred)).filter(|ty| ty.fits(&mut 2048)).unwrap_or_default(),
            parameter_count: parameters.len(),
            is_generic: !inferred.is_empty(),
            expanded: collection.map(|ty| filled(ty, &inferred)),
            uses_defaults,
            fit,
            has_errors,
        })
    }

    pub(super) fn argument_fits(&mut self, argument: &Argument<'a>, to: &Ty) -> Fit {
        let from = &argument.value.ty;
        match (argument.passing, &argument.value.form) {
            (_, Form::Inferred(_)) => Fit::Yes,
            _ if argument.is_receiver && matches!(from, Ty::Tuple(..)) => self.standard(from, to),
            _ if argument.is_receiver => self.is_subtype(from, to).or(|| self.is_span_conversion(from, to).into()),
            // Which overload a dynamic argument selects is decided at run time.
            (Passing::Value, _) if *from == Ty::Dynamic => Fit::Maybe,
            (Passing::Value, _) => self.fits(&argument.value, to),
            _ => self.same(from, to),
        }
    }

    /// Whether type arguments meet their constraints (8.4.5). `new()` is not checked.
    fn satisfies(&self, candidate: &Callable, arguments: &[Ty]) -> Fit {
        let close =
            |ty: &Ty| candidate.type_parameters.iter().position(|own| own == ty).map(|at| arguments[at].clone());
        Fit::all(candidate.type_parameters.iter().zip(arguments).map(|(parameter, argument)| {
            let constraints = self.constraints(parameter);
            let is_ref_struct =
                argument.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::REF));
            let is_wrong_kind = constraints.is_class && !self.is_reference_type(argument)
                || constraints.is_struct && (!self.is_value_type(argument) || self.is_nullable(argument))
                || is_ref_struct && !constraints.allows_ref_struct
                || matches!(argument, Ty::Pointer(_));
            if is_wrong_kind {
                return if self.is_incomplete(argument) { Fit::Maybe } else { Fit::No };
            }
            Fit::all(constraints.types.iter().map(|bound| {
                let bound = bound.substitute(&|ty| close(ty).or_else(|| candidate.owner.argument_for(ty)));
                if self.is_nullable(argument) {
                    self.same(argument, &bound)
                } else {
                    self.is_subtype(argument, &bound)
                        .or(|| (is_ref_struct && !self.instances(argument, &bound).is_empty()).into())
                }
            }))
        }))
    }
}
