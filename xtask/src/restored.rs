//! `tests/fixtures/restored`, really packed, restored and built, with Roslyn judging the answers at each stage.

use std::path::Path;

use anyhow::Result;

use crate::oracle::{Subject, quoted};
use crate::process::Run;
use crate::{dotnet, packs, paths};

pub fn run(binary: &Path) -> Result<()> {
    let fixture = Subject::in_place(paths::root().join("tests/fixtures/restored"));
    let mut scorer = fixture.scorer("restored", &quoted(binary))?;
    scorer.env("DOTNET_ROOT", dotnet::root()?).arg("--packs").arg(packs::from_the_sdk()?).run()
}
