//! A file for one type, which takes after the file that the type comes from. The repair adds its imports.

use super::Refactoring;
use super::draft::File;
use super::removal::Declared;
use super::snippet::{Snippet, snippet};
use super::style::Braces;
use crate::base::FilePath;
use crate::ide::edit::layout;
use crate::ide::edit::move_type::{heading, is_file_scoped, nullable_context};
use crate::lang::csharp::syntax;
use crate::model::index::Document;

/// The version of C# that brought `namespace A;`.
const FILE_SCOPE_VERSION: u8 = 10;

/// Puts `code` under those of the conditions, as [`layout::conditions_at`] gives them.
pub fn under_conditions<'a>(conditions: &[&str], code: Snippet<'a>) -> Snippet<'a> {
    let mut opening = String::new();
    let mut closing = String::new();
    for condition in conditions {
        opening += &format!("#{condition}\n");
        if condition.starts_with("if") {
            closing += "\n#endif";
        }
    }
    snippet![opening, code, closing]
}

/// The warnings that `#pragma` has switched off there.
fn disabled_at(document: &Document, at: u32) -> Vec<String> {
    let mut disabled: Vec<String> = Vec::new();
    for pragma in syntax::warning_pragmas(document.summary.code()).into_iter().filter(|pragma| pragma.at < at) {
        disabled.retain(|id| !pragma.ids.contains(id) && !pragma.ids.is_empty());
        if pragma.disables {
            disabled.extend(pragma.ids);
        }
    }
    disabled
}

/// Keeps off the warnings that are off for `code` where it comes from, and are not at the place that it goes to.
pub fn with_its_pragmas<'a>(code: Snippet<'a>, from: (&Document, u32), to: Option<(&Document, u32)>) -> Snippet<'a> {
    let mut ids = disabled_at(from.0, from.1);
    let there = to.map(|(document, at)| disabled_at(document, at)).unwrap_or_default();
    ids.retain(|id| !there.contains(id));
    if ids.is_empty() {
        return code;
    }
    let ids = ids.join(", ");
    snippet!["#pragma warning disable ", ids, "\n", code, "\n#pragma warning restore ", ids]
}

impl<'a> Refactoring<'a> {
    /// `code` is at the left margin, and goes into the namespace of `beside`, under the same `#if`. The file joins the
    /// projects of `like`.
    pub(super) fn new_file(
        self,
        path: FilePath,
        like: &'a FilePath,
        beside: Declared<'a>,
        code: Snippet<'a>,
    ) -> File<'a> {
        let (model, source) = (beside.model, beside.document());
        let (summary, at) = (&source.summary, beside.place.extent.span.start);
        let text = summary.text.as_str();
        let style = self.style_of_new_file(&path, source);
        let namespace = &summary.namespaces[model.part(beside.place.part).namespace as usize];
        let may_be_flat = model.index.assembly(source.assembly).language_version >= FILE_SCOPE_VERSION;
        let is_flat = match style.option("csharp_style_namespace_declarations") {
            Some(choice) => choice == "file_scoped" && may_be_flat,
            None => is_file_scoped(summary, namespace),
        };
        let code = under_conditions(&layout::conditions_at(text, at), with_its_pragmas(code, (source, at), None));
        let declared = match namespace.full_name.as_str() {
            "" => code,
            name if is_flat => snippet!["namespace ", name, ";\n\n", code],
            name => snippet!["namespace ", name, style.block(Braces::Types, &code)],
        };
        let heading = heading(summary);
        let nullable = match nullable_context(&text[..at as usize]) {
            Some(directive) if nullable_context(heading) != Some(directive) => format!("#{directive}\n\n"),
            _ => String::new(),
        };
        let last = if style.option("insert_final_newline") == Some("false") { "" } else { "\n" };
        let whole = snippet![heading, nullable, declared, last];
        let text = whole.laid_out_as(&layout::with_line_ends(whole.text(), style.layout.line_end));
        File { old: None, destination: Some(path), like, text }
    }
}
