//! Resolved types as C# writes them.

use super::{Known, Model, Ty};
use crate::base::Name;

impl Model {
    /// The last name of a type, even of one that is missing. It is empty for a type that has none.
    pub fn last_name(&self, ty: &Ty) -> Name {
        match ty {
            Ty::Named(id, _) => self.index.ty(*id).name,
            Ty::Missing(name, _) => *name,
            Ty::MaybeNullable(inner) => self.last_name(inner),
            _ => Name::EMPTY,
        }
    }

    /// Without namespaces. What is not known is `?`.
    pub fn show(&self, ty: &Ty) -> String {
        let list = |types: &[Ty]| types.iter().map(|ty| self.show(ty)).collect::<Vec<_>>().join(", ");
        let generic = |name: Name, arguments: &[Ty]| {
            if arguments.is_empty() { name.to_string() } else { format!("{name}<{}>", list(arguments)) }
        };
        let named = |types: &[Ty], names: &[Name]| {
            let elements =
                types.iter().zip(names).map(|(ty, name)| format!("{} {name}", self.show(ty)).trim_end().to_owned());
            elements.collect::<Vec<_>>().join(", ")
        };
        if let Some(primitive) = self.primitive_of(ty) {
            return primitive.keyword().to_owned();
        }
        match ty {
            _ if !ty.fits(&mut 512) => "?".to_owned(),
            Ty::Named(_, arguments) if self.is_known(ty, Known::Nullable) => format!("{}?", list(arguments)),
            Ty::Named(id, arguments) => {
                let own = |entry: &crate::model::index::TypeEntry| {
                    arguments.get(entry.outer_arity..entry.outer_arity + entry.arity).unwrap_or_default()
                };
                let mut levels: Vec<_> = self
                    .index
                    .enclosing(*id)
                    .map(|id| self.index.ty(id))
                    .map(|entry| generic(entry.name, own(entry)))
                    .collect();
                levels.reverse();
                levels.join(".")
            }
            Ty::Missing(name, arguments) => generic(*name, arguments),
            Ty::Tuple(types, names) => format!("({})", named(types, names)),
            Ty::Anonymous(types, names) => format!("new {{ {} }}", named(types, names)),
            Ty::MaybeNullable(inner) => format!("{}?", self.show(inner)),
            Ty::Array(..) => {
                let (mut element, mut ranks) = (ty, String::new());
                while let Ty::Array(inner, rank) = element {
                    ranks += &format!("[{}]", ",".repeat(usize::from(*rank).saturating_sub(1)));
                    element = inner;
                }
                self.show(element) + &ranks
            }
            Ty::Pointer(target) => format!("{}*", self.show(target)),
            Ty::FunctionPointer(types) => format!("delegate*<{}>", list(types)),
            Ty::TypeParameter(id, position) => {
                self.type_parameter_parts(*id, *position).next().map_or("?", |(p, _)| &p.name).to_owned()
            }
            Ty::MethodParameter(id, position) => {
                self.member_decl(*id).all_type_parameters().nth(*position).map_or("?", |p| &p.name).to_owned()
            }
            Ty::LocalParameter(_, name) => name.to_string(),
            Ty::Dynamic => "dynamic".to_owned(),
            Ty::Unknown | Ty::Variable(_) => "?".to_owned(),
        }
    }
}
