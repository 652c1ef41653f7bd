//! Types as code has to write them. A name is left as short as it can be; the repair imports or qualifies it.

use super::escaped;
use super::snippet::{Snippet, snippet};
use crate::base::Span;
use crate::lang::csharp::{Annotation, Nullability};
use crate::model::index::TypeId;
use crate::model::{Known, Model, Symbol, Ty};

/// The most nodes of a type that is written out.
const MOST_PARTS: usize = 256;

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub model: &'a Model,
    /// The type that the code stands in, whose nested types need no qualifier.
    pub within: Option<TypeId>,
    /// Whether a reference type may be followed by `?`.
    pub annotates: bool,
}

/// `Outer.`, for what stands in that type.
pub fn qualifier(model: &Model, id: TypeId, is_in_comment: bool) -> Snippet<'_> {
    let speller = Speller { model, within: None, annotates: false };
    let spelled = speller.spell(&model.self_type(id), &Nullability::default()).unwrap_or_default();
    if is_in_comment && spelled.text().contains('<') {
        let text = spelled.text().replace('<', "{").replace('>', "}");
        let outermost = model.index.enclosing(id).last().unwrap_or(id);
        return snippet![Snippet::naming(model, Symbol::Type(outermost), &text), "."];
    }
    snippet![spelled, "."]
}

impl<'a> Speller<'a> {
    /// `None` for a type that has no name, or is not known.
    pub fn spell(self, ty: &Ty, nullability: &Nullability) -> Option<Snippet<'a>> {
        if !ty.fits(&mut { MOST_PARTS }) {
            return None;
        }
        let model = self.model;
        let mut parts = Vec::new();
        for (position, part) in ty.parts().iter().enumerate() {
            parts.push(self.spell(part, &nullability.part(position))?);
        }
        let spelled = match ty {
            _ if let Some(primitive) = model.primitive_of(ty) => snippet![primitive.keyword()],
            _ if model.is_known(ty, Known::Nullable) || matches!(ty, Ty::MaybeNullable(_)) => {
                return Some(snippet![*parts.first()?, "?"]);
            }
            Ty::Named(id, _) => self.named(*id, ty, &parts),
            Ty::Missing(name, _) => snippet![escaped(name), arguments(&parts)],
            Ty::Tuple(_, names) => {
                for (part, name) in parts.iter_mut().zip(names.iter()).filter(|(_, name)| !name.is_empty()) {
                    part.push(&format!(" {}", escaped(name)));
                }
                snippet!["(", Snippet::join(&parts, ", "), ")"]
            }
            Ty::Array(element, rank) => {
                // The brackets of the outermost array come first.
                let inner = parts.first()?;
                let is_jagged = matches!(**element, Ty::Array(..)) && inner.text().ends_with(']');
                let split =
                    if is_jagged { inner.text().trim_end_matches(['[', ']', ',']).len() as u32 } else { inner.len() };
                let mut array = Snippet::default();
                array.push_part(inner, Span::new(0, split));
                let commas = ",".repeat(usize::from(*rank).saturating_sub(1));
                snippet![array, "[", commas, "]", &inner.text()[split as usize..]]
            }
            Ty::Pointer(_) => snippet![*parts.first()?, "*"],
            Ty::Dynamic | Ty::TypeParameter(..) | Ty::MethodParameter(..) | Ty::LocalParameter(..) => {
                snippet![escaped(&model.show(ty))]
            }
            _ => return None,
        };
        let is_annotated = self.annotates && nullability.annotation == Annotation::Annotated && !self.is_value(ty);
        Some(snippet![spelled, if is_annotated { "?" } else { "" }])
    }

    fn is_value(self, ty: &Ty) -> bool {
        match ty {
            Ty::Named(id, _) => self.model.index.ty(*id).kind.is_value_type(),
            _ if ty.is_type_parameter() => {
                let constraints = self.model.constraints(ty);
                constraints.is_struct || constraints.is_unmanaged
            }
            _ => matches!(ty, Ty::Tuple(..) | Ty::Pointer(_)),
        }
    }

    /// `parts` are the arguments of `whole`, of which `id` is the innermost type or one around it.
    fn named(self, id: TypeId, whole: &Ty, parts: &[Snippet<'a>]) -> Snippet<'a> {
        let model = self.model;
        let entry = model.index.ty(id);
        let own = arguments(parts.get(entry.outer_arity..entry.outer_arity + entry.arity).unwrap_or_default());
        let name = snippet![Snippet::naming(model, Symbol::Type(id), &escaped(&entry.name)), own];
        let Some(parent) = entry.parent else { return name };
        let is_around = self.within.is_some_and(|within| model.index.enclosing(within).any(|it| it == parent));
        if is_around && whole.parts().starts_with(model.self_type(parent).parts()) {
            return name;
        }
        snippet![self.named(parent, whole, parts), ".", name]
    }
}

/// `<A, B>`, or nothing.
pub fn arguments<'a>(types: &[Snippet<'a>]) -> Snippet<'a> {
    if types.is_empty() { Snippet::default() } else { snippet!["<", Snippet::join(types, ", "), ">"] }
}
