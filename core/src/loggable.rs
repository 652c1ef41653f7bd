//! A call's arguments as the log shows them. Users send logs to strangers, so no source text may get in.

use serde_json::{Map, Value};

/// The arguments whose text picks a file, a symbol or a mode. Any other text is hidden, so a new one is safe by default.
const SELECTORS: [&str; 34] = [
    "accessType",
    "action",
    "basePath",
    "category",
    "cursor",
    "direction",
    "expectedSnapshot",
    "fileFilters",
    "folderPath",
    "format",
    "functionName",
    "kind",
    "kinds",
    "language",
    "methodDeclaration",
    "methods",
    "name",
    "namespaceName",
    "newName",
    "newPath",
    "path",
    "paths",
    "program",
    "project",
    "query",
    "rules",
    "scope",
    "severity",
    "sortBy",
    "sourcePath",
    "symbol",
    "typeDeclaration",
    "view",
    "workspace",
];

/// A selector that holds one of these has been pasted with a body, a default value or a comment.
const SIGNS_OF_CODE: [&str; 8] = ["{", ";", "=", "\"", "'", "\n", "// ", "/* "];
const LONGEST_SELECTOR: usize = 500;

/// Keeps numbers, flags and selectors. Of all else, only the size is told.
pub fn loggable(arguments: &Value) -> Value {
    let Value::Object(arguments) = arguments else { return shown(arguments, false) };
    let mut all = Map::new();
    for (name, value) in arguments {
        // Tools read names in any case and with underscores, but a name that no tool has could be anything.
        if name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            let is_selector = SELECTORS.iter().any(|selector| selector.eq_ignore_ascii_case(&name.replace('_', "")));
            all.insert(name.clone(), shown(value, is_selector));
        }
    }
    all.into()
}

fn shown(value: &Value, is_selector: bool) -> Value {
    match value {
        Value::String(text) if !is_selector || is_code(text) => format!("<{} bytes>", text.len()).into(),
        Value::Array(items) => items.iter().map(|item| shown(item, is_selector)).collect(),
        Value::Object(entries) => format!("<{} entries>", entries.len()).into(),
        _ => value.clone(),
    }
}

fn is_code(text: &str) -> bool {
    text.len() > LONGEST_SELECTOR || SIGNS_OF_CODE.iter().any(|sign| text.contains(sign))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn selectors_are_kept_and_code_is_not() {
        let given = json!({
            "symbol": "Shop.Order.Add(int)", "folder_path": "src", "kinds": ["call"], "limit": 3, "force": true,
            "code": "Secret", "methodDeclaration": "int F() => 7;", "env": { "KEY": "1" }, "args": ["ab"], "int x;": 1,
        });
        let expected = json!({
            "symbol": "Shop.Order.Add(int)", "folder_path": "src", "kinds": ["call"], "limit": 3, "force": true,
            "code": "<6 bytes>", "methodDeclaration": "<13 bytes>", "env": "<1 entries>", "args": ["<2 bytes>"],
        });
        assert_eq!(loggable(&given), expected);
        assert_eq!(loggable(&json!("class A")), "<7 bytes>");
    }
}
