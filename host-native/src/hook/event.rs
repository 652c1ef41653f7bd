//! What the clients send to a hook after a tool has run, and how each wants its answer.

use std::path::PathBuf;

use serde_json::{Value, json};
use sharpscope_core::host_tools::{FilePath, is_source};

/// Some clients run every hook after every tool, so a tool that writes is told by its name.
const WRITING_WORDS: [&str; 7] = ["edit", "write", "create", "patch", "replace", "insert", "delete"];
/// In a patch of Codex or Copilot, a path follows these.
const PATCH_HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

pub struct Edit {
    /// Absolute paths of source files. There is at least one.
    pub files: Vec<PathBuf>,
    pub dialect: Dialect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Codex and VS Code speak it too.
    Claude,
    Copilot,
    Cursor,
}

impl Edit {
    /// `None` unless a source file was written.
    pub fn read(event: &Value) -> Option<Edit> {
        let field = |one: &str, other: &str| event.get(one).or(event.get(other));
        let tool = field("tool_name", "toolName")?.as_str()?.to_ascii_lowercase();
        if !WRITING_WORDS.iter().any(|word| tool.contains(word)) {
            return None;
        }
        let input = field("tool_input", "toolArgs")?;
        // Copilot sends the arguments as JSON within a string.
        let nested = input.as_str().and_then(|text| serde_json::from_str(text).ok());
        let mut paths = Vec::new();
        collect_paths(nested.as_ref().unwrap_or(input), "", &mut paths);
        paths.retain(|path| is_source(&FilePath::new(path)));

        let folder = event["cwd"].as_str().filter(|it| !it.is_empty()).or(event["workspace_roots"][0].as_str());
        let folder = PathBuf::from(folder.unwrap_or("."));
        let mut files = Vec::from_iter(paths.iter().filter_map(|path| std::path::absolute(folder.join(path)).ok()));
        files.sort();
        files.dedup();
        if files.is_empty() {
            return None;
        }
        Some(Edit { files, dialect: Dialect::of(event) })
    }
}

/// `key` is that of the nearest object around the value.
fn collect_paths<'a>(value: &'a Value, key: &str, paths: &mut Vec<&'a str>) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, value)| collect_paths(value, key, paths)),
        Value::Array(values) => values.iter().for_each(|value| collect_paths(value, key, paths)),
        Value::String(text) if matches!(key, "file_path" | "filePath" | "path" | "files") => paths.push(text),
        Value::String(text) => {
            for line in text.lines() {
                paths.extend(PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)).map(str::trim));
            }
        }
        _ => {}
    }
}

impl Dialect {
    fn of(event: &Value) -> Dialect {
        if event["hook_event_name"] == "postToolUse" {
            Dialect::Cursor
        } else if event.get("toolName").is_some() || event.get("tool_result").is_some() {
            Dialect::Copilot
        } else {
            Dialect::Claude
        }
    }

    pub fn reply(self, message: &str) -> Value {
        match self {
            Dialect::Claude => {
                json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": message } })
            }
            Dialect::Copilot => json!({ "additionalContext": message }),
            Dialect::Cursor => json!({ "additional_context": message }),
        }
    }
}
