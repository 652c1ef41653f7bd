//! The languages, one folder each. Adding one takes a [`Frontend`] and a place in [`ALL`].

pub mod csharp;
pub mod directives;
mod fsharp;
pub mod markup;
pub mod razor;
mod visual_basic;
mod web_forms;
pub mod xaml;

use std::sync::Arc;

use crate::base::{FilePath, SourceText};
use crate::model::summary::Summary;
use crate::model::{Frontend, Language};

pub static ALL: &[&dyn Frontend] =
    &[&csharp::CSharp, &fsharp::FSharp, &visual_basic::VisualBasic, &razor::Razor, &xaml::Xaml, &web_forms::WebForms];

/// For a file that a project compiles whatever its extension, and for files that are in no project.
pub static DEFAULT: &dyn Frontend = &csharp::CSharp;

/// Those that projects are written in. Markup is not among them.
pub fn languages() -> impl Iterator<Item = &'static Language> {
    ALL.iter().map(|frontend| frontend.language()).filter(|language| language.embeds.is_none())
}

/// The names of all the languages, for a message.
pub fn names() -> String {
    either(|language| language.name)
}

/// Something of each language, as in "a, b or c".
pub fn either(word: fn(&Language) -> &'static str) -> String {
    let mut words: Vec<&str> = languages().map(word).collect();
    let last = words.pop().unwrap_or_default();
    format!("{} or {last}", words.join(", "))
}

/// Of a source file or a project file, by its extension.
pub fn frontend_of(path: &FilePath) -> Option<&'static dyn Frontend> {
    ALL.iter().copied().find(|frontend| {
        let language = frontend.language();
        path.has_extension(language.source_extensions) || path.has_extension(&[language.project_extension])
    })
}

pub fn language_of(path: &FilePath) -> Option<&'static Language> {
    frontend_of(path).map(|frontend| frontend.language())
}

pub fn is_source(path: &FilePath) -> bool {
    ALL.iter().any(|frontend| path.has_extension(frontend.language().source_extensions))
}

pub fn is_project(path: &FilePath) -> bool {
    languages().any(|language| path.has_extension(&[language.project_extension]))
}

/// Each extension of the files that an editor is helped with, and the id of its language.
pub fn edited_extensions() -> Vec<(&'static str, &'static str)> {
    let mut extensions = Vec::new();
    for frontend in ALL.iter().filter(|frontend| frontend.completing().is_some()) {
        let language = frontend.language();
        extensions.extend(language.source_extensions.iter().map(|&extension| (extension, language.id)));
    }
    extensions
}

pub fn summarize(path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
    frontend_of(path).unwrap_or(DEFAULT).summarize(path, text, defines)
}
