//! Calls one tool on a folder, with the analysis inside this program's own wasmtime.

mod folder;
mod guest;

use std::path::Path;

use serde_json::{Value, json};
use wasmtime::{Error, Result};

use crate::folder::Folder;
use crate::guest::Guest;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, tool, arguments] = words.as_slice() else {
        return Err(Error::msg("usage: wasmtime-host GUEST.wasm FOLDER TOOL JSON"));
    };
    let arguments: Value = serde_json::from_str(arguments)?;
    let folder = Folder::new(Path::new(folder))?;
    let mut guest = Guest::start(Path::new(module))?;

    for line in run(&mut guest, &folder, json!({ "op": "open", "options": { "workspace": "/" } }))? {
        eprintln!("{line}");
    }
    for block in run(&mut guest, &folder, json!({ "op": "call", "tool": tool, "arguments": arguments }))? {
        println!("{block}");
    }
    Ok(())
}

/// Meets the guest's needs until it has the answer's text blocks.
fn run(guest: &mut Guest, folder: &Folder, mut request: Value) -> Result<Vec<String>> {
    loop {
        let mut reply = guest.exchange(&request)?;
        match reply["state"].as_str() {
            Some("done") => return Ok(serde_json::from_value(reply["answer"].take())?),
            Some("waiting") => {
                let needs = reply["needs"].as_array().into_iter().flatten();
                let supplies = needs.map(|need| supply(guest, folder, need)).collect::<Result<Vec<_>>>()?;
                request = json!({ "op": "resume", "supplies": supplies });
            }
            _ => return Err(Error::msg(reply["error"].to_string())),
        }
    }
}

fn supply(guest: &mut Guest, folder: &Folder, need: &Value) -> Result<Value> {
    let path = need["path"].as_str().unwrap_or_default();
    let found = if need["kind"] == "list" {
        folder.list(path).map(|entries| json!({ "entries": entries }))
    } else {
        // Bytes travel in a buffer of their own, for which `null` stands.
        folder.read(path).map(|bytes| guest.write(&bytes).map(|()| Value::Null)).transpose()?
    };
    Ok(found.unwrap_or_else(|| json!("absent")))
}
