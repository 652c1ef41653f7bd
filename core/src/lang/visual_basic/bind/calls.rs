//! What stands before parentheses: a method, a property, an array, a delegate or a value with a default property.

use super::Binder;
use super::expressions::Operand;
use super::names::{Denoted, Group};
use super::overloads::Candidate;
use crate::base::Name;
use crate::base::words::{is_in_word, same_but_for_case};
use crate::decl::{MemberKind, Passing};
use crate::lang::visual_basic::members::INDEXER;
use crate::lang::visual_basic::syntax::tree::{Argument, Expr, Identifier};
use crate::model::{Known, Target, Ty, UseKind};

/// An argument, as far as it can be bound before its parameter is known.
#[derive(Clone)]
pub struct Passed<'t> {
    pub label: Option<Identifier>,
    pub at: u32,
    pub operand: Operand<'t>,
}

impl<'t> Passed<'t> {
    pub fn unnamed(at: u32, operand: Operand<'t>) -> Passed<'t> {
        Passed { label: None, at, operand }
    }
}

impl Binder<'_> {
    pub(super) fn argument<'t>(&mut self, argument: &'t Argument) -> Passed<'t> {
        Passed { label: argument.label, at: argument.at, operand: self.operand(&argument.value) }
    }

    pub(super) fn arguments<'t>(&mut self, arguments: &'t [Argument]) -> Vec<Passed<'t>> {
        arguments.iter().map(|argument| self.argument(argument)).collect()
    }

    pub(super) fn apply(&mut self, target: &Expr, at: u32, arguments: &[Argument], kind: UseKind) -> Ty {
        let denoted = self.denote(target);
        let arguments = self.arguments(arguments);
        match denoted {
            Denoted::Group(group) => self.call(group, at, arguments, kind),
            Denoted::Unbound(_, target, _) => {
                self.finish(denoted, if kind == UseKind::Write { kind } else { UseKind::Call });
                // It may be a collection, but not if a statement calls it, or if a missing type has it.
                let ty = if kind == UseKind::Call || target != Target::Unknown { Ty::Dynamic } else { Ty::Unknown };
                self.index(ty, at, arguments, kind)
            }
            _ => {
                let ty = self.finish(denoted, UseKind::Read);
                self.index(ty, at, arguments, kind)
            }
        }
    }

    /// `at` is the place of the parenthesis, or 0 if there is none.
    pub(super) fn call(&mut self, group: Group, at: u32, arguments: Vec<Passed>, kind: UseKind) -> Ty {
        // In `order.Lines(0)`, the property takes no arguments, so they index its value.
        let own = match &group.members[..] {
            [only] if self.model.member_decl(only.id).parameters.is_empty() => Some(self.model.member_kind(only.id)),
            _ => None,
        };
        let is_value = matches!(own, Some(MemberKind::Field | MemberKind::Event | MemberKind::EnumMember));
        if at > 0 && (is_value || own == Some(MemberKind::Property) && !arguments.is_empty()) {
            let ty = self.call(group, 0, Vec::new(), UseKind::Read);
            return self.index(ty, at, arguments, kind);
        }
        let candidates = self.resolve(&group, &arguments);
        if candidates.is_empty() && !arguments.is_empty() && self.takes_no_arguments(&group) {
            let ty = self.call(group, 0, Vec::new(), UseKind::Read);
            return self.index(ty, at, arguments, kind);
        }
        self.conclude(&group, &candidates, arguments, kind)
    }

    fn takes_no_arguments(&self, group: &Group) -> bool {
        let extensions = group.receiver.iter().flat_map(|ty| self.extensions(ty, group.name.name));
        let mut counts: Vec<usize> =
            group.members.iter().map(|it| self.model.member_decl(it.id).parameters.len()).collect();
        if counts.is_empty() {
            counts.extend(extensions.map(|it| self.model.member_decl(it.member.id).parameters.len() - 1));
        }
        counts == [0]
    }

    /// Records what overload resolution left, settles the arguments, and returns the type of the result.
    pub(super) fn conclude(
        &mut self,
        group: &Group,
        candidates: &[Candidate],
        arguments: Vec<Passed>,
        kind: UseKind,
    ) -> Ty {
        let is_proved =
            candidates.len() == 1 && !group.is_doubtful && !self.may_have_unseen_overload(group, &candidates[0]);
        let agreed = |of: &dyn Fn(&Candidate) -> Ty| match candidates.split_first() {
            Some((first, rest)) if !group.is_doubtful && rest.iter().all(|it| of(it) == of(first)) => of(first),
            _ => Ty::Unknown,
        };
        let result = agreed(&|candidate| candidate.result.clone());
        let mut members: Vec<_> = candidates.iter().map(|candidate| candidate.member.id).collect();
        if members.is_empty() {
            // The code may be wrong, or late-bound, or we may have misjudged it.
            members.extend(group.members.iter().map(|member| member.id));
            if kind != UseKind::Implicit {
                let is_missing = group.receiver.as_ref().is_some_and(|ty| self.names.is_incomplete(ty));
                let target = if is_missing { Target::UnknownExtension } else { Target::Unknown };
                self.record(group.name, target, kind, false, &Ty::Unknown);
            }
        }
        for &id in &members {
            let kind = match (self.model.member_kind(id), kind) {
                (_, UseKind::Implicit | UseKind::Other | UseKind::New) | (MemberKind::Event, _) => kind,
                (MemberKind::Method | MemberKind::Constructor, _) => UseKind::Call,
                (_, UseKind::Call) => UseKind::Read,
                _ => kind,
            };
            self.record(group.name, Target::Symbol(self.names.as_written(id)), kind, is_proved, &result);
        }
        for (position, argument) in arguments.into_iter().enumerate() {
            if let Some(label) = argument.label {
                self.record_label(label, candidates, is_proved);
            }
            if is_proved && candidates[0].parameters[position].passing != Passing::Value {
                self.mark_written(argument.at);
            }
            let mut target = agreed(&|candidate| candidate.parameters[position].ty.clone());
            if let (Operand::Lambda(_), Ty::Unknown) = (&argument.operand, &target) {
                // The overloads of `Sum` differ only in what the lambda returns.
                target = agreed(&|candidate| self.parameters_only(&candidate.parameters[position].ty));
            }
            self.settle(argument.operand, &target, argument.at);
        }
        result
    }

    /// A base that we cannot see may have one that fits better, unless this one fits exactly.
    fn may_have_unseen_overload(&self, group: &Group, candidate: &Candidate) -> bool {
        let is_method = self.model.member_kind(candidate.member.id) == MemberKind::Method;
        let hides_all = self.hides_by_name(candidate.member.id);
        is_method
            && !hides_all
            && !candidate.is_exact()
            && group.receiver.as_ref().is_some_and(|ty| self.has_missing_class(ty))
    }

    /// A variable that is passed by reference, if it is a simple name.
    fn mark_written(&mut self, at: u32) {
        /// Its use is among the latest, unless the other arguments are very long.
        const LOOKED_AT: usize = 64;
        let mut latest = self.uses.iter_mut().rev().take(LOOKED_AT);
        let after = self.text[at as usize..].trim_start_matches(is_in_word).trim_start();
        if let Some(found) = latest.find(|it| it.at == at && it.kind == UseKind::Read && after.starts_with([',', ')']))
        {
            found.kind = UseKind::Write;
        }
    }

    fn record_label(&mut self, label: Identifier, candidates: &[Candidate], is_proved: bool) {
        for candidate in candidates {
            let mut parameters = self.model.member_decl(candidate.member.id).parameters.iter();
            if let Some(position) = parameters.position(|it| same_but_for_case(&it.name, &label.name)) {
                let target = Target::Parameter(candidate.member.id, position as u16);
                self.record(label, target, UseKind::Other, is_proved, &Ty::Unknown);
            }
        }
        if candidates.is_empty() {
            self.record(label, Target::Other, UseKind::Other, false, &Ty::Unknown);
        }
    }

    pub(super) fn index(&mut self, ty: Ty, at: u32, arguments: Vec<Passed>, kind: UseKind) -> Ty {
        let name = Identifier { name: Name::new(INDEXER), at };
        let mut result = Ty::Unknown;
        if let Some(invoke) = self.invoke_method(&ty) {
            // Nobody wrote `Invoke`, so it gets no use.
            let group = Group::of(Identifier::default(), vec![invoke]);
            let candidates = self.resolve(&group, &arguments);
            return self.conclude(&group, &candidates, arguments, kind);
        }
        match &ty {
            Ty::Array(element, _) => result = (**element).clone(),
            Ty::FunctionPointer(types) => result = types.last().cloned().unwrap_or_default(),
            Ty::Dynamic => {}
            _ if ty == Ty::Unknown || self.is_object(&ty) => {
                if !arguments.is_empty() {
                    self.record_unknown(name, UseKind::Implicit);
                }
            }
            _ => {
                let group = Group::of(name, self.names.members(&ty, name.name));
                if !group.members.is_empty() {
                    let candidates = self.resolve(&group, &arguments);
                    return self.conclude(&group, &candidates, arguments, UseKind::Implicit);
                }
                // Any sequence has `ElementAtOrDefault` for a default property.
                if !self.names.is_incomplete(&ty) {
                    result = self.argument_as(&ty, Known::Enumerable).unwrap_or_default();
                }
            }
        }
        self.conclude(&Group::of(Identifier::default(), Vec::new()), &[], arguments, kind);
        result
    }

    /// `at` is the place of the type's name, or `u32::MAX` if it is a keyword.
    pub(super) fn construct(&mut self, ty: &Ty, at: u32, arguments: Vec<Passed>, kind: UseKind) {
        let name = match ty.id() {
            Some(id) if at != u32::MAX => Identifier { name: self.model.index.ty(id).name, at },
            _ => Identifier::default(),
        };
        if self.invoke_method(ty).is_some() {
            return arguments.into_iter().for_each(|argument| _ = self.settle(argument.operand, ty, argument.at));
        }
        let group = Group::of(name, self.names.constructors(ty));
        let candidates = self.resolve(&group, &arguments);
        self.conclude(&group, &candidates, arguments, kind);
    }
}
