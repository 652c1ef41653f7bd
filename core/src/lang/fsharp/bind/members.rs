//! Members of a receiver, as far as its type is known.

use std::ops::Range;

use super::Binder;
use super::typing::{Expected, closed};
use crate::base::Name;
use crate::decl::{MemberKind, Modifiers, Segment, TypeKind, TypePath};
use crate::lang::fsharp::items::Form;
use crate::model::{Known, MemberId, Role, Symbol, Target, Ty, UseKind};

/// A member, with the type that has it.
pub type Candidate = (MemberId, Ty);

impl Binder<'_> {
    /// Those of the nearest type that has the name, and of methods all that are not overridden.
    pub(super) fn intrinsic(&self, receiver: &Ty, name: Name, is_static: bool) -> Vec<Candidate> {
        let (model, Some(id)) = (self.model, receiver.id()) else { return Vec::new() };
        let ancestry = model.ancestry_for(model.assembly_of(self.scope), id);
        let here = self.here(self.tokens.start(0));
        let interfaces = ancestry.interfaces.iter().filter(|_| model.index.ty(id).kind == TypeKind::Interface);
        let above = interfaces.chain(&ancestry.classes).map(|it| it.seen_through(receiver));
        let mut found = Vec::<Candidate>::new();
        for owner in std::iter::once(receiver.clone()).chain(above) {
            for member in owner.id().into_iter().flat_map(|id| model.members_named(id, name)) {
                let (decl, form) = (model.member_decl(member), model.form(Symbol::Member(member)));
                let fits = model.is_static(member) == is_static || form == Some(Form::RecordField);
                let is_member =
                    decl.explicit_interface.is_none() && decl.extension.is_none() && form != Some(Form::Binding);
                let is_hidden = found.iter().any(|it| {
                    model.member_kind(it.0) != MemberKind::Method
                        || model.override_chain(it.0).any(|above| above == member)
                });
                let is_supplied = model.role(member) == Some(Role::Implicit) && name != "Invoke";
                let is_own = model.canonical(member) == member && !is_supplied;
                if fits && is_member && !is_hidden && is_own && here.may_access(Symbol::Member(member)) {
                    found.push((member, owner.clone()));
                }
            }
        }
        found
    }

    /// With the extensions in scope, unless a property or a field has the name.
    pub(super) fn candidates(&self, receiver: &Ty, segment: &Segment, is_static: bool) -> Vec<Candidate> {
        let (model, Some(own)) = (self.model, receiver.id()) else { return Vec::new() };
        let extends = |&member: &MemberId| {
            let (signature, decl) = (model.signature(member), model.member_decl(member));
            let extended = signature.receiver.as_ref().or(signature.parameters.first().map(|it| &it.1));
            let is_related = extended.and_then(Ty::id).is_none_or(|it| own == it || model.derives_from(own, it));
            is_related && is_static == (decl.extension.is_some() && decl.is(Modifiers::STATIC))
        };
        let mut found = self.intrinsic(receiver, segment.name, is_static);
        if found.iter().all(|it| model.member_kind(it.0) == MemberKind::Method) {
            let extensions = self.here(segment.at).extensions(segment.name).into_iter().filter(extends);
            found.extend(extensions.map(|member| (member, Ty::plain(member.owner))));
        }
        found
    }

    /// `segments` are the last of `chain`.
    pub(super) fn members(&mut self, segments: &[Segment], (mut ty, mut is_static): (Ty, bool), chain: Range<usize>) {
        let (model, mut groups) = (self.model, 0);
        for (index, segment) in segments.iter().enumerate() {
            let is_last = index + 1 == segments.len();
            let receiver = if matches!(ty, Ty::Array(..)) { model.known(Known::Array, &[]) } else { ty.clone() };
            let mut candidates = self.candidates(&receiver, segment, is_static);
            if is_last {
                self.narrow(&mut candidates, chain.end, is_static);
            }
            let is_whole = receiver
                .id()
                .is_some_and(|id| !model.ancestry(id).is_incomplete || candidates.iter().all(|it| it.0.owner == id));
            groups = candidates.first().map_or(0, |it| self.groups_of(it.0));
            let mut results = candidates.iter().map(|(id, owner)| closed(&self.result_type(*id).seen_through(owner)));
            let result = results.next().filter(|first| is_whole && results.all(|it| it == *first));
            let content = self.arguments_of(&ty, &["FSharpOption", "FSharpValueOption"]).first();
            let result = result.or(content.filter(|_| segment.name == "Value").cloned()).unwrap_or_default();
            let kind = match if is_last { self.kind_before(chain.end) } else { UseKind::Read } {
                UseKind::Read if groups > 0 && self.operands_of(chain.clone()).is_empty() => UseKind::Other,
                UseKind::Read if groups > 0 => UseKind::Call,
                kind => kind,
            };
            let place = (segment.name, segment.at);
            for symbol in candidates.iter().map(|it| Symbol::Member(it.0)) {
                let kind = if model.form(symbol) == Some(Form::Case) { UseKind::New } else { kind };
                self.record(place, Target::Symbol(symbol), kind, is_whole && candidates.len() == 1, &result);
            }
            if candidates.is_empty() || !is_whole {
                let target = if self.is_foreign(&ty) { Target::UnknownExtension } else { Target::Unknown };
                self.record(place, target, if kind == UseKind::Other { UseKind::Read } else { kind }, false, &result);
            }
            if is_last && (groups > 0 || candidates.is_empty() && segment.name.starts_with(char::is_uppercase)) {
                self.arguments(chain.end, &candidates, &result);
            }
            (ty, is_static) = (if groups > 0 && !is_last { Ty::Unknown } else { result }, false);
        }
        self.note_call(chain, groups, ty);
    }

    fn groups_of(&self, id: MemberId) -> usize {
        let is_method = self.model.member_kind(id) == MemberKind::Method;
        self.model.item(Symbol::Member(id)).filter(|_| is_method).map_or(is_method.into(), |item| item.curried.into())
    }

    /// Whether source can declare a member of this type only as an extension.
    fn is_foreign(&self, ty: &Ty) -> bool {
        let index = &self.model.index;
        match ty {
            Ty::Missing(name, _) => index.types_named(*name).iter().all(|&id| index.ty(id).in_library.is_some()),
            Ty::Named(id, _) => index.ty(*id).in_library.is_some(),
            _ => matches!(ty, Ty::Array(..) | Ty::Tuple(..) | Ty::FunctionPointer(_)),
        }
    }

    /// `range` ends with the type's name.
    pub(super) fn construct(&mut self, path: &TypePath, range: Range<usize>, ty: &Ty) {
        let (model, Some(last)) = (self.model, path.segments.last()) else { return };
        let here = self.here(last.at);
        let all = ty.id().into_iter().flat_map(|id| model.members_named(id, Name::new(".ctor")));
        let usable = all.filter(|&it| model.canonical(it) == it && here.may_access(Symbol::Member(it)));
        let mut constructors = Vec::from_iter(usable.map(|it| (it, ty.clone())));
        self.narrow(&mut constructors, range.end, true);
        for &(member, _) in constructors.iter().filter(|it| model.role(it.0) != Some(Role::Implicit)) {
            let target = Target::Symbol(Symbol::Member(member));
            self.record((last.name, last.at), target, UseKind::New, constructors.len() == 1, ty);
        }
        self.arguments(range.end, &constructors, ty);
        if ty.id().is_some_and(|id| model.index.ty(id).kind == TypeKind::Delegate) {
            self.expect(range.end..self.tokens.after(range.end), Expected::Type(ty.clone()));
        }
        self.note_call(range, 1, ty.clone());
    }
}
