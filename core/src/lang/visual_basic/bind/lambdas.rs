//! Lambdas and `AddressOf`, which take their parameters from the delegate that they convert to.

use super::Binder;
use super::calls::Passed;
use super::conversions::Fit;
use super::expressions::Operand;
use super::names::Group;
use super::overloads::{Candidate, Filled};
use crate::base::Name;
use crate::decl::{Primitive, TypeKind};
use crate::lang::visual_basic::members::Member;
use crate::lang::visual_basic::syntax::tree::Lambda;
use crate::model::{Known, Ty, UseKind};

pub struct DelegateSignature {
    pub parameters: Vec<Ty>,
    pub result: Ty,
}

/// The steps of [`Filled::relaxation`].
const WIDENED: u8 = 1;
const DROPPED: u8 = 2;
const NO_DELEGATE: u8 = 3;

impl Binder<'_> {
    pub(super) fn invoke_method(&self, ty: &Ty) -> Option<Member> {
        if self.names.kind_of(ty)? != TypeKind::Delegate {
            return None;
        }
        Some(Member { id: self.model.members_named(ty.id()?, Name::new("Invoke")).next()?, owner: ty.clone() })
    }

    /// Also of an expression tree. A function pointer stands for the type of a lambda that has no target.
    pub(super) fn delegate_signature(&self, ty: &Ty) -> Option<DelegateSignature> {
        if let Ty::FunctionPointer(types) = ty {
            let (result, parameters) = types.split_last()?;
            return Some(DelegateSignature { parameters: parameters.to_vec(), result: result.clone() });
        }
        let invoke = self.invoke_method(self.model.argument_of(ty, Known::Expression).unwrap_or(ty))?;
        let parameters = self.model.signature(invoke.id).parameters.iter().map(|it| it.1.seen_through(&invoke.owner));
        Some(DelegateSignature { parameters: parameters.collect(), result: self.type_of_member(&invoke) })
    }

    /// A delegate type with the same parameters, whose result is unknown.
    pub(super) fn parameters_only(&self, ty: &Ty) -> Ty {
        let Some(signature) = self.delegate_signature(ty) else { return Ty::Unknown };
        Ty::FunctionPointer(signature.parameters.into_iter().chain([Ty::Unknown]).collect())
    }

    pub(super) fn judge_lambda(&mut self, parameter: &mut Filled, lambda: &Lambda, has_rivals: bool) {
        let Some(signature) = self.delegate_signature(&parameter.ty) else {
            let ty = &parameter.ty;
            let bases = [Known::Delegate, Known::MulticastDelegate, Known::UntypedExpression, Known::LambdaExpression];
            let takes_any = self.is_object(ty) || bases.iter().any(|&known| self.model.is_known(ty, known));
            parameter.relaxation = NO_DELEGATE;
            parameter.fit = match ty.id() {
                _ if takes_any => Fit::Widening,
                // A user-defined conversion may take a delegate.
                Some(id) if self.model.members_named(id, Name::new("implicit")).next().is_none() => Fit::None,
                _ if matches!(ty, Ty::Array(..)) => Fit::None,
                _ => Fit::Maybe,
            };
            return;
        };
        let is_void = signature.result == self.primitive(Primitive::Void);
        let drops_arguments = lambda.parameters.len() != signature.parameters.len();
        if drops_arguments && !lambda.parameters.is_empty() || !lambda.is_function && !is_void {
            parameter.fit = Fit::None;
            return;
        }
        let mut fit = Fit::Identity;
        for (written, given) in lambda.parameters.iter().zip(&signature.parameters) {
            if let Some(ty) = &written.ty {
                fit = fit.min(self.fit(given, &self.model.resolve(self.names.scope, ty)));
            }
        }
        if lambda.is_function && !is_void && has_rivals {
            let result = self.lambda_result(lambda, &signature.parameters);
            // A type argument that was inferred from this result is the same, whatever it is.
            let declared = self.delegate_signature(&parameter.declared).map(|it| it.result);
            if !(result == signature.result && matches!(declared, Some(Ty::MethodParameter(..)))) {
                fit = fit.min(self.fit(&result, &signature.result));
            }
        }
        let is_dropped = drops_arguments || lambda.is_function && is_void;
        parameter.relaxation = if is_dropped { DROPPED } else { WIDENED * u8::from(fit != Fit::Identity) };
        parameter.fit = fit.min(Fit::Widening);
    }

    /// Binds it on trial.
    pub(super) fn lambda_result(&mut self, lambda: &Lambda, parameters: &[Ty]) -> Ty {
        if self.trial_budget == 0 {
            return Ty::Unknown;
        }
        let was_trial = std::mem::replace(&mut self.is_trial, true);
        let signature = self.lambda(lambda, parameters, &Ty::Unknown);
        self.is_trial = was_trial;
        signature.result
    }

    pub(super) fn settle_lambda(&mut self, lambda: &Lambda, target: &Ty) -> Ty {
        let own = match self.delegate_signature(target) {
            Some(_) if self.is_trial => return target.clone(),
            Some(signature) => self.lambda(lambda, &signature.parameters, &signature.result),
            None => self.lambda(lambda, &[], &Ty::Unknown),
        };
        Ty::FunctionPointer(own.parameters.into_iter().chain([own.result]).collect()).within_size_limit()
    }

    fn lambda(&mut self, lambda: &Lambda, given: &[Ty], wanted: &Ty) -> DelegateSignature {
        self.open_block(lambda.at);
        let mut parameters = Vec::new();
        for (position, parameter) in lambda.parameters.iter().enumerate() {
            let ty = self.declared_type(parameter).or(given.get(position).cloned()).unwrap_or_default();
            self.declare(parameter.name, ty.clone());
            parameters.push(ty);
        }
        let written = lambda.returns.as_ref().map(|ty| self.ty(ty));
        let whole = written.as_ref().unwrap_or(wanted);
        let result = if lambda.is_async { whole.parts().first().cloned().unwrap_or_default() } else { whole.clone() };
        let outer_result = std::mem::replace(&mut self.result, result);
        let outer_returned = std::mem::take(&mut self.returned);
        if !self.is_trial || written.is_none() && lambda.is_function {
            self.statements(&lambda.body);
        }
        self.close_block();
        self.result = outer_result;
        let returned = std::mem::replace(&mut self.returned, outer_returned);
        let inferred = [self.dominant(&returned)];
        let result = written.unwrap_or_else(|| match () {
            _ if !lambda.is_function => self.primitive(Primitive::Void),
            _ if lambda.is_async && returned.is_empty() => self.model.known(Known::Task, &[]),
            _ if lambda.is_async => self.model.known(Known::TaskOf, &inferred),
            _ if lambda.is_iterator => self.model.known(Known::Enumerable, &inferred),
            _ => inferred[0].clone(),
        });
        DelegateSignature { parameters, result }
    }

    /// A method that takes no arguments may stand for any delegate.
    fn resolve_address(&mut self, group: &Group, parameters: &[Ty]) -> Vec<Candidate> {
        let passed: Vec<Passed> = parameters.iter().map(|ty| Passed::unnamed(0, Operand::Typed(ty.clone()))).collect();
        let candidates = self.resolve(group, &passed);
        if candidates.is_empty() { self.resolve(group, &[]) } else { candidates }
    }

    pub(super) fn address_result(&mut self, group: &Group, parameters: &[Ty]) -> Ty {
        match &self.resolve_address(group, parameters)[..] {
            [only] => only.result.clone(),
            _ => Ty::Unknown,
        }
    }

    pub(super) fn settle_address(&mut self, group: Group, target: &Ty) {
        if let Some(signature) = self.delegate_signature(target) {
            let candidates = self.resolve_address(&group, &signature.parameters);
            self.conclude(&group, &candidates, Vec::new(), UseKind::Other);
            return;
        }
        let first = self.uses.len();
        self.record_members(group.name, &group.members, UseKind::Other);
        if group.is_doubtful {
            self.doubt_from(first);
        }
    }
}
