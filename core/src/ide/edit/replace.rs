//! Replaces the matches of a pattern, each with a template in which the placeholders are filled.
//!
//! `$a.Count() == 0` to `!$a.Any()` turns `(x ?? y).Count() == 0` into `!(x ?? y).Any()`. Parentheses and braces are
//! added wherever code would otherwise be read differently in its new place. Inner matches are replaced first, so that
//! an outer one takes them along in what it has captured.

use super::actions::{sole_import, with_imports};
use super::layout::{self, Style};
use super::trial::Trial;
use super::{FileChange, Plan};
use crate::base::{FilePath, Span, TextEdit, TextEdits, counted, is_line_break, limits};
use crate::error::Error;
use crate::ide::pattern::{Capture, Match, Placeholder, Template, placeholders_in};
use crate::ide::precedence::Precedence;
use crate::lang::csharp::is_csharp;
use crate::lang::csharp::syntax::lexer::comment_end;
use crate::lang::csharp::syntax::{Code, Fragment, parse_fragment};
use crate::model::index::Document;
use crate::model::tree::{Node, NodeKind, Role};
use crate::workspace::{Variant, View};

/// A template, with what each of its placeholders asks of the code that fills it.
pub struct Replacement {
    template: Template,
    /// In the order of the text.
    slots: Vec<Slot>,
    /// How many it has besides its placeholders.
    statements: usize,
}

struct Slot {
    name: String,
    needs: Precedence,
    /// It stands for whole statements, and reaches to the next semicolon.
    is_statement: bool,
    /// It is the body of an `if` or a loop.
    is_embedded: bool,
    /// It is the whole expression, or one of the outermost statements.
    is_outermost: bool,
}

impl Slot {
    fn of(identifier: Node, placeholder: Placeholder) -> Slot {
        let statement =
            identifier.ancestors().nth(1).filter(|&it| it.is_statement() && Placeholder::filling(it).is_some());
        let holder = statement.unwrap_or(identifier).parent().map_or(NodeKind::Root, Node::kind);
        Slot {
            name: placeholder.name.to_owned(),
            needs: Precedence::needed_at(statement.unwrap_or(identifier)),
            is_statement: statement.is_some(),
            is_embedded: statement.is_some()
                && !matches!(holder, NodeKind::Root | NodeKind::Block | NodeKind::SwitchSection),
            is_outermost: holder == NodeKind::Root,
        }
    }
}

impl Replacement {
    pub fn new(pattern: &Template, given: &str) -> Result<Replacement, Error> {
        let template = Template::new("replacement", given)?;
        let tree = template.tree();
        let mut slots = Vec::new();
        for (span, placeholder) in placeholders_in(template.text()) {
            let identifier = tree.root().descendants().rfind(|it| it.span() == span);
            let Some(identifier) = identifier.filter(|_| pattern.placeholder(placeholder.name).is_some()) else {
                let cause = format!("replacement has ${}, which the pattern does not capture", placeholder.name);
                return Err(Error::invalid(cause, "use the names of the pattern's placeholders"));
            };
            slots.push(Slot::of(identifier, placeholder));
        }
        let is_lone_placeholder = tree.root().children().count() == 1 && slots.iter().any(|it| it.is_outermost);
        if template.is_expression != pattern.is_expression && !is_lone_placeholder {
            let cause = "one of pattern and replacement is an expression, and the other is not";
            return Err(Error::invalid(cause, "end both with a semicolon or a brace, or neither"));
        }
        let statements =
            tree.root().children().filter(|&it| it.is_statement() && Placeholder::filling(it).is_none()).count();
        Ok(Replacement { template, slots, statements })
    }
}

/// An edit whose text is an expression of that precedence, or else statements.
struct Rewritten {
    edit: TextEdit,
    precedence: Precedence,
    /// What its place needs.
    needs: Precedence,
}

fn within(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn parenthesized(text: String, precedence: Precedence, needs: Precedence) -> String {
    if precedence < needs { format!("({text})") } else { text }
}

impl Rewritten {
    fn placed(&self, offset: u32) -> TextEdit {
        let span = Span::new(self.edit.span.start - offset, self.edit.span.end - offset);
        TextEdit::new(span, parenthesized(self.edit.text.clone(), self.precedence, self.needs))
    }
}

struct Rewriter<'a> {
    document: &'a Document,
    style: Style<'a>,
    replacement: &'a Replacement,
    /// No two overlap. The one that starts first is last.
    done: Vec<Rewritten>,
}

impl Rewriter<'_> {
    fn text(&self) -> &str {
        self.document.summary.text.as_str()
    }

    /// Matches come from the end of the file to its start, an inner one first. The error is why it is left.
    fn rewrite(&mut self, found: &Match) -> Result<(), &'static str> {
        if !found.is_proved {
            return Err("a missing type leaves its constraint open");
        }
        if !is_csharp(&self.document.summary) {
            return Err("it is in markup");
        }
        let first_inner = self.done.partition_point(|it| it.edit.span.start >= found.span.end);
        let inner = &self.done[first_inner..];
        if inner.iter().any(|it| !found.captures.iter().any(|capture| within(capture.span, it.edit.span))) {
            return Err("it overlaps another match, so call again");
        }
        let is_kept = |capture: &&Capture| self.replacement.slots.iter().any(|slot| slot.name == capture.name);
        let kept = Vec::from_iter(found.captures.iter().filter(is_kept).map(|capture| capture.span));
        if kept.iter().any(|span| span.start == found.span.start && span.of(self.text()).starts_with(['.', '[']))
            && self.follows_question_mark(found.span)
        {
            // Only a replacement that starts as the match does can go on from a `?`.
            let first = placeholders_in(self.replacement.template.text()).first().map(|(span, _)| span.start);
            if first != Some(0) {
                return Err("it goes on from a ?.");
            }
        }
        let comments = self.comments_outside(found.span, &kept)?;
        let mut rewritten = self.filled(found, inner);
        if rewritten.edit.text.len() > limits::BODY_BYTES as usize {
            return Err("its replacement would be longer than the limit for a member");
        }
        if rewritten.edit.text.is_empty() && comments.is_empty() {
            rewritten.edit.span = self.removal_of(found.span, first_inner);
        }
        rewritten.edit.text = (comments + &rewritten.edit.text).trim_end_matches([' ', '\t']).to_owned();
        self.done.truncate(first_inner);
        self.done.push(rewritten);
        Ok(())
    }

    fn follows_question_mark(&self, span: Span) -> bool {
        self.text()[..span.start as usize].trim_end().ends_with('?')
    }

    /// With its lines, as far as the next edit leaves them.
    fn removal_of(&self, span: Span, later: usize) -> Span {
        let is_alone = self.text()[span.end as usize..].trim_start_matches([' ', '\t']).starts_with(is_line_break);
        let lines = if is_alone { layout::with_its_lines(&self.document.summary.text, span) } else { span };
        let limit = self.done[..later].last().map_or(u32::MAX, |next| next.edit.span.start);
        Span::new(lines.start, lines.end.min(limit))
    }

    /// Those that the replacement would drop, laid out to stand before it.
    fn comments_outside(&self, span: Span, kept: &[Span]) -> Result<String, &'static str> {
        let text = self.text();
        let mut comments = String::new();
        let mut at = span.start as usize;
        for token in Code::plain(text).lexer_in(span) {
            while at < token.span.start as usize {
                if text.as_bytes()[at] == b'#' && !kept.iter().any(|it| it.holds(at as u32)) {
                    return Err("a preprocessor directive stands in it");
                }
                let end = if text.as_bytes()[at] == b'/' { comment_end(text, at) } else { None };
                if let Some(end) = end.filter(|_| !kept.iter().any(|it| it.holds(at as u32))) {
                    comments += text[at..end].trim_end();
                    if text[at..].starts_with("//") {
                        comments += self.style.line_end;
                        comments += layout::indentation_at(text, span.start);
                    } else {
                        comments += " ";
                    }
                }
                at = end.unwrap_or(at + 1);
            }
            at = token.span.end as usize;
        }
        if kept.iter().any(|it| !layout::has_whole_directives(it.of(text))) {
            return Err("a preprocessor directive stands in it");
        }
        Ok(comments)
    }

    fn filled(&self, found: &Match, inner: &[Rewritten]) -> Rewritten {
        let Replacement { template, slots, statements } = self.replacement;
        let indentation = layout::indentation_at(self.text(), found.span.start);
        let fitted = self.style.fit(template.text(), indentation);
        let mut precedence = Precedence::of(template.tree().root().first());
        let mut statements = *statements;
        let mut edits = Vec::new();
        for ((word, _), slot) in placeholders_in(&fitted).into_iter().zip(slots) {
            let Some(capture) = found.captures.iter().find(|it| it.name == slot.name) else { continue };
            let is_first_line = layout::line_start(&fitted, word.start) == 0;
            let margin = if is_first_line { indentation } else { layout::indentation_at(&fitted, word.start) };
            let rest = &fitted[word.end as usize..];
            let semicolon = if slot.is_statement { rest.find(';').map_or(0, |at| at as u32 + 1) } else { 0 };
            let statement = Span::new(word.start, word.end + semicolon);
            // Statements of several lines open up a block that the template has on one.
            if capture.statements > 0
                && capture.span.of(self.text()).contains(is_line_break)
                && let Some(inside) = inside_of_braces(&fitted, statement)
            {
                let Style { line_end, unit } = self.style;
                let (code, _) = self.captured(capture, inner, &format!("{margin}{unit}"));
                edits.push(TextEdit::new(inside, format!("{line_end}{margin}{unit}{code}{line_end}{margin}")));
                continue;
            }
            let (mut code, own) = self.captured(capture, inner, margin);
            let is_expression = capture.statements == 0 && !code.is_empty();
            if slot.is_outermost {
                precedence = own;
                statements += if is_expression { usize::from(slot.is_statement) } else { capture.statements };
            }
            // What follows on its line would become a part of a comment at its end.
            let goes_on = !fitted[statement.end as usize..].starts_with(is_line_break);
            if goes_on && layout::ends_in_comment(&code) {
                code = code + self.style.line_end + margin;
            }
            edits.push(if is_expression {
                let needs = needs_after(&fitted[..word.start as usize], &code, slot.needs);
                TextEdit::new(statement, parenthesized(code, own, needs) + if slot.is_statement { ";" } else { "" })
            } else if slot.is_embedded
                && (capture.statements != 1 || takes_else(&code, &fitted[statement.end as usize..]))
            {
                TextEdit::new(statement, braced(&code))
            } else if code.is_empty() {
                TextEdit::new(with_separator(&fitted, statement), "")
            } else {
                TextEdit::new(statement, code)
            });
        }
        let mut text = TextEdits::new(edits).apply(&fitted).trim_start().to_owned();
        // A comment at its end needs a line break only before code.
        if self.text()[found.span.end as usize..].starts_with(is_line_break) && !found.is_embedded {
            text.truncate(text.trim_end().len());
        }
        if found.is_embedded && (statements != 1 || takes_else(&text, &self.text()[found.span.end as usize..])) {
            text = braced(&text);
        }
        let needs = needs_after(&self.text()[..found.span.start as usize], &text, found.needs);
        Rewritten { edit: TextEdit::new(found.span, text), precedence, needs }
    }

    /// Its code with the matches in it replaced, for a line that is indented by `margin`.
    fn captured(&self, capture: &Capture, inner: &[Rewritten], margin: &str) -> (String, Precedence) {
        let inner = Vec::from_iter(inner.iter().filter(|it| within(capture.span, it.edit.span)));
        let (code, precedence) = match inner[..] {
            [only] if only.edit.span == capture.span => (only.edit.text.clone(), only.precedence),
            _ => {
                let edits = TextEdits::new(inner.iter().map(|it| it.placed(capture.span.start)).collect());
                (edits.apply(capture.span.of(self.text())), capture.precedence)
            }
        };
        let old_margin = layout::indentation_at(self.text(), capture.span.start);
        if old_margin == margin || !code.contains(is_line_break) {
            return (code, precedence);
        }
        (self.style.fit(&format!("{old_margin}{code}"), margin), precedence)
    }
}

/// What its place needs of an expression, or parentheses in any case where `1-` would meet `-a`.
fn needs_after(before: &str, code: &str, needs: Precedence) -> Precedence {
    if layout::would_fuse(before, code) { Precedence::PRIMARY } else { needs }
}

/// Whether `rest` starts with an `else`, and the statement ends in an `if` that has none.
fn takes_else(statement: &str, rest: &str) -> bool {
    if Code::plain(rest).lexer().next().is_none_or(|token| token.span.of(rest) != "else") {
        return false;
    }
    let end = layout::end_of_code(statement);
    let tree = parse_fragment(Code::plain(statement), Fragment::Statements, Span::new(0, statement.len() as u32));
    let is_open = |node: Node| node.kind() == NodeKind::If && node.child(Role::Alternative).is_none();
    tree.root().descendants().any(|node| is_open(node) && node.span().end == end)
}

fn braced(statements: &str) -> String {
    if statements.is_empty() { "{ }".to_owned() } else { format!("{{ {statements} }}") }
}

/// What lies between `{` and `}`, if that is only `span` and blanks.
fn inside_of_braces(text: &str, span: Span) -> Option<Span> {
    let before = text[..span.start as usize].trim_end_matches(' ');
    let after = text[span.end as usize..].trim_start_matches(' ');
    let is_enclosed = before.ends_with('{') && after.starts_with('}');
    is_enclosed.then(|| Span::new(before.len() as u32, (text.len() - after.len()) as u32))
}

/// A run of nothing takes a comma along, or its line.
fn with_separator(text: &str, span: Span) -> Span {
    let before = layout::filled_up_to(text, span.start);
    let after = text[span.end as usize..].trim_start();
    match after.strip_prefix(',') {
        Some(rest) if !text[..before as usize].ends_with(',') => {
            Span::new(span.start, (text.len() - rest.trim_start().len()) as u32)
        }
        _ => Span::new(before - u32::from(text[..before as usize].ends_with(',')), span.end),
    }
}

/// It promises nothing of what the new code means. It imports what only one namespace has, and notes the errors it adds.
pub fn plan(view: &View, matches: &[Match], replacement: &Replacement) -> Plan {
    let model = &view.snapshot.model;
    let place = |document: &Document, at: u32| {
        let (line, column) = document.summary.text.position(at);
        format!("{} L{line}:{column}", document.path.relative_to(&view.base))
    };
    let mut notes = Vec::new();
    let mut files: Vec<(&Document, Vec<TextEdit>)> = Vec::new();
    for of_file in matches.chunk_by(|a, b| model.document(a.document).path == model.document(b.document).path) {
        let document = model.document(of_file[0].document);
        let mut rewriter =
            Rewriter { document, style: Style::of(document.summary.text.as_str()), replacement, done: Vec::new() };
        let first_note = notes.len();
        for found in of_file.iter().rev() {
            if let Err(reason) = rewriter.rewrite(found) {
                notes.insert(first_note, format!("{} is left: {reason}", place(document, found.span.start)));
            }
        }
        if !rewriter.done.is_empty() {
            files.push((document, rewriter.done.iter().map(|it| it.placed(0)).collect()));
        }
    }
    let title = format!("replace {}", counted(matches.len() - notes.len(), "place"));

    let main = Variant::main(&view.snapshot);
    let changes_with = |directives: &[(FilePath, String)]| {
        let change = |(document, edits): &(&Document, Vec<TextEdit>)| {
            let own = directives.iter().filter(|(path, _)| *path == document.path).map(|(_, it)| it.clone());
            FileChange::editing(document, with_imports(document, edits.clone(), own.collect()))
        };
        Vec::from_iter(files.iter().map(change))
    };
    let mut changes = changes_with(&[]);
    let mut trial = Trial::of_news(&main, &changes);
    let mut directives = Vec::new();
    for finding in trial.errors.iter().chain(&trial.doubts) {
        if let Some(namespace) = sole_import(&trial.model, &trial.bindings, finding) {
            directives.push((trial.model.document(finding.document).path.clone(), format!("using {namespace};")));
        }
    }
    if !directives.is_empty() {
        changes = changes_with(&directives);
        trial = Trial::of_news(&main, &changes);
    }
    if let Some(first) = trial.errors.first() {
        let at = place(trial.model.document(first.document), first.at);
        notes.insert(
            0,
            format!("it adds errors, which transaction_preview lists, such as {at} {}: {}", first.id, first.message),
        );
    }
    Plan { title, changes, notes, ..Plan::default() }
}
