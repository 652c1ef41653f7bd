//! The class that a file stands for.
//!
//! A file alone has no name for it and no usings, so its summary declares nothing. [`in_project`] makes the real one.

use std::sync::{Arc, Mutex, PoisonError};

use super::Razor;
use super::components::NAMESPACE;
use super::context::{Context, dialect_of};
use super::header::{Injected, Source, with_model};
use super::syntax::{Dialect, HoleKind, Node};
use crate::base::{Code, FilePath, Name, SourceText, Span};
use crate::decl::{AccessorKind, MemberDecl, MemberKind, Modifiers, TypeDecl, TypeKind, TypeRef, Using, Written};
use crate::lang::csharp::{self, syntax};
use crate::lang::directives;
use crate::model::frontend::Surroundings;
use crate::model::summary::{MemberSummary, NamespaceSummary, Summary, TypeSummary};
use crate::model::synthesized::{external, member, property};
use crate::model::{Body, Extent, MemberOutline};

const MVC: &str = "Microsoft.AspNetCore.Mvc";

pub struct Details {
    pub path: FilePath,
    pub source: Arc<Source>,
    /// `None` for a file alone.
    pub context: Option<Context>,
    /// What the class has without this file saying so.
    pub implied_members: Vec<MemberDecl>,
    /// The last one that was made of this summary, so that an unchanged file keeps it.
    in_project: Mutex<Option<Arc<Summary>>>,
}

impl Details {
    pub fn of(summary: &Summary) -> &Details {
        summary.details.as_ref().and_then(|details| details.downcast_ref()).expect("a Razor summary has its details")
    }

    /// The imports, and last the file itself.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = &Source> {
        let imports = self.context.iter().flat_map(|context| &context.imports);
        imports.chain([&self.source]).map(|source| &**source)
    }

    fn has_context(&self, context: &Context) -> bool {
        self.context.as_ref().is_some_and(|own| own.is_like(context))
    }
}

pub fn alone(path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
    let source = Source::new(text, dialect_of(path));
    let has_conditionals = directives::has_conditionals(source.text.as_str());
    let mut inactive = Vec::new();
    if has_conditionals {
        let mut pieces: Vec<Span> = source.syntax.member_blocks.iter().flat_map(|block| block.pieces()).collect();
        source.syntax.walk(&mut |node| {
            if let Node::Statements(code) = node {
                pieces.extend(code.pieces());
            }
        });
        inactive = syntax::inactive_spans(&only(source.text.as_str(), &pieces), defines);
    }
    Summary { has_conditionals, inactive: inactive.into(), ..declaring_nothing(details(path, source.into())) }
}

fn details(path: &FilePath, source: Arc<Source>) -> Details {
    Details { path: path.clone(), source, context: None, implied_members: Vec::new(), in_project: Mutex::default() }
}

fn declaring_nothing(details: Details) -> Summary {
    let text = details.source.text.clone();
    Summary { details: Some(Box::new(details)), ..Summary::empty(&Razor, text) }
}

/// The text with all else blanked, so that C#'s lexer finds each piece at its true place.
fn only(text: &str, pieces: &[Span]) -> String {
    let blank = |byte| if matches!(byte, b'\n' | b'\r') { byte } else { b' ' };
    let mut bytes: Vec<u8> = text.bytes().map(blank).collect();
    for piece in pieces {
        bytes[piece.range()].copy_from_slice(piece.of(text).as_bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// `None` if the summary is right as it is.
pub fn in_project(summary: &Summary, surroundings: &Surroundings) -> Option<Arc<Summary>> {
    let own = Details::of(summary);
    let context = Context::new(&own.path, &own.source, surroundings);
    if own.has_context(&context) {
        return None;
    }
    let mut latest = own.in_project.lock().unwrap_or_else(PoisonError::into_inner);
    if latest.as_ref().is_none_or(|latest| !Details::of(latest).has_context(&context)) {
        *latest = Some(with_context(summary, context).into());
    }
    latest.clone()
}

fn with_context(summary: &Summary, context: Context) -> Summary {
    let own = Details::of(summary);
    let class = context.class.as_deref().map(Name::new);
    let namespace = context.namespace.clone();
    let mut details = Details { context: Some(context), ..details(&own.path, own.source.clone()) };
    let namespaces = namespaces(&details, &namespace);
    let mut members = Members::default();
    if let Some(class) = class {
        let model = model_of(&details, class);
        members = Members::of(summary, class_outline(&details, class, namespaces.len() as u32 - 1));
        members.types[0].decl = class_decl(&details, class, &model);
        add_injected(&mut members.types[0], &details.source, &model);
        details.implied_members = implied_members(&details, &model);
    }
    Summary {
        has_conditionals: summary.has_conditionals,
        inactive: summary.inactive.clone(),
        namespaces: namespaces.into(),
        types: members.types.into(),
        is_too_deep: members.is_too_deep,
        ..declaring_nothing(details)
    }
}

/// The usings stand inside the innermost, as the compiler writes them.
fn namespaces(details: &Details, namespace: &str) -> Vec<NamespaceSummary> {
    let text = details.source.text.as_str();
    let written =
        details.source.header.namespace.into_iter().flat_map(|span| syntax::words_in(Code::plain(text), span));
    let mut places = written.map(|word| word.start);
    let mut levels = vec![NamespaceSummary::file_level()];
    for name in namespace.split('.').filter(|name| !name.is_empty()) {
        let name_at = places.next().unwrap_or(NamespaceSummary::NOT_WRITTEN);
        levels.push(NamespaceSummary::within(&levels, Name::new(name), name_at));
    }
    let imports = details.context.iter().flat_map(|context| &context.imports);
    let imported = imports.flat_map(|import| &import.header.usings);
    let unplaced = imported.map(|using| Using { span: Span::default(), ..using.clone() });
    let innermost = levels.len() - 1;
    levels[innermost].usings = unplaced.chain(details.source.header.usings.iter().cloned()).collect();
    if innermost > 0 {
        levels[innermost].body = Some(Span::new(0, text.len() as u32));
    }
    levels
}

/// What `Model` is in a view.
fn model_of(details: &Details, class: Name) -> TypeRef {
    match details.sources().rev().find_map(|source| source.header.model.clone()) {
        Some(written) => written,
        None if details.source.is_page() => TypeRef::named(class, Box::default()),
        None => TypeRef::Dynamic,
    }
}

fn class_outline(details: &Details, name: Name, namespace: u32) -> syntax::TypeOutline {
    let whole = Span::new(0, details.source.text.as_str().len() as u32);
    let (flags, text) = match details.source.dialect {
        Dialect::Component => (Modifiers::PUBLIC | Modifiers::PARTIAL, "public partial "),
        Dialect::View => (Modifiers::INTERNAL | Modifiers::SEALED, "internal sealed "),
    };
    syntax::TypeOutline {
        kind: TypeKind::Class,
        name,
        name_at: 0,
        modifiers: Written { flags, text: Name::new(text) },
        extent: Extent { span: whole, ..Extent::default() },
        namespace,
        parent: None,
        members: Vec::new(),
        extensions: Vec::new(),
    }
}

fn class_decl(details: &Details, name: Name, model: &TypeRef) -> TypeDecl {
    let base = match details.sources().rev().find_map(|source| source.header.base.as_ref()) {
        Some(written) if details.source.dialect == Dialect::View => with_model(written, model),
        Some(written) => written.clone(),
        None if details.source.dialect == Dialect::Component => external(NAMESPACE, "ComponentBase", []),
        None if details.source.is_page() => external(&format!("{MVC}.RazorPages"), "Page", []),
        None => external(&format!("{MVC}.Razor"), "RazorPage", [model.clone()]),
    };
    let interfaces = details.sources().flat_map(|source| source.header.interfaces.iter().cloned());
    TypeDecl {
        kind: TypeKind::Class,
        name,
        modifiers: class_outline(details, name, 0).modifiers,
        type_parameters: details.source.header.type_parameters.as_slice().into(),
        bases: [base].into_iter().chain(interfaces).filter(|base| !matches!(base, TypeRef::Unreadable)).collect(),
        parameters: None,
        returns: None,
        attributes: details.source.header.attributes.as_slice().into(),
    }
}

fn injected_property(injected: &Injected, model: &TypeRef, dialect: Dialect) -> MemberDecl {
    let (ty, modifiers) = match dialect {
        Dialect::Component => (injected.ty.clone(), "private"),
        Dialect::View => (with_model(&injected.ty, model), "public"),
    };
    let accessors = [AccessorKind::Get, AccessorKind::Set].map(|kind| (kind, Written::default()));
    MemberDecl { accessors: accessors.into(), ..member(MemberKind::Property, modifiers, ty, &injected.name, &[]) }
}

/// What the imports inject, of which the nearest wins, and a page's typed view of its model.
fn implied_members(details: &Details, model: &TypeRef) -> Vec<MemberDecl> {
    let mut members: Vec<MemberDecl> = Vec::new();
    for injected in details.sources().rev().skip(1).flat_map(|import| &import.header.injected) {
        if members.iter().all(|nearer| nearer.name != injected.name) {
            members.push(injected_property(injected, model, details.source.dialect));
        }
    }
    if details.source.dialect == Dialect::View && details.source.is_page() {
        let view_data = external(&format!("{MVC}.ViewFeatures"), "ViewDataDictionary", [model.clone()]);
        members.push(property(view_data, "ViewData", &[AccessorKind::Get]));
        members.push(property(model.clone(), "Model", &[AccessorKind::Get]));
    }
    members
}

/// The class, then the types that are nested in it.
#[derive(Default)]
struct Members {
    types: Vec<TypeSummary>,
    is_too_deep: bool,
}

impl Members {
    fn of(summary: &Summary, class: syntax::TypeOutline) -> Members {
        let source = &Details::of(summary).source;
        let blocks = &source.syntax.member_blocks;
        let pieces: Vec<Span> = blocks.iter().flat_map(|block| block.pieces()).collect();
        let mut text = if blocks.is_empty() { String::new() } else { only(source.text.as_str(), &pieces) };
        let holes = || blocks.iter().flat_map(|block| &block.holes);
        for template in holes().filter(|hole| hole.kind == HoleKind::Template) {
            // An expression has to stand there.
            let at = template.span.start as usize;
            text.replace_range(at..=at, "0");
        }
        let code = Code { text: &text, inactive: &summary.inactive };
        let mut outline = syntax::skim_members(code, class);
        // What precedes a block is not the comment of its first declaration.
        let cut_lead = |extent: &mut Extent| {
            let block = blocks.iter().rfind(|block| block.span.start <= extent.span.start);
            extent.lead = extent.lead.max(block.map_or(0, |block| block.span.start));
        };
        for ty in &mut outline.types {
            cut_lead(&mut ty.extent);
            ty.members.iter_mut().for_each(|member| cut_lead(&mut member.extent));
        }
        let mut types: Vec<TypeSummary> =
            outline.types.into_iter().map(|ty| csharp::summarize_type(code, ty)).collect();
        // A header is otherwise read later, from the real text, in which markup could pass for an accessor.
        for member in types.iter_mut().flat_map(|ty| &mut ty.members) {
            if holes().any(|hole| member.outline.extent.span.holds(hole.span.start)) {
                *member = MemberSummary::parsed(member.outline.clone(), syntax::parse_member(code, &member.outline));
            }
        }
        // Nobody can name a view's class, so listings leave it out.
        types[0].is_derived = source.dialect == Dialect::View;
        Members { types, is_too_deep: outline.is_too_deep }
    }
}

fn add_injected(class: &mut TypeSummary, source: &Source, model: &TypeRef) {
    let mut members = std::mem::take(&mut class.members).into_vec();
    for injected in &source.header.injected {
        let decl = injected_property(injected, model, source.dialect);
        let span = injected.directive;
        let outline = MemberOutline {
            kind: MemberKind::Property,
            name: injected.name,
            name_at: injected.name_at,
            modifiers: decl.modifiers,
            extent: Extent { lead: span.start, span, after_attributes: span.start, header: span },
            body: Body::None,
            extension: None,
        };
        members.push(MemberSummary::parsed(outline, decl));
    }
    members.sort_by_key(|member| member.outline.name_at);
    class.members = members.into();
}
