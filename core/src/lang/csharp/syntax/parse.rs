//! Gives the tree of a piece of a file.
//!
//! Our own parser reads valid code, which is nearly all, many times faster than tree-sitter does. tree-sitter reads the
//! rest, since it recovers well from errors.

use super::excerpt::Excerpt;
use super::lexer::Code;
use super::{parser, tolerant};
use crate::base::{Span, limits};
use crate::model::Shape;
use crate::model::tree::Tree;

/// What a piece is.
#[derive(Clone, Copy)]
pub enum Fragment {
    Member,
    EnumMember,
    Header(Header),
    Directive,
    /// What follows `using` or `using static`.
    UsingTarget,
    Statements,
    Expression,
    Type,
    /// Without their parentheses.
    Parameters,
}

/// A declaration up to its body.
#[derive(Clone, Copy)]
pub enum Header {
    Type,
    Delegate,
    Extension,
    /// Or an indexer.
    Property,
    EventWithAccessors,
    /// A method up to the `(` of its parameters.
    UnfinishedMethod,
    OtherMember,
}

/// What tree-sitter needs before and after a piece, to see a whole file.
pub struct Wrapping {
    pub before: &'static str,
    pub after: &'static str,
}

impl Fragment {
    pub fn of(shape: Shape) -> Fragment {
        match shape {
            Shape::Member => Fragment::Member,
            Shape::EnumMember => Fragment::EnumMember,
            Shape::Type => Fragment::Header(Header::Type),
            Shape::Delegate => Fragment::Header(Header::Delegate),
            Shape::Extension => Fragment::Header(Header::Extension),
            Shape::Directive => Fragment::Directive,
            Shape::Statements | Shape::Markup | Shape::Surrounding => Fragment::Statements,
        }
    }

    pub(super) fn wrapping(self) -> Wrapping {
        let (before, after) = match self {
            Fragment::Member => ("class C{", "}"),
            Fragment::EnumMember => ("enum E{", "}"),
            Fragment::Header(Header::Type) => ("", "{}"),
            Fragment::Header(Header::Delegate) => ("", ";"),
            Fragment::Header(Header::Extension) => ("class C{", "{}}"),
            Fragment::Header(Header::Property) => ("class C{", "{get;}}"),
            Fragment::Header(Header::EventWithAccessors) => ("class C{", "{add;}}"),
            Fragment::Header(Header::UnfinishedMethod) => ("class C{", ");}"),
            Fragment::Header(Header::OtherMember) => ("class C{", ";}"),
            Fragment::Directive => ("", ""),
            Fragment::UsingTarget => ("using ", ";"),
            Fragment::Statements => ("class C{void M(){", "}}"),
            Fragment::Expression => ("class C{int x=", ";}"),
            Fragment::Type => ("class C{object x=default(", ");}"),
            Fragment::Parameters => ("class C{void M(", "){}}"),
        };
        Wrapping { before, after }
    }
}

pub fn parse(code: Code<'_>, shape: Shape, span: Span) -> Tree<'_> {
    parse_fragment(code, Fragment::of(shape), span)
}

pub fn parse_fragment(code: Code<'_>, fragment: Fragment, span: Span) -> Tree<'_> {
    if span.len() <= limits::BODY_BYTES
        && let Some(tree) = parser::tree(code, fragment, span)
    {
        return tree;
    }
    parse_tolerantly(code, fragment, span)
}

pub(super) fn parse_tolerantly(code: Code<'_>, fragment: Fragment, span: Span) -> Tree<'_> {
    let Wrapping { before, after } = fragment.wrapping();
    tolerant::parse_excerpt(code, span, || Excerpt::new(code, before, span, after))
}
