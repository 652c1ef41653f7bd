//! The names that the F# compiler derives from a declaration's, by which C# knows it.

use memchr::memmem::Finder;

use crate::base::{Name, Span, TextEdit};
use crate::decl::fsharp::Form;
use crate::ide::edit::rename::{Renamed, Sites};
use crate::ide::mentions::whole_words;
use crate::ide::references::Reference;
use crate::ide::selector::type_of;
use crate::lang::csharp::syntax::{self, Code};
use crate::model::Model;
use crate::model::index::{Document, DocumentId};
use crate::tools::consult::is_served;
use crate::workspace::Snapshot;

enum Derived {
    /// `NewCircle` and `IsCircle` for the case `Circle`, with its new spelling.
    OfCase(String),
    /// The label of an argument to this record's constructor.
    Label(Name),
    /// A module beside a type of its name gets a suffix, and may lose it when either is renamed.
    Suffixed,
}

fn derived_from(model: &Model, renamed: &Renamed) -> Vec<(String, Derived)> {
    let (old, new) = renamed.spellings[0];
    let mut letters = old.chars();
    let label = String::from_iter(letters.next().into_iter().flat_map(char::to_lowercase).chain(letters));
    let mut derived = Vec::new();
    for &symbol in &renamed.symbols {
        match model.form(symbol) {
            Some(Form::Case) => {
                derived.extend(["New", "Is"].map(|it| (format!("{it}{old}"), Derived::OfCase(format!("{it}{new}")))))
            }
            Some(Form::RecordField) if old != label.as_str() => {
                derived.extend(type_of(symbol).map(|id| (label.clone(), Derived::Label(model.index.ty(id).name))))
            }
            Some(form) if form.is_type() => derived.push((format!("{old}Module"), Derived::Suffixed)),
            _ => {}
        }
    }
    derived
}

fn spans_of(document: &Document, word: &str) -> Vec<Span> {
    let text = &document.summary.text;
    let in_code = |at| {
        let line = text.line_span(text.line_of(at))?;
        syntax::words_in(Code::plain(text.as_str()), line).into_iter().find(|span| span.start == at)
    };
    whole_words(text.as_str(), &Finder::new(word)).filter_map(in_code).collect()
}

/// `found` are the built-in references of what is renamed.
pub fn add_sites(snapshot: &Snapshot, renamed: &Renamed, found: &[Reference], sites: &mut Sites) {
    let model = &snapshot.model;
    let documents = model.documents.iter().enumerate().map(|(at, document)| (DocumentId::new(at), document));
    let documents = documents.filter(|(_, it)| renamed.projects[it.assembly.index()] && !is_served(it));
    for (word, derived) in derived_from(model, renamed) {
        for (id, document) in documents.clone() {
            let text = document.summary.text.as_str();
            for span in spans_of(document, &word) {
                let reference =
                    found.iter().find(|it| it.at == span.start && model.document(it.document).path == document.path);
                let is_bound = || {
                    let unit = snapshot.bindings.unit_at(model, id, span.start);
                    unit.is_some_and(|it| it.uses(model).iter().any(|it| it.at == span.start && it.is_proved))
                };
                let is_label = text[span.end as usize..].trim_start().starts_with(':');
                match &derived {
                    Derived::OfCase(new) if reference.is_some_and(|it| it.is_proved) => {
                        sites.edits.push((id, TextEdit::new(span, new)))
                    }
                    Derived::OfCase(_) if reference.is_none() && is_bound() => {}
                    Derived::Label(record) if !is_label || !text.contains(record.as_str()) => {}
                    _ => sites.possible.push((id, span.start, "the F# compiler may derive it from that name")),
                }
            }
        }
    }
}
