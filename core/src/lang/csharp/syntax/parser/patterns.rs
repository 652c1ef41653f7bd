//! Patterns (C# specification 11).

use super::Parser;
use super::expressions::{Precedence, precedence_of};
use super::types::Place;
use crate::model::tree::{NodeKind, Role};

impl Parser<'_> {
    /// With its guard.
    pub(super) fn case_pattern(&mut self) {
        self.pattern(Precedence::Coalescing);
        if self.eat("?") {
            self.leave_to_tree_sitter();
            self.expression();
            self.expect(":");
            self.expression();
        }
        let guard = self.at;
        if self.eat("when") {
            self.expression();
            self.node(guard, NodeKind::When);
        }
    }

    pub(super) fn switch_arm(&mut self) {
        if self.now() == "case" {
            self.unexpected("CS9134", "an arm of a switch expression starts without case");
            self.bump();
        }
        let start = self.at;
        let mut arrow = start;
        while !matches!(self.text(arrow), "=>" | "}" | ";" | "") {
            arrow = self.after_brackets(arrow).unwrap_or(arrow + 1);
        }
        let outer = self.arm_arrow.replace(arrow);
        self.case_pattern();
        self.arm_arrow = outer;
        self.expect("=>");
        self.expression();
        self.node(start, NodeKind::SwitchArm);
    }

    /// A constant in it has only operators that bind at least as tightly as `least`.
    pub(super) fn pattern(&mut self, least: Precedence) {
        let start = self.at;
        self.conjunction(least);
        while self.now() == "or" {
            self.infix(1);
            self.conjunction(least);
            self.role(Role::Right);
            self.node(start, NodeKind::OrPattern);
        }
    }

    fn conjunction(&mut self, least: Precedence) {
        let start = self.at;
        self.negation(least);
        while self.now() == "and" {
            self.infix(1);
            self.negation(least);
            self.role(Role::Right);
            self.node(start, NodeKind::AndPattern);
        }
    }

    fn negation(&mut self, least: Precedence) {
        let start = self.at;
        while self.now() == "not" && self.starts_pattern(self.at + 1) {
            self.bump();
        }
        let negations = start..self.at;
        self.nested(|this| this.primary_pattern(least));
        for at in negations.rev() {
            self.node(at, NodeKind::NotPattern);
        }
    }

    fn starts_pattern(&self, at: usize) -> bool {
        self.starts_expression(at) || matches!(self.text(at), "{" | "<" | "<=" | ">")
    }

    fn primary_pattern(&mut self, least: Precedence) {
        let start = self.at;
        match self.operator_at(start) {
            ("<" | "<=" | ">" | ">=", length) => {
                self.operator_token(length);
                self.binary(Precedence::Shift);
                self.node(start, NodeKind::RelationalPattern);
            }
            ("[", _) => {
                self.list("]", true, Self::list_element);
                self.designation();
                self.node(start, NodeKind::ListPattern);
            }
            ("{", _) => {
                self.clauses();
                self.node(start, NodeKind::ObjectPattern);
            }
            ("..", _) => self.unexpected("CS8980", "a slice stands only directly in a list pattern"),
            ("==", _) => self.unexpected("CS9344", "a pattern takes no ==: write the constant alone"),
            ("!=", _) => self.unexpected("CS9345", "a pattern takes no !=: write not"),
            // `(int)Size` and `(1 + 2) * 3` are constants.
            ("(", _) if self.is_cast_of_name() => self.constant_pattern(least),
            ("(", _) if self.scan_type(start, Place::Operand).is_none_or(|end| self.text(end - 1) == ")") => {
                if !self.attempt(|this| this.is_whole_pattern(least, Self::parenthesized_pattern)) {
                    self.constant_pattern(least);
                }
            }
            ("var", _) if self.is_var_deconstruction(&[]) => self.var_deconstruction(NodeKind::ObjectPattern),
            _ if !self.starts_expression(start) => self.missing("CS8504", "a pattern is missing"),
            _ => {
                let after_type = if self.now() == "nameof" { None } else { self.scan_type(start, Place::Operand) };
                let Some(after_type) = after_type else { return self.constant_pattern(least) };
                if self.attempt(|this| this.is_whole_pattern(least, Self::typed_pattern)) {
                    return;
                }
                if self.text(after_type) == "{" { self.typed_pattern() } else { self.constant_pattern(least) }
            }
        }
    }

    /// Tells `(int)Size` from a pattern with a variable, such as `(1, 2) pair`.
    fn is_cast_of_name(&self) -> bool {
        self.after_brackets(self.at).is_some_and(|after| self.is_designation(after)) && self.is_cast()
    }

    fn constant_pattern(&mut self, least: Precedence) {
        let start = self.at;
        self.binary(least);
        self.node(start, NodeKind::ConstantPattern);
    }

    fn list_element(&mut self) {
        let start = self.at;
        let is_slice = self.eat("..");
        if !is_slice || self.starts_pattern(self.at) {
            self.pattern(Precedence::Coalescing);
        }
        if is_slice {
            self.node(start, NodeKind::SlicePattern);
        }
    }

    /// `(a, b) { P: c } x`, or mere parentheses.
    fn parenthesized_pattern(&mut self) {
        let start = self.at;
        self.clauses();
        // Is there only a positional clause, whose one subpattern has no name?
        let is_alone = self.last_kind() == NodeKind::PositionalClause
            && matches!(self.notes[..], [.., pattern, _, _] if pattern.start as usize == start + 1);
        if is_alone {
            self.notes.truncate(self.notes.len() - 2);
        }
        self.node(start, if is_alone { NodeKind::ParenthesizedPattern } else { NodeKind::ObjectPattern });
    }

    /// Reads a pattern, and gives whether what follows could follow one.
    fn is_whole_pattern(&mut self, least: Precedence, read: fn(&mut Self)) -> bool {
        let start = self.at;
        read(self);
        let continues = precedence_of(self.operator_at(self.at).0).is_some_and(|precedence| precedence >= least);
        let is_operand = self.text(start) == "("
            && self.text(self.at - 1) == ")"
            && self.starts_expression(self.at)
            && !self.token(self.at).starts_line
            && !matches!(self.now(), "when" | "and" | "or" | "&" | "^");
        !continues && !is_operand && !matches!(self.now(), "." | "(" | "[")
    }

    fn typed_pattern(&mut self) {
        use NodeKind::*;
        let start = self.at;
        self.ty(Place::Operand);
        let ty = self.last_note();
        let after_type = self.at;
        self.clauses();
        let is_alone = self.at == after_type;
        if is_alone && after_type == start + 1 && self.text(start) == "_" {
            self.notes[ty].kind = Discard;
            return;
        }
        // A mere name may be that of a constant.
        if !is_alone || !matches!(self.notes[ty].kind, Identifier | GenericName | Member | AliasQualified) {
            self.notes[ty].role = Role::Type;
        }
        self.node(start, if is_alone { ConstantPattern } else { ObjectPattern });
    }

    /// `(a, b) { P: c } x`, with any of the three left out.
    fn clauses(&mut self) {
        if self.now() == "(" {
            let start = self.at;
            self.list(")", false, Self::subpattern);
            self.node(start, NodeKind::PositionalClause);
        }
        if self.now() == "{" {
            let start = self.at;
            self.list("}", true, Self::subpattern);
            self.node(start, NodeKind::PropertyClause);
        }
        self.designation();
    }

    fn subpattern(&mut self) {
        let start = self.at;
        if let Some(end) = self.scan_name(start, 0)
            && self.text(end) == ":"
        {
            self.take_name(end);
            self.bump();
        }
        self.pattern(Precedence::Coalescing);
        self.node(start, NodeKind::Subpattern);
    }

    fn is_designation(&self, at: usize) -> bool {
        let is_keyword = match self.text(at) {
            "when" | "and" | "or" => self.starts_pattern(at + 1) && !matches!(self.text(at + 1), "&" | "^"),
            "from" => self.in_query,
            "with" => self.text(at + 1) == "{",
            _ => self.is_query_keyword(at),
        };
        self.is_name(at) && !is_keyword
    }

    fn designation(&mut self) {
        if self.is_designation(self.at) {
            self.variable();
        }
    }

    fn variable(&mut self) {
        if self.now() == "_" {
            self.leaf(NodeKind::Discard);
        } else {
            self.name_as(Role::Name);
        }
    }

    /// From a `var`: whether `(a, (b, c))` comes next, and then one of `followers`, if any are given.
    pub(super) fn is_var_deconstruction(&self, followers: &[&str]) -> bool {
        if self.next() != "(" {
            return false;
        }
        let Some(end) = self.after_brackets(self.at + 1) else { return false };
        (followers.is_empty() || followers.contains(&self.text(end)))
            && (self.at + 1..end).all(|at| self.is_name(at) || matches!(self.text(at), "(" | "," | ")"))
    }

    pub(super) fn var_deconstruction(&mut self, kind: NodeKind) {
        let start = self.at;
        self.name_as(Role::Type);
        self.variables();
        self.node(start, kind);
    }

    fn variables(&mut self) {
        let start = self.at;
        if self.now() != "(" {
            return self.variable();
        }
        self.nested(|this| this.list(")", false, Self::variables));
        self.node(start, NodeKind::Designation);
    }
}
