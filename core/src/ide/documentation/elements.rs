//! Finds the elements of a documentation comment. Comments are often not well-formed, so nothing is validated.

use std::ops::Range;

pub struct Element<'a> {
    pub tag: &'a str,
    attributes: &'a str,
    pub content: &'a str,
    /// From its opening tag to its closing one.
    pub range: Range<usize>,
}

impl<'a> Element<'a> {
    /// The one whose `<` is at `start`. If it is never closed, it is empty.
    pub fn at(xml: &'a str, start: usize) -> Option<Element<'a>> {
        let rest = xml.get(start..)?.strip_prefix('<').filter(|rest| rest.starts_with(char::is_alphabetic))?;
        let (opening, rest) = rest.split_once('>')?;
        let (tag, attributes) = opening.split_at(opening.find([' ', '\t', '\n', '/']).unwrap_or(opening.len()));
        let closed = (!opening.ends_with('/')).then(|| rest.split_once(&format!("</{tag}>"))).flatten();
        let (content, rest) = closed.unwrap_or(("", rest));
        Some(Element { tag, attributes, content, range: start..xml.len() - rest.len() })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let value_after = |(at, _): (usize, &str)| {
            let quoted = self.attributes[at + name.len()..].trim_start().strip_prefix('=')?.trim_start();
            let quote = quoted.chars().next().filter(|c| matches!(c, '"' | '\''))?;
            quoted[1..].split(quote).next()
        };
        let mut mentions = self.attributes.match_indices(name).filter(|(at, _)| *at > 0);
        mentions.find_map(value_after)
    }

    /// Whether both document the same thing, such as one parameter.
    pub fn has_subject_of(&self, other: &Element) -> bool {
        self.tag == other.tag && ["name", "cref"].iter().all(|key| self.attribute(key) == other.attribute(key))
    }

    /// Whether a path of one step, such as `/summary` or `/param[@name='id']/node()`, selects it.
    pub fn is_at_path(&self, path: &str) -> bool {
        let step = path.trim_start_matches('/').split('/').next().unwrap_or("");
        let (tag, filter) = step.split_once("[@").unwrap_or((step, ""));
        let has = |(key, value): (&str, &str)| self.attribute(key) == Some(value.trim_matches(['\'', '"', ']']));
        self.tag == tag && filter.split_once('=').is_none_or(has)
    }
}

pub fn top_level(xml: &str) -> Vec<Element<'_>> {
    let mut elements: Vec<Element> = Vec::new();
    for (start, _) in xml.match_indices('<') {
        if elements.last().is_none_or(|last| last.range.end <= start) {
            elements.extend(Element::at(xml, start));
        }
    }
    elements
}
