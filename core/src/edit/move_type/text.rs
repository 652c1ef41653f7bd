//! Puts the text of one part where it is to be.

use super::Mover;
use crate::base::{FilePath, Name, Span, TextEdit, TextEdits};
use crate::edit::layout::{self, Style};
use crate::edit::member::Declaration;
use crate::edit::usings::{Filter, Rewrite, is_conditional, unneeded, using_scope};
use crate::edit::{FileChange, copies_of};
use crate::error::Error;
use crate::index::{Document, Part};
use crate::summary::{NamespaceSummary, Summary};
use crate::syntax::{self, Code};
use crate::types::{Meaning, Model};

/// The version of C# that brought `namespace A;`.
const FILE_SCOPE_VERSION: u8 = 10;

fn is_file_scoped(summary: &Summary, namespace: &NamespaceSummary) -> bool {
    namespace.body.is_some_and(|body| summary.text.as_str()[..body.start as usize].ends_with(';'))
}

/// The dotted name, if the file has exactly one namespace declaration.
fn only_namespace(summary: &Summary) -> Option<Span> {
    let last =
        summary.namespaces.last().filter(|_| summary.namespaces.iter().filter(|it| it.body.is_some()).count() == 1)?;
    Some(Span::new(summary.namespaces.get(1)?.name_at, summary.code().token_at(last.name_at).span.end))
}

/// For a file whose directives have edits of their own.
pub fn line_by_line(document: &Document, drop: &[Span], add: &[String]) -> Vec<TextEdit> {
    let (source, text) = (&document.summary.text, document.summary.text.as_str());
    let usings = document.summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
    let first = usings
        .filter(|using| !using.is_global && !is_conditional(text, using.span.start))
        .map(|using| using.span.start)
        .next();
    let mut edits = match first {
        Some(at) => {
            let line =
                |directive| format!("{}{directive}{}", layout::indentation_at(text, at), layout::line_end_of(text));
            vec![TextEdit::insert(layout::line_start(text, at), add.iter().map(line).collect::<String>())]
        }
        None => Rewrite { drop: &[], add, sorts: false }.edits(document),
    };
    edits.extend(drop.iter().map(|&span| TextEdit::new(layout::with_its_lines(source, span), "")));
    edits
}

impl<'a> Mover<'a> {
    /// Whether the file declares nothing but the type, even where `#if` switches code off.
    fn is_alone(&self, document: &Document) -> bool {
        let (summary, code) = (&document.summary, document.summary.code());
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
        if existing.is_none() && self.keeps_its_file(source) {
            let (to, renames) = (self.to, self.from != self.to);
            needs.into_iter().for_each(|directive| self.import(source, directive));
            let touch = self.touch(source);
            touch.edits.extend(
                only_namespace(&source.summary).filter(|_| renames).map(|name| TextEdit::new(name, to.as_str())),
            );
            touch.destination = to_file.cloned().or(touch.destination.take());
            return Ok(());
        }
        let declaration = Declaration::new(model, model.part_place(part), &[]);
        let (span, text) = (declaration.with_comments()?, source.summary.text.as_str());
        let obstacle = match () {
            _ if is_conditional(text, span.start) => Some("it stands under an #if"),
            _ if span.of(text).contains('\u{FFFD}') => Some("it has bytes that are not valid text"),
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            return Err(Error::invalid(
                format!("{} cannot be cut out of its file: {obstacle}", self.name),
                "move it with edit_file",
            ));
        }
        let code = self.cut(source, span, declaration.removed()?);
        let Some(target) = existing.or(Some(source).filter(|_| to_file.is_none())) else {
            let directives = self.leave(model, part, span);
            let file = self.new_file(model, part, &code, directives, needs)?;
            self.created.extend(to_file.map(|path| FileChange::creating(path.clone(), file)));
            return Ok(());
        };
        if target.path != source.path {
            for (directive, span) in self.leave(model, part, span) {
                if is_conditional(text, span.start) {
                    return Err(Error::invalid(
                        format!("{} needs a directive that stands under an #if: {directive}", self.name),
                        "move it to a new file",
                    ));
                }
                self.import(target, directive);
            }
            if self.is_alone(source) {
                self.touch(source).destination = None;
            }
        }
        needs.into_iter().for_each(|directive| self.import(target, directive));
        let edit = self.paste(target, &code)?;
        self.touch(target).edits.push(edit);
        Ok(())
    }

    /// The part's text with the edits that lie in it, at its old indentation.
    fn cut(&mut self, source: &'a Document, span: Span, removed: Span) -> String {
        let (text, touch) = (source.summary.text.as_str(), self.touch(source));
        let inner = touch.edits.extract_if(.., |edit| span.holds(edit.span.start));
        let inner = inner
            .map(|edit| TextEdit::new(Span::new(edit.span.start - span.start, edit.span.end - span.start), edit.text));
        let code = TextEdits::new(inner.collect()).apply(span.of(text));
        touch.edits.push(TextEdit::new(removed, ""));
        let comment = Span::new(span.end, layout::end_of_line(text, span.end).unwrap_or(span.end)).of(text);
        format!("{}{code}{}", layout::indentation_at(text, span.start), comment.trim_end())
    }

    /// Drops the directives that only the part needed, and returns all that it needs, each with its place.
    fn leave(&mut self, model: &'a Model, part: Part, span: Span) -> Vec<(String, Span)> {
        let source = model.document(part.document);
        let unneeded_by = |holds: &(dyn Fn(u32) -> bool + Sync)| {
            unneeded(self.solution, &self.gaps, &source.path, &Filter { holds, ..Filter::ALL }).0
        };
        let (by_all, by_part, by_rest) =
            (unneeded_by(&|_| true), unneeded_by(&|at| span.holds(at)), unneeded_by(&|at| !span.holds(at)));
        let mut directives = Vec::new();
        for build in self.solution.builds {
            let model = build.model();
            for id in copies_of(model, &source.path) {
                let summary = &model.document(id).summary;
                let own = summary.types.iter().find(|ty| span.holds(ty.name_at)).map_or(0, |ty| ty.namespace as usize);
                for (level, _) in model.levels(using_scope(id, own)) {
                    for using in summary.namespaces[level as usize]
                        .usings
                        .iter()
                        .filter(|it| !it.is_global && !by_part.contains(&it.span))
                    {
                        // Within a namespace, a name may be relative to it.
                        let directive = match model.meaning(using_scope(id, level as usize), &using.target, &mut ()) {
                            Meaning::Namespace(name, None) if using.alias.is_none() && level > 0 => {
                                format!("using {name};")
                            }
                            _ => summary.code().one_line(using.span),
                        };
                        let is_dropped = self.touched.get(&source.path).is_some_and(|it| it.drop.contains(&using.span));
                        let is_new = !directives.iter().any(|it: &(String, Span)| it.1 == using.span);
                        directives.extend((is_new && !is_dropped).then_some((directive, using.span)));
                    }
                }
            }
        }
        let touch = self.touch(source);
        let edited =
            |using: &Span| touch.edits.iter().filter(|it| using.holds(it.span.start)).cloned().collect::<Vec<_>>();
        for (directive, using) in directives.iter_mut().filter(|it| !edited(&it.1).is_empty()) {
            let edits = edited(using)
                .into_iter()
                .map(|it| TextEdit::new(Span::new(it.span.start - using.start, it.span.end - using.start), it.text));
            *directive = TextEdits::new(edits.collect()).apply(using.of(source.summary.text.as_str()));
        }
        touch.drop.extend(by_rest.into_iter().filter(|span| !by_all.contains(span)));
        directives
    }

    /// With the heading and the style of the file that it leaves.
    fn new_file(
        &self,
        model: &Model,
        part: Part,
        code: &str,
        directives: Vec<(String, Span)>,
        mut add: Vec<String>,
    ) -> Result<String, Error> {
        let (source, summary) = (model.document(part.document), &model.document(part.document).summary);
        let (text, style) = (summary.text.as_str(), Style::of(summary.text.as_str()));
        let first = summary.code().lexer().bump().span.start;
        let is_declaration = summary.types.first().is_some_and(|ty| ty.extent.span.start == first);
        let heading_end = if is_declaration {
            layout::start_with_comments(&summary.text, summary.code(), Span::new(0, first))
        } else {
            first
        };
        let heading = text[..heading_end as usize].split_inclusive(['\n', '\r']);
        let heading: String = heading
            .take_while(|line| !line.trim_start().starts_with("#if") && !line.trim_start().starts_with("#region"))
            .collect();
        let mut conditional = String::new();
        for (directive, span) in directives {
            match condition_of(text, span.start) {
                _ if !is_conditional(text, span.start) => add.push(directive),
                Some(condition) => conditional += &[condition, &directive, "#endif", ""].join(style.line_end),
                None => {
                    return Err(Error::invalid(
                        format!("{} needs a directive under nested or alternative conditions: {directive}", self.name),
                        "move it with edit_file",
                    ));
                }
            }
        }
        let version = model.index.assembly(source.assembly).language_version;
        let own = &summary.namespaces[model.part(part).namespace as usize];
        let is_flat = is_file_scoped(summary, own) || own.full_name.is_empty() && version >= FILE_SCOPE_VERSION;
        let gap = if conditional.is_empty() { "" } else { style.line_end };
        let body =
            format!("{heading}{conditional}{gap}{}{}", in_namespace(self.to, code, style, is_flat), style.line_end);
        let mut unique = Vec::new();
        add.into_iter().for_each(|directive| unique.extend(Some(directive).filter(|it| !unique.contains(it))));
        let summary =
            Summary::new(crate::base::SourceText::new(body.clone()).into(), syntax::inactive_spans(&body, &[])).into();
        let edits = Rewrite { drop: &[], add: &unique, sorts: false }.edits(&Document { summary, ..source.clone() });
        Ok(TextEdits::new(edits).apply(&body))
    }

    /// At the end of the file's declaration of the namespace, or else of the file.
    fn paste(&self, target: &Document, code: &str) -> Result<TextEdit, Error> {
        let (summary, text) = (&target.summary, target.summary.text.as_str());
        let (style, end) = (Style::of(text), layout::line_end_of(text));
        let declared = summary.namespaces.iter().rfind(|it| it.full_name == self.to && it.body.is_some());
        let other = summary.namespaces.iter().find(|it| is_file_scoped(summary, it) && it.full_name != self.to);
        if let Some(other) = other {
            let cause = format!(
                "{} has the file-scoped namespace {}",
                target.path.relative_to(self.solution.base),
                other.full_name
            );
            return Err(Error::invalid(cause, "pass a toFile that is new or has the type's namespace"));
        }
        let filled = |at: usize| text[..at].trim_end().len() as u32;
        Ok(match declared.filter(|it| !is_file_scoped(summary, it)).and_then(|it| Some((it.name_at, it.body?))) {
            Some((name_at, body)) => {
                let indentation = format!("{}{}", layout::indentation_at(text, name_at), style.unit);
                let tail = if layout::starts_line(text, body.end) { "" } else { end };
                let gap = end.repeat(if body.of(text).trim().is_empty() { 1 } else { 2 });
                TextEdit::insert(
                    filled(body.end as usize),
                    format!("{gap}{indentation}{}{tail}", style.fit(code, &indentation)),
                )
            }
            None => {
                let namespace = if declared.is_some() { Name::EMPTY } else { self.to };
                let gap = end.repeat(2usize.saturating_sub(
                    layout::with_line_ends(&text[filled(text.len()) as usize..], "\n").matches('\n').count(),
                ));
                TextEdit::insert(
                    text.len() as u32,
                    format!("{gap}{}{end}", in_namespace(namespace, code, style, false)),
                )
            }
        })
    }
}

/// The line `#if ...`, if `at` is in the first branch of that one alone.
fn condition_of(text: &str, at: u32) -> Option<&str> {
    let before = &text[..at as usize];
    let start = before.rfind('#')?;
    before[start..].lines().next().filter(|line| line.starts_with("#if") && !is_conditional(text, start as u32))
}

fn in_namespace(namespace: Name, code: &str, style: Style, is_file_scoped: bool) -> String {
    let Style { line_end: end, unit } = style;
    match () {
        _ if namespace.is_empty() => style.fit(code, ""),
        _ if is_file_scoped => format!("namespace {namespace};{end}{end}{}", style.fit(code, "")),
        _ => format!("namespace {namespace}{end}{{{end}{unit}{}{end}}}", style.fit(code, unit)),
    }
}
