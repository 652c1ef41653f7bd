//! Reads the attributes that set a generator to work. They go by their names alone, so that no package is needed.

use crate::base::{Code, Span};
use crate::decl::TypeRef;
use crate::lang::csharp::is_csharp;
use crate::lang::csharp::syntax::{self, Fragment, Kind, Token};
use crate::model::index::{Part, TypeId};
use crate::model::tree::Role;
use crate::model::{Extent, MemberId, Model, Position, Ty};

pub struct WrittenAttribute<'a> {
    /// Without its qualifier and its suffix.
    pub name: &'a str,
    /// The part of a type that has it, or whose member has it.
    pub part: Part,
    code: Code<'a>,
    arguments: Span,
}

pub fn at<'a>(model: &'a Model, part: Part, extent: &Extent) -> Vec<WrittenAttribute<'a>> {
    let summary = &model.document(part.document).summary;
    if extent.after_attributes <= extent.span.start || !is_csharp(summary) {
        return Vec::new();
    }
    let code = summary.code();
    let written = syntax::attributes(code, extent).into_iter();
    written.map(|(name, arguments)| WrittenAttribute { name, part, code, arguments }).collect()
}

pub fn of_type(model: &Model, id: TypeId) -> Vec<WrittenAttribute<'_>> {
    model.index.ty(id).parts.iter().flat_map(|&part| at(model, part, &model.part(part).extent)).collect()
}

pub fn of_member(model: &Model, id: MemberId) -> Vec<WrittenAttribute<'_>> {
    match model.member_place(id) {
        Some(place) if model.role(id).is_none_or(|role| role == crate::model::Role::Positional) => {
            at(model, place.part, &place.extent)
        }
        _ => Vec::new(),
    }
}

impl<'a> WrittenAttribute<'a> {
    pub fn mentions(&self, word: &str) -> bool {
        self.code.lexer_in(self.arguments).any(|token| token.span.of(self.code.text) == word)
    }

    /// The contents of its string literals.
    pub fn strings(&self) -> impl Iterator<Item = &'a str> {
        let text = self.code.text;
        let literals = self.code.lexer_in(self.arguments).filter(|token| token.kind == Kind::Quoted);
        literals.map(move |token| token.span.of(text).trim_matches(['@', '$', '"']))
    }

    /// The value of `Name = "value"`, `Name = true` or `Name = nameof(value)`.
    pub fn named(&self, name: &str) -> Option<&'a str> {
        let text = |token: &Token| token.span.of(self.code.text);
        let tokens: Vec<Token> = self.code.lexer_in(self.arguments).collect();
        let at = tokens.windows(2).position(|pair| text(&pair[0]) == name && pair[1].is(b'='))?;
        let value = tokens[at + 2..].iter().take_while(|token| !token.is(b',') && !token.is(b')')).last()?;
        Some(text(value).trim_matches(['@', '"']))
    }

    /// Whether the value of that argument is a `nameof`.
    pub fn is_name_of(&self, name: &str) -> bool {
        let words: Vec<&str> = self.code.lexer_in(self.arguments).map(|token| token.span.of(self.code.text)).collect();
        words.windows(3).any(|three| three == [name, "=", "nameof"])
    }

    /// The operand of its first `typeof`, as the type `owner` sees it.
    pub fn type_argument(&self, model: &Model, owner: TypeId) -> Option<Ty> {
        let mut lexer = self.code.lexer_in(self.arguments);
        let keyword = lexer.find(|token| token.span.of(self.code.text) == "typeof")?;
        if !lexer.bump().is(b'(') || !lexer.skip_brackets() {
            return None;
        }
        let tree =
            syntax::parse_fragment(self.code, Fragment::Expression, Span::new(keyword.span.start, lexer.offset()));
        let written: TypeRef = syntax::type_ref(tree.root().first().child(Role::Type)?);
        Some(model.resolve(model.scope_of(owner, self.part, Position::Inside), &written))
    }
}
