//! The program's text, made safe to show in a line of ours.

/// With control characters spelled out, so that a value cannot pose as another line of the answer.
pub fn one_line(text: &str, most_chars: usize) -> String {
    let mut line = String::new();
    for c in text.chars().take(most_chars) {
        if c.is_control() && c != '\t' { line.extend(c.escape_default()) } else { line.push(c) }
    }
    match text.chars().count() {
        count if count > most_chars => format!("{line}... [truncated: showing {most_chars} of {count} chars]"),
        _ => line,
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
