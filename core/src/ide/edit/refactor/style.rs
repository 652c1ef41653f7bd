//! How new code is laid out: as `.editorconfig` says, and where that is silent, as the file that takes it is.

use super::Refactoring;
use super::snippet::{Snippet, snippet};
use crate::base::FilePath;
use crate::ide::edit::layout::{self, Style};
use crate::ide::rules::Settings;
use crate::model::index::Document;

const SPACES: &str = "                ";

pub struct CodeStyle<'a> {
    pub layout: Style<'a>,
    settings: Settings<'a>,
    text: &'a str,
}

/// What a brace opens, by its name in `csharp_new_line_before_open_brace`.
#[derive(Clone, Copy)]
pub enum Braces {
    Types,
    Methods,
    Lambdas,
    ControlBlocks,
}

/// The three cases of `csharp_style_var_*`.
#[derive(Clone, Copy)]
pub enum TypeOfLocal {
    BuiltIn,
    Apparent,
    Elsewhere,
}

impl<'a> Refactoring<'a> {
    pub(super) fn style(self, document: &'a Document) -> CodeStyle<'a> {
        let mut style = self.style_of_new_file(&document.path, document);
        // A file keeps one kind of line end, whatever is configured.
        style.layout.line_end = layout::line_end_of(style.text);
        style
    }

    /// It takes after `sibling`.
    pub(super) fn style_of_new_file(self, path: &FilePath, sibling: &'a Document) -> CodeStyle<'a> {
        let (settings, text) = (self.configs.settings_for(path), sibling.summary.text.as_str());
        let mut layout = Style::of(text);
        let size = settings.option("indent_size").and_then(|size| size.parse::<usize>().ok());
        match (settings.option("indent_style"), size) {
            (Some("tab"), _) => layout.unit = "\t",
            (Some("space"), Some(size @ 1..)) => layout.unit = &SPACES[..size.min(SPACES.len())],
            _ => {}
        }
        match settings.option("end_of_line") {
            Some("lf") => layout.line_end = "\n",
            Some("crlf") => layout.line_end = "\r\n",
            _ => {}
        }
        CodeStyle { layout, settings, text }
    }
}

impl<'a> CodeStyle<'a> {
    pub fn option(&self, key: &str) -> Option<&'a str> {
        self.settings.option(key)
    }

    /// The code at `indentation`, which its first line is left without.
    pub fn fit(&self, code: &Snippet<'a>, indentation: &str) -> Snippet<'a> {
        code.laid_out_as(&self.layout.fit(code.text(), indentation))
    }

    /// A piece of a file that starts at `at`, moved to the left margin.
    pub fn unindented(&self, document: &Document, at: u32, code: &Snippet<'a>) -> Snippet<'a> {
        let margin = layout::indentation_at(document.summary.text.as_str(), at);
        self.fit(&snippet![margin, *code], "")
    }

    /// What follows a header, with what parts the two. The lines are at the left margin, and so is the result.
    pub fn block(&self, kind: Braces, lines: &Snippet<'a>) -> Snippet<'a> {
        let opening = if self.has_own_line(kind) { "\n{\n" } else { " {\n" };
        if lines.is_empty() {
            return snippet![opening, "}"];
        }
        let inner = self.fit(lines, self.layout.unit);
        let margin = if inner.text().starts_with("#if") { "" } else { self.layout.unit };
        snippet![opening, margin, inner, "\n}"]
    }

    fn has_own_line(&self, kind: Braces) -> bool {
        let Some(kinds) = self.option("csharp_new_line_before_open_brace") else {
            let openings = self.text.lines().map(str::trim).filter(|line| line.ends_with('{'));
            return openings.map(|line| if line == "{" { 1 } else { -1 }).sum::<i64>() >= 0;
        };
        let name = match kind {
            Braces::Types => "types",
            Braces::Methods => "methods",
            Braces::Lambdas => "lambdas",
            Braces::ControlBlocks => "control_blocks",
        };
        kinds.split(',').map(str::trim).any(|listed| listed == "all" || listed == name)
    }

    pub fn prefers_var(&self, case: TypeOfLocal) -> bool {
        let key = match case {
            TypeOfLocal::BuiltIn => "csharp_style_var_for_built_in_types",
            TypeOfLocal::Apparent => "csharp_style_var_when_type_is_apparent",
            TypeOfLocal::Elsewhere => "csharp_style_var_elsewhere",
        };
        self.option(key).map_or_else(|| self.text.contains("var "), |value| value == "true")
    }

    pub fn writes_private(&self) -> bool {
        !matches!(self.option("dotnet_style_require_accessibility_modifiers"), Some("never" | "omit_if_default"))
    }
}
