//! Parses XML as people save it, within a limit.

use super::limits;

/// The error is why the text cannot be read.
pub fn parse(text: &str) -> Result<roxmltree::Document<'_>, String> {
    // The parser recurses, so depth has to be refused before it starts.
    if depth(text) > limits::NESTING {
        return Err(format!("its elements nest more than {} deep", limits::NESTING));
    }
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\u{1A}', '\0']);
    let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
    roxmltree::Document::parse(text).map_err(|error| format!("it is not valid XML: {error}"))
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
