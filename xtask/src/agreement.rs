//! The `roslyn` test step: Roslyn confirms the binder's fixtures, and judges our references there and in pythonnet,
//! and our syntax trees, renames and refactorings in pythonnet.

use std::path::Path;

use anyhow::Result;

use crate::oracle::{Subject, oracle, quoted};
use crate::process::Run;
use crate::score::{self, Standard};
use crate::{packs, paths, python};

const WRONG_ANSWERS_SHOWN: usize = 20;
const RENAMES: &str = "30";
const RENAME_SHARES: [&str; 7] = [
    "accepted.fresh=0.9",
    "answered=1",
    "onlyNamesChanged=1",
    "noNewError=1",
    "boundAsBefore=1",
    "bytesRestored=1",
    "refusalsTrue=1",
];

pub fn run(binary: &Path) -> Result<()> {
    let server = quoted(binary);
    let judge = |subject: &Subject, options: &[&str]| {
        let dump = subject.dump(options)?;
        let scoring = score::Scoring { subject, server: &server, dump: dump.path(), show: WRONG_ANSWERS_SHOWN };
        scoring.references(None, Standard::WithGaps)
    };
    let fixtures = Subject::in_place(paths::root().join("tests/fixtures/binder"));
    let confirmed = fixtures.ask_roslyn("confirm", &[]).map(drop).and(judge(&fixtures, &[]));
    let verdicts = Subject::in_place(paths::root().join("tests/fixtures/verdicts"));
    let confirmed = confirmed.and(verdicts.ask_roslyn("confirm", &[]).map(drop));
    let pythonnet = Subject::copied(python::pythonnet()?.join("src/runtime/Python.Runtime.csproj"));
    let pythonnet = pythonnet.with_packages(packs::from_the_sdk()?)?;
    // Its packages are not to be had, so a few of its statements do not compile.
    confirmed
        .and(judge(&pythonnet, &["--partial"]))
        .and(razor(&server))
        .and(grammar())
        .and(renames(&pythonnet, &server))
        .and(fixes(&server))
        .and(refactorings(&pythonnet, &server))
}

fn razor(server: &str) -> Result<()> {
    let subject = Subject::copied(paths::root().join("tests/fixtures/razor/Kennel.csproj"));
    let dump = subject.dump(&["--strict"])?;
    let mut scorer = subject.scorer("references", server)?;
    scorer.arg(dump.path()).args(["--need=razor.precision=1", "--need=razor.recall=1", "--min=1"]).run()?;
    let needs = ["answered", "noNewError", "boundAsBefore", "onlyNamesChanged", "bytesRestored"]
        .map(|it| format!("--need={it}=1"));
    subject.scorer("renames", server)?.args(["24", "--markup", "--need=accepted=0.8"]).args(needs).run()
}

/// The seeded edits of `check`, in a project that compiles without packages.
fn fixes(server: &str) -> Result<()> {
    let subject = Subject::copied(paths::root().join("examples/shop/src/Shop.Domain/Shop.Domain.csproj"));
    let edits = tempfile::NamedTempFile::new()?;
    std::fs::write(&edits, subject.ask_roslyn("break", &["--count", "200"])?)?;
    subject.scorer("fixes", server)?.arg(edits.path()).arg("--need=errorRemoved=0.95").run()
}

fn grammar() -> Result<()> {
    oracle("tests/roslyn/grammar")?.arg(python::pythonnet()?.join("src")).run()
}

fn refactorings(subject: &Subject, server: &str) -> Result<()> {
    subject.scorer("refactorings", server)?.args(["5", "--partial", "--need=compiles=1", "--need=accepted=0.85"]).run()
}

fn renames(subject: &Subject, server: &str) -> Result<()> {
    subject
        .scorer("renames", server)?
        .args([RENAMES, "--partial"])
        .args(RENAME_SHARES.map(|share| format!("--need={share}")))
        .run()
}
