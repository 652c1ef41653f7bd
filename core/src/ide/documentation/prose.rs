//! A documentation comment as plain text, for an editor to show.

use roxmltree::Node;

use crate::base::xml;

/// A paragraph for each element. A comment that is not well-formed is given as it is.
pub fn prose(comment: &str) -> String {
    let wrapped = format!("<member>{comment}</member>");
    let Ok(document) = xml::parse(&wrapped) else { return comment.trim().to_owned() };
    let mut paragraphs = Vec::new();
    for node in document.root_element().children() {
        let mut text = String::new();
        write_text(node, &mut text);
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() {
            continue;
        }
        paragraphs.push(match (node.tag_name().name(), named_by(node)) {
            ("param" | "typeparam", Some(name)) => format!("{name}: {text}"),
            ("exception", Some(name)) => format!("Throws {name}: {text}"),
            ("returns", _) => format!("Returns: {text}"),
            _ => text,
        });
    }
    paragraphs.join("\n\n")
}

fn write_text(node: Node, text: &mut String) {
    if node.is_text() {
        *text += node.text().unwrap_or_default();
    } else if node.has_children() {
        node.children().for_each(|child| write_text(child, text));
    } else if matches!(node.tag_name().name(), "see" | "seealso" | "paramref" | "typeparamref") {
        *text += named_by(node).unwrap_or_default();
    }
    if matches!(node.tag_name().name(), "para" | "br" | "item" | "term") {
        text.push(' ');
    }
}

/// Of a `cref`, only the last name: `String` for `T:System.String`.
fn named_by<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let Some(cref) = node.attribute("cref") else {
        return ["name", "langword", "href"].into_iter().find_map(|key| node.attribute(key));
    };
    cref.split(['(', '`', '{']).next()?.rsplit(['.', ':']).next()
}
