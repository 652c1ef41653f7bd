//! The annotations of a type, and of each type within it: `List<string?>` is not annotated, and its one part is.

use smallvec::{SmallVec, smallvec};

use super::contexts::Contexts;
use super::state::Null;
use super::{Destination, Outcome, Walker};
use crate::decl::{Annotations, MemberDecl, TypeKind, TypeRef};
use crate::lang::csharp::syntax;
use crate::model;
use crate::model::index::TypeId;
use crate::model::tree::Node;
use crate::model::{Known, MemberId, Model, Place, Position, Symbol, Ty};

/// How many bases are climbed to find a member's owner.
const MOST_BASES: usize = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Annotation {
    /// Nothing was said, or we do not know. It takes null, and gives none.
    #[default]
    Oblivious,
    NotAnnotated,
    Annotated,
}

#[derive(Clone, Default, PartialEq)]
pub struct Nullability {
    pub annotation: Annotation,
    /// Set where the type is a type parameter.
    pub parameter: Option<Ty>,
    /// One for each of the type's parts. Those left out are oblivious.
    pub parts: Vec<Nullability>,
}

impl Nullability {
    /// `ty` is what `written` resolves to. Where annotations are off, only a `?` says anything.
    pub fn of(model: &Model, written: &TypeRef, ty: &Ty, is_enabled: bool) -> Nullability {
        let annotation = if is_enabled { Annotation::NotAnnotated } else { Annotation::Oblivious };
        let arguments: SmallVec<[&TypeRef; 4]> = match written {
            TypeRef::Unreadable => return Nullability::default(),
            TypeRef::Nullable(inner) if model.is_known(ty, Known::Nullable) => smallvec![&**inner],
            TypeRef::Nullable(inner) | TypeRef::Annotated(inner) => {
                return Nullability {
                    annotation: Annotation::Annotated,
                    ..Nullability::of(model, inner, ty, is_enabled)
                };
            }
            TypeRef::Array(element, _) => smallvec![&**element],
            TypeRef::Tuple(elements) => elements.iter().map(|(element, _)| element).collect(),
            TypeRef::Path(path) => path.segments.iter().flat_map(|it| &it.arguments).collect(),
            TypeRef::External(external) => external.segments.iter().flat_map(|it| &it.arguments).collect(),
            _ => SmallVec::new(),
        };
        // An alias, or a nested type, may have arguments that are not written.
        let unwritten = ty.parts().len().saturating_sub(arguments.len());
        let mut parts = vec![Nullability::default(); unwritten];
        parts.extend(
            arguments
                .into_iter()
                .zip(&ty.parts()[unwritten..])
                .map(|(written, ty)| Nullability::of(model, written, ty, is_enabled)),
        );
        Nullability { annotation, parameter: ty.is_type_parameter().then(|| ty.clone()), parts }
    }

    pub fn part(&self, position: usize) -> Nullability {
        self.parts.get(position).cloned().unwrap_or_default()
    }

    pub fn annotated(self) -> Nullability {
        Nullability { annotation: Annotation::Annotated, ..self }
    }

    /// Type parameters for which `argument` has nothing stay as they are.
    pub fn substitute(&self, argument: &dyn Fn(&Ty) -> Option<Nullability>) -> Nullability {
        let Some(given) = self.parameter.as_ref().and_then(argument) else {
            return Nullability {
                annotation: self.annotation,
                parameter: self.parameter.clone(),
                parts: self.parts.iter().map(|part| part.substitute(argument)).collect(),
            };
        };
        match (self.annotation, given.annotation) {
            (Annotation::Annotated, _) => given.annotated(),
            (Annotation::Oblivious, Annotation::NotAnnotated) => {
                Nullability { annotation: Annotation::Oblivious, ..given }
            }
            _ => given,
        }
    }

    /// A type from a declaration inside a generic type, whose arguments are `parts`.
    pub fn seen_through(&self, parts: &[Nullability]) -> Nullability {
        self.substitute(&|ty| {
            if let Ty::TypeParameter(_, position) = ty {
                Some(parts.get(*position).cloned().unwrap_or_default())
            } else {
                None
            }
        })
    }
}

impl<'a> Walker<'_, 'a> {
    /// A type as it is written in this body.
    pub(super) fn written(&self, node: Node) -> Destination {
        let ty = self.rules.resolve(node);
        let is_enabled = Contexts::of(self.rules.model, self.rules.scope.document).annotates_at(node.start());
        Destination { nullability: Nullability::of(self.rules.model, &syntax::type_ref(node), &ty, is_enabled), ty }
    }

    fn is_enabled_at(&self, place: Option<Place>) -> bool {
        place.is_none_or(|place| Contexts::of(self.rules.model, place.part.document).annotates_at(place.name_at))
    }

    /// As the project's own framework declares it.
    pub(super) fn decl(&self, id: MemberId) -> &'a MemberDecl {
        self.rules.model.member_decl_for(self.rules.model.assembly_of(self.rules.scope), id)
    }

    /// Of a member's type, or of one of its parameters, in the terms of its own declaration.
    pub(super) fn declared(&self, id: MemberId, parameter: Option<usize>) -> Nullability {
        let model = self.rules.model;
        let (decl, signature) = (self.decl(id), model.signature(id));
        let (written, ty, annotations) = match parameter {
            Some(at) => (&decl.parameters[at].ty, &signature.parameters[at].1, decl.parameters[at].annotations),
            None => (&decl.ty, &signature.ty, decl.annotations),
        };
        let is_delegate = model.index.ty(id.owner).kind == TypeKind::Delegate;
        let place = model.member_place(id);
        // An assembly does not tell us whether the result of a delegate is oblivious.
        let is_unsaid = if is_delegate {
            parameter.is_none() && place.is_none() && !ty.is_type_parameter()
        } else {
            matches!(model.role(id), Some(model::Role::Implicit | model::Role::Generated))
        };
        let is_enabled = !annotations.contains(Annotations::OBLIVIOUS) && !is_unsaid && self.is_enabled_at(place);
        Nullability::of(model, written, ty, is_enabled)
    }

    /// The arguments that a type, whose own are `parts`, gives to one of its bases.
    pub(super) fn as_base(&self, ty: &Ty, parts: &[Nullability], base: TypeId) -> Vec<Nullability> {
        let model = self.rules.model;
        let mut parts = parts.to_vec();
        let Some(mut id) = ty.id() else {
            return if matches!(ty, Ty::Array(..) | Ty::Tuple(..)) { parts } else { Vec::new() };
        };
        let is_generic = model.index.ty(base).arity + model.index.ty(base).outer_arity > 0;
        for _ in 0..MOST_BASES {
            if id == base || !is_generic {
                return parts;
            }
            let mut listed = model.declarations(id, Position::BaseList).flat_map(|(decl, scope)| {
                decl.bases.iter().map(move |written| (written, model.resolve(scope, written)))
            });
            let Some((written, next)) =
                listed.find(|(_, ty)| ty.id().is_some_and(|it| it == base || model.derives_from(it, base)))
            else {
                break;
            };
            // An assembly does not tell us whether a base is oblivious, so there only type parameters and `?` count.
            let is_enabled = model
                .place(Symbol::Type(id))
                .map_or(next.parts().iter().all(|it| it.mentions(&Ty::is_type_parameter)), |place| {
                    self.is_enabled_at(Some(place))
                });
            parts = Nullability::of(model, written, &next, is_enabled).seen_through(&parts).parts;
            id = next.id().unwrap_or(base);
        }
        Vec::new()
    }

    /// What a value of that type may be, if nothing more is known.
    pub(super) fn null_of(&self, ty: &Ty, nullability: &Nullability) -> Null {
        let types = &self.rules.types;
        match nullability.annotation {
            _ if types.is_nullable(ty) => Null::Maybe,
            _ if types.is_value_type(ty) || ty.is_opaque() || matches!(ty, Ty::Pointer(_)) => Null::Never,
            Annotation::Annotated => Null::Maybe,
            Annotation::NotAnnotated if self.may_take_null(ty) => Null::IfArgumentAllows,
            _ => Null::Never,
        }
    }

    /// Whether it is a type parameter whose argument may be a nullable type.
    pub(super) fn may_take_null(&self, ty: &Ty) -> bool {
        ty.is_type_parameter() && !self.rules.types.constraints(ty).is_not_null
    }

    pub(super) fn outcome_of(&self, ty: &Ty, nullability: Nullability) -> Outcome {
        Outcome { null: self.null_of(ty, &nullability), parts: nullability.parts, ..Outcome::default() }
    }
}

impl Outcome {
    /// The type that a variable would be given for it.
    pub(super) fn nullability(&self) -> Nullability {
        let annotation = if self.null == Null::Maybe { Annotation::Annotated } else { Annotation::Oblivious };
        Nullability { annotation, parameter: None, parts: self.parts.clone() }
    }
}
