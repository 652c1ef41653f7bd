//! The commands. Their doc comments are the text of `--help`.

use std::ffi::OsString;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::{Client, Flags};

/// Answers questions about a .NET solution, with no .NET installed. With no command, it is an MCP server on stdio.
#[derive(Parser)]
#[command(name = "sharpscope", version, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub flags: Flags,
    /// Accepted and ignored, since the server speaks JSON anyway.
    #[arg(long = "json", hide = true)]
    _json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Calls one tool and prints its answer
    Call {
        tool: String,
        /// The arguments, as a JSON object
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
        /// Print the typed result instead of text
        #[arg(long)]
        json: bool,
    },
    /// Lists the tools and their arguments
    Tools {
        /// Print the catalogue as MCP's tools/list gives it
        #[arg(long)]
        json: bool,
    },
    /// Says what was found and loaded, what was not, and why
    Doctor {
        /// Print JSON, with each project's files and preprocessor symbols
        #[arg(long)]
        json: bool,
    },
    /// Prints compile errors, and exits with 1 if there are any
    Check(ReportArguments),
    /// Prints antipatterns, and exits with 1 if there are any
    Lint {
        #[command(flatten)]
        report: ReportArguments,
        /// Comma-separated ids, names or groups [default: standard,async]
        #[arg(long, value_name = "RULES")]
        rules: Vec<String>,
    },
    /// Prints what a git change declares, breaks and reaches, and the tests to run. Exits with 1 if it adds an error
    Review {
        /// As for git diff: REV for the working tree since then, A..B or A...B [default: HEAD]
        range: Option<String>,
        /// The format of the output
        #[arg(long, default_value = "markdown", value_parser = ["markdown", "sarif", "text", "json"])]
        format: String,
    },
    /// Is a language server on stdio
    Lsp {
        /// Accepted and ignored, since some clients always pass it.
        #[arg(long = "stdio", hide = true)]
        _stdio: bool,
    },
    /// Reads an agent's edit from stdin, and answers with the errors that are new. Always exits with 0
    Hook,
    /// Sets a client up in this repository: the MCP server, the language server, a skill and the hook
    Init(Init),
    /// Prints an MCP client's configuration for this binary, these flags and this machine's .NET
    Config {
        client: Client,
        /// What the server is to open, as for --workspace
        path: Option<OsString>,
        /// Accepted and ignored, since the client decides the format.
        #[arg(long = "json", hide = true)]
        _json: bool,
    },
    /// Writes every definition and proved reference to a file, for code search tools
    Index {
        /// The format of the file
        #[arg(long, default_value = "scip")]
        format: IndexFormat,
        /// The file to write
        #[arg(long, value_name = "FILE", default_value = "index.scip")]
        output: OsString,
    },
    /// Times the reading of the sources, and passes of the parser. It serves `cargo xtask bench`, and may change.
    #[command(hide = true)]
    Limits {
        /// One pass for each: over the members that have all of these comma-separated words
        passes: Vec<String>,
    },
}

#[derive(Args)]
pub struct ReportArguments {
    /// Only this file or folder
    pub path: Option<OsString>,
    /// The format of the output
    #[arg(long, default_value = "text", value_parser = ["text", "json", "sarif"])]
    pub format: String,
    /// The least severity that counts [default: error for check, info for lint]
    #[arg(long, value_parser = ["info", "warning", "error"])]
    pub severity: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum IndexFormat {
    Scip,
}

#[derive(Args, Debug, PartialEq)]
pub struct Init {
    pub client: Agent,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take out what init has put in
    #[arg(long)]
    pub undo: bool,
    /// Also replace, or take out, an entry named sharpscope that differs from what init would write
    #[arg(long)]
    pub force: bool,
}

/// A client that `init` can set up.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Vscode,
    Cursor,
    Opencode,
}
