//! Types as new code at one place has to write them.

use crate::base::Name;
use crate::decl::TypeRef;
use crate::decl::render::is_keyword;
use crate::lang::csharp::NullableContexts;
use crate::model::index::TypeId;
use crate::model::{Known, Meaning, Model, Scope, Ty};

pub struct Speller<'a> {
    model: &'a Model,
    scope: Scope,
    /// `string?` is allowed here.
    is_annotating: bool,
    /// The namespaces that what it has spelled needs, and that the file does not import.
    pub imports: Vec<Name>,
}

pub fn identifier(name: Name) -> String {
    format!("{}{name}", if is_keyword(&name) { "@" } else { "" })
}

impl<'a> Speller<'a> {
    pub fn new(model: &'a Model, scope: Scope, at: u32) -> Speller<'a> {
        let is_annotating = NullableContexts::of(model, scope.document).annotates_at(at);
        Speller { model, scope, is_annotating, imports: Vec::new() }
    }

    pub fn language_version(&self) -> u8 {
        self.model.index.assembly(self.model.assembly_of(self.scope)).language_version
    }

    /// The expression that stands in for code which is yet to be written.
    pub fn not_implemented(&mut self) -> String {
        format!("throw new {}()", self.ty(&self.model.system_type("NotImplementedException", &[]), None))
    }

    /// A [`Ty`] has no nullable annotations, so they come from the declaration that it was resolved from, if any.
    pub fn ty(&mut self, ty: &Ty, written: Option<&TypeRef>) -> String {
        let model = self.model;
        let inner = match written {
            Some(TypeRef::Nullable(inner) | TypeRef::Annotated(inner)) => Some(&**inner),
            _ => None,
        };
        if let Some(underlying) = model.argument_of(ty, Known::Nullable) {
            return self.ty(underlying, inner) + "?";
        }
        if inner.is_some() && !matches!(ty, Ty::MaybeNullable(_)) {
            // With `int` for an unconstrained `T`, `T?` is a plain `int`.
            let is_value =
                ty.id().is_some_and(|id| model.index.ty(id).kind.is_value_type()) || matches!(ty, Ty::Tuple(..));
            return self.ty(ty, inner) + if self.is_annotating && !is_value { "?" } else { "" };
        }
        match (ty, written) {
            (Ty::Named(..), _) if model.primitive_of(ty).is_some() => model.show(ty),
            (Ty::Named(id, arguments), _) => self.named(*id, arguments, written.map_or(&[], written_arguments)),
            (Ty::Array(element, rank), _) if !matches!(**element, Ty::Array(..)) => {
                let written = if let Some(TypeRef::Array(element, _)) = written { Some(&**element) } else { None };
                format!("{}[{}]", self.ty(element, written), ",".repeat(usize::from(*rank).saturating_sub(1)))
            }
            (Ty::Array(element, rank), _) => {
                // The outermost rank is written first.
                let mut spelled = self.ty(element, None);
                let ranks = spelled.trim_end_matches(['[', ',', ']']).len();
                spelled.insert_str(ranks, &format!("[{}]", ",".repeat(usize::from(*rank).saturating_sub(1))));
                spelled
            }
            (Ty::Tuple(types, names), _) => {
                let written = if let Some(TypeRef::Tuple(elements)) = written { &elements[..] } else { &[] };
                let mut elements = Vec::new();
                for (at, (ty, name)) in types.iter().zip(names.iter()).enumerate() {
                    let element = format!("{} {}", self.ty(ty, written.get(at).map(|it| &it.0)), identifier(*name));
                    elements.push(element.trim_end().to_owned());
                }
                format!("({})", elements.join(", "))
            }
            (Ty::Pointer(target), _) => self.ty(target, None) + "*",
            (Ty::Unknown | Ty::FunctionPointer(_), Some(written)) => written.to_string(),
            _ => model.show(ty),
        }
    }

    /// By its simple name if that can mean it, if need be with a new directive. Otherwise in full.
    fn named(&mut self, id: TypeId, arguments: &[Ty], written: &[TypeRef]) -> String {
        let entry = self.model.index.ty(id);
        let (outer, own) = arguments.split_at(entry.outer_arity.min(arguments.len()));
        let mut name = identifier(entry.name);
        if !own.is_empty() {
            let spelled = Vec::from_iter(own.iter().enumerate().map(|(at, ty)| self.ty(ty, written.get(at))));
            name += &format!("<{}>", spelled.join(", "));
        }
        match (self.model.lookup(self.scope, entry.name, own), entry.parent) {
            (Some(Meaning::Type(Ty::Named(found, given))), _) if found == id && *given == *arguments => name,
            (_, Some(parent)) => format!("{}.{name}", self.named(parent, outer, &[])),
            _ if entry.namespace.is_empty() => format!("global::{name}"),
            (None, None) => {
                self.imports.push(entry.namespace);
                name
            }
            (Some(_), None) => format!("{}.{name}", entry.namespace),
        }
    }
}

fn written_arguments(written: &TypeRef) -> &[TypeRef] {
    let last = match written {
        TypeRef::Path(path) => path.segments.last(),
        TypeRef::External(external) => external.segments.last(),
        _ => None,
    };
    last.map_or(&[], |segment| &segment.arguments)
}
