//! C# with placeholders. Each is respelled as an identifier, so that the ordinary parser reads the whole.

use crate::base::{SourceText, Span, TextEdit, TextEdits};
use crate::error::Error;
use crate::lang::csharp::syntax::errors::first_token_error;
use crate::lang::csharp::syntax::{self, Code, Fragment, Kind};
use crate::model::tree::{Node, NodeKind, Tree};

const MOST_BYTES: usize = 8192;
const MOST_RUNS: usize = 8;
const ONE: &str = "__One_";
const RUN: &str = "__Run_";
/// A name alone is no statement, so one that stands for statements becomes a call with this argument.
const WHOLE: &str = "__Whole_";

#[derive(Clone, Copy)]
pub struct Placeholder<'a> {
    /// Without its `$`.
    pub name: &'a str,
    /// It stands for any number of statements, arguments or elements.
    pub is_run: bool,
}

impl<'a> Placeholder<'a> {
    pub fn of_word(word: &'a str) -> Option<Placeholder<'a>> {
        let name = word.strip_prefix(ONE).or(word.strip_prefix(RUN))?;
        Some(Placeholder { name, is_run: word.starts_with(RUN) })
    }

    /// The one that is all that the node holds, as in an argument `$x` or a statement `$x;`.
    pub fn filling(node: Node<'a>) -> Option<Placeholder<'a>> {
        let is_statement = node.kind() == NodeKind::ExpressionStatement && node.first().last().first().text() == WHOLE;
        let mut inner = if is_statement { node.first().first() } else { node };
        while inner.kind() != NodeKind::Identifier {
            inner = inner.children().next().filter(|only| only.span() == inner.span())?;
        }
        Placeholder::of_word(inner.text())
    }

    /// `$_` matches anything, and keeps nothing.
    pub fn is_wildcard(self) -> bool {
        self.name == "_"
    }
}

pub struct Template {
    text: String,
    pub is_expression: bool,
}

impl Template {
    /// `argument` names it in errors.
    pub fn new(argument: &str, given: &str) -> Result<Template, Error> {
        let next = "write one expression, or whole statements, with $name for one part and $$$name for any number";
        let invalid = |fault: String| Error::invalid(format!("{argument} {fault}"), next);
        if given.len() > MOST_BYTES {
            return Err(invalid(format!("is longer than the limit of {MOST_BYTES} bytes")));
        }
        let text = respelled(given.trim());
        if placeholders_in(&text).iter().filter(|(_, it)| it.is_run).count() > MOST_RUNS {
            return Err(invalid(format!("has more than the limit of {MOST_RUNS} placeholders with $$$")));
        }
        if let Some(error) = first_token_error(Code::plain(&text)) {
            let line = SourceText::new(text).line_of(error.at);
            return Err(invalid(format!("does not parse: on line {line}, {}", error.message)));
        }
        let readings = [
            (text.clone(), true),
            (with_statements(&text, false), false),
            (with_statements(&text, true), true),
            (with_statements(&text, true), false),
        ];
        let mut templates = readings.into_iter().map(|(text, is_expression)| Template { text, is_expression });
        templates.find(Template::parses).ok_or_else(|| invalid("does not parse as C#".to_owned()))
    }

    fn parses(&self) -> bool {
        let tree = self.tree();
        let parts = Vec::from_iter(tree.root().children_and_tokens());
        let is_whole = if self.is_expression {
            // A lone pair of braces is a block, and no initializer.
            parts.len() == 1
                && parts[0].kind() != NodeKind::Initializer
                && !Placeholder::filling(parts[0]).is_some_and(|it| it.is_run)
                && !self.text.ends_with(';')
        } else {
            parts.iter().all(|part| part.is_statement())
        };
        is_whole && !tree.has_errors() && tree.exceeded.is_none()
    }

    /// With its placeholders respelled.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The children of its root are the expression, or the statements.
    pub fn tree(&self) -> Tree<'_> {
        let fragment = if self.is_expression { Fragment::Expression } else { Fragment::Statements };
        syntax::parse_fragment(Code::plain(&self.text), fragment, whole(&self.text))
    }

    pub fn placeholder(&self, name: &str) -> Option<Placeholder<'_>> {
        placeholders_in(&self.text).into_iter().map(|(_, it)| it).find(|it| it.name == name && !it.is_wildcard())
    }

    /// The names that any match has to spell.
    pub fn words(&self) -> Vec<&str> {
        let words = syntax::words_in(Code::plain(&self.text), whole(&self.text)).into_iter();
        let words = words.map(|word| word.of(&self.text).trim_start_matches('@'));
        words.filter(|word| Placeholder::of_word(word).is_none() && *word != WHOLE).collect()
    }
}

fn whole(text: &str) -> Span {
    Span::new(0, text.len() as u32)
}

/// In the order of a text in which they are respelled.
pub fn placeholders_in(text: &str) -> Vec<(Span, Placeholder<'_>)> {
    let words = syntax::words_in(Code::plain(text), whole(text)).into_iter();
    words.filter_map(|word| Some((word, Placeholder::of_word(word.of(text))?))).collect()
}

/// A `$` in a literal or a comment is no token, and so stays.
fn respelled(text: &str) -> String {
    let mut edits = Vec::new();
    for (token, spelling) in syntax::tokens_in(Code::plain(text), whole(text)) {
        let before = &text[..token.span.start as usize];
        let dollars = Span::new(before.trim_end_matches('$').len() as u32, token.span.start);
        if token.kind == Kind::Word && spelling == token.span.of(text) && dollars.len() > 0 {
            edits.push(TextEdit::new(dollars, if dollars.len() == 1 { ONE } else { RUN }));
        }
    }
    TextEdits::new(edits).apply(text)
}

/// Respells the placeholders that stand for statements. `{ $$$x }` may be a block or an initializer, so one that lacks
/// its semicolon is taken for a statement only `by_guess`.
fn with_statements(text: &str, by_guess: bool) -> String {
    let tokens = Vec::from_iter(Code::plain(text).lexer());
    let spelling = |index: usize| tokens.get(index).map_or("", |token| token.span.of(text));
    let mut edits = Vec::new();
    // For each open bracket, the token before it.
    let mut open: Vec<(&str, &str)> = Vec::new();
    let mut starts_statement = true;
    for (index, token) in tokens.iter().enumerate() {
        let word = spelling(index);
        if let Some(placeholder) = Placeholder::of_word(word).filter(|_| starts_statement) {
            let next = spelling(index + 1);
            let is_followed = placeholder.is_run && tokens.get(index + 1).is_some_and(|it| it.kind == Kind::Word);
            if next == ";" || by_guess && (is_followed || matches!(next, "" | "}" | "else")) {
                edits
                    .push(TextEdit::insert(token.span.end, format!("({WHOLE}){}", if next == ";" { "" } else { ";" })));
                continue;
            }
        }
        let closed = if matches!(word, ")" | "}") { open.pop() } else { None };
        if matches!(word, "(" | "{") {
            open.push((word, spelling(index.wrapping_sub(1))));
        }
        let ends_header =
            matches!(closed, Some(("(", "if" | "while" | "for" | "foreach" | "using" | "lock" | "fixed")));
        starts_statement = open.last().is_none_or(|it| it.0 == "{")
            && (ends_header || matches!(word, "{" | "}" | ";" | "else" | "do"));
    }
    TextEdits::new(edits).apply(text)
}
