//! What `core` asks, as requests of the protocol.

use std::sync::MutexGuard;

use lsp_types::{CompletionResponse, Documentation, ParameterLabel, Position, Range, SignatureHelp, TextEdit};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sharpscope_core::Error;
use sharpscope_core::language_server::{
    CodeAction, CompileError, Completion, Conversation, Edit, Overload, Place, Solution,
};

use super::client::{Client, content_of, document};
use super::connection::unavailable;
use super::positions::{key_of_path, key_of_uri, offset_of, position_of};
use super::slot::Slot;
use crate::compiler::Deadline;

const HOW_TO_GET_FANTOMAS: &str = "install it with `dotnet tool install --global fantomas`, or as a local tool of the \
    repository, and call reload_solution";

pub struct Questions<'a> {
    pub slot: MutexGuard<'a, Slot>,
    pub solution: Solution,
    /// By file.
    pub gaps: Vec<Option<Error>>,
    pub deadline: Deadline<'a>,
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T, Error> {
    let next = "use fsautocomplete 0.82 or later";
    serde_json::from_value(value)
        .map_err(|error| unavailable(format!("fsautocomplete's answer is not understood: {error}"), next))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The id is part of the link to the documentation.
fn id_in(hover: &Value) -> Option<String> {
    let mut texts = items(&hover["contents"]).iter().filter_map(Value::as_str);
    let (_, link) =
        texts.rfind(|text| text.contains("fsharp.showDocumentation?"))?.rsplit_once("fsharp.showDocumentation?")?;
    let arguments = percent_decode_str(link.rsplit_once("'>")?.0).decode_utf8_lossy();
    Some(arguments.split_once("\"XmlDocSig\": \"")?.1.split_once("\", \"AssemblyName\"")?.0.to_owned())
}

impl Questions<'_> {
    pub fn synchronize(&mut self) -> Result<(), Error> {
        let mut loaded = self.solution.files.iter().zip(&self.gaps).filter(|(_, gap)| gap.is_none());
        loaded.try_for_each(|(file, _)| self.slot.client()?.synchronize(file, &self.deadline))
    }

    fn diagnostics(&mut self, file: usize) -> Result<&[Value], Error> {
        self.gap(file).map_or(Ok(()), Err)?;
        self.slot.client()?.check(&self.solution.files[file], &self.deadline)
    }

    fn about(&mut self, file: usize, method: &str, mut parameters: Value) -> Result<Value, Error> {
        self.diagnostics(file)?;
        parameters["textDocument"] = document(&self.solution.files[file].path);
        let client: &mut Client = self.slot.client()?;
        client.request(method, parameters, &self.deadline)
    }

    fn position(&self, place: Place) -> Position {
        position_of(self.solution.files[place.file].text(), place.at)
    }

    fn at(&mut self, place: Place, method: &str) -> Result<Value, Error> {
        self.about(place.file, method, json!({ "position": self.position(place) }))
    }

    fn file_at(&self, uri: &Value) -> Option<usize> {
        let key = key_of_uri(uri.as_str()?);
        self.solution.files.iter().position(|file| key_of_path(&file.path) == key)
    }

    fn edits(&self, file: usize, edits: &Value) -> Result<Vec<Edit>, Error> {
        let offset = |position| offset_of(self.solution.files[file].text(), position);
        let edit =
            |TextEdit { range, new_text }| Edit { file, range: offset(range.start)..offset(range.end), text: new_text };
        Ok(typed::<Option<Vec<_>>>(edits.clone())?.into_iter().flatten().map(edit).collect())
    }
}

impl Conversation for Questions<'_> {
    fn gap(&self, file: usize) -> Option<Error> {
        self.gaps[file].clone()
    }

    fn references(&mut self, place: Place) -> Result<Vec<Place>, Error> {
        let question = json!({ "position": self.position(place), "context": { "includeDeclaration": true } });
        let (locations, mut ends) = (self.about(place.file, "textDocument/references", question)?, Vec::new());
        for in_file in items(&locations).chunk_by(|a, b| a["uri"] == b["uri"]) {
            let Some(file) = self.file_at(&in_file[0]["uri"]) else { continue };
            for location in in_file {
                let range: Range = typed(location["range"].clone())?;
                ends.push(Place { file, at: offset_of(self.solution.files[file].text(), range.end) });
            }
        }
        Ok(ends)
    }

    fn identify(&mut self, place: Place) -> Result<Option<String>, Error> {
        Ok(id_in(&self.at(place, "textDocument/hover")?))
    }

    fn signature(&mut self, place: Place) -> Result<Option<String>, Error> {
        Ok(content_of(&self.at(place, "fsharp/signature")?)["Data"].as_str().map(one_line).filter(|it| !it.is_empty()))
    }

    fn errors(&mut self, file: usize) -> Result<Vec<CompileError>, Error> {
        let errors = Vec::from_iter(self.diagnostics(file)?.iter().filter(|found| found["severity"] == 1).cloned());
        let error = |found: Value| {
            Ok(CompileError {
                at: offset_of(self.solution.files[file].text(), typed(found["range"]["start"].clone())?),
                id: format!("FS{:0>4}", found["code"].to_string().trim_matches('"')),
                message: one_line(found["message"].as_str().unwrap_or("")),
            })
        };
        errors.into_iter().map(error).collect()
    }

    fn completions(&mut self, place: Place) -> Result<Vec<Completion>, Error> {
        let mut items = match typed(self.at(place, "textDocument/completion")?)? {
            Some(CompletionResponse::Array(items)) => items,
            Some(CompletionResponse::List(list)) => list.items,
            None => Vec::new(),
        };
        items.sort_by(|a, b| a.sort_text.cmp(&b.sort_text));
        let completion = |item: lsp_types::CompletionItem| Completion {
            name: item.insert_text.unwrap_or(item.label),
            kind: item.kind.map_or("name".to_owned(), |kind| format!("{kind:?}").to_lowercase()),
            full_name: item.data.as_ref().and_then(Value::as_str).map(str::to_owned),
        };
        Ok(items.into_iter().map(completion).collect())
    }

    fn overloads(&mut self, place: Place) -> Result<Vec<Overload>, Error> {
        // The server fails where nothing stands before the place.
        if self.solution.files[place.file].text().bytes().take(place.at as usize).all(|byte| byte.is_ascii_whitespace())
        {
            return Ok(Vec::new());
        }
        let Some(help) = typed::<Option<SignatureHelp>>(self.at(place, "textDocument/signatureHelp")?)? else {
            return Ok(Vec::new());
        };
        let overload = |(index, signature): (u32, lsp_types::SignatureInformation)| {
            let label = |parameter: lsp_types::ParameterInformation| match parameter.label {
                ParameterLabel::Simple(name) => name,
                ParameterLabel::LabelOffsets(_) => String::new(),
            };
            let parameters: Vec<String> = signature.parameters.into_iter().flatten().map(label).collect();
            let active = help.active_parameter.and_then(|active| parameters.get(active as usize));
            Overload {
                signature: one_line(&signature.label),
                documentation: match signature.documentation {
                    Some(Documentation::String(text)) => text,
                    Some(Documentation::MarkupContent(markup)) => markup.value,
                    None => String::new(),
                },
                parameter: active.filter(|name| !name.is_empty()).cloned(),
                parameters,
                fits_best: help.active_signature == Some(index),
            }
        };
        Ok((0..).zip(help.signatures).map(overload).collect())
    }

    fn code_actions(&mut self, place: Place) -> Result<Vec<CodeAction>, Error> {
        let position = self.position(place);
        let is_on_line = |found: &&Value| {
            typed::<Range>(found["range"].clone())
                .is_ok_and(|it| (it.start.line..=it.end.line).contains(&position.line))
        };
        let on_line = Vec::from_iter(self.diagnostics(place.file)?.iter().filter(is_on_line).cloned());
        // Some fixes go by the range of the request rather than that of their diagnostic.
        let for_diagnostic = |found: &Value| json!({ "range": found["range"], "context": { "diagnostics": [found] } });
        let for_place = json!({ "range": Range::new(position, position), "context": { "diagnostics": [] } });
        let mut actions = Vec::<CodeAction>::new();
        for question in on_line.iter().map(for_diagnostic).chain([for_place]) {
            for action in items(&self.about(place.file, "textDocument/codeAction", question)?) {
                let (title, mut edits) = (action["title"].as_str().unwrap_or("").to_owned(), Vec::new());
                for change in items(&action["edit"]["documentChanges"]) {
                    let file = self.file_at(&change["textDocument"]["uri"]);
                    edits
                        .extend(file.map(|file| self.edits(file, &change["edits"])).transpose()?.into_iter().flatten());
                }
                if !edits.is_empty() && !actions.iter().any(|known| known.title == title && known.edits == edits) {
                    actions.push(CodeAction { title, edits });
                }
            }
        }
        Ok(actions)
    }

    fn format(&mut self, file: usize) -> Result<Vec<Edit>, Error> {
        match self.about(file, "textDocument/formatting", json!({ "options": { "tabSize": 4, "insertSpaces": true } }))
        {
            Err(error) if error.cause.contains("Fantomas install not found") => {
                Err(unavailable("formatting needs Fantomas, which is not found", HOW_TO_GET_FANTOMAS))
            }
            edits => self.edits(file, &edits?),
        }
    }
}
