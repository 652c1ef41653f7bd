//! What one file declares, in the shape that all languages share. It depends only on the file's text and its
//! preprocessor symbols, and for markup on [what lies around it](Frontend::in_project).

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::{Extent, Frontend, Language, MemberOutline};
use crate::base::limits::{self, DeclarationLimit};
use crate::base::{Code, Name, SourceText, Span};
use crate::decl::{Extension, MemberDecl, TypeDecl, Using};

pub struct Summary {
    /// The one that made it.
    pub frontend: &'static dyn Frontend,
    pub text: Arc<SourceText>,
    /// False only if it is the same whichever preprocessor symbols are defined.
    pub has_conditionals: bool,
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
    /// It only repeats declarations of another file, to say which of them other code may see.
    pub is_signature: bool,
    /// Whatever else its front end wants to keep. Nothing else looks inside.
    pub details: Option<Box<dyn Any + Send + Sync>>,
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
    /// Its name in its assembly, and so in other languages, if that is not the one in source.
    pub compiled_name: Option<Name>,
    /// Nobody wrote it as a type: the compiler makes it of the member that has its place.
    pub is_derived: bool,
    pub name_at: u32,
    pub extent: Extent,
    pub namespace: u32,
    pub parent: Option<u32>,
    pub members: Box<[MemberSummary]>,
    pub extensions: Box<[(Extent, Arc<Extension>)]>,
}

pub struct MemberSummary {
    pub outline: MemberOutline,
    decl: OnceLock<Arc<MemberDecl>>,
}

/// How far an edit of a file reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Bodies, comments and positions: nothing that another file can see.
    Bodies,
    /// The members of its types.
    Members,
    /// Its types, their headers, or its directives.
    Types,
}

impl Summary {
    /// Of a file that declares nothing.
    pub fn empty(frontend: &'static dyn Frontend, text: Arc<SourceText>) -> Summary {
        Summary {
            frontend,
            text,
            has_conditionals: false,
            inactive: Box::default(),
            namespaces: [NamespaceSummary::file_level()].into(),
            types: Box::default(),
            friends: Box::default(),
            global_attributes: Box::default(),
            statements: None,
            is_unbalanced: false,
            is_too_deep: false,
            is_signature: false,
            details: None,
        }
    }

    pub fn language(&self) -> &'static Language {
        self.frontend.language()
    }

    /// The limit that keeps some of its declarations from being known, if there is one.
    pub fn passed_limit(&self) -> Option<DeclarationLimit> {
        if self.is_too_deep {
            return Some(DeclarationLimit::Nesting);
        }
        if self.text.as_str().len() <= limits::HEADER_BYTES as usize {
            return None;
        }
        let is_too_long = |extent: &Extent| extent.header.len() > limits::HEADER_BYTES;
        for ty in &self.types {
            if is_too_long(&ty.extent) || ty.members.iter().any(|member| is_too_long(&member.outline.extent)) {
                return Some(DeclarationLimit::HeaderBytes);
            }
        }
        None
    }

    pub fn code(&self) -> Code<'_> {
        Code { text: self.text.as_str(), inactive: &self.inactive }
    }

    /// Without their brackets.
    pub fn attributes(&self, extent: &Extent) -> Vec<String> {
        self.frontend.attributes(self, extent)
    }

    /// The XML of the comment before a declaration.
    pub fn documentation(&self, extent: &Extent) -> String {
        self.frontend.documentation(self.code(), extent.trivia())
    }

    pub fn member_decl<'a>(&self, ty: &TypeSummary, member: &'a MemberSummary) -> &'a Arc<MemberDecl> {
        member.decl.get_or_init(|| Arc::new(self.frontend.parse_member(self.code(), ty, &member.outline)))
    }

    /// `old` is an earlier state of the same file.
    pub fn change_from(&self, old: &Summary) -> Change {
        self.frontend.change(old, self)
    }
}

impl NamespaceSummary {
    /// The place of a name that comes from a folder.
    pub const NOT_WRITTEN: u32 = u32::MAX;

    pub fn file_level() -> NamespaceSummary {
        NamespaceSummary { parent: None, full_name: Name::EMPTY, name_at: 0, body: None, usings: Box::default() }
    }

    /// One level inside the last of `outer`.
    pub fn within(outer: &[NamespaceSummary], name: Name, name_at: u32) -> NamespaceSummary {
        let parent = outer.len() - 1;
        let full_name = outer[parent].full_name.dotted(name);
        NamespaceSummary { parent: Some(parent as u32), full_name, name_at, ..NamespaceSummary::file_level() }
    }
}

impl TypeSummary {
    /// Its name is its file's, and stands nowhere in the text.
    pub fn is_named_by_file(&self) -> bool {
        self.extent.header.len() == 0 && !self.is_implied()
    }

    /// It has no text at all, as the `Program` of top-level statements has none.
    pub fn is_implied(&self) -> bool {
        self.is_derived && self.extent.span.len() == 0
    }

    /// A member may lie outside the type's own span, where a language lets a file add it further down.
    pub fn holds(&self, at: u32) -> bool {
        self.extent.span.holds(at) || self.members.iter().any(|member| member.outline.extent.span.holds(at))
    }
}

impl MemberSummary {
    /// Most members are never asked about, so the front end is asked for this one's header on first use.
    pub fn unparsed(outline: MemberOutline) -> MemberSummary {
        MemberSummary { outline, decl: OnceLock::new() }
    }

    pub fn parsed(outline: MemberOutline, decl: MemberDecl) -> MemberSummary {
        MemberSummary { outline, decl: OnceLock::from(Arc::new(decl)) }
    }
}
