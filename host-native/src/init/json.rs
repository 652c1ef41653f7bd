//! Edits JSON in place, so that its comments and its layout stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;
use sharpscope_hosting::cli::Init;

use super::{Entry, conflict};

/// What the clients' own readers take at most. The defaults would pass a missing comma.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Empty if taking ours out leaves nothing.
pub fn merge(text: &str, entries: &[Entry], request: &Init) -> Result<String, String> {
    let file = CstRootNode::parse(text, &JSON_WITH_COMMENTS).map_err(|error| format!("it is not JSON: {error}"))?;
    let top = file.object_value_or_create().ok_or("it is not a JSON object")?;
    let mut has_changed = false;
    for entry in entries {
        has_changed |=
            if request.undo { take_out(&top, entry, request.force)? } else { put_in(&top, entry, request.force)? };
    }
    if !has_changed {
        return Ok(text.to_owned());
    }
    let is_needed = |name: &str| entries.iter().any(|it| matches!(it, Entry::Needed(needed, _) if *needed == name));
    let is_bare = top.properties().iter().all(|it| it.decoded_name().is_some_and(|name| is_needed(&name)));
    if is_bare && !has_comment(&file.children()) {
        return Ok(String::new());
    }
    Ok(file.to_string())
}

fn put_in(top: &CstObject, entry: &Entry, force: bool) -> Result<bool, String> {
    let (Entry::Named(keys, value) | Entry::Hook(keys, value)) = entry else {
        if let Entry::Needed(name, value) = entry
            && top.get(name).is_none()
        {
            top.append(name, input(value));
            return Ok(true);
        }
        return Ok(false);
    };
    let Some((last, outer)) = keys.split_last() else { return Ok(false) };
    let mut object = top.clone();
    for key in outer {
        // In OpenCode, `"lsp": true` says what an object says too.
        if let Some(switch) = object.get(key).filter(|it| it.to_serde_value() == Some(Value::Bool(true))) {
            switch.set_value(CstInputValue::Object(Vec::new()));
        }
        object = object.object_value_or_create(key).ok_or_else(|| format!("its {key} is not an object"))?;
    }
    let existing = find(&object, last, entry);
    match &existing {
        Some(node) if node.to_serde_value().as_ref() == Some(value) => return Ok(false),
        Some(_) if !force => return Err(conflict(&keys.join("."))),
        _ => {}
    }
    if matches!(entry, Entry::Hook(..)) {
        let array = object.array_value_or_create(last).ok_or_else(|| format!("its {last} is not an array"))?;
        existing.into_iter().for_each(CstNode::remove);
        array.append(input(value));
    } else if let Some(property) = object.get(last) {
        property.set_value(input(value));
    } else {
        object.append(last, input(value));
    }
    Ok(true)
}

fn take_out(top: &CstObject, entry: &Entry, force: bool) -> Result<bool, String> {
    let (Entry::Named(keys, value) | Entry::Hook(keys, value)) = entry else { return Ok(false) };
    // Each holds the key at the same place in `keys`.
    let mut objects = vec![top.clone()];
    for key in &keys[..keys.len() - 1] {
        let Some(inner) = objects[objects.len() - 1].object_value(key) else { return Ok(false) };
        objects.push(inner);
    }
    let (innermost, last) = (&objects[objects.len() - 1], keys[keys.len() - 1]);
    let Some(node) = find(innermost, last, entry) else { return Ok(false) };
    if !force && node.to_serde_value().as_ref() != Some(value) {
        return Err(conflict(&keys.join(".")));
    }
    match (entry, innermost.get(last)) {
        (Entry::Named(..), Some(property)) => property.remove(),
        _ => node.remove(),
    }
    for (object, key) in objects.iter().zip(*keys).rev() {
        let Some(property) = object.get(key) else { continue };
        let is_empty = |node: CstNode| node.children_exclude_trivia_and_tokens().is_empty() && !has_comment(&[node]);
        if property.value().is_some_and(is_empty) {
            property.remove();
        }
    }
    Ok(true)
}

fn find(object: &CstObject, key: &str, entry: &Entry) -> Option<CstNode> {
    let value = object.get(key)?.value()?;
    if !matches!(entry, Entry::Hook(..)) {
        return Some(value);
    }
    value
        .as_array()?
        .elements()
        .into_iter()
        .find(|element| element.to_serde_value().as_ref().is_some_and(runs_our_hook))
}

/// A group that has other hooks too is the user's.
fn runs_our_hook(hook: &Value) -> bool {
    if let Some(group) = hook["hooks"].as_array() {
        return matches!(group.as_slice(), [only] if runs_our_hook(only));
    }
    let command = hook["command"].as_str().or(hook["bash"].as_str()).unwrap_or_default();
    let words = Vec::from_iter(command.split_whitespace());
    words.windows(2).any(|pair| pair[0].contains("sharpscope") && pair[1] == "hook")
}

fn has_comment(nodes: &[CstNode]) -> bool {
    nodes.iter().any(|node| node.is_comment() || has_comment(&node.children()))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(values) => CstInputValue::Array(values.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
