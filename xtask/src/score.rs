//! `cargo xtask score`: the browse tools and the project model against Roslyn's answers.

use std::path::PathBuf;

use anyhow::Result;

use crate::binary;
use crate::oracle::{Subject, existing_path, quoted};
use crate::process::Run;

const BROWSE_SHARE: &str = "0.999";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// An earlier dump of this workspace, instead of running Roslyn
    #[arg(long, value_name = "FILE", value_parser = existing_path, conflicts_with = "roslyn_workspace")]
    dump: Option<PathBuf>,
    /// The server's command, with any flags [default: the release build]
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// Wrong answers to print for each measure
    #[arg(long, default_value_t = 5)]
    show: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let server = match &args.server {
        Some(server) => server.clone(),
        None => quoted(&binary::release()?),
    };
    let fresh = tempfile::NamedTempFile::new()?;
    let dump = match &args.dump {
        Some(dump) => dump.as_path(),
        None => {
            std::fs::write(&fresh, args.subject.ask_roslyn("dump", &[])?)?;
            fresh.path()
        }
    };
    let score = |verb: &str, share: &str| {
        args.subject.scorer(verb, &server)?.arg(dump).args(["--min", share, "--show", &args.show.to_string()]).run()
    };
    // The oracle makes one compilation of a folder, whatever project files it holds.
    let projects = if args.subject.workspace.is_dir() { Ok(()) } else { score("projects", "1") };
    score("browse", BROWSE_SHARE).and(projects)
}
