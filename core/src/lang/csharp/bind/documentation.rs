//! Binds the `cref` attributes of documentation comments.

use super::Binder;
use super::lookup::{LookupResult, Method, Wanted};
use super::scopes::LocalKind;
use super::type_facts::Fit;
use crate::base::{Name, Span};
use crate::decl::{Passing, Segment, TypeRef};
use crate::lang::csharp::syntax::ast::Ident;
use crate::lang::csharp::syntax::{self, Code, Cref};
use crate::model::{Meaning, Symbol, Target, Ty, Use, UseKind};

impl Binder<'_> {
    pub(super) fn documentation(&mut self, code: Code, trivia: Span) {
        let before = self.found.checkpoint();
        for cref in syntax::crefs(code, trivia).into_iter().filter_map(|span| syntax::parse_cref(code.text, span)) {
            self.scoped(|this| this.cref(&cref));
        }
        // What a comment gets wrong is no error.
        for found in self.found.take_since(before).uses {
            self.found.uses.push(Use { kind: UseKind::Doc, ..found });
        }
    }

    /// In `List{T}`, the `T` declares a type parameter for the rest of the reference.
    fn cref_type_parameters(&mut self, segment: &Segment) -> Vec<Ty> {
        let declare = |argument: &TypeRef| {
            let name = argument.last_name().unwrap_or_default();
            let at = segment.at + 1 + self.local_constraints.len() as u32;
            self.local_constraints.entry(at).or_default();
            self.introduce(Ident { name, at }, Ty::LocalParameter(at, name), LocalKind::Type { is_struct: false }).ty()
        };
        segment.arguments.iter().map(declare).collect()
    }

    fn cref(&mut self, cref: &Cref) {
        let model = self.model;
        let Some((last, outer)) = cref.path.segments.split_last() else { return };
        let mut within = model.qualifier(self.scope, &cref.path);
        for segment in outer {
            let arguments = self.cref_type_parameters(segment);
            let found = match (&within, crate::decl::Primitive::of_keyword(&segment.name)) {
                (None, Some(primitive)) => Some(Meaning::Type(model.primitive(primitive))),
                (None, None) => model.lookup(self.scope, segment.name, &arguments),
                (Some(outer), _) => model.meaning_within(self.scope, outer, segment.name, &arguments),
            };
            let found = found.unwrap_or_else(|| Meaning::Type(Ty::Missing(segment.name, arguments.into())));
            self.record_meaning(Ident { name: segment.name, at: segment.at }, &found);
            within = Some(found);
        }
        let is_conversion = matches!(last.name.as_str(), "implicit" | "explicit");
        let arguments = if is_conversion { Vec::new() } else { self.cref_type_parameters(last) };
        let converts_to = match last.arguments.first() {
            Some(target) if is_conversion => Some(self.resolve_written(target)),
            _ => None,
        };
        let parameters: Option<Vec<_>> = cref
            .parameters
            .as_ref()
            .map(|all| all.iter().map(|(passing, ty)| (*passing, self.cref_type(ty))).collect());
        let ident = Ident { name: last.name, at: last.at };
        let mut found = self.cref_target(within.as_ref(), last.name, &arguments, parameters.is_some());
        if found.as_ref().is_ok_and(Vec::is_empty) {
            self.ignores_access = true;
            found = self.cref_target(within.as_ref(), last.name, &arguments, parameters.is_some());
            self.ignores_access = false;
        }
        let mut members = match found {
            Ok(members) => members,
            Err(meaning) => return self.record_meaning(ident, &meaning),
        };
        members.retain(|member| {
            let returns = model.signature(member.id).ty.seen_through(&member.owner);
            converts_to.as_ref().is_none_or(|wanted| self.same(&returns, wanted) != Fit::No)
                && parameters.as_ref().is_none_or(|wanted| self.has_parameters(member, &arguments, wanted))
        });
        // Without type arguments, a method that is not generic is preferred; so is one that hides another.
        if members.iter().any(|member| model.member_decl(member.id).type_parameters.len() == arguments.len()) {
            members.retain(|member| model.member_decl(member.id).type_parameters.len() == arguments.len());
        }
        if parameters.is_some() {
            members.truncate(1);
        }
        for member in &members {
            self.record_as(ident, Target::Symbol(Symbol::Member(member.id)), UseKind::Doc, members.len() == 1, None);
        }
        if members.is_empty() {
            self.record_as(ident, Target::Unknown, UseKind::Doc, false, None);
        }
    }

    fn cref_type(&mut self, written: &TypeRef) -> Ty {
        match (written, self.resolve_written(written)) {
            // Nothing says whether a type parameter of the reference itself is a struct.
            (TypeRef::Nullable(_), ty @ Ty::LocalParameter(..)) => Ty::MaybeNullable(ty.into()),
            (_, ty) => ty,
        }
    }

    /// The members that the last name may be; or the type or namespace that it is.
    fn cref_target(
        &self,
        within: Option<&Meaning>,
        name: Name,
        arguments: &[Ty],
        has_parameters: bool,
    ) -> Result<Vec<Method>, Meaning> {
        let model = self.model;
        let wanted = Wanted { is_identifier: false, ..Wanted::written(name, arguments) };
        let constructors = |ty: &Ty| Ok(self.declared_in(ty, ty, Wanted::named(".ctor")));
        let owners: Vec<Ty> = match within {
            Some(Meaning::Type(owner)) => vec![owner.clone()],
            Some(Meaning::Namespace(..)) => Vec::new(),
            None => self.enclosing_types().map(|id| model.self_type(id)).collect(),
        };
        let as_type = match within {
            Some(outer) => model.meaning_within(self.scope, outer, name, arguments),
            None => model.lookup(self.scope, name, arguments),
        };
        for owner in &owners {
            match self.lookup(owner, wanted) {
                // A type in scope comes before a member that is only inherited.
                LookupResult::Value(member) if as_type.is_none() || !has_parameters && member.owner == *owner => {
                    return Ok(vec![member]);
                }
                LookupResult::Methods(members) => return Ok(members),
                LookupResult::Type(_) => break,
                _ => {}
            }
        }
        let is_own_name =
            |owner: &&Ty| within.is_some() && owner.id().is_some_and(|id| model.index.ty(id).name == name);
        match (as_type, owners.iter().find(is_own_name)) {
            (Some(Meaning::Type(ty)), _) if has_parameters => constructors(&ty),
            (Some(meaning), _) => Err(meaning),
            (None, Some(owner)) => constructors(owner),
            (None, None) => Ok(match self.imported_static(wanted) {
                LookupResult::Value(member) if within.is_none() => vec![member],
                LookupResult::Methods(members) if within.is_none() => members,
                _ => Vec::new(),
            }),
        }
    }

    fn has_parameters(&self, member: &Method, type_arguments: &[Ty], wanted: &[(Passing, Ty)]) -> bool {
        let declared = self.callable(member.id, &member.owner, false).parameters;
        declared.len() == wanted.len()
            && declared.iter().zip(wanted).all(|(parameter, (passing, ty))| {
                let own = super::overloads::filled(&parameter.ty, type_arguments);
                let own = if matches!(ty, Ty::MaybeNullable(_)) { self.underlying(&own) } else { &own };
                (parameter.passing == Passing::Value) == (*passing == Passing::Value) && self.same(own, ty) != Fit::No
            })
    }
}
