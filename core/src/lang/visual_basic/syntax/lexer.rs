//! Tokens. A line break ends a statement, so it is a token too, except where the line is continued: after ` _`, after
//! a comma, an operator or an opening bracket, and before a closing one. Queries are left to the parser.

use super::keywords::{keyword, type_of_character};
use super::preprocess::Preprocessor;
use crate::base::words::is_in_word;
use crate::base::{Code, Span, is_line_break, line_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Mark,
    Number,
    Text,
    Date,
    LineEnd,
    /// An empty line follows, which no query goes past.
    ParagraphEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Of a name: with its brackets, and without its type character.
    pub span: Span,
    pub kind: Kind,
    /// The usual spelling of a mark, or of a word that is or may be a keyword. Empty for anything else.
    pub word: &'static str,
}

pub const LINE_END: &str = "\n";
/// These stand for the `<` and `>` of attributes.
pub const ATTRIBUTES_START: &str = "<[";
pub const ATTRIBUTES_END: &str = "]>";
/// `.<child>`, `...<descendant>` or `.@attribute`.
pub const XML_AXIS: &str = ".<>";

/// The longer come first.
const MARKS: [&str; 35] = [
    "<<=", ">>=", ":=", "<=", ">=", "<>", "<<", ">>", "+=", "-=", "*=", "/=", "\\=", "^=", "&=", "(", ")", ",", ".",
    "=", "{", "}", "&", "+", "-", "*", "/", "\\", "^", "<", ">", ":", "?", "!", "#",
];

pub struct Lexed {
    pub tokens: Vec<Token>,
    pub inactive: Vec<Span>,
    /// Where a string starts that nothing ends.
    pub open_string: Option<u32>,
}

pub(super) struct Lexer<'a> {
    /// It ends where the tokens are to end.
    pub text: &'a str,
    pub at: usize,
    pub tokens: Vec<Token>,
    pub open_string: Option<u32>,
    /// Of the strings and XML literals around the place.
    pub depth: usize,
    inactive: &'a [Span],
    preprocessor: Option<Preprocessor>,
    is_line_empty: bool,
    parentheses: usize,
    /// How many parentheses were open where the attributes began.
    attributes: Option<usize>,
    /// The statement declares something with parameters, where a `<` starts attributes and not XML.
    is_header: bool,
}

pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”')
}

pub fn is_comment_mark(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’')
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// `symbols` are those of the project.
pub fn lex_file(text: &str, symbols: &[String]) -> Lexed {
    let mut lexer = Lexer { preprocessor: Some(Preprocessor::new(symbols)), ..Lexer::new(text, 0, &[]) };
    lexer.run(|_, _| false);
    let inactive = lexer.preprocessor.map_or_else(Vec::new, |it| it.inactive);
    Lexed { tokens: lexer.tokens, inactive, open_string: lexer.open_string }
}

pub fn tokens_in(code: Code, span: Span) -> Vec<Token> {
    let mut lexer = Lexer::new(&code.text[..span.end as usize], span.start as usize, code.inactive);
    lexer.run(|_, _| false);
    lexer.tokens
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, at: usize, inactive: &'a [Span]) -> Lexer<'a> {
        Lexer {
            text,
            at,
            tokens: Vec::new(),
            open_string: None,
            depth: 0,
            inactive,
            preprocessor: None,
            is_line_empty: true,
            parentheses: 0,
            attributes: None,
            is_header: false,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn skip_while(&mut self, is_skipped: fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }

    pub fn push(&mut self, start: usize, kind: Kind, word: &'static str) {
        self.tokens.push(Token { span: Span::new(start as u32, self.at as u32), kind, word });
    }

    /// The word of the token that many before the last.
    fn earlier(&self, distance: usize) -> &'static str {
        self.tokens.iter().rev().nth(distance).map_or(LINE_END, |token| token.word)
    }

    /// `is_over` gets the text that is left, and whether it stands outside all brackets.
    pub fn run(&mut self, is_over: fn(&str, bool) -> bool) {
        let mut brackets = 0usize;
        while let Some(first) = self.rest().chars().next() {
            if is_over(self.rest(), brackets == 0) {
                return;
            }
            match first {
                '(' | '{' => brackets += 1,
                ')' | '}' => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            if is_line_break(first) {
                self.line_break();
            } else if first.is_whitespace() || first == '\u{feff}' {
                self.at += first.len_utf8();
            } else {
                let starts_line = std::mem::take(&mut self.is_line_empty);
                self.token(first, starts_line);
            }
        }
    }

    fn skip_line_break(&mut self) {
        self.at +=
            if self.rest().starts_with("\r\n") { 2 } else { self.rest().chars().next().map_or(0, char::len_utf8) };
    }

    fn line_break(&mut self) {
        let start = self.at;
        self.skip_line_break();
        let was_empty = std::mem::replace(&mut self.is_line_empty, true);
        match self.tokens.last_mut() {
            Some(last) if last.word == LINE_END && was_empty => last.kind = Kind::ParagraphEnd,
            Some(last) if last.word != LINE_END && !continues_line(last.word) => {
                self.tokens.push(Token {
                    span: Span::new(start as u32, start as u32),
                    kind: Kind::LineEnd,
                    word: LINE_END,
                });
                self.is_header &= self.parentheses > 0;
            }
            _ => {}
        }
    }

    pub fn join_lines(&mut self) {
        self.tokens.pop_if(|last| last.word == LINE_END);
    }

    fn token(&mut self, first: char, starts_line: bool) {
        let start = self.at;
        let after = &self.rest()[first.len_utf8()..];
        let is_digit_next = after.starts_with(|c: char| c.is_ascii_digit());
        match first {
            _ if is_comment_mark(first) => self.at = line_end(self.text, start),
            _ if is_quote(first) => self.string(),
            '$' if after.starts_with(is_quote) => self.interpolated_string(),
            '#' if starts_line && after.trim_start().starts_with(char::is_alphabetic) => self.directive(),
            '#' => {
                let date = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || " /-:".contains(c));
                self.at = self.text.len() - date.strip_prefix('#').unwrap_or(after).len();
                self.push(start, Kind::Date, "");
            }
            '_' if !after.starts_with(is_in_word) => self.underscore(),
            '[' if after.trim_start_matches(is_in_word).starts_with(']') && after.starts_with(starts_name) => {
                self.at = self.text.len() - after.trim_start_matches(is_in_word).len() + 1;
                self.push(start, Kind::Name, "");
            }
            _ if starts_name(first) => self.word(),
            '0'..='9' => self.number(),
            '.' if is_digit_next => self.number(),
            '&' if is_based_number(after) => self.number(),
            '.' if after.trim_start_matches('.').starts_with(['<', '@']) => self.xml_axis(),
            '<' if self.starts_attributes() => {
                self.attributes = Some(self.parentheses);
                self.at += 1;
                self.push(start, Kind::Mark, ATTRIBUTES_START);
            }
            '>' if self.attributes == Some(self.parentheses) => {
                self.attributes = None;
                self.at += 1;
                self.join_lines();
                self.push(start, Kind::Mark, ATTRIBUTES_END);
            }
            '<' if self.expects_operand() && after.starts_with(|c| starts_name(c) || "?!<".contains(c)) => self.xml(),
            _ => self.mark(first),
        }
    }

    fn directive(&mut self) {
        let hash = self.at;
        self.at = line_end(self.text, hash);
        if let Some(preprocessor) = &mut self.preprocessor {
            self.at = preprocessor.follow(self.text, hash);
        } else if let Ok(found) = self.inactive.binary_search_by_key(&(self.at as u32), |span| span.start) {
            self.at = self.text.len().min(self.inactive[found].end as usize);
        }
    }

    fn underscore(&mut self) {
        let start = self.at;
        let end = line_end(self.text, start);
        let after = self.text[start + 1..end].trim_start();
        if after.is_empty() || after.starts_with(is_comment_mark) {
            self.at = end;
            self.skip_line_break();
        } else {
            self.at += 1;
            self.push(start, Kind::Mark, "_");
        }
    }

    fn word(&mut self) {
        let start = self.at;
        self.skip_while(|c| is_in_word(c) || ('\u{300}'..='\u{36f}').contains(&c));
        let rest = self.rest();
        // In `row!Name` and `<%= x%>`, the mark belongs to what follows.
        let has_type_character = type_of_character(rest).is_some()
            && !rest.starts_with("%>")
            && !rest[1..].starts_with(|c| is_in_word(c) || is_quote(c) || c == '[')
            && !rest.starts_with("&=");
        let is_qualified = matches!(self.earlier(0), "." | "!");
        match keyword(&self.text[start..self.at]) {
            Some(found) if is_qualified || has_type_character => {
                self.push(start, Kind::Name, if found.word == "New" { found.word } else { "" });
            }
            Some(found) if found.word == "Rem" => return self.at = line_end(self.text, start),
            Some(found) => self.push(start, if found.is_reserved { Kind::Keyword } else { Kind::Name }, found.word),
            None => self.push(start, Kind::Name, ""),
        }
        self.at += usize::from(has_type_character);
        if matches!(self.earlier(1), "Sub" | "Function" | "Property" | "Event") && self.earlier(2) != "End" {
            self.is_header = true;
        }
        self.is_header |= matches!(self.earlier(0), "Operator" | "Set") && self.earlier(1) != "End";
    }

    fn number(&mut self) {
        let start = self.at;
        self.at += 1;
        loop {
            self.skip_while(|c| c.is_ascii_alphanumeric() || c == '_');
            let (read, rest) = (&self.text[start..self.at], self.rest());
            let is_exponent = rest.starts_with(['+', '-']) && read.ends_with(['e', 'E']) && !read.starts_with('&');
            if !(is_exponent || rest.starts_with('.')) || !rest[1..].starts_with(|c: char| c.is_ascii_digit()) {
                break;
            }
            self.at += 1;
        }
        if type_of_character(self.rest()).is_some() && !self.rest()[1..].starts_with(|c| c == '>' || is_quote(c)) {
            self.at += 1;
        }
        self.push(start, Kind::Number, "");
    }

    fn mark(&mut self, first: char) {
        let start = self.at;
        let mark = MARKS.into_iter().find(|mark| self.rest().starts_with(mark));
        self.at += mark.map_or(first.len_utf8(), str::len);
        match first {
            '(' => self.parentheses += 1,
            ')' => {
                self.parentheses = self.parentheses.saturating_sub(1);
                self.join_lines();
            }
            '}' => self.join_lines(),
            '{' if matches!(self.earlier(1), "With" | "From") => self.join_lines(),
            _ => {}
        }
        self.push(start, Kind::Mark, mark.unwrap_or("unknown"));
    }

    fn starts_attributes(&self) -> bool {
        match self.earlier(0) {
            LINE_END | ":" | "As" | ATTRIBUTES_END => true,
            "(" | "," => self.is_header && self.parentheses == 1,
            _ => false,
        }
    }

    fn expects_operand(&self) -> bool {
        let Some(last) = self.tokens.last() else { return false };
        match last.word {
            "Return" | "Select" | "Yield" | "Imports" | "With" | "Call" => true,
            // The body of a lambda, as in `Function(x) <a/>`. Nobody writes a comparison with that spacing.
            ")" => (last.span.end as usize) < self.at && self.is_after_lambda_header(),
            word => continues_line(word) && self.earlier(1) != "Operator",
        }
    }

    fn is_after_lambda_header(&self) -> bool {
        const LONGEST_HEADER: usize = 64;
        let mut open = 0;
        for distance in 0..LONGEST_HEADER {
            match self.earlier(distance) {
                ")" => open += 1,
                "(" if open == 1 => return self.earlier(distance + 1) == "Function",
                "(" => open -= 1,
                _ => {}
            }
        }
        false
    }
}

/// `after` follows an `&`.
fn is_based_number(after: &str) -> bool {
    let radix = match after.bytes().next().map(|byte| byte.to_ascii_uppercase()) {
        Some(b'H') => 16,
        Some(b'O') => 8,
        Some(b'B') => 2,
        _ => return false,
    };
    after[1..].trim_start_matches('_').starts_with(|c: char| c.is_digit(radix))
}

fn continues_line(word: &str) -> bool {
    match word {
        "And" | "AndAlso" | "Or" | "OrElse" | "Xor" | "Mod" | "Like" | "Is" | "IsNot" | "In" | "Of" => true,
        ATTRIBUTES_START | ATTRIBUTES_END | super::embedded::HOLE_START => true,
        ")" | "}" | ":" | "?" | "!" | "#" => false,
        _ => MARKS.contains(&word),
    }
}
