//! Expands `$(Property)` and property functions.

use super::{Evaluated, Stop, functions, properties, string_methods};
use crate::base::{FilePath, limits};
use crate::project::Files;

/// An expression that we do not evaluate stays in the value between these two, which XML cannot hold. It is
/// reported only if it reaches something that matters, so a date in a copyright notice raises no warning.
const UNKNOWN: [char; 2] = ['\u{1}', '\u{2}'];

pub fn unknown_part(value: &str) -> Option<&str> {
    value.split_once(UNKNOWN[0])?.1.split(UNKNOWN[1]).next()
}

/// `value`, marked as depending on an expression that we do not evaluate.
pub fn doubted(value: &str, expression: &str) -> String {
    if unknown_part(value).is_some() {
        return value.to_owned();
    }
    format!("{value}{}{}{}", UNKNOWN[0], escape(expression), UNKNOWN[1])
}

pub fn known_part(value: &str) -> String {
    if !value.contains(UNKNOWN[0]) {
        return value.to_owned();
    }
    value.split(UNKNOWN).step_by(2).collect()
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '%' | '*' | '?' | '@' | '$' | '(' | ')' | ';' | '\'' => escaped.push_str(&format!("%{:02x}", c as u8)),
            _ => escaped.push(c),
        }
    }
    escaped
}

pub fn unescape(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut plain = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
        match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(code) => plain.extend([char::from(code)].into_iter().chain(piece[2..].chars())),
            None => plain.extend(['%'].into_iter().chain(piece.chars())),
        }
    }
    plain
}

/// The result of a function, unescaped.
pub enum Value {
    Text(String),
    List(Vec<String>),
    /// Goes into the project as it is: the result of `Escape` or `Unescape`.
    Raw(String),
    /// A regular expression's match, or one of its groups. The first group is the whole.
    Match(Vec<Group>),
}

#[derive(Clone)]
pub struct Group {
    pub name: Option<String>,
    /// `None` if it took no part in the match.
    pub text: Option<String>,
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::from(if truth { "True" } else { "False" })
    }
}

/// The index of the bracket that closes the one at the start of `text`.
pub fn closing(text: &str) -> Option<usize> {
    top_level(text).find(|&(_, c, depth)| matches!(c, ')' | ']') && depth == 0).map(|(at, ..)| at)
}

/// Characters outside quotes, each with the depth of brackets after it.
fn top_level(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    let mut depth = 0;
    let mut quote = None;
    text.char_indices().filter_map(move |(at, c)| {
        match (quote, c) {
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"' | '`') => quote = Some(c),
            (None, _) => {
                depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
                return Some((at, c, depth));
            }
        }
        None
    })
}

/// Splits at each `separator` that is outside brackets and quotes.
pub fn split_outside(text: &str, separator: char) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, ..) in top_level(text).filter(|&(_, c, depth)| c == separator && depth == 0) {
        pieces.push(&text[start..at]);
        start = at + 1;
    }
    pieces.push(&text[start..]);
    pieces
}

pub fn unquote(text: &str) -> &str {
    let text = text.trim();
    ['\'', '"', '`'].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

fn leading_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')).unwrap_or(text.len()))
}

/// A member's name in lower case, its arguments' values, and the text after it.
type Member<'t> = (String, Vec<String>, &'t str);

/// Evaluates text that stands in `file`.
pub struct Expander<'a, 'f> {
    pub files: &'a mut Files<'f>,
    pub state: &'a mut Evaluated,
    pub file: &'a FilePath,
}

impl Expander<'_, '_> {
    pub fn expand(&mut self, text: &str) -> Result<String, Stop> {
        self.expand_nested(text, 0)
    }

    pub fn fail(&self, reason: String) -> Stop {
        Stop::Failed(if *self.file == self.state.project_file {
            reason
        } else {
            format!("in {}, {reason}", self.file.name())
        })
    }

    fn expand_nested(&mut self, mut text: &str, depth: usize) -> Result<String, Stop> {
        if depth > limits::NESTING {
            return Err(self.fail(format!("property functions nest more than {} deep", limits::NESTING)));
        }
        let mut expanded = String::new();
        while let Some(start) = text.find("$(") {
            let Some(length) = closing(&text[start + 1..]) else { break };
            let expression = text[start + 2..start + 1 + length].trim();
            expanded.push_str(&text[..start]);
            match self.expression(expression, depth)? {
                Some(value) => expanded.push_str(&value),
                None => expanded.push_str(&doubted("", expression)),
            }
            self.check_size(expanded.len())?;
            text = &text[start + 2 + length..];
        }
        expanded.push_str(text);
        self.state.expanded_bytes += expanded.len();
        Ok(expanded)
    }

    pub fn check_size(&self, bytes: usize) -> Result<(), Stop> {
        if bytes > limits::PROPERTY_BYTES {
            return Err(self.fail(format!("a value expands to over {} MiB", limits::PROPERTY_BYTES >> 20)));
        }
        if self.state.expanded_bytes > limits::EXPANSION_BYTES {
            return Err(self.fail(format!("its values expand to over {} MiB in all", limits::EXPANSION_BYTES >> 20)));
        }
        Ok(())
    }

    /// The escaped value of what stands between `$(` and `)`; `None` if we do not evaluate it.
    fn expression(&mut self, expression: &str, depth: usize) -> Result<Option<String>, Stop> {
        let (mut value, mut rest);
        if let Some((class, call)) = expression.strip_prefix('[').and_then(|call| call.split_once("]::")) {
            let Some((member, arguments, after)) = self.member(call, depth)? else { return Ok(None) };
            (value, rest) = (functions::call(self, &class.trim().to_ascii_lowercase(), &member, &arguments)?, after);
        } else {
            let (name, after) = leading_name(expression);
            let this_file = if *self.file == self.state.project_file { &self.state.project } else { self.file };
            let text = properties::reserved(name, &self.state.project, this_file)
                .unwrap_or_else(|| self.state.properties.get(name).to_owned());
            // The registry is part of the environment, which does not flow into evaluation.
            if after.is_empty() || name.eq_ignore_ascii_case("Registry") {
                return Ok(Some(text));
            }
            value = if unknown_part(&text).is_none() { Some(unescape(&text).into()) } else { None };
            rest = after;
        }
        while let (Some(receiver), false) = (&value, rest.trim().is_empty()) {
            rest = rest.trim_start();
            let indexer = if rest.starts_with('[') { Some(rest) } else { None };
            let Some(call) = rest.strip_prefix('.').or(indexer) else { return Ok(None) };
            let Some((member, arguments, after)) = self.member(call, depth)? else { return Ok(None) };
            (value, rest) = (string_methods::call(receiver, &member, &arguments), after);
            if let Some(Value::Text(text)) = &value {
                self.check_size(text.len())?;
            }
        }
        Ok(value.map(|value| match value {
            Value::Text(text) => escape(&text),
            Value::List(texts) => texts.iter().map(|text| escape(text)).collect::<Vec<_>>().join(";"),
            Value::Raw(text) => text,
            Value::Match(groups) => escape(groups.first().and_then(|group| group.text.as_deref()).unwrap_or("")),
        }))
    }

    /// Reads `Name(arguments)`, `Name` or `[index]`.
    fn member<'t>(&mut self, text: &'t str, depth: usize) -> Result<Option<Member<'t>>, Stop> {
        let (name, rest) = leading_name(text.trim_start());
        let mut rest = rest.trim_start();
        let mut arguments = Vec::new();
        if rest.starts_with(if name.is_empty() { '[' } else { '(' }) {
            let Some(end) = closing(rest) else { return Ok(None) };
            for argument in split_outside(&rest[1..end], ',').into_iter().filter(|text| !text.trim().is_empty()) {
                let value = self.expand_nested(unquote(argument), depth + 1)?;
                if unknown_part(&value).is_some() {
                    return Ok(None);
                }
                arguments.push(unescape(&value));
            }
            rest = &rest[end + 1..];
        }
        Ok(Some((name.to_ascii_lowercase(), arguments, rest)))
    }
}
