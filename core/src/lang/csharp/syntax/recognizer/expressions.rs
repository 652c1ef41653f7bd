//! Operators by their precedence (C# specification 12.4.2), lambdas and queries.

use super::types::Place;
use super::{Class, Recognizer};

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

impl<'a> Recognizer<'a> {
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

    fn assignment(&mut self) -> Form {
        let start = self.at;
        let mut form = self.binary(Precedence::Coalescing);
        // `a ? b : c ? d : ...` can be long, so this does not recurse along it.
        while self.eat("?") {
            let awaits_colon = std::mem::replace(&mut self.awaits_colon, true);
            self.expression();
            self.awaits_colon = awaits_colon;
            self.expect(":");
            self.binary(Precedence::Coalescing);
            // With `ref` before its arms, it is a variable.
            form = Form::Access;
        }
        let (operator, length) = self.operator_at(self.at);
        if !operator.ends_with('=') || self.token(self.at).class != Class::Mark {
            return form;
        }
        if !matches!(form, Form::Access | Form::Call) {
            self.report_token(start, "CS0131", "only a variable, a property or an indexer can be assigned");
        }
        self.at += length;
        self.expression();
        Form::Effect
    }

    /// Takes the operators that bind at least as tightly as `least`.
    pub(super) fn binary(&mut self, least: Precedence) -> Form {
        let mut form = if self.now() == ".." { Form::Value } else { self.unary() };
        loop {
            let (operator, length) = self.operator_at(self.at);
            let Some(precedence) = precedence_of(operator).filter(|&it| it >= least) else { return form };
            if precedence == Precedence::Switch && self.next() != "{" {
                return form;
            }
            self.at += length;
            form = Form::Value;
            match operator {
                "is" => self.pattern(Precedence::Shift),
                "as" => self.ty(Place::Operand),
                "switch" => self.nested(|this| this.list("}", true, Self::switch_arm)),
                "with" => self.initializer(),
                ".." if !self.starts_expression(self.at) => {}
                // Nothing is built, so it does not matter how the operators that follow are grouped.
                _ if self.now() == ".." => {}
                _ => _ = self.unary(),
            }
        }
    }

    fn unary(&mut self) -> Form {
        if let Some(arrow) = self.lambda_arrow(self.at) {
            self.lambda(arrow);
            return Form::Value;
        }
        let form = match self.now() {
            "+" | "-" | "!" | "~" | "^" | "&" => Form::Value,
            "*" => Form::Access,
            "++" | "--" => Form::Effect,
            "await" if self.is_awaiting() => Form::Effect,
            "ref" | "throw" => {
                let form = if self.now() == "ref" { Form::Access } else { Form::Effect };
                self.bump();
                self.expression();
                return form;
            }
            "(" if self.is_cast() => {
                self.at = self.after_brackets(self.at).map_or(self.at, |after| after - 1);
                Form::Value
            }
            _ => return self.postfix(),
        };
        self.bump();
        self.nested(Self::unary);
        form
    }

    /// `await` may be a name, too.
    fn is_awaiting(&self) -> bool {
        self.starts_expression(self.at + 1) && !matches!(self.next(), "++" | "--" | "!" | "[") && self.next() != "with"
    }

    /// 12.9.7.
    fn is_cast(&self) -> bool {
        let Some(closer) = self.scan_type(self.at + 1, Place::Declaration).filter(|&end| self.text(end) == ")") else {
            return false;
        };
        let operand = closer + 1;
        let is_surely_type = self.is_predefined_type(closer - 1) || matches!(self.text(closer - 1), "?" | "*" | "]");
        if is_surely_type {
            return true;
        }
        match self.text(operand) {
            "+" | "-" | "*" | "^" | ".." | "++" | "--" => false,
            "&" => self.text(closer - 1) == ">",
            "!" => self.starts_expression(operand + 1) && self.text(operand + 1) != "[",
            "with" => self.text(operand + 1) != "{",
            "when" | "and" | "or" => !self.starts_expression(operand + 1),
            "from" if self.in_query => false,
            "(" => self.text(operand + 1) != ")" || self.lambda_arrow(operand).is_some(),
            _ => self.starts_expression(operand),
        }
    }

    /// The `=>` of the lambda that starts at `start`.
    pub(super) fn lambda_arrow(&self, start: usize) -> Option<usize> {
        let mut at = self.skip_attributes(start);
        while self.text(at) == "static" || self.text(at) == "async" && self.text(at + 1) != "=>" {
            at += 1;
        }
        let after_parameters = |at: usize| if self.text(at) == "(" { self.after_brackets(at) } else { None };
        let is_arrow = |&at: &usize| self.text(at) == "=>" && Some(at) != self.arm_arrow;
        let plain = if self.is_name(at) { Some(at + 1) } else { after_parameters(at) };
        if let Some(arrow) = plain.filter(is_arrow) {
            return Some(arrow);
        }
        let parameters = self.scan_type(self.skip_type_modifiers(at), Place::Declaration)?;
        // In `ready ? () => a : b`, `ready?` is no return type.
        let may_be_condition =
            self.text(parameters - 1) == "?" && self.token(parameters - 2).end() < self.token(parameters - 1).start;
        after_parameters(parameters).filter(|arrow| is_arrow(arrow) && !may_be_condition)
    }

    fn lambda(&mut self, arrow: usize) {
        if self.now() == "[" && self.text(arrow - 1) != ")" {
            self.unexpected("CS8916", "a lambda with attributes needs parentheses around its parameter");
        }
        self.attributes();
        while self.at + 1 < arrow && matches!(self.now(), "static" | "async") {
            self.bump();
        }
        if self.at + 1 < arrow {
            if self.now() == "var" && self.next() == "(" {
                self.unexpected("CS8975", "a lambda cannot return var");
            }
            if self.after_brackets(self.at) != Some(arrow) {
                self.declared_type();
            }
            self.list(")", false, Self::lambda_parameter);
        }
        self.at = self.at.max(arrow + 1).min(self.tokens.len() - 1);
        if self.now() == "{" {
            self.block();
        } else {
            self.expression();
        }
    }

    fn lambda_parameter(&mut self) {
        self.attributes();
        self.parameter_modifiers();
        if !self.is_name(self.at) || !matches!(self.next(), "," | ")" | "=") {
            self.ty(Place::Declaration);
        } else if self.text(self.at - 1) == "params" {
            self.unexpected("CS9272", "{} is params, so it needs a type");
        }
        self.name();
        if self.eat("=") {
            self.expression();
        }
    }

    pub(super) fn starts_query(&self) -> bool {
        let after_type = self.scan_type(self.at + 1, Place::Declaration);
        self.now() == "from"
            && after_type.is_some_and(|end| self.text(end) == "in" || self.is_name(end) && self.text(end + 1) == "in")
    }

    pub(super) fn query(&mut self) {
        let outer = std::mem::replace(&mut self.in_query, true);
        loop {
            let keyword = self.now();
            if !matches!(keyword, "from" | "join" | "let" | "where" | "orderby" | "select" | "group") {
                self.missing("CS0742", "a query must end in select or group");
                break;
            }
            self.bump();
            self.clause(keyword);
            if matches!(keyword, "select" | "group" | "join") && self.eat("into") {
                self.name();
            } else if matches!(keyword, "select" | "group") {
                break;
            }
        }
        self.in_query = outer;
    }

    /// From after its keyword.
    fn clause(&mut self, keyword: &str) {
        match keyword {
            "from" | "join" => {
                if self.next() != "in" {
                    self.ty(Place::Declaration);
                }
                self.name();
                self.expect("in");
            }
            "let" => {
                self.name();
                self.expect("=");
            }
            _ => {}
        }
        self.expression();
        let further: &[(&str, &'static str)] = match keyword {
            "join" => &[("on", "CS0743"), ("equals", "CS0744")],
            "group" => &[("by", "CS0745")],
            _ => &[],
        };
        for (word, id) in further {
            if !self.eat(word) {
                self.missing(id, &format!("the word {word} is missing"));
            }
            self.expression();
        }
        if keyword != "orderby" {
            return;
        }
        loop {
            if !self.eat("ascending") {
                self.eat("descending");
            }
            if !self.eat(",") {
                return;
            }
            self.expression();
        }
    }
}
