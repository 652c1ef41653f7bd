//! The grammar of statements.

use super::lexer::{Kind, LINE_END};
use super::parser::Parser;
use super::tree::{Expr, Sign, Statement, Variable};

impl Parser<'_> {
    /// The statements of a method, an accessor or a lambda, and the `End` after them.
    pub fn body(&mut self) -> Vec<Statement> {
        let mut body = Vec::new();
        loop {
            self.skip_separators();
            if self.is_over() || self.eat_end_of_body() {
                return body;
            }
            let starts_line = self.next > 0 && self.tokens[self.next - 1].word == LINE_END;
            if starts_line && self.peek(1).word == ":" && matches!(self.peek(0).kind, Kind::Name | Kind::Number) {
                // A label.
                self.advance();
                continue;
            }
            self.statement(&mut body);
            self.finish_statement();
        }
    }

    fn eat_end_of_body(&mut self) -> bool {
        let ends = ["Sub", "Function", "Operator", "Get", "Set", "AddHandler", "RemoveHandler", "RaiseEvent"];
        let is_there = self.word() == "End" && ends.contains(&self.peek(1).word);
        if is_there {
            self.next += 2;
        }
        is_there
    }

    pub(super) fn statement(&mut self, body: &mut Vec<Statement>) {
        if !self.descend() {
            return;
        }
        if !self.block_statement(body) {
            self.simple_statement(body);
        }
        self.depth -= 1;
    }

    /// False if the statement neither opens nor closes a block.
    fn block_statement(&mut self, body: &mut Vec<Statement>) -> bool {
        let (closes, opens) = match self.word() {
            "If" | "While" | "Do" | "For" | "Select" | "Try" | "Using" | "SyncLock" | "With" => (false, true),
            "Else" | "ElseIf" | "Case" | "Catch" | "Finally" => (true, true),
            "Loop" | "Next" | "EndIf" => (true, false),
            "End" if self.peek(1).kind == Kind::Keyword && self.peek(1).word != "Else" => (true, false),
            _ => return false,
        };
        let Sign { word, at } = self.advance();
        if word == "Next" {
            // It may end several loops, and names the variable of each.
            while !self.ends_statement() {
                body.push(Statement::Evaluate(self.term()));
                if !self.eat(",") {
                    break;
                }
                body.push(Statement::Close);
            }
        }
        if closes {
            body.push(Statement::Close);
        }
        if opens {
            body.push(Statement::Open(at));
        }
        match word {
            "End" => _ = self.advance(),
            "If" => self.conditional(body),
            "For" => self.for_header(at, body),
            "Using" => self.resources(at, body),
            "With" => body.push(Statement::With(self.expression())),
            "Catch" if self.is_name() => {
                body.push(Statement::Control(self.variable()));
                self.operands(body);
            }
            _ => self.operands(body),
        }
        true
    }

    /// The expressions in the rest of a statement, whatever stands between them.
    fn operands(&mut self, body: &mut Vec<Statement>) {
        const BETWEEN: &str = "Case Else If Then Is To Step When While Until , = <> < > <= >=";
        loop {
            while BETWEEN.split(' ').any(|word| self.eat(word)) {}
            let start = self.next;
            if !self.ends_statement() {
                body.push(Statement::Evaluate(self.expression()));
            }
            if self.next == start {
                return;
            }
        }
    }

    fn conditional(&mut self, body: &mut Vec<Statement>) {
        body.push(Statement::Evaluate(self.expression()));
        if !self.eat("Then") || self.ends_statement() {
            return;
        }
        // All of it is on this line.
        loop {
            if !self.ends_statement() && self.word() != "Else" {
                self.statement(body);
            }
            if !self.eat(":") && !self.eat("Else") {
                return body.push(Statement::Close);
            }
        }
    }

    fn for_header(&mut self, at: u32, body: &mut Vec<Statement>) {
        let is_each = self.eat("Each");
        let mut variable = Variable::default();
        if self.is_name() && self.peek(1).word != "." {
            variable = self.variable();
        } else {
            body.push(Statement::Evaluate(self.term()));
        }
        if is_each {
            self.eat(LINE_END);
            self.eat("In");
            self.value_into(&mut variable);
            return body.push(Statement::Each(at, variable));
        }
        // A counter without a type takes the widest of its bounds'.
        let mut bounds: Vec<_> = variable.value.take().into_iter().collect();
        while self.eat("=") || self.eat("To") || self.eat("Step") {
            bounds.push(self.expression());
        }
        body.push(Statement::Control(Variable { bounds, ..variable }));
    }

    fn resources(&mut self, at: u32, body: &mut Vec<Statement>) {
        if self.is_name() && matches!(self.peek(1).word, "As" | "=" | ",") {
            return body.extend(self.variables().into_iter().map(|variable| Statement::Using(at, variable)));
        }
        let mut variable = Variable::default();
        self.value_into(&mut variable);
        body.push(Statement::Using(at, variable));
    }

    fn simple_statement(&mut self, body: &mut Vec<Statement>) {
        let keyword = self.word();
        let is_keyword = match keyword {
            "Dim" | "Const" | "Static" | "Return" | "Throw" | "Call" | "Erase" | "Error" | "ReDim" | "End" => true,
            "AddHandler" | "RemoveHandler" | "RaiseEvent" | "Exit" | "Continue" | "GoTo" | "On" | "Resume" | "Stop" => {
                true
            }
            "Yield" => self.is_iterator,
            _ => false,
        };
        if !is_keyword {
            return self.assignment_or_call(body);
        }
        self.advance();
        match keyword {
            "Dim" | "Const" | "Static" => {
                _ = self.eat("Dim") || self.eat("Static");
                let declare = |variable| Statement::Declare(Variable { modifiers: vec![keyword], ..variable });
                body.extend(self.variables().into_iter().map(declare));
            }
            "Return" => body.push(Statement::Return(self.placed_expression())),
            "Yield" => body.push(Statement::Yield(self.placed_expression())),
            "Throw" | "Error" => body.push(Statement::Evaluate(self.expression())),
            "Call" => body.push(Statement::Call(self.expression())),
            "Erase" | "ReDim" => loop {
                self.eat("Preserve");
                body.push(Statement::Evaluate(self.term()));
                if !self.eat(",") {
                    break;
                }
            },
            "AddHandler" | "RemoveHandler" => {
                let event = self.term();
                self.eat(",");
                body.push(Statement::Assign(event, None, self.placed_expression()));
            }
            "RaiseEvent" => body.push(Statement::Raise(self.segment(), self.arguments())),
            // What follows is a keyword or a label.
            _ => {
                while !self.ends_statement() && !matches!(self.word(), "Else" | ")" | ",") {
                    self.advance();
                }
            }
        }
    }

    fn assignment_or_call(&mut self, body: &mut Vec<Statement>) {
        let target = self.term();
        let compound = self.word().strip_suffix('=').filter(|it| !matches!(*it, "<" | ">" | ":" | "<%"));
        let Some(operator) = compound else {
            if !matches!(target, Expr::Missing) {
                body.push(Statement::Call(target));
            }
            return;
        };
        let at = self.advance().at;
        let operator = if operator.is_empty() { None } else { Some(Sign { word: operator, at }) };
        body.push(Statement::Assign(target, operator, self.placed_expression()));
    }
}
