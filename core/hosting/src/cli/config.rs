//! `sharpscope config`: what each MCP client needs in order to start the server.

use clap::ValueEnum;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Client {
    Claude,
    Vscode,
    Cursor,
    Codex,
}

pub struct Configuration {
    /// For stderr, so that stdout can go straight into a file.
    pub advice: String,
    pub text: String,
}

impl Client {
    pub fn configuration(self, program: &str, arguments: &[String]) -> Configuration {
        let command = json!(program);
        let args = json!(arguments);
        let servers = |key: &str, server: Value| format!("{:#}", json!({ key: { "sharpscope": server } }));
        let text = match self {
            Client::Claude | Client::Cursor => servers("mcpServers", json!({ "command": command, "args": args })),
            Client::Vscode => servers("servers", json!({ "type": "stdio", "command": command, "args": args })),
            // JSON's strings and arrays are TOML's too.
            Client::Codex => format!("[mcp_servers.sharpscope]\ncommand = {command}\nargs = {args}"),
        };
        Configuration { advice: format!("Add this to {}:", self.file()), text }
    }

    fn file(self) -> &'static str {
        match self {
            Client::Claude => ".mcp.json or claude_desktop_config.json",
            Client::Cursor => ".cursor/mcp.json",
            Client::Vscode => ".vscode/mcp.json",
            Client::Codex => "~/.codex/config.toml",
        }
    }
}
