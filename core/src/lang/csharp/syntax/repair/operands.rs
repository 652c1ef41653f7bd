//! Operators whose operand the grammar ends in the wrong place. Parentheses say where it ends.

use super::Edits;
use super::scan::DEPTH;
use super::tokens::Tokens;

/// `[..a ?? b]` spreads `a ?? b`. The grammar sees the range `..a`, which binds tighter.
pub fn spreads(tokens: &Tokens, open: usize, edits: &mut Edits) {
    let is_index = tokens.follows_operand(open) || tokens.is_null_conditional_index(open.wrapping_sub(1));
    let follows_cast = tokens.before(open) == ")" && tokens.partner(open - 1).is_some_and(|at| tokens.is_cast(at));
    if is_index && !follows_cast {
        return;
    }
    let mut start = open + 1;
    while let Some(end) = tokens.element_end(start) {
        if tokens.is_pair(start, "..") && start + 2 < end && tokens.operand_end(start + 2) != Some(end) {
            edits.group(start + 2, end);
        }
        if tokens.text(end) != "," {
            return;
        }
        start = end + 1;
    }
}

/// `a || b?[0]` indexes `b`. The grammar gives this `?` the precedence of `?:`, and indexes `a || b`.
pub fn null_conditional_index(tokens: &Tokens, question: usize, edits: &mut Edits) {
    if !tokens.is_null_conditional_index(question) {
        return;
    }
    let Some(start) = receiver_start(tokens, question) else { return };
    let follows_operator = match tokens.before(start) {
        "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "==" | "await" => true,
        "=" => matches!(tokens.before(start - 1), "!" | "<" | ">"),
        "?" => tokens.before(start - 1) == "?",
        ")" => tokens.partner(start - 1).is_some_and(|open| !tokens.opens_header(open)),
        _ => false,
    };
    if follows_operator && let Some(end) = tokens.postfix_end(question) {
        edits.group(start, end);
    }
}

/// Walks back from `end` over a chain such as `a.B(c)[0]`. `None` if it is any other kind of expression.
fn receiver_start(tokens: &Tokens, end: usize) -> Option<usize> {
    let mut at = end;
    for _ in 0..DEPTH {
        at = at.checked_sub(1)?;
        match tokens.text(at) {
            "!" => {}
            ")" | "]" => {
                at = tokens.partner(at)?;
                if tokens.before(at) == ">" {
                    return None;
                }
                if !tokens.follows_operand(at) {
                    return Some(at);
                }
            }
            _ if !tokens.is_word(at) || tokens.is_pair(at.wrapping_sub(2), "->") => return None,
            _ if !tokens.follows_dot(at) => return Some(at),
            _ if tokens.is_pair(at.wrapping_sub(2), "?.") => at -= 2,
            _ => at -= 1,
        }
    }
    None
}

/// In `a ? ..b : c`, the grammar's lexer sees `?.`.
pub fn range_in_branch(tokens: &Tokens, question: usize, edits: &mut Edits) {
    let dots = question + 1;
    if !tokens.is_pair(dots, "..") {
        return;
    }
    let end = if tokens.starts_operand(dots + 2) { tokens.operand_end(dots + 2) } else { Some(dots + 2) };
    if let Some(end) = end {
        edits.group(dots, end);
    }
}

/// In `A when F(out b) => c` and `A when F(b) => c => d`, the grammar takes the arm's arrow for a lambda's.
pub fn guard(tokens: &Tokens, start: usize, arrow: usize, arm_end: usize, edits: &mut Edits) {
    if tokens.find_outside_brackets("=>", arrow + 1, arm_end).is_some() {
        edits.group(arrow + 1, arm_end);
    }
    if tokens.before(arrow) == ")"
        && let Some(open) = tokens.partner(arrow - 1)
        && ["out", "ref", "in"].iter().any(|word| tokens.find_outside_brackets(word, open + 1, arrow).is_some())
    {
        edits.group(start, arrow);
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn a_spread_takes_the_whole_element() {
        assert_reads("conditional_expression", "x = [a, ..«b is C ? F<D, E>() : []», f];");
        assert_reads("binary_expression", "x = (int[])[.. «a ?? b»];");
    }

    #[test]
    fn a_null_conditional_index_binds_tighter_than_operators() {
        assert_reads("conditional_access_expression", "F(a ?? «b?[0]», a == «b.C(d)?[0].E», (int)«a?[0]»);");
        assert_reads("conditional_expression", "x = «a || b ? [0] : [1]»;");
    }

    #[test]
    fn a_branch_may_be_a_range() {
        assert_reads("range_expression", "F(a ? «..b» : «..c», a ? «..» : b);");
    }

    #[test]
    fn a_guard_ends_at_the_first_arrow() {
        assert_reads("when_clause", "x = y switch { A «when F(out b)» => c, B «when F(b)» => c => d };");
    }
}
