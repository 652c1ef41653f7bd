//! Razor's syntax: markup with C# in it, and C# with markup in it.
//!
//! Nothing here reads C#. A piece of it is only a span, with holes where markup interrupts it: in
//! `@if (a) { <b>@c</b> }`, the [`CSharp`] runs from `if` to `}`, and its one hole holds the element.

mod code;
mod directives;
mod markup;

use crate::base::Span;
pub use crate::lang::markup::{is_in_name, is_name_start};
use crate::model::SyntaxError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `.razor`
    Component,
    /// `.cshtml`: an MVC view, or a Razor Page.
    View,
}

#[derive(Default)]
pub struct File {
    pub nodes: Vec<Node>,
    pub directives: Vec<Directive>,
    /// What stands between the braces of each `@code` or `@functions`.
    pub member_blocks: Vec<CSharp>,
    /// The first. What follows it may have been read wrongly.
    pub error: Option<SyntaxError>,
    /// Where it first nests past the limit.
    pub too_deep_at: Option<u32>,
}

pub enum Node {
    /// Text that is not blank.
    Text,
    /// `@name.Length` or `@(a + b)`. `at` is the place of the `@`.
    Output {
        at: u32,
        code: CSharp,
    },
    /// `@if (a) { }`, or the inside of `@{ }`.
    Statements(CSharp),
    Element(Element),
    /// `@section Name { }`
    Section {
        at: u32,
        nodes: Vec<Node>,
    },
}

pub struct CSharp {
    pub span: Span,
    pub holes: Vec<Hole>,
}

pub struct Hole {
    pub span: Span,
    pub kind: HoleKind,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HoleKind {
    Comment,
    /// Markup in the place of a statement.
    Statement,
    /// `@<b>text</b>`, in the place of an expression.
    Template,
}

pub struct Element {
    /// It follows the `<` at once.
    pub name: Span,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Node>,
    pub name_in_end_tag: Option<Span>,
}

pub struct Attribute {
    /// With any `@`. It is empty for code that stands among the attributes.
    pub name: Span,
    /// Without its quotes.
    pub value: Option<Span>,
    /// The code in the value.
    pub nodes: Vec<Node>,
}

pub struct Directive {
    pub kind: DirectiveKind,
    /// From the `@`.
    pub span: Span,
    pub argument: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectiveKind {
    AddTagHelper,
    Attribute,
    Implements,
    Inherits,
    Inject,
    Layout,
    Model,
    Namespace,
    Page,
    PreserveWhitespace,
    RemoveTagHelper,
    RenderMode,
    TagHelperPrefix,
    TypeParameter,
    Using,
}

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    /// Of markup and code within one another.
    depth: usize,
    /// How often an open bracket has led to the end of the file.
    dead_ends: usize,
    file: File,
}

pub fn parse(text: &str, dialect: Dialect) -> File {
    let mut parser = Parser { text, dialect, at: 0, depth: 0, dead_ends: 0, file: File::default() };
    parser.file.nodes = parser.markup(markup::Until::EndOfFile);
    parser.file
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        if is_there {
            self.at += text.len();
        }
        is_there
    }

    fn skip_while(&mut self, is_wanted: impl Fn(char) -> bool) -> Span {
        let start = self.at;
        self.at = self.text.len() - self.rest().trim_start_matches(is_wanted).len();
        self.span_from(start)
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(start as u32, self.at as u32)
    }

    fn error(&mut self, at: usize, id: &'static str, message: &str) {
        if self.file.error.as_ref().is_none_or(|earlier| at < earlier.at as usize) {
            self.file.error = Some(SyntaxError { at: at as u32, id, message: message.to_owned() });
        }
    }
}

impl File {
    /// Every node, those within code and attributes too, each before those that it holds.
    pub fn walk<'f>(&'f self, visit: &mut impl FnMut(&'f Node)) {
        walk(&self.nodes, visit);
        for hole in self.member_blocks.iter().flat_map(|block| &block.holes) {
            walk(&hole.nodes, visit);
        }
    }

    pub fn elements(&self) -> Vec<&Element> {
        let mut elements = Vec::new();
        self.walk(&mut |node| {
            if let Node::Element(element) = node {
                elements.push(element);
            }
        });
        elements
    }

    pub fn directives_of(&self, kind: DirectiveKind) -> impl Iterator<Item = &Directive> {
        self.directives.iter().filter(move |directive| directive.kind == kind)
    }
}

fn walk<'f>(nodes: &'f [Node], visit: &mut impl FnMut(&'f Node)) {
    for node in nodes {
        visit(node);
        match node {
            Node::Text => {}
            Node::Output { code, .. } | Node::Statements(code) => {
                code.holes.iter().for_each(|hole| walk(&hole.nodes, visit));
            }
            Node::Element(element) => {
                element.attributes.iter().for_each(|attribute| walk(&attribute.nodes, visit));
                walk(&element.children, visit);
            }
            Node::Section { nodes, .. } => walk(nodes, visit),
        }
    }
}

impl CSharp {
    /// What is left between its holes.
    pub fn pieces(&self) -> Vec<Span> {
        let mut pieces = Vec::new();
        let mut start = self.span.start;
        for hole in &self.holes {
            pieces.push(Span::new(start, hole.span.start));
            start = hole.span.end;
        }
        pieces.push(Span::new(start, self.span.end));
        pieces
    }
}

impl Element {
    /// Of its `<`.
    pub fn start(&self) -> u32 {
        self.name.start - 1
    }

    pub fn attribute(&self, text: &str, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.of(text) == name)
    }
}
