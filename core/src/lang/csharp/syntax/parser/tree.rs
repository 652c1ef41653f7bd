//! The notes that the parser takes, and the tree that they give.

use super::Parser;
use crate::base::{Name, Span};
use crate::model::tree::{Limit, NodeKind, Role, Tree, TreeBuilder};

/// A node, as a range of tokens. A token that no note names is a [`NodeKind::Token`] with no role.
#[derive(Clone, Copy)]
pub struct Note {
    pub kind: NodeKind,
    pub role: Role,
    pub start: u32,
    pub end: u32,
}

const NONE: u32 = u32::MAX;

impl<'a> Parser<'a> {
    /// The tokens from `start` up to here are one node.
    pub(super) fn node(&mut self, start: usize, kind: NodeKind) {
        self.notes.push(Note { kind, role: Role::Other, start: start as u32, end: self.at as u32 });
    }

    /// Takes one token.
    pub(super) fn leaf(&mut self, kind: NodeKind) {
        let start = self.at;
        self.bump();
        self.node(start, kind);
    }

    /// Gives a role to what was read last, be it a node or a mere token.
    pub(super) fn role(&mut self, role: Role) {
        let index = self.last_note();
        self.notes[index].role = role;
    }

    /// The index of the note for what was read last.
    pub(super) fn last_note(&mut self) -> usize {
        if self.notes.last().is_none_or(|note| note.end as usize != self.at) {
            self.node(self.at.saturating_sub(1), NodeKind::Token);
        }
        self.notes.len() - 1
    }

    pub(super) fn last_kind(&self) -> NodeKind {
        self.notes.last().map_or(NodeKind::Missing, |note| note.kind)
    }

    pub(super) fn tree(&self, span: Span) -> Tree<'a> {
        let mut builder = TreeBuilder::with_capacity(self.code.text, span, self.tokens.len() + self.notes.len());
        self.build(&mut builder);
        builder.finish()
    }

    /// The notes came innermost first, and the builder wants them outermost first.
    fn build(&self, builder: &mut TreeBuilder) {
        // For each token, the notes that start at it form a list from the outermost inwards.
        let mut outermost = vec![NONE; self.tokens.len()];
        let mut inner = Vec::with_capacity(self.notes.len());
        for (index, note) in self.notes.iter().enumerate() {
            inner.push(std::mem::replace(&mut outermost[note.start as usize], index as u32));
        }
        let mut ends = Vec::new();
        let mut at = 0;
        let mut next = outermost[0];
        while (at as usize) < self.tokens.len() - 1 {
            let note = match next {
                NONE => Note { kind: NodeKind::Token, role: Role::Other, start: at, end: at + 1 },
                index => self.notes[index as usize],
            };
            let span = Span::new(self.tokens[at as usize].start, self.tokens[note.end as usize - 1].end());
            if let Some(name) = self.name_of_leaf(note.kind, span) {
                builder.leaf(note.kind, note.role, span, name);
            } else if !builder.open(note.kind, note.role) {
                builder.leave_out(note.role, span, Limit::Nesting);
            } else if note.kind == NodeKind::Interpolated {
                self.build_holes(builder, at as usize, span);
                builder.close();
            } else {
                ends.push(note.end);
                next = inner[next as usize];
                continue;
            }
            at = note.end;
            next = outermost[at as usize];
            while ends.pop_if(|end| *end == at).is_some() {
                builder.close();
            }
        }
    }

    /// `None` for a node that has children.
    fn name_of_leaf(&self, kind: NodeKind, span: Span) -> Option<Name> {
        use NodeKind::*;
        match kind {
            Identifier => Some(self.code.name(span)),
            Token | Modifier | PredefinedType | Discard | This | Base => Some(Name::new(span.of(self.code.text))),
            String | Literal => Some(Name::EMPTY),
            _ => None,
        }
    }

    /// `$"a{b}c{d}"` has the shape of a call with the arguments `b` and `d`, whose marks have no width.
    fn build_holes(&self, builder: &mut TreeBuilder, token: usize, literal: Span) {
        let mark = |builder: &mut TreeBuilder, spelling: &str, at: u32| {
            builder.leaf(NodeKind::Token, Role::Other, Span::new(at, at), Name::new(spelling));
        };
        builder.leaf(NodeKind::Token, Role::Callee, literal, Name::EMPTY);
        if !builder.open(NodeKind::ArgumentList, Role::Arguments) {
            return;
        }
        mark(builder, "(", literal.end);
        for (position, hole) in self.holes[&token].iter().enumerate() {
            if position > 0 {
                mark(builder, ",", hole.start);
            }
            hole.parser.build(builder);
        }
        mark(builder, ")", literal.end);
        builder.close();
    }
}
