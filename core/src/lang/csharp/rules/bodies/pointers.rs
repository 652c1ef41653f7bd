//! Unsafe code (C# specification 23).

use super::assignment::Need;
use crate::decl::{Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{
    Sort, VariableKind, ancestors_in_function, function_around, is_in_clause, parent_kind, wrapped,
};
use crate::lang::csharp::syntax::ast;
use crate::model::Ty;
use crate::model::tree::NodeKind::{
    Catch, Declarator, Element, Finally, Fixed, Identifier, Member, MemberDeclaration, Prefix,
};
use crate::model::tree::{Node, Role};

impl<'a> Rules<'a> {
    /// `*p` or `p->m`.
    pub(super) fn indirection(&mut self, node: Node, operand: Node) {
        match self.known_type(operand) {
            Some(Ty::Pointer(target)) if self.is(&target, Primitive::Void) => {
                self.error(node, "CS0242", "a void pointer points to nothing")
            }
            Some(Ty::Pointer(_)) => {}
            None if self.sort(operand) == Sort::Value => {}
            _ => self.error(node, "CS0193", "* and -> need a pointer"),
        }
    }

    pub(super) fn void_pointer_arithmetic(&mut self, node: Node) {
        let is_void =
            |operand: Node| matches!(self.ty(operand), Ty::Pointer(target) if self.is(&target, Primitive::Void));
        if matches!(node.operator(), "+" | "-" | "++" | "--" | "+=" | "-=") && node.children().any(is_void) {
            self.error(node, "CS0242", "a void pointer has no arithmetic");
        }
    }

    /// The local that a variable is, or is a field of. Any other variable may be moved by the collector.
    fn fixed_root(&self, node: Node<'a>) -> Option<Node<'a>> {
        let node = node.unwrapped();
        let subject = node.part(Role::Subject);
        match node.kind() {
            Member if node.has_token("->") => Some(node),
            Member if self.types.is_value_type(&self.ty(subject)) && self.sort(subject) == Sort::Value => {
                self.fixed_root(subject)
            }
            Element if matches!(self.ty(subject), Ty::Pointer(_)) => Some(node),
            Prefix => Some(node),
            // The parameter of a setter.
            Identifier
                if node.text() == "value"
                    && self.body.member(node).is_none()
                    && self.declaration_of(node).is_none() =>
            {
                Some(node)
            }
            Identifier => match self.variable_kind(node)? {
                VariableKind::Local | VariableKind::Held | VariableKind::Parameter(Passing::Value) => Some(node),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn address(&mut self, node: Node<'a>) {
        let operand = node.first();
        if !self.is_in_unsafe(node) {
            self.error(node, "CS0214", "{} needs an unsafe context");
        }
        if self.sort(operand) == Sort::MethodGroup
            && parent_kind(node) == Declarator
            && self.types.kind_of(&self.ty(node)) == Some(TypeKind::Delegate)
        {
            self.found.errors.retain(|it| it.at != node.start());
            let id = if self.body.conversion(node).is_some() { "CS8811" } else { "CS0815" };
            return self.error(node, id, "{} converts only to a function pointer");
        }
        if self.declaration_of(operand).is_some() && self.is_iterator(function_around(node)) {
            return self.error(node, "CS9239", "the variables of an iterator have no address to take");
        }
        if self.sort(operand) == Sort::MethodGroup
            || !self.require(operand, Need::Address)
            || !self.is_understood(operand)
        {
            return;
        }
        let is_pinned = wrapped(node).ancestors().nth(2).is_some_and(|it| it.kind() == Fixed)
            && parent_kind(wrapped(node)) == Declarator;
        let root = self.fixed_root(operand);
        let declaration = root.and_then(|it| self.declaration_of(it));
        match root {
            None if !is_pinned => {
                self.error(node, "CS0212", "{} may move, so only a fixed statement can take its address")
            }
            Some(_) if is_pinned && !self.names_fixed_buffer(operand) => {
                self.error(node, "CS0213", "{} is fixed already")
            }
            _ if declaration.is_some_and(|it| self.is_ever_captured(it)) => {
                self.error(node, "CS1686", "a captured variable has no address to take")
            }
            _ => {}
        }
    }

    fn is_ever_captured(&self, declaration: Node) -> bool {
        let captured = self.captured.get_or_init(|| {
            let captured_by = |name: Node| {
                let at = self.body.local(name).filter(|&at| at != name.start())?;
                (!function_around(name).span().holds(at) || is_in_clause(name)).then_some(at)
            };
            self.body.tree.root().descendants().filter(|it| it.kind() == Identifier).filter_map(captured_by).collect()
        });
        captured.contains(&declaration.start())
    }

    pub(in super::super) fn names_fixed_buffer(&self, node: Node) -> bool {
        node.descendants().any(|it| {
            it.kind() == Identifier
                && self.body.member(it).is_some_and(|id| self.model.member_decl(id).is(Modifiers::FIXED))
        })
    }

    pub(super) fn fixed(&mut self, node: Node<'a>) {
        let variables = node.first();
        let declared = self.resolve(variables.part(Role::Type));
        for declarator in variables.children_of_kind(Declarator) {
            let Some(value) = declarator.initial_value() else {
                self.error(declarator, "CS0210", "{} needs an initializer");
                continue;
            };
            let element = match self.ty(value) {
                _ if ast::is_keyword(variables.part(Role::Type), "var") => {
                    return self.error(declarator, "CS0821", "the variable of a fixed statement needs its type");
                }
                _ if !matches!(declared, Ty::Pointer(_)) => {
                    return self.error(declarator, "CS0209", "the variable of a fixed statement must be a pointer");
                }
                _ if self.sort(value) != Sort::Value => None,
                ty if ty.is_opaque() || self.names_fixed_buffer(value) => continue,
                Ty::Pointer(target) if value.unwrapped().operator() == "&" => Some(Ty::clone(&target)),
                Ty::Array(element, _) => Some(Ty::clone(&element)),
                ty if self.is(&ty, Primitive::String) => Some(self.model.primitive(Primitive::Char)),
                ty => self.types.call_or_extend(&ty, "GetPinnableReference", Vec::new(), 0),
            };
            match element.map(|element| Ty::Pointer(element.into())) {
                None => self.error_unless_extended(value, "CS8385", "{} cannot be fixed", &self.ty(value)),
                Some(pointer) if self.types.standard(&pointer, &declared) == Fit::No => {
                    self.error(declarator, "CS0266", "this pointer is of another type")
                }
                Some(_) => {}
            }
        }
    }

    pub(super) fn stack_allocation(&mut self, node: Node, element: &Ty) {
        let declared = node
            .parent()
            .filter(|it| it.kind() == Declarator)
            .and_then(Node::parent)
            .filter(|it| parent_kind(*it) != MemberDeclaration);
        if self.types.is_unmanaged(element) == Fit::No {
            self.error(node, "CS0208", "the stack cannot hold an array of a managed type");
        } else if ancestors_in_function(node).any(|it| matches!(it.kind(), Catch | Finally)) {
            self.error(node, "CS0255", "stackalloc cannot stand in a catch or a finally");
        } else if let Some(Ty::Pointer(target)) = self.body.conversion(node).map(|it| &it.to) {
            if declared.is_none() || !self.is(target, Primitive::Void) && self.types.same(target, element) == Fit::No {
                self.error(node, "CS8346", "this stackalloc does not convert to that pointer");
            }
        } else if declared.is_some_and(|it| ast::is_keyword(it.part(Role::Type), "var")) && !self.is_in_unsafe(node) {
            self.error(node, "CS0214", "with var, stackalloc gives a pointer, which needs an unsafe context");
        }
    }
}
