//! `sharpscope config`: what each MCP client needs in order to start this binary.

use clap::ValueEnum;
use serde_json::json;

use crate::cli::Flags;
use crate::commands::print_lines;

#[derive(Clone, Copy, ValueEnum)]
pub enum Client {
    Claude,
    Vscode,
    Cursor,
    Codex,
}

pub fn print(flags: &Flags, client: Client) -> Result<(), String> {
    let binary = std::env::current_exe().map_err(|error| format!("the path of this binary is not known: {error}"))?;
    let (command, args) = (json!(dunce::simplified(&binary).to_string_lossy()), json!(flags.to_arguments()));
    let servers = |key: &str, server| format!("{:#}", json!({ key: { "sharpscope": server } }));
    let (file, text) = match client {
        Client::Claude => (
            ".mcp.json or claude_desktop_config.json",
            servers("mcpServers", json!({ "command": command, "args": args })),
        ),
        Client::Cursor => (".cursor/mcp.json", servers("mcpServers", json!({ "command": command, "args": args }))),
        Client::Vscode => {
            (".vscode/mcp.json", servers("servers", json!({ "type": "stdio", "command": command, "args": args })))
        }
        // JSON's strings and arrays are TOML's too.
        Client::Codex => {
            ("~/.codex/config.toml", format!("[mcp_servers.sharpscope]\ncommand = {command}\nargs = {args}"))
        }
    };
    crate::log(&format!("Add this to {file}:"));
    print_lines([text])
}
