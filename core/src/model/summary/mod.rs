//! What one file declares. It depends only on the file's text and its preprocessor symbols.

mod change;
mod fsharp;

use std::sync::{Arc, OnceLock};

pub use change::Change;

use super::Frontend;
use crate::base::{FilePath, Name, SourceText, Span};
use crate::decl::fsharp::File;
use crate::decl::{Attribute, Extension, Language, MemberDecl, TypeDecl, Using};
use crate::lang::csharp::syntax::{self, Code, Extent, Kind, MemberOutline, NamespaceOutline, Outline, TypeOutline};

pub struct Summary {
    pub frontend: &'static dyn Frontend,
    pub text: Arc<SourceText>,
    pub inactive: Box<[Span]>,
    /// The file itself comes first.
    pub namespaces: Box<[NamespaceSummary]>,
    pub types: Box<[TypeSummary]>,
    /// The assemblies that its `InternalsVisibleTo` attributes name.
    pub friends: Box<[Name]>,
    pub global_attributes: Box<[Span]>,
    pub statements: Option<Span>,
    pub is_unbalanced: bool,
    pub is_too_deep: bool,
    fsharp: Option<Box<File>>,
}

pub struct NamespaceSummary {
    pub parent: Option<u32>,
    pub full_name: Name,
    pub name_at: u32,
    pub body: Option<Span>,
    pub usings: Box<[Using]>,
}

pub struct TypeSummary {
    pub decl: TypeDecl,
    pub name_at: u32,
    pub extent: Extent,
    pub namespace: u32,
    pub parent: Option<u32>,
    pub members: Box<[MemberSummary]>,
    pub extensions: Box<[(Extent, Arc<Extension>)]>,
}

/// Most members are never asked about, so each header is parsed on first use.
pub struct MemberSummary {
    pub outline: MemberOutline,
    decl: OnceLock<Box<MemberDecl>>,
}

impl Summary {
    /// In the language that the path's extension tells.
    pub fn of(path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
        if Language::of(path) == Some(Language::FSharp) {
            return fsharp::summarize(path, text, defines);
        }
        let has_conditionals = syntax::has_conditionals(text.as_str());
        let inactive = if has_conditionals { syntax::inactive_spans(text.as_str(), defines) } else { Vec::new() };
        Summary::new(text, inactive)
    }

    pub fn fsharp(&self) -> Option<&File> {
        self.fsharp.as_deref()
    }

    pub fn language(&self) -> Language {
        if self.fsharp().is_some() { Language::FSharp } else { Language::CSharp }
    }

    /// Of C#. `inactive` is what the preprocessor switched off.
    pub fn new(text: Arc<SourceText>, inactive: Vec<Span>) -> Summary {
        let code = Code { text: text.as_str(), inactive: &inactive };
        let Outline { namespaces, types, global_attributes, statements, is_unbalanced, is_too_deep } =
            syntax::skim(code);
        Summary {
            frontend: &crate::lang::csharp::CSharp,
            namespaces: namespaces.into_iter().map(|outline| NamespaceSummary::new(code, outline)).collect(),
            types: types.into_iter().map(|outline| TypeSummary::new(code, outline)).collect(),
            friends: global_attributes.iter().flat_map(|&list| friends_in(code, list)).collect(),
            global_attributes: global_attributes.into(),
            statements,
            is_unbalanced,
            is_too_deep,
            fsharp: None,
            inactive: inactive.into(),
            text,
        }
    }

    pub fn code(&self) -> Code<'_> {
        Code { text: self.text.as_str(), inactive: &self.inactive }
    }

    /// Without their brackets.
    pub fn attributes(&self, extent: &Extent) -> Vec<String> {
        let code = self.code();
        if self.fsharp().is_some() {
            return crate::lang::fsharp::syntax::attributes(
                code,
                Span::new(extent.span.start, extent.after_attributes),
            );
        }
        let written = syntax::attributes(code, extent).into_iter();
        written.map(|(name, arguments)| Attribute::spelled(name, &code.one_line(arguments))).collect()
    }

    pub fn member_decl<'a>(&self, ty: &TypeSummary, member: &'a MemberSummary) -> &'a MemberDecl {
        member.decl.get_or_init(|| {
            let extension = member.outline.extension.map(|block| ty.extensions[usize::from(block)].1.clone());
            Box::new(MemberDecl { extension, ..syntax::parse_member(self.code(), &member.outline) })
        })
    }
}

impl NamespaceSummary {
    fn new(code: Code, outline: NamespaceOutline) -> NamespaceSummary {
        let usings = outline.usings.iter().filter_map(|&span| syntax::parse_using(code, span)).collect();
        let NamespaceOutline { parent, full_name, name_at, body, .. } = outline;
        NamespaceSummary { parent, full_name, name_at, body, usings }
    }
}

impl TypeSummary {
    /// F# can add members to a type further down its file.
    pub fn holds(&self, at: u32) -> bool {
        self.extent.span.holds(at) || self.members.iter().any(|member| member.outline.extent.span.holds(at))
    }

    fn new(code: Code, outline: TypeOutline) -> TypeSummary {
        TypeSummary {
            decl: syntax::parse_type(code, &outline),
            name_at: outline.name_at,
            extent: outline.extent,
            namespace: outline.namespace,
            parent: outline.parent,
            extensions: outline
                .extensions
                .iter()
                .map(|extent| (*extent, syntax::parse_extension(code, extent).into()))
                .collect(),
            members: outline
                .members
                .into_iter()
                .map(|outline| MemberSummary { outline, decl: OnceLock::new() })
                .collect(),
        }
    }
}

fn friends_in(code: Code, attribute_list: Span) -> Vec<Name> {
    let (mut friends, mut is_wanted) = (Vec::new(), false);
    for token in code.lexer_in(attribute_list) {
        let text = token.span.of(code.text);
        if text.starts_with("InternalsVisibleTo") {
            is_wanted = true;
        } else if token.kind == Kind::Quoted && std::mem::take(&mut is_wanted) {
            friends.extend(text.trim_matches(['@', '$', '"']).split(',').next().map(|name| Name::new(name.trim())));
        }
    }
    friends
}
