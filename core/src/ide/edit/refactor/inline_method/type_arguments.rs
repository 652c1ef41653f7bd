//! The type arguments of one call.

use crate::ide::edit::refactor::site::Site;
use crate::lang::csharp::syntax::type_ref;
use crate::model::Ty;
use crate::model::tree::{Node, NodeKind, Role};

/// By the type parameter that each is for.
#[derive(Default)]
pub struct TypeArguments(Vec<(Ty, Ty)>);

impl TypeArguments {
    /// The binder keeps none, so they are read off the types that the arguments and the result were given.
    pub fn of(site: &Site, call: Node) -> TypeArguments {
        let mut found = TypeArguments::default();
        let Some(method) = site.body.member(call) else { return found };
        let (signature, access) = (site.model.signature(method), call.part(Role::Callee));
        let name = if access.kind() == NodeKind::Member { access.part(Role::Name) } else { access };
        for (position, written) in name.children_of_kind(NodeKind::TypeArguments).flat_map(Node::children).enumerate() {
            found.0.push((Ty::MethodParameter(method, position), written_type(site, written)));
        }
        found.unify(site, &signature.ty, &site.body.type_of(call));
        for (argument, position) in site.arguments_of(call, method) {
            let given =
                site.body.conversion(argument.last()).map_or(site.body.type_of(argument.last()), |it| it.to.clone());
            if let Some((_, ty)) = position.and_then(|position| signature.parameters.get(position)) {
                found.unify(site, ty, &given);
            }
        }
        let own = site.unit.scope.ty.map(|id| site.model.self_type(id)).unwrap_or_default();
        let receiver = access.child(Role::Subject).map_or(own, |subject| site.body.type_of(subject));
        let pattern = match signature.parameters.first() {
            Some((_, first)) if site.passes_receiver(access, method) => first.clone(),
            _ => site.model.self_type(method.owner),
        };
        found.unify(site, &pattern, &receiver);
        found
    }

    fn unify(&mut self, site: &Site, pattern: &Ty, given: &Ty) {
        if pattern.is_type_parameter() {
            self.0.push((pattern.clone(), given.clone()));
            return;
        }
        let base = if pattern.id() == given.id() { None } else { site.types().instances(given, pattern).pop() };
        let given = base.as_ref().unwrap_or(given);
        if pattern.id() == given.id() {
            for (pattern, given) in pattern.parts().iter().zip(given.parts()) {
                self.unify(site, pattern, given);
            }
        }
    }

    /// By name, since the call and the body may be bound in different compilations.
    pub fn for_name(&self, site: &Site, name: &str) -> Option<&Ty> {
        self.0.iter().find(|(parameter, _)| site.model.show(parameter) == name).map(|(_, argument)| argument)
    }

    pub fn substitute(&self, ty: &Ty) -> Ty {
        ty.substitute(&|part| {
            self.0.iter().find(|(parameter, _)| parameter == part).map(|(_, argument)| argument.clone())
        })
    }
}

fn written_type(site: &Site, written: Node) -> Ty {
    match site.body.type_of(written) {
        Ty::Unknown => site.model.resolve(site.unit.scope, &type_ref(written)),
        ty => ty,
    }
}
