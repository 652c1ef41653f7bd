//! A declaration may expose only types that are as accessible as itself (C# specification 7.5.5).

use crate::decl::{Access, Modifiers};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::index::{TypeEntry, TypeId};
use crate::model::tree::{Node, Role};
use crate::model::{Symbol, Ty};

impl<'a> Rules<'a> {
    /// `ids` are those for its result and for a parameter.
    pub(super) fn exposed_signature(&mut self, node: Node, name: Node, symbol: Symbol, ids: [&'static str; 2]) {
        let function = Function(node);
        let result = function.returns().map(|written| (written, ids[0]));
        let parameters = function.parameter_nodes().map(|parameter| (parameter.part(Role::Type), ids[1]));
        for (written, id) in result.into_iter().chain(parameters) {
            let ty = self.resolve(written);
            if self.is_less_accessible(&ty, symbol) {
                self.error(name, id, &format!("{{}} is more accessible than the type {}", self.model.show(&ty)));
            }
            if self.exposes_file_type(&ty) {
                self.error(name, "CS9051", "{} exposes a type that is local to its file");
            }
        }
    }

    /// Whether it names a `file` type, in the declaration of one that is not.
    pub(super) fn exposes_file_type(&self, ty: &Ty) -> bool {
        let index = &self.model.index;
        let is_of_file = |id: TypeId| index.enclosing(id).any(|it| index.ty(it).modifiers.contains(Modifiers::FILE));
        ty.mentions(&|ty| ty.id().is_some_and(is_of_file)) && !self.scope.ty.is_some_and(is_of_file)
    }

    pub(super) fn is_less_accessible(&self, ty: &Ty, symbol: Symbol) -> bool {
        let index = &self.model.index;
        // The accessibility of the symbol and of each type around it, with the type that holds each.
        let (mut levels, innermost) = match symbol {
            Symbol::Member(id) => (vec![(self.model.member_access(id), Some(id.owner))], id.owner),
            Symbol::Type(id) => (Vec::new(), id),
            Symbol::Namespace(_) => return false,
        };
        levels.extend(index.enclosing(innermost).map(|id| (index.ty(id).access, index.ty(id).parent)));
        ty.mentions(&|ty| {
            ty.id().is_some_and(|id| index.enclosing(id).any(|used| !self.is_confined(&levels, index.ty(used))))
        })
    }

    /// Whether the levels keep a symbol within the code that can see `used`.
    fn is_confined(&self, levels: &[(Access, Option<TypeId>)], used: &TypeEntry) -> bool {
        let model = self.model;
        let derives = |id: TypeId| {
            used.parent.is_some_and(|parent| {
                id == parent || model.derives_from(id, parent) || model.ancestry(id).is_incomplete
            })
        };
        let around = |holder: Option<TypeId>| holder.into_iter().flat_map(|id| model.index.enclosing(id));
        let stays_in_assembly = levels
            .iter()
            .any(|(access, _)| matches!(access, Access::Private | Access::Internal | Access::PrivateProtected));
        let stays_in_family = levels.iter().any(|&(access, holder)| match access {
            Access::Private => around(holder).any(derives),
            Access::Protected | Access::PrivateProtected => holder.is_some_and(derives),
            Access::ProtectedInternal => used.access == Access::ProtectedInternal && holder.is_some_and(derives),
            _ => false,
        });
        match used.access {
            Access::Public => true,
            Access::Internal => stays_in_assembly,
            Access::Protected => stays_in_family,
            Access::ProtectedInternal => stays_in_assembly || stays_in_family,
            Access::PrivateProtected => stays_in_assembly && stays_in_family,
            Access::Private => levels
                .iter()
                .any(|&(access, holder)| access == Access::Private && around(holder).any(|id| Some(id) == used.parent)),
        }
    }
}
