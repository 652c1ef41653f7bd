//! Where each client keeps its configuration in a repository, and in what form. `docs/clients.md` has the table.

use std::path::Path;

use serde_json::{Map, Value, json};
use sharpscope_core::host_tools::edited_extensions;
use sharpscope_hosting::cli::{Agent, Flags, Launcher};

use super::{Content, Entry, Setting};
use crate::machine::ThisMachine;

const SKILL: &str = include_str!("../../plugin/skills/sharpscope/SKILL.md");
const HOOK_SECONDS: u32 = 30;
/// The hook finds the solution from the edited file, runs in whatever folder the agent is in, and starts no program.
const FLAGS_OF_THE_HOOK: [&str; 5] = ["--framework", "--configuration", "--property", "--encoding", "--no-sdk"];

/// How a client starts us.
pub struct Commands {
    program: String,
    /// Each flag with its value, if it has one.
    flags: Vec<Vec<String>>,
    root: String,
}

impl Commands {
    pub fn new(program: String, flags: &Flags, root: &Path) -> Commands {
        let words = flags.to_arguments(&ThisMachine);
        let flags = words.chunk_by(|word, next| word == "--fsac-args" || !next.starts_with("--"));
        Commands { program, flags: flags.map(<[String]>::to_vec).collect(), root: root.to_string_lossy().into_owned() }
    }

    /// A path within the repository starts with `root`, so that it holds in every clone.
    fn launcher(&self, command: Option<&str>, root: &str, takes: impl Fn(&str) -> bool) -> Launcher {
        let mut arguments = Vec::from_iter(command.map(str::to_owned));
        for word in self.flags.iter().filter(|flag| takes(&flag[0])).flatten() {
            arguments.push(match Path::new(word).strip_prefix(&self.root) {
                Ok(below) => below.iter().fold(root.to_owned(), |path, name| format!("{path}/{}", name.display())),
                Err(_) => word.clone(),
            });
        }
        Launcher::shared(&self.program, arguments, &ThisMachine)
    }

    fn mcp(&self, root: &str) -> Launcher {
        self.launcher(None, root, |_| true)
    }

    fn lsp(&self) -> Launcher {
        self.launcher(Some("lsp"), ".", |flag| flag != "--toolsets" && !flag.starts_with("--sandbox"))
    }

    fn hook_words(&self) -> Vec<String> {
        words(self.launcher(Some("hook"), ".", |flag| FLAGS_OF_THE_HOOK.contains(&flag)))
    }

    /// For a POSIX shell. If we are not installed, the shell's 127 is no veto.
    fn hook(&self) -> String {
        let words = self.hook_words();
        // The shell of each client runs a batch file itself, and Git Bash would take `/c` for a path.
        let words = words.iter().map(String::as_str).skip_while(|word| matches!(*word, "cmd" | "/c" | "call"));
        shlex::try_join(words).unwrap_or_default()
    }

    fn hook_in_powershell(&self) -> String {
        let quoted = Vec::from_iter(self.hook_words().iter().map(|word| format!("'{}'", word.replace('\'', "''"))));
        format!("& {}", quoted.join(" "))
    }

    pub fn advice(&self, agent: Agent) -> Vec<String> {
        let mut advice = vec![
            match agent {
                Agent::Claude => "Start Claude Code in this folder, trust it, and approve the server.",
                Agent::Codex => "Start Codex in this folder, trust it, and approve the hook with /hooks.",
                Agent::Copilot => "Start Copilot CLI in this folder, and trust it.",
                Agent::Vscode | Agent::Cursor => "Open this folder, and allow the server to start.",
                Agent::Opencode => "Start OpenCode in this folder.",
            }
            .to_owned(),
        ];
        if Path::new(&self.mcp(".").program).is_absolute() {
            advice.push("sharpscope is not on the PATH, so the files name this machine's copy.".to_owned());
        }
        advice.push("The same command with --undo takes the changes back.".to_owned());
        advice
    }
}

fn words(launcher: Launcher) -> Vec<String> {
    [vec![launcher.program], launcher.arguments].concat()
}

fn server(launcher: &Launcher) -> Value {
    json!({ "type": "stdio", "command": launcher.program, "args": launcher.arguments })
}

/// `key` names the map from extensions to languages.
fn language_server(commands: &Commands, key: &str) -> Value {
    let Launcher { program, arguments } = commands.lsp();
    json!({ "command": program, "args": arguments, key: languages() })
}

/// From each extension, with its dot, to the protocol's id of its language.
fn languages() -> Map<String, Value> {
    edited_extensions().into_iter().map(|(extension, id)| (format!(".{extension}"), id.into())).collect()
}

fn file(path: &'static str, entries: impl Into<Vec<Entry>>) -> Setting {
    Setting { path, content: Content::Json(entries.into()) }
}

fn skill(path: &'static str) -> Setting {
    Setting { path, content: Content::Text(SKILL) }
}

/// In the form of Claude Code, which Codex has too.
fn hook_group(commands: &Commands, tools: &str) -> Entry {
    let hook = json!({ "type": "command", "command": commands.hook(), "timeout": HOOK_SECONDS });
    Entry::Hook(&["hooks", "PostToolUse"], json!({ "matcher": tools, "hooks": [hook] }))
}

/// Copilot CLI and VS Code both read it.
fn copilot_hook(commands: &Commands) -> Setting {
    let hook = json!({
        "type": "command",
        "bash": commands.hook(),
        "powershell": commands.hook_in_powershell(),
        "timeoutSec": HOOK_SECONDS,
    });
    let entries = [Entry::Needed("version", json!(1)), Entry::Named(&["hooks", "postToolUse"], json!([hook]))];
    file(".github/hooks/sharpscope.json", entries)
}

pub fn settings(agent: Agent, commands: &Commands, root: &Path) -> Vec<Setting> {
    let mcp_server = |root| [Entry::Named(&["mcpServers", "sharpscope"], server(&commands.mcp(root)))];
    let lsp_server = |key| Entry::Named(&["lspServers", "sharpscope"], language_server(commands, key));
    match agent {
        Agent::Claude => vec![
            file(".mcp.json", mcp_server(".")),
            file(".claude/settings.json", [hook_group(commands, "Edit|MultiEdit|Write")]),
            skill(".claude/skills/sharpscope/SKILL.md"),
            // Only a plugin can bring a language server, and this manifest makes the skill's folder one.
            file(
                ".claude/skills/sharpscope/.claude-plugin/plugin.json",
                [Entry::Needed("name", json!("sharpscope")), lsp_server("extensionToLanguage")],
            ),
        ],
        Agent::Codex => vec![
            Setting { path: ".codex/config.toml", content: Content::Toml(commands.mcp(".")) },
            file(".codex/hooks.json", [hook_group(commands, "apply_patch")]),
            skill(".agents/skills/sharpscope/SKILL.md"),
        ],
        Agent::Copilot => vec![
            file(".github/mcp.json", mcp_server(".")),
            file(".github/lsp.json", [lsp_server("fileExtensions")]),
            copilot_hook(commands),
            skill(".github/skills/sharpscope/SKILL.md"),
        ],
        Agent::Vscode => vec![
            file(
                ".vscode/mcp.json",
                [Entry::Named(&["servers", "sharpscope"], server(&commands.mcp("${workspaceFolder}")))],
            ),
            copilot_hook(commands),
            skill(".github/skills/sharpscope/SKILL.md"),
        ],
        Agent::Cursor => {
            let hook = json!({ "command": commands.hook(), "matcher": "Write|Delete", "timeout": HOOK_SECONDS });
            vec![
                file(".cursor/mcp.json", mcp_server("${workspaceFolder}")),
                file(
                    ".cursor/hooks.json",
                    [Entry::Needed("version", json!(1)), Entry::Hook(&["hooks", "postToolUse"], hook)],
                ),
                skill(".cursor/skills/sharpscope/SKILL.md"),
            ]
        }
        // It has no hooks, but shows the language server's errors after each edit.
        Agent::Opencode => {
            let mcp = json!({ "type": "local", "command": words(commands.mcp(".")) });
            let lsp = json!({ "command": words(commands.lsp()), "extensions": Vec::from_iter(languages().keys()) });
            let path = if root.join("opencode.jsonc").exists() { "opencode.jsonc" } else { "opencode.json" };
            vec![
                file(path, [Entry::Named(&["mcp", "sharpscope"], mcp), Entry::Named(&["lsp", "sharpscope"], lsp)]),
                skill(".opencode/skills/sharpscope/SKILL.md"),
            ]
        }
    }
}
