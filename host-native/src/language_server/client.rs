//! One running fsautocomplete, and what it has been told.
//!
//! It handles messages concurrently, and its diagnostics name no version. So it is given one text at a time, and the
//! diagnostics that follow are the sign that it has taken that text in.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sharpscope_core::Error;
use sharpscope_core::language_server::File;

use super::connection::{Connection, unavailable};
use super::positions::{key_of_path, key_of_uri, uri_of};
use crate::compiler::Deadline;

/// A check that fails sends no diagnostics, so after this long the server is asked how it went.
const PROBE_AFTER: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Document {
    /// 0 while the server reads it from disk.
    version: u32,
    /// Of the text that the server has.
    hash: u64,
    /// The epoch in which the server last checked it.
    checked_in: Option<u64>,
    diagnostics: Vec<Value>,
}

pub struct Client {
    pub connection: Connection,
    /// By path, as are the next two.
    documents: HashMap<String, Document>,
    /// The sources of each project that it has loaded.
    projects: HashMap<String, HashSet<String>>,
    /// The file whose diagnostics are due.
    awaited: Option<String>,
    /// Counts changes. The server does not check an open file again when one that it depends on changes.
    epoch: u64,
}

pub fn document(path: &str) -> Value {
    json!({ "uri": uri_of(path) })
}

/// What the server's own extensions send: JSON in a string.
pub fn content_of(value: &Value) -> Value {
    value["content"].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

impl Client {
    pub fn load(connection: Connection, folder: &str, projects: &[&str], deadline: &Deadline) -> Result<Client, Error> {
        let (documents, loaded) = Default::default();
        let mut client = Client { connection, documents, projects: loaded, awaited: None, epoch: 0 };
        let capabilities = json!({
            "textDocument": { "publishDiagnostics": {}, "completion": { "completionItemKind": { "valueSet": Vec::from_iter(1..=25) } } },
            "workspace": { "workspaceEdit": { "documentChanges": true } },
        });
        let options = json!({
            "AutomaticWorkspaceInit": false,
            // Each analyzer would publish diagnostics of its own, in no certain order.
            "UnnecessaryParenthesesAnalyzer": false,
            "UnusedOpensAnalyzer": false,
            "UnusedDeclarationsAnalyzer": false,
            "SimplifyNameAnalyzer": false,
            "EnableAnalyzers": false,
            "ResolveNamespaces": true,
            "UnionCaseStubGeneration": true,
            "RecordStubGeneration": true,
            "InterfaceStubGeneration": true,
            "AbstractClassStubGeneration": true,
        });
        let greeting = json!({
            "processId": std::process::id(),
            "rootUri": uri_of(folder),
            "capabilities": capabilities,
            "initializationOptions": options,
        });
        client.request("initialize", greeting, deadline)?;
        client.connection.notify("initialized", json!({}));
        let projects = Vec::from_iter(projects.iter().map(|path| document(path)));
        client.request("fsharp/workspaceLoad", json!({ "textDocuments": projects }), deadline)?;
        Ok(client)
    }

    /// It reports no failure: a project that it could not load is just absent.
    pub fn has_loaded(&self, project: &str, file: &str) -> bool {
        self.projects.get(&key_of_path(project)).is_some_and(|files| files.contains(&key_of_path(file)))
    }

    /// Returns the message if it is a response.
    fn listen(&mut self, deadline: &Deadline) -> Result<Option<Value>, Error> {
        let Some(mut message) = self.connection.receive(deadline)? else { return Ok(None) };
        match message["method"].as_str() {
            None => return Ok(Some(message)),
            Some("textDocument/publishDiagnostics") => {
                let key = key_of_uri(message["params"]["uri"].as_str().unwrap_or(""));
                self.awaited.take_if(|path| key_of_path(path) == key);
                if let Some((document, Value::Array(all))) =
                    self.documents.get_mut(&key).zip(message.pointer_mut("/params/diagnostics").map(Value::take))
                {
                    document.diagnostics = all;
                }
            }
            Some("fsharp/notifyWorkspace") => {
                let content = content_of(&message["params"]);
                if let Some((project, files)) =
                    content["Data"]["Project"].as_str().zip(content["Data"]["Files"].as_array())
                {
                    self.projects.insert(
                        key_of_path(project),
                        files.iter().filter_map(Value::as_str).map(key_of_path).collect(),
                    );
                }
            }
            Some(_) => {}
        }
        Ok(None)
    }

    pub fn request(&mut self, method: &str, parameters: Value, deadline: &Deadline) -> Result<Value, Error> {
        let id = self.connection.send(method, parameters);
        loop {
            match self.listen(deadline) {
                Ok(Some(response)) if response["id"] == id => return result_of(response),
                Ok(_) => {}
                Err(error) => {
                    self.connection.notify("$/cancelRequest", json!({ "id": id }));
                    return Err(error);
                }
            }
        }
    }

    /// A call that ran out of time may have left this to the next.
    fn await_diagnostics(&mut self, deadline: &Deadline) -> Result<(), Error> {
        let (started, mut probe) = (Instant::now(), None);
        while let Some(path) = self.awaited.clone() {
            if probe.is_none() && started.elapsed() > PROBE_AFTER {
                let start = json!({ "textDocument": document(&path), "position": { "line": 0, "character": 0 } });
                probe = Some(self.connection.send("textDocument/documentHighlight", start));
            }
            let response = self.listen(deadline)?.filter(|response| response["id"].as_u64() == probe);
            if let Some(Err(error)) = response.map(result_of).filter(|_| self.awaited.is_some()) {
                self.awaited = None;
                self.documents.entry(key_of_path(&path)).or_default().checked_in = None;
                return Err(error);
            }
        }
        Ok(())
    }

    fn send_text(&mut self, file: &File, deadline: &Deadline) -> Result<(), Error> {
        self.await_diagnostics(deadline)?;
        let known = self.documents.entry(key_of_path(&file.path)).or_default();
        let (uri, text, version) = (uri_of(&file.path), file.text(), known.version + 1);
        if version == 1 {
            let opened = json!({ "uri": uri, "languageId": "fsharp", "version": version, "text": text });
            self.connection.notify("textDocument/didOpen", json!({ "textDocument": opened }));
        } else {
            let change =
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
            self.connection.notify("textDocument/didChange", change);
            // An opened file keeps its time on disk, so other files come to see only a text that is sent as a change.
            self.epoch += u64::from(std::mem::replace(&mut known.hash, file.hash()) != file.hash());
        }
        (known.version, known.checked_in, self.awaited) = (version, Some(self.epoch), Some(file.path.clone()));
        self.await_diagnostics(deadline)
    }

    /// Sends the text, unless the server has it or reads the same from disk.
    pub fn synchronize(&mut self, file: &File, deadline: &Deadline) -> Result<(), Error> {
        let key = key_of_path(&file.path);
        let is_on_disk =
            || std::fs::read_to_string(&file.path).is_ok_and(|text| text.trim_start_matches('\u{FEFF}') == file.text());
        let first_seen =
            || Document { hash: if is_on_disk() { file.hash() } else { !file.hash() }, ..Document::default() };
        self.documents.entry(key.clone()).or_insert_with(first_seen);
        while self.documents[&key].hash != file.hash() {
            self.send_text(file, deadline)?;
        }
        Ok(())
    }

    /// Has the file checked against the present text of all others, and returns its diagnostics.
    pub fn check(&mut self, file: &File, deadline: &Deadline) -> Result<&[Value], Error> {
        self.synchronize(file, deadline)?;
        self.await_diagnostics(deadline)?;
        let key = key_of_path(&file.path);
        if self.documents[&key].checked_in != Some(self.epoch) {
            self.send_text(file, deadline)?;
        }
        Ok(&self.documents[&key].diagnostics)
    }
}

fn result_of(mut response: Value) -> Result<Value, Error> {
    match response["error"]["message"].as_str().map(|message| message.lines().next().unwrap_or("").trim()) {
        Some(message) => {
            Err(unavailable(format!("fsautocomplete failed: {message}"), "call again; reload_solution starts it anew"))
        }
        None => Ok(response.get_mut("result").map(Value::take).unwrap_or_default()),
    }
}
