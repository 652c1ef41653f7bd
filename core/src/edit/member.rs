//! Replaces, inserts and deletes whole declarations.

use super::FileChange;
use super::layout::{self, Style, indentation_at, starts_line};
use crate::base::{SourceText, Span, TextEdit};
use crate::decl::{MemberKind, TypeKind};
use crate::error::Error;
use crate::index::Document;
use crate::summary::TypeSummary;
use crate::syntax::errors::first_token_error;
use crate::syntax::tree::Tree;
use crate::syntax::{self, Code, Extent, Shape};
use crate::types::{Model, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Replace,
    InsertBefore,
    InsertAfter,
    Add,
    Delete,
}

/// A member, or one part of a type.
pub struct Declaration<'a> {
    document: &'a Document,
    source: &'a SourceText,
    place: Place,
    /// The type that it is, or the one that holds it.
    ty: &'a TypeSummary,
    /// The preprocessor symbols of its project.
    defines: &'a [String],
}

impl<'a> Declaration<'a> {
    pub fn new(model: &'a Model, place: Place, defines: &'a [String]) -> Declaration<'a> {
        let document = model.document(place.part.document);
        Declaration { document, source: &document.summary.text, place, ty: model.part(place.part), defines }
    }

    fn is_type(&self) -> bool {
        self.ty.name_at == self.place.name_at
    }

    fn is_enum_member(&self) -> bool {
        !self.is_type() && self.ty.decl.kind == TypeKind::Enum
    }

    fn start(&self) -> u32 {
        layout::start_with_comments(self.source, self.document.summary.code(), self.place.extent.trivia())
    }

    /// After an enum member's comma, if it has one.
    fn end(&self) -> u32 {
        let next = self.document.summary.code().token_at(self.place.extent.span.end);
        if self.is_enum_member() && next.is(b',') { next.span.end } else { self.place.extent.span.end }
    }

    pub fn edit(&self, action: Action, code: &str) -> Result<FileChange, Error> {
        let (text, extent) = (self.source.as_str(), self.place.extent);
        let (style, indentation) = (Style::of(text), indentation_at(text, extent.span.start));
        let shape = match self.ty.decl.kind {
            TypeKind::Enum if action == Action::Add || !self.is_type() => Shape::EnumMember,
            _ if self.is_type() && self.ty.parent.is_none() && action != Action::Add => Shape::Directive,
            _ => Shape::Member,
        };
        let code = if shape == Shape::EnumMember { code.trim_end().trim_end_matches(',') } else { code };
        if action != Action::Delete {
            check_syntax(code, shape, self.defines)?;
        }
        let fitted = style.fit(code, indentation);
        let is_compact = |text: &str| !text.contains(['\n', '\r']) && text.ends_with(';');
        let is_tight = self.is_enum_member()
            || is_compact(&fitted) && is_compact(Span::new(self.start(), extent.span.end).of(text));
        let gap = match starts_line(text, self.start()) || ends_in_comment(&fitted) {
            true => format!("{}{indentation}", style.line_end.repeat(if is_tight { 1 } else { 2 })),
            false => " ".to_owned(),
        };
        let edits = match action {
            Action::Delete => vec![TextEdit::new(self.removed()?, "")],
            Action::Replace => self.replace(&fitted, style)?,
            Action::Add => self.add(code, style)?,
            Action::InsertBefore => {
                vec![TextEdit::insert(self.start(), format!("{}{gap}", self.listed(&fitted, true)))]
            }
            Action::InsertAfter => {
                let lacks_comma = self.is_enum_member() && self.end() == extent.span.end;
                let end = layout::end_of_line(text, self.end());
                let tail = if end.is_none() && ends_in_comment(&fitted) { style.line_end } else { "" };
                let added = TextEdit::insert(
                    end.unwrap_or(self.end()),
                    format!("{gap}{}{tail}", self.listed(&fitted, !lacks_comma)),
                );
                lacks_comma.then(|| TextEdit::insert(self.end(), ",")).into_iter().chain([added]).collect()
            }
        };
        Ok(FileChange::editing(self.document, edits))
    }

    fn listed(&self, code: &str, wants_comma: bool) -> String {
        if self.is_enum_member() && wants_comma { with_comma(code) } else { code.to_owned() }
    }

    fn whole(&self, span: Span) -> Result<Span, Error> {
        let cause = "an #if or a #region begins or ends within the declaration";
        layout::has_whole_directives(span.of(self.source.as_str()))
            .then_some(span)
            .ok_or_else(|| Error::invalid(cause, "use edit_file"))
    }

    /// The names that a field's declaration has.
    fn variables(&self) -> Vec<u32> {
        let members = self.ty.members.iter().map(|member| &member.outline);
        members
            .filter(|it| it.extent.span == self.place.extent.span && it.kind != MemberKind::EnumMember)
            .map(|it| it.name_at)
            .collect()
    }

    /// With its comments and its lines.
    pub fn removed(&self) -> Result<Span, Error> {
        let (names, at) = (self.variables(), self.place.name_at);
        match names.iter().position(|&name| name == at).filter(|_| names.len() > 1) {
            Some(index) if index + 1 < names.len() => Ok(Span::new(at, names[index + 1])),
            Some(_) => {
                let comma = self.document.summary.code().lexer_in(Span::new(self.place.extent.span.start, at)).last();
                Ok(Span::new(comma.map_or(at, |comma| comma.span.start), self.place.extent.span.end - 1))
            }
            None => Ok(layout::with_its_lines(self.source, self.with_comments()?)),
        }
    }

    pub fn with_comments(&self) -> Result<Span, Error> {
        self.whole(Span::new(self.start(), self.end()))
    }

    /// Documentation and attributes stay, unless the code brings its own.
    fn replace(&self, fitted: &str, style: Style) -> Result<Vec<TextEdit>, Error> {
        if self.variables().len() > 1 {
            return Err(Error::invalid(
                "its declaration has other variables too",
                "delete it and add it anew, or use edit_file",
            ));
        }
        let (Extent { span, after_attributes, .. }, code) = (self.place.extent, self.document.summary.code());
        let first = Code::plain(fitted).lexer().bump();
        let (comments, declaration) = fitted.split_at(first.span.start as usize);
        let has_own_attributes = first.is(b'[');
        let comments_stay_whole = has_own_attributes || after_attributes == span.start;
        if comments.contains('#') && !comments_stay_whole {
            return Err(Error::invalid(
                "the code starts with a directive, which would split the attributes",
                "repeat the attributes in the code",
            ));
        }
        let replaced =
            self.whole(Span::new(if has_own_attributes { span.start } else { after_attributes }, span.end))?;
        let is_followed = layout::end_of_line(code.text, span.end).is_none() || self.is_enum_member();
        let tail = if is_followed && ends_in_comment(declaration) { style.line_end } else { "" };
        let mut edits = vec![TextEdit::new(replaced, format!("{declaration}{tail}"))];
        let is_documented =
            !syntax::documentation_comments(Code::plain(fitted), Span::new(0, first.span.start)).is_empty();
        match syntax::documentation_comments(code, self.place.extent.trivia()).first().filter(|_| is_documented) {
            Some(old) => edits.push(TextEdit::new(self.whole(Span::new(old.start, span.start))?, comments)),
            None if Span::new(self.start(), span.start).of(code.text) == comments => {}
            None => edits.push(TextEdit::insert(span.start, comments)),
        }
        Ok(edits)
    }

    /// After the type's last member.
    fn add(&self, code: &str, style: Style) -> Result<Vec<TextEdit>, Error> {
        if !self.is_type() || self.ty.decl.kind == TypeKind::Delegate {
            return Err(Error::invalid("add needs a type that can have members", "name the type, or use insert_after"));
        }
        let (text, extent, end) = (self.source.as_str(), self.place.extent, style.line_end);
        let outer = indentation_at(text, extent.span.start);
        let starts = self.ty.members.iter().map(|member| member.outline.extent.span.start);
        let inner = starts.filter(|&at| starts_line(text, at)).map(|at| indentation_at(text, at).to_owned()).next();
        let inner = inner.unwrap_or_else(|| format!("{outer}{}", style.unit));
        let tokens =
            Vec::from_iter(self.document.summary.code().lexer_in(Span::new(extent.header.end, extent.span.end)));
        let mut fitted = style.fit(code, &inner);
        let Some(closing) = tokens.iter().rposition(|token| token.is(b'}')).filter(|&at| at > 0) else {
            let body = format!("{end}{outer}{{{end}{inner}{fitted}{end}{outer}}}");
            return Ok(vec![TextEdit::new(Span::new(extent.header.end, extent.span.end), body)]);
        };
        let (last, closing) = (tokens[closing - 1], tokens[closing].span.start);
        let (is_empty, is_enum) = (last.is(b'{'), self.ty.decl.kind == TypeKind::Enum);
        let mut edits =
            Vec::from_iter((is_enum && !is_empty && !last.is(b',')).then(|| TextEdit::insert(last.span.end, ",")));
        if is_enum && last.is(b',') {
            fitted = with_comma(&fitted);
        }
        let filled = text[..closing as usize].trim_end().len() as u32;
        let gap = end.repeat(if is_empty || is_enum { 1 } else { 2 });
        edits.push(match starts_line(text, closing) {
            true => {
                TextEdit::insert(layout::end_of_line(text, filled).unwrap_or(filled), format!("{gap}{inner}{fitted}"))
            }
            false => TextEdit::new(Span::new(filled, closing), format!("{end}{inner}{fitted}{end}{outer}")),
        });
        Ok(edits)
    }
}

fn last_token_end(code: &str) -> usize {
    Code::plain(code).lexer().last().map_or(0, |token| token.span.end as usize)
}

/// Then whatever follows on its line would be swallowed.
fn ends_in_comment(code: &str) -> bool {
    last_token_end(code) < code.len()
}

fn with_comma(code: &str) -> String {
    let (tokens, comment) = code.split_at(last_token_end(code));
    format!("{tokens}{}{comment}", if tokens.ends_with(',') { "" } else { "," })
}

/// Refuses anything but whole declarations of that shape.
fn check_syntax(text: &str, shape: Shape, defines: &[String]) -> Result<(), Error> {
    let inactive = syntax::inactive_spans(text, defines);
    let (code, all) = (Code { text, inactive: &inactive }, Span::new(0, text.len() as u32));
    let source = SourceText::new(text.to_owned());
    let at = |offset: u32| source.position(offset.min(all.end));
    let outline = syntax::skim(code);
    let has_only_types =
        outline.statements.is_none() && outline.namespaces.len() == 1 && outline.namespaces[0].usings.is_empty();
    let trailing = &text[code.lexer().last().map_or(0, |token| token.span.end as usize)..];
    let fault = match first_token_error(code) {
        Some(error) => format!("at line {}, column {}, {}", at(error.at).0, at(error.at).1, error.message),
        None if code.lexer().next().is_none() => "it declares nothing".to_owned(),
        None if !layout::has_whole_directives(text) => "an #if or a #region does not end in it".to_owned(),
        None if trailing.rfind("/*").is_some_and(|open| !trailing[open + 2..].contains("*/")) => {
            "a comment does not end".to_owned()
        }
        None if shape == Shape::Directive && !has_only_types => "only a type can stand beside a type".to_owned(),
        None if Tree::parse(code, shape, all).has_errors => {
            let doubtful = syntax::lower(code, shape, all).doubtful.iter().map(|span| span.start).min();
            format!("it is not a whole declaration, from line {} on", at(doubtful.unwrap_or(0)).0)
        }
        None => return Ok(()),
    };
    Err(Error::invalid(format!("code does not parse: {fault}"), "correct it; edit_file writes text unchecked"))
}
