//! Turns a type as written into a [`Ty`].

use super::lookup::Meaning;
use super::{Model, Scope, Ty};
use crate::base::Name;
use crate::decl::{Constraint, Modifiers, Primitive, TypeParameter, TypePath, TypeRef};

impl Model {
    pub fn resolve(&self, scope: Scope, written: &TypeRef) -> Ty {
        let all =
            |types: &mut dyn Iterator<Item = &TypeRef>| types.map(|ty| self.resolve(scope, ty)).collect::<Vec<_>>();
        match written {
            TypeRef::Unreadable | TypeRef::External(_) | TypeRef::Variable { .. } | TypeRef::Dynamic => Ty::Unknown,
            TypeRef::Primitive(primitive) => self.system_type(scope, primitive.system_name(), &[]),
            TypeRef::Path(_) => match self.meaning(scope, written) {
                Meaning::Type(ty) => ty,
                Meaning::Namespace(..) => Ty::Missing(written.last_name().unwrap_or_default(), [].into()),
            },
            TypeRef::Array(element, rank) => Ty::Array(self.resolve(scope, element).into(), *rank),
            TypeRef::Pointer(target) => Ty::Pointer(self.resolve(scope, target).into()),
            TypeRef::Tuple(elements) => {
                self.system_type(scope, "ValueTuple", &all(&mut elements.iter().map(|(ty, _)| ty)))
            }
            TypeRef::FunctionPointer(_, types) => Ty::FunctionPointer(all(&mut types.iter()).into()),
            TypeRef::Nullable(inner) => {
                let ty = self.resolve(scope, inner);
                match self.is_value_type(scope, inner, &ty) {
                    Some(true) => self.system_type(scope, "Nullable", &[ty]),
                    Some(false) => ty,
                    None => Ty::MaybeNullable(ty.into()),
                }
            }
        }
    }

    fn system_type(&self, scope: Scope, name: &str, arguments: &[Ty]) -> Ty {
        let name = Name::new(name);
        match self.namespace_member(scope, (Name::new("System"), None), name, arguments) {
            Some(Meaning::Type(ty)) => ty,
            _ => Ty::Missing(name, arguments.into()),
        }
    }

    /// `None` where the type is missing.
    fn is_value_type(&self, scope: Scope, written: &TypeRef, ty: &Ty) -> Option<bool> {
        let is_struct =
            |p: &TypeParameter| p.constraints.iter().any(|c| matches!(c, Constraint::Struct | Constraint::Unmanaged));
        Some(match (written, ty) {
            (TypeRef::Primitive(primitive), _) => primitive.is_value_type(),
            (TypeRef::Tuple(_), _) => true,
            (_, Ty::Named(id, _)) => self.index.ty(*id).kind.is_value_type(),
            (_, Ty::TypeParameter(id, position)) => {
                let entry = self.index.ty(*id);
                let mut declared = entry
                    .parts
                    .iter()
                    .filter_map(|&part| self.part(part).decl.type_parameters.get(position - entry.outer_arity));
                declared.any(is_struct)
            }
            (_, Ty::MethodParameter(position)) => {
                let method = self.member_decl(scope.member?);
                let parameter = method.all_type_parameters().nth(*position)?;
                // An override cannot restate constraints, so there `T?` means `Nullable<T>` unless it says otherwise.
                let inherits_constraints = method.is(Modifiers::OVERRIDE) || method.explicit_interface.is_some();
                is_struct(parameter) || inherits_constraints && parameter.constraints.is_empty()
            }
            (_, Ty::Missing(..) | Ty::Unknown) => return None,
            _ => false,
        })
    }

    /// A name that resolves to nothing means a missing type.
    pub(super) fn meaning(&self, scope: Scope, written: &TypeRef) -> Meaning {
        let TypeRef::Path(path) = written else { return Meaning::Type(self.resolve(scope, written)) };
        let mut meaning = self.qualifier(scope, path);
        for (position, segment) in path.segments.iter().enumerate() {
            let arguments: Vec<Ty> = segment.arguments.iter().map(|argument| self.resolve(scope, argument)).collect();
            let found = match &meaning {
                None if position == 0 && path.qualifier.is_none() => self.lookup(scope, segment.name, &arguments),
                Some(Meaning::Namespace(name, alias)) => {
                    self.namespace_member(scope, (*name, *alias), segment.name, &arguments)
                }
                Some(Meaning::Type(owner)) => {
                    self.nested_type(scope, owner, segment.name, &arguments).map(Meaning::Type)
                }
                None => None,
            };
            meaning = Some(found.unwrap_or_else(|| match segment.name.as_str() {
                "dynamic" => Meaning::Type(self.system_type(scope, Primitive::Object.system_name(), &[])),
                _ => Meaning::Type(Ty::Missing(segment.name, arguments.into())),
            }));
        }
        meaning.unwrap_or(Meaning::Type(Ty::Unknown))
    }

    fn qualifier(&self, scope: Scope, path: &TypePath) -> Option<Meaning> {
        let qualifier = path.qualifier?;
        if qualifier == "global" {
            return Some(Meaning::Namespace(Name::EMPTY, None));
        }
        match self.lookup(Scope { ty: None, member: None, ..scope }, qualifier, &[]) {
            namespace @ Some(Meaning::Namespace(..)) => namespace,
            _ => Some(Meaning::Namespace(Name::EMPTY, Some(qualifier))),
        }
    }
}
