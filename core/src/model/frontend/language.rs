//! The plain facts about a language.

use crate::base::words::same_but_for_case;

pub struct Language {
    /// As a message names it.
    pub name: &'static str,
    /// `a` or `an`, whichever goes before the name.
    pub article: &'static str,
    /// As an argument names it.
    pub id: &'static str,
    /// As a SCIP index names it.
    pub index_name: &'static str,
    /// The usual one comes first.
    pub source_extensions: &'static [&'static str],
    pub project_extension: &'static str,
    /// For markup: the language of the code in it, and of the projects that compile it.
    pub embeds: Option<&'static Language>,
    /// The kinds of type that it has besides classes, structs and the like. See [`super::Spelling::kind`].
    pub own_type_kinds: &'static [&'static str],
    pub own_member_kinds: &'static [&'static str],
    /// Its compiler infers the types of members, and adds members and types, so a summary is not the whole truth.
    pub has_partial_summaries: bool,
    /// What is declared under an interface's name may implement the members of those that it inherits too.
    pub implements_inherited_interfaces: bool,
    /// Two names that differ only in letter case are the same.
    pub ignores_case: bool,
    /// The only errors that its front end proves are those of syntax.
    pub proves_only_syntax: bool,
    /// Its compiler takes a snippet that belongs to no project.
    pub compiles_snippets_alone: bool,
    /// The language server that can settle the uses that its binder leaves possible.
    pub server: Option<Server>,
}

pub struct Server {
    /// Of its program.
    pub name: &'static str,
    /// A type's name from one of its documentation ids, without what the compiler adds to the name in source.
    pub source_name: fn(&str) -> &str,
}

impl Language {
    /// One whose files lie in the projects of `code`.
    pub const fn markup(
        name: &'static str,
        id: &'static str,
        index_name: &'static str,
        source_extensions: &'static [&'static str],
        code: &'static Language,
    ) -> Language {
        Language {
            name,
            article: "a",
            id,
            index_name,
            source_extensions,
            project_extension: code.project_extension,
            embeds: Some(code),
            own_type_kinds: &[],
            own_member_kinds: &[],
            has_partial_summaries: false,
            implements_inherited_interfaces: false,
            ignores_case: false,
            proves_only_syntax: false,
            compiles_snippets_alone: false,
            server: None,
        }
    }

    pub fn of_code(&self) -> &Language {
        self.embeds.unwrap_or(self)
    }

    pub fn is_same_name(&self, a: &str, b: &str) -> bool {
        if self.ignores_case { same_but_for_case(a, b) } else { a == b }
    }

    pub fn name_with_article(&self) -> String {
        format!("{} {}", self.article, self.name)
    }
}

/// Each is a `static` of its front end.
impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        std::ptr::eq(self, other)
    }
}
