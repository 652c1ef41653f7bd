//! `cargo xtask load`: growth with the size of a generated solution, and many concurrent calls during edits.

use std::process::Command;

use anyhow::Result;

use crate::oracle::quoted;
use crate::process::Run;
use crate::{binary, paths, python};

#[derive(clap::Args)]
pub struct Args {
    /// The server's command, with any flags [default: the release build]
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let server = args.server.clone().map_or_else(|| binary::release().map(|path| quoted(&path)), Ok)?;
    for (verb, projects) in [("scale", "100"), ("scale", "1000"), ("stress", "30")] {
        let folder = tempfile::tempdir()?;
        let mut scorer = Command::new(python::interpreter()?);
        scorer.arg(paths::root().join("tests/roslyn/score/run")).arg(format!("--server={server}"));
        scorer.arg(verb).arg(folder.path()).arg(projects).run()?;
    }
    Ok(())
}
