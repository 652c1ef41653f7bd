//! F# word by word, for renames and for the language server.

use super::items::Form;
use super::{FSharp, syntax};
use crate::base::{Code, Name, Span};
use crate::model::frontend::{Companion, Derivation, DerivedName, ParameterMention, Words};
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{Model, Symbol};

impl Words for FSharp {
    fn named(&self, code: Code, names: &[Name]) -> Vec<Span> {
        syntax::words_named(code, names)
    }

    fn opening_quote(&self, text: &str) -> u32 {
        if text.starts_with("``") { 2 } else { 0 }
    }

    fn unquoted<'a>(&self, word: &'a str) -> &'a str {
        word.trim_matches('`')
    }

    fn spelled(&self, name: &str) -> String {
        syntax::spelled(name)
    }

    fn is_declaration(&self, summary: &Summary, at: u32) -> bool {
        summary.fsharp().is_some_and(|file| file.item(at, true).or(file.item(at, false)).is_some())
    }

    /// The name in a `namespace` or `module` line, or the result of an active pattern.
    fn is_part_of_declaration(&self, model: &Model, symbol: Symbol, document: DocumentId, word: Span) -> bool {
        let document = model.document(document);
        if let Symbol::Namespace(name) = symbol {
            return document.summary.namespaces.iter().any(|it| it.full_name == name && it.name_at == word.start);
        }
        let Some(place) = model.place(symbol) else { return false };
        let is_qualified = document.summary.text.as_str()[..word.start as usize].ends_with('.');
        model.form(symbol) == Some(Form::ActivePattern)
            && model.document(place.part.document).path == document.path
            && place.extent.span.holds(word.start)
            && !is_qualified
    }

    /// `f(count = 1)`, or `val f: count: int -> int`.
    fn parameter_mention(&self, text: &str, word: Span) -> Option<ParameterMention> {
        let before = text[..word.start as usize].trim_end();
        let after = text[word.end as usize..].trim_start();
        if before.ends_with(['(', ',', '?']) && after.starts_with('=') {
            Some(ParameterMention::Label)
        } else if after.starts_with(':') {
            Some(ParameterMention::Signature)
        } else {
            None
        }
    }

    /// `IsCircle` for the case `Circle`.
    fn companions(&self, model: &Model, symbol: Symbol, old: Name, new: Name) -> Vec<Companion> {
        if model.form(symbol) != Some(Form::Case) {
            return Vec::new();
        }
        let old = Name::new(&format!("Is{old}"));
        let new = Name::new(&format!("Is{new}"));
        let is_test = |form: &Symbol| matches!(*form, Symbol::Member(id) if model.member_name(id) == old);
        model.compiled_forms(symbol).into_iter().filter(is_test).map(|symbol| Companion { symbol, old, new }).collect()
    }

    fn derived_names(&self, model: &Model, symbol: Symbol, old: Name, new: Name) -> Vec<DerivedName> {
        match (model.form(symbol), symbol) {
            (Some(Form::Case), _) => {
                let prefixed = |prefix| DerivedName {
                    word: format!("{prefix}{old}"),
                    derivation: Derivation::Becomes(format!("{prefix}{new}")),
                };
                vec![prefixed("New"), prefixed("Is")]
            }
            // The constructor of a record takes `name` for the field `Name`.
            (Some(Form::RecordField), Symbol::Member(id)) => {
                let mut letters = old.chars();
                let word: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
                if old == word.as_str() {
                    return Vec::new();
                }
                vec![DerivedName { word, derivation: Derivation::ParameterOf(model.index.ty(id.owner).name) }]
            }
            // A module beside a type of its name gets a suffix, and may lose it when either is renamed.
            (Some(form), _) if form.is_type() => {
                vec![DerivedName { word: format!("{old}Module"), derivation: Derivation::Uncertain }]
            }
            _ => Vec::new(),
        }
    }
}
