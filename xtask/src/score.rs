//! `cargo xtask score`: the browse tools, references and the project model against Roslyn's answers.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::oracle::{Subject, existing_path, quoted};
use crate::process::Run;
use crate::{binary, packs};

const BROWSE_SHARE: &str = "0.999";
/// For the measures with no need of their own. A workspace may have no nameless use to count.
const OTHER_SHARE: &str = "0.999";

/// What references must reach.
#[derive(Clone, Copy)]
pub enum Standard {
    /// Roslyn has compiled everything, as a real build does.
    Exact,
    /// Packages are missing or the class library is a stand-in, so some uses can only be `?`.
    WithGaps,
}

impl Standard {
    fn shares(self) -> &'static [&'static str] {
        match self {
            Standard::Exact => {
                &["types.precision=0.9999", "types.recall=0.999", "members.precision=0.9999", "members.recall=0.999"]
            }
            Standard::WithGaps => &[
                "types.precision=0.999",
                "types.recall=0.999",
                "types.shown_recall=0.999",
                "types.shown_precision=0.99",
                "members.precision=0.998",
                "members.recall=0.99",
                "members.shown_recall=0.999",
                "members.shown_precision=0.97",
                "uses.proved=0",
                "supplied.recall=0",
                "supplied.shown_recall=0",
                "supplied.shown_precision=0",
            ],
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// An earlier dump of this workspace, instead of running Roslyn
    #[arg(long, value_name = "FILE", value_parser = existing_path, conflicts_with = "roslyn_workspace")]
    dump: Option<PathBuf>,
    /// Score references under this framework alone, instead of over the uses of all. May be repeated
    #[arg(long, value_name = "TFM")]
    framework: Vec<String>,
    /// Score references under each framework in turn, and then over the uses of all
    #[arg(long, conflicts_with = "framework")]
    each_framework: bool,
    /// Also judge frameworks that have compile errors, wherever Roslyn is certain
    #[arg(long)]
    partial: bool,
    /// Without a build: bind each project's newest framework against the SDK's own class library
    #[arg(long, conflicts_with_all = ["partial", "framework", "each_framework"])]
    approximate: bool,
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
    let is_folder = args.subject.workspace.is_dir();
    let mut subject = args.subject.clone();
    // A user's own cache has the real packages.
    if !is_folder && !args.approximate && std::env::var_os("NUGET_PACKAGES").is_none() {
        subject = subject.with_packages(packs::all()?)?;
    }
    let (options, standard): (&[&str], _) = if is_folder {
        (&[], Standard::WithGaps)
    } else if args.approximate {
        (&["--approximate"], Standard::WithGaps)
    } else if args.partial {
        (&["--partial"], Standard::WithGaps)
    } else {
        (&[], Standard::Exact)
    };
    let fresh;
    let dump = match &args.dump {
        Some(dump) => dump.as_path(),
        None => {
            fresh = subject.dump(options)?;
            fresh.path()
        }
    };
    let scoring = Scoring { subject: &subject, server: &server, dump, show: args.show };

    let mut outcomes = vec![scoring.scorer("browse", &server)?.args(["--min", BROWSE_SHARE]).run()];
    // The oracle makes one compilation of a folder, whatever project files it holds.
    if !is_folder {
        outcomes.push(scoring.scorer("projects", &server)?.args(["--min", "1"]).run());
    }
    let mut frameworks = args.framework.clone();
    if args.each_framework {
        frameworks.extend(scoring.scorer("frameworks", &server)?.read()?.lines().map(str::to_owned));
    }
    for framework in &frameworks {
        outcomes.push(scoring.references(Some(framework), standard));
    }
    if args.framework.is_empty() {
        outcomes.push(scoring.references(None, standard));
    }
    outcomes.into_iter().collect()
}

pub struct Scoring<'a> {
    pub subject: &'a Subject,
    pub server: &'a str,
    pub dump: &'a Path,
    pub show: usize,
}

impl Scoring<'_> {
    fn scorer(&self, verb: &str, server: &str) -> Result<Command> {
        let mut scorer = self.subject.scorer(verb, server)?;
        scorer.arg(self.dump).arg(format!("--show={}", self.show));
        Ok(scorer)
    }

    /// Scores twice: with the installed packs, and with the built-in class library.
    pub fn references(&self, framework: Option<&str>, standard: Standard) -> Result<()> {
        let score = |title: &str, server: &str| {
            let workspace = self.subject.workspace.display();
            println!("\nreferences in {workspace} under {}, {title}", framework.unwrap_or("all frameworks"));
            let mut scorer = self.scorer("references", server)?;
            scorer.args(framework.map(|framework| format!("--framework={framework}")));
            scorer.args(standard.shares().iter().map(|need| format!("--need={need}")));
            scorer.args(["--min", OTHER_SHARE]).run()
        };
        score("with an SDK", self.server).and(score("with --no-sdk", &format!("{} --no-sdk", self.server)))
    }
}
