//! Operators by their precedence (C# specification 12.4.2).

use super::types::Place;
use super::{Class, Parser};
use crate::model::tree::{NodeKind, Role};

/// As much of an expression as the grammar asks about.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    /// It may be a variable.
    Access,
    /// It is a statement, and may be a variable too.
    Call,
    /// It is a statement.
    Effect,
    #[default]
    Value,
}

/// From the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Coalescing,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Switch,
    Range,
}

impl Precedence {
    /// What the right operand of such an operator may hold.
    fn tighter(self) -> Precedence {
        use Precedence::*;
        match self {
            Coalescing => Or,
            Or => And,
            And => BitOr,
            BitOr => BitXor,
            BitXor => BitAnd,
            BitAnd => Equality,
            Equality => Relational,
            Relational => Shift,
            Shift => Additive,
            Additive => Multiplicative,
            Multiplicative => Switch,
            Switch | Range => Range,
        }
    }
}

pub fn precedence_of(operator: &str) -> Option<Precedence> {
    Some(match operator {
        "??" => Precedence::Coalescing,
        "||" => Precedence::Or,
        "&&" => Precedence::And,
        "|" => Precedence::BitOr,
        "^" => Precedence::BitXor,
        "&" => Precedence::BitAnd,
        "==" | "!=" => Precedence::Equality,
        "<" | ">" | "<=" | ">=" | "is" | "as" => Precedence::Relational,
        "<<" | ">>" | ">>>" => Precedence::Shift,
        "+" | "-" => Precedence::Additive,
        "*" | "/" | "%" => Precedence::Multiplicative,
        "switch" | "with" => Precedence::Switch,
        ".." => Precedence::Range,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn starts_expression(&self, at: usize) -> bool {
        match self.token(at).class {
            Class::Literal => true,
            Class::Name => !self.is_query_keyword(at),
            Class::End => false,
            Class::Mark => {
                matches!(self.text(at), "(" | "[" | "+" | "-" | "!" | "~" | "++" | "--" | "&" | "*" | "^" | "..")
            }
            Class::Keyword => {
                self.is_predefined_type(at)
                    || self.text(at).starts_with("__")
                    || matches!(
                        self.text(at),
                        "this" | "base" | "new" | "null" | "true" | "false" | "typeof" | "sizeof" | "default"
                    )
                    || matches!(
                        self.text(at),
                        "checked" | "unchecked" | "delegate" | "stackalloc" | "throw" | "ref" | "static"
                    )
            }
        }
    }

    pub(super) fn is_query_keyword(&self, at: usize) -> bool {
        self.in_query
            && (matches!(self.text(at), "where" | "select" | "group" | "into" | "orderby" | "join" | "let" | "on")
                || matches!(self.text(at), "equals" | "by" | "ascending" | "descending"))
    }

    /// With how many tokens it has: `>>=` is three.
    pub(super) fn operator_at(&self, at: usize) -> (&'a str, usize) {
        let first = self.token(at);
        if first.text != ">" {
            return (first.text, 1);
        }
        let rest = &self.code.text[first.start as usize..];
        let operator = [">>>=", ">>>", ">>=", ">>", ">="].into_iter().find(|it| rest.starts_with(it)).unwrap_or(">");
        (operator, operator.len())
    }

    pub(super) fn expression(&mut self) -> Form {
        self.nested(Self::assignment)
    }

    pub(super) fn expression_as(&mut self, role: Role) {
        self.expression();
        self.role(role);
    }

    /// Takes an operator of so many tokens.
    pub(super) fn operator_token(&mut self, length: usize) {
        self.at = (self.at + length).min(self.tokens.len() - 1);
        self.node(self.at.saturating_sub(length), NodeKind::Token);
    }

    /// Takes the operator after a left operand.
    pub(super) fn infix(&mut self, length: usize) {
        self.role(Role::Left);
        self.operator_token(length);
        self.role(Role::Operator);
    }

    fn assignment(&mut self) -> Form {
        let mut start = self.at;
        let mut form = self.binary(Precedence::Coalescing);
        // `a ? b : c ? d : ...` can be long, so this does not recurse along it.
        let mut conditionals = Vec::new();
        while self.now() == "?" {
            conditionals.push(start);
            self.role(Role::Condition);
            self.bump();
            let awaits_colon = std::mem::replace(&mut self.awaits_colon, true);
            self.expression_as(Role::Consequence);
            self.awaits_colon = awaits_colon;
            self.expect(":");
            start = self.at;
            self.binary(Precedence::Coalescing);
            // With `ref` before its arms, it is a variable.
            form = Form::Access;
        }
        let (operator, length) = self.operator_at(self.at);
        if operator.ends_with('=') && self.token(self.at).class == Class::Mark {
            if !matches!(form, Form::Access | Form::Call) {
                self.report_token(start, "CS0131", "only a variable, a property or an indexer can be assigned");
            }
            self.infix(length);
            self.expression_as(Role::Right);
            self.node(start, NodeKind::Assignment);
            form = Form::Effect;
        }
        while let Some(start) = conditionals.pop() {
            self.role(Role::Alternative);
            self.node(start, NodeKind::Conditional);
        }
        form
    }

    /// Takes the operators that bind at least as tightly as `least`.
    pub(super) fn binary(&mut self, least: Precedence) -> Form {
        let start = self.at;
        let mut form = if self.now() == ".." { Form::Value } else { self.unary() };
        loop {
            let (operator, length) = self.operator_at(self.at);
            let Some(precedence) = precedence_of(operator) else { return form };
            if precedence < least || precedence == Precedence::Switch && self.next() != "{" {
                return form;
            }
            form = Form::Value;
            let kind = match operator {
                "is" => self.type_test(),
                "as" => {
                    self.infix(1);
                    self.type_as(Role::Right, Place::Operand);
                    NodeKind::As
                }
                "switch" => {
                    self.bump();
                    self.nested(|this| this.list("}", true, Self::switch_arm));
                    NodeKind::SwitchExpression
                }
                "with" => {
                    self.bump();
                    self.nested(|this| this.list("}", true, Self::with_member));
                    NodeKind::With
                }
                ".." => {
                    self.bump();
                    if self.starts_expression(self.at) && self.now() != ".." {
                        self.unary();
                    }
                    NodeKind::Range
                }
                "??" => self.coalescing(),
                _ => {
                    self.infix(length);
                    self.binary(precedence.tighter());
                    self.role(Role::Right);
                    NodeKind::Binary
                }
            };
            self.node(start, kind);
        }
    }

    /// From the first `??` of `a ?? b ?? c`, which groups to the right and can be long.
    fn coalescing(&mut self) -> NodeKind {
        let mut operands = Vec::new();
        while self.now() == "??" {
            self.infix(1);
            operands.push(self.at);
            self.binary(Precedence::Or);
        }
        self.role(Role::Right);
        for &start in operands.iter().rev().skip(1) {
            self.node(start, NodeKind::Binary);
            self.role(Role::Right);
        }
        NodeKind::Binary
    }

    /// From `is`. What may be a mere type stands as a right operand, and not as a pattern.
    fn type_test(&mut self) -> NodeKind {
        let subject = self.last_note();
        self.leaf(NodeKind::Token);
        let start = self.at;
        self.pattern(Precedence::Shift);
        if self.last_kind() == NodeKind::ConstantPattern && self.scan_type(start, Place::Operand) == Some(self.at) {
            self.notes.pop();
            self.role(Role::Right);
            self.notes[subject].role = Role::Left;
            self.notes[subject + 1].role = Role::Operator;
        } else {
            self.role(Role::Pattern);
            self.notes[subject].role = Role::Subject;
        }
        NodeKind::Is
    }

    fn unary(&mut self) -> Form {
        let start = self.at;
        if let Some(arrow) = self.lambda_arrow(start) {
            self.lambda(arrow);
            return Form::Value;
        }
        let (kind, form) = match self.now() {
            "+" | "-" | "!" | "~" | "^" | "&" => (NodeKind::Prefix, Form::Value),
            "*" => (NodeKind::Prefix, Form::Access),
            "++" | "--" => (NodeKind::Prefix, Form::Effect),
            "await" if self.is_awaiting() => (NodeKind::Await, Form::Effect),
            "ref" => (NodeKind::Ref, Form::Access),
            "throw" => (NodeKind::Throw, Form::Effect),
            "(" if self.is_cast() => (NodeKind::Cast, Form::Value),
            _ => return self.postfix(),
        };
        self.bump();
        match kind {
            NodeKind::Ref | NodeKind::Throw => _ = self.expression(),
            NodeKind::Cast => {
                self.take_type(usize::MAX);
                self.role(Role::Type);
                self.bump();
                self.nested(Self::unary);
                self.role(Role::Value);
            }
            _ => _ = self.nested(Self::unary),
        }
        self.node(start, kind);
        form
    }

    /// `await` may be a name, too.
    fn is_awaiting(&self) -> bool {
        self.starts_expression(self.at + 1) && !matches!(self.next(), "++" | "--" | "!" | "[") && self.next() != "with"
    }

    /// 12.9.7.
    pub(super) fn is_cast(&self) -> bool {
        let Some(closer) = self.scan_type(self.at + 1, Place::Declaration).filter(|&end| self.text(end) == ")") else {
            return false;
        };
        let operand = closer + 1;
        let is_surely_type = self.is_predefined_type(closer - 1) || matches!(self.text(closer - 1), "?" | "*" | "]");
        if is_surely_type || self.text(self.at + 2) == "::" && closer == self.at + 4 {
            return true;
        }
        match self.text(operand) {
            "+" | "-" | "*" | "^" | ".." | "++" | "--" => false,
            // `(items)[0]` is an element, and `(List<int>)[0]` a collection.
            "[" => matches!(self.text(closer - 1), ">" | ")") || self.text(operand + 1) == "]",
            "&" => self.text(closer - 1) == ">",
            "!" => self.starts_expression(operand + 1) && self.text(operand + 1) != "[",
            "with" => self.text(operand + 1) != "{",
            "when" | "and" | "or" => !self.starts_expression(operand + 1),
            "from" if self.in_query => false,
            "(" => self.text(operand + 1) != ")" || self.lambda_arrow(operand).is_some(),
            _ => self.starts_expression(operand),
        }
    }
}
