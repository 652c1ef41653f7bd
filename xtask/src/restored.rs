//! `tests/fixtures/restored`, really packed, restored and built, with Roslyn judging the answers at each stage.

use anyhow::Result;

use crate::oracle::{Subject, quoted};
use crate::process::Run;
use crate::{binary, dotnet, packs, paths};

pub fn run() -> Result<()> {
    let fixture = Subject::folder(paths::root().join("tests/fixtures/restored"));
    let mut scorer = fixture.scorer("restored", &quoted(&binary::debug()?))?;
    scorer.env("DOTNET_ROOT", dotnet::root()?).arg("--packs").arg(packs::from_the_sdk()?).run()
}
