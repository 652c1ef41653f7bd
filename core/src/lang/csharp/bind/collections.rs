//! Collection expressions, `[a, ..b]`, and the members of their target that they call.

use super::Binder;
use super::lookup::{LookupResult, Wanted};
use super::type_facts::ARRAY_INTERFACES;
use super::value::{Argument, Form, Value};
use crate::base::Name;
use crate::decl::{Primitive, TypeKind};
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::lang::csharp::syntax::collection_builder;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Known, Meaning, Position, Ty, UseKind};

impl<'a> Binder<'a> {
    pub fn collection(&mut self, node: Node<'a>) -> Value<'a> {
        let mut elements = Vec::new();
        for element in node.children() {
            if let Some(spread) = ast::spread_operand(element) {
                let collection = self.type_of(spread);
                elements.push(Value::of(self.element_type(&collection, false, node.start())));
            } else if element.kind() != NodeKind::Other {
                elements.push(self.bind(element));
            }
        }
        Value::typeless(Form::Collection(elements.into()))
    }

    /// The element type of what a collection expression or `params` can make.
    pub fn collection_element(&mut self, ty: &Ty) -> Option<Ty> {
        let model = self.model;
        let ty = self.underlying(ty);
        if let Ty::Array(element, 1) = ty {
            return Some(Ty::clone(element));
        }
        if self.span_of(ty).is_some() || ARRAY_INTERFACES.iter().any(|&known| model.is_known(ty, known)) {
            return ty.parts().first().cloned();
        }
        let is_built = ty.id().is_some_and(|id| model.has_attribute(id, "CollectionBuilder"));
        if is_built || self.is_filled_by_add(ty) { Some(self.element_type(ty, false, Ident::NONE.at)) } else { None }
    }

    /// Whether it is a class or a struct that could take a collection initializer.
    pub fn is_filled_by_add(&self, ty: &Ty) -> bool {
        let is_built = ty.id().is_some_and(|id| self.model.has_attribute(id, "CollectionBuilder"));
        !is_built
            && !matches!(ty, Ty::Array(..))
            && self.kind_of(ty) != Some(TypeKind::Interface)
            && !self.is(ty, Primitive::String)
            && !self.instances(ty, &self.model.known(Known::UntypedEnumerable, &[])).is_empty()
    }

    /// `at` is where the bracket stands.
    pub fn settle_collection(&mut self, elements: &[Value<'a>], target: &Ty, at: u32) {
        let element_type = self.collection_element(target).unwrap_or_default();
        let target = self.underlying(target);
        let is_built = target.id().is_some_and(|id| self.model.has_attribute(id, "CollectionBuilder"));
        let adds = self.is_filled_by_add(target);
        let earlier = self.found.diagnostics.len();
        if adds {
            self.call_constructor(target, Ident::new("new", at), UseKind::Implicit, Vec::new());
        } else if is_built
            && self.is_from_source(target)
            && let Some(id) = target.id()
        {
            self.call_builder(id, &element_type, at);
        }
        for element in elements {
            if !adds || self.call_or_extend(target, "Add", vec![element.clone().into()], at).is_none() {
                if adds && self.is_checking() {
                    self.diagnose_add(target, &[element.clone().into()], at);
                }
                self.coerce(element.clone(), &element_type, at);
            }
        }
        // The compiler words the errors of these calls as those of the collection.
        for diagnostic in self.found.diagnostics[earlier..]
            .iter_mut()
            .filter(|it| it.at == at && matches!(it.id, "CS7036" | "CS1501"))
        {
            diagnostic.id = if diagnostic.message.contains("constructor") { "CS9214" } else { "CS9215" };
        }
    }

    /// `[CollectionBuilder(typeof(Bags), "Create")]` names a static method that takes a span of the elements. An
    /// assembly does not keep those arguments in a form that we read.
    fn call_builder(&mut self, collection: TypeId, element: &Ty, at: u32) -> Option<Ty> {
        let model = self.model;
        let (written, scope) = model.declarations(collection, Position::Inside).find_map(|(decl, scope)| {
            Some((decl.attributes.iter().find(|attribute| attribute.name == "CollectionBuilder")?, scope))
        })?;
        let (builder, method): (_, Name) = collection_builder(&written.arguments)?;
        let Meaning::Type(builder) = model.meaning(scope, &builder, &mut ()) else { return None };
        let LookupResult::Methods(methods) = self.lookup(&builder, Wanted::written(method, &[])) else { return None };
        let span = model.known(Known::ReadOnlySpan, std::slice::from_ref(element));
        let arguments = vec![Argument::from(Value::of(span))];
        let outcome = self.resolve_overloads(&self.callables(&methods), &arguments, &[]);
        Some(self.finish_call(&outcome, Ident { name: method, at }, UseKind::Implicit, arguments))
    }
}
