//! A language that is renamed, and asked about, one word at a time.
//!
//! The front end lists every word that has a name. The binder says what it makes of each, and a language server, if the
//! language has one, has the last say.

use crate::base::{Code, Name, Span};
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Symbol};

/// How a word may stand for a parameter that another file declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParameterMention {
    /// As the label of an argument.
    Label,
    /// In a signature that repeats the declaration.
    Signature,
}

/// A symbol whose name is made from that of a renamed one, and which the language itself can name.
pub struct Companion {
    pub symbol: Symbol,
    pub old: Name,
    pub new: Name,
}

/// A name that the compiler makes from that of a renamed symbol, and by which other languages know it.
pub struct DerivedName {
    pub word: String,
    pub derivation: Derivation,
}

pub enum Derivation {
    /// It is a compiled form of the symbol, and will be spelled like this.
    Becomes(String),
    /// It is a parameter of this type's constructor.
    ParameterOf(Name),
    /// Whether the compiler uses it at all depends on other declarations.
    Uncertain,
}

pub trait Words {
    /// Each word that has one of the names, with any quoting marks, sorted. Code that is switched off counts too.
    fn named(&self, code: Code, names: &[Name]) -> Vec<Span>;

    /// The length of the quoting marks that `text` starts with.
    fn opening_quote(&self, text: &str) -> u32;

    /// A word without its quoting marks.
    fn unquoted<'a>(&self, word: &'a str) -> &'a str;

    /// Quoted, if it would not be read as a name otherwise.
    fn spelled(&self, name: &str) -> String;

    /// Whether the word that starts at `at` declares a type or a member.
    fn is_declaration(&self, summary: &Summary, at: u32) -> bool;

    /// Whether a word belongs to the symbol's declaration without being its name, so that no compiler lists it as a use.
    fn is_part_of_declaration(&self, model: &Model, symbol: Symbol, document: DocumentId, word: Span) -> bool;

    fn parameter_mention(&self, text: &str, word: Span) -> Option<ParameterMention>;

    fn companions(&self, model: &Model, symbol: Symbol, old: Name, new: Name) -> Vec<Companion>;

    fn derived_names(&self, model: &Model, symbol: Symbol, old: Name, new: Name) -> Vec<DerivedName>;

    /// Why something other than code depends on a member's name, as the rest of a sentence about it.
    fn fixed_name(&self, _model: &Model, _member: MemberId) -> Option<&'static str> {
        None
    }

    /// What a symbol of any language collides with, hides or is hidden by, by this language's rules. A language server
    /// would find that itself.
    fn rivals(&self, _model: &Model, _symbol: Symbol) -> Vec<Symbol> {
        Vec::new()
    }
}
