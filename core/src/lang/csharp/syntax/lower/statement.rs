//! Lowers statements to scopes and the expressions in them.

use tree_sitter::Node;

use super::Lowering;
use super::expression::operands;
use crate::lang::csharp::syntax::ast::{Designation, Expr, Ident, Label, Stmt, Variables};
use crate::lang::csharp::syntax::excerpt::{child_of_kind, named_children};

fn is_statement(node: &Node) -> bool {
    node.kind() == "block" || node.kind().ends_with("_statement")
}

impl Lowering<'_, '_> {
    pub(super) fn statements(&self, parent: Node) -> Vec<Stmt> {
        named_children(parent).into_iter().filter(is_statement).filter_map(|node| self.statement(node)).collect()
    }

    pub(super) fn variables(&self, declaration: Node, is_constant: bool) -> Variables {
        let declarators = named_children(declaration).into_iter().filter(|child| child.kind() == "variable_declarator");
        let declarators = declarators
            .map(|node| (self.source.ident(node.child_by_field_name("name")), self.value_after_equals(node)));
        Variables { ty: self.type_in(declaration, "type"), is_constant, declarators: declarators.collect() }
    }

    fn statement(&self, node: Node) -> Option<Stmt> {
        self.nested(|| self.statement_of(node))
    }

    /// Each child in order: a statement in a scope of its own, a declaration, or an expression.
    fn parts(&self, node: Node) -> Vec<Stmt> {
        let condition = node.child_by_field_name("condition");
        let part = |part: Node| match part.kind() {
            _ if is_statement(&part) => Some(Stmt::Block(self.statement(part).into_iter().collect())),
            "variable_declaration" => Some(Stmt::Variables(self.variables(part, false))),
            "catch_clause" | "finally_clause" => Some(Stmt::Block(self.nested(|| Some(self.parts(part)))?)),
            "catch_filter_clause" => Some(Stmt::Sequence(self.parts(part))),
            "catch_declaration" => {
                let declarators = vec![(self.source.ident(part.child_by_field_name("name")), None)];
                Some(Stmt::Variables(Variables { ty: self.type_in(part, "type"), is_constant: false, declarators }))
            }
            _ if Some(part) == condition => Some(Stmt::Condition(self.expression(part))),
            _ => Some(Stmt::Expression(self.expression(part))),
        };
        operands(node).into_iter().filter_map(part).collect()
    }

    fn statement_of(&self, node: Node) -> Option<Stmt> {
        let source = self.source;
        let value = || operands(node).first().map(|&value| self.expression(value));
        let keyword = |kind| child_of_kind(node, kind).map(|keyword| source.token(keyword).start);
        let dispose =
            |resource: Stmt, at| Stmt::Dispose { resource: resource.into(), is_async: keyword("await").is_some(), at };
        Some(match node.kind() {
            "expression_statement" => Stmt::Expression(value()?),
            "throw_statement" => Stmt::Expression(Expr::Throw(value().unwrap_or(Expr::Unreadable).into())),
            "block" => Stmt::Block(self.statements(node)),
            "return_statement" => Stmt::Return(value()),
            "yield_statement" => Stmt::Yield(value()?),
            "local_declaration_statement" => {
                let is_constant =
                    child_of_kind(node, "modifier").is_some_and(|modifier| source.word(modifier) == "const");
                let declaration = self.declaration_statement(child_of_kind(node, "variable_declaration")?, is_constant);
                match keyword("using") {
                    Some(at) => dispose(declaration, at),
                    None => declaration,
                }
            }
            "if_statement" => {
                // A chain of `else if` can be hundreds long.
                let (mut parts, mut next) = (Vec::new(), Some(node));
                while let Some(branch) = next.take_if(|branch| branch.kind() == "if_statement") {
                    parts.push(Stmt::Condition(*self.operand(branch.child_by_field_name("condition"))));
                    parts.push(Stmt::Block(
                        branch
                            .child_by_field_name("consequence")
                            .and_then(|body| self.statement(body))
                            .into_iter()
                            .collect(),
                    ));
                    next = branch.child_by_field_name("alternative");
                }
                parts.extend(next.and_then(|last| self.statement(last)).map(|last| Stmt::Block(vec![last])));
                let rest = parts.split_off(1);
                parts.push(Stmt::Block(rest));
                Stmt::Sequence(parts)
            }
            "foreach_statement" => {
                let left = node.child_by_field_name("left")?;
                let variable =
                    match node.child_by_field_name("type").filter(|_| left.kind() != "declaration_expression") {
                        Some(ty) => {
                            Expr::Declaration { ty: source.type_ref(Some(ty)), designation: self.designation(left) }
                        }
                        None => self.expression(left),
                    };
                let collection = *self.operand(node.child_by_field_name("right"));
                let header = Stmt::ForEach {
                    variable,
                    collection,
                    is_async: keyword("await").is_some(),
                    at: keyword("foreach")?,
                };
                Stmt::Block([header].into_iter().chain(self.statement(node.child_by_field_name("body")?)).collect())
            }
            "using_statement" | "fixed_statement" => {
                let mut parts = self.parts(node).into_iter();
                let first = match (parts.next()?, keyword("using")) {
                    (resource, Some(at)) => dispose(resource, at),
                    (Stmt::Variables(variables), None) => Stmt::Fixed(variables),
                    (other, None) => other,
                };
                Stmt::Block([first].into_iter().chain(parts).collect())
            }
            "switch_statement" => {
                let sections = named_children(node.child_by_field_name("body")?);
                Stmt::Switch {
                    value: *self.operand(node.child_by_field_name("value")),
                    sections: self.sections(sections),
                }
            }
            "local_function_statement" => {
                Stmt::Function(source.ident(node.child_by_field_name("name")), self.function(node).into())
            }
            "labeled_statement" => {
                source.declare(node.named_child(0));
                self.statement(node.named_child(1)?)?
            }
            "goto_statement" if keyword("case").is_none() => {
                source.declare(node.named_child(0));
                return None;
            }
            "checked_statement" => Stmt::Checked(keyword("checked").is_some(), self.parts(node)),
            "lock_statement" => Stmt::Sequence(self.parts(node)),
            _ => Stmt::Block(self.parts(node)),
        })
    }

    /// The grammar may take `var (a, b) = pair;` for a declaration of one odd variable.
    fn declaration_statement(&self, declaration: Node, is_constant: bool) -> Stmt {
        let declarator = child_of_kind(declaration, "variable_declarator");
        let Some((declarator, pattern)) =
            declarator.and_then(|node| Some((node, child_of_kind(node, "tuple_pattern")?)))
        else {
            return Stmt::Variables(self.variables(declaration, is_constant));
        };
        let designation: Designation = self.designation(pattern);
        let target = Expr::Declaration { ty: self.type_in(declaration, "type"), designation }.into();
        let operator = Ident { at: self.source.token(pattern).start, ..Ident::NONE };
        Stmt::Expression(Expr::Assign {
            target,
            operator,
            value: self.value_after_equals(declarator).unwrap_or(Expr::Unreadable).into(),
        })
    }

    /// The grammar gives each label a section, but labels in a row share the statements after them.
    fn sections(&self, nodes: Vec<Node>) -> Vec<(Vec<Label>, Vec<Stmt>)> {
        let (mut sections, mut labels) = (Vec::new(), Vec::new());
        for node in nodes {
            let guard = child_of_kind(node, "when_clause").map(|clause| *self.operand(operands(clause).pop()));
            let pattern = node.named_child(0).filter(|first| !is_statement(first));
            labels.push(Label { pattern: self.pattern(pattern), guard });
            if named_children(node).iter().any(is_statement) {
                sections.push((std::mem::take(&mut labels), self.statements(node)));
            }
        }
        sections.push((labels, Vec::new()));
        sections
    }
}
