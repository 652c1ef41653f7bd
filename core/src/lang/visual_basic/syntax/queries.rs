//! The grammar of queries. A line may end before or after any of their keywords.

use super::lexer::{Kind, LINE_END};
use super::parser::Parser;
use super::tree::{Clause, Expr, Sign, Variable};

impl Parser<'_> {
    pub(super) fn starts_query(&self) -> bool {
        let name = 1 + usize::from(self.peek(1).kind == Kind::LineEnd);
        self.peek(name).kind == Kind::Name && matches!(self.peek(name + 1).word, "In" | "As" | "?")
    }

    fn eat_keyword(&mut self, word: &str) -> bool {
        let ahead = usize::from(self.peek(0).kind == Kind::LineEnd);
        if self.peek(ahead).word != word || self.peek(ahead + 1).word == "Case" {
            return false;
        }
        self.next += ahead + 1;
        // Nothing has to follow these.
        if !matches!(word, "Distinct" | "Ascending" | "Descending") {
            self.eat(LINE_END);
        }
        true
    }

    pub(super) fn query(&mut self) -> Expr {
        let is_aggregate = self.word() == "Aggregate";
        let mut clauses = Vec::new();
        // The `Aggregate` and `Group Join` clauses that still lack their `Into`.
        let mut nests = 0usize;
        loop {
            let at = self.peek(usize::from(self.word() == LINE_END)).span.start;
            let first = clauses.len();
            let method = if self.eat_keyword("Aggregate") {
                nests += 1;
                clauses.push(Clause::Nest);
                self.ranges(&mut clauses);
                ""
            } else if nests > 0 && self.eat_keyword("Into") {
                nests -= 1;
                clauses.push(Clause::Into(self.named_values()));
                if nests == 0 && is_aggregate {
                    break;
                }
                ""
            } else if let Some(method) = self.clause(&mut clauses, &mut nests) {
                method
            } else {
                break;
            };
            if !method.is_empty() && first > 0 {
                clauses.insert(first, Clause::Method(Sign { word: method, at }));
            }
        }
        Expr::Query(clauses)
    }

    /// Returns the name of the method that it stands for.
    fn clause(&mut self, clauses: &mut Vec<Clause>, nests: &mut usize) -> Option<&'static str> {
        const STARTS: [&str; 12] =
            ["From", "Join", "On", "Where", "Select", "Let", "Order", "Group", "Distinct", "Skip", "Take", "Equals"];
        // `On Error` starts a statement.
        if self.peek(1).word == "On" && self.peek(2).word == "Error" {
            return None;
        }
        Some(match STARTS.into_iter().find(|word| self.eat_keyword(word))? {
            "From" => {
                self.ranges(clauses);
                "SelectMany"
            }
            "Join" => {
                self.ranges(clauses);
                "Join"
            }
            "Group" if self.eat_keyword("Join") => {
                *nests += 1;
                clauses.push(Clause::Nest);
                self.ranges(clauses);
                "GroupJoin"
            }
            "Group" => {
                let items = if self.word() == "By" { Vec::new() } else { self.named_values() };
                self.eat_keyword("By");
                clauses.push(Clause::GroupBy { items, keys: self.named_values() });
                self.eat_keyword("Into");
                clauses.push(Clause::Into(self.named_values()));
                "GroupBy"
            }
            "Select" => {
                clauses.push(Clause::Select(self.named_values()));
                "Select"
            }
            "Let" => {
                clauses.extend(self.named_values().into_iter().map(Clause::Let));
                "Select"
            }
            "Order" => self.orderings(clauses),
            "Distinct" => "Distinct",
            keyword => {
                let has_condition = self.eat_keyword_while();
                clauses.push(Clause::Operand(self.expression()));
                match keyword {
                    "On" | "Equals" => "",
                    "Skip" if has_condition => "SkipWhile",
                    "Take" if has_condition => "TakeWhile",
                    _ => keyword,
                }
            }
        })
    }

    fn eat_keyword_while(&mut self) -> bool {
        self.word() == "While" && self.eat_keyword("While")
    }

    fn orderings(&mut self, clauses: &mut Vec<Clause>) -> &'static str {
        self.eat_keyword("By");
        let mut first = None;
        loop {
            clauses.push(Clause::Operand(self.expression()));
            let is_descending = !self.eat_keyword("Ascending") && self.eat_keyword("Descending");
            let method = *first.get_or_insert(if is_descending { "OrderByDescending" } else { "OrderBy" });
            if !self.eat(",") {
                return method;
            }
        }
    }

    fn ranges(&mut self, clauses: &mut Vec<Clause>) {
        loop {
            let mut variable = self.variable();
            if self.eat_keyword("In") {
                self.value_into(&mut variable);
            }
            clauses.push(Clause::Range(variable));
            if !self.eat(",") {
                return;
            }
        }
    }

    fn named_values(&mut self) -> Vec<Variable> {
        let mut values = vec![self.named_value()];
        while self.eat(",") {
            values.push(self.named_value());
        }
        values
    }
}
