//! An owned XML tree with the leniency of MSBuild's names.

#[derive(Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<std::sync::Arc<Element>>,
    pub text: String,
}

impl Element {
    pub fn new(name: &str) -> Element {
        Element { name: name.to_owned(), attributes: Vec::new(), children: Vec::new(), text: String::new() }
    }

    pub fn property(name: &str, value: &str) -> Element {
        Element { text: value.to_owned(), ..Element::new(name) }
    }

    pub fn with(mut self, attribute: &str, value: impl Into<String>) -> Element {
        self.attributes.push((attribute.to_owned(), value.into()));
        self
    }

    pub fn holding(self, children: Vec<Element>) -> Element {
        Element { children: children.into_iter().map(Into::into).collect(), ..self }
    }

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
    Ok(own(crate::base::xml::parse(text)?.root_element()))
}

fn own(node: roxmltree::Node) -> Element {
    Element {
        name: node.tag_name().name().to_owned(),
        attributes: node.attributes().map(|a| (a.name().to_owned(), a.value().to_owned())).collect(),
        children: node.children().filter(|child| child.is_element()).map(|child| own(child).into()).collect(),
        text: node.children().filter(|child| child.is_text()).filter_map(|child| child.text()).collect(),
    }
}
