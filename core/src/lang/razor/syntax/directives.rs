//! `@page`, `@inject`, `@code` and their kin. Each dialect has its own, and elsewhere the word is a plain name.

use super::{Dialect, Directive, DirectiveKind, Parser, is_in_name};
use crate::base::{Span, line_end};

fn kind_of(word: &str, dialect: Dialect) -> Option<DirectiveKind> {
    use Dialect::{Component, View};
    Some(match (word, dialect) {
        ("attribute", _) => DirectiveKind::Attribute,
        ("implements", _) => DirectiveKind::Implements,
        ("inherits", _) => DirectiveKind::Inherits,
        ("inject", _) => DirectiveKind::Inject,
        ("namespace", _) => DirectiveKind::Namespace,
        ("page", _) => DirectiveKind::Page,
        ("using", _) => DirectiveKind::Using,
        ("layout", Component) => DirectiveKind::Layout,
        ("preservewhitespace", Component) => DirectiveKind::PreserveWhitespace,
        ("rendermode", Component) => DirectiveKind::RenderMode,
        ("typeparam", Component) => DirectiveKind::TypeParameter,
        ("addTagHelper", View) => DirectiveKind::AddTagHelper,
        ("model", View) => DirectiveKind::Model,
        ("removeTagHelper", View) => DirectiveKind::RemoveTagHelper,
        ("tagHelperPrefix", View) => DirectiveKind::TagHelperPrefix,
        _ => return None,
    })
}

impl Parser<'_> {
    /// After `word`, whose `@` is at `at`. False if that is no directive.
    pub(super) fn directive(&mut self, at: usize, word: &str) -> bool {
        let rest = self.rest();
        let has_members = word == "functions" || word == "code" && self.dialect == Dialect::Component;
        if has_members && rest.trim_start().starts_with('{') {
            self.skip_while(char::is_whitespace);
            let block = self.block();
            self.file.member_blocks.push(block);
            return true;
        }
        let Some(kind) = kind_of(word, self.dialect) else { return false };
        let line = self.text[self.at..line_end(self.text, self.at)].trim_start();
        if !rest.is_empty() && !rest.starts_with(char::is_whitespace) || kind == DirectiveKind::Using && !imports(line)
        {
            return false;
        }
        self.skip_while(|c| c == ' ' || c == '\t');
        let start = self.at;
        if kind == DirectiveKind::Attribute && line.starts_with('[') {
            self.brackets(&mut Vec::new());
        } else {
            let ends = ["@*", ";", " //"].into_iter().filter_map(|end| line.find(end));
            let length = if line.starts_with('"') { line.rfind('"').map(|quote| quote + 1) } else { ends.min() };
            self.at += self.text[start..line_end(self.text, start)].len().min(length.unwrap_or(line.len()));
            self.at = self.text.floor_char_boundary(self.at);
        }
        let argument = Span::new(start as u32, (start + self.text[start..self.at].trim_end().len()) as u32);
        self.eat(";");
        self.file.directives.push(Directive { kind, span: Span::new(at as u32, argument.end), argument });
        true
    }

    /// After `@section`. It takes the name and the brace, if they follow.
    pub(super) fn starts_section(&mut self) -> bool {
        let after_name = self.rest().trim_start().trim_start_matches(is_in_name).trim_start();
        let is_section = self.dialect == Dialect::View && after_name.starts_with('{');
        if is_section {
            self.at = self.text.len() - after_name.len() + 1;
        }
        is_section
    }
}

/// Whether what follows `using` makes it a directive, and not a statement such as `using var file = Open();`.
fn imports(line: &str) -> bool {
    let declares_variable = line.split_once('=').is_some_and(|(before, _)| before.split_whitespace().count() > 1);
    !line.is_empty() && !line.starts_with('(') && !declares_variable
}
