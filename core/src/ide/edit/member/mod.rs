//! Replaces, inserts and deletes whole declarations.

mod declaration;
mod validity;

pub use declaration::Declaration;
use validity::check_syntax;

use super::FileChange;
use super::layout::{self, Style, end_of_code, end_of_line, indentation_at, starts_line};
use crate::base::{Span, TextEdit, is_line_break};
use crate::decl::TypeKind;
use crate::error::Error;
use crate::lang::csharp::syntax::{self, Code, Extent};
use crate::model::Shape;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Replace,
    InsertBefore,
    InsertAfter,
    Add,
    Delete,
}

impl Declaration<'_> {
    /// `defines` are the preprocessor symbols of its project.
    pub fn edit(&self, action: Action, code: &str, defines: &[String]) -> Result<FileChange, Error> {
        if action != Action::Delete {
            check_syntax(code, self.shape(action)?, defines)?;
        }
        let style = Style::of(self.text);
        let fitted = style.fit(code, self.indentation());
        let edits = match action {
            Action::Delete => vec![TextEdit::new(self.removed()?, "")],
            Action::Replace => self.replace(&fitted)?,
            Action::Add => self.add(code, style),
            Action::InsertBefore => vec![self.insert_before(&fitted)?],
            Action::InsertAfter => self.insert_after(&fitted),
        };
        Ok(FileChange::editing(self.document, edits))
    }

    /// What the new code has to be.
    fn shape(&self, action: Action) -> Result<Shape, Error> {
        let adds = action == Action::Add;
        if adds && (!self.is_type() || self.ty.decl.kind == TypeKind::Delegate) {
            return Err(Error::invalid("add needs a type that can have members", "name the type, or use insert_after"));
        }
        Ok(match self.ty.decl.kind {
            TypeKind::Enum if adds || !self.is_type() => Shape::EnumMember,
            _ if self.is_type() && self.ty.parent.is_none() && !adds => Shape::Directive,
            _ => Shape::Member,
        })
    }

    fn indentation(&self) -> &str {
        indentation_at(self.text, self.extent.span.start)
    }

    fn new_line(&self) -> String {
        format!("{}{}", layout::line_end_of(self.text), self.indentation())
    }

    fn insert_before(&self, fitted: &str) -> Result<TextEdit, Error> {
        let start = self.start()?;
        let added = self.listed(fitted, true) + &self.gap(fitted);
        if !starts_line(self.text, start) {
            return Ok(self.set_apart(Span::new(start, start), added));
        }
        let lines = joined(self.indentation(), added.trim_end_matches([' ', '\t']));
        Ok(TextEdit::insert(layout::line_start(self.text, start), lines))
    }

    pub fn insert_after(&self, fitted: &str) -> Vec<TextEdit> {
        let end = self.end();
        let has_comma = self.end() > self.extent.span.end;
        let comma = TextEdit::insert(end, if self.is_enum_member() && !has_comma { "," } else { "" });
        let at = end_of_line(self.text, end).unwrap_or(end);
        vec![comma, self.set_apart(Span::new(at, at), joined(&self.gap(fitted), &self.listed(fitted, has_comma)))]
    }

    /// Between it and a new neighbour.
    fn gap(&self, neighbour: &str) -> String {
        let own = self.with_comments().unwrap_or(self.extent.span);
        let is_compact = |code: &str| {
            !code.contains(is_line_break)
                && (self.is_enum_member() || code[..end_of_code(code) as usize].ends_with(';'))
        };
        let has_its_lines = starts_line(self.text, own.start) || end_of_line(self.text, own.end).is_some();
        match () {
            _ if !has_its_lines && is_inline(neighbour) => " ".to_owned(),
            _ if !has_its_lines || is_compact(neighbour) && is_compact(own.of(self.text)) => self.new_line(),
            _ => layout::line_end_of(self.text).to_owned() + &self.new_line(),
        }
    }

    fn listed(&self, code: &str, wants_comma: bool) -> String {
        if self.is_enum_member() { with_comma(code, wants_comma) } else { code.to_owned() }
    }

    /// A directive has to start its line, and like a comment it would swallow what follows on it.
    fn set_apart(&self, span: Span, mut code: String) -> TextEdit {
        if code.starts_with('#') && !starts_line(self.text, span.start) {
            code.insert_str(0, &self.new_line());
        }
        let is_followed = !self.text[span.end as usize..].split(is_line_break).next().unwrap_or("").trim().is_empty();
        if is_followed && ends_in_comment(&code) {
            code += &self.new_line();
        }
        TextEdit::new(span, code)
    }

    /// Documentation, attributes and comments stay, unless the code brings its own.
    fn replace(&self, fitted: &str) -> Result<Vec<TextEdit>, Error> {
        if self.variables().len() > 1 {
            let next = "delete it and add it anew, or use edit_file";
            return Err(Error::invalid("its declaration has other variables too", next));
        }
        let (Extent { span, after_attributes, .. }, head) = (self.extent, self.head()?);
        let first = Code::plain(fitted).lexer().bump();
        let (comments, declaration) = fitted.split_at(first.span.start as usize);
        let start = if first.is(b'[') { head } else { after_attributes };
        if start > head && !layout::directives(comments).is_empty() {
            let cause = "the code starts with a directive, which would split the attributes";
            return Err(Error::invalid(cause, "repeat the attributes in the code"));
        }
        let has_own_remark = declaration[end_of_code(declaration) as usize..].trim_start().starts_with('/');
        let end = if has_own_remark { end_of_line(self.text, self.end()).unwrap_or(self.end()) } else { self.end() };
        // An `#if` that is replaced may have stood further left.
        let margin =
            if start == head { self.indentation().strip_prefix(indentation_at(self.text, start)) } else { None };
        let declaration = self.listed(declaration, self.end() > span.end);
        Ok(vec![
            TextEdit::insert(head, margin.unwrap_or("")),
            self.replace_comments(comments, head)?,
            self.set_apart(self.whole(Span::new(start, end))?, declaration),
        ])
    }

    fn replace_comments(&self, comments: &str, head: u32) -> Result<TextEdit, Error> {
        let all = Span::new(0, comments.len() as u32);
        let is_documented = !syntax::documentation_comments(Code::plain(comments), all).is_empty();
        let replaced = match self.documentation().filter(|old| is_documented && old.end <= head) {
            Some(old) => self.whole(Span::new(old.start, past_blanks(self.text, old.end)))?,
            None => Span::new(head, head),
        };
        let repeated = Span::new(self.start()?, replaced.start).of(self.text);
        Ok(self.set_apart(replaced, comments.strip_prefix(repeated).unwrap_or(comments).to_owned()))
    }

    /// After the type's last member.
    pub fn add(&self, code: &str, style: Style) -> Vec<TextEdit> {
        let text = self.text;
        let end = style.line_end;
        let outer = self.new_line();
        let members = self.ty.members.iter().map(|member| &member.outline).filter(|it| it.extension.is_none());
        let first = members.map(|it| it.extent.span.start).find(|&at| starts_line(text, at));
        let indentation =
            first.map_or(self.indentation().to_owned() + style.unit, |at| indentation_at(text, at).to_owned());
        let inner = format!("{end}{indentation}");
        let mut fitted = style.fit(code, &indentation);
        let body = Span::new(self.extent.header.end, self.extent.span.end);
        let tokens = Vec::from_iter(self.document.summary.code().lexer_in(body));
        let Some(closing) = tokens.iter().rposition(|token| token.is(b'}')).filter(|&at| at > 0) else {
            let semicolon = tokens.last().filter(|token| token.is(b';')).map_or(body.end, |token| token.span.start);
            return vec![TextEdit::new(Span::new(semicolon, body.end), format!("{outer}{{{inner}{fitted}{outer}}}"))];
        };
        let opening = tokens[0].span;
        let last = tokens[closing - 1];
        let closing = tokens[closing].span.start;
        let filled = layout::filled_up_to(text, closing);
        let is_enum = self.ty.decl.kind == TypeKind::Enum;
        let mut edits = Vec::new();
        if is_enum {
            fitted = with_comma(&fitted, last.is(b','));
            if !last.is(b'{') && !last.is(b',') {
                edits.push(TextEdit::insert(last.span.end, ","));
            }
        }
        let is_tight = filled == opening.end || is_enum && !fitted.contains(is_line_break);
        let added = if is_tight { "" } else { end }.to_owned() + &joined(&inner, &fitted);
        let is_one_line = !Span::new(opening.start, closing).of(text).contains(is_line_break);
        if is_one_line && filled > opening.end && is_inline(&fitted) {
            edits.push(TextEdit::insert(filled, format!(" {fitted}")));
        } else if starts_line(text, closing) {
            edits.push(TextEdit::insert(end_of_line(text, filled).unwrap_or(filled), added));
        } else {
            edits.push(TextEdit::new(Span::new(filled, closing), added + &outer));
            if is_one_line {
                edits.extend(self.unfold(opening, filled, &inner));
            }
        }
        edits
    }

    /// Gives the opening brace of a one-line body a line of its own.
    fn unfold(&self, opening: Span, filled: u32, inner: &str) -> Vec<TextEdit> {
        let before = Span::new(layout::filled_up_to(self.text, opening.start), opening.start);
        let content = past_blanks(self.text, opening.end);
        let mut edits = Vec::new();
        if !starts_line(self.text, opening.start) {
            edits.push(TextEdit::new(before, self.new_line()));
        }
        if content < filled {
            edits.push(TextEdit::new(Span::new(opening.end, content), inner));
        }
        edits
    }
}

fn past_blanks(text: &str, at: u32) -> u32 {
    (text.len() - text[at as usize..].trim_start().len()) as u32
}

/// An `#if` is not indented.
fn joined(gap: &str, code: &str) -> String {
    if code.starts_with("#if") { gap.trim_end_matches([' ', '\t']) } else { gap }.to_owned() + code
}

/// Or in a directive.
fn ends_in_comment(code: &str) -> bool {
    !code[end_of_code(code) as usize..].rsplit(is_line_break).next().unwrap_or("").trim().is_empty()
}

fn is_inline(code: &str) -> bool {
    !code.contains(is_line_break) && !ends_in_comment(code)
}

fn with_comma(code: &str, wants_comma: bool) -> String {
    let (tokens, comment) = code.split_at(end_of_code(code) as usize);
    format!("{}{}{comment}", tokens.trim_end_matches(','), if wants_comma { "," } else { "" })
}
