//! Tells C#'s binder what each island means.

mod tags;

use super::components::{NAMESPACE, framework_type};
use super::lower::{Island, Lowered};
use super::syntax::Dialect;
use crate::base::{Name, Span};
use crate::decl::Primitive;
use crate::lang::csharp::syntax::ast::{self, Function, FunctionBody, Ident};
use crate::lang::csharp::{Binder, Islands, Value};
use crate::lang::markup;
use crate::model::tree::Node;
use crate::model::{Shape, Ty, Unit};

impl Islands for Lowered<'_> {
    fn enter(&self, binder: &mut Binder, unit: &Unit) {
        for found in &self.uses {
            binder.add_use(found.ident, found.target, found.kind);
        }
        if unit.shape == Shape::Surrounding && self.source.dialect == Dialect::Component {
            let builder = self.type_named(&format!("{NAMESPACE}.Rendering"), "RenderTreeBuilder");
            binder.add_variable(Ident::new("__builder", Ident::NONE.at), builder);
        }
    }

    fn bind<'a>(&self, binder: &mut Binder<'a>, node: Node<'a>) -> Value<'a> {
        match self.islands.get(&node.start()) {
            Some(Island::Output) => self.output(binder, node),
            Some(Island::Tag(component)) => self.tag(binder, node, component.as_deref()),
            Some(Island::Content(_)) => body(binder, node, &[]),
            Some(Island::Types(types)) => types.iter().for_each(|ty| _ = binder.written_type(ty)),
            Some(Island::Model) => return Value::of(self.type_of_model(binder)),
            Some(Island::Template) => {
                // A view's template is a function of one argument, whose type only its target knows.
                let item = [(Ident::new("item", Ident::NONE.at), Ty::Unknown)];
                body(binder, node, if self.source.dialect == Dialect::View { &item } else { &[] });
                let is_fragment = self.source.dialect == Dialect::Component && self.fragment() != Ty::Unknown;
                return if is_fragment { Value::of(self.fragment()) } else { Value::of_any_type() };
            }
            // Broken code has torn it from its tag.
            Some(Island::Value { .. } | Island::TypeArgument(..)) | None => {}
        }
        Value::default()
    }

    fn words(&self) -> Vec<Span> {
        let mut words = self.tokens.words();
        // After a fault, what was read as text may be code.
        if let Some(unread) = self.unread {
            let blocks = &self.source.syntax.member_blocks;
            let is_outside_members = |word: &Span| !blocks.iter().any(|block| block.span.holds(word.start));
            words.extend(markup::words(self.source.text.as_str(), unread).into_iter().filter(is_outside_members));
        }
        words
    }
}

impl Lowered<'_> {
    fn type_named(&self, namespace: &str, name: &str) -> Ty {
        framework_type(self.model, self.scope, namespace, name, 0).map(Ty::plain).unwrap_or_default()
    }

    fn output<'a>(&self, binder: &mut Binder<'a>, island: Node<'a>) {
        let Some(expression) = operand(island) else { return };
        let value = binder.expression(expression);
        let target = if !value.is_function() {
            self.model.primitive(Primitive::Object)
        } else if self.source.dialect == Dialect::Component && binder.can_convert(&value, &self.fragment()) {
            self.fragment()
        } else {
            Ty::Unknown
        };
        binder.pass_unchecked(value, &target);
    }

    fn fragment(&self) -> Ty {
        self.type_named(NAMESPACE, "RenderFragment")
    }

    fn type_of_model(&self, binder: &Binder) -> Ty {
        self.scope.ty.and_then(|view| binder.property_type(view, Name::new("Model"))).unwrap_or_default()
    }
}

fn operand(island: Node) -> Option<Node> {
    Some(ast::arguments(island).next()?.value)
}

/// Binds the lambda that an island holds, with these variables in scope.
fn body<'a>(binder: &mut Binder<'a>, island: Node<'a>, variables: &[(Ident, Ty)]) {
    if let Some(FunctionBody::Block(block)) = operand(island).map(|lambda| Function(lambda).body()) {
        binder.block_with(variables, block);
    }
}
