//! The flags that every command takes. Their doc comments are the text of `--help`, and each has an environment variable.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use clap::Args;
use sharpscope_core::{Error, ErrorCode, Options};

use super::machine::{self, Machine, absolute};
use super::{installed, numbers};
use crate::log::Destination;
use crate::watch::Freshness;

const DEFAULT_TIMEOUT_SECONDS: f64 = 120.0;
/// As good as none, and no clock overflows when it is added.
const LONGEST_TIMEOUT_SECONDS: f64 = 1e9;
const DEFAULT_SANDBOX_MB: u16 = 2048;

#[derive(Args, Clone)]
pub struct Flags {
    /// A .sln, .slnx, .slnf, project file, file-based app or folder [default: looked for in the client's roots, else the working folder]
    #[arg(long, short = 'p', visible_aliases = ["solution", "project"], global = true, value_name = "PATH")]
    pub workspace: Option<OsString>,
    /// Comma-separated toolsets, lean or all [default: browse,navigate,workspace]
    #[arg(long, global = true, value_name = "NAMES")]
    pub(super) toolsets: Vec<String>,
    /// Analyse the projects that have this framework under it alone [default: all of their frameworks]
    #[arg(long, global = true, value_name = "TFM")]
    framework: Option<String>,
    /// The build configuration [default: Debug]
    #[arg(long, global = true, value_name = "NAME")]
    configuration: Option<String>,
    /// A global MSBuild property; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE")]
    property: Vec<String>,
    /// Another readable folder; may be repeated
    #[arg(long, global = true, value_name = "DIR")]
    allow_path: Vec<OsString>,
    /// The code page of files that are not Unicode [default: guessed for each file]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<String>,
    /// The limit for one call; 0 for none [default: 120]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = numbers::seconds)]
    timeout: Option<f64>,
    /// The default size of a page; 0 for no paging [default: 40000 for browse, else 8000]
    #[arg(long, global = true, value_name = "N", value_parser = numbers::count)]
    max_chars: Option<usize>,
    /// Answer from the loaded snapshot until reload_solution
    #[arg(long, global = true)]
    no_watch: bool,
    /// Find changes by checking every file at each call, for folders that send no events
    #[arg(long, global = true)]
    poll: bool,
    /// The most that the results of binding may take [default: 256]
    #[arg(long, global = true, value_name = "MB", value_parser = numbers::count)]
    cache_size: Option<usize>,
    /// Ignore any installed .NET
    #[arg(long, global = true)]
    pub(super) no_sdk: bool,
    /// Append a log of loads, calls and changes to this file, or with - to stderr. It holds no source text
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<OsString>,
    /// Allow starting MSBuild, the compilers and fsautocomplete, which run the repository's code
    #[arg(long, global = true)]
    pub trust: bool,
    /// The F# language server [default: FSAC_COMMAND, else fsautocomplete on PATH]
    #[arg(long, global = true, value_name = "PROGRAM")]
    pub fsac_command: Option<OsString>,
    /// Its arguments, quoted as in a shell [default: FSAC_ARGS]
    #[arg(long, global = true, value_name = "WORDS", allow_hyphen_values = true)]
    pub fsac_args: Option<String>,
    /// Run the analysis inside wasmtime, where it can read only the workspace
    #[arg(long, global = true)]
    pub sandbox: bool,
    /// The sandbox's memory cap [default: 2048]
    #[arg(long, global = true, value_name = "MB", value_parser = clap::value_parser!(u16).range(1..=4096))]
    sandbox_memory: Option<u16>,
    /// A guest module for the sandbox to run instead of the embedded one
    #[arg(long, global = true, value_name = "FILE")]
    pub sandbox_module: Option<OsString>,
}

impl Flags {
    /// `None` for no limit.
    pub fn timeout(&self) -> Option<Duration> {
        let seconds = self.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS).min(LONGEST_TIMEOUT_SECONDS);
        let timeout = Duration::from_secs_f64(seconds);
        if timeout.is_zero() { None } else { Some(timeout) }
    }

    pub fn freshness(&self) -> Freshness {
        if self.no_watch {
            Freshness::Fixed
        } else if self.poll {
            Freshness::Poll
        } else {
            Freshness::Watch
        }
    }

    pub fn log_destination(&self) -> Option<Destination> {
        let path = self.log_file.as_ref()?;
        Some(if path == "-" { Destination::Stderr } else { Destination::File(path.clone()) })
    }

    pub fn sandbox_memory_bytes(&self) -> usize {
        usize::from(self.sandbox_memory.unwrap_or(DEFAULT_SANDBOX_MB)).saturating_mul(1 << 20)
    }

    /// Refuses flags that contradict each other.
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |cause: &str, next: &str| Err(Error::new(ErrorCode::InvalidArgs, cause, next));
        // Whoever sets up the sandbox but forgets to turn it on must not be left believing in it.
        if !self.sandbox && (self.sandbox_memory.is_some() || self.sandbox_module.is_some()) {
            return refuse("--sandbox-memory and --sandbox-module need --sandbox", "add --sandbox");
        }
        if self.sandbox && self.trust {
            return refuse("--trust starts programs, which the sandbox cannot contain", "drop --trust or --sandbox");
        }
        if self.sandbox && (self.fsac_command.is_some() || self.has_fsac_args()) {
            let cause = "--fsac-command and --fsac-args start a program, which the sandbox cannot contain";
            return refuse(cause, "drop them or --sandbox");
        }
        Ok(())
    }

    /// The first flag given that only the native binary can honour.
    pub fn native_only(&self) -> Option<&'static str> {
        let flags = [
            ("--trust", self.trust),
            ("--fsac-command", self.fsac_command.is_some()),
            ("--fsac-args", self.has_fsac_args()),
            ("--sandbox", self.sandbox),
            ("--sandbox-memory", self.sandbox_memory.is_some()),
            ("--sandbox-module", self.sandbox_module.is_some()),
        ];
        flags.into_iter().find(|&(_, is_given)| is_given).map(|(flag, _)| flag)
    }

    fn has_fsac_args(&self) -> bool {
        self.fsac_args.as_ref().is_some_and(|words| !words.is_empty())
    }

    fn allowed_folders(&self, machine: &dyn Machine) -> Vec<String> {
        let mut folders = Vec::new();
        for given in &self.allow_path {
            // The environment variable holds a list, separated like PATH.
            if machine.exists(given) {
                folders.push(given.clone());
            } else {
                folders.extend(machine.split_paths(given));
            }
        }
        // The empty entry of `a:` names no folder, and every path would start with it.
        folders.iter().filter(|folder| !folder.is_empty()).map(|folder| machine.absolute(folder)).collect()
    }

    /// `roots` are the client's. Without any, the working folder is searched.
    pub fn options(&self, roots: &[OsString], machine: &dyn Machine) -> Options {
        let mut options = Options::default();
        if let Some(workspace) = &self.workspace {
            options.workspace = absolute(machine, workspace);
        }
        options.search_folders = roots.iter().map(|root| absolute(machine, root)).collect();
        if roots.is_empty() {
            options.search_folders.push(machine.absolute(OsStr::new(".")));
        }
        options.home_folder = machine.home_folder().map(|home| absolute(machine, &home));
        options.cache_mb = self.cache_size;
        options.toolsets = self.toolsets.clone();
        options.framework = self.framework.clone();
        options.configuration = self.configuration.clone();
        options.properties = self.property.clone();
        options.allow_paths = self.allowed_folders(machine);
        options.encoding = self.encoding.clone();
        options.max_chars = self.max_chars;
        options.os = Some(machine.os());
        if !self.no_sdk {
            let installed = installed::find(machine);
            let mut roots = installed.dotnet_roots.into_iter();
            options.dotnet_root = roots.next();
            options.other_dotnet_roots = roots.collect();
            options.follow_global_json = true;
            options.package_cache = installed.package_cache;
            options.follow_nuget_config = !installed.is_package_cache_forced;
            options.framework_assemblies = installed.framework_assemblies;
            options.app_artifacts = installed.app_artifacts;
        }
        options
    }

    /// The flags that were given, with absolute paths, since a client starts the server in a folder of its own.
    pub fn to_arguments(&self, machine: &dyn Machine) -> Vec<String> {
        let path = |path: &OsString| absolute(machine, path);
        let program = |name: &OsString| {
            if machine::is_bare_name(machine, name) { name.display().to_string() } else { path(name) }
        };
        let log_file = |name: &OsString| if name == "-" { "-".to_owned() } else { path(name) };
        let mut words = Arguments::default();
        words.values("--workspace", self.workspace.iter().map(path));
        words.values("--toolsets", &self.toolsets);
        words.values("--framework", &self.framework);
        words.values("--configuration", &self.configuration);
        words.values("--property", &self.property);
        words.values("--allow-path", self.allowed_folders(machine));
        words.values("--encoding", &self.encoding);
        words.values("--timeout", self.timeout);
        words.values("--max-chars", self.max_chars);
        words.values("--cache-size", self.cache_size);
        words.values("--log-file", self.log_file.iter().map(log_file));
        words.values("--fsac-command", self.fsac_command.iter().map(program));
        words.values("--fsac-args", &self.fsac_args);
        words.values("--sandbox-memory", self.sandbox_memory);
        words.values("--sandbox-module", self.sandbox_module.iter().map(path));
        words.switch("--no-watch", self.no_watch);
        words.switch("--poll", self.poll);
        words.switch("--no-sdk", self.no_sdk);
        words.switch("--trust", self.trust);
        words.switch("--sandbox", self.sandbox);
        words.0
    }
}

#[derive(Default)]
struct Arguments(Vec<String>);

impl Arguments {
    fn values(&mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) {
        for value in values {
            self.0.extend([flag.to_owned(), value.to_string()]);
        }
    }

    fn switch(&mut self, flag: &str, is_on: bool) {
        if is_on {
            self.0.push(flag.to_owned());
        }
    }
}
