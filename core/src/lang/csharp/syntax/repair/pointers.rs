//! The two meanings of `*` that are no multiplication.

use super::Edits;
use super::tokens::Tokens;

/// How many tokens the type arguments of a pointer's target may have.
const ARGUMENTS_LENGTH: usize = 128;

/// `Cell<int>* p;` and `for (Cell* p = q; ;)` declare pointers, but the grammar sees comparisons and products. No
/// expression has `?*`, so the type is spelled `Cell<int>?*`, and `type_syntax` drops the `?` again.
pub fn pointer_type(tokens: &Tokens, star: usize, edits: &mut Edits) {
    let Some(last) = star.checked_sub(1) else { return };
    let is_pointer = match tokens.text(last) {
        ">" => follows_generic_type(tokens, star),
        ")" => {
            let is_tuple = tokens.partner(last).is_some_and(|open| tokens.tuple_type_end(open, 0) == Some(star));
            is_tuple && is_in_declaration(tokens, star)
        }
        _ if tokens.is_type_keyword(last) => tokens.rank_end(star + 1).is_some(),
        _ => tokens.is_name(last) && tokens.follows_operand(star) && is_in_declaration(tokens, star),
    };
    if is_pointer {
        edits.prefix(star, "?");
    }
}

/// `a * b = c` and `a * b in c` are no expressions, nor is `a*[]`.
fn is_in_declaration(tokens: &Tokens, star: usize) -> bool {
    let mut at = star;
    while tokens.text(at) == "*" {
        at += 1;
    }
    let is_array = tokens.rank_end(at).is_some() && tokens.touches_next(star - 1);
    is_array || tokens.is_name(at) && matches!(tokens.text(at + 1), "=" | "in")
}

fn follows_generic_type(tokens: &Tokens, star: usize) -> bool {
    let mut angles = 0;
    for at in (star.saturating_sub(ARGUMENTS_LENGTH)..star).rev() {
        match tokens.text(at) {
            ">" => angles += 1,
            "<" if angles > 1 => angles -= 1,
            "<" => {
                // `F(a < b, c > *d)` compares twice.
                let may_compare = tokens.find_outside_brackets(",", at, star).is_some()
                    && matches!(tokens.before(at.wrapping_sub(1)), "(" | ",")
                    && tokens.operand_end(star).is_some()
                    && !is_in_declaration(tokens, star);
                let is_type = tokens.is_name(at.wrapping_sub(1)) && tokens.type_arguments_end(at, 0) == Some(star);
                return is_type && !may_compare && !matches!(tokens.before(at), "managed" | "unmanaged");
            }
            _ => {}
        }
    }
    false
}

/// The grammar lets `*` take little but a variable, so it reads `*p++` as `(*p)++`, and rejects `*++p` and
/// `*(A*)(void*)p`. Any operand may stand in parentheses.
pub fn indirection(tokens: &Tokens, star: usize, edits: &mut Edits) {
    if tokens.follows_operand(star) || tokens.is_type_keyword(star.wrapping_sub(1)) {
        return;
    }
    let Some(end) = tokens.operand_end(star + 1) else { return };
    let has_prefix = matches!(tokens.text(star + 1), "+" | "-" | "await")
        || tokens.text(star + 1) == "(" && tokens.is_cast(star + 1);
    if has_prefix || matches!(tokens.before(end), "+" | "-" | "!") {
        edits.group(star + 1, end);
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn pointers_to_any_type_are_declared() {
        assert_reads("pointer_type", "«Cell<int>*» p; «A<B, C<D>>**» q = («A<B, C<D>>**»)r; «(int, A)*» s = t;");
        assert_reads("pointer_type", "for («A*» p = q; ; ) { } foreach («A.B*» p in q) { } F(out «A<B, C>*» p);");
        assert_reads("pointer_type", "F(a is «byte*»[], a is «A*»[]);");
    }

    #[test]
    fn products_and_comparisons_stay() {
        assert_reads("binary_expression", "F(«a < b», «c > *d», «(a, b) * c», «a * b == c», «(a) * b <= c»);");
    }

    #[test]
    fn indirection_takes_any_operand() {
        assert_reads("postfix_unary_expression", "*«p++» = *«q--»; if (a) *«p++» += 1; x = (int)*«p++»;");
        assert_reads("prefix_unary_expression", "«*++p» <<= 2; x = «*(A*)(void*)p» + «*(int*)(p + 1)»;");
    }
}
