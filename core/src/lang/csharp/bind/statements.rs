//! Statements (C# specification 13), and the scopes that they make. What is reachable is the flow graph's business.

use super::folding::width;
use super::scopes::LocalKind;
use super::value::Value;
use super::{Binder, Returns};
use crate::base::{Name, interrupt};
use crate::decl::Primitive::{Boolean, String};
use crate::lang::csharp::syntax::ast::{Ident, SwitchSection};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constant, Ty};

impl<'a> Binder<'a> {
    /// The statements in `parent`, in a scope of their own.
    pub(super) fn block(&mut self, parent: Node<'a>) {
        self.scoped(|this| {
            for statement in parent.children() {
                this.hoist(statement);
            }
            for statement in parent.children() {
                this.statement(statement);
            }
        });
    }

    /// The body of an `if` or a loop has a scope of its own, even without braces.
    fn embedded(&mut self, statement: Node<'a>) {
        self.scoped(|this| {
            this.hoist(statement);
            this.statement(statement);
        });
    }

    pub(super) fn return_value(&mut self, value: Option<Node<'a>>) {
        let value = value.map(|value| self.bind(value));
        match (&mut self.returns, value) {
            (Returns::Gathered { values, .. }, Some(value)) => values.push(value),
            (Returns::Gathered { has_bare, .. }, None) => *has_bare = true,
            (Returns::To(ty), Some(value)) => {
                let ty = ty.clone();
                self.convert(value, &ty);
            }
            (Returns::To(_), None) => {}
        }
    }

    fn statement(&mut self, node: Node<'a>) {
        use NodeKind::*;
        interrupt::check();
        match node.kind() {
            Block => self.block(node),
            ExpressionStatement => _ = self.type_of(node.first()),
            Throw => _ = self.bind(node),
            LocalDeclaration => {
                let Some(variables) = node.child_of_kind(Variables) else { return };
                let ty = self.variables(variables, node.has_token("const"));
                if let Some(keyword) = node.token("using") {
                    self.dispose(&ty, node.has_token("await"), keyword.start());
                }
            }
            LocalFunction => self.local_function(node),
            If => self.if_statement(node),
            Switch => self.switch_statement(node),
            ForEach => self.scoped(|this| this.foreach(node)),
            Using => self.scoped(|this| this.using(node)),
            Fixed => self.scoped(|this| this.fixed(node)),
            For | While | Do | Try | Catch | Finally => self.scoped(|this| this.parts(node)),
            // What its expression declares stays in the scope around it.
            Lock => self.parts(node),
            ModifiedBlock if node.has_token("unsafe") => self.block(node.last()),
            ModifiedBlock => self.with_checking(node.has_token("checked"), |this| this.block(node.last())),
            Labeled => self.statement(node.last()),
            Goto if node.has_token("case") => _ = self.type_of(node.first()),
            Return => self.return_value(node.children().next()),
            Yield if node.has_token("return") => _ = self.assign(node.first(), &self.yields.clone()),
            _ => {}
        }
    }

    /// Each child in order, for a statement that does nothing with them but run them.
    fn parts(&mut self, node: Node<'a>) {
        for part in node.children() {
            match part.kind() {
                _ if part.is_statement() => self.embedded(part),
                _ if part.role() == Role::Condition => _ = self.condition(part),
                NodeKind::Variables => _ = self.variables(part, false),
                NodeKind::Catch | NodeKind::Finally => self.statement(part),
                NodeKind::CatchFilter => _ = self.condition(part.first()),
                NodeKind::CatchDeclaration => {
                    let ty = self.resolve(part.part(Role::Type));
                    self.declare(Ident::of(part.part(Role::Name)), ty);
                }
                _ => _ = self.type_of(part),
            }
        }
    }

    /// What the first condition declares stays in the scope around the statement; what an `else if` declares does not.
    fn if_statement(&mut self, node: Node<'a>) {
        let links = node.chain(Role::Alternative);
        self.condition(node.part(Role::Condition));
        self.scoped(|this| {
            for &link in &links {
                if link != node {
                    this.condition(link.part(Role::Condition));
                }
                this.embedded(link.part(Role::Consequence));
            }
            this.embedded(links[links.len() - 1].part(Role::Alternative));
        });
    }

    fn switch_statement(&mut self, node: Node<'a>) {
        let input = self.governing_type(node.part(Role::Value));
        let sections = SwitchSection::all_of(node);
        self.scoped(|this| {
            for &statement in sections.iter().flat_map(|section| &section.statements) {
                this.hoist(statement);
            }
            for section in &sections {
                // The sections share the variables of their statements, but not those of their labels.
                let shared = this.scoped(|this| {
                    for &label in section.labels.iter().filter(|label| label.has_token("case")) {
                        this.label(label, &input);
                    }
                    let of_labels = this.env.clone();
                    for &statement in &section.statements {
                        this.statement(statement);
                    }
                    this.env.added_to(&of_labels)
                });
                for local in shared {
                    this.introduce(local.ident, local.ty(), local.kind.clone());
                }
            }
        });
    }

    /// A subject with just one implicit conversion to an integer, a `bool` or a string is switched on as that (13.8.3).
    fn governing_type(&mut self, subject: Node<'a>) -> Ty {
        let model = self.model;
        let value = self.bind(subject);
        let mut targets = Vec::new();
        for operator in value.ty.id().into_iter().flat_map(|id| self.members_named(id, Name::new("implicit"))) {
            let target = &model.signature(operator).ty;
            let is_switchable = |primitive| width(primitive).is_some() || matches!(primitive, Boolean | String);
            if self.is_from_source(&value.ty) && model.primitive_of(self.underlying(target)).is_some_and(is_switchable)
            {
                targets.push(target);
            }
        }
        let [only] = targets[..] else { return self.settle(value, None) };
        self.coerce(value, only, subject.start());
        only.clone()
    }

    fn foreach(&mut self, node: Node<'a>) {
        let at = node.token("foreach").unwrap_or(node).start();
        let collection = self.type_of(node.part(Role::Right));
        let element = Value::of(self.element_type(&collection, node.has_token("await"), at));
        let variable = node.part(Role::Left);
        match node.child(Role::Type) {
            Some(written) => {
                let ty = self.declared_type(written).unwrap_or_else(|| element.ty.clone());
                // Each element is cast to the type that is written.
                if self.is_checking() {
                    self.diagnose_cast(&element, &ty, at);
                }
                self.cast_to(element, &ty, at);
                // Alone, a `_` is a name here.
                if variable.text() == "_" {
                    self.declare(Ident::of(variable), ty);
                } else {
                    self.designate(variable, &ty);
                }
            }
            None => _ = self.deconstruct_into(variable, element, at),
        }
        self.embedded(node.part(Role::Body));
    }

    fn using(&mut self, node: Node<'a>) {
        let resource = node.first();
        let ty = match resource.kind() {
            NodeKind::Variables => self.variables(resource, false),
            _ => self.type_of(resource),
        };
        self.dispose(&ty, node.has_token("await"), node.token("using").unwrap_or(node).start());
        self.embedded(node.part(Role::Body));
    }

    fn fixed(&mut self, node: Node<'a>) {
        let variables = node.first();
        let ty = self.resolve(variables.part(Role::Type));
        for declarator in variables.children_of_kind(NodeKind::Declarator) {
            self.declare(Ident::of(declarator.part(Role::Name)), ty.clone());
            if let Some(value) = declarator.initial_value() {
                let pinned = self.type_of(value);
                self.pin(&pinned, node.start());
            }
        }
        self.embedded(node.last());
    }

    /// Gives the type of the last.
    fn variables(&mut self, node: Node<'a>, is_constant: bool) -> Ty {
        let declared = self.declared_type(node.part(Role::Type));
        let mut ty = Ty::Unknown;
        for declarator in node.children_of_kind(NodeKind::Declarator) {
            let ident = Ident::of(declarator.part(Role::Name));
            let initializer = declarator.initial_value();
            let Some(declared) = &declared else {
                ty = initializer.map(|value| self.type_of(value)).unwrap_or_default();
                if initializer.is_some_and(|value| value.kind() == NodeKind::StackAlloc) {
                    ty = Ty::Pointer(ty.parts().first().cloned().unwrap_or_default().into());
                }
                self.declare(ident, ty.clone());
                continue;
            };
            // It is in scope in its own initializer, as a recursive lambda needs.
            ty = declared.clone();
            self.declare(ident, ty.clone());
            let value = initializer.map(|value| self.assign(value, &ty));
            if is_constant {
                let constant = value.and_then(|value| self.converted_constant(&value, &ty));
                self.introduce(ident, ty.clone(), LocalKind::Constant(constant.unwrap_or(Constant::Unknown)));
            }
        }
        ty
    }
}
