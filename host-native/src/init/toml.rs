//! Edits TOML in place, so that its comments and its layout stay.

use sharpscope_hosting::cli::{Init, Launcher};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::conflict;

const SERVERS: &str = "mcp_servers";
const NAME: &str = "sharpscope";

/// The table of Codex's MCP server.
pub fn merge(text: &str, server: &Launcher, request: &Init) -> Result<String, String> {
    let mut file: DocumentMut = text.parse().map_err(|error| format!("it is not TOML: {error}"))?;
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let servers = file.entry(SERVERS).or_insert(Item::Table(unwritten));
    let servers = servers.as_table_like_mut().ok_or(format!("its {SERVERS} is not a table"))?;
    let is_ours = servers.get(NAME).map(|it| it.as_table_like().is_some_and(|it| starts(it, server)));
    if is_ours == Some(false) && !request.force {
        return Err(conflict(&format!("{SERVERS}.{NAME}")));
    }
    if (request.undo && is_ours.is_none()) || (!request.undo && is_ours == Some(true)) {
        return Ok(text.to_owned());
    }
    // The comments above a table are stored with it, but they are the user's.
    let above = servers.remove(NAME).and_then(|it| Some(it.as_table()?.decor().prefix()?.as_str()?.to_owned()));
    let above = above.filter(|text| text.contains('#'));
    let trailing = file.trailing().as_str().unwrap_or_default().to_owned();
    if request.undo {
        file.set_trailing(above.map(|text| text.trim_end().to_owned() + "\n").unwrap_or_default() + &trailing);
    } else {
        let mut table = Table::new();
        table["command"] = value(&server.program);
        table["args"] = value(Array::from_iter(&server.arguments));
        if let Some(above) = above {
            table.decor_mut().set_prefix(above);
        }
        if let Some(servers) = file[SERVERS].as_table_like_mut() {
            servers.insert(NAME, Item::Table(table));
        }
    }
    // The library writes every line with LF.
    let new = file.to_string();
    Ok(if text.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new })
}

fn starts(table: &dyn TableLike, server: &Launcher) -> bool {
    let words = table.get("args").and_then(Item::as_array).into_iter().flatten().map(|word| word.as_str());
    table.len() == 2
        && table.get("command").and_then(Item::as_str) == Some(&server.program)
        && words.eq(server.arguments.iter().map(|word| Some(word.as_str())))
}
