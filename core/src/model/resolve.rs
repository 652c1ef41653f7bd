//! Turns a type as written into a [`Ty`].

use super::lookup::Meaning;
use super::{Known, Model, Scope, Ty};
use crate::base::Name;
use crate::decl::{Constraint, ExternalType, Modifiers, Segment, TypeParameter, TypePath, TypeRef};

/// What a body adds to resolution: its local functions' type parameters, and an interest in each name.
pub trait Observer {
    /// With whether it is constrained to a struct.
    fn local_type(&self, _name: Name) -> Option<(Ty, bool)> {
        None
    }

    fn saw(&mut self, _segment: &Segment, _meaning: &Meaning) {}
}

impl Observer for () {}

impl TypeParameter {
    pub fn is_struct(&self) -> bool {
        self.constraints.iter().any(|constraint| matches!(constraint, Constraint::Struct | Constraint::Unmanaged))
    }
}

impl Model {
    pub fn resolve(&self, scope: Scope, written: &TypeRef) -> Ty {
        self.resolve_observed(scope, written, &mut ())
    }

    pub fn resolve_observed(&self, scope: Scope, written: &TypeRef, observer: &mut dyn Observer) -> Ty {
        let mut resolve = |written| self.resolve_observed(scope, written, observer);
        match written {
            TypeRef::Unreadable => Ty::Unknown,
            TypeRef::Dynamic => Ty::Dynamic,
            TypeRef::Primitive(primitive) => self.primitive(*primitive),
            TypeRef::Array(element, rank) => Ty::Array(resolve(element).into(), *rank),
            TypeRef::Annotated(inner) => resolve(inner),
            TypeRef::Pointer(target) => Ty::Pointer(resolve(target).into()),
            TypeRef::Tuple(elements) => Ty::tuple(elements.iter().map(|(ty, name)| (resolve(ty), *name))),
            TypeRef::FunctionPointer(_, types) => Ty::FunctionPointer(types.iter().map(resolve).collect()),
            TypeRef::External(external) => self.resolve_external(scope, external),
            TypeRef::Variable { is_of_method, position, .. } => match (is_of_method, scope.member, scope.ty) {
                (true, Some(member), _) => Ty::MethodParameter(member, usize::from(*position)),
                (false, _, Some(id)) => self.type_parameter(id, usize::from(*position)),
                _ => Ty::Unknown,
            },
            TypeRef::Path(_) => match self.meaning(scope, written, observer) {
                Meaning::Type(ty) => ty,
                Meaning::Namespace(..) => Ty::Missing(written.last_name().unwrap_or_default(), [].into()),
            },
            TypeRef::Nullable(inner) => {
                let ty = resolve(inner);
                match self.question_mark_wraps(scope, inner, &ty, observer) {
                    Some(true) => self.known(Known::Nullable, &[ty]),
                    Some(false) => ty,
                    None => Ty::MaybeNullable(ty.into()),
                }
            }
        }
    }

    fn resolve_external(&self, scope: Scope, external: &ExternalType) -> Ty {
        let arguments = external
            .segments
            .iter()
            .flat_map(|segment| &segment.arguments)
            .map(|argument| self.resolve(scope, argument))
            .collect();
        let mut id = None;
        for (position, Segment { name, arguments, .. }) in external.segments.iter().enumerate() {
            id = match id {
                None if position == 0 => {
                    self.index.external_type(external.assembly, external.namespace, *name, arguments.len())
                }
                None => None,
                Some(outer) => self
                    .index
                    .nested_types(outer, *name)
                    .iter()
                    .copied()
                    .find(|&id| self.index.ty(id).arity == arguments.len()),
            };
        }
        match id {
            Some(id) => Ty::Named(id, arguments),
            None => Ty::Missing(external.segments.last().map_or(Name::EMPTY, |segment| segment.name), arguments),
        }
    }

    /// Whether `T?` is a `Nullable<T>` and not an annotation; `None` where the type is missing.
    fn question_mark_wraps(&self, scope: Scope, written: &TypeRef, ty: &Ty, observer: &dyn Observer) -> Option<bool> {
        Some(match ty {
            _ if matches!(written, TypeRef::Variable { .. }) => true,
            Ty::Tuple(..) => true,
            Ty::Named(id, _) => self.index.ty(*id).kind.is_value_type(),
            Ty::TypeParameter(id, position) => {
                self.type_parameter_parts(*id, *position).any(|(parameter, _)| parameter.is_struct())
            }
            Ty::MethodParameter(member, position) => {
                let method = self.member_decl(scope.member.unwrap_or(*member));
                let parameter = method.all_type_parameters().nth(*position)?;
                // An override cannot restate constraints, so there `T?` means `Nullable<T>` unless it says otherwise.
                let inherits_constraints = method.is(Modifiers::OVERRIDE) || method.explicit_interface.is_some();
                parameter.is_struct()
                    || inherits_constraints
                        && parameter.constraints.is_empty()
                        && scope.position == super::Position::Signature
            }
            Ty::LocalParameter(_, name) => observer.local_type(*name)?.1,
            Ty::Missing(..) | Ty::Unknown => return None,
            _ => false,
        })
    }

    /// A name that resolves to nothing means a missing type.
    pub fn meaning(&self, scope: Scope, written: &TypeRef, observer: &mut dyn Observer) -> Meaning {
        let TypeRef::Path(path) = written else {
            return Meaning::Type(self.resolve_observed(scope, written, observer));
        };
        if let Some(document) = self.documents.get(scope.document.index())
            && let Some(ty) = document.summary.frontend.resolve_type(self, scope, path)
        {
            return Meaning::Type(ty);
        }
        let mut meaning = self.qualifier(scope, path);
        for segment in &path.segments {
            let arguments: Vec<Ty> =
                segment.arguments.iter().map(|argument| self.resolve_observed(scope, argument, observer)).collect();
            let found = match &meaning {
                None => match observer.local_type(segment.name).filter(|_| arguments.is_empty()) {
                    Some((local, _)) => Some(Meaning::Type(local)),
                    None => self.lookup(scope, segment.name, &arguments),
                },
                Some(outer) => self.meaning_within(scope, outer, segment.name, &arguments),
            };
            let found = found.unwrap_or_else(|| match segment.name.as_str() {
                "dynamic" => Meaning::Type(Ty::Dynamic),
                _ => Meaning::Type(Ty::Missing(segment.name, arguments.into())),
            });
            observer.saw(segment, &found);
            meaning = Some(found);
        }
        match meaning {
            Some(Meaning::Type(Ty::Named(id, elements)))
                if (2..8).contains(&elements.len()) && self.value_tuple(&elements).id() == Some(id) =>
            {
                Meaning::Type(Ty::tuple(elements.iter().map(|element| (element.clone(), Name::EMPTY))))
            }
            other => other.unwrap_or(Meaning::Type(Ty::Unknown)),
        }
    }

    /// `outer.name`, as a type or a namespace.
    pub fn meaning_within(&self, scope: Scope, outer: &Meaning, name: Name, arguments: &[Ty]) -> Option<Meaning> {
        match outer {
            Meaning::Namespace(namespace, alias) => self.namespace_member(scope, (*namespace, *alias), name, arguments),
            Meaning::Type(owner) => self.nested_type(scope, owner, name, arguments).map(Meaning::Type),
        }
    }

    pub fn qualifier(&self, scope: Scope, path: &TypePath) -> Option<Meaning> {
        let qualifier = path.qualifier?;
        if qualifier == "global" {
            return Some(Meaning::Namespace(Name::EMPTY, None));
        }
        match self.alias_in_scope(scope, qualifier) {
            namespace @ Some(Meaning::Namespace(..)) => namespace,
            _ => Some(Meaning::Namespace(Name::EMPTY, Some(qualifier))),
        }
    }

    /// What stands before `::` is an alias, whatever else has that name.
    pub fn alias_in_scope(&self, scope: Scope, name: Name) -> Option<Meaning> {
        let is_own_block = |level| scope.position == super::Position::Using && level == scope.namespace;
        let externs = &self.index.assembly(self.assembly_of(scope)).extern_aliases;
        let declared = self
            .levels(scope)
            .filter(|(level, _)| !is_own_block(*level))
            .find_map(|(level, _)| self.alias(scope.document, level, name));
        declared.or_else(|| {
            externs.iter().any(|(alias, _)| *alias == name).then_some(Meaning::Namespace(Name::EMPTY, Some(name)))
        })
    }
}
