//! Contextual keywords that serve as names, and names that the grammar's lexer does not know.

use super::Edits;
use super::tokens::Tokens;

/// In `F(async, await)` and `var or = 1`, the grammar insists on keywords. Any other name takes their place.
pub fn contextual_keyword(tokens: &Tokens, at: usize, edits: &mut Edits) {
    if is_misread_name(tokens, at) {
        edits.replace(at, "name");
    } else if tokens.text(at) == "static" && tokens.before(at) == "async" {
        // In `async static (a) => b`, the grammar takes `static` for the return type.
        edits.replace(at, "");
    }
}

/// An attribute with an unknown target, as in `[delegate: A]`, is only a warning. `type` is a target and also a name,
/// so it serves in `a[index: 1]` too.
pub fn attribute_target(tokens: &Tokens, at: usize, edits: &mut Edits) {
    if tokens.text(at + 1) != ":" || tokens.before(at) != "[" || is_known_target(tokens.text(at)) {
        return;
    }
    // In `new A { [index: 1] = b }`, the grammar would take `type` for a target.
    let is_assigned = tokens.partner(at - 1).is_some_and(|close| tokens.text(close + 1) == "=");
    if !is_assigned {
        edits.replace(at, "type");
    }
}

fn is_known_target(word: &str) -> bool {
    matches!(word, "assembly" | "module" | "field" | "event" | "method" | "param" | "property" | "return" | "typevar")
}

fn is_misread_name(tokens: &Tokens, at: usize) -> bool {
    let next = tokens.text(at + 1);
    match tokens.text(at) {
        "async" | "await" if tokens.follows_dot(at) => true,
        "async" => !is_async_modifier(tokens, at),
        "await" => !tokens.starts_operand(at + 1) || is_stepped(tokens, at),
        "and" | "or" | "not" | "when" => {
            matches!(next, "=" | ";" | "," | ")" | "]" | "in") || next == "." && !tokens.starts_operand(at + 1)
        }
        "with" => matches!(next, "=" | ";" | "," | ")"),
        "union" => tokens.is_name(at + 1) && matches!(tokens.text(at + 2), "=" | ";" | ","),
        "nint" | "nuint" => next == "=",
        "_" => {
            let is_label = next == ":" && matches!(tokens.before(at), "{" | "," | "(");
            is_label || matches!(tokens.before(at), "from" | "let" | "join" | "into")
        }
        word => !word.is_ascii() || word.contains('\\'),
    }
}

/// `await++;`, as against `await ++a`.
fn is_stepped(tokens: &Tokens, at: usize) -> bool {
    (tokens.is_pair(at + 1, "++") || tokens.is_pair(at + 1, "--")) && !tokens.starts_operand(at + 3)
}

fn is_async_modifier(tokens: &Tokens, at: usize) -> bool {
    if tokens.text(at + 1) == "(" {
        // A lambda's parameters, or a method's tuple type.
        return tokens.partner(at + 1).is_none_or(|close| tokens.text(close + 1) == "=>" || tokens.is_word(close + 1));
    }
    if !tokens.is_name(at + 1) {
        return tokens.is_word(at + 1) && tokens.starts_operand(at + 1);
    }
    match tokens.text(at + 2) {
        "=>" => true,
        // `async` is the type of a variable, a property or a method.
        "=" | ";" | "," | ")" | "{" => false,
        "(" => tokens.partner(at + 2).is_none_or(|close| tokens.text(close + 1) == "=>"),
        _ => !continues_expression(tokens.text(at + 1)),
    }
}

fn continues_expression(word: &str) -> bool {
    matches!(word, "with" | "when" | "and" | "or") || is_query_keyword(word)
}

pub fn is_query_keyword(word: &str) -> bool {
    matches!(word, "from" | "let" | "where" | "join" | "on" | "equals" | "into" | "orderby" | "select" | "group" | "by")
}

#[cfg(test)]
mod tests {
    use super::super::assert_reads;

    #[test]
    fn contextual_keywords_serve_as_names() {
        assert_reads("identifier", "G(«async», «async» ? a : b, a.«await», «await» && b); «async»(1); «async» a = b;");
        assert_reads("identifier", "«await» = 1; «await»++; «await» += 1; x = new { «await» };");
        assert_reads("identifier", "List<int> «and» = F(«or», «not»); foreach (var «or» in a) { } x = y is A «with»;");
        assert_reads("identifier", "x = from «_» in a where b is { «_»: 1 } select 1; int «nint» = 1;");
    }

    #[test]
    fn any_word_is_an_attribute_target() {
        assert_reads("attribute", "[delegate: «A»] [return: «B»] int F() => a[index: 1];");
        assert_reads("element_binding_expression", "x = new A { «[index: 1]» = b };");
    }

    #[test]
    fn contextual_keywords_stay_keywords() {
        assert_reads("await_expression", "G(async (a, b) => «await a», async x => «await (x)», [..«await a»]);");
        assert_reads("lambda_expression", "G(«async static (a) => b», «static async (a) => b», «async Task () => b»);");
        assert_reads("when_clause", "x = y switch { A «when .5 < z» => 1 };");
    }
}
