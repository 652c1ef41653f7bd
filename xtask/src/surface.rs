//! Regenerates the built-in surface of the class library.

use anyhow::Result;

use crate::process::{Run, cargo};
use crate::{dotnet, paths};

pub fn run() -> Result<()> {
    let example = ["run", "--package", "sharpscope-core", "--features", "surface", "--example", "surface"];
    cargo().args(example).arg(dotnet::root()?).arg(paths::root().join("core/data/surface.bin")).run()
}
