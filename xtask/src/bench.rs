//! `cargo xtask bench`: start-up, memory, lookups, references, edits and a rename of each server, beside Roslyn.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::node::Node;
use crate::oracle::{Subject, quoted};
use crate::process::Run;
use crate::scratch::Scratch;
use crate::{dist, paths};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// A type declared in the workspace, which Roslyn searches for and each server looks up
    #[arg(long = "type", value_name = "FULL.NAME")]
    type_name: String,
    /// A server to measure instead of the three hosts; may be repeated. `{workspace}` in the command stands for
    /// the path, which otherwise follows as `--workspace PATH`
    #[arg(long = "server", value_name = "NAME=COMMAND", value_parser = named_command)]
    servers: Vec<(String, String)>,
    /// Cold starts of each server; the table gives their median
    #[arg(long, default_value = "5")]
    runs: NonZeroUsize,
    /// Also time each analysis of the whole solution, once, on the first server
    #[arg(long)]
    analyses: bool,
    /// Also time the language server and the hook, of the first server
    #[arg(long)]
    agents: bool,
}

fn named_command(text: &str) -> Result<(String, String)> {
    let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
    Ok((name.to_owned(), command.to_owned()))
}

/// Native comes first, since the others are compared with it.
fn hosts() -> Result<Vec<(String, String)>> {
    let native = quoted(&dist::build()?.join("sharpscope"));
    let node = Node::set_up()?.command("node")?.args(["--print", "process.execPath"]).read()?;
    let script = paths::root().join("host-wasm/npm/lib/cli/main.js");
    let in_node = format!("env SHARPSCOPE_HOST=wasm {} {}", quoted(Path::new(node.trim())), quoted(&script));
    let sandboxed = format!("{native} --sandbox");
    Ok(vec![("native".to_owned(), native), ("Node".to_owned(), in_node), ("sandbox".to_owned(), sandboxed)])
}

pub fn run(args: &Args) -> Result<()> {
    let servers = if args.servers.is_empty() { hosts()? } else { args.servers.clone() };
    // The servers go first: a mistake in a command or in the type's name then shows in seconds.
    let mut measured = Vec::new();
    // They get a copy too, since the run edits a file.
    let scratch = Scratch::of(&args.subject.workspace)?;
    let copy = Subject::copied(scratch.workspace.clone());
    for (name, command) in &servers {
        eprintln!("measuring {name}");
        let figures = |verb| -> Result<Value> {
            Ok(serde_json::from_str(&copy.scorer(verb, command)?.arg(&args.type_name).read()?)?)
        };
        let cold_run = |_| -> Result<Value> {
            let mut run = figures("lookups")?;
            // In a process of its own, which has not searched for the type yet.
            run["rename"] = figures("staging")?;
            Ok(run)
        };
        measured.push((name, (0..args.runs.get()).map(cold_run).collect::<Result<Vec<_>>>()?));
    }
    eprintln!("measuring Roslyn");
    let simple_name = args.type_name.rsplit('.').next().unwrap_or_default();
    let roslyn: Value = serde_json::from_str(&args.subject.ask_roslyn("time", &["--type", simple_name])?)?;

    let (first_name, first_runs) = &measured[0];
    println!("{}", roslyn_table(&roslyn, first_name)?);
    for (name, runs) in &measured {
        println!("{}", server_row(name, runs, &roslyn, median(first_runs, "/typesListed")?)?);
    }
    println!("\n{}", references_table(&roslyn)?);
    for (name, runs) in &measured {
        println!("{}", references_row(name, runs, &roslyn)?);
    }
    println!("\n{}", edits_table(&roslyn)?);
    for (name, runs) in &measured {
        println!("{}", edits_row(name, runs, &roslyn)?);
    }
    println!("\n{}", rename_table(&roslyn)?);
    for (name, runs) in &measured {
        println!("{}", rename_row(name, runs, &roslyn)?);
    }
    if args.analyses {
        let seconds = copy.scorer("analyses", &servers[0].1)?.arg(&args.type_name).read()?;
        println!("\n{}", analyses_table(&serde_json::from_str(&seconds)?, &roslyn)?);
    }
    if args.agents {
        let seconds = copy.scorer("agents", &servers[0].1)?.arg(&args.type_name).read()?;
        println!("\n{}", agents_table(&serde_json::from_str(&seconds)?, &roslyn)?);
    }
    println!("\n{}", chart(&measured, &roslyn)?);
    println!(
        "\n{} cores. Roslyn ran once, with {} load failures; each server's figures are medians of {} cold runs.",
        roslyn["cores"], roslyn["loadFailures"], args.runs
    );
    Ok(())
}

fn roslyn_table(roslyn: &Value, first_name: &str) -> Result<String> {
    Ok(format!(
        "| | Types | Handshake | Types listed | Sooner | Against {first_name} | Peak when listed | Of Roslyn's | Lookup median | Lookup p95 |\n\
         |---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n\
         | Roslyn | {} | | {:.2} s | | | {:.0} MB | | | |",
        roslyn["types"],
        number(roslyn, "/sinceStart/typesListed")?,
        number(roslyn, "/listedRssMb")?,
    ))
}

fn server_row(name: &str, runs: &[Value], roslyn: &Value, first_listed: f64) -> Result<String> {
    let (listed, memory) = (median(runs, "/typesListed")?, median(runs, "/listedRssMb")?);
    Ok(format!(
        "| {name} | {:.0} | {:.1} ms | {listed:.2} s | {:.1}× | {:.1}× | {memory:.0} MB | {:.0}% | {:.2} ms | {:.2} ms |",
        median(runs, "/types")?,
        median(runs, "/handshake")? * 1000.0,
        number(roslyn, "/sinceStart/typesListed")? / listed,
        listed / first_listed,
        memory / number(roslyn, "/listedRssMb")? * 100.0,
        median(runs, "/lookupMedian")? * 1000.0,
        median(runs, "/lookupP95")? * 1000.0,
    ))
}

fn references_table(roslyn: &Value) -> Result<String> {
    Ok(format!(
        "| | First references | Sooner | Repeated query | Faster | Peak memory | Of Roslyn's |\n\
         |---|--:|--:|--:|--:|--:|--:|\n\
         | Roslyn | {:.2} s | | {:.1} ms | | {:.0} MB | |",
        number(roslyn, "/sinceStart/firstReferences")?,
        number(roslyn, "/query/warm")? * 1000.0,
        number(roslyn, "/peakRssMb")?,
    ))
}

fn references_row(name: &str, runs: &[Value], roslyn: &Value) -> Result<String> {
    let (first, repeated) = (median(runs, "/firstReferences")?, median(runs, "/repeatedReferences")?);
    let memory = median(runs, "/peakRssMb")?;
    Ok(format!(
        "| {name} | {first:.2} s | {:.1}× | {:.1} ms | {:.1}× | {memory:.0} MB | {:.0}% |",
        number(roslyn, "/sinceStart/firstReferences")? / first,
        repeated * 1000.0,
        number(roslyn, "/query/warm")? / repeated,
        memory / number(roslyn, "/peakRssMb")? * 100.0,
    ))
}

fn edits_table(roslyn: &Value) -> Result<String> {
    Ok(format!(
        "| | After an edit | Faster | After a signature change | Faster | Call with nothing changed | Idle CPU |\n\
         |---|--:|--:|--:|--:|--:|--:|\n\
         | Roslyn | {:.0} ms | | {:.0} ms | | | |",
        number(roslyn, "/query/afterEdit")? * 1000.0,
        number(roslyn, "/query/afterSignatureChange")? * 1000.0,
    ))
}

fn edits_row(name: &str, runs: &[Value], roslyn: &Value) -> Result<String> {
    let (edited, reshaped) = (median(runs, "/afterEdit")?, median(runs, "/afterSignatureChange")?);
    Ok(format!(
        "| {name} | {:.0} ms | {:.1}× | {:.0} ms | {:.1}× | {:.2} ms | {:.0}% |",
        edited * 1000.0,
        number(roslyn, "/query/afterEdit")? / edited,
        reshaped * 1000.0,
        number(roslyn, "/query/afterSignatureChange")? / reshaped,
        median(runs, "/unchangedCall")? * 1000.0,
        median(runs, "/idleCpuShare")? * 100.0,
    ))
}

fn rename_table(roslyn: &Value) -> Result<String> {
    Ok(format!(
        "| | Places | Rename staged | And previewed | Faster |\n\
         |---|--:|--:|--:|--:|\n\
         | Roslyn, only finding the references | {} | | {:.2} s | |",
        roslyn["references"],
        number(roslyn, "/query/first")?,
    ))
}

fn rename_row(name: &str, runs: &[Value], roslyn: &Value) -> Result<String> {
    let previewed = median(runs, "/rename/previewed")?;
    Ok(format!(
        "| {name} | {:.0} | {:.2} s | {previewed:.2} s | {:.1}× |",
        median(runs, "/rename/places")?,
        median(runs, "/rename/staged")?,
        number(roslyn, "/query/first")? / previewed,
    ))
}

fn analyses_table(seconds: &Value, roslyn: &Value) -> Result<String> {
    let mut table = "| Analysis | From process start | Of Roslyn's time to list the types |\n|---|--:|--:|".to_owned();
    for tool in seconds.as_object().context("expected seconds by tool")?.keys() {
        let time = number(seconds, &format!("/{tool}"))?;
        let share = time / number(roslyn, "/sinceStart/typesListed")? * 100.0;
        table += &format!("\n| `{tool}` | {time:.2} s | {share:.0}% |");
    }
    Ok(table)
}

fn agents_table(seconds: &Value, roslyn: &Value) -> Result<String> {
    let first = number(seconds, "/firstDefinition")?;
    let sooner = number(roslyn, "/sinceStart/typesListed")? / first;
    let mut table = format!(
        "| For an agent's client | Time |\n|---|--:|\n\
         | First definition, from process start | {first:.2} s, {sooner:.0}× sooner than Roslyn lists the types |"
    );
    for request in ["hover", "completion"] {
        let figure = |name: &str| number(seconds, &format!("/{request}{name}"));
        let (median, slow) = (figure("Median")? * 1000.0, figure("P95")? * 1000.0);
        let (answered, places) = (figure("Answered")?, number(seconds, "/places")?);
        table +=
            &format!("\n| {request}, answered at {answered} of {places} places | {median:.1} ms, p95 {slow:.1} ms |");
    }
    Ok(format!("{table}\n| The hook, as a new process | {:.2} s |", number(seconds, "/hook")?))
}

fn chart(measured: &[(&String, Vec<Value>)], roslyn: &Value) -> Result<String> {
    let mut bars = vec![("Roslyn".to_owned(), number(roslyn, "/sinceStart/firstReferences")?)];
    for (name, runs) in measured {
        bars.push((name.replace('"', "'"), median(runs, "/firstReferences")?));
    }
    let (names, seconds): (Vec<_>, Vec<_>) =
        bars.iter().map(|(name, time)| (format!("\"{name}\""), format!("{time:.2}"))).unzip();
    Ok(format!(
        "```mermaid\nxychart-beta horizontal\n  title \"Seconds from process start to the first references\"\n  \
         x-axis [{}]\n  y-axis 0 --> {:.0}\n  bar [{}]\n```",
        names.join(", "),
        bars.iter().map(|(_, time)| time.ceil()).fold(1.0, f64::max),
        seconds.join(", "),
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
    fn a_references_row_gives_ratios_to_roslyn() {
        let roslyn = json!({"sinceStart": {"firstReferences": 30.0}, "query": {"warm": 0.4}, "peakRssMb": 800});
        let runs = [json!({"firstReferences": 1.2, "repeatedReferences": 0.05, "peakRssMb": 200})];
        assert_eq!(
            references_row("ours", &runs, &roslyn).unwrap(),
            "| ours | 1.20 s | 25.0× | 50.0 ms | 8.0× | 200 MB | 25% |"
        );
    }

    #[test]
    fn a_rename_row_compares_the_preview_with_roslyns_first_search() {
        let runs = [json!({"rename": {"places": 1600, "staged": 1.0, "previewed": 2.0}})];
        assert_eq!(
            rename_row("ours", &runs, &json!({"query": {"first": 9.0}})).unwrap(),
            "| ours | 1600 | 1.00 s | 2.00 s | 4.5× |"
        );
    }

    #[test]
    fn a_row_gives_medians_and_ratios_to_roslyn_and_the_first_server() {
        let roslyn = json!({"sinceStart": {"typesListed": 20.0}, "listedRssMb": 400});
        let runs = [9.0, 0.4, 0.5].map(|listed| {
            json!({"types": 7, "handshake": 0.003, "typesListed": listed, "listedRssMb": 40,
                   "lookupMedian": 0.0002, "lookupP95": 0.001})
        });
        assert_eq!(
            server_row("ours", &runs, &roslyn, 0.2).unwrap(),
            "| ours | 7 | 3.0 ms | 0.50 s | 40.0× | 2.5× | 40 MB | 10% | 0.20 ms | 1.00 ms |"
        );
    }
}
