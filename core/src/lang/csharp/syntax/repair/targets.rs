//! Variables that the grammar does not let stand before `=`.

use super::Edits;
use super::tokens::Tokens;

/// `checked(a) = 1`, `__refvalue(r, int) = 1` and `(a = ref b) = 1` assign to variables. The grammar lets anything be
/// assigned through a pointer, so they are spelled `*(checked(a)) = 1`. Our tree leaves that `*` out.
pub fn rare_variable(tokens: &Tokens, open: usize, edits: &mut Edits) {
    let Some(close) = tokens.partner(open) else { return };
    if !is_assignment(tokens, close + 1) {
        return;
    }
    let start = match tokens.before(open) {
        "checked" | "unchecked" | "__refvalue" => open - 1,
        _ if tokens.text(open + 2) == "=" && tokens.text(open + 3) == "ref" && !tokens.follows_operand(open) => open,
        _ => return,
    };
    edits.group(start, close + 1);
    edits.prefix(start, "*");
}

fn is_assignment(tokens: &Tokens, at: usize) -> bool {
    match tokens.text(at) {
        "=" => true,
        "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" => tokens.text(at + 1) == "=",
        mark @ ("<" | ">" | "?") if tokens.text(at + 1) == mark => {
            tokens.text(at + 2) == "=" || tokens.is_pair(at + 2, ">=")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn any_variable_is_assigned() {
        assert_reads("assignment_expression", "«checked(a) = 1»; «__refvalue(r, int) >>= 1»; F(«(a = ref b) += 1»);");
        assert_reads("binary_expression", "x = «checked(a) >= 1»;");
    }
}
