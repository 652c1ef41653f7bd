//! The errors of preprocessing directives (C# specification 6.5).

use super::super::lexer::Code;
use super::error;
use crate::base::is_line_break;
use crate::lang::directives::directive;
use crate::model::SyntaxError;

pub fn errors(code: Code) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    let first_token = code.lexer().peek().span.start;
    // The `#if` and `#region` that have not ended, each with its place.
    let mut open: Vec<(&str, u32)> = Vec::new();
    for at in super::super::pragma::directive_places(code) {
        let (keyword, rest, _) = directive(code.text, at as usize);
        let before = code.text[..at as usize].rsplit(is_line_break).next().unwrap_or("");
        let innermost = open.last().map(|(keyword, _)| *keyword);
        let words = Vec::from_iter(rest.split("//").next().unwrap_or("").split_whitespace());
        let has_operand = !words.is_empty();
        let lacks_operator = words
            .windows(2)
            .any(|pair| pair[0].ends_with(char::is_alphanumeric) && pair[1].starts_with(char::is_alphanumeric))
            || words.iter().any(|it| it.contains(|c: char| c.is_ascii_punctuation() && !"_()!=&|\\".contains(c)));
        let (id, message) = match keyword {
            _ if !before.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}').is_empty() => {
                ("CS1040", "a directive must start its line".to_owned())
            }
            "if" | "region" => {
                open.push((keyword, at));
                if keyword == "region" || has_operand && !lacks_operator {
                    continue;
                }
                if has_operand {
                    ("CS1025", "this is no condition".to_owned())
                } else {
                    ("CS1517", "#if has no condition".to_owned())
                }
            }
            "else" | "endif" if has_operand => {
                if keyword == "endif" {
                    open.pop();
                }
                ("CS1025", format!("nothing follows #{keyword}"))
            }
            "elif" | "else" if innermost == Some("if") => continue,
            "endif" | "endregion" if innermost == keyword.strip_prefix("end") => {
                open.pop();
                continue;
            }
            "elif" | "else" | "endif" | "endregion" => ("CS1028", format!("this #{keyword} belongs to nothing")),
            "define" | "undef" if at > first_token => ("CS1032", format!("#{keyword} must come before all code")),
            "line" if !words.first().is_some_and(|it| is_line(it)) => {
                ("CS1576", "#line takes a number, default or hidden".to_owned())
            }
            "define" | "undef" if !words.first().is_some_and(|it| is_symbol(it)) => {
                ("CS1001", "a name is missing".to_owned())
            }
            "error" => ("CS1029", format!("#error {}", rest.trim())),
            "nullable"
                if !matches!(
                    rest.split([' ', '\t', '/']).find(|it| !it.is_empty()),
                    Some("enable" | "disable" | "restore")
                ) =>
            {
                ("CS8637", "#nullable takes enable, disable or restore".to_owned())
            }
            "nullable" if !matches!(words.get(1), None | Some(&("warnings" | "annotations"))) => {
                ("CS8668", "warnings or annotations is expected here".to_owned())
            }
            "define" | "undef" | "warning" | "line" | "pragma" | "nullable" => continue,
            // Those of a file-based app.
            "" if rest.starts_with([':', '!']) => continue,
            _ => ("CS1024", format!("#{keyword} is no directive")),
        };
        errors.push(error(at, id, &message));
    }
    if let Some((keyword, _)) = open.last() {
        let id = if *keyword == "if" { "CS1027" } else { "CS1038" };
        errors.push(error(code.text.len() as u32, id, &format!("an #end{keyword} is missing")));
    }
    errors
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
