//! Which overloads can take a list of arguments, and with which type arguments (Visual Basic specification, "Overloaded
//! Method Resolution" and "Type Argument Inference"). One is dropped only if it surely cannot.

use super::Binder;
use super::calls::Passed;
use super::conversions::Fit;
use super::expressions::Operand;
use super::names::Group;
use crate::base::Name;
use crate::base::words::same_but_for_case;
use crate::decl::{MemberKind, Passing, TypeKind};
use crate::lang::visual_basic::items::item_of;
use crate::lang::visual_basic::members::Member;
use crate::model::{MemberId, Ty};

pub struct Extension {
    pub member: Member,
    /// 1 for one of the type around the call. The further away its module is brought into scope, the higher.
    pub distance: usize,
}

/// The parameter that one argument goes to.
pub struct Filled {
    /// With the type arguments filled in.
    pub ty: Ty,
    /// Without the method's own.
    pub declared: Ty,
    pub passing: Passing,
    pub fit: Fit,
    /// How much a lambda has to be adapted to it. 0 for not at all.
    pub relaxation: u8,
}

pub struct Candidate {
    pub member: Member,
    /// 0 unless it is an extension method.
    pub distance: usize,
    /// That of an extension method.
    pub receiver: Option<Filled>,
    /// One for each argument.
    pub parameters: Vec<Filled>,
    /// Its `ParamArray` takes the arguments one by one.
    pub is_expanded: bool,
    pub uses_defaults: bool,
    pub result: Ty,
}

impl Candidate {
    pub fn fits(&self) -> impl Iterator<Item = Fit> {
        self.parameters.iter().chain(&self.receiver).map(|parameter| parameter.fit)
    }

    pub fn is_exact(&self) -> bool {
        self.fits().all(|fit| fit == Fit::Identity) && !self.is_expanded && !self.uses_defaults
    }
}

/// What each type parameter of a method has been seen to stand for.
struct Inference {
    method: MemberId,
    hints: Vec<Vec<Ty>>,
}

impl Binder<'_> {
    pub(super) fn hides_by_name(&self, id: MemberId) -> bool {
        item_of(self.model, id).is_some_and(|item| item.hides_by_name)
    }

    /// Those in scope that have the name, whatever they extend.
    pub(super) fn extensions(&self, receiver: &Ty, name: Name) -> Vec<Extension> {
        let model = self.model;
        let mut found = Vec::<Extension>::new();
        let levels = if receiver.is_opaque() { Vec::new() } else { self.names.extenders() };
        for (level, holders) in levels.iter().enumerate() {
            for id in holders.iter().flat_map(|&holder| model.members_called(holder, name, true)) {
                let is_extension = model.member_decl(id).parameters.first().is_some_and(|first| first.is_this);
                let is_new = found.iter().all(|known| known.member.id != id);
                if is_extension && is_new && self.names.sees(id.owner) && self.names.is_usable(id) {
                    found.push(Extension { member: Member { id, owner: Ty::plain(id.owner) }, distance: level + 1 });
                }
            }
        }
        found
    }

    /// The candidates that may be the one. Several remain if a type is unknown, or the call is late-bound.
    pub(super) fn resolve(&mut self, group: &Group, arguments: &[Passed]) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let is_overloaded = group.members.len() != 1;
        for member in &group.members {
            candidates.extend(self.forms(group, member, 0, arguments, is_overloaded));
        }
        // An instance method that needs no narrowing wins over any extension method.
        let has_winner = candidates.iter().any(|it: &Candidate| it.fits().all(|fit| fit >= Fit::Widening));
        let are_methods = group.members.iter().all(|it| self.model.member_kind(it.id) == MemberKind::Method);
        if let Some(receiver) = group.receiver.as_ref().filter(|_| !has_winner && are_methods) {
            for Extension { member, distance } in self.extensions(receiver, group.name.name) {
                candidates.extend(self.forms(group, &member, distance, arguments, true));
            }
        }
        // Where there is no choice, code that compiles means that one, even if we cannot see how it fits.
        if candidates.len() > 1 || is_overloaded {
            candidates.retain(|candidate| candidate.fits().all(|fit| fit != Fit::None));
        }
        self.best(candidates, arguments)
    }

    /// A method with a `ParamArray` is a candidate twice.
    fn forms(
        &mut self,
        group: &Group,
        member: &Member,
        distance: usize,
        arguments: &[Passed],
        has_rivals: bool,
    ) -> Vec<Candidate> {
        let has_array = self.model.member_decl(member.id).parameters.last().is_some_and(|last| last.is_params);
        let mut forms = Vec::new();
        for &is_expanded in &[false, true][..1 + usize::from(has_array)] {
            let blank = Candidate {
                member: member.clone(),
                distance,
                receiver: None,
                parameters: Vec::new(),
                is_expanded,
                uses_defaults: false,
                result: Ty::Unknown,
            };
            let Some(mut candidate) = self.match_arguments(blank, arguments) else { continue };
            if self.instantiate(&mut candidate, group, arguments, has_rivals) {
                forms.push(candidate);
            }
        }
        forms
    }

    /// `None` if the arguments and the parameters do not pair up.
    fn match_arguments(&self, mut candidate: Candidate, arguments: &[Passed]) -> Option<Candidate> {
        let Member { id, owner } = candidate.member.clone();
        let declared = &self.model.member_decl_for(self.names.user(), id).parameters;
        let types = &self.model.signature(id).parameters;
        let filled = |position: usize, is_element: bool| {
            let (passing, ty) = types.get(position)?;
            let declared = match ty.seen_through(&owner) {
                Ty::Array(element, 1) if is_element => (*element).clone(),
                // Only an array is a `ParamArray` here.
                _ if is_element => return None,
                ty => ty,
            };
            Some(Filled { ty: declared.clone(), declared, passing: *passing, fit: Fit::Identity, relaxation: 0 })
        };
        let first = usize::from(candidate.distance > 0);
        let array = if candidate.is_expanded { Some(declared.len().checked_sub(1)?) } else { None };
        let mut is_given = vec![false; declared.len()];
        if first > 0 {
            candidate.receiver = filled(0, false);
        }
        if let Some(array) = array {
            filled(array, true)?;
        }
        for (position, argument) in arguments.iter().enumerate() {
            let position = match argument.label {
                Some(label) => declared.iter().position(|it| same_but_for_case(&it.name, &label.name))?,
                None => (first + position).min(array.unwrap_or(usize::MAX)),
            };
            candidate.parameters.push(filled(position, Some(position) == array)?);
            *is_given.get_mut(position)? = true;
        }
        for position in (first..declared.len()).filter(|&it| !is_given[it] && Some(it) != array) {
            declared[position].default.as_ref()?;
            candidate.uses_defaults = true;
        }
        Some(candidate)
    }

    /// Fills in the type arguments, and judges each argument. False if no type arguments can do.
    fn instantiate(
        &mut self,
        candidate: &mut Candidate,
        group: &Group,
        arguments: &[Passed],
        has_rivals: bool,
    ) -> bool {
        let method = candidate.member.id;
        let arity = self.model.member_decl(method).type_parameters.len();
        let mut inference = Inference { method, hints: vec![Vec::new(); arity] };
        if let (Some(parameter), Some(receiver)) = (&candidate.receiver, &group.receiver) {
            self.infer(&mut inference, &parameter.declared, receiver);
        }
        // What the receiver decides is fixed, and the written type arguments are those that it leaves open.
        let mut fixed: Vec<Option<Ty>> = inference.hints.iter().map(|hints| hints.first().cloned()).collect();
        if !group.type_arguments.is_empty() {
            let open: Vec<&mut Option<Ty>> = fixed.iter_mut().filter(|it| it.is_none()).collect();
            if open.len() != group.type_arguments.len() {
                return false;
            }
            open.into_iter().zip(&group.type_arguments).for_each(|(slot, ty)| *slot = Some(ty.clone()));
        }
        if let (Some(parameter), Some(receiver)) = (&mut candidate.receiver, &group.receiver) {
            parameter.ty = self.inferred(&inference, &fixed, &parameter.declared);
            parameter.fit = self.standard_fit(receiver, &parameter.ty, 0);
            let is_numeric = self.is_numeric(&parameter.ty) && parameter.fit != Fit::Identity;
            if parameter.fit <= Fit::Narrowing || is_numeric {
                return false;
            }
        }
        if fixed.contains(&None) && !self.infer_from_arguments(&mut inference, &fixed, candidate, arguments) {
            return !has_rivals;
        }
        if has_rivals && (0..arity).any(|position| self.breaks_constraints(&inference, &fixed, position)) {
            return false;
        }
        for (parameter, argument) in candidate.parameters.iter_mut().zip(arguments) {
            parameter.ty = self.inferred(&inference, &fixed, &parameter.declared);
            self.judge(parameter, &argument.operand, has_rivals);
        }
        candidate.result = self.inferred(&inference, &fixed, &self.type_of_member(&candidate.member));
        true
    }

    /// False if a type parameter is left open though all the arguments are known.
    fn infer_from_arguments(
        &mut self,
        inference: &mut Inference,
        fixed: &[Option<Ty>],
        candidate: &mut Candidate,
        arguments: &[Passed],
    ) -> bool {
        let mut is_certain = true;
        for (parameter, argument) in candidate.parameters.iter().zip(arguments) {
            match &argument.operand {
                Operand::Nothing | Operand::Lambda(_) => {}
                Operand::Address(_) => is_certain = false,
                operand => {
                    let ty = self.natural_type(operand);
                    is_certain &= !ty.mentions(&Ty::is_opaque) && !self.names.is_incomplete(&ty);
                    self.infer(inference, &parameter.declared, &ty);
                }
            }
        }
        for (parameter, argument) in candidate.parameters.iter().zip(arguments) {
            let Some(declared) = self.delegate_signature(&parameter.declared) else {
                is_certain &= !matches!(argument.operand, Operand::Lambda(_));
                continue;
            };
            let mut inputs: Vec<Ty> =
                declared.parameters.iter().map(|it| self.inferred(inference, fixed, it)).collect();
            let result = match &argument.operand {
                Operand::Lambda(lambda) => {
                    for (position, written) in lambda.parameters.iter().enumerate().take(inputs.len()) {
                        if let Some(ty) = &written.ty {
                            inputs[position] = self.model.resolve(self.names.scope, ty);
                            self.infer(inference, &declared.parameters[position], &inputs[position]);
                        }
                    }
                    let is_open = |ty: &Ty| matches!(ty, Ty::MethodParameter(id, _) if *id == inference.method);
                    if !declared.result.mentions(&is_open) {
                        continue;
                    }
                    self.lambda_result(lambda, &inputs)
                }
                Operand::Address(group) => self.address_result(group, &inputs),
                _ => continue,
            };
            is_certain &= !result.mentions(&Ty::is_opaque);
            self.infer(inference, &declared.result, &result);
        }
        let is_complete = inference.hints.iter().zip(fixed).all(|(hints, fixed)| fixed.is_some() || !hints.is_empty());
        if is_certain && !is_complete {
            candidate.parameters.iter_mut().for_each(|parameter| parameter.ty = Ty::Unknown);
        }
        is_complete || !is_certain
    }

    fn infer(&self, inference: &mut Inference, declared: &Ty, actual: &Ty) {
        let is_open = |ty: &Ty| matches!(ty, Ty::MethodParameter(id, _) if *id == inference.method);
        if !declared.mentions(&is_open) {
            return;
        }
        let matching = match (declared, actual) {
            (Ty::MethodParameter(_, position), _) => return inference.hints[*position].push(actual.clone()),
            (_, Ty::Unknown) => return declared.parts().iter().for_each(|part| self.infer(inference, part, actual)),
            (Ty::Array(..), Ty::Array(..)) | (Ty::Tuple(..), Ty::Tuple(..)) => Some(actual.clone()),
            (Ty::Named(..), _) => self.names.supertypes(actual).into_iter().find(|it| it.id() == declared.id()),
            _ => None,
        };
        let Some(matching) = matching else {
            // An `Integer` fits a `T?`.
            let inner = self.underlying(declared);
            return if inner != declared {
                self.infer(inference, inner, actual)
            };
        };
        declared.parts().iter().zip(matching.parts()).for_each(|(part, actual)| self.infer(inference, part, actual));
    }

    fn inferred(&self, inference: &Inference, fixed: &[Option<Ty>], declared: &Ty) -> Ty {
        let argument = |ty: &Ty| match *ty {
            Ty::MethodParameter(id, position) if id == inference.method => {
                Some(fixed.get(position)?.clone().unwrap_or_else(|| self.dominant(&inference.hints[position])))
            }
            _ => None,
        };
        if fixed.is_empty() { declared.clone() } else { declared.substitute(&argument).within_size_limit() }
    }

    fn breaks_constraints(&self, inference: &Inference, fixed: &[Option<Ty>], position: usize) -> bool {
        let parameter = Ty::MethodParameter(inference.method, position);
        let (argument, constraints) = (self.inferred(inference, fixed, &parameter), self.model.constraints(&parameter));
        let is_value = self.names.kind_of(&argument).map(TypeKind::is_value_type);
        // Those that name the type's parameters would need its arguments too.
        let mut bases = constraints.types.iter().filter(|it| !it.mentions(&|ty| matches!(ty, Ty::TypeParameter(..))));
        constraints.is_class && is_value == Some(true)
            || constraints.is_struct && (is_value == Some(false) || *self.underlying(&argument) != argument)
            || bases
                .any(|base| self.standard_fit(&argument, &self.inferred(inference, fixed, base), 0) <= Fit::Narrowing)
    }

    fn judge(&mut self, parameter: &mut Filled, operand: &Operand, has_rivals: bool) {
        if let Operand::Lambda(lambda) = operand {
            return self.judge_lambda(parameter, lambda, has_rivals);
        }
        parameter.fit = self.operand_fit(operand, &parameter.ty);
        // The value is converted back too, but only into a variable.
        let is_copied_back =
            matches!(parameter.passing, Passing::Ref | Passing::Out) && matches!(operand, Operand::Typed(_));
        if is_copied_back && parameter.fit == Fit::Widening {
            parameter.fit = Fit::Maybe;
        }
    }
}
