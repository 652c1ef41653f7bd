//! The command line and its environment variables.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::FalseyValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use sharpscope_core::Options;

use crate::config::Client;
use crate::disk;
use crate::watch::Freshness;

/// Answers questions about a .NET solution, with no .NET installed. With no command, it is an MCP server on stdio.
#[derive(Parser)]
#[command(name = "sharpscope", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub flags: Flags,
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
    /// Prints an MCP client's configuration for this binary and these flags
    Config { client: Client },
    /// Writes every definition and proved reference to a file, for code search tools
    Index {
        /// The format of the file
        #[arg(long, default_value = "scip")]
        format: IndexFormat,
        /// The file to write
        #[arg(long, value_name = "FILE", default_value = "index.scip")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub struct ReportArguments {
    /// Only this file or folder
    pub path: Option<PathBuf>,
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

#[derive(Args, Clone)]
pub struct Flags {
    /// A .sln, .slnx, .slnf, project file or folder [default: looked for in the client's roots, else the working folder]
    #[arg(long, short = 'p', visible_aliases = ["solution", "project"], global = true, env = "SHARPSCOPE_WORKSPACE", value_name = "PATH")]
    pub workspace: Option<PathBuf>,
    /// Comma-separated toolsets, or all [default: browse,navigate,workspace]
    #[arg(long, global = true, env = "SHARPSCOPE_TOOLSETS", value_name = "NAMES")]
    toolsets: Vec<String>,
    /// The framework to analyse projects under, where they have it [default: each one's newest]
    #[arg(long, global = true, env = "SHARPSCOPE_FRAMEWORK", value_name = "TFM")]
    framework: Option<String>,
    /// The build configuration [default: Debug]
    #[arg(long, global = true, env = "SHARPSCOPE_CONFIGURATION", value_name = "NAME")]
    configuration: Option<String>,
    /// A global MSBuild property; may be repeated
    #[arg(long, global = true, env = "SHARPSCOPE_PROPERTY", value_name = "NAME=VALUE")]
    property: Vec<String>,
    /// Another readable folder; may be repeated
    #[arg(long, global = true, env = "SHARPSCOPE_ALLOW_PATH", value_name = "DIR")]
    allow_path: Vec<PathBuf>,
    /// The code page of files that are not Unicode [default: guessed for each file]
    #[arg(long, global = true, env = "SHARPSCOPE_ENCODING", value_name = "NAME")]
    encoding: Option<String>,
    /// The limit for one call; 0 for none [default: 120]
    #[arg(long, global = true, env = "SHARPSCOPE_TIMEOUT", value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The default size of a page; 0 for no paging [default: 40000 for browse, else 8000]
    #[arg(long, global = true, env = "SHARPSCOPE_MAX_CHARS", value_name = "N")]
    max_chars: Option<usize>,
    /// Answer from the loaded snapshot until reload_solution
    #[arg(long, global = true, env = "SHARPSCOPE_NO_WATCH", value_parser = FalseyValueParser::new())]
    no_watch: bool,
    /// Find changes by checking every file at each call, for folders that send no events
    #[arg(long, global = true, env = "SHARPSCOPE_POLL", value_parser = FalseyValueParser::new())]
    poll: bool,
    /// The most that the results of binding may take [default: 256]
    #[arg(long, global = true, env = "SHARPSCOPE_CACHE_SIZE", value_name = "MB")]
    cache_size: Option<usize>,
    /// Ignore any installed .NET
    #[arg(long, global = true, env = "SHARPSCOPE_NO_SDK", value_parser = FalseyValueParser::new())]
    no_sdk: bool,
    /// Allow starting MSBuild, the compilers and fsautocomplete, which run the repository's code
    #[arg(long, global = true, env = "SHARPSCOPE_TRUST", value_parser = FalseyValueParser::new())]
    pub trust: bool,
    /// The F# language server [default: FSAC_COMMAND, else fsautocomplete on PATH]
    #[arg(long, global = true, env = "SHARPSCOPE_FSAC_COMMAND", value_name = "PROGRAM")]
    pub fsac_command: Option<PathBuf>,
    /// Its arguments, quoted as in a shell [default: FSAC_ARGS]
    #[arg(long, global = true, env = "SHARPSCOPE_FSAC_ARGS", value_name = "WORDS", allow_hyphen_values = true)]
    pub fsac_args: Option<String>,
    /// Run the analysis inside wasmtime, where it can read only the workspace
    #[arg(long, global = true, env = "SHARPSCOPE_SANDBOX", value_parser = FalseyValueParser::new())]
    pub sandbox: bool,
    /// The sandbox's memory cap [default: 2048]
    #[arg(long, global = true, env = "SHARPSCOPE_SANDBOX_MEMORY", value_name = "MB", value_parser = clap::value_parser!(u16).range(1..=4096))]
    sandbox_memory: Option<u16>,
    /// A guest module for the sandbox to run instead of the embedded one
    #[arg(long, global = true, env = "SHARPSCOPE_SANDBOX_MODULE", value_name = "FILE")]
    pub sandbox_module: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "expected a number of seconds, 0 or more".to_owned())
}

impl Flags {
    pub fn timeout(&self) -> Option<Duration> {
        Some(self.timeout.unwrap_or(Duration::from_secs(120))).filter(|timeout| !timeout.is_zero())
    }

    pub fn with_toolset(&self, toolset: &str) -> Flags {
        Flags { toolsets: vec![toolset.to_owned()], ..self.clone() }
    }

    pub fn freshness(&self) -> Freshness {
        match (self.no_watch, self.poll) {
            (true, _) => Freshness::Fixed,
            (false, true) => Freshness::Poll,
            (false, false) => Freshness::Watch,
        }
    }

    #[cfg(feature = "sandbox")]
    pub fn sandbox_memory_bytes(&self) -> usize {
        usize::from(self.sandbox_memory.unwrap_or(2048)) << 20
    }

    /// Whoever sets up the sandbox but forgets to turn it on must not be left believing in it.
    pub fn sets_up_unused_sandbox(&self) -> bool {
        !self.sandbox && (self.sandbox_memory.is_some() || self.sandbox_module.is_some())
    }

    fn allowed_folders(&self) -> Vec<String> {
        // The environment variable holds a list, separated like PATH.
        let split =
            |path: &PathBuf| if path.exists() { vec![path.clone()] } else { std::env::split_paths(path).collect() };
        self.allow_path.iter().flat_map(split).map(|path| disk::absolute(&path)).collect()
    }

    /// `roots` are the client's.
    pub fn options(&self, roots: &[PathBuf]) -> Options {
        let mut options = Options::default();
        options.workspace = self.workspace.as_deref().map(disk::absolute).unwrap_or_default();
        let working_folder = roots.is_empty().then_some(Path::new("."));
        options.search_folders = roots.iter().map(PathBuf::as_path).chain(working_folder).map(disk::absolute).collect();
        options.home_folder = std::env::home_dir().map(|home| disk::absolute(&home));
        options.cache_mb = self.cache_size;
        options.toolsets = self.toolsets.clone();
        options.framework = self.framework.clone();
        options.configuration = self.configuration.clone();
        options.properties = self.property.clone();
        options.allow_paths = self.allowed_folders();
        options.encoding = self.encoding.clone();
        options.max_chars = self.max_chars;
        options.os = Some(std::env::consts::OS.to_owned());
        options.dotnet_root = if self.no_sdk { None } else { disk::dotnet_root() };
        options.package_cache = if self.no_sdk { None } else { disk::package_cache() };
        options
    }

    /// The flags that were given, with absolute paths, since a client starts the server in a folder of its own.
    pub fn to_arguments(&self) -> Vec<String> {
        let program = |path: &PathBuf| match path.components().count() {
            1 => path.display().to_string(),
            _ => disk::absolute(path),
        };
        let valued = [
            ("--workspace", self.workspace.iter().map(|path| disk::absolute(path)).collect()),
            ("--toolsets", self.toolsets.clone()),
            ("--framework", Vec::from_iter(self.framework.clone())),
            ("--configuration", Vec::from_iter(self.configuration.clone())),
            ("--property", self.property.clone()),
            ("--allow-path", self.allowed_folders()),
            ("--encoding", Vec::from_iter(self.encoding.clone())),
            ("--timeout", Vec::from_iter(self.timeout.map(|timeout| timeout.as_secs_f64().to_string()))),
            ("--max-chars", Vec::from_iter(self.max_chars.map(|count| count.to_string()))),
            ("--cache-size", Vec::from_iter(self.cache_size.map(|megabytes| megabytes.to_string()))),
            ("--fsac-command", self.fsac_command.iter().map(program).collect()),
            ("--fsac-args", Vec::from_iter(self.fsac_args.clone())),
            ("--sandbox-memory", Vec::from_iter(self.sandbox_memory.map(|megabytes| megabytes.to_string()))),
            ("--sandbox-module", self.sandbox_module.iter().map(|path| disk::absolute(path)).collect()),
        ];
        let valued = valued
            .into_iter()
            .flat_map(|(flag, values)| values.into_iter().flat_map(move |value| [flag.to_owned(), value]));
        let switches = [
            ("--no-watch", self.no_watch),
            ("--poll", self.poll),
            ("--no-sdk", self.no_sdk),
            ("--trust", self.trust),
            ("--sandbox", self.sandbox),
        ];
        valued.chain(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned())).collect()
    }
}
