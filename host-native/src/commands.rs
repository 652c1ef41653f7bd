//! The commands that answer once and exit. Each error is the text for stderr.

use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use sharpscope_core::Error;
use sharpscope_hosting::cli::{self, Client, Flags, describe, start_failure};
use sharpscope_hosting::watch::Freshness;

use crate::engine::{Engine, Format, Limit, no_index_in_sandbox};
use crate::machine::ThisMachine;
use crate::scip_file::ScipFile;

/// A shorter load shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<(), String> {
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    match lines.into_iter().try_for_each(|line| writeln!(stdout, "{line}")).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the answer: {error}")),
        _ => Ok(()),
    }
}

fn format(json: bool) -> Format {
    if json { Format::Json } else { Format::Text }
}

/// It answers once, so there is nothing to watch for.
fn one_off_engine(flags: &Flags) -> Result<Engine, Error> {
    Engine::new(flags, flags.options(&[], &ThisMachine), Freshness::Fixed)
}

/// Returns the lines for the log, too. The bar draws only on a terminal.
fn load(flags: &Flags) -> Result<(&'static Engine, Vec<String>), String> {
    // Freeing a large index just before exit is wasted time.
    let engine = Box::leak(Box::new(one_off_engine(flags).map_err(start_failure)?));
    let started = Instant::now();
    let mut bar = None;
    let log = engine.analyzer.load(&mut |progress| {
        if started.elapsed() > PATIENCE {
            let bar = bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
                ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            });
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(describe(progress.phase));
        }
    });
    bar.iter().for_each(ProgressBar::finish_and_clear);
    Ok((engine, log.map_err(start_failure)?))
}

pub fn call(flags: &Flags, tool: &str, arguments: &Value, json: bool) -> Result<(), String> {
    print_lines(answer(flags, tool, arguments, format(json))?)
}

pub fn report(flags: &Flags, tool: &str, arguments: &Value) -> Result<ExitCode, String> {
    let report: Value = serde_json::from_str(&answer(flags, tool, arguments, Format::Json)?.concat())
        .map_err(|error| format!("cannot read the report: {error}"))?;
    print_lines(report["text"].as_str().map(str::to_owned))?;
    Ok(if report["passed"] == true { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn answer(flags: &Flags, tool: &str, arguments: &Value, format: Format) -> Result<Vec<String>, String> {
    let (engine, log) = load(flags)?;
    log.iter().for_each(|line| crate::log(line));
    engine.fsac.always_wait();
    let limit = Limit { timeout: flags.timeout(), ..Limit::default() };
    if let Some(timeout) = limit.timeout {
        let is_cancelled = limit.is_cancelled.clone();
        std::thread::spawn(move || {
            std::thread::sleep(timeout);
            is_cancelled.store(true, Ordering::Relaxed);
        });
    }
    engine.analyzer.call(tool, arguments, format, &limit).map_err(|error| error.to_string())
}

pub fn doctor(flags: &Flags, json: bool) -> Result<(), String> {
    print_lines(load(flags)?.0.analyzer.doctor(format(json)).map_err(|error| error.to_string())?)
}

pub fn index(flags: &Flags, output: &Path) -> Result<(), String> {
    if flags.sandbox {
        return Err(start_failure(no_index_in_sandbox()));
    }
    let cannot_write = |error| {
        format!(
            "cannot write {}: {error}\nnext: pass --output a file in a folder that exists and is writable",
            output.display()
        )
    };
    // Made first, so that a wrong path is known before the long work.
    let file = ScipFile::create(output).map_err(cannot_write)?;
    let (engine, log) = load(flags)?;
    log.iter().for_each(|line| crate::log(line));
    let index = engine.analyzer.code_index().map_err(start_failure)?;
    file.write(&index).map_err(cannot_write)?;
    crate::log(&format!("{}: {index}", output.display()));
    Ok(())
}

pub fn limits(flags: &Flags, passes: &[String]) -> Result<(), String> {
    let host =
        load(flags)?.0.analyzer.in_process().ok_or("limits does not run in the sandbox\nnext: drop --sandbox")?;
    print_lines([crate::limits::measure(host.session(), passes)?.to_string()])
}

pub fn tools(flags: &Flags, json: bool) -> Result<(), String> {
    let tools = one_off_engine(flags).map_err(start_failure)?.catalogue.tools();
    print_lines(cli::catalogue(&tools, json))
}

pub fn config(flags: &Flags, client: Client) -> Result<(), String> {
    let configuration = client.configuration(&this_program()?, None, flags, &ThisMachine);
    crate::log(&configuration.advice);
    print_lines([configuration.text])
}

pub fn this_program() -> Result<String, String> {
    let binary = std::env::current_exe().map_err(|error| format!("the path of this binary is not known: {error}"))?;
    Ok(crate::disk::plain(&binary).to_string_lossy().into_owned())
}
