//! `cargo xtask bench`: the same work, timed in each server and in Roslyn, beside the least that it could cost.
//!
//! `score/plan.py` writes the work down. `score/speed.py` has a server do it, and the oracle's `time` has Roslyn do it.

mod report;
mod servers;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value;
use tempfile::NamedTempFile;

use self::report::{Column, Report};
use crate::figures::Figures;
use crate::oracle::{Subject, existing_path};
use crate::process::Run;
use crate::scratch::Scratch;

/// Work that has taken so long is not repeated. Its figures have averaged the noise out by then.
const ENOUGH: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// A solution, project or folder. Roslyn runs its build logic, so it must be code you trust
    #[arg(value_parser = existing_path)]
    workspace: PathBuf,
    /// A class of the workspace with a few public methods. It is searched for, edited and renamed
    #[arg(long = "type", value_name = "FULL.NAME")]
    type_name: String,
    #[command(flatten)]
    servers: servers::Args,
    /// What to time
    #[arg(long, value_delimiter = ',', default_value = "session,rename,check,lookups")]
    work: Vec<Work>,
    /// The most processes for each work of each server; the tables give their median
    #[arg(long, default_value = "3")]
    runs: NonZeroUsize,
    /// Leave Roslyn out, to compare two binaries quickly
    #[arg(long)]
    no_roslyn: bool,
    /// Also time each analysis of the whole solution, once, on the first server
    #[arg(long)]
    analyses: bool,
    /// Also time the language server and the hook, of the first server
    #[arg(long)]
    agents: bool,
}

/// Each starts a new process.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    /// The list of types; references at first, again and after edits; memory
    Session,
    /// A rename, staged and previewed
    Rename,
    /// The diagnostics of the whole solution
    Check,
    /// Single lookups and an idle second, once in each server
    Lookups,
}

impl Work {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let servers = args.servers.list()?;
    // The work edits a file. Roslyn has a copy of its own, since no server should find the `obj` folders that it writes.
    let scratch = Scratch::of(&args.workspace)?;
    let ours = Subject::copied(scratch.workspace.clone());
    let roslyns_scratch = if args.no_roslyn { None } else { Some(Scratch::of(&args.workspace)?) };
    let roslyns = roslyns_scratch.as_ref().map(|copy| Subject::in_place(copy.workspace.clone()));

    let first = &servers[0].command;
    let plan = ours.scorer("plan", first)?.arg(&args.type_name).read()?;
    let mut plan_file = NamedTempFile::new()?;
    plan_file.write_all(plan.as_bytes())?;
    let plan_path = plan_file.path().to_str().context("the temporary folder's path is not Unicode")?;
    let plan: Value = serde_json::from_str(&plan)?;
    let time_server = |server: &str, work: &str| ours.scorer("speed", server)?.args([plan_path, "--work", work]).read();

    let mut report = Report {
        servers: servers.iter().map(|server| Column::named(&server.name)).collect(),
        roslyn: Column::named("Roslyn"),
        limits: Figures::default(),
    };
    for _ in 0..args.runs.get() {
        report.limits.add_run(&time_server(first, "limits")?)?;
    }
    for &work in &args.work {
        let name = work.name();
        let mut spent = vec![Duration::ZERO; servers.len() + 1];
        // They take turns, so that a slow spell of the machine does not fall on one of them alone.
        for _ in 0..if work == Work::Lookups { 1 } else { args.runs.get() } {
            for ((server, column), spent) in servers.iter().zip(&mut report.servers).zip(&mut spent) {
                measure(column, &name, spent, || time_server(&server.command, &name))?;
            }
            if let Some(roslyns) = &roslyns
                && work != Work::Lookups
            {
                let time_roslyn = || roslyns.ask_roslyn("time", &["--plan", plan_path, "--work", &name]);
                measure(&mut report.roslyn, &name, &mut spent[servers.len()], time_roslyn)?;
            }
        }
    }

    println!("{}\n\n{}", report.comparison(), report.details());
    let on_first = |verb| Figures::of(&ours.scorer(verb, first)?.arg(&args.type_name).read()?);
    if args.analyses {
        println!("\n{}", report.analyses(&on_first("analyses")?));
    }
    if args.agents {
        println!("\n{}", report.agents(&on_first("agents")?));
    }
    if args.work.contains(&Work::Session) {
        println!("\n{}", report.chart());
        println!("\n{}", report::word_search(&search_by_word(&scratch.workspace, &plan)?));
    }
    let cores = std::thread::available_parallelism()?;
    println!(
        "\n{cores} cores, `--runs {}`; work that has taken {} s is not repeated. {}",
        args.runs,
        ENOUGH.as_secs(),
        report.conditions(&plan)
    );
    Ok(())
}

/// One more run, unless those before it have taken long enough.
fn measure(column: &mut Column, work: &str, spent: &mut Duration, run: impl FnOnce() -> Result<String>) -> Result<()> {
    if *spent >= ENOUGH {
        return Ok(());
    }
    let started = Instant::now();
    let json = run()?;
    *spent += started.elapsed();
    // So that a later failure loses nothing.
    eprintln!("{}, {work}, in {:.1?}: {}", column.name, started.elapsed(), json.trim());
    column.figures.add_run(&json)
}

/// What an agent does that has no server.
fn search_by_word(workspace: &Path, plan: &Value) -> Result<Figures> {
    let folder = workspace.ancestors().find(|path| path.is_dir()).context("the workspace has no folder")?;
    let name = plan["name"].as_str().context("the plan has no name")?;
    let mut grep = Command::new("grep");
    grep.env("LC_ALL", "C").args(["-rnowF", "--include=*.cs", name]).arg(folder);
    let started = Instant::now();
    let places = grep.read()?.lines().count();
    Figures::of(&serde_json::json!({ "seconds": started.elapsed().as_secs_f64(), "places": places }).to_string())
}
