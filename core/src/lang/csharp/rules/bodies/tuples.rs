//! Tuples, deconstruction, and the declarations that stand in expressions (C# specification 12.7, 12.8.6, 12.17).

use crate::decl::{Passing, Primitive};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, function_around, parent_kind};
use crate::lang::csharp::syntax::{self, ast};
use crate::model::Ty;
use crate::model::tree::NodeKind::*;
use crate::model::tree::{Node, Role};

impl<'a> Rules<'a> {
    pub(super) fn tuple(&mut self, node: Node<'a>) {
        if !self.body.is_typed(node) {
            return;
        }
        self.element_names(node.children().map(|element| element.child(Role::Name)));
        for element in node.children().map(Node::last) {
            let ty = self.ty(element);
            if self.is(&ty, Primitive::Void) {
                self.error(element, "CS8210", "{} is void");
            } else if matches!(ty, Ty::Pointer(_)) || self.is_stack_only(&ty) {
                self.doubt(element, "a pointer or a ref struct in a tuple");
            }
        }
    }

    /// `target` is a tuple or a declaration, to the left of `=`.
    pub(super) fn deconstruction(&mut self, target: Node<'a>, value: Node<'a>) {
        if self.sort(value) != Sort::Value {
            return self.error(value, "CS8131", "{} has no type, so it cannot be deconstructed");
        }
        if self.types.is_ref_struct(&self.ty(value)) {
            self.doubt(value, "the deconstruction of a ref struct");
        }
        if target.descendants().any(|it| it.has_token("out") && it.last().kind() == Declaration) {
            // The binder reads the value before the target, and so misses what the target declares for it.
            self.found.errors.retain(|it| it.id != "CS0103" || !value.span().holds(it.at));
        }
        for name in target.descendants().filter(|it| it.kind() == Identifier) {
            if self.declared.contains_key(&name.start()) {
                continue;
            }
            let is_declared_here =
                |it: Node| target.span().holds(it.start()) && !it.ancestors().any(|outer| outer.has_token("out"));
            if self.declaration_of(name).is_some_and(is_declared_here)
                && function_around(name) == function_around(target)
            {
                self.error(name, "CS0841", "{} is declared by this very deconstruction");
            } else if matches!(self.ty(name), Ty::Pointer(_)) {
                self.doubt(name, "a pointer or a ref struct in a tuple");
            }
        }
        self.deconstructed_part(target, value.unwrapped());
    }

    fn deconstructed_part(&mut self, target: Node<'a>, value: Node<'a>) {
        if target.kind() == Declaration && ast::is_keyword(target.part(Role::Type), "var") {
            let mut elements = value.descendants().filter(|&it| {
                it == value
                    || value.kind() == Tuple
                        && it
                            .ancestors()
                            .take_while(|&outer| outer != value)
                            .all(|outer| matches!(outer.kind(), Argument | Tuple))
            });
            if elements.any(|it| {
                matches!(
                    self.sort(it),
                    Sort::Null
                        | Sort::Default
                        | Sort::Lambda
                        | Sort::MethodGroup
                        | Sort::TargetTypedNew
                        | Sort::Collection
                )
            }) {
                self.error(target, "CS8130", "no type can be inferred for {}");
            }
        }
        if target.kind() != Tuple {
            return;
        }
        let mut values = value.children().filter(|_| value.kind() == Tuple);
        for element in target.children() {
            if let Some(name) = element.child(Role::Name) {
                self.error(name, "CS8187", "the targets of a deconstruction have no names");
            }
            self.deconstructed_part(element.last(), values.next().map_or(element, |it| it.last().unwrapped()));
        }
    }

    /// For the `(int a, var b)` of a `foreach`.
    pub(super) fn require_declarations(&mut self, target: Node<'a>) {
        match target.kind() {
            Tuple if target.children().any(|it| it.kind() == Argument) => {
                for element in target.children() {
                    self.require_declarations(element.last());
                }
            }
            Identifier if target.text() == "_" || self.declared.contains_key(&target.start()) => {}
            Identifier | Member | Element => {
                self.error(target, "CS8186", "a foreach must declare its variables, and {} is declared elsewhere")
            }
            _ => {}
        }
    }

    /// `int x` stands only after `out`, in a pattern, or where a deconstruction assigns.
    pub(super) fn declaration_expression(&mut self, node: Node<'a>) {
        let outermost = node
            .ancestors()
            .take_while(|it| matches!(it.kind(), Argument | Tuple))
            .filter(|it| it.kind() == Tuple)
            .last()
            .unwrap_or(node);
        let is_out = node.parent().is_some_and(|it| it.has_token("out"));
        let is_in_value = outermost.parent().is_some_and(|it| {
            it.kind() == Assignment
                && (!matches!(parent_kind(it), ExpressionStatement | For) || it.role() == Role::Update)
        });
        if !is_out
            && (is_in_value && outermost.role() == Role::Left
                || self.body.is_typed(node) && outermost.role() != Role::Left)
        {
            self.error(node, "CS8185", "a declaration cannot stand here");
        }
        let written = node.part(Role::Type);
        if syntax::passing_of(written) != Passing::Value {
            self.error(
                written,
                if is_out { "CS8388" } else { "CS9072" },
                "a variable that is declared here cannot be a reference",
            );
        } else if written.has_token("scoped") && node.last().text() == "_" {
            self.error(written, "CS9061", "a discard cannot be scoped");
        }
        let call = node.ancestors().nth(2).filter(|_| is_out && ast::is_keyword(node.part(Role::Type), "var"));
        let mut later = call.into_iter().flat_map(Node::descendants).filter(|it| it.start() > node.span().end);
        if let Some(name) =
            later.find(|&it| it.kind() == Identifier && self.body.local(it) == Some(node.last().start()))
        {
            self.error(name, "CS8196", "{} gets its type from this very call");
        }
    }
}
