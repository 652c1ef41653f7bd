//! Text, tags and attributes.

use super::{Attribute, Dialect, Element, Node, Parser, is_name_start};
use crate::base::{Span, limits};

/// They have no end tag.
const VOID_ELEMENTS: [&str; 16] = [
    "area", "base", "br", "col", "command", "embed", "hr", "img", "input", "keygen", "link", "meta", "param", "source",
    "track", "wbr",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    EndOfFile,
    /// Within code, markup is one element.
    EndOfElement,
    /// After `@:`.
    EndOfLine,
    /// In a section.
    ClosingBrace,
}

/// The elements whose end tags are still to come, and what has been finished outside them.
#[derive(Default)]
struct Nesting {
    open: Vec<Element>,
    finished: Vec<Node>,
}

impl Nesting {
    fn add(&mut self, node: Node) {
        let siblings = self.open.last_mut().map_or(&mut self.finished, |parent| &mut parent.children);
        if !matches!((&node, siblings.last()), (Node::Text, Some(Node::Text))) {
            siblings.push(node);
        }
    }

    fn close_innermost(&mut self) {
        if let Some(element) = self.open.pop() {
            self.add(Node::Element(element));
        }
    }
}

/// Whether markup starts here, and no comparison.
pub fn starts_tag(text: &str) -> bool {
    text.strip_prefix('<').is_some_and(|rest| rest.starts_with(|c| is_name_start(c) || "/!?@".contains(c)))
}

fn starts_with_ignoring_case(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

impl Parser<'_> {
    pub(super) fn markup(&mut self, until: Until) -> Vec<Node> {
        let (start, outer_depth) = (self.at, self.depth);
        let mut nesting = Nesting::default();
        let mut braces = 0usize;
        let is_special = |c| match until {
            Until::EndOfLine => matches!(c, '<' | '@' | '\n' | '\r'),
            Until::ClosingBrace => matches!(c, '<' | '@' | '{' | '}'),
            Until::EndOfFile | Until::EndOfElement => matches!(c, '<' | '@'),
        };
        loop {
            self.depth = outer_depth + nesting.open.len();
            let text = self.skip_while(|c| !is_special(c)).of(self.text);
            if !text.trim().is_empty() {
                nesting.add(Node::Text);
            }
            match self.rest().bytes().next() {
                None if until == Until::ClosingBrace => {
                    self.error(start - 1, "RZ1006", "the section has no closing }");
                    break;
                }
                None | Some(b'\n' | b'\r') => break,
                Some(b'@') => self.transition(text).into_iter().for_each(|node| nesting.add(node)),
                Some(b'<') if starts_tag(self.rest()) => self.tag(&mut nesting, until),
                Some(b'}') if braces == 0 => {
                    self.at += 1;
                    break;
                }
                Some(mark) => {
                    braces = braces + usize::from(mark == b'{') - usize::from(mark == b'}');
                    self.at += 1;
                    nesting.add(Node::Text);
                }
            }
            if until == Until::EndOfElement && nesting.open.is_empty() {
                break;
            }
        }
        if let Some(outermost) = nesting.open.first() {
            if until == Until::EndOfElement {
                self.not_closed(outermost, "RZ1025");
            } else if self.dialect == Dialect::Component && until == Until::EndOfFile {
                self.not_closed(outermost, "RZ9980");
            }
        }
        while !nesting.open.is_empty() {
            nesting.close_innermost();
        }
        self.depth = outer_depth;
        nesting.finished
    }

    fn not_closed(&mut self, element: &Element, id: &'static str) {
        let message = format!("the element <{}> is not closed", element.name.of(self.text));
        self.error(element.start() as usize, id, &message);
    }

    fn tag(&mut self, nesting: &mut Nesting, until: Until) {
        if self.eat("<!--") {
            let nodes = self.raw_text("-->");
            self.eat("-->");
            // A view runs the code in a comment. A component drops it.
            if self.dialect == Dialect::View {
                nodes.into_iter().for_each(|node| nesting.add(node));
            }
        } else if ["<?", "<![", "<!doctype"].iter().any(|start| starts_with_ignoring_case(self.rest(), start)) {
            self.raw_text(">").into_iter().for_each(|node| nesting.add(node));
            self.eat(">");
        } else if self.eat("</") {
            self.end_tag(nesting, until);
        } else {
            self.at += 1;
            self.start_tag(nesting);
        }
    }

    fn tag_name(&mut self) -> Span {
        self.skip_while(|c| !c.is_whitespace() && !"<>/@=\"'".contains(c))
    }

    fn start_tag(&mut self, nesting: &mut Nesting) {
        let name = self.tag_name();
        let attributes = self.attributes();
        let mut element = Element { name, attributes, children: Vec::new(), name_in_end_tag: None };
        let name = name.of(self.text);
        if self.eat("/>") {
            return nesting.add(Node::Element(element));
        }
        if !self.eat(">") {
            // In a view, only the browser has to understand it.
            if self.dialect == Dialect::Component {
                self.error(element.start() as usize, "RZ1024", &format!("the tag <{name} has no closing >"));
            }
            return nesting.add(Node::Element(element));
        }
        // `<Link>` may be a component, which does have an end tag.
        let may_be_component = self.dialect == Dialect::Component && name.starts_with(char::is_uppercase);
        let is_void = VOID_ELEMENTS.iter().any(|void| void.eq_ignore_ascii_case(name));
        if is_void && !(may_be_component && self.rest().contains(&format!("</{name}"))) {
            let end_tag = format!("</{name}>");
            if self.rest().trim_start().starts_with(&end_tag) {
                self.skip_while(char::is_whitespace);
                self.at += end_tag.len();
            }
            return nesting.add(Node::Element(element));
        }
        if name.eq_ignore_ascii_case("script") && !may_be_component && !self.holds_html(&element) {
            element.children = self.raw_text("</script");
        }
        if self.depth < limits::NESTING {
            return nesting.open.push(element);
        }
        // A view may leave its `<li>` open, and means no nesting by it.
        if self.dialect == Dialect::Component {
            self.file.too_deep_at.get_or_insert(element.start());
        }
        nesting.add(Node::Element(element));
    }

    fn holds_html(&self, script: &Element) -> bool {
        let kind = script.attribute(self.text, "type").and_then(|attribute| attribute.value);
        kind.is_some_and(|kind| kind.of(self.text).eq_ignore_ascii_case("text/html"))
    }

    fn end_tag(&mut self, nesting: &mut Nesting, until: Until) {
        let span = self.tag_name();
        // A view may compute a tag's name, as in `</h@(level)>`, though not within code.
        for attribute in self.attributes().into_iter().filter(|_| until != Until::EndOfElement) {
            attribute.nodes.into_iter().for_each(|node| nesting.add(node));
        }
        self.eat(">");
        let name = span.of(self.text);
        let is_it = |element: &Element| element.name.of(self.text).eq_ignore_ascii_case(name);
        let Some(position) = nesting.open.iter().rposition(is_it) else {
            // One `@:` line may close what another has opened.
            if self.dialect == Dialect::Component && self.file.too_deep_at.is_none() && until != Until::EndOfLine {
                self.error(span.start as usize - 2, "RZ9981", &format!("the end tag </{name}> has no start tag"));
            }
            return;
        };
        if self.dialect == Dialect::Component
            && let Some(inner) = nesting.open.get(position + 1)
        {
            self.not_closed(inner, "RZ9980");
        }
        nesting.open[position].name_in_end_tag = Some(span);
        while nesting.open.len() > position {
            nesting.close_innermost();
        }
    }

    /// The code in text that has no tags, up to `end`.
    fn raw_text(&mut self, end: &str) -> Vec<Node> {
        self.code_until(|rest| starts_with_ignoring_case(rest, end))
    }

    fn code_until(&mut self, is_end: impl Fn(&str) -> bool) -> Vec<Node> {
        let mut nodes = Vec::new();
        let mut text_start = self.at;
        while let Some(next) = self.rest().chars().next()
            && !is_end(self.rest())
        {
            if next == '@' {
                let node = self.transition(&self.text[text_start..self.at]);
                nodes.extend(node.filter(|node| !matches!(node, Node::Text)));
                text_start = self.at;
            } else {
                self.at += next.len_utf8();
            }
        }
        nodes
    }

    /// Up to the end of the tag.
    fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        loop {
            self.skip_while(char::is_whitespace);
            let (start, rest) = (self.at, self.rest());
            if rest.is_empty() || rest.starts_with(['>', '<']) || rest.starts_with("/>") {
                return attributes;
            }
            let is_directive = self.dialect == Dialect::Component
                && rest.strip_prefix('@').is_some_and(|name| name.starts_with(is_name_start));
            if rest.starts_with('@') && !rest.starts_with("@@") && !is_directive {
                let nodes = Vec::from_iter(self.transition(""));
                attributes.push(Attribute { name: Span::new(start as u32, start as u32), value: None, nodes });
                continue;
            }
            self.skip_while(|c| c == '@');
            self.tag_name();
            let name = self.span_from(start);
            if self.rest().trim_start().starts_with('=') {
                self.skip_while(char::is_whitespace);
                self.at += 1;
                attributes.push(self.attribute_value(name));
            } else if rest.starts_with(['"', '\'']) {
                attributes.push(self.attribute_value(name));
            } else if name.len() > 0 {
                attributes.push(Attribute { name, value: None, nodes: Vec::new() });
            } else {
                // A stray slash.
                self.at += 1;
            }
        }
    }

    fn attribute_value(&mut self, name: Span) -> Attribute {
        self.skip_while(char::is_whitespace);
        let quote = ["\"", "'"].into_iter().find(|quote| self.eat(quote));
        let start = self.at;
        let nodes = match quote {
            Some(quote) => self.code_until(|rest| rest.starts_with(quote)),
            None => self.code_until(|rest| {
                rest.starts_with(|c: char| c.is_whitespace() || c == '>' || c == '<') || rest.starts_with("/>")
            }),
        };
        let value = self.span_from(start);
        if quote.is_some_and(|quote| !self.eat(quote)) {
            self.error(name.start as usize, "RZ1024", "the attribute's value has no closing quote");
        }
        Attribute { name, value: Some(value), nodes }
    }
}
