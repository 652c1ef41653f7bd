//! Completion and signature help, from our own binders.
//!
//! Both work on a *draft*: the file with a placeholder for the word that is being typed, and its line mended so that it
//! parses. A draft that changes only a body shares the index with the snapshot, so it costs little. `text` is the
//! file's, which may be newer than the snapshot's.

use std::sync::Arc;

use super::documentation::{Documenter, prose};
use super::edit::{Build, NewText};
use super::editor::Cursor;
use super::position::Local;
use super::selector::qualified_name;
use super::substitution::Substitution;
use super::{Describer, kind_name, parts};
use crate::base::words::is_in_word;
use crate::base::{HashSet, SourceText, Span, line_end, parallel};
use crate::language_server::{Completion, Overload};
use crate::model::frontend::completing::{Callee, Completing, OpenCall, PLACEHOLDER, Suggested, Suggestion};
use crate::model::index::DocumentId;
use crate::model::{Bindings, MemberId, Model, Symbol, Ty, Unit};
use crate::workspace::{Snapshot, Variant};

/// One of the first two nearly always parses.
const ENDINGS_AT_ONCE: usize = 2;

/// The first `most` of the names that start as the word before the cursor does, in any letter case. The nearest come first.
pub fn completions(
    snapshot: &Arc<Snapshot>,
    document: DocumentId,
    text: &str,
    cursor: Cursor,
    most: usize,
) -> Vec<Completion> {
    let Some(frontend) = snapshot.model.frontend(document).completing() else { return Vec::new() };
    let (before, after) = split(text, cursor);
    let start = before.trim_end_matches(is_in_word).len();
    let begun = before[start..].to_lowercase();
    if begun.starts_with(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let after = after.trim_start_matches(is_in_word);
    let Some(draft) = Draft::best(snapshot, document, frontend, &before[..start], PLACEHOLDER, after) else {
        return Vec::new();
    };
    let Some(unit) = draft.unit() else { return Vec::new() };
    let is_wanted = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        begun.chars().all(|typed| letters.next() == Some(typed))
    };
    let mut suggestions = frontend.suggest(&unit.body(&draft.model), unit, draft.at, &is_wanted);
    suggestions.sort_by_key(|it| (it.nearness, it.name.as_str()));
    let mut seen = HashSet::default();
    suggestions.retain(|it| seen.insert(it.name));
    suggestions.iter().take(most).map(|it| describe(&draft.model, it)).collect()
}

/// Of the call around the cursor. The one that fits best comes first.
pub fn overloads(snapshot: &Arc<Snapshot>, document: DocumentId, text: &str, cursor: Cursor) -> Vec<Overload> {
    let Some(frontend) = snapshot.model.frontend(document).completing() else { return Vec::new() };
    let (before, after) = split(text, cursor);
    let ends_argument = after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|c| "),];}\r\n".contains(c));
    let lacks_operand = before.trim_end().ends_with(|c| "([,.:=+-*/<>!&|?".contains(c));
    let filler = if ends_argument && lacks_operand { PLACEHOLDER } else { "" };
    let Some(draft) = Draft::best(snapshot, document, frontend, &before, filler, after) else { return Vec::new() };
    let call = draft.unit().and_then(|unit| frontend.call_around(&unit.body(&draft.model), unit, draft.at));
    let Some(call) = call else { return Vec::new() };
    let mut overloads: Vec<(Option<MemberId>, Overload)> = Vec::new();
    for callee in &call.overloads {
        match *callee {
            Callee::Member { id, ref owner, has_receiver } => {
                overloads.push((Some(id), draft.member_overload(&call, id, owner, has_receiver)));
            }
            Callee::LocalFunction(at) => overloads.extend(draft.local_overload(&call, at).map(|it| (None, it))),
        }
    }
    overloads.sort_by_key(|(id, it)| {
        (it.parameter.is_none(), !id.is_some_and(|id| call.candidates.contains(&id)), it.parameters.len())
    });
    let mut overloads: Vec<Overload> = overloads.into_iter().map(|(_, overload)| overload).collect();
    if let Some(first) = overloads.first_mut() {
        first.fits_best = true;
    }
    overloads
}

/// The file's text before the cursor, with what is supposed typed, and after it.
fn split<'a>(text: &'a str, cursor: Cursor) -> (String, &'a str) {
    let (before, after) = text.split_at(text.floor_char_boundary(cursor.at as usize));
    (format!("{before}{}", cursor.typed), after)
}

fn describe(model: &Model, suggestion: &Suggestion) -> Completion {
    let (kind, detail) = match &suggestion.meaning {
        Suggested::Symbol(symbol @ Symbol::Member(id), owner) => {
            (kind_name(model, *symbol), Some(signature_through(model, *id, owner)))
        }
        Suggested::Symbol(symbol, _) => (kind_name(model, *symbol), Some(qualified_name(model, *symbol))),
        Suggested::Variable(ty) => ("variable", Some(model.show(ty))),
        Suggested::LocalFunction => ("local function", None),
        Suggested::TypeParameter => ("type parameter", None),
        Suggested::Keyword => ("keyword", None),
    };
    Completion { name: suggestion.name.to_string(), kind: kind.to_owned(), full_name: detail }
}

fn signature_through(model: &Model, id: MemberId, owner: &Ty) -> String {
    Substitution::new(model, id, owner).apply(&super::describe::member_signature(model, id))
}

struct Draft {
    model: Model,
    bindings: Bindings,
    document: DocumentId,
    /// Of the cursor.
    at: u32,
}

impl Draft {
    /// With the first ending under which the statement at the cursor parses, or else the one that comes nearest.
    fn best(
        snapshot: &Arc<Snapshot>,
        document: DocumentId,
        frontend: &dyn Completing,
        before: &str,
        filler: &str,
        after: &str,
    ) -> Option<Draft> {
        let line_before = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        let path = &snapshot.model.document(document).path;
        let (line_after, later_lines) = after.split_at(line_end(after, 0));
        let attempt = |ending: &String| {
            let text = Some(SourceText::new([before, filler, ending, later_lines].concat()).into());
            let new = NewText { path: path.clone(), text, like: path.clone(), renamed_to: None };
            let (model, bindings) = Variant::main(snapshot).edited(&[new]);
            let draft = Draft { model, bindings, document, at: before.len() as u32 };
            (draft.unread_bytes(), draft)
        };
        let mut attempts = Vec::new();
        for endings in frontend.endings(line_before, line_after).chunks(ENDINGS_AT_ONCE) {
            attempts.extend(parallel::map(endings.iter().collect(), attempt));
            if attempts.iter().any(|(unread, _)| *unread == 0) {
                break;
            }
        }
        attempts.into_iter().min_by_key(|(unread, _)| *unread).map(|(_, draft)| draft)
    }

    fn unit(&self) -> Option<&Unit> {
        self.bindings.unit_at(&self.model, self.document, self.at)
    }

    /// Of the statements at the cursor and right after it. A mistake elsewhere in the member is the same in every draft.
    fn unread_bytes(&self) -> u32 {
        let Some(unit) = self.unit() else { return u32::MAX };
        let text = &self.model.document(self.document).summary.text;
        let line = text.line_span(text.line_of(self.at)).unwrap_or_default();
        let is_near = |span: &&Span| span.start <= line.end && line.start <= span.end;
        unit.tree(&self.model).unreadable.iter().filter(is_near).map(|span| span.len().max(1)).sum()
    }

    fn member_overload(&self, call: &OpenCall, id: MemberId, owner: &Ty, has_receiver: bool) -> Overload {
        let model = &self.model;
        let substitution = Substitution::new(model, id, owner);
        let declared = model.member_decl(id).parameters.get(usize::from(has_receiver)..).unwrap_or_default();
        let is_spelled_otherwise = model.spelling(Symbol::Member(id)).is_some();
        let label = |it: &crate::decl::Parameter| {
            if is_spelled_otherwise { it.name.to_string() } else { substitution.apply(&it.to_string()) }
        };
        let active = match call.argument_name {
            Some(name) => declared.iter().find(|it| it.name == name),
            None => declared.get(call.argument).or(declared.last().filter(|last| last.is_params)),
        };
        // The XML file of a library would take longer to read than all the rest.
        let from_library = &mut |_, _: &str| Ok(None);
        let describer = Describer { model, base: &model.document(self.document).path };
        let documentation = Documenter { describer, bindings: &self.bindings, from_library }.of(Symbol::Member(id));
        Overload {
            signature: signature_through(model, id, owner),
            documentation: documentation.map(|it| prose(&it.xml)).unwrap_or_default(),
            parameters: declared.iter().map(label).collect(),
            parameter: active.map(label),
            fits_best: false,
        }
    }

    fn local_overload(&self, call: &OpenCall, at: u32) -> Option<Overload> {
        let code = self.model.document(self.document).summary.code();
        let local = Local { document: self.document, name: code.name(code.token_at(at).span), at };
        let signature = code.one_line(parts::local_function(&self.model, &local)?.0);
        let parameters = parts::parameters_in(&signature);
        let active = match call.argument_name {
            Some(name) => parameters.iter().find(|it| it.split(' ').any(|word| word == name.as_str())),
            None => parameters.get(call.argument),
        };
        Some(Overload {
            parameter: active.cloned(),
            parameters,
            signature,
            documentation: String::new(),
            fits_best: false,
        })
    }
}
