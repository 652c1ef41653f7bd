//! What the server reads of a page: the `<% %>` blocks, and the tags that have `runat="server"`.

use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::base::Span;

static TAG: LazyLock<Regex> = LazyLock::new(|| regex(r#"<([A-Za-z0-9_:]+)((?:"[^"]*"|'[^']*'|[^<>"'])*)>"#));
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"([A-Za-z0-9_:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/>]+))"#));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[derive(Default)]
pub struct Page {
    /// `<%@ Page Inherits="Shop.Basket" %>`
    pub directives: Vec<Tag>,
    pub controls: Vec<Tag>,
    pub code: Vec<Block>,
    /// The members in each `<script runat="server">`.
    pub scripts: Vec<Span>,
    /// From a `<%` that is never closed.
    pub unclosed: Option<Span>,
}

pub struct Tag {
    pub name: Span,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy)]
pub struct Attribute {
    pub name: Span,
    pub value: Span,
}

pub struct Block {
    pub span: Span,
    /// `<%= %>` and its kin hold an expression, and `<% %>` holds statements.
    pub is_expression: bool,
}

impl Tag {
    fn new(text: &str, name: Span, rest: Span) -> Tag {
        let span = |found: Match| Span::new(rest.start + found.start() as u32, rest.start + found.end() as u32);
        let attributes = ATTRIBUTE.captures_iter(rest.of(text)).filter_map(|groups| {
            let mut groups = groups.iter().skip(1).flatten();
            Some(Attribute { name: span(groups.next()?), value: span(groups.next()?) })
        });
        Tag { name, attributes: attributes.collect() }
    }

    /// Letter case does not matter.
    pub fn value(&self, text: &str, name: &str) -> Option<Span> {
        self.attributes.iter().find(|it| it.name.of(text).eq_ignore_ascii_case(name)).map(|it| it.value)
    }
}

impl Page {
    pub fn parse(text: &str) -> Page {
        let mut page = Page::default();
        let markup = page.take_blocks(text);
        let mut read = 0;
        while let Some(groups) = TAG.captures_at(&markup, read) {
            let span =
                |group| groups.get(group).map_or(Span::default(), |it| Span::new(it.start() as u32, it.end() as u32));
            let tag = Tag::new(&markup, span(1), span(2));
            read = span(0).end as usize;
            // The parts of a control, such as a grid's columns, need no `runat` of their own.
            if tag.value(text, "runat").is_none() && !tag.name.of(text).contains(':') {
                continue;
            }
            if tag.name.of(text).eq_ignore_ascii_case("script") {
                let end = markup[read..].find("</script").map_or(markup.len(), |length| read + length);
                page.scripts.push(Span::new(read as u32, end as u32));
                read = end;
            } else {
                page.controls.push(tag);
            }
        }
        page
    }

    /// Gives the text with the blocks blanked, since one may stand in an attribute and hold any quote.
    fn take_blocks(&mut self, text: &str) -> String {
        let mut markup = String::with_capacity(text.len());
        while let Some(skipped) = text[markup.len()..].find("<%") {
            let start = markup.len() + skipped;
            markup.push_str(&text[markup.len()..start]);
            let rest = &text[start + 2..];
            let closing = if rest.starts_with("--") { "--%>" } else { "%>" };
            let Some(length) = rest.find(closing) else {
                self.unclosed = Some(Span::new(start as u32, text.len() as u32));
                return markup;
            };
            self.add_block(text, Span::new(start as u32 + 2, (start + 2 + length) as u32));
            markup.push_str(&" ".repeat(2 + length + closing.len()));
        }
        markup.push_str(&text[markup.len()..]);
        markup
    }

    fn add_block(&mut self, text: &str, inside: Span) {
        let written = inside.of(text);
        if written.starts_with('@') {
            let name = crate::lang::markup::words(text, inside).first().copied().unwrap_or(inside);
            self.directives.push(Tag::new(text, name, inside));
        } else if !written.starts_with(['-', '$']) {
            let code = written.trim_start_matches(['=', '#', ':']);
            let span = Span::new(inside.end - code.len() as u32, inside.end);
            self.code.push(Block { span, is_expression: code.len() < written.len() });
        }
    }

    pub fn directive_values(&self, text: &str, directive: &str, attribute: &str) -> impl Iterator<Item = Span> {
        let named = self.directives.iter().filter(move |it| it.name.of(text).eq_ignore_ascii_case(directive));
        named.filter_map(move |it| it.value(text, attribute))
    }

    pub fn inherits(&self, text: &str) -> Option<Span> {
        self.directives.iter().find_map(|directive| directive.value(text, "Inherits"))
    }
}
