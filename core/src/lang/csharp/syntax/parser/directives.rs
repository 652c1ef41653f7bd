//! The errors of preprocessing directives (C# specification 6.5).

use super::super::lexer::{Code, Kind};
use super::super::pragma::directive_places;
use super::error;
use crate::base::is_line_break;
use crate::lang::directives::directive;
use crate::model::SyntaxError;

type Fault = (&'static str, String);

pub fn errors(code: Code) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    let first_token = code.lexer().peek().span.start;
    // The `#if` and `#region` that have not ended.
    let mut open: Vec<&str> = Vec::new();
    for at in all_places(code) {
        let (keyword, rest, _) = directive(code.text, at as usize);
        let before = code.text[..at as usize].rsplit(is_line_break).next().unwrap_or("");
        let is_active = code.is_active(at);
        let fault = if !before.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}').is_empty() {
            Some(("CS1040", "a directive must start its line".to_owned()))
        } else if is_active && matches!(keyword, "define" | "undef") && at > first_token {
            Some(("CS1032", format!("#{keyword} must come before all code")))
        } else {
            fault_in_nesting(keyword, &mut open).or_else(|| fault_in_line(keyword, rest, is_active))
        };
        errors.extend(fault.map(|(id, message)| error(at, id, &message)));
    }
    if let Some(keyword) = open.last() {
        let id = if *keyword == "if" { "CS1027" } else { "CS1038" };
        errors.push(error(code.text.len() as u32, id, &format!("an #end{keyword} is missing")));
    }
    errors
}

/// Even in code that `#if` switches off, a `#` that starts a line must start a directive.
fn all_places(code: Code) -> Vec<u32> {
    let mut places = directive_places(code);
    for span in code.inactive {
        let mut end = span.start as usize;
        for line in span.of(code.text).split_inclusive(is_line_break) {
            end += line.len();
            let trimmed = line.trim_start();
            if trimmed.starts_with('#') {
                places.push((end - trimmed.len()) as u32);
            }
        }
    }
    places.sort_unstable();
    places
}

fn fault_in_nesting<'t>(keyword: &'t str, open: &mut Vec<&'t str>) -> Option<Fault> {
    let innermost = open.last().copied();
    match keyword {
        "if" | "region" => open.push(keyword),
        "elif" | "else" if innermost == Some("if") => {}
        "endif" | "endregion" if innermost == keyword.strip_prefix("end") => _ = open.pop(),
        "elif" | "else" | "endif" | "endregion" => {
            return Some(("CS1028", format!("this #{keyword} belongs to nothing")));
        }
        _ => {}
    }
    None
}

fn fault_in_line(keyword: &str, rest: &str, is_active: bool) -> Option<Fault> {
    let operands = rest.split("//").next().unwrap_or("");
    let words = Vec::from_iter(operands.split_whitespace());
    let (id, message) = match (keyword, &words[..]) {
        ("if" | "elif", _) => fault_in_condition(operands)?,
        ("else" | "endif", [_, ..]) => return Some(("CS1025", format!("nothing follows #{keyword}"))),
        ("define" | "undef", [name]) if is_symbol(name) => return None,
        ("define" | "undef", [name, ..]) if is_symbol(name) => ("CS1025", "a symbol is one word"),
        ("define" | "undef", _) => ("CS1001", "a name is missing"),
        ("error" | "line" | "nullable", _) if !is_active => return None,
        ("error", _) => return Some(("CS1029", format!("#error {}", rest.trim()))),
        ("line", ["default" | "hidden", _, ..]) => ("CS1025", "nothing follows default or hidden"),
        ("line", [first, ..]) if is_line(first) => return None,
        ("line", _) => ("CS1576", "#line takes a number, default or hidden"),
        ("nullable", ["enable" | "disable" | "restore"]) => return None,
        ("nullable", ["enable" | "disable" | "restore", "warnings" | "annotations"]) => return None,
        ("nullable", ["enable" | "disable" | "restore", ..]) => ("CS8668", "warnings or annotations is expected here"),
        ("nullable", _) => ("CS8637", "#nullable takes enable, disable or restore"),
        ("else" | "endif" | "region" | "endregion" | "warning" | "pragma", _) => return None,
        // Those of a file-based app, and of a script.
        ("", _) if rest.starts_with([':', '!']) => return None,
        ("r" | "load", _) if !is_active => return None,
        _ => return Some(("CS1024", format!("#{keyword} is no directive"))),
    };
    Some((id, message.to_owned()))
}

/// 6.5.3: operands and binary operators take turns, and parentheses pair up.
fn fault_in_condition(condition: &str) -> Option<(&'static str, &'static str)> {
    let mut lexer = Code::plain(condition).lexer();
    let mut wants_operand = true;
    let mut depth = 0usize;
    loop {
        let token = lexer.bump();
        let rest = &condition[token.span.start as usize..];
        match (wants_operand, token.kind) {
            (true, Kind::Word) => wants_operand = false,
            (true, Kind::Mark(b'!')) => {}
            (true, Kind::Mark(b'(')) => depth += 1,
            (true, _) => return Some(("CS1517", "this is no condition")),
            (false, _) if ["==", "!=", "&&", "||"].iter().any(|operator| rest.starts_with(operator)) => {
                lexer.seek(token.span.start + 2);
                wants_operand = true;
            }
            (false, Kind::Mark(b')')) if depth > 0 => depth -= 1,
            (false, _) if depth > 0 => return Some(("CS1026", "a ) is missing")),
            (false, Kind::End) => return None,
            (false, _) => return Some(("CS1025", "the condition has ended before this")),
        }
    }
}

fn is_symbol(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '\\')) && !matches!(word, "true" | "false")
}

/// What `#line` may start with.
fn is_line(word: &str) -> bool {
    const LAST_LINE: u32 = 16_707_565;
    let is_number = word.parse().is_ok_and(|line: u32| (1..=LAST_LINE).contains(&line));
    is_number || matches!(word, "default" | "hidden") || word.starts_with('(')
}
