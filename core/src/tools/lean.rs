//! The `lean` toolset: the tools that an agent needs every day, in a catalogue that costs it little context.
//!
//! They are the other toolsets' own. The arguments that are not shown still work.

use serde_json::Value;

use super::registry::{Tool, ToolInfo, Toolset};

/// Each tool, and the arguments that are shown.
const TOOLS: [(&str, &[&str]); 8] = [
    ("find_symbol", &["query", "cursor"]),
    ("get_symbol", &["symbol", "view", "cursor"]),
    ("get_outline", &["path", "cursor"]),
    ("find_references", &["symbol", "kinds", "path", "cursor"]),
    ("get_call_graph", &["symbol", "direction", "depth", "fold", "cursor"]),
    ("get_type_hierarchy", &["symbol", "cursor"]),
    ("check", &["path", "changed", "cursor"]),
    ("review_change", &["range", "cursor"]),
];

const INSTRUCTIONS: &str = include_str!("lean_instructions.txt");

pub fn has(tool: &Tool) -> bool {
    TOOLS.iter().any(|(name, _)| *name == tool.name)
}

/// `None` for a tool that it does not have.
pub fn info(tool: &Tool) -> Option<ToolInfo> {
    let (_, shown) = TOOLS.iter().find(|(name, _)| *name == tool.name)?;
    let mut info = tool.info();
    if let Some(Value::Object(properties)) = info.input_schema.get_mut("properties") {
        properties.retain(|name, _| shown.contains(&name.as_str()));
    }
    Some(info)
}

/// The server's instructions to a client that has these toolsets.
pub fn instructions(toolsets: &[Toolset]) -> &'static str {
    let is_lean = toolsets.contains(&Toolset::LEAN) && !toolsets.contains(&Toolset::BROWSE);
    if is_lean { INSTRUCTIONS } else { super::INSTRUCTIONS }
}
