//! `sharpscope config`: what each MCP client needs in order to start the server.

use clap::ValueEnum;
use serde_json::{Map, Value, json};

use super::launcher::Launcher;
use super::{Flags, Machine, installed};

/// They say where the programs are that `--trust` starts.
const TRUSTED_VARIABLES: [&str; 4] = ["PATH", "FSAC_COMMAND", "FSAC_ARGS", "NETCOREDBG_PATH"];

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
    /// `script` is what `program` has to be given before the flags, if it is an interpreter.
    pub fn configuration(
        self,
        program: &str,
        script: Option<String>,
        flags: &Flags,
        machine: &dyn Machine,
    ) -> Configuration {
        let Launcher { program, arguments } = Launcher::lasting(program, script, flags.to_arguments(machine), machine);
        let args = json!(arguments);
        let variables = variables(flags, machine);
        let servers = |key: &str, mut server: Value| {
            if !variables.is_empty() {
                server["env"] = Value::Object(variables.clone());
            }
            format!("{:#}", json!({ key: { "sharpscope": server } }))
        };
        let text = match self {
            Client::Claude | Client::Cursor => servers("mcpServers", json!({ "command": program, "args": args })),
            Client::Vscode => servers("servers", json!({ "type": "stdio", "command": program, "args": args })),
            Client::Codex => {
                // JSON's strings and arrays are TOML's too.
                let mut text = format!("[mcp_servers.sharpscope]\ncommand = {}\nargs = {args}", json!(program));
                if !variables.is_empty() {
                    let pairs: Vec<_> = variables.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                    text += &format!("\nenv = {{ {} }}", pairs.join(", "));
                }
                text
            }
        };
        let mut advice = format!("Add this to {}:", self.file());
        if flags.workspace.is_none() {
            advice.insert_str(0, "For a client that starts servers outside your code, add the solution's path.\n");
        }
        Configuration { advice, text }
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

/// What this shell has and the server needs. A client may pass on none of it.
fn variables(flags: &Flags, machine: &dyn Machine) -> Map<String, Value> {
    let mut variables = if flags.no_sdk { Vec::new() } else { installed::needed_variables(machine) };
    if flags.trust {
        for name in TRUSTED_VARIABLES {
            let value = machine.variable(name).filter(|value| !value.is_empty());
            variables.extend(value.map(|value| (name, value.to_string_lossy().into_owned())));
        }
    }
    variables.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect()
}
