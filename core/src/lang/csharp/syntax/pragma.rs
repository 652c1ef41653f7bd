//! `#pragma warning disable` and `restore`.

use super::lexer::{Code, Kind, line_end};

pub struct WarningPragma {
    pub at: u32,
    pub disables: bool,
    /// Empty for every warning. A bare number is spelled out, as in `CS0618`.
    pub ids: Vec<String>,
}

/// In order, without those in comments, literals and code that `#if` switches off.
pub fn warning_pragmas(code: Code) -> Vec<WarningPragma> {
    let (mut pragmas, mut lexer) = (Vec::new(), code.lexer());
    if !code.text.contains("pragma") {
        return pragmas;
    }
    while let Some(byte) = lexer.next_structural() {
        let at = lexer.offset();
        if byte == b'#' {
            pragmas.extend(parse(at, &code.text[at as usize + 1..line_end(code.text, at as usize)]));
            lexer.skip_directive();
        } else {
            lexer.seek(at + 1);
        }
    }
    pragmas
}

fn parse(at: u32, line: &str) -> Option<WarningPragma> {
    let tokens = Code::plain(line).lexer().filter(|token| matches!(token.kind, Kind::Word | Kind::Number));
    let words: Vec<&str> = tokens.map(|token| token.span.of(line)).collect();
    let ["pragma", "warning", action @ ("disable" | "restore"), ids @ ..] = &words[..] else { return None };
    let spell = |id: &&str| id.parse::<u32>().map_or_else(|_| (*id).to_owned(), |number| format!("CS{number:04}"));
    Some(WarningPragma { at, disables: *action == "disable", ids: ids.iter().map(spell).collect() })
}
