//! Changes every type that a declaration mentions.

use std::sync::Arc;

use crate::decl::{Annotations, Constraint, MemberDecl, Parameter, TypeDecl, TypeParameter, TypeRef};

pub trait Rewrite {
    fn type_parameters(&mut self) -> Vec<&mut TypeParameter>;

    /// Those outside its constraints.
    fn outermost_types(&mut self) -> Vec<&mut TypeRef>;

    fn annotations(&mut self) -> Vec<&mut Annotations>;

    /// Outer types come before those within them.
    fn rewrite_types(&mut self, change: fn(&mut TypeRef)) {
        for ty in self.outermost_types() {
            rewrite(ty, change);
        }
        for constraint in self.type_parameters().into_iter().flat_map(|parameter| &mut parameter.constraints) {
            if let Constraint::Type(ty) = constraint {
                rewrite(ty, change);
            }
        }
    }

    fn remove_annotations(&mut self) {
        for annotations in self.annotations() {
            *annotations = Annotations::OBLIVIOUS;
        }
        self.rewrite_types(|ty| {
            if let TypeRef::Annotated(inner) = ty {
                *ty = std::mem::take(&mut **inner);
            }
        });
        for parameter in self.type_parameters() {
            parameter.constraints.retain(|constraint| !matches!(constraint, Constraint::NotNull));
            if let Some(first @ Constraint::NullableClass) = parameter.constraints.first_mut() {
                *first = Constraint::Class;
            }
        }
    }
}

fn rewrite(ty: &mut TypeRef, change: fn(&mut TypeRef)) {
    change(ty);
    let within: Vec<&mut TypeRef> = match ty {
        TypeRef::External(external) => external.segments.iter_mut().flat_map(|it| &mut it.arguments).collect(),
        TypeRef::Array(inner, _) | TypeRef::Nullable(inner) | TypeRef::Annotated(inner) | TypeRef::Pointer(inner) => {
            vec![inner]
        }
        TypeRef::Tuple(elements) => elements.iter_mut().map(|(element, _)| element).collect(),
        TypeRef::FunctionPointer(_, types) => types.iter_mut().collect(),
        _ => Vec::new(),
    };
    for inner in within {
        rewrite(inner, change);
    }
}

fn types_of(parameters: &mut [Parameter]) -> impl Iterator<Item = &mut TypeRef> {
    parameters.iter_mut().map(|parameter| &mut parameter.ty)
}

impl Rewrite for TypeDecl {
    fn annotations(&mut self) -> Vec<&mut Annotations> {
        self.parameters.iter_mut().flatten().map(|parameter| &mut parameter.annotations).collect()
    }

    fn type_parameters(&mut self) -> Vec<&mut TypeParameter> {
        self.type_parameters.iter_mut().collect()
    }

    fn outermost_types(&mut self) -> Vec<&mut TypeRef> {
        let mut types = Vec::from_iter(&mut self.bases);
        types.extend(types_of(self.parameters.as_deref_mut().unwrap_or_default()));
        types.extend(self.returns.as_mut().map(|(_, ty)| ty));
        types
    }
}

impl Rewrite for MemberDecl {
    fn annotations(&mut self) -> Vec<&mut Annotations> {
        self.parameters.iter_mut().map(|parameter| &mut parameter.annotations).chain([&mut self.annotations]).collect()
    }

    fn type_parameters(&mut self) -> Vec<&mut TypeParameter> {
        let of_block = self.extension.iter_mut().flat_map(|block| &mut Arc::make_mut(block).type_parameters);
        of_block.chain(&mut self.type_parameters).collect()
    }

    fn outermost_types(&mut self) -> Vec<&mut TypeRef> {
        let mut types = vec![&mut self.ty];
        types.extend(types_of(&mut self.parameters));
        types.extend(self.extension.as_mut().map(|block| &mut Arc::make_mut(block).receiver.ty));
        types
    }
}
