//! Makes one stream of C# tokens of a unit, so that `@if` and `@foreach` nest around their markup as they do in the
//! compiled class.
//!
//! Where markup has a meaning of its own, the stream has an *island*: a call with no name, which stands at the place of
//! the markup and holds the C# that is written there. Writing it as `·( )`,
//!
//! ```text
//! @foreach (var dog in dogs) { <Card Title="@dog.Name">@dog.Age</Card> }
//! foreach (var dog in dogs) { ·( ·(dog.Name), ·(() => { ·(dog.Age); }) ); }
//! ```
//!
//! An [`Island`] says what each one is. Whether an attribute's value is C# or text depends on the type of what it sets,
//! so lowering needs the model.

mod components;
mod directives;
mod elements;
mod tag_helpers;

use std::sync::Arc;

pub use self::components::{BIND, BIND_SUFFIXES, CHILD_CONTENT};
use super::components::{Component, ComponentScope, Property};
use super::details_of;
use super::header::Source;
use super::syntax::{Attribute, CSharp, Dialect, HoleKind, Node};
use super::tag_helpers::TagHelperScope;
use crate::base::{Code, HashMap, Span};
use crate::decl::TypeRef;
use crate::lang::csharp::syntax::Spliced;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::{Limit, Tree};
use crate::model::{Model, Scope, Shape, Target, Ty, Unit, UseKind};

pub enum Island {
    /// Its expression is written to the page.
    Output,
    /// Markup as a value. It holds one lambda.
    Template,
    /// It holds an island for each attribute that has C#, and one for each piece of content.
    Tag(Option<Arc<Component>>),
    /// It holds the expression, whose type this is in terms of the component's type parameters.
    Value { ty: Ty, role: ValueRole },
    /// For the component's type parameter at this position.
    TypeArgument(usize, TypeRef),
    /// It holds one lambda, in which a variable may have this name and type.
    Content(Option<(Ident, Ty)>),
    /// A view's model, on which `asp-for` names a member.
    Model,
    /// Types that a directive names.
    Types(Vec<TypeRef>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueRole {
    Passed,
    /// `@bind`, which reads and writes it.
    Bound,
    /// `@bind:get`
    Getter,
    /// `@bind:set` on an element, which is given what the getter has.
    Setter,
    /// `@ref`, which is given the component.
    Reference,
}

/// A use that the markup itself makes, and that no C# token stands for.
pub struct MarkupUse {
    pub ident: Ident,
    pub target: Target,
    pub kind: UseKind,
}

pub struct Lowered<'m> {
    pub model: &'m Model,
    pub scope: Scope,
    pub source: &'m Source,
    pub tokens: Spliced<'m>,
    /// By their places.
    pub islands: HashMap<u32, Island>,
    pub uses: Vec<MarkupUse>,
    /// From the unit's first fault on, nothing says for sure which tag or which block holds a name.
    pub unread: Option<Span>,
    code: Code<'m>,
    components: Option<ComponentScope<'m>>,
    tag_helpers: TagHelperScope,
}

pub fn lower<'m>(model: &'m Model, unit: &Unit) -> Lowered<'m> {
    let source = &*details_of(model, unit.scope.document).source;
    let code = model.document(unit.scope.document).summary.code();
    let fault = source.syntax.too_deep_at.or(source.syntax.error.as_ref().map(|error| error.at));
    let mut lowered = Lowered {
        model,
        scope: unit.scope,
        source,
        tokens: Spliced::new(code),
        islands: HashMap::default(),
        uses: Vec::new(),
        unread: fault.filter(|&at| unit.span.holds(at)).map(|at| Span::new(at, unit.span.end)),
        code,
        components: None,
        tag_helpers: TagHelperScope::default(),
    };
    match unit.shape {
        Shape::Surrounding => {
            lowered.find_tags_in_scope();
            lowered.nodes(&source.syntax.nodes);
        }
        Shape::Markup => {
            let directives = source.syntax.directives.iter();
            directives.filter(|it| it.span == unit.span).for_each(|directive| lowered.directive(directive));
        }
        _ => {
            for block in source.syntax.member_blocks.iter().filter(|block| block.span.holds(unit.span.start)) {
                if block.holes.iter().any(|hole| unit.span.holds(hole.span.start)) {
                    lowered.find_tags_in_scope();
                }
                lowered.part_of(block, unit.span);
            }
        }
    }
    lowered
}

impl<'m> Lowered<'m> {
    pub fn parse(&self, unit: &Unit) -> Tree<'m> {
        let mut tree = self.tokens.parse(unit.shape, unit.span);
        if let Some(unread) = self.unread {
            tree.unreadable.push(unread);
            if self.source.syntax.too_deep_at.is_some() {
                tree.exceeded = Some(Limit::Markup);
            }
        }
        tree
    }

    fn find_tags_in_scope(&mut self) {
        match self.source.dialect {
            Dialect::Component => self.components = Some(ComponentScope::new(self.model, self.scope)),
            Dialect::View => self.tag_helpers = TagHelperScope::new(self.model, self.scope),
        }
    }

    fn text(&self, span: Span) -> &'m str {
        span.of(self.code.text)
    }

    fn note(&mut self, ident: Ident, target: Target, kind: UseKind) {
        self.uses.push(MarkupUse { ident, target, kind });
    }

    fn note_property(&mut self, property: &Property, at: u32, kind: UseKind) {
        let target = Target::Symbol(crate::model::Symbol::Member(property.member));
        self.note(Ident { name: property.name, at }, target, kind);
    }

    /// `fill` adds what it holds.
    fn island(&mut self, at: u32, island: Island, fill: impl FnOnce(&mut Self)) {
        self.islands.insert(at, island);
        self.tokens.open_island(at);
        fill(self);
        self.tokens.close_island();
    }

    fn statement(&mut self, at: u32, island: Island, fill: impl FnOnce(&mut Self)) {
        self.island(at, island, fill);
        self.tokens.append(&[";"]);
    }

    fn lambda<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        self.tokens.append(&["(", ")", "=>", "{"]);
        self.nodes(nodes);
        self.tokens.append(&["}"]);
    }

    fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        for node in nodes {
            match node {
                Node::Text => {}
                Node::Output { at, code } => self.statement(*at, Island::Output, |this| this.csharp(code)),
                Node::Statements(code) => self.csharp(code),
                Node::Element(element) => self.element(element),
                Node::Section { at, nodes } => self.statement(*at, Island::Content(None), |this| this.lambda(nodes)),
            }
        }
    }

    fn csharp(&mut self, code: &CSharp) {
        self.part_of(code, code.span);
    }

    fn part_of(&mut self, code: &CSharp, span: Span) {
        let mut start = span.start;
        for hole in code.holes.iter().filter(|hole| span.holds(hole.span.start)) {
            self.tokens.copy(Span::new(start, hole.span.start));
            start = hole.span.end;
            match hole.kind {
                _ if !self.code.is_active(hole.span.start) => {}
                HoleKind::Comment => {}
                HoleKind::Statement => self.nodes(&hole.nodes),
                HoleKind::Template => self.island(hole.span.start, Island::Template, |this| this.lambda(&hole.nodes)),
            }
        }
        self.tokens.copy(Span::new(start, span.end));
    }

    /// The expression, if the value is nothing else.
    fn lone_expression<'a>(&self, attribute: &'a Attribute) -> Option<&'a CSharp> {
        let (value, [Node::Output { at, code }]) = (attribute.value?, &attribute.nodes[..]) else { return None };
        let around = [Span::new(value.start, *at), Span::new(code.span.end, value.end)];
        if around.iter().all(|&span| self.text(span).trim().is_empty()) { Some(code) } else { None }
    }

    /// A value that is all C#, whether or not it says so with an `@`.
    fn expression(&mut self, attribute: &Attribute) {
        if let Some(code) = self.lone_expression(attribute) {
            return self.csharp(code);
        }
        let Some(value) = attribute.value else { return };
        let mut start = value.start;
        for node in &attribute.nodes {
            // Within a string, an `@` is only a letter.
            if let Node::Output { at, .. } = node
                && self.code.lexer_in(Span::new(start, value.end)).any(|token| token.span.start == *at)
            {
                self.tokens.copy(Span::new(start, *at));
                start = at + 1;
            }
        }
        self.tokens.copy(Span::new(start, value.end));
    }

    /// One of a tag's islands. An attribute with no value has none.
    fn value(&mut self, attribute: &Attribute, ty: Ty, role: ValueRole) {
        if attribute.value.is_some_and(|value| !self.text(value).trim().is_empty()) {
            self.part_of_tag(attribute.name.start, Island::Value { ty, role }, |this| this.expression(attribute));
        }
    }

    /// A value that is text, with code here and there.
    fn text_value(&mut self, attribute: &Attribute) {
        if !attribute.nodes.is_empty() {
            // Code among the attributes starts where its empty name does.
            let at = if attribute.name.len() == 0 { attribute.name.start - 1 } else { attribute.name.start };
            self.part_of_tag(at, Island::Content(None), |this| this.lambda(&attribute.nodes));
        }
    }

    fn part_of_tag(&mut self, at: u32, island: Island, fill: impl FnOnce(&mut Self)) {
        self.tokens.separate_argument();
        self.island(at, island, fill);
    }
}
