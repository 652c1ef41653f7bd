//! What the program has printed. The oldest lines make room for new ones.

use std::collections::VecDeque;

use super::text::one_line;

const MOST_LINES: usize = 5000;
const MOST_LINE_BYTES: usize = 2000;
pub const CATEGORIES: &[&str] = &["stdout", "stderr", "console"];

struct Line {
    category: &'static str,
    text: String,
    /// Of what did not fit.
    lost_bytes: usize,
    is_ended: bool,
    is_read: bool,
    is_reported: bool,
}

impl Line {
    fn shown(&self) -> String {
        let mark = if self.category == "stdout" { String::new() } else { format!("[{}] ", self.category) };
        let cut = (self.lost_bytes > 0).then(|| format!(" ... [dropped: {} more bytes]", self.lost_bytes));
        format!("{mark}{}{}", one_line(self.text.trim_end(), usize::MAX), cut.unwrap_or_default())
    }
}

#[derive(Default)]
pub struct Output {
    lines: VecDeque<Line>,
    /// Lines that went before anyone had read them.
    dropped: usize,
}

impl Output {
    pub fn push(&mut self, category: &str, text: &str) {
        let category = CATEGORIES.iter().copied().find(|known| *known == category).unwrap_or("console");
        for piece in text.split_inclusive('\n') {
            if !self.lines.back().is_some_and(|last| last.category == category && !last.is_ended && !last.is_read) {
                if self.lines.len() == MOST_LINES {
                    self.dropped += usize::from(self.lines.pop_front().is_some_and(|line| !line.is_read));
                }
                self.lines.push_back(Line {
                    category,
                    text: String::new(),
                    lost_bytes: 0,
                    is_ended: false,
                    is_read: false,
                    is_reported: false,
                });
            }
            let Some(line) = self.lines.back_mut() else { continue };
            let content = piece.trim_end_matches('\n');
            let room = if line.lost_bytes > 0 { 0 } else { MOST_LINE_BYTES - line.text.len() };
            let kept = content.floor_char_boundary(room);
            line.text.push_str(&content[..kept]);
            line.lost_bytes += content.len() - kept;
            (line.is_ended, line.is_reported) = (piece.ends_with('\n'), false);
        }
    }

    /// The oldest unread lines that fit, and notes on the others.
    pub fn read(&mut self, category: Option<&str>, most_lines: usize, most_chars: usize) -> Vec<String> {
        let dropped = std::mem::take(&mut self.dropped);
        let note = format!("... [dropped: {dropped} earlier lines; the buffer holds {MOST_LINES}]");
        let (mut shown, mut chars, mut left) = (Vec::new(), 0, 0);
        let is_wanted = |line: &&mut Line| !line.is_read && category.is_none_or(|wanted| wanted == line.category);
        for line in self.lines.iter_mut().filter(is_wanted) {
            line.is_read = shown.len() < most_lines && chars < most_chars;
            chars += line.text.len();
            if line.is_read { shown.push(line.shown()) } else { left += 1 }
        }
        let rest = (left > 0).then(|| format!("... [{left} more lines; call again]"));
        (dropped > 0).then_some(note).into_iter().chain(shown).chain(rest).collect()
    }

    /// The last lines, read or not, but for those that an earlier stop has shown.
    pub fn recent(&mut self, count: usize) -> Vec<String> {
        let skipped = self.lines.len().saturating_sub(count);
        let report = |line: &mut Line| (!std::mem::replace(&mut line.is_reported, true)).then(|| line.shown());
        self.lines.iter_mut().skip(skipped).filter_map(report).map(|line| one_line(&line, 300)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_joined_and_each_line_is_read_once() {
        let mut output = Output::default();
        [("stdout", "a"), ("stdout", "b\r\nc\n"), ("stderr", "d\n"), ("other", "e")]
            .iter()
            .for_each(|it| output.push(it.0, it.1));
        assert_eq!(output.read(Some("stderr"), 9, 999), ["[stderr] d"]);
        assert_eq!(output.read(None, 1, 999), ["ab", "... [2 more lines; call again]"]);
        assert_eq!(output.read(None, 9, 999), ["c", "[console] e"]);
        assert!(output.read(None, 9, 999).is_empty());
        assert_eq!(output.recent(1), ["[console] e"]);
        assert!(output.recent(1).is_empty());
    }

    #[test]
    fn what_does_not_fit_is_counted() {
        let mut output = Output::default();
        output.push("stdout", &"x\n".repeat(MOST_LINES + 2));
        output.push("stdout", &format!("a{}", "é".repeat(MOST_LINE_BYTES)));
        let lines = output.read(None, usize::MAX, usize::MAX);
        assert_eq!(lines[0], "... [dropped: 3 earlier lines; the buffer holds 5000]");
        assert!(lines[MOST_LINES].ends_with("é ... [dropped: 2002 more bytes]"), "{}", lines[MOST_LINES]);
    }
}
