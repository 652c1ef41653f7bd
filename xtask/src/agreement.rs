//! The `roslyn` test step: Roslyn confirms the binder's fixtures, and judges our references there and in pythonnet.

use anyhow::Result;

use crate::oracle::{Subject, quoted};
use crate::{binary, paths, python, score};

const WRONG_ANSWERS_SHOWN: usize = 20;

pub fn run() -> Result<()> {
    let server = quoted(&binary::debug()?);
    let judge = |subject: &Subject| {
        let dump = subject.dump()?;
        score::references(subject, &server, dump.path(), WRONG_ANSWERS_SHOWN)
    };
    let fixtures = Subject::folder(paths::root().join("tests/fixtures/binder"));
    let confirmed = fixtures.ask_roslyn("confirm", &[]).map(drop).and(judge(&fixtures));
    let pythonnet = Subject::copied(python::pythonnet()?.join("src/runtime/Python.Runtime.csproj"));
    confirmed.and(judge(&pythonnet))
}
