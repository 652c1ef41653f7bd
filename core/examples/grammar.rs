//! Says how each C# text is read. `tests/roslyn/grammar` runs it: a JSON string comes in on each line, and a JSON
//! object goes out. The arguments are preprocessor symbols.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a development tool, not part of the library")]

use std::error::Error;
use std::io::{self, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let defines: Vec<String> = std::env::args().skip(1).collect();
    for line in io::stdin().lines() {
        let text: String = serde_json::from_str(&line?)?;
        let reading = serde_json::to_string(&sharpscope_core::read_csharp(&text, &defines))?;
        writeln!(io::stdout(), "{reading}")?;
    }
    Ok(())
}
