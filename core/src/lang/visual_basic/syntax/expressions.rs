//! The grammar of expressions.

use super::embedded::{ELEMENT_START, HOLE_START, LITERAL_END, STRING_START, XML_START};
use super::keywords::{date, type_of_cast, type_of_character, type_of_keyword};
use super::lexer::{Kind, LINE_END, XML_AXIS, is_quote};
use super::parser::{Parser, array_of};
use super::tree::{Argument, Creation, Expr, Lambda, Statement, Variable};
use crate::decl::{Primitive, TypeRef};
use crate::model::synthesized::external;

const NEGATION: u8 = 4;
const COMPARISON: u8 = 5;
const SIGN: u8 = 12;
const TIGHTEST: u8 = 14;

fn precedence(operator: &str) -> u8 {
    match operator {
        "Xor" => 1,
        "Or" | "OrElse" => 2,
        "And" | "AndAlso" => 3,
        "=" | "<>" | "<" | ">" | "<=" | ">=" | "Is" | "IsNot" | "Like" => COMPARISON,
        "<<" | ">>" => 6,
        "&" => 7,
        "+" | "-" => 8,
        "Mod" => 9,
        "\\" => 10,
        "*" | "/" => 11,
        "^" => 13,
        _ => 0,
    }
}

fn type_of_number(text: &str) -> Primitive {
    let upper = text.to_ascii_uppercase().replace('_', "");
    let is_based = upper.starts_with('&');
    let suffixes = [
        ("US", Primitive::UInt16),
        ("UI", Primitive::UInt32),
        ("UL", Primitive::UInt64),
        ("S", Primitive::Int16),
        ("I", Primitive::Int32),
        ("L", Primitive::Int64),
        ("R", Primitive::Double),
        ("D", Primitive::Decimal),
        ("F", Primitive::Single),
    ];
    // The last two are digits of a hexadecimal number.
    let suffix = suffixes[..if is_based { 7 } else { 9 }].iter().find(|it| upper.ends_with(it.0));
    if let Some(ty) = suffix.map(|it| it.1).or(type_of_character(&upper[upper.len() - 1..])) {
        return ty;
    }
    let is_small = match upper.split_at_checked(2) {
        Some(("&H", digits)) => u32::from_str_radix(digits, 16).is_ok(),
        Some(("&O", digits)) => u32::from_str_radix(digits, 8).is_ok(),
        Some(("&B", digits)) => u32::from_str_radix(digits, 2).is_ok(),
        _ if upper.contains(['.', 'E']) => return Primitive::Double,
        _ => upper.parse::<i32>().is_ok(),
    };
    if is_small { Primitive::Int32 } else { Primitive::Int64 }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Expr {
        self.binary(0)
    }

    /// What may stand before the `=` of an assignment.
    pub(super) fn term(&mut self) -> Expr {
        self.binary(TIGHTEST)
    }

    pub(super) fn placed_expression(&mut self) -> Argument {
        Argument { label: None, at: self.at(), value: self.expression() }
    }

    /// With the operators that bind tighter than `above`.
    fn binary(&mut self, above: u8) -> Expr {
        if !self.descend() {
            return Expr::Missing;
        }
        let first = self.unary();
        let mut rest = Vec::new();
        while precedence(self.word()) > above {
            let operator = self.advance();
            rest.push((operator, self.binary(precedence(operator.word))));
        }
        self.depth -= 1;
        if rest.is_empty() { first } else { Expr::Binary(first.into(), rest) }
    }

    fn unary(&mut self) -> Expr {
        match self.word() {
            "Not" => Expr::Unary(self.advance(), self.binary(NEGATION).into()),
            "+" | "-" => Expr::Unary(self.advance(), self.binary(SIGN).into()),
            "Await" if self.is_async => Expr::Unary(self.advance(), self.term().into()),
            "AddressOf" => {
                self.advance();
                Expr::AddressOf(self.term().into())
            }
            "TypeOf" => {
                self.advance();
                let operand = self.binary(COMPARISON);
                _ = self.eat("Is") || self.eat("IsNot");
                Expr::Fixed { ty: TypeRef::Primitive(Primitive::Boolean), parts: vec![operand, Expr::Type(self.ty())] }
            }
            "Sub" | "Function" => self.lambda(),
            "Async" | "Iterator" if matches!(self.peek(1).word, "Sub" | "Function") => self.lambda(),
            "From" | "Aggregate" if self.starts_query() => self.query(),
            _ => {
                let primary = self.primary();
                self.chain(primary)
            }
        }
    }

    fn chain(&mut self, mut chain: Expr) -> Expr {
        let depth = self.depth;
        let mut is_lifted = false;
        while matches!(self.word(), "." | "(" | "!" | "?" | XML_AXIS) && self.descend() {
            let at = self.at();
            if self.word() == "(" {
                chain = Expr::Apply(chain.into(), at, self.arguments());
                continue;
            }
            chain = match self.advance().word {
                "." => Expr::Member(chain.into(), self.segment()),
                "!" => {
                    let key = Expr::Literal(TypeRef::Primitive(Primitive::String), self.peek(0).span);
                    self.identifier();
                    Expr::Apply(chain.into(), at, vec![Argument { label: None, at, value: key }])
                }
                "?" => {
                    is_lifted = true;
                    Expr::IfPresent(chain.into())
                }
                _ => Expr::Fixed { ty: TypeRef::Unreadable, parts: vec![chain] },
            };
        }
        self.depth = depth;
        if is_lifted { Expr::Lifted(chain.into()) } else { chain }
    }

    fn primary(&mut self) -> Expr {
        let token = self.peek(0);
        let text = token.span.of(self.text);
        let literal = |primitive| Expr::Literal(TypeRef::Primitive(primitive), token.span);
        let whole = match (token.kind, token.word) {
            (Kind::Name, _) => return Expr::Name(self.segment()),
            (Kind::Number, _) => literal(type_of_number(text)),
            (Kind::Text, _) => literal(if text.ends_with(is_quote) { Primitive::String } else { Primitive::Char }),
            (Kind::Date, _) => Expr::Literal(date(), token.span),
            (_, "True" | "False") => literal(Primitive::Boolean),
            (_, "Nothing") => Expr::Nothing,
            (_, "Me" | "MyClass") => Expr::Me,
            (_, "MyBase") => Expr::MyBase,
            (_, "Global") => Expr::Global,
            (_, word) => match type_of_keyword(word) {
                Some(ty) => Expr::Type(ty),
                None => return self.compound(),
            },
        };
        self.advance();
        whole
    }

    /// A primary expression of several tokens.
    fn compound(&mut self) -> Expr {
        let at = self.at();
        match self.word() {
            "." | "!" | "?" | XML_AXIS => Expr::WithTarget,
            "(" => {
                let mut elements = self.arguments();
                if elements.len() == 1 {
                    Expr::Parenthesized(elements.remove(0).value.into())
                } else {
                    Expr::Tuple(elements)
                }
            }
            "{" => Expr::Array(self.list("}").into_iter().map(|it| it.value).collect()),
            "New" => self.creation(),
            "If" => {
                self.advance();
                Expr::If(self.arguments())
            }
            "GetXmlNamespace" => {
                self.advance();
                self.eat("(");
                self.identifier();
                self.close(")");
                Expr::Fixed { ty: external("System.Xml.Linq", "XNamespace", []), parts: Vec::new() }
            }
            STRING_START | ELEMENT_START | XML_START => self.literal_with_holes(),
            word if matches!(word, "GetType" | "NameOf" | "CType" | "DirectCast" | "TryCast")
                || type_of_cast(word).is_some() =>
            {
                self.advance();
                self.eat("(");
                let whole = match word {
                    "GetType" => Expr::Fixed { ty: external("System", "Type", []), parts: vec![Expr::Type(self.ty())] },
                    "NameOf" => Expr::NameOf(self.expression().into()),
                    _ => {
                        let operand = self.expression().into();
                        self.eat(",");
                        Expr::Cast { at, operand, ty: type_of_cast(word).unwrap_or_else(|| self.ty()) }
                    }
                };
                self.close(")");
                whole
            }
            _ => Expr::Missing,
        }
    }

    fn literal_with_holes(&mut self) -> Expr {
        let start = self.advance().word;
        let mut parts = Vec::new();
        // Of the literals inside it that were passed over.
        let mut open = 0usize;
        while !(self.is_over() || open == 0 && self.eat(LITERAL_END)) {
            match self.word() {
                HOLE_START if open == 0 => {
                    self.advance();
                    parts.push(self.expression());
                    continue;
                }
                STRING_START | ELEMENT_START | XML_START => open += 1,
                LITERAL_END => open -= 1,
                _ => {}
            }
            self.pass_over();
        }
        match start {
            STRING_START => Expr::Interpolated(parts),
            ELEMENT_START => Expr::Fixed { ty: external("System.Xml.Linq", "XElement", []), parts },
            _ => Expr::Fixed { ty: TypeRef::Unreadable, parts },
        }
    }

    /// None, if no parenthesis stands here.
    pub(super) fn arguments(&mut self) -> Vec<Argument> {
        if self.word() == "(" { self.list(")") } else { Vec::new() }
    }

    /// From the opening bracket on.
    fn list(&mut self, closing: &str) -> Vec<Argument> {
        self.advance();
        let mut list = Vec::new();
        while !list.is_empty() || self.word() != closing {
            let mut label = None;
            if self.peek(1).word == ":=" {
                label = Some(self.peek(0).identifier(self.text));
                self.next += 2;
            }
            list.push(Argument { label, ..self.placed_expression() });
            // The bounds of an array may start with `0 To`.
            if self.eat("To") {
                list.pop();
            } else if !self.eat(",") {
                break;
            }
        }
        self.close(closing);
        list
    }

    pub(super) fn creation(&mut self) -> Expr {
        self.advance();
        if self.eat("With") {
            return Expr::Anonymous(self.member_initializers());
        }
        let mut creation = Creation { ty: self.element_type(), ..Creation::default() };
        creation.arguments = self.arguments();
        let before_ranks = self.next;
        let mut ranks = self.ranks();
        if self.word() == "{" {
            ranks.insert(0, creation.arguments.len().clamp(1, 32) as u8);
            let ty = array_of(creation.ty, &ranks);
            let elements = Expr::Cast { at: self.at(), operand: self.compound().into(), ty: ty.clone() };
            let bounds = creation.arguments.into_iter().map(|it| it.value);
            return Expr::Fixed { ty, parts: bounds.chain([elements]).collect() };
        }
        self.next = before_ranks;
        if self.eat("With") {
            creation.members = self.member_initializers();
        } else if self.peek(1).word == "{" && self.eat("From") {
            creation.elements = self.list("}");
        }
        Expr::New(creation.into())
    }

    fn member_initializers(&mut self) -> Vec<Variable> {
        let mut members = Vec::new();
        self.eat("{");
        loop {
            // In `Key .Name`, the word is a keyword, and in `key.Name` a variable.
            let (key, after) = (self.peek(0), self.peek(1));
            if key.word == "Key" && !matches!(after.word, "," | "}") && key.span.end < after.span.start {
                self.advance();
            }
            if self.word() == "." && self.peek(2).word == "=" {
                self.advance();
            }
            members.push(self.named_value());
            if !self.eat(",") {
                break;
            }
        }
        self.close("}");
        members
    }

    /// `name = value`, or a value that gives the name.
    pub(super) fn named_value(&mut self) -> Variable {
        if self.is_name() && matches!(self.peek(1).word, "=" | "As") {
            return self.variable();
        }
        let start = self.at();
        let value = self.expression();
        let name = value.inferred_name().unwrap_or_default();
        let value_span = self.span_from(start);
        Variable { name, is_name_inferred: true, value: Some(value), value_span, ..Variable::default() }
    }

    fn lambda(&mut self) -> Expr {
        let at = self.at();
        let around = (self.is_async, self.is_iterator);
        let (is_async, is_iterator) = (self.eat("Async"), self.eat("Iterator"));
        (self.is_async, self.is_iterator) = (is_async, is_iterator);
        let is_function = self.advance().word == "Function";
        let parameters = self.parameters();
        let returns = if self.eat("As") { Some(self.ty()) } else { None };
        let mut body = Vec::new();
        if self.word() == LINE_END {
            body = self.body();
        } else if is_function {
            body.push(Statement::Return(self.placed_expression()));
        } else {
            self.statement(&mut body);
        }
        (self.is_async, self.is_iterator) = around;
        Expr::Lambda(Lambda { at, is_function, is_async, is_iterator, parameters, returns, body }.into())
    }

    pub(super) fn value_into(&mut self, variable: &mut Variable) {
        let start = self.at();
        variable.value = Some(self.expression());
        variable.value_span = self.span_from(start);
    }
}
