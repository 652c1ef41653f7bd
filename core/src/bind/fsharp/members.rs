//! Members of a receiver whose type is known, and arguments that set one.

use std::ops::Range;

use super::Binder;
use crate::base::Name;
use crate::bind::{Target, UseKind};
use crate::decl::fsharp::Form;
use crate::decl::{MemberKind, Modifiers, Segment, TypeKind, TypePath};
use crate::syntax::fsharp::Kind;
use crate::types::{MemberId, Role, Symbol, Ty};

impl Binder<'_> {
    /// Those of the nearest type that has the name, and of methods all that are not overridden, each with its owner.
    fn intrinsic(&self, receiver: &Ty, name: Name, is_static: bool) -> Vec<(MemberId, Ty)> {
        let (model, Some(id)) = (self.model, receiver.id()) else { return Vec::new() };
        let (ancestry, here) = (model.ancestry(id), self.here(self.tokens.start(0)));
        let interfaces = ancestry.interfaces.iter().filter(|_| model.index.ty(id).kind == TypeKind::Interface);
        let mut found = Vec::<(MemberId, Ty)>::new();
        for owner in std::iter::once(receiver.clone())
            .chain(interfaces.chain(&ancestry.classes).map(|it| it.seen_through(receiver)))
        {
            for member in owner.id().into_iter().flat_map(|id| model.members_named(id, name)) {
                let (decl, form) = (model.member_decl(member), model.form(Symbol::Member(member)));
                let fits = model.is_static(member) == is_static || form == Some(Form::RecordField);
                let is_member =
                    decl.explicit_interface.is_none() && decl.extension.is_none() && form != Some(Form::Binding);
                let is_hidden = found.iter().any(|it| {
                    model.member_kind(it.0) != MemberKind::Method
                        || model.override_chain(it.0).any(|above| above == member)
                });
                let is_own = model.canonical(member) == member && model.role(member) != Some(Role::Implicit);
                found.extend(
                    (fits && is_member && !is_hidden && is_own && here.may_access(Symbol::Member(member)))
                        .then(|| (member, owner.clone())),
                );
            }
        }
        found
    }

    fn extensions(&self, receiver: &Ty, segment: &Segment, is_static: bool) -> Vec<(MemberId, Ty)> {
        let model = self.model;
        let extends = |&member: &MemberId| {
            let (signature, decl) = (model.signature(member), model.member_decl(member));
            let extended = signature.receiver.as_ref().or(signature.parameters.first().map(|it| &it.1));
            let is_related = receiver
                .id()
                .zip(extended.and_then(Ty::id))
                .is_none_or(|(own, wanted)| own == wanted || model.derives_from(own, wanted));
            is_related && is_static == (decl.extension.is_some() && decl.is(Modifiers::STATIC))
        };
        self.here(segment.at)
            .extensions(segment.name)
            .into_iter()
            .filter(extends)
            .map(|member| (member, Ty::plain(member.owner)))
            .collect()
    }

    /// How many arguments the parentheses at `opener` hold, if none is named.
    fn argument_count(&self, opener: usize) -> Option<usize> {
        let tokens = self.tokens;
        let inner = tokens.outer(opener + 1..tokens.after(opener) - 1);
        let is_plain = |at: usize| {
            tokens.operator(at) != "="
                && !matches!(tokens.keyword(at), "fun" | "function" | "if" | "match")
                && !tokens.is(at, b'<')
        };
        let count = inner.clone().filter(|&at| tokens.is(at, b',')).count() + usize::from(!tokens.is(opener + 1, b')'));
        (tokens.is(opener, b'(') && inner.clone().all(is_plain)).then_some(count)
    }

    /// Overloads are told apart only by how many arguments they take.
    fn narrow(&self, candidates: &mut Vec<(MemberId, Ty)>, opener: usize, is_static: bool) {
        let Some(count) = self.argument_count(opener).filter(|_| candidates.len() > 1) else { return };
        let takes = |(member, _): &(MemberId, Ty)| {
            let own = self.model.member_decl(*member).parameters.iter().filter(|it| !it.is_this || is_static);
            let required = own
                .clone()
                .filter(|it| it.default.is_none() && !it.is_params && it.passing != crate::decl::Passing::Out)
                .count();
            required <= count && (count <= own.clone().count() || own.clone().any(|it| it.is_params))
        };
        if candidates.iter().any(takes) {
            candidates.retain(takes);
        }
    }

    /// The chain started at `start`, and its name ends before the token `end`, where the walk goes on.
    pub(super) fn members(
        &mut self,
        segments: &[Segment],
        (mut ty, mut is_static): (Ty, bool),
        (start, end): (u32, usize),
    ) -> usize {
        let (model, tokens, mut is_method) = (self.model, self.tokens, false);
        for (index, segment) in segments.iter().enumerate() {
            let is_last = index + 1 == segments.len();
            let kind = if is_last { self.kind_before(end) } else { UseKind::Read };
            let mut candidates = self.intrinsic(&ty, segment.name, is_static);
            if ty.id().is_some() && candidates.iter().all(|it| model.member_kind(it.0) == MemberKind::Method) {
                candidates.extend(self.extensions(&ty, segment, is_static));
            }
            if is_last {
                self.narrow(&mut candidates, end, is_static);
            }
            let is_whole = ty
                .id()
                .is_some_and(|id| !model.ancestry(id).is_incomplete || candidates.iter().all(|it| it.0.owner == id));
            let results = Vec::from_iter(
                candidates.iter().map(|(member, owner)| model.signature(*member).ty.seen_through(owner)),
            );
            let is_generic = |ty: &&Ty| ty.mentions(&|ty| matches!(ty, Ty::MethodParameter(..)));
            ty = results
                .first()
                .filter(|first| is_whole && results.iter().all(|it| it == *first) && !is_generic(first))
                .cloned()
                .unwrap_or_default();
            for &(member, _) in &candidates {
                let kind = if model.form(Symbol::Member(member)) == Some(Form::Case) && kind != UseKind::Write {
                    UseKind::New
                } else {
                    kind
                };
                self.record(
                    (segment.name, segment.at),
                    Target::Symbol(Symbol::Member(member)),
                    kind,
                    is_whole && candidates.len() == 1,
                    &ty,
                );
            }
            if candidates.is_empty() || !is_whole {
                self.record_unknown(segment, kind);
            }
            (is_static, is_method) = (false, candidates.iter().any(|it| model.member_kind(it.0) == MemberKind::Method));
            if is_method && !is_last {
                ty = Ty::Unknown;
            }
        }
        if segments.last().is_some_and(|last| last.name.starts_with(char::is_uppercase)) {
            self.named_arguments(end, &Ty::Unknown);
        }
        match (is_method, tokens.is(end, b'(')) {
            (true, true) => self.note_call(start, end, ty),
            (true, false) => end,
            (false, _) => {
                self.types.insert(tokens.get(end - 1).span.end, (start, ty));
                end
            }
        }
    }

    /// `range` ends with the type's name.
    pub(super) fn construct(&mut self, path: &TypePath, range: Range<usize>, ty: &Ty) -> usize {
        let (model, end) = (self.model, range.end);
        let all = ty.id().into_iter().flat_map(|id| model.members_named(id, Name::new(".ctor")));
        let mut constructors = Vec::from_iter(
            all.filter(|&it| model.role(it) != Some(Role::Implicit) && model.canonical(it) == it)
                .map(|it| (it, ty.clone())),
        );
        self.narrow(&mut constructors, end, true);
        for (last, (member, _)) in
            path.segments.last().into_iter().flat_map(|last| constructors.iter().map(move |it| (last, it)))
        {
            self.record(
                (last.name, last.at),
                Target::Symbol(Symbol::Member(*member)),
                UseKind::New,
                constructors.len() == 1,
                ty,
            );
        }
        self.named_arguments(end, ty);
        if self.tokens.is(end, b'(') { self.note_call(self.tokens.start(range.start), end, ty.clone()) } else { end }
    }

    /// In `T(size = 1, Name = "a")` each name is a parameter's or a property's of `result`, and no variable's.
    pub(super) fn named_arguments(&mut self, opener: usize, result: &Ty) {
        let tokens = self.tokens;
        let separators = std::iter::once(opener)
            .chain(tokens.outer(opener + 1..tokens.after(opener) - 1).filter(|&at| tokens.is(at, b',')));
        for at in separators.filter(|_| tokens.is(opener, b'(')).map(|at| at + 1 + usize::from(tokens.is(at + 1, b'?')))
        {
            if tokens.kind(at) != Kind::Name
                || !tokens.is(at + 1, b'=')
                || tokens.is(at + 2, b'>') && tokens.is_attached(at + 2)
            {
                continue;
            }
            let (place, properties) =
                ((tokens.name(at), tokens.start(at)), self.intrinsic(result, tokens.name(at), false));
            let has_parameter = |id| {
                self.model
                    .members_named(id, Name::new(".ctor"))
                    .any(|it| self.model.member_decl(it).parameters.iter().any(|it| it.name == place.0))
            };
            match &properties[..] {
                _ if result.id().is_some_and(has_parameter) => {}
                [(only, _)] => {
                    self.record(place, Target::Symbol(Symbol::Member(*only)), UseKind::Write, true, &Ty::Unknown)
                }
                // It may as well be a comparison.
                _ => {
                    self.record(place, Target::Unknown, UseKind::Write, false, &Ty::Unknown);
                    let local = self.local(place.0, place.1).map(|local| Target::Local(local.at));
                    local.into_iter().for_each(|local| self.record(place, local, UseKind::Read, false, &Ty::Unknown));
                }
            }
            self.labels.insert(at, at + 2);
        }
    }
}
