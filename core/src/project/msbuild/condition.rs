//! The `Condition` attribute.

use super::expand::{Expander, closing, known_part, unescape, unknown_part};
use super::{Items, Stop, file_functions};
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
            value = items.expand_lists(self.expander, &value)?;
        }
        self.unknown = self.unknown.take().or_else(|| unknown_part(&value).map(unescape));
        Ok(unescape(&known_part(&value)))
    }

    fn holds(&mut self, expression: &Expression) -> Result<bool, Stop> {
        Ok(match expression {
            Expression::Any(parts) | Expression::All(parts) => {
                let decisive = matches!(expression, Expression::Any(_));
                let outer_doubt = self.unknown.take();
                let mut doubt = None;
                for part in parts {
                    let holds = self.holds(part)?;
                    let own_doubt = self.unknown.take();
                    // A part that decides the whole makes the doubts about the others harmless.
                    if holds == decisive {
                        self.unknown = outer_doubt.or(own_doubt);
                        return Ok(decisive);
                    }
                    doubt = doubt.or(own_doubt);
                }
                self.unknown = outer_doubt.or(doubt);
                !decisive
            }
            Expression::Not(inner) => !self.holds(inner)?,
            Expression::Operand(operand) => truth(&self.value(operand)?) == Some(true),
            Expression::Compare(left, operator, right) => compare(&self.value(left)?, operator, &self.value(right)?),
            Expression::Call(name, argument) => {
                let value = self.value(argument)?;
                match name.eq_ignore_ascii_case("HasTrailingSlash") {
                    true => value.ends_with(['/', '\\']),
                    false => file_functions::exists(self.expander, &self.folder, &value)?,
                }
            }
        })
    }
}

pub fn truth(value: &str) -> Option<bool> {
    match &*value.trim().to_ascii_lowercase() {
        "true" | "on" | "yes" | "!false" | "!off" | "!no" => Some(true),
        "false" | "off" | "no" | "!true" | "!on" | "!yes" => Some(false),
        _ => None,
    }
}

fn compare(left: &str, operator: &str, right: &str) -> bool {
    let number = |text: &str| match text.trim().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        // Rust would also read `1e3` and `inf`.
        None if text.contains(char::is_alphabetic) => None,
        None => text.trim().parse::<f64>().ok(),
    };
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

pub struct Verdict {
    /// With whatever is not evaluated taken as empty.
    pub holds: bool,
    /// An expression on which that rests, and which we do not evaluate.
    pub unknown: Option<String>,
}

/// True for an element with no condition. One that cannot be read is false, with a warning.
pub fn judge(expander: &mut Expander, element: &Element, items: Option<&Items>) -> Result<Verdict, Stop> {
    let Some(condition) = element.attribute("Condition").filter(|text| !text.trim().is_empty()) else {
        return Ok(Verdict { holds: true, unknown: None });
    };
    let mut parser = Parser { rest: condition };
    let (Some(expression), "") = (parser.any(0), parser.rest.trim()) else {
        let shown: String = condition.trim().chars().take(200).collect();
        expander.state.warn(
            expander.file,
            format!("the condition \"{shown}\" cannot be read, and counts as false"),
            Problem::REPAIR,
        );
        return Ok(Verdict { holds: false, unknown: None });
    };
    let is_from_file = ["Import", "ImportGroup", "PropertyGroup"].iter().any(|name| element.is(name));
    // Our stand-ins lie in no real folder.
    let folder = if is_from_file && !super::toolset::holds(expander.file) {
        expander.file.folder()
    } else {
        expander.state.project.folder()
    };
    let mut judge = Judge { expander, items, folder, unknown: None };
    let holds = judge.holds(&expression)?;
    Ok(Verdict { holds, unknown: judge.unknown })
}

/// Like [`judge`], with a warning if the answer is in doubt.
pub fn holds(expander: &mut Expander, element: &Element, items: Option<&Items>) -> Result<bool, Stop> {
    let verdict = judge(expander, element, items)?;
    if let Some(unknown) = verdict.unknown {
        expander.state.warn(
            expander.file,
            format!("a condition depends on $({unknown}), which is not evaluated"),
            Problem::SET_PROPERTY,
        );
    }
    Ok(verdict.holds)
}
