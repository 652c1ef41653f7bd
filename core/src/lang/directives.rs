//! `#if` lines, which several languages write alike. Each language finds them with its own lexer, since only that
//! knows what is a string or a comment.

use crate::base::line_end;

/// False only if the text surely has no `#if`, so that its meaning does not depend on any symbol.
pub fn has_conditionals(text: &str) -> bool {
    memchr::memchr_iter(b'#', text.as_bytes())
        .any(|at| text[at + 1..].trim_start_matches([' ', '\t']).starts_with("if"))
}

/// The keyword of the directive at `hash`, what follows it, and the end of its line.
pub fn directive(text: &str, hash: usize) -> (&str, &str, usize) {
    let end = line_end(text, hash);
    let line = text[hash + 1..end].trim_start();
    let (keyword, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    (keyword, rest, end)
}

/// Switched-off text is not lexed: only a `#` that starts a line counts.
pub fn end_of_branch(text: &str, mut at: usize) -> usize {
    let mut depth = 0usize;
    while let Some(line_break) = text[at..].chars().next() {
        let start = at + line_break.len_utf8();
        let end = line_end(text, start);
        let line = text[start..end].trim_start();
        match line.starts_with('#').then(|| directive(text, end - line.len()).0) {
            Some("if") => depth += 1,
            Some("elif" | "else" | "endif") if depth == 0 => break,
            Some("endif") => depth -= 1,
            _ => {}
        }
        at = end;
    }
    at
}

/// Evaluates what follows `#if`, such as `DEBUG && !(A || B == false)`. It stops at what it cannot read, a comment too.
pub fn condition_holds(condition: &str, is_defined: &dyn Fn(&str) -> bool) -> bool {
    Condition { rest: condition, is_defined }.evaluate()
}

struct Condition<'a> {
    rest: &'a str,
    is_defined: &'a dyn Fn(&str) -> bool,
}

/// One level of parentheses, as far as it has been read.
struct Group {
    /// Whether an alternative before the last `||` holds.
    any: bool,
    /// Whether all that `&&` has joined since then holds.
    all: bool,
    /// The value that the next operand must have for the `==` and `!=` before it to hold. A `!` turns it round.
    wanted: bool,
}

impl Group {
    const START: Group = Group { any: false, all: true, wanted: true };
}

impl Condition<'_> {
    fn eat(&mut self, mark: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(mark) else { return false };
        self.rest = rest;
        true
    }

    /// It keeps its own stack, so that no depth of parentheses is too deep.
    fn evaluate(&mut self) -> bool {
        let mut group = Group::START;
        let mut enclosing = Vec::new();
        loop {
            if self.eat("!") {
                group.wanted = !group.wanted;
            } else if self.eat("(") {
                enclosing.push(std::mem::replace(&mut group, Group::START));
            } else {
                let mut operand = self.symbol();
                while let Some(value) = self.after_operand(&mut group, operand) {
                    let Some(outer) = enclosing.pop() else { return value };
                    self.eat(")");
                    group = outer;
                    operand = value;
                }
            }
        }
    }

    /// Adds an operand to the group, and reads the operator after it. Gives the group's value if none follows.
    fn after_operand(&mut self, group: &mut Group, operand: bool) -> Option<bool> {
        let value = operand == group.wanted;
        if self.eat("==") {
            group.wanted = value;
        } else if self.eat("!=") {
            group.wanted = !value;
        } else if self.eat("&&") {
            *group = Group { any: group.any, all: group.all && value, wanted: true };
        } else if self.eat("||") {
            *group = Group { any: group.any || group.all && value, ..Group::START };
        } else {
            return Some(group.any || group.all && value);
        }
        None
    }

    fn symbol(&mut self) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace();
        let rest = self.rest.trim_start();
        self.rest = rest.trim_start_matches(is_in_word);
        let word = &rest[..rest.len() - self.rest.len()];
        word.eq_ignore_ascii_case("true") || (self.is_defined)(word)
    }
}

#[cfg(test)]
mod tests {
    use super::condition_holds;

    #[test]
    fn conditions_follow_the_precedence_of_their_operators() {
        let holds = |condition| condition_holds(condition, &|name| name == "A" || name == "Größe_1");
        for condition in ["A", "!B", "A || B && B", "!(A && B)", "B == false", "A != B", "Größe_1", "TRUE", "A // && B"]
        {
            assert!(holds(condition), "{condition}");
        }
        for condition in ["", "B", "AB", "(A || B) && B", "A == B", "!!B", "B // || A"] {
            assert!(!holds(condition), "{condition}");
        }
    }
}
