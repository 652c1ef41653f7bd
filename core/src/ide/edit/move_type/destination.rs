//! Puts one part of the type where it is to be.

use super::Mover;
use crate::base::{Name, Span, TextEdit};
use crate::error::Error;
use crate::ide::edit::layout::{self, Style, is_conditional};
use crate::ide::edit::usings::listed;
use crate::lang::csharp::syntax::Code;
use crate::model::Model;
use crate::model::index::{Document, Part};
use crate::model::summary::{NamespaceSummary, Summary};

/// The version of C# that brought `namespace A;`.
const FILE_SCOPE_VERSION: u8 = 10;

/// A part that was cut out of its file.
pub struct Cutting<'a> {
    pub model: &'a Model,
    pub part: Part,
    pub span: Span,
    pub code: String,
    /// Those of its file that it needs, each with its place there.
    pub directives: Vec<(String, Span)>,
    /// The directives that it needs only in its new namespace.
    pub needs: Vec<String>,
}

impl<'a> Cutting<'a> {
    fn source(&self) -> &'a Document {
        self.model.document(self.part.document)
    }
}

pub fn is_file_scoped(summary: &Summary, namespace: &NamespaceSummary) -> bool {
    namespace.body.is_some_and(|body| summary.text.as_str()[..body.start as usize].ends_with(';'))
}

pub fn in_namespace(namespace: Name, code: &str, style: Style, is_file_scoped: bool) -> String {
    let Style { line_end: end, unit } = style;
    match () {
        _ if namespace.is_empty() => style.fit(code, ""),
        _ if is_file_scoped => format!("namespace {namespace};{end}{end}{}", style.fit(code, "")),
        _ => format!("namespace {namespace}{end}{{{end}{unit}{}{end}}}", style.fit(code, unit)),
    }
}

/// The comments and directives that open a file, without those of its first declaration or of a condition.
pub fn heading(summary: &Summary) -> &str {
    let text = summary.text.as_str();
    let first = Code::plain(text).lexer().bump().span.start;
    let is_declaration = summary.types.first().is_some_and(|ty| ty.extent.lead <= first);
    let end = if is_declaration { layout::start_of_comments_above(text, Span::new(0, first)) } else { first };
    let mut heading = &text[..end as usize];
    while !layout::has_whole_directives(heading) {
        heading = &heading[..heading.rfind('#').unwrap_or(0)];
    }
    heading.trim_end_matches([' ', '\t'])
}

/// The `#nullable` that holds at the end of the text.
pub fn nullable_context(text: &str) -> Option<&str> {
    layout::directives(text).into_iter().rfind(|it| it.starts_with("nullable")).filter(|it| !it.ends_with("restore"))
}

impl<'a> Mover<'a> {
    /// With the heading and the style of the file that it leaves.
    pub(super) fn new_file(&self, cutting: Cutting) -> Result<String, Error> {
        let (source, Cutting { model, part, span, code, directives, mut needs }) = (cutting.source(), cutting);
        let summary = &source.summary;
        let text = source.summary.text.as_str();
        let style = Style::of(text);
        let heading = heading(summary);
        let mut conditional = String::new();
        let end = style.line_end;
        for (directive, span) in directives {
            match layout::conditions_at(text, span.start)[..] {
                [] => needs.push(directive),
                [condition] => conditional += &format!("#{condition}{end}{directive}{end}#endif{end}"),
                [condition, "else"] => {
                    conditional += &format!("#{condition}{end}#else{end}{directive}{end}#endif{end}")
                }
                _ => return Err(self.stuck(&format!("it needs a directive under several conditions: {directive}"))),
            }
        }
        let nullable =
            nullable_context(&text[..span.start as usize]).filter(|&it| nullable_context(heading) != Some(it));
        let own = &summary.namespaces[model.part(part).namespace as usize];
        let version = model.index.assembly(source.assembly).language_version;
        let is_flat = is_file_scoped(summary, own) || own.full_name.is_empty() && version >= FILE_SCOPE_VERSION;
        let sections = [
            listed(&needs, end) + &conditional,
            nullable.map_or(String::new(), |directive| format!("#{directive}{end}")),
            in_namespace(self.to, &code, style, is_flat) + end,
        ];
        Ok(heading.to_owned() + &Vec::from_iter(sections.into_iter().filter(|it| !it.is_empty())).join(end))
    }

    pub(super) fn paste(&mut self, target: &'a Document, cutting: Cutting) -> Result<(), Error> {
        let text = cutting.source().summary.text.as_str();
        let shown = target.path.relative_to(self.solution.base);
        if let Some((directive, _)) = cutting.directives.iter().find(|it| is_conditional(text, it.1.start)) {
            let cause = format!("{} needs a directive that stands under an #if: {directive}", self.name);
            return Err(Error::invalid(cause, "move it to a new file"));
        }
        let edit = insertion(&target.summary, self.to, &cutting.code).map_err(|obstacle| {
            Error::invalid(format!("{shown} {obstacle}"), "pass a toFile that is new or has the type's namespace")
        })?;
        let context = nullable_context(&target.summary.text.as_str()[..edit.span.start as usize]);
        if context != nullable_context(&text[..cutting.span.start as usize]) {
            self.notes.push(format!("{} comes under another #nullable in {shown}", self.name));
        }
        for directive in cutting.directives.into_iter().map(|it| it.0).chain(cutting.needs) {
            self.import(target, directive);
        }
        self.touch(target).edits.push(edit);
        Ok(())
    }
}

/// At the end of the file's declaration of the namespace, or else of the file.
fn insertion(summary: &Summary, namespace: Name, code: &str) -> Result<TextEdit, String> {
    let text = summary.text.as_str();
    let style = Style::of(text);
    let end = layout::line_end_of(text);
    if let Some(other) = summary.namespaces.iter().find(|it| is_file_scoped(summary, it) && it.full_name != namespace) {
        return Err(format!("has the file-scoped namespace {}", other.full_name));
    }
    let declared = summary.namespaces.iter().rfind(|it| it.full_name == namespace && it.body.is_some());
    if declared.is_some_and(|it| is_conditional(text, it.name_at)) {
        return Err("declares the namespace under an #if".to_owned());
    }
    if let Some((name_at, body)) =
        declared.filter(|it| !is_file_scoped(summary, it)).and_then(|it| Some((it.name_at, it.body?)))
    {
        let outer = layout::indentation_at(text, name_at);
        let filled = layout::filled_up_to(text, body.end);
        let gap = end.repeat(if filled == body.start { 1 } else { 2 });
        let inner = format!("{outer}{}", style.unit);
        return Ok(TextEdit::new(
            Span::new(filled, body.end),
            format!("{gap}{inner}{}{end}{outer}", style.fit(code, &inner)),
        ));
    }
    let breaks = if text.trim().is_empty() { 2 } else { layout::line_breaks_in(&text[text.trim_end().len()..]).min(2) };
    let code = in_namespace(if declared.is_some() { Name::EMPTY } else { namespace }, code, style, false);
    Ok(TextEdit::insert(text.len() as u32, format!("{}{code}{end}", end.repeat(2 - breaks))))
}
