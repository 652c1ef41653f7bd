//! The `vb` test step: Roslyn judges references and renames in the fixture that mixes C# and Visual Basic.

use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use crate::oracle::{Subject, quoted};
use crate::paths;
use crate::process::Run;

const GROUPS: [&str; 4] = ["vb_to_csharp", "vb_to_vb", "csharp_to_vb", "locals"];

pub fn run(binary: &Path) -> Result<()> {
    let fixture = Subject::copied(paths::root().join("tests/fixtures/visual-basic/Mixed.slnx"));
    let (rows, dump) = (fixture.ask_roslyn("mixed", &[])?, NamedTempFile::new()?);
    let mut files = rows.lines().filter(|row| row.contains(r#""t":"file""#));
    ensure!(files.all(|row| row.contains(r#""errors":0"#)), "the Visual Basic fixture does not compile");
    std::fs::write(&dump, rows)?;

    let mut references = fixture.scorer("vb", &quoted(binary))?;
    references.arg(dump.path()).args(["--locals", "--need=declarations.found=1"]);
    references.args(["--need=nameless.precision=1", "--need=nameless.shown_recall=1"]);
    for group in GROUPS {
        references.args(["precision", "shown_recall", "proved"].map(|measure| format!("--need={group}.{measure}=1")));
    }
    references.run()?;

    let mut renames = fixture.scorer("vb-renames", &quoted(binary))?;
    renames.args(["--need=renames.safe=1", "--need=renames.accepted=0.95"]).run()
}
