//! The directives that steer warnings: `#pragma warning` and `#nullable`.

use super::lexer::{Code, Kind, line_end};

pub struct WarningPragma {
    pub at: u32,
    pub disables: bool,
    /// Empty for every warning. A bare number is spelled out, as in `CS0618`.
    pub ids: Vec<String>,
}

/// The `#` of each directive, in order, without those in comments, literals and code that `#if` switches off.
pub fn directive_places(code: Code) -> Vec<u32> {
    let mut places = Vec::new();
    let mut lexer = code.lexer();
    while let Some(byte) = lexer.next_structural() {
        if byte == b'#' {
            places.push(lexer.offset());
            lexer.skip_directive();
        } else {
            lexer.seek(lexer.offset() + 1);
        }
    }
    places
}

pub fn warning_pragmas(code: Code) -> Vec<WarningPragma> {
    if !code.text.contains("pragma") {
        return Vec::new();
    }
    let read = |at: u32| parse(at, &code.text[at as usize + 1..line_end(code.text, at as usize)]);
    directive_places(code).into_iter().filter_map(read).collect()
}

/// What a `#nullable` sets from its place on. `Some(None)` restores the project's setting.
pub struct NullableDirective {
    pub at: u32,
    pub annotations: Option<Option<bool>>,
    pub warnings: Option<Option<bool>>,
}

pub fn nullable_directives(code: Code) -> Vec<NullableDirective> {
    let mut directives = Vec::new();
    if !code.text.contains("nullable") {
        return directives;
    }
    for at in directive_places(code) {
        let line = &code.text[at as usize + 1..line_end(code.text, at as usize)];
        let words = Vec::from_iter(Code::plain(line).lexer().map(|token| token.span.of(line)));
        let ["nullable", action, target @ ..] = &words[..] else { continue };
        let setting = if *action == "restore" { None } else { Some(*action == "enable") };
        directives.push(NullableDirective {
            at,
            annotations: (target != ["warnings"]).then_some(setting),
            warnings: (target != ["annotations"]).then_some(setting),
        });
    }
    directives
}

fn parse(at: u32, line: &str) -> Option<WarningPragma> {
    let tokens = Code::plain(line).lexer().filter(|token| matches!(token.kind, Kind::Word | Kind::Number));
    let words: Vec<&str> = tokens.map(|token| token.span.of(line)).collect();
    let ["pragma", "warning", action @ ("disable" | "restore"), ids @ ..] = &words[..] else { return None };
    let spell = |id: &&str| id.parse::<u32>().map_or_else(|_| (*id).to_owned(), |number| format!("CS{number:04}"));
    Some(WarningPragma { at, disables: *action == "disable", ids: ids.iter().map(spell).collect() })
}
