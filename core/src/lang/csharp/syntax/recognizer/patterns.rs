//! Patterns (C# specification 11).

use super::Recognizer;
use super::expressions::{Precedence, precedence_of};
use super::types::Place;

impl Recognizer<'_> {
    /// With its guard.
    pub(super) fn case_pattern(&mut self) {
        self.pattern(Precedence::Coalescing);
        if self.eat("?") {
            self.expression();
            self.expect(":");
            self.expression();
        }
        if self.eat("when") {
            self.expression();
        }
    }

    pub(super) fn switch_arm(&mut self) {
        if self.now() == "case" {
            self.unexpected("CS9134", "an arm of a switch expression starts without case");
            self.bump();
        }
        let mut arrow = self.at;
        while !matches!(self.text(arrow), "=>" | "}" | ";" | "") {
            arrow = self.after_brackets(arrow).unwrap_or(arrow + 1);
        }
        let outer = self.arm_arrow.replace(arrow);
        self.case_pattern();
        self.arm_arrow = outer;
        self.expect("=>");
        self.expression();
    }

    /// A constant in it has only operators that bind at least as tightly as `least`.
    pub(super) fn pattern(&mut self, least: Precedence) {
        loop {
            while self.now() == "not" && self.starts_pattern(self.at + 1) {
                self.bump();
            }
            self.nested(|this| this.primary_pattern(least));
            if !self.eat("and") && !self.eat("or") {
                return;
            }
        }
    }

    fn starts_pattern(&self, at: usize) -> bool {
        self.starts_expression(at) || matches!(self.text(at), "{" | "<" | "<=" | ">")
    }

    fn primary_pattern(&mut self, least: Precedence) {
        match self.operator_at(self.at) {
            ("<" | "<=" | ">" | ">=", length) => {
                self.at += length;
                self.binary(Precedence::Shift);
            }
            ("[", _) => {
                self.list("]", true, |this| {
                    if !this.eat("..") || this.starts_pattern(this.at) {
                        this.pattern(Precedence::Coalescing);
                    }
                });
                self.designation();
            }
            ("{", _) => self.clauses(),
            ("..", _) => self.unexpected("CS8980", "a slice stands only directly in a list pattern"),
            ("==", _) => self.unexpected("CS9344", "a pattern takes no ==: write the constant alone"),
            ("!=", _) => self.unexpected("CS9345", "a pattern takes no !=: write not"),
            // `(int)Size` and `(1 + 2) * 3` are constants.
            ("(", _) if self.scan_type(self.at, Place::Operand).is_none_or(|end| self.text(end - 1) == ")") => {
                if !self.attempt(|this| this.is_whole_pattern(least, Self::clauses)) {
                    self.binary(least);
                }
            }
            _ if !self.starts_expression(self.at) => self.missing("CS8504", "a pattern is missing"),
            _ => {
                let is_typed = self.scan_type(self.at, Place::Operand).is_some() && self.now() != "nameof";
                if is_typed && self.attempt(|this| this.is_whole_pattern(least, Self::typed_pattern)) {
                    return;
                }
                if is_typed && self.scan_type(self.at, Place::Operand).is_some_and(|end| self.text(end) == "{") {
                    return self.typed_pattern();
                }
                self.binary(least);
            }
        }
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
        self.ty(Place::Operand);
        self.clauses();
    }

    /// `(a, b) { P: c } x`, with any of the three left out.
    fn clauses(&mut self) {
        if self.now() == "(" {
            self.list(")", false, Self::subpattern);
        }
        if self.now() == "{" {
            self.list("}", true, Self::subpattern);
        }
        self.designation();
    }

    fn subpattern(&mut self) {
        if let Some(end) = self.scan_name(self.at, 0)
            && self.text(end) == ":"
        {
            self.at = end + 1;
        }
        self.pattern(Precedence::Coalescing);
    }

    fn designation(&mut self) {
        let is_keyword = match self.now() {
            "when" | "and" | "or" => self.starts_pattern(self.at + 1) && !matches!(self.next(), "&" | "^"),
            "from" => self.in_query,
            "with" => self.next() == "{",
            _ => self.is_query_keyword(self.at),
        };
        if self.is_name(self.at) && !is_keyword {
            self.bump();
        }
    }
}
