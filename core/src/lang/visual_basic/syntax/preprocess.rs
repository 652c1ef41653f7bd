//! `#If` and `#Const`. Unlike those of C#, the symbols have values, and a condition is a constant expression.

use super::lexer::is_quote;
use super::parser::Parser;
use super::tree::Expr;
use crate::base::words::same_but_for_case;
use crate::base::{Code, Span, line_end};

#[derive(Clone, PartialEq, PartialOrd)]
enum Value {
    /// `True` is -1. `False`, `Nothing` and a symbol that is not defined are 0.
    Number(f64),
    /// In lower case, as the compiler compares it here.
    Text(String),
}

pub struct Preprocessor {
    symbols: Vec<(String, Value)>,
    /// For each open `#If`, whether one of its branches was taken.
    taken: Vec<bool>,
    pub inactive: Vec<Span>,
}

impl Value {
    fn of(holds: bool) -> Value {
        Value::Number(if holds { -1.0 } else { 0.0 })
    }

    fn number(&self) -> f64 {
        if let Value::Number(number) = self { *number } else { 0.0 }
    }
}

/// The keyword of the directive that `line` holds, in lower case and as one word, and what follows it.
fn directive(line: &str) -> Option<(&'static str, &str)> {
    let mut rest = line.trim_start().strip_prefix('#')?;
    let mut eat = |word: &str| {
        let text = rest.trim_start();
        let is_there = text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if is_there {
            rest = &text[word.len()..];
        }
        is_there
    };
    let keyword = if eat("else") {
        if eat("if") { "elseif" } else { "else" }
    } else if eat("end") {
        if eat("if") { "endif" } else { return None }
    } else {
        ["if", "const"].into_iter().find(|word| eat(word))?
    };
    Some((keyword, rest))
}

/// Switched-off text is not lexed: only a `#` that starts a line counts.
fn end_of_branch(text: &str, mut at: usize) -> usize {
    let mut depth = 0usize;
    while let Some(line_break) = text[at..].chars().next() {
        let start = at + line_break.len_utf8();
        let end = line_end(text, start);
        match directive(&text[start..end]).map(|it| it.0) {
            Some("if") => depth += 1,
            Some("elseif" | "else" | "endif") if depth == 0 => break,
            Some("endif") => depth -= 1,
            _ => {}
        }
        at = end;
    }
    at
}

impl Preprocessor {
    /// Each symbol is `NAME` or `NAME=value`.
    pub fn new(symbols: &[String]) -> Preprocessor {
        let mut preprocessor = Preprocessor { symbols: Vec::new(), taken: Vec::new(), inactive: Vec::new() };
        symbols.iter().filter(|it| !it.starts_with('/')).for_each(|symbol| preprocessor.define(symbol));
        preprocessor
    }

    fn define(&mut self, definition: &str) {
        let (name, value) = match definition.split_once('=') {
            Some((name, value)) => (name, self.value_of(value)),
            None => (definition, Value::of(true)),
        };
        self.symbols.push((name.trim().to_owned(), value));
    }

    /// Obeys the directive at `hash`, and returns where code goes on.
    pub fn follow(&mut self, text: &str, hash: usize) -> usize {
        let end = line_end(text, hash);
        let Some((keyword, rest)) = directive(&text[hash..end]) else { return end };
        match keyword {
            "const" => self.define(rest),
            "endif" => _ = self.taken.pop(),
            _ => {
                let was_taken = keyword != "if" && self.taken.pop() == Some(true);
                let is_taken = !was_taken && (keyword == "else" || self.value_of(rest).number() != 0.0);
                self.taken.push(was_taken || is_taken);
                if !is_taken {
                    let resumed = end_of_branch(text, end);
                    self.inactive.push(Span::new(end as u32, resumed as u32));
                    return resumed;
                }
            }
        }
        end
    }

    fn value_of(&self, text: &str) -> Value {
        self.evaluate(text, &Parser::of(Code::plain(text), Span::new(0, text.len() as u32)).expression())
    }

    fn evaluate(&self, text: &str, expression: &Expr) -> Value {
        match expression {
            Expr::Literal(_, span) => match span.of(text) {
                word if word.starts_with(is_quote) => Value::Text(word.trim_matches(is_quote).to_lowercase()),
                word if word.eq_ignore_ascii_case("true") => Value::of(true),
                word => Value::Number(word.parse::<i32>().map_or_else(|_| fraction(word), f64::from)),
            },
            Expr::Name(name) => {
                let symbol = self.symbols.iter().rfind(|it| same_but_for_case(&it.0, &name.name));
                symbol.map_or(Value::of(false), |it| it.1.clone())
            }
            Expr::Parenthesized(inner) | Expr::Cast { operand: inner, .. } => self.evaluate(text, inner),
            Expr::Unary(operator, operand) => {
                let number = self.evaluate(text, operand).number();
                Value::Number(match operator.word {
                    "Not" => !(number as i64) as f64,
                    "-" => -number,
                    _ => number,
                })
            }
            Expr::Binary(first, rest) => rest.iter().fold(self.evaluate(text, first), |left, (operator, right)| {
                apply(operator.word, &left, &self.evaluate(text, right))
            }),
            _ => Value::of(false),
        }
    }
}

/// Of a literal such as `3.5`.
fn fraction(word: &str) -> f64 {
    let Some((whole, part)) = word.split_once('.') else { return 0.0 };
    let scale = part.bytes().fold(1.0, |scale, _| scale * 10.0);
    format!("{whole}{part}").parse::<i32>().map_or(0.0, |digits| f64::from(digits) / scale)
}

fn apply(operator: &str, left: &Value, right: &Value) -> Value {
    let (a, b) = (left.number(), right.number());
    match operator {
        "=" => Value::of(left == right),
        "<>" => Value::of(left != right),
        "<" => Value::of(left < right),
        "<=" => Value::of(left <= right),
        ">" => Value::of(left > right),
        ">=" => Value::of(left >= right),
        "AndAlso" => Value::of(a != 0.0 && b != 0.0),
        "OrElse" => Value::of(a != 0.0 || b != 0.0),
        "And" => Value::Number((a as i64 & b as i64) as f64),
        "Or" => Value::Number((a as i64 | b as i64) as f64),
        "Xor" => Value::Number((a as i64 ^ b as i64) as f64),
        "+" => Value::Number(a + b),
        "-" => Value::Number(a - b),
        "*" => Value::Number(a * b),
        "/" => Value::Number(a / b),
        _ => Value::of(false),
    }
}
