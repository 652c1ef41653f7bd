//! The servers that a benchmark measures.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::node::Node;
use crate::oracle::{existing_path, quoted};
use crate::process::Run;
use crate::{dist, paths};

#[derive(clap::Args)]
#[group(id = "servers")]
pub struct Args {
    /// A native binary that is built already, with any flags. Nothing is built then [default: builds dist/]
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// The hosts to measure
    #[arg(long, value_delimiter = ',', default_value = "native,node,sandbox")]
    hosts: Vec<Host>,
    /// The built npm package, for Node [default: host-wasm/npm]
    #[arg(long, value_name = "FOLDER", value_parser = existing_path)]
    npm: Option<PathBuf>,
    /// One more server, such as the released binary; may be repeated. `{workspace}` in the command stands for the
    /// path, which otherwise follows as `--workspace PATH`
    #[arg(long, value_name = "NAME=COMMAND", value_parser = Server::parse)]
    compare: Vec<Server>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Host {
    Native,
    Node,
    Sandbox,
}

#[derive(Clone)]
pub struct Server {
    pub name: String,
    pub command: String,
}

impl Server {
    fn parse(text: &str) -> Result<Server> {
        let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
        Ok(Server { name: name.to_owned(), command: command.to_owned() })
    }
}

impl Args {
    /// There is at least one.
    pub fn list(&self) -> Result<Vec<Server>> {
        let native = match &self.server {
            Some(command) => command.clone(),
            None => quoted(&dist::build()?.join("sharpscope")),
        };
        let mut servers = Vec::new();
        for host in &self.hosts {
            let (name, command) = match host {
                Host::Native => ("native", native.clone()),
                Host::Node => ("Node", self.in_node()?),
                Host::Sandbox => ("sandbox", format!("{native} --sandbox")),
            };
            servers.push(Server { name: name.to_owned(), command });
        }
        servers.extend(self.compare.iter().cloned());
        Ok(servers)
    }

    fn in_node(&self) -> Result<String> {
        let package = self.npm.clone().unwrap_or_else(|| paths::root().join("host-wasm/npm"));
        let script = package.join("lib/cli/main.js");
        ensure!(script.is_file(), "{} is not built: run `cargo xtask npm`, or pass --npm", package.display());
        let node = Node::set_up()?.command("node")?.args(["--print", "process.execPath"]).read()?;
        // Node reads extra certificates at every start, and the server needs none.
        let environment = "env -u NODE_EXTRA_CA_CERTS SHARPSCOPE_HOST=wasm";
        Ok(format!("{environment} {} {}", quoted(Path::new(node.trim())), quoted(&script)))
    }
}
