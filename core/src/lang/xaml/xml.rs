//! A parsed file, with the places of its names.

use roxmltree::{Attribute, Document, Node};

use crate::base::{Span, xml};

/// That of `x:Class` and `x:Name`, in its two versions.
const LANGUAGE_NAMESPACES: [&str; 2] =
    ["http://schemas.microsoft.com/winfx/2006/xaml", "http://schemas.microsoft.com/winfx/2009/xaml"];

pub struct Xml<'t> {
    pub text: &'t str,
    pub document: Document<'t>,
    /// How much the parser has skipped at the start.
    shift: usize,
}

impl<'t> Xml<'t> {
    /// The error is why the text cannot be read.
    pub fn parse(text: &'t str) -> Result<Xml<'t>, String> {
        let document = xml::parse(text)?;
        let shift = document.input_text().as_ptr().addr() - text.as_ptr().addr();
        Ok(Xml { text, document, shift })
    }

    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span::new((range.start + self.shift) as u32, (range.end + self.shift) as u32)
    }

    pub fn elements(&self) -> impl Iterator<Item = Node<'_, 't>> {
        self.document.descendants().filter(Node::is_element)
    }

    /// With its prefix.
    pub fn name(&self, element: Node) -> Span {
        let whole = self.span(element.range());
        let length = whole.of(self.text)[1..].find(|c: char| c.is_whitespace() || c == '/' || c == '>').unwrap_or(0);
        Span::new(whole.start + 1, whole.start + 1 + length as u32)
    }

    pub fn name_in_end_tag(&self, element: Node) -> Option<u32> {
        let whole = self.span(element.range());
        let text = whole.of(self.text);
        if text.ends_with("/>") { None } else { Some(whole.start + text.rfind("</")? as u32 + 2) }
    }

    /// From the element's start up to its content.
    pub fn start_tag(&self, element: Node) -> Span {
        self.span(element.range().start..element.first_child().map_or(element.range().end, |it| it.range().start))
    }

    /// With its prefix.
    pub fn attribute_name(&self, attribute: &Attribute) -> Span {
        self.span(attribute.range_qname())
    }

    pub fn value(&self, attribute: &Attribute) -> Span {
        let whole = self.span(attribute.range());
        let opening = whole.of(self.text).find(['"', '\'']).map_or(whole.end - 1, |at| whole.start + at as u32 + 1);
        trimmed(self.text, Span::new(opening, whole.end - 1))
    }

    /// The value of `x:Class` or the like.
    pub fn directive(&self, element: Node, name: &str) -> Option<Span> {
        element.attributes().find(|it| it.name() == name && is_directive(it)).map(|it| self.value(&it))
    }

    /// The value of an attribute that has no prefix.
    pub fn property(&self, element: Node, name: &str) -> Option<Span> {
        element.attributes().find(|it| it.name() == name && it.namespace().is_none()).map(|it| self.value(&it))
    }

    pub fn instance_name(&self, element: Node) -> Option<Span> {
        self.directive(element, "Name").or_else(|| self.property(element, "Name"))
    }
}

pub fn is_directive(attribute: &Attribute) -> bool {
    attribute.namespace().is_some_and(is_language_namespace)
}

pub fn is_language_namespace(namespace: &str) -> bool {
    LANGUAGE_NAMESPACES.contains(&namespace)
}

pub fn trimmed(text: &str, span: Span) -> Span {
    let rest = span.of(text).trim_start();
    let start = span.end - rest.len() as u32;
    Span::new(start, start + rest.trim_end().len() as u32)
}

/// What stands before the first `mark`, and what stands after it.
pub fn split(text: &str, span: Span, mark: char) -> Option<(Span, Span)> {
    let at = span.start + span.of(text).find(mark)? as u32;
    Some((Span::new(span.start, at), Span::new(at + 1, span.end)))
}
