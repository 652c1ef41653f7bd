//! Respells valid C# that the grammar rejects or misreads. Names are read from the source, so nothing shows.

use std::borrow::Cow;

use super::lexer::{Kind, Token};
use crate::decl::Primitive;

/// How far a repair looks ahead, which keeps the whole pass linear.
const LOOKAHEAD: usize = 256;

/// What to give the parser for each token.
pub fn spellings<'a>(tokens: &[(Token, &'a str)]) -> Vec<Cow<'a, str>> {
    let spellings = tokens.iter().map(|&(_, text)| text.into()).collect();
    let mut repair = Repair { tokens, spellings };
    for (at, (token, text)) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Word if repair.is_misread_identifier(at) => repair.spellings[at] = "name".into(),
            // `async static (a) => b` is misread, and no name depends on `static` where the parser sees it.
            Kind::Word if *text == "static" => repair.spellings[at] = "".into(),
            Kind::Word if *text == "is" => repair.fence_pattern(at),
            Kind::Mark(b'*') => repair.store_through_pointer(at),
            Kind::Mark(b'(') => {
                repair.tuple_array_pattern(at);
                repair.parenthesized_operand(at);
            }
            _ => {}
        }
    }
    repair.spellings
}

struct Repair<'a, 't> {
    tokens: &'t [(Token, &'a str)],
    spellings: Vec<Cow<'a, str>>,
}

impl<'a> Repair<'a, '_> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |(_, text)| text)
    }

    fn before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|(token, _)| token.kind == Kind::Word)
    }

    /// The tokens from `from` on, each with the depth of brackets after it.
    fn depths(&self, from: usize) -> impl Iterator<Item = (usize, i32)> {
        (from..self.tokens.len().min(from + LOOKAHEAD)).scan(0, |depth, at| {
            *depth += i32::from(matches!(self.text(at), "(" | "[")) - i32::from(matches!(self.text(at), ")" | "]"));
            Some((at, *depth))
        })
    }

    fn closer(&self, open: usize) -> Option<usize> {
        self.depths(open).find(|&(_, depth)| depth == 0).map(|(at, _)| at)
    }

    fn is_misread_identifier(&self, at: usize) -> bool {
        let next = self.text(at + 1);
        match self.text(at) {
            "async" | "await" if self.before(at) == "." => true,
            "async" if next == "(" => {
                self.closer(at + 1).is_some_and(|end| self.text(end + 1) != "=>" && !self.is_word(end + 1))
            }
            "async" => !self.is_word(at + 1) || continues_expression(next) && self.text(at + 2) != "=>",
            "await" => matches!(
                next,
                "=" | "==" | ";" | "," | ")" | "]" | "." | "?" | ":" | "=>" | "<" | ">" | "is" | "as" | "in" | ""
            ),
            "and" | "or" | "not" | "when" => matches!(next, "=" | ";" | "," | ")" | "]" | "."),
            "_" => matches!(self.before(at), "from" | "let" | "join" | "into"),
            word => !word.is_ascii() || word.contains('\\'),
        }
    }

    /// `*p++ = 0` becomes `(p++)[0] = 0`, which means the same.
    fn store_through_pointer(&mut self, star: usize) {
        if !matches!(self.before(star), "" | ";" | "{" | "}" | ")" | ":" | "else" | "do" | "=>") {
            return;
        }
        let stops = |&(at, depth): &(usize, i32)| {
            depth < 0 || depth == 0 && matches!(self.text(at), "=" | ";" | "{" | "," | "?" | "!" | "=>")
        };
        let Some((equals, 0)) = self.depths(star + 1).find(stops).filter(|&(at, _)| self.text(at) == "=") else {
            return;
        };
        let mut operator = equals;
        if matches!(self.before(equals), "<" | ">") {
            operator = (star..equals).rfind(|&at| self.text(at) != self.before(equals)).unwrap_or(star) + 1;
            if equals - operator == 1 {
                return;
            }
        } else if matches!(self.before(equals), "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^") {
            let signs = (star..equals).rev().take_while(|&at| self.text(at) == self.before(equals)).count();
            operator -= signs % 2;
        }
        if operator > star + 1 {
            self.spellings[star] = "(".into();
            self.spellings[operator - 1].to_mut().push_str(")[0]");
        }
    }

    /// In `a is not null && b is C or D`, the grammar lets the constant run on past `&&`. So the pattern is fenced in:
    /// `a is {name: not null} && ...`. Lowering sees the `is` behind that name.
    fn fence_pattern(&mut self, is: usize) {
        let (mut braces, mut has_constant) = (0, !self.is_word(is + 1) && self.text(is + 1) != "{");
        let mut end = None;
        for (at, depth) in self.depths(is + 1) {
            braces += i32::from(self.text(at) == "{") - i32::from(self.text(at) == "}");
            match (depth + braces, self.text(at)) {
                (..0, _) | (0, ";" | "," | "?" | ":" | "=>" | "is") => return,
                (0, "not" | "or" | "and" | "null" | "true" | "false") => has_constant = true,
                (0, operator @ ("&" | "|")) if self.text(at + 1) == operator => {
                    end = Some(at).filter(|_| has_constant);
                    break;
                }
                _ => {}
            }
        }
        if let Some(end) = end {
            self.spellings[is].to_mut().push_str(" {name:");
            self.spellings[end].to_mut().insert(0, '}');
        }
    }

    /// `is (int, int)[] a` becomes `is Tuple<int, int>[] a`. Lowering sees the parenthesis behind the name.
    fn tuple_array_pattern(&mut self, open: usize) {
        if !matches!(self.before(open), "is" | "case" | "not" | "and" | "or") {
            return;
        }
        let is_array = |&close: &usize| self.text(close + 1) == "[" && matches!(self.text(close + 2), "]" | ",");
        let Some(close) = self.closer(open).filter(is_array) else { return };
        for at in open + 1..close {
            let follows_type = self.is_word(at - 1) || matches!(self.before(at), ">" | "]" | "?" | ")");
            if self.is_word(at) && follows_type {
                self.spellings[at] = "".into();
            }
        }
        self.spellings[open] = " Tuple<".into();
        self.spellings[close] = ">".into();
    }

    /// `(a) - 1` is a subtraction unless `a` is a keyword (C# specification 12.9.7). Doubling the parentheses says so.
    fn parenthesized_operand(&mut self, open: usize) {
        let mut close = open + 1;
        while self.is_word(close) && self.text(close + 1) == "." && close < open + LOOKAHEAD {
            close += 2;
        }
        let is_name = self.is_word(close) && Primitive::of_keyword(self.text(close)).is_none();
        close += 1;
        let is_operand = matches!(self.text(close + 1), "-" | "+" | "&" | "*" | "^")
            || self.text(close + 1) == "[" && !matches!(self.text(close + 2), "]" | ".");
        if is_name
            && self.text(close) == ")"
            && is_operand
            && !matches!(self.before(open), "typeof" | "sizeof" | "default" | "nameof")
        {
            self.spellings[open].to_mut().push('(');
            self.spellings[close].to_mut().insert(0, ')');
        }
    }
}

fn continues_expression(word: &str) -> bool {
    matches!(
        word,
        "is" | "as"
            | "in"
            | "switch"
            | "with"
            | "when"
            | "and"
            | "or"
            | "select"
            | "where"
            | "orderby"
            | "group"
            | "by"
            | "into"
            | "equals"
    )
}

#[cfg(test)]
mod tests {
    use super::super::excerpt::Excerpt;
    use super::super::lexer::Code;
    use crate::base::Span;

    fn tree_of(statement: &str) -> String {
        let excerpt =
            Excerpt::new(Code::plain(statement), "class C{void M(){", Span::new(0, statement.len() as u32), "}}");
        let tree = excerpt.parse().unwrap();
        assert!(!tree.root_node().has_error(), "{statement} gives {}", tree.root_node().to_sexp());
        tree.root_node().to_sexp()
    }

    #[test]
    fn contextual_keywords_parse_as_identifiers() {
        for statement in [
            "G(async);",
            "var x = async ? a : b;",
            "async(1);",
            "await = 1;",
            "List<int> and = F(or, not);",
            "var q = from _ in xs select 1;",
        ] {
            assert!(!tree_of(statement).contains("await_expression"), "{statement}");
        }
    }

    #[test]
    fn contextual_keywords_stay_keywords() {
        assert!(tree_of("G(async (a, b) => await a);").contains("await_expression"));
        assert!(tree_of("G(async x => await (x));").contains("lambda_expression (modifier)"));
    }

    #[test]
    fn stores_through_pointers_parse() {
        for statement in ["*p++ = 0;", "*p++ += 1;", "*(int*)(p + 1) = 0;", "if (a) *--p <<= 2;"] {
            assert!(
                tree_of(statement).contains("assignment_expression left: (element_access_expression"),
                "{statement}"
            );
        }
        assert!(tree_of("x = (a) * b <= c;").contains("binary_expression left: (binary_expression"));
    }

    #[test]
    fn an_array_of_tuples_is_a_type_pattern() {
        assert!(tree_of("if (o is (int, int y)[] a) { }").contains("declaration_pattern type: (array_type"));
    }

    #[test]
    fn a_constant_pattern_ends_before_a_logical_operator() {
        assert!(
            tree_of("x = a is not null && k is A.F or A.P;")
                .contains("right: (binary_expression left: (is_pattern_expression")
        );
    }

    #[test]
    fn only_a_keyword_before_a_sign_is_a_cast() {
        assert!(!tree_of("x = (a) - 1 + (b.c) * d;").contains("cast_expression"));
        assert!(tree_of("x = (int) - 1;").contains("cast_expression"));
        assert!(tree_of("x = (T)y + sizeof(T) * 2;").contains("cast_expression"));
    }
}
