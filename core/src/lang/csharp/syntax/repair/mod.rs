//! Respells valid C# that tree-sitter's grammar rejects or misreads.
//!
//! The grammar settles an ambiguity by weighing whole trees, where the language settles it by the tokens that follow.
//! So each repair applies the language's rule to the tokens, and adds just enough marks to leave the parser one
//! reading. Names and positions are read from the source, so no answer shows a respelling.
//!
//! `tests/roslyn/grammar` finds the code that needs a repair. Each repair has its example and its test beside it.

mod casts;
mod deconstruction;
mod names;
mod operands;
mod patterns;
mod pointers;
mod scan;
mod targets;
mod tokens;

use std::borrow::Cow;

use self::tokens::Tokens;
use super::lexer::{Kind, Token};

/// What to give the parser for each token.
pub fn spellings<'a>(pieces: &[(Token, &'a str)]) -> Vec<Cow<'a, str>> {
    let tokens = Tokens::new(pieces);
    let mut edits = Edits::default();
    // Patterns come first: brackets mean other things in them, and an expression's closing marks go outside theirs.
    let mut pattern_brackets = patterns::repair_all(&tokens, &mut edits);
    pattern_brackets.sort_unstable();
    for (at, (token, _)) in pieces.iter().enumerate() {
        match token.kind {
            Kind::Word => {
                names::contextual_keyword(&tokens, at, &mut edits);
                names::attribute_target(&tokens, at, &mut edits);
            }
            Kind::Mark(b'(' | b'[') if pattern_brackets.binary_search(&at).is_ok() => {}
            Kind::Mark(b'(') => {
                casts::parenthesized_operand(&tokens, at, &mut edits);
                casts::parenthesized_clause(&tokens, at, &mut edits);
                deconstruction::nested_var(&tokens, at, &mut edits);
                targets::rare_variable(&tokens, at, &mut edits);
            }
            Kind::Mark(b'[') => operands::spreads(&tokens, at, &mut edits),
            Kind::Mark(b'?') => {
                operands::null_conditional_index(&tokens, at, &mut edits);
                operands::range_in_branch(&tokens, at, &mut edits);
            }
            Kind::Mark(b'*') => {
                pointers::pointer_type(&tokens, at, &mut edits);
                pointers::indirection(&tokens, at, &mut edits);
            }
            _ => {}
        }
    }
    edits.apply(pieces)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Placement {
    Instead,
    Before,
    After,
}

struct Edit {
    token: usize,
    placement: Placement,
    text: &'static str,
}

/// Marks that are added later go further from their token, so an inner construct is repaired before an outer one.
#[derive(Default)]
struct Edits(Vec<Edit>);

impl Edits {
    fn replace(&mut self, token: usize, text: &'static str) {
        self.0.push(Edit { token, placement: Placement::Instead, text });
    }

    fn prefix(&mut self, token: usize, text: &'static str) {
        self.0.push(Edit { token, placement: Placement::Before, text });
    }

    fn suffix(&mut self, token: usize, text: &'static str) {
        self.0.push(Edit { token, placement: Placement::After, text });
    }

    /// Puts parentheses around the tokens from `start` up to `end`.
    fn group(&mut self, start: usize, end: usize) {
        self.prefix(start, "(");
        self.suffix(end - 1, ")");
    }

    fn apply<'a>(mut self, pieces: &[(Token, &'a str)]) -> Vec<Cow<'a, str>> {
        let mut spellings: Vec<Cow<str>> = pieces.iter().map(|&(_, text)| text.into()).collect();
        self.0.sort_by_key(|edit| edit.placement);
        for edit in self.0 {
            let spelling = &mut spellings[edit.token];
            match edit.placement {
                Placement::Instead => *spelling = edit.text.into(),
                Placement::Before => spelling.to_mut().insert_str(0, edit.text),
                Placement::After => spelling.to_mut().push_str(edit.text),
            }
        }
        spellings
    }
}

/// Asserts that a statement parses, and that each text between `«` and `»` is a node of this kind.
#[cfg(test)]
#[track_caller]
fn assert_reads(kind: &str, marked: &str) {
    use super::excerpt::Excerpt;
    use crate::base::Span;

    let mut statement = String::new();
    let mut expected = Vec::new();
    for (index, piece) in marked.split(['«', '»']).enumerate() {
        let start = statement.len() as u32;
        statement.push_str(piece);
        if index % 2 == 1 {
            expected.push(Span::new(start, statement.len() as u32));
        }
    }
    assert!(!expected.is_empty(), "{marked} marks nothing");
    let whole = Span::new(0, statement.len() as u32);
    let excerpt = Excerpt::new(super::Code::plain(&statement), "class C{void M(){", whole, "}}");
    let tree = excerpt.parse().unwrap();
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        waiting.extend(node.children(&mut node.walk()));
        if node.kind() == kind {
            expected.retain(|&span| span != excerpt.span(node));
        }
    }
    let is_right = expected.is_empty() && !tree.root_node().has_error();
    assert!(is_right, "no {kind} in {marked}, which gives {}", tree.root_node().to_sexp());
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use crate::lang::csharp::syntax::{Code, tokens_in};

    const PIECES: &[&str] = &[
        "(", ")", "[", "]", "{", "}", "<", ">", ",", ":", ";", "?", "*", ".", "..", "=", "=>", "-", "!", "++", "a",
        "1", "int", "var", "is", "case", "switch", "not", "and", "when", "out", "new", "async", "await", "delegate",
    ];

    fn spell(text: &str) -> String {
        let tokens = tokens_in(Code::plain(text), crate::base::Span::new(0, text.len() as u32));
        super::spellings(&tokens).concat()
    }

    fn excess(text: &str, opener: char, closer: char) -> isize {
        text.matches(opener).count() as isize - text.matches(closer).count() as isize
    }

    proptest! {
        #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn repairs_close_what_they_open(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14)) {
            let text = pieces.join(" ");
            let spelled = spell(&text);
            prop_assert_eq!(excess(&text, '(', ')'), excess(&spelled, '(', ')'));
            prop_assert_eq!(excess(&text, '{', '}'), excess(&spelled, '{', '}'));
        }
    }

    #[test]
    fn deep_nesting_does_not_exhaust_the_stack() {
        for (opener, closer) in
            [("(", ")"), ("[", "]"), ("not ", ""), ("A<", ">"), ("{A:", "}"), ("*", ""), ("(int)", "")]
        {
            let text = format!("x is {}a{} * b", opener.repeat(20_000), closer.repeat(20_000));
            assert!(spell(&text).ends_with('b'));
        }
    }
}
