//! Declarations of locals, `lock` and `try` (C# specification 13.6, 13.11, 13.13).

use crate::decl::Passing;
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, ancestors_in_function, parent_kind};
use crate::lang::csharp::syntax::{self, ast};
use crate::model::Ty;
use crate::model::tree::NodeKind::{
    Arrow, Binary, Catch, CatchDeclaration, CatchFilter, Conditional, Declarator, Finally, Fixed, Initializer, Lambda,
    LocalDeclaration, MemberDeclaration, SwitchArm, SwitchSection,
};
use crate::model::tree::{Node, Role};

impl<'a> Rules<'a> {
    pub(super) fn variables(&mut self, node: Node<'a>) {
        let Some(statement) = node.parent().filter(|it| it.kind() != MemberDeclaration) else { return };
        let written = node.part(Role::Type);
        let bare = syntax::bare_type(written);
        let is_implicit = ast::is_keyword(bare, "var") && self.body.uses_at(bare.start()).is_empty();
        let is_constant = statement.has_token("const");
        if is_implicit && node.children_of_kind(Declarator).count() > 1 {
            self.error(node, "CS0819", "var declares one variable at a time");
        } else if is_implicit && is_constant {
            self.error(node, "CS0822", "a constant needs its type");
        } else if is_constant {
            self.constant_type(written, &self.resolve(written));
        }
        for declarator in node.children_of_kind(Declarator) {
            let name = declarator.part(Role::Name);
            self.reference_local(declarator, syntax::passing_of(written));
            match declarator.initial_value() {
                None if is_implicit => self.error(name, "CS0818", "with var, {} needs an initializer"),
                Some(value) if is_implicit && value.kind() == Initializer => {
                    self.error(declarator, "CS0820", "with var, an array needs new")
                }
                Some(value) if is_implicit && statement.kind() != Fixed => self.require_type(value, "CS0815"),
                Some(value) if is_constant => self.constant_initializer(name, value, &self.ty(name)),
                _ => {}
            }
            let ty = self.ty(name);
            let holds_reference = syntax::passing_of(written) != Passing::Value || self.is_stack_only(&ty);
            if holds_reference {
                self.local_across_suspension(name);
            } else if written.has_token("scoped") && self.types.is_known_well(&ty) {
                self.error(written, "CS9048", "only a reference or a ref struct can be scoped");
            }
        }
        if statement.kind() == LocalDeclaration && statement.has_token("using") {
            if parent_kind(statement) == SwitchSection {
                self.error(statement, "CS8647", "a using declaration needs braces around it in a switch");
            }
            self.using(statement, node);
        }
    }

    pub(super) fn lock(&mut self, node: Node<'a>) {
        let value = node.first();
        let is_no_reference =
            |ty: Ty| !self.types.is_reference_type(&ty) && (!ty.is_type_parameter() || self.types.is_value_type(&ty));
        if matches!(self.sort(value), Sort::Lambda | Sort::MethodGroup | Sort::Default)
            || self.known_type(value).is_some_and(is_no_reference)
        {
            self.error(value, "CS0185", "only a reference can be locked, and {} is none");
        } else if matches!(self.sort(value), Sort::TargetTypedNew | Sort::Collection) {
            self.require_type(value, "CS0185");
        }
    }

    pub(super) fn try_statement(&mut self, node: Node<'a>) {
        let exception = self.model.system_type("Exception", &[]);
        let mut caught: Vec<Ty> = Vec::new();
        let mut has_general = false;
        for clause in node.children_of_kind(Catch) {
            let is_filtered = clause.child_of_kind(CatchFilter).is_some();
            if has_general {
                self.error(clause, "CS1017", "no catch can follow one that takes everything");
            }
            let Some(written) = clause.child_of_kind(CatchDeclaration).map(|it| it.part(Role::Type)) else {
                has_general |= !is_filtered;
                continue;
            };
            let ty = self.resolve(written);
            if self.types.is_subtype(&ty, &exception) == Fit::No {
                self.error_about(written, "CS0155", "{} is no exception", &ty);
            } else if !ty.is_opaque()
                && caught.iter().any(|earlier| !earlier.is_opaque() && self.types.is_subtype(&ty, earlier) == Fit::Yes)
            {
                self.error(written, "CS0160", "an earlier catch takes every {}");
            }
            if !is_filtered {
                caught.push(ty);
            }
        }
    }

    pub(super) fn throw(&mut self, node: Node<'a>) {
        let Some(parent) = node.parent() else { return };
        if node.is_statement() {
            let handler = ancestors_in_function(node).find(|it| matches!(it.kind(), Catch | Finally));
            let is_in_catch = ancestors_in_function(node).any(|it| it.kind() == Catch);
            if node.children().next().is_none() && handler.is_none_or(|it| it.kind() != Catch) {
                self.error(node, if is_in_catch { "CS0724" } else { "CS0156" }, "only a catch can throw again");
            }
            return;
        }
        let is_allowed = match parent.kind() {
            Binary => parent.operator() == "??" && node.role() == Role::Right,
            Conditional => node.role() != Role::Condition,
            kind => matches!(kind, Arrow | Lambda | SwitchArm),
        };
        if !is_allowed {
            self.error(node, "CS8115", "a throw cannot stand here");
        }
    }
}
