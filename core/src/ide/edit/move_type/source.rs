//! Takes one part of the type out of where it is.

use super::Mover;
use super::destination::{Cutting, in_namespace, is_file_scoped};
use super::references::is_within;
use crate::base::{FilePath, Span, TextEdit};
use crate::error::Error;
use crate::ide::edit::layout::{self, Style, is_conditional};
use crate::ide::edit::member::Declaration;
use crate::ide::edit::usings::{Filter, edited, unneeded, using_scope};
use crate::ide::edit::{FileChange, copies_of};
use crate::lang::csharp::syntax::Code;
use crate::model::index::{Document, Part};
use crate::model::summary::Summary;
use crate::model::{Meaning, Model};

/// The dotted name, if the file has exactly one namespace declaration.
fn only_namespace(summary: &Summary) -> Option<Span> {
    if summary.namespaces.iter().filter(|it| it.body.is_some()).count() != 1 {
        return None;
    }
    let last = summary.namespaces.last()?;
    Some(Span::new(summary.namespaces.get(1)?.name_at, summary.code().token_at(last.name_at).span.end))
}

/// `span` with the namespace declarations that hold nothing else, and whether no other is around those.
fn with_its_namespaces(summary: &Summary, level: u32, span: Span) -> (Span, bool) {
    let text = summary.text.as_str();
    let own = &summary.namespaces[level as usize];
    let mut first = own;
    while let Some(outer) = first.parent.filter(|&it| it > 0 && summary.namespaces[it as usize].body.is_none()) {
        first = &summary.namespaces[outer as usize];
    }
    let keyword = text[..first.name_at as usize].trim_end().strip_suffix("namespace");
    let Some(((body, keyword), parent)) = own.body.zip(keyword).zip(first.parent) else { return (span, level == 0) };
    let header = Span::new(keyword.len() as u32, body.start);
    if body.of(text).trim() != span.of(text).trim() || header.of(text).contains(['/', '#']) {
        return (span, false);
    }
    let end = if is_file_scoped(summary, own) { span.end } else { body.end + 1 };
    with_its_namespaces(summary, parent, Span::new(header.start, end))
}

/// Whether a line says only where the file's types are, and what they import.
fn is_scaffolding(line: &str) -> bool {
    let words = line.trim_end_matches([';', '{', '}', ' ']);
    words.is_empty() || (words.starts_with("using ") || words.starts_with("namespace ")) && !words.contains([';', '/'])
}

impl<'a> Mover<'a> {
    /// Whether the file declares nothing but the type, even where `#if` switches code off.
    fn is_alone(&self, document: &Document) -> bool {
        let summary = &document.summary;
        let code = document.summary.code();
        let own = self.parts.iter().filter(|(model, part)| model.document(part.document).path == document.path);
        let own = Vec::from_iter(own.map(|(model, part)| model.part(*part).extent.span));
        let is_outside = |at: u32| !own.iter().any(|span| span.holds(at));
        let mut dead = code.inactive.iter().flat_map(|&span| Code::plain(code.text).lexer_in(span));
        let declares = |word: &str| {
            matches!(word, "class" | "struct" | "interface" | "enum" | "record" | "delegate" | "namespace")
        };
        summary.statements.is_none()
            && summary.global_attributes.is_empty()
            && !summary.types.iter().any(|ty| is_outside(ty.name_at))
            && !dead.any(|token| is_outside(token.span.start) && declares(token.span.of(code.text)))
    }

    /// Then the namespace declaration itself is renamed, with the directives in it.
    pub(super) fn keeps_its_file(&self, document: &Document) -> bool {
        let has_part = self.parts.iter().any(|(model, part)| model.document(part.document).path == document.path);
        has_part
            && self.is_alone(document)
            && (self.from == self.to || !self.to.is_empty() && only_namespace(&document.summary).is_some())
    }

    pub(super) fn relocate(&mut self, model: &'a Model, part: Part, to_file: Option<&FilePath>) -> Result<(), Error> {
        let source = model.document(part.document);
        let existing = to_file.and_then(|path| copies_of(model, path).next()).map(|id| model.document(id));
        let needs = Vec::from_iter(self.own_needs.iter().filter(|it| *it.0 == source.path).map(|it| it.1.clone()));
        let takes_its_file = existing.is_none() && (to_file.is_none() || self.is_alone(source));
        if takes_its_file && let Some(edits) = self.change_namespace_in_place(model, part)? {
            needs.into_iter().for_each(|directive| self.import(source, directive));
            let touch = self.touch(source);
            touch.edits.extend(edits);
            touch.destination = to_file.cloned().or(touch.destination.take());
            return Ok(());
        }
        let (span, code) = self.text_of(model, part)?;
        if is_conditional(source.summary.text.as_str(), span.start) {
            return Err(self.stuck("it stands under an #if"));
        }
        let emptied = with_its_namespaces(&source.summary, model.part(part).namespace, span).0;
        self.touch(source).edits.push(TextEdit::new(layout::with_its_lines(&source.summary.text, emptied), ""));
        let directives = if to_file.is_some() { self.leave(model, part, span) } else { Vec::new() };
        let cutting = Cutting { model, part, span, code, directives, needs };
        let received = match (existing, to_file) {
            (None, Some(path)) => {
                let file = self.new_file(cutting)?;
                self.created.push(FileChange::creating(path.clone(), file.clone()));
                file
            }
            (None, None) => return self.paste(source, cutting),
            (Some(target), _) => self.paste(target, cutting).map(|()| target.summary.text.as_str().to_owned())?,
        };
        self.delete_if_emptied(source, span, &received);
        Ok(())
    }

    pub(super) fn stuck(&self, obstacle: &str) -> Error {
        Error::invalid(format!("{} cannot be cut out of its file: {obstacle}", self.name), "move it with edit_file")
    }

    /// `None` if it shares its namespace declaration.
    fn change_namespace_in_place(&mut self, model: &'a Model, part: Part) -> Result<Option<Vec<TextEdit>>, Error> {
        let source = model.document(part.document);
        if self.keeps_its_file(source) {
            let name = if self.from == self.to { None } else { only_namespace(&source.summary) };
            return Ok(Some(Vec::from_iter(name.map(|name| TextEdit::new(name, self.to.as_str())))));
        }
        let (span, code) = self.text_of(model, part)?;
        let (whole, is_outermost) = with_its_namespaces(&source.summary, model.part(part).namespace, span);
        let wrapped = in_namespace(self.to, &code, Style::of(source.summary.text.as_str()), false);
        Ok(if is_outermost { Some(vec![TextEdit::new(whole, wrapped)]) } else { None })
    }

    /// With its comments and the edits that lie in it, at its old indentation.
    fn text_of(&mut self, model: &'a Model, part: Part) -> Result<(Span, String), Error> {
        let source = model.document(part.document);
        let text = source.summary.text.as_str();
        let span = Declaration::new(model, model.part_place(part))?.with_comments()?;
        let span = Span::new(span.start, layout::end_of_line(text, span.end).unwrap_or(span.end));
        if span.of(text).contains('\u{FFFD}') {
            return Err(self.stuck("it has bytes that are not valid text"));
        }
        let code = edited(text, span, &self.touch(source).edits);
        Ok((span, format!("{}{code}", layout::indentation_at(text, span.start))))
    }

    /// Only if every line outside `span` is scaffolding, or also in the file that received the type.
    fn delete_if_emptied(&mut self, source: &'a Document, span: Span, received: &str) {
        let text = source.summary.text.as_str();
        let mut rest = text[..span.start as usize].lines().chain(text[span.end as usize..].lines()).map(str::trim);
        let is_outside = |at: u32| !span.holds(at);
        if !self.is_alone(source) || source.summary.types.iter().any(|ty| is_outside(ty.name_at)) {
            return;
        }
        let is_spare = |line: &str| {
            is_scaffolding(line) || !line.starts_with("global") && received.lines().any(|it| it.trim() == line)
        };
        match rest.find(|line| !is_spare(line)) {
            None => self.touch(source).destination = None,
            Some(line) => {
                let shown = source.path.relative_to(self.solution.base);
                self.notes.push(format!("{shown} has no type now, but is kept for: {line}"));
            }
        }
    }

    /// Drops the directives that only the part needed, and returns all that it needs, each with its place.
    fn leave(&mut self, model: &'a Model, part: Part, span: Span) -> Vec<(String, Span)> {
        let source = model.document(part.document);
        let solution = self.solution;
        let to = self.to;
        let unneeded_by = |holds: &(dyn Fn(u32) -> bool + Sync)| {
            unneeded(solution, &self.gaps, &source.path, &Filter { holds, ..Filter::ALL }).0
        };
        let by_all = unneeded_by(&|_| true);
        let by_part = unneeded_by(&|at| span.holds(at));
        let by_rest = unneeded_by(&|at| !span.holds(at));
        let touch = self.touch(source);
        let text = source.summary.text.as_str();
        let mut directives = Vec::new();
        for model in solution.builds.iter().map(|build| build.model()) {
            for id in copies_of(model, &source.path) {
                let summary = &model.document(id).summary;
                let own = summary.types.iter().find(|ty| span.holds(ty.name_at)).map_or(0, |ty| ty.namespace as usize);
                for (level, _) in model.levels(using_scope(id, own)) {
                    for using in &summary.namespaces[level as usize].usings {
                        let is_known = directives.iter().any(|it: &(String, Span)| it.1 == using.span);
                        if using.is_global
                            || is_known
                            || by_part.contains(&using.span)
                            || touch.drop.contains(&using.span)
                        {
                            continue;
                        }
                        let directive = match model.meaning(using_scope(id, level as usize), &using.target, &mut ()) {
                            Meaning::Namespace(name, None) if using.alias.is_none() && is_within(to, name) => continue,
                            // Within a namespace, a name may be relative to it.
                            Meaning::Namespace(name, None) if using.alias.is_none() && level > 0 => {
                                format!("using {name};")
                            }
                            _ => edited(text, using.span, &touch.edits),
                        };
                        directives.push((directive, using.span));
                    }
                }
            }
        }
        let is_now_needed = |span: &Span| touch.is_user && span.of(text) == format!("using {to};");
        let is_spare = |span: &Span| !by_all.contains(span) && !is_now_needed(span);
        touch.drop.extend(by_rest.into_iter().filter(is_spare));
        directives
    }
}
