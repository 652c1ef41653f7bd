//! `var (a, b)` within a tuple or a pattern, where the grammar sees a call of `var`.

use super::Edits;
use super::tokens::Tokens;

/// `(A a, var (b, c)) = d` and `() => var (b, c) = d` declare `b` and `c`. The grammar knows this only at the start
/// of a statement or of `foreach`.
pub fn nested_var(tokens: &Tokens, open: usize, edits: &mut Edits) {
    if tokens.before(open) != "var" || !matches!(tokens.before(open - 1), "(" | "," | "=" | "=>") {
        return;
    }
    let is_alone = tokens.before(open - 1) == "(" && tokens.partner(open - 2) == tokens.partner(open).map(|at| at + 1);
    if is_alone || tokens.before(open - 2) == "foreach" || !is_designation_list(tokens, open) {
        return;
    }
    let is_assigned = tokens.partner(open).is_some_and(|close| tokens.text(close + 1) == "=");
    if is_assigned || is_in_assigned_tuple(tokens, open) {
        distribute_var(tokens, open, edits);
    }
}

fn is_in_assigned_tuple(tokens: &Tokens, mut at: usize) -> bool {
    // Nobody writes a longer tuple, and the bound keeps the pass linear.
    for _ in 0..256 {
        let Some(end) = tokens.element_end(at) else { return false };
        at = end + 1;
        if tokens.text(end) == ")" && tokens.text(at) != "," && tokens.text(at) != ")" {
            return matches!(tokens.text(at), "=" | "in");
        }
    }
    false
}

/// Whether the parentheses hold only names and lists of names, at least two in each.
pub fn is_designation_list(tokens: &Tokens, open: usize) -> bool {
    let Some(close) = tokens.partner(open) else { return false };
    (open..close).all(|at| match tokens.text(at) {
        "(" => tokens.text(tokens.partner(at + 1).unwrap_or(at + 1) + 1) == ",",
        ")" | "," => true,
        _ => tokens.is_name(at) && matches!(tokens.text(at + 1), "," | ")"),
    })
}

/// Spells `var (a, (b, c))` as `(var a, (var b, var c))`, which it stands for (C# specification 12.17).
pub fn distribute_var(tokens: &Tokens, open: usize, edits: &mut Edits) {
    let Some(close) = tokens.partner(open) else { return };
    // The tuple takes the place of `var`, so that its node spans the same source.
    edits.replace(open - 1, "(");
    edits.replace(open, "");
    for at in open..close {
        if tokens.is_word(at) {
            edits.prefix(at, "var ");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn var_within_an_assigned_tuple_declares() {
        assert_reads("declaration_expression", "(«A a», var («b», («c», «d»))) = e;");
        assert_reads("tuple_expression", "foreach ((«var (a, b)», int c) in d) { } F(() => «var (a, b)» = c);");
    }

    #[test]
    fn var_elsewhere_is_a_method() {
        assert_reads("invocation_expression", "F(«var(a, b)», c); («var(a, b)») = c;");
    }
}
