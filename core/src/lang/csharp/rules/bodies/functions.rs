//! What functions return, and the async ones and the iterators among them (C# specification 13.10.5, 13.15, 15.14, 15.15).

use crate::decl::{Passing, Primitive};
use crate::lang::csharp::bind::can_be_statement;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{ancestors_in_function, function_around, is_in_clause, own_nodes};
use crate::lang::csharp::rules::declarations::has_body;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::{Function, FunctionBody};
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    Accessor, Arrow, Block, Catch, CatchFilter, Finally, Lambda, LocalFunction, Lock, ModifiedBlock, Root, Try, Yield,
};
use crate::model::tree::{Node, Role};
use crate::model::{Known, Owner, Ty};

impl<'a> Rules<'a> {
    pub(super) fn function(&mut self, node: Node<'a>) {
        let name = node.child(Role::Name).or(node.token("=>")).unwrap_or(node);
        if node.kind() == LocalFunction
            && has_body(node) == (node.has_token("extern") && (has_body(node) || node.has_token("static")))
        {
            self.error(
                name,
                if has_body(node) { "CS0179" } else { "CS8112" },
                "{} needs a body unless it is static and extern",
            );
        }
        if node.kind() == LocalFunction && node.has_token("unsafe") && self.settings.forbids_unsafe {
            self.error_unless_extended(
                name,
                "CS0227",
                "unsafe code needs AllowUnsafeBlocks in the project",
                &Ty::Unknown,
            );
        }
        if node.kind() == Lambda {
            self.lambda(node);
        }
        let is_iterator = node.kind() != Lambda && self.is_iterator(node);
        if is_iterator {
            self.iterator(node, name);
        } else if node.has_token("async") && node.kind() != Accessor {
            self.async_function(node, name);
        }
        let FunctionBody::Expression(value) = Function(node).body() else { return };
        if !self.is(&self.result_of(node), Primitive::Void) {
            self.returned(node, value, value);
        } else if !self.is_judged_by_its_target(node) && !can_be_statement(value) {
            self.error(value, "CS0201", "this returns nothing, so its body must be a statement");
        }
    }

    /// The binder has tried a lambda against its delegate, unless that was made from the lambda's own header.
    fn is_judged_by_its_target(&self, function: Node) -> bool {
        function.kind() == Lambda && (function.child(Role::Type).is_none() || self.body.conversion(function).is_some())
    }

    /// They are the body of a method of `Program`.
    pub(super) fn top_level_statements(&mut self, root: Node<'a>) {
        if root.children().all(|it| it.kind() == Empty) {
            self.error(root.first(), "CS8937", "the top-level statements are all empty");
        }
        let returns = Vec::from_iter(own_nodes(root).filter(|it| it.kind() == Return));
        let has_value = |it: &Node| it.children().next().is_some();
        if returns.iter().any(has_value)
            && let Some(bare) = returns.iter().find(|it| !has_value(it))
        {
            self.error(*bare, "CS0126", "this must return a value of type int");
        }
        if let Some(statement) = own_nodes(root).find(|it| it.kind() == Yield) {
            self.error(statement, "CS1624", "top-level statements cannot yield");
        }
    }

    fn lambda(&mut self, node: Node<'a>) {
        let ty = self.ty(node);
        if self.model.is_known(&ty, Known::Expression)
            || self.body.conversion(node).is_some_and(|it| {
                self.model.is_known(&it.to, Known::LambdaExpression)
                    || self.model.is_known(&it.to, Known::UntypedExpression)
            })
        {
            self.expression_tree(node);
        }
        let Some(delegate) = self.types.delegate_of(&ty) else { return };
        if Function(node).parameters().is_none() && delegate.parameters.iter().any(|it| it.passing == Passing::Out) {
            self.error(node, "CS1688", "the delegate has out parameters, so the anonymous method must list them");
        }
        if let (Some(parameters), Some(invoke)) = (Function(node).parameters(), delegate.member)
            && self.drops_scoped(&parameters, invoke)
        {
            self.error(node, "CS8986", "a parameter must be scoped, as that of the delegate is");
        }
        if node.has_token("async") && delegate.parameters.iter().any(|it| it.passing != Passing::Value) {
            self.error(node, "CS1988", "an async function has no ref, in or out parameters");
        }
    }

    fn async_function(&mut self, node: Node<'a>, name: Node) {
        let (passing, ty) = self.returns(node);
        if passing != Passing::Value {
            self.error(name, "CS1073", "an async function cannot return by reference");
        } else if !self.is(&ty, Primitive::Void)
            && !self.types.is_task_like(&ty)
            && self.types.is_known_well(&ty)
            && !self.is_judged_by_its_target(node)
        {
            let id = if self.model.last_name(&ty).starts_with("IAsyncEnumera") { "CS8420" } else { "CS1983" };
            self.error_about(name, id, "{} is async, so it must return void or a task, and not {type}", &ty);
        } else if self.types.is_task_like(&ty) && self.types.is_from_source(&ty) {
            self.doubt(name, "a task type of the solution's own");
        }
        self.suspended_parameters(node, ["CS1988", "CS4005", "CS4012"]);
    }

    /// `ids` are those for a reference, a pointer and a ref struct.
    fn suspended_parameters(&mut self, function: Node<'a>, ids: [&'static str; 3]) {
        for parameter in Function(function).parameter_nodes() {
            let ty = self.ty(parameter.part(Role::Name));
            let id = match ty {
                _ if syntax::parameter(parameter).passing != Passing::Value => ids[0],
                Ty::Pointer(_) => ids[1],
                _ if self.is_stack_only(&ty) && !(self.is_restricted(&ty) && self.is_iterator(function)) => ids[2],
                _ => continue,
            };
            self.error(
                parameter.part(Role::Name),
                id,
                "{} is a reference or a pointer, which cannot outlast an await or a yield",
            );
        }
    }

    fn iterator(&mut self, node: Node<'a>, name: Node) {
        let (passing, ty) = self.returns(node);
        let entry =
            ty.id().map(|id| self.model.index.ty(id)).filter(|it| it.namespace.starts_with("System.Collections"));
        let (id, message) = match (entry.map_or("", |it| it.name.as_str()), node.has_token("async")) {
            _ if passing != Passing::Value => ("CS8154", "{} returns by reference, so it cannot yield"),
            _ if entry.is_some() && ty.parts().iter().any(|it| self.is_stack_only(it)) => {
                ("CS9267", "{} cannot yield a ref struct")
            }
            ("IEnumerable" | "IEnumerator", false) | ("IAsyncEnumerable" | "IAsyncEnumerator", true) => {
                let with_parameters = if node.kind() == Accessor { function_around(node) } else { node };
                return self.suspended_parameters(with_parameters, ["CS1623", "CS1637", "CS4007"]);
            }
            ("IAsyncEnumerable" | "IAsyncEnumerator", false) => {
                ("CS8403", "{} yields asynchronously, so it must be async")
            }
            _ if ty.is_opaque() => return,
            ("IEnumerable" | "IEnumerator", true) => ("CS1983", "{} is async, so it must return an IAsyncEnumerable"),
            _ => ("CS1624", "{} yields, so it must return an IEnumerable or an IEnumerator"),
        };
        self.error(name, id, message);
    }

    pub(super) fn return_statement(&mut self, node: Node<'a>) {
        let function = function_around(node);
        let result = self.result_of(function);
        let value = node.children().next();
        if ancestors_in_function(node).any(|it| it.kind() == Finally) {
            self.error(node, "CS0157", "control cannot leave a finally");
        }
        let is_void = self.is(&result, Primitive::Void);
        match value {
            _ if function.kind() != Lambda && self.is_iterator(function) => {
                self.error(node, "CS1622", "an iterator ends with yield break, and gives values with yield return")
            }
            Some(_) if is_void && function.kind() == Lambda => {}
            Some(_) if is_void && !self.is(&self.returns(function).1, Primitive::Void) => {
                self.error(node, "CS1997", "this async function gives a plain task, so it returns no value")
            }
            Some(_) if is_void => self.error(node, "CS0127", "this function returns no value"),
            Some(value) => self.returned(function, node, value),
            None if !is_void && !result.is_opaque() => {
                self.error(node, "CS0126", &format!("this must return a value of type {}", self.model.show(&result)))
            }
            None => {}
        }
    }

    pub(super) fn yield_statement(&mut self, node: Node<'a>) {
        let gives_value = node.has_token("return");
        if function_around(node).kind() == Lambda {
            return self.error(node, "CS1621", "a lambda cannot yield");
        }
        let mut inner = node;
        for outer in ancestors_in_function(node) {
            match outer.kind() {
                Finally => return self.error(node, "CS1625", "a finally cannot yield"),
                Catch if gives_value => return self.error(node, "CS1631", "a catch cannot yield a value"),
                Try if gives_value && inner.kind() == Block && outer.child_of_kind(Catch).is_some() => {
                    return self.error(node, "CS1626", "a try with a catch cannot yield a value");
                }
                ModifiedBlock if gives_value && outer.has_token("unsafe") => {
                    return self.error(node, "CS9238", "an unsafe block cannot yield a value");
                }
                _ => inner = outer,
            }
        }
    }

    /// For `await`, `await using` and `await foreach`.
    pub(super) fn await_context(&mut self, node: Node<'a>) {
        let function = function_around(node);
        let is_in = |kind| ancestors_in_function(node).any(|it| it.kind() == kind);
        let is_in_body = is_in(Block) || is_in(Arrow) || matches!(function.kind(), Lambda | Root);
        let (id, message) = match () {
            () if is_in_clause(node) => ("CS1995", "in a query, only the first from and a join's source can await"),
            () if !self.is_async(function) && function.kind() == Lambda => {
                ("CS4034", "this lambda is not async, so it cannot await")
            }
            () if !is_in_body || self.body.owner != Owner::Statements && function.kind() == Root => {
                ("CS1992", "only the body of an async function can await")
            }
            () if !self.is_async(function) && self.is(&self.returns(function).1, Primitive::Void) => {
                ("CS4033", "this method is not async, so it cannot await")
            }
            () if !self.is_async(function) => ("CS4032", "this method is not async, so it cannot await"),
            () if ancestors_in_function(node).any(|it| it.kind() == Lock && it.last().span().holds(node.start())) => {
                ("CS1996", "the body of a lock cannot await")
            }
            () if is_in(CatchFilter) => ("CS7094", "the filter of a catch cannot await"),
            () if self.is_in_unsafe(node) => ("CS4004", "unsafe code cannot await"),
            () => return,
        };
        self.error(node, id, message);
    }
}
