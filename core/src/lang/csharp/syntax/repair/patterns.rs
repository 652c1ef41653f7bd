//! Patterns. The grammar prefers to see an expression wherever one fits, so this walks each pattern by the
//! language's rules (C# specification 11.2), and marks what is not a constant.

use super::names::is_query_keyword;
use super::scan::DEPTH;
use super::tokens::Tokens;
use super::{Edits, deconstruction, operands};

/// Gives the opening brackets that belong to patterns. A pattern that cannot be followed to its end is left as it is.
pub fn repair_all(tokens: &Tokens, edits: &mut Edits) -> Vec<usize> {
    let mut walker = Walker { tokens, edits, brackets: Vec::new() };
    // From right to left, since a pattern may end with the same token as the arm that holds it.
    for at in (0..tokens.len()).rev() {
        match tokens.text(at) {
            "is" => walker.attempt(|walker| walker.after_is(at)),
            "case" if tokens.before(at) != "goto" => walker.attempt(|walker| walker.after_case(at)),
            "switch" if tokens.text(at + 1) == "{" => walker.arms(at + 2),
            _ => {}
        }
    }
    walker.brackets
}

struct Walker<'w> {
    tokens: &'w Tokens<'w>,
    edits: &'w mut Edits,
    brackets: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Context {
    depth: usize,
    /// Right after `is`, an operator such as `|` applies to the whole test. Elsewhere it is part of a constant.
    is_after_is: bool,
}

impl Context {
    const OUTERMOST: Context = Context { depth: 0, is_after_is: false };

    fn within_brackets(self) -> Context {
        Context { depth: self.depth + 1, is_after_is: false }
    }
}

/// Each method that walks a part of a pattern gives the index after it.
impl Walker<'_> {
    fn attempt(&mut self, repair: impl FnOnce(&mut Self) -> Option<()>) {
        let edit_count = self.edits.0.len();
        let bracket_count = self.brackets.len();
        if repair(self).is_none() {
            self.edits.0.truncate(edit_count);
            self.brackets.truncate(bracket_count);
        }
    }

    /// In `a is B or C.D ? e : f` and `a is not null && b`, the grammar lets the pattern run on. So it is fenced in:
    /// `a is {name: not null} && b`. Lowering knows the fence by the `is` that it stands on.
    fn after_is(&mut self, is: usize) -> Option<()> {
        let tokens = self.tokens;
        let start = is + 1;
        let end = self.pattern(start, Context { depth: 0, is_after_is: true })?;
        let is_plain_type = self.type_end(start).is_some_and(|type_end| self.designation_end(type_end) == end)
            && !matches!(tokens.text(start), "not" | "(");
        let is_before_operator = matches!(tokens.text(end), "&" | "|" | "^" | "?" | "==" | "!");
        if is_before_operator && !is_plain_type {
            self.edits.suffix(is, " {name:");
            self.edits.suffix(end - 1, "}");
        }
        Some(())
    }

    fn after_case(&mut self, case: usize) -> Option<()> {
        let end = self.pattern(case + 1, Context::OUTERMOST)?;
        if matches!(self.tokens.text(end), ":" | "when") { Some(()) } else { None }
    }

    fn arms(&mut self, mut start: usize) {
        while let Some(end) = self.tokens.element_end(start) {
            self.attempt(|walker| walker.arm(start, end));
            if self.tokens.text(end) != "," {
                return;
            }
            start = end + 1;
        }
    }

    fn arm(&mut self, start: usize, arm_end: usize) -> Option<()> {
        let end = self.pattern(start, Context::OUTERMOST)?;
        let arrow = self.tokens.find_outside_brackets("=>", end, arm_end)?;
        if self.tokens.text(end) == "when" {
            operands::guard(self.tokens, end + 1, arrow, arm_end, self.edits);
        } else if arrow != end {
            return None;
        }
        Some(())
    }

    /// The grammar reads `not A and B` as `not (A and B)`. So it becomes `(not A) and B`.
    fn pattern(&mut self, mut start: usize, context: Context) -> Option<usize> {
        if context.depth > DEPTH {
            return None;
        }
        loop {
            let mut operand = start;
            while self.tokens.text(operand) == "not" && self.starts_pattern(operand + 1) {
                operand += 1;
            }
            let end = self.primary(operand, context)?;
            if !self.is_combinator(end) {
                return Some(end);
            }
            if operand > start {
                self.edits.group(start, end);
            }
            start = end + 1;
        }
    }

    fn starts_pattern(&self, at: usize) -> bool {
        self.tokens.starts_operand(at) || matches!(self.tokens.text(at), "{" | "<" | ">")
    }

    fn is_combinator(&self, at: usize) -> bool {
        matches!(self.tokens.text(at), "and" | "or") && self.starts_pattern(at + 1)
    }

    fn primary(&mut self, start: usize, context: Context) -> Option<usize> {
        let tokens = self.tokens;
        match tokens.text(start) {
            "<" | ">" if tokens.text(start + 1) == "=" => self.constant_end(start + 2, context),
            "<" | ">" => self.constant_end(start + 1, context),
            "[" | "{" => {
                let end = self.subpatterns(start, context)?;
                Some(self.designation_end(end))
            }
            "(" => self.parenthesized(start, context),
            "var" if tokens.text(start + 1) == "(" => self.var_list(start + 1),
            "nameof" if tokens.text(start + 1) == "(" => {
                // Otherwise it could be a type with a positional pattern.
                self.edits.prefix(start, "checked(");
                self.edits.suffix(tokens.operand_end(start)? - 1, ")");
                self.constant_end(start, context)
            }
            _ if tokens.is_interpolation(start) => self.constant_end(start, context),
            _ => match self.type_end(start) {
                Some(end) if tokens.text(end) == "(" => self.positional(end, context),
                Some(end) if tokens.text(end) == "{" => self.primary(end, context),
                Some(end) if tokens.text(end) != "." && self.operator_end(end, context).is_none() => {
                    Some(self.designation_end(end))
                }
                _ => self.constant_end(start, context),
            },
        }
    }

    /// A pattern's type does not end with `?` or `*`: those are operators.
    fn type_end(&self, start: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut end = tokens.scan_type(start)?.end;
        // `a is B ? [] : c`
        if tokens.text(end) == ":" && tokens.before(end) == "]" && tokens.text(end.wrapping_sub(3)) == "?" {
            end -= 2;
        }
        while matches!(tokens.before(end), "?" | "*") {
            end -= 1;
        }
        Some(end)
    }

    fn designation_end(&self, at: usize) -> usize {
        let word = self.tokens.text(at);
        let is_keyword = (word == "when" || is_query_keyword(word)) && self.tokens.starts_operand(at + 1);
        if self.tokens.is_name(at) && !is_keyword && !self.is_combinator(at) { at + 1 } else { at }
    }

    fn constant_end(&self, mut at: usize, context: Context) -> Option<usize> {
        loop {
            let end = self.tokens.operand_end(at)?;
            let Some(next) = self.operator_end(end, context) else { return Some(end) };
            at = next;
        }
    }

    /// The index after a binary operator that continues a constant.
    fn operator_end(&self, at: usize, context: Context) -> Option<usize> {
        let tokens = self.tokens;
        match tokens.text(at) {
            "+" | "-" | "*" | "/" | "%" => Some(at + 1),
            "|" | "&" | "^" if !context.is_after_is => Some(at + 1),
            ">" if tokens.is_pair(at, ">>") && tokens.is_pair(at + 1, ">>") => Some(at + 3),
            "<" | ">" if tokens.is_pair(at, "<<") || tokens.is_pair(at, ">>") => Some(at + 2),
            _ => None,
        }
    }

    /// The contents of `(...)`, `[...]` or `{...}`.
    fn subpatterns(&mut self, open: usize, context: Context) -> Option<usize> {
        let tokens = self.tokens;
        let close = tokens.partner(open)?;
        self.brackets.push(open);
        let mut at = open + 1;
        while at < close {
            if tokens.is_pair(at, "..") {
                at += 2;
            } else if let Some(colon) = self.label_colon(at) {
                at = colon + 1;
            }
            if at < close && tokens.text(at) != "," {
                at = self.pattern(at, context.within_brackets())?;
            }
            if at != close && tokens.text(at) != "," {
                return None;
            }
            at += 1;
        }
        Some(close + 1)
    }

    /// The colon of `A.B: pattern`.
    fn label_colon(&self, mut at: usize) -> Option<usize> {
        while self.tokens.is_name(at) {
            match self.tokens.text(at + 1) {
                ":" => return Some(at + 1),
                "." => at += 2,
                _ => break,
            }
        }
        None
    }

    /// The grammar reads `(1, _)` as a tuple and `Point(1, _)` as a call. An empty property pattern after them means
    /// nothing, and no expression has one: `Point(1, _){}`.
    fn positional(&mut self, open: usize, context: Context) -> Option<usize> {
        let mut end = self.subpatterns(open, context)?;
        if self.tokens.text(end) == "{" {
            end = self.subpatterns(end, context)?;
        } else {
            self.edits.suffix(end - 1, "{}");
        }
        Some(self.designation_end(end))
    }

    /// `var (a, b)` becomes the positional pattern `(var a, var b){}`.
    fn var_list(&mut self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        let close = tokens.partner(open)?;
        if deconstruction::is_designation_list(tokens, open) {
            deconstruction::distribute_var(tokens, open, self.edits);
        }
        for at in open..=close {
            match tokens.text(at) {
                "(" => self.brackets.push(at),
                ")" => self.edits.suffix(at, "{}"),
                _ => {}
            }
        }
        Some(close + 1)
    }

    fn parenthesized(&mut self, open: usize, context: Context) -> Option<usize> {
        let tokens = self.tokens;
        let close = tokens.partner(open)?;
        if tokens.rank_end(close + 1).is_some() && tokens.tuple_type_end(open, 0).is_some() {
            return self.tuple_array(open, close, context);
        }
        let is_single = tokens.element_end(open + 1)? == close && close > open + 1;
        if !is_single || self.label_colon(open + 1).is_some() {
            return self.positional(open, context);
        }
        let is_cast =
            tokens.is_cast(open) && (!tokens.is_name(close + 1) || self.designation_end(close + 1) > close + 1);
        if is_cast && tokens.starts_operand(close + 1) || self.operator_end(close + 1, context).is_some() {
            return self.constant_end(open, context);
        }
        let end = self.subpatterns(open, context)?;
        // `(A) or (B)` would be a cast of the call `or(B)`.
        if tokens.is_cast(open) && self.designation_end(end) == end {
            self.edits.group(open, end);
        }
        Some(self.designation_end(end))
    }

    /// The grammar takes the start of `(int, int y)[] a` for a positional pattern. So it is spelled
    /// `Tuple<int, int>[] a`, and `type_syntax` knows it by the parenthesis that the name stands on.
    fn tuple_array(&mut self, open: usize, close: usize, context: Context) -> Option<usize> {
        let tokens = self.tokens;
        let mut at = open;
        while at < close {
            at = tokens.scan_type(at + 1)?.end;
            if tokens.is_name(at) {
                self.edits.replace(at, "");
                at += 1;
            }
        }
        self.edits.replace(open, " Tuple<");
        self.edits.replace(close, ">");
        self.brackets.push(open);
        let end = self.type_end(open)?;
        if tokens.text(end) == "{" { self.primary(end, context) } else { Some(self.designation_end(end)) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn a_pattern_ends_before_an_operator() {
        assert_reads("is_pattern_expression", "x = «a is not null» && «k is A.F or A.P»;");
        assert_reads("is_pattern_expression", "F(«a is B or C.D» ? e : f, «a is [..[1]]» == b, «a is 1 + 2» & b);");
    }

    #[test]
    fn not_binds_tighter_than_and() {
        assert_reads("negated_pattern", "x = a is «not null» and «not B { C: 1 }» or «not D»;");
        assert_reads("negated_pattern", "x = a switch { («not null», «not B») => 1 };");
    }

    #[test]
    fn positional_patterns_are_no_tuples_or_calls() {
        assert_reads("recursive_pattern", "F(a is «(1, B)», a is «P()», a is [«P(_)»], a is { B: «P(1) c» });");
        assert_reads("recursive_pattern", "switch (a) { case («(1, 2)», «P<int>(b: 1)»): break; }");
        assert_reads("invocation_expression", "x = a is «nameof(B)» or (int)C.D or (E) or «$\"{F}\"»;");
    }

    #[test]
    fn parentheses_before_a_combinator_are_no_cast() {
        assert_reads("or_pattern", "x = a is «(B) or (C)»;");
    }

    #[test]
    fn var_with_a_list_is_positional() {
        assert_reads("recursive_pattern", "F(a is «var (b, c)» && b > c, a is var (b, «(_, c)»), a is «var (b)»);");
    }

    #[test]
    fn an_array_of_tuples_is_a_type() {
        assert_reads("array_type", "F(a is «(int, int y)[]» b, a switch { «(A, (B b, C) c)[]» => 1 });");
    }

    #[test]
    fn a_nameof_is_never_a_positional_pattern() {
        assert_reads("checked_expression", "switch (s) { case «nameof(A.B)»: a = b; break; }");
    }
}
