//! Users' text in Markdown, where it has to stay text.

/// A code span. `line` has no line break.
pub fn code_span(line: &str) -> String {
    let backticks = longest_run_of_backticks(line);
    let fence = "`".repeat(backticks + 1);
    let space = if backticks > 0 { " " } else { "" };
    format!("{fence}{space}{line}{space}{fence}")
}

pub fn code_block(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(code).max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

pub fn text(plain: &str) -> String {
    let mut escaped = String::new();
    for letter in plain.chars() {
        if "\\`*_[]<>#|~&".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_in_the_text_becomes_markup() {
        assert_eq!(code_span("a``b"), "``` a``b ```");
        assert_eq!(code_block("cs", "```"), "````cs\n```\n````");
        assert_eq!(text("![a](b) <i>"), r"!\[a\](b) \<i\>");
    }
}
