//! The `Condition` attribute.

use super::expand::{Expander, closing, known_part, unescape, unknown_part};
use super::{Items, Stop, functions};
use crate::base::{FilePath, limits};
use crate::project::Problem;
use crate::project::framework::Version;
use crate::project::xml::Element;

enum Expression<'t> {
    Any(Vec<Expression<'t>>),
    All(Vec<Expression<'t>>),
    Not(Box<Expression<'t>>),
    Compare(&'t str, &'static str, &'t str),
    Call(&'t str, &'t str),
    Operand(&'t str),
}

struct Parser<'t> {
    rest: &'t str,
}

impl<'t> Parser<'t> {
    fn eat(&mut self, token: &str) -> bool {
        let text = self.rest.trim_start();
        let Some((head, after)) = text.split_at_checked(token.len()) else { return false };
        let runs_on = token.starts_with(char::is_alphabetic) && after.starts_with(char::is_alphanumeric);
        let matches = head.eq_ignore_ascii_case(token) && !runs_on;
        if matches {
            self.rest = after;
        }
        matches
    }

    fn any(&mut self, depth: usize) -> Option<Expression<'t>> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.eat("or") {
            let mut terms = Vec::new();
            while terms.is_empty() || self.eat("and") {
                terms.push(self.term(depth)?);
            }
            alternatives.push(Expression::All(terms));
        }
        Some(Expression::Any(alternatives))
    }

    fn term(&mut self, depth: usize) -> Option<Expression<'t>> {
        if depth > limits::NESTING {
            return None;
        }
        if self.eat("!") {
            return Some(Expression::Not(Box::new(self.term(depth + 1)?)));
        }
        if self.eat("(") {
            let inner = self.any(depth + 1)?;
            return if self.eat(")") { Some(inner) } else { None };
        }
        let left = self.operand()?;
        if self.eat("(") {
            let call = Expression::Call(left, self.operand()?);
            return if self.eat(")") { Some(call) } else { None };
        }
        match ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|operator| self.eat(operator)) {
            Some(operator) => Some(Expression::Compare(left, operator, self.operand()?)),
            None => Some(Expression::Operand(left)),
        }
    }

    /// A quoted string or a bare word. Quotes inside `$(...)` do not end it.
    fn operand(&mut self) -> Option<&'t str> {
        let is_quoted = self.eat("'");
        let text = if is_quoted { self.rest } else { self.rest.trim_start() };
        let mut end = 0;
        while let Some(c) = text[end..].chars().next() {
            if matches!(c, '$' | '@' | '%') && text[end + 1..].starts_with('(') {
                end += closing(&text[end + 1..])? + 2;
            } else if if is_quoted { c != '\'' } else { c.is_alphanumeric() || "_.-+".contains(c) } {
                end += c.len_utf8();
            } else {
                break;
            }
        }
        self.rest = if is_quoted { text[end..].strip_prefix('\'')? } else { &text[end..] };
        if is_quoted || end > 0 { Some(&text[..end]) } else { None }
    }
}

struct Judge<'a, 'e, 'f> {
    expander: &'a mut Expander<'e, 'f>,
    items: Option<&'a Items>,
    /// Where `Exists` starts from.
    folder: FilePath,
    unknown: Option<String>,
}

impl Judge<'_, '_, '_> {
    fn value(&mut self, operand: &str) -> Result<String, Stop> {
        let mut value = self.expander.expand(operand)?;
        if let Some(items) = self.items {
            value = items.expand_lists(&value);
        }
        self.unknown = self.unknown.take().or_else(|| unknown_part(&value).map(unescape));
        Ok(unescape(&known_part(&value)))
    }

    fn holds(&mut self, expression: &Expression) -> Result<bool, Stop> {
        Ok(match expression {
            Expression::Any(parts) | Expression::All(parts) => {
                let decisive = matches!(expression, Expression::Any(_));
                for part in parts {
                    if self.holds(part)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
            Expression::Not(inner) => !self.holds(inner)?,
            Expression::Operand(operand) => truth(&self.value(operand)?) == Some(true),
            Expression::Compare(left, operator, right) => compare(&self.value(left)?, operator, &self.value(right)?),
            Expression::Call(name, argument) => {
                let value = self.value(argument)?;
                match name.eq_ignore_ascii_case("HasTrailingSlash") {
                    true => value.ends_with(['/', '\\']),
                    false => functions::exists(self.expander, &self.folder, &value)?,
                }
            }
        })
    }
}

fn truth(value: &str) -> Option<bool> {
    match &*value.trim().to_ascii_lowercase() {
        "true" | "on" | "yes" | "!false" | "!off" | "!no" => Some(true),
        "false" | "off" | "no" | "!true" | "!on" | "!yes" => Some(false),
        _ => None,
    }
}

fn compare(left: &str, operator: &str, right: &str) -> bool {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let by_number = number(left).zip(number(right)).and_then(|(a, b)| a.partial_cmp(&b));
    let equal = || match (by_number, truth(left).zip(truth(right))) {
        (Some(order), _) => order.is_eq(),
        (_, Some((a, b))) => a == b,
        _ => left.eq_ignore_ascii_case(right),
    };
    let order = by_number.or_else(|| Some(Version::parse(left)?.cmp(&Version::parse(right)?)));
    match operator {
        "==" => equal(),
        "!=" => !equal(),
        "<" => order.is_some_and(|order| order.is_lt()),
        "<=" => order.is_some_and(|order| order.is_le()),
        ">" => order.is_some_and(|order| order.is_gt()),
        _ => order.is_some_and(|order| order.is_ge()),
    }
}

/// True for an element with no condition. One that cannot be read is false, with a warning.
pub fn holds(expander: &mut Expander, element: &Element, items: Option<&Items>) -> Result<bool, Stop> {
    let Some(condition) = element.attribute("Condition").filter(|text| !text.trim().is_empty()) else {
        return Ok(true);
    };
    let mut parser = Parser { rest: condition };
    let (Some(expression), "") = (parser.any(0), parser.rest.trim()) else {
        let shown: String = condition.trim().chars().take(200).collect();
        expander.state.warn(
            expander.file,
            format!("the condition \"{shown}\" cannot be read, and counts as false"),
            Problem::REPAIR,
        );
        return Ok(false);
    };
    let is_from_file = ["Import", "ImportGroup", "PropertyGroup"].iter().any(|name| element.is(name));
    let folder = if is_from_file { expander.file.folder() } else { expander.state.project.folder() };
    let mut judge = Judge { expander, items, folder, unknown: None };
    let result = judge.holds(&expression)?;
    if let Some(unknown) = judge.unknown {
        expander.state.warn(
            expander.file,
            format!("a condition depends on $({unknown}), which is not evaluated"),
            Problem::SET_PROPERTY,
        );
    }
    Ok(result)
}
