//! Parses C# by recursive descent, as the compiler does. It gives the tree of valid code, and the syntax errors of the rest
//! under the compiler's ids.
//!
//! It goes through the tokens once, and notes each node when it ends: `self.node(start, kind)` says that the tokens from
//! `start` up to here are one. So `a + b` needs no look ahead, and a reading that fails is undone by cutting the notes
//! short. `tree.rs` turns the notes into a [`Tree`].
//!
//! After an error it goes on as if the missing token were there, and keeps quiet until a statement or a declaration
//! starts a line, so that one mistake is one error. Its notes are then of no use: tree-sitter reads such code.

mod creations;
mod declarations;
mod directives;
mod expressions;
mod lambdas;
mod members;
mod patterns;
mod primaries;
mod queries;
mod statements;
mod strings;
mod tokens;
mod tree;
mod types;

use self::tokens::{Class, Token};
use self::tree::Note;
use super::lexer::Code;
use super::parse::Fragment;
use crate::base::{HashMap, Span, limits};
use crate::model::SyntaxError;
use crate::model::tree::{NodeKind, Role, Tree};

/// How often, on average, a token may be read again to try another reading.
const READINGS: usize = 64;

/// In the order of the text. `None` if the file nests too deep to be judged.
pub fn syntax_errors(code: Code) -> Option<Vec<SyntaxError>> {
    let mut parser = Parser::new(code, Span::new(0, code.text.len() as u32), 0);
    parser.compilation_unit();
    if parser.has_given_up {
        return None;
    }
    let mut errors = parser.errors;
    errors.extend(directives::errors(code));
    errors.sort_by_key(|error| error.at);
    errors.dedup_by_key(|error| error.at);
    Some(errors)
}

/// `None` if the code has an error, nests too deep, or has a construct that is left to tree-sitter.
pub fn tree(code: Code<'_>, fragment: Fragment, span: Span) -> Option<Tree<'_>> {
    let mut parser = Parser::new(code, span, 0);
    parser.fragment(fragment);
    let is_whole = parser.is_at_end() && parser.errors.is_empty() && !parser.has_given_up && !parser.lacks_nodes;
    is_whole.then(|| parser.tree(span))
}

fn error(at: u32, id: &'static str, message: &str) -> SyntaxError {
    SyntaxError { at, id, message: message.to_owned() }
}

struct Hole<'a> {
    start: u32,
    parser: Parser<'a>,
}

struct Parser<'a> {
    code: Code<'a>,
    /// The last is the end of the text.
    tokens: Vec<Token<'a>>,
    at: usize,
    /// The nodes so far, each after those within it.
    notes: Vec<Note>,
    /// What was read in the holes of the interpolated string at a token.
    holes: HashMap<usize, Vec<Hole<'a>>>,
    /// A construct was met for which no nodes are noted.
    lacks_nodes: bool,
    /// The tokens end where a declaration's body would start.
    is_header: bool,
    errors: Vec<SyntaxError>,
    /// The token at which the last error was met, for as long as further ones may follow from it.
    troubled_at: Option<usize>,
    /// How many were met, the silent ones too.
    troubles: usize,
    /// The `=>` that ends the head of the innermost switch arm, and so belongs to no lambda.
    arm_arrow: Option<usize>,
    /// Whether a `:` is awaited by a conditional or a label around this point.
    awaits_colon: bool,
    in_query: bool,
    /// The first token of the innermost declaration or statement.
    construct: usize,
    /// How many statements lie around this point.
    blocks: usize,
    depth: usize,
    fuel: usize,
    has_given_up: bool,
}

impl<'a> Parser<'a> {
    fn new(code: Code<'a>, span: Span, depth: usize) -> Parser<'a> {
        let mut errors = Vec::new();
        let tokens = tokens::read(code, span, &mut errors);
        Parser {
            code,
            fuel: READINGS * tokens.len() + 1000,
            notes: Vec::with_capacity(tokens.len() + 8),
            tokens,
            at: 0,
            holes: HashMap::default(),
            lacks_nodes: false,
            is_header: false,
            errors,
            troubled_at: None,
            troubles: 0,
            arm_arrow: None,
            awaits_colon: false,
            in_query: false,
            construct: 0,
            blocks: 0,
            depth,
            has_given_up: false,
        }
    }

    fn fragment(&mut self, fragment: Fragment) {
        match fragment {
            Fragment::Member => self.member(None),
            Fragment::EnumMember => self.enum_member(),
            Fragment::Header(_) => {
                self.is_header = true;
                self.member(None);
            }
            Fragment::Directive => self.directive(),
            Fragment::UsingTarget => {
                self.using_target(true);
                self.eat(";");
            }
            Fragment::Statements => self.statements(false),
            Fragment::Expression => self.variable_initializer(),
            Fragment::Type | Fragment::Parameters => self.leave_to_tree_sitter(),
        }
    }

    /// For what hardly anyone writes, such as `__makeref` and function pointers. Its errors are still found here.
    fn leave_to_tree_sitter(&mut self) {
        self.lacks_nodes = true;
    }

    fn ends_header(&self) -> bool {
        self.is_header && self.is_at_end()
    }

    fn token(&self, at: usize) -> &Token<'a> {
        &self.tokens[at.min(self.tokens.len() - 1)]
    }

    fn text(&self, at: usize) -> &'a str {
        self.token(at).text
    }

    fn now(&self) -> &'a str {
        self.text(self.at)
    }

    fn next(&self) -> &'a str {
        self.text(self.at + 1)
    }

    fn is_name(&self, at: usize) -> bool {
        self.token(at).class == Class::Name
    }

    fn is_at_end(&self) -> bool {
        self.token(self.at).class == Class::End
    }

    /// The token after the bracket that closes the one at `at`.
    fn after_brackets(&self, at: usize) -> Option<usize> {
        self.token(at).closer.map(|closer| closer as usize + 1)
    }

    fn bump(&mut self) {
        if self.token(self.at).is_faulty {
            self.trouble();
        }
        if self.fuel == 0 {
            return self.give_up();
        }
        self.fuel -= 1;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    fn give_up(&mut self) {
        self.has_given_up = true;
        self.at = self.tokens.len() - 1;
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.now() == text;
        if is_there {
            self.bump();
        }
        is_there
    }

    /// Gives whether this one is worth reporting.
    fn trouble(&mut self) -> bool {
        self.troubles += 1;
        self.troubled_at.replace(self.at).is_none()
    }

    fn report(&mut self, at: u32, id: &'static str, message: &str) {
        let current = self.token(self.at);
        let (at, id, message) = match current.text.starts_with('#') {
            true => (current.start, "CS1040", "a directive must start its line"),
            false => (at, id, message),
        };
        if self.trouble() {
            self.errors.push(error(at, id, message));
        }
    }

    /// At the token with that index. `{}` in the message stands for it.
    fn report_token(&mut self, at: usize, id: &'static str, message: &str) {
        let shown: String = self.text(at).chars().take(40).collect();
        self.report(self.token(at).start, id, &message.replace("{}", &shown));
    }

    fn unexpected(&mut self, id: &'static str, message: &str) {
        self.report_token(self.at, id, message);
    }

    /// What is missing at the end of a line is reported there, and not on the next.
    fn missing(&mut self, id: &'static str, message: &str) {
        let current = self.token(self.at);
        let at = match self.at.checked_sub(1) {
            Some(previous) if current.starts_line || current.class == Class::End => self.token(previous).end(),
            _ => current.start,
        };
        self.report(at, id, message);
    }

    fn expect(&mut self, text: &str) -> bool {
        if self.eat(text) {
            return true;
        }
        let id = match text {
            ";" => "CS1002",
            ")" => "CS1026",
            "}" => "CS1513",
            "{" => "CS1514",
            _ => "CS1003",
        };
        self.missing(id, &format!("a {text} is missing"));
        false
    }

    fn name(&mut self) {
        if self.is_name(self.at) {
            self.leaf(NodeKind::Identifier);
        } else if self.at > 0 && self.text(self.at - 1) == "." {
            self.missing("CS1001", "a name is missing after the dot");
        } else {
            self.missing("CS1001", "a name is missing");
        }
    }

    fn name_as(&mut self, role: Role) {
        self.name();
        self.role(role);
    }

    /// Call it where a statement or a declaration starts.
    fn recover(&mut self) {
        self.construct = self.at;
        if self.token(self.at).starts_line && self.troubled_at.is_some_and(|at| at <= self.at) {
            self.troubled_at = None;
        }
    }

    /// Reads something that may hold itself.
    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > limits::EXPRESSION_NESTING {
            self.give_up();
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Keeps what `read` took only if it agrees, and met no error.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let (at, errors, troubled_at, troubles) = (self.at, self.errors.len(), self.troubled_at, self.troubles);
        let notes = self.notes.len();
        if read(self) && self.troubles == troubles || self.has_given_up {
            return true;
        }
        (self.at, self.troubled_at, self.troubles) = (at, troubled_at, troubles);
        self.errors.truncate(errors);
        self.notes.truncate(notes);
        false
    }

    /// From an opening bracket to its `closer`, with commas between the items.
    fn list(&mut self, closer: &str, may_end_in_comma: bool, item: fn(&mut Self)) {
        let end = self.after_brackets(self.at);
        let awaits_colon = std::mem::take(&mut self.awaits_colon);
        self.bump();
        let mut wants_item = self.now() != closer;
        while wants_item && !self.is_at_end() {
            item(self);
            wants_item = self.eat(",") && !(may_end_in_comma && self.now() == closer);
        }
        self.awaits_colon = awaits_colon;
        if self.eat(closer) {
            return;
        }
        if matches!(self.now(), ";" | ")" | "]" | "}" | "") || self.now() == "{" && closer != "}" {
            self.expect(closer);
        } else {
            self.expect(",");
        }
        if let Some(end) = end {
            self.at = self.at.max(end).min(self.tokens.len() - 1);
        }
    }
}
