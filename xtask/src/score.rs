//! `cargo xtask score`: the browse tools, references and the project model against Roslyn's answers.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::binary;
use crate::oracle::{Subject, existing_path, quoted};
use crate::process::Run;

const BROWSE_SHARE: &str = "0.999";
const NAMELESS_SHARE: &str = "0.999";
const REFERENCE_SHARES: [&str; 8] = [
    "types.precision=0.999",
    "types.recall=0.999",
    "types.shown_recall=0.999",
    "types.shown_precision=0.99",
    "members.precision=0.998",
    "members.recall=0.99",
    "members.shown_recall=0.999",
    "members.shown_precision=0.97",
];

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
    let fresh;
    let dump = match &args.dump {
        Some(dump) => dump.as_path(),
        None => {
            fresh = args.subject.dump()?;
            fresh.path()
        }
    };
    let score = |verb: &str, share: &str| {
        args.subject.scorer(verb, &server)?.arg(dump).args(["--min", share, "--show", &args.show.to_string()]).run()
    };
    // The oracle makes one compilation of a folder, whatever project files it holds.
    let projects = if args.subject.workspace.is_dir() { Ok(()) } else { score("projects", "1") };
    score("browse", BROWSE_SHARE).and(projects).and(references(&args.subject, &server, dump, args.show))
}

/// Scores twice: with the installed class library, and with the built-in one.
pub fn references(subject: &Subject, server: &str, dump: &Path, show: usize) -> Result<()> {
    let score = |title: &str, server: &str| {
        println!("\nreferences in {}, {title}", subject.workspace.display());
        let needs = REFERENCE_SHARES.map(|need| format!("--need={need}"));
        // `--min` holds for the measures with no need of their own. A workspace may have no nameless use to count.
        let mut scorer = subject.scorer("references", server)?;
        scorer.arg(dump).args(needs).args(["--min", NAMELESS_SHARE]).arg(format!("--show={show}")).run()
    };
    score("with an SDK", server).and(score("with --no-sdk", &format!("{server} --no-sdk")))
}
