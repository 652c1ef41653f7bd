//! What is known of a type parameter.

use super::{MemberId, Model, Position, Scope, Ty};
use crate::decl::{Constraint, TypeParameter, TypeRef};
use crate::model::index::TypeId;

#[derive(Clone, Default)]
pub struct Constraints {
    pub is_class: bool,
    pub is_struct: bool,
    /// Its argument cannot be a nullable type.
    pub is_not_null: bool,
    pub is_unmanaged: bool,
    pub has_constructor: bool,
    pub allows_ref_struct: bool,
    pub types: Vec<Ty>,
}

impl Constraints {
    pub fn add(&mut self, parameter: &TypeParameter, mut resolve: impl FnMut(&TypeRef) -> Ty) {
        self.is_struct |= parameter.is_struct();
        for constraint in &parameter.constraints {
            self.is_not_null |= match constraint {
                Constraint::Type(written) => !matches!(written, TypeRef::Nullable(_) | TypeRef::Annotated(_)),
                _ => matches!(
                    constraint,
                    Constraint::Class | Constraint::Struct | Constraint::Unmanaged | Constraint::NotNull
                ),
            };
            match constraint {
                Constraint::Class | Constraint::NullableClass => self.is_class = true,
                Constraint::Unmanaged => self.is_unmanaged = true,
                Constraint::New => self.has_constructor = true,
                Constraint::AllowsRefStruct => self.allows_ref_struct = true,
                Constraint::Type(written) => self.types.push(resolve(written)),
                _ => {}
            }
        }
    }
}

impl Model {
    /// The parameter at `position` among those of `id` and the types around it.
    pub fn type_parameter(&self, id: TypeId, position: usize) -> Ty {
        let owner = self.index.enclosing(id).find(|&outer| self.index.ty(outer).outer_arity <= position);
        Ty::TypeParameter(owner.unwrap_or(id), position)
    }

    /// The parameter as each part of its type declares it.
    pub fn type_parameter_parts(&self, id: TypeId, position: usize) -> impl Iterator<Item = (&TypeParameter, Scope)> {
        let own = position.wrapping_sub(self.index.ty(id).outer_arity);
        self.declarations(id, Position::BaseList)
            .filter_map(move |(decl, scope)| Some((decl.type_parameters.get(own)?, scope)))
    }

    /// Of a parameter of a type or a method.
    pub fn constraints(&self, parameter: &Ty) -> Constraints {
        let mut constraints = Constraints::default();
        match *parameter {
            Ty::TypeParameter(id, position) => {
                let all = self.types[id.index()].constraints.get_or_init(|| {
                    let entry = self.index.ty(id);
                    let mut all = vec![Constraints::default(); entry.arity];
                    for (own, constraints) in all.iter_mut().enumerate() {
                        for (declared, scope) in self.type_parameter_parts(id, entry.outer_arity + own) {
                            constraints.add(declared, |written| self.resolve(scope, written));
                        }
                    }
                    all.into()
                });
                constraints =
                    all.get(position.wrapping_sub(self.index.ty(id).outer_arity)).cloned().unwrap_or_default();
            }
            Ty::MethodParameter(member, position) => {
                let (origin, owner) = self.constraint_source(member);
                constraints = self.signature(origin).constraints.get(position).cloned().unwrap_or_default();
                if origin != member {
                    let ours = |ty: &Ty| {
                        if let Ty::MethodParameter(_, at) = ty {
                            Some(Ty::MethodParameter(member, *at))
                        } else {
                            owner.argument_for(ty)
                        }
                    };
                    constraints.types.iter_mut().for_each(|ty| *ty = ty.substitute(&ours));
                }
            }
            _ => {}
        }
        constraints
    }

    /// Overrides and explicit implementations inherit their constraints: from this member, seen through this type.
    fn constraint_source(&self, member: MemberId) -> (MemberId, Ty) {
        if let Some(interface) = &self.signature(member).explicit_interface {
            return (self.explicitly_implemented(member).unwrap_or(member), interface.clone());
        }
        let root = self.override_chain(member).last().unwrap_or(member);
        let owner = self.ancestry(member.owner).classes.iter().find(|base| base.id() == Some(root.owner));
        (root, owner.cloned().unwrap_or_default())
    }
}
