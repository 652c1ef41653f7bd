//! `cargo xtask instructions`: what each step of a fixed workload costs, against the recorded counts.
//!
//! Time is too noisy to fail a change on. A count of instructions is nearly the same on a busy machine as on a quiet one.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use crate::figures::{Unit, table};
use crate::oracle::{existing_path, quoted, score_command};
use crate::platform::Platform;
use crate::process::{Missing, Run, command};
use crate::{apt, dist, paths};

const RECORD: &str = "tests/instructions.json";
const MOST_RISE: f64 = 0.05;
/// On a busy machine a step now and then takes a million instructions more, which is much for the smallest.
/// A rise that a change has caused is there in every run.
const MOST_RUNS: usize = 3;

/// By step, in the order of the workload.
type Counts = Map<String, Value>;

#[derive(clap::Args)]
pub struct Args {
    /// The binary that `cargo xtask dist` has built. Nothing is built then
    #[arg(long, value_name = "BINARY", value_parser = existing_path)]
    server: Option<PathBuf>,
    /// Write the counts to tests/instructions.json, instead of judging them
    #[arg(long)]
    record: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let binary = match &args.server {
        Some(binary) => binary.clone(),
        None => build()?,
    };
    if args.record { record(&binary) } else { judge(&binary) }
}

/// Only this build compares with the record.
pub fn build() -> Result<PathBuf> {
    Ok(dist::build()?.join(Platform::this()?.program()))
}

pub fn set_up_valgrind() -> Result<PathBuf> {
    apt::install("valgrind", &["valgrind"])
}

pub fn judge(binary: &Path) -> Result<()> {
    let record = fs::read_to_string(paths::root().join(RECORD)).with_context(|| format!("cannot read {RECORD}"))?;
    let record: Value = serde_json::from_str(&record).with_context(|| format!("{RECORD} is not JSON"))?;
    if record["platform"] != platform() {
        return Err(Missing(format!("the platform on which {RECORD} was recorded, {}", record["platform"])).into());
    }
    let recorded = record["counts"].as_object().with_context(|| format!("{RECORD} has no counts"))?;
    let mut counts = count(binary)?;
    for _ in 1..MOST_RUNS {
        if !risen(recorded, &counts).is_empty() {
            keep_least(&mut counts, count(binary)?);
        }
    }
    println!("{}", comparison(recorded, &counts));
    let compiler = compiler()?;
    if record["compiler"] != compiler {
        println!("The record is of {}, and this machine has {compiler}.", record["compiler"]);
    }
    let risen = risen(recorded, &counts);
    ensure!(
        risen.is_empty(),
        "over {:.0}% more instructions than recorded in: {}. If the change is worth that, run `cargo xtask instructions \
         --record`, and say why in its commit",
        MOST_RISE * 100.0,
        risen.join("; "),
    );
    Ok(())
}

fn record(binary: &Path) -> Result<()> {
    let mut counts = count(binary)?;
    for _ in 1..MOST_RUNS {
        keep_least(&mut counts, count(binary)?);
    }
    let record = json!({ "platform": platform(), "compiler": compiler()?, "counts": counts });
    println!("{record:#}");
    Ok(fs::write(paths::root().join(RECORD), format!("{record:#}\n"))?)
}

fn count(binary: &Path) -> Result<Counts> {
    Ok(serde_json::from_str(&score_command("instructions", &quoted(binary))?.arg(set_up_valgrind()?).read()?)?)
}

fn keep_least(counts: &mut Counts, others: Counts) {
    for (step, other) in others {
        if let Some(count) = counts.get_mut(&step)
            && other.as_u64() < count.as_u64()
        {
            *count = other;
        }
    }
}

fn platform() -> String {
    format!("{OS}-{ARCH}")
}

fn compiler() -> Result<String> {
    Ok(command("rustc").arg("--version").read()?.trim().to_owned())
}

/// As a share of the recorded count. `None` for a step that only one of them has.
fn rise(recorded: &Counts, counts: &Counts, step: &str) -> Option<f64> {
    Some(counts.get(step)?.as_f64()? / recorded.get(step)?.as_f64()? - 1.0)
}

/// A step that was never recorded counts as risen.
fn risen<'a>(recorded: &Counts, counts: &'a Counts) -> Vec<&'a str> {
    let steps = counts.keys().map(String::as_str);
    steps.filter(|step| rise(recorded, counts, step).is_none_or(|rise| rise > MOST_RISE)).collect()
}

fn comparison(recorded: &Counts, counts: &Counts) -> String {
    let mut rows = vec![["Instructions", "Recorded", "Now", "Change"].map(str::to_owned).to_vec()];
    for step in counts.keys() {
        let shown = |counts: &Counts| counts.get(step).and_then(Value::as_f64).map(|count| Unit::Count.show(count));
        let change = rise(recorded, counts, step).map(|rise| format!("{:+.1}%", rise * 100.0));
        let cells = [Some(step.clone()), shown(recorded), shown(counts), change];
        rows.push(cells.map(Option::unwrap_or_default).to_vec());
    }
    table(&rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_fails_if_it_rises_by_over_a_twentieth_or_is_not_recorded() {
        let recorded = json!({ "fallen": 1000, "nearly": 1000, "over": 1000 });
        let counts = json!({ "fallen": 10, "nearly": 1049, "over": 1051, "new": 1 });
        assert_eq!(risen(recorded.as_object().unwrap(), counts.as_object().unwrap()), ["over", "new"]);
    }

    #[test]
    fn of_two_runs_each_step_keeps_its_lower_count() {
        let mut counts = json!({ "first": 5, "second": 9 }).as_object().unwrap().clone();
        keep_least(&mut counts, json!({ "first": 7, "second": 8 }).as_object().unwrap().clone());
        assert_eq!(Value::Object(counts), json!({ "first": 5, "second": 8 }));
    }
}
