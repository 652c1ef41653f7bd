//! The parts of a partial type must agree (C# specification 15.2.7).

use crate::decl::TypeKind;
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::model::index::{Part, TypeId};
use crate::model::tree::{Node, Role};
use crate::model::{Constraints, Position};

impl<'a> Rules<'a> {
    /// Compares this part with those before it.
    pub(super) fn partial_type(&mut self, id: TypeId, node: Node) {
        let model = self.model;
        let name = node.part(Role::Name);
        let parts = Vec::from_iter(model.authored_parts(id));
        let Some(position) =
            parts.iter().position(|&it| it.document == self.scope.document && model.part(it).name_at == name.start())
        else {
            return;
        };
        let own = &model.part(parts[position]).decl;
        let base_of = |part: Part| {
            let base =
                model.resolve(model.scope_of(id, part, Position::BaseList), model.part(part).decl.bases.first()?);
            self.types.kind_of(&base).is_some_and(TypeKind::is_class).then_some(base)
        };
        let constraints_of = |part: Part, at: usize| {
            let mut constraints = Constraints::default();
            let parameter = model.part(part).decl.type_parameters.get(at).filter(|it| !it.constraints.is_empty())?;
            constraints.add(parameter, |written| model.resolve(model.scope_of(id, part, Position::BaseList), written));
            Some(constraints)
        };
        let differ = |a: &Constraints, b: &Constraints| {
            (a.is_class, a.is_struct, a.has_constructor, a.types.len())
                != (b.is_class, b.is_struct, b.has_constructor, b.types.len())
                || a.types.iter().any(|ty| b.types.iter().all(|it| self.types.same(it, ty) == Fit::No))
        };
        let own_base = base_of(parts[position]);
        let mut faults = Vec::new();
        for &part in &parts[..position] {
            let other = &model.part(part).decl;
            let mut parameters = own.type_parameters.iter().zip(&other.type_parameters);
            faults.push(match () {
                () if own.kind != other.kind => ("CS0261", "the parts of {} are of different kinds"),
                () if own.modifiers.flags.access().zip(other.modifiers.flags.access()).is_some_and(|(a, b)| a != b) => {
                    ("CS0262", "the parts of {} differ in accessibility")
                }
                () if own_base
                    .as_ref()
                    .is_some_and(|a| base_of(part).is_some_and(|b| self.types.same(a, &b) == Fit::No)) =>
                {
                    ("CS0263", "the parts of {} have different base classes")
                }
                () if parameters.clone().any(|(a, b)| a.name != b.name) => {
                    ("CS0264", "the parts of {} name their type parameters differently")
                }
                () if parameters.any(|(a, b)| a.variance != b.variance) => {
                    ("CS1067", "the parts of {} differ in variance")
                }
                () if (0..own.type_parameters.len()).any(|at| {
                    constraints_of(parts[position], at)
                        .zip(constraints_of(part, at))
                        .is_some_and(|(a, b)| differ(&a, &b))
                }) =>
                {
                    ("CS0265", "the parts of {} have different constraints")
                }
                () if own.parameters.is_some() && other.parameters.is_some() => {
                    ("CS8863", "only one part of {} has parameters")
                }
                () => continue,
            });
        }
        // The compiler reports these at the first part.
        let first = if parts[0].document == self.scope.document { model.part(parts[0]).name_at } else { name.start() };
        for (error, message) in faults {
            self.error_at(
                if matches!(error, "CS0261" | "CS8863") { name.start() } else { first },
                error,
                &message.replace("{}", name.text()),
            );
        }
    }
}
