//! How far each construct of a body reaches, by the offside rule (F# specification 15.1).
//!
//! A construct sets a column, and ends at the first line that starts further left. A closing bracket, a `|`, an `in` or an
//! `else` can end it sooner. So one pass with a stack of what is open is enough:
//!
//! ```fsharp
//! let total =              // the value ends where a line is no further right than `let`
//!     items |> List.sumBy (fun item ->
//!         item.Price)      // the lambda ends at its bracket
//! total * 2                // the variable reaches until a line is left of `let`
//! ```

use std::ops::Range;

use super::lexer::{Kind, Tokens};

/// What declares variables. All places are indices of tokens.
pub enum Construct {
    /// A `let` or a `use` and each `and` of it, with where its variables go out of scope.
    Definitions(Vec<Range<usize>>, usize),
    /// Of an object expression, from its self identifier.
    Member(Range<usize>),
    Lambda {
        parameters: Range<usize>,
        end: usize,
    },
    Rule {
        pattern: Range<usize>,
        subject: Subject,
        end: usize,
    },
    Loop {
        pattern: Range<usize>,
        source: Range<usize>,
        end: usize,
    },
    /// It is broken, and may declare anything.
    Unread(Range<usize>),
}

/// What the patterns of rules are matched against.
#[derive(Clone)]
pub enum Subject {
    Value(Range<usize>),
    /// The argument of the `function` at this token.
    Argument(usize),
    Unknown,
}

enum Open {
    /// With its closer. No line is offside within it.
    Bracket(usize),
    Begin,
    /// From `match` or `try` to its `with`.
    Head(usize),
    Rules(Subject),
    /// From the pattern of a rule or a loop to its `->` or `do`.
    Before(Construct),
    /// The last of the definitions below it on the stack.
    Value,
    Then,
    /// It is complete once its end is known.
    Body(Construct),
}

struct Frame {
    open: Open,
    /// A line that starts left of this ends it.
    column: u32,
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    end: usize,
    stack: Vec<Frame>,
    found: Vec<Construct>,
}

pub fn constructs(tokens: &Tokens, range: Range<usize>) -> Vec<Construct> {
    let mut reader = Reader { tokens, end: range.end, stack: Vec::new(), found: Vec::new() };
    let mut at = range.start;
    while at < range.end {
        reader.close_offside(at);
        at = reader.read(at);
    }
    reader.close_from(0, range.end);
    reader.found
}

impl Reader<'_> {
    /// In characters, as the lines below it are indented.
    fn column(&self, at: usize) -> u32 {
        let (bytes, start) = (self.tokens.column(at), self.tokens.start(at));
        let before = self.tokens.text.get(start.saturating_sub(bytes) as usize..start as usize);
        before.map_or(bytes, |text| text.chars().count() as u32)
    }

    fn push(&mut self, open: Open, column: u32) {
        self.stack.push(Frame { open, column });
    }

    /// Ends the frame at `depth` and all above it, before the token `at`.
    fn close_from(&mut self, depth: usize, at: usize) {
        while self.stack.len() > depth {
            match self.stack.pop().map(|frame| frame.open) {
                Some(Open::Value) => {
                    if let Some(last) = self.definitions().and_then(|all| all.last_mut()) {
                        last.end = at;
                    }
                }
                Some(Open::Body(mut construct) | Open::Before(mut construct)) => {
                    match &mut construct {
                        Construct::Member(range) | Construct::Unread(range) => range.end = at,
                        Construct::Definitions(_, end)
                        | Construct::Lambda { end, .. }
                        | Construct::Rule { end, .. }
                        | Construct::Loop { end, .. } => *end = at,
                    }
                    self.found.push(construct);
                }
                _ => {}
            }
        }
    }

    /// Those on top of the stack, if that is what is there.
    fn definitions(&mut self) -> Option<&mut Vec<Range<usize>>> {
        match &mut self.stack.last_mut()?.open {
            Open::Body(Construct::Definitions(all, _)) => Some(all),
            _ => None,
        }
    }

    /// Ends all above the innermost frame that passes, if there is one within the current brackets.
    fn close_until(&mut self, at: usize, is_wanted: fn(&Open) -> bool) -> bool {
        let is_wall = |open: &Open| matches!(open, Open::Bracket(_) | Open::Begin);
        match self.stack.iter().rposition(|frame| is_wanted(&frame.open) || is_wall(&frame.open)) {
            Some(depth) if is_wanted(&self.stack[depth].open) => {
                self.close_from(depth + 1, at);
                true
            }
            _ => false,
        }
    }

    fn close_top(&mut self, at: usize) {
        self.close_from(self.stack.len().saturating_sub(1), at);
    }

    fn close_offside(&mut self, at: usize) {
        let tokens = self.tokens;
        let Some(indent) = tokens.get(at).indent else { return };
        // An infix operator may stand out by its own width and a space.
        let operator = tokens.operator(at);
        let is_infix = !operator.is_empty() && !self.is_bar(at) && !tokens.is_attached(at + operator.len());
        let indent = if is_infix { indent + operator.len() as u32 + 1 } else { indent };
        while let Some(frame) = self.stack.last() {
            let is_offside = match &frame.open {
                Open::Bracket(_) | Open::Begin => false,
                Open::Rules(_) if !self.is_bar(at) => true,
                _ => indent < frame.column,
            };
            if !is_offside {
                break;
            }
            self.close_top(at);
        }
    }

    /// The `|` before a rule, and not that of `[|` or `|}`.
    fn is_bar(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let opens = tokens.is_attached(at) && matches!(tokens.kind(at - 1), Kind::Mark(b'[' | b'{' | b'('));
        let closes = matches!(tokens.kind(at + 1), Kind::Mark(b']' | b'}' | b')'));
        tokens.operator(at) == "|" && !opens && !closes
    }

    fn is_arrow(&self, at: usize) -> bool {
        self.tokens.is(at, b'-') && self.tokens.is(at + 1, b'>') && self.tokens.is_attached(at + 1)
    }

    /// Where the pattern that starts at `from` ends. The error is where it turns out to be none.
    fn pattern_end(&self, from: usize, ends: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let tokens = self.tokens;
        for at in tokens.outer(from..self.end) {
            if ends(at) {
                return Ok(at);
            }
            let starts_code =
                matches!(tokens.keyword(at), "let" | "use" | "fun" | "function" | "match" | "for" | "do" | "if");
            if starts_code || matches!(tokens.kind(at), Kind::Mark(b')' | b']' | b'}')) {
                return Err(at);
            }
        }
        Err(self.end)
    }

    /// Returns the next token to read.
    fn read(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        let read = match tokens.keyword(at) {
            "let" | "use" => {
                self.push(Open::Body(Construct::Definitions(Vec::new(), 0)), self.column(at));
                self.definition(at)
            }
            "and" if self.end_definition(at) => self.definition(at),
            "member" | "override" | "default" if tokens.is(at + 2, b'.') => {
                self.pattern_end(at + 1, |at| tokens.is(at, b'=')).map(|equals| {
                    self.push(Open::Body(Construct::Member(at + 1..at + 1)), self.column(at) + 1);
                    equals + 1
                })
            }
            "fun" => self.pattern_end(at + 1, |at| self.is_arrow(at)).map(|arrow| {
                self.push(Open::Body(Construct::Lambda { parameters: at + 1..arrow, end: 0 }), self.column(arrow + 2));
                arrow + 2
            }),
            "for" => self.pattern_end(at + 1, |at| tokens.keyword(at) == "in" || tokens.is(at, b'=')).map(|mark| {
                self.push(
                    Open::Before(Construct::Loop { pattern: at + 1..mark, source: mark + 1..mark + 1, end: 0 }),
                    0,
                );
                mark + 1
            }),
            "function" => self.first_rule(at + 1, Subject::Argument(at)),
            "with" if self.close_until(at, |open| matches!(open, Open::Head(_))) => {
                let subject = match self.stack.pop().map(|frame| frame.open) {
                    Some(Open::Head(head)) if tokens.keyword(head) == "match" && !tokens.is(head + 1, b'!') => {
                        Subject::Value(head + 1..at)
                    }
                    _ => Subject::Unknown,
                };
                self.first_rule(at + 1, subject)
            }
            _ if self.is_bar(at) && self.close_until(at, |open| matches!(open, Open::Rules(_))) => self.rule(at + 1),
            // It stands left of the first rule, which the compiler lets pass with a warning.
            _ if self.is_bar(at) && tokens.get(at).indent.is_some() => self.first_rule(at, Subject::Unknown),
            _ => {
                self.read_other(at);
                Ok(at + 1)
            }
        };
        read.unwrap_or_else(|stop| {
            self.found.push(Construct::Unread(at..stop));
            stop.max(at + 1)
        })
    }

    /// A token that starts no pattern.
    fn read_other(&mut self, at: usize) {
        let tokens = self.tokens;
        match (tokens.kind(at), tokens.keyword(at)) {
            (Kind::Mark(b'(' | b'[' | b'{'), _) if tokens.after(at) == at + 1 => {
                self.found.push(Construct::Unread(at..self.end))
            }
            (Kind::Mark(b'(' | b'[' | b'{'), _) => self.push(Open::Bracket(tokens.after(at) - 1), 0),
            (Kind::Mark(b')' | b']' | b'}'), _) => {
                let innermost = self.stack.iter().rposition(|frame| matches!(frame.open, Open::Bracket(_)));
                if let Some(depth) =
                    innermost.filter(|&depth| matches!(self.stack[depth].open, Open::Bracket(end) if end <= at))
                {
                    self.close_from(depth, at);
                }
            }
            (_, "begin") => self.push(Open::Begin, 0),
            (_, "end") if self.close_until(at, |open| matches!(open, Open::Begin)) => self.close_top(at),
            (_, "match" | "try") => self.push(Open::Head(at), 0),
            (_, "finally") if self.close_until(at, |open| matches!(open, Open::Head(_))) => self.close_top(at),
            (_, "then") => self.push(Open::Then, self.column(at + 1)),
            (_, "else" | "elif")
                if tokens.get(at).indent.is_none() && self.close_until(at, |open| matches!(open, Open::Then)) =>
            {
                self.close_top(at);
            }
            (_, "in") => _ = self.end_definition(at),
            (_, "do") => self.start_body(at, at + 1),
            _ if self.is_arrow(at) => self.start_body(at, at + 2),
            _ => {}
        }
    }

    /// For `and` and `in`. Whether a definition ends here.
    fn end_definition(&mut self, at: usize) -> bool {
        if self.definitions().and_then(|all| all.last()).is_some_and(|last| last.end == at) {
            return true;
        }
        let has_one = self.close_until(at, |open| matches!(open, Open::Value));
        if has_one {
            self.close_top(at);
        }
        has_one
    }

    /// `at` is its `let`, `use` or `and`.
    fn definition(&mut self, at: usize) -> Result<usize, usize> {
        let equals = self.pattern_end(at + 1, |at| self.tokens.is(at, b'='))?;
        let column = self.stack.last().map_or(0, |frame| frame.column + 1);
        if let Some(all) = self.definitions() {
            all.push(at..equals);
        }
        self.push(Open::Value, column);
        Ok(equals + 1)
    }

    fn first_rule(&mut self, at: usize, subject: Subject) -> Result<usize, usize> {
        // Where the first rule has no bar, those of the others stand out before their patterns.
        let has_bar = self.is_bar(at);
        let column = if has_bar { self.column(at) } else { self.column(at).saturating_sub(2) };
        self.push(Open::Rules(subject), column);
        self.rule(at + usize::from(has_bar))
    }

    fn rule(&mut self, at: usize) -> Result<usize, usize> {
        let end = self.pattern_end(at, |at| self.is_arrow(at) || self.tokens.keyword(at) == "when")?;
        // Only a rule that lines up with the first is surely one of these.
        let bar = if self.is_bar(at - 1) { self.tokens.get(at - 1).indent } else { None };
        let subject = match self.stack.last() {
            Some(Frame { open: Open::Rules(subject), column }) if bar.is_none_or(|bar| bar == *column) => {
                subject.clone()
            }
            _ => Subject::Unknown,
        };
        self.push(Open::Before(Construct::Rule { pattern: at..end, subject, end: 0 }), 0);
        Ok(end)
    }

    /// After the `->` or the `do` at `mark`, if that is one of a rule or a loop.
    fn start_body(&mut self, mark: usize, first: usize) {
        if !self.close_until(mark, |open| matches!(open, Open::Before(_))) {
            return;
        }
        if let Some(Frame { open: Open::Before(mut construct), .. }) = self.stack.pop() {
            if let Construct::Loop { source, .. } = &mut construct {
                source.end = mark;
            }
            self.push(Open::Body(construct), self.column(first));
        }
    }
}
