//! `cargo xtask bench`: start-up, memory and lookups of each server, beside Roslyn in the same run.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::binary;
use crate::oracle::{Subject, quoted};
use crate::process::Run;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// A type declared in the workspace, which Roslyn searches for and each server looks up
    #[arg(long = "type", value_name = "FULL.NAME")]
    type_name: String,
    /// A server to measure instead of the release build; may be repeated. `{workspace}` in the command stands for
    /// the path, which otherwise follows as `--workspace PATH`
    #[arg(long = "server", value_name = "NAME=COMMAND", value_parser = named_command)]
    servers: Vec<(String, String)>,
    /// Cold starts of each server; the table gives their median
    #[arg(long, default_value = "5")]
    runs: NonZeroUsize,
}

fn named_command(text: &str) -> Result<(String, String)> {
    let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
    Ok((name.to_owned(), command.to_owned()))
}

pub fn run(args: &Args) -> Result<()> {
    let mut servers = args.servers.clone();
    if servers.is_empty() {
        servers.push(("sharpscope".to_owned(), quoted(&binary::release()?)));
    }
    // The servers go first: a mistake in a command or in the type's name then shows in seconds.
    let mut measured = Vec::new();
    for (name, command) in &servers {
        eprintln!("measuring {name}");
        let cold_run = |_| -> Result<Value> {
            Ok(serde_json::from_str(&args.subject.scorer("lookups", command)?.arg(&args.type_name).read()?)?)
        };
        measured.push((name, (0..args.runs.get()).map(cold_run).collect::<Result<Vec<_>>>()?));
    }
    eprintln!("measuring Roslyn");
    let simple_name = args.type_name.rsplit('.').next().unwrap_or_default();
    let roslyn: Value = serde_json::from_str(&args.subject.ask_roslyn("time", &["--type", simple_name])?)?;

    println!("{}", roslyn_table(&roslyn)?);
    for (name, runs) in &measured {
        println!("{}", server_row(name, runs, &roslyn)?);
    }
    println!(
        "\n{} cores. Roslyn ran once, with {} load failures; each server's figures are medians of {} cold runs.",
        roslyn["cores"], roslyn["loadFailures"], args.runs
    );
    Ok(())
}

fn roslyn_table(roslyn: &Value) -> Result<String> {
    Ok(format!(
        "| | Types | Handshake | Types listed | Sooner | Peak memory | Of Roslyn's | Lookup median | Lookup p95 |\n\
         |---|--:|--:|--:|--:|--:|--:|--:|--:|\n\
         | Roslyn | {} | | {:.2} s | | {:.0} MB | | | |",
        roslyn["types"],
        number(roslyn, "/sinceStart/typesListed")?,
        number(roslyn, "/peakRssMb")?,
    ))
}

fn server_row(name: &str, runs: &[Value], roslyn: &Value) -> Result<String> {
    let (listed, memory) = (median(runs, "/typesListed")?, median(runs, "/peakRssMb")?);
    Ok(format!(
        "| {name} | {:.0} | {:.1} ms | {listed:.2} s | {:.1}× | {memory:.0} MB | {:.0}% | {:.2} ms | {:.2} ms |",
        median(runs, "/types")?,
        median(runs, "/handshake")? * 1000.0,
        number(roslyn, "/sinceStart/typesListed")? / listed,
        memory / number(roslyn, "/peakRssMb")? * 100.0,
        median(runs, "/lookupMedian")? * 1000.0,
        median(runs, "/lookupP95")? * 1000.0,
    ))
}

fn number(figures: &Value, pointer: &str) -> Result<f64> {
    figures.pointer(pointer).and_then(Value::as_f64).with_context(|| format!("no {pointer} in {figures}"))
}

fn median(runs: &[Value], pointer: &str) -> Result<f64> {
    let mut values = runs.iter().map(|run| number(run, pointer)).collect::<Result<Vec<_>>>()?;
    values.sort_by(f64::total_cmp);
    Ok(f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2]))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_row_gives_medians_and_ratios_to_roslyn() {
        let roslyn = json!({"sinceStart": {"typesListed": 20.0}, "peakRssMb": 400});
        let runs = [9.0, 0.4, 0.5].map(|listed| {
            json!({"types": 7, "handshake": 0.003, "typesListed": listed, "peakRssMb": 40,
                   "lookupMedian": 0.0002, "lookupP95": 0.001})
        });
        assert_eq!(
            server_row("ours", &runs, &roslyn).unwrap(),
            "| ours | 7 | 3.0 ms | 0.50 s | 40.0× | 40 MB | 10% | 0.20 ms | 1.00 ms |"
        );
    }
}
