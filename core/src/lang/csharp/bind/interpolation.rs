//! Interpolated strings (C# specification 12.8.3), and the members of a handler that they call.

use super::Binder;
use super::lookup::Wanted;
use super::overloads::Outcome;
use super::value::{Argument, Form, Value};
use crate::decl::Primitive;
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::lang::csharp::syntax::interpolation_pieces;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Ty, UseKind};

/// The mark that follows a hole's expression, or its alignment: `,`, `:` or `}`.
fn mark_after(hole: &Value) -> Option<char> {
    let argument = hole.node?.ancestors().find(|outer| outer.kind() == NodeKind::Argument)?;
    argument.source()[argument.span().end as usize..].trim_start().chars().next()
}

impl<'a> Binder<'a> {
    pub(super) fn interpolated(&mut self, node: Node<'a>) -> Value<'a> {
        let mut holes = Vec::new();
        for hole in ast::arguments(node) {
            let value = self.bind(hole.value);
            let ty = self.settle(value.clone(), None);
            holes.push(Value { ty, form: Form::Plain, ..value });
        }
        let constant = self.interpolated_constant(node, &holes);
        Value { constant, form: Form::Interpolated(holes.into()), ..Value::of(self.model.primitive(Primitive::String)) }
    }

    pub fn is_handler(&self, ty: &Ty) -> bool {
        ty.id().is_some_and(|id| self.model.has_attribute(id, "InterpolatedStringHandler"))
    }

    /// `$"a{b,4:x}"` constructs the handler, and calls `AppendLiteral("a")` and `AppendFormatted(b, alignment: 4, format: "x")`.
    pub(super) fn build_handler(&mut self, node: Node<'a>, holes: &[Value<'a>], handler: &Ty) {
        let at = node.start();
        let text = Value::of(self.model.primitive(Primitive::String));
        self.construct_handler(handler, at);
        let strings = node.descendants().filter(|part| part.kind() == NodeKind::Interpolated);
        if strings.flat_map(|string| interpolation_pieces(string).texts).any(|piece| piece.as_deref() != Some("")) {
            self.call_member(handler, "AppendLiteral", vec![text.clone().into()], at);
        }
        let named = |name, value: Value<'a>| Argument { name: Some(Ident::new(name, Ident::NONE.at)), ..value.into() };
        let mut holes = holes.iter();
        while let Some(hole) = holes.next() {
            let mut arguments = vec![hole.clone().into()];
            let mut mark = mark_after(hole);
            if mark == Some(',')
                && let Some(alignment) = holes.next()
            {
                arguments.push(named("alignment", alignment.clone()));
                mark = mark_after(alignment);
            }
            if mark == Some(':') {
                arguments.push(named("format", text.clone()));
            }
            self.call_member(handler, "AppendFormatted", arguments, hole.start());
        }
    }

    /// An attribute on the parameter may add arguments after the two numbers, so any constructor that starts so may run.
    fn construct_handler(&mut self, handler: &Ty, at: u32) {
        let mut constructors = self.callables(&self.declared_in(handler, handler, Wanted::named(".ctor")));
        for constructor in &mut constructors {
            constructor.parameters.truncate(2);
        }
        let number = Argument::from(Value::of(self.model.primitive(Primitive::Int32)));
        let arguments = vec![number.clone(), number];
        let outcome = Outcome { best: self.applicable(&constructors, &arguments, &[]), rejected: Vec::new() };
        self.finish_call(&outcome, Ident::new("new", at), UseKind::Implicit, arguments);
    }
}
