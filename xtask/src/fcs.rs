//! The `fcs` test step: the F# compiler service judges our declarations and references in the F# fixture.

use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use crate::oracle::{Subject, oracle, quoted};
use crate::paths;
use crate::process::Run;

const SHARES: [&str; 6] = [
    "declarations.found=1",
    "references.precision=1",
    "references.shown_recall=1",
    "references.proved=0.95",
    "locals.precision=1",
    "locals.shown_recall=1",
];

pub fn run(binary: &Path) -> Result<()> {
    let solution = paths::root().join("tests/fixtures/fsharp/Scopes.slnx");
    let (rows, dump) = (oracle("tests/fcs/run")?.arg(&solution).read()?, NamedTempFile::new()?);
    // The scorer would leave out a file that does not compile.
    let mut files = rows.lines().filter(|row| row.contains(r#""t":"file""#));
    ensure!(files.all(|row| row.contains(r#""errors":0"#)), "the F# fixture does not compile");
    std::fs::write(&dump, rows)?;
    let mut scorer = Subject::copied(solution).scorer("fsharp", &quoted(binary))?;
    scorer.arg(dump.path()).arg("--locals").args(SHARES.map(|share| format!("--need={share}"))).run()
}
