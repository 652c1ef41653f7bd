//! The hidden `limits` command. A benchmark sets these times beside those of the answers.
//!
//! It is a part of the binary, so that it times the very parser, allocator and threads that give the answers.

use std::time::Instant;

use rayon::prelude::*;
use serde_json::{Value, json};
use sharpscope_core::Session;
use sharpscope_hosting::cli::start_failure;

use crate::workers;

pub fn measure(session: &Session, passes: &[String]) -> Result<Value, String> {
    let sources = session.sources().map_err(start_failure)?;
    workers::run(|| {
        let paths = sources.paths();
        let read = |path: &&str| match std::fs::read(path) {
            Ok(content) => Ok(content.len()),
            Err(error) => Err(format!("cannot read {path}: {error}")),
        };
        let started = Instant::now();
        let bytes = paths.par_iter().map(read).sum::<Result<usize, String>>()?;
        let reading = json!({ "files": paths.len(), "bytes": bytes, "seconds": started.elapsed().as_secs_f64() });

        let mut parsing = Vec::new();
        for words in passes {
            let pass = sources.parser_pass(&Vec::from_iter(words.split(',').filter(|word| !word.is_empty())));
            let started = Instant::now();
            pass.run();
            parsing.push(json!({ "units": pass.units(), "seconds": started.elapsed().as_secs_f64() }));
        }
        Ok(json!({ "reading": reading, "parsing": parsing }))
    })
}
