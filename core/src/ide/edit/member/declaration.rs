//! Which text belongs to a declaration.

use crate::base::{SourceText, Span};
use crate::decl::TypeKind;
use crate::error::Error;
use crate::ide::edit::layout;
use crate::lang::csharp::syntax::{self, Code, Extent};
use crate::model::index::Document;
use crate::model::summary::TypeSummary;
use crate::model::{Model, Place};

/// A member, or one part of a type.
pub struct Declaration<'a> {
    pub(super) document: &'a Document,
    pub(super) text: &'a str,
    pub(super) extent: Extent,
    name_at: u32,
    /// The type that it is, or the one that holds it.
    pub(super) ty: &'a TypeSummary,
}

fn split_by_directive() -> Error {
    Error::invalid("an #if or a #region begins or ends within the declaration", "use edit_file")
}

impl<'a> Declaration<'a> {
    pub fn new(model: &'a Model, place: Place) -> Result<Declaration<'a>, Error> {
        let (document, Place { extent, name_at, .. }) = (model.document(place.part.document), place);
        if document.summary.is_unbalanced {
            let cause =
                format!("the braces of {} do not pair up, so a declaration has no sure end", document.path.name());
            return Err(Error::invalid(cause, "repair them with edit_file"));
        }
        Ok(Declaration { document, text: document.summary.text.as_str(), extent, name_at, ty: model.part(place.part) })
    }

    fn source(&self) -> &SourceText {
        &self.document.summary.text
    }

    pub(super) fn is_type(&self) -> bool {
        self.ty.name_at == self.name_at
    }

    pub(super) fn is_enum_member(&self) -> bool {
        !self.is_type() && self.ty.decl.kind == TypeKind::Enum
    }

    /// What precedes it, after any other declaration that `#if` switches off.
    fn trivia(&self) -> Span {
        let tokens = Code::plain(self.text).lexer_in(self.extent.trivia());
        let ends = tokens.filter(|it| it.is(b';') || it.is(b'}') || it.is(b',') && self.is_enum_member());
        Span::new(ends.last().map_or(self.extent.lead, |token| token.span.end), self.extent.span.start)
    }

    /// Its first token, or the `#if` around attributes and modifiers that only some builds give it.
    pub(super) fn head(&self) -> Result<u32, Error> {
        let trivia = self.trivia();
        let mut start = Code::plain(self.text).lexer_in(trivia).next().map_or(trivia.end, |token| token.span.start);
        while self.whole(Span::new(start, self.extent.span.end)).is_err() {
            let above = self.source().line_span(self.source().line_of(start) - 1);
            let above = above.filter(|line| line.start >= trivia.start).ok_or_else(split_by_directive)?;
            start = above.start + layout::indentation_at(self.text, above.start).len() as u32;
        }
        Ok(start)
    }

    /// From the first `///` to the end of the last.
    pub(super) fn documentation(&self) -> Option<Span> {
        let trivia = self.trivia();
        let comments = syntax::documentation_comments(self.document.summary.code(), self.extent.trivia());
        Some(Span::new(comments.iter().find(|it| it.start >= trivia.start)?.start, comments.last()?.end))
    }

    /// With its documentation, and the comments that touch it from above.
    pub(super) fn start(&self) -> Result<u32, Error> {
        let head = self.head()?;
        let documentation = self.documentation().map(|it| Span::new(it.start, head));
        let start = documentation.and_then(|span| self.whole(span).ok()).map_or(head, |span| span.start.min(head));
        Ok(layout::start_of_comments_above(self.text, Span::new(self.trivia().start, start)))
    }

    /// After an enum member's comma, if it has one.
    pub(super) fn end(&self) -> u32 {
        let next = self.document.summary.code().token_at(self.extent.span.end);
        if self.is_enum_member() && next.is(b',') { next.span.end } else { self.extent.span.end }
    }

    pub(super) fn whole(&self, span: Span) -> Result<Span, Error> {
        if layout::has_whole_directives(span.of(self.text)) { Ok(span) } else { Err(split_by_directive()) }
    }

    pub fn with_comments(&self) -> Result<Span, Error> {
        self.whole(Span::new(self.start()?, self.end()))
    }

    /// The names that a field's declaration has.
    pub fn variables(&self) -> Vec<u32> {
        let members = self.ty.members.iter().map(|member| &member.outline);
        members.filter(|it| it.extent.span == self.extent.span).map(|it| it.name_at).collect()
    }

    /// With its comments and its lines, unless other variables share them.
    pub fn removed(&self) -> Result<Span, Error> {
        let names = self.variables();
        let at = self.name_at;
        let span = self.extent.span;
        let start_of_last = |span| self.document.summary.code().lexer_in(span).last().map_or(at, |it| it.span.start);
        let position = if names.len() > 1 { names.iter().position(|&name| name == at) } else { None };
        match position {
            Some(index) if index + 1 < names.len() => self.whole(Span::new(at, names[index + 1])),
            Some(_) => self.whole(Span::new(start_of_last(Span::new(span.start, at)), start_of_last(span))),
            None => Ok(layout::with_its_lines(self.source(), self.with_comments()?)),
        }
    }
}
