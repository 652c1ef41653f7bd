//! Overload resolution (C# specification 12.6.4): which candidates apply, and which of them are best.
//!
//! For `Write(1)` with `Write(long)` and `Write(object)`, both apply, and `betterness.rs` prefers the first. Where a
//! missing type leaves a conversion open, several candidates stay best, and each is only a possible use.

use smallvec::{SmallVec, smallvec};

use super::Binder;
use super::lookup::Method;
use super::type_facts::Fit;
use super::value::{Argument, Form};
use crate::base::{HashMap, Name, interrupt, limits};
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

    pub fn accepts_passing(&self, argument: &Argument) -> bool {
        match (self.passing, argument.passing) {
            (Passing::In | Passing::RefReadonly, given) => given != Passing::Out,
            // The compiler passes a receiver, and the handler of an interpolated string, by reference on its own.
            (Passing::Ref, Passing::Value) => {
                argument.is_receiver || matches!(argument.value.form, Form::Interpolated(_))
            }
            (declared, given) => declared == given,
        }
    }
}

/// Anything that takes arguments. Its own type parameters stand in its types as [`Ty::Variable`].
#[derive(Clone, Default)]
pub struct Callable {
    pub member: Option<MemberId>,
    pub owner: Ty,
    /// See [`Method::level`].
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

    /// The ways in which it may be called, the preferred one first.
    pub fn forms(&self) -> &'static [CallForm] {
        let has_params = self.parameters.last().is_some_and(|last| last.is_params);
        if has_params { &[CallForm::Normal, CallForm::Expanded] } else { &[CallForm::Normal] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallForm {
    Normal,
    /// The `params` parameter takes its elements one by one.
    Expanded,
}

/// Where one argument goes.
#[derive(Clone)]
pub struct Slot {
    /// The index of its parameter.
    pub position: usize,
    pub passing: Passing,
    /// What it converts to.
    pub ty: Ty,
}

/// A candidate that the arguments fit, with its type arguments filled in.
#[derive(Clone)]
pub struct Applicable {
    pub member: Option<MemberId>,
    pub level: Option<TypeId>,
    /// One for each argument.
    pub slots: Vec<Slot>,
    pub returns: Ty,
    pub parameter_count: usize,
    pub type_arguments: Vec<Ty>,
    /// The type of the `params` parameter, in the expanded form.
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

/// `ty` with type arguments in the place of its variables.
pub fn filled(ty: &Ty, arguments: &[Ty]) -> Ty {
    if arguments.is_empty() {
        return ty.clone();
    }
    ty.instantiate(&|ty| if let Ty::Variable(at) = ty { arguments.get(*at).cloned() } else { None })
}

pub struct Correspondence {
    /// The index of each argument's parameter.
    pub positions: Vec<usize>,
    pub uses_defaults: bool,
}

/// 12.6.2.2. `None` if an argument has no parameter, or a required parameter has no argument.
pub fn correspond(parameters: &[Parameter], arguments: &[Argument], form: CallForm) -> Option<Correspondence> {
    let expanded = if form == CallForm::Expanded { parameters.len().checked_sub(1) } else { None };
    let mut is_given: SmallVec<[bool; 16]> = smallvec![false; parameters.len()];
    let mut positions = Vec::with_capacity(arguments.len());
    let mut has_moved_name = false;
    for (index, argument) in arguments.iter().enumerate() {
        // After a name that is out of its place, no argument goes by position.
        if argument.name.is_none() && has_moved_name {
            return None;
        }
        let position = match argument.name {
            Some(name) => parameters.iter().position(|parameter| parameter.name == name.name)?,
            None => expanded.map_or(index, |last| index.min(last)),
        };
        let is_element = Some(position) == expanded && argument.name.is_none();
        if *is_given.get(position)? && !is_element {
            return None;
        }
        has_moved_name |= argument.name.is_some() && (position != index || Some(position) == expanded);
        is_given[position] = true;
        positions.push(position);
    }
    let mut uses_defaults = false;
    for (position, parameter) in parameters.iter().enumerate() {
        if !is_given[position] && Some(position) != expanded {
            if !parameter.is_optional {
                return None;
            }
            uses_defaults = true;
        }
    }
    Some(Correspondence { positions, uses_defaults })
}

/// The members that a failed call may be meant for: those with the right number of parameters, or else all.
fn near_misses(candidates: &[Callable], arguments: &[Argument]) -> Vec<MemberId> {
    let has_arity = |candidate: &&Callable| {
        candidate.forms().iter().any(|&form| correspond(&candidate.parameters, arguments, form).is_some())
    };
    let near = Vec::from_iter(candidates.iter().filter(has_arity).filter_map(|candidate| candidate.member));
    if near.is_empty() { candidates.iter().filter_map(|candidate| candidate.member).collect() } else { near }
}

impl<'a> Binder<'a> {
    /// `with_receiver` makes the receiver of an extension block the first parameter, even of a static member.
    pub fn callable(&self, member: MemberId, owner: &Ty, with_receiver: bool) -> Callable {
        let decl = self.model.member_decl_for(self.assembly(), member);
        let signature = self.model.signature(member);
        // In one pass, since the owner's arguments may mention this very method's parameters.
        let open = |ty: &Ty| {
            ty.instantiate(&|ty| match ty {
                Ty::MethodParameter(_, position) => Some(Ty::Variable(*position)),
                _ => owner.argument_for(ty),
            })
        };
        let mut parameters = Vec::with_capacity(decl.parameters.len());
        if let (Some(block), Some(ty)) = (&decl.extension, &signature.receiver)
            && (with_receiver || !decl.is(Modifiers::STATIC))
        {
            parameters.push(Parameter::new(&block.receiver, open(ty)));
        }
        for (declared, (_, ty)) in decl.parameters.iter().zip(&signature.parameters) {
            parameters.push(Parameter::new(declared, open(ty)));
        }
        if decl.is(Modifiers::OVERRIDE) {
            self.inherit_dynamic(member, &mut parameters);
        }
        let arity = decl.all_type_parameters().count();
        Callable {
            member: Some(member),
            owner: owner.clone(),
            level: None,
            type_parameters: (0..arity).map(|position| Ty::MethodParameter(member, position)).collect(),
            parameters,
            returns: open(&signature.ty),
        }
    }

    /// Arguments are converted for the member that is first declared, where an `object` may have been `dynamic`.
    fn inherit_dynamic(&self, member: MemberId, parameters: &mut [Parameter]) {
        let Some(first) = self.model.override_chain(member).last() else { return };
        for (parameter, (_, declared)) in parameters.iter_mut().zip(&self.model.signature(first).parameters) {
            if declared.mentions(&|ty| *ty == Ty::Dynamic) {
                parameter.ty = parameter.ty.merged_with(declared);
            }
        }
    }

    pub fn callables<'m>(&self, methods: impl IntoIterator<Item = &'m Method>) -> Vec<Callable> {
        let callable = |it: &Method| Callable { level: Some(it.level), ..self.callable(it.id, &it.owner, false) };
        methods.into_iter().map(callable).collect()
    }

    pub fn resolve_overloads(
        &mut self,
        candidates: &[Callable],
        arguments: &[Argument<'a>],
        type_arguments: &[Ty],
    ) -> Outcome {
        let applicable = self.applicable(candidates, arguments, type_arguments);
        self.best_of(applicable, candidates, arguments)
    }

    pub fn applicable(
        &mut self,
        candidates: &[Callable],
        arguments: &[Argument<'a>],
        type_arguments: &[Ty],
    ) -> Vec<Applicable> {
        let mut applicable = Vec::new();
        for candidate in candidates {
            interrupt::check();
            let mut forms = candidate.forms().iter();
            applicable.extend(forms.find_map(|&form| self.apply(candidate, arguments, type_arguments, form)));
        }
        applicable
    }

    pub fn best_of(
        &mut self,
        mut applicable: Vec<Applicable>,
        candidates: &[Callable],
        arguments: &[Argument<'a>],
    ) -> Outcome {
        if applicable.is_empty() {
            return Outcome { best: Vec::new(), rejected: near_misses(candidates, arguments) };
        }
        let is_unread = |it: &Callable| it.parameters.is_empty() && it.member.is_some_and(|id| self.is_unread(id));
        if candidates.len() > 1 && candidates.iter().any(is_unread) {
            let members = candidates.iter().filter_map(|candidate| candidate.member);
            let rivals = members.filter(|&member| !applicable.iter().any(|it| it.member == Some(member))).collect();
            return Outcome { best: applicable, rejected: rivals };
        }
        if applicable.len() == 1 {
            return Outcome { best: applicable, rejected: Vec::new() };
        }
        self.remove_hidden(&mut applicable);
        let mut best = Vec::new();
        for (index, candidate) in applicable.iter().enumerate() {
            interrupt::check();
            let mut others = applicable.iter().enumerate().filter(|(other, _)| *other != index);
            if !others.any(|(_, other)| self.is_better(other, candidate, arguments)) {
                best.push(candidate.clone());
            }
        }
        Outcome { best: if best.is_empty() { applicable } else { best }, rejected: Vec::new() }
    }

    /// A header past the limit is read as if it had no parameters, so nothing tells which calls it takes.
    pub(super) fn is_unread(&self, member: MemberId) -> bool {
        self.model.member_place(member).is_some_and(|place| place.extent.header.len() > limits::HEADER_BYTES)
    }

    /// Removes those that lose before any conversion is compared.
    fn remove_hidden(&self, applicable: &mut Vec<Applicable>) {
        if applicable.iter().any(|candidate| !candidate.has_errors) {
            applicable.retain(|candidate| !candidate.has_errors);
        }
        // 12.8.10.2: an applicable method of a derived type hides all those above it.
        let certain = applicable.iter().filter(|candidate| candidate.fit == Fit::Yes);
        let mut levels = Vec::from_iter(certain.filter_map(|candidate| candidate.level));
        levels.dedup();
        applicable.retain(|it| !it.level.is_some_and(|level| levels.iter().any(|&other| self.is_above(level, other))));

        // Since C# 13, an attribute may rank the members of one type.
        let certain = applicable.iter().filter(|candidate| candidate.fit == Fit::Yes);
        let mut highest: HashMap<TypeId, i32> = HashMap::default();
        for member in certain.filter_map(|candidate| candidate.member) {
            let of_owner = highest.entry(member.owner).or_insert(i32::MIN);
            *of_owner = self.priority(member).max(*of_owner);
        }
        let is_outranked = |member: MemberId| highest.get(&member.owner).is_some_and(|&it| it > self.priority(member));
        applicable.retain(|candidate| !candidate.member.is_some_and(is_outranked));
    }

    fn priority(&self, member: MemberId) -> i32 {
        if self.language_version < 13 {
            return 0;
        }
        let mut attributes = self.model.member_decl_for(self.assembly(), member).attributes.iter();
        let attribute = attributes.find(|attribute| attribute.name == "OverloadResolutionPriority");
        attribute.and_then(|attribute| self.number_in_attribute(member, &attribute.arguments)).unwrap_or(0)
    }

    /// A number, or the name of a constant that is set to one.
    fn number_in_attribute(&self, member: MemberId, written: &str) -> Option<i32> {
        if let Ok(number) = written.parse() {
            return Some(number);
        }
        let mut names = written.rsplit('.').map(Name::new);
        let name = names.next()?;
        let owners = match names.next() {
            Some(ty) => self.model.index.types_named(ty).to_vec(),
            None => self.model.index.enclosing(member.owner).collect(),
        };
        let constant = owners.into_iter().find_map(|owner| self.members_named(owner, name).next())?;
        self.model.member_decl(constant).value.as_ref()?.parse().ok()
    }

    /// 12.6.4.2.
    fn apply(
        &mut self,
        candidate: &Callable,
        arguments: &[Argument<'a>],
        type_arguments: &[Ty],
        form: CallForm,
    ) -> Option<Applicable> {
        let parameters = &candidate.parameters;
        let Correspondence { positions, uses_defaults } = correspond(parameters, arguments, form)?;
        if !arguments.iter().zip(&positions).all(|(argument, &at)| parameters[at].accepts_passing(argument)) {
            return None;
        }
        let mut formals = Vec::from_iter(positions.iter().map(|&position| parameters[position].ty.clone()));
        let collection = if form == CallForm::Expanded { parameters.last().map(|last| &last.ty) } else { None };
        if let Some(collection) = collection {
            let element = match collection {
                Ty::Array(element, _) => Ty::clone(element),
                _ if self.language_version >= 13 => self.collection_element(collection)?,
                _ => return None,
            };
            for (formal, _) in formals.iter_mut().zip(&positions).filter(|(_, at)| **at + 1 == parameters.len()) {
                *formal = element.clone();
            }
        }
        let inferred = match (candidate.type_parameters.len(), type_arguments.len()) {
            (wanted, given) if wanted == given => type_arguments.to_vec(),
            (wanted, 0) => self.infer(wanted, &formals, arguments)?,
            _ => return None,
        };
        let mut slots = Vec::with_capacity(positions.len());
        for (position, formal) in positions.into_iter().zip(&formals) {
            slots.push(Slot { position, passing: parameters[position].passing, ty: filled(formal, &inferred) });
        }

        let errors_before = self.errors;
        let fit = match self.satisfies(candidate, &inferred) {
            Fit::No => Fit::No,
            constraints => constraints.min(self.arguments_fit(arguments, &slots)),
        };
        let has_errors = std::mem::replace(&mut self.errors, errors_before) > errors_before;
        if fit == Fit::No {
            return None;
        }
        Some(Applicable {
            member: candidate.member,
            level: candidate.level,
            slots,
            returns: filled(&candidate.returns, &inferred).within_size_limit(),
            parameter_count: parameters.len(),
            expanded: collection.map(|ty| filled(ty, &inferred)),
            uses_defaults,
            fit,
            has_errors,
            type_arguments: inferred,
        })
    }

    fn arguments_fit(&mut self, arguments: &[Argument<'a>], slots: &[Slot]) -> Fit {
        // Functions last, since trying a lambda costs the most.
        let values = arguments.iter().zip(slots).filter(|(argument, _)| !argument.value.is_function());
        let functions = arguments.iter().zip(slots).filter(|(argument, _)| argument.value.is_function());
        Fit::all(values.chain(functions).map(|(argument, slot)| self.argument_fits(argument, &slot.ty)))
    }

    pub fn argument_fits(&mut self, argument: &Argument<'a>, to: &Ty) -> Fit {
        let from = &argument.value.ty;
        match (argument.passing, &argument.value.form) {
            (_, Form::Inferred(_)) => Fit::Yes,
            (Passing::Ref | Passing::Out | Passing::In, Form::Null | Form::Lambda(_) | Form::Group(_)) => Fit::No,
            _ if argument.is_receiver => self.receiver_fits(from, to),
            // Which overload a dynamic argument selects is decided at run time.
            (Passing::Value, _) if *from == Ty::Dynamic => Fit::Maybe,
            (Passing::Value, _) => self.fits(&argument.value, to),
            _ => self.same(from, to),
        }
    }

    /// 12.8.10.3: the receiver of an extension is neither widened nor made nullable, and nor are a tuple's elements.
    fn receiver_fits(&self, from: &Ty, to: &Ty) -> Fit {
        if let (Ty::Tuple(elements, _), Ty::Tuple(wanted, _)) = (from, to)
            && elements.len() == wanted.len()
        {
            return Fit::all(elements.iter().zip(wanted.iter()).map(|(from, to)| self.receiver_fits(from, to)));
        }
        self.is_subtype(from, to).or(|| self.is_span_conversion(from, to).into())
    }

    /// Whether type arguments meet their constraints (8.4.5).
    pub(super) fn satisfies(&self, candidate: &Callable, arguments: &[Ty]) -> Fit {
        let close = |ty: &Ty| match candidate.type_parameters.iter().position(|own| own == ty) {
            Some(position) => Some(arguments[position].clone()),
            None => candidate.owner.argument_for(ty),
        };
        Fit::all(candidate.type_parameters.iter().zip(arguments).map(|(parameter, argument)| {
            let constraints = self.constraints(parameter);
            let is_wrong_kind = constraints.is_class && !self.is_reference_type(argument)
                || constraints.is_struct && (!self.is_value_type(argument) || self.is_nullable(argument))
                || self.is_ref_struct(argument) && !constraints.allows_ref_struct
                || constraints.has_constructor && !self.can_be_made(argument)
                || matches!(argument, Ty::Pointer(_));
            if is_wrong_kind {
                return if self.is_incomplete(argument) { Fit::Maybe } else { Fit::No };
            }
            Fit::all(constraints.types.iter().map(|bound| self.meets_bound(argument, &bound.substitute(&close))))
        }))
    }

    pub fn meets_bound(&self, argument: &Ty, bound: &Ty) -> Fit {
        if self.is_nullable(argument) {
            return self.same(argument, bound).or(|| self.is(bound, crate::decl::Primitive::Object).into());
        }
        // A ref struct has its interfaces, though it cannot be boxed to them.
        let implements = || self.is_ref_struct(argument) && !self.instances(argument, bound).is_empty();
        self.is_subtype(argument, bound).or(|| implements().into())
    }
}
