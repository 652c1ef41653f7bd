//! What can be told of a unit without parsing it.

use crate::base::HashSet;
use crate::decl::Modifiers;
use crate::model::Model;

pub struct Glance<'a> {
    pub model: &'a Model,
    pub text: &'a str,
    /// In order, with those in comments and literals.
    pub words: Vec<&'a str>,
    distinct: HashSet<&'a str>,
    async_names: &'a HashSet<&'a str>,
}

/// The names of the methods that are declared `async`.
pub fn async_names(model: &Model) -> HashSet<&str> {
    let members = model.documents.iter().flat_map(|document| &document.summary.types).flat_map(|ty| &ty.members);
    let outlines = members.map(|member| &member.outline);
    outlines.filter(|it| it.modifiers.flags.contains(Modifiers::ASYNC)).map(|it| it.name.as_str()).collect()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl<'a> Glance<'a> {
    pub fn new(model: &'a Model, text: &'a str, async_names: &'a HashSet<&'a str>) -> Glance<'a> {
        let words: Vec<&str> = words(text).collect();
        Glance { model, text, distinct: words.iter().copied().collect(), words, async_names }
    }

    pub fn has(&self, word: &str) -> bool {
        self.distinct.contains(word)
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    pub fn names_async_method(&self) -> bool {
        self.distinct.iter().any(|word| self.async_names.contains(word))
    }
}
