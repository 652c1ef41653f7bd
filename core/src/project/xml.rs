//! An owned XML tree with the leniency of MSBuild's names.

use crate::base::limits;

#[derive(Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<std::sync::Arc<Element>>,
    pub text: String,
}

impl Element {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// This element and all below it, in document order.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let element = stack.pop()?;
            stack.extend(element.children.iter().rev().map(|child| &**child));
            Some(element)
        })
    }
}

pub fn parse(text: &str) -> Result<Element, String> {
    // The parser recurses, so depth has to be refused before it starts.
    if depth(text) > limits::NESTING {
        return Err(format!("its elements nest more than {} deep", limits::NESTING));
    }
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\u{1A}', '\0']);
    let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
    let document = roxmltree::Document::parse(text).map_err(|error| format!("it is not valid XML: {error}"))?;
    Ok(own(document.root_element()))
}

fn own(node: roxmltree::Node) -> Element {
    Element {
        name: node.tag_name().name().to_owned(),
        attributes: node.attributes().map(|a| (a.name().to_owned(), a.value().to_owned())).collect(),
        children: node.children().filter(|child| child.is_element()).map(|child| own(child).into()).collect(),
        text: node.children().filter(|child| child.is_text()).filter_map(|child| child.text()).collect(),
    }
}

fn depth(text: &str) -> usize {
    let mut rest = text;
    let mut depth = 0usize;
    let mut deepest = 0;
    while let Some((_, tag)) = rest.split_once('<') {
        let after = |end: &str| tag.split_once(end).map_or("", |(_, after)| after);
        rest = match tag.as_bytes() {
            [b'!', b'-', b'-', ..] => after("-->"),
            [b'!', b'[', ..] => after("]]>"),
            [b'?', ..] => after("?>"),
            [b'/', ..] => {
                depth = depth.saturating_sub(1);
                tag
            }
            _ => {
                let end = end_of_tag(tag);
                depth += usize::from(!tag[..end].ends_with('/'));
                deepest = deepest.max(depth);
                &tag[end..]
            }
        };
    }
    deepest
}

fn end_of_tag(tag: &str) -> usize {
    let mut quote = None;
    for (at, byte) in tag.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return at,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    tag.len()
}
