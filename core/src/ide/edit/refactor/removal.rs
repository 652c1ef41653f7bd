//! Takes declarations out of their files, with the imports that only they needed, and with a file that is left empty.

use super::draft::{Draft, File};
use super::mentions::{Home, symbols_at};
use super::snippet::snippet;
use super::{Refactoring, unfit};
use crate::base::Span;
use crate::error::Error;
use crate::ide::edit::member::Declaration;
use crate::ide::edit::usings::{Filter, Rewrite, unneeded};
use crate::ide::parts;
use crate::lang::csharp::syntax::Code;
use crate::lang::csharp::{has_csharp, is_csharp};
use crate::model::index::Document;
use crate::model::{Model, Place};

/// A declaration in one build that compiles it.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub model: &'a Model,
    pub place: Place,
}

impl<'a> Declared<'a> {
    pub fn document(self) -> &'a Document {
        self.model.document(self.place.part.document)
    }

    pub fn declaration(self) -> Result<Declaration<'a>, Error> {
        Declaration::new(self.model, self.place)
    }

    /// With the comments before it.
    pub fn holds(self, document: &Document, at: u32) -> bool {
        let extent = self.place.extent;
        let start = self.declaration().and_then(|it| it.with_comments()).map_or(extent.span.start, |span| span.start);
        self.document().path == document.path && Span::new(start, extent.span.end).holds(at)
    }
}

impl<'a> Refactoring<'a> {
    /// All the parts of what is declared at those places, each once.
    pub(super) fn declarations(self, homes: &[Home], is_type: bool) -> Result<Vec<Declared<'a>>, Error> {
        let mut all: Vec<Declared> = Vec::new();
        for model in self.solution.builds.iter().map(|build| build.model()) {
            let symbols = homes.iter().flat_map(|home| symbols_at(model, home, is_type));
            for place in symbols.flat_map(|symbol| parts::places(model, symbol)) {
                let found = Declared { model, place };
                let document = found.document();
                let is_written = has_csharp(&document.summary) && place.extent.header.len() > 0;
                if document.is_generated {
                    continue;
                } else if !is_written {
                    return Err(unfit(format!(
                        "{} declares it too, and not in C#",
                        self.solution.place(document, place.name_at)
                    )));
                }
                if !all.iter().any(|it| it.document().path == document.path && it.place.name_at == place.name_at) {
                    all.push(found);
                }
            }
        }
        Ok(all)
    }

    pub(super) fn remove(self, draft: &mut Draft<'a>, declarations: &[Declared<'a>]) -> Result<(), Error> {
        let mut removed: Vec<(&Document, Span)> = Vec::new();
        for declared in declarations {
            removed.push((declared.document(), declared.declaration()?.removed()?));
        }
        removed.sort_by_cached_key(|(document, span)| (&document.path, span.start));
        let gaps = Vec::from_iter(self.solution.builds.iter().map(|build| build.gaps()));
        for in_file in removed.chunk_by(|a, b| a.0.path == b.0.path) {
            let document = in_file[0].0;
            let stays = |at: u32| !in_file.iter().any(|(_, span)| span.holds(at));
            if is_emptied(document, &stays) {
                draft.files.push(File::at(document, None));
                continue;
            }
            for &(_, span) in in_file {
                draft.remove(document, span);
            }
            if is_csharp(&document.summary) {
                let (mut drop, _) =
                    unneeded(self.solution, &gaps, &document.path, &Filter { holds: &stays, ..Filter::ALL });
                if !drop.is_empty() {
                    let (before, _) = unneeded(self.solution, &gaps, &document.path, &Filter::ALL);
                    drop.retain(|span| !before.contains(span));
                }
                for edit in (Rewrite { drop: &drop, add: &[], others: &[], sorts: false }).edits(document) {
                    draft.replace(document, edit.span, snippet![edit.text]);
                }
            }
        }
        Ok(())
    }
}

/// Whether only plain imports and namespaces would be left, even where `#if` switches code off.
pub fn is_emptied(document: &Document, stays: &dyn Fn(u32) -> bool) -> bool {
    let text = document.summary.text.as_str();
    let mut is_in_directive = false;
    for token in Code::plain(text).lexer().filter(|token| stays(token.span.start)) {
        match token.span.of(text) {
            "using" | "namespace" => is_in_directive = true,
            ";" | "{" | "}" => is_in_directive = false,
            _ if is_in_directive => {}
            _ => return false,
        }
    }
    is_csharp(&document.summary)
}
