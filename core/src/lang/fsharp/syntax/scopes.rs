//! Where a body's patterns are, and how far their variables reach. Only this is taken from tree-sitter's tree: the
//! grammar gets operators' precedence wrong, and the tokens say the rest.

use std::cell::RefCell;
use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::lexer::{Kind, Tokens};
use crate::base::{HashMap, Span, limits};

/// A pattern, or the name of a local function.
pub struct Binder {
    pub pattern: Span,
    pub scope: Span,
    pub source: Source,
}

/// What gives a pattern its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// It is the name of a local function.
    Function,
    /// It is several patterns side by side.
    Parameters,
    Let(Span),
    /// Each element of this.
    For(Span),
    Match(Span),
    /// The argument of the `function` that starts here.
    Argument(u32),
    /// An exception, or the subject of a `match` that cannot be told.
    Rule,
    Unknown,
}

#[derive(Default)]
pub struct Scopes {
    /// Sorted by position.
    pub binders: Vec<Binder>,
    /// What the parser could not read, where a variable may be declared unseen.
    pub doubtful: Vec<Span>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        // On a version mismatch `parse` gives no tree, and all of a body is doubtful.
        parser.set_language(&tree_sitter_fsharp::LANGUAGE_FSHARP.into()).ok();
        parser
    });
}

/// The tokens at their own offsets and columns, as the body of a `let`. Returns where the first one is.
fn excerpt(tokens: &Tokens, range: Range<usize>) -> (Vec<u8>, usize) {
    const HEADER: &str = "let x =";
    let (span, column) = (tokens.span(range.clone()), tokens.column(range.start) as usize);
    let mut text = match column {
        0 => String::new(),
        _ if tokens.get(range.start).indent.is_some() || column <= HEADER.len() => format!("{HEADER}\n{:column$}", ""),
        _ => format!("{HEADER:column$}"),
    }
    .into_bytes();
    let start = text.len();
    text.resize(start + span.len() as usize, b' ');
    for token in range.clone().map(|at| tokens.get(at)) {
        let (at, length) = (start + (token.span.start - span.start) as usize, token.span.len() as usize);
        if let Some(indent) = token.indent.filter(|_| at > start) {
            text[at - indent as usize - 1] = b'\n';
        }
        match token.kind {
            Kind::Mark(mark) => text[at] = mark,
            Kind::Text => (text[at], text[at + length - 1]) = (b'"', b'"'),
            _ => text[at..at + length].copy_from_slice(token.span.of(tokens.text).as_bytes()),
        }
    }
    text.push(b'\n');
    (text, start)
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    body: Span,
    /// Where the body starts in the excerpt.
    start: usize,
    /// By where a rule starts.
    subjects: HashMap<u32, Source>,
    scopes: Scopes,
}

pub fn scopes(tokens: &Tokens, range: Range<usize>) -> Scopes {
    let body = tokens.span(range.clone());
    let binds = |at: usize| matches!(tokens.keyword(at), "let" | "use" | "fun" | "function" | "with" | "for");
    if !range.clone().any(binds) {
        return Scopes::default();
    }
    let (text, start) = excerpt(tokens, range.clone());
    let tree = (body.len() <= limits::BODY_BYTES).then(|| PARSER.with_borrow_mut(|parser| parser.parse(&text, None)));
    let Some(tree) = tree.flatten() else { return Scopes { binders: Vec::new(), doubtful: vec![body] } };
    let mut reader = Reader { tokens, body, start, subjects: HashMap::default(), scopes: Scopes::default() };
    let mut stack = vec![(tree.root_node(), tree.root_node())];
    while let Some((node, parent)) = stack.pop() {
        if node.start_byte() >= start {
            reader.read(node, parent);
        }
        stack.extend(
            node.children(&mut node.walk())
                .filter(|child| child.is_named() || child.is_missing())
                .map(|child| (child, node)),
        );
    }
    range.clone().filter(|&at| tokens.keyword(at) == "for").for_each(|at| reader.for_loop(at..range.end));
    let Scopes { mut binders, mut doubtful } = reader.scopes;
    binders.retain(|binder| binder.pattern.len() > 0);
    binders.sort_by_cached_key(|binder| binder.pattern.start);
    // The grammar lacks some forms of pattern, but patterns are read from their tokens anyway.
    doubtful.retain(|span| {
        !binders.iter().any(|binder| binder.pattern.start <= span.start && span.end <= binder.pattern.end)
    });
    Scopes { binders, doubtful }
}

impl Reader<'_> {
    /// Cut to whole tokens, since a node may take in the blanks around it.
    fn span(&self, node: Node) -> Span {
        let offset = |at: usize| (self.body.start + at.saturating_sub(self.start) as u32).min(self.body.end);
        self.tokens.span(self.tokens.within(Span::new(offset(node.start_byte()), offset(node.end_byte()))))
    }

    fn bind(&mut self, pattern: Range<usize>, scope: Span, source: Source) {
        self.scopes.binders.push(Binder { pattern: self.tokens.span(pattern), scope, source });
    }

    /// The first of the range, outside brackets, that passes.
    fn find(&self, range: Range<usize>, test: impl Fn(usize) -> bool) -> Option<usize> {
        self.tokens.outer(range).find(|&at| test(at))
    }

    fn read(&mut self, node: Node, parent: Node) {
        let (tokens, kind) = (self.tokens, node.kind());
        if !node.is_error()
            && !node.is_missing()
            && !matches!(
                kind,
                "declaration_expression"
                    | "rule"
                    | "infix_op"
                    | "fun_expression"
                    | "rules"
                    | "method_or_prop_defn"
                    | "function_or_value_defn"
                    | "and_bang"
            )
        {
            return;
        }
        let (span, range) = (self.span(node), tokens.within(self.span(node)));
        let is_arrow = |at| tokens.operator(at).starts_with("->");
        match kind {
            _ if node.is_error() || node.is_missing() => {
                self.scopes.doubtful.push(if node.is_missing() { self.span(parent) } else { span })
            }
            "function_or_value_defn" | "and_bang" => self.definition(node, self.span(parent)),
            "declaration_expression" if tokens.keyword(range.start) == "use" => {
                let value_end = node.child_by_field_name("in").map_or(span.end, |rest| self.span(rest).start);
                self.value(range.start..tokens.within(Span::new(span.start, value_end)).end, span, false);
            }
            "rule" => {
                let end =
                    self.find(range.clone(), |at| is_arrow(at) || tokens.keyword(at) == "when").unwrap_or(range.end);
                let source = self.subjects.get(&span.start).copied().unwrap_or(Source::Rule);
                self.bind(range.start..end, Span::new(tokens.start(end), span.end), source);
            }
            "rules" => self.rules(node, tokens.within(self.span(parent)).start..range.start),
            // The grammar takes a further rule on the same line for operators.
            "infix_op" if tokens.operator(range.start) == "|" => {
                let line = range.end
                    ..(range.end..)
                        .find(|&at| tokens.get(at).indent.is_some() || tokens.start(at) >= self.body.end)
                        .unwrap_or(range.end);
                if let Some(end) = self.find(line.clone(), |at| is_arrow(at) || tokens.keyword(at) == "when") {
                    let closes =
                        |at| tokens.operator(at) == "|" || matches!(tokens.kind(at), Kind::Mark(b')' | b']' | b'}'));
                    let rest = self.find(end..line.end, closes).unwrap_or(line.end);
                    let earlier = self.scopes.binders.iter_mut().filter(|it| {
                        matches!(it.source, Source::Match(_) | Source::Argument(_) | Source::Rule)
                            && it.scope.holds(span.start)
                    });
                    earlier.last().into_iter().for_each(|rule| rule.scope.end = span.start);
                    self.bind(range.end..end, tokens.span(end..rest), Source::Rule);
                }
            }
            "fun_expression" => {
                let end = self.find(range.clone(), is_arrow).unwrap_or(range.end);
                self.bind(range.start + 1..end, Span::new(tokens.start(end), span.end), Source::Parameters);
            }
            "method_or_prop_defn" if tokens.is(range.start + 1, b'.') => {
                self.bind(range.start..range.start + 1, span, Source::Unknown);
                self.function(range.start + 2..range.end, Span::default());
            }
            _ => {}
        }
    }

    /// `head` is `match x with` or `function`. Only a rule that lines up with the first is surely one of these.
    fn rules(&mut self, node: Node, head: Range<usize>) {
        let tokens = self.tokens;
        let source = match tokens.keyword(head.start) {
            "match" if !tokens.is(head.start + 1, b'!') && head.len() > 2 => {
                Source::Match(tokens.span(head.start + 1..head.end - 1))
            }
            "function" => Source::Argument(tokens.start(head.start)),
            _ => return,
        };
        let starts =
            Vec::from_iter(node.named_children(&mut node.walk()).map(|rule| tokens.within(self.span(rule)).start));
        let lines_up = |&&at: &&usize| tokens.column(at) == tokens.column(starts[0]);
        self.subjects.extend(starts.iter().filter(lines_up).map(|&at| (tokens.start(at), source)));
    }

    /// The grammar misreads `for a, b in c -> d`, so this goes by the offside rule.
    fn for_loop(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let is_closer = |at| matches!(tokens.kind(at), Kind::Mark(b')' | b']' | b'}'));
        let mut rest = tokens.outer(range.start + 1..range.end).take_while(|&at| !is_closer(at));
        let Some(source) = rest.find(|&at| tokens.keyword(at) == "in" || tokens.is(at, b'=')) else { return };
        let Some(marker) = rest.find(|&at| tokens.keyword(at) == "do" || tokens.operator(at).starts_with("->")) else {
            return;
        };
        let first = marker + 1 + usize::from(tokens.is(marker, b'-'));
        let column = tokens.get(first).indent.unwrap_or(u32::MAX).min(tokens.column(range.start) + 1);
        let ends = |at| is_closer(at) || tokens.get(at).indent.is_some_and(|indent| indent < column);
        let end = self.find(first..range.end, ends).unwrap_or(range.end);
        self.bind(range.start + 1..source, tokens.span(marker..end), Source::For(tokens.span(source + 1..marker)));
    }

    /// `around` is the whole expression, with what follows the definition.
    fn definition(&mut self, node: Node, around: Span) {
        let (tokens, range) = (self.tokens, self.tokens.within(self.span(node)));
        let is_recursive = self
            .find(range.clone(), |at| tokens.keyword(at) != "let" && !tokens.is_attribute(at))
            .is_some_and(|at| tokens.keyword(at) == "rec");
        let is_left = |child: &Node| child.kind().ends_with("_declaration_left");
        let lefts = Vec::from_iter(
            node.children(&mut node.walk()).filter(is_left).map(|left| tokens.within(self.span(left)).start),
        );
        let starts = if lefts.is_empty() { vec![range.start] } else { lefts };
        let ends = starts.iter().skip(1).map(|next| next - 1).chain([range.end]);
        for (&start, end) in starts.iter().zip(ends) {
            let is_awaited = (range.start..=start + 1).any(|at| tokens.is(at, b'!'));
            let scope = Span::new(if is_recursive { around.start } else { tokens.span(range.clone()).end }, around.end);
            self.value(start..end, scope, is_awaited);
        }
    }

    fn value(&mut self, mut range: Range<usize>, mut scope: Span, mut is_awaited: bool) {
        let tokens = self.tokens;
        while !range.is_empty()
            && (tokens.is(range.start, b'!')
                || tokens.is_attribute(range.start)
                || tokens.kind(range.start) == Kind::Keyword && tokens.keyword(range.start) != "struct")
        {
            if tokens.keyword(range.start) == "use" {
                scope.start = tokens.span(range.clone()).end;
            }
            is_awaited |= tokens.is(range.start, b'!');
            range.start = tokens.after(range.start);
        }
        let (first, next) = (range.start, tokens.after(range.start));
        let is_name =
            tokens.kind(first) == Kind::Name || tokens.is(first, b'(') && !tokens.operator(first + 1).is_empty();
        let has_parameters = matches!(tokens.kind(next), Kind::Name | Kind::Mark(b'(' | b'<' | b'{' | b'['))
            || tokens.keyword(next) == "struct";
        if is_name && (has_parameters || tokens.is(first, b'(')) && next < range.end {
            return self.function(range, scope);
        }
        let Some(equals) = self.find(range.clone(), |at| tokens.is(at, b'=')) else { return };
        let value = tokens.span(equals + 1..range.end);
        let is_plain = !is_awaited && scope.start >= value.end;
        self.bind(first..equals, scope, if is_plain { Source::Let(value) } else { Source::Unknown });
    }

    /// The range starts with its name.
    fn function(&mut self, range: Range<usize>, scope: Span) {
        let tokens = self.tokens;
        let name = range.start..tokens.after(range.start).min(range.end);
        self.bind(name.clone(), scope, Source::Function);
        let start = tokens.after_type_parameters(name.end..range.end);
        let start = start + 2 * usize::from(tokens.keyword(start) == "with");
        let end = self.find(start..range.end, |at| tokens.is(at, b'=') || tokens.is(at, b':')).unwrap_or(start);
        self.bind(start..end, tokens.span(end..range.end.max(end)), Source::Parameters);
    }
}
