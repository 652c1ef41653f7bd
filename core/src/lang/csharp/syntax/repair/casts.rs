//! Parentheses that are no cast.

use super::Edits;
use super::names::is_query_keyword;
use super::tokens::Tokens;

/// `(a) - 1`, `(a[0]) * 2` and `(F<int>) * b` are operations: before a mark that may be a binary operator, only what
/// cannot be an expression is a cast (C# specification 12.9.7). Doubled parentheses cannot be one: `((a)) - 1`.
pub fn parenthesized_operand(tokens: &Tokens, open: usize, edits: &mut Edits) {
    let Some(close) = tokens.partner(open) else { return };
    let may_be_prefix =
        matches!(tokens.text(close + 1), "-" | "+" | "&" | "*" | "^" | "[") || tokens.is_pair(close + 1, "..");
    if !may_be_prefix || tokens.is_pair(close + 1, "->") || tokens.is_pair(close + 1, "&&") {
        return;
    }
    // In `(A)(b) - 1` and `a > (b) - 1` the parentheses may hold arguments, but one in parentheses is still one.
    let holds_arguments = tokens.follows_operand(open) && tokens.before(open) != ")";
    let is_keywords = tokens.opens_header(open) || matches!(tokens.before(open), "typeof" | "sizeof");
    if !holds_arguments && !is_keywords && !tokens.is_cast(open) && looks_like_type(tokens, open + 1, close) {
        edits.group(open, close + 1);
    }
}

/// In `from a in (b) where (c) select a`, the grammar sees a cast of the call `where(c)`.
pub fn parenthesized_clause(tokens: &Tokens, open: usize, edits: &mut Edits) {
    let Some(close) = tokens.partner(open) else { return };
    if !is_query_keyword(tokens.text(close + 1)) || !tokens.starts_operand(close + 2) {
        return;
    }
    let is_source = tokens.before(open) == "in" && matches!(tokens.text(open.wrapping_sub(3)), "from" | "join");
    let is_in_query = is_source || is_query_keyword(tokens.before(open)) && !tokens.follows_dot(open - 1);
    if is_in_query && tokens.is_cast(open) && !tokens.is_sure_cast(open) {
        edits.group(open, close + 1);
    }
}

/// The grammar lets a type have sizes anywhere, so it also takes `a[0]` and `a?[0]` for one.
fn looks_like_type(tokens: &Tokens, start: usize, end: usize) -> bool {
    let Some(ty) = tokens.unsuffixed_type(start, 0) else { return false };
    let mut at = ty.end;
    loop {
        match (tokens.text(at), tokens.partner(at)) {
            ("[", Some(close)) => at = close + 1,
            ("?", _) => at += 1,
            _ => return at == end,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn a_name_in_parentheses_before_a_sign_is_an_operand() {
        assert_reads("binary_expression", "F(«(a) - 1», «(b.c) * d», «(global::e.f) & g», «(G<int>) * h»);");
        assert_reads("binary_expression", "F(«(a[0]) - 1», «(b?[0]) + 1», «(int)(c) - 1», «d > (e) - 1»);");
        assert_reads("element_access_expression", "F(«(a)[0]», «(b)[..2]»);");
        assert_reads("range_expression", "x = «(a)..b»;");
    }

    #[test]
    fn a_name_in_parentheses_before_a_clause_is_an_operand() {
        assert_reads("where_clause", "x = from a in (b) «where (c)» select (T)a; y = (T)where(c);");
    }

    #[test]
    fn a_type_in_parentheses_is_a_cast() {
        assert_reads("cast_expression", "F(«(int)-1», «(A?)-b», «(A*)&c», «(T)d» + sizeof(T) * 2);");
        assert_reads("cast_expression", "F(«(A)[]», «(List<int>)[1]», «(A[])[..b]»);");
    }
}
