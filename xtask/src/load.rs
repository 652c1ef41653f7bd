//! `cargo xtask load`: growth with the size of a generated solution, and many concurrent calls during edits.

use std::process::Command;

use anyhow::Result;

use crate::binary;
use crate::figures::{Figures, Unit, table};
use crate::oracle::{quoted, score_command};
use crate::process::Run;

const STRESSED_PROJECTS: u32 = 30;

#[derive(clap::Args)]
pub struct Args {
    /// The server's command, with any flags. Nothing is built then [default: the release build]
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// The sizes to measure, in projects of 10,000 lines
    #[arg(long, value_delimiter = ',', default_value = "100,1000", value_parser = clap::value_parser!(u32).range(1..))]
    projects: Vec<u32>,
    /// Only measure the sizes
    #[arg(long)]
    no_stress: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let server = match &args.server {
        Some(server) => server.clone(),
        None => quoted(&binary::release()?),
    };
    let mut sizes = Vec::new();
    for &projects in &args.projects {
        sizes.push(Figures::of(&on_generated(&server, "scale", projects, Command::read)?)?);
    }
    println!("{}", growth(&sizes));
    if !args.no_stress {
        println!();
        on_generated(&server, "stress", STRESSED_PROJECTS, Command::run)?;
    }
    Ok(())
}

fn on_generated<T>(server: &str, verb: &str, projects: u32, run: fn(&mut Command) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir()?;
    run(score_command(verb, server)?.arg(folder.path()).arg(projects.to_string()))
}

/// A column for each size, and one for the last over the first.
fn growth(sizes: &[Figures]) -> String {
    let mut rows = Vec::new();
    for (title, name, unit) in [
        ("Lines", "lines", Unit::Count),
        ("Projects", "projects", Unit::Count),
        ("Types listed", "typesListed", Unit::Seconds),
        ("First references, after that", "firstReferences", Unit::Seconds),
        ("After the first body edit", "afterFirstBodyEdit", Unit::Seconds),
        ("After a body edit, median", "afterBodyEdit", Unit::Seconds),
        ("After a signature change, median", "afterSignatureChange", Unit::Seconds),
        ("Peak memory", "peakRssMb", Unit::Megabytes),
    ] {
        let mut cells = vec![title.to_owned()];
        cells.extend(sizes.iter().map(|size| size.show(name, unit)));
        if let [first, .., last] = sizes
            && let (Some(first), Some(last)) = (first.median(name), last.median(name))
        {
            cells.push(if rows.is_empty() { "Growth".to_owned() } else { Unit::Times.show(last / first) });
        }
        rows.push(cells);
    }
    table(&rows)
}
