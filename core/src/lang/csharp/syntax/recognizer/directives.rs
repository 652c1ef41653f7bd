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
            .any(|pair| pair[0].ends_with(char::is_alphanumeric) && pair[1].starts_with(char::is_alphanumeric));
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
                    ("CS1025", "an operator is missing in this condition".to_owned())
                } else {
                    ("CS1517", "#if has no condition".to_owned())
                }
            }
            "elif" | "else" if innermost == Some("if") => continue,
            "endif" | "endregion" if innermost == keyword.strip_prefix("end") => {
                open.pop();
                continue;
            }
            "elif" | "else" | "endif" | "endregion" => ("CS1028", format!("this #{keyword} belongs to nothing")),
            "define" | "undef" if at > first_token => ("CS1032", format!("#{keyword} must come before all code")),
            "define" | "undef" if !has_operand => ("CS1001", "a name is missing".to_owned()),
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
